"""A step that asks for a number."""

import json

import pytest

from mapind_core.base.errors import MapindError
from mapind_core.lessons import reading
from mapind_core.lessons.asked_number import AskedNumber
from mapind_core.lessons.visit import Visit

CHANCE, AMOUNT = AskedNumber(0.36, True, None), AskedNumber(-250, False, None)


def lesson(asking):
    step = f"[[step]]\ntitle = 'A'\nquestion = 'How likely?'\nobserve = {{ smoke = 'yes' }}\nreveal = 'So.'\n{asking}"
    return reading.opened(f"title = 'Smoke'\nnetwork = 'asia'\n{step}".encode(), "smoke.toml")


@pytest.mark.parametrize("typed", ["0.36", "0,36", ",36", "36%", " 36,0 % ", "9/25"])
def test_the_ways_to_write_a_chance(typed):
    assert CHANCE.read(typed) == pytest.approx(0.36)


@pytest.mark.parametrize(
    ("asked", "typed", "reason"),
    [
        (CHANCE, "36", "write 36%"),
        (CHANCE, "-1%", "between 0 and 1"),
        (CHANCE, "1/0", "not a number"),
        (CHANCE, "nan", "not a number"),
        (CHANCE, " ", "Type a number"),
        (AMOUNT, "1,234", "could be 1.234 or 1234"),
        (AMOUNT, "36%", "without %"),
    ],
)
def test_an_unclear_entry_is_refused_with_its_reason(asked, typed, reason):
    with pytest.raises(MapindError, match=reason):
        asked.read(typed)


def test_the_tolerance_is_the_one_stated():
    assert "1 percentage point." in CHANCE.hint
    assert [CHANCE.accepts(each) for each in (0.349, 0.35, 0.37, 0.371)] == [False, True, True, False]
    assert "2% of" in AMOUNT.hint
    assert [AMOUNT.accepts(each) for each in (-255.1, -255, -245, 250)] == [False, True, True, False]
    assert AskedNumber(12345.678, False, 0.01).right_answer == "12345.678"


@pytest.mark.parametrize(("answer", "right"), [(0.902, True), (0.903, False)])
def test_the_engine_gives_the_right_value(answer, right):
    visit = Visit(lesson("chance = \"1 - p('lung', 'yes')\"\nwithin = 0.002"))  # A smoker's chance is 0.1 by the table.
    visit.predict(answer)
    assert (visit.told.choices, visit.prediction.right) == (("90%",), right)
    assert Visit.resumed(visit.lesson, json.loads(json.dumps(visit.record()))) == visit


@pytest.mark.parametrize(
    ("asking", "reason"),
    [
        ("", "exactly one of"),
        ("chance = 'factors()'", "in 'chance': It must give a chance, from 0 to 1, but it gives 8"),
        ("number = 'names(\"lung\")'", "in 'number': It must give a number"),
        ("number = 0.5", "'number' is wrong"),
    ],
)
def test_a_mistake_in_the_step_is_named(asking, reason):
    with pytest.raises(MapindError, match=reason):
        lesson(asking)
