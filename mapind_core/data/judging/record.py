"""The cases that have a known answer, kept as a few numbers each so that a long table takes little memory."""

import math
from array import array
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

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


class ScoredCases:
    """For each case, its band and its score; and for each hypothesis node in it, four entries:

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
        self.allowed = Counter[Allowed]()
        self._bands, self._scores, self._entries = array("b"), array("d"), array("d")

    def __len__(self) -> int:
        return len(self._scores)

    def copy(self) -> "ScoredCases":
        """Return a copy. Only whole cases are taken, since another thread may be adding one."""
        other, cases = ScoredCases(self.network, self.hypothesis), len(self)
        other.allowed = self.allowed.copy()
        other._bands, other._scores = self._bands[:cases], self._scores[:cases]
        other._entries = self._entries[: cases * len(self.hypothesis) * self.ENTRIES]
        return other

    def add(
        self,
        band: Band,
        score: float,
        known: Sequence[Finding | None],
        answer: Sequence[str | float],
        chances: Sequence[Sequence[float]],
        spreads: Sequence[float],
    ) -> None:
        """Add a case. The last four go by hypothesis node; discrete nodes have `chances`, and others `spreads`."""
        self._bands.append(band)
        if self.discrete:
            self.allowed[allowed := allowed_by(known)] += 1
            for states, right, given, shares in zip(self._states, allowed, answer, chances, strict=True):
                own = states.index(str(given))
                truth = states.index(right[0]) if len(right) == 1 else math.nan
                self._entries.extend((truth, own, shares[own], sum(shares[:own]) + sum(shares[own + 1 :])))
        else:
            for value, given, spread in zip(known, answer, spreads, strict=True):
                self._entries.extend((value if isinstance(value, float) else math.nan, float(given), spread, math.nan))
        self._scores.append(score)  # It comes last, since it is what counts the case.

    @property
    def bands(self) -> Array:
        return np.array(self._bands)

    @property
    def scores(self) -> Array:
        return np.array(self._scores)

    def entries(self) -> Array:
        """Return the entries, with the axes (entry, hypothesis node, case)."""
        return np.array(self._entries).reshape(len(self), len(self.hypothesis), self.ENTRIES).T


def allowed_by(known: Sequence[Finding | None]) -> Allowed:
    """Return the states that each node's known answer allows."""
    return tuple(() if right is None else tuple(states_left(right)) for right in known)


def is_right(answer: Sequence[object], allowed: Allowed) -> bool:
    """Tell whether the answer agrees with all that is known."""
    return all(state in states for state, states in zip(answer, allowed, strict=True) if states)
