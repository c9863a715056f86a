"""The user's one workspace, and the only ways to change it.

Change it in callbacks, so that the whole page is drawn from the new one:

    st.button("Clear", on_click=state.act, args=(Workspace.clear_evidence,))
    st.button("Try it", on_click=state.act, args=(lambda workspace: workspace.observe(outcome),))

`session` is the core's own view of the session's state, which screens and jobs are given.
"""

import sys
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import streamlit as st

from mapind_core import formats
from mapind_core.base.disk import read_bytes
from mapind_core.base.errors import MapindError, labelled
from mapind_core.formats.examples import catalogue, example_workspace, posed
from mapind_core.present.network.layout import arranged, moved, positions
from mapind_core.session.history import History
from mapind_core.session.session import Change, Session
from mapind_core.session.workspace import Workspace
from pages.parts.widgets import edits

session = Session(st.session_state, has_forms=True, posed=posed)  # Streamlit turns this to the running user's state.
_NOTES = "notes-on-upload"  # A key that ends in this way outlives a refresh (see `server_copy.LASTING`).


def workspace() -> Workspace:
    return history().present


def history() -> History:
    if "history" not in st.session_state:
        st.session_state.history = History(_first_workspace())
    return session.history


def resume(earlier: History, unsaved: bool) -> None:
    """Go on from the history of an earlier session."""
    st.session_state.history = earlier
    if not unsaved:
        on_file(earlier.present)


def act(change: Change) -> None:
    """Apply a change as one step that can be undone. If it is refused, nothing changes and `refusal` says why."""
    edits.hear()
    history()
    session.act(change)


def undo() -> None:
    edits.hear()
    session.undo()


def redo() -> None:
    edits.hear()
    session.redo()


def opened(data: bytes, filename: str) -> Workspace:
    """Return the workspace in a file that was uploaded or named in the command. Pass it through `act` to show it."""
    found = formats.opened(data, filename)
    ready = _ready_to_draw(found)
    st.session_state[_NOTES] = ready.opening, tuple(map(labelled, found.notes))
    return on_file(ready)


def served() -> Workspace | None:
    """Return the workspace in the file that the command was given, if there is one and it can still be read."""
    with suppress(MapindError):
        if path := _served_path():
            return _read_once(read_bytes(path), path.name)
    return None


@lru_cache(maxsize=1)
def _read_once(data: bytes, filename: str) -> Workspace:
    return _ready_to_draw(formats.opened(data, filename))


def _served_path() -> Path | None:
    return Path(sys.argv[1]) if len(sys.argv) > 1 else None


def _ready_to_draw(found: formats.Opened) -> Workspace:
    network = found.workspace.network
    network = moved(network, positions(network)) if found.is_saved_file else arranged(network)
    return replace(found.workspace, network=network)


def opened_example(name: str) -> Workspace:
    example = example_workspace(name)
    dismiss_notes()
    return on_file(replace(example, network=arranged(example.network)))


def notes() -> tuple[str, ...]:
    """Return what opening the present network left out or changed."""
    opening, said = st.session_state.get(_NOTES, (None, ()))
    return said if opening == workspace().opening else ()


def dismiss_notes() -> None:
    st.session_state.pop(_NOTES, None)


def on_file(kept: Workspace) -> Workspace:
    """Note that a file holds this workspace, so that closing the tab on it loses nothing."""
    st.session_state.on_file = (*st.session_state.get("on_file", ())[-9:], kept)
    return kept


def unsaved() -> bool:
    return workspace() not in (Workspace(), *st.session_state.get("on_file", ()))


def _first_workspace() -> Workspace:
    """Return the file that the command was given, or else a worked example."""
    example = opened_example(catalogue()[0].name)
    if (path := _served_path()) is None:
        return example
    return session.attempt(example, lambda _: opened(read_bytes(path), path.name))
