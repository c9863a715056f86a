"""A batch of mixture densities over the same few nodes."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mapind_core.inference.factors import Indices
from mapind_core.network.nodes import Array


@dataclass(frozen=True, eq=False)
class Densities:
    log_weights: Array  # (density, component), normalised
    means: Array  # (density, component, node)
    lower: Array  # (density, component, node, node): triangular roots of the covariances
    whitener: Array  # their inverses

    def __getitem__(self, rows: Indices | slice) -> "Densities":
        return Densities(self.log_weights[rows], self.means[rows], self.lower[rows], self.whitener[rows])

    @cached_property
    def log_heights(self) -> Array:
        """Return the log density of each weighted component at its own mean."""
        spreads = np.diagonal(self.lower, axis1=-2, axis2=-1) * math.sqrt(2 * math.pi)
        return np.asarray(self.log_weights - np.log(spreads).sum(-1))

    def log_at(self, points: Array) -> Array:
        """Return the log density at (density, point, node). It levels off 37 spreads from every component."""
        heights, total = self.log_heights, np.full((1, 1), 1e-300)
        top = heights.max(1, keepdims=True)
        step = max(2**16 // max(points.size, 1), 1)  # components at once
        for start in range(0, heights.shape[1], step):
            some = slice(start, start + step)
            offsets, whitener = points[:, None] - self.means[:, some, None], self.whitener[:, some].mT
            z = offsets * whitener if points.shape[2] == 1 else offsets @ whitener
            logs = (heights[:, some] - top)[..., None] - np.einsum("sjpi,sjpi->sjp", z, z) / 2
            total = total + np.exp(np.maximum(logs, -700)).sum(1)
        return np.asarray(top + np.log(total))

    def draw(self, uniform: Array, normal: Array) -> Array:
        """Turn (density, point) uniform and (density, point, node) normal numbers into draws like the latter."""
        ends = np.exp(self.log_weights).cumsum(1)
        chosen = np.arange(len(ends))[:, None], (uniform[..., None] * ends[:, None, -1:] > ends[:, None]).sum(-1)
        return np.asarray(self.means[chosen] + np.einsum("spij,spj->spi", self.lower[chosen], normal))


def normalised(logs: Array) -> tuple[Array, Array]:
    """Return the logs, shifted so that their probabilities sum to one along the last axis, and the log of the sum."""
    top = logs.max(-1, keepdims=True)
    total = top + np.log(np.exp(logs - top).sum(-1, keepdims=True))
    return logs - total, total[..., 0]
