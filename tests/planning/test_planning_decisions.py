"""A decision's plan, by each way of searching, held against a recursion over every path."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.planning import looking, table
from tests.decision_oracle import choice, coin, diagram, random_decision

SEEDS = range(30)


@cache
def solved(seed):
    """A case with its tests, their costs as given and as they count, and the best value for each budget."""
    case, rng = random_decision(seed), np.random.default_rng(seed)
    tests = case.candidates[:4]
    costs = {name: float(rng.choice([0, 0.05, 1, 4])) for name in tests if seed % 3}
    paid = {name: cost for name, cost in costs.items() if name not in case.awaited}
    return case, tests, costs, paid, [case.plan_value(tests, left, paid) for left in range(4)]


def followed(case, step, costs, path):
    """Check every figure of the tree, and return its value times its chance."""
    values, tied = case.values(path)[0], case.tied(path)
    answer = case.best if case.best in tied else tied[0]
    assert step.assignment == case.options[answer] and step.chance == pytest.approx(case.chance(path))
    assert step.value == pytest.approx(values[answer], abs=case.slack)
    if step.test is None:
        return step.chance * values[answer]
    paths = {seen[step.test]: seen for seen, _ in case.outcomes([step.test], path)}
    assert step.test not in path and list(step.branches) == list(paths)
    value = sum(followed(case, step.branches[state], costs, paths[state]) for state in paths)
    value -= step.chance * costs.get(step.test, 0)
    assert value > step.chance * values[answer] + 1e-12  # A test is ordered only if it pays for itself.
    return value


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("way", ["table", "tree", "batches", "unlisted"])
def test_the_plan_has_the_highest_value(seed, way, monkeypatch):
    case, tests, costs, paid, best = solved(seed)
    decision = case.decide()
    if way != "table":
        monkeypatch.setattr(table, "SMALL_ENTRIES", 0)
    if way == "batches":
        monkeypatch.setattr(looking, "BATCH_FLOATS", 1)
    if way == "unlisted":
        decision = replace(decision, ranking=replace(decision.ranking, possible=None))
    plan = decision.plan(tests, 3, costs)
    assert plan.optimal and [budget.value for budget in plan.budgets] == pytest.approx(best, abs=case.slack)
    assert followed(case, plan.first, paid, {}) == pytest.approx(plan.value, abs=case.slack)


def test_a_barred_option_does_not_blur_a_small_gain():
    net = diagram(coin("x"), choice("act", states="abc"), u=("act x", [[1, 1.002], [1.001, 1], [-1e9, -1e9]]))
    plan = mi.decide(net).plan(costs={"x": 0.0004})
    assert plan.value == pytest.approx(1.0011, abs=1e-9) and "value 1.0011," in repr(plan)
    assert mi.decide(net).plan(costs={"x": 0.0006}).tests == ()
