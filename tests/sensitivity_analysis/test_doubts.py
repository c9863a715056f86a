"""Rough numbers, wrong findings and nudged continuous numbers, against brute force and closed forms."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import beta, norm

import mapind_core as mi
from mapind_core.base.criterion import Criterion
from mapind_core.base.work import Pause, finish
from mapind_core.sensitivity_analysis import rough
from mapind_core.sensitivity_analysis.doubts import Doubts
from tests import continuous_oracle
from tests.continuous_oracle import choice, components, normal, switched
from tests.oracle import KEEP, Brute, network_of, random_case, staked_case


def asked(brute):
    return mi.explain(brute.net, brute.evidence, brute.hypothesis, brute.stakes)


@pytest.mark.parametrize(("cases", "weight"), [(10, 1), (50, 1), (3, 0.5), (0.01, 1)])
def test_one_row_under_doubt_is_a_beta_distribution(cases, weight):
    ex = mi.explain(network_of(h=("", [0.6, 0.4])), {}, "h", {"h": {"s1": weight}})
    doubt, law = ex.under_doubt(cases), beta(0.6 * cases, 0.4 * cases)
    assert doubt.holds == pytest.approx(law.sf(weight / (1 + weight)), abs=0.015)
    assert doubt.probability_range == pytest.approx(law.ppf([0.05, 0.95]), abs=0.015)
    assert doubt.interval[1] - doubt.interval[0] <= 2 * 1.96 * 0.005
    assert ex.under_doubt(cases) == doubt


def redrawn(brute, cases, rng):
    def row(numbers):
        drawn = rng.gamma(cases * numbers)
        return drawn / drawn.sum()

    nodes = [replace(node, table=np.apply_along_axis(row, -1, node.table)) for node in brute.net]
    return Brute(mi.Network(nodes), brute.evidence, brute.hypothesis, brute.stakes)


@pytest.mark.parametrize("seed", range(5))
def test_the_answer_and_the_verdict_under_doubt_match_networks_drawn_one_by_one(seed):
    brute, rng = staked_case(seed, size=5, most_hypotheses=2), np.random.default_rng(seed)
    doubt, star = asked(brute).under_doubt(20, None), brute.tied()[0]
    drawn = [redrawn(brute, 20, rng) for _ in range(300)]
    chances = np.array([each.table(brute.hypothesis).ravel()[star] for each in drawn])
    assert doubt.holds == pytest.approx(np.mean([star in each.tied() for each in drawn]), abs=0.09)
    low, high = doubt.probability_range
    assert np.mean(chances < low - 1e-9) < 0.1 and np.mean(chances <= low + 1e-9) > 0.015
    assert np.mean(chances > high + 1e-9) < 0.1 and np.mean(chances >= high - 1e-9) > 0.015
    watched = {each.node: each for each in doubt.verdict.nodes} if doubt.verdict else {}
    for name in brute.candidates:
        overturns = np.mean([not each.stability([name])[0] for each in drawn])
        assert (watched[name].overturns if name in watched else 0) == pytest.approx(overturns, abs=0.1)


@pytest.mark.parametrize("seed", range(40))
def test_with_hardly_any_doubt_every_figure_is_that_of_the_model(seed):
    brute = staked_case(seed)
    ex = asked(brute)
    doubt = ex.under_doubt(1e12, None, standard_error=0.05)
    assert doubt.probability_range == pytest.approx([ex.probability] * 2, rel=1e-3)
    if not ex.ties:
        assert doubt.holds == 1 and not doubt.unwatched
        for each in doubt.verdict.nodes if doubt.verdict else ():
            independent, strength, _ = brute.stability([each.node])
            assert each.overturns == pytest.approx(float(not independent), abs=0.05)
            assert each.strength_range == pytest.approx([strength] * 2, abs=1e-3)


def test_the_liver_answer_is_surer_than_its_verdict():
    liver = mi.example_workspace("hepar2")
    ex = mi.explain(liver.network, liver.evidence, liver.hypothesis)
    doubt = ex.under_doubt(50, None, standard_error=0.02)
    assert not any(row.changes for row in ex.scan(1))
    assert doubt.holds > 0.99 and 0.25 < doubt.verdict.fragile < 0.45


def test_learned_rows_use_their_counts_unless_a_number_is_given():
    counted = mi.DiscreteNode("h", ("a", "b"), (), [0.6, 0.4], counts=np.array(5.0))
    ex = mi.explain(mi.Network([counted]), {}, "h")
    assert (ex.under_doubt().holds, ex.under_doubt().counted) == (pytest.approx(beta(3, 2).sf(0.5), abs=0.015), ("h",))
    assert (ex.under_doubt(50).holds, ex.under_doubt(50).counted) == (
        pytest.approx(beta(30, 20).sf(0.5), abs=0.015),
        (),
    )


def test_zeros_stay_and_a_tiny_entry_never_makes_the_findings_impossible():
    sure = mi.explain(network_of(h=("", [0.5, 0.5]), x=("h", [[0.5, 0.5], [0, 1]])), {"x": "s0"}, "h").under_doubt(1)
    assert (sure.holds, sure.probability_range) == (1, (1, 1))
    net = network_of(h=("", [0.9, 0.1]), x=("h", [[1e-30, 1], [1e-30, 1]]))
    assert mi.explain(net, {"x": "s0"}, "h").under_doubt(50).holds == pytest.approx(0.5, abs=0.02)


def test_the_draws_come_rough_first_and_a_slow_verdict_keeps_the_nodes_that_matter_most(monkeypatch):
    signs = {f"x{i}": ("h", [[0.5 + i / 20, 0.5 - i / 20], [0.5, 0.5]]) for i in range(1, 9)}
    ex = mi.explain(network_of(h=("", [0.8, 0.2]), **signs), {}, "h")
    monkeypatch.setattr(rough, "VERDICT_WORK", 300_000)
    steps = [step for step in ex.doubting(50, None) if not isinstance(step, Pause)]
    assert [step.draws for step in steps] == [100, 200, 400, 800, 1600, 2500]
    assert [each.node for each in steps[-1].verdict.nodes] == ["x8", "x7", "x6", "x5"]
    assert steps[-1].unwatched == ("x1", "x2", "x3", "x4")


def test_where_a_draw_is_slow_the_first_estimate_has_few_and_does_not_wait_for_the_candidates(monkeypatch):
    ex = mi.explain(network_of(h=("", [0.6, 0.4]), x=("h", [[0.9, 0.1], [0.1, 0.9]])), {}, "h")
    monkeypatch.setattr(rough, "ROUND_WORK", 1)
    first, second, *_, last = (step for step in ex.doubting(50, None, 0.05) if not isinstance(step, Pause))
    assert (first.draws, first.verdict, first.unwatched) == (10, None, ("x",))
    assert (second.draws, second.verdict.draws, second.unwatched) == (20, 20, ())
    assert first.standard_error > 0.1 and last.standard_error <= 0.05 and last.verdict.draws == 1000


@pytest.mark.parametrize("cases", [50, 0.001])  # With the second, most drawn entries are too small for a float.
@pytest.mark.parametrize("seed", range(25))
def test_matrix_products_give_the_same_draws_as_logarithms(seed, cases, monkeypatch):
    ex = asked(staked_case(seed))
    in_logs = ex.under_doubt(cases, standard_error=0.05)
    monkeypatch.setattr(rough, "has_large_cliques", lambda _: True)
    contracted = ex.under_doubt(cases, standard_error=0.05)
    assert contracted.holds == in_logs.holds
    assert contracted.probability_range == pytest.approx(in_logs.probability_range)


def test_a_hypothesis_too_large_to_list_is_doubted_too():
    net = network_of(**{f"n{i}": ("", [0.7, 0.3]) for i in range(16)})
    doubt = mi.explain(net, {}, net.nodes).under_doubt(50, standard_error=0.01)
    assert doubt.holds == pytest.approx(beta(35, 15).sf(0.5) ** 16, abs=0.02)


@pytest.mark.parametrize("cases", [0, -1, float("nan"), float("inf"), "50", True])
def test_a_number_of_cases_must_be_a_positive_number(cases):
    with pytest.raises(mi.MapindError, match="number of cases"):
        mi.explain(mi.example("asia"), {}, "lung").under_doubt(cases)


@pytest.mark.parametrize("in_two_passes", [True, False])
@pytest.mark.parametrize(("make", "seed"), [(make, seed) for make in (random_case, staked_case) for seed in range(25)])
def test_each_findings_surprise_absence_and_other_values(make, seed, in_two_passes, monkeypatch):
    monkeypatch.setattr("mapind_core.sensitivity_analysis.findings.BUCKET_OVERHEAD", 1e9 if in_two_passes else 0)
    brute = make(seed)
    ex, star = asked(brute), brute.tied()[0]

    def changed(changes):
        findings = {name: found for name, found in (brute.evidence | changes).items() if found is not None}
        return Brute(brute.net, findings, brute.hypothesis, brute.stakes)

    found = finish(ex.doubting_findings())
    assert [doubt.node for doubt in found.each] == list(brute.evidence) and found.complete
    for doubt in found.each:
        name, finding = doubt.node, brute.evidence[doubt.node]
        scale = max(finding.values()) if isinstance(finding, dict) else 1
        assert doubt.surprise == pytest.approx(brute.joint.sum() / scale / changed({name: None}).joint.sum())
        others = [{name: s} for s in brute.net[name].states if {s} != set([finding] if finding == s else finding)]
        assert [case.changes for case in doubt.others] == [each for each in others if changed(each).joint.any()]
        for case in doubt.cases:
            then = changed(case.changes)
            weighted = then.weights() * then.table(brute.hypothesis).ravel()
            assert case.measure == pytest.approx(then.table(brute.hypothesis).ravel()[star])
            assert case.overturns == (star not in then.tied())
            assert weighted[brute.assignments(brute.hypothesis).index(case.assignment)] >= KEEP * weighted.max()


def test_a_measured_value_is_as_surprising_as_its_tails():
    net = mi.Network([choice("h", [0.7, 0.3]), switched("x", "h", [0, 3], [1, 4])])
    (doubt,) = finish(mi.explain(net, {"x": 6.0}, "h").doubting_findings()).each
    assert doubt.surprise == pytest.approx(2 * (0.7 * norm(0, 1).sf(6) + 0.3 * norm(3, 2).sf(6)))


@pytest.mark.parametrize("seed", range(6))
def test_each_gaussian_number_moves_the_answer_as_the_textbook_says(seed):
    net, findings = continuous_oracle.random_network(np.random.default_rng(seed), 5), {"x1": 0.5, "x4": -1.0}
    ex = mi.explain(net, findings, "x2")
    found = {
        (each.node, each.term, each.parent): each for each in finish(ex.doubting_each_number(Doubts(share=0.2))).each
    }
    for node in net:
        for scale, side in [(0.8, "smaller"), (1.2, "larger")]:
            changes = {("intercept", None): {"intercept": node.intercept * scale}}
            changes["standard deviation", None] = {"variance": node.variance * scale**2}
            for parent in node.parents:
                scales = np.where(np.array(node.parents) == parent, scale, 1)
                changes["coefficient", parent] = {"coefficients": node.coefficients * scales}
            for term, change in changes.items():
                moved = mi.Network(replace(node, **change) if other is node else other for other in net)
                move = abs(components(moved, findings)[0].over(["x2"])[0][0] - ex.assignment["x2"])
                case = getattr(found.get((node.name, *term)), side, None)
                assert (case.measure if case else 0) == pytest.approx(move, abs=1e-9)
                assert bool(case and case.overturns) == (move > ex.std["x2"] / 2)


def test_all_the_gaussian_numbers_at_once():
    ex = mi.explain(mi.Network([normal("x", mean=10)]), {}, "x")
    shaken = finish(ex.reframed(criterion=Criterion.of(epsilon=0.3)).doubting_all_numbers(Doubts()))
    assert shaken.interval[0] < 0.3 < shaken.interval[1]
    assert shaken.move_range == pytest.approx((0.05, 0.95), abs=0.04)


def test_a_nudge_that_rules_out_the_findings_is_counted_and_a_bad_share_is_refused():
    net = mi.Network([normal("h"), normal("x", 0, h=1), normal("y", 0, h=2)])
    ex = mi.explain(net, {"x": 1.0, "y": 2.0}, "h")
    found = mi.sensitivity(ex)
    assert (found.one_number.impossible, found.all_numbers.holds, found.all_numbers.move_range) == (2, 0, None)
    for share in (0, 10, "0.1"):
        with pytest.raises(mi.MapindError, match="share"):
            mi.sensitivity(ex, share=share)


def test_a_hybrid_answer_tries_only_the_rows_in_use_and_names_the_tables_that_it_left():
    net = mi.Network([choice("d", [0.7, 0.3]), switched("x", "d", [1, 3], [1, 4])])
    assert finish(mi.explain(net, {}, "x").doubting_each_number(Doubts())).untried == ("d",)
    found = finish(mi.explain(net, {"d": "b"}, "x").doubting_each_number(Doubts()))
    assert ([each.given for each in found.each], found.untried) == ([{"d": "b"}] * 2, ())
