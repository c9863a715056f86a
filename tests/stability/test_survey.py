"""The survey and its verdict, against brute force."""

import math
from dataclasses import replace

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.stability import survey as surveys
from mapind_core.stability.sets.result import NodeClass
from mapind_core.stability.shift import mixture
from mapind_core.stability.shift.gauge import ShiftGauge
from mapind_core.stability.survey import Depth, Stage, Survey, surveying
from tests.continuous_oracle import choice, normal, switched
from tests.oracle import network_of, parity, random_case, subsets


def asked(seed, size=7):
    brute = random_case(seed, size)
    return brute, mi.explain(brute.net, brute.evidence, brute.hypothesis)


def jump(chance=0.19):
    """A rare event that moves the level from 0 to 1000, and a season that has no effect."""
    nodes = [choice("breach", [1 - chance, chance]), choice("season", [0.5, 0.5])]
    return mi.explain(mi.Network([*nodes, switched("level", "breach", [0, 1000], [1, 1])]), {}, "level")


@pytest.mark.parametrize("seed", range(60))
def test_every_part_of_the_verdict_agrees_with_brute_force(seed):
    brute, ex = asked(seed)
    verdict, truth = mi.survey(ex).verdict, {nodes: brute.stability(nodes) for nodes in subsets(brute.candidates)}
    changing = {nodes: figures for nodes, figures in truth.items() if not figures[0]}
    assert list(verdict.candidates) == brute.candidates and verdict.reach.exhaustive
    assert verdict.tone == ("fragile" if changing else "stable")
    assert verdict.together.strength == pytest.approx(truth[tuple(brute.candidates)][1])
    if not changing:
        table = brute.by_outcome(brute.candidates)
        beliefs = table[brute.tied()[0], table.any(0)] / table.sum(0)[table.any(0)]
        assert verdict.range == pytest.approx((beliefs.min(), beliefs.max()))
        assert (verdict.smallest, verdict.weakest, verdict.most_useful) == (None, None, None)
        return
    fewest = min(map(len, changing))
    as_small = [strength for nodes, (_, strength, _) in changing.items() if len(nodes) == fewest]
    assert (verdict.smallest.size, verdict.as_small, verdict.range) == (fewest, len(as_small), None)
    assert verdict.smallest.strength == pytest.approx(min(as_small))
    assert verdict.weakest.strength == pytest.approx(min(strength for _, strength, _ in changing.values()))
    gain = max((gain for nodes, (_, _, gain) in changing.items() if len(nodes) <= 2), default=0)
    assert (verdict.most_useful.gain if verdict.most_useful else 0) == pytest.approx(gain, abs=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_no_step_of_a_survey_claims_more_than_is_true(seed, monkeypatch):
    monkeypatch.setattr(surveys, "FEW_CANDIDATES", 0)  # It then goes as it does among many candidates.
    brute, ex = asked(seed, size=9)
    minimal, _ = brute.sets()
    fewest = min(map(len, minimal), default=math.inf)
    for found in surveying(ex.empty_survey(), Depth(listing=bool(seed % 2))):
        verdict = found.verdict
        assert verdict.tone in ("open", "fragile" if minimal else "stable") and verdict.cleared < fewest
        assert {frozenset(row.nodes) for row in found.minimal} <= minimal
        settled = {name for nodes in minimal if len(nodes) <= max(verdict.reach.settled, 1) for name in nodes}
        assert not [name for name in settled if found.classes[name] in (NodeClass.NOT_NEEDED, NodeClass.CANNOT_MATTER)]
    assert found.stage is None and verdict.tone != "open"
    assert fewest > 3 or verdict.smallest.size == fewest


def test_a_node_with_an_uncertain_finding_is_still_a_candidate():
    asia = mi.example("asia")
    evidence = {"smoke": "no", "dysp": {"yes": 0.6, "no": 0.4}}
    verdict = mi.survey(mi.explain(asia, evidence, "bronc")).verdict
    assert (verdict.tone, verdict.smallest.nodes) == ("fragile", ("dysp",))
    assert verdict.smallest.strength == pytest.approx(0.587, abs=5e-4)
    assert "dysp" in mi.Workspace(asia).observe(evidence).candidates


@pytest.mark.parametrize("finding", [["yes"], {"yes": 0.3}, {"yes": 0.3, "no": 0}])
def test_a_finding_that_leaves_one_state_is_a_hard_finding(finding):
    asia = mi.example("asia")
    ex = mi.explain(asia, {"either": finding}, "lung")
    assert "either" not in ex.candidates() and "either" not in mi.Workspace(asia).observe(ex.evidence).candidates
    assert ex.relevant_sets().classes["xray"] is NodeClass.CANNOT_MATTER


def test_an_uncertain_finding_in_a_hybrid_network_can_be_settled():
    network, soft = jump().network, {"breach": {"a": 1, "b": 0.5}}
    assert mi.survey(mi.explain(network, soft, "level")).verdict.smallest.nodes == ("breach",)
    pump = mi.example("pump")
    row = mi.explain(pump, {"load": {"low": 1, "high": 3}, "flow": 160.0}, "fault").stability(["load", "vibration"])
    same = mi.Network(replace(node, table=[0.25, 0.75]) if node.name == "load" else node for node in pump)
    assert row.strength == pytest.approx(
        mi.explain(same, {"flow": 160.0}, "fault").stability(["load", "vibration"]).strength, abs=0.003
    )


@pytest.mark.parametrize(("chance", "tone"), [(0.19, "fragile"), (0.051, "fragile"), (0.049, "stable")])
def test_a_rare_jump_is_fragile_although_its_mean_is_within_epsilon(chance, tone):
    ex = jump(chance)
    found = finish(surveying(ex.empty_survey(), Depth(listing=True)))
    assert ex.shift("breach").independent and not ex.relevant_sets().minimal_relevant
    assert (found.verdict.tone, found.verdict.weakest.nodes) == (tone, ("breach",))
    assert (found.classes["breach"] is NodeClass.CAN_CHANGE) == (tone == "fragile")


@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "jensen-shannon"])
@pytest.mark.parametrize("epsilon", [0.05, 0.3, 0.9, 3])
def test_a_continuous_answer_is_stable_only_if_every_set_passes_both_tests(distance, epsilon, monkeypatch):
    monkeypatch.setattr(surveys, "FEW_CANDIDATES", 0)
    ex = mi.explain(mi.Network([normal("h"), *(normal(name, 9, h=1) for name in "abc")]), {}, "h")
    rows = ex.shift_scan(3, distance=distance, epsilon=epsilon)
    steady = all(row.mean_distance <= epsilon and row.strength >= 0.95 for row in rows)
    assert mi.survey(ex, distance=distance, epsilon=epsilon).verdict.tone == ("stable" if steady else "fragile")


