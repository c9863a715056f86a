"""Telling which state a measured value stands for."""

from mapind_core.base import marks
from mapind_core.network.model import Network
from mapind_core.network.nodes import interval_words
from mapind_core.present.sentences import setting


def fell_in(network: Network, name: str, value: float) -> str:
    """Say which of a node's intervals holds a value."""
    node = network.discrete(name)
    holder = node.state_at(value)
    assert holder is not None
    interval, title = interval_words(*node.bounds()[holder]), network.state_title(name, holder)
    measured = f"{value:.15g} {node.units}".strip()
    bounds = "" if title == interval or title.endswith(f"({interval})") else f" ({interval})"
    return f"{setting(network, name, measured)} falls in {marks.name(title)}{bounds}."
