"""Finding a table's header, which may lie below a title, and the delimiter that goes with it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from itertools import islice

from mapind_core.base.errors import MapindError
from mapind_core.base.numerals import is_number
from mapind_core.network.names import Names

HEAD_ROWS = 100  # filled rows, among which the header is looked for
_TITLE_ROWS = 10  # the most that a title as wide as the table is taken to have

NumberedRow = tuple[int, list[str]]  # a row's number, from 1 as in a spreadsheet, and its cells
Head = dict[int, list[str]]  # the first rows that hold anything, by their number, without stray spaces
Header = int | str | tuple[int, int] | list[int]  # as a user names it: 3, (1, 2), "1-2" or "none"


def header_rows(given: Header | None) -> range | None:
    """Return the numbers of the header's rows, which are none if the table has no header.

    None leaves them to be found.
    """
    if given is None:
        return None
    typed = "-".join(map(str, given)) if isinstance(given, tuple | list) else str(given).strip().lower()
    if typed == "none":
        return range(1, 1)
    found = re.fullmatch(r"(\d{1,7})(?:\s*(?:[-–,]|to|and)\s*(\d{1,7}))?", typed)
    if found and 1 <= int(found[1]) <= int(found[2] or found[1]):
        return range(int(found[1]), int(found[2] or found[1]) + 1)
    raise MapindError(
        f"The header cannot be {given!r:.60}. Give its row, counted from 1 as in a spreadsheet; "
        "or its first and last rows, as in 1-2; or 'none'."
    )


def head(records: Iterable[NumberedRow]) -> Head:
    """Return the first rows that hold anything, by their numbers."""
    filled = ((number, cells) for number, cells in records if "".join(cells).strip())
    return {number: [cell.strip() for cell in cells] for number, cells in islice(filled, HEAD_ROWS)}


def named_in(cells: Iterable[str], expected: Names) -> int:
    """Count the expected names that stand in a row."""
    return len({fits[0] for fits in map(expected.fits, filter(None, cells)) if fits})


def find_header(heads: Mapping[str, Head], names: Collection[str], given: range | None) -> tuple[str, range]:
    """Return the delimiter and the header's rows, from the head as each delimiter splits it.

    Unless it is `given`, the header is the row with the most of the expected `names`. Where they do not settle it,
    the table's shape does.
    """
    if not any(heads.values()):
        raise MapindError("It holds no table. The first row must name the columns.")
    expected = Names(names)
    counts = {
        (delimiter, number): named_in(cells, expected)
        for delimiter, rows in heads.items()
        for number, cells in rows.items()
    }
    most = max(counts.values())
    places = [place for place, count in counts.items() if count == most]
    delimiter = max(dict.fromkeys(mark for mark, _ in places), key=lambda mark: _regularity(heads[mark]))
    if given is not None:
        return delimiter, given
    row = _likeliest(heads[delimiter], [number for mark, number in places if mark == delimiter], most)
    return delimiter, range(row, row + 1)


def _likeliest(rows: Head, numbers: list[int], named: int) -> int:
    """Return the header, among the rows that have as many expected names as any."""
    if named == 0:
        return _by_shape(rows)
    if named == 1:  # A title, too, can be one node's name.
        with suppress(MapindError):
            if (number := _by_shape(rows)) in numbers:
                return number
    return numbers[0]


def _regularity(rows: Head) -> tuple[int, int]:
    """Count the rows that split into the same number of cells, and those that split at all."""
    widths = Counter(len(cells) for cells in rows.values() if len(cells) > 1)
    return max(widths.values(), default=0), widths.total()


def _by_shape(rows: Head) -> int:
    """Return the first row that spans the table as its data does."""
    reach = {number: max(i for i, cell in enumerate(cells, 1) if cell) for number, cells in rows.items()}
    usual_reach = sorted(reach.values())[len(reach) * 2 // 3]
    columns = len({i for cells in rows.values() for i, cell in enumerate(cells[:usual_reach]) if cell})
    wide = [number for number, cells in rows.items() if sum(map(bool, cells)) > columns / 2] or list(rows)
    first = next((number for number in wide if reach[number] >= usual_reach), wide[0])
    if not _like_data(rows, first):
        return _below_title(rows, wide, first) or first
    if earlier := [number for number in wide if number < first]:  # The header's last column has no name.
        return earlier[-1]
    raise MapindError(
        f"Row {first} looks like data. Add a row above it that names the columns, "
        f"or set the option 'header' to 'none', or to {first} if it does name them."
    )


def _below_title(rows: Head, wide: list[int], first: int) -> int | None:
    """Find the header in a narrow table, where a title can be as wide. It is then the row after a break."""
    below = next((number for number in wide if number > first and number - 1 not in wide), None)
    if below is None or below > first + _TITLE_ROWS or below + 1 not in rows:
        return None
    heads_data = not any(_data_cells(rows, below)) and any(_data_cells(rows, below + 1))
    data_above = any(_like_data(rows, number) for number in wide if number < below)
    return below if heads_data and not data_above else None


def _like_data(rows: Head, number: int) -> bool:
    alike = _data_cells(rows, number)
    return sum(alike) > len(alike) / 2


def _data_cells(rows: Head, number: int) -> list[bool]:
    """Tell for each filled cell whether it is a number or comes again in its column."""
    own = rows[number]
    below = {cell for other, cells in rows.items() if other > number and cells != own for cell in enumerate(cells)}
    return [is_number(cell) or (i, cell) in below for i, cell in enumerate(own) if cell]
