"""The graph after each move of the lecture's d-separation procedure."""

from itertools import pairwise

from mapind_core.network.digraph import Digraph
from mapind_core.network.model import Network
from mapind_core.network.separation_steps import SeparationSteps
from mapind_core.present import theme
from mapind_core.present.network.graph import Edge, Mark, Overlay
from mapind_core.present.network.layout import FEW

MOVES = ("Network", "1 Ancestors", "2 Moralise", "3 Drop directions", "4 Remove observed")


def overlay(steps: SeparationSteps, moves: int, route: bool = True) -> Overlay:
    """After that many moves. A node that is gone stays as a faded card, so that nothing jumps. `route` lights it up."""
    marks = dict.fromkeys(steps.xs, Mark("one side", theme.BLUE)) | dict.fromkeys(
        steps.ys, Mark("other side", theme.PURPLE)
    )
    if moves == 0:
        return Overlay(marks)
    marks |= dict.fromkeys(steps.dropped, Mark("left out", faded=True))
    marks |= dict.fromkeys(steps.given, Mark("removed", faded=True) if moves == 4 else Mark("given"))
    links = steps.remaining if moves == 4 else steps.arcs + steps.marriages * (moves > 1)
    way = {3: steps.moral_route, 4: steps.route}.get(moves, ()) if route else ()
    lit = set(map(frozenset, pairwise(way)))

    def edge(link: tuple[str, str]) -> Edge:
        if frozenset(link) in lit:
            return Edge(*link, directed=False, colour=theme.ORANGE, width=4)
        if moves == 2 and link in steps.marriages:
            return Edge(*link, directed=False, colour=theme.TEAL, width=4, label="new")
        return Edge(*link, directed=moves < 3)

    return Overlay(marks, list(map(edge, links)), arcs=False)


def drawn(network: Network, steps: SeparationSteps) -> list[str]:
    """Return the nodes of a large network on which to draw the moves. They are the same for every move.

    They are the two sides, the routes, and a child for each line on a route that joins two parents. While there is
    room, the observed nodes follow, and then the ancestors that are nearest to the sides.
    """
    kept = [name for name in network.nodes if name not in steps.dropped]
    married = set(map(frozenset, steps.marriages))
    needed = [*steps.xs, *steps.ys]
    for route in (steps.route, steps.moral_route):
        needed += route
        for couple in pairwise(route):
            if frozenset(couple) in married:
                needed.append(next(name for name in kept if set(couple) <= set(network[name].parents)))
    nearest = Digraph(kept, steps.arcs).undirected().distances([*steps.xs, *steps.ys])
    return list(dict.fromkeys([*needed, *steps.given, *nearest, *kept]))[: max(FEW, len(set(needed)))]
