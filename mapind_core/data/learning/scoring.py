"""What one more parent adds to the BIC score of a family, on the rows where that whole family is known.

A score is a sum over rows, so two scores compare only if they come from the same rows. Both sides of each gain are
therefore worked out together. A continuous child has a linear regression for each combination of its discrete parents.

The rows where a parent is known stand for the others only if its gaps fall at random. Where they follow another column,
as with a test that is made only on the old, the child's other parents are also judged on the rows that lack it. An arc
that either kind of row asks for is taken, since an arc too many costs EM only precision, and one too few biases it.
"""

import math
from collections.abc import Collection, Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mapind_core.base.limits import LEAST_ROWS, MAX_TABLE_ENTRIES, ROWS_A_COEFFICIENT
from mapind_core.inference.factors import Indices, Mask
from mapind_core.network.nodes import Array

NO_SPREAD = 1e-9  # the least share of its variance that a node is taken to keep, so that a copy scores finitely
# Of two graphs that say the same, the one with a selective column as the child is better: the rows that lack it then
# need no filling in, and smoothing spreads nothing over combinations that were never recorded.
HANDICAP = 1e-3
SELDOM = 0.1  # of the cases: a family that is recorded in no more than this share has a lower price
RIDGE = 1e-12  # keeps a regression solvable when two parents are the same


class Bic:
    """The columns of a table, and the price of a parameter. Nodes are the places of their columns."""

    def __init__(self, columns: Sequence[Array], sizes: Sequence[int], weights: Array | None = None) -> None:
        """A column has state indices or numbers, with NaN for a gap. A size of zero marks a continuous one."""
        if weights is None:
            weights = np.ones(len(columns[0]))
        columns = [column[weights > 0] for column in columns]
        self.sizes, self.weights = sizes, weights[weights > 0]
        self.known = [~np.isnan(column) for column in columns]
        # A gap among states is held as one more state, whose counts are then cut off.
        self.columns: list[NDArray[Any]] = [
            np.nan_to_num(column, nan=size).astype(np.intp) if size else _standardised(column, self.weights)
            for column, size in zip(columns, sizes, strict=True)
        ]
        self.cases = float(self.weights @ np.any(self.known, axis=0))
        self.price = math.log(max(1, self.cases)) / 2  # of a parameter
        self._selective: dict[int, bool] = {}

    def cost(self, parameters: int, cases: float) -> float:
        """Return the penalty for an arc that adds these parameters, and is judged on so many cases.

        The price is that of the whole table, or the gappiest columns would get chance arcs. But a few recorded cases
        could never pay it, and a missing arc would then pass for proof of independence. There the first parameter pays
        for the pairs of columns that were tried, and each further one has the price of those cases alone.
        """
        full = parameters * self.price
        if cases > SELDOM * self.cases:
            return full
        first = math.log(1 + math.comb(len(self.sizes), 2))
        return min(full, first + (parameters - 1) * math.log(cases) / 2) if parameters else 0.0

    def seldom(self, node: int) -> bool:
        """Return whether the node is recorded in only a few of the cases."""
        return bool(self.weights @ self.known[node] <= SELDOM * self.cases)

    def selective(self, node: int) -> bool:
        """Return whether the node's gaps follow another column. As many are tried, that must pay one price more."""
        if node not in self._selective:
            known, everywhere = self.known[node], np.ones(len(self.weights), bool)
            others = [] if known.all() else [other for other in range(len(self.sizes)) if other != node]
            gains = (_Rows(self, other, (), everywhere).gain(known.astype(np.intp), 2) for other in others)
            self._selective[node] = any(gain > self.price for gain in gains)
        return self._selective[node]


class Family:
    """A child with some parents."""

    def __init__(self, bic: Bic, child: int, parents: Collection[int]) -> None:
        self.bic, self.recorded = bic, _Rows(bic, child, parents, bic.known[child])
        self.passed_over = None  # the rows that lack a selective parent, with the other parents alone
        if selective := set(filter(bic.selective, parents)):
            lacking = ~np.all([bic.known[parent] for parent in selective], axis=0)
            self.passed_over = _Rows(bic, child, set(parents) - selective, lacking)

    def gain(self, parent: int) -> float:
        """Return what the parent adds. That is minus infinity if the larger family cannot be, or has too few rows."""
        added = self.bic.columns[parent], self.bic.sizes[parent]
        gain = self.recorded.gain(*added)
        if self.passed_over is not None and gain > -math.inf:
            gain = max(gain, self.passed_over.gain(*added))
        return gain - HANDICAP if self.bic.selective(parent) else gain


