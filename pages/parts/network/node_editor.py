"""The selected node's editor: its names, numbers, states and place. `assets/web/network/editor.js` draws most of it."""

from dataclasses import replace
from typing import Any, NamedTuple
from zlib import crc32

import streamlit as st

from mapind_core.base.errors import MapindError
from mapind_core.network.edits import states, structure
from mapind_core.network.edits.numbers import Grid
from mapind_core.network.nodes import DiscreteNode
from mapind_core.present.markup import Action
from mapind_core.present.network import edits, grid, placing
from mapind_core.session import editing, meaning, tables
from mapind_core.session.workspace import Workspace
from pages.parts.network import drawing
from pages.parts.shell import state
from pages.parts.widgets import actions, bindings, pickers, text

SCRIPT = "streamlit/editor.js"
TABLE_TOOLS = {"normalise": tables.normalise, "discard": tables.discard, "accept": tables.accept}


class _Refusal(NamedTuple):
    reason: str
    text: str  # what was typed


def show(workspace: Workspace) -> None:
    network = workspace.network
    if (name := drawing.selected(workspace)) is None:
        text.caption("There are no nodes yet. Add one on the canvas, or under Nodes and arcs.")
        return
    # The keys below hold the node's handle, so that a late click or edit can reach no other node.
    node = actions.handles().of(network.elements)[name]
    with st.container(horizontal=True, wrap=False):
        edited = bindings.Binding("edited", lambda: drawing.selected(state.workspace()), drawing.select)
        pickers.select("Node to edit", tuple(network.elements), edited, network.title, label_visibility="collapsed")
        st.button("Delete node", f"delete-{hash(node)}", on_click=_take, args=({"kind": "remove node", "node": node},))
    pages = grid.page_count(Grid.of(network, name))
    page = bindings.local(f"table-page-{hash(node)}-{pages}", 1)
    actions.mount(SCRIPT, "editor", _data(workspace, name, page.read() - 1), _take)
    if pages > 1:
        pickers.select(f"Page of rows, of {pages:,}", range(1, pages + 1), page, width=180)
    with st.expander("Position"), st.container(horizontal=True, wrap=False):
        for axis, label in enumerate(("Across", "Down")):
            pickers.number(label, _position(node, axis))


def _data(workspace: Workspace, name: str, page: int) -> dict[str, Any]:
    network, handles = workspace.network, actions.handles()
    node = handles.of(network.elements)[name]
    edited, refusals = network.element(name), _refusals(node)
    fields = {"name": name, "label": edited.label, "units": edited.units, "description": edited.description}
    its_states = []
    if isinstance(edited, DiscreteNode):
        # A list of bounds is long to type, so a refused one stays in its box, beside the reason, to be mended.
        fields["intervals"] = refusals["intervals"].text if "intervals" in refusals else meaning.bounds_text(edited)
        labels, unlabelled = meaning.labels_of(edited), replace(edited, state_labels=()).shown_states()
        its_states = [
            {"handle": handle, "name": option, "label": labels[option], "interval": words if edited.edges else ""}
            for (option, handle), words in zip(handles.states(node).of(edited.states).items(), unlabelled, strict=True)
        ]
    return {
        "node": node,
        "fields": fields,
        "states": its_states,
        "choice": name in network.choices,
        "mayBeChoice": name in network.sizes,
        "badBounds": "intervals" in refusals,
        "sheet": grid.sheet(workspace, name, handles, page),
        "refused": [
            f"Not changed: {each.reason}" for each in refusals.values() if each.reason != state.session.refusal
        ],
        # These two tell the script whether typing that a refresh cut off is still for the work on show.
        "network": network.name,
        "stamp": f"{network.checksum} {crc32(ascii(workspace.typed).encode())}",
    }


