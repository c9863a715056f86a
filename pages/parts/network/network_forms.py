"""Forms for what the mouse does on the canvas, and for the network as a whole."""

from dataclasses import replace

import streamlit as st

from mapind_core.network.model import Network
from mapind_core.session.workspace import Workspace
from pages.parts.network import drawing
from pages.parts.widgets import bindings, pickers, text

_NAME, _STATES = bindings.local("new-name", ""), bindings.local("new-states", drawing.NEW_STATES)


def structure(workspace: Workspace) -> None:
    text.heading("Add a node")
    with st.form("new-node", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
            pickers.line("Name of the new node", _NAME)
            pickers.line("Its states, with commas between", _STATES)
        with st.container(horizontal=True, gap="xsmall"):
            for kind, words in drawing.KINDS.items():
                st.form_submit_button(f"Add {words}", on_click=_add_node, args=(kind,))
    text.heading("Arcs", "Choose the two ends.")
    _arc(workspace.network)
    text.heading("Layout")
    st.button("Lay out automatically", on_click=drawing.lay_out, disabled=not workspace.network.elements)


def _add_node(kind: str) -> None:
    if drawing.add_node(bindings.latest(_NAME), kind, bindings.latest(_STATES)):
        _NAME.write("")


def _arc(network: Network) -> None:
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        ends = tuple(
            pickers.select(label, tuple(network.elements), bindings.local(key), network.title, placeholder="Choose")
            for label, key in [("From (parent)", "arc-parent"), ("To (child)", "arc-child")]
        )
    present = next((arc for arc in (ends, ends[::-1]) if arc in network.drawn_arcs), None)
    with st.container(horizontal=True, gap="xsmall"):
        st.button("Add arc", on_click=drawing.add_arc, args=ends, disabled=None in ends or present == ends)
        st.button("Reverse arc", on_click=drawing.reverse_arc, args=present, disabled=not present)
        st.button("Remove arc", on_click=drawing.remove_arc, args=present, disabled=not present)


def about() -> None:
    with st.container(horizontal=True, wrap=False, gap="xsmall"):
        pickers.line("Name of the network", _field("name"))
        pickers.line("Credit", _field("credit"))
    about = "What it models, and where it comes from"
    pickers.area("Description of the network", _field("description"), placeholder=about)


def _field(name: str) -> bindings.Binding:
    return bindings.stored(
        f"network-{name}",
        lambda now: getattr(now.network, name),
        lambda now, typed: replace(now, network=now.network.replaced(None, **{name: typed.strip()})),
    )
