"""The tipping points of a decision, which has utilities to doubt as well as probabilities."""

from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain
from typing import Any

from markupsafe import Markup

from mapind_core.base.limits import MOST_MOVE, NEAR_FACTOR, NEAR_MOVE
from mapind_core.base.marks import capitalised, html, plain
from mapind_core.present import theme
from mapind_core.present.answer.presenters import Listing, Record
from mapind_core.present.network.graph import Mark, Overlay
from mapind_core.present.sensitivity.numbers import condition
from mapind_core.present.sensitivity.tipping import LINE, TippingPresenter, colour_past, passes, where
from mapind_core.present.sentences import assignment, named, names, number, numbers_apart
from mapind_core.present.stability.verdicts import Told
from mapind_core.sensitivity_analysis.utility_tipping import UtilityTip
from mapind_core.stability.verdict import FRAGILE, OPEN, STABLE

MOST_LINES = 4
REACH = f"{MOST_MOVE:g} times the range of its table"


class UtilityTippingPresenter(TippingPresenter):
    NUMBER = "probability"

    def told(self) -> Told:
        """Lead with the probability, unless only a utility is near to tipping. The two have no common scale."""
        found, of_chances = self.found, super().told()
        limits = self._untried()
        if not found.utilities:
            tried = " that was tried" if limits else ""
            none = f"No one utility{tried} tips it, even if it is wrong by {REACH}."
            tone = OPEN if limits and of_chances.tone == STABLE else of_chances.tone
            return Told.of(tone, of_chances.headline, *of_chances.details, none, *limits)
        tip = found.utilities[0]
        if found and (found[0].factor < NEAR_FACTOR or not self._is_near(tip)):
            also = f"Of the utilities, it tips soonest if {self._condition(tip)}."
            return Told.of(of_chances.tone, of_chances.headline, *of_chances.details, also, *limits)
        then = f"Then {self.voice.becomes(tip.assignment)}."
        tone = FRAGILE if self._is_near(tip) else OPEN
        rest = f"Of the probabilities: {of_chances.headline}"
        headline = f"The {self.voice.NOUN} tips if {self._condition(tip)}."
        return Told.of(tone, headline, then, rest, *self._left_out(), *limits)

    def overlay(self) -> Overlay:
        marks = dict(super().overlay().marks)
        if not self.voice.explanation.question.goal:
            marks |= dict.fromkeys(self.network.utilities, Mark(colour=theme.TEAL))
            marks |= dict.fromkeys(self.found.untried_utilities, Mark("not tried", theme.PURPLE))
            for tip in reversed(self.found.utilities):
                colour = theme.SCALE[3] if self._is_near(tip) else theme.ORANGE if tip.share < 1 else theme.SCALE[0]
                marks[tip.utility] = Mark(" → ".join(numbers_apart(tip.value, tip.tips_at)), colour)
        return Overlay(marks | dict.fromkeys(self.voice.explanation.hypothesis, Mark()))

    def listing(self) -> Listing | None:
        if not self.found.utilities:
            return super().listing()
        return Listing("Every tipping point", chain(map(self._record, self.found), self._records()), "tipping-points")

    def other_lines(self) -> Markup:
        if not (tips := self.found.utilities):
            return Markup()
        part = f" ({MOST_LINES} of {len(tips):,})" if len(tips) > MOST_LINES else ""
        heading = Markup('<p class="mi-lines-heading">The utilities that tip it soonest{}</p>').format(part)
        return heading + Markup().join(map(self._line, tips[:MOST_LINES]))

    def reach(self) -> str:
        return " ".join([super().reach(), f"Each utility was moved alone, by up to {REACH}.", *self._untried()])

    def as_json(self) -> dict[str, Any]:
        tips = [asdict(tip) for tip in self.found.utilities]
        return super().as_json() | {"utilities": tips, "untried_utilities": self.found.untried_utilities}

    def _is_near(self, tip: UtilityTip) -> bool:
        """A barred option makes the table's range huge, so the move must be small beside the values at stake too."""
        at_stake = max(abs(tip.value), *(abs(value) for _, value in self.voice.explanation.options[:2]))
        return tip.share < NEAR_MOVE and abs(tip.tips_at - tip.value) <= at_stake

    def _untried(self) -> list[str]:
        untried = self.found.untried_utilities
        return [f"Too large to try: the utilities of {names(self.network, untried)}."] if untried else []

    def _entry(self, tip: UtilityTip) -> str:
        """Name an entry of a utility, or the worth that a goal gives to a state."""
        if self.voice.explanation.question.goal:
            return f"the worth of {assignment(self.network, tip.given)}"
        return f"the utility {named(self.network, tip.utility)} {condition(self.network, tip.given)}".strip()

    def _condition(self, tip: UtilityTip) -> str:
        return f"{self._entry(tip)} {passes(self.voice, tip.rising, *numbers_apart(tip.value, tip.tips_at))}"

    def _line(self, tip: UtilityTip) -> Markup:
        """The line starts at the model's value, since nothing is said of what lies far on its other side."""
        move = abs(tip.tips_at - tip.value) or abs(tip.value) or 1.0
        start, end = (tip.value, tip.value + 2 * move) if tip.rising else (tip.value - 2 * move, tip.value)
        value_at, tip_at = ((each - start) / (end - start) for each in (tip.value, tip.tips_at))
        value, tips_at = numbers_apart(tip.value, tip.tips_at)
        return LINE.format(
            tag="div",
            number="",
            entry=html(capitalised(self._entry(tip))),
            start=number(start, move),
            end=number(end, move),
            low=min(value_at, tip_at),
            beyond=1 - max(value_at, tip_at),
            value=value,
            value_at=value_at,
            where=where(self.voice, tip.rising, value, tips_at),
            rest=colour_past(self.voice),
            tip_at=tip_at,
            then="",
        )

    def _records(self) -> Iterator[Record]:
        for tip in self.found.utilities:
            yield {
                "Utility": self.network.title(tip.utility),
                "Given": plain(assignment(self.network, tip.given, len(tip.given))),
                "In the model": tip.value,
                "Tips at": tip.tips_at,
                "Move, in ranges of its table": tip.share,
                "Then": plain(self.voice.becomes(tip.assignment)),
            }
