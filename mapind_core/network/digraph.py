"""A directed graph, with the few searches that answering and drawing need.

networkx takes longer to import than all the rest of an answer's code, so it serves only where nobody waits for a start.
"""

from collections.abc import Callable, Hashable, Iterable
from heapq import heappop, heappush
from itertools import count
from typing import Generic, TypeVar

N = TypeVar("N", bound=Hashable)


class Digraph(Generic[N]):
    """Nodes and arcs keep the order in which they were given, so no result depends on a hash."""

    def __init__(self, nodes: Iterable[N], arcs: Iterable[tuple[N, N]]) -> None:
        self.children: dict[N, list[N]] = {node: [] for node in nodes}
        self.parents: dict[N, list[N]] = {node: [] for node in self.children}
        for parent, child in dict.fromkeys(arcs):
            self.children[parent].append(child)
            self.parents[child].append(parent)

    @property
    def arcs(self) -> list[tuple[N, N]]:
        return [(parent, child) for parent, children in self.children.items() for child in children]

    def has_arc(self, parent: N, child: N) -> bool:
        return parent in self.parents.get(child, ())

    def undirected(self) -> "Digraph[N]":
        """Return the graph that has each arc in both directions."""
        arcs = self.arcs
        return Digraph(self.children, [*arcs, *((child, parent) for parent, child in arcs)])

    def distances(self, starts: Iterable[N]) -> dict[N, int]:
        """Return the fewest arcs that lead from a start to each node that can be reached, by breadth-first search."""
        found = dict.fromkeys(starts, 0)
        waiting = list(found)
        for node in waiting:
            for child in self.children[node]:
                if child not in found:
                    found[child] = found[node] + 1
                    waiting.append(child)
        return found

    def descendants(self, node: N) -> set[N]:
        return set(self.distances(self.children[node]))

    def shortest_path(self, start: N, end: N) -> list[N]:
        """Return the nodes of a shortest path with both its ends, or none if there is no path."""
        distances = self.distances([start])
        path = [end] if end in distances else []
        while path and path[-1] != start:
            path.append(min(filter(distances.__contains__, self.parents[path[-1]]), key=distances.__getitem__))
        return path[::-1]

    def topological_order(self, priority: Callable[[N], int] | None = None) -> list[N]:
        """Put parents before children, by Kahn's method. A node on a cycle, or below one, is left out.

        Of the nodes that are ready, the first given among those of the lowest `priority` goes next. Without priorities,
        it is the one that has waited longest.
        """
        lacking = {node: len(parents) for node, parents in self.parents.items()}
        places, turns = {node: place for place, node in enumerate(lacking)}, count()

        def entry(node: N) -> tuple[int, int, N]:
            return priority(node) if priority else next(turns), places[node], node

        ready = sorted(entry(node) for node in lacking if not lacking[node])
        order = []
        while ready:
            order.append(heappop(ready)[2])
            for child in self.children[order[-1]]:
                lacking[child] -= 1
                if not lacking[child]:
                    heappush(ready, entry(child))
        return order