def test_a_node_that_no_search_has_reached_is_not_tried():
    ex = mi.explain(mi.example("pump"), {}, "fault")
    first = next(surveying(ex.empty_survey(), Depth(listing=True)))
    untried = {name for name, kind in first.classes.items() if kind is NodeClass.NOT_TRIED}
    assert untried == {"room", "vibration", "temperature", "flow", "current"}
    assert first.classes["rattle"] is NodeClass.CAN_CHANGE or not first.rows["rattle",].changes
    early = next(ex.searching())
    assert set(early.classes.values()) == {NodeClass.NOT_TRIED}


def test_a_node_that_sampling_cannot_judge_is_not_called_needless():
    ex = mi.explain(mi.Network([choice("h", [0.9, 0.1]), switched("y", "h", [0, 0], [2, 1])]), {}, "h")
    assert ex.stability("y").independent is None
    assert ex.relevant_sets().classes == mi.survey(ex).classes == {"y": NodeClass.NOT_TRIED}


@pytest.mark.parametrize(("most_components", "measured"), [(2, 2), (4, 3)])
def test_the_heuristic_is_exhaustive_only_if_no_set_was_refused(most_components, measured, monkeypatch):
    monkeypatch.setattr(mixture, "MOST_COMPONENTS", most_components)
    switches = [choice(f"{name}_noisy", [0.5, 0.5]) for name in "ab"]
    readings = [switched(name, f"{name}_noisy", [0, 0], [1, 2], h=1) for name in "ab"]
    ex = mi.explain(mi.Network([normal("h"), *switches, *readings]), {}, "h")
    gauge = ShiftGauge(ex.belief, ("a", "b"), ex.empty_survey().criterion, 0.01, rough=True)
    sought = finish(surveying(Survey(gauge, left_out=()), Depth(search=2, heuristic=True))).sought[2]
    assert (sought.measured, sought.exhaustive) == (measured, measured == 3)


def test_a_gain_too_small_to_matter_is_not_recommended():
    net = network_of(h=("", [0.8, 0.2]), rare=("h", [[1, 1e-300], [1, 1e-290]]))
    verdict = mi.survey(mi.explain(net, {}, "h")).verdict
    assert (verdict.tone, verdict.smallest.nodes, verdict.useful) == ("fragile", ("rare",), ())


def test_a_survey_goes_on_from_where_it_was_and_measures_nothing_twice(monkeypatch):
    monkeypatch.setattr(surveys, "FEW_CANDIDATES", 0)
    ex = parity(5, spare=1)
    shallow = finish(surveying(ex.empty_survey(), Depth()))
    assert (shallow.verdict.cleared, shallow.verdict.smallest.size) == (3, 5)
    deeper = finish(surveying(shallow, Depth(search=5, listing=True)))
    assert deeper.verdict.cleared == 4 and all(
        deeper.rows[nodes] is row for nodes, row in shallow.rows.items() if len(nodes) < 5
    )


def test_a_chosen_set_counts_in_the_verdict():
    ex = parity(4)
    first = next(surveying(ex.empty_survey(), Depth(chosen=("odd", "c3", "c2", "c1"))))
    assert (first.stage, first.verdict.tone, list(first.rows)) == (Stage.CHOSEN, "fragile", [ex.candidates()])


def test_a_stage_that_is_too_large_is_cut_short_and_proves_nothing():
    wide = np.full((40, 40), 1 / 40)
    ex = mi.explain(network_of(h=("", [0.8, 0.2]), a=("h", wide[:2]), b=("a", wide)), {}, "h")
    with mi.memory_budget(2000):
        found = mi.survey(ex)
    assert Stage.SINGLES in found.refusals and found.verdict.reach.settled == 0
    assert found.classes["b"] is NodeClass.NOT_TRIED or found.verdict.together.independent
