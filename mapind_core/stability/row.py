"""The one kind of row: what is known of one set of nodes R, whatever the kind of hypothesis.

A `Stability` is the row of a discrete hypothesis and a `Shift` that of a continuous one. Scans, searches, surveys and
figures use only what is declared here.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from itertools import chain
from typing import ClassVar

from mapind_core.base.numerals import rounded
from mapind_core.inference.certainty import settled

Subset = tuple[str, ...]
Interval = tuple[float, float]


class Row(ABC):
    __slots__ = ()

    FIELDS: ClassVar[tuple[str, ...]]  # what JSON and a notebook show of it

    nodes: Subset
    strength: float  # the chance that the answer stays, once the nodes are observed
    interval: Interval | None  # 95%, for an estimated strength

    @property
    def size(self) -> int:
        return len(self.nodes)

    @property
    def exact(self) -> bool:
        """Return whether the strength is exact."""
        return self.interval is None

    @property
    def estimated(self) -> bool:
        """Return whether any of its figures comes from sampling."""
        return not self.exact

    @property
    @abstractmethod
    def relevant(self) -> bool | None:
        """Return whether the set is relevant in the paper's sense. Here and below, None means sampling cannot tell."""

    @property
    @abstractmethod
    def changes(self) -> bool | None:
        """Return whether observing the nodes can change the answer, as a verdict counts it."""

    @property
    @abstractmethod
    def inert(self) -> bool | None:
        """Return whether every outcome leaves the answer just as it is."""

    @property
    @abstractmethod
    def worth(self) -> float:
        """Return what observing the nodes is worth: their gain, or how far they move a continuous answer on average."""

    @property
    def sure(self) -> bool:
        """Return whether the strength is a certainty, and does not merely round to one."""
        return self.inert is True

    @property
    def worthwhile(self) -> bool:
        """Return whether the nodes are worth enough to be recommended."""
        return bool(self.changes)

    def changes_far_more_than(self, other: "Row") -> bool:
        """Return whether this set changes the answer more than twice as often as another."""
        return 1 - self.strength > 2 * (1 - other.strength)

    def written(self, field: str) -> str:
        """Return one field as a notebook shows it. Only a sure strength reads as 1."""
        value = float(settled(self.strength, self.sure)) if field == "strength" else getattr(self, field)
        return _written(value)

    def _repr_html_(self) -> str:
        import pandas as pd

        figures = {name: self.written(name) for name in self.FIELDS if getattr(self, name) is not None}
        return str(pd.Series(figures).to_frame().to_html(header=False))


def _written(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name}: {_written(each)}" for name, each in value.items())
    if isinstance(value, tuple):
        return ", ".join(map(_written, value))
    return rounded(value) if isinstance(value, float) else str(value)


Order = Callable[[Row], tuple[float, ...]]

# Figures are rounded in the two orders below, so that of sets that differ only by round-off the smallest comes first.


def by_weakness(row: Row) -> tuple[float, ...]:
    """Return a key that puts the weakest set first. The verdict leads, since a strength can round to one."""
    return not row.changes, round(row.strength, 10), len(row.nodes), -row.worth


def by_worth(row: Row) -> tuple[float, ...]:
    """Return a key that puts the set most worth observing first."""
    return not (row.changes or row.worthwhile), -float(f"{row.worth:.8e}"), len(row.nodes), round(row.strength, 12)


def weakest_nodes(rows: Iterable[Row], most: int) -> list[str]:
    """Return the nodes that can change the answer alone, then those that can only together, then the rest.

    Within each kind they come in the order of their weakest set. A set that holds a node of the first kind does not
    count for the second, since any bystander changes the answer beside such a node.
    """
    ordered = sorted(rows, key=by_weakness)
    changing = [row for row in ordered if row.changes]
    singles = [row for row in changing if row.size == 1]
    alone = {row.nodes[0] for row in singles}
    nodes: dict[str, None] = {}
    for row in chain(singles, (row for row in changing if alone.isdisjoint(row.nodes)), ordered):
        nodes |= dict.fromkeys(row.nodes)
        if len(nodes) >= most:
            break
    return list(nodes)[:most]
