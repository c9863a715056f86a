"""Tables written for a spreadsheet to open."""

import csv
import io
import os
import re
from collections.abc import Iterable
from typing import Any

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")


def as_text(cell: object) -> object:
    """Return the cell, with an apostrophe in front if a spreadsheet would run it as a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Return rows as CSV. All text is quoted, and the byte order mark tells Excel that it is UTF-8."""
    written = io.StringIO()
    writer = csv.writer(written, quoting=csv.QUOTE_NONNUMERIC, lineterminator=os.linesep)
    writer.writerows([*map(as_text, row)] for row in rows)
    return "\N{BYTE ORDER MARK}" + written.getvalue()


def as_csv(frame: Any) -> bytes:
    """Return a pandas table as a CSV file."""
    cells = frame.astype(object).where(frame.notna(), "")
    return csv_text([frame.columns, *cells.itertuples(index=False, name=None)]).encode()
