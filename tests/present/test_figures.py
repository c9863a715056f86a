"""Figures that a sentence contrasts can be told apart, and those that were sampled say so."""

import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.base import marks
from mapind_core.data.cases.answers import FRAGILE, NOT_KNOWN
from mapind_core.data.cases.table_run import TableRun
from mapind_core.data.cases.tally import Tally
from mapind_core.data.judging.judgement import Basis
from mapind_core.explanation.taxonomy.decision import decision_curve
from mapind_core.present import pictures, sentences
from mapind_core.present.answer.voices import voice
from mapind_core.present.cases import needs, tallies
from mapind_core.present.sensitivity import tipping
from mapind_core.present.shift import shift_curves, shift_sentences
from mapind_core.present.taxonomy import case_sentences, taxonomy_figures
from mapind_core.question import Question
from tests.oracle import network_of
from tests.reading import texts

PUMP = mi.example("pump")


@pytest.mark.parametrize(
    ("first", "second", "shown"),
    [
        (0.25, 0.5, ("25.0%", "50.0%")),
        (0.25, 0.25, ("25.0%", "25.0%")),
        (0.5001, 0.4999, ("50.01%", "49.99%")),
        (0.9996, 0.999999, ("99.9600%", "99.9999%")),
        (0.0001, 0.0003, ("0.01%", "0.03%")),
        (1e-20, 3e-20, ("1e-18%", "3e-18%")),
    ],
)
def test_two_chances_get_the_decimals_that_tell_them_apart(first, second, shown):
    assert sentences.apart(first, second) == shown


def test_two_numbers_do_too():
    low, high = map(float, sentences.numbers_apart(0.29161, 0.29174))
    assert (low, high) == pytest.approx((0.29161, 0.29174), abs=1e-5)


def test_a_chance_is_told_apart_from_a_threshold():
    network = network_of(h=("", [0.0999, 0.9001]), t=("h", [[0.9, 0.1], [0.2, 0.8]]))
    rare = network["h"].states[0]
    assert "9.99%, below your 10%" in voice(mi.explain(network, {}, "h", stakes={"h": {rare: 9}})).answer()
    plain = mi.explain(network, {}, "h")
    said = case_sentences.same_decision(voice(plain), ["t"], {"h": rare}, decision_curve(plain, "t", {"h": rare}), 10)
    assert said[-1] == "We are 9.99% sure now, so we would not act today."


def test_a_tie_is_not_told_as_two_equal_numbers():
    tied = mi.explain(network_of(h=("", [0.5, 0.5])), {}, "h")
    assert texts(tipping.lines(voice(tied), tied.tipping_points()[:1]), ".mi-tip") == ["tips just below that"]
    assert voice(tied).one_number(tied.tipping_points()).told().headline.endswith("slightly below the model's 50%.")


def test_no_headline_counts_at_least_none():
    counts = Tally(TableRun(Question(PUMP, hypothesis=("fault",)), hidden=("flow",)), Basis())
    counts.groups[NOT_KNOWN] = 1
    assert (
        tallies.headline(counts)
        == "It is not settled whether more observations could change the answer in the one case."
    )
    counts.needs.cases[NOT_KNOWN, False] = 2
    assert marks.plain(needs.headline(counts)).endswith("Flow could change the answer in any of the 2 cases.")
    counts.groups[FRAGILE] = 1
    assert tallies.headline(counts).startswith("In at least 1 of 2 cases")


@pytest.mark.parametrize("epsilon", [None, 1000])
def test_a_sampled_shift_is_marked_in_its_headlines_and_pictures(epsilon):
    explanation = mi.explain(PUMP, {"vibration": 5.5}, "temperature")
    profile = explanation.profile(shift := explanation.shift(["room"], epsilon=epsilon))
    said = (
        shift_sentences.conclusion(PUMP, profile),
        shift_sentences.verdict(shift)[1],
        pictures.measuring(PUMP, profile),
    )
    assert not shift.exact and all("estimate" in line.replace("best estimate", "") for line in said)
    assert shift_curves.strength(PUMP, profile).layout.yaxis.title.text == "Estimated ε-strength"


def test_sampled_figures_of_the_taxonomy_and_of_cases_are_marked():
    explanation = mi.explain(PUMP, {"vibration": 5.5}, "fault")
    for node, sampled in ("flow", True), ("rattle", False):
        curve = decision_curve(explanation, node, explanation.assignment)
        lines = taxonomy_figures.same_decision(curve, 80, explanation.stability(node)).data[:2]
        cases = mi.run_cases(PUMP, pd.DataFrame({"vibration": [5.5]}), "fault", [node])
        titles = mi.case_plot(cases).layout.yaxis.title.text, mi.heatmap(cases).layout.xaxis.title.text or ""
        assert ["estimate" in words for words in (*(line.name for line in lines), *titles)] == [sampled] * 4
