"""The points at which a column of numbers is cut into states. A state holds its lower cut point."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from mapind_core.base import typed_text
from mapind_core.base.arguments import finite
from mapind_core.base.errors import MapindError
from mapind_core.base.limits import MOST_BINS
from mapind_core.base.numerals import POINT_ALONE, number
from mapind_core.network.nodes import Array

Cuts = float | str | Iterable[float]  # one, several, or as a user types them


def checked_cuts(heading: str, given: Cuts) -> tuple[float, ...]:
    """Check a column's cut points, and return them in rising order."""
    try:
        if isinstance(given, str):
            given = _typed(given)
        points = {finite("Each", point) + 0.0 for point in (given if isinstance(given, Iterable) else [given])}
        if not 0 < len(points) < MOST_BINS:
            raise MapindError(f"Give from 1 to {MOST_BINS - 1} of them.")
    except MapindError as error:
        raise MapindError(f"The cut points of {heading!r} cannot be used. ", *error.args) from None
    return tuple(sorted(points))


def _typed(text: str) -> list[float]:
    """Read "200, 240" or "200 and 240", or with decimal commas "5,2; 6,2"."""
    points = typed_text.items(text.replace(" and ", "; " if ";" in text else ", "))
    if ";" not in text and (doubtful := next((point for point in points if "," in point), None)):
        raise MapindError(
            f"{doubtful!r} could be one number or two. For two, put a space after the comma. For one, write a point."
        )
    return [number(point, POINT_ALONE) for point in points]


def even_cuts(values: Array, bins: int | None = None, weights: Array | None = None) -> tuple[float, ...]:
    """Return short cut points for bins of about as many cases each. There may be fewer bins, or no cut at all.

    Equal values share a bin, so each cut shares out what is left among the bins still to come. No bin has less than a
    third of its share, unless the column could not otherwise be cut.
    """
    weights = np.ones(len(values)) if weights is None else weights
    known = ~np.isnan(values) & (weights > 0)
    distinct, places = np.unique(values[known], return_inverse=True)
    if len(distinct) < 2:
        return ()
    running = np.cumsum(np.bincount(places, weights[known]))
    below, cases = running[:-1], running[-1]  # `below` has the cases under a cut just above each value.
    bins = bins or _default_bins(cases)
    share = cases / bins

    def cut_near(wanted: float, allowed: NDArray[np.bool_]) -> float:
        nearest = below[allowed][np.argmin(np.abs(below[allowed] - wanted))]
        # A twentieth of a bin may cross the cut, so that the cut can be rounder.
        near = np.flatnonzero(allowed & (np.abs(below - nearest) <= share / 20))
        return _roundest(distinct[near[0]], distinct[near[-1] + 1])

    cuts, binned = [], 0.0
    for bins_left in range(bins, 1, -1):
        allowed = np.minimum(below - binned, cases - below) >= share / 3
        if not allowed.any():
            break
        cuts.append(cut_near(binned + (cases - binned) / bins_left, allowed))
        binned = below[np.searchsorted(distinct, cuts[-1]) - 1]
    return tuple(cuts) or (cut_near(cases / 2, np.ones(len(below), bool)),)


def _default_bins(cases: float) -> int:
    """Return the fourth root of the cases, rounded up, from 3 to 7. Finer bins follow a trend, but need more cases."""
    return min(max(math.ceil(math.pow(cases, 1 / 4)), 3), 7)


def _roundest(below: float, above: float) -> float:
    """A number with few digits that is greater than `below` and at most `above`."""
    rounded = (float(f"{value:.{digits}g}") for digits in range(1, 18) for value in ((below + above) / 2, above))
    return next(cut for cut in rounded if below < cut <= above)
