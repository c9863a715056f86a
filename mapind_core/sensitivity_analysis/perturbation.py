"""Doubt about the numbers behind a continuous answer: each is moved by a share of itself, and then all at once.

The numbers are the intercepts, coefficients and standard deviations. A zero stays a zero. Each trial is a whole new
inference, since the peak of a mixture can jump.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import product

import numpy as np

from mapind_core.base.criterion import Criterion
from mapind_core.base.errors import ImpossibleEvidence
from mapind_core.base.limits import PERTURBATION_DRAWS, PERTURBATION_ROUND
from mapind_core.base.work import Pause, Work
from mapind_core.inference.posterior import Posterior
from mapind_core.network.edits.numbers import Grid
from mapind_core.network.edits.structure import with_nodes
from mapind_core.network.graph import ancestral
from mapind_core.sensitivity_analysis.conditioned import bearing
from mapind_core.sensitivity_analysis.rough import PERCENTILES
from mapind_core.sensitivity_analysis.tried import Tried
from mapind_core.sensitivity_analysis.what_if import WhatIf, moved
from mapind_core.stability.estimate import wilson_interval
from mapind_core.stability.row import Interval, Subset
from mapind_core.stability.shift.mixture import Belief

Rows = Mapping[str, Mapping[int, list[float]]]  # by node and by row of its grid


@dataclass(frozen=True)
class Perturbation:
    node: str
    given: dict[str, str]  # the states of its discrete parents
    term: str  # "intercept", "coefficient" or "standard deviation"
    parent: str | None  # that a coefficient multiplies
    value: float
    smaller: WhatIf | None  # with the number that share nearer to zero. None if the findings then cannot be true
    larger: WhatIf | None

    @property
    def worst(self) -> WhatIf | None:
        """Return whichever of the two trials moves the answer further, or None if neither is possible."""
        return max(filter(None, [self.smaller, self.larger]), key=lambda case: case.measure, default=None)

    @property
    def move(self) -> float:
        return self.worst.measure if self.worst else 0.0

    @property
    def overturns(self) -> bool:
        return self.worst is not None and self.worst.overturns


@dataclass(frozen=True)
class Perturbations(Tried[Perturbation]):
    """The number that moves the answer furthest comes first."""

    share: float
    untried: Subset  # discrete nodes that bear on the answer, whose tables were not moved

    @property
    def impossible(self) -> int:
        """Count the numbers that cannot be moved both ways, since that would rule out the findings."""
        return sum(tried.smaller is None or tried.larger is None for tried in self.each)

    def by_node(self) -> dict[str, Perturbation]:
        """Return, for each node, the perturbation that moves the answer furthest."""
        return {tried.node: tried for tried in reversed(self.each)}


@dataclass(frozen=True)
class JointPerturbation:
    """Every number is moved at once, each evenly within the share and independently. Its figures are estimates."""

    share: float
    draws: int
    holds: float  # the share of drawn networks whose answer is within ε
    interval: Interval  # 95%, for that share
    move_range: Interval | None  # the distance's 5th and 95th percentile, in the networks that allow the findings
    untried: Subset
    progress: float


class _Numbers:
    """The rows of numbers that can bear on the answer, those nearest to the hypothesis first."""

    def __init__(self, belief: Belief, criterion: Criterion) -> None:
        self.belief, self.criterion = belief, criterion
        self.network = ancestral(belief.posterior.network, [*belief.hypothesis, *belief.posterior.evidence.findings])
        self.untried, continuous = bearing(belief.posterior, belief.hypothesis)
        steps = self.network.digraph.undirected().distances(belief.hypothesis)
        self.grids = {name: Grid.of(self.network, name) for name in sorted(continuous, key=steps.__getitem__)}
        self.rows = {name: {row: grid.numbers(row) for row in self._in_use(grid)} for name, grid in self.grids.items()}

    def asked(self, rows: Rows) -> WhatIf | None:
        network = with_nodes(self.network, [self.grids[name].with_rows(numbers) for name, numbers in rows.items()])
        with suppress(ImpossibleEvidence):
            return moved(self.belief, self.criterion, Posterior(network, self.belief.posterior.evidence))
        return None

    def _in_use(self, grid: Grid) -> Iterator[int]:
        observed = self.belief.posterior.evidence.states
        options = [[states[observed[name]]] if name in observed else states for name, states in grid.parents.items()]
        return (grid.row_for(dict(zip(grid.parents, states, strict=True))) for states in product(*options))


def one_at_a_time(belief: Belief, share: float, criterion: Criterion) -> Work[Perturbations]:
    """Move each number down and up by the share, while the others stay. Only those two values are tried."""
    numbers, found = _Numbers(belief, criterion), list[Perturbation]()
    total = sum(value != 0 for rows in numbers.rows.values() for row in rows.values() for value in row)
    for name, rows in numbers.rows.items():
        grid, parents = numbers.grids[name], numbers.network.continuous(name).continuous_parents
        terms = [("intercept", None), *(("coefficient", parent) for parent in parents), ("standard deviation", None)]
        for row, values in rows.items():
            for column in np.flatnonzero(values).tolist():
                ends = []
                for factor in (1 - share, 1 + share):
                    changed = [*values[:column], values[column] * factor, *values[column + 1 :]]
                    ends.append(numbers.asked({name: {row: changed}}))
                found.append(Perturbation(name, grid.given(row), *terms[column], values[column], *ends))
                yield Pause(len(found) / total)
            found.sort(key=lambda tried: -tried.move)
            yield Perturbations(tuple(found), total, share, numbers.untried)


def all_at_once(belief: Belief, share: float, criterion: Criterion) -> Work[JointPerturbation]:
    """Estimate by Monte Carlo how often the answer holds. A draw that rules out the findings counts against it."""
    numbers, rng = _Numbers(belief, criterion), np.random.default_rng(0)
    moves, kept = list[float](), 0

    def drawn(values: list[float]) -> list[float]:
        return list(values * rng.uniform(1 - share, 1 + share, len(values)))

    for draws in range(1, PERTURBATION_DRAWS + 1):
        case = numbers.asked({name: {i: drawn(row) for i, row in rows.items()} for name, rows in numbers.rows.items()})
        if case is not None:
            moves.append(case.measure)
            kept += not case.overturns
        if draws % PERTURBATION_ROUND:
            yield Pause(draws / PERTURBATION_DRAWS)
            continue
        move_range = tuple(np.percentile(moves, PERCENTILES, method="nearest").tolist()) if moves else None
        interval, progress = wilson_interval(kept, draws), draws / PERTURBATION_DRAWS
        yield JointPerturbation(share, draws, kept / draws, interval, move_range, numbers.untried, progress)
