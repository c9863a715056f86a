"""Typing a node's numbers.

A valid row goes into the network at once. Any other stays in `Workspace.typed` just as it was typed, while the network
keeps that row's last valid numbers. Until a new node's last row is in, `typed` holds its valid rows too, which tells
them from the placeholders.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from mapind_core.base.errors import MapindError
from mapind_core.network.edits.numbers import Grid, with_rows
from mapind_core.session import cells, pasting
from mapind_core.session.workspace import TypedRows, Workspace


def texts(workspace: Workspace, grid: Grid, row: int) -> tuple[str, ...]:
    """What a row's cells hold. Placeholders are empty."""
    if (typed := workspace.typed.get(grid.node.name, {}).get(row)) is not None:
        return typed
    return tuple(cells.shown(value) if grid.node.entered else "" for value in grid.numbers(row))


def faults(workspace: Workspace, name: str) -> dict[int, str]:
    """What to mend in each of a node's marked rows."""
    grid, rows = Grid.of(workspace.network, name), workspace.typed.get(name, {})
    return {row: fault for row in sorted(rows) if (fault := cells.row_fault(grid, rows[row]))}


def unmended(workspace: Workspace) -> list[str]:
    """The nodes that have marked rows."""
    return [name for name in workspace.typed if faults(workspace, name)]


def type_cells(workspace: Workspace, name: str, typed: Mapping[tuple[int, int], str]) -> Workspace:
    grid = Grid.of(workspace.network, name)
    rows: dict[int, list[str]] = {}
    for (row, column), text in typed.items():
        if not (0 <= row < grid.height and 0 <= column < len(grid.columns)):
            raise MapindError(
                "The table of ",
                workspace.network.mention(name),
                f" has no cell in row {row + 1:,}, column {column + 1:,}.",
            )
        if row not in rows:
            rows[row] = list(texts(workspace, grid, row))
        rows[row][column] = text.strip()
    return settled(workspace, name, {**workspace.typed.get(name, {}), **{i: tuple(row) for i, row in rows.items()}})


def paste(workspace: Workspace, name: str, text: str, row: int = 0, column: int = 0) -> Workspace:
    return type_cells(workspace, name, pasting.pasted(workspace.network, name, text, row, column))


def normalise(workspace: Workspace, name: str) -> Workspace:
    """Make each marked row sum to one: empty cells share what is left, and otherwise the row is scaled."""
    workspace.network.discrete(name)
    mended = {}
    for row in faults(workspace, name):
        for column, value in enumerate(_normalised(workspace.typed[name][row])):
            mended[row, column] = cells.shown(value)
    if not mended and faults(workspace, name):
        raise MapindError(
            "Only rows of numbers that are not negative, and not all zero, can be normalised. Fill them in."
        )
    return type_cells(workspace, name, mended)


def _normalised(typed: Sequence[str]) -> list[float]:
    """The row made to sum to one, or nothing if it cannot be."""
    try:
        given = {column: cells.number(text, probability=True) for column, text in enumerate(typed) if text}
    except MapindError:
        return []
    if not given or min(given.values()) < 0:
        return []
    total, empty = sum(given.values()), len(typed) - len(given)
    if not empty:
        return [value / total for value in given.values()] if total > 0 else []
    if total > 1 + cells.TOLERANCE:
        return []
    return [given.get(column, max(1 - total, 0) / empty) for column in range(len(typed))]


def discard(workspace: Workspace, name: str) -> Workspace:
    """Forget what was typed in the marked rows."""
    marked = faults(workspace, name)
    return settled(workspace, name, {i: row for i, row in workspace.typed.get(name, {}).items() if i not in marked})


def accept(workspace: Workspace, name: str) -> Workspace:
    """Take a node's placeholders for its real numbers."""
    entered = replace(workspace, network=with_rows(workspace.network, name, {}))
    return settled(entered, name, workspace.typed.get(name, {}))


def settled(workspace: Workspace, name: str, rows: TypedRows) -> Workspace:
    """The workspace in which these are all of a node's typed rows, with the valid ones taken into the network."""
    grid = Grid.of(workspace.network, name)
    valid = {}
    for row, typed in rows.items():
        with suppress(MapindError):
            valid[row] = cells.row_numbers(grid, typed)
    entered = grid.node.entered or len(valid) == grid.height
    if entered:
        kept = {i: row for i, row in rows.items() if i not in valid}
    else:
        kept = {i: row for i, row in rows.items() if any(row)}
    others = {other: typed for other, typed in workspace.typed.items() if other != name}
    network = with_rows(workspace.network, name, valid, entered)
    return replace(workspace, network=network, typed=others | ({name: kept} if kept else {}))
