"""What each kind of figure shows of a scene, as results. The page draws them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from mapind_core.base.errors import ImpossibleEvidence
from mapind_core.inference.ranking import TIE
from mapind_core.lessons.facts import Facts, Figure
from mapind_core.lessons.pruning import Settled, settled
from mapind_core.lessons.scene import Scene, Unasked
from mapind_core.network.choices import UnsetChoice
from mapind_core.present import sentences
from mapind_core.present.sensitivity.numbers import of_trials
from mapind_core.sensitivity_analysis.tipping import TippingPoint
from mapind_core.session.workspace import Workspace
from mapind_core.stability.row import Subset

if TYPE_CHECKING:  # A live file plays lessons without pydantic.
    from mapind_core.lessons import schema

MOST_BARS = 6
MOST_LINES = 3


@dataclass(frozen=True)
class Bars:
    title: str
    rows: list[tuple[str, float, str]]  # a label, a share, and that in words
    leading: int  # how many of the first rows stand out
    note: str


Sets = dict[Subset, Settled | None]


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
    """Return what each outcome of the measured nodes does to the answer. Those that keep it stand out.

    A bar is the answer's chance after that outcome or, since an option has no chance, that of the outcome itself.
    """
    answer, nodes, deciding = scene.solved.assignment, scene.unseen, scene.workspace.deciding
    table = sorted((row for row in scene.joint(nodes) if row[1] > 0), key=lambda row: -round(row[1], 12))
    rows = []
    for outcome, chance in table[:MOST_BARS]:
        case = scene.solved.what_if(outcome)
        label = f"{sentences.assignment(scene.network, outcome)} ({Facts(scene).p(outcome)} of cases)"
        if deciding:
            share, words = chance, scene.voice.label({name: str(state) for name, state in case.assignment.items()})
        else:
            belief = Facts(scene.observing(outcome)).p(answer)
            share, words = float(belief), f"{belief}: {'overturned' if case.overturns else 'holds'}"
        rows.append((case.overturns, (label, share, words)))
    rows.sort(key=lambda row: row[0])
    subject = "The best option" if deciding else f"The chance of {sentences.assignment(scene.network, answer)},"
    title = f"{subject} after each outcome"
    return Bars(title, [row for _, row in rows], sum(not lost for lost, _ in rows), _left_out(len(table)))


def doing(scene: Scene) -> Bars:
    """Return the chance of the first watched state with the set nodes set, merely seen, and left alone."""
    if not scene.watch:
        raise Unasked("This figure needs a node to watch.")
    watched, set_nodes = dict([next(iter(scene.watch.items()))]), scene.workspace.interventions
    settings = sentences.assignment(scene.network, set_nodes, 2)
    chances: dict[str, Figure | None] = {}
    if settings:
        chances[f"If we set {settings}"] = Facts(scene).p(watched)
        chances[f"If we only see {settings}"] = if_seen(scene, watched)
    chances["With nothing set"] = _chance_in(scene.workspace.retract(set_nodes), watched)
    rows = [(label, float(chance), str(chance)) for label, chance in chances.items() if chance is not None]
    note = "Setting a node takes the arcs as causal." if settings else "Set a node to compare doing with seeing."
    return Bars(f"The chance of {sentences.assignment(scene.network, watched)}", rows, 1, note)


def if_seen(scene: Scene, states: Mapping[str, str]) -> Figure | None:
    """Return the chance of these states, had the set nodes only been seen. It is None if there is no such chance."""
    return _chance_in(scene.workspace.seen_instead, states)


def options(scene: Scene) -> Bars:
    """Return the expected value of each option. The best stand out."""
    voice = scene.decision_voice
    rows, total = voice.bars()[:MOST_BARS], len(voice.explanation.options)
    note = f"These are the best {len(rows)} of {total:,}." if total > len(rows) else ""
    return Bars("The expected value of each option", rows, 1 + len(voice.explanation.ties), note)


def prices(scene: Scene) -> Bars:
    """Return the value of the information in all the measured nodes together, which stands out, and in each alone."""
    voice, nodes = scene.decision_voice, scene.unseen
    sets = list(dict.fromkeys([nodes, *((name,) for name in nodes)]))[:MOST_BARS]
    found = [voice.explanation.stability(each) for each in sets]
    highest = max(row.gain for row in found) or 1.0
    rows = [(sentences.plus(scene.network, row.nodes), row.gain / highest, voice.worth(row)) for row in found]
    return Bars("The most that is worth paying to know each", rows, 1, "")


def lines(scene: Scene) -> list[TippingPoint]:
    """Return the nearest tipping points in the step's tables."""
    return [point for point in scene.tipping if point.node in (scene.tables or scene.network.nodes)][:MOST_LINES]


