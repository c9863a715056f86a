"""Reading what a person types into a node's grid, or into any other box for a number."""

from collections.abc import Sequence

from mapind_core.base import numerals
from mapind_core.base.errors import MapindError, listed
from mapind_core.base.limits import MOST_UTILITY
from mapind_core.network.edits.numbers import Grid
from mapind_core.network.nodes import Utility

# How far a typed row's sum may be from 1. A file is allowed more, but a typed 0.99 beside 0.001 is a slip.
TOLERANCE = 1e-6


def shown(value: float) -> str:
    return f"{value + 0.0:.10g}"  # Adding 0.0 turns -0.0 into 0.0.


def brief(text: str) -> str:
    """Round what `shown` wrote for a computed number. One of up to six figures, as a person would type it, stays."""
    if not text or float(f"{float(text):.6g}") == float(text):
        return text
    value = float(text)
    if 0.9999 < value < 1:  # It must not read as a certainty.
        return text
    return f"{value:.4f}" if 0.001 <= abs(value) < 1 else numerals.rounded(value)


def number(text: str, probability: bool = False) -> float:
    """A decimal with a point or a comma, a percentage or a fraction."""
    plain = text.strip()
    if not plain:
        raise MapindError("The box is empty. Type a number.")
    if plain.endswith("%"):
        above, below = plain[:-1], "100"
    else:
        above, below = plain.split("/", 1) if "/" in plain else (plain, "1")
    # 1,000 and 12,500% leave no doubt where a probability is meant.
    if numerals.doubtful_mark(above) == "," and not (probability and (plain == "1,000" or plain.endswith("%"))):
        raise MapindError(f"{text!r} could be {plain.replace(',', '.')} or {plain.replace(',', '')}. Type one of them.")
    try:
        value = _decimal(above) / _decimal(below)
    except (MapindError, ZeroDivisionError):
        raise MapindError(f"{text[:30]!r} is not a number.") from None
    if not abs(value) < 1e150:  # its square must be finite
        raise MapindError(f"{text[:30]!r} is too large.")
    return value


def row_numbers(grid: Grid, texts: Sequence[str]) -> list[float]:
    """A row's numbers, or an error that says what to mend."""
    numbers = [number(text, grid.discrete) for text in texts if text]
    if empty := [column for column, text in zip(grid.headings, texts, strict=True) if not text]:
        raise MapindError(f"It is half typed: fill in {listed(empty, 3)}.")
    if isinstance(grid.node, Utility):
        if abs(numbers[0]) > MOST_UTILITY:
            raise MapindError(f"A utility can be at most {MOST_UTILITY:g} in size.")
    elif not grid.discrete:
        if numbers[-1] < 0:
            raise MapindError("A standard deviation cannot be negative.")
    elif min(numbers) < 0:
        raise MapindError("A probability cannot be negative.")
    elif abs(sum(numbers) - 1) > TOLERANCE * 1.001:
        raise MapindError(f"It sums to {shown(sum(numbers))}, not to 1.")
    return numbers


def row_fault(grid: Grid, texts: Sequence[str]) -> str:
    """What to mend in a row, or nothing."""
    try:
        row_numbers(grid, texts)
    except MapindError as error:
        return str(error)
    return ""


def _decimal(text: str) -> float:
    return numerals.number(text, numerals.DECIMALS["comma" if "," in text else "point"])
