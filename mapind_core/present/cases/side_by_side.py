"""The answers of several named cases, as a headline and as bars on one scale. Each kind of answer has its own."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from mapind_core.base import marks
from mapind_core.base.errors import TooLarge
from mapind_core.explanation.continuous import ContinuousExplanation
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.explanation.solved import SolvedExplanation
from mapind_core.present.sentences import chance, diagnosis, named, number, quantity, states

MOST_BARS = 6
MOST_RANGES = 3  # continuous nodes that get a bar each


class Stretch(NamedTuple):
    """A bar that need not start at zero."""

    label: str
    start: float  # as shares of the whole length
    end: float
    figure: str
    leading: bool


def count_answers(answered: Mapping[str, SolvedExplanation[Any]], noun: str, cases: str) -> str:
    """Say how many different answers the cases have."""
    first = next(iter(answered.values()))
    different = len({tuple(each.assignment.values()) for each in answered.values()})
    if different == 1:
        return f"The {noun} is the same in {cases}: {diagnosis(first.network, first.assignment, 4)}."
    return f"There are {different:,} different {noun}s among {cases}."


def chances(explanation: DiscreteExplanation) -> list[Stretch]:
    """One node of few states has them in their own order, so that each line compares one state across the cases."""
    network, (name, *others) = explanation.network, explanation.hypothesis
    if others or network.sizes[name] > MOST_BARS:
        # The cases have different answers, so a label cannot be a difference from one of them.
        label = diagnosis if others else states
        ranked, ties = enumerate(explanation.ranked[:MOST_BARS]), len(explanation.ties)
        return [Stretch(label(network, each), 0, p, chance(p), i <= ties) for i, (each, p) in ranked]
    best = {each[name] for each in [explanation.assignment, *explanation.ties]}
    by_state = zip(network.discrete(name).states, explanation.marginals[name], strict=True)
    return [Stretch(network.state_title(name, state), 0, p, chance(p), state in best) for state, p in by_state]


def extremes(answered: Mapping[str, ContinuousExplanation], cases: str) -> str:
    """Say in which cases the first hypothesis node is lowest and highest."""
    first = next(iter(answered.values()))
    network, node = first.network, first.hypothesis[0]
    lowest, *_, highest = sorted(answered, key=lambda name: answered[name].assignment[node])
    spread = min(each.std[node] for each in answered.values())
    low, high = (quantity(network, node, answered[name].assignment[node], spread) for name in (lowest, highest))
    if low == high:
        return f"{named(network, node)} is about {low} in each of {cases}."
    ends = f"about {low} in {marks.name(lowest)} to about {high} in {marks.name(highest)}"
    return f"{named(network, node)} goes from {ends}."


def ranges(answered: Mapping[str, ContinuousExplanation]) -> dict[str, list[Stretch]]:
    """Return, for each case, where 95% of each node's probability lies."""
    first = next(iter(answered.values()))
    bars: dict[str, list[Stretch]] = {case: [] for case in answered}
    for name in first.hypothesis[:MOST_RANGES]:
        ends = {}
        for case, explanation in answered.items():
            with suppress(TooLarge):
                ends[case] = explanation.central_range(name)
        least = min((low for low, _ in ends.values()), default=0)
        width = max((high for _, high in ends.values()), default=0) - least or 1
        label = "95% range" if len(first.hypothesis) == 1 else f"{first.network.title(name)}, 95% range"
        for case, (low, high) in ends.items():
            said = f"{number(low, high - low)} to {quantity(first.network, name, high, high - low)}"
            bars[case].append(Stretch(label, (low - least) / width, (high - least) / width, said, True))
    return bars
