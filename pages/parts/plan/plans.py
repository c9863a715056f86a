"""The user's plan, which the Plan page and the taxonomy show."""

from mapind_core.base.limits import PAGE_SECONDS
from mapind_core.base.work import Work
from mapind_core.explanation.head_start import with_head_start
from mapind_core.planning.result import AnyPlan
from mapind_core.question import hashable
from mapind_core.session import results
from mapind_core.session.jobs import SLICE, Job
from mapind_core.session.workspace import Workspace
from pages.parts.shell import state, surveys
from pages.parts.widgets import progress


def job(workspace: Workspace) -> Job[AnyPlan]:
    """Plan what is left of the tests. From now on, the result of one that it orders counts as a step."""

    def start() -> Work[AnyPlan]:
        explanation = results.explanation(workspace)
        planning: Work[AnyPlan] = explanation.planning(**workspace.plan_terms)
        return with_head_start(planning, explanation, surveys.so_far(workspace))

    key = workspace.key(without=["criterion"]), hashable(workspace.plan_terms)
    planned = progress.job("plan", key, start, wait=2 * SLICE, budget=PAGE_SECONDS, shared=workspace.network)
    state.note_ordered(workspace, planned.latest.tests if planned.latest else ())
    return planned


def lead(workspace: Workspace, job: Job[AnyPlan]) -> list[str]:
    """Return a headline and its details, for the plan as far as it has come."""
    if job.latest is None:
        return ["There is no plan yet."]
    return surveys.voice(workspace).plan(job.latest).lead(bool(surveys.so_far(workspace).left_out))
