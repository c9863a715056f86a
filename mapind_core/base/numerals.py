"""Numbers as people and spreadsheets write them.

Most say what they mean by themselves: 0,5 and 1.234,5 and 12.75. One such as 1.234 or 1,234 does not, and is read only
where the numbers around it show what that mark is for.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

from mapind_core.base.errors import MapindError

_PLAIN = re.compile(r"[+-]?(?:\d+|\d*(?P<mark>[.,])\d+|\d+\.)(?:[eE][+-]?\d+)?", re.ASCII)
_GROUPED = re.compile(
    r"[+-]?[1-9]\d{0,2}(?P<group>[., '’])\d{3}(?:(?P=group)\d{3})*(?:(?!(?P=group))(?P<mark>[.,])\d+)?", re.ASCII
)
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}", re.ASCII)
_BOOKED_NEGATIVE = re.compile(r"\((\d.*)\)|(\d.*)-")  # as accounts write it: (12.5) or 12.5-
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_LONGEST = 400  # characters, which is room for any float written out in full


@dataclass(frozen=True)
class Marks:
    """What the point and the comma are known to be used for."""

    decimal: frozenset[str] = frozenset()
    thousands: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.decimal or self.thousands)

    def __or__(self, other: "Marks") -> "Marks":
        return Marks(self.decimal | other.decimal, self.thousands | other.thousands)


NO_MARKS = Marks()
POINT_ALONE = Marks(frozenset("."))  # The point is decimal, and nothing is known of the comma.
DECIMALS = {"point": Marks(frozenset("."), frozenset(",")), "comma": Marks(frozenset(","), frozenset("."))}


def is_number(text: str) -> bool:
    """Return whether the text reads as a number, with either decimal mark."""
    return _match(_tidy(text)) is not None


def is_grouped(text: str) -> bool:
    """Return whether the text reads as one number with its thousands marked."""
    return _GROUPED.fullmatch(_tidy(text)) is not None


def doubtful_mark(text: str) -> str:
    """Return the point or comma of a number such as 1,234, which could be either mark, and else ""."""
    found = _AMBIGUOUS.fullmatch(_tidy(text))
    return found[1] if found else ""


def marks_in(texts: Iterable[str]) -> Marks:
    """Return what these cells prove about the use of the point and the comma."""
    decimal, thousands = set(), set()
    for text in map(_tidy, texts):
        if (found := _match(text)) and not _AMBIGUOUS.fullmatch(text):
            decimal.add(found["mark"])
            thousands.add(found.groupdict().get("group"))
    return Marks(frozenset(".,") & decimal, frozenset(".,") & thousands)


def number(written: str, marks: Marks) -> float:
    """Read a number. Refuse one such as 1,234 unless `marks` shows what its mark is for."""
    text = _tidy(written)
    if not (found := _match(text)):
        if (inner := _BOOKED_NEGATIVE.fullmatch(text)) and is_number(digits := inner[1] or inner[2]):
            raise MapindError(f"{written[:60]!r} is not a number. If it is negative, write -{digits}.")
        if text.startswith(("<", ">", "≤", "≥")):
            raise MapindError(f"{written[:60]!r} is not a number. Only a node that is cut into bins can take a limit.")
        raise MapindError(f"{written[:60]!r} is not a number. Write it without a unit or any other sign.")
    group = found.groupdict().get("group")
    if mark := doubtful_mark(text):
        if mark in marks.thousands - marks.decimal:
            group = mark
        elif marks.decimal != {mark} or mark in marks.thousands:
            raise MapindError(
                f"{text!r} could have three decimals or be {text.replace(mark, '')}. "
                "Add a zero or drop the mark. For a table in a file, the option 'decimal' says which mark it is."
            )
    value = float((text.replace(group, "") if group else text).replace(",", "."))
    if not math.isfinite(value):
        raise MapindError(f"{written[:60]!r} is too large a number.")
    return value


def unambiguous(value: float) -> str:
    """Return a stored number as text that reads back the same whatever the decimal mark is taken to be."""
    text = repr(float(value)).removesuffix(".0")
    return text + "0" if _AMBIGUOUS.fullmatch(text) else text


def rounded(value: float) -> str:
    """Write a number for a table, with four figures or all its whole digits. Nothing below 1 is written as 1."""
    text = f"{value:.0f}" if 1_000 <= abs(value) < 1e15 else f"{value + 0.0:.4g}"
    return ">0.9999" if text == "1" and value < 1 else text


def _tidy(text: str) -> str:
    if not text.isascii():
        text = re.sub(r"\s", " ", text.translate(_FULL_WIDTH)).replace("−", "-").replace("–", "-")
    return text.strip().removeprefix("'")


def _match(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST:
        return None
    return _PLAIN.fullmatch(text) or _GROUPED.fullmatch(text)
