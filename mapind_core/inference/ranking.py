"""The most probable assignments of the hypothesis nodes: the best, its ties, and the runners-up.

A few nodes are ranked from their table. Many are ranked without one: the other nodes are summed out, the hypothesis
is eliminated by maximum, and assignments are read back best first.
"""

import heapq
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice, takewhile

import numpy as np

from mapind_core.base.limits import require_room
from mapind_core.inference.elimination import Conditionals, by_maximum, clique_tables, eliminate, log_total, reduced
from mapind_core.inference.factors import BATCH, Factor, Indices, batch_size, product, select
from mapind_core.inference.plan import make_plan
from mapind_core.inference.posterior import Posterior
from mapind_core.network.nodes import Array

TIE = 1e-5  # probabilities within this ratio of each other tie, because files round their numbers
LOG_TIE = math.log1p(-TIE)
MOST_TIES = 100
RUNNERS_UP = 5
MOST_PASSED = 200_000  # ties × nodes that are worth stepping through to reach the runners-up
MOST_LISTED = 2**14  # assignments of the hypothesis that are worth listing one by one

States = tuple[int, ...]  # an answer, as the index of each node's state
Assignment = dict[str, str]  # the same by names


@dataclass(frozen=True, eq=False)
class Ranking:
    best: States  # of all that tie for the top, the first in state order
    figure: float  # its probability, or for an option its value
    ties: list[States]
    runners_up: list[tuple[States, float]]
    possible: Indices | None  # (assignment, node): all that can happen, the best first; None if too many to list
    margin: float = 0.0  # For an option, a value within this of its own ties with it.

    @property
    def answers(self) -> list[States]:
        """The best, its ties and its runners-up, in that order."""
        return [self.best, *self.ties, *(states for states, _ in self.runners_up)]

    @property
    def unrivalled(self) -> bool:
        """Whether no other answer is possible."""
        return not self.ties and not self.runners_up


def rank(posterior: Posterior, hypothesis: Sequence[str], weights: Sequence[Factor] = ()) -> Ranking:
    """Rank the assignments by P(h | e) times the product of `weights`. The figures in the result are those products."""
    if _few([posterior.network.sizes[name] for name in hypothesis]):
        return _from_table(posterior.log_table(hypothesis) + product(weights, tuple(hypothesis)))
    return _by_search(posterior, hypothesis, weights)


def best_of_each(factors: Sequence[Factor], sizes: Mapping[str, int], hypothesis: Sequence[str]) -> Indices:
    """Return the best assignment in each case, as (case, node), from factors over the hypothesis and BATCH."""
    shape, cases = [sizes[name] for name in hypothesis], batch_size(factors)
    if _few(shape):
        require_room(2 * math.prod(shape) * cases, "Finding the new explanations")
        logs = product(factors, (*hypothesis, BATCH)).reshape(-1, cases)
        return np.array(np.unravel_index((logs >= logs.max(axis=0) + LOG_TIE).argmax(axis=0), shape)).T
    solved = _Maximised(factors, sizes)
    states = {BATCH: np.arange(cases)}
    for name, clique in reversed(solved.plan.cliques.items()):
        losses = np.broadcast_to(solved.losses[name], (*solved.losses[name].shape[:-1], cases))
        states[name] = np.moveaxis(losses, 0, -1)[tuple(states[other] for other in (*clique[1:], BATCH))].argmax(axis=1)
    return np.array([states[name] for name in hypothesis]).T


def _few(shape: Sequence[int]) -> bool:
    """A node with one state adds no assignment, but it does take an axis, and an array has room for only 64."""
    return math.prod(max(size, 2) for size in shape) <= MOST_LISTED


def _from_table(table: Array) -> Ranking:
    logs = table.ravel()
    tied = logs >= logs.max() + LOG_TIE
    # The ties come first, in state order, and then the rest by falling probability.
    order = np.argsort(np.where(tied, -np.inf, -logs), kind="stable")[: np.count_nonzero(logs > -np.inf)]
    possible = np.array(np.unravel_index(order, table.shape)).T
    ties = np.count_nonzero(tied)
    top = [tuple(states) for states in possible[: min(ties, MOST_TIES + 1)].tolist()]
    rest = [tuple(states) for states in possible[ties : ties + RUNNERS_UP].tolist()]
    return Ranking(top[0], math.exp(table[top[0]]), top[1:], [(h, math.exp(table[h])) for h in rest], possible)


