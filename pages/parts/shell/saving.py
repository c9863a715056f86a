"""Downloading the work: whole as the saved file, or in the format of another program.

A click only asks for a file. It is made in the run that follows, so it holds whatever was typed just before the click.
`st.download_button` will not do: it hands over a file from before that edit, and it drops a file that is made on demand
if the page runs again meanwhile.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from secrets import token_hex

import streamlit as st

from mapind_core import formats
from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import MAX_FILE_BYTES
from mapind_core.formats import saved
from mapind_core.session.file_names import SAVED, network_file
from mapind_core.session.workspace import Workspace
from pages.parts.shell import keeper, state
from pages.parts.widgets import actions, bindings, pickers, text

EXPORTS = {".bif": "BIF", ".net": "Hugin NET", ".xdsl": "GeNIe XDSL", ".json": "Gaussian JSON"}
_FORMAT = bindings.local("export-format", ".bif")


@dataclass(frozen=True)
class Download:
    name: str
    text: str
    saves: Workspace | None = None  # the work that is safe once the browser has this file
    token: str = field(default_factory=token_hex)


def save(key: str) -> None:
    """Show the Save button, and whether there is unsaved work."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
        _save_button(key)
        text.caption("Unsaved changes" if state.unsaved() else "Nothing unsaved")


def alert() -> None:
    """Say so if the browser cannot keep the work, and offer the file."""
    if warning := keeper.warning():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="unkept"):
            text.notice(warning, "warning")
            _save_button("save-unkept")


def export(workspace: Workspace) -> None:
    """Show the choice of format and its button, with whatever that format cannot hold."""
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
        suffix = pickers.select("Format", EXPORTS, _FORMAT, EXPORTS.__getitem__)
        try:
            notes, refusal = formats.exported(workspace, suffix).notes, ""
        except MapindError as error:
            notes, refusal = (), error.labelled
        st.button("Export", "export", on_click=_ask, args=(_exported_file,), disabled=bool(refusal))
    if refusal:
        text.notice(refusal, "warning")
    for note in notes:
        text.notice(note)


def deliver() -> None:
    """Send the file that was asked for, on every run until the browser has it. Only then is the work saved."""
    if make := st.session_state.get("download-asked"):
        try:
            st.session_state.download = make(state.workspace())
        except MapindError as error:
            st.session_state.refusal = error.labelled
        _ask(None)
    if download := st.session_state.get("download"):
        data = {"token": download.token, "name": download.name, "text": download.text}
        actions.mount("network/download.js", f"download-{download.token}", data, lambda _: _delivered(download))


def _save_button(key: str) -> None:
    st.button("Save work", key, on_click=_ask, args=(_saved_file,), icon=":material/download:")


def _ask(make: Callable[[Workspace], Download] | None) -> None:
    st.session_state["download-asked"] = make


def _saved_file(workspace: Workspace) -> Download:
    content = saved.write(workspace)
    if len(content.encode()) > MAX_FILE_BYTES:
        raise TooLarge(f"The file would pass the limit of {MAX_FILE_BYTES // 10**6} MB. Shrink a table.")
    return Download(network_file(workspace, SAVED), content, saves=workspace)


def _exported_file(workspace: Workspace) -> Download:
    suffix = _FORMAT.read()
    return Download(network_file(workspace, suffix), formats.exported(workspace, suffix).data.decode())


def _delivered(download: Download) -> None:
    if st.session_state.download is download:  # Another may have been asked for since.
        st.session_state.download = None
    if download.saves is not None:
        state.on_file(download.saves)
