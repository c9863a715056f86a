"""How well a network does on the cases whose answers are known, and whether its stable answers do better."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from mapind_core.data.judging.metrics import Classified, Estimated, Mean
from mapind_core.data.judging.record import Band, ScoredCases, is_right
from mapind_core.inference.objectives import most_probable
from mapind_core.network import stakes
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array
from mapind_core.network.stakes import Weights

WEAK = (Band.BELOW_70, Band.BELOW_90)
STRONG = (Band.BELOW_99, Band.FROM_99, Band.STABLE_SO_FAR, Band.STABLE)


class Basis(NamedTuple):
    """What the network that answers a row may have seen of that row."""

    # Of the table to the network: "unknown" for every learned network, until the user says that the cases are new.
    relation: Literal["unlearned", "unknown", "new"] = "unlearned"
    source: str = ""  # the name of the table that the network was learned from
    rows: int = 0  # of that table
    earlier: tuple[str, ...] = ()  # the tables that its arcs or first numbers had come from before that
    obstacle: str = ""  # why cross-validation was tried and failed
    folds: int = 0  # Each row is answered by one of so many networks, which was learned without it.
    arcs: bool = False  # whether each fold learned its arcs too
    identifier: str = ""  # the heading of the column whose equal cells share a fold
    dealt: bool = False  # whether the cases that one row stands for were dealt among the folds
    cut_again: bool = False  # whether each fold made cut points
    cuts_kept: tuple[str, ...] = ()  # the titles of the nodes that have the network's own cut points in every fold

    @property
    def flattering(self) -> bool:
        """Whether the rows may have had a hand in the network that answers them."""
        return self.relation == "unknown" and (not self.folds or bool(self.earlier))


class Guess(NamedTuple):
    """One answer for every case, and how it fares."""

    assignment: dict[str, str]
    value: float


class Costs(NamedTuple):
    """The mean cost of mistakes at the stakes, over the cases whose whole answer is known."""

    value: float
    cheapest: Guess


@dataclass(frozen=True, eq=False, repr=False)
class Judgement:
    record: ScoredCases  # It has at least one case.
    stakes: Weights
    basis: Basis

    @property
    def network(self) -> Network:
        return self.record.network

    @property
    def hypothesis(self) -> tuple[str, ...]:
        return self.record.hypothesis

    @property
    def discrete(self) -> bool:
        return self.record.discrete

    @cached_property
    def overall(self) -> Mean:
        """The accuracy; or for a continuous hypothesis, the mean miss."""
        return self._mean(self.record.scores)

    @cached_property
    def commonest(self) -> Guess | None:
        """The commonest known answer, with its accuracy on the same cases. A continuous hypothesis has none."""
        if not self.discrete:
            return None
        allowed = self.record.allowed
        # Where known answers are partial, the commonest state of each node can beat every whole answer that is known.
        each_node = tuple(self._commonest_state(place) for place in range(len(self.hypothesis)))
        guesses = [*(whole for whole, _ in self._whole_answers.most_common(1)), each_node]
        hits = {guess: sum(n for states, n in allowed.items() if is_right(guess, states)) for guess in guesses}
        best = max(hits, key=lambda guess: hits[guess])
        said = zip(self.hypothesis, best, strict=True)
        return Guess({name: state for name, state in said if state}, hits[best] / allowed.total())

    @cached_property
    def costs(self) -> Costs | None:
        """None without stakes."""
        if not self.stakes:
            return None
        known, answers = self.record.entries()[:2]
        whole = ~np.isnan(known).any(axis=0)
        if not whole.any():
            return None
        truths, wrong = known.T[whole].astype(np.intp), (known != answers).any(axis=0)[whole]
        weights = most_probable(self.network, self.hypothesis, self.stakes).weights(truths)
        distinct, which = np.unique(truths, axis=0, return_inverse=True)
        cheapest = int(np.bincount(which, weights).argmax())
        states = zip(self.hypothesis, distinct[cheapest], strict=True)
        always = {name: self.network.discrete(name).states[state] for name, state in states}
        return Costs(float(np.mean(weights * wrong)), Guess(always, float(np.mean(weights * (which != cheapest)))))

    @cached_property
    def by_strength(self) -> dict[Band, Mean]:
        """`overall` within each band that has cases, the weakest first."""
        return {band: mean for band in Band if (mean := self.among(band))}

    def among(self, *bands: Band) -> Mean | None:
        """Return the accuracy or the mean miss of the cases in these bands, or None if there are none."""
        scores = self.record.scores[np.isin(self.record.bands, bands)]
        return self._mean(scores) if len(scores) else None

    @property
    def strength_helps(self) -> bool | None:
        """Whether `STRONG` answers did better than `WEAK` ones, or worse. None unless their intervals are apart."""
        strong, weak = self.among(*STRONG), self.among(*WEAK)
        if strong is None or weak is None:
            return None
        if strong.interval[0] > weak.interval[1]:
            return self.discrete
        if strong.interval[1] < weak.interval[0]:
            return not self.discrete
        return None

    @cached_property
    def nodes(self) -> dict[str, Classified | Estimated]:
        """The figures of each hypothesis node whose state or value is known in some case."""
        found: dict[str, Classified | Estimated] = {}
        for name, entries in zip(self.hypothesis, self.record.entries().swapaxes(0, 1), strict=True):
            known, answers, sureness, doubt = entries[:, ~np.isnan(entries[0])]
            if len(known) and self.discrete:
                found[name] = self._classified(name, known, answers, sureness, doubt)
            elif len(known):
                found[name] = Estimated(name, known, answers, sureness)
        return found

    def __repr__(self) -> str:
        return f"<Judgement: {'accuracy' if self.discrete else 'mean miss'} {self.overall.value:.4g}, {self.basis}>"

    def _classified(self, name: str, known: Array, answers: Array, sureness: Array, doubt: Array) -> Classified:
        states, truths = self.network.discrete(name).states, known.astype(np.intp)
        sought, threshold = None, None
        if len(states) == 2:
            # Without stakes the rarer state is sought, as a disease or a fault usually is.
            sought, threshold = int(np.bincount(truths, minlength=2).argmin()), 0.5
            if name in self.stakes:
                graver = stakes.staked_state(self.stakes, name)
                sought, threshold = states.index(graver), stakes.threshold(self.network, self.stakes, name, graver)
        if len(self.hypothesis) > 1:
            threshold = None
        return Classified(name, states, truths, answers.astype(np.intp), sureness, doubt, sought, threshold)

    def _mean(self, scores: Array) -> Mean:
        return Mean.of_hits(scores) if self.discrete else Mean.of_misses(scores)

    def _commonest_state(self, place: int) -> str:
        counts = Counter[str]()
        for allowed, cases in self.record.allowed.items():
            counts.update(dict.fromkeys(allowed[place], cases))
        return max(counts, key=lambda state: counts[state], default="")

    @cached_property
    def _whole_answers(self) -> Counter[tuple[str, ...]]:
        """The known answers that give one state for each node that is ever known, with "" for the other nodes."""
        allowed = self.record.allowed
        sizes = [int(any(states)) for states in zip(*allowed, strict=True)]
        whole = (each for each in allowed if list(map(len, each)) == sizes)
        return Counter({tuple("".join(states) for states in each): allowed[each] for each in whole})
