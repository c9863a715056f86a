"""The area under the ROC curve (AUC), with DeLong's standard error, which scikit-learn does not have.

The AUC is the chance that a positive case has a higher score than a negative one, where a tie counts half. A case's
placement is that chance given the case, so the AUC is the mean placement of either class, and

    variance = var(placements of positives) / positives + var(placements of negatives) / negatives

The same holds for the difference of two scores' AUCs on the same cases, with the differences of their placements.
All arrays are as (case,), and a weight says how many cases an entry stands for.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mapind_core.base.limits import LEAST_OF_A_CLASS
from mapind_core.network.nodes import Array
from mapind_core.stability.estimate import Z
from mapind_core.stability.row import Interval

Flags = NDArray[np.bool_]


class Area(NamedTuple):
    """An AUC, or the difference of two."""

    value: float
    interval: Interval | None  # 95%. None where the cases are too few, or too alike, to give one.


class Comparison(NamedTuple):
    """Two scores' AUCs on the same cases."""

    first: Area
    second: Area
    difference: Area  # the first less the second

    @property
    def first_is_better(self) -> bool | None:
        """Whether the first is better or worse. None unless the interval of the difference leaves out zero."""
        low, high = self.difference.interval or (0, 0)
        return True if low > 0 else False if high < 0 else None


def area(positive: Flags, scores: Array, weights: Array) -> Area:
    """Return the AUC. Its interval is made on the logit scale, which keeps it between 0 and 1."""
    from scipy.special import expit, logit

    value, error = _mean_and_error(positive, _placements(positive, scores, weights), weights)
    if not error:
        return Area(value, None)
    reach = Z * error / (value * (1 - value))
    return Area(value, (float(expit(logit(value) - reach)), float(expit(logit(value) + reach))))


def compared(positive: Flags, first: Array, second: Array, weights: Array) -> Comparison:
    """Return both AUCs, and their difference with its paired interval."""
    differences = _placements(positive, first, weights) - _placements(positive, second, weights)
    value, error = _mean_and_error(positive, differences, weights)
    interval = None if error is None else (max(-1.0, value - Z * error), min(1.0, value + Z * error))
    return Comparison(area(positive, first, weights), area(positive, second, weights), Area(value, interval))


def without_round_off(scores: Array) -> Array:
    """Let scores tie that differ only by round-off. Rounding the mantissa alone keeps the tiniest in their order."""
    mantissas, exponents = np.frexp(scores)
    return np.asarray(np.ldexp(mantissas.round(12), exponents))


def _placements(positive: Flags, scores: Array, weights: Array) -> Array:
    """Return for each case the share of the other class that it is ranked rightly against."""
    _, ranks = np.unique(scores, return_inverse=True)

    def share_below(among: Flags) -> Array:
        at_rank = np.bincount(ranks, weights * among)
        up_to_rank = at_rank.cumsum()
        return np.asarray(((up_to_rank - at_rank / 2) / up_to_rank[-1])[ranks])

    return np.where(positive, share_below(~positive), 1 - share_below(positive))


def _mean_and_error(positive: Flags, placements: Array, weights: Array) -> tuple[float, float | None]:
    """Return the mean placement and its standard error, which is None if either class has too few cases."""
    mean, variance = float(np.average(placements[positive], weights=weights[positive])), 0.0
    for among in (positive, ~positive):
        if (cases := weights[among].sum()) < LEAST_OF_A_CLASS:
            return mean, None
        variance += np.average((placements[among] - mean) ** 2, weights=weights[among]) / (cases - 1)
    return mean, math.sqrt(variance)
