"""One number's whole range: each leading answer's probability at every stop of a slider."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mapind_core.inference.certainty import below_one
from mapind_core.inference.elimination import log_total, reduced
from mapind_core.inference.factors import BATCH, Factor, product, select
from mapind_core.network.findings import Evidence
from mapind_core.network.nodes import Array
from mapind_core.sensitivity_analysis.tipping import TippingPoint
from mapind_core.stability.solution import Solution

STOPS = 200
MOST_ANSWERS = 5  # that get a curve
SLACK = 1.2  # A scale reaches this much further than the marks on it.
FINEST = 1e-12  # Floats cannot tell the stops of a narrower scale that ends at one.

Assignment = dict[str, str]


@dataclass(frozen=True, eq=False)
class Curve:
    point: TippingPoint
    values: Array  # (stop,): rising, and the model's own among them
    answers: list[Assignment]  # today's first
    probabilities: Array  # (answer, stop)
    leaders: list[Assignment | None]  # for each stop, the best of all answers; None where today's holds


def scale(point: TippingPoint) -> tuple[float, float]:
    """From 0 to 1; or its first or last tenth, hundredth and so on, if the value and the point both lie in that."""
    low, high = sorted([point.value, point.tips_at])
    first, last = (10.0 ** math.ceil(math.log10(SLACK * reach)) for reach in (high, max(1 - low, FINEST)))
    return (0.0, first) if first < 1 else (1 - last, 1.0) if last < 1 else (0.0, 1.0)


def curve(solution: Solution, leading: Sequence[Assignment], point: TippingPoint) -> Curve:
    """Draw the curves of today's answer, which is the first of `leading`, of those that it tips to, and of the next."""
    network, values = solution.network, _stops(point)
    turns = [point.assignment, *([point.opposite.assignment] if point.opposite else [])]
    wanted = [leading[0], *turns, *leading]
    answers = list({tuple(each.values()): each for each in wanted}.values())[:MOST_ANSWERS]
    states = [Evidence.of(network, each).states for each in answers]

    hypothesis = solution.hypothesis
    factors = reduced([*solution.posterior.factors(hypothesis), _ends(solution, point)], network.sizes, hypothesis)
    logs = np.array([log_total(select(factors, each), network.sizes) for each in ({}, *states)])  # (answer, end)
    total, *joints = np.exp(logs - logs.max()) @ np.stack([1 - values, values])
    probabilities = below_one(np.array(joints) / total)
    return Curve(point, values, answers, probabilities, _leaders(solution, factors, values.tolist()))


def _leaders(solution: Solution, ends: Sequence[Factor], values: list[float]) -> list[Assignment | None]:
    """The highest of straight lines leads on one stretch only, so bisection finds where each stretch ends."""

    def leader(value: float) -> Assignment | None:
        factors = [_between(factor, value) for factor in ends]
        if not solution.judge(factors).overturn[0]:
            return None
        return solution.objective.named(solution.objective.best_answers(factors)[0])

    leaders: list[Assignment | None] = []
    while (start := len(leaders)) < len(values):
        first = leader(values[start])
        end = bisect_left(values, True, start + 1, key=lambda value: leader(value) != first)
        leaders += [first] * (end - start)
    return leaders


def _between(factor: Factor, value: float) -> Factor:
    """The factor at one value of the entry. Only the factor that has taken in `_ends` has two cases, and changes."""
    scope = (*(name for name in factor.scope if name != BATCH), BATCH)
    logs = product([factor], scope)
    if logs.shape[-1] == 1:
        return factor
    with np.errstate(divide="ignore"):
        return Factor(scope, np.logaddexp.reduce(logs + np.log([1 - value, value]), axis=-1, keepdims=True))


def _stops(point: TippingPoint) -> Array:
    """Even steps, with the model's value in place of the nearest. There is always one past the tipping point."""
    start, end = scale(point)
    values = np.array([float(f"{value:.15g}") for value in np.linspace(start, end, STOPS + 1)[1:-1]])
    values[np.abs(values - point.value).argmin()] = point.value
    if point.rising and values[-1] <= point.tips_at:
        return np.append(values, (point.tips_at + end) / 2)
    if not point.rising and values[0] >= point.tips_at:
        return np.append((point.tips_at + start) / 2, values)
    return values


def _ends(solution: Solution, point: TippingPoint) -> Factor:
    """A batch of two cases, which turns the entry into 0 and into 1. Every P(h, e) runs straight between those."""
    network, node = solution.network, solution.network.discrete(point.node)
    row = tuple(network.discrete(name).states.index(point.given[name]) for name in node.parents)
    own = np.array(node.states) == point.state
    logs = np.zeros((*node.table.shape, 2))
    logs[row][:, 0] = np.where(own, -np.inf, -math.log(node.table[row][~own].sum()))
    logs[row][:, 1] = np.where(own, -math.log(point.value), -np.inf)
    (ends,) = select([Factor((*node.parents, node.name, BATCH), logs)], solution.posterior.evidence.states)
    return ends
