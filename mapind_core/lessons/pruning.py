"""What Theorems 3.1 and 3.2 settle, set by set, once a few sets have been tried."""

from collections.abc import Sequence
from itertools import combinations
from typing import Literal, NamedTuple

from mapind_core.base.errors import MapindError
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.stability.row import Subset
from mapind_core.stability.solution import linked

MOST_CANDIDATES = 5

Reason = Literal["tried", "Theorem 3.1", "Theorem 3.2"]


class Settled(NamedTuple):
    independent: bool
    reason: Reason


def settled(explanation: DiscreteExplanation, tried: Sequence[Subset]) -> dict[Subset, Settled | None]:
    """Return every set of candidates, smallest first, with what is known of it. None is a set that nothing settles."""
    candidates = explanation.candidates()
    if len(candidates) > MOST_CANDIDATES:
        raise MapindError(f"Every set can be drawn only while at most {MOST_CANDIDATES} nodes are left to observe.")
    verdicts = {
        frozenset(nodes): explanation.stability(nodes).independent for nodes in tried if set(nodes) <= set(candidates)
    }
    cleared = [  # each independent set, with all that it d-separates from the hypothesis
        nodes | (set(candidates) - linked(explanation.posterior, explanation.hypothesis, nodes))
        for nodes, independent in verdicts.items()
        if independent
    ]

    def known(nodes: frozenset[str]) -> Settled | None:
        if (verdict := verdicts.get(nodes)) is not None:
            return Settled(verdict, "tried")
        for other, verdict in verdicts.items():
            if verdict is not None and (nodes < other if verdict else nodes > other):
                return Settled(verdict, "Theorem 3.1")
        return Settled(True, "Theorem 3.2") if any(nodes <= wide for wide in cleared) else None

    sizes = range(1, len(candidates) + 1)
    return {nodes: known(frozenset(nodes)) for size in sizes for nodes in combinations(candidates, size)}
