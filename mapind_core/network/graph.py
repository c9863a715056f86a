"""Questions that the arcs alone answer."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import combinations

from mapind_core.base.errors import MapindError
from mapind_core.network.model import Network, checked_network
from mapind_core.network.nodes import DiscreteNode


def with_ancestors(network: Network, names: Iterable[str]) -> set[str]:
    """Return the nodes and all their ancestors. Nothing else bears on their joint distribution."""
    found = set(names)
    waiting = list(found)
    while waiting:
        for parent in network[waiting.pop()].parents:
            if parent not in found:
                found.add(parent)
                waiting.append(parent)
    return found


def ancestral(network: Network, names: Iterable[str]) -> Network:
    """Return the network cut down to those nodes and their ancestors."""
    needed = with_ancestors(network, names)
    nodes = [node for node in network if node.name in needed]
    return Network(replace(node, shown=()) if isinstance(node, DiscreteNode) and node.shown else node for node in nodes)


def d_connected(
    network: Network, sources: Iterable[str], given: Collection[str], soft: Collection[str] = ()
) -> set[str]:
    """Return the nodes that an open path from `sources` reaches, by Shachter's Bayes ball.

    A member of `given` is in the result when it is d-connected to the sources given the other members.
    A node in `soft` has an observed dummy child: it opens colliders and blocks nothing.
    """
    return _bayes_ball(network, sources, given, soft)[0]


def bearing_on(network: Network, nodes: Iterable[str], given: Collection[str], soft: Collection[str] = ()) -> set[str]:
    """Return Shachter's requisite probability nodes, whose numbers can matter to the distribution of `nodes`."""
    return _bayes_ball(network, nodes, given, soft)[1]


def _bayes_ball(
    network: Network, sources: Iterable[str], given: Collection[str], soft: Collection[str]
) -> tuple[set[str], set[str]]:
    """The nodes that the ball visits, and those that pass it to their parents."""
    passing_up: set[str] = set()
    from_child: set[str] = set()
    from_parent: set[str] = set()
    waiting = [(name, True) for name in sources]
    while waiting:
        name, upward = waiting.pop()
        visited = from_child if upward else from_parent
        if name in visited:
            continue
        visited.add(name)
        observed = name in given
        # An observed node sends a ball from a parent back up. Any other passes a ball from a child on up, and a
        # ball from a parent comes back to it as from a child if it has an observed dummy child.
        to_parents = not upward if observed else upward or name in soft
        if to_parents:
            passing_up.add(name)
            waiting += [(parent, True) for parent in network[name].parents]
        if not observed:
            waiting += [(child, False) for child in network.digraph.children[name]]
    return from_child | from_parent, passing_up


def d_separated(
    network: Network, xs: str | Iterable[str], ys: str | Iterable[str], given: str | Iterable[str] | None = None
) -> bool:
    """Return whether observing `given` blocks every path between `xs` and `ys`."""
    first, second, blockers = disjoint(network, xs, ys, () if given is None else given)
    return d_connected(network, first, set(blockers)).isdisjoint(second)


def disjoint(network: Network, *sets: str | Iterable[str]) -> list[tuple[str, ...]]:
    """Return the three sets of a d-separation query, checked to be nodes and to share none."""
    known = [checked_network(network).known(names) for names in sets]
    if shared := {name for one, other in combinations(known, 2) for name in set(one).intersection(other)}:
        twice = network.mention(*sorted(shared))
        raise MapindError("A node may be in only one of the three sets, but ", twice, " is in two.")
    return known
