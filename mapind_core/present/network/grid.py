"""A node's numbers as plain data, a page of rows at a time. `assets/web/network/table.js` draws it.

A row's address holds the handles of the parents and their states, and a column's is a handle too. Unlike a position or
a name, such an address still means the same cell after the table has been reordered or something has been renamed.
"""

import math
from collections.abc import Mapping
from typing import Any

from mapind_core.base import marks
from mapind_core.base.errors import MapindError
from mapind_core.base.phrases import count
from mapind_core.network.edits.numbers import Grid
from mapind_core.network.model import Network
from mapind_core.present import sentences
from mapind_core.session import cells, tables
from mapind_core.session.handles import Handles
from mapind_core.session.workspace import Workspace

CELLS = 600  # on one page
FAULTS = 3  # that are spelt out under the table


def page_count(grid: Grid) -> int:
    return math.ceil(grid.height / _page_height(grid))


def sheet(workspace: Workspace, name: str, handles: Handles, page: int = 0) -> dict[str, Any]:
    network = workspace.network
    grid, faults = Grid.of(network, name), tables.faults(workspace, name)
    height, nodes = _page_height(grid), handles.of(network.elements)
    states = {parent: handles.states(nodes[parent]).of(its) for parent, its in grid.parents.items()}
    counts = network.counts(name) if name in network.sizes else None

    def place(row: int) -> str:
        if not grid.parents:
            return ""
        elsewhere = f" (page {row // height + 1:,})" if row // height != page else ""
        return marks.plain(f"The row for {sentences.assignment(network, grid.given(row))}{elsewhere}. ")

    def line(row: int) -> dict[str, Any]:
        given = grid.given(row).items()
        whole, is_typed = tables.texts(workspace, grid, row), row in workspace.typed.get(name, {})
        return {
            "address": {nodes[parent]: states[parent][state] for parent, state in given},
            "given": [network.state_title(parent, state) for parent, state in given],
            "texts": whole if is_typed else tuple(map(cells.brief, whole)),
            "whole": whole,
            "inUse": [cells.brief(cells.shown(value)) for value in grid.numbers(row)],
            "count": "" if counts is None else f"{round(counts.flat[row], 2):,.12g}",
            "fault": faults.get(row, ""),
        }

    advice = [place(row) + fault for row, fault in list(faults.items())[:FAULTS]]
    if len(faults) > FAULTS:
        advice.append(f"And {count(len(faults) - FAULTS, 'more marked row')}.")
    columns = zip(_column_addresses(network, name, handles), grid.headings, strict=True)
    return {
        "discrete": grid.discrete,
        "utility": name in network.utilities,
        "entered": grid.node.entered,
        "counted": counts is not None,
        "parents": list(map(network.title, grid.parents)),
        "columns": [{"address": address, "heading": heading} for address, heading in columns],
        "rows": [line(row) for row in range(page * height, min(grid.height, (page + 1) * height))],
        "advice": advice,
    }


def located(network: Network, name: str, handles: Handles, row: Mapping[str, str], column: str) -> tuple[int, int]:
    """Return where the cell with these addresses now is in a node's grid."""
    grid, nodes = Grid.of(network, name), handles.of(network.elements)
    columns = _column_addresses(network, name, handles)
    if column not in columns or row.keys() != {nodes[parent] for parent in grid.parents}:
        raise MapindError("The table of ", network.mention(name), " changed while you typed. Type that cell again.")
    given = {
        parent: handles.states(nodes[parent]).name(row[nodes[parent]], its) for parent, its in grid.parents.items()
    }
    return grid.row_for(given), columns.index(column)


def _column_addresses(network: Network, name: str, handles: Handles) -> list[str]:
    nodes = handles.of(network.elements)
    if name in network.utilities:
        return ["utility"]
    if network.is_discrete(name):
        return list(handles.states(nodes[name]).of(network.discrete(name).states).values())
    return ["intercept", *(f"× {nodes[parent]}" for parent in network.continuous(name).continuous_parents), "deviation"]


def _page_height(grid: Grid) -> int:
    return max(1, CELLS // len(grid.columns))
