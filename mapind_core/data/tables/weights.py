"""The column of a table that says how many cases each row stands for."""

from collections.abc import Iterable

from mapind_core.base.errors import MapindError
from mapind_core.base.numerals import Marks, marks_in, number
from mapind_core.base.work import Pause, Work
from mapind_core.data.tables.cells import GAPS, NOT_AVAILABLE
from mapind_core.data.tables.missing import Codes
from mapind_core.data.tables.table import Table
from mapind_core.network.names import folded

MOST_CASES = 1e15  # in one row. Beyond this a float cannot tell one more case from none.
_SAY_COUNTS = ("count", "counts", "freq", "frequency", "n", "num cases", "num_cases", "n_cases")


def weighing(table: Table) -> Work[dict[str, float]]:
    """Return the number that each text in the column of counts stands for, or nothing if there is no such column."""
    if (column := table.weights_column) is None:
        yield {}
        return
    first_rows: dict[str, int] = {}
    for batch, progress in table.batches():
        for row, cells in batch:
            if any(cells):
                first_rows.setdefault(cells[column], row)
        yield Pause(progress)
    (marks,) = table.settled([marks_in(first_rows)])
    weights, codes, heading = {}, table.codes(column), table.headings[column]
    for text, row in first_rows.items():
        try:
            weights[text] = _weight(text, marks, codes)
        except MapindError as error:
            raise MapindError(f"Row {row:,}, in the column of counts {heading!r}: ", *error.args) from None
    if not any(weights.values()):
        raise MapindError(f"Every count in the column {heading!r} is 0, so the table holds no case.")
    yield weights


def weights_note(table: Table, headings: Iterable[str]) -> tuple[str, ...]:
    """Say that the rows are weighted, or that a column under one of these headings looks as if they should be."""
    if table.counts:
        return (f"Each row counts as often as its column {table.counts!r} says.",)
    likely = [heading for heading in headings if folded(heading) in _SAY_COUNTS and table.weights is None]
    return tuple(
        f"Each row counts once. If {heading!r} says how many cases it stands for, name it (the option 'weights')."
        for heading in likely[:1]
    )


def _weight(text: str, marks: Marks, codes: Codes) -> float:
    if folded(text) in GAPS + NOT_AVAILABLE or codes.match(text, marks):
        raise MapindError("The count is missing. Give every row one, and 0 to leave a row out.")
    if (weight := number(text, marks)) < 0:
        raise MapindError(f"A count cannot be negative, and this one is {text.strip()}.")
    if weight > MOST_CASES:
        raise MapindError(f"{text.strip()[:60]} is too large a count. The limit is {MOST_CASES:g}.")
    return weight
