"""For a continuous hypothesis: the sets of measurements that narrow it most for what they cost.

The loss is the squared error, scaled so that answering now costs `wrong`. The best set R has the lowest Bayes risk,

    total = Σ cost(r) + wrong × E[Var(H | R, e)] / Var(H | e)

where the ratio, or share, is averaged over the hypothesis nodes. Every set is tried while that is affordable. After
that, the set before gains its best further member, and members are swapped for as long as that helps.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np

from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import GAUSSIAN_WORK
from mapind_core.base.work import Pause
from mapind_core.inference.continuous.gaussian import Gaussians, length, orthonormalise
from mapind_core.inference.continuous.mixture import count_components, mixture
from mapind_core.inference.continuous.updating import Observations, Update
from mapind_core.inference.factors import Indices
from mapind_core.inference.ranking import TIE
from mapind_core.network.nodes import Array
from mapind_core.planning.result import Measurements, MeasurementSet
from mapind_core.planning.terms import Terms
from mapind_core.stability.averaging import EVENNESS, batches, even_points
from mapind_core.stability.row import Subset
from mapind_core.stability.shift.mixture import MOST_COMPONENTS, Belief
from mapind_core.stability.solution import requisite

MIXTURE_SETS = 600  # sets of one size that are all tried, when each needs a mixture of its own
SHORTLIST = 30  # of the best single measurements, among which a mixture's larger sets are sought
OUTCOMES = 2**11  # that are drawn to estimate one set
SET_WORK = 2**24  # floats worked on for one such set
ESTIMATE_TIE = 2e-3  # estimated shares within this ratio of each other tie
NOTHING_LEFT = 1e-20  # A share below this is round-off.
MOST_SWAPS = 3  # rounds


def measuring(belief: Belief, tests: Subset, terms: Terms) -> Iterator[Measurements]:
    """Search for the best sets of each size. Every step yields the best so far, so a deadline can end it."""
    finder = _Finder(belief, tests, terms)
    budgets, progress = [finder.best], 0.0
    for count in range(1, terms.max_tests + 1):
        yield Measurements(tuple(budgets), terms, count - 1, (count - 1) / terms.max_tests)
        for pause in finder.improving(count):
            progress = max(progress, (count - 1 + 0.9 * (pause.progress or 0)) / terms.max_tests)
            better = [replace(finder.best, tests=count, optimal=False)] if finder.best.total < budgets[-1].total else []
            yield Measurements((*budgets, *better), terms, count - 1, progress)
        budgets.append(replace(finder.best, tests=count, optimal=finder.proved))
    yield Measurements(tuple(budgets), terms, terms.max_tests)


class _Finder:
    def __init__(self, belief: Belief, tests: Subset, terms: Terms) -> None:
        self.belief, self.terms = belief, terms
        self.tests = tests if belief.std.any() else ()
        self.costs = np.array([terms.cost(name) for name in tests])
        self.place = {name: number for number, name in enumerate(tests)}
        self.best, self.proved = self.scored((), belief.std**2), True
        self.alone: dict[str, float] = {}  # the total of each single measurement
        self.normal: Gaussians | None = None  # the joint posterior, if it is a single Gaussian

    def improving(self, count: int) -> Iterator[Pause]:
        """Look for a better set, of `count` members."""
        if count > len(self.tests):
            return
        if count == 1:
            self.normal = _one_gaussian(self.belief, self.tests)
        affordable = MIXTURE_SETS if self.normal is None else GAUSSIAN_WORK / (count * self._floats(count))
        if count == 1 or math.comb(len(self.tests), count) <= affordable:
            yield from self._trying(list(combinations(self.tests, count)))
            return
        self.proved = False
        pool = self.tests if self.normal else sorted(self.alone, key=self.alone.__getitem__)[:SHORTLIST]
        yield from self._trying(self._joined(self.best.nodes, pool))
        for _ in range(MOST_SWAPS):
            before = self.best.nodes
            kept = combinations(before, len(before) - 1) if before else ()
            yield from self._trying([nodes for rest in kept for nodes in self._joined(rest, pool)])
            if self.best.nodes == before:
                return

    def scored(self, nodes: Subset, variances: Array, exact: bool = True) -> MeasurementSet:
        spread = dict(zip(self.belief.hypothesis, np.sqrt(variances).tolist(), strict=True))
        cost, share = sum(map(self.terms.cost, nodes), 0.0), float(self._share(variances))
        return MeasurementSet(len(nodes), nodes, cost, spread, share, cost + self.terms.wrong * share, exact)

    def _share(self, variances: Array) -> Array:
        """A hypothesis node that has no variance now is left out of the average."""
        unsure = self.belief.std > 0
        return np.asarray((variances[..., unsure] / self.belief.std[unsure] ** 2).sum(axis=-1) / max(unsure.sum(), 1))

    def _joined(self, nodes: Subset, pool: Sequence[str]) -> list[Subset]:
        return [tuple(sorted((*nodes, name), key=self.place.__getitem__)) for name in pool if name not in nodes]

    def _floats(self, count: int) -> int:
        assert self.normal is not None
        return 4 * (count + len(self.belief.hypothesis)) * max(self.normal.root.shape[2], 1)

    def _trying(self, sets: list[Subset]) -> Iterator[Pause]:
        """Keep the best of some sets of one size, if it is better than the best so far."""
        if self.normal is not None and sets:
            for part in batches(len(sets), self._floats(len(sets[0]))):
                some = sets[part]
                rows = np.array([[self.place[name] for name in nodes] for nodes in some])
                variances = _gaussian_variances(self.normal, rows, len(self.belief.hypothesis))
                totals = self.costs[rows].sum(axis=1) + self.terms.wrong * self._share(variances)
                highest = min(totals.min(), self.best.total) * (1 + TIE) + self.terms.wrong * NOTHING_LEFT
                for row in np.flatnonzero(totals <= highest):
                    self._offer(self.scored(some[row], variances[row]))
                yield Pause(part.stop / len(sets))
            return
        for number, nodes in enumerate(sets):
            # A member that the others cut off from the hypothesis adds nothing but the noise of an estimate.
            needed = requisite(self.belief.posterior, self.belief.hypothesis, nodes)
            try:
                found = self.scored(needed, *_mixture_variances(self.belief, needed))
            except MapindError:  # Its mixture is too large, or has no density.
                self.proved = False
            else:
                self.proved &= found.exact
                if len(nodes) == 1:
                    self.alone[nodes[0]] = found.total
                self._offer(found)
            yield Pause(number / len(sets))

    def _offer(self, new: MeasurementSet) -> None:
        """Of sets that tie, the cheaper is the better, and then the smaller."""
        old = self.best
        tie = TIE if new.exact and old.exact else ESTIMATE_TIE
        margin = self.terms.wrong * (tie * min(new.share, old.share) + NOTHING_LEFT)
        # The costs are taken apart first, so that a large cost that both sets have cannot hide their shares.
        saving = (old.cost - new.cost) + self.terms.wrong * (old.share - new.share)
        lower, tied = saving > margin, saving >= -margin
        if lower or (tied and (new.cost, len(new.nodes)) < (old.cost, len(old.nodes))):
            self.best = new


def _one_gaussian(belief: Belief, tests: Subset) -> Gaussians | None:
    """The tests and then the hypothesis nodes, if they have no discrete node among or behind them."""
    nodes = (*tests, *belief.hypothesis)
    if count_components(belief.posterior, nodes) == 1:
        with suppress(MapindError):
            return mixture(belief.posterior, nodes).gaussians.of(nodes)
    return None


def _gaussian_variances(normal: Gaussians, sets: Indices, hypothesis: int) -> Array:
    """What each set leaves, as (set, hypothesis node). The sets are rows of `normal`, and its last rows are H."""
    root, floor = normal.root[0], normal.floor[0]
    _, basis = orthonormalise(root[sets], floor[sets])
    spreads = length(root[-hypothesis:] - root[-hypothesis:] @ basis.mT @ basis)
    return np.where(spreads > floor[-hypothesis:], spreads**2, 0)


def _mixture_variances(belief: Belief, nodes: Subset) -> tuple[Array, bool]:
    """What one set leaves, as (hypothesis node,), and whether that is exact."""
    if count_components(belief.posterior, (*nodes, *belief.hypothesis)) > MOST_COMPONENTS:
        raise TooLarge("The mixture has too many components.")
    update = Update.of(belief.posterior, belief.hypothesis, nodes)
    # A single Gaussian is left with the same variance whatever values are seen, so any value stands for them all.
    exact = not update.known or bool(((update.log_weights > -np.inf).sum(axis=1) <= 1).all())
    if exact:
        chances = np.exp(update.log_weights).sum(axis=1)
        states = np.flatnonzero(chances)
        values = np.tile(update.origin[: len(update.continuous)], (len(states), 1))
        outcomes, chances = Observations(states, values), chances[states]
    else:
        count = min(OUTCOMES, 2 ** max(SET_WORK // update.floats, 256).bit_length())
        outcomes, chances = update.draw(even_points(1 + update.known, count), EVENNESS)
    frame, total = update.hypothesis_frame, np.zeros(len(belief.hypothesis))
    for rows in batches(len(chances), update.floats):
        densities, _ = update.densities(outcomes.at(rows))
        weights, means = np.exp(densities.log_weights)[..., None], densities.means @ frame.T
        offsets = means - (weights * means).sum(axis=1, keepdims=True)
        total += chances[rows] @ (weights * (length(frame @ densities.lower) ** 2 + offsets**2)).sum(axis=1)
    return total / chances.sum(), exact
