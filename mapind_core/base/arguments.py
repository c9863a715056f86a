"""Checks of the numbers that a caller passes. Each gives a plain float or int, or says what was wanted."""

import math
from contextlib import suppress
from decimal import Decimal
from numbers import Integral, Real

from mapind_core.base.errors import MapindError

Subject = str | tuple[str, ...]  # what a refusal calls the number. It comes in parts if one of them is a `Mention`.


def finite(name: Subject, value: object) -> float:
    """Return the value as a float, or refuse it if it is not finite."""
    if not math.isfinite(number := _float(value)):
        raise _refusal(name, "a finite number", value)
    return number


def positive(name: Subject, value: object) -> float:
    """Return the value as a float, or refuse it unless it is finite and above zero."""
    if not 0 < (number := _float(value)) < math.inf:
        raise _refusal(name, "a finite number above zero", value)
    return number


def between(name: Subject, value: object, low: float, high: float) -> float:
    """Return the value as a float, or refuse it unless it lies from `low` to `high`."""
    if not low <= (number := _float(value)) <= high:
        raise _refusal(name, f"a number from {low:g} to {high:g}", value)
    return number


def whole(name: Subject, value: object, least: int) -> int:
    """Return the value as an int, or refuse it unless it is a whole number of at least `least`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise _refusal(name, f"a whole number of at least {least}", value)
    return int(value)


def _float(value: object) -> float:
    """NaN, which fails every comparison, for what no float can stand for."""
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        with suppress(OverflowError, ValueError):
            return float(value)
    return math.nan


def _refusal(name: Subject, wanted: str, value: object) -> MapindError:
    parts = (name,) if isinstance(name, str) else name
    return MapindError(*parts, f" must be {wanted}, not {value!r:.60}.")
