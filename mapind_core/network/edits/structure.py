"""Adding, renaming and removing nodes and arcs. Each edit returns a new network, and keeps what numbers it can."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import overload

import numpy as np

from mapind_core.base.errors import MapindError
from mapind_core.base.limits import check_table_size
from mapind_core.network.codes import following_rename
from mapind_core.network.digraph import Digraph
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array, ContinuousNode, DiscreteNode, Element, Node, Position, Utility, arcs_into

NEW_STATES = ("yes", "no")


class CycleError(MapindError):
    """An arc that would close a cycle. `cycle` begins and ends with that arc's parent."""

    def __init__(self, message: str, cycle: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.cycle = tuple(cycle)


def with_nodes(network: Network, nodes: Iterable[Element]) -> Network:
    """Return the network with each of these nodes or utilities in the place of its namesake, or else added."""
    return network.of_elements((network.elements | {node.name: node for node in nodes}).values())


def unused_name(stem: str, taken: Iterable[str]) -> str:
    names = set(taken)
    return next(name for i in count(1) if (name := f"{stem}{i}") not in names)


def add_discrete(
    network: Network, name: str, states: Sequence[str] = NEW_STATES, position: Position | None = None
) -> Network:
    """Add a discrete node, whose states are equally likely until its numbers are entered."""
    _require_free(network, name)
    table = np.ones(len(states)) / max(len(states), 1)
    return with_nodes(network, [DiscreteNode(name, tuple(states), (), table, position=position, entered=False)])


def add_choice(
    network: Network, name: str, options: Sequence[str] = NEW_STATES, position: Position | None = None
) -> Network:
    """Add a choice, which is shown nothing and has no numbers to enter."""
    return with_choice(add_discrete(network, name, options, position), name, True)


def with_choice(network: Network, name: str, choice: bool) -> Network:
    """Turn a node into a choice, which is shown what were its parents, or do the opposite.

    A choice has no probabilities, so a node loses its own in becoming one, and has placeholders afterwards.
    """
    node = network.discrete(name)
    if choice == node.choice:
        return network
    if continuous := [start for start in node.shown if not network.is_discrete(start)]:
        raise MapindError(
            network.mention(name),
            " is shown the continuous ",
            network.mention(*continuous),
            ", and a discrete node cannot be the child of a continuous one. Remove that arc first.",
        )
    uniform = np.full(len(node.states), 1 / len(node.states))
    # The arcs swap roles. Only a chance node has parents and only a choice is shown anything, so one side is empty.
    bare = replace(node, parents=(), table=uniform, counts=None, choice=choice, entered=choice, shown=node.parents)
    return with_nodes(network, [with_parents(network, bare, node.shown)])


def add_continuous(network: Network, name: str, position: Position | None = None) -> Network:
    """Add a continuous node, which is a standard normal until its numbers are entered."""
    _require_free(network, name)
    node = ContinuousNode(name, (), (), np.zeros(()), np.zeros(0), np.ones(()), position=position, entered=False)
    return with_nodes(network, [node])


def add_utility(network: Network, name: str, position: Position | None = None) -> Network:
    """Add a utility, which is 0 until its numbers are entered."""
    _require_free(network, name)
    return with_nodes(network, [Utility(name, (), np.zeros(()), position=position, entered=False)])


def remove_node(network: Network, name: str) -> Network:
    """Remove a node or a utility. Its children average over it."""
    gone = network.element(name)
    kept = (each for each in network.elements.values() if each is not gone)
    return network.of_elements(
        without_parent(network, each, name) if name in arcs_into(each) else each for each in kept
    )


def rename_node(network: Network, old: str, new: str) -> Network:
    if network.element(old).name != new:
        _require_free(network, new)

    def swap(*names: str) -> tuple[str, ...]:
        return tuple(new if name == old else name for name in names)

    def renamed(node: Element) -> Element:
        (name,) = swap(node.name)
        if isinstance(node, Utility):
            return replace(node, name=name, parents=swap(*node.parents))
        if isinstance(node, DiscreteNode):
            return replace(node, name=name, parents=swap(*node.parents), shown=swap(*node.shown))
        discrete, continuous = swap(*node.discrete_parents), swap(*node.continuous_parents)
        return replace(node, name=name, discrete_parents=discrete, continuous_parents=continuous)

    return following_rename(network, old, new).of_elements(map(renamed, network.elements.values()))


def add_arc(network: Network, parent: str, child: str) -> Network:
    """Add an arc that changes no probability: the child's rows repeat for each state, or its coefficient is 0."""
    target = network.element(child)
    if parent in arcs_into(target):
        raise MapindError("There is already an arc from ", network.mention(parent), " to ", network.mention(child), ".")
    check_arc(network, parent, child)
    if isinstance(target, DiscreteNode) and target.choice:
        return with_nodes(network, [replace(target, shown=(*target.shown, parent))])
    return with_nodes(network, [with_parents(network, target, [*target.parents, parent])])


def remove_arc(network: Network, parent: str, child: str) -> Network:
    """Remove an arc. The child averages over the parent."""
    require_arc(network, parent, child)
    return with_nodes(network, [without_parent(network, network.element(child), parent)])


def require_arc(network: Network, parent: str, child: str) -> None:
    if parent not in arcs_into(network.element(child)):
        raise MapindError("There is no arc from ", network.mention(parent), " to ", network.mention(child), ".")


def check_arc(network: Network, parent: str, child: str, reversing: bool = False) -> None:
    """Refuse an arc that no network may have. When `reversing`, the opposite arc is taken to be gone."""
    if parent in network.utilities:
        raise MapindError(network.mention(parent), " is a utility, so no arc can leave it.")
    if child in network.utilities and not network.is_discrete(parent):
        raise MapindError("A utility is a table over states, and ", network.mention(parent), " is continuous.")
    if child in network.sizes and child not in network.choices and not network.is_discrete(parent):
        raise MapindError(
            network.mention(parent),
            " is continuous and ",
            network.mention(child),
            " is discrete, and a discrete node cannot be the child of a continuous one. "
            "The arc can only go the other way.",
        )
    if reversing and (parent in network.choices or child in network.choices):
        raise MapindError("An arc at a choice cannot be reversed, since a choice has no probabilities. Draw it anew.")
    others = [arc for arc in network.drawn_arcs if not (reversing and arc == (child, parent))]
    if back := Digraph(network.elements, others).shortest_path(child, parent):
        cycle = [parent, *back]
        raise CycleError(
            f"That arc would close the cycle {' → '.join(map(network.title, cycle))}. "
            "Remove or reverse one of its other arcs first.",
            cycle,
        )


@overload
def with_parents(network: Network, node: Node, names: Sequence[str]) -> Node: ...
@overload
def with_parents(network: Network, node: Utility, names: Sequence[str]) -> Utility: ...
def with_parents(network: Network, node: Element, names: Sequence[str]) -> Element:
    """Write the same distribution for these parents in this order. They include all that the node has."""
    discrete = tuple(name for name in names if network.is_discrete(name))
    continuous = tuple(name for name in names if name not in discrete)
    shape = [network.sizes[name] for name in discrete]
    check_table_size(node.name, [*shape, network.sizes.get(node.name, len(continuous) + 2)])

    def repeated(numbers: Array, had: Sequence[str]) -> Array:
        rest = numbers.shape[len(had) :]
        in_order = [name for name in discrete if name in had]
        moved = np.moveaxis(numbers, range(len(had)), [in_order.index(name) for name in had])
        spaced = np.expand_dims(moved, [i for i, name in enumerate(discrete) if name not in had])
        return np.broadcast_to(spaced, (*shape, *rest))

    if isinstance(node, DiscreteNode | Utility):
        return node.with_table(repeated(node.table, node.parents), discrete)
    coefficients = np.zeros((*node.intercept.shape, len(continuous)))
    coefficients[..., [continuous.index(name) for name in node.continuous_parents]] = node.coefficients
    return replace(
        node,
        discrete_parents=discrete,
        continuous_parents=continuous,
        intercept=repeated(node.intercept, node.discrete_parents),
        coefficients=repeated(coefficients, node.discrete_parents),
        variance=repeated(node.variance, node.discrete_parents),
    )


@overload
def without_parent(network: Network, node: Node, parent: str) -> Node: ...
@overload
def without_parent(network: Network, node: Utility, parent: str) -> Utility: ...
def without_parent(network: Network, node: Element, parent: str) -> Element:
    """Average the node over a parent: over its states with equal weights, or over its own mean and variance."""
    if isinstance(node, DiscreteNode) and node.choice:
        return replace(node, shown=tuple(name for name in node.shown if name != parent))
    i = node.parents.index(parent)
    others = tuple(name for name in node.parents if name != parent)
    if isinstance(node, DiscreteNode | Utility):
        return node.with_table(average(node.table, i), others)
    if parent in node.discrete_parents:
        return replace(
            node,
            discrete_parents=others[: len(node.discrete_parents) - 1],
            intercept=average(node.intercept, i),
            coefficients=average(node.coefficients, i),
            variance=average(node.variance, i) + (node.intercept - node.intercept.take([0], i)).var(i),
        )
    j = node.continuous_parents.index(parent)
    slope, (mean, variance) = node.coefficients[..., j], _moments(network, parent)
    return replace(
        node,
        continuous_parents=others[len(node.discrete_parents) :],
        intercept=node.intercept + slope * mean,
        coefficients=np.delete(node.coefficients, j, -1),
        variance=node.variance + slope**2 * variance,
    )


def average(numbers: Array, axis: int) -> Array:
    """Return the mean along an axis. Equal numbers keep their bits, so removing an arc just added changes nothing."""
    return np.asarray(numbers.take(0, axis) + (numbers - numbers.take([0], axis)).mean(axis))


def _moments(network: Network, name: str) -> tuple[float, float]:
    """A continuous node's mean and variance, once it and its ancestors have averaged over their discrete parents."""
    mean = variance = 0.0
    effects = defaultdict(float, {name: 1.0})  # of each ancestor on the node, summed over the paths between them
    for ancestor in reversed(network.order):
        if effect := effects[ancestor]:
            node = network.continuous(ancestor)
            mean += effect * node.intercept.mean()
            variance += effect**2 * (node.variance.mean() + node.intercept.var())
            for j, parent in enumerate(node.continuous_parents):
                effects[parent] += effect * node.coefficients[..., j].mean()
    return mean, variance


def _require_free(network: Network, name: str) -> None:
    if not name.strip():
        raise MapindError("A node needs a name.")
    if name in network.elements:
        raise MapindError(f"There is already a node named {name!r}. Choose another name.")
