"""How well a network does against known answers, in sentences."""

import math
from collections.abc import Iterator, Mapping

from mapind_core.base import marks
from mapind_core.base.phrases import count, joined
from mapind_core.data.judging.auc import Area, Comparison
from mapind_core.data.judging.judgement import STRONG, WEAK, Basis, Judgement
from mapind_core.data.judging.metrics import Classified, Estimated, Mean
from mapind_core.data.judging.record import Band
from mapind_core.network.model import Network
from mapind_core.present import sentences
from mapind_core.present.sentences import (
    apart,
    chance,
    diagnosis,
    named,
    named_state,
    number,
    numbers_apart,
    quantity,
    states,
    with_units,
)

MOST = 3  # continuous nodes that get a sentence each

BANDS = {
    Band.BELOW_70: "Below 70%",
    Band.BELOW_90: "70% to 90%",
    Band.BELOW_99: "90% to 99%",
    Band.FROM_99: "99% or more",
    Band.STABLE_SO_FAR: "Stable in the sets tried",
    Band.STABLE: "Stable",
    Band.NOT_KNOWN: "Not known",
    Band.NOTHING_LEFT: "Nothing to observe",
}


def basis_tag(basis: Basis) -> str:
    """Return what goes beside every figure of a learned network, unless the cases are new."""
    if basis.folds:
        return "partly cross-validated" if basis.flattering else "cross-validated"
    return "possibly on training rows" if basis.flattering else ""


def tagged(title: str, basis: Basis) -> str:
    """Add to a title what its figure rests on, if the rows may be training rows."""
    return f"{title} ({tag})" if (tag := basis_tag(basis)) else title


def basis_note(basis: Basis) -> str:
    """Say whether these rows are a fair test of a learned network, and just what was tested."""
    if basis.relation == "unlearned":
        return ""
    source = f"The network came from {basis.source} ({count(basis.rows, 'row')})"
    if basis.relation == "new":
        return f"{source}. You have said that these cases are new, and the test is fair if they are."
    if not basis.folds:
        why = f" It cannot be cross-validated. {basis.obstacle}" if basis.obstacle else ""
        return f"{source}. These may be its training rows, so it may well do worse on new cases.{why}"
    return " ".join([f"{source}, which may hold these rows.", *_procedure(basis)])


def _procedure(basis: Basis) -> Iterator[str]:
    """Say what a cross-validation did."""
    yield (
        "So the figures are for the procedure on this table, and not for that one network: each row with a known "
        f"answer is answered by one of {basis.folds} networks, whose {'arcs and ' if basis.arcs else ''}numbers were "
        "learned with the same options from the other folds."
    )
    if basis.identifier:
        yield f"Rows with the same “{basis.identifier}” share a fold."
    if basis.dealt:
        yield "A row's count is taken as that many separate cases, which are dealt among the folds."
        yield "If the counts are a survey's weights, the figures are too good."
    if basis.cut_again:
        but = f", except those of {joined(basis.cuts_kept)}" if basis.cuts_kept else ""
        yield f"Cut points were made inside each fold{but}."
    elif basis.cuts_kept:
        yield "Every fold has the network's own cut points."
    if basis.earlier:
        yield (
            f"But the arcs or the first numbers had already come from {joined(basis.earlier)}. If that held these "
            "rows, it may well do worse on new cases."
        )


def headline(judgement: Judgement) -> str:
    """Say how well the network does, beside always giving one guess."""
    overall = judgement.overall
    if (guess := judgement.commonest) is None:
        return _miss(judgement, next(iter(judgement.nodes)))
    cases = tagged(count(overall.cases, "case"), judgement.basis)
    always = f"always guessing {_answer(judgement, guess.assignment)}"
    own, guessed = apart(overall.value, guess.value)
    return f"Right in {own} of {cases}, against {guessed} for {always}."


