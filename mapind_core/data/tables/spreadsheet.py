"""Tables written for a spreadsheet to open."""

import csv
import re
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")


def as_text(cell: object) -> object:
    """Return the cell, with an apostrophe in front if a spreadsheet would run it as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def as_csv(frame: Any) -> bytes:
    """Return a pandas table as CSV. All text is quoted, and the byte order mark tells Excel that it is UTF-8."""
    safe = frame.map(as_text).rename(columns=as_text)
    return str(safe.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC)).encode("utf-8-sig")
