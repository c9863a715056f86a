"""The reasoning, evidence, decision and support methods, against brute force."""

import math
from itertools import count, islice

import networkx as nx
import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import norm

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.explanation.taxonomy import decision, evidence, reasoning
from mapind_core.present.answer.voices import voice
from mapind_core.present.sensitivity.findings import reliance
from mapind_core.present.taxonomy import case_sentences
from mapind_core.stability import spread
from tests import continuous_oracle
from tests.continuous_oracle import choice, components, normal, switched
from tests.oracle import KEEP, Brute, network_of, random_case, subsets
from tests.reading import starred

SEEDS = range(50)


def asked(seed):
    brute = random_case(seed)
    return brute, mi.explain(brute.net, brute.evidence, brute.hypothesis)


def example(name):
    workspace = mi.example_workspace(name)
    return mi.explain(workspace.network, workspace.evidence, workspace.hypothesis)


def chance(brute, assignment):
    return brute.table(list(assignment))[tuple(brute.net[n].states.index(s) for n, s in assignment.items())]


def changed(brute, changes):
    return Brute(brute.net, {n: f for n, f in (brute.evidence | changes).items() if f is not None}, brute.hypothesis)


def check(brute, ex, case):
    then = changed(brute, case.changes)
    star, top = chance(then, ex.assignment), then.table(brute.hypothesis).max()
    assert case.measure == pytest.approx(star)
    assert case.overturns == (star < KEEP * top)
    assert chance(then, case.assignment) >= KEEP * top
    assert case.overturns or case.assignment == ex.assignment


@pytest.mark.parametrize("seed", SEEDS)
def test_prior_and_posterior(seed):
    brute, ex = asked(seed)
    rows, prior = reasoning.before_and_after(ex), Brute(brute.net, {})
    assert rows[0][0] == ex.assignment
    assert max(before for _, before, _ in rows) == pytest.approx(prior.table(brute.hypothesis).max(), rel=1e-4)
    for assignment, before, after in rows:
        assert (before, after) == pytest.approx((chance(prior, assignment), chance(brute, assignment)))


@pytest.mark.parametrize("seed", SEEDS)
def test_withdrawing_each_finding(seed):
    brute, ex = asked(seed)
    cases = finish(reasoning.withdrawing(ex))
    assert [case.changes for case in cases] == [{name: None} for name in brute.evidence]
    for case in cases:
        check(brute, ex, case)


def other_causes(brute):
    """The parents of the hypothesis's effects that are no effects themselves, where a finding lies below."""
    graph, observed = brute.net.graph, set(brute.evidence)
    borne_out = {name for name in graph if observed & {name, *nx.descendants(graph, name)}}
    passing = graph.edge_subgraph((a, b) for a, b in graph.edges if a not in brute.known and b in borne_out)
    effects = {name for h in brute.hypothesis if h in passing for name in nx.descendants(passing, h)}
    effects -= set(brute.hypothesis)
    return {parent for effect in effects for parent in graph.predecessors(effect)} - effects - set(brute.hypothesis)


WITH_RIVALS = list(islice((seed for seed in count() if other_causes(random_case(seed))), 25))


def test_there_is_no_rival_where_the_definition_has_none():
    assert [seed for seed in range(WITH_RIVALS[9] + 1) if reasoning.rivals(asked(seed)[1])] == WITH_RIVALS[:10]


@pytest.mark.parametrize("seed", WITH_RIVALS)
def test_rival_causes(seed):
    brute, ex = asked(seed)
    rivals = reasoning.rivals(ex)
    assert sorted(rival.cause for rival in rivals) == sorted(other_causes(brute))
    for rival in rivals:
        below = {rival.effect, *nx.descendants(brute.net.graph, rival.effect)}
        assert rival.cause in brute.net[rival.effect].parents and set(rival.findings) == below & set(brute.evidence)
        pairs = finish(reasoning.competing(ex, rival))
        possible = [
            state for state in brute.net[rival.cause].states if changed(brute, {rival.cause: state}).joint.any()
        ]
        assert [seen.changes[rival.cause] for seen, _ in pairs] == possible
        for seen, unseen in pairs:
            assert unseen.changes == seen.changes | dict.fromkeys(rival.findings)
            check(brute, ex, seen)
            check(brute, ex, unseen)


def test_an_earthquake_explains_the_alarm_away():
    rare, alarm = [0.99, 0.01], [[[1, 0], [0.1, 0.9]], [[0.1, 0.9], [0.01, 0.99]]]
    net = network_of(burglary=("", [0.98, 0.02]), quake=("", rare), alarm=("burglary quake", alarm))
    assert reasoning.rivals(mi.explain(net, {}, "burglary")) == []
    ex = mi.explain(net, {"alarm": "s1"}, "burglary")
    (rival,) = reasoning.rivals(ex)
    assert rival == reasoning.Rival("quake", "alarm", ("alarm",))
    (calm, calm_unseen), (quake, quake_unseen) = finish(reasoning.competing(ex, rival))
    assert calm.measure == pytest.approx(1) and quake.measure < 0.03 and quake.overturns
    assert (calm_unseen.measure, quake_unseen.measure) == pytest.approx((0.02, 0.02))


