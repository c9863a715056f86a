"""Tables of cases, from CSV, xlsx or pandas. Every cell stays text until a node says what it means."""

import hashlib
import os
import pickle
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, dropwhile, islice, zip_longest
from pathlib import Path
from typing import Any, TypeVar

from mapind_core.base.disk import decoded, read_bytes, unpacked
from mapind_core.base.errors import MapindError, listed
from mapind_core.base.limits import check_cells
from mapind_core.base.numerals import DECIMALS, POINT_ALONE, Marks, is_number
from mapind_core.base.work import Pause, Work, finish
from mapind_core.data.tables.header import Header, NumberedRow, header_rows
from mapind_core.data.tables.missing import NO_CODES, Codes
from mapind_core.data.tables.pacing import CELLS_A_STEP, portion
from mapind_core.data.tables.records import Orders, Source, from_frame, from_text, is_frame
from mapind_core.data.tables.workbook import from_workbook
from mapind_core.network.names import folded

T = TypeVar("T")

_TOTALS = ("total", "totals", "grand total", "sum")


@dataclass(frozen=True, repr=False)
class Table:
    """The rows below a header. They are kept pickled, in blocks: as Python strings they take ten times the memory."""

    name: str
    headings: tuple[str, ...]
    blocks: tuple[bytes, ...]  # each a list of records, without their last empty cells
    width: int  # of the widest row
    count: int  # of the rows of data. The blocks may go on with a footer
    delimiter: str  # none for a sheet or a frame
    decimal: str | None = None  # "point" or "comma", if the user has said
    notes: tuple[str, ...] = ()  # what was passed over, or might surprise
    first_empty: int | None = None  # the first row of a file that is a case although its cells are empty
    chosen: tuple[tuple[str, str | None], ...] = ()  # headings whose node the user has named; None for no node
    missing: Codes = NO_CODES  # what stands for a gap in every column
    missing_in: tuple[tuple[str, Codes], ...] = ()  # and under these headings alone
    header_given: bool = False  # whether the user has said where the header is
    places: tuple[int, ...] | None = None  # of the columns in the blocks' records, if some were left out
    weights: str | None = None  # the heading of the column of counts, or "" for none, if the user has said
    orders: Orders = ()  # of a frame's ordered categories
    layout: tuple[tuple[str, str], ...] = ()  # the sheet, header and decimal mark that the user gave for a file

    @property
    def columns(self) -> tuple[str, ...]:
        """The headings, and an empty one for each cell that some row has beyond them."""
        return self.headings + ("",) * (self.width - len(self.headings))

    @cached_property
    def set_aside(self) -> set[str]:
        """The headings that the user has said are no node's."""
        return {heading for heading, node in self.chosen if node is None}

    @property
    def counts(self) -> str | None:
        """The heading of the column that says how many cases each row stands for. Netica's needs no word."""
        if self.weights is not None:
            return self.weights or None
        return next((each for each in self.headings if is_neticas_count(each)), None)

    @property
    def weights_column(self) -> int | None:
        return self.headings.index(self.counts) if self.counts in self.headings else None

    @property
    def checksum(self) -> str:
        return f"{self._digest} {self.decimal} {self.chosen} {self.missing} {self.missing_in} {self.counts!r}"

    @property
    def nbytes(self) -> int:
        return sum(map(len, self.blocks))

    def rows(self) -> Iterator[NumberedRow]:
        """Yield each row's number, and a cell for each column."""
        for number, cells in islice(chain.from_iterable(map(pickle.loads, self.blocks)), self.count):
            if self.places is not None:
                cells = [cells[place] for place in self.places if place < len(cells)]
            yield number, cells + [""] * (self.width - len(cells))

    def batches(self) -> Iterator[tuple[list[NumberedRow], float]]:
        """Yield the rows in batches that are each a short step of work, with the share of the table read so far."""
        rows, done = self.rows(), 0
        while batch := list(islice(rows, CELLS_A_STEP // (self.width + 1) + 1)):
            done += len(batch)
            yield batch, done / self.count

    def with_rows(self, numbers: Collection[int]) -> "Table":
        """Return the table with only the rows of these numbers."""
        kept = [row for row in self.rows() if row[0] in numbers]
        return replace(self, blocks=(pickle.dumps(kept),), count=len(kept), places=None, header_given=True)

    def with_only(self, headings: Mapping[int, str], note: str) -> "Table":
        """Keep only these of the columns that have a heading, each under its new one. `note` says why."""
        kept = [*sorted(headings), *range(len(self.headings), self.width)]
        renamed = [(self.headings[place], new) for place, new in headings.items()]

        def carried(said: tuple[tuple[str, T], ...]) -> tuple[tuple[str, T], ...]:
            """What the user said of a column goes with it."""
            by_heading = dict(said)
            return tuple((by_heading | {new: by_heading[old] for old, new in renamed if old in by_heading}).items())

        return replace(
            self,
            headings=tuple(headings[place] for place in sorted(headings)),
            width=len(kept),
            places=tuple(kept if self.places is None else (self.places[place] for place in kept)),
            notes=(*self.notes, note),
            chosen=carried(self.chosen),
            missing_in=carried(self.missing_in),
        )

    def codes(self, column: int) -> Codes:
        """Return what stands for a gap in a column. Its cells stay as they were written, so a reader needs these."""
        return self.missing | dict(self.missing_in).get(self.columns[column], NO_CODES)

    def check_row(self, cells: Sequence[str]) -> None:
        """Refuse a row that has more cells than the header."""
        if "".join(cells[len(self.headings) :]).strip():
            raise MapindError(
                f"The row has more cells than the header. Put a cell that holds {self.delimiter!r} in quotes."
            )

    def settled(self, shown: Sequence[Marks]) -> list[Marks]:
        """Decide how to read each numeric column, given what its cells prove.

        One that proves nothing follows the rest.
        """
        if self.decimal:
            return [DECIMALS[self.decimal]] * len(shown)
        overall = Marks()
        for marks in shown:
            overall |= marks
        # Only semicolons, tabs and bars between the cells are a sign that the comma may be the decimal mark.
        if not overall and (self.delimiter in (",", " ", "") or self.width == 1):
            overall = POINT_ALONE
        return [marks or overall for marks in shown]

    def __repr__(self) -> str:
        return f"<Table {self.name!r}: {self.count:,} rows, {self.width:,} columns>"

    def _repr_html_(self) -> str:
        import pandas as pd

        head = pd.DataFrame([cells for _, cells in islice(self.rows(), 10)], columns=self.columns)
        return f"{head.to_html(index=False)}<p>{self.count:,} rows</p>"

    @cached_property
    def _digest(self) -> str:
        digest = hashlib.sha256(ascii((self.headings, self.delimiter, self.places, self.orders)).encode())
        for block in self.blocks:
            digest.update(block)
        return digest.hexdigest()


def load_table(
    source: Any,
    names: Collection[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
    header: Header | None = None,
) -> Table:
    """Read the table at a path or in a pandas frame.

    `names` are the headings to expect, which help to find the header.
    """
    if isinstance(source, Table):
        if header is not None:
            raise MapindError("This table is already read. Give header with its path, to read_table.")
        return source
    if isinstance(source, str | os.PathLike):
        work = reading(read_bytes(source), Path(source).name, names, sheet, decimal, header)
    elif is_frame(source):
        work = _gathering("the table", from_frame(source, header_rows(header)), decimal, header)
    else:
        raise MapindError(
            f"Expected the path of a CSV or xlsx file, or a pandas DataFrame, not a {type(source).__name__}."
        )
    return finish(work, label="Reading the table")


def reading(
    data: bytes,
    filename: str,
    names: Collection[str] = (),
    sheet: str | None = None,
    decimal: str | None = None,
    header: Header | None = None,
) -> Work[Table]:
    """Read the table in a file's bytes. Its content, not its name, says whether it is a workbook."""
    try:
        data = unpacked(data)
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            raise MapindError("It is an old .xls workbook, or one with a password. Save it as plain .xlsx or as CSV.")
        if data.startswith(b"PK\x03\x04"):
            source = yield from portion(from_workbook(data, names, sheet, header_rows(header)), 0, 0.25)
            table = yield from portion(_gathering(filename, source, decimal, header), 0.25, 1)
        else:
            source = from_text(decoded(data), names, header_rows(header), ".cas" in Path(filename.lower()).suffixes)
            del data
            table = yield from portion(_gathering(filename, source, decimal, header), 0, 1)
    except MapindError as error:
        raise type(error)(f"Cannot read {filename!r}. ", *error.args) from None
    rows = "-".join(map(str, header)) if isinstance(header, tuple | list) else header
    layout = {"sheet": sheet, "header": rows, "decimal": decimal}
    yield replace(table, layout=tuple((option, str(given)) for option, given in layout.items() if given))


def _gathering(name: str, source: Source, decimal: str | None, header: Header | None) -> Work[Table]:
    """Make the one pass over the source, so that a broken or oversized file is refused before any work is done."""
    if decimal not in (None, *DECIMALS):
        raise MapindError(f"The decimal mark must be one of {listed(DECIMALS)}, not {decimal!r}.")
    records = dropwhile(lambda record: record[0] < source.header.start, source.records())
    headings = _headings(islice(records, len(source.header)))
    if source.header and not any(headings):
        raise MapindError(f"Row {source.header.start:,} is empty, so it cannot be the header.")
    body = _Body(source, headings)
    for number, cells in records:
        body.add(number, cells)
        if body.waiting_cells >= CELLS_A_STEP:
            body.pack()
            yield Pause(min(1, number / max(1, source.length)))
    body.pack()
    if not (count := body.count if source.bounded else body.filled):
        raise MapindError("It has a header but no rows below it.")
    if not source.header:
        headings = tuple(f"column {column + 1}" for column in range(body.width))
    elif not source.delimiter:
        # No cell can have been split in two, so one beyond the header is a column without a name.
        headings += ("",) * body.width
    table = Table(name, headings[: body.width], tuple(body.blocks), body.width, count, source.delimiter, decimal)
    notes = [*source.notes, *body.notes()]
    if body.filled_before and _is_footer(table, body.last[1]):
        count = body.filled_before
        notes.append(f"Row {body.last[0]:,} is a total or a closing line, and is left out.")
    first_empty = body.first_empty if not source.bounded and body.before_empty < count else None
    table = replace(table, count=count, notes=tuple(notes), first_empty=first_empty or None)
    yield replace(table, header_given=header is not None, orders=source.orders)


def _headings(rows: Iterable[NumberedRow]) -> tuple[str, ...]:
    """Name the columns. In a header of several rows, a column is named by the highest that has anything for it."""
    columns = zip_longest(*(cells for _, cells in rows), fillvalue="")
    return tuple(next(filter(None, map(str.strip, cells)), "") for cells in columns)


class _Body:
    """The rows below the header, as they come in.

    A row of empty cells is a case with no findings, so that results line up with their rows. An empty line is only
    spacing, and a repeat of the header is what is left of pasting files together.
    """

    def __init__(self, source: Source, headings: Sequence[str]) -> None:
        self.source, self.headings = source, _trimmed(list(headings))
        self.named = {column: folded(heading) for column, heading in enumerate(headings) if heading}
        self.blocks: list[bytes] = []
        self.waiting: list[NumberedRow] = []  # for the next block
        self.waiting_cells = 0
        self.width, self.count = len(self.headings), 0
        self.last: NumberedRow = (0, [])  # the last row that holds anything
        self.filled = self.filled_before = 0  # the count at that row, and at the one before it that holds anything
        self.first_short = self.first_repeat = self.first_empty_line = self.first_empty = 0
        self.before_empty = 0  # the count before the first row of empty cells

    def add(self, number: int, cells: list[str]) -> None:
        """Take in the next row, unless it is an empty line or repeats the header."""
        self.waiting_cells += len(cells) + 1
        if self._is_empty_line(cells):
            self.first_empty_line = self.first_empty_line or number
            return
        if self._repeats_header(cells):
            self.first_repeat = self.first_repeat or number
            return
        short = self.source.delimiter and len(cells) < len(self.headings)
        self.waiting.append(record := (number, _trimmed(cells)))
        self.count += 1
        if cells:
            self.last, self.filled_before, self.filled = record, self.filled, self.count
            self.width = max(self.width, len(cells))
            check_cells(self.count * self.width)
            if short:
                self.first_short = self.first_short or number
        elif not self.first_empty:
            self.first_empty, self.before_empty = number, self.count - 1

    def pack(self) -> None:
        """Pack the waiting rows into a block."""
        self.blocks.append(pickle.dumps(self.waiting))
        self.waiting, self.waiting_cells = [], 0

    def notes(self) -> Iterator[str]:
        """Say what was unusual about the rows."""
        if self.source.header.start > 1:
            yield f"The header is in row {self.source.header.start}. What stands above it is left out."
        if self.first_short:
            yield f"Some rows, first row {self.first_short:,}, stop short. Their last cells count as empty."
        if self.first_repeat:
            yield f"Repeats of the header, first in row {self.first_repeat:,}, are left out."
        if self.width == 1 and 0 < self.first_empty_line < self.last[0]:
            yield f"Empty lines, first line {self.first_empty_line:,}, are left out. Write * for an empty case."
        if self.source.delimiter and self.count > self.filled:
            yield f"The rows below row {self.last[0]:,} are empty, and are left out."

    def _is_empty_line(self, cells: list[str]) -> bool:
        if not self.source.delimiter or len(cells) > 1:
            return False
        # In a table of one column, pandas writes a gap as a pair of quotation marks.
        return not cells or (len(self.headings) > 1 and not cells[0].strip())

    def _repeats_header(self, cells: list[str]) -> bool:
        if len(self.named) < 2 or len(cells) < len(self.headings):
            return False
        alike = all(folded(cells[column]) == heading for column, heading in self.named.items())
        return alike and not all(map(str.isdigit, self.named.values()))


def _trimmed(cells: list[str]) -> list[str]:
    """Return the same list, without its last empty cells."""
    while cells and not cells[-1].strip():
        cells.pop()
    return cells


def _is_footer(table: Table, last: Sequence[str]) -> bool:
    """Tell whether a row is a label that no other row has, and then only numbers. Otherwise "total" may be a state."""
    label, *figures = (cell for cell in last if cell.strip())
    if label == "```":
        return True
    totals = folded(label).rstrip(":") in _TOTALS and bool(figures) and all(map(is_number, figures))
    return totals and sum(label in cells for _, cells in table.rows()) == 1


def is_neticas_count(heading: str) -> bool:
    """Tell whether this is the heading under which Netica counts the cases of each row."""
    return folded(heading) == "numcases"