def details(judgement: Judgement) -> list[str]:
    """Say how sure the headline is, and what the mistakes cost at the stakes."""
    overall, lines = judgement.overall, []
    if (guess := judgement.commonest) is None:
        first, *others = judgement.nodes
        lines += [_against_guessing(judgement.nodes[first]), *(_miss(judgement, name) for name in others[: MOST - 1])]
    else:
        lines.append(f"That is {overall.hits:,} of {overall.cases:,} (95% interval {interval(judgement, overall)}).")
        if guess.value == 1:
            lines.append("Every case has the same known answer, so this table cannot show that it tells them apart.")
        elif not judgement.stakes:  # With stakes, accuracy is given up on purpose, and the cost is what to compare.
            lines.append(_margin(overall.value - guess.value, overall.interval[0] - guess.value))
    if costs := judgement.costs:
        always = f"always answering {_answer(judgement, costs.cheapest.assignment)}"
        own, cheapest = numbers_apart(costs.value, costs.cheapest.value)
        lines.append(f"At your stakes its mistakes cost {own} a case, against {cheapest} for {always}.")
    return list(filter(None, lines))


def figure(judgement: Judgement, value: float) -> str:
    """Write an accuracy, or a mean miss. That of several nodes is in their standard deviations."""
    if judgement.discrete:
        return chance(value)
    name, *others = judgement.hypothesis
    return f"{number(value)} s.d." if others else quantity(judgement.network, name, value)


def figures(judgement: Judgement, first: float, second: float) -> tuple[str, str]:
    """Write two such figures, so that a reader can tell them apart."""
    if judgement.discrete:
        return apart(first, second)
    name, *others = judgement.hypothesis
    units = "s.d." if others else judgement.network[name].units
    one, other = numbers_apart(first, second)
    return with_units(one, units), with_units(other, units)


def interval(judgement: Judgement, mean: Mean) -> str:
    """Write the 95% interval of a mean."""
    low, high = mean.interval
    return " to ".join(figures(judgement, low, high)) if math.isfinite(high) else "not known"


def measure(judgement: Judgement) -> str:
    """Name what the answers are scored by."""
    return "Accuracy" if judgement.discrete else "Mean miss"


def strength_lesson(judgement: Judgement) -> str:
    """Say whether strength tells good answers from bad ones any better than the answer's own probability does."""
    name = sentences.strength_name(judgement.discrete)
    unknown = "so this table cannot show whether stability adds anything."
    if (rated := judgement.among(*STRONG, *WEAK)) is None:
        return f"No case with a known answer has a strength, {unknown}"
    if (found := judgement.strength_against_probability) is None:
        if judgement.discrete:
            return f"Every answer that has a strength was {'right' if rated.value else 'wrong'}, {unknown}"
        if len(judgement.hypothesis) == 1:
            return f"Half or more of the answers that have a strength share the largest miss, {unknown}"
        return "Whether stability adds anything to the answer's own spread is tested only for a single continuous node."
    kinds = "right answers from wrong ones" if judgement.discrete else "the closer half of the answers from the rest"
    control = f"the answer's own {_control(judgement)}"
    lesson = {
        True: f"Here {name} tells {kinds} better than {control} does",
        False: f"Here {name} tells {kinds} less well than {control} does",
        None: f"This table does not show that {name} tells {kinds} any better than {control} does",
    }[found.first_is_better]
    least, _ = found.first.interval or (found.first.value, 1)
    if found.first_is_better and least <= 0.5:
        # To beat a probability that misleads is not yet to tell anything.
        lesson = f"This table does not show that {name} tells {kinds}, though {control} does worse"
    cases = tagged(count(rated.cases, "case"), judgement.basis)
    return f"{lesson}: AUC {found.first.value:.3f} against {found.second.value:.3f} in {cases}. {_difference(found)}"


def control_table(judgement: Judgement) -> list[list[str]]:
    """Return the AUC of strength beside that of its control, under a row of headings."""
    found = judgement.strength_against_probability
    assert found is not None
    return [
        ["Told by", tagged("AUC", judgement.basis) + ", with 95% interval"],
        [marks.capitalised(sentences.strength_name(judgement.discrete)), _area(found.first)],
        [f"The answer's {_control(judgement)}", _area(found.second)],
    ]


def strength_table(judgement: Judgement) -> list[list[str]]:
    """Return the score of each band of strength, under a row of headings."""
    first = marks.capitalised(sentences.strength_name(judgement.discrete))
    table = [[first, "Cases", tagged(measure(judgement), judgement.basis), "95% interval"]]
    for band, mean in judgement.by_strength.items():
        table.append([BANDS[band], f"{mean.cases:,}", figure(judgement, mean.value), interval(judgement, mean)])
    return table


