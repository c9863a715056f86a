"""A step's live network, with its sliders."""

from markupsafe import Markup

from mapind_core.base.errors import MapindError
from mapind_core.lessons import sliders
from mapind_core.lessons.scene import Scene
from mapind_core.lessons.screens import drawings, pickers
from mapind_core.lessons.student import Student
from mapind_core.lessons.visit import Visit
from mapind_core.present import markup, sentences, theme
from mapind_core.present.markup import tag
from mapind_core.present.network import separation
from mapind_core.present.network.graph import Mark, Overlay
from mapind_core.screens import graph
from mapind_core.screens.screen import Part, Screen, slider_part, slot

# Pixels of the window's height that go to other things than the graph, besides the host's own `--mi-frame`.
SLIDERS = 70
QUERY = 145
LAST_MOVE = {"ancestral": 1, "moral": 2, "undirected": 3, "removed": 4, "separation": 4}  # that a step's `draw` shows


def screen(student: Student, visit: Visit) -> Screen:
    """Return the graph, with the controls above and below it. It keeps its size when the result is revealed."""
    step, scene = visit.step, visit.scene
    overlay, bars, moves = _marks(scene), visit.prediction is not None or step.script.bars, Markup()
    if step.script.draw:
        overlay, bars, moves = _moves(student, visit, LAST_MOVE[step.script.draw])
    below = drawings.room(drawings.shown(student, visit))
    taken = below + (SLIDERS if step.sliders else 0) + (QUERY if scene.between else 0)
    height = f"clamp(var(--mi-least, {150 if below else 300}px), 100vh - var(--mi-frame) - {taken}px, 760px)"
    drawn = graph.Graph("lesson-graph", overlay, bars=bars, height=height)
    own = {"module": "canvas/lesson.js", "extension": {"locked": not visit.changeable}}
    parts: dict[str, Part] = {"lesson-graph": graph.part(student.session, scene.workspace, drawn) | own}
    offered = _sliders(visit) if visit.changeable else Screen(Markup())
    early = markup.notice(reason) if (reason := student.reason("graph")) else ""
    content = (
        tag("div", pickers.query(scene, visit.changeable) if scene.between else ""),
        tag("div", slot("lesson-graph"), early, cls="mi-lesson-graph"),
        tag("div", moves),
        tag("div", offered.markup, cls="mi-sliders"),
    )
    return Screen(Markup().join(content), {**parts, **offered.parts})


def _marks(scene: Scene) -> Overlay:
    workspace = scene.workspace
    marks = {name: Mark("watch this", theme.ORANGE) for name in scene.watch if name in workspace.candidates}
    if scene.reading is not None:
        for name in set(scene.measure[:1]).intersection(workspace.candidates):
            marks[name] = Mark(f"what if {sentences.finding(scene.network, name, scene.reading)}?", theme.ORANGE)
    return Overlay(marks)


def _moves(student: Student, visit: Visit, last: int) -> tuple[Overlay, bool, Markup]:
    """Return the procedure's drawing, whether its cards have bars, and its buttons. A move waits for the prediction."""
    if not all(visit.scene.between or ()):
        return Overlay(), False, Markup()
    steps = visit.scene.separation
    if visit.prediction is None:
        made = 0 if visit.step.script.draw == "separation" else last - 1
        return separation.overlay(steps, made, route=False), False, Markup()
    made, titles = student.noted("move", last), dict(enumerate(separation.MOVES[: last + 1]))
    buttons = markup.segments("Move", titles, made, {"kind": "note", "topic": "move"})
    return separation.overlay(steps, made), made == 0, buttons


def _sliders(visit: Visit) -> Screen:
    scene, shown, parts = visit.scene, [], {}
    for place, slider in enumerate(visit.step.sliders.values()):
        try:
            value = sliders.value(slider, scene)
        except MapindError:  # A new hypothesis drops ε, which was in the units of the old one.
            gone = "The hypothesis has changed, so this slider has no value. “Put it back” restores it."
            shown.append(markup.caption(gone))
            continue
        scale, unit = (100, "%") if sliders.is_chance(slider, scene) else (1, "")
        low, high, step, value = (round(scale * each, 10) for each in (*sliders.extent(slider, scene), value))
        extent = min(low, value), max(high, value), step  # A new hypothesis has no stakes, so a threshold is then 50%.
        parts[f"slider-{place}"] = slider_part(slider.label, value, extent, unit=unit)
        shown.append(tag("div", markup.block(slider.label, cls="mi-slider"), slot(f"slider-{place}")))
    return Screen(Markup().join(shown), parts)
