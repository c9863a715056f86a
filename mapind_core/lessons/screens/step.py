"""One step of a lesson: the question and then its answer, beside the network."""

from collections.abc import Iterator
from dataclasses import replace
from string import ascii_uppercase

from markupsafe import Markup

from mapind_core.base.errors import MapindError
from mapind_core.lessons import live
from mapind_core.lessons.scene import Unasked
from mapind_core.lessons.screens import drawings, network, pickers, text
from mapind_core.lessons.student import Student
from mapind_core.lessons.visit import Prediction, Visit
from mapind_core.present import markup
from mapind_core.present.markup import tag
from mapind_core.screens.screen import Screen


def screen(student: Student, visit: Visit) -> Screen:
    """Return the step that the visit is at."""
    graph, figure = network.screen(student, visit), drawings.screen(student, visit)
    columns = (
        tag("div", *_words(student, visit), cls="mi-stack"),
        tag("div", graph.markup, tag("div", figure.markup, cls="mi-stack"), cls="mi-stack"),
    )
    whole = tag("div", *columns, id="lesson-step", cls="mi-step")
    return replace(figure, markup=whole, parts={**graph.parts, **figure.parts})


def carry(student: Student) -> Markup:
    """Return the button that makes the scene the user's own workspace, where the host has other pages."""
    about = "Carries this network and its findings into the other pages. Undo, in the sidebar, brings your work back."
    button = markup.button("Use in the other pages", {"kind": "carry"}, title=about)
    return button if student.session.has_forms else Markup()


def _words(student: Student, visit: Visit) -> Iterator[Markup]:
    yield markup.block(tag("h2", visit.step.script.title), cls="mi-lesson")
    try:
        said = list(_question(student, visit) if visit.prediction is None else _result(visit, visit.prediction))
    except Unasked as wanted:
        said = [markup.block(tag("p", wanted.labelled, cls="mi-question"), cls="mi-lesson")]
    except MapindError as error:
        said = [markup.notice(error.labelled, "warning")]
    yield tag("div", *said, cls="mi-stack", aria_live="polite")
    yield tag("div", *_buttons(student, visit), cls="mi-controls")
    yield tag("div", pickers.findings(student, visit.scene) if visit.prediction and not visit.scene.between else "")
    if visit.lesson.notes and not visit.at:
        yield markup.caption(tag("b", "On opening this lesson's network. "), " ".join(visit.lesson.notes))


def _question(student: Student, visit: Visit) -> Iterator[Markup]:
    told = visit.told
    yield markup.block(text.prose(told.text), tag("p", told.question, cls="mi-question"), cls="mi-lesson")
    if told.number:
        name = f"answer-{visit.at}"
        box = markup.form(name, [("Your answer", "")], "Check", {"kind": "predict"}, student.reason(name))
        yield markup.block(box, markup.caption(told.number.hint), cls="mi-lesson")
        return
    for place, (letter, choice) in enumerate(zip(ascii_uppercase, told.choices, strict=False)):
        content = tag("b", letter, aria_hidden="true"), tag("span", choice)
        yield text.tile(f"Predict {letter}", {"kind": "predict", "choice": place}, *content)


def _result(visit: Visit, prediction: Prediction) -> Iterator[Markup]:
    told = visit.told
    if visit.changed and not visit.step.script.open:
        card = markup.card("With your changes", *live.describe(visit.scene))
    else:
        yield markup.block(tag("p", told.question, cls="mi-asked"), cls="mi-lesson")
        tone: markup.Tone
        if prediction.choice is None:
            tone, kicker = "info", "The answer"
        elif prediction.right:
            tone, kicker = "stable", "You were right"
        else:
            tone, kicker = "fragile", f"You said “{told.said(prediction.choice)}”. In fact:"
        card = markup.card(kicker, told.choices[told.right], text.prose(told.reveal), tone=tone)
    yield markup.block(card, cls="mi-lesson mi-result")
    if told.explore:
        yield markup.block(tag("p", tag("b", "Try it. "), text.line(told.explore)), cls="mi-lesson mi-explore")


def _buttons(student: Student, visit: Visit) -> Iterator[Markup]:
    if visit.prediction is not None:
        yield markup.button("Ask again", {"kind": "ask-again"})
        yield drawings.working_switch(student, visit)
        yield carry(student)
    elif all(visit.scene.between or ()):
        yield markup.button("Just show me", {"kind": "predict", "choice": None})
    if visit.changed:
        yield markup.button("Put it back", {"kind": "put-back"})
