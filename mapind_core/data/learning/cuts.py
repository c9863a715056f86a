"""The points at which a column of numbers is cut into states. A state holds its lower cut point."""

from collections.abc import Iterable

import numpy as np

from mapind_core.base import typed_text
from mapind_core.base.arguments import finite
from mapind_core.base.errors import MapindError
from mapind_core.base.limits import MOST_BINS
from mapind_core.base.numerals import Marks, number
from mapind_core.network.nodes import Array

Cuts = float | str | Iterable[float]  # one, several, or as a user types them


def checked_cuts(heading: str, given: Cuts) -> tuple[float, ...]:
    """In rising order."""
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
    """As "200, 240" or "200 and 240", or with decimal commas as "5,2; 6,2"."""
    points = typed_text.items(text.replace(" and ", "; " if ";" in text else ", "))
    if ";" not in text and (doubtful := next((point for point in points if "," in point), None)):
        raise MapindError(
            f"{doubtful!r} could be one number or two. For two, put a space after the comma. For one, write a point."
        )
    return [number(point, Marks(frozenset("."))) for point in points]


def even_cuts(values: Array, bins: int) -> tuple[float, ...]:
    """For bins of about as many rows each, and no longer to write than they need be. There may be fewer, or none."""
    known = np.sort(values[~np.isnan(values)])
    distinct = np.unique(known)
    if len(distinct) < 2:
        return ()
    slack = len(known) // (20 * bins)  # A twentieth of a bin may cross a cut, so that the cut can be rounder.
    cuts = {}
    for place in np.arange(1, bins) * len(known) // bins:
        upper = max(1, int(np.searchsorted(distinct, known[place])))
        cut = _roundest(min(distinct[upper - 1], known[place - slack]), max(distinct[upper], known[place + slack]))
        cuts[np.searchsorted(distinct, cut)] = cut  # one cut between any two values, so that no bin is empty
    return tuple(sorted(cuts.values()))


def _roundest(below: float, above: float) -> float:
    """A number with few digits that is greater than `below` and at most `above`."""
    rounded = (float(f"{value:.{digits}g}") for digits in range(1, 18) for value in ((below + above) / 2, above))
    return next(cut for cut in rounded if below < cut <= above)
