"""What each kind of figure shows of a scene, as results. The page draws them."""

from collections.abc import Callable
from dataclasses import dataclass

from mapind_core.inference.ranking import TIE
from mapind_core.lessons import schema
from mapind_core.lessons.facts import Facts
from mapind_core.lessons.pruning import Settled, settled
from mapind_core.lessons.scene import Scene, Unasked
from mapind_core.present import sentences
from mapind_core.sensitivity_analysis.tipping import TippingPoint
from mapind_core.stability.row import Subset

MOST_BARS = 6
MOST_LINES = 3


@dataclass(frozen=True)
class Bars:
    title: str
    rows: list[tuple[str, float, str]]  # a label, a share, and that in words
    leading: int  # how many of the first rows stand out
    note: str


Sets = dict[Subset, Settled | None]


def check(kind: schema.Figure, scene: Scene) -> None:
    """Refuse a figure that the scene cannot fill."""
    needs: dict[schema.Figure, Callable[[], object]] = {
        "joint": lambda: joint(scene),
        "outcomes": lambda: outcomes(scene),
        "factorisation": lambda: None,
        "heatmap": lambda: scene.discrete,
        "plan": lambda: scene.plan,
        "tipping": lambda: scene.tipping,
        "rough": lambda: scene.rough,
        "overturning": lambda: scene.rough,
        "surprise": lambda: scene.records,
        "findings": lambda: scene.records,
        "theorem-3.1": lambda: sets(kind, scene),
        "theorem-3.2": lambda: sets(kind, scene),
    }
    needs.get(kind, lambda: scene.profile)()


def joint(scene: Scene) -> Bars:
    """Return the chance of each combination of the hypothesis nodes, or else of the watched ones."""
    if not (nodes := scene.workspace.hypothesis or tuple(scene.watch)):
        raise Unasked("This figure needs a hypothesis, or nodes to watch.")
    table = sorted(scene.joint(nodes), key=lambda row: -round(row[1], 12))
    certain = sum(chance > 0 for _, chance in table) == 1
    rows = [
        (sentences.assignment(scene.network, states), chance, sentences.percent(chance, certain))
        for states, chance in table[:MOST_BARS]
    ]
    leading = sum(chance >= (1 - TIE) * table[0][1] for _, chance in table)
    return Bars("The chance of each combination", rows, leading, _left_out(len(table)))


def outcomes(scene: Scene) -> Bars:
    """Return the chance of the answer after each outcome of the measured nodes. Those that keep it stand out."""
    answer, nodes = scene.discrete.assignment, scene.unseen
    table = sorted((row for row in scene.joint(nodes) if row[1] > 0), key=lambda row: -round(row[1], 12))
    rows = []
    for outcome, _ in table[:MOST_BARS]:
        belief, kept = Facts(scene.observing(outcome)).p(answer), not scene.discrete.what_if(outcome).overturns
        label = f"{sentences.assignment(scene.network, outcome)} ({Facts(scene).p(outcome)} of cases)"
        rows.append((not kept, (label, float(belief), f"{belief}: {'holds' if kept else 'overturned'}")))
    rows.sort(key=lambda row: row[0])
    title = f"The chance of {sentences.assignment(scene.network, answer)}, after each outcome"
    return Bars(title, [row for _, row in rows], sum(not lost for lost, _ in rows), _left_out(len(table)))


def lines(scene: Scene) -> list[TippingPoint]:
    """Return the nearest tipping points in the step's tables."""
    return [point for point in scene.tipping if point.node in (scene.tables or scene.network.nodes)][:MOST_LINES]


def surprises(scene: Scene) -> Bars:
    """Return the chance of each finding, given the others. The most surprising stands out."""
    known = sorted((doubt.surprise, doubt.node) for doubt in scene.records.each if doubt.surprise is not None)
    rows = [
        (sentences.assignment(scene.network, {name: scene.workspace.evidence[name]}), chance, sentences.chance(chance))
        for chance, name in known[:MOST_BARS]
    ]
    note = f"These are the {MOST_BARS} most surprising of {len(known):,}." if len(known) > MOST_BARS else ""
    return Bars("The chance of each finding, given the others", rows, 1, note)


def sets(kind: schema.Figure, scene: Scene, revealed: bool = True) -> Sets:
    """Return every set of candidates. Until it is revealed, the step's own conclusion is left open."""
    known = settled(scene.discrete, scene.tried)
    if kind == "theorem-3.1" and not revealed:
        earlier = settled(scene.discrete, scene.tried[:-1])
        known = {nodes: now if now and now.reason == "tried" else earlier[nodes] for nodes, now in known.items()}
    withheld = "Theorem 3.2" if kind == "theorem-3.1" or not revealed else ""
    return {nodes: None if now and now.reason == withheld else now for nodes, now in known.items()}


def _left_out(total: int) -> str:
    return f"These are the {MOST_BARS} likeliest of {total:,}." if total > MOST_BARS else ""
