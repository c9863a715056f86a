"""How well a network does on the cases whose answers are known, and whether its stable answers do better."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mapind_core.base.errors import MapindError
from mapind_core.data.judging.auc import Comparison, compared, without_round_off
from mapind_core.data.judging.metrics import Classified, Estimated, Mean, median
from mapind_core.data.judging.record import Band, ScoredCases, is_right
from mapind_core.inference.objectives import most_probable
from mapind_core.network import stakes
from mapind_core.network.findings import checked_finding
from mapind_core.network.meanings import present_state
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


class Baseline(NamedTuple):
    """What logistic regression made of the cases. It is empty until that has been tried."""

    chances: Array | None = None  # as (case, state), for the cases of the hypothesis node
    obstacle: str = ""  # why there are none


@dataclass(frozen=True, eq=False, repr=False)
class Judgement:
    record: ScoredCases  # It has at least one case.
    stakes: Weights
    basis: Basis
    positive: Mapping[str, str]  # the positive states that the user has chosen, by node
    baseline: Baseline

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
        return self._mean(self.record.field("score"), self.record.field("weight"))

    @cached_property
    def commonest(self) -> Guess | None:
        """The commonest known answer, with its accuracy on the same cases. A continuous hypothesis has none."""
        if not self.discrete:
            return None
        allowed, whole = self.record.allowed, self._whole_answers
        # Where known answers are partial, the commonest state of each node can beat every whole answer that is known.
        each_node = tuple(self._commonest_state(place) for place in range(len(self.hypothesis)))
        guesses = [*sorted(whole, key=lambda answer: -whole[answer])[:1], each_node]
        hits = {guess: sum(n for states, n in allowed.items() if is_right(guess, states)) for guess in guesses}
        best = max(hits, key=lambda guess: hits[guess])
        said = zip(self.hypothesis, best, strict=True)
        return Guess({name: state for name, state in said if state}, hits[best] / sum(allowed.values()))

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
        cases = self.record.field("weight")[whole]
        at_stake = most_probable(self.network, self.hypothesis, self.stakes).weights(truths) * cases / cases.sum()
        distinct, which = np.unique(truths, axis=0, return_inverse=True)
        cheapest = int(np.bincount(which, at_stake).argmax())
        states = zip(self.hypothesis, distinct[cheapest], strict=True)
        always = {name: self.network.discrete(name).states[state] for name, state in states}
        return Costs(float(at_stake[wrong].sum()), Guess(always, float(at_stake[which != cheapest].sum())))

    @cached_property
    def by_strength(self) -> dict[Band, Mean]:
        """`overall` within each band that has cases, the weakest first."""
        return {band: mean for band in Band if (mean := self.among(band))}

    def among(self, *bands: Band) -> Mean | None:
        """Return the accuracy or the mean miss of the cases in these bands, or None if there are none."""
        inside = np.isin(self.record.field("band"), bands)
        scores, weights = self.record.field("score")[inside], self.record.field("weight")[inside]
        return self._mean(scores, weights) if inside.any() else None

    @cached_property
    def strength_against_probability(self) -> Comparison | None:
        """How well strength tells right answers from wrong ones, beside how well the answer's probability does.

        A continuous answer counts as right if its miss is at most the median, and a narrow spread stands for a high
        probability. This is None unless the cases that have a strength are of both kinds. It is None for several
        continuous nodes too, whose miss is itself measured in their spreads.
        """
        record = self.record
        inside = np.isin(record.field("band"), WEAK + STRONG)
        if not inside.any() or not (self.discrete or len(self.hypothesis) == 1):
            return None
        scores, strengths, weights = (record.field(name)[inside] for name in ("score", "strength", "weight"))
        if self.discrete:
            right, control = scores == 1, record.field("probability")[inside]
        else:
            right, control = scores <= median(scores, weights), -record.entries()[2, 0, inside]
        if right.all() or not right.any():
            return None
        return compared(right, without_round_off(strengths), without_round_off(control), weights)

    @cached_property
    def nodes(self) -> dict[str, Classified | Estimated]:
        """The figures of each hypothesis node whose state or value is known in some case."""
        found: dict[str, Classified | Estimated] = {}
        for name, entries in zip(self.hypothesis, self.record.entries().swapaxes(0, 1), strict=True):
            inside = ~np.isnan(entries[0])
            (known, answers, sureness, doubt), weights = entries[:, inside], self.record.field("weight")[inside]
            if len(known) and self.discrete:
                states, truths = self.network.discrete(name).states, known.astype(np.intp)
                positive = self._positive_state(name, truths, weights) if len(states) == 2 else None
                alone = len(self.hypothesis) == 1
                threshold = stakes.threshold(self.network, self.stakes, name, positive) if positive and alone else None
                given = answers.astype(np.intp)
                found[name] = Classified(name, states, truths, given, sureness, doubt, weights, positive, threshold)
            elif len(known):
                found[name] = Estimated(name, known, answers, sureness, weights)
        return found

    @property
    def two_state_nodes(self) -> list[Classified]:
        """Those of `nodes` that have a positive state."""
        return [node for node in self.nodes.values() if isinstance(node, Classified) and node.positive]

    @cached_property
    def logistic_regression(self) -> Classified | None:
        """The same figures for logistic regression on the same folds, which answers at the same stakes."""
        if (chances := self.baseline.chances) is None:
            return None
        (node,), cases = self.two_state_nodes, np.arange(len(chances))
        answers = (chances * [stakes.weight(self.stakes, node.name, state) for state in node.states]).argmax(axis=1)
        return replace(node, answers=answers, sureness=chances[cases, answers], doubt=chances[cases, 1 - answers])

    @cached_property
    def network_against_regression(self) -> Comparison | None:
        """The network's AUC beside that of `logistic_regression`."""
        if (regression := self.logistic_regression) is None:
            return None
        (node,) = self.two_state_nodes
        return compared(node.happened, node.forecasts, regression.forecasts, node.weights)

    def __repr__(self) -> str:
        return f"<Judgement: {'accuracy' if self.discrete else 'mean miss'} {self.overall.value:.4g}, {self.basis}>"

    def _positive_state(self, name: str, known: NDArray[np.intp], weights: Array) -> str:
        """Return the user's choice, or the state that means present, or the one with a stake, or else the rarer."""
        if state := self.positive.get(name) or present_state(self.network, name):
            return state
        if name in self.stakes:
            return stakes.staked_state(self.stakes, name)
        return self.network.discrete(name).states[np.bincount(known, weights, minlength=2).argmin()]

    def _mean(self, scores: Array, weights: Array) -> Mean:
        return Mean.of_hits(scores, weights) if self.discrete else Mean.of_misses(scores, weights)

    def _commonest_state(self, place: int) -> str:
        counts = defaultdict[str, float](float)
        for allowed, cases in self.record.allowed.items():
            for state in allowed[place]:
                counts[state] += cases
        return max(counts, key=lambda state: counts[state], default="")

    @cached_property
    def _whole_answers(self) -> dict[tuple[str, ...], float]:
        """The known answers that give one state for each node that is ever known, with "" for the other nodes."""
        allowed = self.record.allowed
        sizes = [int(any(states)) for states in zip(*allowed, strict=True)]
        whole = (each for each in allowed if list(map(len, each)) == sizes)
        return {tuple("".join(states) for states in each): allowed[each] for each in whole}


def checked_positive(network: Network, hypothesis: tuple[str, ...], positive: object) -> dict[str, str]:
    """Return the positive states by node. A state given alone is that of every hypothesis node of two states."""
    if positive is None:
        return {}
    eligible = [name for name in hypothesis if network.sizes.get(name) == 2]
    if not eligible:
        raise MapindError("A positive state is for a hypothesis node of two states, and there is none.")
    checked = {}
    for name, given in (positive if isinstance(positive, Mapping) else dict.fromkeys(eligible, positive)).items():
        state = checked_finding(network, name, given)
        if name not in eligible:
            raise MapindError(network.mention(name), " is no hypothesis node of two states, so none can be positive.")
        if not isinstance(state, str):
            raise MapindError("Give one state of ", network.mention(name), " as the positive one.")
        checked[name] = state
    return checked
