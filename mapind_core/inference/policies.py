"""What follows from taking an option: the rule for each later choice, and the chances of the outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from mapind_core.inference.factors import Indices, Mask
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.ranking import States
from mapind_core.inference.utility import ExpectedUtility, Values, beats
from mapind_core.network.nodes import Array


class Rule(NamedTuple):
    case: dict[str, str]  # the states of the nodes that the policy looks at
    option: str
    chance: float  # that this case arises


@dataclass(frozen=True)
class Policy:
    """What to do at one later choice. It has a rule for each case that can arise, the likeliest first."""

    looks_at: tuple[str, ...]  # Of all that is known by then, these are enough to tell what to do, and each is needed.
    rules: tuple[Rule, ...]


class Strategy:
    """Every option with its later choices made as well as they can be.

    Where states tie, the best option's policies take those that let them look at few nodes, and any other the first.
    """

    def __init__(self, objective: ExpectedUtility, posterior: Posterior, best: States) -> None:
        self.objective, self.posterior = objective, posterior
        self._nodes = [name for seen, choice in objective.agenda.later for name in (*seen, choice)]
        self.policies: dict[str, Policy] = {}
        own, cells = int(objective.number(best)), objective.cells(posterior)
        self._followed = np.ones(cells.shape, bool)  # (option, *stage)
        for axis, good in sorted(self._good_states().items()):
            later = tuple(range(axis + 1, cells.ndim))
            # Any way to make the choices that are still to come gives the same chance of getting here.
            reached = (cells[own] * self._followed[own]).sum(axis=tuple(each - 1 for each in later))[..., 0]
            reached /= reached.sum()
            simplest = _simplest(good[own] | (reached == 0)[..., None], self._dropping_order(axis))
            states = good.argmax(axis=-1)
            states[own] = simplest
            taken = np.arange(good.shape[-1]) == states[..., None]
            self._followed &= np.expand_dims(taken, later)
            self.policies[self._nodes[axis - 1]] = self._policy(self._nodes[axis - 1], simplest, reached)

    def chances(self, name: str) -> Array:
        """Return P(state | option, e) of a discrete node, as (option, state), with the options in state order."""
        joint = self.objective.cells(self.posterior, [name]) * self._followed[..., None]
        return np.asarray(joint.reshape(len(joint), -1, joint.shape[-1]).sum(axis=1))

    def _good_states(self) -> dict[int, Mask]:
        """By backward induction, find for the axis of each later choice which of its states tie for the best."""
        worths, good = self.objective.worths(self.objective.joint(self.posterior)), {}
        for axis, name in reversed(list(enumerate(self._nodes, 1))):
            if name in self.objective.network.choices:
                top = worths.mean.argmax(axis, keepdims=True)
                best = Values._make(np.take_along_axis(part, top, axis) for part in worths)
                good[axis], worths = ~beats(best, worths), best
            worths = Values._make(part.sum(axis) for part in worths)
        return good

    def _dropping_order(self, axis: int) -> list[int]:
        """The earlier choices come first, since they follow from what was seen. The oldest observations are next."""
        return sorted(range(axis - 1), key=lambda place: self._nodes[place] not in self.objective.network.choices)

    def _policy(self, choice: str, states: Indices, reached: Array) -> Policy:
        """Word a table of states, which has the size 1 along the axis of each node that it does not look at."""
        network = self.objective.network
        places = [place for place, size in enumerate(states.shape) if size > 1]
        chances = reached.sum(axis=tuple(place for place in range(states.ndim) if place not in places)).ravel()
        looks_at = tuple(self._nodes[place] for place in places)
        cases = product(*(network.discrete(name).states for name in looks_at))
        rules = [
            Rule(dict(zip(looks_at, case, strict=True)), network.discrete(choice).states[state], chance)
            for case, state, chance in zip(cases, states.ravel().tolist(), chances.tolist(), strict=True)
            if chance > 0
        ]
        return Policy(looks_at, tuple(sorted(rules, key=lambda rule: -rule.chance)))


def _simplest(allowed: Mask, axes: Sequence[int]) -> Indices:
    """Take an allowed state in each case of (*case, state). Each axis in turn is ignored, if some state then serves."""
    for axis in axes:
        merged = np.asarray(allowed.all(axis=axis, keepdims=True))
        if merged.any(axis=-1).all():
            allowed = merged
    return np.asarray(allowed.argmax(axis=-1))
