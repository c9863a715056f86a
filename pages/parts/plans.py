"""The user's plan, which the Plan page and the taxonomy show, and how far the user has followed it."""

import streamlit as st

from mapind_core.base.limits import PAGE_SECONDS
from mapind_core.base.work import Work
from mapind_core.explanation.head_start import with_head_start
from mapind_core.network.findings import Findings
from mapind_core.planning.result import AnyPlan
from mapind_core.present.planning import plan_sentences
from mapind_core.session import results
from mapind_core.session.jobs import SLICE, Job
from mapind_core.session.workspace import PlanTerms, Workspace
from pages.parts import progress, state, surveys


def followed(workspace: Workspace) -> list[str]:
    """The findings that were entered from the plan. They count against its tests for as long as they stand."""
    asked, nodes = st.session_state.get("followed", (None, ()))
    return [name for name in nodes if name in workspace.evidence] if asked == _subject(workspace) else []


def follow(findings: Findings) -> None:
    resume(state.workspace(), [*followed(state.workspace()), *findings])
    state.act(lambda now: now.observe(findings))


def resume(workspace: Workspace, nodes: list[str]) -> None:
    """Count the findings of these nodes as entered from the plan."""
    st.session_state.followed = _subject(workspace), tuple(dict.fromkeys(nodes))


def start_afresh() -> None:
    st.session_state.pop("followed", None)


def terms(workspace: Workspace) -> PlanTerms:
    """The workspace's terms, less the tests that have been used."""
    given = workspace.plan_terms
    return given | {"max_tests": max(0, given["max_tests"] - len(followed(workspace)))}


def job(workspace: Workspace) -> Job[AnyPlan]:
    asked = terms(workspace)

    def start() -> Work[AnyPlan]:
        explanation = results.explanation(workspace)
        planning: Work[AnyPlan] = explanation.planning(workspace.candidates, **asked)
        return with_head_start(planning, explanation, surveys.so_far(workspace))

    key = workspace.key(without=["criterion"]), repr(asked)
    return progress.job("plan", key, start, wait=2 * SLICE, budget=PAGE_SECONDS, shared=workspace.network)


def lead(workspace: Workspace, job: Job[AnyPlan]) -> list[str]:
    """A headline and its details, for the plan as far as it has come."""
    if job.latest is None:
        return ["There is no plan yet."]
    return plan_sentences.lead(surveys.voice(workspace), job.latest, bool(surveys.so_far(workspace).left_out))


def _subject(workspace: Workspace) -> object:
    return workspace.network.checksum, workspace.hypothesis
