"""Plans for a discrete hypothesis, each way of searching held against a recursion over the whole joint table."""

import math
import tracemalloc
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.base.limits import memory_budget
from mapind_core.base.work import finish
from mapind_core.planning import looking, sample, search, table
from mapind_core.planning.choosing import STOP, Policy
from mapind_core.planning.merging import merged
from mapind_core.planning.steps import Builder
from tests.oracle import KEEP, network_of, parity, random_case, staked_case

SLACK = 1e-4  # The tie tolerance can add up along a path.


class Recursion:
    def __init__(self, brute, costs, wrong):
        self.brute, self.costs, self.wrong, self.weights = brute, costs, wrong, brute.weights()
        self.table = brute.table([*brute.hypothesis, *brute.candidates])
        self.table = self.table.reshape(-1, *self.table.shape[len(brute.hypothesis) :])
        self.best = cache(self.best)

    def joint(self, path):
        """P(h, path | e)."""
        seen = dict(path)
        cells = [seen.get(name, slice(None)) for name in self.brute.candidates]
        return self.table[:, *cells].reshape(len(self.table), -1).sum(1)

    def answer(self, path):
        weighted = self.weights * self.joint(path)
        tied = np.flatnonzero(weighted >= KEEP * weighted.max())
        return self.brute.tied()[0] if self.brute.tied()[0] in tied else tied[0]

    def best(self, left, path=frozenset()):
        """(total, mean tests), both times the chance of the path."""
        joint = self.joint(path)
        options = [(self.wrong * np.sort(self.weights * joint)[:-1].sum(), 0)]
        for name in set(self.brute.candidates) - dict(path).keys() if left else ():
            after = [self.best(left - 1, path | {(name, i)}) for i in range(self.brute.net.sizes[name])]
            total, tests = np.sum(after, axis=0)
            options.append((total + self.costs.get(name, 0) * joint.sum(), tests + joint.sum()))
        lowest = min(options)[0]
        return min((option for option in options if option[0] * KEEP <= lowest), key=lambda option: option[::-1])

    def check(self, step, left, path=()):
        """Checks every figure of the tree, and gives its (loss, right, mean tests, mean cost)."""
        joint, answer = self.joint(path), self.answer(path)
        assert step.chance == pytest.approx(joint.sum())
        assert step.assignment == self.brute.assignments(self.brute.hypothesis)[answer]
        assert step.probability == pytest.approx(joint[answer] / joint.sum())
        assert (step.probability == 1) == (np.count_nonzero(joint) == 1)
        if step.test is None:
            assert not step.branches
            return np.array([np.delete(self.weights * joint, answer).sum(), joint[answer], 0, 0])
        assert left > 0 and step.test not in dict(path)
        paths = {state: (*path, (step.test, i)) for i, state in enumerate(self.brute.net[step.test].states)}
        assert list(step.branches) == [state for state in paths if self.joint(paths[state]).any()]
        figures = sum(self.check(branch, left - 1, paths[state]) for state, branch in step.branches.items())
        assert figures[0] < np.delete(self.weights * joint, answer).sum()
        assert len(step.branches) > 1 and len({ends(branch) for branch in step.branches.values()}) > 1
        return figures + joint.sum() * np.array([0, 0, 1, self.costs.get(step.test, 0)])


def ends(step):
    if step.test is None:
        return tuple(step.assignment.values())
    return step.test, tuple((key, ends(branch)) for key, branch in step.branches.items())


def case(seed):
    brute, rng = (staked_case if seed % 2 else random_case)(seed, 8, 2), np.random.default_rng([seed, 2])
    costs = {name: float(rng.choice([0, 0, 0.1, 1])) for name in brute.net.nodes} if seed % 3 else {}
    ex = mi.explain(brute.net, brute.evidence, brute.hypothesis, brute.stakes)
    return ex, Recursion(brute, costs, 50 if costs else 1)


def checked_plan(ex, oracle, max_tests):
    plan = ex.plan(None, max_tests, oracle.costs, oracle.wrong)
    loss, _, _, cost = figures = oracle.check(plan.first, max_tests)
    assert [plan.loss, plan.right, plan.mean_tests, plan.mean_cost] == pytest.approx(figures, abs=1e-9)
    assert plan.total == pytest.approx(cost + oracle.wrong * loss, abs=1e-9)
    assert (plan.right == 1) == (loss == 0)
    assert [budget.tests for budget in plan.budgets] == list(range(max_tests + 1))
    assert plan.optimal == plan.budgets[-1].optimal
    for budget, before in zip(plan.budgets, (plan.budgets[0], *plan.budgets), strict=False):
        total, tests = oracle.best(budget.tests)
        assert total * (1 - SLACK) - 1e-9 <= budget.total <= before.total * (1 + SLACK) + 1e-9
        if budget.optimal:
            assert budget.total == pytest.approx(total, rel=SLACK, abs=1e-9)
            assert budget.mean_tests == pytest.approx(tests)
    return plan


