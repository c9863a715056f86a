"""A network's numbers from rows with gaps, by expectation maximisation (EM).

Each round shares a row among the states that its gaps may hide, by the numbers so far, and then fits the numbers to
those shares. Unlike leaving such rows out, that is fair when whether a value is missing depends on the known ones. A
hidden node is a discrete one that is a gap in every row.

A gap with nothing known below it says nothing of its node, and is not filled in. A gap among numbers is filled with a
Gaussian (see `linked`), unless the node or a continuous ancestor has no values at all: nothing would fix its scale.
"""

import math
from collections.abc import Generator, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from mapind_core.base.errors import MapindError
from mapind_core.base.limits import EM_ROUNDS, EM_SETTLED, EM_STARTS, EM_TRIAL_ROUNDS, GIBBS_BURN_IN, GIBBS_ROUNDS
from mapind_core.base.work import Pause, Work
from mapind_core.data.learning.dataset import Dataset
from mapind_core.data.learning.expectation import GAP, Exact, Gaps, Sampled
from mapind_core.data.learning.families import Arrays, Family, LineFamily, TableFamily
from mapind_core.data.learning.linked import linked_lines
from mapind_core.data.tables.pacing import portion
from mapind_core.inference.factors import Mask
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array, ContinuousNode, DiscreteNode, Node

AS_GOOD = 3.0  # Fits whose log likelihoods are this close are not told apart by the data.


@dataclass(frozen=True)
class Fit:
    nodes: dict[str, Node]  # those that the table says something of
    hidden: tuple[str, ...]  # those of them that are never known
    borrowing: dict[str, int]  # see `LineFamily.borrowing`
    sampled: bool  # whether the gaps were drawn at random, which makes the numbers estimates of EM's
    settled: bool  # False if EM ran out of rounds


@dataclass(frozen=True, eq=False)
class _Run:
    """Where EM came to from one start."""

    tallies: Arrays
    score: float = 0.0
    settled: bool = True


def fitting(data: Dataset, network: Network, smoothing: float) -> Work[Fit]:
    """Fit the network's numbers. `smoothing` is added to each count, so that an unseen combination stays possible."""
    values, times = _distinct(data, network)
    known = {name: ~np.isnan(column) for name, column in values.items()}
    counted = {name: rows for name, rows in _counted(network, known).items() if rows.any()}
    hidden = tuple(name for name in network.nodes if name in counted and not known[name].any())
    families: dict[str, Family] = {}
    for node in network:
        has_values = all(known[name].any() for name in (node.name, *node.parents))
        if isinstance(node, ContinuousNode) and (node.name in counted or has_values):
            recorded = np.all([known[name] for name in (node.name, *node.continuous_parents)], axis=0)
            _check_rows(data, node, int(times @ (recorded & counted[node.name])) if node.name in counted else 0)
            families[node.name] = LineFamily(node, network.sizes, counted[node.name], values, times)
        elif isinstance(node, DiscreteNode) and node.name in counted:
            anchored = node.entered and not {node.name, *node.parents}.isdisjoint(hidden)
            families[node.name] = TableFamily(node, network.sizes, counted[node.name], smoothing, anchored)
        yield Pause()
    states = {name: np.nan_to_num(values[name], nan=GAP).astype(np.intp) for name in network.sizes if name in families}
    uncertain = np.zeros(len(times), bool)
    for name in states:
        uncertain |= counted[name] & ~known[name]
    linked = linked_lines(families)
    for group in linked:
        uncertain |= group.gaps.any(axis=0)
    gaps = Gaps(families, linked, network.sizes, states, times, np.flatnonzero(uncertain))
    recorded_tallies = _known_tallies(gaps, np.ones(len(times), bool))
    run, sampled = _Run(_known_tallies(gaps, ~uncertain) if uncertain.any() else recorded_tallies), False
    if uncertain.any():
        rng, exact = np.random.default_rng(0), Exact(gaps)
        starts = list(_starts(families, recorded_tallies, hidden, rng))
        if sampled := not exact.affordable:
            run = yield from _sampling(Sampled(gaps, rng), run.tallies, starts[0])
        else:
            run = yield from _best(exact, run.tallies, starts)
    nodes, borrowing = dict[str, Node](), {}
    for name, family in families.items():
        tally = run.tallies[name]
        if isinstance(family, LineFamily):
            nodes[name], borrowing[name] = family.fitted(tally), family.borrowing(tally)
        else:
            nodes[name] = family.fitted(tally, recorded_tallies[name])
    yield Fit(nodes, hidden, borrowing, sampled, run.settled)


def _distinct(data: Dataset, network: Network) -> tuple[dict[str, Array], Array]:
    """Each node's values in the distinct rows, and how many cases each stands for. Their order is fixed."""
    names = [name for name in network.nodes if name in data.values]
    columns = np.nan_to_num([data.values[name] for name in names], nan=np.inf)  # NaN would differ from itself.
    order = np.lexsort(columns)
    order = order[data.cases[order] > 0]
    columns = columns[:, order]
    firsts = np.flatnonzero(np.r_[True, (columns[:, 1:] != columns[:, :-1]).any(axis=0)])
    columns = np.where(np.isinf(columns), np.nan, columns)[:, firsts]
    values = dict.fromkeys(network.nodes, np.full(len(firsts), np.nan)) | dict(zip(names, columns, strict=True))
    return values, np.add.reduceat(data.cases[order], firsts, dtype=float)


