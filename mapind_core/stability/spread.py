"""One continuous node's own posterior, whole: a normal density, or a mixture of them."""

from collections.abc import Iterable

import numpy as np

from mapind_core.base import special
from mapind_core.inference.continuous.mixture import mixture
from mapind_core.inference.posterior import Posterior
from mapind_core.stability.shift.profile import Snapshot


def marginal(posterior: Posterior, name: str) -> Snapshot:
    """Return one node's posterior mixture. Its `mode` is only that of the heaviest component."""
    found = mixture(posterior, [name])
    weights = np.exp(found.log_weights[0])
    kept = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    means, spreads = found.gaussians.mean[found.cases[0, kept]], found.gaussians.std[found.cases[0, kept]]
    return Snapshot({}, weights[kept], means, spreads[..., None], means[0], 0.0)


def marginals(posterior: Posterior, names: Iterable[str]) -> dict[str, Snapshot]:
    """Return the posterior mixture of each of the nodes."""
    return {name: marginal(posterior, name) for name in names}


def tail_chance(posterior: Posterior, name: str, value: float) -> float:
    """Return the chance of a value at least this far out: twice that of the smaller tail."""
    seen = marginal(posterior, name)
    offsets, spreads = value - seen.means[:, 0], seen.roots[:, 0, 0]
    # A component without spread counts for both tails if it lies at the value, and else for the one that it lies in.
    fixed = np.where(np.isclose(seen.means[:, 0], value), 0, np.copysign(np.inf, offsets))
    z = np.divide(offsets, spreads, out=fixed, where=spreads > 0)
    smaller = min(special.ndtr(z) @ seen.weights, special.ndtr(-z) @ seen.weights)
    return float(np.clip(2 * smaller, np.finfo(float).tiny, 1))


def central_range(posterior: Posterior, name: str, share: float = 0.95) -> tuple[float, float]:
    """Return the values between which that share of the probability lies, with equal tails."""
    seen = marginal(posterior, name)
    means, spreads = seen.means[:, 0], seen.roots[:, 0, 0]
    tails = np.array([1 - share, 1 + share]) / 2
    low, high = np.full(2, (means - 9 * spreads).min()), np.full(2, (means + 9 * spreads).max())
    for _ in range(60):
        middle = (low + high) / 2
        offsets = middle[:, None] - means
        z = np.divide(offsets, spreads, out=np.where(offsets < 0, -np.inf, np.inf), where=spreads > 0)
        below = special.ndtr(z) @ seen.weights < tails
        low, high = np.where(below, middle, low), np.where(below, high, middle)
    # A component without spread is a step, which bisection only closes in on. Its own value is the exact end.
    for fixed in means[spreads == 0]:
        high = np.where((low <= fixed) & (fixed <= high), fixed, high)
    return float(high[0]), float(high[1])
