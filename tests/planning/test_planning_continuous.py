"""Plans with continuous tests, and measurements for a continuous hypothesis, against textbook formulas."""

import math
import pickle
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.stats import multivariate_normal, norm

import mapind_core as mi
from mapind_core.planning import measurements
from mapind_core.planning.cutting import roundest
from mapind_core.planning.merging import merged
from mapind_core.planning.result import Range
from tests.continuous_oracle import choice, components, hmm, normal, random_network, switched


def chance(parts, seen):
    """Of some states and ranges together."""
    ranges = {name: key for name, key in seen.items() if isinstance(key, Range)}
    total = 0.0
    for part in parts:
        if all(part.states[name] == key for name, key in seen.items() if name not in ranges):
            lows, highs = np.reshape(list(ranges.values()), (-1, 2)).T
            inside = multivariate_normal(*part.over(ranges), seed=0).cdf(highs, lower_limit=lows) if ranges else 1
            total += part.weight * inside
    return total


@pytest.mark.parametrize("seed", range(1, 7))
def test_the_figures_of_a_cut_plan_are_those_of_its_ranges(seed):
    net, evidence = random_network(np.random.default_rng(seed), 4, 2), {"x3": 0.5} if seed % 2 else {}
    ex, parts = mi.explain(net, evidence, "d0", {"d0": {"a": 1 + seed % 3}}), components(net, evidence)
    plan = ex.plan(max_tests=2)

    def check(step, seen):
        slack = 1e-9 if step.exact else 0.006
        assert step.exact == all(isinstance(key, str) for key in seen.values())
        assert step.chance == pytest.approx(chance(parts, seen), abs=slack)
        assert step.chance * step.probability == pytest.approx(chance(parts, seen | step.assignment), abs=slack)
        if step.test is not None:
            assert sum(branch.chance for branch in step.branches.values()) == pytest.approx(step.chance)
        if step.test is not None and not net.is_discrete(step.test):
            ranges = list(step.branches)
            assert (ranges[0].low, ranges[-1].high) == (-math.inf, math.inf)
            assert all(below.high == above.low for below, above in pairwise(ranges))
            assert all(each.low <= each.typical < each.high for each in ranges)
        for key, branch in step.branches.items():
            check(branch, seen | {step.test: key})

    check(plan.first, {})
    assert plan.why_not == {"cut"} and [budget.optimal for budget in plan.budgets] == [True, False, False]
    assert plan.total <= ex.plan(["d1"], 2).total
    assert merged(plan).chance == 1


@pytest.mark.parametrize(("rare", "stake"), [(0.5, 1), (0.1, 1), (1e-5, 1e5)])
def test_one_reading_is_cut_near_its_best_threshold(rare, stake):
    net = mi.Network([choice("h", [1 - rare, rare]), switched("x", "h", [100, 130], [100, 100])])
    plan = mi.explain(net, {}, "h", {"h": {"b": stake}}).plan()
    threshold = 115 + 100 / 30 * math.log((1 - rare) / (rare * stake))
    best = (1 - rare) * norm.sf(threshold, 100, 10) + rare * stake * norm.cdf(threshold, 130, 10)
    below, above = plan.first.branches
    assert below.high == pytest.approx(threshold, abs=1.5) and below.high == round(below.high, 1)
    assert plan.total == pytest.approx(best, rel=0.04) and not plan.exact and plan.right < 1
    assert pickle.loads(pickle.dumps(above)).typical == above.typical


def test_a_reading_that_helps_only_beside_another_is_found():
    net = mi.Network([choice("h", [0.5, 0.5]), normal("room"), switched("x", "h", [0, 1], [0.01, 0.01], room=1)])
    plan = mi.explain(net, {}, "h").plan()
    assert plan.budgets[2].total < 0.7 * plan.budgets[1].total


def test_readings_without_noise_get_a_plan():
    net = mi.Network(
        [choice("h", [0.7, 0.3]), switched("flat", "h", [2, 2], [0, 0]), switched("x", "h", [1, 4], [0, 0])]
    )
    plan = mi.explain(net, {}, "h").plan()
    assert [key.typical for key in plan.first.branches] == [1, 4] and plan.total == 0


def test_after_a_reading_a_state_that_no_draw_had_still_has_its_branch():
    flag = choice("flag", [[0.9, 0.1, 0], [0.1, 0.9, 1e-12]], "h")
    net = mi.Network([choice("h", [0.5, 0.5]), switched("x", "h", [0, 3], [1, 1]), flag])
    plan = mi.explain(net, {}, "h").plan(costs={"flag": 0.02})
    rare = [step.branches["c"] for step in plan.first.walk() if step.test == "flag"]
    assert plan.first.test == "x" and rare
    assert all((step.assignment, step.probability) == ({"h": "b"}, 1) and step.chance < 1e-9 for step in rare)


def test_the_luck_of_the_draw_orders_no_test():
    readings = [switched(f"x{i}", "h", [0, 0], [1, 1]) for i in range(4)]
    assert mi.explain(mi.Network([choice("h", [0.5, 0.5]), *readings]), {}, "h").plan().first.test is None


def test_a_hypothesis_too_large_to_list_gets_a_cut_plan():
    faults = [choice(f"f{i}", [0.98, 0.02] if i else [0.5, 0.5]) for i in range(16)]
    net = mi.Network([*faults, switched("x", "f0", [0, 2], [1, 1])])
    plan = mi.explain(net, {}, [fault.name for fault in faults]).plan()
    assert plan.right == pytest.approx(0.98**15 * norm.cdf(1), abs=0.005) and plan.why_not == {"cut"}


