"""The gauge of a discrete hypothesis, which measures each set by the cheapest method that fits.

The first line that applies decides. All the methods but the last two are exact.

    the sets                                             the method                      where
    discrete and many, with a small joint table          sums over that one table        `shared.by_table`
    discrete, and one tree costs less than each alone    two passes through that tree    `shared.ByTree`
    one set, d-separated from the hypothesis             none: it is independent         `strength.stability`
    one discrete set whose outcomes fit the memory       variable elimination            `strength.exact_stability`
    any other discrete set                               importance sampling             `estimate.estimate`
    a set with a continuous member                       (quasi-)Monte Carlo             `hybrid.hybrid_stability`

The first two need a hypothesis whose assignments can be listed. A set that they leave in doubt is measured alone.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, compress, groupby, repeat
from operator import itemgetter

import numpy as np

from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import QUICK_BYTES, QUICK_WORK, memory_budget, room
from mapind_core.base.work import Pause
from mapind_core.inference.factors import Indices
from mapind_core.inference.plan import in_parts
from mapind_core.stability.estimate import estimate
from mapind_core.stability.gauge import Gauge
from mapind_core.stability.result import Stability
from mapind_core.stability.row import Interval, Row, Subset
from mapind_core.stability.shared import ByTree, Figures, by_table, table_entries
from mapind_core.stability.solution import Solution
from mapind_core.stability.strength import exact_stability, extremes, overturning, stability

BUCKET_OVERHEAD = 5_000  # table entries that take as long as the bookkeeping to eliminate one node
TABLE_SHARE = 30_000  # entries of a joint table that are worth making for each set that it answers


class DiscreteGauge(Gauge):
    COLUMNS = ("nodes", "size", "independent", "strength", "gain", "exact", "interval")
    ROW_FLOATS = 48

    def __init__(self, solution: Solution, candidates: Subset, standard_error: float) -> None:
        super().__init__(solution.posterior, solution.hypothesis, candidates, standard_error)
        self.solution = solution

    def measure(self, nodes: Subset) -> Stability:
        return stability(self.solution, nodes, self.standard_error)

    def measuring(self, subsets: list[Subset]) -> Iterator[list[Stability]]:
        solution, discrete = self.solution, self.solution.network.sizes.keys()
        alone: list[Subset] = []
        if solution.possible is None:
            alone, subsets = subsets, []
        elif len(discrete) < len(solution.network.nodes):
            alone = [subset for subset in subsets if not discrete >= set(subset)]
            subsets = [subset for subset in subsets if discrete >= set(subset)]
        for part, figures in _sharing(solution, subsets):
            if figures is None:
                alone += part
            elif isinstance(figures, Pause):
                yield []
            else:
                alone += compress(part, figures.doubtful.tolist())
                yield list(compress(_rows(solution, part, figures), (~figures.doubtful).tolist()))
        for subset in alone:
            yield [self.measure(subset)]

    def measure_if_cheap(self, nodes: Subset) -> Stability | None:
        if not self.solution.network.are_discrete(self.requisite(nodes)):
            return None
        try:
            with memory_budget(min(QUICK_BYTES, 8 * room())):
                return exact_stability(self.solution, nodes)
        except TooLarge:
            return None

    def measure_coarsely(self, nodes: Subset) -> Stability:
        if not self.solution.network.are_discrete(nodes):
            return self.measure(nodes)
        if self.solution.certain or not self.requisite(nodes):
            return Stability.harmless(nodes)
        return self.measure_if_cheap(nodes) or estimate(self.solution, nodes, self.standard_error, QUICK_WORK)

    def cleared_by(self, nodes: Subset, wider: Subset) -> Stability | None:
        proof = self.measure_if_cheap(wider)
        return replace(proof, nodes=nodes) if proof is not None and proof.independent else None

    @property
    def tabulates(self) -> bool:
        discrete = self.solution.network.are_discrete(self.candidates)
        listed = self.solution.possible is not None
        return discrete and listed and table_entries(self.solution, self.candidates) <= QUICK_BYTES // 8

    def spanning(self, subsets: list[Subset]) -> Iterator[dict[Subset, Interval]]:
        solution = self.solution
        discrete = [subset for subset in subsets if solution.network.are_discrete(subset)]
        for part, tree in _trees(solution, discrete) if solution.possible is not None else [(discrete, None)]:
            if tree is not None:
                for step in tree.spans():
                    yield {} if isinstance(step, Pause) else dict(zip(part, map(tuple, step.tolist()), strict=True))
                continue
            for subset in part:
                yield {subset: self._extremes(subset)}

    def extremes(self, nodes: Subset) -> Interval | None:
        return self._extremes(nodes)

    def _extremes(self, nodes: Subset) -> Interval:
        return (1.0, 1.0) if self.solution.certain else extremes(self.solution, self.requisite(nodes))


class DecisionGauge(DiscreteGauge):
    """An option has no probability to follow through the outcomes. With a later choice, the theorems fail too."""

    @property
    def relevance_is_monotone(self) -> bool:
        return self.solution.objective.linear

    @property
    def change_is_monotone(self) -> bool:
        return self.solution.objective.linear

    def cleared_by(self, nodes: Subset, wider: Subset) -> Stability | None:
        return super().cleared_by(nodes, wider) if self.change_is_monotone else None

    def is_worthwhile(self, row: Row) -> bool:
        """A price has the utilities' own units, however small, and round-off has already been taken out of it."""
        return row.worth > 0

    def extremes(self, nodes: Subset) -> None:
        return None

    def spanning(self, subsets: list[Subset]) -> Iterator[dict[Subset, Interval]]:
        return iter(())


