"""Adding, renaming, reordering and removing a node's states. Its children's rows follow."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from mapind_core.base.errors import MapindError, did_you_mean
from mapind_core.network.edits.structure import average, with_nodes
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array, DiscreteNode, Element, Utility


def add_state(network: Network, name: str, state: str) -> Network:
    """Add a state of probability 0, or of an equal share in placeholders or a choice. Children get average rows."""
    node = network.discrete(name)
    _require_free(network, name, state)
    share = 0 if node.entered and not node.choice else 1 / (len(node.states) + 1)
    table = np.insert(node.table * (1 - share), len(node.states), share, -1)

    def extended(numbers: Array, axis: int) -> Array:
        return np.concatenate([numbers, np.expand_dims(average(numbers, axis), axis)], axis)

    grown = node.with_states([*node.states, state], table)
    return with_nodes(network, [grown, *_children(network, name, extended)])


def rename_state(network: Network, name: str, old: str, new: str) -> Network:
    node = network.discrete(name)
    i = _index(network, name, old)
    if new != old:
        _require_free(network, name, new)
    states = (*node.states[:i], new, *node.states[i + 1 :])
    interval_states = tuple(new if state == old else state for state in node.interval_states)
    return with_nodes(network, [replace(node, states=states, interval_states=interval_states)])


def move_state(network: Network, name: str, state: str, place: int) -> Network:
    """Put a state at an index of the node's states. No probability changes, so the counts stay."""
    node = network.discrete(name)
    order = list(range(len(node.states)))
    order.insert(place, order.pop(_index(network, name, state)))
    moved = node.with_states([node.states[i] for i in order], node.table[..., order])
    nodes: list[Element] = [replace(moved, counts=node.counts)]
    for child in _children(network, name, lambda numbers, axis: numbers.take(order, axis)):
        if isinstance(child, DiscreteNode) and (counts := network.discrete(child.name).counts) is not None:
            child = replace(child, counts=counts.take(order, child.parents.index(name)))
        nodes.append(child)
    return with_nodes(network, nodes)


def remove_state(network: Network, name: str, state: str) -> Network:
    """Remove a state, whose probability the others share in proportion. A row sure of it becomes a placeholder."""
    node = network.discrete(name)
    i = _index(network, name, state)
    if len(node.states) == 1:
        raise MapindError(
            f"{state!r} is the only state of ", network.mention(name), ". Add another first, or delete the node."
        )
    rest = np.delete(node.table, i, -1)
    emptied = ~rest.any(-1, keepdims=True)
    rest = np.where(emptied, 1, rest)
    shrunk = node.with_states(node.states[:i] + node.states[i + 1 :], rest / rest.sum(-1, keepdims=True))
    shrunk = replace(shrunk, entered=node.entered and not emptied.any())
    return with_nodes(network, [shrunk, *_children(network, name, lambda numbers, axis: np.delete(numbers, i, axis))])


def _children(network: Network, name: str, change: Callable[[Array, int], Array]) -> Iterator[Element]:
    """The node's children, with each of their arrays changed along its axis."""
    for child in (each for each in network.elements.values() if name in each.parents):
        axis = child.parents.index(name)
        if isinstance(child, DiscreteNode | Utility):
            yield child.with_table(change(child.table, axis))
        else:
            yield replace(
                child,
                intercept=change(child.intercept, axis),
                coefficients=change(child.coefficients, axis),
                variance=change(child.variance, axis),
            )


def _index(network: Network, name: str, state: str) -> int:
    states = network.discrete(name).states
    if state not in states:
        raise MapindError("Node ", network.mention(name), f" has no state {state!r}.{did_you_mean(state, states)}")
    return states.index(state)


def _require_free(network: Network, name: str, state: str) -> None:
    if not state.strip():
        raise MapindError("Each state of ", network.mention(name), " needs a name.")
    if state in network.discrete(name).states:
        raise MapindError("Node ", network.mention(name), f" already has a state named {state!r}. Choose another name.")
