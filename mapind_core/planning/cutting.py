"""Cutting a continuous test into a few ranges, at round numbers."""

import math
from collections.abc import Callable

import numpy as np

from mapind_core.inference.factors import Indices
from mapind_core.inference.objectives import top_and_rest
from mapind_core.network.nodes import Array

LEAST_CUTS, MOST_CUTS = 4, 10  # of one test
SHARED_CUTS = 20  # among all the tests, since each cut widens the tree. Past its part, a cut must lower the loss
QUANTILES = np.linspace(0.0005, 0.9995, 400)  # of the draws as they came, which are dense in the tails
SLIGHT = 0.005  # This share of the loss is not worth a cut, and is given up for a rounder number.
# The loss decides where to cut. A test that lowers no loss alone may still help beside another, so its cuts then go
# where they tell most about the hypothesis, and failing that where they make the ranges equally likely.
TELLING = 0.03  # the share of the hypothesis's entropy that a test must remove to tell anything


def roundest(low: float, high: float) -> float:
    """Return the number with the fewest digits from `low` to `high`."""
    if low <= 0 <= high:
        return 0.0
    first = -math.ceil(math.log10(max(abs(low), abs(high))))
    for digits in range(first, first + 17):
        for parts in (1, 2):  # A last digit of 5 is rounder than any other.
            number = round(round((low + high) / 2 * parts, digits) / parts, digits + 1)
            if low <= number <= high:
                return number
    return low


def cuts(values: Array, truths: Indices, stakes: Array, answers: int, tests: int) -> Array:
    """Return where to cut the draws of one of so many continuous `tests`. The cuts are chosen greedily, then sorted.

    A draw's truth is the number of its right answer, or `answers` for none.
    """
    quantiles = np.sort(values)[(QUANTILES * len(values)).astype(np.intp)]
    marks = np.sort(np.r_[quantiles, np.linspace(quantiles[0], quantiles[-1], len(quantiles))]).tolist()
    grid = np.unique(list(map(roundest, marks, marks[1:])))
    kinds = answers + 1
    cells = np.searchsorted(grid, values, side="right") * kinds + truths
    # The stakes below each edge, as (edge, assignment). The first and the last edge are infinite.
    below = np.bincount(cells + kinds, stakes / stakes.sum(), (len(grid) + 2) * kinds).reshape(-1, kinds).cumsum(0)
    telling = weighted_entropy(np.diff(below, axis=0)).sum() < (1 - TELLING) * weighted_entropy(below[-1])
    fallback = weighted_entropy if telling else _unevenness
    edges, inner = np.array([0, len(grid) + 1]), np.arange(1, len(grid) + 1)
    for made in range(MOST_CUTS):
        measure: Callable[[Array], Array] = _loss
        gains = _gains(measure, below, edges)
        if gains.max() <= SLIGHT * _loss(np.diff(below[edges], axis=0)).sum():
            measure = fallback
            gains = _gains(measure, below, edges)
            if made >= max(LEAST_CUTS, SHARED_CUTS // tests) or gains.max() <= 0:
                break
        left = max(measure(np.diff(below[edges], axis=0)).sum() - gains.max(), 0)
        good = grid[gains >= gains.max() - SLIGHT * min(left, 10 * gains.max())]
        edges = np.union1d(edges, inner[grid == _roundest_of(good.tolist())])
    return np.asarray(grid[edges[1:-1] - 1])


def _gains(measure: Callable[[Array], Array], below: Array, edges: Indices) -> Array:
    """How far one more cut would lower a measure of the ranges between `edges`, for each finite edge."""
    after = np.searchsorted(edges, np.arange(1, len(below) - 1))
    low, cut, high = below[edges[after - 1]], below[1:-1], below[edges[after]]
    return measure(high - low) - measure(cut - low) - measure(high - cut)


def _loss(inside: Array) -> Array:
    """What the best answer in a range leaves of its stakes, which are as (..., assignment). The last is no answer."""
    return np.asarray(top_and_rest(np.moveaxis(inside[..., :-1], -1, 0))[1] + inside[..., -1])


def weighted_entropy(masses: Array, axis: int = -1) -> Array:
    """Return the entropy along an axis, in nats, times the total mass M. That is M log M − Σ m log m."""
    total = masses.sum(axis=axis)
    terms = masses * np.log(np.where(masses > 0, masses, 1))
    return np.asarray(total * np.log(np.where(total > 0, total, 1)) - terms.sum(axis=axis))


def _unevenness(inside: Array) -> Array:
    """The square of a range's mass. Its sum over the ranges is lowest when they are equally likely."""
    return np.asarray(inside.sum(axis=-1) ** 2)


def _roundest_of(numbers: list[float]) -> float:
    """Of some numbers in order, the nearest to the roundest one between their ends."""
    target = roundest(numbers[0], numbers[-1])
    return min(numbers, key=lambda number: abs(number - target))
