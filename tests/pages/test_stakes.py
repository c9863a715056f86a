"""Stakes, from the sidebar to every place that shows an answer."""

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.cli import main
from mapind_core.network.edits import states
from mapind_core.present.answer.voices import voice
from mapind_core.present.network import edits
from mapind_core.present.sensitivity import rough, tipping, what_ifs
from mapind_core.present.taxonomy.kinds import METHODS
from mapind_core.session import editing, stakes
from mapind_core.session.stakes import state_to_act_on
from tests.oracle import network_of
from tests.pages.app import Page
from tests.pages.controls import control
from tests.reading import seen, sheets, starred

SIGNS = {"sex": "male", "age": "age65_100", **dict.fromkeys(["ascites", "spleen", "edema", "alcoholism"], "present")}
LIVER = mi.Workspace(mi.example("hepar2")).with_hypothesis(["carcinoma"]).observe(SIGNS)
LIVER = LIVER.with_observable(["inr", "platelet", "bleeding", "ama"])
TEN = {"carcinoma": {"present": 9.0}}
DECISION = "Treat as Carcinoma: present (20.7%, above your 10%)."


def test_a_stable_verdict_gives_its_range_shows_how_far_each_test_moves_it_and_offers_the_stakes():
    page = Page("explain", LIVER.with_observable(["inr"]))
    assert "stays between 71.1% and 91.3%" in page.text and "How far it could move" in page.text
    assert "71.1%–91.3%" in page.texts(".mi-heatmap")[0].replace(" ", "")
    page.press("Set the stakes")
    control(page, f"stake-{b'carcinoma'.hex()}-from").set_value("10")
    assert page.run().workspace.stakes == TEN
    assert DECISION in page.text and "most probable explanation is Carcinoma: absent (79.3%)" in page.text
    assert "Checking INR would change the decision in 2.8% of cases." in page.text and "Set the stakes" not in page.text


def test_the_hidden_causes_prove_stable_what_is_too_large_to_tabulate():
    asked = mi.example_workspace("hepar2").clear_evidence().with_hypothesis(["carcinoma"]).observe(SIGNS)
    ex = mi.explain(asked.network, SIGNS, "carcinoma")
    assert ex.stability(asked.candidates, standard_error=0.05).independent is None
    survey = mi.survey(ex, asked.candidates)
    absent = asked.network["carcinoma"].table[..., 1]
    assert survey.verdict.tone == "stable" and survey.verdict.range == pytest.approx((absent.min(), absent.max()))
    assert all(absent.min() <= low <= high <= absent.max() for low, high in survey.spans.values())
    staked = mi.explain(
        asked.network, SIGNS, "carcinoma", stakes={"carcinoma": {"present": 1.8}}
    )  # A cause can now tip it.
    assert mi.survey(staked, asked.candidates).verdict.tone != "stable"


def test_the_candidates_that_move_a_stable_answer_most_come_first():
    survey = mi.survey(mi.explain(LIVER.network, SIGNS, "carcinoma"), ["ama", "inr", "fat"])
    widths = [survey.spans[name,][1] - survey.spans[name,][0] for name in survey.leading(3)]
    assert survey.shows_spans and survey.leading(1) == ["inr"] and widths == sorted(widths, reverse=True)


