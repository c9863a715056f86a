"""Stakes: how bad each wrong answer is.

Each state of a hypothesis node has a weight, 1 by default: the cost of answering wrongly when that state is the truth.
With several nodes the weights multiply, to w(h), and the answer is argmax w(h) P(h | e). So the weights are one more
factor wherever a maximum over h is taken, and are in none of the sums that give probabilities.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from mapind_core.arguments import between, positive
from mapind_core.errors import MapindError
from mapind_core.inference.factors import Factor
from mapind_core.limits import MOST_STAKE
from mapind_core.network.findings import checked_finding
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array

Weights = Mapping[str, Mapping[str, float]]  # by node, then by state


@dataclass(frozen=True, eq=False)
class Stakes:
    logs: Mapping[str, Array] = field(default_factory=dict)  # as (state,), for the nodes with any weight but 1

    @classmethod
    def of(cls, network: Network, hypothesis: Sequence[str], weights: Weights | None) -> "Stakes":
        logs = {}
        for name, by_state in checked_stakes(network, hypothesis, weights).items():
            logs[name] = np.log([by_state.get(state, 1.0) for state in network.discrete(name).states])
        return cls(logs)

    def __bool__(self) -> bool:
        return bool(self.logs)

    @property
    def factors(self) -> list[Factor]:
        return [Factor((name,), logs) for name, logs in self.logs.items()]

    def weights(self, network: Network) -> Weights:
        """By node and state, as `checked_stakes` gives them."""
        return {
            name: {
                state: float(np.exp(log)) for state, log in zip(network.discrete(name).states, logs, strict=True) if log
            }
            for name, logs in self.logs.items()
        }

    def threshold(self, network: Network, name: str) -> tuple[str, float]:
        """For a node of two states: the one that has a stake, or the higher, and the probability from which it wins."""
        logs = self.logs[name]
        own = int(np.flatnonzero(logs)[0]) if np.count_nonzero(logs) == 1 else int(logs.argmax())
        return network.discrete(name).states[own], float(1 / (1 + np.exp(logs[own] - logs[1 - own])))

    def log_weights(self, hypothesis: Sequence[str], assignments: ArrayLike) -> Array:
        """log w(h) for state indices given as (..., hypothesis node)."""
        states = np.asarray(assignments)
        total = np.zeros(states.shape[:-1])
        for name, logs in self.logs.items():
            total = total + logs[states[..., hypothesis.index(name)]]
        return total

    def log_table(self, hypothesis: Sequence[str], shape: Sequence[int]) -> Array:
        """log w(h) for every assignment, with an axis for each hypothesis node."""
        return self.log_weights(hypothesis, np.moveaxis(np.indices(shape), 0, -1)) if self else np.zeros(shape)


def checked_stakes(network: Network, hypothesis: Sequence[str], weights: Weights | None) -> dict[str, dict[str, float]]:
    """The weights in their one standard form, which names states by identifier and leaves out every 1."""
    if weights is None:
        return {}
    if not isinstance(weights, Mapping) or not all(isinstance(each, Mapping) for each in weights.values()):
        raise MapindError("Stakes give a weight to some states of a node, as in {'lung': {'yes': 9}}.")
    checked: dict[str, dict[str, float]] = {}
    for name, by_state in weights.items():
        node, given = network.discrete(name), {}
        for state, weight in by_state.items():
            try:
                stake = between("", positive("", weight), 1 / MOST_STAKE, MOST_STAKE)
            except MapindError as error:
                raise MapindError("The stake of ", network.mention(name), f" = {state!r}", *error.args) from None
            given[checked_finding(network, name, state)] = stake
        if unusual := {state: given[state] for state in node.states if given.get(state, 1) != 1}:
            if name not in hypothesis:
                raise MapindError("Stakes are for hypothesis nodes, and ", network.mention(name), " is not one.")
            checked[name] = unusual
    return checked


NO_STAKES = Stakes()
