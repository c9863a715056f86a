"""The paths that a drawing of some of a network's nodes would lose, because they pass through the others.

Such a path between two cards is a detour, and is drawn as one dashed line. To draw all of them would join nearly every
two cards, so only these are drawn: those that show which card is a cause of which, and those on the shortest path by
which each card bears on the hypothesis.
"""

from collections.abc import Collection, Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise

from mapind_core.network.digraph import Digraph
from mapind_core.network.findings import is_uncertain
from mapind_core.network.graph import with_ancestors
from mapind_core.network.model import Network
from mapind_core.question import Question

Path = tuple[str, ...]


def causal_graph(network: Network, shown: Sequence[str]) -> Digraph[str]:
    """Return the arcs among these nodes, and one more wherever a node's descent would otherwise not be seen."""
    cards = set(shown)
    arcs = [(parent, child) for parent, child in network.drawn_arcs if parent in cards and child in cards]
    if len(cards) < len(network.elements):
        descent = Digraph(shown, [(above, name) for name in shown for above in _next_above(network, name, cards)])
        for above, children in descent.children.items():  # This is the transitive reduction.
            further = descent.distances(below for child in children for below in descent.children[child])
            arcs += [(above, child) for child in sorted(children) if child not in further]
    return Digraph(shown, arcs)


def detours(question: Question, shown: Sequence[str]) -> dict[tuple[str, str], bool]:
    """Return the ends of each detour to draw, and whether all of its arcs point from the first to the second."""
    network = question.causal_network
    arcs = causal_graph(network, shown).arcs
    found = {arc: True for arc in arcs if not network.drawn_digraph.has_arc(*arc)}
    nodes = [name for name in shown if name in network]
    starts = [name for name in question.subject if name in shown] or nodes[:1]
    paths = [each for start in starts for each in _shortest_paths(question, start, set(nodes))]
    served = set(starts)
    for blocks, path in sorted(paths, key=lambda each: (each[0], len(each[1]))):
        # A blocked path, or a card's second, is worth drawing only between cards that would look unconnected.
        spare = blocks or path[-1] in served
        served.add(path[-1])
        if spare and path[-1] in Digraph(shown, arcs).undirected().distances(path[:1]):
            continue
        for first, last in pairwise(i for i, name in enumerate(path) if name in shown):
            part = path[first : last + 1]
            if _is_directed(network, part[::-1]):
                part = part[::-1]
            ends = part[0], part[-1]
            if ends[0] != ends[1] and ends not in arcs and ends[::-1] not in arcs:
                found[ends] = _is_directed(network, part)
                arcs.append(ends)
    return found


def _is_directed(network: Network, path: Path) -> bool:
    return all(network.digraph.has_arc(*arc) for arc in pairwise(path))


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
        for to_child, others in [(False, network[name].parents), (True, network.digraph.children[name])]:
            collider = from_parent and not to_child
            blocked = name not in opened if collider else name in observed and name != start
            for other in others:
                if other not in path:
                    cost = blocks + blocked, hidden + (other not in shown), length + 1
                    heappush(waiting, (*cost, (*path, other), to_child))
