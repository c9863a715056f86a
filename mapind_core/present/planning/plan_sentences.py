"""A plan of tests, and the best measurements of a continuous answer, in plain words."""

import math
from collections.abc import Iterator

from mapind_core.base import marks
from mapind_core.network.model import Network
from mapind_core.planning.merging import Box, merged
from mapind_core.planning.result import AnyPlan, Budget, Measurements, MeasurementSet, Plan, Range
from mapind_core.present.answer.voices import AnyVoice
from mapind_core.present.sentences import (
    chance,
    count,
    diagnosis,
    joined,
    named,
    names,
    number,
    percent,
    quantity,
    roughly,
    setting,
)

DOUBTS = {
    "cut": "a measured value is cut into a few ranges",
    "lookahead": "not every order of tests was tried",
}


def lead(voice: AnyVoice, plan: AnyPlan, scoped: bool = False) -> list[str]:
    """A headline and its details. If the tests are `scoped`, some nodes were marked as not observable."""
    if isinstance(plan, Measurements):
        return _measurements(voice, plan, scoped)
    if plan.first.test is None:
        return _no_test(plan, scoped)
    root = merged(plan)
    return [
        f"Observe {named(voice.network, plan.first.test)} first.",
        _then(voice.network, root),
        f"{_effort(plan, root)} {_benefit(voice, plan)}",
        " ".join([*_price_of_error(plan), _proof(plan, scoped)]),
    ]


def outcome(network: Network, test: str, key: str | Range) -> str:
    if isinstance(key, str):
        return network.state_title(test, key)
    low, high, units = f"{key.low:g}", f"{key.high:g}", network[test].units
    if math.isinf(key.low):
        return f"below {high} {units}".strip()
    return f"{low} {units}".strip() + " or more" if math.isinf(key.high) else f"{low} to {high} {units}".strip()


def ending(voice: AnyVoice, box: Box) -> tuple[str, str]:
    """The answer where the plan stops, and how sure that is."""
    answer = diagnosis(voice.network, box.assignment, len(box.assignment))
    return (
        f"Act on {answer}" if voice.explanation.stakes else answer,
        f"right in {figure(box, box.probability)}",
    )


def figure(box: Box, probability: float) -> str:
    """One of a box's probabilities, marked if it comes from a sample."""
    if all(step.exact for step in box.members) or chance(probability).startswith(("<", ">")):
        return chance(probability)  # A bound is rough enough, and a rare outcome must not read as one in a thousand.
    return roughly(probability)


def tree_lines(voice: AnyVoice, box: Box, indent: str = "") -> Iterator[str]:
    """The branches below a box, for a terminal."""
    network = voice.network
    for child in box.children:
        assert box.test is not None
        outcomes = " or ".join(outcome(network, box.test, key) for key in child.outcomes)
        step = (
            "stop. {} ({})".format(*ending(voice, child))
            if child.test is None
            else f"observe {named(network, child.test)}"
        )
        yield f"{indent}If {setting(network, box.test, outcomes)} ({figure(child, child.share)}): {step}."
        yield from tree_lines(voice, child, indent + "  ")


def lines(voice: AnyVoice, plan: AnyPlan, scoped: bool = False) -> list[str]:
    """The lead, and then the tree or each budget's measurements."""
    if isinstance(plan, Measurements):
        below = [f"  {count(len(each.nodes), 'measurement')}: {choice(voice, each)}" for each in useful_choices(plan)]
    else:
        below = list(tree_lines(voice, merged(plan), "  "))
    return [*lead(voice, plan, scoped), *below]


def useful_choices(plan: Measurements) -> list[MeasurementSet]:
    """The budgets that buy anything more than the one before."""
    pairs = zip(plan.budgets, plan.budgets[1:], strict=False)
    return [after for before, after in pairs if after.total < before.total - 1e-9 * plan.terms.wrong]


def choice(voice: AnyVoice, chosen: MeasurementSet) -> str:
    cost = f", at a cost of {number(chosen.cost)}" if chosen.cost else ""
    return f"{names(voice.network, chosen.nodes, len(chosen.nodes))}, which leaves {spread_left(voice, chosen)}{cost}."


def spread_left(voice: AnyVoice, chosen: MeasurementSet) -> str:
    about = _estimated(chosen.exact)
    if len(chosen.spread) > 1:
        return f"{about}{chance(chosen.share)} of the uncertainty"
    ((name, spread),) = chosen.spread.items()
    return f"a give-or-take of {about}{quantity(voice.network, name, spread)}"


def _measurements(voice: AnyVoice, plan: Measurements, scoped: bool) -> list[str]:
    if not plan.max_tests:
        return ["Stop here: the tests are used up."]
    now = spread_left(voice, plan.budgets[0])
    several = len(plan.budgets[0].spread) > 1  # What is left is then told as a share of what there is now.
    terms = [*_price_of_spread(plan), *_doubt_of_measurements(plan)]
    if not (useful := useful_choices(plan)):
        stands = [] if several else [f"It has {now}."]
        return [_no_measurement(plan, scoped), *stands, *terms]
    first, *more = useful[-1:] if plan.terms.priced else useful
    said = [
        f"Measure {names(voice.network, first.nodes, len(first.nodes))}.",
        f"{'That' if several else f'The answer has {now} now, and that'} leaves {spread_left(voice, first)}.",
    ]
    if plan.terms.priced:
        total = f"{_estimated(first.exact)}{number(first.total)}"
        said.append(f"It costs {number(first.cost)}, or {total} with the uncertainty that is left.")
    if more:
        said.append(f"With {count(len(more[-1].nodes), 'measurement')}, take {choice(voice, more[-1])}")
    return [*said, *terms]


