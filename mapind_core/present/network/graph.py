"""The graph as plain data: a card for each node and a line for each arc. `assets/web/canvas/` draws it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

from mapind_core.base import marks
from mapind_core.base.phrases import count
from mapind_core.explanation.beliefs import Beliefs
from mapind_core.network.choices import hanging
from mapind_core.network.findings import Evidence
from mapind_core.network.nodes import Position
from mapind_core.network.origin import Arc, Origin
from mapind_core.present import sentences, theme
from mapind_core.present.network import cards, layout
from mapind_core.present.network.detours import detours
from mapind_core.question import Question
from mapind_core.stability.sets.result import NodeClass

MOST_AIMS = 8  # utilities and their parents that a part of a network is drawn for, which leaves room for the findings


@dataclass(frozen=True)
class Mark:
    """A coloured rim and a short tag on a card. The tag says in words what the colour says."""

    text: str = ""
    colour: str | None = None
    faded: bool = False


CLASS_MARKS = {
    NodeClass.CAN_CHANGE: Mark("can change it", theme.ORANGE),
    NodeClass.NOT_NEEDED: Mark("not needed", theme.TEAL),
    NodeClass.NOT_TRIED: Mark("not tried", theme.PURPLE),
    NodeClass.CANNOT_MATTER: Mark("cannot matter", theme.GREY, faded=True),
}


@dataclass(frozen=True)
class Edge:
    source: str
    target: str
    directed: bool = True
    colour: str | None = None
    width: float = 1.5
    dashed: bool = False
    label: str = ""
    kind: Literal["plain", "shown", "cut"] = "plain"  # An arc into a choice says what that is shown.


@dataclass(frozen=True)
class Overlay:
    """What a page adds to the plain graph."""

    marks: Mapping[str, Mark] = field(default_factory=dict)
    edges: Sequence[Edge] = ()  # each replaces the arc between its ends, in either direction, or else is added
    arcs: bool = True  # False draws only `edges`
    nodes: Collection[str] | None = None  # draw only these


def scene(
    question: Question,
    beliefs: Beliefs | None = None,
    overlay: Overlay | None = None,
    places: Mapping[str, Position] | None = None,
) -> dict[str, Any]:
    """Return what to draw, as JSON. Without `beliefs` the cards have no bars. `places` limits the nodes drawn."""
    network, overlay = question.network, overlay or Overlay()
    places = layout.positions(network) if places is None else places
    whole = network.elements.keys() if overlay.arcs else set(network.nodes)  # A utility is nothing without its arcs.
    wanted = whole if overlay.nodes is None else overlay.nodes
    shown = {name: place for name, place in places.items() if name in wanted}
    restyled = {frozenset((edge.source, edge.target)) for edge in overlay.edges}
    # Where the page draws edges of its own, a width or a figure could not be told from theirs.
    confidence = dict(network.origin.confidence) if network.origin and not overlay.edges else {}
    plain_arcs = network.drawn_arcs if overlay.arcs else ()
    arcs = [_arc(arc, confidence.get(arc)) for arc in plain_arcs if frozenset(arc) not in restyled]
    dashed = []
    # Where the page gives dashes a meaning of its own, they cannot also stand for detours.
    if len(shown) < len(whole) and overlay.arcs and not any(edge.dashed for edge in overlay.edges):
        dashed = [Edge(*ends, one_way, dashed=True) for ends, one_way in detours(question, list(shown)).items()]
    edges = [
        _with_kind(question, edge) for edge in [*arcs, *overlay.edges] if {edge.source, edge.target} <= shown.keys()
    ]
    waits = {} if beliefs is None else _waits(question, beliefs)
    beliefs = Beliefs({}) if beliefs is None else beliefs
    nodes = [
        cards.card(question, name, beliefs, waits.get(name, ()))
        | {"x": x, "y": y, "mark": asdict(overlay.marks[name]) if name in overlay.marks else None}
        for name, (x, y) in shown.items()
    ]
    notes = [sentences.part_drawn(len(shown), len(whole), bool(dashed))]
    if dashed and any(edge.kind == "shown" for edge in edges):
        notes.append("Short gold dashes show what a choice will know.")
    if any(edge.kind == "cut" for edge in edges):
        notes.append("An arc with × is cut, since its end is set or chosen.")
    if network.origin and any((edge.source, edge.target) in confidence for edge in edges):
        notes.append(_about_confidence(network.origin, all(edge.label for edge in edges)))
    return {
        "card": {"width": layout.WIDTH, "header": layout.HEADER, "row": layout.ROW, "maxRows": layout.MAX_ROWS},
        "nodes": nodes,
        "edges": [vars(edge) for edge in [*edges, *dashed]],
        "note": marks.plain(" ".join([*notes, *_about_bars(question, beliefs, nodes)]).strip()),
    }


def asked_about(question: Question) -> list[str]:
    """Return what a drawing of a part of the network starts from: the answer's nodes, and what a decision is for."""
    if not question.deciding:
        return list(question.hypothesis)
    aims = [name for each in question.network.utilities.values() for name in (each.name, *each.parents)]
    return [*question.subject, *(question.goal or aims[:MOST_AIMS])]


def _arc(arc: Arc, confidence: float | None) -> Edge:
    if confidence is None:
        return Edge(*arc)
    # Only an arc that every resample has may read 100%.
    figure = f"{min(confidence, 0.99):.0%}" if confidence < 1 else "100%"
    return Edge(*arc, width=1 + 2 * confidence, label=figure)


def _about_confidence(origin: Origin, on_every_arc: bool) -> str:
    resamples = count(origin.search.bootstrap if origin.search else 0, "resample")
    key = f"An arc's figure is the share of {resamples} that join its ends, in either direction."
    return key if on_every_arc else f"{key} An arc without one was required, or has been edited since."


def _with_kind(question: Question, edge: Edge) -> Edge:
    network, ends = question.network, (edge.source, edge.target)
    if not edge.directed or not network.drawn_digraph.has_arc(*ends):
        return edge
    if edge.target in network.choices:
        return replace(edge, kind="shown")
    return edge if question.causal_network.drawn_digraph.has_arc(*ends) else replace(edge, kind="cut")


def _waits(question: Question, beliefs: Beliefs) -> dict[str, list[str]]:
    """Return the choices that each node is waiting for before it can have bars."""
    network, waits = question.causal_network, defaultdict(list)
    for choice, reached in hanging(network, Evidence.of(network, question.given)).items():
        for name in reached.difference(network.choices, beliefs.marginals):
            waits[name].append(choice)
    return waits


def _about_bars(question: Question, beliefs: Beliefs, nodes: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    """Say what the bars take for granted, and what the second figure on a card is."""
    network = question.network
    barred = [card["id"] for card in nodes if card["id"] in beliefs.marginals]
    if beliefs.best and not question.agenda.effects.keys().isdisjoint(barred):
        which = "the best option" if len(beliefs.best) == 1 else "one of the best options"
        later = ", with later choices following their rules" if question.agenda.later else ""
        yield f"The cards assume {which} ({sentences.assignment(network, beliefs.best[0])}){later}."
    set_nodes = sentences.names(network, question.interventions)
    if not beliefs.can_be_seen:
        yield f"Merely seeing {set_nodes} like this is impossible here, so there is nothing to compare with."
    if any("seen" in state for card in nodes for state in card.get("states", ())):
        yield f"▲ under a row is its chance had {set_nodes} been seen, and not set."
    if any("seenText" in card.get("value", ()) for card in nodes):
        yield f"“If seen” is the value had {set_nodes} been seen, and not set."
