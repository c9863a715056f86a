"""The lessons that this tab has opened from files. No other tab sees them, and the user's workspace is left alone."""

from dataclasses import replace

import streamlit as st

from mapind_core.base.errors import MapindError
from mapind_core.base.limits import MOST_SENT_LESSONS
from mapind_core.lessons import reading
from mapind_core.lessons.lesson import Lesson
from mapind_core.lessons.library import Library, library
from mapind_core.lessons.student import Student
from mapind_core.present.network.layout import arranged
from pages.parts.shell import state, switching
from pages.parts.widgets import file_box

KEPT = "sent-lessons"  # by their files' names
_JUST_OPENED = "lesson-just-opened"


def shelf() -> Library:
    """Return the server's lessons, and then this tab's. The address moves to one that has just been opened."""
    if lesson := st.session_state.pop(_JUST_OPENED, None):
        student = Student(state.session, {lesson.name: lesson})
        student.take({"kind": "open", "lesson": lesson.name})
        st.query_params.from_dict(student.address)
    common = library(arranged)
    return replace(common, lessons=common.lessons | st.session_state.get(KEPT, {}))


def is_lesson(filename: str) -> bool:
    return bool(reading.SUFFIX.search(filename))


def take(data: bytes, filename: str) -> None:
    """Keep the lesson in a file, in place of any from a file of the same name; or say why it is refused."""
    state.session.dismiss()
    try:
        if not is_lesson(filename):
            advice = "A network opens from the File box in the sidebar of any other page."
            raise MapindError(f"A lesson's name must end in .toml, and {filename!r} does not. {advice}")
        lesson = reading.opened(data, filename, arranged)
    except MapindError as error:
        st.session_state.refusal = error.labelled
        return
    others: list[Lesson] = [kept for kept in st.session_state.get(KEPT, {}).values() if kept.name != lesson.name]
    st.session_state[KEPT] = {kept.name: kept for kept in [*others, lesson][-MOST_SENT_LESSONS:]}
    st.session_state[_JUST_OPENED] = lesson


def follow() -> None:
    """Leave another page for a lesson that has just been opened."""
    if _JUST_OPENED in st.session_state:
        switching.go("pages/lessons.py")


def box() -> None:
    """Show a File box for the Lessons page, which has no sidebar."""
    file_box.show("Open a lesson file", "A TOML file with its network inside", "lesson-file", take)
