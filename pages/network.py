"""Draw and edit the network, and save it."""

import streamlit as st

from mapind_core.base.assets import WEB
from mapind_core.base.phrases import count
from mapind_core.present import sentences
from mapind_core.session import tables
from mapind_core.session.workspace import Workspace
from pages.parts.network import drawing, learn, network_forms, node_editor
from pages.parts.shell import frame, saving, state
from pages.parts.widgets import text

workspace = frame.enter()
network = workspace.network
st.html(WEB / "network" / "network.css")

with st.container(key="standing", horizontal=True, vertical_alignment="center", wrap=False):
    unfinished = [sentences.half_typed(network, tables.unmended(workspace)), sentences.not_entered(network)]
    size = f"{count(len(network.elements), 'node')} and {count(len(network.drawn_arcs), 'arc')}"
    finished = f"{size}, with all their numbers entered." if network.elements else "This network is empty."
    if workspace.deciding and workspace.subject:
        finished += " Open Explain to weigh the options."
    elif network.nodes and not workspace.deciding and not workspace.hypothesis:
        finished += " Choose a hypothesis in the sidebar, then open Explain."
    said = " ".join(filter(None, [drawing.remark(workspace), *unfinished]))
    text.notice(said or finished, "warning" if any(unfinished) else "info")
    st.button("New network", on_click=state.act, args=(lambda _: Workspace(),), disabled=not network.elements)

with st.container(key="drawing-panels"):
    left, right = st.columns([3, 2])
with left:
    drawing.show(workspace)
with right:
    node, structure, files = st.tabs(["Node", "Nodes and arcs", "Save and export"], key="editors", on_change="rerun")
    with node:
        node_editor.show(workspace)
    with structure:
        network_forms.structure(workspace)
    with files:
        network_forms.about()
        text.heading("Save", "One file with the network, its drawing, the question and the cases.")
        saving.save("save-page")
        text.heading("Export", "For other programs. XDSL also keeps the question.")
        if files.open:
            saving.export(workspace)

learn.show(workspace)
