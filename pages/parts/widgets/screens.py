"""Showing a screen: as a whole page, or as one piece of a page.

A click on a whole page runs only the fragment that holds its one element. The frame around it catches up in a run of
its own, which `assets/web/streamlit/page.js` asks for once the answer has been painted.
"""

from collections.abc import Callable
from functools import partial

import streamlit as st
from markupsafe import Markup

from mapind_core.base.errors import MapindError
from mapind_core.present import markup
from mapind_core.present.markup import Action
from mapind_core.screens import findings
from mapind_core.screens.actions import take
from mapind_core.screens.screen import Screen
from mapind_core.session.session import Session
from pages.parts.shell import fading, server_copy, state
from pages.parts.widgets import actions

_WANTED = "screen-wants"  # the last action for the host itself, which is left for the run that follows its callback
_WORKED = "screen-worked"  # whether a job has gone on since the whole page was drawn


def show(piece: Screen | Markup, key: str, handle: Callable[[Action], object] | None = None) -> None:
    """Show a piece of a page. Any of its actions runs the whole page again."""
    screen = piece if isinstance(piece, Screen) else Screen(piece)
    data = screen.as_json() | {"question": fading.question()}
    actions.mount("screen.js", key, data, handle or partial(take, state.session))


def page(screen_of: Callable[[Session], Screen], key: str) -> None:
    """Show a screen as the page."""
    st.session_state.pop(_WANTED, None)
    st.session_state[_WORKED] = False
    _fragment(screen_of, key, _framed())


@st.fragment
def _fragment(screen_of: Callable[[Session], Screen], key: str, framed: object) -> None:
    """`framed` is what the frame was last drawn for."""
    session, wanted = state.session, st.session_state.pop(_WANTED, {"kind": ""})
    if wanted["kind"] == "work":
        st.session_state[_WORKED] = True
        session.take_turn(wanted["jobs"])
    if wanted["kind"] == "frame" or (session.refusal and _framed() != framed):  # The frame shows refusals.
        st.rerun()
    server_copy.update()
    try:
        screen = screen_of(session)
    except MapindError as error:  # A fragment would show a traceback, and pass nothing on to the frame.
        screen = Screen(markup.notice(error.labelled, "error"))
    has_ended = st.session_state[_WORKED] and not screen.working  # The tables under the screen wait for its jobs.
    outside = {"findings": findings.lines(session.workspace), "behind": has_ended or _framed() != framed}
    fading.note_shown()
    actions.mount("streamlit/page.js", key, screen.as_json() | outside | {"question": fading.question()}, _handle)


def _handle(action: Action) -> None:
    if action["kind"] == "form":
        st.session_state[action["name"]] = True  # which opens the sidebar's box with that key
        action = {"kind": "frame"}
    if action["kind"] not in ("work", "frame"):
        st.session_state.pop(_WANTED, None)  # The user's own action is answered first.
        take(state.session, action)
    elif st.session_state.get(_WANTED, {}).get("kind") != "frame":  # Work does not overtake the frame.
        st.session_state[_WANTED] = action


def _framed() -> object:
    """Return all that the frame shows, or puts into a link, of what a screen can change."""
    session = state.session
    return session.history, session.refusal, session.picked, session.store.get("measure")
