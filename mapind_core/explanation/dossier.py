"""All that is worked out for one case within one time limit, for the report and the command."""

from dataclasses import dataclass

from mapind_core.explanation.explain import Explanation
from mapind_core.explanation.planning.result import AnyPlan
from mapind_core.explanation.sensitivity.study import Doubts, Sensitivity, studying
from mapind_core.explanation.survey import Depth, Survey, surveying
from mapind_core.limits import DOUBTING_SHARE, PLANNING_SHARE
from mapind_core.work import TimeLimit, Work, inside


@dataclass(frozen=True)
class Dossier:
    explanation: Explanation
    survey: Survey
    plan: AnyPlan
    sensitivity: Sensitivity


def compiling(
    explanation: Explanation, start: Survey, depth: Depth, planning: Work[AnyPlan], doubts: Doubts, seconds: float
) -> Work[Dossier]:
    """Take a survey on, plan the tests, and doubt the numbers and the findings, each in its share of the time."""
    limit = TimeLimit(seconds)
    survey = yield from inside(limit.part(surveying(start, depth), 1 - PLANNING_SHARE - DOUBTING_SHARE, start))
    plan = yield from inside(limit.part(planning, PLANNING_SHARE))
    sensitivity = yield from inside(studying(explanation, doubts, survey.candidates, limit, DOUBTING_SHARE))
    yield Dossier(explanation, survey, plan, sensitivity)
