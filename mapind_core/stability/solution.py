"""A discrete question as the engine sees it: a posterior, an objective, and the answer h* that is best under it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mapind_core.inference.factors import Factor, Indices
from mapind_core.inference.objectives import Objective, Outcomes
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.ranking import States
from mapind_core.network.findings import Evidence
from mapind_core.network.graph import d_connected
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array
from mapind_core.stability.row import Subset


@dataclass(frozen=True, eq=False)
class Solution:
    posterior: Posterior
    objective: Objective
    best: States  # h*, as state indices
    possible: Indices | None = None  # (assignment, node): every h that can happen, h* first; None if too many
    figure: float = 0.0  # what a reader is told of h*: its probability, or its value
    margin: float = 0.0  # A value within this of h*'s is the same but for round-off.

    @property
    def network(self) -> Network:
        return self.posterior.network

    @property
    def evidence(self) -> Evidence:
        return self.posterior.evidence

    @property
    def hypothesis(self) -> tuple[str, ...]:
        return self.objective.hypothesis

    @property
    def certain(self) -> bool:
        """Whether h* is the only assignment that can happen, so that no outcome can overturn it."""
        return self.possible is not None and len(self.possible) == 1

    def requisite(self, nodes: Subset) -> Subset:
        return requisite(self.posterior, self.hypothesis, nodes)

    def judge(self, factors: Sequence[Factor], nodes: Subset = ()) -> Outcomes:
        """Judge h* in each outcome, from factors over the hypothesis, `nodes` and a batch of cases."""
        return self.objective.judge(factors, self.best, nodes)

    def later_gain(self, mean_score: ArrayLike) -> Array:
        """Return what observing a set gains even if h* is kept, from h*'s mean score over the set's outcomes.

        That is nothing under a linear objective. Otherwise the later choices can put the outcome to use.
        """
        gain = np.subtract(mean_score, self.figure)
        if self.objective.linear:
            return np.zeros_like(gain)
        return np.where(gain > self.margin, gain, 0.0)

    def figures(self, judged: Outcomes) -> Array:
        """Return what a reader is told of h* in each outcome, which for an explanation is P(h* | r, e)."""
        return self.objective.figures(self.best, judged.star)


def linked(posterior: Posterior, hypothesis: Collection[str], observed: Collection[str]) -> set[str]:
    """Return the nodes that are not d-separated from the hypothesis, given the evidence and the rest of `observed`.

    A node with only one state tells nothing, so it is left out.
    """
    network, evidence = posterior.network, posterior.evidence
    reached = d_connected(network, hypothesis, {*evidence.hard, *observed}, evidence.likelihoods)
    return {name for name in reached if network.sizes.get(name) != 1}


def requisite(posterior: Posterior, hypothesis: Collection[str], nodes: Subset) -> Subset:
    """Return `nodes` without those that the others d-separate from the hypothesis, which change no figure."""
    reached = linked(posterior, hypothesis, nodes)
    return tuple(name for name in nodes if name in reached)
