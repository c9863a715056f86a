"""Where the cards go: parents above children, and none on top of another."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice

import numpy as np

from mapind_core.network.model import Network
from mapind_core.network.nodes import Position
from mapind_core.present.network import layering
from mapind_core.present.network.detours import causal_graph

# A card, in pixels.
WIDTH = 164
HEADER = 38
ROW = 20
FOOT = 4
MAX_ROWS = 7

FEW = 12  # this many cards are laid out to be read all at once

_PITCH = WIDTH + 22  # from one card's centre to the next in a row
_LEADING = 40  # between rows
_FEWEST = 7  # cards of a neighbourhood that is cut down to fit
_TALLEST = 640  # a drawing that can still be read whole in a laptop's window
_MAX_SPREAD = 3.0  # how far a file's own drawing may be enlarged to make room for the cards


def card_height(network: Network, name: str) -> int:
    """A discrete node has a row for each state, a continuous one two for its mean and spread, and a utility one."""
    rows = 1 if name in network.utilities else network.sizes.get(name, 2)
    return HEADER + ROW * min(rows, MAX_ROWS) + FOOT


def moved(network: Network, places: Mapping[str, Position]) -> Network:
    """Return the network with these nodes at these positions."""
    # A node that stays is shared, table and all, so that a hundred moves in the undo history take little room.
    return network.of_elements(
        each if places.get(name, each.position) == each.position else replace(each, position=places[name])
        for name, each in network.elements.items()
    )


def own_places(network: Network) -> dict[str, Position]:
    """Return the positions of the cards that have one."""
    return {name: each.position for name, each in network.elements.items() if each.position is not None}


def laid_out(network: Network) -> Network:
    """Lay the network out afresh, whatever positions it had."""
    return moved(network, layered(network, tuple(network.elements)))


def arranged(network: Network) -> Network:
    """Make a newly opened network ready to draw. Its own drawing is kept, enlarged if the cards need room."""
    places = own_places(network)
    if len(places) < len(network.elements) or (spread := _spread_needed(network, places)) > _MAX_SPREAD:
        return laid_out(network)
    if spread <= 1:
        return network
    spread *= 1.1
    return moved(network, {name: (round(x * spread), round(y * spread)) for name, (x, y) in places.items()})


def positions(network: Network) -> dict[str, Position]:
    """Return every node's position: its own, or else one below those that have theirs."""
    places = own_places(network)
    below = max((y + card_height(network, name) / 2 + _LEADING for name, (_, y) in places.items()), default=0.0)
    rest = layered(network, tuple(name for name in network.elements if name not in places))
    return places | {name: (x, y + below) for name, (x, y) in rest.items()}


@lru_cache(maxsize=16)
def layered(network: Network, names: tuple[str, ...], widest: int = 100) -> Mapping[str, Position]:
    """Return a compact layered drawing of these nodes alone, with at most `widest` cards in a row."""
    if not names:
        return {}
    across = 4 if len(names) <= FEW else min(widest, math.ceil(1.6 * math.sqrt(len(names))))
    rows: dict[int, dict[str, float]] = defaultdict(dict)
    for name, (x, row) in layering.grid(causal_graph(network, names), across).items():
        rows[row][name] = x
    places: dict[str, Position] = {}
    top = 0.0
    for row in sorted(rows):
        height = max(card_height(network, name) for name in rows[row])
        places |= {name: (round(x * _PITCH), top + height / 2) for name, x in rows[row].items()}
        top += height + _LEADING
    return places


def neighbourhood(network: Network, wanted: Sequence[str], size: int) -> tuple[str, ...]:
    """At most `size` nodes: those wanted, in that order, then paths that join them to the first, then its nearest."""
    graph = network.drawn_digraph.undirected()
    wanted = wanted or [max(network.elements, key=lambda name: len(graph.children[name]))]
    chosen = dict.fromkeys(islice(dict.fromkeys(wanted), size))
    for name in list(chosen):
        if len(joined := chosen | dict.fromkeys(graph.shortest_path(wanted[0], name))) <= size:
            chosen = joined
    distances = graph.distances(wanted[:1])
    nearest = sorted(distances, key=lambda name: (distances[name], name))
    kept = set(islice(chosen | dict.fromkeys(nearest), size))
    return tuple(name for name in network.elements if name in kept)


def in_sight(network: Network, needed: Sequence[str], wanted: Sequence[str]) -> tuple[str, ...]:
    """Return these nodes' neighbourhood, less a few that are not `needed` until its drawing is short enough."""
    heights = {}
    for size in range(FEW, min(FEW, max(_FEWEST, len(set(needed)))) - 1, -1):
        names = neighbourhood(network, [*needed, *wanted], size)
        heights[names] = max(y + card_height(network, name) / 2 for name, (_, y) in layered(network, names).items())
        if heights[names] <= _TALLEST:
            break
    return min(heights, key=heights.__getitem__)


def _spread_needed(network: Network, places: Mapping[str, Position]) -> float:
    """Return the least factor by which the drawing must grow for no two cards to overlap."""
    xs, ys = np.array(list(places.values()), dtype=float).reshape(-1, 2).T
    heights = np.array([card_height(network, name) for name in places])
    needed = 0.0
    with np.errstate(divide="ignore", over="ignore"):
        for i in range(1, len(places)):
            sideways = WIDTH / abs(xs[:i] - xs[i])
            upright = (heights[:i] + heights[i]) / 2 / abs(ys[:i] - ys[i])
            needed = max(needed, np.minimum(sideways, upright).max())
    return needed
