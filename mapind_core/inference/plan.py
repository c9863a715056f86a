"""The order in which to eliminate nodes, and what that will cost, before anything is allocated."""

import heapq
import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, TypeVar

from mapind_core.base.limits import room
from mapind_core.base.work import check_time
from mapind_core.inference.factors import BATCH

Neighbours = dict[str, set[str]]
Score = Callable[[str, Neighbours, Mapping[str, int]], float]

WORTH_REPLANNING = 1_000_000  # entries: below this, a second order takes longer to find than it can save
HOPELESS_DEGREE = 40  # no table over so many nodes fits, so scoring one would be wasted time
STEP = 3e7  # entries worked on in about a quarter of a second


@dataclass(frozen=True)
class EliminationPlan:
    """Eliminating a node makes one table, over its clique: the node, then its separator in order of elimination."""

    cliques: dict[str, tuple[str, ...]]  # in order of elimination
    entries: dict[str, int]  # of each clique's table
    total: int
    peak: int  # the most floats held at once, if no table is kept

    @cached_property
    def maximal_cliques(self) -> list[tuple[tuple[str, ...], int]]:
        """Return the cliques that lie in no other, children first, each with how many of its first nodes it eliminates.

        A node whose clique is just a child's separator can go together with that child, from the same table.
        """
        found = []
        absorbing: dict[str, tuple[str, ...]] = {}  # for such a node, the maximal clique that it goes with
        for name, clique in self.cliques.items():
            whole, separator = absorbing.pop(name, clique), clique[1:]
            if separator and self.cliques.get(separator[0]) == separator and separator[0] not in absorbing:
                absorbing[separator[0]] = whole
            else:
                found.append((whole, len(whole) - len(separator)))
        return found


def make_plan(scopes: Iterable[Sequence[str]], sizes: Mapping[str, int], keep: Collection[str] = ()) -> EliminationPlan:
    """Find a cheap order in which to eliminate all nodes but `keep`, by the min-fill and min-weight heuristics."""
    graph: Neighbours = {}
    for scope in scopes:
        for name in scope:
            graph.setdefault(name, set()).update(scope)
    graph.pop(BATCH, None)
    for name, neighbours in graph.items():
        neighbours -= {name, BATCH}
    best = _greedy(graph, sizes, keep, _fill)
    for score in (_weighted_fill, _weight):
        if best.total > WORTH_REPLANNING:
            best = min(best, _greedy(graph, sizes, keep, score), key=lambda plan: plan.total)
    return best


def _greedy(start: Neighbours, sizes: Mapping[str, int], keep: Collection[str], score: Score) -> EliminationPlan:
    """Always eliminate the node of lowest score. A score is zero exactly when eliminating the node adds no edge."""
    graph = {name: set(neighbours) for name, neighbours in start.items()}

    def key(name: str) -> tuple[float, int, str]:
        degree = len(graph[name])
        if degree >= HOPELESS_DEGREE:
            return math.inf, degree, name
        return (score(name, graph, sizes) if degree > 1 else 0), degree, name

    keys = {name: key(name) for name in graph if name not in keep}
    heap = sorted(keys.values())
    separators: dict[str, set[str]] = {}
    changed: set[str] = set()
    while keys:
        # A node that adds no edge can go at once, so the scores are brought up to date only when none is left.
        if not heap or heap[0][0] > 0:
            check_time()
            for other in keys.keys() & changed:
                keys[other] = key(other)
                heapq.heappush(heap, keys[other])
            changed.clear()
        popped = heapq.heappop(heap)
        cost, _, name = popped
        if keys.get(name) is not popped:  # The node has gone, or has been scored again since.
            continue
        del keys[name]
        separators[name] = separator = graph.pop(name)
        if len(separator) >= HOPELESS_DEGREE:
            return EliminationPlan({}, {}, total=2 ** len(separator), peak=2 ** len(separator))
        changed |= separator
        for neighbour in separator:
            graph[neighbour].remove(name)
            if cost > 0:
                for other in separator - graph[neighbour] - {neighbour}:
                    changed |= graph[neighbour] & graph[other]
                    graph[neighbour].add(other)
    return _costed(separators, [*separators, *graph], sizes)


def _costed(separators: Neighbours, order: list[str], sizes: Mapping[str, int]) -> EliminationPlan:
    rank = {name: number for number, name in enumerate(order)}
    cliques = {name: (name, *sorted(separator, key=rank.__getitem__)) for name, separator in separators.items()}
    entries = {name: math.prod([sizes[member] for member in clique]) for name, clique in cliques.items()}
    messages = sum([count // sizes[name] for name, count in entries.items()])
    return EliminationPlan(cliques, entries, sum(entries.values()), 3 * max(entries.values(), default=0) + messages)


def _fill(name: str, graph: Neighbours, sizes: Mapping[str, int]) -> float:
    """Twice the number of edges that eliminating the node would add between its neighbours."""
    around = graph[name]
    return sum([len(around - graph[other]) for other in around]) - len(around)


def _weighted_fill(name: str, graph: Neighbours, sizes: Mapping[str, int]) -> float:
    """Those edges, each weighted by the numbers of states at its ends."""
    around = graph[name]
    return sum([sizes[a] * sizes[b] for a in around for b in around - graph[a] if a != b]) / sizes[name]


def _weight(name: str, graph: Neighbours, sizes: Mapping[str, int]) -> float:
    """The size of the table that eliminating the node would make, unless it adds no edge."""
    if _fill(name, graph, sizes) == 0:
        return 0
    return math.prod([sizes[other] for other in graph[name]]) * sizes[name]


class Divisible(Protocol):
    @property
    def work(self) -> float:
        """Return the number of entries worked on, as a measure of time."""

    @property
    def floats(self) -> float:
        """Return the most floats held at once."""


Item = TypeVar("Item")
J = TypeVar("J", bound=Divisible)


def in_parts(
    items: list[Item], prepare: Callable[[list[Item]], J], halve: Callable[[list[Item]], list[list[Item]]]
) -> Iterator[tuple[list[Item], J]]:
    """Split one job over many items until each part fits, and further while that costs little or saves time.

    Splitting can save time because a part needs only its own nodes' ancestors. A single item may still not fit.
    """
    waiting = [(items, prepare(items))]
    while waiting:
        part, job = waiting.pop()
        fits = job.floats <= room()
        if len(part) > 1 and (not fits or job.work > STEP):
            halves = [(half, prepare(half)) for half in halve(part)]
            if not fits or sum(half.work for _, half in halves) < 1.3 * job.work:
                waiting += reversed(halves)
                continue
        yield part, job


def halves(items: list[Item]) -> list[list[Item]]:
    """Split a list in the middle."""
    return [items[: len(items) // 2], items[len(items) // 2 :]]