def _rows(solution: Solution, subsets: list[Subset], figures: Figures) -> Iterator[Stability]:
    independent = figures.gain == 0
    strength = np.where(independent, 1.0, np.minimum(figures.strength, 1.0))
    columns = independent.tolist(), strength.tolist(), (figures.gain + figures.later_gain).tolist()
    return map(Stability, subsets, *columns, repeat(None), repeat(partial(overturning, solution)))


def _sharing(solution: Solution, subsets: list[Subset]) -> Iterator[tuple[list[Subset], Figures | Pause | None]]:
    """Parts of the list, with their figures where sharing pays. A long part comes with pauses first."""
    if solution.possible is None or not subsets:
        return
    if len(subsets[-1]) > 2 and (figures := _from_one_table(solution, solution.possible, subsets)):
        yield subsets, figures
        return
    for part, tree in _trees(solution, subsets):
        for step in tree.run() if tree else [None]:
            yield part, step


def _trees(solution: Solution, subsets: list[Subset]) -> Iterator[tuple[list[Subset], ByTree | None]]:
    """Parts of the list, each with the tree that measures it, if that is quicker than one set at a time."""
    assert solution.possible is not None
    for _, group in groupby(subsets, itemgetter(slice(-2))):
        for part, job in in_parts(list(group), partial(ByTree, solution, solution.possible), _tiles):
            one_alone = BUCKET_OVERHEAD * len(job.tree.plan.cliques) + 4 * job.tree.plan.total
            pays = job.floats <= room() and job.work <= len(part) * (one_alone + job.outcomes * len(job.possible))
            yield part, job if pays else None


def _from_one_table(solution: Solution, possible: Indices, subsets: list[Subset]) -> Figures | None:
    nodes = tuple(dict.fromkeys(chain.from_iterable(subsets)))
    if table_entries(solution, nodes) > min(TABLE_SHARE * len(subsets), room() // 6):
        return None
    try:
        return by_table(solution, possible, nodes, subsets)
    except TooLarge:  # The table is small, but the elimination that leads to it is not.
        return None


def _tiles(subsets: list[Subset]) -> list[list[Subset]]:
    """Parts that each have fewer nodes than the whole, since only that makes their trees smaller."""
    nodes, tiles = set(chain.from_iterable(subsets)), []
    for half in _halves(subsets):
        tiles += _tiles(half) if len(half) > 1 and set(chain.from_iterable(half)) == nodes else [half]
    return tiles


def _halves(subsets: list[Subset]) -> list[list[Subset]]:
    """Cut a rectangle of pairs across its longer side."""
    rows = [subset[-2] if len(subset) > 1 else subset[0] for subset in subsets]
    side = max(rows, [subset[-1] for subset in subsets], key=lambda names: len(set(names)))
    names = list(dict.fromkeys(side))
    if len(names) == 1:
        return [subsets[:1], subsets[1:]]
    first = set(names[: len(names) // 2])
    return [[s for s, name in zip(subsets, side, strict=True) if (name in first) == half] for half in (True, False)]
