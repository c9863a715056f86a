"""The graph as plain data: a card for each node and a line for each arc. `assets/web/canvas/` draws it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from mapind_core.base import marks
from mapind_core.network.choices import hanging
from mapind_core.network.findings import Evidence, is_uncertain, states_left
from mapind_core.network.nodes import DiscreteNode, Position
from mapind_core.present import sentences, theme
from mapind_core.present.network import layout
from mapind_core.present.network.detours import detours
from mapind_core.question import Question
from mapind_core.stability.sets.result import NodeClass

Beliefs = Mapping[str, Any]  # as `marginals` gives them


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
    shown = {name: place for name, place in places.items() if overlay.nodes is None or name in overlay.nodes}
    restyled = {frozenset((edge.source, edge.target)) for edge in overlay.edges}
    arcs = [Edge(*arc) for arc in network.arcs if overlay.arcs and frozenset(arc) not in restyled]
    dashed = []
    # Where the page gives dashes a meaning of its own, they cannot also stand for detours.
    if len(shown) < len(network.nodes) and overlay.arcs and not any(edge.dashed for edge in overlay.edges):
        dashed = [Edge(*ends, one_way, dashed=True) for ends, one_way in detours(question, list(shown)).items()]
    edges = [edge for edge in [*arcs, *overlay.edges, *dashed] if edge.source in shown and edge.target in shown]
    waits = {} if beliefs is None else _waits(question)
    return {
        "card": {"width": layout.WIDTH, "header": layout.HEADER, "row": layout.ROW, "maxRows": layout.MAX_ROWS},
        "nodes": [
            _card(question, name, (beliefs or {}).get(name), waits.get(name, ()))
            | {"x": x, "y": y, "mark": asdict(overlay.marks[name]) if name in overlay.marks else None}
            for name, (x, y) in shown.items()
        ],
        "edges": [vars(edge) for edge in edges],
        "note": sentences.part_drawn(len(shown), len(network.nodes), bool(dashed)),
    }


def _waits(question: Question) -> dict[str, list[str]]:
    """Return the choices that each node is waiting for before it can have bars."""
    network, waits = question.network, defaultdict(list)
    for choice, reached in hanging(network, Evidence.of(network, question.evidence)).items():
        for name in reached.difference(network.choices):
            waits[name].append(choice)
    return waits


def _card(question: Question, name: str, belief: Any, waits_for: Sequence[str]) -> dict[str, Any]:
    network = question.network
    node, finding = network[name], question.evidence.get(name)
    card: dict[str, Any] = {
        "id": name,
        "title": network.title(name),
        "height": layout.card_height(network, name),
        "role": "hypothesis" if name in question.hypothesis else "free" if finding is None else "evidence",
        "entered": node.entered,
        "units": node.units,
        "description": node.description,
        "choice": name in network.choices,
        "observable": name not in question.unobservable,
        "waitsFor": marks.plain(sentences.names(network, waits_for)),
    }
    if name in network.choices:
        belief = None  # A choice has no probability, even once it is made.
    if isinstance(node, DiscreteNode):
        ticked = set() if finding is None else set(states_left(finding))
        certain = belief is not None and sum(p > 0 for p in belief.values()) == 1
        card["soft"] = finding is not None and is_uncertain(finding)
        card["states"] = [
            {"name": state, "title": network.state_title(name, state), "ticked": state in ticked}
            | ({} if belief is None else {"p": belief[state], "text": sentences.percent(belief[state], certain)})
            for state in node.states
        ]
    elif isinstance(finding, float):
        card["value"] = {"text": f"= {finding:.10g}", "note": node.units}
    elif belief is None:
        card["value"] = {"text": "", "note": node.units}
    else:
        about = "" if belief.exact else "≈ "
        spread = f"{sentences.number(belief.mean, belief.std)} ± {sentences.number(belief.std, belief.std)}"
        card["value"] = {"text": about + spread, "note": ", ".join(filter(None, ["mean ± s.d.", node.units]))}
    return card
