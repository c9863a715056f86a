"""The graph after each move of the lecture's d-separation procedure."""

from itertools import pairwise

from mapind_core.network.separation_steps import SeparationSteps
from mapind_core.present import theme
from mapind_core.present.network.graph import Edge, Mark, Overlay

MOVES = ("Network", "1 Ancestors", "2 Moralise", "3 Drop directions", "4 Remove observed")


def overlay(steps: SeparationSteps, moves: int, route: bool = True) -> Overlay:
    """After that many moves. A node that is gone stays as a faded card, so that nothing jumps. `route` lights it up."""
    marks = dict.fromkeys(steps.xs, Mark("one side", theme.BLUE)) | dict.fromkeys(
        steps.ys, Mark("other side", theme.PURPLE)
    )
    if moves == 0:
        return Overlay(marks)
    marks |= dict.fromkeys(steps.dropped, Mark("left out", faded=True))
    marks |= dict.fromkeys(steps.given if moves == 4 else (), Mark("removed", faded=True))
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
