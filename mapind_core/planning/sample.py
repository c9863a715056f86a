"""The outlook for continuous tests: weighted draws of every test from the posterior, with the values cut into ranges.

Screening turns on two rare things: the state that is sought, and a false alarm. So the draws are stratified, each
assignment of a small hypothesis getting its own, which keeps its probability exact. Within them, importance sampling
favours rare states and readings far out in a tail. Each standard normal z behind the readings is drawn from

    q(z) = (1 − ε) φ(z) + ε φ(z / WIDENING) / WIDENING

and multiplies the draw's weight by φ(z) / q(z).
"""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from mapind_core.base.limits import require_room, room
from mapind_core.base.work import Pause, Work
from mapind_core.inference.continuous.conditioning import Group, groups
from mapind_core.inference.continuous.filtering import condition, floats_to_condition
from mapind_core.inference.factors import Indices
from mapind_core.inference.objectives import top_and_rest
from mapind_core.inference.posterior import Posterior
from mapind_core.network.findings import Evidence
from mapind_core.network.nodes import Array
from mapind_core.planning.choosing import Path, View
from mapind_core.planning.cutting import cuts
from mapind_core.planning.looking import FEW_ASSIGNMENTS, Lookahead
from mapind_core.stability.averaging import batches
from mapind_core.stability.importance import Proposal
from mapind_core.stability.row import Subset
from mapind_core.stability.solution import Solution

MOST_DRAWS, LEAST_DRAWS = 2**17, 2**11
SAMPLE_FLOATS = 2**24
DRAWING_WORK = 2e9  # floats worked on to draw the continuous nodes
STANDARD_ERRORS = 4  # The best of many cuts and tests can gain nearly this many by the luck of the draw.
WIDENING = 3.0  # times the standard deviation, for a draw that explores the tails
WIDENED = 1.5  # of a draw's normals, on average. With more, the weights would vary too much
FEW_DRAWS = 50  # A loss below the stakes of this many of the heaviest draws turns on the tails.
COMMON = 0.25  # An assignment with this share of the chance or of the stakes has rare outcomes that matter.
PRODUCT_SPEED = 50  # entries of a matrix product that take as long as one of any other work


@dataclass(frozen=True, eq=False)
class Sample:
    answers: Indices  # (answer, hypothesis node): h*, and the commonest other assignments
    truths: Indices  # (draw,): the number of the right answer, or one past the last for any other assignment
    chances: Array  # (draw,), summing to one
    stakes: Array  # (draw,): the chance times w(h)
    outcomes: dict[str, Indices]  # for each test, as (draw,)
    values: dict[str, Array]  # the same for each continuous test, before it was cut
    cuts: dict[str, Array]
    sizes: dict[str, int]

    def look(self, paths: Sequence[Path], tests: Sequence[str], pairs: bool) -> Lookahead:
        return _ByCounting(self, paths, tests, pairs)

    @property
    def turns_on_tails(self) -> bool:
        """Return whether the whole loss is worth so few draws that false alarms show only in the widened ones."""
        return bool(self.stakes[self.truths > 0].sum() < FEW_DRAWS * self.stakes.max())

    def following(self, path: Path) -> Indices:
        """Return the draws that agree with a path."""
        draws = np.arange(len(self.truths))
        for name, outcome in path:
            draws = draws[self.outcomes[name][draws] == outcome]
        return draws

    def counted(self, draws: Indices, test: str, weights: Array) -> Array:
        """Return the sum of the weights of some draws, as (truth, outcome)."""
        size = self.sizes[test]
        cells = self.truths[draws] * size + self.outcomes[test][draws]
        sums = np.bincount(cells, weights[draws], (len(self.answers) + 1) * size)
        return np.asarray(sums, float).reshape(-1, size)


