"""What stands beside the user's survey on a page: its progress, its refusals and the box for ε."""

import streamlit as st

from mapind_core.present import markup
from mapind_core.present.answer.continuous import unit
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.stability.surveys import refusals, status
from mapind_core.session import surveys
from mapind_core.session.workspace import Workspace
from mapind_core.stability.survey import Survey
from pages.parts.shell import state
from pages.parts.widgets import progress, question_pickers, text


def show_progress() -> None:
    progress.show(surveys.job(state.session), "Surveying", status)


def show_refusals(survey: Survey) -> None:
    for refusal in refusals(survey):
        text.notice(refusal, "warning")


def tolerance_box(workspace: Workspace, words: AnyVoice) -> None:
    """Ask for ε, with the unit that it is in, if the answer has a tolerance."""
    if (criterion := words.criterion) is None:
        return
    units = unit(workspace.network, workspace.hypothesis, criterion)
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        with st.container(width="content"):
            text.show("Tolerance ", markup.term("ε"), f" ({units})" if units else "")
        question_pickers.epsilon(criterion)
