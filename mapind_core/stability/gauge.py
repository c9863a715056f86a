"""How a set is measured. This is the only thing in which a discrete and a continuous hypothesis differ."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from copy import copy
from typing import ClassVar

from mapind_core.base.criterion import Criterion
from mapind_core.base.limits import FIRST_ERRORS
from mapind_core.inference.posterior import Posterior
from mapind_core.network.digraph import Digraph
from mapind_core.network.graph import with_ancestors
from mapind_core.stability.row import Interval, Row, Subset
from mapind_core.stability.solution import requisite


class Gauge(ABC):
    """Measures any subset of the candidates, for one explanation and to one precision."""

    COLUMNS: ClassVar[tuple[str, ...]]  # the fields of its rows that a data frame shows
    ROW_FLOATS: ClassVar[int]  # the memory that one row takes

    criterion: Criterion | None = None  # what counts as a change of a continuous answer

    def __init__(self, posterior: Posterior, hypothesis: Subset, candidates: Subset, standard_error: float) -> None:
        self.posterior, self.hypothesis, self.candidates = posterior, hypothesis, candidates
        self.standard_error = standard_error

    @abstractmethod
    def measure(self, nodes: Subset) -> Row:
        """Measure one set, exactly if it fits the memory budget."""

    @abstractmethod
    def measuring(self, subsets: list[Subset]) -> Iterator[Sequence[Row]]:
        """Measure many sets, a short step at a time. They share most work in order of size, then of candidates."""

    @abstractmethod
    def measure_if_cheap(self, nodes: Subset) -> Row | None:
        """Measure one large set, or return None if that would be slow."""

    def measure_coarsely(self, nodes: Subset) -> Row:
        """Measure one large set that nobody asked about, and so is not worth a long wait."""
        return self.measure(nodes)

    def cleared_by(self, nodes: Subset, wider: Subset) -> Row | None:
        """Return the row of `nodes` if a quick proof shows that `wider`, which tells all they do, has no effect."""
        return None

    def refining(self, nodes: Subset) -> Iterator[Row]:
        """Yield the row of one set. If it has to be estimated, quick estimates come first."""
        for standard_error in (*FIRST_ERRORS, self.standard_error):
            coarse = copy(self)
            coarse.standard_error = standard_error
            yield (row := coarse.measure(nodes))
            if not row.estimated:
                return

    @property
    @abstractmethod
    def tabulates(self) -> bool:
        """Return whether all the subsets of the candidates can be read from one table."""

    @property
    def relevance_is_monotone(self) -> bool:
        """Return whether Theorems 3.1 and 3.2 are proved for `Row.relevant`."""
        return True

    @property
    def change_is_monotone(self) -> bool:
        """Return whether Theorems 3.1 and 3.2 are proved for `Row.changes`."""
        return True

    def is_worthwhile(self, row: Row) -> bool:
        """Return whether the set is worth enough to be recommended."""
        return row.worthwhile

    def extremes(self, nodes: Subset) -> Interval | None:
        """Return how low and how high the outcomes can take the answer's probability, if it has one."""
        return None

    def spanning(self, subsets: list[Subset]) -> Iterator[dict[Subset, Interval]]:
        """Yield the `extremes` of many single nodes and pairs, in short steps. Those that have none are left out."""
        return iter(())

    def requisite(self, nodes: Subset) -> Subset:
        return requisite(self.posterior, self.hypothesis, nodes)

    def cannot_matter(self) -> frozenset[str]:
        """Return the candidates that are d-separated from the hypothesis, whichever others are observed."""
        network, evidence = self.posterior.network, self.posterior.evidence
        nodes, hard = with_ancestors(network, (*self.hypothesis, *evidence.findings, *self.candidates)), evidence.hard
        arcs = [(parent, child) for parent, child in network.arcs if child in nodes and parent not in hard]
        return frozenset(self.candidates).difference(Digraph(nodes, arcs).undirected().distances(self.hypothesis))