def rough(scene: Scene) -> Bars:
    """Return the answer's chance in the model, which stands out, and the ends of its range in nine trials of ten."""
    (low, high), answer = scene.rough.probability_range, scene.discrete.assignment
    now = Facts(scene).p(answer)
    ends = {"9 trials of 10 lie from": low, "up to": high}
    rows = [("The model says", float(now), str(now))]
    rows += [(label, end, f"about {sentences.percent(end)}") for label, end in ends.items()]
    if level := scene.voice.break_even():
        rows.append((level[1], level[0], sentences.set_percent(level[0])))
    note = f"The range is estimated from {scene.rough.draws:,} trials."
    return Bars(f"The chance of {sentences.assignment(scene.network, answer)}", rows, 1, note)


def overturning(scene: Scene) -> Bars:
    """Return the share of the trials in which each observation alone could change the answer."""
    verdict, note = scene.rough.verdict, scene.voice.all_numbers(scene.rough).trials()
    rows = []
    if verdict:
        for each in verdict.nodes[:MOST_BARS]:
            rows.append((scene.network.title(each.node), each.overturns, of_trials(each.overturns, verdict.draws)))
        note += f" These are {MOST_BARS} of {len(verdict.nodes):,}." if len(verdict.nodes) > MOST_BARS else ""
    return Bars(f"How often could each observation alone {scene.voice.change}?", rows, len(rows), note)


def surprises(scene: Scene) -> Bars:
    """Return the chance of each finding, given the others. The most surprising stands out."""
    known = sorted((doubt.surprise, doubt.node) for doubt in scene.records.each if doubt.surprise is not None)
    rows = [
        (sentences.assignment(scene.network, {name: scene.workspace.evidence[name]}), chance, sentences.chance(chance))
        for chance, name in known[:MOST_BARS]
    ]
    return Bars("The chance of each finding, given the others", rows, 1, _left_out(len(known), "most surprising"))


def sets(kind: schema.Figure, scene: Scene, revealed: bool = True) -> Sets:
    """Return every set of candidates. Until it is revealed, the step's own conclusion is left open."""
    known = settled(scene.discrete, scene.tried)
    if kind == "theorem-3.1" and not revealed:
        earlier = settled(scene.discrete, scene.tried[:-1])
        known = {nodes: now if now and now.reason == "tried" else earlier[nodes] for nodes, now in known.items()}
    withheld = "Theorem 3.2" if kind == "theorem-3.1" or not revealed else ""
    return {nodes: None if now and now.reason == withheld else now for nodes, now in known.items()}


def _chance_in(workspace: Workspace, states: Mapping[str, str]) -> Figure | None:
    """Once a node has its arcs back, the findings may be impossible, or the chance may hang on a choice."""
    try:
        return Facts(Scene(workspace)).p(states)
    except (ImpossibleEvidence, UnsetChoice):
        return None


def _left_out(total: int, which: str = "likeliest") -> str:
    return f"These are the {MOST_BARS} {which} of {total:,}." if total > MOST_BARS else ""
