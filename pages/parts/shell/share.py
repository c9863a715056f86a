"""The live file's control: what the file will hold, what to leave out, and then its download.

A file is offered only for the very contents that it was asked for. Closing the box or stopping lets go of the work.
"""

from collections.abc import Callable
from typing import Literal

import streamlit as st

from mapind_core.base.errors import MapindError
from mapind_core.base.work import Work
from mapind_core.live import sharing
from mapind_core.session.file_names import live_file
from mapind_core.session.workspace import Workspace
from pages.parts.shell import state
from pages.parts.widgets import bindings, edits, pickers, progress, text

_JOB = "share"
_CASES = bindings.local("share-left-out-cases", ())
_PARTS = {part: bindings.local(f"share-without-{part}", False) for part in sharing.PARTS}


def control(workspace: Workspace) -> None:
    box("Share", lambda: _offer(workspace), "stretch")


def box(label: str, offer: Callable[[], None], width: Literal["stretch", "content"]) -> None:
    """Show a button that opens on the offer of a live file."""
    popover = st.popover(label, key="share", width=width, on_change="rerun")
    # The box chooses its side as it opens, which is before its contents come, so their room is kept for them.
    with popover.container(height=420, width=460, border=False, gap="xsmall"):
        if popover.open:
            offer()
        else:
            _let_go()


def _offer(workspace: Workspace) -> None:
    try:
        sharing.check_network(workspace.network)
    except MapindError as error:
        text.notice(error.labelled, "warning")
        return
    if not workspace.subject:
        text.caption("A live file opens on an answer. Choose a hypothesis, or something to decide, first.")
        return
    held = _held(workspace)
    text.caption("One file in which anyone can try other findings, offline and with nothing to install.")
    text.listing(sharing.disclosure(held, workspace))
    if is_asked_for(held):
        making(lambda: sharing.sharing(held), live_file(held))
    else:
        _form(workspace)


def _form(workspace: Workspace) -> None:
    if workspace.cases:
        pickers.checkbox("Leave out all named cases", _PARTS["cases"])
        if len(workspace.cases) > 1 and not _PARTS["cases"].read():
            pickers.several("Cases to leave out", workspace.cases, _CASES, placeholder="None")
    if workspace.reports or any(workspace.settings.report_text):
        pickers.checkbox("Leave out all titles and notes", _PARTS["notes"])
    if sharing.has_counts(workspace.network):
        pickers.checkbox("Leave out the counts and the table's name", _PARTS["counts"])
    ask(lambda: _held(state.workspace()))
    text.caption("Its title and notes are those under Report. The first file downloads Python for the browser.")


def _held(workspace: Workspace) -> Workspace:
    leave_out = [part for part, binding in _PARTS.items() if binding.read()]
    return sharing.shared(workspace, leave_out, [name for name in workspace.cases if name not in _CASES.read()])


def ask(contents: Callable[[], object]) -> None:
    """Show the button that asks for a file. Its `contents` are read once the last edits have been heard."""

    def asked() -> None:
        edits.hear()
        st.session_state.shared = contents()

    st.button("Make the live file", type="primary", on_click=asked)


def is_asked_for(contents: object) -> bool:
    """Return whether a file of these contents is made or on its way. Any other is let go."""
    job = state.session.jobs.get(_JOB)
    if st.session_state.get("shared") != contents or (job and job.stopped):
        _let_go()
    return st.session_state.shared is not None


def _let_go() -> None:
    st.session_state.shared = None
    if job := state.session.jobs.pop(_JOB, None):
        job.steps = None  # Nothing else holds the work, so this closes it and ends any download.


def making(start: Callable[[], Work[bytes]], filename: str) -> None:
    """Show the progress of the file, and then its download."""
    job = state.session.job(_JOB, None, start, wait=0)
    progress.show(job, "Making the live file")
    if job.latest is not None:
        text.caption(f"It is one file of {len(job.latest) / 10**6:.0f} MB. Mail it, or put it on any web site.")
        st.download_button(
            "Download the live file", job.latest, filename, "text/html", on_click="ignore", type="primary"
        )
    st.button("Back", "share-back", on_click=_let_go)
