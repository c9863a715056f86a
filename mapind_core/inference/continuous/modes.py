"""The highest points of mixture densities, by hill climbing from many starts.

A mixture's mode is not its mean, and need not be near the mean of any component. So the starts are the components'
means, the places where two components cross, and the overall mean. One search serves a posterior before an
observation and after it: if the two differed, a peak that only one of them found would look like a shift.

Three things keep it quick. Components that nearly coincide share a start. A start that lies far below the highest
is not climbed. The highest start is climbed first, and any other climb is given up once it is bound for that same
peak or cannot reach its height.

The points of all the densities in a batch are kept in one list, beside `owners`, which says whose each point is.
They lie along the last axis of every array, because numpy is slow along short axes.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mapind_core.base.work import check_time
from mapind_core.inference.continuous.densities import Densities
from mapind_core.inference.factors import Indices, Mask
from mapind_core.inference.ranking import LOG_TIE
from mapind_core.network.nodes import Array

FEW_COMPONENTS = 16  # up to here, looking for components that coincide costs more than it saves
MOST_TERMS = 2**26  # starts times components, in one density: every component can have a start, up to 8,192
MOST_CROSSED = 64  # the tallest components, whose crossings are tried
REACH = 2.0  # in local standard deviations: a peak that is further from a point than this has a nearer start
SAME_PEAK = 0.25  # likewise: a climb that aims so close to a known peak is bound for it
MOST_STEPS = 200


class _Leaders(NamedTuple):
    """The peak that has been found so far in each density."""

    points: Array  # (node, density)
    heights: Array  # (density,)
    metric: Array  # (node, node, density): the inverse of the local covariance


def highest_points(densities: Densities) -> tuple[Indices, Array]:
    """Return the points that tie for the highest in each density: their owners in rising order, and (point, node).

    Every density has at least one. A peak is listed once for each climb that reached it.
    """
    count, components, nodes = densities.means.shape
    if components == 1 or not nodes:
        return np.arange(count), densities.means[:, 0]
    terrain = Terrain(densities)
    owners, points = starts(densities, densities.log_heights, max(MOST_TERMS // components, MOST_CROSSED))
    heights = terrain.heights(owners, points)
    highest = np.zeros(count, np.intp)
    at_top = np.flatnonzero(heights == _best(owners, heights, count)[owners])
    highest[owners[at_top]] = at_top
    leaders = terrain.leaders(points[:, highest])
    # On a line, the components on each side of the mode are higher at the nearest mean on that side than at the
    # mode. So one of those two means is at least half as high as the mode. More nodes get more allowance.
    rivals = heights >= leaders.heights[owners] - math.log(2.5 * nodes)
    rivals[highest] = False
    points[:, rivals], heights[rivals] = terrain.climb(owners[rivals], points[:, rivals], leaders)
    points[:, highest], heights[highest] = leaders.points, leaders.heights
    rivals[highest] = True
    tied = rivals & (heights >= _best(owners, heights, count)[owners] + LOG_TIE)
    return owners[tied], points[:, tied].T


def floats_to_search(density: Densities) -> tuple[int, int]:
    """Return the memory and the work that `highest_points` takes for each density like this one."""
    _, components, nodes = density.means.shape
    if components == 1 or not nodes:
        return nodes, nodes
    chosen = _leading(density, density.log_heights, max(MOST_TERMS // components, MOST_CROSSED)).shape[1]
    crossings = math.comb(min(chosen, MOST_CROSSED), 2) if nodes > 1 else 0
    memory = (2 * components + crossings) * (nodes + 1) ** 2
    return memory, memory + components * (chosen + 32) * nodes * nodes // 4


def starts(densities: Densities, merits: Array, most: int) -> tuple[Indices, Array]:
    """Return the owners and (node, point) places to climb from, for up to `most` components chosen by log `merits`."""
    count, _, nodes = densities.means.shape
    chosen = np.arange(count)[:, None], _leading(densities, merits, most)
    overall = np.einsum("sj,sja->sa", np.exp(densities.log_weights), densities.means)
    points = np.concatenate([densities.means[chosen], overall[:, None]], axis=1)
    wanted = np.ones(points.shape[:2], bool)
    if nodes > 1:
        crossings, new = _crossings(densities, chosen[1][:, :MOST_CROSSED])
        points, wanted = np.concatenate([points, crossings], axis=1), np.hstack([wanted, new])
    return np.nonzero(wanted)[0], np.ascontiguousarray(points[wanted].T)


class Terrain:
    """The log densities of a batch, laid out to be read at many (node, point) points at once."""

    def __init__(self, densities: Densities) -> None:
        precision = np.einsum("sjca,sjcb->absj", densities.whitener, densities.whitener)
        self.log_heights = np.ascontiguousarray(densities.log_heights.T)  # (component, density)
        self.means = np.ascontiguousarray(densities.means.T)  # (node, component, density)
        self.precision = np.ascontiguousarray(precision.mT)  # (node, node, component, density)

    def heights(self, owners: Indices, points: Array) -> Array:
        """Return the log density of each point under its owner."""
        found = np.empty(len(owners))
        for some in self._slices(len(owners)):
            found[some] = self._terms(owners[some], points[:, some])[0]
        return found

    def leaders(self, points: Array) -> _Leaders:
        """Climb from one point of each density, and return the peaks that are reached."""
        owners = np.arange(points.shape[1])
        points, heights = self.climb(owners, points)
        _, terms, _, precision = self._terms(owners, points)
        return _Leaders(points, heights, np.einsum("jp,abjp->abp", terms / terms.sum(0), precision))

    def climb(self, owners: Indices, points: Array, leaders: _Leaders | None = None) -> tuple[Array, Array]:
        """Return the local maximum above each point, and its height, which is -inf if the climb is given up."""
        points, heights = points.copy(), np.empty(len(owners))
        moving = np.arange(len(owners))
        for _ in range(MOST_STEPS):
            unfinished = np.empty(len(moving), bool)
            for some in self._slices(len(moving)):
                rows = moving[some]
                here = points.take(rows, 1)
                heights[rows], points[:, rows], unfinished[some] = self._step(owners[rows], here, leaders)
            moving = moving[unfinished]
            if not len(moving):
                break
        return points, heights

    def _step(self, owners: Indices, points: Array, leaders: _Leaders | None) -> tuple[Array, Array, Mask]:
        """Each point's height, where it goes next, and whether it needs more steps.

        The step is Newton's, kept short, where the log density is concave. Elsewhere it is the mean shift's, which
        is slower but never descends.
        """
        heights, shares, pulls, precision = self._terms(owners, points)
        shares /= shares.sum(0)
        gradient = np.einsum("jp,ajp->ap", shares, pulls)
        metric = np.einsum("jp,abjp->abp", shares, precision)  # its inverse is the local covariance
        pulls -= gradient[:, None]
        curvature = metric - np.einsum("ajp,bjp->abp", shares * pulls, pulls)
        shift, _ = _solve(metric, gradient)
        newton, concave = _solve(curvature - 1e-9 * metric, gradient)
        step = np.where(concave, newton, shift)
        size = np.sqrt(_squared(step, metric))
        unfinished = size > 1e-6
        if leaders is not None:
            # A concave function lies below its tangent. With more nodes a ridge can lead further.
            hopes = heights + REACH * len(points) * np.sqrt(_squared(shift, metric))
            lead, miss = leaders.heights[owners], points + step - leaders.points.take(owners, 1)
            same = (heights < lead) & (_squared(miss, metric + leaders.metric.take(owners, 2)) < 2 * SAME_PEAK**2)
            given_up = concave & (same | (hopes < lead + LOG_TIE))
            heights[given_up], unfinished[given_up] = -np.inf, False
        return heights, points + step / np.where(concave, np.maximum(2 * size, 1), 1), unfinished

    def _terms(self, owners: Indices, points: Array) -> tuple[Array, Array, Array, Array]:
        """The log density at each point, then each component's relative density, log gradient and precision there."""
        check_time()
        precision = self.precision.take(owners, -1)
        offsets = self.means.take(owners, -1)
        offsets -= points[:, None]
        pulls = np.einsum("abjp,bjp->ajp", precision, offsets)
        logs = np.einsum("ajp,ajp->jp", pulls, offsets)
        logs *= -0.5
        logs += self.log_heights.take(owners, -1)
        top = logs.max(0)
        logs -= top
        terms = np.exp(np.maximum(logs, -600, out=logs), out=logs)  # exp is slow where it underflows
        return top + np.log(terms.sum(0)), terms, pulls, precision

    def _slices(self, count: int) -> Iterator[slice]:
        """Runs of points that fit the processor's cache, or with many components are just long enough for numpy."""
        each = self.precision[..., 0].size
        step = max(2**16 // each, 32) if each < 2**14 else 1
        return (slice(start, start + step) for start in range(0, count, step))


def _best(owners: Indices, heights: Array, count: int) -> Array:
    """The greatest height in each density."""
    best = np.full(count, -np.inf)
    np.maximum.at(best, owners, heights)
    return best


def _squared(vectors: Array, metric: Array) -> Array:
    """The squared lengths of (node, ...) vectors, in the standard deviations of a (node, node, ...) precision."""
    return np.asarray(np.abs((np.einsum("ab...,b...->a...", metric, vectors) * vectors).sum(0)))


def _leading(densities: Densities, merits: Array, most: int) -> Indices:
    """(density, start): one component for each cell of a grid that holds any, in falling order of the cells' merit.

    A component's grid is finer than its own spread, so the components in one cell are alike in place and in width.
    """
    count, components, nodes = densities.means.shape
    if components <= FEW_COMPONENTS:
        return np.broadcast_to(np.arange(components), (count, components))
    sharpness = nodes * np.einsum("sjca,sjca->sja", densities.whitener, densities.whitener)
    levels = np.ceil(np.log2(sharpness) / 2)
    cells = np.concatenate([levels, np.floor(densities.means * np.exp2(levels))], axis=2)
    keys = cells @ np.random.default_rng(0).uniform(1, 2, 2 * nodes)  # one number for each cell, to sort by
    order = np.argsort(keys, axis=1)
    opens_cell = np.diff(np.take_along_axis(keys, order, 1), prepend=-np.inf) > 0
    masses = np.exp(np.take_along_axis(merits, order, 1) - merits.max(1, keepdims=True)).ravel()
    firsts = np.flatnonzero(opens_cell)
    # Each cell's merit goes to its best component, so that the start is never one that has no weight.
    cell = opens_cell.cumsum() - 1
    best = np.where(masses == np.maximum.reduceat(masses, firsts)[cell], np.arange(len(masses)), -1)
    totals = np.zeros((count, components))
    totals.flat[np.maximum.reduceat(best, firsts)] = np.add.reduceat(masses, firsts)
    wanted = min(int((totals > 1e-12).sum(1).max()), most)
    return np.take_along_axis(order, np.argsort(-totals, axis=1)[:, :wanted], 1)


def _crossings(densities: Densities, chosen: Indices) -> tuple[Array, Mask]:
    """The highest crossings of two `chosen` components, as (density, crossing, node), and which are far from both.

    A crossing is the peak of the product of the two. One that is near either mean needs no start of its own.
    """
    picked = np.arange(len(chosen))[:, None], chosen
    means, logs, whitener = densities.means[picked].T, densities.log_heights[picked].T, densities.whitener[picked]
    precision = np.einsum("sjca,sjcb->abjs", whitener, whitener)
    a, b = np.triu_indices(chosen.shape[1], 1)
    first, second, apart = precision.take(a, 2), precision.take(b, 2), means.take(b, 1) - means.take(a, 1)
    from_a, _ = _solve(first + second, np.einsum("ab...,b...->a...", second, apart))
    from_b = from_a - apart
    # The lower of the two counts: where one component swamps the other, its own mean is as good a start.
    heights = np.minimum(logs[a] - _squared(from_a, first) / 2, logs[b] - _squared(from_b, second) / 2)
    new = np.minimum(_squared(from_a, first + second), _squared(from_b, first + second)) > 0.5
    best = np.argsort(np.where(new, -heights, np.inf), axis=0)[: 2 * chosen.shape[1]]
    return np.take_along_axis(means.take(a, 1) + from_a, best[None], 1).T, np.take_along_axis(new, best, 0).T


def _solve(matrices: Array, vectors: Array) -> tuple[Array, Mask]:
    """Solve symmetric (row, column, ...) systems for (row, ...), and say which are positive definite.

    The solutions of the others mean nothing. This is Gauss-Jordan elimination over the whole batch at once, since
    LAPACK takes a microsecond for each matrix however small it is.
    """
    rows = np.concatenate([matrices, vectors[:, None]], axis=1)
    definite = np.ones(vectors.shape[1:], bool)
    for i in range(len(rows)):
        definite &= rows[i, i] > 0
        pivot = rows[i, i:] / np.where(definite, rows[i, i], np.inf)
        rows[:, i:] -= rows[:, i, None] * pivot
        rows[i, i:] = pivot
    return rows[:, -1], definite
