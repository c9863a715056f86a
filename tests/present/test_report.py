import re
import subprocess
import sys

import numpy as np
import pytest
from bs4 import BeautifulSoup

import mapind_core as mi
from tests.continuous_oracle import choice, hmm, normal
from tests.oracle import Brute, network_of, random_case
from tests.reading import sheets


def example(name):
    workspace = mi.example_workspace(name)
    return mi.explain(workspace.network, workspace.evidence, workspace.hypothesis)


def test_the_first_sheet_has_the_five_things_and_no_statistics():
    ex = example("asia")
    first, rest = sheets(mi.report(ex, title="Mrs A", notes="Seen on Tuesday."))
    brute = Brute(ex.network, ex.evidence, ex.hypothesis)
    right = brute.table(["bronc"]).max()
    for words in ("Mrs A", f"Bronchitis: yes ({right:.1%})", "Short of breath yes", "but 4 pairs can", "Tuesday"):
        assert words in first
    assert f"to {right + brute.stability(['smoke', 'either'])[2]:.1%}" in first.partition("What to check next")[2]
    assert "need not be a correct one" in first
    assert not [word for word in ("MAP", "posterior", "strength", "gain ", "node", "ε") if word in first]
    for words in (ex.network.name, ex.network.checksum, "5 of 5 candidates alone", "Nothing was estimated"):
        assert words in rest


def test_the_first_sheet_says_what_the_stakes_are_and_which_records_to_check():
    findings = {"alcoholism": "present", "spiders": "present", "spleen": "present"}
    ex = mi.explain(mi.example("hepar2"), findings, "Cirrhosis", {"Cirrhosis": {"decompensate": 3, "compensate": 2.5}})
    first, rest = sheets(mi.report(ex, candidates=["albumin", "inr", "proteins"]))
    assert re.search(r"weighs 3 where the truth is Cirrhosis: decomp\w+ and 2.5 where .*, and otherwise 1\.", first)
    assert re.search(r"A wrong record of [\w ]+ or [\w ]+ could change the decision\.", first)
    assert "3 of 3 pairs, as well as 1 larger set." in rest


def test_a_continuous_answer_is_told_in_its_own_units():
    first, rest = sheets(mi.report(example("river")))
    assert "between 16.1 and 23.9 °C" in first
    assert "If Dissolved oxygen is below 8.75 or above 9.25 mg/L" in first
    assert "ε" not in first and "How Dissolved oxygen would move the answer" in rest
    steady = sheets(mi.report(example("river"), epsilon=5))[0]
    assert "Nothing left to observe is likely to move the answer by more than 5 °C." in steady


@pytest.mark.parametrize(
    ("hypothesis", "options", "overleaf"),
    [
        ("water", {"distance": "jensen-shannon", "epsilon": 0.3}, "more than 0.3 bits"),
        (["water", "oxygen"], {}, "more than 0.5 standard deviations"),
        (["water", "oxygen"], {"distance": "jensen-shannon", "epsilon": 0.3}, "more than 0.3 bits"),
    ],
)
def test_a_technical_distance_is_kept_off_the_first_sheet(hypothesis, options, overleaf):
    first, rest = sheets(mi.report(mi.explain(mi.example("river"), {"air": 25}, hypothesis), **options))
    assert not [word for word in (" bit", "deviation", "variance", "ε", "Jensen") if word in first]
    assert "by more than the tolerance" in first and "The tolerance is" in first and overleaf in rest
    if hypothesis != "water":  # Given the air, the water's standard deviation is 2 °C.
        assert "1 °C in Water temperature" in first


def test_a_list_that_the_first_sheet_folds_is_printed_in_full_at_the_end():
    ex = example("child")
    html = mi.report(ex, seconds=1)
    titles = [ex.network.title(name) for name in ex.candidates(None)]
    assert f"here, {len(titles)} things." in sheets(html)[0]
    soup = BeautifulSoup(html[: html.index("<script")], "html.parser")
    repeated = soup.find("h2", string=re.compile("lists in full")).find_all_next(class_="mi-rest")
    assert [each.text for each in soup.select("#summary .mi-rest")] == [each.text for each in repeated]
    assert set(titles) <= {name.text for each in repeated for name in each.select(".mi-named")}


