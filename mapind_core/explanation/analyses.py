"""The survey and the sensitivity of an answer, as a script asks for them."""

import math
from collections.abc import Generator
from typing import TypeVar

from mapind_core.base.criterion import EUCLIDEAN, Criterion
from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import PERTURBATION_SHARE
from mapind_core.base.work import Pause, TimeLimit, Work, finish, inside
from mapind_core.explanation.explain import Explanation, checked_explanation
from mapind_core.question import Names
from mapind_core.sensitivity_analysis.doubts import AllNumbers, Doubts, OneNumber, Sensitivity
from mapind_core.stability.survey import Depth, Survey, surveying

T = TypeVar("T")


def survey(
    explanation: Explanation,
    candidates: Names | None = None,
    *,
    distance: str = EUCLIDEAN,
    epsilon: float | None = None,
    d: float = 2.0,
    standardise: bool = False,
    seconds: float = math.inf,
) -> Survey:
    """Measure the sets that the Explain page measures. The result's `.verdict` is what they come to."""
    asked = checked_explanation(explanation).reframed(candidates, Criterion.of(distance, epsilon, d, standardise))
    start = asked.empty_survey()
    return finish(surveying(start, Depth()), seconds, "Surveying", untried=start)


def studying(explanation: Explanation, doubts: Doubts, limit: TimeLimit, share: float = 1.0) -> Work[Sensitivity]:
    """Give each doubt a third of that share of the time. The draws, which can use any amount, come last."""
    out_of_time: list[str] = []

    def part(name: str, work: Work[T]) -> Generator[Pause, None, T | None]:
        try:
            found = yield from inside(limit.part(work, share / 3, untried=None))
        except TooLarge:
            return None
        if found is None:
            out_of_time.append(name)
        return found

    each_number: Work[OneNumber] = explanation.doubting_each_number(doubts)
    all_numbers: Work[AllNumbers] = explanation.doubting_all_numbers(doubts)
    one = yield from part("one_number", each_number)
    findings = yield from part("findings", explanation.doubting_findings())
    every = yield from part("all_numbers", all_numbers)
    yield Sensitivity(one, every, findings, tuple(out_of_time))


def sensitivity(
    explanation: Explanation,
    candidates: Names | None = None,
    *,
    cases: float | None = None,
    share: float = PERTURBATION_SHARE,
    distance: str = EUCLIDEAN,
    epsilon: float | None = None,
    standardise: bool = False,
    seconds: float = math.inf,
) -> Sensitivity:
    """Would the answer change if one number were wrong, if all were rough, or if a finding were recorded wrongly?

    `cases` and `candidates` are as in `under_doubt`. For a continuous hypothesis, each number is moved by `share`, and
    the other options are those of `shift`.
    """
    criterion = Criterion.of(distance, epsilon, standardise=standardise)
    asked = checked_explanation(explanation).reframed(candidates, criterion)
    work = studying(asked, Doubts(cases, share), TimeLimit(seconds))
    return finish(work, label="Doubting the numbers and the findings")