class _Rows:
    """Those `among` some rows in which a child and its parents are all known, grouped by the discrete parents."""

    def __init__(self, bic: Bic, child: int, parents: Collection[int], among: Mask) -> None:
        self.bic, self.size = bic, bic.sizes[child]
        self.rows = np.flatnonzero(np.all([among, *(bic.known[member] for member in (child, *parents))], axis=0))
        self.child, self.weights = bic.columns[child][self.rows], bic.weights[self.rows]
        self.regressors = [bic.columns[parent][self.rows] for parent in sorted(parents) if not bic.sizes[parent]]
        self.combinations = math.prod(bic.sizes[parent] or 1 for parent in parents)
        self.group = np.zeros(len(self.rows), np.intp)  # (row,): among the combinations that occur
        for parent in sorted(parents):
            if size := bic.sizes[parent]:
                group = self.group * size + bic.columns[parent][self.rows]
                self.group = (np.cumsum(np.bincount(group) > 0) - 1)[group]
        self.groups = int(self.group.max(initial=0)) + 1
        self.cells = self.group * self.size + self.child if self.size else self.group

    def gain(self, column: NDArray[Any], states: int) -> float:
        """Return what a column with that many states, or none, adds as one more parent."""
        width = self.size or len(self.regressors) + 3
        if (self.size and not states) or self.combinations * (states or 1) * width > MAX_TABLE_ENTRIES:
            return -math.inf
        added = column[self.rows]
        return self._table_gain(added, states) if self.size else self._line_gain(added, states)

    def _table_gain(self, added: Indices, states: int) -> float:
        cells = self.groups * self.size
        counts = np.bincount(added * cells + self.cells, self.weights, (states + 1) * cells)
        known = counts.reshape(states + 1, self.groups, self.size)[:-1].astype(float)
        if (cases := known.sum()) < LEAST_ROWS:
            return -math.inf
        parameters = self.combinations * (states - 1) * (self.size - 1)
        return _discrete(known) - _discrete(known.sum(0)) - self.bic.cost(parameters, cases)

    def _line_gain(self, added: NDArray[Any], states: int) -> float:
        known = added < states if states else ~np.isnan(added)
        added, child, group, weights = added[known], self.child[known], self.group[known], self.weights[known]
        if (cases := weights.sum()) < LEAST_ROWS + ROWS_A_COEFFICIENT * len(self.regressors):
            return -math.inf
        regressors = [column[known] for column in self.regressors]
        if states:
            moments = _moments([*regressors, child], weights, group * states + added, self.groups * states)
            merged = moments.reshape(self.groups, states, *moments.shape[1:]).sum(1)
            parameters = (states - 1) * (len(regressors) + 2)
        else:
            moments = _moments([*regressors, added, child], weights, group, self.groups)
            merged, parameters = np.delete(np.delete(moments, -2, 1), -2, 2), 1
        return _gaussian(moments) - _gaussian(merged) - self.bic.cost(self.combinations * parameters, cases)


def _standardised(column: Array, weights: Array) -> Array:
    known = ~np.isnan(column)
    if not known.any():
        return column
    centred = column - np.average(column[known], weights=weights[known])
    return centred / (math.sqrt(np.average(centred[known] ** 2, weights=weights[known])) or 1)


def _discrete(counts: Array) -> float:
    """The log likelihood of counts whose last axis is the child's."""
    return _n_log_n(counts) - _n_log_n(counts.sum(-1))


def _n_log_n(counts: Array) -> float:
    counts = counts[counts > 0]
    return float(counts @ np.log(counts))


def _moments(columns: list[Array], weights: Array, group: Indices, groups: int) -> Array:
    """(group, term, term): the weighted sums of products of a constant term and the columns."""
    terms = np.array([np.ones(len(group)), *columns])
    weighted = terms * weights
    if groups == 1:
        return np.asarray(weighted @ terms.T)[None]
    moments = np.empty((groups, len(terms), len(terms)))
    for i, j in combinations_with_replacement(range(len(terms)), 2):
        moments[:, i, j] = moments[:, j, i] = np.bincount(group, weighted[i] * terms[j], groups)
    return moments


def _gaussian(moments: Array) -> float:
    """The log likelihood of the last term, up to a constant. A group with too little to go on gets the pooled fit."""
    moments = moments[moments[:, 0, 0] > 0]
    moments = np.concatenate([moments, moments.sum(axis=0, keepdims=True)])  # The last group is all the rows.
    counts, terms = moments[:, 0, 0], moments.shape[1]
    means = moments / counts[:, None, None]
    slopes = np.linalg.solve(means[:, :-1, :-1] + RIDGE * np.eye(terms - 1), means[:, :-1, -1:])
    variances = means[:, -1, -1] - (means[:, -1:, :-1] @ slopes)[:, 0, 0]
    own = (counts > terms + ROWS_A_COEFFICIENT * (terms - 2)) & (variances > NO_SPREAD)
    return float(-counts[:-1] @ np.log(np.where(own, variances, max(variances[-1], NO_SPREAD))[:-1]) / 2)
