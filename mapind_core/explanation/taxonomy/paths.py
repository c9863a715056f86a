"""The open paths between nodes: those along which one can say something about the other.

A path is open when no observed node passes it on, and each node where its arrows meet head to head (a collider) is
observed or has an observed descendant. There can be exponentially many, so only the shortest are listed.
"""

import heapq
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count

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
    """Paths from a source that meet no other, up to the first target. A node in `soft` opens colliders only."""
    sources = network.known(source)
    opening = with_ancestors(network, [*given, *soft])

    def onward(name: str, by_head: bool) -> Iterator[_Visit]:
        if name in opening if by_head else name not in given:
            yield from ((parent, False) for parent in network[name].parents)
        if name not in given:
            yield from ((child, True) for child in network.digraph.children[name])

    # The steps left from each visit guide the search. A shortest open walk repeats no node, so the first comes at once.
    before: dict[_Visit, list[_Visit]] = {}
    for visit in ((name, by_head) for name in network.nodes if name not in targets for by_head in (False, True)):
        for following in onward(*visit):
            before.setdefault(following, []).append(visit)
    left = {(name, by_head): 0 for name in targets for by_head in (False, True)}
    for visit in (reached := list(left)):
        for earlier in before.get(visit, ()):
            if earlier not in left:
                left[earlier] = left[visit] + 1
                reached.append(earlier)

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
