"""Guided lessons. The address holds the place: `lessons?lesson=two-coins&step=3`."""

import streamlit as st

from mapind_core.base.assets import WEB
from mapind_core.base.errors import MapindError
from pages.parts.lessons import lesson_files, lesson_list, lesson_place, lesson_step
from pages.parts.shell import frame
from pages.parts.widgets import text

frame.enter()
st.html(WEB / "sensitivity" / "lines.css")
st.html(WEB / "lessons.css")
shelf = lesson_files.shelf()

try:
    visit = lesson_place.visit(shelf)
except MapindError as error:
    visit = None
    text.notice(str(error), "warning")

if visit is None:
    lesson_list.show(shelf)
else:
    lesson_place.bar(visit)
    if visit.ended:
        lesson_list.summing_up(shelf, visit)
    else:
        lesson_step.show(visit)