class _Maximised:
    """Factors eliminated by maximum. An assignment's log value is `top` plus its entry in each conditional."""

    def __init__(self, factors: Sequence[Factor], sizes: Mapping[str, int]) -> None:
        self.plan = make_plan([factor.scope for factor in factors], sizes)
        floats = (2 * self.plan.total + self.plan.peak) * batch_size(factors)
        require_room(floats, "Finding the most probable explanation")
        self.losses: Conditionals = {}
        self.top = _total(eliminate(factors, self.plan, by_maximum, self.losses))

    def best_first(self) -> Iterator[tuple[dict[str, int], float]]:
        """Every possible assignment with its log value, the best first, by Lawler's method as in Nilsson's k-best.

        An entry of the heap copies an earlier assignment up to some node, and takes another state there. It is
        completed with the best state of each later node, which loses nothing more.
        """
        cliques = list(self.plan.cliques.values())[::-1]
        serial = count()
        heap: list[tuple[float, int, list[int], int, list[int]]] = [(-self.top, next(serial), [], 0, [])]
        while heap:
            cost, _, earlier, shared, departure = heapq.heappop(heap)
            path = earlier[:shared] + departure
            states = {clique[0]: state for clique, state in zip(cliques, path, strict=False)}
            for name, *separator in cliques[len(path) :]:
                table = self.losses[name].swapaxes(0, -1)[0]  # (*separator, state), of the only case
                losses = table[tuple([states[other] for other in separator])].tolist()
                states[name] = losses.index(0)
                for state, loss in enumerate(losses):
                    if state != states[name] and loss > -math.inf:
                        heapq.heappush(heap, (cost - loss, next(serial), path, len(path), [state]))
                path.append(states[name])
            yield states, -cost

    def best_through(self) -> Iterator[tuple[str, Array]]:
        """For each entry of each clique, the best log value of an assignment that agrees with it."""
        for name, table in clique_tables(self.plan, self.losses, np.add, np.max):
            yield name, table + self.top


def _by_search(posterior: Posterior, hypothesis: Sequence[str], weights: Sequence[Factor]) -> Ranking:
    sizes = posterior.network.sizes
    factors = reduced(posterior.factors(hypothesis), sizes, set(hypothesis))
    log_evidence = float(log_total(factors, sizes)[0])
    factors += weights
    solved = _Maximised(factors, sizes)
    floor = solved.top + LOG_TIE
    most = MOST_TIES + 2 + MOST_PASSED // len(hypothesis)
    found = list(islice(takewhile(lambda item: item[1] >= floor, solved.best_first()), most))
    if len(found) < most:
        rest = list(islice(solved.best_first(), len(found), len(found) + RUNNERS_UP))
    else:  # There are too many ties to pass them one by one.
        found.append(_first_tie(factors, sizes, hypothesis, floor))
        rest = _past_the_ties(factors, sizes, solved)
    ties = {tuple(states[name] for name in hypothesis): value for states, value in found}
    best, *others = sorted(ties)
    runners_up = [(tuple(states[name] for name in hypothesis), math.exp(v - log_evidence)) for states, v in rest]
    return Ranking(best, math.exp(ties[best] - log_evidence), others[:MOST_TIES], runners_up, None)


def _first_tie(
    factors: list[Factor], sizes: Mapping[str, int], hypothesis: Sequence[str], floor: float
) -> tuple[dict[str, int], float]:
    """Fix each node in turn at its first state that some tie still has."""
    fixed: dict[str, int] = {}
    while True:
        options = {
            name: np.flatnonzero(table.reshape(len(table), -1).max(axis=1) >= floor).tolist()
            for name, table in _Maximised(factors, sizes).best_through()
        }
        firsts = {name: states[0] for name, states in options.items()}
        if (value := _total(select(factors, firsts))) >= floor:
            return fixed | firsts, value
        chosen = next(name for name in hypothesis if len(options.get(name, ())) > 1)
        settled = {name: firsts[name] for name in options if len(options[name]) == 1 or name == chosen}
        factors, fixed = select(factors, settled), fixed | settled


def _past_the_ties(
    factors: list[Factor], sizes: Mapping[str, int], solved: _Maximised
) -> list[tuple[dict[str, int], float]]:
    """The runners-up, found without listing the ties.

    A runner-up has some clique entry that no tie has. So the best such entries are fixed in turn, and the search goes
    on from each. This misses an assignment that falls short of the ties only because several small losses add up.
    """
    floor = solved.top + LOG_TIE
    exits = []
    for name, table in solved.best_through():
        values = np.where((table < floor) & (table.max(axis=0) >= floor), table, -np.inf)[..., 0]
        for flat in np.argsort(-values, axis=None, kind="stable")[:RUNNERS_UP]:
            entry = dict(zip(solved.plan.cliques[name], map(int, np.unravel_index(flat, values.shape)), strict=True))
            exits.append((float(values.flat[flat]), entry))
    found = {}
    for best_value, entry in heapq.nlargest(RUNNERS_UP, exits, key=lambda item: item[0]):
        if best_value > -math.inf:
            for states, value in islice(_Maximised(select(factors, entry), sizes).best_first(), RUNNERS_UP):
                found[frozenset((states | entry).items())] = (states | entry, value)
    return heapq.nlargest(RUNNERS_UP, found.values(), key=lambda item: item[1])


def _total(factors: Sequence[Factor]) -> float:
    return float(product(factors, (BATCH,))[0])
