"""The shift of any continuous posterior, by conditioning on one outcome after another (§3.4).

A discrete R is enumerated. Any other is sampled. Nothing here assumes a single component, so the paper's estimator is
the same code on independent draws, and checks the closed forms.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mapind_core.base.criterion import JENSEN_SHANNON, Criterion
from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import HARMLESS_ERROR, MIXTURE_WORK, STANDARD_ERROR, STEADY_STRENGTH, require_room
from mapind_core.inference.continuous.conditioning import count_cases
from mapind_core.inference.continuous.densities import Densities
from mapind_core.inference.continuous.gaussian import length, whiten
from mapind_core.inference.continuous.mixture import count_components
from mapind_core.inference.continuous.modes import floats_to_search, highest_points
from mapind_core.inference.continuous.peaks import Peak, peaks, tied_modes
from mapind_core.inference.continuous.updating import Observations, Update
from mapind_core.inference.posterior import Posterior
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array
from mapind_core.stability.averaging import COPIES, EVENNESS, FIRST_POINTS, Averages, batches, refining
from mapind_core.stability.estimate import Z, wilson_interval
from mapind_core.stability.shift import divergence
from mapind_core.stability.shift.result import Shift

MOST_COMPONENTS = 4096  # Past this, even the smallest sample of outcomes would exceed MIXTURE_WORK.
NOTHING = Observations(np.zeros(1, np.intp), np.zeros((1, 0)))


@dataclass(frozen=True, eq=False)
class Belief:
    """f(H | e), and its mode."""

    posterior: Posterior
    hypothesis: tuple[str, ...]
    update: Update  # by the empty set
    densities: Densities
    modes: Array  # (peak, node): the highest peaks, in order of their values. The first is h*
    std: Array  # (node,)

    @classmethod
    def of(cls, posterior: Posterior, hypothesis: tuple[str, ...]) -> "Belief":
        """Find the posterior density of the hypothesis, with its modes and spread."""
        update = Update.of(posterior, hypothesis, ())
        densities, frame = update.densities(NOTHING)[0], update.frame
        weights, means = np.exp(densities.log_weights[0]), densities.means[0] @ frame.T
        std = np.sqrt(weights @ (length(frame @ densities.lower[0]) ** 2 + (means - weights @ means) ** 2))
        return cls(posterior, hypothesis, update, densities, update.origin + tied_modes(densities) @ frame.T, std)

    @cached_property
    def peaks(self) -> list[Peak]:
        """Return each distinct peak, with the probability and spread near it: h* first, then by falling share.

        For one node, a peak's part is all that lies between the valleys on either side, and the figures are exact.
        For several nodes they are approximate: each component is attributed to the peaks at which it is high.
        Where there are many hundreds of separate peaks, the lightest are counted with their neighbours.
        """
        if self.densities.means.shape[1] == 1 or not len(self.update.pivots):
            return [Peak(self.modes[0], 1.0, self.std)]
        origin, frame, pivots = self.update.origin, self.update.frame, self.update.pivots
        return peaks(self.densities, whiten(frame[pivots], (self.modes[0] - origin)[pivots]), origin, frame)


@dataclass(frozen=True, eq=False)
class Response:
    """How f(H | r, e) answers to the outcomes of one set."""

    belief: Belief
    update: Update

    @classmethod
    def of(cls, belief: Belief, nodes: Sequence[str]) -> "Response":
        """Prepare to condition on `nodes`, or refuse if the mixture has too many components."""
        posterior, network = belief.posterior, belief.posterior.network
        outcomes = count_cases(network, filter(network.is_discrete, nodes))
        components = count_components(posterior, (*nodes, *belief.hypothesis)) // outcomes
        if components > MOST_COMPONENTS and not network.are_discrete(nodes):
            raise _too_many(network, nodes, components)
        return cls(belief, Update.of(posterior, belief.hypothesis, nodes))

    def modes(self, outcomes: Observations) -> Array:
        """Return the modes as (outcome, node). Of peaks that tie, the nearest to h* counts, so a tie keeps h*."""
        densities, origins = self.update.densities(outcomes)
        owners, points = highest_points(densities)
        values = origins[owners] + points @ self.update.hypothesis_frame.T
        if len(values) == len(origins):
            return values
        away = length((values - self.belief.modes[0]) / np.where(self.belief.std > 0, self.belief.std, np.inf))
        nearest_first = np.lexsort((away, owners))
        return values[nearest_first[np.searchsorted(owners, np.arange(len(origins)))]]

    def distances(self, outcomes: Observations, criterion: Criterion, rng: np.random.Generator) -> Array:
        """Return each outcome's distance. Only Jensen-Shannon between mixtures of several nodes uses `rng`."""
        memory, _ = self.cost(criterion)
        require_room(4 * memory, "Conditioning the mixture on one outcome")
        parts = (outcomes.at(rows) for rows in batches(len(outcomes.states), memory))
        if criterion.distance == JENSEN_SHANNON:
            return np.concatenate([self._divergences(part, rng) for part in parts])
        moves = np.vstack([self.modes(part) for part in parts]) - self.belief.modes[0]
        moves[np.abs(moves) <= 1e-9 * self.belief.std] = 0  # Such a move is the round-off of the climb.
        return criterion.size(moves * criterion.scales(self.belief.std))

    def cost(self, criterion: Criterion) -> tuple[int, int]:
        """Return the memory and the work of one outcome's distance, in floats."""
        components, nodes = self.update.cases.shape[1], len(self.update.pivots) - self.update.known
        if criterion.distance == JENSEN_SHANNON:
            memory, work = divergence.floats_between(components + self.belief.densities.means.shape[1], nodes)
        else:
            memory, work = self._floats_to_search
        return self.update.floats + memory, self.update.floats + work

    def listed(self) -> tuple[Observations, Array]:
        """Return every possible outcome of a discrete R, and its probability."""
        states = np.flatnonzero(self.update.log_weights.max(1) > -np.inf)
        return Observations(states, np.zeros((len(states), 0))), np.exp(self.update.log_weights[states]).sum(1)

    @cached_property
    def _floats_to_search(self) -> tuple[int, int]:
        """The cost of a search depends on how far apart the components lie, so it is read from a typical outcome."""
        typical, _ = self.update.draw(np.full((1, 1 + self.update.known), 0.5))
        return floats_to_search(self.update.densities(typical)[0])

    def _divergences(self, outcomes: Observations, rng: np.random.Generator) -> Array:
        before, frame = self.belief.update, self.update.hypothesis_frame
        if frame.shape[1] < len(before.pivots):  # R fixes some part of H, so the two densities do not overlap
            return np.ones(len(outcomes.states))
        if not frame.shape[1]:
            return np.zeros(len(outcomes.states))
        after, origins = self.update.densities(outcomes)
        square = before.frame[before.pivots]
        change = whiten(square, frame[before.pivots].T).T  # from the coordinates of one to those of the other
        means = whiten(square, (origins - before.origin)[:, before.pivots])[:, None] + after.means @ change.T
        after = Densities(after.log_weights, means, change @ after.lower, after.whitener @ np.linalg.inv(change))
        return divergence.between(self.belief.densities, after, rng)


