"""The rows of one sheet of an xlsx workbook."""

import io
import warnings
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any

from mapind_core.base.errors import MapindError, TooLarge, listed
from mapind_core.base.limits import MAX_FILE_BYTES, check_cells
from mapind_core.base.work import Work, inside
from mapind_core.data.tables.header import HEAD_ROWS, NumberedRow, find_header, head, named_in
from mapind_core.data.tables.records import Source, cell_text
from mapind_core.data.tables.sheet_layout import MAX_ROWS, SheetLayout, reading_layout
from mapind_core.network.names import Names

UNCOMPUTED = "#UNCOMPUTED!"  # stands before a formula that has no stored value, which must not pass for a gap
_MOST_SHEETS = 100  # among which the table is looked for
_TOO_LARGE = f"It holds more than {MAX_FILE_BYTES // 10**6} MB uncompressed, which is the limit."


def from_workbook(data: bytes, names: Collection[str], title: str | None, given: range | None) -> Work[Source]:
    """Read the sheet of that title. By default, the first visible one with the most of the expected `names`."""
    from openpyxl.reader.excel import ExcelReader

    with _as_damage(), _quietly():
        with zipfile.ZipFile(io.BytesIO(data)) as archive:  # It never unpacks more than a member's stated size.
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise TooLarge(_TOO_LARGE)
        # This is what `load_workbook` does, but the reader also knows where each sheet's XML lies.
        reader = ExcelReader(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        reader.read()
        sheets = {sheet.title: sheet for sheet in reader.wb.worksheets}
        title = _likeliest(sheets, names) if title is None else _titled(sheets, title)
        paths = {sheet.name: relation.target for sheet, relation in reader.parser.find_sheets()}
        xml = reader.archive.read(paths[title])
        never_calculated = b'fullCalcOnLoad="1"' in reader.archive.read(reader.parser.workbook_part_name)
    with _as_damage():
        layout = yield from inside(reading_layout(xml, never_calculated))
    records = partial(_records, sheets[title], layout)
    rows = head(records())
    _, header = find_header({"": rows}, names, given)
    notes = list(_hidden(layout, header.stop - 1, rows.get(header.start, [])))
    if others := [other for other in sheets if other != title]:
        notes.insert(0, f"The sheet {title!r} was read, and not {listed(others)}.")
    yield Source(records, header, xml.count(b"row>"), notes=tuple(notes))


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except MapindError:
        raise
    except Exception:  # openpyxl lets out whatever its zip and XML readers raise.
        raise MapindError("It is not an xlsx workbook, or it is damaged. Save it as .xlsx or as CSV.") from None


@contextmanager
def _quietly() -> Iterator[None]:
    """openpyxl warns of styles and extensions that it would lose on saving, and we only read."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")
        yield


def _titled(sheets: dict[str, Any], typed: str) -> str:
    if (title := Names(sheets).find(str(typed))) is None:
        raise MapindError(f"It has no sheet {typed!r}. Its sheets are {listed(sheets)}.")
    return title


def _likeliest(sheets: dict[str, Any], names: Collection[str]) -> str:
    expected = Names(names)

    def promise(title: str) -> tuple[bool, int, bool]:
        rows = head(islice(_records(sheets[title], SheetLayout()), HEAD_ROWS)).values()
        named = max((named_in(cells, expected) for cells in rows), default=0)
        wide_rows = sum(len(set(cells) - {""}) > 1 for cells in rows)
        return sheets[title].sheet_state == "visible", named, wide_rows > 1

    return next(iter(sheets)) if len(sheets) == 1 else max(islice(sheets, _MOST_SHEETS), key=promise)


def _hidden(layout: SheetLayout, header: int, headings: list[str]) -> Iterator[str]:
    """Hidden rows are read, so that the results line up with the sheet. The user may not know of them, though."""
    if rows := sorted(row for row in layout.hidden_rows if row > header):
        yield f"Hidden or filtered rows are read like the rest: {listed(rows, 5)}. Delete them to leave them out."
    names = [name for span in layout.hidden_columns for name in headings[span.start - 1 : span.stop - 1]]
    if columns := dict.fromkeys(filter(None, names)):
        yield f"Hidden columns are read like the rest: {listed(columns, 5)}."


def _values(sheet: Any) -> Iterator[tuple[object, ...]]:
    """Rows are fetched a few at a time, so that no warning is silenced while the caller runs."""
    sheet.reset_dimensions()  # The stated size is often wrong, and would cut the table short or pad it.
    rows = sheet.iter_rows(values_only=True)
    while True:
        with _as_damage(), _quietly():
            some = list(islice(rows, 50))
        if not some:
            return
        yield from some


def _records(sheet: Any, layout: SheetLayout) -> Iterator[NumberedRow]:
    """Yield the rows. A cell that is merged down several rows has its text in each of them that holds anything else."""
    merged: dict[int, tuple[int, str]] = {}  # column: its last row, and its text
    cells = characters = 0
    for number, values in enumerate(_values(sheet), 1):
        if number > MAX_ROWS:
            raise TooLarge(f"The sheet has more than {MAX_ROWS:,} rows, which is the limit.")
        if not values:
            yield number, []
            continue
        texts = {column: cell_text(value) for column, value in enumerate(values, 1) if value is not None}
        for column, formula in layout.uncomputed.get(number, {}).items():
            texts[column] = f"{UNCOMPUTED} ={formula}"
        if texts:
            merged = {column: (last, text) for column, (last, text) in merged.items() if last >= number}
            texts |= {column: text for column, (_, text) in merged.items()}
        for column, last in layout.merged_down.get(number, {}).items():
            if column in texts:
                merged[column] = last, texts[column]
        reach = max(texts, default=0)
        cells += max(reach, len(values))
        check_cells(cells)
        characters += sum(map(len, texts.values()))
        if characters > MAX_FILE_BYTES:  # Many cells can share one long string, so a small file can be a large table.
            raise TooLarge(_TOO_LARGE)
        row = [""] * reach
        for column, text in texts.items():
            row[column - 1] = text
        yield number, row
