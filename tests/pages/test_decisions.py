"""The pages, asked what to do."""

from dataclasses import replace

import pytest

import mapind_core as mi
from tests.pages.app import Page
from tests.pages.controls import control
from tests.present.test_decisions import PILL, hiring, party


def deciding(network):
    return mi.Workspace(network, deciding=True)


@pytest.mark.parametrize("name", ["explain", "subsets", "plan", "sensitivity"])
@pytest.mark.parametrize(("network", "best"), [(party(), "party: outside (70.0 €)"), (hiring(), "band: hire (97.9 €)")])
def test_every_page_of_the_question_serves_a_decision(name, network, best):
    page = Page(name, deciding(network))
    assert best in page.text and not page.texts(".mi-error")
    assert "being right" not in page.text and "most probable" not in page.text.lower()


def test_a_model_without_utilities_is_led_to_a_choice_and_then_to_a_goal():
    page = Page("explain", mi.Workspace(PILL).with_hypothesis(["ill"]))
    control(page, "question").set_value(True)
    assert "What is yours to choose?" in page.run().text
    control(page, "choose").select("pill")
    assert "What is your goal?" in page.run().text
    control(page, "goal-node").select("well")
    control(page.run(), "goal-way").set_value("Make a state unlikely")
    control(page.run(), "goal-state").select("no")
    assert "pill: yes (60.0% chance of well: yes)" in page.run().text
    assert "That takes the arcs as causal." in page.text
    control(page, "question").set_value(False)
    assert page.run().texts(".mi-headline")[0].startswith("ill: yes") and page.workspace.goal == {"well": {"yes": 1}}


def test_worths_can_be_typed_for_each_state():
    page = Page("explain", deciding(PILL).with_choices(["pill"]).with_goal({"well": {"yes": 10}}))
    control(page, "goal-node").select("pill")
    control(page.run(), "goal-way").set_value("Give each state a worth")
    control(page.run(), "worth-1").input("-1,5")
    assert page.run().workspace.goal == {"well": {"yes": 10}, "pill": {"yes": -1.5}}
    assert page.texts(".mi-headline")[0] == "pill: no (5.000)."


def test_a_finding_that_hangs_on_the_choice_can_be_taken_back_in_one_click():
    page = Page("explain", deciding(party()).observe({"guests": "dry", "forecast": "sun"}))
    assert "guests cannot be seen before you choose." in page.text
    assert page.press("Retract that finding").workspace.evidence == {"forecast": "sun"}
    assert "party: outside (94.9 €)" in page.text


def test_making_a_choice_moves_on_to_the_next_and_then_says_that_none_is_left():
    first_made = deciding(hiring()).observe({"band": "hire"})
    assert Page("explain", first_made).texts(".mi-headline")[0].startswith("party: outside")
    assert "Every choice has been made." in Page("explain", first_made.observe({"party": "inside"})).text


def test_the_sidebar_sets_a_node_and_the_page_gives_both_figures():
    page = Page("explain", mi.Workspace(PILL).with_hypothesis(["well"]))
    control(page, "evidence-node").select("pill")
    control(page.run(), "evidence-set").check()
    control(page.run(), "evidence-of-pill").select("yes")
    assert (page.run().workspace.evidence, page.workspace.interventions) == ({}, {"pill": "yes"})
    assert page.texts(".mi-headline")[0] == "well: yes (60.0%)." and "would say: well: no (64.0%)" in page.text
    assert page.press("Clear evidence").workspace.interventions == {}


@pytest.mark.parametrize("name", ["explain", "subsets", "plan", "sensitivity"])
def test_every_page_with_a_result_says_what_an_intervention_assumes(name):
    asked = mi.Workspace(PILL).with_hypothesis(["well"])
    assert "takes the arcs as causal" in Page(name, asked.intervene({"pill": "yes"})).text
    assert "causal" not in Page(name, asked.observe({"pill": "yes"})).text


def test_a_decisions_plan_ignores_the_cost_of_a_wrong_answer_that_an_explanation_was_given():
    workspace = replace(deciding(party()), costs={"forecast": 5, "weather": 50})
    page = Page("plan", replace(workspace, settings=replace(workspace.settings, wrong=1000)))
    assert "Observe forecast first." in page.text and "rises from 70.0 € to 72.9 €" in page.text
    assert page.texts(".mi-table tr")[1:] == ["weather 15.0 € 50.0 € no", "forecast 7.90 € 5.00 € yes"]
