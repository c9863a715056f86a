"""A node's numbers as the grid that a person types: a row for each assignment of its discrete parents.

A discrete node has a column for each state. A continuous one has its intercept, a coefficient for each continuous
parent, and its standard deviation. A utility has one column. Rows are numbered from 0, and the last parent
changes fastest.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mapind_core.base.arguments import between
from mapind_core.base.errors import MapindError
from mapind_core.network.edits.structure import with_nodes
from mapind_core.network.model import Network
from mapind_core.network.nodes import DiscreteNode, Element, Utility


@dataclass(frozen=True)
class Grid:
    node: Element
    parents: dict[str, tuple[str, ...]]  # the discrete ones, with their states
    columns: tuple[str, ...]
    headings: tuple[str, ...]  # the columns as a reader sees them, with labels

    @classmethod
    def of(cls, network: Network, name: str) -> "Grid":
        node = network.element(name)
        parents = {parent: network.discrete(parent).states for parent in node.parents if network.is_discrete(parent)}
        if isinstance(node, DiscreteNode):
            return cls(node, parents, node.states, tuple(network.state_title(name, state) for state in node.states))
        if isinstance(node, Utility):
            return cls(node, parents, ("utility",), (node.units or "utility",))

        def columns(continuous_parents: Iterable[str]) -> tuple[str, ...]:
            return "intercept", *(f"× {parent}" for parent in continuous_parents), "standard deviation"

        return cls(
            node, parents, columns(node.continuous_parents), columns(map(network.title, node.continuous_parents))
        )

    @property
    def discrete(self) -> bool:
        return isinstance(self.node, DiscreteNode)

    @property
    def height(self) -> int:
        return math.prod(map(len, self.parents.values()))

    def given(self, row: int) -> dict[str, str]:
        """Return the parents' states that head a row."""
        return {name: states[i] for (name, states), i in zip(self.parents.items(), self._index(row), strict=True)}

    def row_for(self, given: Mapping[str, str]) -> int:
        row = 0
        for name, states in self.parents.items():
            row = row * len(states) + states.index(given[name])
        return row

    def numbers(self, row: int) -> list[float]:
        node, at = self.node, self._index(row)
        if isinstance(node, DiscreteNode):
            return list(map(float, node.table[at]))
        if isinstance(node, Utility):
            return [float(node.table[at])]
        return list(map(float, [node.intercept[at], *node.coefficients[at], np.sqrt(node.variance[at])]))

    def with_rows(self, rows: Mapping[int, Sequence[float]]) -> Element:
        """Return the node with these rows replaced."""
        node, at, width = self.node, list(rows), len(self.columns)
        numbers = np.array(list(rows.values()), dtype=float).reshape(len(rows), width)  # (row, column)
        if isinstance(node, DiscreteNode | Utility):
            table = node.table.copy()
            table.reshape(-1, width)[at] = numbers
            return node.with_table(table)
        intercept, coefficients, variance = node.intercept.copy(), node.coefficients.copy(), node.variance.copy()
        intercept.reshape(-1)[at] = numbers[:, 0]
        coefficients.reshape(intercept.size, width - 2)[at] = numbers[:, 1:-1]
        variance.reshape(-1)[at] = numbers[:, -1] ** 2
        return replace(node, intercept=intercept, coefficients=coefficients, variance=variance)

    def _index(self, row: int) -> tuple[int, ...]:
        return tuple(map(int, np.unravel_index(row, [len(states) for states in self.parents.values()])))


def with_rows(network: Network, name: str, rows: Mapping[int, Sequence[float]], entered: bool = True) -> Network:
    """Return the network with these rows of a node's grid replaced."""
    if not rows and entered == network.element(name).entered:
        return network
    return with_nodes(network, [replace(Grid.of(network, name).with_rows(rows), entered=entered)])


def with_entry(network: Network, name: str, given: Mapping[str, str], state: str, value: float) -> Network:
    """Set P(name = state | given) to this value. The rest of that row keeps its proportions."""
    grid, value = Grid.of(network, network.discrete(name).name), between("A probability", value, 0, 1)
    row, column = grid.row_for(given), grid.columns.index(state)
    numbers = np.array(grid.numbers(row))
    numbers[column] = 0
    if not numbers.any():
        raise MapindError("That row of ", network.mention(name), " allows no other state, so it cannot be moved.")
    numbers *= (1 - value) / numbers.sum()
    numbers[column] = value
    return with_rows(network, name, {row: numbers.tolist()}, grid.node.entered)
