"""Tipping points and their curves, against the whole joint table with one entry moved."""

from itertools import product

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.network.edits.numbers import with_entry
from mapind_core.sensitivity_analysis import tipping
from mapind_core.sensitivity_analysis.curve import scale
from tests.continuous_oracle import choice, switched
from tests.oracle import KEEP, Brute, network_of, random_case, staked_case

CASES = [(make, seed) for make in (random_case, staked_case) for seed in range(30)]


def asked(brute):
    return mi.explain(brute.net, brute.evidence, brute.hypothesis, brute.stakes)


def moved(brute, node, given, state, value):
    return Brute(with_entry(brute.net, node, given, state, value), brute.evidence, brute.hypothesis, brute.stakes)


def scores(brute):
    """w(h) P(h, e), which is not normalised."""
    return brute.weights() * np.einsum(brute.joint, brute.axes(brute.net.nodes), brute.axes(brute.hypothesis)).ravel()


def odds(value):
    return value / (1 - value)


def nearest_factors(brute):
    """For each row that tips, the least factor, from where the lines through each entry's two ends cross."""
    star, found = brute.tied()[0], {}
    for node in brute.net:
        for given, (column, state) in product(brute.assignments(node.parents), enumerate(node.states)):
            value = node.table[(*(brute.net[n].states.index(s) for n, s in given.items()), column)]
            if 0 < value < 1:
                low, high = (scores(moved(brute, node.name, given, state, end)) for end in (0, 1))
                crossing = (low[star] < KEEP * low) | (high[star] < KEEP * high)
                ratios = np.abs((low[star] - low)[crossing] / (high[star] - high)[crossing]) / odds(value)
                row = node.name, tuple(given.values())
                found[row] = min([found.get(row, np.inf), *np.maximum(ratios, 1 / ratios)])
    return {row: factor for row, factor in found.items() if factor <= 1000}


@pytest.mark.parametrize(("make", "seed"), CASES)
def test_every_row_that_tips_is_listed_with_its_nearest_factor(make, seed):
    brute = make(seed, size=6)
    points = asked(brute).tipping_points()
    assert {(p.node, tuple(p.given.values())): p.factor for p in points} == pytest.approx(nearest_factors(brute))
    assert [p.factor for p in points] == sorted(p.factor for p in points) and points.complete


@pytest.mark.parametrize(("make", "seed"), CASES)
def test_the_answer_holds_just_short_of_each_point_and_tips_just_past_it(make, seed):
    brute = make(seed)
    ex = asked(brute)
    for point in ex.tipping_points():
        turns = [(point.tips_at, point.assignment, point.rising)]
        if point.opposite:
            turns.append((*point.opposite, not point.rising))
        for at, then, rising in turns:
            step = 1e-6 * min(at, 1 - at) * (1 if rising else -1)
            short, past = (
                scores(moved(brute, point.node, point.given, point.state, v)) for v in (at - step, at + step)
            )
            star, rival = (brute.assignments(brute.hypothesis).index(each) for each in (ex.assignment, then))
            assert ex.ties or short.argmax() == star
            assert past[rival] > past[star] and past[rival] == pytest.approx(past.max())
        ratio = odds(point.tips_at) / odds(point.value)
        assert point.factor == pytest.approx(max(ratio, 1 / ratio))


def test_the_random_cases_have_points_on_both_sides_and_ties():
    found = [(asked(make(seed)), asked(make(seed)).tipping_points()) for make, seed in CASES]
    assert sum(bool(points) for _, points in found) > 40
    assert any(point.opposite for _, points in found for point in points)
    assert any(ex.ties and points for ex, points in found)


@pytest.mark.parametrize(("make", "seed"), CASES[::4])
def test_the_curve_is_the_posterior_at_each_stop(make, seed):
    brute = make(seed)
    ex = asked(brute)
    for point in ex.tipping_points()[:3]:
        found, (start, end) = ex.curve(point), scale(point)
        assert start < found.values[0] and found.values[-1] < end and (np.diff(found.values) > 0).all()
        assert found.leaders[found.values.tolist().index(point.value)] is None and any(found.leaders)
        numbers = list(map(brute.assignments(brute.hypothesis).index, found.answers))
        for stop in range(0, len(found.values), 22):
            then = moved(brute, point.node, point.given, point.state, found.values[stop])
            assert found.figures[:, stop] == pytest.approx(then.table(brute.hypothesis).ravel()[numbers])
            assert (found.leaders[stop] is None) == (numbers[0] in then.tied())
            assert brute.assignments(brute.hypothesis).index(found.leaders[stop] or ex.assignment) in then.tied()