def _refusals(node: str) -> dict[str, _Refusal]:
    """The frame shows a refusal only until the next edit, which a quick typist makes before it can be read.

    So the editor keeps the reason for each kind of edit, until that kind succeeds or another node is selected.
    """
    kept: dict[tuple[str, str], _Refusal] = st.session_state.get("editor-refusals", {})
    kept = st.session_state["editor-refusals"] = {about: each for about, each in kept.items() if about[0] == node}
    return {kind: each for (_, kind), each in kept.items()}


def _position(node: str, axis: int) -> bindings.Binding:
    def position(workspace: Workspace) -> tuple[str, tuple[float, float]]:
        name = actions.handles().name(node, workspace.network.elements)
        return name, workspace.network.element(name).position or (0, 0)

    def placed(workspace: Workspace, value: float) -> Workspace:
        name, (x, y) = position(workspace)
        moved = replace(workspace.network.element(name), position=(x, value) if axis else (value, y))
        return editing.apply(workspace, structure.with_nodes, [moved])

    return bindings.stored(f"position-{axis}-{hash(node)}", lambda now: position(now)[1][axis], placed)


def _take(action: Action) -> None:
    refusals, about = st.session_state.setdefault("editor-refusals", {}), (action["node"], action["kind"])

    def change(workspace: Workspace) -> Workspace:
        refusals.pop(about, None)
        try:
            return _changed(workspace, actions.handles().name(action["node"], workspace.network.elements), action)
        except MapindError as error:
            refusals[about] = _Refusal(error.labelled, action.get("text", ""))
            raise

    state.act(change)


def _changed(workspace: Workspace, name: str, action: Action) -> Workspace:
    network, handles, typed = workspace.network, actions.handles(), action.get("text", "").strip()
    match action["kind"]:
        case "select":
            drawing.select(name)
            return workspace
        case "name":
            renamed = editing.rename_node(workspace, name, typed)
            handles.rename(action["node"], typed)
            return renamed
        case "label" | "units" | "description" as field:
            return editing.apply(workspace, structure.with_nodes, [replace(network.element(name), **{field: typed})])
        case "intervals":
            return meaning.with_intervals(workspace, name, typed)
        case "choice":
            changed = meaning.with_choice(workspace, name, action["on"])
            return drawing.remarked(changed, edits.choice_made(network, name) if changed is not workspace else "")
        case "remove node":
            return drawing.without_node(workspace, name)
        case "type":
            cell = grid.located(network, name, handles, action["row"], action["column"])
            return tables.type_cells(workspace, name, {cell: typed})
        case "paste":
            cell = grid.located(network, name, handles, action["row"], action["column"])
            return tables.paste(workspace, name, action["text"], *cell)
        case tool if tool in TABLE_TOOLS:
            return TABLE_TOOLS[tool](workspace, name)
        case "add state" if typed:
            grown = editing.apply(workspace, states.add_state, name, typed)
            grown = editing.apply(grown, placing.cleared, name)
            return drawing.remarked(grown, edits.NEW_STATE if edits.tables_on(network, name) else "")
        case "add state":
            return workspace
    return _state_changed(workspace, name, action)


def _state_changed(workspace: Workspace, name: str, action: Action) -> Workspace:
    handles, present = actions.handles().states(action["node"]), workspace.network.discrete(name).states
    chosen = handles.name(action["state"], present)
    match action["kind"]:
        case "rename state":
            renamed = editing.rename_state(workspace, name, chosen, action["text"].strip())
            handles.rename(action["state"], action["text"].strip())
            return renamed
        case "label state":
            return meaning.label_state(workspace, name, chosen, action["text"].strip())
        case "state up":
            return editing.apply(workspace, states.move_state, name, chosen, max(present.index(chosen) - 1, 0))
        case "state down":
            return editing.apply(workspace, states.move_state, name, chosen, present.index(chosen) + 1)
        case "remove state":
            after = editing.apply(workspace, states.remove_state, name, chosen)
            losses = editing.losses(workspace, after)
            return drawing.remarked(after, edits.state_removed(workspace.network, name, chosen, losses))
    raise ValueError(f"The node editor has no action {action['kind']!r}.")