def _counted(network: Network, known: Mapping[str, Mask]) -> dict[str, Mask]:
    """For each node, the rows that say something of its numbers."""
    unfilled = set[str]()  # the continuous nodes whose gaps stay gaps
    for node in map(network.__getitem__, network.order):
        if isinstance(node, ContinuousNode) and (not known[node.name].any() or unfilled.intersection(node.parents)):
            unfilled.add(node.name)
    counted = dict[str, Mask]()
    for name in reversed(network.order):
        if name in unfilled:
            counted[name] = np.all([known[member] for member in (name, *network[name].parents)], axis=0)
        else:
            counted[name] = np.any([known[name], *map(counted.__getitem__, network.graph.successors(name))], axis=0)
    return counted


def _check_rows(data: Dataset, node: ContinuousNode, rows: int) -> None:
    if rows < (least := len(node.continuous_parents) + 2):
        raise MapindError(
            "Fitting ",
            data.mention(node.name),
            f" takes at least {least} rows in which ",
            data.mention(*node.parents, node.name),
            f" are all known, and the table has {rows}.",
        )


def _known_tallies(gaps: Gaps, among: Mask) -> Arrays:
    """Each family's tally of those of these rows in which all its values are known."""
    tallies = {}
    for name, family in gaps.families.items():
        known = np.all([among, *(gaps.states[node] != GAP for node in family.scope)], axis=0)
        rows = np.flatnonzero(known & ~family.gaps.any(axis=0) if isinstance(family, LineFamily) else known)
        cells = family.cells({node: gaps.states[node][rows] for node in family.scope})
        tallies[name] = family.tally(cells, rows, gaps.times[rows])
    return tallies


def _starts(
    families: Mapping[str, Family], recorded: Arrays, hidden: tuple[str, ...], rng: np.random.Generator
) -> Iterator[Arrays]:
    """A family starts from the rows where it is known. One with a hidden node has none, and several starts are tried.

    The first has the present numbers, if they were entered. The others are random, since EM never leaves a start in
    which a hidden node's states are all alike.
    """
    plain = _numbers(families, recorded)
    unseen = {name: family for name, family in families.items() if not set(family.scope).isdisjoint(hidden)}
    yield plain | {
        name: family.present if family.node.entered else family.guess(rng) for name, family in unseen.items()
    }
    for _ in range(EM_STARTS - 1 if hidden else 0):
        yield plain | {name: family.guess(rng) for name, family in unseen.items()}


def _best(exact: Exact, certain: Arrays, starts: list[Arrays]) -> Generator[Pause, None, _Run]:
    """Several starts each get a short trial. The first and the most promising are then run to their end."""
    families = exact.gaps.families
    if len(starts) == 1:
        return (yield from portion(_rounds(exact, certain, starts[0], EM_ROUNDS), 0, 1))
    runs, share = list[_Run](), 1 / (len(starts) + 2)
    for done, start in enumerate(starts):
        trial = _rounds(exact, certain, start, EM_TRIAL_ROUNDS)
        runs.append((yield from portion(trial, done * share, (done + 1) * share)))
    ended = []
    for done, run in enumerate(dict.fromkeys([runs[0], _preferred(families, runs)]), len(starts)):
        rest = _rounds(exact, certain, _numbers(families, run.tallies), EM_ROUNDS)
        ended.append((yield from portion(rest, done * share, (done + 1) * share)))
    return _preferred(families, ended)


def _preferred(families: Mapping[str, Family], runs: list[_Run]) -> _Run:
    """Of the best fits, the nearest to the numbers that were entered, so that hidden states keep their meaning."""
    entered = {name: family for name, family in families.items() if family.node.entered}
    best = max(run.score for run in runs)

    def rank(run: _Run) -> tuple[float, float]:
        return sum(family.change(run.tallies[name]) for name, family in entered.items()), -run.score

    return min((run for run in runs if run.score >= best - AS_GOOD), key=rank)


def _rounds(exact: Exact, certain: Arrays, numbers: Arrays, most: int) -> Work[_Run]:
    """`certain` has the tallies of the rows that need no E-step."""
    families, before = exact.gaps.families, -math.inf
    for _ in range(most):
        expected, score = yield from exact.expecting(numbers)
        score += sum(family.score(numbers[name], certain[name]) for name, family in families.items())
        tallies = {name: certain[name] + expected[name] for name in families}
        if (rise := abs(score - before)) < EM_SETTLED:
            break
        numbers, before = _numbers(families, tallies), score
        yield Pause(max(0, math.log(1000 / min(rise, 1000)) / math.log(1000 / EM_SETTLED)))  # Rises shrink steadily.
    yield _Run(tallies, score, rise < EM_SETTLED)


def _sampling(sampled: Sampled, certain: Arrays, numbers: Arrays) -> Generator[Pause, None, _Run]:
    """Stochastic EM. After the burn-in, the tallies are the mean of all the draws."""
    tallies = certain
    for done in range(GIBBS_ROUNDS):
        drawn, share = (yield from sampled.expecting(numbers)), 1 / max(1, done + 1 - GIBBS_BURN_IN)
        tallies = {name: (1 - share) * tallies[name] + share * (certain[name] + drawn[name]) for name in certain}
        numbers = _numbers(sampled.families, tallies)
        yield Pause((done + 1) / GIBBS_ROUNDS)
    return _Run(tallies)


def _numbers(families: Mapping[str, Family], tallies: Arrays) -> Arrays:
    """The M-step."""
    return {name: family.numbers(tallies[name]) for name, family in families.items()}