@pytest.mark.parametrize("listed", [2**14, 1])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_mpe_and_the_best_state_of_each_node(seed, listed, monkeypatch):
    brute, ex = asked(seed)
    monkeypatch.setattr("mapind_core.inference.ranking.MOST_LISTED", listed)
    mpe, free = evidence.most_probable(ex), [n for n in brute.net.nodes if n not in brute.known]
    top = brute.table(free).max()
    assert list(mpe.world) == free
    assert (chance(brute, mpe.world), math.exp(mpe.log_probability)) == pytest.approx((top, top), rel=2e-5)
    with_star = Brute(brute.net, brute.evidence | ex.assignment).joint.max() / brute.joint.sum()
    assert bool(mpe.reading.differing) == (with_star < KEEP * top)
    each = evidence.node_by_node(ex)
    for name, state in each.assignment.items():
        best = KEEP * brute.table([name]).max()
        assert chance(brute, {name: state}) >= best
        assert (name in each.differing) == (chance(brute, {name: ex.assignment[name]}) < best)
    for reading in (mpe.reading, each):
        assert reading.probability == pytest.approx(chance(brute, reading.assignment))


def test_a_disagreement_is_pointed_out():
    net = network_of(a=("", [0.4, 0.6]), b=("a", [[1, 0, 0], [0, 0.5, 0.5]]))
    ex = mi.explain(net, {}, "a")
    verdict = case_sentences.agreement(voice(ex), evidence.most_probable(ex), evidence.node_by_node(ex))
    assert starred(verdict.details[0]) == "In the MPE, it is *a: s0*."
    ex = mi.explain(net, {}, ["a", "b"])
    verdict = case_sentences.agreement(voice(ex), evidence.most_probable(ex), evidence.node_by_node(ex))
    assert (
        starred(" ".join(verdict.details))
        == "Node by node, it is *a: s1*. Together, the node-by-node states are impossible."
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_same_decision_curve(seed):
    brute, ex = asked(seed)
    nodes = brute.candidates[:2]
    for chosen in decision.choices(ex)[::3]:
        curve = decision.decision_curve(ex, nodes, chosen)
        joint = brute.table([*chosen, *nodes])[tuple(brute.net[n].states.index(s) for n, s in chosen.items())]
        outcomes = brute.table(nodes)
        expected = [outcomes[joint >= outcomes * t * (1 - 1e-9)].sum() for t in decision.THRESHOLDS]
        assert curve.after.exact and curve.after.acting == pytest.approx(expected)
        assert curve.after.waiting == pytest.approx(1 - np.array(expected), abs=1e-9)
        assert curve.now == pytest.approx(chance(brute, chosen))
        assert curve.after.acting[80] == pytest.approx(ex.same_decision(nodes, chosen, 0.8))


def test_the_same_decision_curve_of_a_measurement_is_a_close_estimate():
    ex = mi.explain(mi.Network([choice("d", [0.7, 0.3]), switched("x", "d", [0, 2], [1, 1])]), {}, "d")
    curve = decision.decision_curve(ex, "x", {"d": "a"})
    thresholds = decision.THRESHOLDS[1:-1]
    edge = 1 + np.log(7 / 3 * (1 - thresholds) / thresholds) / 2  # below it, P(a | x) reaches the threshold
    assert not curve.after.exact
    assert curve.after.acting[1:-1] == pytest.approx(0.7 * norm.cdf(edge) + 0.3 * norm.cdf(edge - 2), abs=0.003)


@pytest.mark.parametrize("seed", SEEDS)
def test_what_to_observe_next_is_the_best_set_and_then_the_single_nodes_by_gain(seed):
    brute, ex = asked(seed)
    useful, gains = mi.survey(ex).verdict.useful, [brute.stability([name])[2] for name in brute.candidates]
    best = max((brute.stability(nodes)[2] for nodes in subsets(brute.candidates, 2)), default=0)
    assert [row.gain for row in useful[:1]] == pytest.approx([best] if best >= 1e-6 else [])
    singles = sorted((gain for gain in gains if gain >= 1e-6), reverse=True)
    assert [row.gain for row in useful if row.size == 1] == pytest.approx(singles)


@pytest.mark.parametrize("seed", range(10))
def test_a_gaussian_answer_moves_as_the_textbook_says(seed):
    net, findings = continuous_oracle.random_network(np.random.default_rng(seed)), {"x1": 0.5, "x5": -1.0}
    ex = mi.explain(net, findings, "x3")
    for case in finish(ex.doubting_findings()).cases:
        then = {name: value for name, value in (findings | case.changes).items() if value is not None}
        mean = components(net, then)[0].over(["x3"])[0][0]
        assert case.assignment["x3"] == pytest.approx(mean)
        assert case.measure == pytest.approx(abs(mean - ex.assignment["x3"]), abs=1e-9)
        assert case.overturns == (case.measure > ex.std["x3"] / 2)


def test_a_measurement_is_moved_to_its_turning_point():
    down, up = finish(example("river").doubting_findings()).altered
    assert (down.changes["air"], up.changes["air"]) == pytest.approx((25 - 1 / 0.6, 25 + 1 / 0.6), abs=1e-3)
    down, up = finish(example("pump").doubting_findings()).altered
    turn = brentq(lambda x: 0.8 * norm(2.5, 0.7).pdf(x) - 0.13 * norm(5.5, 1.2).pdf(x), 3, 5.5)
    assert down.changes["vibration"] == pytest.approx(turn, abs=1e-3)
    assert down.assignment == {"fault": "none"} and not up.overturns


def test_an_answer_that_a_finding_fixes_hangs_on_it():
    net = mi.Network([normal("x"), normal("y", 0, x=2), normal("z")])
    for hypothesis in (["y"], ["y", "z"]):
        ex = mi.explain(net, {"x": 3.0}, hypothesis)
        assert finish(reasoning.withdrawing(ex))[0].overturns
    assert voice(mi.explain(net, {"x": 3.0}, "y")).sureness() == [
        "The findings fix the answer exactly, as far as the model goes."
    ]


@pytest.mark.parametrize("seed", range(10))
def test_the_central_range_of_a_mixture_has_equal_tails(seed):
    net = continuous_oracle.random_network(np.random.default_rng(seed), continuous=4, discrete=3)
    ends = spread.central_range(mi.explain(net, {"x0": 1.0}, "x3").posterior, "x3")
    parts = [(part.weight, *(array.item() for array in part.over(["x3"]))) for part in components(net, {"x0": 1.0})]
    assert sum(w * norm(mean, variance**0.5).cdf(ends) for w, mean, variance in parts) == pytest.approx([0.025, 0.975])


def test_the_central_range_of_a_mixture_with_a_fixed_value():
    def ends(chances, means, variances):
        net = mi.Network([choice("day", chances), switched("rain", "day", means, variances)])
        return spread.central_range(mi.explain(net, {}, "day").posterior, "rain")

    assert ends([0.5, 0.5], [0, 10], [0, 4]) == (0, pytest.approx(norm(10, 2).ppf(0.95)))
    assert ends([0.01, 0.49, 0.49, 0.01], [-50, 1, 2, 50], [0, 0, 0, 0]) == (1, 2)
    assert ends([0.01, 0.99], [5, 0.1], [1, 0]) == (0.1, 0.1)


def test_plain_sentences_carry_the_computed_figures():
    ex = example("asia")
    brute, rows = Brute(ex.network, ex.evidence, ex.hypothesis), ex.scan()
    right = chance(brute, ex.assignment)
    assert f"right in about {100 * right:.0f}." in voice(ex).sureness()[0]
    assert starred(reliance(voice(ex), finish(reasoning.withdrawing(ex)))).startswith(
        "The answer hangs on *Short of breath*:"
    )
    assert "Only 1 of the 2 findings were tried" in reliance(voice(ex), finish(reasoning.withdrawing(ex))[:1])
    gain = max(brute.stability(row.nodes)[2] for row in rows)
    assert f"from {right:.1%} to {right + gain:.1%}." in voice(ex).plan(ex.plan(max_tests=2)).lead()[2]


def test_a_continuous_node_that_is_set_is_no_rival_and_was_not_observed():
    pump = mi.example("pump")
    seen = mi.explain(pump, {"temperature": 60.0, "room": 30.0}, "fault")
    done = mi.explain(pump, {"temperature": 60.0}, "fault", do={"room": 30.0})
    assert [rival.cause for rival in reasoning.rivals(seen)] == ["room"] and not reasoning.rivals(done)
    observed, was_set = case_sentences.known(voice(done))
    assert "Room" not in observed and was_set.startswith("We have set") and "Room" in was_set


def test_the_best_option_is_found_whichever_question_is_being_asked():
    frost, case = mi.example("frost"), {"forecast": "no warning"}
    for answer in mi.explain(frost, case, "frost", do={"sky": "clear"}), mi.decide(frost, case, do={"sky": "clear"}):
        best = decision.best_option(answer, ["dew", "wind", "neighbour"])
        assert best.decision.assignment == {"protect": "do nothing"}
        assert {row.nodes for row in best.survey.minimal} == {("dew",), ("wind",)}
    with pytest.raises(mi.MapindError, match="nothing to decide"):
        decision.best_option(example("asia"))
