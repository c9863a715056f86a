"""The three doubts about one answer. The page shows each as it comes, and the report and the command all together."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

from mapind_core.errors import TooLarge
from mapind_core.explanation.base import Names
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.explanation.explain import Explanation, checked_explanation
from mapind_core.explanation.sensitivity.findings import FindingDoubts, checking
from mapind_core.explanation.sensitivity.nudging import Nudges, Shaken, checked_share, nudging, shaking
from mapind_core.explanation.sensitivity.rough import Doubt, checked_cases
from mapind_core.explanation.sensitivity.tipping import TippingPoints
from mapind_core.limits import NUDGE_SHARE
from mapind_core.stability.shift.result import EUCLIDEAN, Criterion
from mapind_core.work import Pause, TimeLimit, Work, finish, inside

T = TypeVar("T")

OneNumber = TippingPoints | Nudges
AllNumbers = Doubt | Shaken


@dataclass(frozen=True)
class Doubts:
    """How far the numbers are doubted."""

    cases: float | None = None  # that a row of a table is worth; None is its own count, or else the default
    share: float = NUDGE_SHARE  # by which the numbers behind a continuous answer are moved
    criterion: Criterion | None = None  # what counts as a change of a continuous answer

    def __post_init__(self) -> None:
        object.__setattr__(self, "cases", None if self.cases is None else checked_cases(self.cases))
        object.__setattr__(self, "share", checked_share(self.share))


@dataclass(frozen=True)
class Sensitivity:
    """A part is None if it would have passed the memory budget, or if it had no result within the time limit."""

    one_number: OneNumber | None
    all_numbers: AllNumbers | None
    findings: FindingDoubts | None
    out_of_time: tuple[str, ...] = ()  # the names of the parts that are None for lack of time

    @property
    def parts(self) -> dict[str, OneNumber | AllNumbers | FindingDoubts | None]:
        return {"one_number": self.one_number, "all_numbers": self.all_numbers, "findings": self.findings}


def one_number(explanation: Explanation, doubts: Doubts) -> Work[OneNumber]:
    if isinstance(explanation, DiscreteExplanation):
        return explanation.tipping()
    return nudging(explanation, doubts.share, doubts.criterion)


def all_numbers(explanation: Explanation, doubts: Doubts, candidates: Names | None) -> Work[AllNumbers]:
    if isinstance(explanation, DiscreteExplanation):
        return explanation.doubting(doubts.cases, candidates)
    return shaking(explanation, doubts.share, doubts.criterion)


def studying(
    explanation: Explanation, doubts: Doubts, candidates: Names | None, limit: TimeLimit, share: float = 1.0
) -> Work[Sensitivity]:
    """Each doubt gets a third of that share of the time. The draws, which can use any amount, come last."""
    out_of_time: list[str] = []

    def part(name: str, work: Work[T]) -> Generator[Pause, None, T | None]:
        try:
            found = yield from inside(limit.part(work, share / 3, untried=None))
        except TooLarge:
            return None
        if found is None:
            out_of_time.append(name)
        return found

    one = yield from part("one_number", one_number(explanation, doubts))
    findings = yield from part("findings", checking(explanation, doubts.criterion))
    every = yield from part("all_numbers", all_numbers(explanation, doubts, candidates))
    yield Sensitivity(one, every, findings, tuple(out_of_time))


def sensitivity(
    explanation: Explanation,
    candidates: Names | None = None,
    *,
    cases: float | None = None,
    share: float = NUDGE_SHARE,
    distance: str = EUCLIDEAN,
    epsilon: float | None = None,
    standardise: bool = False,
    seconds: float = math.inf,
) -> Sensitivity:
    """Would the answer change if one number were wrong, if all were rough, or if a finding were recorded wrongly?

    `cases` and `candidates` are as in `under_doubt`. For a continuous hypothesis, each number is moved by `share`, and
    the other options are those of `shift`.
    """
    doubts = Doubts(cases, share, Criterion.of(distance, epsilon, standardise=standardise))
    work = studying(checked_explanation(explanation), doubts, candidates, TimeLimit(seconds))
    return finish(work, label="Doubting the numbers and the findings")
