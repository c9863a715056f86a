"""The figure under a step's graph. Each is drawn from the scene as it now stands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from markupsafe import Markup

from mapind_core.base.errors import MapindError
from mapind_core.lessons import figures, live
from mapind_core.lessons.scene import Scene, Unasked
from mapind_core.lessons.screens import sets
from mapind_core.lessons.student import Student
from mapind_core.lessons.visit import Visit
from mapind_core.lessons.worked_sum import worked_sum
from mapind_core.present import markup
from mapind_core.present.pictures import About, Caption
from mapind_core.present.planning import trees
from mapind_core.present.sensitivity import findings, tipping
from mapind_core.present.stability import heatmaps
from mapind_core.present.stability.colourings import ByStrength
from mapind_core.present.taxonomy import graph_sentences
from mapind_core.present.taxonomy.tree import taxonomy_tree
from mapind_core.screens import pictures, working
from mapind_core.screens.screen import Screen, progress, running
from mapind_core.session import results
from mapind_core.session.session import Session
from mapind_core.stability.row import Subset

if TYPE_CHECKING:  # A live file plays lessons without pydantic.
    from mapind_core.lessons import schema

Draw = Callable[[Scene], Markup]
LOW, TALL = 180, 280  # pixels


def bars(make: Callable[[Scene], figures.Bars]) -> Draw:
    """Return a function that draws a scene's bars under their title."""

    def draw(scene: Scene) -> Markup:
        made = make(scene)
        picture = pictures.buttons(scene.workspace, Caption(made.title, made.note, About.FINDINGS))
        figure = pictures.offered(markup.bars(made.rows, made.leading), picture, "mi-lesson mi-lesson-bars")
        return markup.heading(made.title, made.note) + markup.block(figure) if made.rows else markup.caption(made.note)

    return draw


def _factorisation(scene: Scene) -> Markup:
    factors = (markup.tag("span", factor) for factor in graph_sentences.factors(scene.posterior.network))
    heading = markup.heading(
        "The factorisation", "P is a chance, f is how likely each reading is, and | means “given”."
    )
    return heading + markup.block(*factors, cls="mi-lesson mi-lesson-factors")


def _plan(scene: Scene) -> Markup:
    tree, picture = scene.voice.plan(scene.plan).tree(), pictures.buttons(scene.workspace, "plan", key=trees.KEY)
    reading = f"Under each outcome is its chance. An orange ending changes the {scene.voice.NOUN}."
    heading = markup.heading("The plan", reading if scene.plan.opening else "")
    return heading + markup.block(pictures.offered(tree, picture, "mi-plan mi-lesson-plan"))


def _tipping(scene: Scene) -> Markup:
    if not (points := figures.lines(scene)):
        return Markup()
    picture = pictures.buttons(scene.workspace, "lines", key=tipping.line_key(scene.voice))
    figure = pictures.offered(tipping.lines(scene.voice, points), picture, "mi-lesson-lines")
    return markup.legend(tipping.line_key(scene.voice)) + markup.block(figure)


def _findings(scene: Scene) -> Markup:
    return markup.table(findings.table(scene.voice, scene.records)) if scene.records.each else Markup()


# The figures that are plain HTML and wait for the prediction: how each is drawn, and the height that it needs.
DRAWN: dict[str, tuple[Draw, int]] = {
    "joint": (bars(figures.joint), LOW),
    "outcomes": (bars(figures.outcomes), LOW),
    "doing": (bars(figures.doing), LOW),
    "options": (bars(figures.options), LOW),
    "prices": (bars(figures.prices), LOW),
    "rough": (bars(figures.rough), LOW),
    "overturning": (bars(figures.overturning), LOW),
    "surprise": (bars(figures.surprises), LOW),
    "factorisation": (_factorisation, LOW),
    "sum": (worked_sum, 220),
    "taxonomy": (lambda _: taxonomy_tree(), TALL),
    "plan": (_plan, 220),
    "tipping": (_tipping, 220),
    "findings": (_findings, 260),
}


