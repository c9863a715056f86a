"""What the taxonomy's methods add to the graph."""

from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from mapind_core.explanation.taxonomy.evidence import MostProbable
from mapind_core.explanation.taxonomy.model import Arc, Blanket
from mapind_core.explanation.taxonomy.paths import Paths, colliders
from mapind_core.network.model import Network
from mapind_core.present import theme
from mapind_core.present.network.graph import CLASS_MARKS, Edge, Mark, Overlay
from mapind_core.stability.sets.result import NodeClass

FADED = Mark(faded=True)
MOST_DRAWN = 30  # cards whose titles can be read when all are in view


def blanket(network: Network, name: str, found: Blanket) -> Overlay:
    marks = dict.fromkeys(network.elements, FADED) | {name: Mark("shielded", theme.ORANGE)}
    for role, nodes in {"parent": found.parents, "child": found.children, "other parent": found.co_parents}.items():
        marks |= dict.fromkeys(nodes, Mark(role, theme.TEAL))
    return Overlay(marks)


def arcs(strengths: Mapping[Arc, float]) -> Overlay:
    """Draw each arc the thicker, the stronger it is."""
    labels = {arc: "<1%" if 0 < s < 0.01 else ">99%" if 0.99 < s < 1 else f"{s:.0%}" for arc, s in strengths.items()}
    return Overlay(
        edges=[Edge(*arc, colour=theme.BLUE, width=1 + 5 * strengths[arc], label=labels[arc]) for arc in labels]
    )


def paths(network: Network, found: Paths, ends: Collection[str], given: Collection[str] = ()) -> Overlay:
    steps = dict.fromkeys((a, b) if a in network[b].parents else (b, a) for p in found.paths for a, b in pairwise(p))
    marks = {name: Mark("opened", theme.PURPLE) for path in found.paths for name in colliders(network, path)}
    marks |= {name: Mark("given, opens" if name in marks else "given", theme.TEAL) for name in given}
    marks |= dict.fromkeys(ends, Mark(colour=theme.ORANGE))
    return Overlay(marks, [Edge(*arc, colour=theme.ORANGE, width=4) for arc in steps])


def world(network: Network, mpe: MostProbable) -> Overlay:
    """Mark each node's state in the MPE, in orange where it departs from the MAP."""
    differing = set(mpe.reading.differing)
    colours = {name: theme.ORANGE if name in differing else None for name in mpe.world}
    titles = {name: network.state_title(name, state) for name, state in mpe.world.items()}
    return Overlay({name: Mark(f"MPE: {title[:18]}", colours[name]) for name, title in titles.items()})


def cut_down(network: Network, kept: Sequence[str], changing: Collection[str]) -> Overlay:
    """Show only the nodes that are kept or, if they are too many to draw by themselves, fade the others."""
    marks = dict.fromkeys(changing, CLASS_MARKS[NodeClass.CAN_CHANGE])
    if len(kept) <= MOST_DRAWN:
        return Overlay(marks, nodes=kept)
    return Overlay(dict.fromkeys(set(network.elements) - set(kept), FADED) | marks)
