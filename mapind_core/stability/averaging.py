"""Averages over a unit cube by randomised quasi-Monte Carlo, seeded, each with a 95% interval.

Evenly spread points reach a given error with far fewer draws than independent ones. The interval comes from copies of
the one point set, each moved by its own random offset.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from mapind_core.base.limits import room
from mapind_core.base.work import check_time
from mapind_core.network.nodes import Array

COPIES = 16
T_QUANTILE = 2.131  # of Student's t, at 97.5%, for that many copies
FIRST_POINTS = 128  # in each copy
MOST_POINTS = 2**17
FLOATS_AT_ONCE = 2**21
EVENNESS = 0.2  # the share of a mixture's draws that treats its components alike, so that rare ones are seen


class Averages(NamedTuple):
    mean: Array  # (quantity,)
    error: Array  # their standard errors
    points: int

    @property
    def unseen(self) -> float:
        """Return how likely an event can be that all the points miss."""
        return 3 / self.points

    def settled(self, quantity: int, standard_error: float) -> bool:
        """Return whether the error is surely that small. Its estimate, from so few copies, can be a third too low."""
        return bool(1.5 * self.error[quantity] <= standard_error)

    def margin(self, quantity: int) -> float:
        """Return the half-width of a quantity's 95% interval."""
        return float(T_QUANTILE * self.error[quantity])

    def chance_interval(self, quantity: int) -> tuple[float, float]:
        """Return a 95% interval for a probability, widened for events that every point missed."""
        chance, margin = float(self.mean[quantity]), self.margin(quantity) + self.unseen
        return max(chance - margin, 0.0), min(chance + margin, 1.0)


@cache
def even_points(dimensions: int, count: int) -> Array:
    """Return Sobol points in the unit cube, as (point, dimension). `count` must be a power of two."""
    return np.asarray(_sobol(dimensions).random(count))


def _sobol(dimensions: int) -> Any:
    from scipy.stats import qmc  # It is slow to import, and only sampling needs it.

    return qmc.Sobol(dimensions, bits=52, rng=0)


def batches(count: int, floats_each: int) -> Iterator[slice]:
    """Yield slices of range(count) that are small enough for the memory budget, and for the processor's cache."""
    fitting = max(min(room() // 8, FLOATS_AT_ONCE) // max(floats_each, 1), 1)
    step = 2 ** (fitting.bit_length() - 1)  # Sobol points are even only in powers of two.
    for start in range(0, count, step):
        check_time()
        yield slice(start, min(start + step, count))


def refining(
    measure: Callable[[Array], tuple[Array, Array]], dimensions: int, floats_each: int, most: float = np.inf
) -> Iterator[Averages]:
    """Yield ever better averages, doubling the points each time until there would be more than `most`.

    `measure` turns (point, dimension) into (quantity, point) and the points' weights.
    """
    engine = _sobol(dimensions)
    offsets = np.random.default_rng(0).random((COPIES, dimensions))
    sums: Array | float = 0.0  # (quantity, copy)
    masses, done = np.zeros(COPIES), 0
    while True:
        more = max(done, FIRST_POINTS)
        for rows in batches(more, COPIES * (floats_each + dimensions)):
            points = engine.random(rows.stop - rows.start)
            cube = ((points[:, None] + offsets) % 1).reshape(-1, dimensions)
            parts = [measure(cube[part]) for part in batches(len(cube), floats_each)]
            quantities, weights = (np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True))
            sums = sums + (quantities * weights).reshape(len(quantities), -1, COPIES).sum(1)
            masses += weights.reshape(-1, COPIES).sum(0)
        done += more
        means = sums / masses
        yield Averages(means.mean(1), means.std(1, ddof=1) / np.sqrt(COPIES), done * COPIES)
        if 2 * done * COPIES > most or done >= MOST_POINTS:
            return
