"""A reader sees a state's label, wherever the state is named."""

import math
from dataclasses import replace

import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.explanation.dossier import Dossier
from mapind_core.present import summary
from mapind_core.present.answer.voices import voice
from mapind_core.present.cases import case_tables
from mapind_core.present.network.intervals import fell_in
from mapind_core.present.taxonomy.kinds import METHODS
from tests.continuous_oracle import switched
from tests.oracle import network_of
from tests.pages.app import Page
from tests.reading import starred

_SIGN, _WEAK = [[0.8, 0.2], [0.1, 0.9]], [[0.6, 0.4], [0.4, 0.6]]
_PLAIN = network_of(ill=("", [0.6, 0.4]), esr=("ill", _SIGN), sign=("ill", _SIGN), seen=("ill", _WEAK))
_WORDS = {"ill": ("healthy", "sick"), "sign": ("calm", "sore"), "seen": ("pale", "flushed")}
CLINIC = mi.Network(
    [
        *(replace(node, state_labels=_WORDS[node.name]) for node in _PLAIN if node.name in _WORDS),
        replace(_PLAIN["esr"], edges=(0, 15, math.inf)),
        switched("fever", "ill", [37, 39], [1, 1]),
    ]
)
ASKED = mi.Workspace(CLINIC).with_hypothesis(["ill"]).observe({"seen": "pale"}).with_observable(["esr", "sign"])


def unlabelled(text):
    return [state for state in ("s0", "s1") if state in text]


def test_the_command_and_the_report_use_labels_and_intervals():
    ex = mi.explain(CLINIC, {"seen": {"s0": 0.7, "s1": 0.2}}, "ill")
    tests = ["esr", "sign"]
    said = " ".join(summary.lines(voice(ex), Dossier(ex, mi.survey(ex, tests), ex.plan(tests), mi.sensitivity(ex))))
    html = mi.report(ex, candidates=["esr", "sign"])
    assert "esr: 15 or more" in said and "ill: sick" in said and "pale: 0.7" in said
    assert not unlabelled(said) and not unlabelled(html[html.index("<body") : html.index("<script")])


@pytest.mark.parametrize("hypothesis", ["ill", "fever"])
def test_no_page_shows_a_states_identifier(hypothesis):
    page = Page("explain", ASKED.with_hypothesis([hypothesis]))
    assert [state["title"] for card in page.canvas()["nodes"] if card["id"] == "esr" for state in card["states"]] == [
        "0 to 15",
        "15 or more",
    ]
    places = [("explain", {}), ("subsets", {}), ("shift", {}), *(("taxonomy", {"method": name}) for name in METHODS)]
    for name, query in places:
        page.go(name, **query)
        figures = " ".join(page.figures)
        boxes = " ".join(option for box in page.app.main.selectbox for option in box.options)
        assert not unlabelled(page.text + boxes) and '"s0' not in figures and "s1" not in figures.split(), (name, query)


def test_a_refusal_and_a_table_of_cases_on_screen_use_labels():
    cases = mi.run_cases(CLINIC, pd.DataFrame({"esr": [12, 40]}), "ill", ["sign"])
    assert cases.to_frame().ill.tolist() == ["s0", "s1"]
    shown = case_tables.every_case(cases, 5).frame
    assert shown.ill.tolist() == ["healthy", "sick"] and shown.esr.tolist() == ["12", "40"] and "P(ill: sick)" in shown
    with pytest.raises(mi.MapindError, match="'calm', 'sore'"):
        mi.explain(CLINIC, {"sign": "xyz"}, "ill")


def test_a_name_that_is_a_word_stays_beside_its_interval():
    states, labels = ("low", "a14_0", "c", "high"), ("", "", "", "raised")
    net = mi.Network([mi.DiscreteNode("esr", states, (), [0.25] * 4, state_labels=labels, edges=(0, 5, 15, 20, 50))])
    titles = [net.state_title("esr", state) for state in states]
    assert titles == ["low (0 to 5)", "5 to 15", "15 to 20", "raised"]
    for typed in "low", "0 to 5", titles[0]:
        assert mi.marginals(net, {"esr": typed})["esr"]["low"] == 1
    assert starred(fell_in(net, "esr", 3)) == "*esr: 3* falls in *low (0 to 5)*."
