"""All that is worked out for one case within one time limit, for the report and the command."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import COMPARING_SHARE, DETAIL_SHARE, DOUBTING_SHARE, MOST_EXAMPLES, PLANNING_SHARE
from mapind_core.base.work import Pause, TimeLimit, Work, inside
from mapind_core.explanation.analyses import studying
from mapind_core.explanation.beliefs import Beliefs, beliefs_for
from mapind_core.explanation.comparison import Comparison
from mapind_core.explanation.explain import Explanation
from mapind_core.explanation.head_start import with_head_start
from mapind_core.planning.result import AnyPlan
from mapind_core.sensitivity_analysis.doubts import Doubts, Sensitivity
from mapind_core.stability.result import Overturn, Stability
from mapind_core.stability.row import Row, Subset
from mapind_core.stability.survey import Depth, Survey, surveying

if TYPE_CHECKING:
    from mapind_core.stability.shift.profile import Profile


@dataclass(frozen=True)
class Dossier:
    explanation: Explanation
    survey: Survey
    plan: AnyPlan
    sensitivity: Sensitivity
    # Only a report shows the rest. `illustrating` adds them, as far as time and memory allow.
    beliefs: Beliefs | None = None  # of the nodes that are drawn
    profile: "Profile | None" = None
    comparison: Comparison | None = None


def compiling(
    explanation: Explanation, start: Survey, depth: Depth, planning: Work[AnyPlan], doubts: Doubts, limit: TimeLimit
) -> Work[Dossier]:
    """Take a survey on, plan the tests, and doubt the numbers and the findings, each in its share of the time."""
    survey = yield from inside(limit.part(surveying(start, depth), 1 - PLANNING_SHARE - DOUBTING_SHARE, start))
    plan = yield from inside(limit.part(with_head_start(planning, explanation, survey), PLANNING_SHARE))
    sensitivity = yield from inside(studying(explanation, doubts, limit, DOUBTING_SHARE))
    yield Dossier(explanation, _with_examples(survey, limit), plan, sensitivity)


def illustrating(
    dossier: Dossier, drawn: Sequence[str], limit: TimeLimit, comparing: Work[Comparison] | None = None
) -> Work[Dossier]:
    """Add what a report's pictures need: the named cases, the marginals of the `drawn` nodes, and a set's profile."""
    explanation = dossier.explanation
    if comparing:
        dossier = replace(dossier, comparison=(yield from inside(limit.part(comparing, COMPARING_SHARE))))
    yield Pause()
    with suppress(TooLarge):
        beliefs = limit.attempt(lambda: beliefs_for(explanation.question, explanation, drawn), DETAIL_SHARE)
        dossier = replace(dossier, beliefs=beliefs)
    yield Pause()
    with suppress(TooLarge):
        profile = limit.attempt(lambda: explanation.illustration(dossier.survey), DETAIL_SHARE)
        dossier = replace(dossier, profile=profile)
    yield dossier


def _with_examples(survey: Survey, limit: TimeLimit) -> Survey:
    """Return the survey with the overturning outcomes of its first smallest sets, or with none if time is up.

    Otherwise a row looks for them when a sentence asks, which takes a query or more for each.
    """
    smallest = survey.minimal[:MOST_EXAMPLES] or (survey.verdict.smallest,)
    shown = [row for row in smallest if isinstance(row, Stability)]
    outcomes: dict[Subset, tuple[Overturn, ...]] = {row.nodes: () for row in shown}

    def describe() -> None:
        for row in shown:
            with suppress(TooLarge):
                outcomes[row.nodes] = row.overturning

    limit.attempt(describe, DETAIL_SHARE)
    rows: dict[Subset, Row] = {row.nodes: replace(row, find_overturning=outcomes.__getitem__) for row in shown}
    sets = survey.sets
    if sets is not None:
        sets = replace(sets, minimal_rows=tuple(rows.get(row.nodes, row) for row in sets.minimal_rows))
    return replace(survey, rows={**survey.rows, **rows}, sets=sets)
