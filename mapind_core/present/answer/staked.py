"""The words for a discrete answer with stakes. It is a decision, and need not be the most probable answer."""

import math
from collections.abc import Mapping

from mapind_core.base.phrases import count
from mapind_core.network.stakes import staked_state, threshold, weight
from mapind_core.present.answer.discrete import DiscreteVoice, in_100
from mapind_core.present.planning.trees import StakedTreePresenter
from mapind_core.present.sentences import (
    against,
    assignment,
    chance,
    diagnosis,
    named_state,
    percent,
    set_percent,
    stakes,
)
from mapind_core.stability.result import Stability


class StakedVoice(DiscreteVoice):
    HEADING = COLUMN = "Best decision"
    TERM, OFFERS_STAKES, PLAN = "stakes", False, StakedTreePresenter
    WORTH, GAIN, BEST, NOUN = "Loss saved", "saving", "best at your stakes", "decision"
    CHANGE_ANY = "change the decision at your stakes"
    WHY_UNLIKE = "which is the best combination at your stakes"
    GIVEN = "w(h) × P(h | r, e)"
    SCORE = f"{GIVEN}, where w(h) is the stake on h"
    TERMS = ("strength", "stakes", "loss saved")

    def answer(self, most: int = 6) -> str:
        explanation, network = self.explanation, self.network
        (name, state), *others = explanation.assignment.items()
        if others or network.sizes[name] != 2:
            said = diagnosis(network, explanation.assignment, most)
            return f"Act on {said} (a chance of {chance(explanation.probability)})."
        graver = staked_state(explanation.stakes, name)
        limit = threshold(network, explanation.stakes, name, graver)
        own = {states[name]: p for states, p in explanation.ranked}.get(graver, 0.0)
        side = "at" if explanation.ties else "above" if state == graver else "below"
        share, yours = (chance(own), set_percent(limit)) if explanation.ties else against(own, limit)
        figure = share if state == graver else f"{named_state(network, name, graver)} has {share}"
        return f"Treat as {assignment(network, {name: state})} ({figure}, {side} your {yours})."

    def break_even(self) -> tuple[float, str] | None:
        """Only one node with two states has such a probability. Among more answers it depends on the rivals."""
        explanation, network = self.explanation, self.network
        (name, state), *others = explanation.assignment.items()
        if others or network.sizes[name] != 2:
            return None
        graver = staked_state(explanation.stakes, name)
        own, yours = (threshold(network, explanation.stakes, name, each) for each in (state, graver))
        label = f"Your threshold: {set_percent(yours)} for {named_state(network, name, graver)}"
        if state != graver:
            label += f", so {set_percent(own)} for {named_state(network, name, state)}"
        return own, label

    def announcement(self) -> list[str]:
        return [f"{self.answer()} {self.ties()}".strip(), self.spread()]

    def spread(self) -> str:
        """Keep the plain MAP in sight."""
        plain = self.explanation.plain
        if plain.assignment == self.explanation.assignment:
            return "It is also the most probable explanation."
        return f"The most probable explanation is {DiscreteVoice(plain).answer(4)}"

    def sureness(self) -> list[str]:
        if self.explanation.probability == 1:
            return super().sureness()
        right = (
            f"{self._of_100}, the model expects this decision to be right in {in_100(self.explanation.probability)}."
        )
        why = "It is chosen because, at your stakes, its mistakes cost least on average."
        return list(filter(None, [right, self.ties() or why, self.weights(), self.spread()]))

    def weighted(self, answer: Mapping[str, str], figure: str) -> str:
        stake = math.prod(weight(self.explanation.stakes, name, state) for name, state in answer.items())
        return f"{stake:.4g} × {figure}"

    def weights(self) -> str:
        return stakes(self.network, self.explanation.stakes)

    def ties(self) -> str:
        others = len(self.explanation.ties)
        return (
            f"At your stakes it ties with {count(others, 'other')}, and is only the first in order." if others else ""
        )

    def gained(self, row: Stability) -> float:
        """Return the share of today's expected loss that observing the set would save."""
        return min(1.0, row.gain / self.explanation.loss) if row.gain and self.explanation.loss else 0.0

    def worth(self, row: Stability) -> str:
        share = percent(self.gained(row), certain=self.explanation.settles(row)) if self.gained(row) else "<0.1%"
        return "0" if row.independent else share if row.exact else f"about {share}"

    def benefit(self, row: Stability) -> str:
        return f"lowers the expected cost of mistakes by {self.worth(row)}"