class _ByCounting:
    def __init__(self, sample: Sample, paths: Sequence[Path], tests: Sequence[str], pairs: bool) -> None:
        self.sample, self.paths, self.tests, self.pairs = sample, paths, tests, pairs
        self.starts = np.cumsum([0, 1, *(sample.sizes[name] for name in tests)])
        self.rows, draws = int(self.starts[-1]), len(sample.truths)
        cells = (len(sample.answers) + 1) * self.rows * (self.rows if pairs else 1)
        passes = len({tuple(name for name, _ in path) for path in paths})  # Paths of the same tests share the draws.
        each = 3 * len(tests) + (self.rows + self.rows**2 / PRODUCT_SPEED if pairs else 0)
        self.floats = 8 * cells
        self.work = passes * draws * each + len(paths) * (draws + 4 * cells)

    def views(self) -> Work[View]:
        sample = self.sample
        for path in self.paths:
            draws = sample.following(path)
            joint = self._singles(draws, sample.chances)
            stakes = self._singles(draws, sample.stakes)
            noise = _noise(stakes, self._singles(draws, sample.stakes**2))
            weighted = (yield from self._pairs(draws)) if self.pairs else stakes[..., None]
            loss = top_and_rest(weighted[:-1])[1] + weighted[-1]
            chance = joint.sum(axis=0)
            yield View([path], self.tests, self.starts[:-1], chance[None], loss[None], noise[None], joint[:, None])

    def _singles(self, draws: Indices, weights: Array) -> Array:
        tables = [self.sample.counted(draws, name, weights) for name in self.tests]
        return np.hstack([tables[0].sum(axis=1, keepdims=True), *tables])

    def _pairs(self, draws: Indices) -> Generator[Pause, None, Array]:
        sample = self.sample
        table = np.zeros((len(sample.answers) + 1, self.rows, self.rows))
        for truth in np.unique(sample.truths[draws]):
            own = draws[sample.truths[draws] == truth]
            for part in batches(len(own), self.rows):
                some = own[part]
                seen, roots = np.zeros((self.rows, len(some))), np.sqrt(sample.stakes[some])
                seen[0] = roots
                for name, start in zip(self.tests, self.starts[1:], strict=False):
                    seen[start + sample.outcomes[name][some], np.arange(len(some))] = roots
                table[truth] += seen @ seen.T
                yield Pause()
        return table


def _noise(stakes: Array, squares: Array) -> Array:
    """`View.noise`, from the sums of the draws' stakes w and of their squares, each as (truth, row).

    A loss L that is summed from draws has a variance of about L Σw² / Σw. The sums are over the draws that stopping
    would answer wrongly, since a further test can save no others. It can also lose some of the right answer's draws,
    but no more than it saves, so those count as if their stakes were scaled down to the same sum.
    """
    wrong = np.arange(len(stakes))[:, None] != stakes[:-1].argmax(axis=0)
    loss, right = stakes.sum(axis=0, where=wrong), stakes.sum(axis=0, where=~wrong)
    scale = np.where(wrong, 1, loss / np.maximum(right, loss).clip(math.ulp(0)))
    return np.asarray(STANDARD_ERRORS * np.sqrt((squares * scale**2).sum(axis=0) / loss.clip(math.ulp(0))))


def sampling(solution: Solution, tests: Subset) -> Generator[Pause, None, Sample]:
    """Draw the sample. It is seeded, so the same question gives the same plan."""
    network, rng = solution.network, np.random.default_rng(0)
    continuous = {name for name in tests if not network.is_discrete(name)}
    coupled = [g for g in groups(network, solution.evidence, sorted(continuous)) if continuous & set(g.nodes)]
    parents = [name for group in coupled for name in group.discrete_parents]
    discrete = tuple(dict.fromkeys([*solution.hypothesis, *filter(network.is_discrete, tests), *parents]))
    each = 3 * len(network.nodes) + 16
    fitting = min(room(), SAMPLE_FLOATS) // each, DRAWING_WORK // sum(len(group.nodes) ** 2 for group in coupled)
    count = int(max(LEAST_DRAWS, min(MOST_DRAWS, *fitting)))
    require_room(count * each, "Sampling the continuous tests")

    outcomes, chances, strata = yield from _discrete_draws(solution, discrete, count, rng)
    assignments = np.column_stack([outcomes[name] for name in solution.hypothesis])
    answers, truths = _answers(solution, assignments)
    yield Pause()
    values: dict[str, Array] = {}
    normals = sum(name not in solution.evidence.values for group in coupled for name in group.nodes)
    weights, widened = chances.copy(), min(0.5, WIDENED / normals)
    for group in coupled:
        wanted = [name for name in group.nodes if name in continuous]
        drawn, ratios = yield from _continuous_draws(solution, group, wanted, outcomes, widened, rng)
        values |= drawn
        weights *= ratios
    chances = weights * (np.bincount(strata, chances) / np.bincount(strata, weights).clip(math.ulp(0)))[strata]
    stakes = solution.objective.scores(assignments, chances)
    edges = {}
    for name in values:
        edges[name] = cuts(values[name], truths, stakes, len(answers), len(values))
        outcomes[name] = np.searchsorted(edges[name], values[name], side="right")
        yield Pause()
    sizes = network.sizes | {name: len(edges[name]) + 1 for name in edges}
    return Sample(answers, truths, chances, stakes, outcomes, values, edges, sizes)


