"""Keeping the work when the session ends, which a refresh or a restart of the server makes it do.

The tab's `sessionStorage` holds a copy of the saved file and the lessons' predictions, and no other tab can read that.
It also holds the secret by which the tab finds its fuller `server_copy` again, for as long as the server lives.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from mapind_core import formats
from mapind_core.base.errors import MapindError
from mapind_core.formats import saved
from mapind_core.lessons import student
from mapind_core.network.model import Network
from mapind_core.present.markup import Action
from mapind_core.session.history import History
from mapind_core.session.workspace import Workspace
from pages.parts.shell import server_copy, state
from pages.parts.widgets import actions

SCRIPT = "streamlit/keeper.js"
ROOM = 5_200_000  # characters: no browser's sessionStorage holds more

_UNKEPT = "The browser cannot keep this work: it is too large, or storage is off. Save it, or a refresh may lose it."


@dataclass
class Mirror:
    """Which network the tab was last sent."""

    network: Network | None = None
    stamp: int = 0  # counts the networks sent
    fits: bool = True  # in any browser
    full: bool = False  # whether this browser had no room for it


def restore() -> None:
    """Start a session from the tab's work. The run ends here until the browser has said whether there is any."""
    if "mirror" in st.session_state:
        return
    actions.load_library()
    actions.mount(SCRIPT, "keeper-question", {"asking": True}, _note_answer)
    kept = st.session_state.get("keeper-answer")
    if kept is None and st.context.url:  # without an address there is no browser to answer
        st.stop()
    if kept:
        _take(kept)
    actions.resume()
    st.session_state.mirror = Mirror()
    st.session_state.pop("keeper-answer", None)
    # These components are the first elements of this run and of no other. Left there until the first click, their
    # removal would move every later element, and the browser would rebuild the page under that click.
    st.rerun()


def _note_answer(action: Action) -> None:
    st.session_state["keeper-answer"] = action["kept"]


def _take(kept: dict[str, Any]) -> None:
    st.session_state[student.KEPT] = kept.get("lessons", {})
    if server_copy.take_over(kept["secret"], kept["sameTab"]):
        return
    try:
        state.resume(History(stored_workspace(kept)), kept["unsaved"])
    except MapindError as error:
        state.history()  # This comes first, since opening the first workspace clears any refusal.
        st.session_state.refusal = f"This tab's earlier work could not be brought back. {error}"


def stored_workspace(kept: dict[str, Any]) -> Workspace:
    """Return the workspace in a tab's storage, whichever version of mapind put it there."""
    if not kept["network"]:
        raise MapindError("It was too large for the browser to keep. Open its file again.")
    text = saved.joined(kept["network"], kept["rest"], kept.get("version", 1))  # version 1 did not store its number
    return formats.opened(text.encode(), "the browser's copy.json").workspace


def keep() -> None:
    """Bring the tab's copy up to date. The network goes only when it has changed, or was lost on the way."""
    told, workspace, network = _mirror(), state.workspace(), None
    if told.network is not workspace.network:
        network = _text(workspace.network)
        told.network, told.stamp, told.fits = workspace.network, told.stamp + 1, network is not None
    data = {
        "secret": server_copy.update(),
        "unsaved": state.unsaved(),
        "lessons": student.records(state.session),
        "stamp": told.stamp,
        "fits": told.fits,
        "full": told.full,
        "version": saved.VERSION,
        "network": network,
        "rest": saved.rest_text(workspace),
    }
    actions.mount(SCRIPT, "keeper", data, partial(_hear, told))


def _hear(told: Mirror, action: Action) -> None:
    if action["kind"] == "missing":
        told.network = None
    else:
        told.full = action["full"]


def _mirror() -> Mirror:
    told: Mirror = st.session_state.mirror
    return told


def warning() -> str:
    return _UNKEPT if not _mirror().fits or _mirror().full else ""


def _text(network: Network) -> str | None:
    """Return the network's part of the file, if it could fit. Each number takes five characters at the least."""
    if sum(network.discrete(name).table.size for name in network.sizes) * 5 > ROOM:
        return None
    text = saved.network_text(network)
    return text if len(text) <= ROOM else None
