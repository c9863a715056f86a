"""The clickable graph.

    canvas.show(workspace)                                        the user's own workspace
    canvas.show(mine, key="lesson", on_change=handle, height="420px")     another one (see `state` for `handle`)
    canvas.show(workspace, overlay=Overlay(marks={"smoke": Mark("blocks", theme.ORANGE)}, edges=[...], nodes=[...]))
    canvas.show(workspace, extension=Extension("drawing.js", {"add": add_node}, {"selected": name}))

Clicking a state observes or retracts it, and the switch under a finding turns it into an intervention. The question
mark sets the hypothesis or, while deciding, the choices. Dragging a card saves its place.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st

from mapind_core.base.errors import MapindError
from mapind_core.network.codes import refuse_codes
from mapind_core.network.nodes import Position
from mapind_core.present.network import layout
from mapind_core.present.network.graph import Overlay, asked_about, scene
from mapind_core.present.pictures import Caption
from mapind_core.session import cells, results
from mapind_core.session.workspace import Workspace
from pages.parts.shell import fading, state
from pages.parts.widgets import actions, pictures

Action = actions.Action  # what the script passed to `send`

TALL = "clamp(380px, 100vh - var(--mi-lead) - 8.4rem, 900px)"  # the rest of the window, under the cards and a heading
CROWDED = 40  # a network of more nodes opens on a neighbourhood
CROWDED_BESIDE = 15  # the same, for a canvas that has half of the page


@dataclass(frozen=True)
class Extension:
    """A module in `assets/web/canvas/` that builds on `canvas.js`, with a callback for each kind of action.

    A callback for one of the canvas's own kinds replaces the usual one.
    """

    script: str
    actions: Mapping[str, Callable[[Action], object]] = field(default_factory=dict)
    data: Mapping[str, Any] = field(default_factory=dict)  # the script reads it as `canvas.data.extension`
    revised: Callable[[Action], Action] = dict  # brings each action up to date before anything takes it


@dataclass
class _Memory:
    """What one canvas remembers between runs, for as long as the network keeps its name."""

    network: str
    scope: str | None = None  # "near" or "all", once the user has chosen
    centre: str | None = None  # the node last searched for
    nearby: tuple[str, ...] = ()
    structure: object = None  # the nodes and arcs that `nearby` was chosen among
    asked: frozenset[str] = frozenset()  # the nodes that `nearby` was chosen for, which may not all have fitted


def show(
    workspace: Workspace,
    *,
    key: str = "graph",
    on_change: state.Handler | None = state.act,
    overlay: Overlay | None = None,
    focus: Sequence[str] = (),
    needed: Sequence[str] = (),
    bars: bool = True,
    whole: bool = False,
    crowded: int = CROWDED,
    height: str = TALL,
    extension: Extension | None = None,
    caption: str | Caption = "graph",
    notes: Sequence[str] = (),
    legend: pictures.Key = (),
) -> None:
    """Draw the workspace's network. With `on_change=None` clicks change nothing.

    A network of more than `crowded` nodes opens on the hypothesis, the findings and `focus`, unless `whole` is set, and
    is drawn anew to take in `needed`. `look.nodes` are drawn where the network has them, or laid out by themselves if
    it is large. The last three arguments are for the graph's download, as in `pictures.buttons`.
    """
    network, overlay = workspace.network, overlay or Overlay()
    memory = st.session_state.get(f"{key}-memory")
    if memory is None or memory.network != network.name:
        memory = st.session_state[f"{key}-memory"] = _Memory(network.name)
    scope, note, beliefs = None, "", None
    places: Mapping[str, Position] | None = None
    if len(network.elements) > layout.FEW and not whole:
        scope = memory.scope or ("near" if len(network.elements) > crowded or overlay.nodes is not None else "all")
    if scope == "near":
        names = _nearby(workspace, memory, focus, needed) if overlay.nodes is None else network.known(overlay.nodes)
        places = layout.layered(network, names)
    try:
        beliefs = results.beliefs(workspace) if bars and network.nodes else None
    except MapindError as error:
        note = f"The cards have no bars. {error.labelled}"
    drawing = scene(workspace, beliefs, overlay, places)
    if on_change is None:  # A switch that does nothing would only hide what lies under it.
        drawing["nodes"] = [card | {"switches": False} for card in drawing["nodes"]]
    data = drawing | {
        "key": key,
        "view": str(hash((key, network.name, None if places is None else tuple(places)))),
        "scope": scope,
        "few": len(drawing["nodes"]) <= layout.FEW,
        "focus": [memory.centre, *asked_about(workspace), *needed, *workspace.given, *focus],
        "titles": [
            (name, network.title(name)) for name in network.elements if overlay.nodes is None or name in overlay.nodes
        ],
        "note": note or drawing["note"],
        "height": height,
        "live": on_change is not None,
        "question": fading.question(),
        "extension": dict(extension.data) if extension else {},
    }
    data["picture"] = pictures.of_graph(workspace, drawing, caption, [*notes, str(data["note"])], legend)
    script = extension.script if extension else "canvas.js"
    handle = partial(_handle, memory, on_change, extension)
    actions.mount(f"canvas/{script}", key, data, handle, style="canvas/canvas.css")


def _nearby(workspace: Workspace, memory: _Memory, focus: Sequence[str], needed: Sequence[str]) -> tuple[str, ...]:
    """Return the neighbourhood. It stays while the user clicks inside it, so no card moves under the pointer."""
    network = workspace.network
    centre = [memory.centre] if memory.centre in network.elements else []
    structure = tuple(network.elements), network.drawn_arcs
    asked = [*asked_about(workspace), *needed, *reversed(list(workspace.given))]
    newly_asked = {*centre, *(set(asked) - memory.asked)}
    if structure != memory.structure or not newly_asked.issubset(memory.nearby):
        memory.nearby = layout.in_sight(network, [*centre, *asked], focus)
        memory.structure, memory.asked = structure, frozenset(asked)
    return memory.nearby


def _handle(memory: _Memory, on_change: state.Handler | None, extension: Extension | None, action: Action) -> None:
    if extension:
        action = extension.revised(action)
    if extension and action["kind"] in extension.actions:
        extension.actions[action["kind"]](action)
    elif action["kind"] == "scope":
        memory.scope = action["scope"]
    elif action["kind"] == "centre":
        memory.centre = action["node"]
    elif on_change:
        on_change(partial(_changed, action))


def _changed(action: Action, workspace: Workspace) -> Workspace:
    match action:
        case {"kind": "state", "node": node, "state": clicked} if workspace.given.get(node) == clicked:
            return workspace.retract([node])
        case {"kind": "state" | "observe", "node": node, "state": chosen} if node in workspace.interventions:
            return workspace.intervene({node: chosen})
        case {"kind": "state" | "observe", "node": node, "state": chosen}:
            return workspace.observe({node: chosen})
        case {"kind": "observe", "node": node, "text": typed}:
            refuse_codes(workspace.network, finding := {node: cells.number(typed)})
            return workspace.observe(finding)
        case {"kind": "retract", "node": node}:
            return workspace.retract([node])
        case {"kind": "set" | "see" as kind, "node": node}:
            given = {name: finding for name, finding in workspace.given.items() if name == node}
            return workspace.intervene(given) if kind == "set" else workspace.observe(given)
        case {"kind": "choose", "node": node}:
            return _with_choice_toggled(workspace, node)
        case {"kind": "hypothesis", "node": node}:
            others = [name for name in workspace.hypothesis if name != node]
            return workspace.with_hypothesis(others if node in workspace.hypothesis else [*others, node])
        case {"kind": "move", "places": moves}:
            places = layout.positions(workspace.network) | {node: (x, y) for node, x, y in moves}
            return replace(workspace, network=layout.moved(workspace.network, places))
    raise ValueError(f"The canvas has no action {action['kind']!r}.")


def _with_choice_toggled(workspace: Workspace, node: str) -> Workspace:
    """Add a node to the present choices, or take it out. The diagram's own stay, and need no naming once alone."""
    if node not in workspace.choices:
        return workspace.with_choices([*workspace.choices, *workspace.subject, node])
    others, unnamed = [name for name in workspace.choices if name != node], workspace.with_choices([])
    return unnamed if set(others) == set(unnamed.subject) else workspace.with_choices(others)
