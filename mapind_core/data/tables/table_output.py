"""Writing a table a row at a time, as CSV or xlsx. No cell is ever one that a spreadsheet would run."""

import codecs
import csv
import io
import tempfile
import zipfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import IO

from mapind_core.base.disk import FilePath, failing_to, writable, write_atomically
from mapind_core.base.errors import MapindError
from mapind_core.data.tables.sheet_layout import MAX_ROWS
from mapind_core.data.tables.spreadsheet import as_text

Rows = Iterable[Sequence[object]]  # the header first; None is an empty cell


def save_rows(path: FilePath, rows: Rows) -> None:
    """Write the rows to a file that appears whole or not at all. A path that is no good is refused first."""
    target, suffix = writable(path), Path(path).suffix.lower()
    if suffix not in ("", ".csv", ".tsv", ".txt", ".xlsx"):
        raise MapindError(f"Cannot write {str(path)!r}. Name a file that ends in .csv, .tsv or .xlsx.")
    with failing_to("write", path), tempfile.TemporaryFile(dir=target.parent) as spool:
        delimiter = "\t" if suffix == ".tsv" else ","
        start = _xlsx(spool, rows) if suffix == ".xlsx" else _csv(spool, rows, delimiter)
        spool.seek(start)
        write_atomically(path, iter(partial(spool.read, 2**20), b""))


def csv_bytes(rows: Rows) -> bytes:
    """Return the rows as a CSV file."""
    file = io.BytesIO()
    start = _csv(file, rows, ",")
    return file.getvalue()[start:]


def _csv(file: IO[bytes], rows: Rows, delimiter: str) -> int:
    """Return where the content starts. Excel needs the byte order mark only beyond ASCII, and scripts trip on it."""
    file.write(codecs.BOM_UTF8)
    line, plain = io.StringIO(), True
    writer = csv.writer(line, delimiter=delimiter, quoting=csv.QUOTE_NONNUMERIC)
    for row in rows:
        writer.writerow(map(as_text, row))
        plain &= line.getvalue().isascii()
        file.write(line.getvalue().encode(errors="replace"))
        line.seek(0)
        line.truncate()
    return len(codecs.BOM_UTF8) if plain else 0


def _xlsx(file: IO[bytes], rows: Rows) -> int:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
    from openpyxl.writer.excel import ExcelWriter

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("cases")

    def cell(value: object) -> object:
        if not isinstance(value, str) or not value:
            return None if value == "" else value
        if value.removeprefix("-").replace(".", "", 1).isdecimal() and f"{float(value):.15g}" == value:
            return float(value)  # which a spreadsheet shows as it was written
        text = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", value))
        text.data_type = "s"
        return text

    # A sheet or an archive that is left open tries to write again when it is collected, and prints what goes wrong.
    try:
        for number, row in enumerate(rows, 1):
            if number > MAX_ROWS:
                raise MapindError(f"A sheet holds at most {MAX_ROWS:,} rows. Write a .csv file.")
            sheet.append([cell(value) for value in row])
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            ExcelWriter(book, archive).write_data()
    finally:
        with suppress(Exception):
            sheet.close()
    return 0
