"""One set's shift, opened up for looking at: the posterior at any outcome along a line, and two curves.

The line runs through R's mean. In a Gaussian posterior it points at the worst point, and a position on it is a
Mahalanobis distance. In a mixture it follows the same rule for the normal density with the mixture's moments.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mapind_core.base.criterion import JENSEN_SHANNON
from mapind_core.base.limits import MIXTURE_WORK
from mapind_core.inference.continuous.densities import normalised
from mapind_core.inference.continuous.gaussian import length
from mapind_core.inference.continuous.updating import Observations
from mapind_core.inference.factors import Indices
from mapind_core.network.nodes import Array
from mapind_core.stability.averaging import EVENNESS, batches, even_points
from mapind_core.stability.shift.mixture import NOTHING, Response
from mapind_core.stability.shift.result import Shift

MOST_CHOICES = 24  # outcomes of R's discrete members that are offered, likeliest first
MOST_DRAWN = 8_000  # values on the curve of one density, those of the most visible components first


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The posterior of H, in its nodes' own units."""

    outcome: dict[str, str | float]  # empty before R is observed
    weights: Array  # (component,)
    means: Array  # (component, node)
    roots: Array  # (component, node, noise)
    mode: Array  # (node,)
    distance: float  # from the posterior before

    def density(self, node: int) -> tuple[Array, Array]:
        """Return one node's density as values and heights, which are empty if the node is fixed."""
        means, spreads = self.means[:, node], length(self.roots[:, node])
        if not (spreads > 1e-9 * np.ptp(means)).all():
            return np.zeros(0), np.zeros(0)
        return _density(self.weights, means, spreads)

    def ellipse(self, component: int, spreads: float) -> Array:
        """Return the (point, node) outline of one component of two nodes, at that Mahalanobis distance."""
        turn, radii, _ = np.linalg.svd(np.hstack([self.roots[component], np.zeros((2, 2))]), full_matrices=False)
        angles = np.linspace(0, 2 * np.pi, 97)
        return np.asarray(self.means[component] + spreads * np.c_[np.cos(angles), np.sin(angles)] * radii @ turn.T)


