"""The sidebar's named cases: keep the evidence under a name, and switch between cases."""

from functools import partial

import streamlit as st

from mapind_core.base import marks
from mapind_core.network.findings import Findings
from mapind_core.session import named_cases as cases
from mapind_core.session.session import Change
from mapind_core.session.workspace import Workspace
from pages.parts.shell import state
from pages.parts.widgets import bindings, pickers, text

_NAME = bindings.local("case-name", "")


def show(workspace: Workspace) -> None:
    with st.expander("Named cases", key="named-cases", on_change="rerun") as box:
        if box.open:
            _controls(workspace)


def _controls(workspace: Workspace) -> None:
    """Every control is always there, so the second half of a double click cannot land on one that has moved."""
    name, unchanged = workspace.open_case, cases.is_unchanged(workspace)
    with st.form("new-case", border=False), st.container(horizontal=True, wrap=False, gap="xxsmall"):
        pickers.line("Name of a new case", _NAME, placeholder="Name this evidence", label_visibility="collapsed")
        st.form_submit_button("Keep", on_click=_keep)
    pickers.select_or_none(
        "Switch to a case",
        workspace.cases,
        bindings.Binding("named-case", _chosen, _switch),
        "Leave this case",
        placeholder="Switch to a case" if name is None else f"{name} (changed)",
        label_visibility="collapsed",
        disabled=not workspace.cases,
    )
    with st.container(horizontal=True, gap="xxsmall"):
        st.button("Update case", "update-case", on_click=_update, args=(name,), disabled=name is None or unchanged)
        st.button("Delete case", "delete-case", on_click=_delete, args=(name,), disabled=name is None)
    if name is not None:
        text.caption(f"The evidence {'is that of' if unchanged else 'differs from'} {marks.name(name)}.")


def open_unnamed(findings: Findings, interventions: Findings | None = None) -> None:
    """Start on other evidence, such as a row of a table, as one step that can be undone."""
    _leave(partial(cases.unnamed_case, findings=findings, interventions=interventions))


def _chosen() -> str | None:
    """A changed case is not shown as chosen, so that choosing it again brings its own evidence back."""
    now = state.workspace()
    return now.open_case if cases.is_unchanged(now) else None


def _switch(name: str | None) -> None:
    if name is None:
        open_unnamed(state.workspace().evidence, state.workspace().interventions)
    else:
        _leave(partial(cases.switch_case, name=name))


def _leave(change: Change) -> None:
    before = state.workspace()
    state.act(change)
    if len(state.workspace().cases) > len(before.cases):
        st.toast("The title and notes that you wrote are kept with their evidence, as a new named case.")


def _keep() -> None:
    name = bindings.latest(_NAME)
    if not name and cases.is_unchanged(state.workspace()):
        return  # The evidence is kept already, as it is after the first half of a double click.
    state.act(partial(cases.save_case, name=name))
    if state.session.refusal is None:
        _NAME.write("")


def _update(shown: str | None) -> None:
    if shown is not None and shown == state.workspace().open_case:
        state.act(partial(cases.save_case, name=shown, overwrite=True))


def _delete(shown: str | None) -> None:
    if shown is not None and shown == state.workspace().open_case:
        state.act(partial(cases.delete_case, name=shown))
