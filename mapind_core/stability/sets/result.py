"""The result of a set search: the smallest sets that can overturn the explanation, and the largest that cannot."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING

from mapind_core.stability.row import Row

if TYPE_CHECKING:
    import pandas as pd


class NodeClass(Enum):
    CAN_CHANGE = "can change the answer"  # it is in a minimal relevant set
    NOT_NEEDED = "not needed to change it"  # in the sets searched; that does not make it harmless in every company
    NOT_TRIED = "not tried"
    CANNOT_MATTER = "cannot matter"  # d-separated from the hypothesis, whichever candidates are observed


def classify(
    candidates: Iterable[str], untried: Iterable[str], idle: Iterable[str], minimal: Iterable[Row]
) -> dict[str, NodeClass]:
    """Give each candidate its class, from the minimal relevant sets and from what was not tried or cannot matter."""
    classes = dict.fromkeys(candidates, NodeClass.NOT_NEEDED)
    classes |= dict.fromkeys(untried, NodeClass.NOT_TRIED)
    classes |= dict.fromkeys(idle, NodeClass.CANNOT_MATTER)
    return classes | {name: NodeClass.CAN_CHANGE for row in minimal for name in row.nodes}


@dataclass(frozen=True)
class RelevantSets:
    candidates: tuple[str, ...]
    minimal_rows: tuple[Row, ...]  # of the minimal relevant sets, smallest first
    witness: Row | None  # a large relevant set that was met on the way
    untried: frozenset[str]  # the nodes that the search has not reached, or could not judge alone
    maximal_irrelevant: tuple[frozenset[str], ...]  # largest first; each is proved independent and proved maximal
    large_irrelevant: tuple[frozenset[str], ...]  # proved independent, but a larger set might be too
    cannot_matter: frozenset[str]
    complete: bool  # every subset of the candidates is settled, so the first two lists are whole
    searched_size: int  # every set of up to this many nodes has been dealt with
    computed: int
    settled_by_monotony: int  # Theorem 3.1: holds a relevant set, or lies in an independent one
    settled_by_separation: int  # Theorem 3.2: d-separated from the hypothesis by an independent set, or a smaller one
    undecided: int  # computed sets that only sampling could judge, with no overturning outcome seen
    progress: float

    @cached_property
    def minimal_relevant(self) -> tuple[frozenset[str], ...]:
        return tuple(frozenset(row.nodes) for row in self.minimal_rows)

    @property
    def classes(self) -> dict[str, NodeClass]:
        return classify(self.candidates, self.untried, self.cannot_matter, self.minimal_rows)

    def to_frame(self) -> "pd.DataFrame":
        """Return a data frame with a row for each minimal relevant and each large irrelevant set."""
        import pandas as pd

        kinds = {
            "minimal relevant": self.minimal_relevant,
            "maximal irrelevant": self.maximal_irrelevant,
            "irrelevant": self.large_irrelevant,
        }
        rows = [(kind, tuple(sorted(nodes)), len(nodes)) for kind, sets in kinds.items() for nodes in sets]
        return pd.DataFrame(rows, columns=["kind", "nodes", "size"])

    def _repr_html_(self) -> str:
        reach = "Every set is settled." if self.complete else f"Searched sets of up to {self.searched_size} nodes."
        return f"{self.to_frame().to_html(max_rows=30)}<p>{reach}</p>"