def mixture_shift(
    response: Response, nodes: tuple[str, ...], criterion: Criterion, standard_error: float, rough: bool
) -> Shift:
    """Find the shift exactly for a discrete R, and else sample until the errors are small or the work too much.

    The smallest mean distances take the most samples and decide nothing, so they are less precise if `rough`.
    """
    update, (memory, work) = response.update, response.cost(criterion)
    rng = np.random.default_rng(0)
    most = MIXTURE_WORK * min(STANDARD_ERROR / standard_error, 1) / work
    sampled_inside = criterion.distance == JENSEN_SHANNON and len(response.belief.update.pivots) > 1
    if not update.continuous and not sampled_inside and len(update.cases) * work <= MIXTURE_WORK:
        outcomes, chances = response.listed()
        distances = response.distances(outcomes, criterion, rng)
        kept = distances <= criterion.epsilon
        # A strength of exactly 1 says that every outcome keeps the answer, so round-off must not reach it.
        strength = 1.0 if kept.all() else min(float(chances @ kept), math.nextafter(1, 0))
        return Shift(nodes, criterion, float(chances @ distances), strength, bool(distances.any()))
    if COPIES * FIRST_POINTS * work > 3 * MIXTURE_WORK:
        raise _too_many(response.belief.posterior.network, nodes, update.cases.shape[1])

    def measure(cube: Array) -> tuple[Array, Array]:
        outcomes, weights = update.draw(cube, EVENNESS)
        distances = response.distances(outcomes, criterion, rng)
        return np.stack([distances, distances <= criterion.epsilon]), weights

    for found in refining(measure, 1 + update.known, memory, most):
        share = HARMLESS_ERROR if rough and _plainly_harmless(found, criterion.epsilon) else 0
        if found.settled(0, max(share, standard_error) * found.mean[0]) and found.settled(1, standard_error):
            break
    mean, margin = float(found.mean[0]), found.margin(0)
    around = (max(mean - margin, 0.0), mean + margin)
    return Shift(nodes, criterion, mean, float(found.mean[1]), True, found.chance_interval(1), around)


def _plainly_harmless(found: Averages, epsilon: float) -> bool:
    """Whether the mean distance and the ε-strength both pass by twice their 95% margins."""
    near = found.mean[0] + 2 * found.margin(0) <= epsilon
    return bool(near and found.mean[1] - 2 * (found.margin(1) + found.unseen) >= STEADY_STRENGTH)


def sampled_shift(response: Response, nodes: tuple[str, ...], criterion: Criterion, samples: int, seed: int) -> Shift:
    """Run the paper's estimator: the mean distance over independent draws of R, and the share of them within ε."""
    floats_each = 4 + 3 * len(nodes) + len(response.belief.hypothesis)
    require_room(samples * floats_each, f"{samples:,} samples", "Draw fewer.")
    distances = sampled_distances(response, criterion, samples, seed)
    mean, margin = float(distances.mean()), Z * float(distances.std(ddof=1)) / math.sqrt(samples)
    kept = int((distances <= criterion.epsilon).sum())
    around = (max(mean - margin, 0.0), mean + margin)
    return Shift(nodes, criterion, mean, kept / samples, True, wilson_interval(kept, samples), around)


def sampled_distances(response: Response, criterion: Criterion, samples: int, seed: int) -> Array:
    """Draw independent outcomes of R, and return the distance of each."""
    rng, update = np.random.default_rng(seed), response.update
    parts = batches(samples, response.cost(criterion)[0])
    drawn = (update.draw(rng.random((rows.stop - rows.start, 1 + update.known)))[0] for rows in parts)
    return np.concatenate([response.distances(outcomes, criterion, rng) for outcomes in drawn])


def _too_many(network: Network, nodes: Sequence[str], components: int) -> TooLarge:
    return TooLarge(
        "After observing ",
        network.mention(*nodes, most=4),
        f" the posterior is a mixture of {components:,} components, too many to "
        "compare for each outcome. Ask about fewer nodes, or observe discrete ones.",
    )