def unlisted(ex):
    return replace(ex, ranking=replace(ex.ranking, possible=None))


@pytest.fixture
def no_table(monkeypatch):
    monkeypatch.setattr(table, "MOST_ENTRIES", 0)
    monkeypatch.setattr(table, "SMALL_ENTRIES", 0)


@pytest.mark.parametrize("seed", range(40))
def test_the_joint_table_gives_the_best_plan(seed):
    assert checked_plan(*case(seed), 4).optimal


@pytest.mark.parametrize("seed", range(40))
def test_the_pair_tree_gives_the_best_plan(seed, no_table, monkeypatch):
    if seed % 4 == 0:
        monkeypatch.setattr(looking, "BATCH_FLOATS", 1)
    assert checked_plan(*case(seed), 3 if seed % 4 == 0 else 5).optimal


@pytest.mark.parametrize("seed", range(15))
def test_a_hypothesis_that_is_not_listed_gets_the_best_plan(seed):
    ex, oracle = case(seed)
    assert checked_plan(unlisted(ex), oracle, 4).optimal


@pytest.mark.parametrize("seed", range(40))
def test_looking_two_ahead_claims_no_more_than_it_proved(seed, no_table, monkeypatch):
    monkeypatch.setattr(search, "MOST_PATHS", 1)
    monkeypatch.setattr(search, "MOST_FOLLOWED", 2 if seed % 4 == 0 else 100)
    plan = checked_plan(*case(seed), 4)
    assert plan.budgets[2].optimal and plan.why_not <= {"lookahead"}


@pytest.mark.parametrize("seed", range(20))
def test_a_shortlist_claims_no_more_than_it_proved(seed, no_table, monkeypatch):
    monkeypatch.setattr(search, "PLAN_WORK", 2000)
    assert checked_plan(*case(seed), 4).budgets[1].optimal


def test_looking_two_ahead_misses_a_triple_and_says_so(no_table, monkeypatch):
    assert parity(3).plan().right == 1
    monkeypatch.setattr(search, "MOST_PATHS", 1)
    plan = parity(3).plan()
    assert (plan.first.test, plan.optimal, plan.why_not) == (None, False, {"lookahead"})


def test_a_test_that_decides_nothing_is_dropped():
    ex = mi.explain(
        network_of(h=("", [0.6, 0.4]), weak=("h", [[0.6, 0.4], [0.5, 0.5]]), sure=("h", np.eye(2))), {}, "h"
    )
    sure, stop = Policy("sure", (STOP, STOP)), ex.plan(max_tests=0).first

    def building():
        step = yield from Builder(ex.solution).step(Policy("weak", (sure, sure)), stop)
        yield step

    assert finish(building()) == ex.plan().first
    assert ex.plan().first.test == "sure"


def test_a_thousand_candidates_get_a_plan_within_a_small_budget():
    signs = {f"t{i}": ("h", [[0.6, 0.4], [0.4, 0.6]]) for i in range(997)}
    good = {f"good{i}": ("h", [[0.9, 0.1], [0.1, 0.9]]) for i in range(3)}
    ex = mi.explain(network_of(h=("", [0.5, 0.5]), **signs, **good), {}, "h")
    tracemalloc.start()
    with memory_budget(2**23):
        plan = ex.plan()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert plan.right == pytest.approx(0.9**3 + 3 * 0.9**2 * 0.1) and plan.why_not == {"lookahead"}
    assert peak < 2**23


@pytest.mark.parametrize("listed", [True, False])
def test_a_test_that_does_not_fit_is_left_out_and_the_plan_says_so(listed):
    ex = parity(12) if listed else unlisted(parity(12))
    with memory_budget(2**14):
        plan = ex.plan(["c1", "odd"])
    assert (plan.first.test, plan.why_not) == (None, {"lookahead"})


