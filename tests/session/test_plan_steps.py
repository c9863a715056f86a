from dataclasses import replace

import mapind_core as mi
from mapind_core.session import editing, named_cases, plan_steps

START = mi.example_workspace("asia").with_observable(["xray", "smoke", "tub"])
BEGUN = plan_steps.follow(START, {"xray": "yes"})


def entered(workspace, findings, ordered=()):
    return plan_steps.counted(workspace, workspace.observe(findings), ordered)


def test_a_test_done_is_taken_off_the_plan_for_as_long_as_its_finding_stands():
    assert (START.plan_terms["max_tests"], BEGUN.plan_terms["max_tests"]) == (3, 2)
    assert BEGUN.retract(["xray"]) == START
    assert BEGUN.clear_evidence().tests_done == BEGUN.with_hypothesis(["lung"]).tests_done == ()
    assert plan_steps.start_afresh(BEGUN) == START.observe({"xray": "yes"})


def test_the_result_of_an_ordered_test_begins_the_plan_wherever_it_is_entered():
    assert entered(START, {"xray": "yes"}, ordered=["xray"]) == BEGUN
    assert entered(START, {"smoke": "yes"}, ordered=["xray"]).tests_done == ()


def test_once_the_plan_has_begun_every_new_result_is_a_step():
    assert entered(BEGUN, {"smoke": "no"}).tests_done == ("xray", "smoke")
    for no_new_result in ({"xray": "no"}, {"asia": "no"}, {"smoke": {"yes": 0.8, "no": 0.1}}):
        assert entered(BEGUN, no_new_result).tests_done == ("xray",)


def test_opening_a_case_is_no_step_and_brings_back_its_own():
    kept = named_cases.save_case(BEGUN, "A")
    kept = named_cases.save_case(named_cases.new_case(kept).observe({**BEGUN.evidence, "smoke": "no"}), "B")
    at_a = named_cases.switch_case(kept, "A")
    assert at_a.tests_done == ("xray",)
    assert plan_steps.counted(at_a, named_cases.switch_case(at_a, "B"), ["smoke"]).tests_done == ()


def test_the_steps_and_the_measured_set_follow_a_rename_and_are_saved(tmp_path):
    chosen = named_cases.save_case(BEGUN.with_measured(["xray", "smoke"]), "A")
    renamed = editing.rename_node(chosen, "xray", "scan")
    assert (renamed.tests_done, renamed.case_tests, renamed.measured) == (
        ("scan",),
        {"A": ("scan",)},
        ("scan", "smoke"),
    )
    for workspace in (renamed, replace(renamed, measured=())):
        mi.save_workspace(workspace, tmp_path / "work.json")
        assert mi.load_workspace(tmp_path / "work.json") == workspace
