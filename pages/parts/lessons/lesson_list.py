"""Before a lesson and after it: the list to choose from, and the summing-up."""

from functools import partial

import streamlit as st

from mapind_core.lessons.lesson import Lesson
from mapind_core.lessons.library import Library
from mapind_core.lessons.visit import Visit
from mapind_core.present import markup, sentences
from pages.parts.lessons import lesson_files, lesson_place, lesson_text
from pages.parts.widgets import text

ACROSS = 4


def show(shelf: Library) -> None:
    about = "Predict what will happen, see the result, then change the network yourself. Your own work is left alone."
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.show(markup.tag("h2", "Lessons"), markup.tag("p", about), cls="mi-lesson")
        lesson_files.box()
    groups: dict[str, list[tuple[int, Lesson]]] = {}
    for number, lesson in enumerate(shelf.lessons.values(), 1):
        groups.setdefault(lesson.script.group, []).append((number, lesson))
    for group, lessons in groups.items():
        text.heading(group)
        for start in range(0, len(lessons), ACROSS):
            row = st.container(key=f"shelf-{lessons[start][0]}")
            for column, (number, lesson) in zip(row.columns(ACROSS), lessons[start:], strict=False):
                with column:
                    _tile(number, lesson)
    for fault in shelf.faults.values():
        text.notice(fault, "warning")


def summing_up(shelf: Library, visit: Visit) -> None:
    lesson, (right, made) = visit.lesson, visit.score
    with st.container(key="lesson-end"):
        points = (markup.tag("li", lesson_text.prose(point)) for point in lesson.script.takeaways)
        score = f"You were right in {right} of {sentences.count(made, 'prediction')}." if made else ""
        title = "To take away" if lesson.script.takeaways else "The end"
        text.show(markup.tag("h2", title), markup.tag("ul", *points), lesson_text.prose(score), cls="mi-lesson")
        with st.container(horizontal=True):
            lessons = list(shelf.lessons.values())
            for following in lessons[lessons.index(lesson) + 1 :][:1]:
                st.button("Next lesson", on_click=lesson_place.go, args=(following,), type="primary")
            st.button("Start again", on_click=lesson_place.start_again, args=(lesson,))
            lesson_place.carry(visit.scenes.get(lesson.owner(visit.at - 1), lesson.steps[-1].after))
        text.caption(lesson.script.credit)


def _tile(number: int, lesson: Lesson) -> None:
    visit, steps = lesson_place.begun(lesson), len(lesson.steps)
    at = visit.at if visit else 0
    place = "Finished" if at == steps else f"At step {at + 1} of {steps}" if at else sentences.count(steps, "step")
    lesson_text.tile(
        f"lesson-{number}",
        f"Open lesson {number}",
        partial(lesson_place.go, lesson, at),
        markup.tag("div", f"Lesson {number} · {place}", cls="mi-kicker"),
        markup.tag("div", lesson.script.title, cls="mi-headline"),
        markup.tag("div", lesson.script.summary),
    )
