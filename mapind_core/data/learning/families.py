"""One node's part in a fit: what it tallies of the rows, and the numbers that follow from that tally.

A cell is a place in the flattened table over a family's `scope`. A row with gaps is shared among the cells that it may
belong to, so each call takes `cells` and `weights` as (..., row), with the rows' own indices beside them.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np

from mapind_core.inference.factors import Indices, Mask
from mapind_core.network.nodes import Array, ContinuousNode, DiscreteNode

Arrays = dict[str, Array]  # a tally, or numbers, for each family

DOUBT = 0.01  # the share of a typed row that is spread evenly in its prior, so that no row of data is impossible
NO_SPREAD = 1e-14  # of a node's own variance: less than this is round-off


class _Family:
    def __init__(self, scope: tuple[str, ...], sizes: Mapping[str, int], counted: Mask) -> None:
        self.scope, self.shape = scope, tuple(sizes[name] for name in scope)
        self.counted = counted  # (row,): whether the row says anything of this node's numbers

    def cells(self, states: Mapping[str, Indices]) -> Indices:
        """Return the cells of these states, whose arrays are broadcast against each other."""
        cells = np.zeros(1, np.intp)
        for name, size in zip(self.scope, self.shape, strict=True):
            cells = cells * size + states[name]
        return cells

    def _sums(self, cells: Indices, weights: Array) -> Array:
        if cells.shape[-1] == 1:  # Every row is shared among the same cells, and a plain sum is far quicker.
            weights = weights.sum(axis=-1, keepdims=True)
        cells, weights = np.broadcast_arrays(cells, weights)
        return np.bincount(cells.ravel(), weights.ravel(), math.prod(self.shape)).astype(float)


class TableFamily(_Family):
    """A discrete node. Its tally and its numbers are both (combination of the parents, state)."""

    def __init__(
        self, node: DiscreteNode, sizes: Mapping[str, int], counted: Mask, smoothing: float, anchored: bool
    ) -> None:
        """An `anchored` table is smoothed towards its present numbers, which so stay where the data leave them open."""
        super().__init__((*node.parents, node.name), sizes, counted)
        self.node, states = node, len(node.states)
        self.present = (1 - DOUBT) * node.table.reshape(-1, states) + DOUBT / states
        self.prior = smoothing * (states * self.present if anchored else np.ones_like(self.present))

    def tally(self, cells: Indices, rows: Indices, weights: Array) -> Array:
        return self._sums(cells, weights * self.counted[rows]).reshape(self.prior.shape)

    def numbers(self, tally: Array) -> Array:
        smoothed = tally + self.prior
        return np.asarray(smoothed / smoothed.sum(-1, keepdims=True))

    def logs(self, numbers: Array, cells: Indices, rows: Indices) -> Array:
        return np.asarray(np.log(numbers).ravel()[cells] * self.counted[rows])

    def score(self, numbers: Array, tally: Array) -> float:
        """Return the log likelihood of a tally, and the log of the prior."""
        return float(((tally + self.prior) * np.log(numbers)).sum())

    def guess(self, rng: np.random.Generator) -> Array:
        return rng.dirichlet(np.full(self.shape[-1], 2.0), len(self.prior))

    def change(self, tally: Array) -> float:
        """Return the squared distance from the present numbers to those of this tally."""
        return float(((self.numbers(tally) - self.present) ** 2).sum())

    def fitted(self, tally: Array, recorded: Array) -> DiscreteNode:
        """The counts come from the tally of the `recorded` rows alone, since a gap that EM filled in is no case."""
        counts = (recorded + self.prior).sum(-1).reshape(self.shape[:-1])
        return replace(self.node, table=self.numbers(tally).reshape(self.shape), counts=counts, entered=True)


class LineFamily(_Family):
    """A continuous node, in standard units so that no scale is too small or too large.

    Its tally is (combination, term, term), the sums of products of a constant, its continuous parents and itself, with
    one more place on the diagonal for the cases in which it is known. Its numbers are (combination, term): the
    intercept, the coefficients, and last the variance.
    """

    def __init__(
        self, node: ContinuousNode, sizes: Mapping[str, int], counted: Mask, values: Mapping[str, Array], times: Array
    ) -> None:
        super().__init__(node.discrete_parents, sizes, counted)
        self.node, self.nodes = node, (*node.continuous_parents, node.name)
        columns = np.array([values[name] for name in self.nodes])  # (column, row)
        known = ~np.isnan(columns)
        # A column whose gaps are filled in has the same units in every family, which come from all its known rows.
        basis = np.where((counted & ~known).any(axis=1, keepdims=True), known, counted)
        samples = [column[rows] for column, rows in zip(columns, basis, strict=True)]
        self.mean, std, extent = np.array([(sample.mean(), sample.std(), np.ptp(sample)) for sample in samples]).T
        self.varies = (extent > 0) & (std > 0)  # Round-off can give a constant a spread.
        self.scale = np.where(self.varies, std, 1)
        matters = counted & self.varies[:, None]
        self.gaps: Mask = matters & ~known  # (column, row)
        standard = np.where(matters & known, (columns - self.mean[:, None]) / self.scale[:, None], 0)
        self.terms = np.vstack([counted, standard])  # (term, row), zero in a gap and in a row that is not counted
        self.pooled = _regressions(((self.terms * times * ~self.gaps.any(axis=0)) @ self.terms.T)[None])[0]

    @property
    def present(self) -> Array:
        slopes = self.node.coefficients.reshape(math.prod(self.shape), -1)
        intercepts = self.node.intercept.ravel() + slopes @ self.mean[:-1] - self.mean[-1]
        lines = np.column_stack([intercepts, slopes * self.scale[:-1]]) / self.scale[-1]
        return np.column_stack([lines, np.maximum(self.node.variance.ravel() / self.scale[-1] ** 2, NO_SPREAD)])

    def tally(self, cells: Indices, rows: Indices, weights: Array, filled: tuple[Array, Array] | None = None) -> Array:
        """Rows with gaps need those `filled`: the means as (term, row), and the covariances as (term, term, row)."""
        terms = self.terms[:, rows] if filled is None else self.terms[:, rows] + filled[0]
        weights = weights * self.counted[rows]  # A parent may be filled in for the sake of another child.
        sums = np.zeros((math.prod(self.shape), len(terms) + 1, len(terms) + 1))
        for i, j in combinations_with_replacement(range(len(terms)), 2):
            products = terms[i] * terms[j] if filled is None else terms[i] * terms[j] + filled[1][i, j]
            sums[:, i, j] = sums[:, j, i] = self._sums(cells, weights * products)
        sums[:, -1, -1] = self._sums(cells, weights * ~self.gaps[-1, rows])
        return sums

    def numbers(self, tally: Array) -> Array:
        return self._numbers(tally)[0]

    def logs(self, numbers: Array, cells: Indices, rows: Indices) -> Array:
        *given, own = self.terms[:, rows]
        mean, variance = sum(numbers[cells, i] * term for i, term in enumerate(given)), numbers[cells, -1]
        return np.asarray(-((own - mean) ** 2 / variance + np.log(variance)) / 2 * self.counted[rows])

    def score(self, numbers: Array, tally: Array) -> float:
        """Return the log likelihood of a tally, up to a constant."""
        residual = np.column_stack([-numbers[:, :-1], np.ones(len(numbers))])
        squares = np.einsum("ci,cij,cj->c", residual, tally[:, :-1, :-1], residual)
        spread = numbers[:, -1] > NO_SPREAD  # Without any, the squares are round-off, and would swamp the score.
        return float(-(spread * squares / numbers[:, -1] + tally[:, 0, 0] * np.log(numbers[:, -1])).sum() / 2)

    def guess(self, rng: np.random.Generator) -> Array:
        numbers = np.tile(self.pooled, (math.prod(self.shape), 1))
        numbers[:, 0] += rng.normal(0, math.sqrt(self.pooled[-1]), len(numbers))
        return numbers

    def change(self, tally: Array) -> float:
        new, old = self.numbers(tally), self.present
        return float(((new - old)[:, :-1] ** 2).sum() + (np.log(new[:, -1] / old[:, -1]) ** 2).sum() / 4)

    def fitted(self, tally: Array) -> ContinuousNode:
        numbers, spread = self.numbers(tally), self.scale[-1] * self.varies[-1]
        slopes = numbers[:, 1:-1] * spread / self.scale[:-1]
        return replace(
            self.node,
            intercept=(self.mean[-1] + numbers[:, 0] * spread - slopes @ self.mean[:-1]).reshape(self.shape),
            coefficients=slopes.reshape(self.node.coefficients.shape),
            variance=(numbers[:, -1] * spread**2).reshape(self.shape),
            entered=True,
        )

    def borrowing(self, tally: Array) -> int:
        """Count the combinations of the discrete parents that take some of their numbers from the fit of all rows."""
        return self._numbers(tally)[1] if self.scope else 0

    def _numbers(self, tally: Array) -> tuple[Array, int]:
        """A combination of too few rows gets the line of all rows, and one without any spread gets their variance."""
        numbers = np.tile(self.pooled, (len(tally), 1))
        enough = tally[:, -1, -1] >= len(self.terms)
        numbers[enough] = _regressions(tally[enough, :-1, :-1])
        flat = enough & (numbers[:, -1] <= NO_SPREAD) & (self.pooled[-1] > NO_SPREAD)
        numbers[flat, -1] = self.pooled[-1]
        return numbers, int((~enough | flat).sum())


Family = TableFamily | LineFamily


def _regressions(sums: Array) -> Array:
    """Least squares for the last term, with the unbiased variance."""
    lines = np.linalg.pinv(sums[:, :-1, :-1], 1e-13, hermitian=True) @ sums[:, :-1, -1:]
    squares = sums[:, -1, -1] - (sums[:, -1:, :-1] @ lines)[:, 0, 0]
    variances = squares / (sums[:, 0, 0] - lines.shape[1])
    return np.column_stack([lines[..., 0], np.maximum(variances, NO_SPREAD)])
