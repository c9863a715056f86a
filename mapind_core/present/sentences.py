"""Numbers, names and findings in plain words, for the pages, the command and the report alike.

Names are marked, and long lists folded (see `marks`): show a sentence through `marks.html` or `marks.plain`.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from mapind_core.base import marks
from mapind_core.base.criterion import EUCLIDEAN, JENSEN_SHANNON, MANHATTAN
from mapind_core.base.phrases import count, joined
from mapind_core.network.findings import Finding, Findings
from mapind_core.network.goals import is_chance
from mapind_core.network.meanings import ABSENT, WELL
from mapind_core.network.model import Network
from mapind_core.network.names import folded
from mapind_core.stability.row import Row

DISTANCE_NAMES = {EUCLIDEAN: "Euclidean", MANHATTAN: "Manhattan", JENSEN_SHANNON: "Jensen-Shannon"}
YES_OR_NO = {True: "yes", False: "no", None: "not known"}
SAMPLED = "These rows were drawn from the network itself, so they show how it would do if it were exactly true."


def percent(probability: float, certain: bool = False) -> str:
    """Write a probability to one decimal. Only a certainty is 100%, and only an impossibility 0%."""
    if probability >= 0.9995:
        return "100%" if certain else ">99.9%"
    if probability < 0.0005:
        return "<0.1%" if probability > 0 else "0%"
    return f"{probability:.1%}"


def chance(probability: float) -> str:
    """Write a probability that is 1 only if it is certain (see `inference.certainty`)."""
    return percent(probability, certain=probability == 1)


def apart(first: float, second: float, written: Callable[[float], str] = chance) -> tuple[str, str]:
    """Write two probabilities with as many decimals as it takes to tell them apart."""
    shown = written(first), written(second)
    if shown[0] != shown[1] or math.isclose(first, second, rel_tol=1e-11):
        return shown
    if max(first, second) < 1e-6:
        return _finer(100 * first, 100 * second, "{:.{digits}g}%")
    return _finer(first, second, "{:.{digits}%}")


def numbers_apart(first: float, second: float) -> tuple[str, str]:
    """Write two numbers with as many figures as it takes to tell them apart."""
    shown = number(first), number(second)
    if shown[0] != shown[1] or math.isclose(first, second, rel_tol=1e-11):
        return shown
    return number(first, abs(first - second)), number(second, abs(first - second))


def _finer(first: float, second: float, form: str) -> tuple[str, str]:
    """Write both with the fewest digits that tell them apart and round neither to a certainty."""
    for digits in range(2, 17):
        one, other = form.format(first, digits=digits), form.format(second, digits=digits)
        certain = {form.format(end, digits=digits) for end in (0, 1) if end not in (first, second)}
        if one != other and certain.isdisjoint((one, other)):
            break
    return one, other


def bounds(interval: tuple[float, float]) -> str:
    """Write the interval of an estimated probability."""
    return " to ".join(apart(*interval, percent))


def roughly(probability: float) -> str:
    """Write an estimate where room is short. It never reads as a certainty or an impossibility."""
    if 0.01 <= probability <= 0.99:
        return f"≈{probability:.0%}"
    return f"≈{min(max(probability, 0.001), 0.999):.1%}"


def set_percent(share: float) -> str:
    """Write a share that the user has set, such as a threshold. It has no more decimals than it needs."""
    return f"{100 * share:.4g}%"


def against(probability: float, threshold: float) -> tuple[str, str]:
    """Write a probability and a threshold that the user has set so that a reader sees which is the higher."""
    if chance(probability) != chance(threshold):
        return chance(probability), set_percent(threshold)
    own, theirs = apart(probability, threshold)
    return own, set_percent(threshold) if math.isclose(float(f"{threshold:.4g}"), threshold) else theirs


def estimated(figure: str, exact: bool) -> str:
    """Mark a figure in a sentence if it comes from a sample."""
    return figure if exact else f"an estimated {figure}"


def about(share: str) -> str:
    """Mark a `percent` as an estimate. A bound such as ">99.9%" is left as it stands."""
    return share if share.startswith(("<", ">")) else f"about {share}"


def number(value: float, spread: float = 0.0) -> str:
    """Three significant figures, or more where they are needed to show a change the size of `spread`."""
    if abs(value) < spread * 5e-4 or value == 0:
        return "0"
    size = math.floor(math.log10(abs(value)))
    digits = min(12, 3 + max(0, size - math.floor(math.log10(spread)) - 1)) if spread > 0 else 3
    if digits - 1 <= size < 9:
        return f"{value:,.0f}"
    # Trailing zeros are kept where they show how precise the figure is.
    return f"{value:#,.{digits}g}".removesuffix(".") if spread > 0 else f"{value:,.{digits}g}"


def with_units(figure: str, units: str) -> str:
    """Join a figure to its units, if it has any, by a space at which no line breaks."""
    return f"{figure}\u00a0{units}".strip()


def quantity(network: Network, name: str, value: float, spread: float = 0.0) -> str:
    """Write a value of a continuous node, with its units."""
    return with_units(number(value, spread), network[name].units)


def tally(how_many: int) -> str:
    """Write a count that can have hundreds of digits."""
    return f"{how_many:,}" if how_many < 10**12 else f"over 10^{int((how_many.bit_length() - 1) * math.log10(2))}"


def contrasted(phrases: Sequence[str], others: Iterable[Collection[str]], most: int = 6) -> str:
    """Write one of several lists that are read together. Only what all of them share may be folded away."""
    shared = set(phrases).intersection(*others)
    own = [phrase for phrase in phrases if phrase not in shared]
    if len(phrases) <= most:
        return joined(phrases)
    return joined([*own, *(phrase for phrase in phrases if phrase in shared)], max(most, len(own) + 1))


def more(rest: Sequence[str]) -> str:
    """Write the last line of a list of sentences, which opens to those that were left out."""
    return marks.folded(f"And {len(rest):,} more.", " ".join(rest))


def named(network: Network, node: str) -> str:
    """Write a node's title, for a sentence."""
    return marks.name(network.title(node))


