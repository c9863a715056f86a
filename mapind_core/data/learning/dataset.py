"""A table made ready for learning, with all that a user should know before it runs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from markupsafe import escape
from numpy.typing import NDArray

from mapind_core.base.errors import listed
from mapind_core.base.phrases import count, joined
from mapind_core.data.learning.columns import Column
from mapind_core.data.tables.table import Table
from mapind_core.inference.factors import Indices
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array
from mapind_core.network.origin import DEFAULT_READING, Reading

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    table: Table
    columns: tuple[Column, ...]
    network: Network | None  # whose nodes the columns were read as, if any
    numbers: Indices  # (row,): of the table's rows, less the empty ones
    notes: tuple[str, ...] = ()  # what was passed over
    unused_codes: tuple[str, ...] = ()  # for a missing value, which the user has named but no cell holds
    reading: Reading = DEFAULT_READING
    weights: Array | None = None  # (row,): how many cases each stands for, or None if each is one

    @property
    def rows(self) -> int:
        return len(self.numbers)

    @property
    def cases(self) -> Array:
        """How many cases each row stands for, as (row,)."""
        return np.ones(self.rows) if self.weights is None else self.weights

    @cached_property
    def used(self) -> dict[str, Column]:
        """The columns that are in use, by node."""
        return {column.node: column for column in self.columns if column.values is not None}

    @cached_property
    def values(self) -> dict[str, Array]:
        return {column.node: column.values for column in self.columns if column.values is not None}

    def filled(self, nodes: tuple[str, ...]) -> NDArray[np.bool_]:
        """Tell for each row whether it has no gap among these nodes."""
        rows = np.ones(self.rows, bool)
        for name in nodes:
            rows &= ~np.isnan(self.values[name])
        return rows

    def part(self, rows: NDArray[np.bool_], nodes: Iterable[str], network: Network) -> "Dataset":
        """Return some rows of some columns, for a network that has those nodes with the same states."""
        columns = tuple(replace(self.used[name], values=self.values[name][rows]) for name in nodes)
        weights = None if self.weights is None else self.weights[rows]
        return Dataset(self.table, columns, network, self.numbers[rows], reading=self.reading, weights=weights)

    def mention(self, *nodes: str) -> str:
        """Name nodes as a part of a refusal. Only those of a network have labels."""
        return listed(nodes) if self.network is None else self.network.mention(*nodes)

    @property
    def fault(self) -> str:
        """That some cells cannot be read, or nothing."""
        wrong = [column for column in self.columns if column.fault]
        total = sum(column.unreadable for column in wrong)
        return f"{wrong[0].fault} In all, {count(total, 'cell')} cannot be read." if wrong else ""

    @property
    def doubt(self) -> str:
        """That some values may be codes for a missing one, or nothing."""
        found = [f"{joined(c.likely_codes)} in {c.heading!r}" for c in self.used.values() if c.likely_codes]
        if not found:
            return ""
        return f"These lie far from the other values, and may be codes for a missing value: {'; '.join(found)}."

    @property
    def cautions(self) -> list[str]:
        columns = [column for column in self.columns if column.caution and column.heading not in self.table.set_aside]
        doubts = [f"{self.doubt} If so, name them (the option 'missing')."] if self.doubt else []
        return [*self.notes, *(column.caution for column in columns), *doubts]

    def gaps(self) -> str:
        """Say how many rows have gaps, and what will be done with them."""
        complete, rows = int(self.filled(tuple(self.used)).sum()), count(self.rows, "row")
        if complete == self.rows:
            return f"{rows}, none with a gap."
        return f"{rows}, {self.rows - complete:,} with a gap. Rows with gaps are used too."

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        gaps = [None if c.values is None else int(np.isnan(c.values).sum()) - c.unreadable for c in self.columns]
        described = [(column.heading, column.kind, column.remark) for column in self.columns]
        return pd.DataFrame(described, columns=["column", "read as", "values"]).assign(gaps=pd.array(gaps, "Int64"))

    def __repr__(self) -> str:
        return "\n".join([self.to_frame().to_string(index=False), *self._remarks()])

    def _repr_html_(self) -> str:
        return f"{self.to_frame().to_html(index=False)}<p>{escape(' '.join(self._remarks()))}</p>"

    def _remarks(self) -> list[str]:
        return list(filter(None, [self.gaps(), *self.notes, self.doubt, self.fault]))
