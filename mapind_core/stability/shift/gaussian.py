"""The shift of a Gaussian posterior, in closed form or by quadrature, for many sets at once (§3.5).

With z the standardised outcome of R, the mode of H moves by δ = loadings @ z, and what is left of its covariance does
not depend on the outcome. A set's rank is the number of directions of z that matter.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mapind_core.base import special
from mapind_core.base.criterion import EUCLIDEAN, JENSEN_SHANNON, Criterion
from mapind_core.base.limits import require_room
from mapind_core.inference.continuous.gaussian import Gaussians, length, orthonormalise
from mapind_core.network.nodes import Array
from mapind_core.stability.averaging import batches, refining
from mapind_core.stability.shift import norms
from mapind_core.stability.shift.divergence import DIVERGENCE_FLOATS, Divergence
from mapind_core.stability.shift.result import Shift

NO_CORRELATION = 1e-12  # round-off leaves less than this between independent nodes


class _Figures(NamedTuple):
    """Each is (set,), but for `direction`."""

    mean: Array
    strength: Array
    worst: Array
    direction: Array  # (set, direction): the unit vector that is worst
    floor: Array
    reach: Array  # how far along the first direction the distance stays within ε
    margin: Array | float = 0.0  # of a strength that is an estimate
    slack: Array | float = 0.0  # how much larger the true worst distance could be


@dataclass(frozen=True, eq=False)
class GaussianShifts:
    joint: Gaussians  # one case, with the hypothesis and every node that will be asked about
    hypothesis: tuple[str, ...]
    criterion: Criterion
    standard_error: float

    def of(self, sets: Sequence[tuple[str, ...]]) -> list[Shift]:
        """Return one shift for each set. The sets must be of one size."""
        size, noises = len(sets[0]), self.joint.root.shape[2]
        directions = min(size, len(self.hypothesis))
        each = size * (4 * noises + 2 * size) + 4 * len(self.hypothesis) * size + DIVERGENCE_FLOATS * directions
        if self.criterion.distance == JENSEN_SHANNON:
            each += DIVERGENCE_FLOATS * directions**2
        require_room(each, f"The shift from {size:,} nodes")
        return [shift for rows in batches(len(sets), each) for shift in self._batch(sets[rows])]

    @cached_property
    def _place(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.joint.nodes)}

    @cached_property
    def _measured(self) -> Array:
        """The (row, noise) root of H as the distance sees it."""
        hypothesis = self.joint.of(self.hypothesis)
        if self.criterion.distance == JENSEN_SHANNON:
            return orthonormalise(hypothesis.root[0], hypothesis.floor[0])[1]
        return np.asarray(hypothesis.root[0] * self.criterion.scales(hypothesis.std[0])[:, None])

    def _batch(self, sets: Sequence[tuple[str, ...]]) -> list[Shift]:
        criterion, count = self.criterion, len(sets)
        members = np.array([[self._place[name] for name in nodes] for nodes in sets])  # (set, member)
        lower, basis = orthonormalise(self.joint.root[0, members], self.joint.floor[0, members])
        loadings = self._measured @ basis.mT  # (set, row of H, member)
        loadings[np.abs(loadings) <= NO_CORRELATION * length(self._measured)[:, None]] = 0
        _, spreads, turn = np.linalg.svd(loadings, full_matrices=False)
        ranks = (spreads > 1e-8 * spreads[:, :1]).sum(1)

        mean, worst, floor, margin, slack = np.zeros((5, count))
        strength, reach = np.ones(count), np.full(count, np.inf)
        free = np.diagonal(lower, axis1=1, axis2=2) > 0
        # Where nothing moves, any direction is as bad as another, so the first member that can vary is taken.
        z = (free & (free.cumsum(1) == 1)).astype(float)
        for rank in np.unique(ranks[ranks > 0]):
            rows = np.flatnonzero(ranks == rank)
            found = self._figures(loadings[rows] @ turn[rows, :rank].mT)
            mean[rows], strength[rows], worst[rows] = found.mean, found.strength, found.worst
            floor[rows], reach[rows], margin[rows], slack[rows] = found.floor, found.reach, found.margin, found.slack
            z[rows] = np.vecmat(found.direction, turn[rows, :rank])

        centre, step = self.joint.mean[0, members], np.matvec(lower, z)
        step *= np.sign(step[np.arange(count), (step != 0).argmax(1)])[:, None]  # The first member goes up.
        coverage = np.where(
            free.any(1), special.gammainc(np.maximum(free.sum(1), 1) / 2, criterion.d * criterion.d / 2), 1
        )
        radius = np.where(free[:, 0], reach, 0) * lower[:, 0, 0]
        safe = np.stack([centre[:, 0] - radius, centre[:, 0] + radius])
        points = centre + criterion.d * step
        low, high = np.maximum(strength - margin, 0), np.minimum(strength + margin, 1)
        return [
            Shift(
                nodes,
                criterion,
                mean_distance=mean.item(i),
                strength=strength.item(i),
                moves=ranks.item(i) > 0,
                interval=(low.item(i), high.item(i)) if margin[i] else None,
                worst_distance=worst.item(i),
                worst_bound=worst.item(i) + slack.item(i),
                worst_point=dict(zip(nodes, points[i].tolist(), strict=True)),
                coverage=coverage.item(i),
                floor=floor.item(i),
                safe_interval=(safe.item(0, i), safe.item(1, i)) if len(nodes) == 1 and strength[i] > 0 else None,
            )
            for i, nodes in enumerate(sets)
        ]

    def _figures(self, loadings: Array) -> _Figures:
        """The `loadings` are (set, row of H, direction), with orthogonal columns of which none is zero."""
        if self.criterion.distance == JENSEN_SHANNON:
            return self._jensen_shannon(Divergence.of(length(loadings.mT)))
        (count, _, rank), epsilon, d = loadings.shape, self.criterion.epsilon, self.criterion.d
        unit = self.criterion.size(loadings[..., 0])  # the distance at one step along the first direction
        first, zero = np.eye(1, rank).repeat(count, 0), np.zeros(count)
        if rank == 1:
            mean, strength = unit * np.sqrt(2 / np.pi), special.erf(epsilon / unit / np.sqrt(2))
            return _Figures(mean, strength, d * unit, first, zero, epsilon / unit)
        if self.criterion.distance == EUCLIDEAN:
            mean, strength = norms.euclidean_mean(loadings), norms.euclidean_strength(loadings, epsilon)
            return _Figures(mean, strength, d * unit, first, zero, epsilon / unit)
        if rank == 2:
            strength, margin = norms.manhattan_strength_in_a_plane(loadings, epsilon), zero
            sums = norms.manhattan_worst_in_a_plane(loadings)
            bounds = length(sums)
        else:
            strength, margin = self._sampled(lambda i, z: self.criterion.size(z @ loadings[i].T), count, rank)
            sums, bounds = (np.array(part) for part in zip(*map(norms.manhattan_worst, loadings), strict=True))
        worst = length(sums)
        slack = np.where(bounds > worst * (1 + 1e-9), d * (bounds - worst), 0)
        direction = sums / worst[:, None]
        return _Figures(norms.manhattan_mean(loadings), strength, d * worst, direction, zero, zero, margin, slack)

    def _jensen_shannon(self, divergence: Divergence) -> _Figures:
        (count, rank), epsilon, d = divergence.correlations.shape, self.criterion.epsilon, self.criterion.d
        origin, margin = np.zeros((count, rank)), np.zeros(count)
        reach = divergence.reach(origin, 0, epsilon)
        if rank == 1:
            strength = special.gammainc(0.5, reach * reach / 2)
        elif rank == 2:
            strength = divergence.strength_in_a_plane(epsilon)
        else:
            strength, margin = self._sampled(lambda i, z: divergence[i : i + 1].at(z[None])[0], count, rank)
        direction = divergence.worst_direction(d)
        worst, floor = divergence.at(np.stack([d * direction, origin], axis=1)).T
        return _Figures(divergence.mean(), strength, worst, direction, floor, reach, margin)

    def _sampled(self, distance: Callable[[int, Array], Array], count: int, rank: int) -> tuple[Array, Array]:
        """Each set's strength and its margin, where three or more directions leave no quadrature."""
        strength, margin = np.zeros((2, count))
        for i in range(count):

            def within(cube: Array, i: int = i) -> tuple[Array, Array]:
                kept = distance(i, special.ndtri(np.clip(cube, 1e-16, None))) <= self.criterion.epsilon
                return kept[None].astype(float), np.ones(len(cube))

            for found in refining(within, rank, DIVERGENCE_FLOATS + len(self.hypothesis)):
                if found.settled(0, self.standard_error):
                    break
            strength[i], margin[i] = found.mean[0], found.margin(0) + found.unseen
        return strength, margin
