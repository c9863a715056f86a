"""Stakes: how bad each wrong answer is.

Each state of a hypothesis node has a weight, 1 by default: the cost of answering wrongly when that state is the truth.
For two states that is the same as a threshold, the probability from which one of them is the answer:

    threshold = the other state's weight / the sum of the two weights
"""

from collections.abc import Mapping, Sequence

from mapind_core.base.arguments import Subject, between, positive
from mapind_core.base.errors import MapindError
from mapind_core.base.limits import MOST_STAKE
from mapind_core.network.findings import numbers_by_state
from mapind_core.network.model import Network

Weights = Mapping[str, Mapping[str, float]]  # by node, then by state


def checked_stakes(network: Network, hypothesis: Sequence[str], weights: Weights | None) -> dict[str, dict[str, float]]:
    """Return the weights in their one standard form, which names states by identifier and leaves out every 1."""
    if weights is None:
        return {}
    if not isinstance(weights, Mapping) or not all(isinstance(each, Mapping) for each in weights.values()):
        raise MapindError("Stakes give a weight to some states of a node, as in {'lung': {'yes': 9}}.")
    checked: dict[str, dict[str, float]] = {}
    for name, by_state in weights.items():
        given = numbers_by_state(network, name, by_state, "stake", _stake)
        if unusual := {state: stake for state, stake in given.items() if stake != 1}:
            if name not in hypothesis:
                raise MapindError("Stakes are for hypothesis nodes, and ", network.mention(name), " is not one.")
            checked[name] = unusual
    return checked


def _stake(subject: Subject, stake: object) -> float:
    return between(subject, positive(subject, stake), 1 / MOST_STAKE, MOST_STAKE)


def weight(stakes: Weights, name: str, state: str) -> float:
    """Return the stake of one state."""
    return stakes.get(name, {}).get(state, 1.0)


def threshold(network: Network, stakes: Weights, name: str, state: str) -> float:
    """Return the probability from which this state of a two-state node is the answer."""
    both = [weight(stakes, name, each) for each in network.discrete(name).states]
    own = network.discrete(name).states.index(state)
    return both[1 - own] / sum(both)


def weight_for(threshold: float, other_weight: float = 1.0) -> float:
    """Return the weight that makes a state the answer from this probability on."""
    if not 0 < threshold < 1:
        raise MapindError(f"The probability to act from must be above 0% and below 100%, not {100 * threshold:g}%.")
    return float(f"{other_weight * (1 - threshold) / threshold:.12g}")


def staked_state(stakes: Weights, name: str) -> str:
    """Return the state that a node's threshold is about: the one that has a stake, or of two the higher."""
    return max(stakes[name], key=stakes[name].__getitem__)
