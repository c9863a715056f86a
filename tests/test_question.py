from dataclasses import fields, replace

import pytest

import mapind_core as mi
from mapind_core.base.criterion import Criterion
from mapind_core.network.edits.numbers import with_entry
from mapind_core.present.network.layout import arranged
from mapind_core.question import Question
from mapind_core.session import named_cases

WORK = mi.example_workspace("asia").observe({"smoke": {"yes": 0.8, "no": 0.1}})
ASKED = WORK.question
OTHER_VALUES = {
    "network": with_entry(ASKED.network, "smoke", {}, "yes", 0.3),
    "evidence": {**ASKED.evidence, "smoke": {"yes": 0.8, "no": 0.2}},
    "hypothesis": ("lung",),
    "unobservable": frozenset(),
    "stakes": {"bronc": {"yes": 2.0}},
    "criterion": Criterion.of(epsilon=3),
    "interventions": {"tub": "yes"},
    "deciding": True,
    "choices": ("smoke",),
    "goal": {"dysp": {"no": 1.0}},
}


@pytest.mark.parametrize("name", [part.name for part in fields(Question)])
def test_every_field_is_in_the_key_unless_it_is_left_out_by_name(name):
    other = replace(ASKED, **{name: OTHER_VALUES[name]})
    assert other != ASKED and other.key() != ASKED.key()
    assert other.key(without=[name]) == ASKED.key(without=[name])


def test_equal_questions_are_one_key_of_a_dictionary():
    reordered = ASKED.clear_evidence().observe(dict(reversed(ASKED.evidence.items())))
    assert len({ASKED, reordered}) == 1


def test_moving_a_card_keeps_the_key():
    moved = replace(ASKED, network=arranged(ASKED.network))
    assert moved != ASKED and moved.key() == ASKED.key()


def test_the_question_of_a_workspace_holds_none_of_its_notes_and_follows_its_settings():
    private = named_cases.with_report_text(named_cases.save_case(WORK, "Bed 4"), "A name", "A history")
    assert private.question == ASKED and "A name" not in repr(private.question)
    assert WORK.with_tolerance(0.25).question.criterion == Criterion.of(epsilon=0.25)
