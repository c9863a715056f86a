"""A plan's sentences and its tree claim what was computed, and no more."""

import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.present.answer.voices import voice
from tests.continuous_oracle import choice, normal, switched
from tests.oracle import Brute, network_of
from tests.reading import starred

# A positive `screen` is worth confirming, and after a negative one nothing can change the answer.
CLINIC = network_of(
    h=("", [0.8, 0.2]), screen=("h", [[0.7, 0.3], [0.02, 0.98]]), confirm=("h", [[0.9, 0.1], [0.2, 0.8]])
)
EX = mi.explain(CLINIC, {}, "h")


def lines(plan):
    return [*plan.lead(), *plan.outline()]


def lead(ex, *candidates, **terms):
    return list(map(starred, voice(ex).plan(ex.plan(*candidates, **terms)).lead()))


def test_the_lead_says_what_comes_first_when_to_stop_the_effort_and_the_benefit():
    right = Brute(CLINIC, {}, ["h"]).table(["h", "screen", "confirm"]).max(axis=0).sum()
    assert lead(EX, costs={"screen": 1, "confirm": 10}, wrong=1000) == [
        "Observe *screen* first.",
        "Stop if it shows *s0*. Otherwise go on with *confirm*.",
        "It takes 1.4 tests on average, and at most 2, at a mean cost of 5.36. "
        f"The chance of being right rises from 80.0% to {right:.1%}.",
        "A wrong answer is taken to cost 1,000. No plan of up to 3 tests does better.",
    ]


def test_a_test_that_costs_too_much_is_not_called_useless():
    assert lead(EX, costs={"screen": 40, "confirm": 40}) == [
        "Stop here: no plan of up to 3 tests is worth what it costs.",
        "A wrong answer is taken to cost 1.",
    ]
    assert lead(EX, ["screen"], max_tests=1) == ["Stop here: no single test would improve on the answer."]


def test_a_search_that_has_not_ended_claims_no_proof():
    for plan in list(EX.planning())[:-1]:
        said = " ".join(voice(EX).plan(plan).lead())
        assert "the search has not ended" in said and "does better" not in said and "Stop here" not in said


def test_a_search_that_has_not_ended_says_how_far_it_went():
    said = {plan.searched: voice(EX).plan(plan).lead() for plan in reversed(list(EX.planning()))}
    assert said[0][0] == "The search has not yet chosen a test." and "not yet tried every single test" in said[0][-1]
    assert "as far as 1 test of the 3 allowed" in said[1][-1] and "as far as 2 tests of the 3" in said[2][-1]


def test_the_effort_is_an_estimate_only_once_a_test_follows_a_reading():
    readings = [switched(name, "h", [0, 2], [1, 1]) for name in "xy"]
    ex, costs = mi.explain(mi.Network([choice("h", [0.5, 0.5]), *readings]), {}, "h"), {"x": 1, "y": 1}
    assert lead(ex, ["x"], costs=costs, wrong=100)[2].startswith("It takes 1 test, at a mean cost of 1. ")
    said = lead(ex, costs=costs, wrong=100)[2]
    assert said.startswith("It takes an estimated 1.") and "at a mean cost of an estimated 1." in said
    assert "about 1." in repr(ex.plan(costs=costs, wrong=100))


def test_screening_is_told_by_the_mistakes_that_it_saves():
    ex = mi.explain(mi.Network([choice("h", [0.9997, 0.0003]), switched("x", "h", [0, 5], [1, 1])]), {}, "h")
    *said, positive = lines(voice(ex).plan(ex.plan()))
    assert re.search(r"an estimated 7[345]\.\d% fewer mistakes", said[2]) and "(an estimated <0.1%)" in positive


def test_measurements_say_how_their_costs_were_weighed():
    ex = mi.explain(mi.Network([normal("h"), normal("a", h=1), normal("b", h=1)]), {}, "h")
    price = "The answer’s present uncertainty is taken to cost {}, and that falls in step with its variance."
    terms = {"costs": {"a": 4, "b": 1}, "wrong": 30}
    said = lead(ex, **terms)
    assert said[0] == "Measure *a* and *b*."
    assert said[2:] == ["It costs 5, or 15 with the uncertainty that is left.", price.format(30)]
    assert [figure for *_, figure in voice(ex).plan(ex.plan(**terms)).budgets()[1]] == ["30", "16", "15"]
    said = lead(ex, costs=terms["costs"])
    assert (said[0], said[-1]) == ("No set of up to 3 measurements is worth what it costs.", price.format(1))