@dataclass(frozen=True, eq=False)
class Profile:
    response: Response
    shift: Shift
    choice: int  # the assignment of R's discrete members that the line belongs to

    @classmethod
    def of(cls, response: Response, shift: Shift, choice: int | None = None) -> "Profile":
        """Open up a shift, at the given assignment of R's discrete members or else at the likeliest."""
        outcomes, chances = response.listed()
        return cls(response, shift, int(outcomes.states[chances.argmax()]) if choice is None else choice)

    @property
    def hypothesis(self) -> tuple[str, ...]:
        return self.response.belief.hypothesis

    @property
    def varying(self) -> tuple[str, ...]:
        """Return R's continuous members, which the line runs through, or none if the findings fix them all."""
        return self.response.update.continuous if self.response.update.known else ()

    @property
    def span(self) -> float:
        """Return how far along the line is worth showing, on each side."""
        return float(np.clip(np.ceil(self.shift.d) + 1, 3.5, 40))

    @cached_property
    def choices(self) -> dict[int, float]:
        """Return the likeliest assignments of R's discrete members, by number, with their probabilities."""
        outcomes, chances = self.response.listed()
        return {int(outcomes.states[i]): float(chances[i]) for i in np.argsort(-chances, kind="stable")[:MOST_CHOICES]}

    def states(self, choice: int) -> dict[str, str]:
        """Return the states of R's discrete members in the assignment of this number."""
        network, names = self.response.belief.posterior.network, self.response.update.discrete
        indices = np.unravel_index(choice, [network.sizes[name] for name in names]) if names else ()
        return {name: network.discrete(name).states[int(i)] for name, i in zip(names, indices, strict=True)}

    @cached_property
    def line(self) -> tuple[Array, Array]:
        """Return the mean of R's continuous members, and what one step along the line adds to them."""
        update, (weights, cases) = self.response.update, self._components
        known, count = update.known, len(update.continuous)
        middle = weights @ update.mean[cases]
        centre = update.origin[:count] + update.frame[:count] @ middle
        if self.shift.worst_point is not None:
            return centre, (np.array(list(self.shift.worst_point.values())) - centre) / self.shift.d
        if not known:
            return centre, np.zeros(count)
        root = np.concatenate([update.lower[cases], (update.mean[cases] - middle)[..., None]], axis=2)
        covariance = np.einsum("j,jak,jbk->ab", weights, root, root)
        lower = np.linalg.cholesky(covariance[:known, :known])
        # The line follows the direction of R that moves H most. The last row picks one where R moves nothing.
        pull = np.vstack([np.linalg.solve(lower, covariance[:known, known:]).T, 1e-12 * np.ones(known)])
        step = update.frame[:count, :known] @ lower @ np.linalg.svd(pull)[2][0]
        return centre, step * np.sign(step[np.argmax(step != 0)])  # The first node that varies goes up.

    @cached_property
    def reading(self) -> tuple[float, float]:
        """Return the origin and scale by which a position is shown: as the value for one node, else as itself."""
        return (float(self.line[0][0]), float(self.line[1][0])) if len(self.varying) == 1 else (0.0, 1.0)

    @cached_property
    def before(self) -> Snapshot:
        belief = self.response.belief
        return _snapshot(Response(belief, belief.update), NOTHING, {}, belief.modes[0], 0.0)

    def worked_out(self) -> "Profile":
        """Compute now what the figures of the posterior and the distance will read, so that a time limit covers it."""
        curves = ("distance_curve", "safe_stretches", "outcome_density") if self.varying else ()
        for cached in ("before", "landmarks", "extremes", "tolerance", *curves):
            getattr(self, cached)
        return self

    def at(self, position: float) -> Snapshot:
        """Return the posterior after the outcome at this position on the line."""
        outcomes = self._along(np.array([position]))
        values = dict(zip(self.response.update.continuous, outcomes.values[0].tolist(), strict=True))
        outcome: dict[str, str | float] = {**self.states(self.choice), **values}
        distance = float(self.distances(outcomes)[0])
        return _snapshot(self.response, outcomes, outcome, self.response.modes(outcomes)[0], distance)

    @cached_property
    def landmarks(self) -> list[Snapshot]:
        """Return the posteriors at -d, at R's mean and at +d, or at each choice if R does not vary along a line."""
        if self.varying:
            return [self.at(side * min(self.shift.d, self.span)) for side in (-1, 0, 1)]
        return [replace(self, choice=choice).at(0) for choice in self.choices]

    @cached_property
    def extremes(self) -> list[Snapshot]:
        """Return posteriors that between them reach as far, and as high, as any along the line or the choices."""
        positions = np.linspace(-self.span, self.span, 8) if self.varying else ()
        return [self.before, *self.landmarks, *map(self.at, positions)]

    @cached_property
    def tolerance(self) -> Array | None:
        """Return how far each node's mode may move alone within ε, or None if the distance does not tell."""
        criterion, std = self.shift.criterion, self.response.belief.std
        if criterion.distance != JENSEN_SHANNON:
            return criterion.epsilon * (std if criterion.standardised else np.ones_like(std))
        safe = self.shift.safe_interval
        if len(std) > 1 or safe is None or not np.isfinite(safe[1]) or not self.varying:
            return None
        return np.asarray(np.abs(self.at((safe[1] - self.reading[0]) / self.reading[1]).mode - self.before.mode))

    @cached_property
    def distance_curve(self) -> tuple[Array, Array]:
        """Return positions along the line, and the distance at each."""
        positions = np.linspace(-self.span, self.span, 401)
        return positions, self.distances(self._along(positions))

    @cached_property
    def safe_stretches(self) -> list[tuple[float, float]]:
        """Return the stretches of the distance curve that are within ε. A mixture can have several."""
        positions, distances = self.distance_curve
        excess = distances - self.shift.epsilon
        i = np.flatnonzero(np.diff(excess <= 0))
        crossings = positions[i] + (positions[i + 1] - positions[i]) * excess[i] / (excess[i] - excess[i + 1])
        ends = crossings.tolist()
        if excess[0] <= 0:
            ends.insert(0, -self.span)
        if excess[-1] <= 0:
            ends.append(self.span)
        return list(zip(ends[::2], ends[1::2], strict=True))

    @cached_property
    def outcome_density(self) -> tuple[Array, Array]:
        """Return the density of the one node that varies, as values and heights."""
        update, (weights, cases) = self.response.update, self._components
        scale = update.frame[0, 0]
        return _density(weights, update.origin[0] + scale * update.mean[cases, 0], scale * update.lower[cases, 0, 0])

    @cached_property
    def strength_curve(self) -> tuple[Array, Array]:
        """Return values of ε and the strength at each, from a few thousand outcomes unless R is discrete."""
        update, criterion = self.response.update, self.shift.criterion
        affordable = int(np.clip(MIXTURE_WORK / 20 / self.response.cost(criterion)[1], 256, 4096))
        if update.continuous or len(update.cases) > affordable:
            outcomes, weights = update.draw(even_points(1 + update.known, 2 ** (affordable.bit_length() - 1)), EVENNESS)
        else:
            outcomes, weights = self.response.listed()
        distances = self.distances(outcomes)
        order = np.argsort(distances)
        distances, shares = distances[order], weights[order].cumsum() / weights.sum()
        end = 1.15 * max(distances[np.searchsorted(shares, 0.995)], criterion.epsilon)
        epsilons = np.linspace(0, end, 400)
        return epsilons, np.r_[0, shares][np.searchsorted(distances, epsilons, side="right")]

    @property
    def _components(self) -> tuple[Array, Indices]:
        """The weights and the cases of the components, given the choice."""
        update = self.response.update
        return np.exp(normalised(update.log_weights[self.choice])[0]), update.cases[self.choice]

    def _along(self, positions: Array) -> Observations:
        centre, step = self.line
        return Observations(np.full(len(positions), self.choice), centre + positions[:, None] * step)

    def distances(self, outcomes: Observations) -> Array:
        """Return how far each of these outcomes moves the answer."""
        if not self.shift.moves:
            return np.zeros(len(outcomes.states))
        return self.response.distances(outcomes, self.shift.criterion, np.random.default_rng(0))


