"""The words that differ between a discrete and a continuous answer. `voices.voice` chooses them once.

Its sentences carry `marks`, like all the others.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, TypeVar

from mapind_core.explanation.base import BaseExplanation
from mapind_core.present.sentences import about, bounds, givens, percent, strength
from mapind_core.sensitivity_analysis.what_if import WhatIf
from mapind_core.stability.row import Row
from mapind_core.stability.verdict import Verdict

E = TypeVar("E", bound=BaseExplanation[Any])
R = TypeVar("R", bound=Row)

Bar = tuple[str, float, str]  # a label, a share, and that share in words


class Voice(ABC, Generic[E, R]):
    HEADING: ClassVar[str] = "Most probable explanation"
    GAIN: ClassVar[str] = ""  # the scale on which a heatmap shows `gained`, if it can
    STRENGTH: ClassVar[str]  # the name of that figure, as the glossary has it
    STRENGTH_HEADING: ClassVar[str]
    TERMS: ClassVar[tuple[str, ...]]  # the glossary's entries that its tables need
    WORTH: ClassVar[str]  # the heading for `Row.worth`
    STAYS: ClassVar[str]  # `stays`, where the headline has said how far
    CAN: ClassVar[str]  # follows "no observation", and leads to `change`
    CAN_TOO: ClassVar[str]  # follows "but two pairs"

    def __init__(self, explanation: E) -> None:
        self.explanation, self.network = explanation, explanation.network

    def lay(self) -> "Voice[E, R]":
        """The voice for a reader who knows no statistics."""
        return self

    def tolerance(self) -> str:
        """What "the tolerance" is, if this voice speaks of it."""
        return ""

    # The answer

    @abstractmethod
    def answer(self, most: int = 6) -> str: ...

    @abstractmethod
    def sureness(self) -> list[str]:
        """How sure the answer is, as counts of cases."""

    @abstractmethod
    def exactness(self) -> str:
        """How the answer was found."""

    @property
    def subject(self) -> str:
        """The answer in a few words, as a label or to follow "the chance of"."""
        return "today's answer"

    def bars(self) -> list[Bar]:
        """The answer, its ties and its runners-up, if it has such."""
        return []

    def each_alone(self, most: int = 6) -> list[str]:
        """Of several hypothesis nodes, each one's own probability, and where that disagrees with the answer."""
        return []

    def spread(self) -> str:
        """What stands beside the answer: its width, or the most probable answer if that is another thing."""
        return ""

    @abstractmethod
    def ties(self) -> str:
        """That the answer is only the first of several equally probable ones, or nothing."""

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
        """What a stable verdict does and does not mean."""

    @abstractmethod
    def becomes(self, assignment: Mapping[str, str | float]) -> str:
        """Another answer, as a change from this one."""

    @abstractmethod
    def harm(self, case: WhatIf) -> float:
        """A key that puts the case which harms the answer most first."""

    def fall(self, case: WhatIf) -> str:
        """What a case does to the answer's probability, if it has one."""
        return ""

    def counting(self) -> str:
        """Which sets count as changing the answer, where that needs saying."""
        return ""

    # One set

    @abstractmethod
    def effect(self, row: R, most: int = 6) -> str:
        """What observing the set can do to the answer."""

    @abstractmethod
    def facts(self, row: R) -> list[str]:
        """The same in a few short phrases, for a tooltip."""

    @abstractmethod
    def worth(self, row: R) -> str:
        """`Row.worth` as a figure."""

    @abstractmethod
    def benefit(self, row: R) -> str:
        """What observing the set is worth, to follow its name."""

    @abstractmethod
    def brief_benefit(self, row: R) -> str:
        """The same in a few words."""

    @abstractmethod
    def example(self, row: R) -> str:
        """An outcome of the set that changes the answer, or nothing."""

    def gained(self, row: R) -> float:
        """`Row.worth`, as figures and tables show it."""
        return row.worth

    def holding(self, row: R) -> str:
        """The strength, as what follows "the answer"."""
        if row.interval is None:
            return f"{self.stays} in {strength(row)} of cases"
        return f"{self.stays} in {about(percent(row.strength))} of cases (an estimate: {bounds(row.interval)})"

    def briefly(self, row: R) -> str:
        """The strength in a few words."""
        if row.exact:
            return f"it {self.STAYS} in {strength(row)} of cases"
        return f"it {self.STAYS} in {about(percent(row.strength))} (an estimate)"

    @property
    def _of_100(self) -> str:
        evidence = self.explanation.evidence
        return f"Of 100 cases with these {givens(self.network, evidence)}" if evidence else "Of 100 cases"
