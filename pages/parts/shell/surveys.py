"""The user's one survey, which every page shows. It lasts as long as the question, and only ever gets deeper.

survey = surveys.current(workspace)
surveys.show_progress(workspace)
"""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from mapind_core.base.limits import PAGE_SECONDS
from mapind_core.present import markup
from mapind_core.present.answer.continuous import unit
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.answer.voices import voice as voice_of
from mapind_core.present.stability import surveys
from mapind_core.session import results
from mapind_core.session.jobs import SLICE, Job
from mapind_core.session.workspace import Workspace
from mapind_core.stability.survey import Depth, Survey, surveying
from pages.parts.widgets import progress, question_pickers, text

LARGE = 150  # Past this many nodes, the explanation is drawn before the survey starts.


@dataclass
class _Asked:
    key: Hashable
    survey: Survey  # the fullest that has been shown
    depth: Depth


def voice(workspace: Workspace) -> AnyVoice:
    return voice_of(results.explanation(workspace))


def depth(workspace: Workspace) -> Depth:
    return _asked(workspace).depth


def search_size(workspace: Workspace) -> int:
    """Return the size of the sets that are searched. Unlike `depth`, this starts no survey, so it needs no answer."""
    asked: _Asked | None = st.session_state.get("surveyed")
    return (asked.depth if asked and asked.key == workspace.key() else Depth()).search


def deepen(workspace: Workspace, **changes: Any) -> None:
    """Ask for more, by the fields of `Depth`."""
    asked = _asked(workspace)
    asked.depth = replace(asked.depth, **changes)


def current(workspace: Workspace, chosen: tuple[str, ...] = ()) -> Survey:
    """Return all that is known so far. The `chosen` set is measured too."""
    asked = _asked(workspace)
    if (nodes := asked.survey.ordered(chosen)) and nodes not in asked.survey.rows:
        deepen(workspace, chosen=nodes)
    asked.survey = _job(workspace).latest or asked.survey
    return asked.survey


def so_far(workspace: Workspace) -> Survey:
    """Return the survey as far as it has come, without taking it further."""
    asked, job = _asked(workspace), st.session_state.get("jobs", {}).get("survey")
    if job is not None and job.key == (asked.key, asked.depth):
        asked.survey = job.latest or asked.survey
    return asked.survey


def running(workspace: Workspace) -> bool:
    return _job(workspace).running


def show_progress(workspace: Workspace) -> None:
    progress.show(_job(workspace), "Surveying", surveys.status)


def show_refusals(survey: Survey) -> None:
    for refusal in surveys.refusals(survey):
        text.notice(refusal, "warning")


def tolerance_box(workspace: Workspace, words: AnyVoice) -> None:
    """Ask for ε, with the unit that it is in, if the answer has a tolerance."""
    if (criterion := words.criterion) is None:
        return
    units = unit(workspace.network, workspace.hypothesis, criterion)
    with st.container(width="content"):
        text.show("Tolerance ", markup.term("ε"), f" ({units})" if units else "")
    question_pickers.epsilon(criterion)


def _asked(workspace: Workspace) -> _Asked:
    asked: _Asked | None = st.session_state.get("surveyed")
    if asked is None or asked.key != workspace.key():
        asked = st.session_state.surveyed = _Asked(
            workspace.key(), results.explanation(workspace).empty_survey(), Depth()
        )
    return asked


def _job(workspace: Workspace) -> Job[Survey]:
    asked = _asked(workspace)
    return progress.job(
        "survey",
        (asked.key, asked.depth),
        partial(surveying, asked.survey, asked.depth),
        wait=0 if len(workspace.network.nodes) > LARGE and not asked.survey.rows else SLICE,
        budget=PAGE_SECONDS,
        # A survey that goes on from this user's earlier one is not what another user would get.
        shared=None if asked.survey.rows else workspace.network,
    )