def _snapshot(
    response: Response, outcomes: Observations, outcome: dict[str, str | float], mode: Array, distance: float
) -> Snapshot:
    (densities, origins), frame = response.update.densities(outcomes), response.update.hypothesis_frame
    weights = np.exp(densities.log_weights[0])
    kept = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    means = origins[0] + densities.means[0, kept] @ frame.T
    return Snapshot(outcome, weights[kept], means, frame @ densities.lower[0, kept], mode, distance)


def _density(weights: Array, means: Array, spreads: Array) -> tuple[Array, Array]:
    """Values to draw a mixture at, about every component that is heavy or tall enough to see, and its heights."""
    tops = weights / spreads / np.sqrt(2 * np.pi)
    visibility = np.maximum(weights / weights.max(), tops / tops.max())
    seen = np.argsort(-visibility, kind="stable")[: min(np.count_nonzero(visibility > 1e-4), MOST_DRAWN)]
    # Steps are powers of two, and values are multiples of them, so components that overlap share their values.
    fineness = 16 if len(seen) < 4 else 4
    steps = np.exp2(np.floor(np.log2(spreads[seen, None] / fineness)))
    reach = np.round(np.linspace(-4.5, 4.5, 18 * fineness + 1) * spreads[seen, None] / steps)
    values, firsts = np.unique((np.round(means[seen, None] / steps) + reach) * steps, return_index=True)
    values = np.union1d(values[np.argsort(firsts)[:MOST_DRAWN]], means[seen[:3]])  # The main tops are drawn exactly.
    z = ((values[rows, None] - means) / spreads for rows in batches(len(values), 4 * len(means)))
    return values, np.concatenate([np.exp(-(part**2) / 2) @ tops for part in z])
