"""The Euclidean and Manhattan length of a normal shift δ = loadings @ z, with z standard normal.

Every function takes a batch: `loadings` is (set, hypothesis node, direction), with orthogonal columns, longest first.
"""

import math

import numpy as np

from mapind_core.base import special
from mapind_core.inference.continuous.gaussian import length
from mapind_core.network.nodes import Array

MOST_SIGNS = 20  # hypothesis nodes up to which every vector of signs is tried


def euclidean_mean(loadings: Array) -> Array:
    """Return E|δ|₂, from √x = ∫ (1 − exp(−tx)) t^(−3/2) dt / 2√π, by the trapezoid rule in log t."""
    spreads = length(loadings.mT)
    t, step = np.exp(np.arange(-50, 50, 0.5)), 0.5
    log_transform = -np.log1p(2 * t[:, None] * (spreads / spreads[:, :1])[:, None] ** 2).sum(-1) / 2
    return np.asarray(spreads[:, 0] * (-np.expm1(log_transform) @ t**-0.5) * step / (2 * math.sqrt(math.pi)))


def euclidean_strength(loadings: Array, epsilon: float) -> Array:
    """Return P(|δ|₂ ≤ ε), by Abate and Whitt's inversion of the Laplace transform of a weighted χ² sum.

    The result is good to about 1e-9, since the rule's own error is exp(−damping).
    """
    variances = np.minimum(length(loadings.mT) / epsilon, 1e100) ** 2
    damping, plain, averaged = 22, 24 + 4 * math.isqrt(variances.shape[1]), 14
    k = np.arange(plain + averaged + 1)
    s = damping / 2 + 1j * math.pi * k
    transform = np.exp(-np.log(1 + 2 * s[:, None] * variances[:, None]).sum(-1) / 2) / s
    sums = (transform.real * np.where(k, (-1.0) ** k, 0.5)).cumsum(1)[:, plain:]
    euler = special.comb(averaged, np.arange(averaged + 1)) / 2**averaged
    return np.asarray(np.clip(math.exp(damping / 2) * sums @ euler, 0, 1))


def manhattan_mean(loadings: Array) -> Array:
    """Return E|δ|₁ = √(2/π) Σ |row|₂."""
    return np.asarray(math.sqrt(2 / math.pi) * length(loadings).sum(1))


def manhattan_strength_in_a_plane(loadings: Array, epsilon: float) -> Array:
    """Return P(|δ|₁ ≤ ε). Those z form a polygon, and beyond each side lies a difference of Owen's T."""
    normals, corners = _polygon(loadings)
    facing = np.arctan2(normals[..., 1], normals[..., 0])
    with np.errstate(divide="ignore"):
        heights = epsilon / length(normals)

    def beyond(corner: Array) -> Array:
        turn = (corner - facing + math.pi) % (2 * math.pi) - math.pi
        return np.asarray(special.owens_t(heights, np.tan(np.clip(turn, -math.pi / 2, math.pi / 2))))

    return np.asarray(np.clip(1 - 2 * (beyond(corners[:, 1:]) - beyond(corners[:, :-1])).sum(1), 0, 1))


def manhattan_worst_in_a_plane(loadings: Array) -> Array:
    """Return the longest of the sums ±row ± row ..., as (set, direction). The longest faces a side of the polygon."""
    normals, _ = _polygon(loadings)
    return np.asarray(normals[np.arange(len(normals)), length(normals).argmax(1)])


def manhattan_worst(rows: Array) -> tuple[Array, float]:
    """Return the longest of the sums ±row ± row ... of one set's (node, direction), and a bound on its length.

    The problem is NP-hard. Past MOST_SIGNS nodes the sum is the best of many climbs, and the bound may be above it.
    """
    rows = rows[length(rows) > 0]
    if len(rows) <= MOST_SIGNS:
        left, right = (_signed_sums(half) for half in np.array_split(rows, 2))
        squares = length(left)[:, None] ** 2 + 2 * left @ right.T + length(right) ** 2
        i, j = np.unravel_index(squares.argmax(), squares.shape)
        return left[i] + right[j], float(length(left[i] + right[j]))
    sums = np.vstack([np.eye(1, rows.shape[1]), np.random.default_rng(0).normal(size=(255, rows.shape[1]))])
    for _ in range(50):
        sums = np.where(sums @ rows.T < 0, -1.0, 1.0) @ rows
    best = sums[length(sums).argmax()]
    # For any positive weights w, the sum's square is at most Σw times the top eigenvalue of rowsᵀ diag(1/w) rows.
    bounds = [
        math.sqrt(w.sum()) * np.linalg.norm(rows / np.sqrt(w)[:, None], 2) for w in (length(rows), np.abs(rows @ best))
    ]
    return best, max(float(min(bounds)), float(length(best)))


def _signed_sums(rows: Array) -> Array:
    """Every sum ±row ± row ..., as (sum, direction)."""
    sums = np.zeros((1, rows.shape[1]))
    for row in rows:
        sums = np.vstack([sums + row, sums - row])
    return sums


def _polygon(loadings: Array) -> tuple[Array, Array]:
    """Half of the polygon |loadings @ z|₁ = 1: its sides' (set, side, 2) normals, and the angles of their corners."""
    angles = np.arctan2(loadings[..., 1], loadings[..., 0])
    rows = np.where(angles[..., None] < 0, -loadings, loadings)
    angles = np.where(angles < 0, angles + math.pi, angles)
    order = np.arange(len(rows))[:, None], np.argsort(angles, axis=1)
    rows, angles = rows[order], angles[order]
    corners = np.hstack([angles, angles[:, :1] + math.pi]) + math.pi / 2
    return rows.sum(1, keepdims=True) - 2 * rows.cumsum(1), corners