def test_every_page_the_report_the_command_a_table_and_the_saved_file_obey_them(tmp_path, capsys):
    staked = LIVER.with_stakes(TEN)
    mi.save_workspace(staked, path := tmp_path / "liver.json")
    assert mi.load_workspace(path) == staked
    ex = mi.explain(staked.network, SIGNS, "carcinoma", stakes=TEN)
    assert DECISION in sheets(mi.report(ex, candidates=staked.candidates))[0]
    main(["explain", str(path)])
    main(
        [
            "explain",
            "hepar2",
            "-e",
            *map("=".join, SIGNS.items()),
            "-H",
            "carcinoma",
            "--stake",
            "carcinoma=present:9",
            "-c",
            "inr",
        ]
    )
    assert capsys.readouterr().out.replace('"', "").count(DECISION) == 2
    table = pd.DataFrame([SIGNS])
    row = mi.run_cases(staked.network, table, "carcinoma", staked.candidates, stakes=TEN).to_frame().iloc[0]
    assert (row.carcinoma, row.verdict, round(row.probability, 3)) == ("present", "fragile", 0.207)
    table.to_csv(tmp_path / "in.csv", index=False)
    main(["cases", str(path), str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.csv")])
    assert pd.read_csv(tmp_path / "out.csv").carcinoma[0] == "present"
    page = Page("subsets", staked)
    assert DECISION in page.text and "would change the decision" in page.text
    for method in METHODS:
        assert not page.go("taxonomy", method=method).texts(".mi-notice"), method
    assert "Carcinoma: absent (79.3%)" in page.go("taxonomy", method="map").text


@pytest.mark.parametrize(
    ("prior", "weights", "said"),
    [
        ([0.95, 0.05], {"s1": 9}, "Treat as *h: s0* (*s1* has 5.0%, below your 10%)."),
        ([0.9, 0.1], {"s1": 9}, "Treat as *h: s0* (*s1* has 10.0%, at your 10%)."),
        ([0.3, 0.7], {"s1": 0.25}, "Treat as *h: s0* (*s1* has 70.0%, below your 80%)."),
        ([0.7, 0.3], {"s0": 2, "s1": 6}, "Treat as *h: s1* (30.0%, above your 25%)."),
        ([0.6, 0.3, 0.1], {"s2": 9}, "Act on *h: s2* (a chance of 10.0%)."),
    ],
)
def test_the_decision_is_worded_against_the_users_own_threshold(prior, weights, said):
    assert starred(voice(mi.explain(network_of(h=("", prior)), {}, "h", stakes={"h": weights})).answer()) == said


@pytest.mark.parametrize("typed", ["10", "10%", " 10,0 % ", "1/10"])
def test_a_threshold_is_read_as_people_type_it(typed):
    assert stakes.with_typed_threshold(LIVER, "carcinoma", "present", typed).stakes == TEN


@pytest.mark.parametrize("typed", ["0.1", "0", "100", "-5", "ten"])
def test_a_threshold_that_is_unclear_or_impossible_is_refused(typed):
    with pytest.raises(mi.MapindError):
        stakes.with_typed_threshold(LIVER, "carcinoma", "present", typed)


def test_stakes_follow_edits_and_leave_with_their_node():
    asked = mi.Workspace(network_of(h=("", [0.6, 0.3, 0.1]))).with_hypothesis(["h"]).with_stakes({"h": {"s2": 9}})
    assert editing.rename_node(editing.rename_state(asked, "h", "s2", "bad"), "h", "g").stakes == {"g": {"bad": 9}}
    assert editing.apply(asked, states.remove_state, "h", "s2").stakes == asked.with_hypothesis([]).stakes == {}
    losses = editing.losses(asked, editing.apply(asked, states.remove_state, "h", "s2"))
    assert seen(edits.state_removed(asked.network, "h", "s2", losses)).endswith("The stakes of h lost a state.")


def test_the_threshold_starts_on_the_same_state_whatever_the_answer():
    asia = mi.example_workspace("asia").clear_evidence().with_hypothesis(["bronc"])
    for findings, answer in [({"dysp": "yes"}, "yes"), ({"dysp": "no"}, "no")]:
        assert mi.explain(asia.network, findings, "bronc").assignment == {"bronc": answer}
        assert state_to_act_on(asia.observe(findings), "bronc") == "yes"
    assert state_to_act_on(LIVER, "carcinoma") == "present"


@pytest.mark.parametrize(("stake", "level"), [(4, 0.8), (19, 0.05)])
def test_each_chart_of_the_answers_probability_marks_where_the_decision_turns(stake, level):
    ex = mi.explain(mi.example("asia"), {"smoke": "yes"}, "lung", stakes={"lung": {"yes": stake}})  # It has 10%.
    words, point = voice(ex), ex.tipping_points()[0]
    for figure in (what_ifs.cases(words, []), rough.probability_range(words, ex.under_doubt(standard_error=0.05))):
        assert figure.layout.shapes[-1].x0 == pytest.approx(level)
        assert f"Your threshold: {100 // (stake + 1)}% for yes" in figure.layout.shapes[-1].name
    trial = tipping.trial(words, ex.curve(point))
    at_the_tip = np.interp(point.tips_at, trial["values"], trial["answers"][0]["heights"])
    assert trial["level"]["height"] == pytest.approx(at_the_tip, abs=1e-3)
    assert not what_ifs.cases(voice(ex.plain), []).layout.shapes


def test_a_plan_with_stakes_speaks_of_the_decision_throughout():
    ex = mi.explain(mi.example("asia"), {}, "lung", stakes={"lung": {"yes": 9}})
    for cost in (0.01, 5):
        said = " ".join(voice(ex).plan(ex.plan(["xray"], costs={"xray": cost})).lead())
        assert "wrong decision" in said and "answer" not in said
