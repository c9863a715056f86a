"""Binning a column of numbers in which some cells give only a limit, such as <5 or >100."""

import math
from dataclasses import replace

import numpy as np

from mapind_core.base.errors import MapindError
from mapind_core.base.numerals import Marks
from mapind_core.data.learning import columns
from mapind_core.data.learning.columns import Cells, Column
from mapind_core.data.tables.intervals import Bounds, is_limit, limit


def limits_in(cells: Cells, marks: Marks) -> dict[str, Bounds]:
    """Return the values that each limit in the column leaves possible."""
    try:
        return {text: limit(text, marks) for text in cells.texts if is_limit(text)}
    except MapindError as error:
        raise MapindError(f"Column {cells.heading!r}: ", *error.args) from None


def with_stand_ins(cells: Cells, limits: dict[str, Bounds]) -> Cells:
    """Put in the place of each limit the nearest number beyond it, which falls in the same bin."""
    return replace(cells, texts=[repr(_stand_in(limits[text])) if text in limits else text for text in cells.texts])


def clear_of(limits: dict[str, Bounds], cuts: tuple[float, ...]) -> tuple[float, ...]:
    """Move each cut point that lies beyond a limit to that limit, so that every cell has one bin."""
    lowest = max((high for low, high in limits.values() if low == -math.inf), default=-math.inf)
    highest = min((low for low, high in limits.values() if high == math.inf), default=math.inf)
    return tuple(sorted({min(max(cut, lowest), highest) for cut in cuts}))


def as_bins(numbers: Column, cuts: tuple[float, ...]) -> Column:
    """Bin a column of numbers. A cell whose limit leaves more than one bin possible cannot be read."""
    for text, (low, high) in numbers.limits.items():
        if inside := [cut for cut in cuts if low < cut < high]:
            assert numbers.values is not None
            rows = numbers.values == _stand_in((low, high))
            fault = f"Column {numbers.heading!r}: {text!r} could lie on either side of the cut point {inside[0]:g}."
            values, unreadable = np.where(rows, np.nan, numbers.values), numbers.unreadable + int(rows.sum())
            numbers = replace(numbers, values=values, unreadable=unreadable, fault=numbers.fault or fault)
    return columns.as_bins(numbers, cuts)


def _stand_in(bounds: Bounds) -> float:
    low, high = bounds
    return math.nextafter(high, low) if low == -math.inf else math.nextafter(low, high)
