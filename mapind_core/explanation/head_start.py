"""A plan that is never worse than observing the best set that a survey has already found.

The plan of that set's few nodes is made first. It is the incumbent, which stands until the full search does as well.
"""

from dataclasses import replace
from typing import TypeVar

from mapind_core.base.limits import SEARCH_SIZE
from mapind_core.base.work import Pause, Work
from mapind_core.explanation.explain import Explanation
from mapind_core.planning.result import AnyPlan, Budget, Measurements, MeasurementSet, Plan
from mapind_core.planning.terms import Terms
from mapind_core.stability.result import Stability
from mapind_core.stability.row import Row, Subset
from mapind_core.stability.survey import Survey

LUCK = 0.05  # the share by which two estimates of one plan's total can differ

B = TypeVar("B", Budget, MeasurementSet)


def with_head_start(planning: Work[AnyPlan], explanation: Explanation, survey: Survey) -> Work[AnyPlan]:
    """Yield the plans of `planning`, but none before the incumbent is ready, so that no deadline comes before it."""
    incumbent: AnyPlan | None = None
    for plan in planning:
        if isinstance(plan, Pause):
            yield plan
            continue
        if incumbent is None:
            terms = plan.terms
            nodes = _most_useful(survey, terms)
            for found in explanation.planning(nodes, len(nodes), terms.costs, terms.wrong):
                incumbent = found
                yield Pause(0.0)
            assert incumbent is not None
        yield _better_of(plan, incumbent)


def _most_useful(survey: Survey, terms: Terms) -> Subset:
    """Return the small set that is worth most once its tests are paid for."""

    def merit(row: Row) -> tuple[float, int]:
        cost = sum(map(terms.cost, row.nodes))
        if isinstance(row, Stability):
            return terms.wrong * row.gain - cost, -row.size
        return row.worth * (terms.wrong - cost), -row.size  # A shift's worth is a distance, which has no price.

    smallest = survey.verdict.smallest
    most = min(terms.max_tests, max(SEARCH_SIZE, smallest.size if smallest else 0))
    useful = (row for row in survey.rows.values() if (row.changes or row.worthwhile) and row.size <= most)
    best = max(useful, key=merit, default=None)
    return best.nodes if best else ()


def _better_of(plan: AnyPlan, incumbent: AnyPlan) -> AnyPlan:
    """Return the better plan, with the full search's account of how far it has come."""
    ended = plan.searched == plan.max_tests
    margin = LUCK if ended and not (plan.exact and incumbent.exact) else plan.terms.tie
    if plan.optimal or plan.total <= incumbent.total * (1 + margin):
        return plan
    if isinstance(plan, Measurements):
        assert isinstance(incumbent, Measurements)
        return replace(plan, budgets=_lowest(plan.budgets, incumbent.budgets, plan.terms.tie))
    assert isinstance(incumbent, Plan)
    budgets = _lowest(plan.budgets, incumbent.budgets, plan.terms.tie)
    return replace(plan, first=incumbent.first, budgets=budgets, why_not=plan.why_not | incumbent.why_not)


def _lowest(searched: tuple[B, ...], known: tuple[B, ...], tie: float) -> tuple[B, ...]:
    """Return the better budget for each number of tests. Only the full search's own can be proved best."""
    budgets = []
    for count in range(max(len(searched), len(known))):
        ours, theirs = searched[min(count, len(searched) - 1)], known[min(count, len(known) - 1)]
        best = theirs if theirs.total * (1 + tie) < ours.total else ours
        budgets.append(replace(best, tests=count, optimal=best is ours and ours.optimal and ours.tests == count))
    return tuple(budgets)
