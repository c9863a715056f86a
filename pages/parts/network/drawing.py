"""Drawing a network: the canvas, and the edits that the mouse and the forms share."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import streamlit as st

from mapind_core.network.edits import structure
from mapind_core.network.model import Network
from mapind_core.network.nodes import Position
from mapind_core.present import theme
from mapind_core.present.markup import Action
from mapind_core.present.network import edits, layout, placing
from mapind_core.present.network.graph import Edge, Mark, Overlay
from mapind_core.screens import graph
from mapind_core.session import editing, tables
from mapind_core.session.session import Change
from mapind_core.session.workspace import Workspace
from pages.parts.shell import state
from pages.parts.widgets import actions, canvas

NEW_STATES = ", ".join(structure.NEW_STATES)
HELP = "Double-click adds a node. Drag its dot for an arc. Click either to select."
RED = "#D6455D"
KINDS = {"discrete": "discrete node", "continuous": "continuous node", "choice": "choice", "utility": "utility"}

_WITH_STATES = {"discrete": structure.add_discrete, "choice": structure.add_choice}
_WITHOUT_STATES = {"continuous": structure.add_continuous, "utility": structure.add_utility}


def show(workspace: Workspace) -> None:
    callbacks: dict[str, Callable[[Action], object]] = {
        "select": lambda action: select(action["node"]),
        "add node": lambda action: add_node(action["name"], action["type"], action["states"], tuple(action["place"])),
        "remove node": lambda action: state.act(lambda now: without_node(now, action["node"])),
        "add arc": lambda action: add_arc(action["source"], action["target"], by_form=False),
        "remove arc": lambda action: remove_arc(action["source"], action["target"]),
        "reverse arc": lambda action: reverse_arc(action["source"], action["target"]),
        "layout": lambda _: lay_out(),
        "undo": lambda _: state.undo(),
        "redo": lambda _: state.redo(),
    }
    data = {
        "selected": selected(workspace),
        "layouts": st.session_state.get("layouts", 0),
        "name": structure.unused_name("Node", workspace.network.elements),
        "states": NEW_STATES,
        "help": HELP,
    }
    extension = canvas.Extension("drawing.js", callbacks, data, _with_present_names)
    height = "clamp(420px, 100vh - 9.6rem, 1100px)"
    canvas.show(
        workspace,
        graph.Graph(key="drawing", overlay=_overlay(workspace), whole=True, height=height),
        extension=extension,
    )


def _with_present_names(action: Action) -> Action:
    """A card may be clicked just after its node or a state was renamed, before it has been drawn again."""
    network, handles = state.workspace().network, actions.handles()
    revised = dict(action)
    for field in action.keys() & {"node", "source", "target"}:
        revised[field] = handles.follow(action[field], network.elements)
    if "places" in action:
        revised["places"] = [(handles.follow(node, network.elements), x, y) for node, x, y in action["places"]]
    if "state" in action and (node := revised["node"]) in network.sizes:
        states = handles.states(handles.of(network.elements)[node])
        revised["state"] = states.follow(action["state"], network.discrete(node).states)
    return revised


def _overlay(workspace: Workspace) -> Overlay:
    """Return the nodes with marked rows, and the cycle that the arc just refused would have closed."""
    marks = dict.fromkeys(tables.unmended(workspace), Mark(colour=theme.ORANGE))
    refusal, cycle = st.session_state.get("cycle", ("", ()))
    arcs = list(pairwise(cycle)) if refusal == state.session.refusal else []
    edges = [Edge(*arc, colour=RED, width=3, dashed=i == 0) for i, arc in enumerate(arcs)]
    return Overlay(marks | {parent: Mark(colour=RED) for parent, _ in arcs}, edges)


def selected(workspace: Workspace) -> str | None:
    """Return the node in the editor. Until one is chosen, it is one that is being typed, or else the first."""
    nodes = workspace.network.elements
    name: str | None = actions.handles().follow(st.session_state.get("selected") or "", nodes)
    if name not in nodes:
        name = next(iter([*tables.unmended(workspace), *workspace.typed, *nodes]), None)
    select(name)
    return name


def select(name: str | None) -> None:
    st.session_state.selected = name


def remark(workspace: Workspace) -> str:
    """Return what the last edit did to the numbers, for as long as it is the last."""
    about, said = st.session_state.get("remark", (None, ""))
    return said if about is workspace else ""


def remarked(workspace: Workspace, said: str) -> Workspace:
    """Attach a remark to a workspace. The page shows it for as long as that is the present one."""
    st.session_state.remark = workspace, said
    return workspace


def _act(change: Change) -> bool:
    """Make a change as `state.act` does, keep a refused cycle for drawing, and return whether it was made."""

    def watched(workspace: Workspace) -> Workspace:
        try:
            return change(workspace)
        except structure.CycleError as error:
            st.session_state.cycle = error.labelled, error.cycle
            raise

    state.act(watched)
    return state.session.refusal is None


def add_node(name: str, kind: str, states: str, place: Position | None = None) -> bool:
    """Add a node of one of the `KINDS`. If that has states, they are given with commas between them."""
    name = name.strip()

    def added(network: Network) -> Network:
        if kind in _WITHOUT_STATES:
            return placing.cleared(_WITHOUT_STATES[kind](network, name, place), name)
        listed = [each.strip() for each in states.split(",") if each.strip()]
        return placing.cleared(_WITH_STATES[kind](network, name, listed, place), name)

    return _add(added, name, by_form=place is None)


def add_arc(parent: str, child: str, by_form: bool = True) -> None:
    _add(lambda network: structure.add_arc(network, parent, child), child, by_form)


def _add(edit: Callable[[Network], Network], node: str, by_form: bool) -> bool:
    """Make an addition, and select the node whose numbers it asks for. A form points at no place, so one is found."""

    def change(now: Workspace) -> Workspace:
        network = edit(now.network)
        select(node)
        if by_form and len(network.elements) <= layout.FEW:
            _fit()
        return editing.with_network(now, placing.placed(now.network, network) if by_form else network)

    return _act(change)


def without_node(workspace: Workspace, name: str) -> Workspace:
    after = editing.apply(workspace, structure.remove_node, name)
    return remarked(after, edits.node_removed(workspace.network, name, editing.losses(workspace, after)))


def remove_arc(parent: str, child: str) -> None:
    def change(now: Workspace) -> Workspace:
        after = editing.apply(now, structure.remove_arc, parent, child)
        return remarked(after, edits.arc_removed(now.network, parent, child))

    state.act(change)


def reverse_arc(parent: str, child: str) -> None:
    def change(now: Workspace) -> Workspace:
        after = editing.reverse_arc(now, parent, child)
        causal = now.causal_network is not now.network
        return remarked(after, edits.arc_reversed(now.network, after.network, parent, child, causal))

    _act(change)


def lay_out() -> None:
    state.act(lambda now: replace(now, network=layout.laid_out(now.network)))
    _fit()


def _fit() -> None:
    """Have the canvas show the whole drawing."""
    st.session_state.layouts = st.session_state.get("layouts", 0) + 1
