"""A compact layered drawing of a directed acyclic graph, on a grid whose unit is one card.

This is Sugiyama's method: put the nodes in layers, then order each layer by the barycentres of its nodes' neighbours.
Two things differ, because the canvas draws straight arcs in a window of limited width. A wide layer is dealt into
several rows, and crossings are counted between straight lines, so that a long arc needs no dummy nodes.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product

import numpy as np
from numpy.typing import NDArray

from mapind_core.network.digraph import Digraph

Points = NDArray[np.complex128]  # for each node: its x in cards, plus 1j times the number of its row
Indices = NDArray[np.intp]

_SWEEPS = 4  # down the layers and up again
_STARTS = 4  # random orders to sweep from, of which the best result is kept
_MAX_COMPARED = 600  # nodes and arcs; counting crossings is quadratic, so a larger graph gets one start and no search
_MAX_MOVES = 1_000  # tried by the local search
_REACH = 3.5  # cards between two nodes that it may swap
_STEPS = (-3, 3, -2, 2, -1, 1, -0.5, 0.5)  # cards by which it may move one
_LENGTH_COST = 0.2  # of one card's length of arc, in crossings
_HALF_CARD = 0.46
_FEW_LONE = 2  # nodes without arcs that join the top layer, where they seldom add to the height


def grid(graph: Digraph[str], across: int) -> dict[str, tuple[float, int]]:
    """Return each node's x and row, with parents above their children and at most `across` nodes in a row."""
    numbers = {name: number for number, name in enumerate(graph.children)}
    numbered = Digraph(numbers.values(), [(numbers[parent], numbers[child]) for parent, child in graph.arcs])
    layers = _layers(numbered)
    arcs = np.array(numbered.arcs, dtype=np.intp).reshape(-1, 2)
    width = min(across - 1, max(map(len, layers)) + 1)
    rng = np.random.default_rng(0)
    if len(numbers) + len(arcs) <= _MAX_COMPARED:
        starts = [_swept(numbered, layers, across, width, rng) for _ in range(_STARTS)]
        points = min(starts, key=lambda start: _clutter(start, arcs, range(len(start))))
        _polish(points, layers, arcs, width)
    else:
        points = _swept(numbered, layers, across, width, rng)
    points -= points.real.min()
    return {name: (point.real, round(point.imag)) for name, point in zip(numbers, points.tolist(), strict=True)}


def _layers(graph: Digraph[int]) -> list[Indices]:
    """Assign the layers so as to keep arcs short. Many nodes without arcs have the last to themselves."""
    parents, children, order = graph.parents, graph.children, graph.topological_order()
    depth: dict[int, int] = {}
    for node in order:
        depth[node] = max((depth[parent] + 1 for parent in parents[node]), default=0)
    for node in reversed(order):
        if len(children[node]) >= max(len(parents[node]), 1):  # so moving it down shortens no fewer arcs
            depth[node] = min(depth[child] for child in children[node]) - 1
    if len(lone := [node for node in order if not parents[node] and not children[node]]) > _FEW_LONE:
        depth |= dict.fromkeys(lone, len(order))
    depths = np.array([depth[node] for node in parents])
    return [np.flatnonzero(depths == each) for each in sorted(set(depth.values()))]


def _swept(graph: Digraph[int], layers: list[Indices], across: int, width: float, rng: np.random.Generator) -> Points:
    """From a random start, move each layer in turn as near to its nodes' neighbours as their rows have room for."""
    counts = [math.ceil(len(layer) / across) for layer in layers]
    tops = np.cumsum([0, *counts])
    neighbours = [parents + graph.children[node] for node, parents in graph.parents.items()]
    points = rng.uniform(0, width, len(neighbours)).astype(complex)
    turns = [*range(len(layers)), *reversed(range(len(layers)))]
    for at in turns * _SWEEPS:
        layer, count = layers[at], counts[at]
        wanted = np.array([points.real[neighbours[node]].mean() if neighbours[node] else width / 2 for node in layer])
        order = wanted.argsort(kind="stable")
        for row in range(count):  # dealt like cards, so that each row keeps the layer's left-to-right spread
            dealt = order[row::count]
            points[layer[dealt]] = _parted(wanted[dealt], width) + 1j * (tops[at] + row)
    return points


def _parted(wanted: NDArray[np.float64], width: float) -> NDArray[np.float64]:
    """Rising places near those wanted, at least 1 apart, and within the width."""
    steps = np.arange(len(wanted))
    slack = wanted - steps
    even = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    parted: NDArray[np.float64] = even.clip(0, width - steps[-1]) + steps
    return parted


def _polish(points: Points, layers: list[Indices], arcs: Indices, width: float) -> None:
    """Search locally: make each move that leaves less clutter, until none does or enough have been tried."""
    left = _MAX_MOVES
    helped = True
    while helped:
        helped = False
        for nodes, places in islice(_moves(points, layers, width), left):
            left -= 1
            moved = points.copy()
            moved[nodes] = places
            if _clutter(moved, arcs, nodes) < _clutter(points, arcs, nodes) - 1e-6:
                points[:], helped = moved, True


def _moves(points: Points, layers: list[Indices], width: float) -> Iterator[tuple[list[int], Points]]:
    """Nodes and new places for them: a swap with a near node of the same layer, or a step sideways into free room."""
    for layer in layers:
        for first, second in combinations(layer.tolist(), 2):
            if abs(points[first].real - points[second].real) < _REACH:
                yield [first, second], points[[second, first]]
    for node, step in product(range(len(points)), _STEPS):
        place = points[node] + step
        if 0 <= place.real <= width and (abs(np.delete(points, node) - place) >= 1).all():
            yield [node], np.array([place])


def _clutter(points: Points, arcs: Indices, nodes: Sequence[int]) -> float:
    """Return the crossings that involve these nodes' arcs or cards, and a little for the length of those arcs."""
    cards = points[:, None] + [-_HALF_CARD, _HALF_CARD]  # as lines, so that an arc through a card is a crossing too
    lines = np.concatenate([points[arcs], cards])
    chosen = np.zeros(len(points), dtype=bool)
    chosen[nodes] = True
    is_own = np.concatenate([chosen[arcs].any(axis=1), chosen])
    own = lines[is_own]
    crossed = _straddles(own, lines) & _straddles(lines, own).T
    crossings = crossed.sum() - crossed[:, is_own].sum() / 2  # two of their own lines meet each other twice
    return float(crossings + _LENGTH_COST * abs(own[:, 1] - own[:, 0]).sum())


def _straddles(lines: Points, segments: Points) -> NDArray[np.bool_]:
    """(lines, segments): whether the ends of each segment lie on opposite sides of each line."""
    start, direction = lines[:, :1], (lines[:, 1:] - lines[:, :1]).conj()
    first, second = (((segments[:, end] - start) * direction).imag for end in (0, 1))
    opposite: NDArray[np.bool_] = first * second < -1e-9
    return opposite
