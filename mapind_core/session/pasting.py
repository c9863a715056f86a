"""Reading a block that is pasted into a node's grid. A heading is either understood or refused, and never ignored."""

import re
from collections.abc import Mapping, Sequence

from mapind_core.base import numerals, typed_text
from mapind_core.base.errors import MapindError, listed
from mapind_core.base.phrases import count
from mapind_core.network.edits.numbers import Grid
from mapind_core.network.model import Network
from mapind_core.network.names import Names, state_names


def pasted(network: Network, name: str, text: str, row: int, column: int) -> dict[tuple[int, int], str]:
    """The text for each (row, column), when a block is put down at a cell. Headings decide where numbers go."""
    grid, lines = Grid.of(network, name), typed_text.rows(text)
    if not (filled := [i for i, line in enumerate(lines) if any(line)]):
        return {}
    lines, first_line = lines[: filled[-1] + 1], lines[filled[0]]
    _check_marks([cell for line in lines for cell in line])
    width, depth = max(map(len, lines)), len(grid.parents)
    parent_names, column_names = _parent_names(network, grid), _column_names(network, grid)
    top = [""] * (width - len(first_line)) + first_line  # Some programs write no cells above the rows' headings.
    names_parents = 0 < depth < width and all(map(parent_names.fits, top[:depth]))
    # The first `start` cells of each line are the parents' states. A heading such as "yes" may name a column as well.
    wide = width == depth + len(grid.columns) or (names_parents and not all(map(column_names.fits, top)))
    start = depth if wide else 0
    # States may be called 0 and 1. Then only the corner, or one line too many, tells their headings from numbers.
    corner = start > 0 and (names_parents or not any(top[:start]))
    heights = len(filled), len(lines) - filled[0]  # without the empty lines, and with them
    one_too_many = grid.height + 1 in heights and len(set(top[start:])) == len(grid.columns)
    headed = _has_words(top[start:]) or corner or (one_too_many and all(map(column_names.fits, top[start:])))
    parents, columns = list(grid.parents), []
    if headed and len(filled) > 1:
        lines = lines[filled[0] + 1 :]
        parents = _understood(top[:start], parent_names, "parents", list(map(network.title, parents))) or parents
        columns = list(map(grid.columns.index, _understood(top[start:], column_names, "columns", grid.headings)))
    # An empty line stands for a row, unless the other lines name their rows or are enough for the whole table.
    if start or sum(map(any, lines)) == grid.height:
        lines = list(filter(any, lines))
    if start:
        states = {parent: state_names(network, parent) for parent in parents}
        rows = [_named_row(network, grid, states, line) for line in lines]
        if len(set(rows)) < len(rows):
            raise MapindError("Two of the pasted rows have the same parents' states.")
    else:
        rows = list(range(row, row + len(lines)))
    if not columns:
        first = 0 if width - start == len(grid.columns) and start else column
        columns = list(range(first, first + width - start))
    if max(rows) >= grid.height or max(columns) >= len(grid.columns):
        raise MapindError(
            f"The pasted block has {count(len(lines), 'row')} and {count(width, 'column')}, but from that cell "
            f"there is room for {count(grid.height - row, 'row')} and {count(len(grid.columns) - column, 'column')}. "
            "Paste into the first cell, with a row for each combination of the parents' states."
        )
    # A short line empties the rest of its row, which is then marked, and not quietly made up of old numbers.
    whole = [[*line, *[""] * (width - len(line))][start:] for line in lines]
    return {(i, j): cell for i, line in zip(rows, whole, strict=True) for j, cell in zip(columns, line, strict=True)}


def _has_words(line: Sequence[str]) -> bool:
    return any(cell and not numerals.is_number(re.split("[%/]", cell)[0]) for cell in line)


def _parent_names(network: Network, grid: Grid) -> Names:
    aliases = [(alias, parent) for parent in grid.parents for alias in (network[parent].label, network.title(parent))]
    return Names(grid.parents, [(alias, parent) for alias, parent in aliases if alias])


def _column_names(network: Network, grid: Grid) -> Names:
    """A column goes by its heading on screen too, a coefficient's by its parent alone, and a utility's by its name."""
    if grid.discrete:
        return state_names(network, grid.node.name)
    aliases = list(zip(grid.headings, grid.columns, strict=True))
    if (name := grid.node.name) in network.utilities:
        return Names(grid.columns, [*aliases, *((alias, "utility") for alias in (name, network.title(name), "value"))])
    for parent, column in zip(network.continuous(grid.node.name).continuous_parents, grid.columns[1:-1], strict=True):
        aliases += [(parent, column), (network.title(parent), column)]
    return Names(grid.columns, aliases)


def _understood(headings: Sequence[str], names: Names, what: str, on_screen: Sequence[str]) -> list[str]:
    """What each heading names, or nothing if they are all blank."""
    if not any(headings):
        return []
    found: list[str] = []
    for heading in headings:
        if (name := names.find(heading)) is None:
            culprit = (
                f"The pasted heading {heading[:60]!r} is not understood" if heading else "A pasted heading is blank"
            )
            raise MapindError(f"{culprit}. The table's {what} are {listed(on_screen)}.")
        if name in found:
            raise MapindError(f"The pasted heading {heading!r} names the same one of the {what} as an earlier heading.")
        found.append(name)
    return found


def _named_row(network: Network, grid: Grid, states: Mapping[str, Names], line: Sequence[str]) -> int:
    """The row that a line's first cells name. `states` has the parents in the order of those cells."""
    given = {}
    for i, (parent, names) in enumerate(states.items()):
        if i >= len(line) or (state := names.find(line[i])) is None:
            raise MapindError(
                f"The pasted block is wider than the table, and the row {listed(line, 4)} does not start with the "
                "parents' states. Those of ",
                network.mention(parent),
                f" are {listed(network.state_title(parent, each) for each in grid.parents[parent])}.",
            )
        given[parent] = state
    return grid.row_for(given)


def _check_marks(block: Sequence[str]) -> None:
    """Beside decimal commas, the point in 1.234 is likely to mark thousands."""
    doubtful = [cell for cell in block if numerals.doubtful_mark(cell) == "."]
    if doubtful and "," in numerals.marks_in(block).decimal:
        raise MapindError(
            f"The pasted numbers have decimal commas, so {doubtful[0]!r} could mean {doubtful[0].replace('.', '')}. "
            "Copy them without thousands separators."
        )
