"""Guided lessons. The address holds the place: `lessons?lesson=two-coins&step=3`."""

from dataclasses import replace

import streamlit as st

from mapind_core.base.assets import WEB
from mapind_core.base.errors import MapindError
from mapind_core.lessons.scene import DOUBTING, Scene
from mapind_core.lessons.screens import page
from mapind_core.lessons.student import Student
from mapind_core.present.markup import Action
from pages.parts.lessons import class_file, lesson_files
from pages.parts.shell import frame, state, switching
from pages.parts.widgets import screens, text


def handle(action: Action) -> None:
    """Take an action. Only a run of the page can open another, so carrying is left for the run that follows."""
    if action["kind"] == "work":
        state.session.take_turn(action["jobs"])
    elif action["kind"] == "carry":
        st.session_state["lesson-carries"] = True
    elif download := student.take(action):
        st.session_state["lesson-download"] = download
    if student.address != st.query_params.to_dict():
        st.query_params.from_dict(student.address)


def carry(scene: Scene) -> None:
    """Make the scene the user's own workspace, as one step that they can undo, and open the page that it suits."""
    workspace = state.on_file(scene.carried())
    state.act(lambda _: workspace)
    st.toast("The lesson's network is open. Undo brings your own work back.")
    if scene.planned:
        switching.go("pages/plan.py")
    if scene.figure in DOUBTING:
        switching.go("pages/sensitivity.py")
    switching.go("pages/explain.py" if workspace.discrete else "pages/shift.py")


frame.enter()
st.html(WEB / "sensitivity" / "lines.css")
st.html(WEB / "lessons.css")
shelf = lesson_files.shelf()
student = Student(state.session, shelf.lessons)
student.follow(st.query_params)

if st.session_state.pop("lesson-carries", False) and student.visit:
    carry(student.visit.last_scene)

# These containers are always there, so that the screen keeps its identity.
with st.container(key="lesson-notice"):
    try:
        if name := st.query_params.get("lesson"):
            shelf.lesson(name)
    except MapindError as error:
        text.notice(str(error), "warning")
with st.container(key="lesson-tools", horizontal=True):
    if student.visit is None:
        lesson_files.box()
        class_file.control(shelf.lessons)
shown = page.screen(student, list(shelf.faults.values()))
screens.show(replace(shown, download=st.session_state.pop("lesson-download", None)), "lesson-screen", handle)
