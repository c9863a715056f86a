"""One step of a lesson: the question and then its answer, beside the network."""

from collections.abc import Callable
from functools import partial
from string import ascii_uppercase

import streamlit as st

from mapind_core.base.errors import MapindError
from mapind_core.lessons import live
from mapind_core.lessons.scene import Unasked
from mapind_core.lessons.visit import Prediction, Visit
from mapind_core.present import markup
from pages.parts.lessons import lesson_figures, lesson_network, lesson_place, lesson_text
from pages.parts.widgets import text


def show(visit: Visit) -> None:
    script = visit.step.script
    with st.container(key="lesson"):
        words, pictures = st.columns([5, 7], gap="medium")
    with words:
        text.show(markup.tag("h2", script.title), cls="mi-lesson")
        try:
            if visit.prediction is None:
                _question(visit)
            else:
                _result(visit, visit.prediction)
        except Unasked as wanted:
            text.show(markup.tag("p", wanted.labelled, cls="mi-question"), cls="mi-lesson")
        except MapindError as error:
            text.notice(error.labelled, "warning")
        _buttons(visit)
        if visit.lesson.notes and not visit.at:
            text.caption(markup.tag("b", "On opening this lesson's network. "), " ".join(visit.lesson.notes))
    with pictures:
        lesson_network.show(visit, lesson_figures.room(script.figure))
        if script.figure:
            lesson_figures.show(script.figure, visit)
    text.show(visit.lesson.script.credit, cls="mi-muted mi-credit")


def _here(visit: Visit, action: Callable[[], None]) -> Callable[[], None]:
    """Return the action, for this step only: on a busy server a click can arrive after the student has moved on."""
    at = visit.at
    return lambda: action() if visit.at == at else None


def _question(visit: Visit) -> None:
    told = visit.told
    text.show(lesson_text.prose(told.text), markup.tag("p", told.question, cls="mi-question"), cls="mi-lesson")
    if told.number:
        if typed := st.text_input(told.number.hint, key=f"number-{visit.lesson.name}-{visit.at}"):
            visit.predict(told.number.read(typed))
            st.rerun()
        return
    for i, (letter, choice) in enumerate(zip(ascii_uppercase, told.choices, strict=False)):
        content = markup.tag("b", letter), markup.tag("span", choice)
        lesson_text.tile(
            f"choice-{visit.at}-{i}", f"Predict {letter}", _here(visit, partial(visit.predict, i)), *content
        )


def _result(visit: Visit, prediction: Prediction) -> None:
    told = visit.told
    if visit.changed and not visit.step.script.open:
        first, *rest = live.describe(visit.scene)
        card = markup.card("With your changes", first, *rest)
    else:
        text.show(markup.tag("p", told.question, cls="mi-asked"), cls="mi-lesson")
        tone: markup.Tone = "info" if prediction.choice is None else "stable" if prediction.right else "fragile"
        if prediction.choice is None or prediction.right:
            kicker = "You were right" if prediction.right else "The answer"
        else:
            said = told.number.written(prediction.choice) if told.number else told.choices[int(prediction.choice)]
            kicker = f"You said “{said}”. In fact:"
        card = markup.card(kicker, told.choices[told.right], lesson_text.prose(told.reveal), tone=tone)
    text.show(card, cls="mi-lesson mi-result")
    if told.explore:
        text.show(
            markup.tag("p", markup.tag("b", "Try it. "), lesson_text.line(told.explore)), cls="mi-lesson mi-explore"
        )


def _buttons(visit: Visit) -> None:
    with st.container(horizontal=True, key="lesson-buttons", gap="xsmall"):
        if visit.changed:
            st.button("Put it back", on_click=_here(visit, visit.restore), icon=":material/undo:")
        if visit.prediction is not None:
            st.button("Ask again", on_click=_here(visit, visit.ask_again))
            lesson_network.findings(visit)
            lesson_place.carry(visit.scene)
        elif all(visit.scene.between or ()):
            st.button("Just show me", on_click=_here(visit, partial(visit.predict, None)), type="tertiary")
