"""What follows from taking an option: the rule for each later choice, and the chances of the outcomes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mapind_core.inference.factors import Indices, Mask
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.utility import ExpectedUtility, Values, beats
from mapind_core.network.nodes import Array


class Rule(NamedTuple):
    case: dict[str, str]  # the states of the nodes that the policy looks at
    option: str
    chance: float  # that this case arises


@dataclass(frozen=True)
class Policy:
    """What to do at one later choice. It has a rule for each case that can arise, the likeliest first."""

    looks_at: tuple[str, ...]  # Of all that is known by then, these are enough to tell what to do.
    rules: tuple[Rule, ...]


class Strategy:
    """Every option with its later choices made as well as they can be. Of states that tie, the first is taken."""

    def __init__(self, objective: ExpectedUtility, posterior: Posterior) -> None:
        self.objective, self.posterior = objective, posterior
        self._nodes = [name for seen, choice in objective.agenda.later for name in (*seen, choice)]
        self._followed = self._cells_followed(objective.worths(posterior))

    def chances(self, name: str) -> Array:
        """Return P(state | option, e) of a discrete node, as (option, state), with the options in state order."""
        joint = self.objective.cells(self.posterior, [name]) * self._followed[..., None]
        return np.asarray(joint.reshape(len(joint), -1, joint.shape[-1]).sum(axis=1))

    def policies(self, option: int) -> Iterator[tuple[str, Policy]]:
        """Yield each later choice with its policy, after the option of that number."""
        network, agenda = self.objective.network, self.objective.agenda
        chances = (self.objective.cells(self.posterior) * self._followed)[option]
        choices = [stage.choice for stage in agenda.later]
        for choice in choices:
            axis = self._nodes.index(choice)
            reached = chances.sum(axis=tuple(range(axis + 1, chances.ndim)))
            cases = np.argwhere(reached > 0)  # (case, node), which ends in the state that is chosen
            # The earlier choices follow from what was seen, so a rule need not look at them.
            columns = _telling([i for i in range(axis) if self._nodes[i] not in choices], cases)
            distinct, which = np.unique(cases[:, [*columns, axis]], axis=0, return_inverse=True)
            totals = np.bincount(which, reached[reached > 0])
            names = [*(self._nodes[column] for column in columns), choice]
            rules = []
            for row in np.argsort(-totals, kind="stable"):
                states = [network.discrete(name).states[i] for name, i in zip(names, distinct[row], strict=True)]
                rules.append(Rule(dict(zip(names[:-1], states, strict=False)), states[-1], float(totals[row])))
            yield choice, Policy(tuple(names[:-1]), tuple(rules))

    def _cells_followed(self, worths: Values) -> Mask:
        """Find the cells in which every later choice is the best one, by backward induction."""
        followed = np.ones(worths.mean.shape, bool)
        choices = {stage.choice for stage in self.objective.agenda.later}
        for axis, name in reversed(list(enumerate(self._nodes, 1))):
            if name in choices:
                top = worths.mean.argmax(axis, keepdims=True)
                best = Values._make(np.take_along_axis(part, top, axis) for part in worths)
                first = (~beats(best, worths)).argmax(axis, keepdims=True)
                taken = np.arange(worths.mean.shape[axis]) == first
                followed &= taken.reshape(*taken.shape, *[1] * (followed.ndim - taken.ndim))
                worths = best
            worths = Values._make(part.sum(axis) for part in worths)
        return followed


def _telling(columns: Sequence[int], cases: Indices) -> list[int]:
    """Drop each column, the oldest first, without which the others still settle the last column of every case."""
    kept = list(columns)
    for column in columns:
        rest = [other for other in kept if other != column]
        situations = len(np.unique(cases[:, rest], axis=0)) if rest else 1
        if situations == len(np.unique(cases[:, [*rest, -1]], axis=0)):
            kept = rest
    return kept
