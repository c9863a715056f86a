"""The probabilities of a few assignments, without a table over their nodes."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from mapind_core.inference.certainty import NEARLY_ONE, settled
from mapind_core.inference.elimination import log_total
from mapind_core.inference.factors import select
from mapind_core.inference.posterior import Posterior


def probabilities_of(posterior: Posterior, assignments: Sequence[Mapping[str, str]]) -> list[float]:
    """Return P(assignment | e) for assignments of the same nodes. Only a certainty is 1."""
    network = posterior.network
    states = {
        name: np.array([network.discrete(name).states.index(each[name]) for each in assignments])
        for name in assignments[0]
    }
    joints = log_total(select(posterior.factors(states), states), network.sizes)
    chances = np.exp(joints - log_total(posterior.factors(()), network.sizes))
    return [float(chance) for chance in settled(chances, [is_certain(posterior, states, p) for p in chances])]


def is_certain(posterior: Posterior, nodes: Iterable[str], chance: float) -> bool:
    """Return whether an assignment with this chance is the only one that the nodes can have."""
    return chance >= NEARLY_ONE and all(np.isfinite(posterior.log_table([name])).sum() == 1 for name in nodes)
