"""`mapind decide`, and decisions and interventions under the other commands."""

import json
from pathlib import Path

import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.session.named_cases import with_report_text

ASIA, BRIDGE = mi.example("asia"), mi.example("bridge")
GOAL = {"dysp": {"no": 100}, "bronc": {"no": -60}}
SAVED = mi.Workspace(ASIA, {"xray": "no"}, ("smoke",), interventions={"lung": "yes"})
DECIDING = SAVED.with_deciding(True).with_choices(["bronc"]).with_goal(GOAL)


def test_the_json_has_the_options_the_rules_and_the_plans_value(mapind):
    words = "decide", "bridge", "-e", "stains=yes", "--do", "salt=heavy", "-c", "traffic", "--cost", "traffic=10"
    found = json.loads(mapind(*words, "--json").out)
    decision = mi.decide(BRIDGE, {"stains": "yes"}, do={"salt": "heavy"})
    assert (found["evidence"], found["interventions"], found["goal"]) == ({"stains": "yes"}, {"salt": "heavy"}, {})
    assert [(each["assignment"], each["value"]) for each in found["options"]] == decision.options
    assert found["value"] == decision.value and list(found["policies"]) == ["repair"]
    assert found["plan"]["value"] == pytest.approx(decision.plan(["traffic"], costs={"traffic": 10}).value)


def test_findings_choices_and_interventions_are_printed_apart(mapind):
    ran = mapind(
        "decide", "bridge", "-e", "stains=yes", "inspect=skip it", "--do", "cables=sound", "--report", "r.html"
    )
    evidence, choices, *rest = ran.out.splitlines()
    assert "Rust stains" in evidence and "Inspect" in choices and "Cables" not in evidence + choices
    assert any(line.startswith("Best option") and "leave it" in line for line in rest)
    assert "Cables: sound" in ran.out and "causal" in ran.out and "leave it" in Path("r.html").read_text("utf-8")


def test_to_set_a_node_is_not_to_see_it(mapind):
    seen, done = (
        json.loads(mapind("explain", "asia", how, "bronc=yes", "-H", "smoke", "--json").out) for how in ("-e", "--do")
    )
    assert (seen["probability"], done["probability"]) == pytest.approx((2 / 3, 0.5))
    assert "interventions" not in seen and (done["evidence"], done["interventions"]) == ({}, {"bronc": "yes"})


def test_a_goal_has_worths_or_is_one_state(mapind):
    for words, goal in [(["dysp=no:100", "bronc=no:-60"], GOAL), (["dysp=no"], {"dysp": {"no": 1}})]:
        found = json.loads(mapind("decide", "asia", "--choice", "bronc", "--goal", *words, "--json").out)
        assert found["goal"] == goal and found["value"] == mi.decide(ASIA, {}, "bronc", goal).value


def test_a_saved_decision_under_each_command(mapind):
    mi.save_workspace(with_report_text(DECIDING, "Treat Ada?", ""), "ada.mapind.json")
    decided = json.loads(mapind("decide", "ada.mapind.json", "--json", "--report", "decided.html").out)
    assert decided["value"] == mi.decide(ASIA, {"xray": "no"}, "bronc", GOAL, {"lung": "yes"}).value
    explained = json.loads(mapind("explain", "ada.mapind.json", "--json", "--report", "explained.html").out)
    assert explained["hypothesis"] == ["smoke"] and explained["interventions"] == {"lung": "yes"}
    assert ["Treat Ada?" in Path(f"{name}.html").read_text("utf-8") for name in ("decided", "explained")] == [1, 0]
    assert json.loads(mapind("decide", "ada.mapind.json", "-e", "asia=yes", "--json").out)["interventions"] == {}

    Path("rows.csv").write_text("asia,tub\nyes,no\n")
    ran = mapind("cases", "ada.mapind.json", "rows.csv", "-o", "out.csv")
    wanted = mi.decide(ASIA, {"asia": "yes", "tub": "no"}, "bronc", GOAL, {"lung": "yes"}).value
    assert pd.read_csv("out.csv").value[0] == pytest.approx(wanted) and "Set in every row" in ran.err
    mapind("cases", "ada.mapind.json", "rows.csv", "-o", "out.csv", "-H", "lung", "--do", "smoke=yes")
    assert pd.read_csv("out.csv")["P(lung=yes)"][0] == pytest.approx(0.1)


def test_a_diagram_decides_its_table_by_default(mapind):
    Path("rows.csv").write_text("stains,closure\nyes,no\nno,yes\n")
    ran = mapind("cases", "bridge", "rows.csv", "-o", "out.csv")
    wanted = [mi.decide(BRIDGE, {"stains": state}).value for state in ("yes", "no")]
    assert list(pd.read_csv("out.csv").value) == pytest.approx(wanted)
    assert "'closure'" in ran.err and "the best option is" in ran.out


def test_a_diagram_that_names_a_target_has_its_table_explained(mapind):
    mi.save(mi.Workspace(BRIDGE, hypothesis=("cables",)), "bridge.xdsl")
    Path("rows.csv").write_text("stains,inspect,repair\nyes,skip it,leave it\n")
    assert mapind("cases", "bridge.xdsl", "rows.csv", "-o", "out.csv").status == 0
    assert {"cables", "probability"} <= set(pd.read_csv("out.csv"))


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("explain bridge", "mapind decide"),
        ("decide asia", "--choice"),
        ("decide asia --choice bronc", "--goal"),
        ("decide asia --choice bronc --goal dysp", "node=state:worth"),
        ("decide asia --choice bronc --goal dysp=no:much", "much"),
        ("decide asia --choice bronc --goal dysp=no|yes", "one state"),
        ("decide asia --choice bronc --goal dysp=no:1 dysp=no:2", "two worths"),
        ("decide bridge -e closure=yes", "cannot be seen before"),
        ("decide bridge -e salt=heavy --do salt=heavy", "both seen and set"),
        ("explain asia -H lung --do smoke=yes|no", "one state"),
        ("cases asia rows.csv -o out.csv -H lung --choice bronc", "cannot go with a decision"),
    ],
)
def test_a_mistake_is_one_line(mapind, words, advice):
    ran = mapind(*words.split())
    assert ran.status == 1 and advice in ran.err and ran.err.count("\n") == 1
