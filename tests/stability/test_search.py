import numpy as np
import pytest

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.stability.scan import count_subsets
from mapind_core.stability.sets import search
from mapind_core.stability.sets.result import NodeClass
from tests.oracle import network_of, random_case, subsets


def explained(brute):
    return mi.explain(brute.net, brute.evidence, brute.hypothesis)


def coins():
    same = [[[0, 1], [1, 0]], [[1, 0], [0, 1]]]
    return network_of(
        first=("", [0.6, 0.4]), second=("", [0.5, 0.5]), same=("first second", same), far=("", [0.5, 0.5])
    )


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize("way", ["default", "no large tests", "no theorems"])
def test_a_full_search_agrees_with_brute_force(seed, way, monkeypatch):
    brute = random_case(seed, size=9, most_hypotheses=2)
    gauge = explained(brute).gauge()
    if way == "no large tests":
        monkeypatch.setattr(search, "FRONTIER_STEPS", 0)
        monkeypatch.setattr(gauge, "measure_if_cheap", lambda _: None)
    monkeypatch.setattr(type(gauge), "relevance_is_monotone", way != "no theorems")
    found = finish(search.searching(gauge, 9))
    assert found.complete
    assert (set(found.minimal_relevant), set(found.maximal_irrelevant)) == brute.sets()
    assert len(set(found.maximal_irrelevant)) == len(found.maximal_irrelevant)
    assert found.computed + found.settled_by_monotony + found.settled_by_separation == 2 ** len(brute.candidates) - 1


@pytest.mark.parametrize("seed", range(80))
def test_a_short_search_claims_only_what_is_true(seed):
    brute, size = random_case(seed, size=9, most_hypotheses=1), 1 + seed % 2
    minimal, maximal = brute.sets()
    for found in explained(brute).searching(max_size=size):
        assert (
            {nodes for nodes in minimal if len(nodes) <= found.searched_size} <= set(found.minimal_relevant) <= minimal
        )
        assert set(found.maximal_irrelevant) <= maximal
        assert all(brute.stability(nodes)[0] for nodes in found.large_irrelevant)
        assert not found.complete or (set(found.minimal_relevant), set(found.maximal_irrelevant)) == (minimal, maximal)
        assert not found.cannot_matter & frozenset().union(*minimal)
    assert found.complete or found.searched_size == size


def test_two_harmless_nodes_overturn_together():
    ex = mi.explain(coins(), hypothesis="first")
    alone, found = ex.relevant_sets(max_size=1), ex.relevant_sets(max_size=2)
    assert (alone.minimal_relevant, alone.complete) == ((), False)
    assert alone.classes["second"] is NodeClass.NOT_NEEDED
    assert (found.minimal_relevant, found.complete) == (({"second", "same"},), True)
    assert set(found.maximal_irrelevant) == {frozenset({"second", "far"}), frozenset({"same", "far"})}
    assert list(found.classes.values()) == [NodeClass.CAN_CHANGE, NodeClass.CAN_CHANGE, NodeClass.CANNOT_MATTER]


def test_one_independent_set_settles_2_to_the_40_subsets():
    chain = {f"x{i + 1}": (f"x{i}", [[0.6, 0.4], [0.4, 0.6]]) for i in range(40)}
    found = mi.explain(network_of(x0=("", [0.9, 0.1]), **chain), hypothesis="x0").relevant_sets(max_size=1)
    assert (found.complete, found.computed, found.maximal_irrelevant) == (True, 1, (set(chain),))


def test_no_candidates_is_a_complete_and_empty_search():
    ex = mi.explain(network_of(a=("", [0.4, 0.6])), hypothesis="a")
    found = ex.relevant_sets()
    assert (found.complete, found.minimal_relevant, found.maximal_irrelevant) == (True, (), ())
    assert (len(ex.scan()), ex.weakest_set().best, finish(ex.scanning()).complete) == (0, None, True)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("by", ["strength", "gain"])
def test_the_heuristic_ends_at_the_true_best(seed, by):
    brute, size = random_case(seed, size=9, most_hypotheses=1), 1 + seed % 5
    found = explained(brute).weakest_set(max_size=size, by=by, seconds=np.inf)
    _, strengths, gains = zip(*map(brute.stability, subsets(brute.candidates, size)), strict=True)
    assert found.exhaustive
    assert found.measured >= count_subsets(len(brute.candidates), size)
    assert getattr(found.best, by) == pytest.approx(min(strengths) if by == "strength" else max(gains))


def test_a_heuristic_out_of_time_says_so():
    found = mi.explain(coins(), hypothesis="first").weakest_set(seconds=0)
    assert (found.exhaustive, len(found.best.nodes)) == (False, 1)
