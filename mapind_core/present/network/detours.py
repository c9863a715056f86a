"""The paths that a drawing of some of a network's nodes would lose, because they pass through the others.

Such a path between two cards is a detour, and is drawn as one dashed line. To draw all of them would join nearly every
two cards, so only these are drawn: those that show which card is a cause of which, and those on the shortest path by
which each card bears on the hypothesis.
"""

from collections.abc import Collection, Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise

import networkx as nx

from mapind_core.network.findings import is_uncertain
from mapind_core.network.graph import with_ancestors
from mapind_core.network.model import Network
from mapind_core.question import Question

Path = tuple[str, ...]


def causal_graph(network: Network, shown: Sequence[str]) -> nx.DiGraph:
    """Return the arcs among these nodes, and one more wherever a node's descent would otherwise not be seen."""
    graph = nx.DiGraph()
    graph.add_nodes_from(shown)
    graph.add_edges_from((parent, child) for parent, child in network.drawn_arcs if parent in graph and child in graph)
    if len(graph) < len(network.elements):
        descent = nx.DiGraph((above, name) for name in shown for above in _next_above(network, name, graph))
        graph.add_edges_from(sorted(nx.transitive_reduction(descent).edges))
    return graph


def detours(question: Question, shown: Sequence[str]) -> dict[tuple[str, str], bool]:
    """Return the ends of each detour to draw, and whether all of its arcs point from the first to the second."""
    network = question.causal_network
    graph = causal_graph(network, shown)
    found = {arc: True for arc in graph.edges if not network.diagram.has_edge(*arc)}
    nodes = [name for name in shown if name in network]
    starts = [name for name in question.subject if name in graph] or nodes[:1]
    paths = [each for start in starts for each in _shortest_paths(question, start, set(nodes))]
    served = set(starts)
    for blocks, path in sorted(paths, key=lambda each: (each[0], len(each[1]))):
        # A blocked path, or a card's second, is worth drawing only between cards that would look unconnected.
        spare = blocks or path[-1] in served
        served.add(path[-1])
        if spare and nx.has_path(graph.to_undirected(as_view=True), path[0], path[-1]):
            continue
        for first, last in pairwise(i for i, name in enumerate(path) if name in graph):
            part = path[first : last + 1]
            if nx.is_path(network.graph, part[::-1]):
                part = part[::-1]
            ends = part[0], part[-1]
            if ends[0] != ends[1] and not graph.has_edge(*ends) and not graph.has_edge(*ends[::-1]):
                found[ends] = nx.is_path(network.graph, part)
                graph.add_edge(*ends)
    return found


def _next_above(network: Network, name: str, shown: Collection[str]) -> set[str]:
    """Return the shown nodes from which arcs lead down to this one through no other that is shown."""
    seen, waiting = set[str](), [name]
    while waiting:
        parents = set(network.element(waiting.pop()).parents) - seen
        seen |= parents
        waiting += [parent for parent in parents if parent not in shown]
    return {above for above in seen if above in shown}


def _shortest_paths(question: Question, start: str, shown: set[str]) -> Iterator[tuple[int, Path]]:
    """Find the path to each shown node that the findings block least often, with that count.

    Among those it has the fewest hidden nodes, and then the fewest nodes. This is Dijkstra's method, on pairs of a
    node and the way in which it was entered, since whether a node blocks a path depends on that.
    """
    network, left = question.causal_network, shown - {start}
    observed = {name for name, finding in question.given.items() if not is_uncertain(finding)}
    opened = with_ancestors(network, question.given)
    waiting: list[tuple[int, int, int, Path, bool]] = [(0, 0, 0, (start,), False)]
    reached = set()
    while waiting and left:
        blocks, hidden, length, path, from_parent = heappop(waiting)
        name = path[-1]
        if (name, from_parent) in reached:
            continue
        reached.add((name, from_parent))
        if name in left:
            left.remove(name)
            yield blocks, path
        for to_child, others in [(False, network[name].parents), (True, network.graph.successors(name))]:
            collider = from_parent and not to_child
            blocked = name not in opened if collider else name in observed and name != start
            for other in others:
                if other not in path:
                    cost = blocks + blocked, hidden + (other not in shown), length + 1
                    heappush(waiting, (*cost, (*path, other), to_child))
