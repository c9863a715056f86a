"""The cases that have a known answer, kept as a few numbers each so that a long table takes little memory."""

import math
from array import array
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from mapind_core.data.judging.auc import Flags
from mapind_core.network.findings import Finding, states_left
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array

# For each hypothesis node, the states that the known answer allows. A node without a known answer has none.
Allowed = tuple[tuple[str, ...], ...]


class Band(IntEnum):
    """How stable an answer is. The first four are fragile answers, by the strength of their weakest set."""

    BELOW_70 = 0
    BELOW_90 = 1
    BELOW_99 = 2
    FROM_99 = 3
    STABLE_SO_FAR = 4
    STABLE = 5
    NOT_KNOWN = 6
    NOTHING_LEFT = 7

    @classmethod
    def of_fragile(cls, strength: float) -> "Band":
        """Return the band of a fragile answer with this strength."""
        # A strength of exactly 90% must not fall below that edge by round-off.
        return cls(bisect((0.7, 0.9, 0.99), strength + 1e-9))


class Scored(NamedTuple):
    """What is kept of a row's answer as a whole."""

    row: int  # as a spreadsheet numbers it
    band: Band
    score: float  # 1 if right and 0 if wrong, or else the distance from the known answer
    strength: float | None  # of the weakest set that was tried
    probability: float | None  # of a discrete answer
    weight: float  # how many cases the row stands for


class ScoredCases:
    """For each case, what `Scored` holds; and for each hypothesis node in it, four entries:

    known       the state's number, or the value. NaN where it is missing, or allows several states
    answer      likewise
    sureness    the answer's probability; or for a continuous node, the spread about it
    doubt       the probability of the other states, which 1 - sureness would lose when it is tiny
    """

    ENTRIES = 4

    def __init__(self, network: Network, hypothesis: tuple[str, ...]) -> None:
        self.network, self.hypothesis = network, hypothesis
        self.discrete = network.is_discrete(hypothesis[0])
        self._states = [network.discrete(name).states for name in hypothesis if self.discrete]
        self.allowed = defaultdict[Allowed, float](float)  # the cases with each known answer
        self._scored, self._entries = array("d"), array("d")

    def __len__(self) -> int:
        return len(self._scored) // len(Scored._fields)

    def copy(self) -> "ScoredCases":
        """Return a copy. Only whole cases are taken, since another thread may be adding one."""
        other, cases = ScoredCases(self.network, self.hypothesis), len(self)
        other.allowed = self.allowed.copy()
        other._scored = self._scored[: cases * len(Scored._fields)]
        other._entries = self._entries[: cases * len(self.hypothesis) * self.ENTRIES]
        return other

    def add(
        self,
        scored: Scored,
        known: Sequence[Finding | None],
        answer: Sequence[str | float],
        chances: Sequence[Sequence[float]],
        spreads: Sequence[float],
    ) -> None:
        """Add a case. The last four go by hypothesis node; discrete nodes have `chances`, and others `spreads`."""
        if self.discrete:
            self.allowed[allowed := allowed_by(known)] += scored.weight
            for states, right, given, shares in zip(self._states, allowed, answer, chances, strict=True):
                own = states.index(str(given))
                truth = states.index(right[0]) if len(right) == 1 else math.nan
                self._entries.extend((truth, own, shares[own], sum(shares[:own]) + sum(shares[own + 1 :])))
        else:
            for value, given, spread in zip(known, answer, spreads, strict=True):
                self._entries.extend((value if isinstance(value, float) else math.nan, float(given), spread, math.nan))
        # This comes last, since it is what counts the case.
        self._scored.extend([math.nan if value is None else value for value in scored])

    def field(self, name: str) -> Array:
        """Return one field of `Scored` for every case, with NaN for None."""
        return np.array(self._scored[Scored._fields.index(name) :: len(Scored._fields)])

    def has_known(self, name: str) -> Flags:
        """Tell for each case whether one state or value of this hypothesis node is known to be right."""
        return np.asarray(~np.isnan(self.entries()[0, self.hypothesis.index(name)]))

    def entries(self) -> Array:
        """Return the entries, with the axes (entry, hypothesis node, case)."""
        return np.array(self._entries).reshape(len(self), len(self.hypothesis), self.ENTRIES).T


def allowed_by(known: Sequence[Finding | None]) -> Allowed:
    """Return the states that each node's known answer allows."""
    return tuple(() if right is None else tuple(states_left(right)) for right in known)


def is_right(answer: Sequence[object], allowed: Allowed) -> bool:
    """Tell whether the answer agrees with all that is known."""
    return all(state in states for state, states in zip(answer, allowed, strict=True) if states)
