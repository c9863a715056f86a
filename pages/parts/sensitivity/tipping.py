"""The lines of the nearest numbers. A click on one opens its slider, and a button there keeps the value tried."""

import json
from dataclasses import replace
from functools import partial

import streamlit as st

from mapind_core.network.edits.numbers import with_entry
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.markup import Action
from mapind_core.present.pictures import curves
from mapind_core.present.sensitivity import tipping
from mapind_core.sensitivity_analysis.tipping import TippingPoints
from mapind_core.session import results
from mapind_core.session.workspace import Workspace
from pages.parts.shell import state
from pages.parts.widgets import actions, pictures, text


def show(workspace: Workspace, voice: AnyVoice, found: TippingPoints) -> None:
    _say_kept(workspace)
    presenter = voice.one_number(found)
    if not found and not presenter.other_lines():
        return
    explanation, question, trial = voice.explanation, workspace.key(without=["criterion"]), None
    asked, most = st.session_state.get("tipping-lines", (None, 0))
    shown = found[: most if asked == question else tipping.MOST_LINES]
    for point in shown:
        if (number := tipping.identity(point)) == st.session_state.get("tried-number"):
            key = "curve", question, number
            trial = tipping.trial(voice, results.remembered(key, workspace.network, partial(explanation.curve, point)))
    text.legend(tipping.line_key(voice))
    picture = pictures.buttons("lines", curves(voice) if trial else "", presenter.reach(), key=tipping.line_key(voice))
    markup = tipping.lines(voice, shown, clickable=True) + presenter.other_lines()
    data = {"markup": str(markup), "trial": trial, "picture": picture}
    actions.mount("sensitivity/lines.js", "lines", data, partial(_handle, workspace), "sensitivity/lines.css")
    if left := len(found) - len(shown):
        longer = {"tipping-lines": (question, 2 * len(shown))}
        st.button(f"Show more ({left:,} left)", key="more-lines", on_click=st.session_state.update, args=(longer,))


def _handle(shown: Workspace, action: Action) -> None:
    st.session_state["tried-number"] = None if action["kind"] == "close" else action["entry"]
    # A click that arrives after the network has changed was made on a line that no longer stands.
    if action["kind"] == "keep" and state.workspace().network == shown.network:
        node, given, entry = json.loads(action["entry"])
        state.act(lambda now: replace(now, network=with_entry(now.network, node, given, entry, action["value"])))
        st.session_state["kept-number"] = (
            state.workspace(),
            tipping.kept(shown.network, node, given, entry, action["value"]),
        )


def _say_kept(workspace: Workspace) -> None:
    """Offer to undo a kept value, for as long as keeping it was the last change."""
    after, said = st.session_state.get("kept-number", (None, ""))
    if after is workspace:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.notice(said)
            st.button("Undo", "undo-kept", on_click=state.undo)
