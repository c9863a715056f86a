"""The table of answers that a student hands in."""

from collections.abc import Iterable

from mapind_core.data.tables.spreadsheet import csv_text
from mapind_core.lessons.visit import Visit
from mapind_core.screens.screen import Download
from mapind_core.session.file_names import answers_file

HEADINGS = ("Student", "Lesson", "Step", "Title", "Question", "First answer", "Right answer", "Result", "Attempts")


def table(student: str, visits: Iterable[Visit]) -> Download:
    """Return a row for each step of these visits. That of an unanswered step does not give its answer away."""
    rows: list[tuple[object, ...]] = [HEADINGS]
    for visit in visits:
        for at, step in enumerate(visit.lesson.steps):
            answer = visit.answers.get(at, ("", "", "", "not answered", 0))
            rows.append((student, visit.lesson.script.title, at + 1, step.script.title, *answer))
    return Download(answers_file(student), csv_text(rows))
