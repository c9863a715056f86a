"""A step's live network, with the controls that change it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import get_args

import streamlit as st

from mapind_core.base.errors import MapindError
from mapind_core.lessons import schema, sliders
from mapind_core.lessons.scene import Scene
from mapind_core.lessons.visit import Visit
from mapind_core.present import sentences, theme
from mapind_core.present.network import separation
from mapind_core.present.network.graph import Mark, Overlay
from mapind_core.screens import graph
from mapind_core.session.session import Change
from mapind_core.session.workspace import Workspace
from pages.parts.shell import state
from pages.parts.widgets import bindings, canvas, edits, evidence_picker, pickers, question_pickers, slider, text

# Pixels of the window's height that go to other things than the graph.
FRAME = 170
SLIDERS = 90
QUERY = 130


def show(visit: Visit, below: int) -> None:
    """`below` is the height to leave for a figure."""
    step, scene, revealed = visit.step, visit.scene, visit.prediction is not None
    asking = scene.between is not None
    if asking:
        _query(visit)
    place = st.container()
    overlay, bars = _moves(visit) if step.script.draw else (_marks(scene), revealed or step.script.bars)
    taken = FRAME + below + (SLIDERS if step.sliders else 0) + (QUERY if asking else 0)
    early = partial(st.toast, "Make your prediction first. Then the network is yours to change.")
    with place:
        canvas.show(
            scene.workspace,
            graph.Graph(
                key="lesson-graph",
                overlay=overlay,
                bars=bars,
                height=f"clamp({(150 if below else 300)}px, 100vh - {taken}px, 760px)",
            ),
            on_change=partial(_handle, visit),
            extension=canvas.Extension("lesson.js", {"early": lambda _: early()}, {"locked": not visit.changeable}),
        )
    if step.sliders and visit.changeable:
        for column, name in zip(st.columns(len(step.sliders), gap="medium"), step.sliders, strict=True):
            with column, st.container(gap=None):
                _slider(visit, name)


def findings(visit: Visit) -> None:
    """Pickers that do all that a click on the graph does."""
    if visit.scene.between is None:
        with st.popover("Findings", key="lesson-findings"):
            workspace, store = visit.scene.workspace, _store(visit)
            text.heading("Evidence", "what has been seen")
            evidence_picker.show(workspace, store, "lesson-evidence")
            if not workspace.deciding:
                text.heading("Hypothesis", "what to explain")
                question_pickers.hypothesis(workspace, store, "lesson-hypothesis")


def _store(visit: Visit) -> bindings.Store:
    def workspace() -> Workspace:
        return Workspace() if visit.ended else visit.scene.workspace

    return bindings.Store(workspace, partial(_handle, visit), lambda: (visit.lesson.name, visit.at))


def _change(visit: Visit, change: Callable[[Scene], Scene]) -> None:
    edits.hear()
    state.session.dismiss()
    try:
        if not visit.ended:  # a click can arrive after the student has moved on
            visit.change(change(visit.scene))
    except MapindError as error:
        st.session_state.refusal = error.labelled


def _handle(visit: Visit, change: Change) -> None:
    _change(visit, lambda scene: replace(scene, workspace=change(scene.workspace)))


def _marks(scene: Scene) -> Overlay:
    workspace = scene.workspace
    marks = {name: Mark("watch this", theme.ORANGE) for name in scene.watch if name in workspace.candidates}
    if scene.reading is not None:
        for name in set(scene.measure[:1]).intersection(workspace.candidates):
            marks[name] = Mark(f"what if {sentences.finding(scene.network, name, scene.reading)}?", theme.ORANGE)
    return Overlay(marks)


def _query(visit: Visit) -> None:
    network = visit.scene.network

    def named(role: int) -> tuple[str, ...]:
        if visit.ended or visit.scene.between is None:
            return ()
        return (*visit.scene.between, tuple(visit.scene.workspace.given))[role]

    def ask(role: int, names: list[str]) -> None:
        _change(visit, lambda now: now.asking(role, tuple(names)))

    for role, (column, label) in enumerate(zip(st.columns(3), ("One side", "Other side", "Observed"), strict=True)):
        with column:
            looks = {"placeholder": "Nothing", "disabled": not visit.changeable, "wrap": True}
            nodes = bindings.Binding(
                f"lesson-query-{role}", partial(named, role), partial(ask, role), _store(visit).subject
            )
            pickers.several(label, network.nodes, nodes, network.title, **looks)


def _moves(visit: Visit) -> tuple[Overlay, bool]:
    """Return the procedure's drawing, and whether its cards have bars. A move waits for the prediction."""
    if not all(visit.scene.between or ()):
        return Overlay(), False
    steps, draw = visit.scene.separation, visit.step.script.draw
    last = min(get_args(schema.Stage).index(draw) + 1, 4)
    if visit.prediction is None:
        return separation.overlay(steps, 0 if draw == "separation" else last - 1, route=False), False
    move = bindings.local(f"lesson-move-{visit.lesson.name}-{visit.at}", last)
    moves = pickers.segments("Move", range(last + 1), move, separation.MOVES.__getitem__, label_visibility="collapsed")
    return separation.overlay(steps, moves), moves == 0


def _slider(visit: Visit, name: str) -> None:
    own, scene = visit.step.sliders[name], visit.scene
    low, high, step = sliders.extent(own, scene)
    scale, unit = (100, "%") if sliders.is_chance(own, scene) else (1, "")

    def move(to: float) -> None:
        _change(visit, lambda now: sliders.moved(own, now, round(to / scale, 12)))

    try:
        value = sliders.value(own, scene)
    except MapindError:  # A new hypothesis drops ε, which was in the units of the old one.
        text.caption("The hypothesis has changed, so this slider has no value. “Put it back” restores it.")
        return
    low, high, step, value = (round(scale * x, 10) for x in (low, high, step, value))
    low, high = min(low, value), max(high, value)  # A new hypothesis has no stakes, which resets a threshold to 50%.
    text.show(own.label, cls="mi-slider")
    slider.show(own.label, value, (low, high, step), move, f"lesson-slider-{name}", unit=unit)
