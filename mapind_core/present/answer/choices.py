"""Asking for the choices that an answer hangs on."""

from collections.abc import Sequence

from mapind_core.network.model import Network
from mapind_core.present.sentences import names

NOW_A_CHOICE = "A choice has no probabilities and cannot be in the hypothesis. Undo brings back what the node had."


def request(network: Network, missing: Sequence[str], hypothesis: Sequence[str]) -> list[str]:
    """Ask for the missing choices, with a headline and the lines under it."""
    headline = "Make one choice first" if len(missing) == 1 else f"Make {len(missing):,} choices first"
    what = "This question" if hypothesis else "Some of the probabilities"
    depend = "depends" if hypothesis else "depend"
    lines = [
        f"{headline}: {names(network, missing)}",
        f"{what} {depend} on what is decided, and the model gives a decision no probability. "
        "You can change a choice at any time, on its card or in the sidebar.",
    ]
    if not hypothesis:
        lines.append("Then say what you want explained: click the ? on a node, or choose a hypothesis in the sidebar.")
    return lines
