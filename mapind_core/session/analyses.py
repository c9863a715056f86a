"""The user's plan and doubts, each as a job. A `wait` of 0 leaves all of the work for after the screen is drawn."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, TypeVar, cast

from mapind_core.base.limits import PAGE_SECONDS
from mapind_core.base.work import Work
from mapind_core.explanation.decision import Decision
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.explanation.head_start import with_head_start
from mapind_core.planning.result import AnyPlan
from mapind_core.question import hashable
from mapind_core.sensitivity_analysis.doubts import AllNumbers, OneNumber
from mapind_core.sensitivity_analysis.findings import FindingDoubts
from mapind_core.session import results, surveys
from mapind_core.session.jobs import SLICE, Job
from mapind_core.session.session import Session

T = TypeVar("T")


def plan(session: Session, wait: float = 2 * SLICE) -> Job[AnyPlan]:
    """Plan what is left of the tests. From now on, the result of one that it orders counts as a step."""
    workspace = session.workspace

    def start() -> Work[AnyPlan]:
        explanation = results.explanation(workspace)
        planning: Work[AnyPlan] = explanation.planning(**workspace.plan_terms)
        return with_head_start(planning, explanation, surveys.so_far(session))

    key = workspace.key(without=["criterion"]), hashable(workspace.plan_terms)
    planned = _job(session, "plan", key, start, wait)
    session.note_ordered(planned.latest.tests if planned.latest else ())
    return planned


def single_tests(session: Session, wait: float = SLICE) -> Job[Any]:
    """Try each test by itself, for an answer that gives states."""
    workspace = session.workspace
    solved = cast(DiscreteExplanation | Decision, results.explanation(workspace))
    return _job(session, "singles", workspace.key(without=["criterion"]), solved.single_tests, wait)


def one_number(session: Session, wait: float = SLICE) -> Job[OneNumber]:
    """Move each number of the network alone."""
    workspace = session.workspace
    start = partial(results.explanation(workspace).doubting_each_number, workspace.settings.doubts)
    return _job(session, "one-number", (workspace.key(), workspace.settings.share), start, wait)


def all_numbers(session: Session, wait: float = SLICE) -> Job[AllNumbers]:
    """Draw all the numbers anew, many times."""
    workspace = session.workspace
    doubts = workspace.settings.doubts
    start = partial(results.explanation(workspace).doubting_all_numbers, doubts)
    key = workspace.key(), doubts, workspace.network  # Counts are not in a network's checksum.
    return _job(session, "all-numbers", key, start, wait)


def findings(session: Session, wait: float = SLICE) -> Job[FindingDoubts]:
    """Change or withdraw each finding."""
    workspace = session.workspace
    return _job(session, "findings", workspace.key(), results.explanation(workspace).doubting_findings, wait)


def _job(session: Session, name: str, key: Hashable, start: Callable[[], Work[T]], wait: float) -> Job[T]:
    return session.job(name, key, start, wait=wait, budget=PAGE_SECONDS, shared=session.workspace.network)
