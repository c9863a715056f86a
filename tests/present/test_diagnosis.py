"""An answer of several nodes: what is present, how its runners-up differ, and each node's own probability."""

import re
from dataclasses import replace

import pytest
from pgmpy.inference import VariableElimination

import mapind_core as mi
from mapind_core.base import marks
from mapind_core.cli import main
from mapind_core.present import sentences
from mapind_core.present.answer.voices import voice
from tests.oracle import Brute, network_of, random_case
from tests.pages.app import Page
from tests.reading import seen, sheets, starred

ILLS = ["HYPOVOLEMIA", "LVFAILURE", "ANAPHYLAXIS", "INSUFFANESTH", "PULMEMBOLUS"]
ASKED = mi.example_workspace("alarm").clear_evidence().observe({"BP": "LOW", "CO": "LOW"}).with_hypothesis(ILLS)


def with_states(**labels):
    net = network_of(**{name: ("", [1 / len(words)] * len(words)) for name, words in labels.items()})
    return mi.Network(replace(node, state_labels=labels[node.name]) for node in net)


@pytest.mark.parametrize(
    ("states", "said"),
    [
        ("0 0 0 0", "*a: yes*, *b: TRUE*, *c: high* and *d: none*"),
        ("0 1 0 0", "*a: yes*, *b: FALSE*, *c: high* and *d: none*"),
        ("1 1 0 0", "*c: high* and *d: none*, and none of the other 2"),
        ("1 1 0 1", "*c: high* and *d: normal*, and none of the other 2"),
        ("0 1 1 0", "*a: yes* and *d: none*, and the other 2 *FALSE* or *Normal*"),
    ],
)
def test_only_what_is_plainly_absent_goes_unnamed(states, said):
    net = with_states(a=("yes", "no"), b=("TRUE", "FALSE"), c=("high", "Normal"), d=("none", "normal"))
    answer = {name: f"s{state}" for name, state in zip("abcd", states.split(), strict=True)}
    assert starred(sentences.diagnosis(net, answer)) == said


@pytest.mark.parametrize("seed", range(12))
def test_each_nodes_own_probability_and_any_disagreement_match_brute_force(seed):
    case = random_case(seed, size=12)
    hypothesis = [name for name in case.net.nodes if name not in case.evidence][: 3 if seed % 2 else 9]
    brute, ex = Brute(case.net, case.evidence, hypothesis), mi.explain(case.net, case.evidence, hypothesis)
    own = {name: dict(zip(case.net[name].states, brute.table([name]), strict=True)) for name in hypothesis}
    lines = [re.findall(r"\*(\w+): (\w+)\* \([<>]?([\d.]+)%\)", starred(line)) for line in voice(ex).each_alone()]
    assert sorted(name for name, _, _ in lines[0]) == sorted(hypothesis)
    for name, state, figure in (each for line in lines for each in line):
        assert float(figure) == pytest.approx(100 * own[name][state], abs=0.11)
    beaten = [name for name in hypothesis if own[name][ex.assignment[name]] < max(own[name].values()) - 1e-5]
    assert [name for line in lines[1:] for name, _, _ in line] == beaten
    labels = [seen(label) for label, _, _ in voice(ex).bars()]
    assert len(set(labels)) == len(labels)


@pytest.mark.parametrize(
    ("stakes", "said"),
    [
        ({}, ["Hypovolaemia: yes, and none of the other 4", "LV failure: yes, and none of the other 4"]),
        (
            {"LVFAILURE": {"TRUE": 9}},
            ["Act on LV failure: yes, and none of the other 4", "and LV failure: no (76.7%). That is not the decision"],
        ),
    ],
)
def test_the_page_the_report_and_the_command_give_a_differential_diagnosis(stakes, said, tmp_path, capsys):
    asked = ASKED.with_stakes(stakes).with_observable(["CVP"])
    beliefs = mi.marginals(asked.network, asked.evidence)
    own = [f"{asked.network.title(name)}: yes ({beliefs[name]['TRUE']:.1%})" for name in ILLS]
    mi.save_workspace(asked, saved := tmp_path / "asked.json")
    main(["explain", str(saved), "--report", str(report := tmp_path / "report.html")])
    for text in Page("explain", asked).text, sheets(report.read_text("utf-8"))[0], capsys.readouterr().out:
        assert not [words for words in [*said, *own] if words not in text.replace('"', "")]


def test_a_runner_up_is_named_by_the_whole_assignment_that_has_its_chance():
    asia, ills = mi.example("asia"), ["tub", "lung", "bronc"]
    explanation = mi.explain(asia, {"dysp": "yes"}, ills)
    joint = VariableElimination(mi.to_pgmpy(asia)).query(ills, {"dysp": "yes"})
    labels = [(marks.plain(label), probability) for label, probability, _ in voice(explanation).bars()[1:]]
    for label, probability in labels:
        states = {name: "yes" if f"{asia.title(name)}: yes" in label else "no" for name in ills}
        assert probability == pytest.approx(joint.get_value(**states)) and "instead" not in label
    assert "Lung cancer: yes, Tuberculosis: no and Bronchitis: yes" in dict(labels)
    assert "Lung cancer: yes, and none of the other 2" in dict(labels)


def test_a_runner_up_of_many_states_says_that_the_rest_are_unchanged():
    explanation = mi.explain(
        network_of(**{name: ("", [0.9 - i / 10, 0.1 + i / 10]) for i, name in enumerate("abcd")}), {}, list("abcd")
    )
    assert re.fullmatch(r"d: \w+, with the rest unchanged", marks.plain(voice(explanation).bars()[1][0]))
