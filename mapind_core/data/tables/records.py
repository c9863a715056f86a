"""Rows of text as they come from a CSV file or a pandas frame, before a header is known. `workbook` does xlsx."""

import csv
import datetime
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from mapind_core.base.errors import MapindError
from mapind_core.base.limits import check_cells
from mapind_core.base.numerals import unambiguous
from mapind_core.data.tables.header import Head, NumberedRow, find_header, head
from mapind_core.data.tables.pacing import CELLS_A_STEP
from mapind_core.network.names import Names

DELIMITERS = ("\t", ";", ",", "|")  # Of those that fit equally well, the first is the least likely inside a cell.
_HEAD_CHARACTERS = 1_000_000  # in which the header is looked for
_COMMENT = re.compile(r"(?<!\S)(?://.*|/\*[\s\S]*?(?:\*/|(?P<unclosed>\Z)))")

Orders = tuple[tuple[str, tuple[str, ...]], ...]  # headings, each with its column's values from the lowest up


@dataclass(frozen=True)
class Source:
    """Where a table's rows come from."""

    records: Callable[[], Iterator[NumberedRow]]  # all of them, from the top
    header: range  # the numbers of its rows
    length: int  # about how many rows there are
    delimiter: str = ""  # none if the cells come apart already, as in a sheet or a frame
    notes: tuple[str, ...] = ()
    bounded: bool = False  # whether even its last rows are surely cases, however empty
    orders: Orders = ()


def from_text(text: str, names: Collection[str], given: range | None, netica: bool) -> Source:
    """Split delimited text into rows.

    `names` are the headings to expect, and `given` the header's rows if the user has named them. `netica` says
    that it is named as one of Netica's case files, which may also show by beginning with a comment.
    """
    if netica := netica or text.lstrip().startswith(("//", "/*")):
        text = _COMMENT.sub(_line_breaks, text)
    heads = {delimiter: _head_of_text(text, delimiter) for delimiter in DELIMITERS}
    if _is_spaced(text, heads["\t"], names, netica):
        text = _single_spaced(text)
        heads = {" ": _head_of_text(text, " ")}
    delimiter, header = find_header(heads, names, given)
    if len(heads[delimiter].get(header.start, ())) == 1:
        delimiter = "\t"  # There is one column, so a comma further down is a decimal one.
    lines = text.count("\n")
    check_cells(text.count(delimiter) + lines)
    return Source(partial(_split, text, delimiter), header, lines + 1, delimiter)


def is_frame(source: object) -> bool:
    """Tell whether the source is a pandas frame."""
    return hasattr(source, "itertuples")  # which spares the import of pandas


def from_frame(frame: Any, given: range | None) -> Source:
    """Read a pandas frame. Its rows are numbered as in a file, where the header is row 1."""

    def records() -> Iterator[NumberedRow]:
        yield 1, list(map(cell_text, frame.columns))
        size = CELLS_A_STEP // (len(frame.columns) + 1) + 1
        for start in range(0, len(frame), size):
            part = frame.iloc[start : start + size]
            values = part.astype(object).where(part.notna(), None).to_numpy().tolist()
            for number, row in enumerate(values, start + 2):
                yield number, list(map(cell_text, row))

    check_cells(frame.size)
    orders = tuple(
        (cell_text(heading).strip(), tuple(map(cell_text, dtype.categories)))
        for heading, dtype in frame.dtypes.items()
        if getattr(dtype, "ordered", False)
    )
    return Source(records, range(1, 2) if given is None else given, len(frame) + 1, bounded=True, orders=orders)


def cell_text(value: object) -> str:
    """Return a value of a sheet or a frame, as a spreadsheet would show it."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return unambiguous(value)
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def _line_breaks(comment: re.Match[str]) -> str:
    """Return what is left of a comment, so that the rows keep their numbers."""
    if comment["unclosed"] is not None:
        row = comment.string.count("\n", 0, comment.start()) + 1
        raise MapindError(f"Row {row:,} opens a comment with /*, and no */ closes it.")
    return "\n" * comment[0].count("\n")


def _is_spaced(text: str, by_tabs: Head, names: Collection[str], netica: bool) -> bool:
    """Tell whether spaces part the cells. Cells may hold spaces too, so any sign of another delimiter comes first."""
    rows = list(_head_of_text(_single_spaced(text[:_HEAD_CHARACTERS]), " ").values())
    if not rows or len(rows[0]) < 2 or re.search("[;,|]", "".join(rows[0])) or Names(names).fits(" ".join(rows[0])):
        return False
    even = len({len(cells) for cells in rows}) == 1 and not any(cells[0].endswith(DELIMITERS) for cells in rows)
    tabbed = len({len(cells) for cells in by_tabs.values()}) == 1 and len(next(iter(by_tabs.values()))) > 1
    if netica:
        return even or all(len(cells) == 1 for cells in by_tabs.values())
    return even and not tabbed


def _single_spaced(text: str) -> str:
    return re.sub(r"(?m)^ | $", "", re.sub(r"[ \t]+", " ", text))


def _head_of_text(text: str, delimiter: str) -> Head:
    def records() -> Iterator[NumberedRow]:
        with suppress(MapindError):  # If this proves to be the delimiter, reading the whole will name the row.
            yield from _split(text[:_HEAD_CHARACTERS], delimiter, strict=False)

    return head(records())


def _split(text: str, delimiter: str, strict: bool = True) -> Iterator[NumberedRow]:
    # A StringIO would copy the text, at four bytes a character.
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))
    number = 0
    try:
        for number, cells in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict), 1):
            yield number, cells
    except csv.Error as error:
        raise MapindError(
            f"Row {number + 1:,} has a quotation mark that is not closed at the end of its cell, "
            f"or a cell that is too long ({error})."
        ) from None
