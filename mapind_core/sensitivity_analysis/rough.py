"""Doubt about all the numbers at once.

Each row is drawn from Dirichlet(n × row), as if it rested on n cases. The draws lie along the batch axis, and are not
weighted by the evidence. One stream of draws asks whether the answer holds. A second, shorter one asks what each
candidate could do alone, which needs more of the network. Both are seeded, so the same question repeats exactly.
"""

import math
from collections.abc import Generator, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from mapind_core.base.arguments import between
from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import (
    CASES_RANGE,
    DOUBT_CASES,
    FEWEST_DRAWS,
    FIRST_DRAWS,
    QUICK_WORK,
    ROUND_WORK,
    VERDICT_DRAWS,
    VERDICT_WORK,
    require_room,
    room,
)
from mapind_core.base.work import Pause, Work
from mapind_core.inference.batches import LOG_TINY
from mapind_core.inference.certainty import settled
from mapind_core.inference.contraction import contract, has_large_cliques
from mapind_core.inference.elimination import by_maximum, by_sum, eliminate, log_total
from mapind_core.inference.factors import BATCH, Factor, connected, pinned
from mapind_core.inference.plan import EliminationPlan, make_plan
from mapind_core.inference.posterior import likelihoods, table_factors
from mapind_core.inference.scopes import floats_for_tables, tables_over
from mapind_core.network.nodes import Array
from mapind_core.sensitivity_analysis.conditioned import bearing, rows_in_use, unobserved_family
from mapind_core.stability.estimate import samples_needed, wilson_interval
from mapind_core.stability.measure import DiscreteGauge
from mapind_core.stability.row import Interval, Subset
from mapind_core.stability.solution import Solution, linked

PERCENTILES = (5, 95)
BATCH_FLOATS = 2**23  # worked on in a fraction of a second
LEAST_SHAPE = 1e-9  # A smaller parameter draws a log so large that adding it would swamp the other tables.


@dataclass(frozen=True)
class NodeDoubt:
    node: str
    overturns: float  # the share of drawn networks whose own answer this node could overturn alone
    strength_range: Interval  # the 5th and 95th percentile


@dataclass(frozen=True)
class VerdictDoubt:
    """How sure it is that some single observation can change the answer, or that none can."""

    draws: int
    fragile: float  # the share of drawn networks in which one of the `nodes` can
    nodes: tuple[NodeDoubt, ...]  # those that overturn most often come first


@dataclass(frozen=True)
class Doubt:
    """Every figure in it is an estimate."""

    draws: int
    holds: float  # the share of drawn networks in which the answer is still the best
    interval: Interval  # 95%, for that share
    probability_range: Interval  # the 5th and 95th percentile of the answer's probability
    cases: float  # that each row is worth, unless its node is `counted`
    counted: Subset  # the nodes whose rows were drawn by the counts that they were learned from
    drawn: Subset  # all the nodes whose tables bear on the answer
    untried: Subset  # continuous nodes that bear on it, whose numbers were left as they are
    verdict: VerdictDoubt | None  # None if no candidate was tried
    unwatched: Subset  # candidates that could matter alone, and are continuous or would have taken too long
    progress: float = 1.0
    thinnest: tuple[str, float] | None = None  # the node and the count of the `counted` row in use with fewest cases

    @property
    def value_range(self) -> Interval:
        """For a decision, that range is of the best option's value."""
        return self.probability_range

    @property
    def standard_error(self) -> float:
        """Return the standard error of `holds`. It is above zero even if all the draws agree."""
        share = (self.holds * self.draws + 2) / (self.draws + 4)
        return math.sqrt(share * (1 - share) / self.draws)


