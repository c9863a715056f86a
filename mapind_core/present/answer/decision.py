"""The words for a decision: its options and their values, and the price of an observation."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from markupsafe import Markup

from mapind_core.base.phrases import count
from mapind_core.explanation.decision import Decision
from mapind_core.present import bars
from mapind_core.present.answer import causes, outcomes, policies
from mapind_core.present.answer.solved import SolvedVoice
from mapind_core.present.answer.voice import Bar
from mapind_core.present.cases.side_by_side import MOST_BARS, Stretch
from mapind_core.present.planning.decision_trees import DecisionTreePresenter
from mapind_core.present.sensitivity.tipping import TippingPresenter
from mapind_core.present.sensitivity.utilities import UtilityTippingPresenter
from mapind_core.present.sentences import (
    apart,
    assignment,
    goal,
    names,
    number,
    numbers_apart,
    states,
    together,
    with_units,
)
from mapind_core.stability.row import Row
from mapind_core.stability.verdict import Verdict


class DecisionVoice(SolvedVoice[Decision]):
    HEADING = COLUMN = "Best option"
    TERM, NOUN, FIGURE, IN_PERCENT = "expected value", "best option", "value", False
    WORTH, GAIN = "Price", "price"
    CHANGE_ANY, PLURAL = "change the best option", "decisions"
    TERMS: ClassVar[tuple[str, ...]] = ("strength", "price")
    BARS = "Each figure is an option's expected value. A longer bar is a better option."
    LAST_FIGURE = "what the new option would be worth"
    LETTER, GIVEN, SCORE = "a", "V(a | r, e)", "expected value V(a | r, e) of any option a"
    PLAN = DecisionTreePresenter
    ONE_NUMBER: ClassVar[type[TippingPresenter]] = UtilityTippingPresenter

    def amount(self, figure: float) -> str:
        """Write a value with the digits that it takes to show the best option's lead."""
        return self._in_units(number(figure, min(self._gap, abs(figure)) / 10))

    def price(self, gain: float) -> str:
        """Write a difference of values."""
        return self._in_units(number(gain, gain / 10))

    def apart(self, first: float, second: float) -> tuple[str, str]:
        if (written := (self.amount(first), self.amount(second)))[0] != written[1]:
            return written
        one, other = numbers_apart(first, second)
        return self._in_units(one), self._in_units(other)

    def having(self, figure: float) -> str:
        return f"a value of {self.amount(figure)}"

    def axis(self, figures: Sequence[float]) -> tuple[float, float]:
        low, high = min(figures), max(figures)
        return (low, high) if low < high else (low - 1, high + 1)

    def axis_title(self) -> str:
        return f"{self.FIGURE.capitalize()} of today's best option"

    def answer(self, most: int = 6) -> str:
        return f"{assignment(self.network, self.explanation.assignment, most)} ({self.amount(self.explanation.value)})."

    def announcement(self) -> list[str]:
        return [f"{self.HEADING}: {self.answer()} {self.ties() or self.spread()}".strip(), *self.each_alone()]

    def label(self, other: Mapping[str, str]) -> str:
        return states(self.network, other) if len(other) == 1 else assignment(self.network, other, len(other))

    def bars(self) -> list[Bar]:
        options = self.explanation.options[:MOST_BARS]
        lengths = bars.shares([value for _, value in options])
        return [
            (self.label(each), length, self.amount(value))
            for (each, value), length in zip(options, lengths, strict=True)
        ]

    def spread(self) -> str:
        """Give the lead over the runner-up."""
        decision = self.explanation
        if decision.lead is None:
            return "There is no other option."
        total = len(decision.options)
        among = f" There are {total:,} options in all." if total > 4 else ""
        return "" if decision.ties else f"It leads the runner-up by {self.price(decision.lead)}.{among}"

    def ties(self) -> str:
        others = len(self.explanation.ties)
        return f"It ties with {count(others, 'other option')}, and is only the first in order." if others else ""

    def each_alone(self, most: int = 6) -> list[str]:
        """Give the rules for the later choices, and what the diagram would have the user see first."""
        decision = self.explanation
        lines = [policies.rule(self.network, choice, policy, most) for choice, policy in decision.policies.items()]
        order = decision.question.network.choices
        last = max((order.index(name) for name in decision.hypothesis if name in order), default=0)
        if passed_over := [choice for choice in decision.policies if choice in order[:last]]:
            lines.append(
                f"The model makes {names(self.network, passed_over, most)} first. Here that comes later, so this "
                "option is chosen without what it would have shown."
            )
        if decision.awaited:
            lines.append(
                f"The model has you see {names(self.network, decision.awaited, most)} before you choose. "
                "This answer is given without that, so enter it once it is known."
            )
        return lines

    def causality(self) -> list[str]:
        return [*causes.of_choices(self), *super().causality()]

    def outcomes(self) -> Markup:
        return outcomes.table(self)

    def sureness(self) -> list[str]:
        return list(filter(None, [self._meaning(), self.ties() or self.spread()]))

    def exactness(self) -> str:
        return "The value of every option is computed exactly from the model."

    def assurance(self, verdict: Verdict) -> list[str]:
        stays, useful = "It stays the best, whatever is found.", verdict.most_useful
        return [stays, self.later_help(useful)] if useful else [stays]

    def later_help(self, row: Row) -> str:
        return f"Looking would still help a later choice: {self.merit(row)}." if row.worth else ""

    def bars_across(self, answered: Mapping[str, Decision]) -> dict[str, list[Stretch]]:
        shown = {case: decision.options[:MOST_BARS] for case, decision in answered.items()}
        lengths = iter(bars.shares([value for options in shown.values() for _, value in options]))
        return {
            case: [
                Stretch(self.label(option), 0, next(lengths), self.amount(value), place <= len(answered[case].ties))
                for place, (option, value) in enumerate(options)
            ]
            for case, options in shown.items()
        }

    def unmeasured(self) -> dict[str, float]:
        """A harmless set can still be worth something to a later choice."""
        return super().unmeasured() if self.explanation.objective.linear else {self.STRENGTH_HEADING: 1.0}

    def worth(self, row: Row) -> str:
        if not row.worth and row.exact:
            return "0"
        return self.price(row.worth) if row.exact else f"about {self.price(row.worth)}"

    def benefit(self, row: Row) -> str:
        return f"is worth up to {self.worth(row)}{self._proviso(row)}"

    def merit(self, row: Row) -> str:
        return f"knowing {together(self.network, row.nodes)} {self.benefit(row)}"

    def _proviso(self, row: Row) -> str:
        """A price is for knowing the set now, and may be quite another once the choice has been shown other nodes."""
        if not (first := [name for name in self.explanation.awaited if name not in row.nodes]):
            return ""
        return f" on today's findings alone, though you will see {names(self.network, first, 3)} before you choose"

    def _meaning(self) -> str:
        question = self.explanation.question
        counted = f"The goal counts {goal(self.network, question.goal)}." if question.goal else ""
        mean = f"Over many such cases, the model expects this option to be worth {self.amount(self.explanation.value)}."
        return f"{mean} Any one case can turn out better or worse. {counted}".strip()

    def _in_units(self, written: str) -> str:
        return with_units(written, self.explanation.units)

    @cached_property
    def _gap(self) -> float:
        """How far the best option is ahead of the first that does not tie with it."""
        decision = self.explanation
        return next((decision.value - value for _, value in decision.options[1 + len(decision.ties) :]), 0.0)


