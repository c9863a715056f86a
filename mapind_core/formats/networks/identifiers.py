"""Identifiers for the names that a format forbids. The name lives on as the label, so a reader sees no change."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mapind_core.formats import file_notes
from mapind_core.formats.file_notes import Notes
from mapind_core.network.model import Network
from mapind_core.network.nodes import ContinuousNode, DiscreteNode, Element


@dataclass(frozen=True)
class Rule:
    pattern: re.Pattern[str]  # of an identifier
    for_states: bool = False  # whether states need identifiers, as nodes do


def renamed(network: Network, rule: Rule, notes: Notes) -> Network:
    """Return the same network under names that the rule allows. Nodes and states keep their order."""
    ids = dict(zip(network.elements, _identifiers(list(network.elements), rule, "Node"), strict=True))
    elements: list[Element] = []
    for node in network.elements.values():
        if isinstance(node, ContinuousNode):
            discrete = tuple(ids[name] for name in node.discrete_parents)
            continuous = tuple(ids[name] for name in node.continuous_parents)
            node = replace(node, discrete_parents=discrete, continuous_parents=continuous)
        else:
            node = replace(node, parents=tuple(ids[name] for name in node.parents))
        if isinstance(node, DiscreteNode):
            node = replace(node, shown=tuple(ids[name] for name in node.shown))
            if rule.for_states:
                node = _with_state_identifiers(node, rule, notes)
        if ids[node.name] != node.name:
            notes.add(file_notes.RENAMED_NODES, f"{node.name} → {ids[node.name]}")
            node = replace(node, name=ids[node.name], label=node.label or node.name)
        elements.append(node)
    return network.of_elements(elements)


def _with_state_identifiers(node: DiscreteNode, rule: Rule, notes: Notes) -> DiscreteNode:
    ids = _identifiers(node.states, rule, "State")
    labels = list(node.state_labels or [""] * len(ids))
    for i, (state, identifier) in enumerate(zip(node.states, ids, strict=True)):
        if identifier != state:
            notes.add(file_notes.RENAMED_STATES, f"{state} → {identifier}")
            labels[i] = labels[i] or state
    return replace(node, states=tuple(ids), state_labels=tuple(labels))


def _identifiers(names: Sequence[str], rule: Rule, prefix: str) -> list[str]:
    """Find an identifier for each name.

    An allowed name stays. A made one differs from all the others by more than its letter case.
    """
    taken = {name.casefold() for name in names if rule.pattern.fullmatch(name)}
    repeats: Counter[str] = Counter()
    identifiers = []
    for name in names:
        identifier = name
        if not rule.pattern.fullmatch(name):
            identifier = stem = _stem(name, prefix)
            while identifier.casefold() in taken:
                repeats[stem] += 1
                identifier = f"{stem}_{repeats[stem] + 1}"
            taken.add(identifier.casefold())
        identifiers.append(identifier)
    return identifiers


def _stem(name: str, prefix: str) -> str:
    """Return the name's plain letters and digits, after the prefix if no letter comes first."""
    unaccented = "".join(part for part in unicodedata.normalize("NFKD", name) if not unicodedata.combining(part))
    words = re.findall("[A-Za-z0-9]+", unaccented)
    if not words or words[0][0].isdigit():
        words.insert(0, prefix)
    return "_".join(words)