def named_state(network: Network, node: str, state: str) -> str:
    """Write a state's title, for a sentence."""
    return marks.name(network.state_title(node, state))


def names(network: Network, nodes: Iterable[str], most: int = 6) -> str:
    """Write the nodes' titles. Those of a set come in the network's order."""
    ordered = [name for name in network.nodes if name in nodes] if isinstance(nodes, set | frozenset) else nodes
    return joined((named(network, name) for name in ordered), most)


def missing(row: Row) -> str:
    """Write the chance that a set does not leave the answer as it is, which is one less its strength."""
    share = percent(1 - row.strength, certain=row.exact and not row.strength)
    if row.strength == 1 and not row.sure:
        share = "<0.1%"
    return estimated(share, row.exact)


def together(network: Network, nodes: Sequence[str]) -> str:
    """Write a set as one thing: "a", "a with b", or "a with b and c"."""
    first, *others = nodes
    return f"{named(network, first)} with {names(network, others)}" if others else named(network, first)


def plus(network: Network, nodes: Iterable[str]) -> str:
    """Write a set in a table's cell or beside a bar, as plain text: "a + b"."""
    return " + ".join(map(network.title, nodes))


def finding(network: Network, name: str, found: Finding) -> str:
    """Say what a node is said to be, without its name."""
    if isinstance(found, str):
        return network.state_title(name, found)
    if isinstance(found, float | int):
        return with_units(f"{found:.6g}", network[name].units)
    if isinstance(found, Mapping):
        weights = ", ".join(f"{network.state_title(name, state)}: {weight:g}" for state, weight in found.items())
        return f"uncertain (likelihoods {weights})"
    return " or ".join(network.state_title(name, state) for state in found)


def states(network: Network, values: Findings) -> str:
    """Write an assignment without the names of its nodes."""
    return ", ".join(finding(network, name, state) for name, state in values.items())


def setting(network: Network, node: str, words: str) -> str:
    """Write a node with what it is said to be, as one name: "Bronchitis: yes"."""
    return marks.name(f"{network.title(node)}: {words}")


def settings(network: Network, values: Findings) -> list[str]:
    """Write each of these nodes as a `setting`."""
    return [setting(network, name, finding(network, name, found)) for name, found in values.items()]


def assignment(network: Network, values: Findings, most: int = 6) -> str:
    """Write an explanation, an outcome or evidence, as "a: x and b: y"."""
    return joined(settings(network, values), most)


def seen_and_chosen(network: Network, evidence: Findings) -> tuple[Findings, Findings]:
    """Split the evidence into the findings, which were observed, and the choices, which were made."""
    chosen = {name: option for name, option in evidence.items() if name in network.choices}
    return {name: found for name, found in evidence.items() if name not in chosen}, chosen