class ChanceVoice(DecisionVoice):
    """The goal is one node's being in some states, so that every value is a probability."""

    FIGURE, IN_PERCENT, WORTH, GAIN = "chance of success", True, "Gain", "success"
    TERMS = ("strength", "gain in success")
    BARS = "Each bar is the chance of reaching the goal under that option."
    LAST_FIGURE = "the chance of success with the new option"
    ONE_NUMBER = TippingPresenter  # There is no worth to doubt.

    def amount(self, figure: float) -> str:
        """Write a chance with the digits that it takes to tell it from the best, or the best from the next."""
        best = self.explanation.value
        return apart(figure, best - self._gap if figure == best else best)[0]

    def price(self, gain: float) -> str:
        return f"{100 * gain:.1f} points" if gain >= 0.0005 else f"{100 * gain:.2g} points"

    def apart(self, first: float, second: float) -> tuple[str, str]:
        return apart(first, second)

    def having(self, figure: float) -> str:
        return f"a chance of success of {self.amount(figure)}"

    def axis(self, figures: Sequence[float]) -> tuple[float, float]:
        return 0.0, 1.0

    def answer(self, most: int = 6) -> str:
        decision = self.explanation
        option = assignment(self.network, decision.assignment, most)
        return f"{option} ({self.amount(decision.value)} chance of {self._goal})."

    def bars(self) -> list[Bar]:
        return [(self.label(each), value, self.amount(value)) for each, value in self.explanation.options[:MOST_BARS]]

    def benefit(self, row: Row) -> str:
        return f"raises the chance of success by {self.worth(row)}{self._proviso(row)}"

    def _meaning(self) -> str:
        return f"With this option, the model puts the chance of {self._goal} at {self.amount(self.explanation.value)}."

    @property
    def _goal(self) -> str:
        return goal(self.network, self.explanation.question.goal)
