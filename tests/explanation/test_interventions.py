"""Doing is not seeing: `do` is held against the truncated factorisation, and against closed forms."""

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.sensitivity_analysis.doubts import Doubts
from tests.continuous_oracle import choice, normal, switched
from tests.oracle import Brute, random_case, subsets


def intervened(seed):
    """A question with an intervention, and the same by brute force with the node's own table made a certainty."""
    for attempt in range(100):
        seen = random_case(100 * seed + attempt, size=6, most_hypotheses=2)
        for node in (seen.net[name] for name in seen.candidates if name not in seen.evidence):
            forced = node.with_table(np.eye(len(node.states))[-1], ())
            net, do = mi.Network(forced if each is node else each for each in seen.net), {node.name: node.states[-1]}
            brute = Brute(net, seen.evidence | do, seen.hypothesis)
            if node.parents and seen.net.graph.out_degree(node.name) and brute.joint.any():
                return seen, do, brute
    raise AssertionError("No network had a node with both causes and effects.")


@pytest.mark.parametrize("seed", range(20))
def test_a_discrete_intervention_agrees_with_the_truncated_factorisation(seed):
    seen, do, brute = intervened(seed)
    for name, chances in mi.marginals(seen.net, seen.evidence, do=do).items():
        assert list(chances.values()) == pytest.approx(brute.table([name]))
    ex, cut = (
        mi.explain(seen.net, seen.evidence, seen.hypothesis, do=do),
        mi.explain(brute.net, brute.evidence, seen.hypothesis),
    )
    assert ex.assignment == brute.assignments(brute.hypothesis)[brute.tied()[0]]
    assert [row.nodes for row in ex.scan()] == subsets(brute.candidates, 2)
    for row in ex.scan():
        assert (row.independent, row.strength, row.gain) == pytest.approx(brute.stability(row.nodes))
    assert ex.plan(max_tests=2).total == pytest.approx(cut.plan(max_tests=2).total)
    factors = [sorted(point.factor for point in each.tipping_points()) for each in (ex, cut)]
    assert factors[0] == pytest.approx(factors[1]) and do.keys().isdisjoint(point.node for point in ex.tipping_points())
    assert do.keys().isdisjoint(ex.under_doubt(standard_error=0.1).drawn)

    doubts = finish(ex.doubting_findings())
    assert [doubt.node for doubt in doubts.each] == list(seen.evidence)
    for found in doubts.cases:
        evidence = {name: each for name, each in (brute.evidence | found.changes).items() if each}
        assert found.measure == pytest.approx(Brute(brute.net, evidence).table(seen.hypothesis).flat[brute.tied()[0]])
    # Taking the intervention back gives the node its causes again.
    assert ex.what_if(dict.fromkeys(do)).measure == pytest.approx(seen.table(seen.hypothesis).flat[brute.tied()[0]])


CONFOUNDED = mi.Network([normal("c", mean=1), normal("x", c=2), normal("y", x=3, c=5), normal("z", y=1)])


def test_a_gaussian_intervention_tells_nothing_of_the_causes():
    beliefs = mi.marginals(CONFOUNDED, do={"x": 1e6})
    assert (beliefs["c"].mean, beliefs["c"].std) == pytest.approx((1, 1))
    assert (beliefs["y"].mean, beliefs["y"].std) == pytest.approx((3e6 + 5, 26**0.5), rel=1e-10)
    ex = mi.explain(CONFOUNDED, {"z": 17}, "y", do={"x": 4})
    assert ex.assignment["y"] == pytest.approx(17) and ex.candidates() == ("c",)
    assert ex.what_if({"x": 5}).assignment["y"] == pytest.approx(17 + 3 / 27)
    assert ex.what_if({"x": None}).assignment == pytest.approx(mi.explain(CONFOUNDED, {"z": 17}, "y").assignment)
    assert mi.explain(CONFOUNDED, {}, "y", do={"x": 4}).plan(["c"]).budgets[-1].spread["y"] == pytest.approx(1)


def test_a_continuous_intervention_is_neither_doubted_nor_moved():
    ex = mi.explain(CONFOUNDED, {"z": 17}, "y", do={"x": 4})
    assert [doubt.node for doubt in finish(ex.doubting_findings()).each] == ["z"]
    assert set(finish(ex.doubting_each_number(Doubts())).by_node()) == {"c", "y", "z"}


def test_interventions_in_a_hybrid_network():
    kind, dose = choice("kind", [0.7, 0.3]), switched("dose", "kind", [0, 10], [0, 0])
    reading = switched("reading", "kind", [0, 2], [1, 1], dose=1)
    net = mi.Network([kind, dose, reading])
    assert mi.marginals(net, do={"dose": 5})["reading"].mean == pytest.approx(5.6)
    ex, odds = mi.explain(net, {"reading": 7}, "kind", do={"dose": 5}), 3 / 7 * np.exp(2)
    assert ex.probability == pytest.approx(odds / (1 + odds)) and ex.tipping_points().untried == ("reading",)
    assert mi.marginals(net, do={"kind": kind.states[1]})["reading"].mean == pytest.approx(12)


def test_a_node_is_either_seen_or_set_to_one_state():
    net = mi.Network([choice("a", [0.2, 0.3, 0.5])])
    first, second, _ = net["a"].states
    with pytest.raises(mi.MapindError, match="both seen and set"):
        mi.marginals(net, {"a": first}, do={"a": first})
    with pytest.raises(mi.MapindError, match="to one state"):
        mi.marginals(net, do={"a": [first, second]})
