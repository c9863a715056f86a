"""Where a card goes after an edit, so that it lies on no other."""

import math
from collections.abc import Iterable
from itertools import count, product

from mapind_core.network.model import Network
from mapind_core.network.nodes import Position
from mapind_core.present.network import layout

ACROSS = 3  # cards in a row
GAP = 40  # around a card that is given a place
_STEP = 20  # between the places that are tried


def placed(before: Network, after: Network) -> Network:
    """After an edit by form, which unlike the mouse points at no place.

    A small drawing that nobody has arranged by hand stays laid out. In any other, no card moves.
    """
    if len(after.elements) <= layout.FEW and before == layout.laid_out(before):
        return layout.laid_out(after)
    for node in after.elements.values():
        if node.position is None:
            after = layout.moved(after, {node.name: _next_place(after, node.name)})
    return after


def cleared(network: Network, name: str) -> Network:
    """If this card, which is new or has grown, touches another, it goes to the nearest place with room for it."""
    here = network.element(name).position
    if here is None or _has_room(network, name, here, gap=8):
        return network
    rings = (_ring(here, radius) for radius in count(1))
    free = next(place for ring in rings for place in ring if _has_room(network, name, place))
    return layout.moved(network, {name: free})


def _ring(centre: Position, radius: int) -> Iterable[Position]:
    """Return the places on a square that is so many steps from the centre, nearest first."""
    ends, side = (-radius, radius), range(-radius, radius + 1)
    steps = sorted([*product(ends, side), *product(side, ends)], key=lambda step: math.hypot(*step))
    return ((centre[0] + across * _STEP, centre[1] + down * _STEP) for across, down in steps)


def _next_place(network: Network, name: str) -> Position:
    """Return the first place in reading order, from the lowest row on, that has room for the card."""
    taken = layout.own_places(network).values()
    left, low = min((x for x, _ in taken), default=0), max((y for _, y in taken), default=0)
    places = ((left + i % ACROSS * (layout.WIDTH + GAP), low + i // ACROSS * GAP) for i in count())
    return next(place for place in places if _has_room(network, name, place))


def _has_room(network: Network, name: str, place: Position, gap: float = GAP) -> bool:
    height = layout.card_height(network, name)
    return all(
        abs(place[0] - other.position[0]) >= layout.WIDTH + gap / 2
        or abs(place[1] - other.position[1]) >= (height + layout.card_height(network, other.name)) / 2 + gap
        for other in network.elements.values()
        if other.position is not None and other.name != name
    )
