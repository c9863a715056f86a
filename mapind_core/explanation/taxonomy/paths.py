"""The open paths between nodes: those along which one can say something about the other.

A path is open when no observed node passes it on, and each node where its arrows meet head to head (a collider) is
observed or has an observed descendant. There can be exponentially many, so only the shortest are listed.
"""

import heapq
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count

from mapind_core.network.digraph import Digraph
from mapind_core.network.graph import with_ancestors
from mapind_core.network.model import Network

MOST_PATHS = 8
MOST_STEPS = 200_000  # nodes of partial paths that are looked at

Path = tuple[str, ...]
_Visit = tuple[str, bool]  # a node, and whether the path entered it by an arrow's head


@dataclass(frozen=True)
class Paths:
    paths: tuple[Path, ...]  # the shortest first; empty only if there is none
    complete: bool  # there are no others


def open_paths(
    network: Network,
    source: str | Collection[str],
    targets: Collection[str],
    given: Collection[str],
    soft: Collection[str] = (),
    most: int = MOST_PATHS,
) -> Paths:
    """Find open paths that meet no other source and end at the first target. A node in `soft` opens colliders only."""
    sources = network.known(source)
    opening = with_ancestors(network, [*given, *soft])

    def onward(name: str, by_head: bool) -> Iterator[_Visit]:
        if (by_head and name in opening) or (not by_head and name not in given):
            yield from ((parent, False) for parent in network[name].parents)
        if name not in given:
            yield from ((child, True) for child in network.digraph.children[name])

    # The steps left from each visit guide the search. A shortest open walk repeats no node, so the first comes at once.
    visits = [(name, by_head) for name in network.nodes for by_head in (False, True)]
    backwards = [(following, visit) for visit in visits if visit[0] not in targets for following in onward(*visit)]
    left = Digraph(visits, backwards).distances(visit for visit in visits if visit[0] in targets)

    found: list[Path] = []
    serial, steps = count(), 0
    heap: list[tuple[int, int, int, Path, bool]] = [(0, 0, next(serial), (name,), False) for name in sources]
    while heap and len(found) <= most and (steps < MOST_STEPS or not found):
        *_, path, by_head = heapq.heappop(heap)
        if path[-1] in targets:
            found.append(path)
            continue
        for visit in onward(path[-1], by_head):
            steps += len(path)
            if visit in left and visit[0] not in path and visit[0] not in sources:
                heapq.heappush(heap, (len(path) + left[visit], left[visit], next(serial), (*path, visit[0]), visit[1]))
    return Paths(tuple(found[:most]), not heap and len(found) <= most)


def colliders(network: Network, path: Path) -> list[str]:
    triples = zip(path, path[1:], path[2:], strict=False)
    return [middle for first, middle, last in triples if {first, last} <= set(network[middle].parents)]
