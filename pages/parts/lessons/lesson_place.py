"""Where the student is in the lessons, and the ways to go elsewhere. None of it touches their own workspace."""

from functools import partial

import streamlit as st

from mapind_core.lessons import schema
from mapind_core.lessons.lesson import Lesson
from mapind_core.lessons.library import Library
from mapind_core.lessons.scene import Scene
from mapind_core.lessons.visit import Record, Visit
from mapind_core.present import markup
from pages.parts.shell import state, switching
from pages.parts.widgets import bindings, pickers, text


def visit(shelf: Library) -> Visit | None:
    """Return the lesson and step that the address names, if it names one."""
    if not (name := st.query_params.get("lesson")):
        return None
    lesson = shelf.lesson(name)
    found = _visits()[name] = begun(lesson) or Visit(lesson)
    found.at = _place(lesson)
    return found


def begun(lesson: Lesson) -> Visit | None:
    """This student's visit, unless the lesson's files have been edited since."""
    found = _visits().get(lesson.name)
    if found and found.lesson is lesson:
        return found
    record = records().get(lesson.name)
    return None if record is None else Visit.resumed(lesson, record)


def records() -> dict[str, Record]:
    """Return the student's progress by lesson, for the tab to keep."""
    return _earlier_records() | {name: visit.record() for name, visit in _visits().items()}


def resume(earlier: dict[str, Record]) -> None:
    """Take back the records that the tab kept. Each becomes a visit again when its lesson is opened."""
    _earlier_records().update(earlier)


def go(lesson: Lesson | None = None, at: int = 0) -> None:
    """Go to a step, or to the list."""
    state.session.dismiss()
    step = "end" if lesson and at >= len(lesson.steps) else str(at + 1)
    st.query_params.from_dict({"lesson": lesson.name, "step": step} if lesson else {})


def start_again(lesson: Lesson) -> None:
    _visits().pop(lesson.name, None)
    _earlier_records().pop(lesson.name, None)
    go(lesson)


def bar(visit: Visit) -> None:
    lesson, at = visit.lesson, visit.at
    with st.container(key="lesson-bar", horizontal=True, vertical_alignment="center", wrap=False):
        st.button("All lessons", on_click=go, icon=":material/apps:", type="tertiary")
        text.show(markup.tag("h3", lesson.script.title), cls="mi-heading mi-name")
        step = bindings.Binding(
            "lesson-step", partial(_place, lesson), partial(go, lesson), lambda: st.query_params.get("lesson")
        )
        pickers.segments("Step", range(len(lesson.steps)), step, lambda i: str(i + 1), label_visibility="collapsed")
        st.button("Back", key="lesson-back", on_click=go, args=(lesson, at - 1), disabled=not at)
        st.button(
            "Next" if at < len(lesson.steps) - 1 else "Finish",
            key="lesson-next",
            on_click=go,
            args=(lesson, at + 1),
            disabled=visit.ended,
            type="primary" if not visit.ended and visit.prediction else "secondary",
        )


def carry(scene: Scene) -> None:
    """Show a button that makes the scene the user's own workspace, as one step that they can undo."""
    about = "Carries this network and its findings into the other pages. Undo, in the sidebar, brings your work back."
    if st.button("Use in the other pages", key="lesson-carry", help=about, icon=":material/open_in_new:"):
        workspace = state.on_file(scene.carried())
        state.act(lambda _: workspace)
        st.toast("The lesson's network is open. Undo brings your own work back.")
        if scene.planned:
            switching.go("pages/plan.py")
        if scene.figure in schema.DOUBTING:
            switching.go("pages/sensitivity.py")
        switching.go("pages/explain.py" if workspace.discrete else "pages/shift.py")


def _place(lesson: Lesson) -> int:
    """Return the index of the step that the address names. The end comes after the last step."""
    places = {str(number): number - 1 for number in range(1, len(lesson.steps) + 1)} | {"end": len(lesson.steps)}
    return places.get(st.query_params.get("step", ""), 0)


def _visits() -> dict[str, Visit]:
    visits: dict[str, Visit] = st.session_state.setdefault("visits", {})
    return visits


def _earlier_records() -> dict[str, Record]:
    earlier: dict[str, Record] = st.session_state.setdefault("lesson-records", {})
    return earlier
