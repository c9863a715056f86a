"""The report's control: a title and notes, a button that makes it, and then one that downloads it.

A report is offered only for the very workspace that it was asked for, and is made again when the survey has gone
further. The fields are hidden beside the download, since a download would not wait for an edit that is on its way.
"""

import streamlit as st

from mapind_core.api.report import reporting
from mapind_core.base.errors import MapindError
from mapind_core.base.work import Work
from mapind_core.session import results, surveys
from mapind_core.session.file_names import report_file
from mapind_core.session.jobs import SLICE
from mapind_core.session.named_cases import with_report_text
from mapind_core.session.workspace import Workspace
from pages.parts.cases import comparison
from pages.parts.shell import state
from pages.parts.widgets import bindings, edits, pickers, progress, text


def control(workspace: Workspace) -> None:
    with st.popover("Report", key="report", width="stretch", on_change="rerun") as box:
        if not workspace.subject:
            text.caption("A report is about an answer. Choose a hypothesis, or something to decide, first.")
        elif st.session_state.get("reported") != (workspace, _compared(workspace)):
            _form(workspace)
        elif box.open:
            _making(workspace)


def _form(workspace: Workspace) -> None:
    text.caption("For a reader who knows no statistics: the answer, how sure it is, and what could change it.")
    pickers.line("Title", _field("title"))
    pickers.area("Notes", _field("notes"))
    if len(names := comparison.chosen(workspace)) > 1:
        pickers.checkbox(f"Compare {len(names)} named cases in it", bindings.local("report-compares", False))
    st.button("Make the report", type="primary", on_click=_ask)


def _compared(workspace: Workspace) -> list[str]:
    names = comparison.chosen(workspace)
    return names if len(names) > 1 and st.session_state.get("report-compares") else []


def _ask() -> None:
    edits.hear()
    st.session_state.reported = state.workspace(), _compared(state.workspace())
    st.session_state.reports = st.session_state.get("reports", 0) + 1


def _making(workspace: Workspace) -> None:
    try:  # The report goes on from the survey that the user has seen, so the two agree.
        survey = surveys.so_far(state.session)
    except MapindError as error:
        text.notice(error.labelled, "warning")
        return
    terms, settings = workspace.plan_terms, workspace.settings

    def start() -> Work[str]:
        explanation = results.explanation(workspace)
        comparing = comparison.comparing(workspace) if _compared(workspace) else None
        return reporting(explanation, survey, terms, settings.doubts, *settings.report_text, comparing=comparing)

    job = state.session.job("report", (st.session_state.reports, survey, repr(terms)), start, wait=4 * SLICE)
    progress.show(job, "Making the report")
    if job.latest is not None:
        text.caption("It is one file, which opens offline in any browser and prints from there.")
        name = report_file(workspace)
        st.download_button("Download report", job.latest, name, "text/html", on_click="ignore", type="primary")
    st.button("Change the title or notes", on_click=st.session_state.pop, args=("reported", None))


def _field(name: str) -> bindings.Binding:
    return bindings.stored(
        f"report_{name}",
        lambda now: getattr(now.settings.report_text, name),
        lambda now, typed: with_report_text(now, *now.settings.report_text._replace(**{name: typed})),
        subject=lambda now: now.open_case,
    )