def test_measurements_that_were_not_tried_are_not_called_useless():
    ex = mi.explain(mi.Network([normal("h"), normal("a", h=1)]), {}, "h")
    assert lead(ex, max_tests=0) == ["Stop here: the tests are used up."]
    assert lead(ex, seconds=0)[0] == "The search has not yet chosen a measurement."


def test_a_plan_with_a_cut_measurement_marks_its_estimates():
    case = mi.example_workspace("pump")
    ex = mi.explain(case.network, case.evidence, case.hypothesis)
    plan = ex.plan(["flow"])
    *said, branch = lines(voice(ex).plan(plan))
    assert "to an estimated" in said[2] and "not proved best, since a measured value is cut" in said[3]
    assert "L/min" in branch and branch.count("≈") == 2
    assert voice(ex).plan(plan).budgets()[1][1][::2] == ("Up to 1 test (best found)", f"≈{plan.right:.1%}")


def test_with_stakes_the_benefit_is_the_loss_that_is_saved():
    ex = mi.explain(CLINIC, {}, "h", stakes={"h": {"s1": 9}})
    weighted = Brute(CLINIC, {}, ["h"]).table(["h", "screen"]) * np.array([[1], [9]])
    assert f"Mistakes then cost {1 - weighted.min(axis=0).sum() / 0.8:.1%} less" in lead(ex, ["screen"])[2]


def test_what_more_tests_buy_is_shown_in_the_measure_that_the_plan_is_chosen_by():
    assert voice(EX).plan(EX.plan()).budgets()[0] == "Chance of being right"
    measure, bars = voice(EX).plan(EX.plan(max_tests=1, costs={"screen": 1, "confirm": 10}, wrong=1000)).budgets()
    assert "cost" in measure and [figure for *_, figure in bars] == ["200", "130"]


def test_a_continuous_answer_gets_measurements_by_the_spread_that_they_leave():
    ex = mi.explain(mi.example("river"), {"air": 25.0}, "water")
    after = mi.explain(ex.network, {"air": 25.0, "oxygen": 9.0}, "water").std["water"]
    assert lead(ex, ["oxygen"]) == [
        "Measure *Dissolved oxygen*.",
        f"The answer has a give-or-take of 2 °C now, and that leaves a give-or-take of {after:.3g} °C.",
    ]


def test_each_outcome_of_the_tree_enters_its_whole_path_and_leads_to_the_answer_shown():
    tree = BeautifulSoup(voice(EX).plan(EX.plan()).tree(clickable=True), "html.parser")
    endings = tree.select(".mi-end")
    assert len(endings) == 3
    for ending in endings:
        there = mi.explain(CLINIC, json.loads(ending.parent.button["data-action"])["findings"], "h")
        assert ending.get_text() == f"h: {there.assignment['h']} right in {there.probability:.1%}"


def test_names_in_the_tree_stay_text():
    odd = '"><img src=x>'
    network = mi.Network(replace(node, label=odd, state_labels=(odd, f"{odd}2")) for node in CLINIC)
    ex = mi.explain(network, {}, "h")
    tree = BeautifulSoup(voice(ex).plan(ex.plan()).tree(clickable=True), "html.parser")
    assert not tree.select("img") and tree.button.get_text() == odd


def test_single_tests_are_ranked_by_gain_and_then_by_information():
    table = pd.DataFrame(voice(EX).plan(EX.plan()).single_tests(finish(EX.single_tests()), {"screen": 2}))
    joint = Brute(CLINIC, {}, ["h"]).table(["h", "screen"])
    bits = (joint * np.log2(joint / np.outer(joint.sum(1), joint.sum(0)))).sum()
    assert table.iloc[0].tolist()[::2] == ["confirm", "8.0%", "0"]
    assert table.iloc[1].tolist() == ["screen", "55.0% to 99.3%", "0%", pytest.approx(bits), "2"]


def test_an_estimated_bound_is_marked_in_words():
    ex = mi.explain(mi.Network([choice("h", [0.9997, 0.0003]), switched("x", "h", [0, 5], [1, 1])]), {}, "h")
    plan = voice(ex).plan(ex.plan())
    (record,) = plan.single_tests(finish(ex.single_tests()), {})
    assert record["Gain"] == "an estimated <0.1%"
    assert "right in an estimated &gt;99.9%" in plan.tree()
