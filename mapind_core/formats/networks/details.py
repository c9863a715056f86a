"""What a node has besides its distribution, as properties: text under the keys that all readers and writers share."""

import math
import re
from collections.abc import Iterable, Mapping
from typing import TypedDict

from mapind_core.formats.networks.tokens import UNSIGNED, Tokens
from mapind_core.network.nodes import DiscreteNode, Element, Position

_POSITION = re.compile(rf"[\s(]*+([-+]?{UNSIGNED})[\s,]++([-+]?{UNSIGNED})[\s)]*+")
STATE_LABEL = "state_label_"  # the state's index follows


class Details(TypedDict):
    """The fields that nodes and utilities all have."""

    label: str
    units: str
    description: str
    position: Position | None
    entered: bool


def properties(node: Element) -> dict[str, str]:
    """Return, as text, whichever of a node's details are set."""
    found = {
        "label": node.label,
        "units": node.units,
        "description": node.description,
        "position": "({}, {})".format(*node.position) if node.position else "",
        "entered": "" if node.entered else "no",
    }
    if isinstance(node, DiscreteNode):
        found["choice"] = "yes" if node.choice else ""
        found["edges"] = " ".join(map(repr, node.edges))
        found |= label_properties(node.state_labels)
    return {key: value for key, value in found.items() if value}


def label_properties(labels: Iterable[str]) -> dict[str, str]:
    """Return a property for each state's label."""
    return {f"{STATE_LABEL}{i}": label for i, label in enumerate(labels)}


def details(name: str, properties: Mapping[str, str]) -> Details:
    """Read a node's details from its properties."""
    label = _one_line(properties.get("label", ""))
    return Details(
        label="" if label == name else label,
        units=properties.get("units", ""),
        description=properties.get("description", "").strip(),
        position=position(properties.get("position", "")),
        entered=properties.get("entered") != "no",
    )


def state_labels(count: int, properties: Mapping[str, str]) -> tuple[str, ...]:
    """Read the labels of so many states from a node's properties."""
    return tuple(_one_line(properties.get(f"{STATE_LABEL}{i}", "")) for i in range(count))


def described(description: str, states: Iterable[str], comments: Iterable[str]) -> str:
    """Return a node's description, followed by a line for each state that has a comment of its own."""
    lines = [f"{state}: {comment}" for state, comment in zip(states, comments, strict=False) if comment.strip()]
    return "\n".join([description, *lines]).strip()


def keyed(lines: Iterable[str]) -> dict[str, str]:
    """Return the properties among lines of the form `key = value`."""
    pairs = (line.partition("=") for line in lines)
    return {key.strip().lower(): value.strip() for key, _, value in pairs}


def position(text: str) -> Position | None:
    """Read a pair such as `(10, 20)`. Anything else is no position, which is not worth refusing a network for."""
    found = _POSITION.fullmatch(text)
    pair = (float(found[1]), float(found[2])) if found else None
    return pair if pair and all(map(math.isfinite, pair)) else None


def numbers_in(text: str) -> tuple[float, ...]:
    """Return the numbers of a text that holds nothing else. Any other text has none."""
    tokens = Tokens(text)
    numbers = tokens.numbers(separators="")
    return tuple(numbers) if tokens.ended else ()


def _one_line(label: str) -> str:
    return label.replace("\n", " ").strip()
