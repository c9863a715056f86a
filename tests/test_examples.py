"""The examples load, are credited and labelled, and ask something worth asking."""

import re
from itertools import combinations

import numpy as np
import pytest

import mapind_core as mi
from mapind_core import formats
from mapind_core.base.assets import ASSETS
from mapind_core.explanation.dossier import Dossier
from mapind_core.explanation.explain import answer
from mapind_core.formats.examples import catalogue
from mapind_core.network.findings import checked_finding
from mapind_core.present import summary
from mapind_core.present.answer.voices import voice
from tests.oracle import Brute

each_example = pytest.mark.parametrize("entry", catalogue(), ids=lambda entry: entry.name)


def explained(name):
    return answer(mi.example_workspace(name).question)


def surveyed(name):
    return mi.survey(explained(name), mi.example_workspace(name).candidates)


@each_example
def test_entry_describes_its_network(entry):
    network = mi.example(entry.name)
    kind = "gaussian" if not network.sizes else "discrete" if len(network.sizes) == len(network.nodes) else "hybrid"
    assert (network.name, network.credit, kind) == (entry.title, entry.credit, entry.kind)
    assert entry.credit and entry.question.endswith("?")
    assert network.description == entry.description and entry.description.endswith(".")
    assert all(network[name].description == text for name, text in entry.descriptions.items())
    assert ("model-labelled" in network.credit) == any(node.label for node in network)
    assert all(network.title(name) == label and len(label) <= 24 for name, label in entry.labels.items())


@each_example
def test_a_published_network_names_its_source_and_licence(entry):
    if entry.name in ("car", "coins", "river", "pump", "frost", "bridge"):
        assert entry.credit.startswith("Made for mapind")
    else:
        assert "Bayesian Network Repository (bnlearn), CC BY-SA 3.0." in entry.credit


@each_example
def test_names_states_and_tables_are_the_files(entry):
    network, published = mi.example(entry.name), mi.load(ASSETS / "examples" / entry.file)
    assert (network.nodes, network.arcs) == (published.nodes, published.arcs)
    for name in network.sizes:
        assert network[name].states == published[name].states
        assert np.array_equal(network[name].table, published[name].table)


@each_example
def test_every_state_reads_as_plain_words_that_fit_a_card_and_can_be_typed(entry):
    network = mi.example(entry.name)
    states = [(name, state) for name in network.sizes for state in network[name].states]
    assert set(entry.state_labels) <= {state for _, state in states}
    for name, state in states:
        title = network.state_title(name, state)
        assert title == entry.state_labels.get(state, state)
        assert checked_finding(network, name, title) == state
        assert len(title) <= 18 and "_" not in title
        assert title == title.lower() or state in ("Fallot", "Domino")  # a surname, and a mileage of unknown meaning


@pytest.mark.parametrize("name", ["child", "hepar2"])
def test_intervals_and_their_labels_agree_with_the_numbers_in_the_states_names(name):
    def numbers(text):
        return sorted(map(float, re.findall(r"\d+(?:\.\d+)?", text)))

    network = mi.example(name)
    (entry,) = (entry for entry in catalogue() if entry.name == name)
    measured = [node for node in network if all(map(numbers, node.states))]
    assert {node.name for node in measured} - {"inr"} == set(entry.edges)
    for node in measured:
        for state in node.states:
            bounds = numbers(state)
            assert numbers(network.state_title(node.name, state)) == bounds
            if node.name == "inr":
                continue
            if state.startswith("<"):
                inside = [0, bounds[0] - 0.01]
            elif len(bounds) == 1:
                inside = [bounds[0], 1000]
            else:
                inside = [bounds[0], bounds[1] - 0.01]
            assert [node.state_at(value) for value in inside] == [state, state]


