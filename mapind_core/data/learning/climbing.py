"""Learning arcs by hill climbing: add, remove or reverse whichever arc raises the score most, until none does.

Each move is scored on the rows known for the families that it changes (see `scoring`), so no row is lost to a gap
elsewhere. Such gains are not differences of one score, and could lead in a circle, so no graph is visited twice.

Many reversals leave the score as it is, since the two graphs say the same. The climb takes those too when nothing
better is left, because an arc that was turned the wrong way early on otherwise has to be made up for by false ones.

BIC drops weak predictors, which together still say much. So a climb for a target keeps an arc from it to each other
node, as in an augmented naive Bayes classifier. At the end, only those go that add little more than noise would.
"""

from collections.abc import Generator, Sequence

import numpy as np
from numpy.typing import NDArray

from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import LEAST_ROWS, LEVEL_MOVES, MOST_COLUMNS
from mapind_core.base.work import Pause, Work
from mapind_core.data.learning.constraints import before_target, constraints_of
from mapind_core.data.learning.dataset import Dataset
from mapind_core.data.learning.scoring import Bic, Family
from mapind_core.network.nodes import Array
from mapind_core.network.origin import Arc, Search

Graph = NDArray[np.bool_]  # (parent, child)

DECIMALS = 6  # of a gain, so that round-off does not break a tie. The seed does, by the order of the nodes.
# What a parameter of an arc from the target must add to the log likelihood. Noise adds 1/2 on average, and AIC asks 1.
TARGET_PRICE = 0.75


def climbing(data: Dataset, nodes: Sequence[str], search: Search) -> Work[list[Arc]]:
    """Yield the arcs after each move. The last are the answer."""
    _check_size(data)
    asked = constraints_of(data, nodes, search)
    names = [nodes[i] for i in np.random.default_rng(search.seed).permutation(len(nodes))]
    bic = Bic([data.values[name] for name in names], [len(data.used[name].states) for name in names], data.weights)
    graph, into_choices = _graph(names, asked.required + asked.from_target), _graph(names, asked.into_choices)
    fixed = graph | _graph(names, asked.forbidden) | np.eye(len(names), dtype=bool)
    scored: dict[tuple[int, bytes], Array] = {}
    visited, level_moves = set(), 0
    while True:
        yield _arcs(names, graph)
        visited.add(_key(graph))
        gains = np.empty(graph.shape)
        for child, parents in enumerate(graph.T):
            if (family := (child, parents.tobytes())) not in scored:
                scored[family] = yield from _gains(bic, child, parents, fixed[:, child], search.max_parents)
            gains[:, child] = scored[family]
        moves = _moves(graph, gains, into_choices)
        gain, better = next((move for move in moves if _key(move[1]) not in visited), (0, None))
        level_moves = 0 if gain > 0 else level_moves + 1
        if better is None or level_moves > LEVEL_MOVES:
            break
        graph = better
    bic.price = TARGET_PRICE
    for target, child in np.argwhere(_graph(names, asked.from_target)).tolist():
        graph[target, child] = False
        graph[target, child] = Family(bic, child, np.flatnonzero(graph[:, child]).tolist()).gain(target) > 0
        yield _arcs(names, graph)
    allowed = ~(_graph(names, asked.forbidden) | np.eye(len(names), dtype=bool))
    if search.target is not None:
        causes = np.flatnonzero(np.isin(names, before_target(data, search)))
        _add_causes(bic, graph, names.index(search.target), causes.tolist(), allowed, search.max_parents)
        yield _arcs(names, graph)
    for node in filter(bic.seldom, range(len(names))):
        if not (whole := graph | into_choices)[node].any() and not whole[:, node].any():
            _join(bic, graph, node, allowed & (graph.sum(axis=0) < search.max_parents))
            yield _arcs(names, graph)


def _add_causes(bic: Bic, graph: Graph, target: int, causes: list[int], allowed: Graph, most: int) -> None:
    """Give the target those parents from earlier tiers that pay the present price, the best first."""
    while graph[:, target].sum() < most:
        family = Family(bic, target, np.flatnonzero(graph[:, target]).tolist())
        gains = {node: family.gain(node) for node in causes if allowed[node, target] and not graph[node, target]}
        if max(gains.values(), default=0) <= 0:
            return
        graph[max(gains, key=lambda node: round(gains[node], DECIMALS)), target] = True


def _join(bic: Bic, graph: Graph, node: int, allowed: Graph) -> None:
    """Give a node that has no arc its best one, whatever that costs.

    A few recorded cases cannot show that a node is independent of all else, and no arc would say so with certainty.
    """
    arcs = [arc for other in range(len(graph)) for arc in ((other, node), (node, other)) if allowed[arc]]
    gains = [Family(bic, child, np.flatnonzero(graph[:, child]).tolist()).gain(parent) for parent, child in arcs]
    if max(gains, default=-np.inf) > -np.inf:
        graph[arcs[int(np.argmax(np.round(gains, DECIMALS)))]] = True


def _gains(bic: Bic, child: int, parents: Graph, fixed: Graph, most: int) -> Generator[Pause, None, Array]:
    """(node,): what it gains the child to drop each of its parents, or to take each other node as one."""
    gains, own = np.full(len(parents), -np.inf), set(np.flatnonzero(parents).tolist())
    family = Family(bic, child, own)
    for node in np.flatnonzero(~fixed).tolist():
        if node in own:
            gains[node] = -Family(bic, child, own - {node}).gain(node)
        elif len(own) < most:
            gains[node] = family.gain(node)
        yield Pause()
    return gains


def _moves(graph: Graph, gains: Array, into_choices: Graph) -> Generator[tuple[float, Graph], None, None]:
    """Each acyclic graph that is one move away and no worse, with its gain, the best first."""
    whole = graph | into_choices
    reach = _reach(whole)
    detour = whole.astype(float) @ reach > 0  # a path of two arcs or more, which a reversal would close into a cycle
    toggles = np.where(reach.T, -np.inf, gains).round(DECIMALS)
    reversals = np.where(graph & ~detour, gains + gains.T, -np.inf).round(DECIMALS)
    moves = np.stack([np.where(toggles > 0, toggles, -np.inf), reversals])
    for reverse, parent, child in sorted(np.argwhere(moves >= 0).tolist(), key=lambda at: -moves[tuple(at)]):
        moved = graph.copy()
        moved[parent, child], moved[child, parent] = not graph[parent, child], reverse
        yield moves[reverse, parent, child], moved


def _reach(graph: Graph) -> Graph:
    """(from, to): whether a directed path joins them. Each squaring doubles the length of the paths found."""
    reach = graph
    while not np.array_equal(further := reach | (reach.astype(float) @ reach > 0), reach):
        reach = further
    return reach


def _graph(names: list[str], arcs: Sequence[Arc]) -> Graph:
    graph = np.zeros((len(names), len(names)), bool)
    for parent, child in arcs:
        graph[names.index(parent), names.index(child)] = True
    return graph


def _key(graph: Graph) -> bytes:
    return np.packbits(graph).tobytes()


def _arcs(names: list[str], graph: Graph) -> list[Arc]:
    return [(names[parent], names[child]) for parent, child in np.argwhere(graph)]


def _check_size(data: Dataset) -> None:
    if len(data.used) > MOST_COLUMNS:
        raise TooLarge(f"Arcs can be learned among {MOST_COLUMNS} columns, not {len(data.used):,}. Leave some out.")
    if (cases := data.cases.sum()) < LEAST_ROWS:
        raise MapindError(f"Learning arcs takes {LEAST_ROWS} cases, and the table has {cases:g}.")
