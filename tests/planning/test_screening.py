"""Screening for something rare: plans and surveys against closed forms and quadrature."""

import math
from functools import partial

import numpy as np
import pytest
from scipy.stats import binom, norm

import mapind_core as mi
from mapind_core.stability import hybrid_simulators
from mapind_core.stability.estimate import estimate
from mapind_core.stability.importance import RARE_SHARE, Proposal
from tests.continuous_oracle import choice, components, normal, switched
from tests.planning.test_planning_continuous import chance

PREVALENCES = [1e-2, 3e-4, 1e-6]


def near(value):
    return pytest.approx(value, rel=0.1, abs=0)


def screening(prevalence, separation, stake=1):
    """An explanation, and the loss that is left after reading the marker at its best threshold."""
    net = mi.Network([choice("h", [1 - prevalence, prevalence]), switched("x", "h", [0, separation], [1, 1])])
    threshold = separation / 2 + math.log((1 - prevalence) / (prevalence * stake)) / separation
    left = (1 - prevalence) * norm.sf(threshold) + prevalence * stake * norm.cdf(threshold - separation)
    return mi.explain(net, {}, "h", {"h": {"b": stake}}), left


def true_loss(ex, step, seen=None):
    """What a plan really loses, from the model and not from the plan's own figures."""
    seen = seen or {}
    if step.test is not None:
        return sum(true_loss(ex, branch, seen | {step.test: key}) for key, branch in step.branches.items())
    weights, parts = ex.stakes.get("h", {}), components(ex.network)
    others = set(ex.network["h"].states) - {step.assignment["h"]}
    return sum(weights.get(state, 1) * chance(parts, seen | {"h": state}) for state in others)


@pytest.mark.parametrize("staked", [0, 0.1, 3])
@pytest.mark.parametrize("separation", [2, 3, 5, 7])
@pytest.mark.parametrize("prevalence", PREVALENCES)
def test_a_plan_of_one_marker_reaches_the_closed_form(prevalence, separation, staked):
    ex, left = screening(prevalence, separation, staked / prevalence or 1)
    plan = ex.plan()
    assert plan.total == near(left) and true_loss(ex, plan.first) == near(left)


@pytest.mark.parametrize("seed", range(8))
def test_a_cheap_marker_is_ordered_whatever_the_seed(seed, monkeypatch):
    seeded = partial(np.random.default_rng, seed)
    monkeypatch.setattr(np.random, "default_rng", lambda _: seeded())
    ex, left = screening(3e-4, 5)
    plan = ex.plan(costs={"x": 1}, wrong=1e6)
    assert plan.first.test == "x" and plan.total == near(1 + 1e6 * left)
    assert ex.plan(costs={"x": 250}, wrong=1e6).first.test is None


@pytest.mark.parametrize(
    ("chances", "means", "spreads"),
    [
        ([1, 1e-4, 1e-5], [0, 6, -7], [1, 1, 1]),
        ([1, 1e-5, 0.5], [0, 7, 14], [1, 1, 1]),
        ([1, 1e-5], [0, 0], [1, 20]),
        ([1, *[1e-4] * 6], [0, 7, 14, 21, -7, -14, -21], [1] * 7),
    ],
)
def test_each_rare_state_gets_its_own_ranges(chances, means, spreads):
    chances, grid = np.array(chances) / sum(chances), np.linspace(-150, 150, 300_001)
    net = mi.Network([choice("h", chances), switched("x", "h", means, np.square(spreads))])
    left = np.sort(chances * norm.pdf(grid[:, None], means, spreads))[:, :-1].sum() * (grid[1] - grid[0])
    ex = mi.explain(net, {}, "h")
    plan = ex.plan()
    assert plan.total == near(left) and true_loss(ex, plan.first) == near(left)


@pytest.mark.parametrize("prevalence", PREVALENCES)
def test_a_second_marker_confirms_the_first_and_idle_ones_are_left_out(prevalence):
    one, left = screening(prevalence, 4)
    idle = [switched(f"idle{i}", "h", [0, 0], [1, 1]) for i in range(2)]
    ex = mi.explain(mi.Network([*one.network, switched("y", "h", [0, 4], [1, 1]), *idle]), {}, "h")
    plan, (_, of_their_sum) = ex.plan(["x", "y"]), screening(prevalence, 4 * math.sqrt(2))
    assert set(ex.plan().tests) == {"x", "y"} and plan.budgets[1].total == near(left)
    assert plan.total == near(true_loss(ex, plan.first)) and plan.total == near(of_their_sum)
    assert ex.plan(["idle0", "idle1"]).first.test is None


