"""Stakes, on every path that measures a set, against brute force."""

import numpy as np
import pytest
from scipy.stats import norm

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.explanation.taxonomy import reasoning
from mapind_core.inference import ranking
from mapind_core.stability import hybrid_simulators, measure, shared
from mapind_core.stability.estimate import estimate
from tests.continuous_oracle import choice, switched
from tests.oracle import KEEP, Brute, staked_case, subsets


def explained(brute):
    return mi.explain(brute.net, brute.evidence, brute.hypothesis, stakes=brute.stakes)


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("way", ["table", "tree", "chunks", "many hypotheses"])
def test_the_answer_and_every_set_agree_with_brute_force(seed, way, monkeypatch):
    if way != "table":
        monkeypatch.setattr(measure, "TABLE_SHARE", 0)
    if way == "chunks":
        monkeypatch.setattr(shared, "BATCH_FLOATS", 1)
    if way == "many hypotheses":
        monkeypatch.setattr(ranking, "MOST_LISTED", 1)
    brute = staked_case(seed)
    ex, chances, every = explained(brute), brute.table(brute.hypothesis).ravel(), brute.assignments(brute.hypothesis)
    best, scores = brute.tied()[0], brute.weights() * chances
    assert [ex.assignment, *ex.ties] == [every[i] for i in brute.tied()]
    assert [p for _, p in ex.ranked] == pytest.approx([chances[every.index(h)] for h, _ in ex.ranked], rel=1e-4)
    assert ex.loss == pytest.approx(scores.sum() - scores[best], abs=1e-9)
    assert ex.plain.probability == pytest.approx(chances.max(), rel=1e-4)
    for row in ex.scan(3):
        independent, strength, gain = brute.stability(row.nodes)
        assert (row.independent, row.strength, row.gain) == (independent, pytest.approx(strength), pytest.approx(gain))


@pytest.mark.parametrize("seed", range(25))
def test_overturning_outcomes_searches_and_withdrawals_obey_the_stakes(seed):
    brute = staked_case(seed)
    ex, every, nodes = explained(brute), brute.assignments(brute.hypothesis), tuple(brute.candidates[:2])
    table = brute.by_outcome(nodes)
    for turn in ex.stability(nodes).overturning:
        column, new = table[:, brute.assignments(nodes).index(turn.outcome)], every.index(turn.assignment)
        assert (brute.weights() * column)[new] >= KEEP * (brute.weights() * column).max()
        assert (turn.probability, turn.confidence) == pytest.approx((column.sum(), column[new] / column.sum()))
    found = ex.relevant_sets(max_size=7)
    assert (set(found.minimal_relevant), set(found.maximal_irrelevant)) == brute.sets()
    if needed := ex.gauge().requisite(nodes):
        assert estimate(ex.solution, needed, 0.005).strength == pytest.approx(brute.stability(nodes)[1], abs=0.02)
    for case in finish(reasoning.withdrawing(ex)):
        rest = {name: finding for name, finding in brute.evidence.items() if name not in case.changes}
        then = Brute(brute.net, rest, brute.hypothesis, brute.stakes)
        assert case.overturns == (every.index(ex.assignment) not in then.tied())
        assert every.index(case.assignment) in then.tied()


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("listed", [2**14, 1])
def test_how_far_each_set_can_move_the_answer(seed, listed, monkeypatch):
    monkeypatch.setattr(ranking, "MOST_LISTED", listed)
    brute = staked_case(seed)
    asked = subsets(brute.candidates, 2)
    spans = {nodes: span for part in explained(brute).gauge().spanning(asked) for nodes, span in part.items()}
    for nodes in asked:
        table = brute.by_outcome(nodes)
        beliefs = table[brute.tied()[0], table.any(0)] / table.sum(0)[table.any(0)]
        assert spans[nodes] == pytest.approx((beliefs.min(), beliefs.max()))
        assert (spans[nodes][1] == 1) == (beliefs.max() == 1)


@pytest.mark.parametrize("listed", [256, 0])
def test_a_measurement_tips_the_decision_where_the_weighted_densities_cross(listed, monkeypatch):
    monkeypatch.setattr(hybrid_simulators, "FEW_ENOUGH_TO_LIST", listed)
    net = mi.Network([choice("d", [0.8, 0.2]), switched("x", "d", [0, 2], [1, 1])])
    ex = mi.explain(net, {}, "d", stakes={"d": {"b": 9}})
    row, edge = ex.stability("x", standard_error=0.003), 1 + np.log(0.8 / 1.8) / 2  # Below the edge, the answer is a.
    assert ex.assignment == {"d": "b"} and ex.probability == pytest.approx(0.2)
    assert row.strength == pytest.approx(0.8 * norm.sf(edge) + 0.2 * norm.sf(edge - 2), abs=0.01)
    assert row.gain == pytest.approx(0.8 * norm.cdf(edge) - 1.8 * norm.cdf(edge - 2), abs=0.01)
    (turn,) = row.overturning
    assert turn.confidence == pytest.approx(mi.marginals(net, turn.outcome)["d"]["a"])


@pytest.mark.parametrize(
    ("stakes", "words"),
    [
        *(({"lung": {"yes": weight}}, "stake of 'lung'.*'yes'") for weight in (0, -1, np.nan, np.inf, "9", 1e30, None)),
        ({"lung": {"yse": 9}}, "no state 'yse'"),
        ({"lung": {("yes",): 9}}, r"no state \('yes',\)"),
        ({"tub": {"yes": 9}}, "'tub'.* is not one"),
        ({"lung": 9}, "as in"),
        ([9], "as in"),
    ],
)
def test_a_stake_that_makes_no_sense_is_named(stakes, words):
    with pytest.raises(mi.MapindError, match=words):
        mi.explain(mi.example("asia"), {}, "lung", stakes=stakes)