def confusion(network: Network, node: Classified) -> str:
    """Say how often each state was found: both of two, or else the best and the worst."""
    recalls = {state: mean for i, state in enumerate(node.states) if (mean := node.recall(i))}
    ranked = sorted(recalls, key=lambda state: -recalls[state].value)
    found = [
        f"{recalls[state].hits:,} of the {recalls[state].cases:,} that were {named_state(network, node.name, state)}"
        for state in dict.fromkeys([ranked[0], ranked[-1]])
    ]
    if len(ranked) > 2:
        return f"At best it found {found[0]}, and at worst {found[1]}."
    return f"It found {joined(found, 6)}."


def calibration(node: Classified) -> str:
    """Say how often the network expected to be right, and how often it was."""
    expected, accuracy = node.expected, node.accuracy
    low, high = accuracy.interval
    lesson = "The difference could be chance."
    if not low <= expected <= high:
        lesson = f"On average it is {'too sure of itself' if expected > high else 'less sure than it could be'}."
    hoped, was = apart(expected, accuracy.value)
    return f"It expected to be right in {hoped} of cases, and was in {was}. {lesson}"


def against_regression(judgement: Judgement) -> str:
    """Say how the network's AUC compares with that of logistic regression, or why that is left out."""
    if (found := judgement.network_against_regression) is None:
        obstacle = judgement.baseline.obstacle
        return obstacle and f"Logistic regression is left out. {obstacle}"
    lesson = {
        True: "The network ranks the cases better than logistic regression on the same folds",
        False: "The network ranks the cases less well than logistic regression on the same folds",
        None: "This table does not show that the network ranks the cases better or worse than logistic regression",
    }[found.first_is_better]
    areas = f"{tagged('AUC', judgement.basis)} {found.first.value:.3f} against {found.second.value:.3f}"
    return f"{lesson}: {areas}. {_difference(found)}"


def figures_table(judgement: Judgement, node: Classified) -> list[list[str]]:
    """Return the figures of a node of two states, and those of logistic regression, under a row of headings."""
    models = {tagged("Network", judgement.basis): node}
    if regression := judgement.logistic_regression:
        models["Logistic regression (same folds)"] = regression
    columns = [_written_figures(model) for model in models.values()]
    return [["Figure (95% interval)", *models], *([name, *(each[name] for each in columns)] for name in columns[0])]


def figure_meanings(network: Network, node: Classified) -> dict[str, str]:
    """Say in plain words what each row of `figures_table` is."""
    assert node.positive is not None
    (other,) = (state for state in node.states if state != node.positive)
    positive, negative = (named_state(network, node.name, state) for state in (node.positive, other))
    return {
        "Accuracy": "answers that were right",
        "Sensitivity": f"{positive} cases that were found",
        "Specificity": f"{negative} cases that were found",
        "Positive predictive value": f"{positive} answers that were right",
        "Negative predictive value": f"{negative} answers that were right",
        "AUC": "area under the ROC curve; guessing gives 0.5",
        "Brier score": "squared error of the probabilities; lower is better",
    }


def roc(network: Network, node: Classified, staked: bool) -> str:
    """Say what the area under the ROC curve is, and where the answers lie on it."""
    if node.positive is None:
        return ""
    if node.roc is None:
        return "An ROC curve needs known answers of both states, and this table has only one."
    false_alarms, found = node.operating_point
    where = "As answered" if node.threshold is None else f"At {threshold(node.threshold, staked)}"
    return (
        f"The area under the curve is {node.roc.area:.3f}, where guessing gives 0.5. {where}, it finds {chance(found)} "
        f"of the {named_state(network, node.name, node.positive)} cases, and raises a false alarm in "
        f"{chance(false_alarms)} of the others."
    )


def threshold(probability: float, staked: bool) -> str:
    """Name the threshold, as the user's own if it follows from their stakes."""
    return f"{'your' if staked else 'the'} threshold of {sentences.set_percent(probability)}"


def coverage(node: Estimated) -> str:
    """Say how often the known value lay within two standard deviations of the answer."""
    covered = node.covered
    return (
        f"In {covered.hits:,} of {count(covered.cases, 'case')} ({chance(covered.value)}), the known value lay within "
        "two standard deviations of the answer. For one bell curve, about 95% should."
    )


