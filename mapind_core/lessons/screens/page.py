"""The whole Lessons page: the list, a step or the summing-up."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from markupsafe import Markup

from mapind_core.base import phrases
from mapind_core.lessons.lesson import Lesson
from mapind_core.lessons.screens import step, text
from mapind_core.lessons.student import Student
from mapind_core.lessons.visit import Visit
from mapind_core.present import markup
from mapind_core.present.markup import tag
from mapind_core.screens.screen import Screen


def screen(student: Student, absent: Sequence[str] = (), title: str = "Lessons") -> Screen:
    """Return the page for the student's place. `absent` says why the list lacks some lessons."""
    if (visit := student.visit) is None:
        notices = (markup.notice(reason, "warning") for reason in absent)
        return Screen(tag("div", *_list(student, title), _hand_in(student), *notices, cls="mi-stack", id="lesson-list"))
    body = Screen(_summing_up(student, visit)) if visit.ended else step.screen(student, visit)
    credit = markup.block(visit.lesson.script.credit, cls="mi-muted mi-credit")
    return replace(body, markup=_bar(visit) + body.markup + credit, about=student.address)


def _list(student: Student, title: str) -> Iterator[Markup]:
    about = "Predict what will happen, see the result, then change the network yourself."
    aside = " Your own work is left alone." if student.session.has_forms else ""
    yield markup.block(tag("h2", title), tag("p", about, aside), cls="mi-lesson")
    groups: dict[str, list[Markup]] = {}
    for number, lesson in enumerate(student.lessons.values(), 1):
        groups.setdefault(lesson.script.group, []).append(_tile(student, number, lesson))
    for group, tiles in groups.items():
        yield markup.heading(group) + tag("div", *tiles, cls="mi-shelf")


def _tile(student: Student, number: int, lesson: Lesson) -> Markup:
    record, steps = student.progress(lesson), len(lesson.steps)
    at = record["at"] if record else 0
    place = "Finished" if at == steps else f"At step {at + 1} of {steps}" if at else phrases.count(steps, "step")
    return text.tile(
        f"Open lesson {number}:",
        {"kind": "open", "lesson": lesson.name},
        tag("span", f"Lesson {number} · {place}", cls="mi-kicker"),
        tag("span", lesson.script.title, cls="mi-headline"),
        tag("span", lesson.script.summary),
    )


def _bar(visit: Visit) -> Markup:
    """A button names the step that it goes to, so that one that is answered late skips no step."""
    at, count = visit.at, len(visit.lesson.steps)

    def to(label: str, place: int, cls: str = "", **attributes: str) -> Markup:
        action = {"kind": "go", "lesson": visit.lesson.name, "at": place}
        return markup.button(label, action, 0 <= place <= count, cls, **attributes)

    numbers = (to(str(place + 1), place, aria_pressed=str(place == at).lower()) for place in range(count))
    is_revealed = not visit.ended and visit.prediction is not None
    return tag(
        "nav",
        markup.button("All lessons", {"kind": "go", "lesson": "", "at": 0}),
        tag("h3", visit.lesson.script.title),
        tag("div", *numbers, cls="mi-segments", role="group", aria_label="Step"),
        to("Back", at - 1, "mi-stepper"),
        to("Next" if at < count - 1 else "Finish", at + 1, "mi-stepper mi-primary" if is_revealed else "mi-stepper"),
        cls="mi-lesson-bar",
    )


def _summing_up(student: Student, visit: Visit) -> Markup:
    lesson, (right, made) = visit.lesson, visit.score
    points = (tag("li", text.prose(point)) for point in lesson.script.takeaways)
    score = f"You were right in {right} of {phrases.count(made, 'prediction')}." if made else ""
    if (at_first := sum(answer.result == "right" for answer in visit.answers.values())) != right:
        score += f" Of your first answers, which are the ones that you hand in, you had {at_first} right."
    title = "To take away" if lesson.script.takeaways else "The end"
    names = list(student.lessons)
    following = names[names.index(lesson.name) + 1 :][:1]
    buttons = (
        *(markup.button("Next lesson", {"kind": "open", "lesson": name}, cls="mi-primary") for name in following),
        markup.button("Start again", {"kind": "start-again"}),
        step.carry(student),
    )
    said = markup.block(tag("h2", title), tag("ul", *points), text.prose(score), cls="mi-lesson")
    return tag("div", said, tag("div", *buttons, cls="mi-controls"), _hand_in(student), id="lesson-end", cls="mi-stack")


def _hand_in(student: Student) -> Markup:
    """Return the form that downloads the answers, once a lesson has been begun."""
    if not any(map(student.progress, student.lessons.values())):
        return Markup()
    about = "The table has your first answer to each step of the lessons that you have begun."
    warning = markup.caption("This erases the name and every answer, in all the lessons. It cannot be undone.")
    return tag(
        "section",
        markup.heading("Hand in", about),
        markup.form("name", [("Your name (optional)", student.name)], "Download my answers", {"kind": "hand-in"}),
        markup.fold("Begin as another student", warning, markup.button("Erase all answers", {"kind": "erase"})),
        cls="mi-stack mi-hand-in",
    )
