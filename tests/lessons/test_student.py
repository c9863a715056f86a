"""A student's actions, and the table that they hand in."""

import csv
import io

import pytest

from mapind_core.lessons import reading
from mapind_core.lessons.screens import page
from mapind_core.lessons.student import Student, records
from mapind_core.session.session import Session
from tests.reading import texts

# By Asia's tables, a smoker has lung cancer with a chance of 0.1, and anyone else with one of 0.01.
SMOKE = """
title = "=Smoke"
network = "asia"
watch = { lung = "yes" }

[[step]]
title = "A smoker"
question = "How likely is cancer, for a “smoker”?"
observe = { smoke = "yes" }
chance = "p('lung', 'yes')"
reveal = "So it is."

[[step]]
title = "Anyone"
question = "Is it rare?"
reveal = "So it is."
choices = { "1/2" = "p('lung', 'yes') == 0.5", "Rare" = "p('lung', 'yes') < 0.5" }
"""
ASKED = "How likely is cancer, for a “smoker”?"


@pytest.fixture
def student():
    student = Student(Session({}), {"smoke": reading.opened(SMOKE.encode(), "smoke")})
    student.follow({"lesson": "smoke"})
    return student


def rows(text):
    assert text.startswith("\N{BYTE ORDER MARK}")
    return list(csv.reader(io.StringIO(text[1:])))[1:]


def handed_in(student, name=""):
    return rows(student.take({"kind": "hand-in", "texts": [name]}).text)


def test_a_wrong_first_answer_stays_wrong(student):
    student.take({"kind": "predict", "texts": ["0,2"]})
    for again in "ask-again", "start-again":
        student.take({"kind": again})
        student.take({"kind": "predict", "texts": ["10%"]})
    later = Student(Session({}), student.lessons)
    later.resume(records(student.session), "")
    assert handed_in(later, "@Zoë") == [
        ["'@Zoë", "'=Smoke", "1", "A smoker", ASKED, "20%", "10%", "wrong", "3"],
        ["'@Zoë", "'=Smoke", "2", "Anyone", "", "", "", "not answered", "0"],
    ]
    later.follow({"lesson": "smoke", "step": "end"})
    assert "right in 1 of 1 prediction. Of your first answers" in page.screen(later).markup
    later.take({"kind": "erase"})
    assert not handed_in(later)


def test_an_answer_that_was_shown_first_is_not_right(student):
    student.follow({"lesson": "smoke", "step": "2"})
    for action in {"kind": "predict", "choice": None}, {"kind": "ask-again"}, {"kind": "predict", "choice": 1}:
        student.take(action)
    assert handed_in(student)[1][5:] == ["", "B. Rare", "shown", "2"]


def test_an_unclear_entry_is_no_attempt(student):
    student.take({"kind": "predict", "texts": ["10"], "form": "answer-0"})
    assert "write 10%" in texts(page.screen(student).markup, ".mi-reason")[0]
    assert not student.visit.answers


def test_a_click_that_comes_after_the_student_has_moved_on_is_dropped(student):
    earlier = page.screen(student).about
    student.take({"kind": "go", "lesson": "smoke", "at": 1, "about": earlier})
    student.take({"kind": "predict", "choice": None, "about": earlier})
    assert (student.visit.at, student.visit.predictions) == (1, {})


def test_the_pickers_give_each_kind_of_finding(student):
    student.take({"kind": "predict", "choice": None})
    student.take({"kind": "note", "topic": "node", "value": "smoke"})
    assert texts(page.screen(student).markup, ".mi-form span") == ["yes", "no"]
    student.take({"kind": "likelihoods", "node": "smoke", "texts": ["1", "1/2"]})
    assert "is 7%." in texts(page.screen(student).markup, ".mi-result")[0]  # (2 × 0.1 + 0.01) / 3
    student.take({"kind": "intervene", "node": "smoke", "state": "no"})
    assert student.visit.scene.workspace.interventions == {"smoke": "no"}
