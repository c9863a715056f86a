"""Doubt about a decision's numbers and findings, held against enumeration of the changed diagram."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import beta

import mapind_core as mi
from mapind_core.base.limits import MOST_FACTOR, MOST_MOVE
from mapind_core.base.work import finish
from tests.decision_oracle import Enumerated, choice, coin, diagram, random_decision

SEEDS = range(24)


def holds(moved, case):
    return case.best in moved.tied()


def overtakes(moved, case, option):
    values = moved.values()[0]
    return values[case.options.index(option)] > values[case.best]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_tipping_points_of_probabilities(seed):
    case = random_decision(seed, size=6)
    points = {(point.node, *point.given.values()): point for point in case.decide().tipping_points()}
    for node in case.net:
        if node.choice or node.name in {*case.do, *case.named}:
            assert all(key[0] != node.name for key in points)
            continue
        for row in list(np.ndindex(node.table.shape[:-1]))[:3]:
            given = {parent: case.net[parent].states[state] for parent, state in zip(node.parents, row, strict=True)}
            point = points.get((node.name, *given.values()))
            reach = point.factor if point else MOST_FACTOR
            for state, value in zip(node.states, node.table[row], strict=True):
                for factor in reach ** np.array([-0.999, -0.4, 0.4, 0.999]) if 0 < value < 1 else ():
                    moved = value * factor / (value * factor + 1 - value)
                    assert holds(case.with_probability(node.name, given, state, moved), case)
    for point in points.values():
        turns = [(point.tips_at, point.assignment, point.rising)]
        turns += [(*point.opposite, not point.rising)] if point.opposite else []
        for at, option, rising in turns:
            past = at + 1e-5 * at * (1 - at) * (1 if rising else -1)
            assert overtakes(case.with_probability(point.node, point.given, point.state, past), case, option)
        for inside in np.clip(np.linspace(*point.holds, 6)[1:-1], 1e-12, 1 - 1e-12):
            assert holds(case.with_probability(point.node, point.given, point.state, inside), case)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_tipping_points_of_utilities(seed):
    case = random_decision(seed, size=6)
    found = case.decide().tipping_points().utilities
    assert [tip.share for tip in found] == sorted(tip.share for tip in found)
    tips = {(tip.utility, *tip.given.values()): tip for tip in found}
    for utility in case.utilities:
        extent = np.ptp(utility.table)
        for index in np.ndindex(utility.table.shape):
            states = [case.net[name].states[state] for name, state in zip(utility.parents, index, strict=True)]
            tip, value = tips.get((utility.name, *states)), utility.table[index]
            reach = abs(tip.tips_at - value) if tip else MOST_MOVE * extent
            for move in reach * np.array([-0.999, -0.4, 0.4, 0.999]):
                assert holds(case.with_worth(utility.name, index, value + move), case)
            if tip:
                assert tip.value == value and (not extent or tip.share == pytest.approx(reach / extent, abs=1e-12))
                past = tip.tips_at + (1e-5 * reach + 1e3 * case.slack + 1e-6) * (1 if tip.rising else -1)
                assert overtakes(case.with_worth(utility.name, index, past), case, tip.assignment)


def test_a_tipping_point_is_found_although_the_option_leads_again_further_on():
    """A guess is worth max(p, 1 − p), and staying out 0.55."""
    worths = [np.eye(2), np.full((2, 2), 0.55)]
    net = diagram(coin("x", 0.9), choice("act"), coin("delay"), choice("guess", "delay"), u=("act x guess", worths))
    (point,) = mi.decide(net).tipping_points()
    assert (point.node, point.assignment, point.holds) == ("x", {"act": "s1"}, (pytest.approx(0.55), 1))
    assert holds(Enumerated(net).with_probability("x", {}, "s0", 0.1), Enumerated(net))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_curve_gives_each_option_s_value(seed):
    case = random_decision(seed, size=6)
    decision = case.decide()
    for point in decision.tipping_points()[:2]:
        curve = decision.curve(point)
        for stop in range(0, len(curve.values), 33):
            moved = case.with_probability(point.node, point.given, point.state, curve.values[stop])
            values = moved.values()[0][[case.options.index(option) for option in curve.answers]]
            assert curve.figures[:, stop] == pytest.approx(values, rel=1e-9, abs=case.slack)
            assert curve.leaders[stop] == (None if holds(moved, case) else case.options[moved.tied()[0]])


@pytest.mark.parametrize("later", [False, True])
def test_under_doubt_agrees_with_the_beta_distribution(later):
    """A bet is worth p, or with a later guess max(p, 1 − p). Staying out is worth 0.6."""
    worths = [np.eye(2), np.full((2, 2), 0.6)]
    net = diagram(coin("x", 0.65), choice("act"), coin("delay"), choice("guess", "delay"), u=("act x guess", worths))
    doubt, drawn = mi.decide(net, {} if later else {"guess": "s0"}).under_doubt(10, ["x"]), beta(6.5, 3.5)
    assert doubt.holds == pytest.approx(drawn.sf(0.6) + later * drawn.cdf(0.4), abs=0.02)
    assert doubt.value_range[1] == pytest.approx(drawn.ppf(0.95), abs=0.01)
    # With a later guess, knowing the coin makes the bet the best. That overturns only the networks that stay out.
    assert doubt.verdict.fragile == pytest.approx(1 - doubt.holds if later else 1, abs=0.06)


@pytest.mark.parametrize("seed", SEEDS[:12])
def test_numbers_that_are_beyond_doubt_leave_the_value_as_it_is(seed):
    case = random_decision(seed, size=6)
    decision = case.decide()
    doubt = decision.under_doubt(1e12, None, standard_error=0.1)
    assert doubt.value_range == pytest.approx([decision.value] * 2, abs=1e6 * case.slack)
    assert set(doubt.drawn).isdisjoint({*case.do, *case.unmade}) and set(doubt.drawn) <= set(case.net.nodes)
    assert doubt.holds == 1 or len(case.tied()) > 1


@pytest.mark.parametrize("seed", SEEDS)
def test_each_finding_is_doubted_and_each_setting_varied(seed):
    case = random_decision(seed)
    doubts = finish(case.decide().doubting_findings())
    assert [doubt.node for doubt in doubts.each] == [name for name in case.evidence if not case.net[name].choice]
    for found in (*doubts.cases, *(doubts.options or ())):
        ((name, finding),) = found.changes.items()
        evidence = {n: each for n, each in (case.evidence | found.changes).items() if each and n not in case.do}
        then = replace(case, evidence=evidence, do={n: finding if n == name else s for n, s in case.do.items()})
        then.present = case.present
        assert found.measure == pytest.approx(then.values()[0][case.best], rel=1e-9, abs=case.slack)
        assert found.overturns != holds(then, case)
        assert found.assignment == case.options[then.tied()[0] if found.overturns else case.best]
