"""Editing what a node's states mean: their labels, their intervals, and whether the user chooses among them."""

import math
from dataclasses import replace
from itertools import pairwise

from mapind_core.base import typed_text
from mapind_core.base.errors import MapindError
from mapind_core.base.phrases import count
from mapind_core.network.edits import structure
from mapind_core.network.nodes import DiscreteNode, are_edges
from mapind_core.session import cells, editing
from mapind_core.session.workspace import Workspace

_INFINITY = ("inf", "infinity", "∞")


def label_state(workspace: Workspace, name: str, state: str, label: str) -> Workspace:
    node = workspace.network.discrete(name)
    labels = labels_of(node) | {state: label}
    return editing.apply(workspace, structure.with_nodes, [replace(node, state_labels=tuple(labels.values()))])


def labels_of(node: DiscreteNode) -> dict[str, str]:
    """Each state's label, which may be empty."""
    return dict.fromkeys(node.states, "") | dict(zip(node.states, node.state_labels, strict=False))


def bounds_text(node: DiscreteNode) -> str:
    """The bounds of the node's intervals, as `with_intervals` reads them back."""
    return "; ".join(repr(edge).removesuffix(".0") for edge in node.edges)


def with_intervals(workspace: Workspace, name: str, text: str) -> Workspace:
    """Give the states the intervals between the typed bounds. With no text, they have none.

    As many bounds as before move those bounds, and each interval stays with its state wherever that now stands.
    """
    node, named = workspace.network.discrete(name), workspace.network.mention(name)
    words = typed_text.items(text)
    try:
        edges = tuple(map(_bound, words))
    except MapindError as error:
        raise MapindError("The bounds of ", named, ": ", *error.args) from None
    owners = node.interval_owners if len(edges) == len(node.edges) else node.states
    if edges and len(edges) != len(owners) + 1:
        raise MapindError(
            named,
            f" has {count(len(node.states), 'state')}, so it needs {len(node.states) + 1:,} bounds and not "
            f"{len(edges):,}. Include both ends, with -inf or inf for an open one, and put semicolons between them.",
        )
    if edges and not are_edges(edges, len(owners)):
        raise MapindError("The bounds of ", named, _disorder(words, edges))
    return editing.apply(workspace, structure.with_nodes, [node.with_intervals(edges, owners)])


def with_choice(workspace: Workspace, name: str, choice: bool) -> Workspace:
    """Turn a node into a choice, or back. Its typed rows go with its numbers, and it is no longer asked about."""
    network = structure.with_choice(workspace.network, name, choice)
    if network is workspace.network:
        return workspace
    typed = {other: rows for other, rows in workspace.typed.items() if other != name}
    choices = tuple(other for other in workspace.choices if choice or other != name)
    hypothesis = [other for other in workspace.hypothesis if other != name]
    return editing.with_network(replace(workspace, typed=typed, choices=choices).with_hypothesis(hypothesis), network)


def _bound(word: str) -> float:
    if word.lstrip("+-−").casefold() in _INFINITY:
        return -math.inf if word[0] in "-−" else math.inf
    return cells.number(word)


def _disorder(words: list[str], edges: tuple[float, ...]) -> str:
    """Why these bounds make no intervals. The first two that differ say which way they run."""
    steps = [(after > before, i) for i, (before, after) in enumerate(pairwise(edges)) if after != before]
    for rises, i in steps:
        if rises != steps[0][0]:
            return f" are out of order: {words[i + 1]} comes after {words[i]}."
    return " must give each state an interval of its own, and only the two ends may be infinite."
