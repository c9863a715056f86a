"""Named cases side by side. The Cases page shows them, and the report takes the same ones."""

from functools import partial

import streamlit as st

from mapind_core.base.limits import MOST_COMPARED, PAGE_SECONDS
from mapind_core.base.work import Work
from mapind_core.data.tables.table_output import csv_bytes
from mapind_core.explanation.comparison import Comparison
from mapind_core.present import markup
from mapind_core.present.cases import comparison as view
from mapind_core.session import results
from mapind_core.session.file_names import network_file
from mapind_core.session.workspace import Workspace
from pages.parts.shell import state
from pages.parts.widgets import bindings, charts, pickers, progress, text

_LEFT_OUT = "cases-not-compared"  # It is kept this way round so that a new case is compared.


def chosen(workspace: Workspace) -> list[str]:
    left_out = st.session_state.get(_LEFT_OUT, ())
    return [name for name in workspace.cases if name not in left_out][:MOST_COMPARED]


def comparing(workspace: Workspace) -> Work[Comparison]:
    return results.comparison(workspace, chosen(workspace))


def show(workspace: Workspace) -> None:
    lead, names = st.container(key="compare-lead"), chosen(workspace)
    if len(workspace.cases) > 2 or len(names) < len(workspace.cases):
        _choice(workspace)
    if len(names) < 2:
        with lead:
            _welcome(workspace)
        return
    cases = [(name, workspace.case(name)) for name in names]
    asked = workspace.key(without=("evidence", "interventions"))
    key = workspace.network, repr(cases), asked
    job = state.session.job("comparison", key, partial(comparing, workspace), budget=PAGE_SECONDS)
    progress.show(job, "Comparing the cases")
    if (comparison := job.latest) is None:
        return
    with lead:
        details = " ".join(view.details(comparison))
        text.conclusion(markup.card("Named cases, side by side", view.headline(comparison), details))
    text.show(view.table(comparison))
    if not job.running:
        _downloads(workspace, comparison)
    st.html(view.STYLE)


def _welcome(workspace: Workspace) -> None:
    headline, advice = "Choose two cases or more.", ""
    if len(workspace.cases) < 2:
        headline = f"Keep {'one more case' if workspace.cases else 'two cases'} to compare."
        advice = "Set the findings of a case in the sidebar, and keep them under “Named cases” there."
    what = "You then see the findings that differ, each answer, and whether it would change."
    text.conclusion(markup.card("Named cases, side by side", headline, advice, what, tone="open"))


def _choice(workspace: Workspace) -> None:
    def choose(kept: list[str]) -> None:
        st.session_state[_LEFT_OUT] = tuple(name for name in workspace.cases if name not in kept)

    pickers.several(
        "Cases to compare",
        workspace.cases,
        bindings.Binding("compared", lambda: chosen(state.workspace()), choose),
        max_selections=MOST_COMPARED,
        placeholder="Cases to compare",
        label_visibility="collapsed",
        wrap=True,
    )


def _downloads(workspace: Workspace, comparison: Comparison) -> None:
    files = {
        "Download this view": (view.page(comparison).encode(), "html"),
        "Download CSV": (csv_bytes(view.rows(comparison)), "csv"),
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, (data, kind) in files.items():
            charts.download(label, data, network_file(workspace, f"-comparison.{kind}"), f"text/{kind}")
        text.caption("The sidebar's Report can include it too.")
