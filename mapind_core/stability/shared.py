"""Many sets measured at once, from tables that they share.

Sets that differ only in their last two members share one elimination tree. A few nodes' sets of every size share one
joint table. Both work in plain probabilities, for speed, and so must say when an outcome was too rare for a float.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from mapind_core.base.limits import room
from mapind_core.base.work import Pause, Work
from mapind_core.inference.certainty import settled
from mapind_core.inference.contraction import joints, worth_contracting
from mapind_core.inference.elimination import Conditionals, by_sum, eliminate
from mapind_core.inference.factors import BATCH, Indices, Mask, product, select
from mapind_core.inference.pairs import Block, PairTree
from mapind_core.inference.plan import STEP, make_plan
from mapind_core.network.nodes import Array
from mapind_core.stability.row import Subset
from mapind_core.stability.rule import Tables
from mapind_core.stability.solution import Solution

TINY = 1e-200  # Above this, nothing that underflowed can change a verdict, even at high stakes.
BATCH_FLOATS = 2**25  # Larger batches run no faster.
PIECE = 2**15  # entries of a table that are judged at once

T = TypeVar("T")


class Figures(NamedTuple):
    """Each as (subset,)."""

    strength: Array
    gain: Array  # from changing the answer, and so zero exactly when the set is independent
    later_gain: Array
    doubtful: Mask  # seems independent, but some outcome may have underflowed


class ByTree:
    """Sets that share all but their last two members. Those shared members ride along with the hypothesis.

    The table of P(h, r, e) can be far larger than the figures that it comes to, so it is taken a piece at a time. Each
    entry of a piece has a cell, which is the number of the set whose outcome it is.
    """

    def __init__(self, solution: Solution, possible: Indices, subsets: list[Subset]) -> None:
        self.solution, self.possible, self.subsets = solution, possible, subsets
        self.prefix = subsets[0][:-2]
        sizes, carried = solution.network.sizes, {*solution.hypothesis, *self.prefix}
        targets = set(chain.from_iterable(subsets)) - carried
        self.factors = solution.posterior.factors(carried | targets)
        plan = make_plan([[name for name in factor.scope if name not in carried] for factor in self.factors], sizes)
        self.outcomes = math.prod(sizes[name] for name in self.prefix)
        self.tree = PairTree(plan, sizes, targets, max(map(len, subsets)) > 1, self.outcomes * len(possible))
        self.work = self.outcomes * len(possible) * self.tree.work
        self._shape = len(targets) + 1, len(targets) + 1 if self.tree.pairs else 1  # of the cells
        entries = self.tree.shape[0] * (self.tree.shape[1] + 1) // 2
        self._piece = max(PIECE // self.outcomes, self.tree.shape[1])  # entries, and a piece has under twice as many
        piece = min(2 * self._piece, entries)
        kept = 3 if solution.objective.block == 1 else 4  # A utility's `Lead.size` is a table of its own.
        self._tables = self.outcomes * (kept * entries + 8 * piece) + 5 * math.prod(self._shape)
        self._each = self.outcomes * (self.tree.floats + 3 * piece)  # for one assignment of the hypothesis
        self.floats = self._tables + solution.objective.block * self._each
        self._scale: float | None = None

    def run(self) -> Work[Figures]:
        mass, kept, gain, score = np.zeros((4, math.prod(self._shape)))
        rare = np.zeros(len(mass), bool)
        underflows = [] if _reports_underflow() else ["unreported"]
        for step in _noting(underflows, self._folded(self._three_tables)):
            if isinstance(step, Pause):
                yield step
                continue
            cells, tables = step
            for sums, table in zip((mass, kept, gain), (tables.total, *tables.shares()), strict=True):
                np.add.at(sums, cells, np.add.reduce(table))
            if not self.solution.objective.linear:
                np.add.at(score, cells, np.add.reduce(tables.lead.star))
            if underflows:
                rare[cells[(tables.total < TINY).any(axis=0)]] = True
        mass, kept, gain, score, rare = (figures[self._cells] for figures in (mass, kept, gain, score, rare))
        yield Figures(kept / mass, gain / mass, self.solution.later_gain(score / mass), (gain / mass == 0) & rare)

    def spans(self) -> Work[Array]:
        """Find the lowest and highest P(h* | r, e), as (subset, 2). Outcomes too rare for a float are passed over."""
        low, high = np.full((2, math.prod(self._shape)), np.nan)
        for step in self._folded(_star_and_rivals):
            if isinstance(step, Pause):
                yield step
                continue
            cells, (star, rivals) = step
            with np.errstate(invalid="ignore"):
                beliefs = np.where(star + rivals > 0, settled(star / (star + rivals), rivals == 0), np.nan)
            np.fmin.at(low, cells, np.fmin.reduce(beliefs))
            np.fmax.at(high, cells, np.fmax.reduce(beliefs))
        yield np.column_stack([low[self._cells], high[self._cells]])

    def _three_tables(self, earlier: Tables | None, assignments: Indices, joint: Array) -> Tables:
        if earlier is not None:
            return earlier.joined(Tables.of(self.solution.objective, assignments, joint, own=None))
        total, lead = Tables.of(self.solution.objective, assignments, joint)
        return Tables(total, lead._replace(star=lead.star.copy()))  # A view would keep the whole joint alive.

    def _folded(self, fold: Callable[[T | None, Indices, Array], T]) -> Work[tuple[Indices, T]]:
        """Each piece's cells, and what `fold` makes of it over all the batches of assignments, h* being the first."""
        block = self.solution.objective.block
        at_once = block * max(1, min(room() - self._tables, BATCH_FLOATS) // (block * self._each))
        folded: dict[int, T] = {}
        for start in range(0, len(self.possible), at_once):
            assignments, number = self.possible[start : start + at_once], 0
            for blocks in self._pieces(self._blocks(assignments)):
                if isinstance(blocks, Pause):
                    yield blocks
                    continue
                joint = np.concatenate([values.reshape(len(values), -1) for _, _, values in blocks], axis=1)
                joint = joint.reshape(len(assignments), self.outcomes, -1)
                folded[number] = fold(folded.get(number), assignments, joint)
                if start + at_once >= len(self.possible):
                    yield self._cells_of(blocks), folded.pop(number)
                number += 1

    def _pieces(self, blocks: Iterator[Block]) -> Work[list[Block]]:
        """Small blocks are gathered and large ones are cut, in the same way for every batch."""
        piece: list[Block] = []
        entries = 0
        for rows, columns, values in blocks:
            height = self._piece // values.shape[2]
            for top in range(0, values.shape[1], height):
                part = values[:, top : top + height]
                piece.append((slice(rows.start + top, rows.start + top + part.shape[1]), columns, part))
                entries += part[0].size
                if entries >= self._piece:
                    yield piece
                    piece, entries = [], 0
            if self.work > STEP:
                yield Pause()
        if piece:
            yield piece

    def _blocks(self, assignments: Indices) -> Iterator[Block]:
        """P(h, r, e) on one scale for all the batches, with a case for each assignment and outcome of the prefix."""
        tree, factors = self.tree, select(self.factors, self._cases(assignments))
        if self._contracts:
            for name, joint in joints(factors, tree.plan, len(assignments) * self.outcomes):
                if row := tree.first_column.get(name):
                    yield slice(row, row + joint.shape[1]), slice(0, 1), joint[..., None]
            return
        conditionals: Conditionals = {}
        logs = product(eliminate(factors, tree.plan, by_sum, conditionals, by_clique=tree.pairs), (BATCH,))
        if self._scale is None:
            self._scale = logs.max()  # No later assignment is far above this, since h* comes first.
        yield from tree.blocks(conditionals, np.exp(logs - self._scale))

    @cached_property
    def _contracts(self) -> bool:
        """Whether single nodes are found by matrix products, which pays where the cliques are large."""
        return not self.tree.pairs and worth_contracting(self.factors, self.tree.plan, len(self.possible))

    def _cells_of(self, blocks: list[Block]) -> Indices:
        owners = self._owners
        firsts = owners * self._shape[1]
        return np.concatenate([(firsts[rows, None] + owners[columns]).ravel() for rows, columns, _ in blocks])

    @cached_property
    def _numbers(self) -> dict[str, int]:
        """The tree's targets, in the order of their columns. Number 0 stands for no node."""
        first_column = self.tree.first_column
        return {name: i for i, name in enumerate(sorted(first_column, key=first_column.__getitem__), 1)}

    @cached_property
    def _owners(self) -> Indices:
        """For each column of the tree, the number of its node."""
        return np.repeat(np.arange(self._shape[0]), [1, *[self.tree.sizes[name] for name in self._numbers]])

    @cached_property
    def _cells(self) -> Indices:
        """The cell of each subset."""
        number = self._numbers
        last = np.array([number[subset[-1]] for subset in self.subsets])
        other = np.array([number[subset[-2]] if len(subset) > 1 else 0 for subset in self.subsets])
        return np.asarray(np.maximum(last, other) * self._shape[1] + np.minimum(last, other))

    def _cases(self, assignments: Indices) -> dict[str, Indices]:
        """Each assignment of the hypothesis with each outcome of the prefix, the outcome changing fastest."""
        shape = [len(assignments), *[self.solution.network.sizes[name] for name in self.prefix]]
        which, *outcome = np.indices(shape).reshape(len(shape), -1)
        return dict(zip(self.solution.hypothesis + self.prefix, [*assignments[which].T, *outcome], strict=True))


def _star_and_rivals(earlier: tuple[Array, Array] | None, _: Indices, joint: Array) -> tuple[Array, Array]:
    """P(h*, r, e), and the sum over the other assignments."""
    if earlier is None:
        return joint[0].copy(), np.add.reduce(joint[1:])
    return earlier[0], earlier[1] + np.add.reduce(joint)


@cache
def _reports_underflow() -> bool:
    """Return whether the processor flags an underflow. WebAssembly does not, so there any zero may be one."""
    underflows: list[str] = []
    next(_noting(underflows, map(np.square, [np.array([TINY])])))
    return bool(underflows)


def _noting(underflows: list[str], steps: Iterator[T]) -> Iterator[T]:
    """The steps, with each underflow added to the list. NumPy's setting must not last into the work of others."""
    while True:
        with np.errstate(under="call", call=lambda kind, _: underflows.append(kind)):
            step = next(steps, None)
        if step is None:
            return
        yield step


def table_entries(solution: Solution, nodes: Sequence[str]) -> int:
    """Return the size of the table that `by_table` makes."""
    sizes = solution.network.sizes
    return math.prod(sizes[name] for name in solution.hypothesis) * math.prod(sizes[name] + 1 for name in nodes)


def by_table(solution: Solution, possible: Indices, nodes: Subset, subsets: list[Subset]) -> Figures:
    """Measure subsets of a few nodes. Each axis of the joint gets a slot for its sum, so each subset is a slice."""
    sizes = solution.network.sizes
    logs = solution.posterior.log_table(solution.hypothesis + nodes)[*possible.T]
    table = np.exp(logs)
    underflow = bool(((table < TINY) & (logs > -np.inf)).any())
    for axis in range(-1, -len(nodes) - 1, -1):
        table = np.concatenate([table, table.sum(axis=axis, keepdims=True)], axis=axis)
    tables = Tables.of(solution.objective, possible, table)
    sums = [*tables.shares(), *([] if solution.objective.linear else [tables.lead.star])]
    for axis, name in enumerate(nodes):
        sums = [np.add.reduceat(part, [0, sizes[name]], axis=axis) for part in sums]
    bit = {name: 1 << place for place, name in enumerate(reversed(nodes))}
    cells = sums[0].size - 1 - np.array([sum([bit[name] for name in subset]) for subset in subsets])
    kept, gain = sums[0].flat[cells], sums[1].flat[cells]
    return Figures(kept, gain, solution.later_gain(sums[-1].flat[cells]), (gain == 0) & underflow)