def _no_measurement(plan: Measurements, scoped: bool) -> str:
    noun = "observable measurement" if scoped else "measurement"
    if plan.searched < plan.max_tests:
        return "The search has not yet chosen a measurement."
    sets = f"single {noun}" if plan.max_tests == 1 else f"set of up to {plan.max_tests} {noun}s"
    if plan.terms.priced:
        return f"No {sets} {'is' if plan.optimal else 'was found to be'} worth what it costs."
    return f"No {sets} {'would' if plan.optimal else 'was found to'} narrow the answer."


def _price_of_spread(plan: Measurements) -> list[str]:
    """As `_price_of_error`, for a continuous answer."""
    wrong = number(plan.terms.wrong)
    price = f"The answer’s present uncertainty is taken to cost {wrong}, and that falls in step with its variance."
    return [price] if plan.terms.priced or plan.terms.wrong != 1 else []


def _doubt_of_measurements(plan: Measurements) -> list[str]:
    if plan.searched < plan.max_tests:
        return [f"It is not proved best, since {_unfinished(plan)}."]
    return [] if plan.optimal else ["Some choices were estimated or not tried, so this is not proved best."]


def _unfinished(plan: AnyPlan) -> str:
    """How far a search has come, as a clause."""
    tests = "measurement" if isinstance(plan, Measurements) else "test"
    if not plan.searched:
        return f"the search has not ended, and has not yet tried every single {tests}"
    return (
        f"the search has not ended, and has got as far as {count(plan.searched, tests)} of the {plan.max_tests} allowed"
    )


def _estimated(exact: bool) -> str:
    return "" if exact else "an estimated "


def _no_test(plan: Plan, scoped: bool) -> list[str]:
    if not plan.max_tests:
        return ["Stop here: the tests are used up."]
    tests = _plans_tried(plan, scoped)
    helps = "is worth what it costs" if plan.terms.priced else "would improve on the answer"
    if plan.optimal:
        return [f"Stop here: no {tests} {helps}.", *_price_of_error(plan)]
    found = (
        "The search has not yet chosen a test."
        if "unfinished" in plan.why_not
        else f"No {tests} was found that {helps}."
    )
    return [found, *_price_of_error(plan), _proof(plan, scoped)]


def _price_of_error(plan: Plan) -> list[str]:
    """Once tests have costs, the plan hangs on this figure, which the user may have left at its default."""
    return [f"A wrong answer is taken to cost {number(plan.terms.wrong)}."] if plan.terms.priced else []


def _then(network: Network, root: Box) -> str:
    """When to stop, and what comes next otherwise."""
    assert root.test is not None
    ends = [key for box in root.children if box.test is None for key in box.outcomes]
    stops = joined((marks.name(outcome(network, root.test, key)) for key in ends), 6, last="or")
    following = joined(dict.fromkeys(named(network, box.test) for box in root.children if box.test), 6, last="or")
    if not following:
        return "Then stop, whatever it shows."
    if not stops:
        return f"Then go on with {following}, as the tree shows."
    return f"Stop if it shows {stops}. Otherwise go on with {following}."


def _effort(plan: Plan, root: Box) -> str:
    depths, about = set(_depths(root)), _estimated(plan.exact_effort)
    if len(depths) == 1:
        tests = count(max(depths), "test")
    else:
        tests = f"{about}{plan.mean_tests:.1f} tests on average, and at most {max(depths)}"
    return (
        f"It takes {tests}, at a mean cost of {about}{number(plan.mean_cost)}."
        if plan.mean_cost
        else f"It takes {tests}."
    )


def _depths(box: Box) -> list[int]:
    """The number of tests on each path from this box."""
    return [1 + depth for child in box.children for depth in _depths(child)] or [0]


def _benefit(voice: AnyVoice, plan: Plan) -> str:
    about = _estimated(plan.exact)
    before, after = chance(plan.budgets[0].right), f"{about}{chance(plan.right)}"
    if voice.explanation.stakes:
        saved = f"{about}{loss_saved(plan, plan.budgets[-1])}"
        return f"Mistakes then cost {saved} less, and the chance of being right goes from {before} to {after}."
    if before == chance(plan.right):
        fewer = f"{about}{loss_saved(plan, plan.budgets[-1])} fewer mistakes"
        return f"The chance of being right rises from {before} by less than 0.1 points, which is {fewer}."
    return f"The chance of being right rises from {before} to {after}."


def loss_saved(plan: Plan, budget: Budget) -> str:
    """How much of today's expected loss is saved with this budget."""
    now = plan.budgets[0].loss
    return percent(max(0.0, 1 - budget.loss / now) if now else 0.0, certain=budget.right == 1)


def _plans_tried(plan: Plan, scoped: bool) -> str:
    test = "observable test" if scoped else "test"
    return f"single {test}" if plan.max_tests == 1 else f"plan of up to {plan.max_tests} {test}s"


def _proof(plan: Plan, scoped: bool) -> str:
    if plan.optimal:
        return f"No {_plans_tried(plan, scoped)} does better."
    doubts = [doubt for why, doubt in DOUBTS.items() if why in plan.why_not]
    if "unfinished" in plan.why_not:
        doubts.append(_unfinished(plan))
    return f"It is not proved best, since {joined(doubts)}."
