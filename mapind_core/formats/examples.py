"""The networks that ship with mapind, each with a question worth asking."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from mapind_core.base.assets import ASSETS
from mapind_core.base.errors import MapindError, did_you_mean, listed
from mapind_core.formats import load
from mapind_core.network.findings import Findings
from mapind_core.network.model import Network
from mapind_core.network.nodes import DiscreteNode, Node
from mapind_core.question import Question
from mapind_core.session.workspace import Workspace

_FOLDER = ASSETS / "examples"


@dataclass(frozen=True)
class Example:
    """An entry of the catalogue."""

    name: str
    title: str
    kind: str  # discrete, gaussian or hybrid
    file: str
    credit: str
    description: str
    question: str
    evidence: Findings
    hypothesis: list[str] = field(default_factory=list)
    deciding: bool = False  # It opens on "what should we do?".
    unobservable: Sequence[str] = ()
    labels: Mapping[str, str] = field(default_factory=dict)  # by node, like the next two
    descriptions: Mapping[str, str] = field(default_factory=dict)
    edges: Mapping[str, Sequence[float]] = field(default_factory=dict)
    state_labels: Mapping[str, str] = field(default_factory=dict)  # by state, for every node that has it


@cache
def catalogue() -> tuple[Example, ...]:
    """List all the examples. The first opens the dashboard."""
    return tuple(Example(name, **_toml(name)) for name in _toml("catalogue")["examples"])


def example(name: str) -> Network:
    """Return an example's network, with its labels, intervals and credit."""
    return _network(_entry(name).name)


def example_workspace(name: str) -> Workspace:
    """Return an example's network with its question: the evidence, what is asked and what can be observed."""
    entry = _entry(name)
    workspace = Workspace(_network(entry.name), unobservable=frozenset(entry.unobservable), deciding=entry.deciding)
    return workspace.with_hypothesis(entry.hypothesis).observe(entry.evidence)


def posed(question: Question) -> str:
    """Return an example's own question in words, for as long as that is the one being asked."""
    if question.interventions or question.choices or question.goal:
        return ""
    asked = question.network.name, question.evidence, [] if question.deciding else list(question.hypothesis)
    examples = (entry for entry in catalogue() if (entry.title, entry.evidence, entry.hypothesis) == asked)
    return next((entry.question for entry in examples), "")


def _toml(name: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / f"{name}.toml").read_text(encoding="utf-8"))


def _entry(name: str) -> Example:
    entries = {entry.name: entry for entry in catalogue()}
    if (entry := entries.get(str(name).casefold())) is None:
        hint = did_you_mean(name, entries) or f" The examples are {listed(entries)}."
        raise MapindError(f"No example {name!r}.{hint}")
    return entry


@cache
def _network(name: str) -> Network:
    entry = _entry(name)
    published = load(_FOLDER / entry.file)
    nodes = (_readable(node, entry) for node in published)
    return published.replaced(nodes, name=entry.title, credit=entry.credit, description=entry.description)


def _readable(node: Node, entry: Example) -> Node:
    label = entry.labels.get(node.name, node.label)
    node = replace(node, label=label, description=entry.descriptions.get(node.name, node.description))
    if not isinstance(node, DiscreteNode):
        return node
    state_labels = tuple(entry.state_labels.get(state, "") for state in node.states)
    return replace(node, state_labels=state_labels, edges=tuple(entry.edges.get(node.name, ())))