def test_a_laboratory_value_is_a_finding():
    network = mi.example("hepar2")
    found = [checked_finding(network, "ESR", value) for value in (12, 14.5, 15, 200)]
    assert found == ["a14_0", "a14_0", "a49_15", "a200_50"]
    with pytest.raises(mi.MapindError, match="cover 0 to 200"):
        checked_finding(network, "ESR", 201)
    with pytest.raises(mi.MapindError, match="110 to 200"):  # a normal INR must not pass for the lowest range
        checked_finding(network, "inr", 1.1)


@pytest.mark.parametrize("suffix", [".bif", ".net"])
@pytest.mark.parametrize("name", ["child", "hepar2"])
def test_labels_and_intervals_survive_export(name, suffix):
    network = mi.example(name)
    assert formats.read(formats.write(network, suffix), f"back{suffix}") == network


@each_example
def test_question_is_fragile_and_its_advice_names_only_what_can_be_observed(entry):
    workspace, survey = mi.example_workspace(entry.name), surveyed(entry.name)
    assert workspace.unobservable == set(workspace.network.known(entry.unobservable))
    assert not workspace.unobservable & workspace.evidence.keys()
    assert survey.minimal and survey.verdict.useful
    advised = {name for row in (*survey.minimal, *survey.verdict.useful) for name in row.nodes}
    assert not advised & workspace.unobservable


@pytest.mark.parametrize(("name", "hidden"), [("asia", "TB or cancer"), ("child", "Cardiac mixing")])
def test_a_summary_names_a_hidden_node_only_as_left_out(name, hidden):
    ex, survey = explained(name), surveyed(name)
    lines = summary.lines(voice(ex), Dossier(ex, survey, ex.plan(survey.candidates), mi.sensitivity(ex)))
    advice = lines[: lines.index("If one number is wrong:")]  # A hidden node's numbers can still be wrong.
    assert not [line for line in advice if hidden in line] and lines[-1].startswith("Not considered")
    assert hidden in lines[-1]


def test_asia_opens_on_two_harmless_observations_that_overturn_it_together():
    assert mi.example_workspace("asia").candidates == ("smoke", "xray")
    assert [row.nodes for row in surveyed("asia").minimal] == [("smoke", "xray")]


@each_example
def test_question_has_both_harmless_and_overturning_observations(entry):
    explanation = explained(entry.name)
    if entry.kind == "gaussian":
        strengths = [row.strength for row in explanation.shift_scan(max_size=1)]
        assert min(strengths) < 0.5 and max(strengths) == 1
    else:
        assert {row.independent for row in explanation.scan(max_size=2)} >= {True, False}


@pytest.mark.parametrize("name", ["asia", "hepar2", "coins"])
def test_only_pairs_overturn(name):
    assert {len(row.nodes) for row in explained(name).scan(max_size=2) if not row.independent} == {2}


def test_asia_opens_the_catalogue_and_names_are_forgiving():
    assert mi.example("ASIA") == mi.example("asia")
    with pytest.raises(mi.MapindError, match="Did you mean 'hepar2'"):
        mi.example("hepar")


def test_frost_is_overturned_by_the_dew_point_and_by_pairs_of_harmless_observations():
    assert explained("frost").assignment == {"protect": "do nothing"}
    assert {row.nodes for row in surveyed("frost").minimal} == {("dew",), ("sky", "wind"), ("wind", "buds")}


def test_the_bridge_is_scanned_and_then_repaired_only_if_the_scan_finds_flaws():
    decision = explained("bridge")
    rules = {rule.case["report"]: rule.option for rule in decision.policies["repair"].rules}
    assert decision.assignment == {"inspect": "scan the deck"}
    assert rules == {"clear": "leave it", "unsure": "leave it", "flaws": "replace cables"}


def test_the_dashboard_opens_on_six_tests_of_which_a_pair_matters():
    asked = mi.example_workspace(catalogue()[0].name)
    brute = Brute(asked.network, asked.evidence, asked.hypothesis)
    harmless = [name for name in asked.candidates if brute.stability([name])[0]]
    assert len(asked.candidates) >= 6
    assert any(not brute.stability(pair)[0] for pair in combinations(harmless, 2))