def test_estimates_are_marked():
    first, rest = sheets(mi.report(example("pump"), candidates=["flow", "load"]))
    assert "an estimated" in first and "2 of the 3 sets measured are estimates" in rest


def test_only_the_candidates_are_searched_and_the_rest_are_named():
    first, rest = sheets(mi.report(example("asia"), candidates=["xray", "tub"]))
    assert "None of these 2 tests can change the answer" in first and "No further" not in first
    assert "Another 3 in the model were not considered" in first
    assert "Not considered: Smoker, Lung cancer and TB or cancer." in rest
    assert "Nothing is left to observe." in sheets(mi.report(example("asia"), candidates=[]))[0]


def test_a_search_that_is_cut_short_claims_no_stability():
    first, rest = sheets(mi.report(mi.explain(hmm(12), {"y0": 1.0}, "s0_0"), seconds=0))
    assert "reached its time limit" in rest and "Larger sets are not all settled" in rest
    assert "Nothing left to observe can" not in first


def test_an_answer_that_only_three_nodes_overturn():
    parity = np.eye(2)[np.indices((2, 2, 2)).sum(0) % 2]
    fair = ("", [0.5, 0.5])
    net = network_of(h=("", [0.6, 0.4]), a=fair, b=fair, c=("h a b", parity))
    first, _ = sheets(mi.report(mi.explain(net, {}, "h")))
    assert "It takes 3 observations to change the answer" in first and "the answer becomes h: s1 (100%)" in first
    assert "It takes 3 tests. The chance of being right rises from 60.0% to 100%." in first


@pytest.mark.parametrize("seed", range(12))
def test_it_says_stable_exactly_when_brute_force_does(seed):
    brute = random_case(seed, size=6)
    first, _ = sheets(mi.report(mi.explain(brute.net, brute.evidence, brute.hypothesis)))
    stable = bool(brute.candidates) and brute.stability(brute.candidates)[0]
    assert ("Nothing left to observe can change" in first) == stable


@pytest.mark.parametrize(
    ("network", "evidence", "hypothesis", "options"),
    [
        (mi.Network([choice("a", [0.5, 0.5])]), {}, "a", {}),
        (mi.Network([normal("x"), normal("y", 0, x=2), normal("z", y=1)]), {"x": 1.0}, "y", {}),
        (mi.example("pump"), {"rattle": {"yes": 0.8, "no": 0.1}}, "flow", {"candidates": ["load", "current"]}),
        (mi.example("river"), {}, ["air", "water"], {"distance": "jensen-shannon"}),
        (mi.example("river"), {}, ["sunshine", "air", "water"], {"distance": "manhattan"}),
        (mi.example("asia"), {"xray": ["yes", "no"]}, ["asia", "tub", "lung", "bronc", "smoke"], {}),
    ],
)
def test_unusual_questions_get_a_report(network, evidence, hypothesis, options):
    first, rest = sheets(mi.report(mi.explain(network, evidence, hypothesis), **options))
    assert "What to check next" in first and network.checksum in rest
    assert not [word for word in ("nan", "inf", "None") if f" {word} " in first.replace("None of the", "")]


@pytest.mark.parametrize("wrong", [{"candidates": ["smok"]}, {"candidates": ["dysp"]}, {"seconds": -1}])
def test_mistakes_are_named(wrong):
    with pytest.raises(mi.MapindError, match=r"smoke|dysp|seconds"):
        mi.report(example("asia"), **wrong)
    with pytest.raises(mi.MapindError, match="explain"):
        mi.report(mi.example("asia"))


def test_importing_the_package_does_not_import_plotly():
    code = "import sys, mapind_core; assert not {'plotly', 'jinja2'} & set(sys.modules); assert mapind_core.report"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_graph_of_a_large_network_has_the_findings_and_every_test_of_the_plan():
    case = mi.example_workspace("child")
    ex = example("child")
    page = mi.report(ex, candidates=case.candidates)
    drawn = set(re.findall(r'"id": ?"(\w+)", ?"mark"', page))
    planned = {step.test for step in ex.plan(case.candidates).first.walk()} - {None}
    assert planned
    assert drawn >= {*case.hypothesis, *case.evidence, *planned, *case.candidates}
    assert "Showing 16 of 20 nodes." in sheets(page)[1]
