"""The words and figures that differ between kinds of answer. `voices.voice` chooses them once.

A new kind of answer needs a new voice, with its presenters. Its sentences carry `marks`, like all the others.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from markupsafe import Markup

from mapind_core.base.criterion import Criterion
from mapind_core.base.errors import MapindError
from mapind_core.explanation.base import BaseExplanation
from mapind_core.planning.result import AnyPlan
from mapind_core.present import graph_objects as go
from mapind_core.present.answer import causes
from mapind_core.present.cases.side_by_side import Stretch
from mapind_core.present.sentences import about, apart, assignment, bounds, chance, givens, percent, strength
from mapind_core.sensitivity_analysis.doubts import AllNumbers, OneNumber
from mapind_core.sensitivity_analysis.what_if import WhatIf
from mapind_core.stability.result import Overturn
from mapind_core.stability.row import Row
from mapind_core.stability.verdict import Verdict

if TYPE_CHECKING:
    from mapind_core.present.answer.presenters import AllNumbersPresenter, OneNumberPresenter, PlanPresenter

V = TypeVar("V")
E = TypeVar("E", bound=BaseExplanation[Any])
R = TypeVar("R", bound=Row)

Bar = tuple[str, float, str]  # a label, a share, and that share in words
Series = tuple[Sequence[WhatIf | None], str, str]  # a case or a gap for each bar, their colour and their name


class Voice(ABC, Generic[E, R]):
    HEADING: ClassVar[str] = "Most probable explanation"
    COLUMN: ClassVar[str] = "Answer"  # `HEADING`, in a table of cases
    NOUN: ClassVar[str] = "answer"  # what a sentence calls it
    TERM: ClassVar[str] = "MAP"  # the glossary's entry for the answer
    OFFERS_STAKES: ClassVar[bool] = False  # whether to suggest stakes when the answer is stable and yet uncertain
    GAIN: ClassVar[str] = ""  # the scale on which a heatmap shows `gained`, if it can
    FIGURE: ClassVar[str] = "probability"  # what `amount` writes
    IN_PERCENT: ClassVar[bool] = True  # whether that figure and `gained` are shares
    BARS: ClassVar[str] = "Each bar is a probability, given the evidence."  # how to read `bars`
    LAST_FIGURE: ClassVar[str] = "how likely the new answer would be"  # of an `example`
    STRENGTH: ClassVar[str]  # the name of that figure, as the glossary has it
    STRENGTH_HEADING: ClassVar[str]
    TERMS: ClassVar[tuple[str, ...]]  # the glossary's entries that its tables need
    WORTH: ClassVar[str]  # the heading for `Row.worth`
    CAN: ClassVar[str]  # follows "no observation", and leads to `change`
    CAN_TOO: ClassVar[str]  # follows "but two pairs"
    CHANGE_IT: ClassVar[str]  # `change`, for several cases at once
    CHANGE_ANY: ClassVar[str] = "change the answer"  # the same, where no answer has been named yet
    PLURAL: ClassVar[str] = "explanations"  # what a table of cases holds

    PLAN: ClassVar[type[PlanPresenter[Any]]]
    ONE_NUMBER: ClassVar[type[OneNumberPresenter[Any]]]
    ALL_NUMBERS: ClassVar[type[AllNumbersPresenter[Any]]]

    criterion: Criterion | None = None  # how far the answer may move, if it is a kind that has a tolerance

    def __init__(self, explanation: E) -> None:
        self.explanation, self.network = explanation, explanation.network

    def require(self, kind: type[V], refusal: MapindError | None = None) -> V:
        """Return this voice for a method that only one kind of answer has, or refuse if it is another kind."""
        if not isinstance(self, kind):
            raise refusal or MapindError("This does not apply to this kind of answer.")
        return self

    def plan(self, found: AnyPlan) -> PlanPresenter[Any]:
        return self.PLAN(self, found)

    def one_number(self, found: OneNumber) -> OneNumberPresenter[Any]:
        return self.ONE_NUMBER(self, found)

    def all_numbers(self, found: AllNumbers) -> AllNumbersPresenter[Any]:
        return self.ALL_NUMBERS(self, found)

    def lay(self) -> Voice[E, R]:
        """Return the voice for a reader who knows no statistics."""
        return self

    def tolerance(self) -> str:
        """Say what "the tolerance" is, if this voice speaks of it."""
        return ""

    def threshold(self) -> str:
        """Give the value of ε, if the answer has one."""
        return ""

    # The figure that an answer is chosen by

    def amount(self, figure: float) -> str:
        return chance(figure)

    def apart(self, first: float, second: float) -> tuple[str, str]:
        """Write two figures so that a reader can tell them apart."""
        return apart(first, second)

    def having(self, figure: float) -> str:
        """Write a figure with its name, to follow "has"."""
        return f"a chance of {chance(figure)}"

    def axis(self, figures: Sequence[float]) -> tuple[float, float]:
        """Return the ends of a scale that shows these figures."""
        return 0.0, 1.0

    def weights(self) -> str:
        """Say what each mistake weighs, if the answer has stakes."""
        return ""

    def break_even(self) -> tuple[float, str] | None:
        """Return the probability below which the user's stakes give the answer up, with its label, if there is one."""
        return None

    # The answer

    @abstractmethod
    def answer(self, most: int = 6) -> str: ...

    def announcement(self) -> list[str]:
        """Return the answer as lines that need no heading."""
        return [f"Most probable: {self.answer()} {self.ties()}".strip()]

    def label(self, other: Mapping[str, str]) -> str:
        """Name an answer beside a bar or a curve."""
        return assignment(self.network, other)

    @abstractmethod
    def sureness(self) -> list[str]:
        """Say how sure the answer is, as counts of cases."""

    @abstractmethod
    def exactness(self) -> str:
        """Say how the answer was found."""

    @property
    def subject(self) -> str:
        """The answer in a few words, as a label or to follow "the chance of"."""
        return "today's answer"

    def bars(self) -> list[Bar]:
        """Return bars for the answer, its ties and its runners-up, if it has such."""
        return []

    def each_alone(self, most: int = 6) -> list[str]:
        """Return the lines that go under the answer, such as each of several hypothesis nodes' own probability."""
        return []

    def causality(self) -> list[str]:
        """Say what the interventions assume, if there are any, and what seeing the same things would have said."""
        return causes.of_interventions(self)

    def outcomes(self) -> Markup:
        """Draw what each option leads to, if the answer is one of some options."""
        return Markup()

    def chance_right(self) -> float | None:
        """Return the probability that the answer is right, if it has one."""
        return None

    def spread(self) -> str:
        """Return what stands beside the answer: its width, or the most probable answer if that is another thing."""
        return ""

    @abstractmethod
    def ties(self) -> str:
        """Say that the answer is only the first of several equally good ones, if so."""

    # A change of the answer

    @property
    @abstractmethod
    def change(self) -> str:
        """What a set that counts does: "change the answer"."""

    @property
    @abstractmethod
    def stays(self) -> str:
        """What the answer does otherwise: "holds"."""

    @abstractmethod
    def assurance(self, verdict: Verdict) -> list[str]:
        """Say what a stable verdict does and does not mean."""

    @abstractmethod
    def becomes(self, assignment: Mapping[str, str | float]) -> str:
        """Describe another answer as a change from this one."""

    @abstractmethod
    def harm(self, case: WhatIf) -> float:
        """Return a key that puts the case which harms the answer most first."""

    def fall(self, case: WhatIf) -> str:
        """Say what a case does to the answer's probability, if it has one."""
        return ""

    def counting(self) -> str:
        """Say which sets count as changing the answer, where that needs saying."""
        return ""

    def baseline(self) -> list[WhatIf]:
        """Return the present case, if a chart of other cases has to show it beside them."""
        return []

    @abstractmethod
    def what_if_chart(self, labels: Sequence[str], series: Sequence[Series], overlaid: bool = False) -> go.Figure:
        """Draw what becomes of the answer in each case."""

    @abstractmethod
    def competing(self, pairs: Sequence[tuple[WhatIf, WhatIf]]) -> tuple[list[str], str]:
        """Say what the extreme values of a rival cause do, with the findings on the shared effect and without."""

    # Several named cases, each by its name

    @abstractmethod
    def across(self, answered: Mapping[str, E], cases: str) -> str:
        """Say how their answers differ. `cases` is what to call them."""

    @abstractmethod
    def bars_across(self, answered: Mapping[str, E]) -> dict[str, list[Stretch]]:
        """Return each one's bars, on a common scale."""

    # One set

    @abstractmethod
    def effect(self, row: R) -> str:
        """Say what observing the set can do to the answer."""

    @abstractmethod
    def facts(self, row: R) -> list[str]:
        """Give the set's effect and figures as short phrases, for a tooltip."""

    @abstractmethod
    def worth(self, row: R) -> str:
        """Write `Row.worth` as a figure."""

    @abstractmethod
    def benefit(self, row: R) -> str:
        """Say what observing the set is worth, to follow its name."""

    def merit(self, row: R) -> str:
        """Say the same as a whole clause."""
        return f"it {self.benefit(row)}"

    def later_help(self, row: R) -> str:
        """Say what a set that cannot change the answer is still worth, if anything."""
        return ""

    @abstractmethod
    def example(self, row: R) -> str:
        """Describe an outcome of the set that changes the answer, if one is known."""

    @abstractmethod
    def working(self, found: Any) -> Markup:
        """Lay out what the explanation's own `working` has found."""

    def overturning(self, row: R) -> Sequence[Overturn]:
        """Return the outcomes of the set that change the answer, the likeliest first, if they can be listed."""
        return ()

    def unmeasured(self) -> dict[str, float]:
        """Return the figures, by their headings, that a set has for certain if it cannot change the answer."""
        return {}

    def gained(self, row: R) -> float:
        """Return `Row.worth` as figures and tables show it."""
        return row.worth

    def holding(self, row: R) -> str:
        """Give the strength as what follows "the answer"."""
        if row.interval is None:
            return f"{self.stays} in {strength(row)} of cases"
        return f"{self.stays} in {about(percent(row.strength))} of cases (an estimate: {bounds(row.interval)})"

    @property
    def _of_100(self) -> str:
        evidence = self.explanation.evidence
        if self.explanation.question.interventions:
            return "Of 100 such cases"
        return f"Of 100 cases with these {givens(self.network, evidence)}" if evidence else "Of 100 cases"


AnyVoice = Voice[Any, Any]
