"""The words for a discrete answer."""

from collections.abc import Mapping
from itertools import starmap
from typing import ClassVar

from mapind_core.base.errors import TooLarge
from mapind_core.base.marks import capitalised
from mapind_core.base.phrases import count, joined
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.inference.ranking import MOST_TIES
from mapind_core.present.answer.solved import SolvedVoice
from mapind_core.present.answer.voice import Bar
from mapind_core.present.cases import side_by_side
from mapind_core.present.planning.trees import TreePresenter
from mapind_core.present.sensitivity.tipping import TippingPresenter
from mapind_core.present.sentences import assignment, chance, diagnosis, estimated, percent, quiet_state, span, states
from mapind_core.stability.result import Stability
from mapind_core.stability.verdict import Verdict

MOST_PRESENT = 3  # states that a rival's label spells out. One with more is told as a change from the answer.


class DiscreteVoice(SolvedVoice[DiscreteExplanation]):
    TERMS: ClassVar[tuple[str, ...]] = ("strength", "gain")
    WORTH, GAIN, BEST = "Gain", "gain", "most probable"
    WHY_UNLIKE = "which is the likeliest combination"
    OFFERS_STAKES = True
    PLAN, ONE_NUMBER = TreePresenter, TippingPresenter

    def answer(self, most: int = 6) -> str:
        return f"{diagnosis(self.network, self.explanation.assignment, most)} ({chance(self.explanation.probability)})."

    def sureness(self) -> list[str]:
        explanation = self.explanation
        if explanation.probability == 1:
            return ["The model allows no other answer."]
        lines = [f"{self._of_100}, the model expects this answer to be right in {in_100(explanation.probability)}."]
        if explanation.ties:
            return [*lines, self.ties()]
        if explanation.probability < 0.5:
            lines.append("It is the likeliest single answer, yet it is more often wrong than right.")
        second, probability = explanation.runners_up[0]
        return [*lines, f"The next likeliest, in {in_100(probability)}, is {self._differing(second)}."]

    def exactness(self) -> str:
        return "The conclusion, and how sure it is, are computed exactly from the model."

    def bars(self) -> list[Bar]:
        return [(self.label(each), p, chance(p)) for each, p in self.explanation.ranked]

    def chance_right(self) -> float:
        return self.explanation.probability

    def label(self, other: Mapping[str, str]) -> str:
        """Of several nodes, a rival says what becomes of every one of them."""
        if len(other) == 1:
            return states(self.network, other)
        if other == self.explanation.assignment:
            return f"Today's {self.NOUN}"
        if sum(state != quiet_state(self.network, name) for name, state in other.items()) > MOST_PRESENT:
            return self._differing(other, len(other))
        # What differs comes first, since a long label is cut short.
        changed_first = sorted(other, key=lambda name: other[name] == self.explanation.assignment[name])
        return capitalised(diagnosis(self.network, {name: other[name] for name in changed_first}))

    def each_alone(self, most: int = 6) -> list[str]:
        if len(self.explanation.hypothesis) == 1:
            return []
        try:
            alone = self.explanation.likeliest_states
        except TooLarge:
            return ["The network is too large to give each node's own probability."]
        own = sorted(map(self._telling, self.explanation.hypothesis), key=lambda each: -self._own_chance(*each))
        lines = [f"Each by itself: {joined(starmap(self._with_own_chance, own), most)}."]
        if differing := [name for name, state in alone.items() if state != self.explanation.assignment[name]]:
            likelier = joined((self._with_own_chance(name, alone[name]) for name in differing), most)
            lines.append(f"One by one, the likeliest is {likelier}. That is not the {self.NOUN}, {self.WHY_UNLIKE}.")
        return lines

    def ties(self) -> str:
        if not (others := len(self.explanation.ties)):
            return ""
        least = "at least " if others >= MOST_TIES else ""
        return f"It ties with {least}{count(others, 'other explanation')}, and is only the first in order."

    def assurance(self, verdict: Verdict) -> list[str]:
        explanation, stays = self.explanation, f"It stays the {self.BEST}, whatever is found."
        if explanation.probability == 1:
            return ["The model allows no other answer."]
        lines = [stays]
        if verdict.range:
            lines = [f"{stays} {span(*verdict.range)}"]
        rival, probability = explanation.ranked[1]
        return [
            *lines,
            f"That rules nothing out: with a chance of {percent(probability)}, the truth is {self._differing(rival)}.",
        ]

    def bars_across(self, answered: Mapping[str, DiscreteExplanation]) -> dict[str, list[side_by_side.Stretch]]:
        return {case: side_by_side.chances(explanation) for case, explanation in answered.items()}

    def worth(self, row: Stability) -> str:
        if row.independent:
            return "0"
        points = f"{100 * row.gain:.1f}" if row.gain >= 0.0005 else "<0.1"
        return f"{points} points" if row.exact else f"about {points} points"

    def benefit(self, row: Stability) -> str:
        before, after = chance(self.explanation.probability), chance(self.explanation.right_after(row))
        if before == after:
            return "raises the chance of being right by less than 0.1 points"
        return f"raises the chance of being right from {before} to {estimated(after, row.exact)}"

    def _telling(self, name: str) -> tuple[str, str]:
        """Pair the node with its state in the answer or, if that means absence, with its likeliest other state."""
        state = self.explanation.assignment[name]
        others = [each for each in self.network.discrete(name).states if each != state]
        if others and state == quiet_state(self.network, name):
            state = max(others, key=lambda each: self._own_chance(name, each))
        return name, state

    def _own_chance(self, name: str, state: str) -> float:
        return self.explanation.marginals[name][self.network.discrete(name).states.index(state)]

    def _with_own_chance(self, name: str, state: str) -> str:
        return f"{assignment(self.network, {name: state})} ({chance(self._own_chance(name, state))})"


def in_100(probability: float) -> str:
    if probability >= 0.995:
        return "more than 99"
    return "fewer than 1" if probability < 0.005 else f"about {probability * 100:.0f}"