class _Networks:
    """Drawn networks, cut down to what bears on the hypothesis and on some further nodes."""

    def __init__(self, solution: Solution, cases: float | None, nodes: Subset = ()) -> None:
        network, observed, wanted = solution.network, solution.evidence.states, (*solution.hypothesis, *nodes)
        self.rng = np.random.default_rng(len(nodes))
        self.drawn, self.untried = bearing(solution.posterior, wanted, solution.objective.definitions)
        self.least_counts: dict[str, float] = {}  # for each node that is drawn by its counts
        self.shapes: list[tuple[Subset, Array, int | None]] = []  # the scope, the Dirichlet parameters, the finding
        for node in map(network.discrete, self.drawn):
            worth: Array | float = cases or DOUBT_CASES
            if (counts := network.counts(node.name)) is not None and cases is None:
                worth = counts[..., None]
                self.least_counts[node.name] = float(worth[rows_in_use(node, observed)].min())
            table = np.where(node.table > 0, np.maximum(worth * node.table, LEAST_SHAPE), 0)
            shapes = table[rows_in_use(node, observed)]
            self.shapes.append((unobserved_family(node, observed), shapes, observed.get(node.name)))
        self.entries = sum(shapes.size for _, shapes, _ in self.shapes)
        defining = table_factors(network, solution.objective.definitions, solution.evidence)
        self.fixed = connected(likelihoods(network, solution.evidence), self.drawn) + defining
        self.scopes = [scope for scope, _, _ in self.shapes] + [factor.scope for factor in self.fixed]

    def draw(self, count: int) -> list[Factor]:
        factors = []
        for scope, shapes, finding in self.shapes:
            logs = _log_dirichlet(shapes, count, self.rng)
            factors.append(Factor((*scope, BATCH), logs if finding is None else logs[..., finding, :]))
        return factors + self.fixed


class _Singles:
    """What each of some nodes can do alone in drawn networks, from one pass for each assignment of the hypothesis."""

    def __init__(self, solution: Solution, cases: float | None, nodes: Subset) -> None:
        assert solution.possible is not None
        self.solution, self.assignments, self.nodes = solution, solution.possible, nodes
        self.networks = _Networks(solution, cases, nodes)
        self.plan = make_plan(self.networks.scopes, solution.network.sizes)
        self.floats = len(self.assignments) * (floats_for_tables(self.plan) + 4 * self.networks.entries)
        self.judged: list[Array] = []

    def judge(self, count: int) -> Array:
        """Draw some networks. The result is (overturns or strength, node, draw), against each network's own answer."""
        solution, listed, factors = self.solution, len(self.assignments), self.networks.draw(count)
        tiled = [Factor(scope, np.tile(logs, listed) if BATCH in scope else logs) for scope, logs in factors]
        pins = pinned(solution.hypothesis, solution.network.sizes, self.assignments.repeat(count, axis=0))
        logs, tables = tables_over(tiled + pins, self.plan, [(name,) for name in self.nodes])
        logs = logs.reshape(listed, count)
        chances, objective = np.exp(logs - logs.max(axis=0)), solution.objective
        chances /= chances.sum(axis=0)
        best = objective.scores(self.assignments, chances).argmax(axis=0)
        judged = np.empty((2, len(self.nodes), count))
        for number, name in enumerate(self.nodes):
            table = tables[name,]
            joint = np.broadcast_to(table, (len(table), listed * count)).reshape(-1, listed, count) * chances
            lost = objective.lead(self.assignments, joint.swapaxes(0, 1), best).overturn  # (state, draw)
            judged[:, number] = lost.any(axis=0), settled((joint.sum(axis=1) * ~lost).sum(axis=0), ~lost.any(axis=0))
        return judged

    def drawing(self, wanted: int) -> Iterator[None]:
        for count in _batches(wanted - sum(part.shape[-1] for part in self.judged), self.floats):
            self.judged.append(self.judge(count))
            yield None

    def result(self) -> VerdictDoubt:
        lost, strengths = np.concatenate(self.judged, axis=-1)
        ranges = np.percentile(strengths, PERCENTILES, axis=1, method="nearest").T.tolist()
        each = [NodeDoubt(name, float(lost[i].mean()), tuple(ranges[i])) for i, name in enumerate(self.nodes)]
        ordered = tuple(sorted(each, key=lambda doubt: (-doubt.overturns, doubt.strength_range)))
        return VerdictDoubt(lost.shape[1], float(lost.any(axis=0).mean()), ordered)


def checked_cases(cases: float) -> float:
    """Return the number of cases that a row is worth, or refuse one outside its limits."""
    return between("The number of cases that a row is worth", cases, *CASES_RANGE)


