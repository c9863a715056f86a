"""Tipping points: how far one entry of one table can move before the answer changes.

Move an entry θ, and scale the rest of its row in proportion. P(h, e) is then a straight line in θ. Split it, at the
model's θ, into three parts: that with the row and the entry's state, that with the row and another state, and that
with any other row. At θ = 1 the second is gone and the first has grown by 1 / θ; at θ = 0 it is the other way round.
So P(h, family | e), which one pass gives for every node, holds both ends of every line.

Let the answer lead a rival by `margin` now, and trail it by `deficit` / θ at θ = 1. The lines then cross where the
odds of θ have grown by the factor 1 + margin / deficit, and likewise downwards with 1 - θ. For any objective, the joint
at the factor 1 + t is proportional to the joint now plus t times that end, and `crossings` finds the first t.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import MOST_FACTOR, TIPPING_WORK, require_room, room
from mapind_core.base.work import Pause, Work
from mapind_core.inference.factors import Indices, connected, pinned
from mapind_core.inference.plan import STEP, make_plan
from mapind_core.inference.ranking import Ranking
from mapind_core.inference.scopes import floats_for_tables, tables_over
from mapind_core.network.nodes import Array, DiscreteNode
from mapind_core.sensitivity_analysis.conditioned import bearing, rows_in_use, unobserved_family
from mapind_core.sensitivity_analysis.crossings import Lines, crossings
from mapind_core.sensitivity_analysis.utility_tipping import UtilityTip
from mapind_core.stability.solution import Solution

ENTRY_FLOATS = 20  # that are held for each entry and each assignment of a batch
SAME = 1 + 1e-9  # Factors within this ratio differ by round-off alone.


class Turn(NamedTuple):
    at: float
    assignment: dict[str, str]  # the answer just past it


@dataclass(frozen=True)
class TippingPoint:
    """The entry of one row that tips the answer soonest. It is P(node = state | given)."""

    node: str
    given: dict[str, str]
    state: str
    value: float  # in the model
    tips_at: float
    factor: float  # between the odds of those two, and at least 1
    assignment: dict[str, str]  # the answer just past it
    rising: bool  # whether it tips above the value. At a tie the two are equal, and so cannot tell.
    opposite: Turn | None  # where the answer also tips on the other side of the value, if it does

    @property
    def holds(self) -> tuple[float, float]:
        """The values of the entry between which the answer holds."""
        if self.rising:
            return self.opposite.at if self.opposite else 0.0, self.tips_at
        return self.tips_at, self.opposite.at if self.opposite else 1.0


class TippingPoints(list[TippingPoint]):
    """Each row's nearest point, up to a factor of MOST_FACTOR, and the nearest first."""

    nodes: tuple[str, ...] = ()  # the discrete nodes whose tables can bear on the answer
    numbers = 0  # the entries that were moved: all those in use, but for 0 and 1
    rivals = 0  # the other assignments that were tried, from the likeliest down
    complete = True  # whether those are all that can happen
    untried: tuple[str, ...] = ()  # continuous nodes that bear on the answer, whose numbers were not moved
    utilities: tuple[UtilityTip, ...] = ()  # of a decision, the nearest first
    untried_utilities: tuple[str, ...] = ()  # those that are too large to try

    def by_node(self) -> dict[str, TippingPoint]:
        """Return each node's nearest point."""
        nearest: dict[str, TippingPoint] = {}
        for point in self:
            nearest.setdefault(point.node, point)
        return nearest


