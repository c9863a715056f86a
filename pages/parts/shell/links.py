"""Copying a link to this page and question, and opening one. `mapind_core.formats.links` says what it holds."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import streamlit as st

from mapind_core.base.errors import MapindError
from mapind_core.formats import links
from mapind_core.present.network.layout import arranged
from mapind_core.present.sensitivity.three_doubts import DOUBTS
from mapind_core.present.taxonomy.kinds import METHODS
from mapind_core.session import surveys
from mapind_core.session.workspace import Workspace
from pages.parts.shell import saving, state
from pages.parts.taxonomy import panel
from pages.parts.widgets import actions, text

if TYPE_CHECKING:
    from mapind_core.formats.saved.schema import Place

PARAMETER = "link"  # of the address


def control(workspace: Workspace) -> None:
    """The link is made only while the box is open, so it costs other clicks nothing."""
    box = st.popover("Copy link", key="link", width="stretch", on_change="rerun")
    # The box chooses its side as it opens, which is before its contents come, so their room is kept for them.
    with box.container(height=140, width=460, border=False, gap="xsmall"):
        if box.open:
            _offer(workspace)


def _offer(workspace: Workspace) -> None:
    try:
        link = links.write(workspace, _place(workspace), state.served)
    except MapindError as error:
        text.notice(f"{error} Send the saved file instead.")
        saving.save("save-for-link")
    else:
        actions.mount("link.js", "link-box", {"parameter": PARAMETER, "link": link}, style="link.css")
        text.caption("It opens this page with this question. Your cases, notes and labels stay here.")


def follow() -> None:
    """Open the link that the address holds, once, as a step that can be undone."""
    link = st.query_params.get(PARAMETER)
    if link is None or link == st.session_state.get("link-followed"):
        return
    before, had_work = state.workspace(), state.unsaved() or bool(state.history().past)

    places: list[Place] = []

    def opened(_: Workspace) -> Workspace:
        workspace, place = links.read(link, state.served)
        if any(node.position is None for node in workspace.network):
            workspace = replace(workspace, network=arranged(workspace.network))
        places.append(place)
        return state.on_file(workspace)

    earlier_refusal = state.session.refusal  # such as that the tab's own work could not be brought back
    state.act(opened)
    if places and state.session.refusal is None:
        _go_to(state.workspace(), places[0])
    st.session_state.refusal = state.session.refusal or earlier_refusal
    st.session_state["link-followed"] = link
    if had_work and state.workspace() != before:
        st.toast("The link's question is open. Undo brings your own work back.")


def leave_address() -> None:
    """Take a link that has been opened out of the address, or a refresh would put it over later work.

    The browser does it first. Streamlit alone would add a step to the tab's history, and Back would lead to the link.
    """
    if PARAMETER in st.query_params:
        data = {"parameter": PARAMETER}
        actions.mount("streamlit/address.js", "link-opened", data, lambda _: st.query_params.pop(PARAMETER, None))


def _place(workspace: Workspace) -> "Place":
    from mapind_core.formats.saved.schema import Place  # only here, since pydantic is slow to import

    session, doubt = st.session_state, st.session_state.get("doubt")
    keys = {name: panel.box_key(workspace, name) for name in panel.BOXES}
    return Place(
        method=st.query_params.get("method", session.get("method")),
        boxes={name: session[key] for name, key in keys.items() if session.get(key) is not None},
        picked=list(state.session.picked),
        search=surveys.depth(state.session).search,
        measure=session.get("measure", "strength"),
        doubt=DOUBTS.index(doubt) if doubt in DOUBTS else 0,
    )


def _go_to(workspace: Workspace, place: "Place") -> None:
    session = st.session_state
    if place.method in METHODS:
        session.method = place.method
    for name, kind in panel.BOXES.items():
        value = place.boxes.get(name)
        if kind is list and isinstance(value, str):  # One node may be named without a list.
            value = [value]
        if isinstance(value, kind):  # A box drops whatever is not among its options.
            session[panel.box_key(workspace, name)] = value
    state.session.pick([name for name in workspace.candidates if name in place.picked])
    if place.search > surveys.depth(state.session).search:
        with suppress(MapindError):  # The page will say why the question has no answer.
            surveys.deepen(state.session, search=place.search)
    session.measure, session.doubt = place.measure, DOUBTS[place.doubt]
