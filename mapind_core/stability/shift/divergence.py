"""The Jensen-Shannon divergence, in bits, between a posterior before and after an observation.

Between normal densities p and q it has no closed form, but ∫ p^(1−s) q^s has, and

    JS(p, q) = ∫ (1 − Re ∫ p^(½−iω) q^(½+iω)) κ(ω) dω,    κ(ω) ∝ sech(πω) / (1 + 4ω²)

(the kernel's spectrum is in Vedaldi and Zisserman, "Efficient additive kernels via explicit feature maps"). So one
short sum over ω serves any number of nodes. In canonical coordinates p = N(0, I) and q = N(ρz, diag(1 − ρ²)), where ρ
holds the canonical correlations of H with R and z is the standardised outcome. JS grows with each z².
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from mapind_core.base import special
from mapind_core.inference.continuous.densities import Densities
from mapind_core.inference.continuous.gaussian import length
from mapind_core.inference.factors import Indices
from mapind_core.network.nodes import Array
from mapind_core.stability.averaging import even_points

_OMEGA = np.arange(48) * 0.125  # The trapezoid rule at this step is good to about 1e-9.
_KAPPA = np.where(_OMEGA > 0, 2, 1) / np.cosh(np.pi * _OMEGA) / (1 + 4 * _OMEGA**2)
_KAPPA /= _KAPPA.sum()
DIVERGENCE_FLOATS = 8 * len(_OMEGA)  # to work out one divergence, for each direction

_KNOTS = np.array([-6.5, -4, -2.5, -1.25, 0, 1.25, 2.5, 4, 6.5])  # in standard deviations about each component
_ORDER = 4  # of the Gauss-Legendre rule between two knots
_POINTS = 512  # drawn from each density, where there are several hypothesis nodes
_IN_CACHE = 2**16  # floats: the quadrature runs faster in parts of this size


@dataclass(frozen=True, eq=False)
class Divergence:
    """For a batch of sets, log ∫ p^(1−s) q^s = narrowing − moving · z²."""

    correlations: Array  # (set, direction), largest first
    narrowing: NDArray[np.complex128]  # (set, ω)
    moving: NDArray[np.complex128]  # (set, direction, ω)

    @classmethod
    def of(cls, correlations: Array) -> "Divergence":
        """Prepare the divergence for canonical correlations, given as (set, direction)."""
        explained = np.minimum(correlations, 1)[..., None] ** 2
        left = np.where(explained > 1 - 1e-15, 1e-300, 1 - explained)
        rest = 0.5 - 1j * _OMEGA
        blend = 1 - rest * explained
        narrowing = (rest * np.log(left) - np.log(blend)).sum(1) / 2
        return cls(correlations, narrowing, (0.25 + _OMEGA**2) * explained / (2 * blend))

    def __getitem__(self, rows: Indices | slice) -> "Divergence":
        return Divergence(self.correlations[rows], self.narrowing[rows], self.moving[rows])

    def at(self, z: Array) -> Array:
        """Return the divergence at (set, point, direction)."""
        return _bits(self.narrowing[:, None] - (z * z) @ self.moving)

    def mean(self) -> Array:
        """Return the mean divergence over z ~ N(0, I)."""
        return _bits(self.narrowing - np.log(1 + 2 * self.moving).sum(1) / 2)

    def reach(self, start: Array, axis: int, epsilon: float) -> Array:
        """Return how far the divergence stays within ε along `axis`, from a `start` that is zero on that axis."""
        from scipy.optimize.elementwise import find_root

        if epsilon >= 1:
            return np.full(len(start), np.inf)
        fixed = self.narrowing - np.einsum("sd,sdw->sw", start * start, self.moving)
        moving = self.moving[:, axis]
        far = (20 / self.correlations[:, axis]) ** 2  # By here the densities no longer overlap.
        found = find_root(
            lambda square, rows: _bits(fixed[rows] - square[:, None] * moving[rows]) - epsilon,
            (np.zeros(len(far)), far),
            args=(np.arange(len(far)),),
            tolerances={"xrtol": 1e-10},
        )
        squares = np.where(found.status == -1, np.inf, found.x)  # That status says that the bracket holds no root.
        return np.asarray(np.sqrt(np.where(_bits(fixed) >= epsilon, 0, squares)))

    def strength_in_a_plane(self, epsilon: float) -> Array:
        """Return P(JS ≤ ε) for two directions. The second is integrated as z = edge · sin φ, which is smooth."""
        count = len(self.correlations)
        edge = np.minimum(self.reach(np.zeros((count, 2)), 1, epsilon), 6.5)[:, None]
        angles = (np.arange(12) + 0.5) * math.pi / 24
        z = edge * np.sin(angles)
        starts = np.stack([np.zeros(z.size), z.ravel()], axis=1)
        reach = self[np.repeat(np.arange(count), len(angles))].reach(starts, 0, epsilon).reshape(z.shape)
        terms = special.erf(reach / math.sqrt(2)) * np.exp(-z * z / 2) * edge * np.cos(angles)
        return np.asarray(np.minimum(terms.mean(1) * math.sqrt(math.pi / 2), 1))

    def worst_direction(self, d: float) -> Array:
        """Return the (set, direction) unit vector along which the divergence at distance d is largest.

        It has always been the first canonical direction, but that is not proved: other axes, and directions near to
        the first and far from it, are tried too.
        """
        count = self.correlations.shape[1]
        tried = np.eye(min(count, 8), count)
        if count > 1:
            random = np.random.default_rng(0).normal(size=(12, count))
            tried = np.vstack([tried, tried[0] + random * np.geomspace(0.05, 5, 12)[:, None]])
        tried /= length(tried)[:, None]
        found = self.at(d * tried[None])
        return np.asarray(tried[np.argmax(found >= found.max(1, keepdims=True) - 1e-9, axis=1)])


def between(before: Densities, after: Densities, rng: np.random.Generator) -> Array:
    """Return the divergence of each density in `after` from the one in `before`, both in the same coordinates.

    It is by quadrature, except between mixtures of several nodes, where it is an unbiased estimate.
    """
    if before.means.shape[1] == after.means.shape[1] == 1:
        whitener = before.whitener[0, 0]
        turn, spreads, _ = np.linalg.svd(whitener @ after.lower[:, 0])
        correlations = np.sqrt(np.clip(1 - spreads**2, 1e-24, 1))
        moves = np.vecmat((after.means[:, 0] - before.means[0, 0]) @ whitener.T, turn)
        return Divergence.of(correlations).at((moves / correlations)[:, None])[:, 0]
    if before.means.shape[2] == 1:
        step = max(_IN_CACHE // floats_between(before.means.shape[1] + after.means.shape[1], 1)[0], 1)
        return np.concatenate([_on_a_line(before, after[i : i + step]) for i in range(0, len(after.means), step)])
    count, _, nodes = after.means.shape
    cube = (even_points(nodes + 1, _POINTS) + rng.random((count, 1, nodes + 1))) % 1
    normal = special.ndtri(np.clip(cube[..., 1:], 1e-16, None))
    drawn = (side.draw(cube[..., 0], normal) for side in (before, after))
    return np.asarray(np.mean([_information(before.log_at(x), after.log_at(x)).mean(1) for x in drawn], axis=0))


def floats_between(components: int, nodes: int) -> tuple[int, int]:
    """Return the memory and the work of `between` for one density, given the components of both together."""
    points = components * len(_KNOTS) * _ORDER if nodes == 1 else _POINTS
    if components == 2:
        return DIVERGENCE_FLOATS * nodes, DIVERGENCE_FLOATS * nodes
    return points * (4 if nodes == 1 else components + nodes * nodes), points * components * nodes


@cache
def _gauss_legendre() -> tuple[Array, Array]:
    """Return the rule's places and weights. They are found on first use, since `np.polynomial` is slow to import."""
    return np.polynomial.legendre.leggauss(_ORDER)


