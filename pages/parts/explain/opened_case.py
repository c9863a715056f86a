"""A row of a table, opened on Explain, where a line says which row it is.

opened_case.open_row(cases, index)  # as a callback on Cases
opened_case.leave_for_explain()     # at the top of Cases
opened_case.show(workspace)         # at the top of Explain
"""

from dataclasses import dataclass

import streamlit as st

from mapind_core.data.cases.results import Results
from mapind_core.present import markup
from mapind_core.present.cases import case_tables
from mapind_core.session.workspace import Workspace
from pages.parts.shell import named_cases, state, switching
from pages.parts.widgets import text

KEY = "cases-opened"


@dataclass(frozen=True)
class Opened:
    row: str  # which it is, in words
    facts: str
    before: Workspace
    after: Workspace

    def is_unchanged(self, workspace: Workspace) -> bool:
        return (workspace.evidence, workspace.interventions) == (self.after.evidence, self.after.interventions)

    def still_open(self, workspace: Workspace) -> bool:
        """The line stays while findings are added or retracted, so that a click does not move the graph."""
        undone = workspace is self.before and not self.is_unchanged(workspace)
        same_network = workspace.network.checksum == self.after.network.checksum
        return same_network and workspace.open_case is None and not undone


def open_row(cases: Results, index: int) -> None:
    """Make the case the workspace's findings and interventions, as one step that can be undone."""
    before, case = state.workspace(), cases.results[index]
    if not case.answer.assignment:
        st.session_state.refusal = f"Row {case.row:,} cannot be opened. {case.answer.labelled_error}"
        return
    # The question is that of the row's fold, whose bins may not be those of the network on the screen.
    question, findings = cases.question(index), cases.evidence(index)
    named_cases.open_unnamed({name: findings[name] for name in question.evidence}, question.interventions)
    if state.session.refusal is None:
        st.session_state[KEY] = Opened(*case_tables.about(cases, index), before, state.workspace())
        st.session_state.case_opened = True


def leave_for_explain() -> None:
    if st.session_state.pop("case_opened", False):
        switching.go("pages/explain.py")


def show(workspace: Workspace) -> None:
    """The container is there on every run, so that the page below keeps its identity."""
    opened: Opened | None = st.session_state.get(KEY)
    with st.container(key="opened-case", horizontal=True, vertical_alignment="center", wrap=False):
        if opened is None or not opened.still_open(workspace):
            return
        rest = opened.facts if opened.is_unchanged(workspace) else "The evidence has been changed since."
        text.show(markup.tag("div", markup.tag("b", f"{opened.row}. "), rest), cls="mi-opened")
        st.page_link("pages/cases.py", label="Back to Cases", width="content")
        st.button("Close", "close-opened-case", on_click=_close, type="tertiary")


def _close() -> None:
    st.session_state.pop(KEY, None)