def lines(judgement: Judgement) -> list[str]:
    """Return the whole judgement, for a terminal or a notebook."""
    said = [headline(judgement), *details(judgement), basis_note(judgement.basis)]
    for node in list(judgement.nodes.values())[:MOST]:
        name = tagged(named(judgement.network, node.name), judgement.basis)
        if isinstance(node, Estimated):
            own = [coverage(node)]
        else:
            curve = roc(judgement.network, node, bool(judgement.stakes))
            own = [confusion(judgement.network, node), calibration(node), curve]
        said += [f"{name}: {line}" for line in own if line]
        if isinstance(node, Classified) and node.positive:
            said += [f"{name}: {_positive_note(judgement.network, node)}", *_figure_lines(judgement, node)]
    if judgement.two_state_nodes:
        said.append(against_regression(judgement))
    said.append(strength_lesson(judgement))
    if judgement.among(*STRONG, *WEAK):
        (_, _, heading, _), *rows = strength_table(judgement)
        said += [f"  {band}: {heading.lower()} {mean} of {cases} ({ends})." for band, cases, mean, ends in rows]
    return list(filter(None, said))


def _positive_note(network: Network, node: Classified) -> str:
    assert node.positive is not None
    return f"The positive state is {named_state(network, node.name, node.positive)}. In brackets are 95% intervals."


def _figure_lines(judgement: Judgement, node: Classified) -> list[str]:
    """Return `figures_table` as lines of text, each of which can be quoted alone."""
    _, *rows = figures_table(judgement, node)
    return [f"  {tagged(name, judgement.basis)}: {'; logistic regression '.join(cells)}." for name, *cells in rows]


def _written_figures(node: Classified) -> dict[str, str]:
    return {
        "Accuracy": _share(node.accuracy),
        "Sensitivity": _share(node.sensitivity),
        "Specificity": _share(node.specificity),
        "Positive predictive value": _share(node.positive_predictive_value),
        "Negative predictive value": _share(node.negative_predictive_value),
        "AUC": _area(node.auc) if node.auc else "needs both states",
        "Brier score": f"{node.brier_score:#.3g}",
    }


def _share(mean: Mean | None) -> str:
    return f"{chance(mean.value)} ({' to '.join(apart(*mean.interval))})" if mean else "no such cases"


def _area(area: Area) -> str:
    ends = " to ".join(f"{end:.3f}" for end in area.interval) if area.interval else "no interval"
    return f"{area.value:.3f} ({ends})"


def _difference(found: Comparison) -> str:
    value, ends = found.difference
    if ends is None:
        return "There are too few cases of one kind to give the difference an interval."
    return f"The difference is {value:+.3f} (95% interval {ends[0]:+.3f} to {ends[1]:+.3f})."


def _control(judgement: Judgement) -> str:
    return "probability" if judgement.discrete else "spread"


def _answer(judgement: Judgement, assignment: Mapping[str, str]) -> str:
    """Name an answer. One node's state needs no name beside it."""
    network = judgement.network
    if len(judgement.hypothesis) == 1:
        return marks.name(states(network, assignment))
    return diagnosis(network, assignment, MOST)


def _miss(judgement: Judgement, name: str) -> str:
    network, node = judgement.network, judgement.nodes[name]
    assert isinstance(node, Estimated)
    miss, baseline, guess = (quantity(network, name, value) for value in (node.miss.value, node.baseline, node.guess))
    cases = tagged(count(node.miss.cases, "case"), judgement.basis)
    return (
        f"{named(network, name)} is missed by {miss} on average in {cases}, "
        f"against {baseline} for always guessing {guess}."
    )


def _against_guessing(node: Classified | Estimated) -> str:
    assert isinstance(node, Estimated)
    return _margin(node.baseline - node.miss.value, node.baseline - node.miss.interval[1])


def _margin(lead: float, least: float) -> str:
    """Warn of a lead over guessing that is none, or that could be chance: `least` is the low end of its interval."""
    if lead <= 1e-12:
        return "It does no better than guessing."
    return "Its lead over guessing could be chance." if least <= 0 else ""