def _on_a_line(before: Densities, after: Densities) -> Array:
    """Gauss-Legendre between knots laid about every component of both, so that no narrow one is missed."""
    knots = [(side.means + side.lower[..., 0] * _KNOTS).reshape(len(side.means), -1) for side in (before, after)]
    ends = np.sort(np.hstack([np.broadcast_to(knots[0], (len(knots[1]), knots[0].shape[1])), knots[1]]))
    halves = np.diff(ends)[..., None] / 2
    places, weights = _gauss_legendre()
    points = (ends[:, :-1, None] + halves * (1 + places)).reshape(len(ends), -1, 1)
    p, q = before.log_at(points), after.log_at(points)
    terms = (np.exp(p) + np.exp(q)) / 2 * _information(p, q)
    return np.asarray(np.clip(np.vecdot(terms, (halves * weights).reshape(terms.shape)), 0, 1))


def _information(p: Array, q: Array) -> Array:
    """The bits that a point gives on which of two log densities it came from."""
    gap = np.minimum(np.abs(p - q), 700)
    odds = np.exp(-gap)
    return np.asarray(np.maximum(1 - (np.log1p(odds) + gap * odds / (1 + odds)) / math.log(2), 0))


def _bits(logs: NDArray[np.complex128]) -> Array:
    return np.asarray(np.clip(-np.expm1(logs).real @ _KAPPA, 0, 1))