@pytest.mark.parametrize(
    ("low", "high", "number"),
    [(-1, 2, 0), (0.26, 0.31, 0.3), (141, 162, 150), (-7.7, -7.3, -7.5), (3.14, 3.14, 3.14), (9e-9, 2e-8, 1e-8)],
)
def test_the_roundest_number(low, high, number):
    assert roundest(low, high) == number


def variances_left(part, hypothesis, nodes):
    joint, count = part.over([*nodes, *hypothesis])[1], len(nodes)
    explained = joint[count:, :count] @ np.linalg.solve(joint[:count, :count], joint[:count, count:])
    return np.diag(joint[count:, count:] - explained)


@pytest.mark.parametrize("exhaustive", [True, False])
@pytest.mark.parametrize("seed", range(12))
def test_gaussian_measurements_are_the_best_of_their_size(seed, exhaustive, monkeypatch):
    if not exhaustive:
        monkeypatch.setattr(measurements, "GAUSSIAN_WORK", 0)
    net, evidence, hypothesis = random_network(np.random.default_rng(seed), 9), {"x8": 1.0}, ["x2", "x5"][seed % 2 :]
    ex, (part,) = mi.explain(net, evidence, hypothesis), components(net, evidence)
    plan, now = ex.plan(max_tests=4), variances_left(part, hypothesis, ())
    assert [budget.tests for budget in plan.budgets] == [0, 1, 2, 3, 4]
    for budget in plan.budgets:
        left = variances_left(part, hypothesis, budget.nodes)
        assert list(budget.spread.values()) == pytest.approx(np.sqrt(left))
        assert budget.share == pytest.approx(np.mean(left / now)) and budget.exact
        assert budget.optimal == (exhaustive or budget.tests < 2)
        sets = combinations(ex.question.unknown, budget.tests)
        lowest = min(np.mean(variances_left(part, hypothesis, nodes) / now) for nodes in sets)
        assert budget.share <= lowest * (1.0001 if budget.optimal else 1.3)


def test_of_measurements_that_tie_the_cheaper_and_the_fewer_are_taken():
    net = mi.Network([normal("h"), normal("a", h=1), normal("b", h=1), normal("echo", a=1), normal("idle")])
    plan = mi.explain(net, {}, "h").plan(costs={"a": 5, "b": 2}, wrong=1e9)
    assert [(b.nodes, b.cost) for b in plan.budgets] == [((), 0), (("b",), 2), (("a", "b"), 7), (("a", "b"), 7)]
    assert plan.optimal and plan.progress == 1


@pytest.mark.parametrize("gaussian", [True, False])
@pytest.mark.parametrize("seed", range(8))
def test_measurements_have_the_lowest_cost_and_loss_together(seed, gaussian, monkeypatch):
    if not gaussian:
        monkeypatch.setattr(measurements, "_one_gaussian", lambda *_: None)
    rng = np.random.default_rng(seed)
    net, hypothesis = random_network(rng, 7), ["x2", "x5"][seed % 2 :]
    ex, (part,) = mi.explain(net, {}, hypothesis), components(net)
    costs, now = (
        {name: float(rng.choice([0, 3, 10, 60])) for name in ex.question.unknown},
        variances_left(part, hypothesis, ()),
    )

    def total(nodes):
        return sum(map(costs.get, nodes)) + 100 * np.mean(variances_left(part, hypothesis, nodes) / now)

    for budget in ex.plan(costs=costs, wrong=100).budgets:
        lowest = min(
            total(nodes) for size in range(budget.tests + 1) for nodes in combinations(ex.question.unknown, size)
        )
        assert (budget.total, total(budget.nodes)) == pytest.approx((lowest, lowest), rel=1e-4) and budget.optimal


def test_a_noiseless_measurement_leaves_nothing():
    net = mi.Network([normal("h"), normal("a", h=1), normal("copy", 0.0, h=3), normal("twin", 0.0, copy=1)])
    last = mi.explain(net, {}, "h").plan().budgets[-1]
    assert (last.nodes, last.spread, last.share) == (("copy",), {"h": 0}, 0)


def test_hybrid_measurements_agree_with_integration():
    net = mi.Network([choice("d", [0.3, 0.7]), switched("h", "d", [0, 4], [1, 1]), normal("x", 4, h=1)])
    ex, parts = mi.explain(net, {}, "h"), components(net)
    h, x = np.meshgrid(np.linspace(-7, 11, 301), np.linspace(-14, 18, 301))
    joint = sum(part.density(["h", "x"], np.dstack([h, x])) for part in parts)
    means = (joint * h).sum(1, keepdims=True) / joint.sum(1, keepdims=True)
    reading = ex.plan(["x"]).budgets[1]
    assert reading.spread["h"] ** 2 == pytest.approx((joint * (h - means) ** 2).sum() / joint.sum(), rel=0.01)
    assert not reading.exact and not reading.optimal
    _, one, two, three = ex.plan().budgets
    assert (one.nodes, two.nodes, three.nodes) == (("d",), ("d", "x"), ("d", "x")) and one.exact and two.exact
    assert (one.spread["h"] ** 2, two.spread["h"] ** 2) == pytest.approx((1, 0.8))


def test_a_mixture_with_many_candidates_is_searched_greedily(monkeypatch):
    ex = mi.explain(hmm(5), {}, "y2")
    best = ex.plan(max_tests=2).budgets[-1]
    monkeypatch.setattr(measurements, "MIXTURE_SETS", 0)
    found = ex.plan(max_tests=2).budgets[-1]
    assert found.nodes == best.nodes == ("s0_2",) and not found.optimal


def test_bad_terms_are_refused_at_the_call():
    with pytest.raises(mi.MapindError, match="The cost of 'x'"):
        mi.explain(mi.Network([normal("h"), normal("x", h=1)]), {}, "h").planning(costs={"x": -1})
