"""A heuristic for the paper's open problem: the set of at most k nodes with the lowest strength, or the highest gain.

One elimination tree measures every way to add two nodes to a given set. So the search takes the best sets that it
knows, drops up to two members, and adds the best two. When no such move is left it tries all the other starting
sets, which makes it exhaustive if it is given the time.
"""

import heapq
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, combinations

from mapind_core.stability.gauge import Gauge
from mapind_core.stability.row import Order, Row, Subset
from mapind_core.stability.scan import count_subsets

Lead = tuple[tuple[float, ...], Subset]  # a starting set, after the rank of the set that suggested it

LEADS = 8  # of the sets that one move measures, this many of the best are followed up
MOST_POOLED = 150  # one move pairs at most this many nodes: those that did best alone


@dataclass(frozen=True)
class WeakestSet:
    best: Row | None  # None if there is no candidate, or none was measured in time
    measured: int  # sets; one that was reached twice counts twice
    progress: float  # the share of all starting sets that were tried
    exhaustive: bool  # every set was measured, so `best` is the true best

    def _repr_html_(self) -> str:
        reach = "That is all of them." if self.exhaustive else "One that was not may be weaker."
        return f"{self.best._repr_html_() if self.best else ''}<p>Sets measured: {self.measured:,}. {reach}</p>"


def seeking(gauge: Gauge, max_size: int, order: Order) -> Iterator[WeakestSet]:
    """Seek the first set by `order` with a local search, and yield ever better results in short steps."""
    candidates, singles = gauge.candidates, list[Row]()
    best, measured = None, 0
    for part in gauge.measuring([(name,) for name in candidates]):
        singles += part
        best, measured = min(singles, key=order, default=None), len(singles)
        yield WeakestSet(best, measured, 0.0, False)
    chosen = {row.nodes[0] for row in sorted(singles, key=order)[:MOST_POOLED]}
    pool = tuple(name for name in candidates if name in chosen)
    largest = min(max_size, len(pool)) - 2
    starts = 1 + count_subsets(len(pool), largest)
    leads: list[Lead] = []
    asked = len(candidates)  # A survey's gauge leaves out the sets that are too large, so fewer may be measured.
    for tried, start in enumerate(_starts(pool, largest, leads)):
        others = [name for name in pool if name not in start]
        subsets = [start + pair for pair in combinations(others, 2)]
        asked += len(subsets)
        for part in gauge.measuring(subsets):
            leaders = heapq.nsmallest(LEADS, part, key=order)
            for row in leaders:
                members = tuple(name for name in pool if name in row.nodes)
                for size in range(max(1, len(members) - 2), min(len(members), largest) + 1):
                    for kept in combinations(members, size):
                        heapq.heappush(leads, (order(row), kept))
            best, measured = min([best, *leaders] if best else leaders, key=order, default=None), measured + len(part)
            yield WeakestSet(best, measured, tried / starts, False)
    yield WeakestSet(best, measured, 1.0, measured == asked and (max_size == 1 or len(pool) == len(candidates)))


def _starts(pool: Subset, largest: int, leads: list[Lead]) -> Iterator[Subset]:
    """Each set of at most `largest` nodes, once. Those that the caller puts on the heap `leads` go first."""
    seen: set[Subset] = set()
    for fallback in chain.from_iterable(combinations(pool, size) for size in range(largest + 1)):
        while fallback not in seen:
            start = heapq.heappop(leads)[1] if leads else fallback
            if start not in seen:
                seen.add(start)
                yield start