def doubting(gauge: DiscreteGauge, cases: float | None) -> Work[Doubt]:
    """Yield ever finer estimates, up to the gauge's error. With `cases` None, learned rows use their own counts."""
    solution = gauge.solution
    networks = _Networks(solution, cases)
    plan, whole = (make_plan(networks.scopes, solution.network.sizes, keep) for keep in (solution.hypothesis, ()))
    floats = solution.objective.floats + plan.total + plan.peak + whole.peak + 4 * networks.entries
    require_room(floats, "Drawing other numbers")
    reached = linked(solution.posterior, solution.hypothesis, ())
    candidates = tuple(name for name in gauge.candidates if name in reached)
    singles, watching = None, False

    # Where they are cheap, as many networks are drawn as the least certain share would need, which steadies the range.
    cheap = math.ceil(min(0.25 / gauge.standard_error**2, QUICK_WORK / floats))
    longest_round = max(FEWEST_DRAWS, int(ROUND_WORK / floats))
    first = min(FIRST_DRAWS, longest_round)
    beliefs, kept, wanted, goal = np.empty(0), 0, first, math.inf
    while len(beliefs) < goal:
        for count in _batches(wanted - len(beliefs), floats):
            judged = solution.judge(_summed_out(networks.draw(count), plan, solution.network.sizes))
            # Where no table bears on the answer, one case stands for all the draws.
            beliefs = np.append(beliefs, np.broadcast_to(solution.figures(judged), count))
            kept += count - int(np.broadcast_to(judged.overturn, count).sum())
            yield Pause(len(beliefs) / goal)
        goal = max(cheap, samples_needed(kept, wanted, gauge.standard_error))
        if not watching and (wanted > first or wanted >= goal):  # The first estimate does not wait for the candidates.
            singles, watching = (yield from _watching(gauge, cases, candidates)), True
        if singles:
            for _ in singles.drawing(VERDICT_DRAWS if wanted >= goal else min(wanted, VERDICT_DRAWS)):
                yield Pause(min(1.0, wanted / goal))
        chances = solution.objective.reported(beliefs, solution.certain)
        low, high = np.percentile(chances, PERCENTILES, method="nearest").tolist()
        watched = set(singles.nodes if singles else ())
        yield Doubt(
            draws=wanted,
            holds=kept / wanted,
            interval=wilson_interval(kept, wanted),
            probability_range=(low, high),
            cases=cases or DOUBT_CASES,
            counted=tuple(networks.least_counts),
            drawn=networks.drawn,
            untried=networks.untried,
            verdict=singles.result() if singles else None,
            unwatched=tuple(name for name in candidates if name not in watched),
            progress=min(1.0, wanted / goal),
            thinnest=min(networks.least_counts.items(), key=lambda item: item[1], default=None),
        )
        wanted = min(2 * wanted, wanted + longest_round, goal)


def _summed_out(factors: list[Factor], plan: EliminationPlan, sizes: Mapping[str, int]) -> list[Factor]:
    """What the plan leaves of drawn networks, on any scale.

    A drawn entry can be too small for a float, so matrix products serve only if their result shows no harm.
    """
    if has_large_cliques(plan):
        left = contract([Factor(scope, logs - logs.max()) for scope, logs in factors], plan)
        if log_total(left, sizes, by_maximum).min() > LOG_TINY:
            return left
    return eliminate(factors, plan, by_sum)


def _watching(gauge: DiscreteGauge, cases: float | None, candidates: Subset) -> Generator[Pause, None, _Singles | None]:
    """All the discrete candidates; or, if that is too slow, those that can take the answer's probability lowest."""
    solution, nodes = gauge.solution, tuple(filter(gauge.solution.network.is_discrete, candidates))
    if solution.possible is None:
        return None
    lowest: dict[Subset, Interval] = {}
    while nodes:
        singles = _Singles(solution, cases, nodes)
        if singles.floats <= min(room(), VERDICT_WORK / VERDICT_DRAWS):
            return singles
        if not lowest:
            with suppress(TooLarge):
                for spans in gauge.spanning([(name,) for name in nodes]):
                    lowest |= spans
                    yield Pause()
        nodes = tuple(sorted(nodes, key=lambda name: lowest.get((name,), (1.0, 1.0))))[: len(nodes) // 2]
        yield Pause()
    return None


def _batches(count: int, floats: int) -> Iterator[int]:
    size = max(1, min(room(), BATCH_FLOATS) // floats)
    return (min(size, count - start) for start in range(0, count, size))


def _log_dirichlet(shapes: Array, count: int, rng: np.random.Generator) -> Array:
    """(*rows, state, draw). Gamma(a) is drawn as Gamma(a + 1) × U^(1/a), whose log does not underflow for a small a."""
    shapes, size = shapes[..., None], (*shapes.shape, count)
    with np.errstate(divide="ignore"):
        logs = np.log(rng.standard_gamma(shapes + 1, size)) - rng.standard_exponential(size) / shapes
    logs -= logs.max(axis=-2, keepdims=True)
    return np.asarray(logs - np.log(np.exp(logs).sum(axis=-2, keepdims=True)))