def check(kind: schema.Figure, scene: Scene) -> None:
    """Refuse a figure that the scene cannot fill."""
    others: dict[schema.Figure, Callable[[], object]] = {
        "theorem-3.1": lambda: figures.sets(kind, scene),
        "theorem-3.2": lambda: figures.sets(kind, scene),
        "heatmap": lambda: scene.solved,
        "working": lambda: scene.voice.explanation.working(results.row(scene.workspace, scene.unseen)),
    }
    if kind in DRAWN:
        DRAWN[kind][0](scene)
    else:
        others.get(kind, lambda: scene.profile)()


def shown(student: Student, visit: Visit) -> schema.Figure | None:
    """Return the kind of figure on show, which is the step's own unless the student has asked for the working."""
    return "working" if visit.prediction and student.noted("working") else visit.step.script.figure


def room(kind: str | None) -> int:
    """Return the height that the graph leaves for a kind of figure, in pixels."""
    if kind is None:
        return 0
    return DRAWN[kind][1] if kind in DRAWN else TALL


def screen(student: Student, visit: Visit) -> Screen:
    """Return the step's figure, or why it cannot be drawn for the student's changes."""
    kind, scene, revealed = shown(student, visit), visit.scene.beforehand, visit.prediction is not None
    try:
        if kind in ("theorem-3.1", "theorem-3.2") and (revealed or scene.tried):
            return Screen(sets.figure(scene, figures.sets(kind, scene, revealed)))
        if kind is None or not revealed:
            return Screen(Markup())
        if kind in DRAWN:
            return Screen(DRAWN[kind][0](scene))
        if kind == "heatmap":
            return _heatmap(student.session, scene)
        if kind == "working":
            return Screen(_working(student, scene))
        from mapind_core.lessons.screens import plots  # only now, since a live file has no Plotly

        return plots.screen(kind, scene)
    except Unasked:
        return Screen(markup.caption(live.figure_missing(visit.step.after)))
    except MapindError as error:
        return Screen(markup.notice(f"The figure cannot be drawn now. {error.labelled}"))


def working_switch(student: Student, visit: Visit) -> Markup:
    """Return the button for the working, if the step has an answer and a node to observe, and does not show it."""
    scene = visit.scene.beforehand
    if visit.step.script.figure == "working" or not scene.workspace.subject or not scene.workspace.candidates:
        return Markup()
    is_shown = bool(student.noted("working"))
    return working.switch(is_shown, _choosing([] if is_shown else _still_open(scene, ())))


def _working(student: Student, scene: Scene) -> Markup:
    voice, nodes = scene.voice, _still_open(scene, student.noted("working", ()))
    if not nodes:
        return markup.caption("No node is left to observe.")
    laid_out = working.laid_out(voice, results.row(scene.workspace, nodes))
    return markup.tag("div", laid_out, working.picker(voice, nodes, _choosing), cls="mi-lesson-working")


def _still_open(scene: Scene, chosen: Sequence[str]) -> Subset:
    """Return the chosen nodes that can still be observed, or else the step's own, or else the first that can."""
    candidates = scene.workspace.candidates
    for wanted in (chosen, scene.measure, *scene.tried[-1:]):
        if nodes := tuple(name for name in candidates if name in wanted):
            return nodes
    return candidates[:1]


def _choosing(nodes: Sequence[str]) -> markup.Action:
    return {"kind": "note", "topic": "working", "value": nodes}


def _heatmap(session: Session, scene: Scene) -> Screen:
    workspace, figure = scene.workspace, Markup()
    scan = session.job("lesson-scan", workspace.key(without=["criterion"]), scene.solved.scanning, shared=scene.network)
    if scan.latest:
        table = heatmaps.pairs(ByStrength(scene.voice), scan.latest, workspace.candidates, clickable=False)
        figure = markup.block(pictures.offered(table, pictures.buttons(workspace, "heatmap")))
    return Screen(progress(scan, "Trying single nodes and pairs") + figure, working=running(scan))
