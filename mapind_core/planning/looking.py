"""Two exact ways to see what one or two more tests would show, after each of many paths.

A path enters as likelihoods along the batch axis, so one elimination order serves every path. A hypothesis that can be
listed rides on that axis too, and one tree then gives every pair of tests. Any other is maximised by elimination, one
pair at a time.
"""

import math
from collections.abc import Generator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import Protocol

import numpy as np

from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import room
from mapind_core.base.work import Pause, Work
from mapind_core.inference.elimination import Conditionals, by_sum, eliminate, log_total, reduced
from mapind_core.inference.factors import BATCH, Factor, Indices, product, select
from mapind_core.inference.objectives import Stopping
from mapind_core.inference.pairs import PairTree
from mapind_core.inference.plan import STEP, Divisible, make_plan
from mapind_core.network.nodes import Array
from mapind_core.planning.choosing import Path, View
from mapind_core.stability.averaging import batches
from mapind_core.stability.measure import BUCKET_OVERHEAD
from mapind_core.stability.row import Subset
from mapind_core.stability.solution import Solution

BATCH_FLOATS = 2**23  # Larger batches run no faster.
FEW_ASSIGNMENTS = 64  # up to here, listing the hypothesis is always the quicker way


class Lookahead(Divisible, Protocol):
    """A job that is costed before it is run."""

    def views(self) -> Work[View]:
        """Yield a view for each few paths. An infinite loss marks tests that did not fit the memory budget."""


class Outlook(Protocol):
    """What a search needs to know of the network."""

    @property
    def sizes(self) -> dict[str, int]:
        """Return the number of outcomes of each test."""

    def look(self, paths: Sequence[Path], tests: Sequence[str], pairs: bool) -> Lookahead:
        """Prepare to see what each test, or each of their `pairs`, would show after each path."""


class ExactOutlook:
    """The outlook for discrete tests."""

    def __init__(self, solution: Solution) -> None:
        self.solution, self.sizes = solution, solution.network.sizes
        self.log_evidence = log_total(solution.posterior.factors(solution.hypothesis), self.sizes).item()

    def look(self, paths: Sequence[Path], tests: Sequence[str], pairs: bool) -> Lookahead:
        possible = self.solution.possible
        if possible is None:
            return _ByElimination(self, paths, tests, pairs)
        tree = _ByTree(self, possible, paths, tests, pairs)
        if len(possible) <= FEW_ASSIGNMENTS or tree.work <= STEP:
            return tree
        other = _ByElimination(self, paths, tests, pairs)
        return tree if tree.work <= other.work else other


