"""d-separation by the lecture's procedure, with every graph along the way kept so that it can be drawn.

1. Keep the nodes of the query and their ancestors.  2. Moralise: link any two parents of one child.
3. Drop the directions.  4. Remove the observed nodes. The two sides are d-separated if no route is left between them.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from mapind_core.network.digraph import Digraph
from mapind_core.network.graph import disjoint, with_ancestors
from mapind_core.network.model import Network

Nodes = tuple[str, ...]
Links = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class SeparationSteps:
    xs: Nodes
    ys: Nodes
    given: Nodes
    dropped: Nodes  # what step 1 leaves out
    arcs: Links  # of the ancestral graph
    marriages: Links  # what step 2 adds; parents that an arc joins already need none
    moral_route: Nodes  # a shortest way from one side to the other after step 3, if there is any
    remaining: Links  # after step 4
    route: Nodes  # a shortest way along those, if there is any

    @property
    def separated(self) -> bool:
        """Return whether the two sides are d-separated."""
        return not self.route


def separation_steps(
    network: Network,
    xs: str | Iterable[str],
    ys: str | Iterable[str],
    given: str | Iterable[str] = (),
    soft: Iterable[str] = (),
) -> SeparationSteps:
    """Test whether `given` d-separates `xs` from `ys` in the moral ancestral graph, and keep every step.

    A node in `soft` has an uncertain finding, which is an observed child. So step 1 keeps it, and step 4 leaves it.
    """
    xs, ys, given = disjoint(network, xs, ys, given)
    kept = with_ancestors(network, (*xs, *ys, *given, *soft))
    arcs = tuple(arc for arc in network.arcs if arc[1] in kept)
    couples = {frozenset(pair): pair for node in network if node.name in kept for pair in combinations(node.parents, 2)}
    joined = set(map(frozenset, arcs))
    marriages = tuple(pair for ends, pair in couples.items() if ends not in joined)
    links, observed = arcs + marriages, set(given)
    remaining = tuple(link for link in links if observed.isdisjoint(link))
    dropped = tuple(name for name in network.nodes if name not in kept)
    moral_route, route = _route(network, links, xs, ys), _route(network, remaining, xs, ys)
    return SeparationSteps(xs, ys, given, dropped, arcs, marriages, moral_route, remaining, route)


def _route(network: Network, links: Links, xs: Nodes, ys: Nodes) -> Nodes:
    graph = Digraph(network.nodes, links).undirected()
    distances = graph.distances(xs)  # The nearest come first.
    if (end := next((name for name in distances if name in ys), None)) is None:
        return ()
    start = next(name for name in graph.distances([end]) if name in xs)
    return tuple(graph.shortest_path(start, end))