@pytest.mark.parametrize("separation", [0, 4])
def test_among_many_markers_no_false_alarm_goes_unseen(separation):
    (one, _), (_, of_their_sum) = screening(1e-6, 5), screening(1e-6, 5 * math.sqrt(2))
    others = [switched(f"m{i}", "h", [0, separation], [1, 1]) for i in range(12)]
    ex = mi.explain(mi.Network([*one.network, switched("y", "h", [0, 5], [1, 1]), *others]), {}, "h")
    plan = ex.plan(max_tests=2)
    loss = true_loss(ex, plan.first)
    assert loss < 1.5 * of_their_sum and plan.total == pytest.approx(loss, rel=0.2) and "lookahead" in plan.why_not


def test_a_rare_cause_of_false_alarms_is_counted():
    mimic = choice("mimic", [[1 - 2e-6, 2e-6], [0, 1]], "h")
    net = mi.Network([choice("h", [1 - 5e-6, 5e-6]), mimic, switched("x", "mimic", [0, 14], [1, 1])])
    assert mi.explain(net, {}, "h").plan(["x"]).total == near(2e-6)


def test_a_marker_behind_a_continuous_node_has_its_tail_drawn_too():
    level = switched("level", "h", [0, 5], [0.5, 0.5])
    net = mi.Network([choice("h", [1 - 1e-6, 1e-6]), level, normal("x", 0.5, level=1)])
    assert mi.explain(net, {}, "h").plan(["x"]).total == near(screening(1e-6, 5)[1])


def test_a_rare_fault_among_too_many_assignments_to_list_is_screened_for():
    one, left = screening(1e-6, 5, stake=1e5)
    others = [choice(f"f{i}", [1 - 1e-4, 1e-4]) for i in range(15)]
    ex = mi.explain(mi.Network([*one.network, *others]), {}, ["h", *(node.name for node in others)], {"h": {"b": 1e5}})
    assert ex.plan().total == near(left + 15e-4)


@pytest.mark.parametrize("listed", [256, 0])
@pytest.mark.parametrize(("separation", "staked"), [(5, 0), (7, 0), (2, 0.1), (5, 0.1), (3, 3)])
@pytest.mark.parametrize("prevalence", PREVALENCES)
def test_the_survey_sees_what_a_marker_gains(prevalence, separation, staked, listed, monkeypatch):
    monkeypatch.setattr(hybrid_simulators, "FEW_ENOUGH_TO_LIST", listed)
    ex, left = screening(prevalence, separation, staked / prevalence or 1)
    survey = mi.survey(ex)
    assert survey.verdict.tone == "fragile" and survey.rows["x",].gain == near(ex.loss - left)


@pytest.mark.parametrize("stake", [1, 1e3])
@pytest.mark.parametrize("prevalence", PREVALENCES[1:])
def test_an_estimate_of_many_signs_sees_a_rare_state(prevalence, stake):
    signs = [choice(f"t{i}", [[0.9, 0.1], [0.2, 0.8]], "h") for i in range(30)]
    ex = mi.explain(mi.Network([choice("h", [1 - prevalence, prevalence]), *signs]), {}, "h", {"h": {"b": stake}})
    well, ill = (1 - prevalence) * binom.pmf(range(31), 30, 0.1), prevalence * binom.pmf(range(31), 30, 0.8)
    row, turned = estimate(ex.solution, ex.question.unknown, 0.005), stake * ill > well
    assert row.independent is False and row.gain == near((stake * ill - well)[turned].sum())
    assert 1 - row.strength == pytest.approx((ill + well)[turned].sum(), rel=0.2)


def test_rare_states_that_go_together_do_not_crowd_out_the_common_ones():
    copies = [choice(f"c{i}", np.eye(2), "h") for i in range(4)]
    net = mi.Network([choice("h", [1 - 1e-9, 1e-9]), *copies, choice("y", [0.5, 0.5])])
    posterior, nodes = mi.explain(net, {"h": {"a": 1, "b": 3}}, "y").posterior, ["h", *(node.name for node in copies)]
    states, weights = Proposal.of(posterior, nodes).sample(nodes, 20_000, np.random.default_rng(0))
    assert states["h"].mean() < RARE_SHARE and weights @ states["h"] == near(3e-9)