class _ByTree:
    def __init__(
        self, outlook: ExactOutlook, possible: Indices, paths: Sequence[Path], tests: Sequence[str], pairs: bool
    ) -> None:
        self.outlook, self.possible, self.paths = outlook, possible, paths
        hypothesis, cases = outlook.solution.hypothesis, len(paths) * len(possible)
        self.factors = outlook.solution.posterior.factors({*hypothesis, *tests, *_nodes(paths)})
        plan = make_plan(
            [[name for name in scope if name not in hypothesis] for scope, _ in self.factors], outlook.sizes
        )
        self.tree = PairTree(plan, outlook.sizes, set(tests), pairs, min(cases, 64))
        cells = math.prod(self.tree.shape)
        self._kept = 7 * cells + 2 * len(possible) * self.tree.shape[0]  # for one path
        self._each = self.tree.floats + plan.total + 3 * cells  # for one assignment after one path
        self._block = outlook.solution.objective.block
        self.floats = self._kept + self._block * self._each
        self.work = cases * (self.tree.work + cells) + 2 * len(paths) * cells

    def views(self) -> Work[View]:
        fitting = max(min(room(), BATCH_FLOATS), self.floats)
        paths_at_once = max(1, fitting // (self._kept + len(self.possible) * self._each))
        for start in range(0, len(self.paths), paths_at_once):
            paths = self.paths[start : start + paths_at_once]
            answers_at_once = (fitting // len(paths) - self._kept) // (self._block * self._each)
            view = yield from self._view(paths, self._block * answers_at_once)
            yield view

    def _view(self, paths: Sequence[Path], at_once: int) -> Generator[Pause, None, View]:
        joint = np.zeros((len(self.possible), len(paths), self.tree.shape[0]))
        stopping: Stopping | None = None
        for start in range(0, len(self.possible), at_once):
            assignments = self.possible[start : start + at_once]
            table = yield from self._table(assignments, paths)
            joint[start : start + at_once] = table[..., 0]
            stopping = self.outlook.solution.objective.stopping(assignments, table, stopping)
            yield Pause()
        assert stopping is not None
        loss = stopping.loss
        if self.tree.pairs:
            loss = np.maximum(loss, loss.mT)  # The tree fills the table below its diagonal.
        columns = self.tree.first_column
        tests = sorted(columns, key=columns.__getitem__)
        starts, chance = np.array([0, *map(columns.get, tests)]), joint.sum(axis=0)
        return View(paths, tests, starts, chance, loss, np.zeros(chance.shape), joint)

    def _table(self, assignments: Indices, paths: Sequence[Path]) -> Generator[Pause, None, Array]:
        """P(h, path, row, column | e)."""
        states = dict(zip(self.outlook.solution.hypothesis, assignments.repeat(len(paths), axis=0).T, strict=True))
        factors = select(self.factors, states) + _likelihoods(self.outlook, list(paths) * len(assignments))
        conditionals: Conditionals = {}
        left = eliminate(factors, self.tree.plan, by_sum, conditionals, by_clique=self.tree.pairs)
        chances = np.exp(product(left, (BATCH,)) - self.outlook.log_evidence)
        table = np.zeros((len(chances), *self.tree.shape))
        table[:, 0, 0] = chances
        for rows, columns, block in self.tree.blocks(conditionals, chances):
            table[:, rows, columns] = block
            if self.tree.work > STEP:
                yield Pause()
        return table.reshape(len(assignments), len(paths), *self.tree.shape)


class _ByElimination:
    def __init__(self, outlook: ExactOutlook, paths: Sequence[Path], tests: Sequence[str], pairs: bool) -> None:
        self.outlook, self.paths, self.tests, self.pairs = outlook, paths, tests, pairs
        self.starts = np.cumsum([0, 1, *(outlook.sizes[name] for name in tests)])
        rows, hypothesis = int(self.starts[-1]), outlook.solution.hypothesis
        self.shape = rows, rows if pairs else 1
        factors = outlook.solution.posterior.factors({*hypothesis, *tests, *_nodes(paths)})
        plan = make_plan([factor.scope for factor in factors], outlook.sizes, hypothesis)
        sets = 1 + len(tests) + (math.comb(len(tests), 2) if pairs else 0)
        self.floats = 7 * math.prod(self.shape)
        self._each = self.floats + plan.peak * max(outlook.sizes[name] for name in tests) ** 2  # for one path
        rounds = sum(1 for _ in batches(len(paths), self._each))
        overhead = BUCKET_OVERHEAD * (len(factors) + 4 * len(hypothesis))
        self.work = sets * rounds * overhead + 2 * len(paths) * math.prod(self.shape) * plan.total

    def views(self) -> Work[View]:
        place = {name: slice(*self.starts[i : i + 2]) for i, name in enumerate(self.tests, 1)}
        sets: list[Subset] = [(), *combinations(self.tests, 1), *(combinations(self.tests, 2) if self.pairs else ())]
        for part in batches(len(self.paths), self._each):
            paths = self.paths[part]
            chance, loss = np.zeros((len(paths), self.shape[0])), np.full((len(paths), *self.shape), np.inf)
            for nodes in sets:
                rows = place[nodes[0]] if nodes else slice(1)
                columns = place[nodes[1]] if len(nodes) == 2 else slice(1)
                with suppress(TooLarge):
                    chances, losses = self._tables(paths, nodes)
                    loss[:, rows, columns] = losses
                    if len(nodes) < 2:
                        chance[:, rows] = chances[..., 0]
                    if self.pairs:
                        loss[:, columns, rows] = losses.mT
                yield Pause()
            for own in place.values() if self.pairs else ():
                loss[:, own, own] = 0  # No test is paired with itself.
            yield View(paths, self.tests, self.starts[:-1], chance, loss, np.zeros(chance.shape))

    def _tables(self, paths: Sequence[Path], nodes: Subset) -> tuple[Array, Array]:
        """The chance and the loss, each as (path, outcome of the first node, outcome of the second)."""
        solution, sizes = self.outlook.solution, self.outlook.sizes
        factors = solution.posterior.factors({*solution.hypothesis, *nodes, *_nodes(paths)})
        factors = reduced(factors + _likelihoods(self.outlook, paths), sizes, {*solution.hypothesis, *nodes})
        chances = np.exp(product(reduced(factors, sizes, nodes), (BATCH, *nodes)) - self.outlook.log_evidence)
        losses = solution.objective.least_losses(factors, nodes, self.outlook.log_evidence)
        shape = len(paths), sizes[nodes[0]] if nodes else 1, -1
        return chances.reshape(shape), losses.reshape(shape)


def _nodes(paths: Sequence[Path]) -> set[str]:
    return {name for path in paths for name, _ in path}


def _likelihoods(outlook: ExactOutlook, paths: Sequence[Path]) -> list[Factor]:
    """Factors that rule out, in each case of a batch, the outcomes that disagree with its path."""
    seen = {name: np.full(len(paths), -1) for name in sorted(_nodes(paths))}
    for case, path in enumerate(paths):
        for name, outcome in path:
            seen[name][case] = outcome
    allowed = {name: (np.arange(outlook.sizes[name])[:, None] == got) | (got < 0) for name, got in seen.items()}
    return [Factor((name, BATCH), np.where(states, 0, -np.inf)) for name, states in allowed.items()]