def test_an_answer_between_two_rivals_holds_on_a_stretch():
    net = network_of(p=("", [0.45, 0.55]), h=("p", [[0.6, 0.4, 0], [0, 0.4, 0.6]]))
    (point,) = (point for point in mi.explain(net, {}, "h").tipping_points() if point.node == "p")
    assert point.holds == pytest.approx((1 / 3, 2 / 3))
    assert (point.assignment, point.opposite.assignment) == ({"h": "s2"}, {"h": "s0"})


def test_the_liver_example_tips_on_its_prior():
    liver = mi.example_workspace("hepar2")
    point = mi.explain(liver.network, liver.evidence, liver.hypothesis).tipping_points()[0]
    assert (point.node, point.given, point.state) == ("PBC", {"age": "age51_65", "sex": "female"}, "present")
    for value, answer in [(0.33, "present"), (0.329, "absent")]:
        network = with_entry(liver.network, point.node, point.given, point.state, value)
        assert mi.explain(network, liver.evidence, liver.hypothesis).assignment == {"PBC": answer}
    assert 0.329 < point.tips_at < 0.33 and point.holds == (point.tips_at, 1)


@pytest.mark.parametrize("rare", [1e-3, 1e-20, 1e-200])
def test_a_tiny_entry_tips_where_its_odds_say(rare):
    net = network_of(h=("", [0.5, 0.5]), x=("h", [[4 * rare, 1 - 4 * rare], [rare, 1 - rare]]))
    ex = mi.explain(net, {"x": "s0"}, "h")
    points = {point.given.get("h"): point for point in ex.tipping_points()}
    assert (points["s0"].tips_at / rare, points["s1"].tips_at / rare) == pytest.approx((1, 4))
    assert 4 * rare < scale(points["s1"])[1] < 50 * rare and {"h": "s1"} in ex.curve(points["s1"]).leaders


def test_rivals_in_small_batches_give_the_same_points(monkeypatch):
    ex = mi.explain(mi.example("alarm"), {"BP": "LOW"}, ["HYPOVOLEMIA", "LVFAILURE", "TPR"])
    whole = ex.tipping_points()
    monkeypatch.setattr(tipping, "STEP", 1)
    assert [(p.node, p.given, p.assignment) for p in ex.tipping_points()] == [
        (p.node, p.given, p.assignment) for p in whole
    ]
    monkeypatch.setattr(tipping, "TIPPING_WORK", 1)
    few = ex.tipping_points()
    assert (few.rivals, few.complete, whole.rivals, whole.complete) == (1, False, 11, True)
    with mi.memory_budget(10_000), pytest.raises(mi.MapindError, match="Finding the tipping points needs"):
        ex.tipping_points()


def test_too_many_assignments_to_list_are_tried_by_the_runners_up():
    net = network_of(**{f"n{i}": ("", [0.6 + i / 100, 0.4 - i / 100]) for i in range(20)})
    points = mi.explain(net, {}, net.nodes).tipping_points()
    assert (points.complete, points.rivals) == (False, 5)
    assert (points[0].node, points[0].tips_at) == ("n0", pytest.approx(0.5))


def test_a_hybrid_network_names_the_numbers_that_were_not_moved():
    net = mi.Network([choice("h", [0.8, 0.2]), *(switched(name, "h", [0, 2], [1, 1]) for name in ("seen", "unseen"))])
    points = mi.explain(net, {"seen": 1.0}, "h").tipping_points()
    assert (points[0].tips_at, points.untried) == (pytest.approx(0.5), ("seen",))
    with pytest.raises(mi.MapindError, match="continuous"):
        mi.explain(net, {}, "seen").tipping_points()


def test_moving_an_entry_scales_the_rest_of_its_row_and_nothing_else():
    net = network_of(p=("", [0.5, 0.5]), x=("p", [[0.2, 0.2, 0.6], [1, 0, 0]]))
    assert with_entry(net, "x", {"p": "s0"}, "s0", 0.6)["x"].table == pytest.approx(
        np.array([[0.6, 0.1, 0.3], [1, 0, 0]])
    )
    for given, value in [({"p": "s1"}, 0.5), ({"p": "s0"}, 1.5)]:
        with pytest.raises(mi.MapindError):
            with_entry(net, "x", given, "s0", value)
