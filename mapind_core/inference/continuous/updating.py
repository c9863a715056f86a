"""What observing a set R would do: draw its outcomes from P(R | e), and condition on each, in batches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mapind_core.base import special
from mapind_core.base.limits import require_room
from mapind_core.inference.continuous.conditioning import count_cases, naming, no_density
from mapind_core.inference.continuous.densities import Densities, normalised
from mapind_core.inference.continuous.gaussian import Gaussians, length, orthonormalise, whiten
from mapind_core.inference.continuous.mixture import mixture
from mapind_core.inference.factors import Indices
from mapind_core.inference.posterior import Posterior
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array


class Observations(NamedTuple):
    """Some outcomes of R, as the states and values that would be observed."""

    states: Indices  # (outcome,): the number of an assignment of R's discrete members, the last changing fastest
    values: Array  # (outcome, continuous member)

    def at(self, rows: Indices | slice) -> "Observations":
        """Return some of the outcomes."""
        return Observations(self.states[rows], self.values[rows])


@dataclass(frozen=True, eq=False)
class Update:
    """The joint posterior of R and H, ready to be conditioned on R.

    Continuous nodes are worked with in coordinates: one for each node that is not a linear function of those before
    it, R first, centred and scaled by the whole mixture. So singular covariances and odd units never reach the sums.
    """

    discrete: tuple[str, ...]  # R's members of each kind
    continuous: tuple[str, ...]
    log_weights: Array  # (assignment of R's discrete members, component); a discrete H changes slowest in a row
    cases: Indices  # the same axes
    mean: Array  # (case, coordinate)
    lower: Array  # (case, coordinate, coordinate)
    origin: Array  # (node,): a node's value is origin + frame @ coordinates, R's continuous members first
    frame: Array  # (node, coordinate)
    pivots: Indices  # (coordinate,): the node that each one stands for

    @classmethod
    def of(cls, posterior: Posterior, hypothesis: Sequence[str], nodes: Sequence[str]) -> "Update":
        """Prepare the joint posterior of the hypothesis and `nodes`, which are R."""
        network = posterior.network
        discrete = tuple(name for name in nodes if network.is_discrete(name))
        continuous = tuple(name for name in nodes if not network.is_discrete(name))
        joint = mixture(posterior, (*nodes, *hypothesis))
        floats = 8 * joint.gaussians.mean.size * len(joint.gaussians.nodes)
        require_room(floats, naming(network, "The posterior of {}", hypothesis))
        shape = count_cases(network, discrete), -1
        weights, cases = joint.log_weights.reshape(shape), joint.cases.reshape(shape)
        return cls(discrete, continuous, weights, cases, *_coordinates(network, joint.gaussians))

    @cached_property
    def known(self) -> int:
        """Return how many of the coordinates are R's."""
        return int((self.pivots < len(self.continuous)).sum())

    @property
    def floats(self) -> int:
        """Return the memory, and so the work, that conditioning on one outcome takes."""
        return int(self.cases.shape[1] * (len(self.pivots) + 2) ** 2)

    def draw(self, uniform: Array, evenness: float = 0.0, spread: float = 1.0) -> tuple[Observations, Array]:
        """Turn (outcome, 1 + known) uniform numbers into outcomes and their importance weights.

        The share `evenness` of the draws picks among the possible components alike, so that rare ones are seen.
        """
        logs = self.log_weights.ravel()
        possible = np.flatnonzero(logs > -np.inf)
        weights = np.exp(logs[possible])
        chances = (1 - evenness) * weights + evenness / len(possible)
        ends = chances.cumsum()
        picked = np.searchsorted(ends, uniform[:, 0] * ends[-1])
        case, k, count = self.cases.ravel()[possible[picked]], self.known, len(self.continuous)
        noise = spread * special.ndtri(np.clip(uniform[:, 1:], 1e-16, 1 - 1e-16))
        place = self.mean[case, :k] + np.einsum("sij,sj->si", self.lower[case, :k, :k], noise)
        values = self.origin[:count] + place @ self.frame[:count, :k].T
        return Observations(possible[picked] // self.cases.shape[1], values), weights[picked] / chances[picked]

    def shares(self, outcomes: Observations) -> Array:
        """Return log P(component | r, e), as (outcome, component)."""
        return self._conditioned(outcomes)[0]

    def densities(self, outcomes: Observations) -> tuple[Densities, Array]:
        """Return f(H | r, e) over H's coordinates, and as (outcome, node) the values of H where those are zero."""
        shares, z, place = self._conditioned(outcomes)
        case, k, count = self.cases[outcomes.states], self.known, len(self.continuous)
        means = self.mean[case, k:] + np.einsum("sjab,sjb->sja", self.lower[case, k:, :k], z)
        origins = self.origin[count:] + place @ self.frame[count:, :k].T
        return Densities(shares, means, self.lower[case, k:, k:], self._whitener[case]), origins

    @property
    def hypothesis_frame(self) -> Array:
        """Return the matrix from H's coordinates to its values, as (node, coordinate)."""
        return self.frame[len(self.continuous) :, self.known :]

    @cached_property
    def _whitener(self) -> Array:
        return np.asarray(np.linalg.inv(self.lower[:, self.known :, self.known :]), float)

    def _conditioned(self, outcomes: Observations) -> tuple[Array, Array, Array]:
        k = self.known
        pivots = self.pivots[:k]
        place = whiten(self.frame[pivots, :k], outcomes.values[:, pivots] - self.origin[pivots])
        states = outcomes.states if self.discrete else np.zeros(1, np.intp)  # One row then serves every outcome.
        case = self.cases[states]
        z = whiten(self.lower[case, :k, :k], place[:, None] - self.mean[case, :k])
        log_spread = np.log(np.diagonal(self.lower, axis1=1, axis2=2)[:, :k]).sum(1)
        logs = self.log_weights[states] - log_spread[case] - np.einsum("sji,sji->sj", z, z) / 2
        return normalised(logs)[0], z, place


def _coordinates(network: Network, gaussians: Gaussians) -> tuple[Array, Array, Array, Array, Indices]:
    """The means and roots in coordinates, then the origin, frame and pivots that define those."""
    lower, _ = orthonormalise(gaussians.root, gaussians.floor)
    origin = gaussians.mean[0]
    offsets = gaussians.mean - origin
    flat = np.diagonal(lower, axis1=1, axis2=2) == 0  # (case, node)
    pivots = np.flatnonzero(~flat.any(0))
    # A node without variance of its own is harmless only if it is the same function of the others in every case.
    pooled = np.hstack([*lower, offsets.T]) if flat.any() else np.zeros((len(origin), 0))
    floor = length(gaussians.floor.T)
    if len(offsets) > 1:  # The differences between the cases' means have round-off of their own.
        floor += 1e-13 * length(gaussians.mean.T)
    relation, _ = orthonormalise(pooled, np.where(flat.any(0), floor, 0))
    if (wrong := flat.any(0) & (np.diagonal(relation) > 0)).any():
        raise no_density(network, gaussians.nodes[np.argmax(wrong)])
    frame = relation[:, pivots] if flat.any() else np.diag(gaussians.std.max(0))
    square = frame[pivots]
    roots = whiten(square, lower[:, pivots][:, :, pivots].mT).mT
    return whiten(square, offsets[:, pivots]), roots, origin, frame, pivots