class _Rows:
    """The rows that the hard findings leave in use, of nodes with equally many states, and their nearest turns."""

    def __init__(self, solution: Solution, nodes: list[DiscreteNode]) -> None:
        self.nodes, self.observed, self.objective = nodes, solution.evidence.states, solution.objective
        tables = [node.table[rows_in_use(node, self.observed)] for node in nodes]
        self.shapes = [table.shape[:-1] for table in tables]
        self.starts = np.cumsum([0, *map(math.prod, self.shapes)])
        self.values = np.concatenate([table.reshape(-1, table.shape[-1]) for table in tables])  # (row, state)
        self.rest = _others(self.values, 1)  # 1 - θ, without the subtraction
        self.movable = (self.values > 0) & (self.rest > 0)
        self.factors = np.full((2, *self.values.shape), np.inf)  # (down or up, row, state)
        self.rivals = np.zeros(self.factors.shape, np.intp)

    def scope(self, node: DiscreteNode) -> tuple[str, ...]:
        return unobserved_family(node, self.observed)

    def ends(self, families: dict[tuple[str, ...], Array], chances: Array) -> Array:
        """Return as (down or up, row, state, case) each case's chance at θ = 0 times 1 - θ, and at θ = 1 times θ."""
        here = np.zeros((*self.values.shape, len(chances)))
        elsewhere = np.empty((len(here), 1, len(chances)))
        for node, start, end in zip(self.nodes, self.starts, self.starts[1:], strict=False):
            table = families[self.scope(node)]
            if node.name in self.observed:
                here[start:end, self.observed[node.name]] = table.reshape(end - start, -1)
            else:
                here[start:end] = table.reshape(end - start, here.shape[1], -1)
            elsewhere[start:end, 0] = _others(here[start:end].sum(axis=1), 0)
        down, up = _others(here, 1) + self.rest[..., None] * elsewhere, here + self.values[..., None] * elsewhere
        return np.stack([down, up]) * chances

    def meet(self, batch: Indices, chances: Array, ends: Array, first: int) -> None:
        """Take in the rivals that are numbered from `first`. The batch starts with the answer's own assignments."""
        objective, movable = self.objective, np.broadcast_to(self.movable, self.factors.shape)
        directions = ends[movable].T
        margin, margins = (objective.lead(batch, joint).margin for joint in (chances, directions))
        start, slopes = (objective.terms(batch, joint) for joint in (chances, directions))
        found = crossings(objective, Lines(start, slopes, float(margin), margins))
        nearer = 1 + found.steps < self.factors[movable]
        self.rivals[movable] = np.where(nearer, first - 1 + found.rivals, self.rivals[movable])
        self.factors[movable] = np.minimum(1 + found.steps, self.factors[movable])

    def points(self, solution: Solution, assignments: Indices) -> Iterator[TippingPoint]:
        network, by_entry = solution.network, self.factors.min(axis=0)
        for row in np.flatnonzero(by_entry.min(axis=1) <= MOST_FACTOR).tolist():
            number = int(np.searchsorted(self.starts, row, "right")) - 1
            node = self.nodes[number]
            free = np.unravel_index(row - self.starts[number], self.shapes[number])
            states = self.observed | dict(zip(self.scope(node), free, strict=False))
            given = {name: network.discrete(name).states[states[name]] for name in node.parents}
            # In a row of two, both entries tip alike. That of the finding, or else the first, is the one to speak of.
            nearest = np.flatnonzero(by_entry[row] <= SAME * by_entry[row].min()).tolist()
            known = self.observed.get(node.name)
            state = known if known in nearest else nearest[0]
            side = int(self.factors[:, row, state].argmin())
            near, far = (self._turn(solution, assignments, each, row, state) for each in (side, 1 - side))
            assert near is not None
            value, factor = float(self.values[row, state]), float(by_entry[row, state])
            yield TippingPoint(
                node.name, given, node.states[state], value, near.at, factor, near.assignment, side == 1, far
            )

    def _turn(self, solution: Solution, assignments: Indices, side: int, row: int, state: int) -> Turn | None:
        if (factor := float(self.factors[side, row, state])) == math.inf:
            return None
        odds_for = float(self.values[row, state]) * (factor if side else 1 / factor)
        at = odds_for / (odds_for + float(self.rest[row, state]))
        return Turn(at, solution.objective.named(assignments[self.rivals[side, row, state]]))


def tipping(solution: Solution, ranking: Ranking) -> Work[TippingPoints]:
    """Find each row's nearest tipping point, against as many of the likeliest rivals as TIPPING_WORK allows."""
    network, hypothesis = solution.network, solution.hypothesis
    discrete, continuous = bearing(solution.posterior, hypothesis, solution.objective.definitions)
    by_size: dict[int, list[DiscreteNode]] = {}
    for name in discrete:
        by_size.setdefault(network.sizes[name], []).append(network.discrete(name))
    groups = [_Rows(solution, nodes) for nodes in by_size.values()]
    scopes = {group.scope(node) for group in groups for node in group.nodes}

    factors = connected(solution.posterior.factors(hypothesis), [*discrete, *hypothesis])
    plan = make_plan([factor.scope for factor in factors], network.sizes)
    each_case = floats_for_tables(plan) + ENTRY_FLOATS * sum(group.values.size for group in groups)
    floats = solution.objective.block * each_case  # for one answer
    require_room(2 * floats, "Finding the tipping points")
    known = _ranked(solution, ranking)
    answers = known[: 1 + max(1, int(TIPPING_WORK / floats))]
    # Each batch has the answer itself as its first case, which costs less than to keep its tables.
    size = max(1, int(min(room(), STEP) / floats) - 1)
    for first in range(1, len(answers), size):
        batch = np.concatenate([answers[0], *answers[first : first + size]])
        logs, families = tables_over(factors + pinned(hypothesis, network.sizes, batch), plan, scopes)
        chances = np.exp(logs - logs.max())
        for group in groups:
            group.meet(batch, chances, group.ends(families, chances), first)
        yield Pause(min(1.0, (first + size) / len(answers)))

    order = {name: number for number, name in enumerate(network.nodes)}
    points = [point for group in groups for point in group.points(solution, answers[:, 0])]
    found = TippingPoints(sorted(points, key=lambda point: (point.factor, order[point.node])))
    found.numbers, found.rivals = sum(int(group.movable.sum()) for group in groups), len(answers) - 1
    found.complete = len(answers) == len(known) and (ranking.possible is not None or len(known) == 1)
    found.nodes, found.untried = discrete, continuous
    yield found


def _ranked(solution: Solution, ranking: Ranking) -> Indices:
    """Return the answer and its rivals as (answer, assignment, node). Of too many rivals, only the runners-up."""
    if ranking.possible is not None:
        return ranking.possible.reshape(-1, solution.objective.block, len(solution.hypothesis))
    if solution.objective.block > 1:
        raise TooLarge("The later choices have too many cases for every number to be moved.")
    return np.array(ranking.answers)[:, None]


def _others(table: Array, axis: int) -> Array:
    """For each entry, the sum of the others along an axis. Subtracting it from the total would erase small sums."""
    lined = table.swapaxes(0, axis)
    if len(lined) == 2:
        return lined[::-1].swapaxes(0, axis)
    others = np.zeros(lined.shape)
    others[1:] += lined[:-1].cumsum(axis=0)
    others[:-1] += lined[:0:-1].cumsum(axis=0)[::-1]
    return others.swapaxes(0, axis)
