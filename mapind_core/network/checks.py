"""What makes a node fit into a network."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from mapind_core.base.errors import NodeError, did_you_mean
from mapind_core.base.limits import MOST_UTILITY, check_table_size
from mapind_core.network.nodes import Array, ContinuousNode, DiscreteNode, Element, Node, Utility, are_edges

ROUNDING = 0.02  # a row whose sum is this close to one is normalised


def checked(node: Node, nodes: Mapping[str, Node]) -> Node:
    """Return the node with its rows normalised, or raise an error that names its fault."""
    _check_arcs(node, nodes)
    return _discrete(node, nodes) if isinstance(node, DiscreteNode) else _continuous(node, nodes)


def checked_utility(utility: Utility, nodes: Mapping[str, Node]) -> Utility:
    """Return the utility, or raise an error that names its fault."""
    _check_arcs(utility, nodes)
    parents = [nodes[name] for name in utility.parents]
    discrete = [parent for parent in parents if isinstance(parent, DiscreteNode)]
    if continuous := [parent.name for parent in parents if parent not in discrete]:
        advice = "Cut it into intervals, or compare options by intervening and explaining it."
        raise NodeError(
            f"The utility {utility.name!r} needs states, and {continuous[0]!r} is continuous. {advice}", utility.name
        )
    shape = tuple(len(parent.states) for parent in discrete)
    check_table_size(utility.name, (*shape, 1))
    _check_shape(utility, "table", utility.table, shape)
    if (wrong := ~(np.abs(utility.table) <= MOST_UTILITY)).any():
        row = tuple(np.argwhere(wrong)[0])
        raise NodeError(
            f"In the utility {utility.name!r}, the row{_where(discrete, row)} is {utility.table[row]:g}. "
            f"It must be a number, and at most {MOST_UTILITY:g} in size.",
            utility.name,
        )
    return utility


def _check_arcs(element: Element, nodes: Mapping[str, Node]) -> None:
    name, starts = element.name, (*element.parents, *(element.shown if isinstance(element, DiscreteNode) else ()))
    if isinstance(element, DiscreteNode) and element.shown and not element.choice:
        raise NodeError(f"Only a choice is shown other nodes, and {name!r} is not one.", name)
    if (twice := repeated(starts)) is not None:
        raise NodeError(f"Node {name!r} has the parent {twice!r} twice.", name)
    for start in starts:
        if start not in nodes:
            hint = did_you_mean(start, nodes)
            raise NodeError(f"Node {name!r} has the parent {start!r}, which is not a node.{hint}", name)


def repeated(names: Iterable[str]) -> str | None:
    """Return the first name that occurs twice, if any does."""
    return next((name for name, count in Counter(names).items() if count > 1), None)


def _discrete(node: DiscreteNode, nodes: Mapping[str, Node]) -> DiscreteNode:
    if not node.states or not all(state.strip() for state in node.states):
        raise NodeError(f"Node {node.name!r} needs at least one state, and a name for each.", node.name)
    if (twice := repeated(node.states)) is not None:
        raise NodeError(f"Node {node.name!r} has the state {twice!r} twice.", node.name)
    _check_meaning(node)
    parents = _discrete_parents(node, node.parents, nodes)
    shape = (*(len(parent.states) for parent in parents), len(node.states))
    check_table_size(node.name, shape)
    _check_shape(node, "table", node.table, shape)
    if node.counts is not None:
        _check_shape(node, "counts", node.counts, shape[:-1])
        if not (np.isfinite(node.counts) & (node.counts > 0)).all():
            raise NodeError(f"Each of the counts of {node.name!r} must be a finite number above zero.", node.name)
    with np.errstate(all="ignore"):
        sums = node.table.sum(-1)
    errors = np.abs(sums - 1)
    wrong = ~(errors <= ROUNDING + 1e-12) | (node.table < 0).any(-1)
    if wrong.any():
        row = tuple(np.argwhere(wrong)[0])
        fault = ""
        if np.isnan(node.table[row]).any():
            fault = "has an entry that is not a number and "
        elif (node.table[row] < 0).any():
            fault = "has a negative entry and "
        raise NodeError(
            f"In the table of {node.name!r}, the row{_where(parents, row)} {fault}sums to {sums[row]:.6g}. "
            "Each row must be probabilities that sum to 1.",
            node.name,
        )
    # Rows that are right to round-off keep their bits, so that saving and opening changes nothing.
    rounded = errors > 1e-13
    return replace(node, table=node.table / np.where(rounded, sums, 1)[..., None]) if rounded.any() else node


def _check_meaning(node: DiscreteNode) -> None:
    count = len(node.states)
    if node.state_labels and len(node.state_labels) != count:
        raise NodeError(f"Node {node.name!r} needs a label, which may be empty, for each of its states.", node.name)
    owners = [state for state in node.interval_states if state]
    if node.interval_states and not (node.edges and owners and len(set(owners) & set(node.states)) == len(owners)):
        raise NodeError(f"Each interval of {node.name!r} must belong to another of its states, or to none.", node.name)
    count = len(node.interval_owners)
    if node.edges and not are_edges(node.edges, count):
        raise NodeError(
            f"The intervals of {node.name!r} need {count + 1:,} rising bounds, or as many falling ones. "
            "Only the two ends may be infinite.",
            node.name,
        )
    if node.choice and node.parents:
        raise NodeError(f"Node {node.name!r} is a choice, which the user sets, so it cannot have parents.", node.name)


def _continuous(node: ContinuousNode, nodes: Mapping[str, Node]) -> ContinuousNode:
    parents = _discrete_parents(node, node.discrete_parents, nodes)
    for name in node.continuous_parents:
        if isinstance(nodes[name], DiscreteNode):
            raise NodeError(f"Node {node.name!r} has a coefficient for {name!r}, which is discrete.", node.name)
    shape = tuple(len(parent.states) for parent in parents)
    check_table_size(node.name, (*shape, len(node.continuous_parents) + 2))
    for what, numbers, wanted in [
        ("intercept", node.intercept, shape),
        ("coefficients", node.coefficients, (*shape, len(node.continuous_parents))),
        ("variance", node.variance, shape),
    ]:
        _check_shape(node, what, numbers, wanted)
        if not np.isfinite(numbers).all():
            raise NodeError(f"A value in the {what} of {node.name!r} is not a finite number.", node.name)
    if (node.variance < 0).any():
        row = tuple(np.argwhere(node.variance < 0)[0])
        where = _where(parents, row)
        raise NodeError(f"The variance of {node.name!r}{where} is negative ({node.variance[row]:.6g}).", node.name)
    return node


def _discrete_parents(node: Node, names: Sequence[str], nodes: Mapping[str, Node]) -> list[DiscreteNode]:
    parents = []
    for name in names:
        parent = nodes[name]
        if isinstance(parent, ContinuousNode):
            raise NodeError(
                f"Node {node.name!r} needs a discrete parent, but {name!r} is continuous. "
                "A discrete node cannot be the child of a continuous one.",
                node.name,
            )
        parents.append(parent)
    return parents


def _check_shape(node: Element, what: str, numbers: Array, wanted: tuple[int, ...]) -> None:
    if numbers.shape != wanted:
        raise NodeError(f"The {what} of {node.name!r} must have the shape {wanted}, not {numbers.shape}.", node.name)


def _where(parents: Sequence[DiscreteNode], row: tuple[int, ...]) -> str:
    states = ", ".join(f"{parent.name} = {parent.states[i]}" for parent, i in zip(parents, row, strict=True))
    return f" for {states}" if states else ""
