"""What one more parent adds to the BIC score of a family, on the rows where that whole family is known.

A score is a sum over rows, so two scores compare only if they come from the same rows. Both sides of each gain are
therefore worked out together. A continuous child has a linear regression for each combination of its discrete parents.
"""

import math
from collections.abc import Collection, Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mapind_core.base.limits import LEAST_ROWS, MAX_TABLE_ENTRIES, ROWS_A_COEFFICIENT
from mapind_core.inference.factors import Indices
from mapind_core.network.nodes import Array

NO_SPREAD = 1e-9  # the least share of its variance that a node is taken to keep, so that a copy scores finitely
RIDGE = 1e-12  # keeps a regression solvable when two parents are the same


class Bic:
    """Nodes are the places of their columns."""

    def __init__(self, columns: Sequence[Array], sizes: Sequence[int]) -> None:
        """A column has state indices or numbers, with NaN for a gap. A size of zero marks a continuous one."""
        self.sizes = sizes
        self.known = [~np.isnan(column) for column in columns]
        self.columns: list[NDArray[Any]] = [
            np.nan_to_num(column).astype(np.intp) if size else _standardised(column)
            for column, size in zip(columns, sizes, strict=True)
        ]
        # A parameter costs the same however few rows a family has. Otherwise the gappiest columns get chance arcs.
        self.price = math.log(max(1, np.any(self.known, axis=0).sum())) / 2


class Family:
    """A child with some parents, on the rows where they are all known."""

    def __init__(self, bic: Bic, child: int, parents: Collection[int]) -> None:
        self.bic, self.size = bic, bic.sizes[child]
        self.rows = np.flatnonzero(np.all([bic.known[member] for member in (child, *parents)], axis=0))
        self.child = bic.columns[child][self.rows]
        self.regressors = [bic.columns[parent][self.rows] for parent in sorted(parents) if not bic.sizes[parent]]
        self.combinations = math.prod(bic.sizes[parent] or 1 for parent in parents)
        self.group = np.zeros(len(self.rows), np.intp)  # (row,): among the combinations that occur
        for parent in sorted(parents):
            if size := bic.sizes[parent]:
                self.group = np.unique(self.group * size + bic.columns[parent][self.rows], return_inverse=True)[1]
        self.groups = int(self.group.max(initial=0)) + 1

    def gain(self, parent: int) -> float:
        """Minus infinity if the larger family cannot be, or has too few rows to be judged."""
        states, known = self.bic.sizes[parent], self.bic.known[parent][self.rows]
        width = self.size or len(self.regressors) + 3
        if (self.size and not states) or self.combinations * (states or 1) * width > MAX_TABLE_ENTRIES:
            return -math.inf
        least = LEAST_ROWS if self.size else LEAST_ROWS + ROWS_A_COEFFICIENT * len(self.regressors)
        if np.count_nonzero(known) < least:
            return -math.inf
        added, child, group = self.bic.columns[parent][self.rows[known]], self.child[known], self.group[known]
        if self.size:
            counts = np.bincount((group * states + added) * width + child, minlength=self.groups * states * width)
            counts = counts.reshape(self.groups, states, width)
            rise, parameters = _discrete(counts) - _discrete(counts.sum(1)), (states - 1) * (self.size - 1)
        elif states:
            terms = [*(column[known] for column in self.regressors), child]
            moments = _moments(terms, group * states + added, self.groups * states)
            merged = moments.reshape(self.groups, states, *moments.shape[1:]).sum(1)
            rise, parameters = _gaussian(moments) - _gaussian(merged), (states - 1) * (len(self.regressors) + 2)
        else:
            moments = _moments([*(column[known] for column in self.regressors), added, child], group, self.groups)
            rise, parameters = _gaussian(moments) - _gaussian(np.delete(np.delete(moments, -2, 1), -2, 2)), 1
        return rise - self.combinations * parameters * self.bic.price


def _standardised(column: Array) -> Array:
    known = column[~np.isnan(column)]
    return (column - known.mean()) / (known.std() or 1) if len(known) else column


def _discrete(counts: Indices) -> float:
    """The log likelihood of counts whose last axis is the child's."""
    return _n_log_n(counts) - _n_log_n(counts.sum(-1))


def _n_log_n(counts: Indices) -> float:
    counts = counts[counts > 0]
    return float(counts @ np.log(counts))


def _moments(columns: list[Array], group: Indices, groups: int) -> Array:
    """(group, term, term): the sums of products of a constant term and the columns."""
    terms = np.array([np.ones(len(group)), *columns])
    if groups == 1:
        return np.asarray(terms @ terms.T)[None]
    moments = np.empty((groups, len(terms), len(terms)))
    for i, j in combinations_with_replacement(range(len(terms)), 2):
        moments[:, i, j] = moments[:, j, i] = np.bincount(group, terms[i] * terms[j], groups)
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