def givens(network: Network, nodes: Collection[str]) -> str:
    """Return what to call the evidence on these nodes: "findings", "choices" or both."""
    chosen = sum(name in network.choices for name in nodes)
    return "findings" if not chosen else "choices" if chosen == len(nodes) else "findings and choices"


def diagnosis(network: Network, values: Findings, most: int = 6) -> str:
    """Write an answer by what is present in it: "a: yes, and none of the other 4"."""
    quiet = [name for name, state in values.items() if state == quiet_state(network, name)]
    if len(values) < 3 or len(quiet) < 2:
        return assignment(network, values, most)
    present = assignment(network, {name: state for name, state in values.items() if name not in quiet}, most)
    words = dict.fromkeys(finding(network, name, values[name]) for name in quiet)
    if all(folded(word) in ABSENT for word in words):
        rest = f"none of the other {len(quiet):,}" if present else f"none of the {len(quiet):,}"
    else:
        which = f"the other {len(quiet):,}" if present else f"all {len(quiet):,}"
        rest = f"{which} {joined(map(marks.name, words), last='or')}"
    return f"{present}, and {rest}" if present else rest


def quiet_state(network: Network, node: str) -> str | None:
    """Return the state that says that nothing is there or that all is well, if the node has just one."""
    if not network.is_discrete(node):
        return None
    found = [s for s in network.discrete(node).states if folded(network.state_title(node, s)) in ABSENT | WELL]
    return found[0] if len(found) == 1 else None


def movement(before: str, after: str) -> str:
    """Say what a figure does, to follow its subject. Both of its values are as written."""
    return f"stays at {after}" if before == after else f"goes from {before} to {after}"


def span(low: float, high: float) -> str:
    """Say how far some outcomes can take the answer's probability."""
    if chance(low) == chance(high):
        return f"Its probability stays at {chance(low)}."
    return f"Its probability stays between {chance(low)} and {chance(high)}."


def stakes(network: Network, weights: Mapping[str, Mapping[str, float]]) -> str:
    """Say what each mistake weighs."""
    each = (
        f"{weight:.4g} where the truth is {assignment(network, {name: state})}"
        for name, by_state in weights.items()
        for state, weight in by_state.items()
    )
    return f"A mistake weighs {joined(each, 6)}, and otherwise 1."


def goal(network: Network, worths: Mapping[str, Mapping[str, float]]) -> str:
    """Write a goal. Where it is only that one node be in some states, it needs no worths."""
    if is_chance(worths):
        return assignment(network, {name: tuple(states) for name, states in worths.items()})
    each = (
        f"{worth:.6g} for {assignment(network, {name: state})}"
        for name, by_state in worths.items()
        for state, worth in by_state.items()
    )
    return joined(each, 6)


def strength(row: Row) -> str:
    """Write the strength, with its interval if it is an estimate."""
    if row.interval is None:
        return percent(row.strength, certain=row.sure)
    return f"{about(percent(row.strength))} (an estimate: {bounds(row.interval)})"


def strength_name(discrete: bool) -> str:
    """Return the glossary's name for the strength of a discrete answer, or of a continuous one."""
    return "strength" if discrete else "ε-strength"


def half_typed(network: Network, nodes: Iterable[str]) -> str:
    """Write a warning that these nodes have rows still to be mended, or nothing."""
    if not (which := names(network, nodes)):
        return ""
    return f"Marked rows of {which} are half typed or not valid. The last valid network stays in use."


def not_entered(network: Network) -> str:
    """Write a warning that some nodes still hold placeholder numbers, or nothing."""
    if not (nodes := [name for name, each in network.elements.items() if not each.entered]):
        return ""
    which = names(network, nodes)
    return f"Not all the numbers of {which} are entered. Results that need the missing ones mean nothing yet."


def part_drawn(shown: int, whole: int, dashed: bool) -> str:
    """Write the key to a graph that leaves nodes out."""
    if shown == whole:
        return ""
    rest = "A dashed line is a path through the others." if dashed else "Paths through the others are not drawn."
    return f"Showing {shown:,} of {whole:,} nodes. {rest}"


def not_drawn(findings: int, tests: int) -> str:
    """Say what a graph of the question had no room for."""
    parts = [count(number, noun) for number, noun in [(findings, "finding"), (tests, "possible test")] if number]
    return f"There is no room for {' and '.join(parts)}." if parts else ""