def _discrete_draws(
    solution: Solution, nodes: Subset, count: int, rng: np.random.Generator
) -> Generator[Pause, None, tuple[dict[str, Indices], Array, Indices]]:
    """The states of the nodes in each draw, its chance, and the number of its stratum."""
    network, hypothesis, possible = solution.network, solution.hypothesis, solution.possible
    if possible is None or len(possible) > FEW_ASSIGNMENTS:
        states, weights = Proposal.of(solution.posterior, nodes).sample(nodes, count, rng)
        return states, weights, np.zeros(count, np.intp)
    chances = solution.posterior.table(hypothesis)[*possible.T]
    stakes = solution.objective.scores(possible, chances)
    counts = (count * (chances + stakes / stakes.sum() + 1 / len(possible)) / 3).astype(np.intp)
    common = np.maximum(chances, stakes / stakes.sum()) >= COMMON
    parts, shares = [], []
    for number, assignment in enumerate(possible):
        findings = solution.evidence.findings | solution.objective.named(assignment)
        given = Posterior(network, Evidence.of(network, findings))
        watched = nodes[len(hypothesis) :] if common[number] else ()
        states, weights = Proposal.of(given, watched).sample(nodes, int(counts[number]), rng)
        parts.append(states)
        shares.append(chances[number] * weights)
        yield Pause()
    states = {name: np.concatenate([part[name] for part in parts]) for name in nodes}
    return states, np.concatenate(shares), np.repeat(np.arange(len(possible)), counts)


def _continuous_draws(
    solution: Solution,
    group: Group,
    wanted: list[str],
    states: dict[str, Indices],
    widened: float,
    rng: np.random.Generator,
) -> Generator[Pause, None, tuple[dict[str, Array], Array]]:
    """Values for the draws, and their weights. The group is conditioned once for each case of its discrete parents."""
    evidence, count = solution.evidence, len(states[solution.hypothesis[0]])
    first, case = _distinct([states[name] for name in group.discrete_parents], count)
    values, weights = np.empty((len(wanted), count)), np.empty(count)
    for cases in batches(len(first), floats_to_condition(1, len(group.nodes))):
        given = evidence.states | {name: states[name][first[cases]] for name in group.discrete_parents}
        normal, _ = condition(solution.network, group.nodes, evidence.values, given, len(first[cases]), wanted)
        draws = np.flatnonzero((cases.start <= case) & (case < cases.stop))
        for part in batches(len(draws), normal.root[0].size + len(wanted)):
            own = case[draws[part]] - cases.start
            noise, weights[draws[part]] = _heavy_tailed((len(own), normal.root.shape[2]), widened, rng)
            values[:, draws[part]] = (normal.mean[own] + np.matvec(normal.root[own], noise)).T
            yield Pause()
    return dict(zip(wanted, values, strict=True)), weights


def _heavy_tailed(shape: tuple[int, int], widened: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """Draws of z from q, with ε = `widened`, as (draw, normal), and each draw's weight Π φ(z) / q(z)."""
    noise = rng.standard_normal(shape) * np.where(rng.random(shape) < widened, WIDENING, 1)
    wide_to_plain = np.exp(noise**2 * (1 - WIDENING**-2) / 2) / WIDENING
    return noise, (1 / (1 - widened + widened * wide_to_plain)).prod(axis=1)


def _answers(solution: Solution, assignments: Indices) -> tuple[Indices, Indices]:
    """The answers that a plan may give, and each draw's number among them."""
    assignments = np.vstack([solution.best, assignments])
    first, kind = _distinct(list(assignments.T), len(assignments))
    counts = np.bincount(kind)
    counts[kind[0]] = len(kind) + 1
    kept = np.argsort(-counts, kind="stable")[:FEW_ASSIGNMENTS]
    number = np.full(len(first), len(kept))
    number[kept] = np.arange(len(kept))
    return assignments[first[kept]], number[kind[1:]]


def _distinct(columns: list[Indices], count: int) -> tuple[Indices, Indices]:
    """The first row of each kind, and each row's kind. It is far quicker than `np.unique` along an axis."""
    kind = np.zeros(count, np.int64)  # An index has only 32 bits in a browser.
    for column in columns:
        if kind.max() > 2**32:
            kind = np.unique(kind, return_inverse=True)[1].astype(np.int64)
        kind = kind * (column.max() + 1) + column
    _, first, kind = np.unique(kind, return_index=True, return_inverse=True)
    return first, kind
