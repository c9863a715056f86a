"""The clickable graph as a part of a screen: which nodes it draws, and all else that `assets/web/canvas/` needs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from mapind_core.base.errors import MapindError
from mapind_core.network.nodes import Position
from mapind_core.present.markup import Action, Key
from mapind_core.present.network import layout
from mapind_core.present.network.graph import Overlay, asked_about, scene
from mapind_core.present.pictures import Caption
from mapind_core.screens import pictures
from mapind_core.session import results
from mapind_core.session.session import Session
from mapind_core.session.workspace import Workspace

TALL = "clamp(380px, 100vh - var(--mi-lead) - 8.4rem, 900px)"  # the rest of the window, under the cards and a heading
CROWDED = 40  # A network of more nodes opens on a neighbourhood.
CROWDED_BESIDE = 15  # the same, for a graph that has half of the page
WIDEST_BESIDE = 820  # between the outermost cards. In half of the page, a wider drawing would be too small to read.


@dataclass(frozen=True)
class Graph:
    """How a workspace's network is to be drawn.

    A network that is too large to read opens on the hypothesis, the findings and `focus`, unless `whole` is set, and
    is drawn anew to take in `needed`. The overlay's own nodes are drawn where the network has them, or are laid out by
    themselves if it is large. The last three fields are for the graph's download, as in `pictures.buttons`.
    """

    key: str = "graph"
    overlay: Overlay = field(default_factory=Overlay)
    focus: Sequence[str] = ()
    needed: Sequence[str] = ()
    bars: bool = True
    live: bool = True  # whether clicks change the question
    whole: bool = False
    beside: bool = False  # whether it has only half of the page
    height: str = TALL
    caption: str | Caption = "graph"
    notes: Sequence[str] = ()
    legend: Key = ()


@dataclass
class _Memory:
    """What one graph remembers between clicks, until another network is opened."""

    opening: str
    is_wide: bool  # whether the network's own drawing was too wide when it was first seen
    scope: str | None = None  # "near" or "all", once the user has chosen
    centre: str | None = None  # the node last searched for
    nearby: tuple[str, ...] = ()
    structure: object = None  # the nodes and arcs that `nearby` was chosen among
    asked: frozenset[str] = frozenset()  # the nodes that `nearby` was chosen for, which may not all have fitted


def part(session: Session, workspace: Workspace, graph: Graph) -> dict[str, Any]:
    """Return the canvas's data. The workspace need not be the session's own: a lesson has another."""
    network, overlay = workspace.network, graph.overlay
    memory: _Memory | None = session.store.get(f"{graph.key}-memory")
    if memory is None or memory.opening != workspace.opening:
        across = [x for x, _ in layout.own_places(network).values()] or [0]
        memory = _Memory(workspace.opening, max(across) - min(across) > WIDEST_BESIDE)
        session.store[f"{graph.key}-memory"] = memory
    scope, note, beliefs = None, "", None
    places: Mapping[str, Position] | None = None
    size, is_cramped = len(network.elements), graph.beside and memory.is_wide
    if (size > layout.FEW or is_cramped) and not graph.whole:
        is_crowded = size > (CROWDED_BESIDE if graph.beside else CROWDED) or overlay.nodes is not None
        scope = memory.scope or ("near" if is_crowded or is_cramped else "all")
    if scope == "near":
        names = _nearby(workspace, memory, graph) if overlay.nodes is None else network.known(overlay.nodes)
        places = layout.layered(network, names)
    try:
        beliefs = results.beliefs(workspace) if graph.bars and network.nodes else None
    except MapindError as error:
        note = f"The cards have no bars. {error.labelled}"
    drawing = scene(workspace, beliefs, overlay, places)
    if not graph.live:  # A switch that does nothing would only hide what lies under it.
        drawing["nodes"] = [card | {"switches": False} for card in drawing["nodes"]]
    note = note or drawing["note"]
    searchable = [name for name in network.elements if overlay.nodes is None or name in overlay.nodes]
    # Nodes go by their numbers, so that renaming one keeps the zoom.
    part_drawn = None if places is None else [i for i, name in enumerate(network.elements) if name in places]
    return drawing | {
        "module": "canvas/canvas.js",
        "key": graph.key,
        "view": repr((graph.key, workspace.opening, part_drawn)),
        "scope": scope,
        "few": len(drawing["nodes"]) <= layout.FEW,
        "focus": [memory.centre, *asked_about(workspace), *graph.needed, *workspace.given, *graph.focus],
        "titles": [(name, network.title(name)) for name in searchable],
        "note": note,
        "height": graph.height,
        "live": graph.live,
        "picture": pictures.of_graph(workspace, drawing, graph.caption, [*graph.notes, note], graph.legend),
    }


def look(session: Session, key: str, action: Action) -> None:
    """Take an action that changes which nodes the graph with this key draws."""
    if (memory := session.store.get(f"{key}-memory")) is None:  # It was sent to a session that has since ended.
        return
    if action["kind"] == "scope":
        memory.scope = action["scope"]
    else:
        memory.centre = action["node"]


def _nearby(workspace: Workspace, memory: _Memory, graph: Graph) -> tuple[str, ...]:
    """Return the neighbourhood. It stays while the user clicks inside it, so no card moves under the pointer."""
    network = workspace.network
    centre = [memory.centre] if memory.centre in network.elements else []
    structure = tuple(network.elements), network.drawn_arcs
    asked = [*asked_about(workspace), *graph.needed, *reversed(list(workspace.given))]
    newly_asked = {*centre, *(set(asked) - memory.asked)}
    if structure != memory.structure or not newly_asked.issubset(memory.nearby):
        memory.nearby = layout.in_sight(network, [*centre, *asked], graph.focus)
        memory.structure, memory.asked = structure, frozenset(asked)
    return memory.nearby