@pytest.mark.parametrize("seed", range(30))
def test_merging_pools_the_branches_that_go_on_alike(seed):
    def shape(step):
        return step.test, step.assignment, {key: shape(branch) for key, branch in step.branches.items()}

    def check(box):
        assert all(shape(member) == shape(box.members[0]) for member in box.members)
        assert (box.test, box.assignment) == shape(box.members[0])[:2]
        assert box.chance == pytest.approx(sum(step.chance for step in box.members))
        assert box.chance * box.probability == pytest.approx(sum(s.chance * s.probability for s in box.members))
        assert (box.probability == 1) == all(step.probability == 1 for step in box.members)
        assert sorted(key for child in box.children for key in child.outcomes) == sorted(box.members[0].branches)
        shapes = [shape(child.members[0]) for child in box.children]
        assert all(shapes.count(each) == 1 for each in shapes)
        for child in box.children:
            assert child.members == tuple(step.branches[key] for step in box.members for key in child.outcomes)
            assert child.share == pytest.approx(child.chance / box.chance)
            check(child)

    plan = case(seed)[0].plan()
    root = merged(plan)
    assert (root.outcomes, root.chance, root.share, root.members) == ((), 1, 1, (plan.first,))
    check(root)


def test_two_outcomes_with_one_answer_are_one_box():
    net = network_of(h=("", [0.5, 0.5]), t=("h", [[0.5, 0.4, 0.1], [0.1, 0.2, 0.7]]))
    low, high = merged(mi.explain(net, {}, "h").plan()).children
    assert (low.outcomes, high.outcomes) == (("s0", "s1"), ("s2",))
    assert (low.share, low.probability) == pytest.approx((0.6, 0.75))


def test_results_improve_and_only_the_last_is_finished():
    ex = mi.example_workspace("hepar2")
    *early, last = mi.explain(ex.network, ex.evidence, ex.hypothesis).planning()
    assert early[0].first.test is None and all("unfinished" in plan.why_not for plan in early)
    progress = [plan.progress for plan in (*early, last)]
    assert progress == sorted(progress) and last.progress == 1 and last.optimal
    assert [budget.total for budget in last.budgets[:3]] == pytest.approx([0.1734, 0.1734, 0.1246], abs=1e-4)
    assert last.total < 0.1068 and last.nbytes > early[0].nbytes and "optimal" in repr(last)


def test_a_deadline_gives_the_plan_so_far():
    plan = parity(2).plan(seconds=0)
    assert (plan.first.test, plan.why_not) == (None, {"unfinished"})


@pytest.mark.parametrize("options", [{"candidates": []}, {"max_tests": 0}, {"candidates": ["spare0"]}])
def test_with_nothing_to_test_the_plan_is_to_stop(options):
    plan = parity(2, spare=1).plan(**options)
    assert (plan.first.test, plan.optimal, plan.mean_tests) == (None, True, 0)
    assert plan.total == pytest.approx(0.4) and len(plan.budgets) == plan.max_tests + 1


@pytest.mark.parametrize("by_table", [True, False])
def test_a_tiny_loss_is_still_worth_a_free_test(by_table, request):
    if not by_table:
        request.getfixturevalue("no_table")
    ex = mi.explain(network_of(h=("", [1, 1e-20]), t=("h", np.eye(2))), {}, "h")
    plan = ex.plan()
    assert plan.budgets[0].right < 1 and plan.right == 1
    assert plan.first.branches["s1"].chance == pytest.approx(1e-20, rel=1e-9, abs=0)


def test_a_tie_that_rounding_blurred_is_no_gain():
    net = network_of(h=("", [0.5, 0.5]), t=("h", [[0.5, 0.5], [0.499999, 0.500001]]))
    assert mi.explain(net, {}, "h").plan().first.test is None


def test_costs_of_other_nodes_are_unused():
    assert parity(2).plan(costs={"c0": 5}).total == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        *(({"costs": {"c1": cost}}, "The cost of 'c1' must be") for cost in (-1, math.nan, math.inf, "4", None, True)),
        ({"costs": {"nobody": 1}}, "nobody"),
        ({"costs": [1]}, "Costs give a number"),
        *(({"wrong": wrong}, "wrong answer must be") for wrong in (0, -1, math.nan, math.inf, "1")),
        *(({"max_tests": count}, "max_tests must be") for count in (-1, 1.5, 9, "2")),
        ({"candidates": ["c0"]}, "hypothesis node"),
    ],
)
def test_bad_terms_are_refused_at_the_call(options, words):
    with pytest.raises(mi.MapindError, match=words):
        parity(2).planning(**options)


def test_rows_that_differ_in_one_of_many_columns_stay_apart_with_a_browser_s_indices(monkeypatch):
    monkeypatch.setattr(np, "intp", np.int32)
    columns = [np.array([0, 1, 0], np.int32)] + [np.ones(3, np.int32)] * 70
    first, kinds = sample._distinct(columns, 3)
    assert (first.tolist(), kinds.tolist()) == ([0, 1], [0, 1, 0])
