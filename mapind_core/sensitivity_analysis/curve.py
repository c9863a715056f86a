"""One number's whole range: each leading answer's probability or value at every stop of a slider."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from mapind_core.inference.elimination import reduced
from mapind_core.inference.factors import BATCH, Factor, product, select
from mapind_core.inference.ranking import Assignment
from mapind_core.network.findings import Evidence
from mapind_core.network.nodes import Array
from mapind_core.sensitivity_analysis.tipping import TippingPoint
from mapind_core.stability.solution import Solution

STOPS = 200
MOST_ANSWERS = 5  # that get a curve
SLACK = 1.2  # A scale reaches this much further than the marks on it.
FINEST = 1e-12  # Floats cannot tell the stops of a narrower scale that ends at one.


@dataclass(frozen=True, eq=False)
class Curve:
    point: TippingPoint
    values: Array  # (stop,): rising, and the model's own among them
    answers: list[Assignment]  # today's first
    figures: Array  # (answer, stop): each answer's probability, or each option's value
    leaders: list[Assignment | None]  # for each stop, the best of all answers; None where today's holds


def scale(point: TippingPoint) -> tuple[float, float]:
    """Return 0 to 1, or its first or last tenth, hundredth and so on, if the value and the point both lie in that."""
    low, high = sorted([point.value, point.tips_at])
    first, last = (10.0 ** math.ceil(math.log10(SLACK * reach)) for reach in (high, max(1 - low, FINEST)))
    return (0.0, first) if first < 1 else (1 - last, 1.0) if last < 1 else (0.0, 1.0)


def curve(solution: Solution, leading: Sequence[Assignment], point: TippingPoint) -> Curve:
    """Draw the curves of today's answer, which is the first of `leading`, of those that it tips to, and of the next."""
    network, values = solution.network, _stops(point)
    turns = [point.assignment, *([point.opposite.assignment] if point.opposite else [])]
    wanted = [leading[0], *turns, *leading]
    answers = list({tuple(each.values()): each for each in wanted}.values())[:MOST_ANSWERS]
    objective, hypothesis = solution.objective, solution.hypothesis
    ends = reduced([*solution.posterior.factors(hypothesis), _ends(solution, point)], network.sizes, hypothesis)
    factors = [_between(factor, values) for factor in ends]
    figures = []
    for answer in answers:
        states = list(Evidence.of(network, answer).states.values())
        figures.append(objective.conclude(factors, np.tile(states, (len(values), 1)))[0])
    overturned, best = solution.judge(factors).overturn, objective.best_answers(factors)
    leaders = [objective.named(states) if lost else None for lost, states in zip(overturned, best, strict=True)]
    return Curve(point, values, answers, np.array(figures), leaders)


def _between(factor: Factor, values: Array) -> Factor:
    """Return the factor with a case for each value of the entry. Only the one that has taken in `_ends` changes."""
    scope = (*(name for name in factor.scope if name != BATCH), BATCH)
    logs = product([factor], scope)
    if logs.shape[-1] == 1:
        return factor
    with np.errstate(divide="ignore"):
        return Factor(scope, np.logaddexp(logs[..., :1] + np.log1p(-values), logs[..., 1:] + np.log(values)))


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
