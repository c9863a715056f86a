"""Making a report: the dossier is worked out within a time limit, and then drawn."""

import math
from collections.abc import Mapping

from mapind_core.base.arguments import between
from mapind_core.base.criterion import EUCLIDEAN, Criterion
from mapind_core.base.limits import PERTURBATION_SHARE, REPORT_SECONDS
from mapind_core.base.work import TimeLimit, Work, finish, inside
from mapind_core.explanation.comparison import Comparison
from mapind_core.explanation.dossier import Dossier, compiling, illustrating
from mapind_core.explanation.explain import Explanation, checked_explanation
from mapind_core.planning.result import AnyPlan
from mapind_core.present.report import drawn_nodes, page
from mapind_core.question import Names
from mapind_core.sensitivity_analysis.doubts import Doubts
from mapind_core.session.workspace import PlanTerms
from mapind_core.stability.survey import Depth, Survey


def report(
    explanation: Explanation,
    title: str = "",
    notes: str = "",
    candidates: Names | None = None,
    *,
    distance: str = EUCLIDEAN,
    epsilon: float | None = None,
    d: float = 2.0,
    standardise: bool = False,
    max_tests: int = 3,
    costs: Mapping[str, float] | None = None,
    wrong: float = 1.0,
    cases: float | None = None,
    share: float = PERTURBATION_SHARE,
    seconds: float = REPORT_SECONDS,
) -> str:
    """Return a self-contained HTML page about the explanation, whose first sheet needs no statistics.

    `candidates` are the nodes that could still be observed; None is all. The search ends after about `seconds`,
    and the page says how far it went. The other options are those of `plan`, `shift` and `sensitivity`.
    """
    between("seconds", seconds, 0, math.inf)
    asked = checked_explanation(explanation).reframed(candidates, Criterion.of(distance, epsilon, d, standardise))
    terms, doubts = PlanTerms(max_tests=max_tests, costs=costs, wrong=wrong), Doubts(cases, share)
    return finish(
        reporting(asked, asked.empty_survey(), terms, doubts, title, notes, seconds), label="Making the report"
    )


def reporting(
    explanation: Explanation,
    survey: Survey,
    terms: PlanTerms,
    doubts: Doubts,
    title: str,
    notes: str,
    seconds: float = REPORT_SECONDS,
    comparing: Work[Comparison] | None = None,
) -> Work[str]:
    """Take a survey on to its end or to the time limit, work out the rest, and make the page."""
    planning: Work[AnyPlan] = explanation.planning(survey.candidates, **terms)
    limit = TimeLimit(seconds)
    dossier = yield from inside(compiling(explanation, survey, Depth(), planning, doubts, limit))
    yield from rendering(dossier, limit, title, notes, comparing)


def rendering(
    dossier: Dossier, limit: TimeLimit, title: str, notes: str, comparing: Work[Comparison] | None = None
) -> Work[str]:
    """Work out what the pictures need, and make the page."""
    illustrated = yield from inside(illustrating(dossier, drawn_nodes(dossier), limit, comparing))
    yield page(illustrated, title, notes)
