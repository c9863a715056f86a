"""Would the best option change? Every way of measuring a set is held against enumeration."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.stats import norm

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.stability import measure, shared
from mapind_core.stability.estimate import estimate
from tests.continuous_oracle import switched
from tests.decision_oracle import Enumerated, choice, coin, diagram, random_decision
from tests.oracle import subsets

SEEDS = range(40)


@cache
def solved(seed):
    case = random_decision(seed)
    return case, {nodes: case.stability(nodes) for nodes in subsets(case.candidates)}


def check_rows(rows, case, truth):
    assert len(rows) == len(truth)
    for row in rows:
        independent, strength, gain = truth[row.nodes]
        assert (row.independent, row.exact) == (independent, True)
        assert row.strength == pytest.approx(strength) and row.gain == pytest.approx(gain, abs=case.slack)
        assert row.gain == 0 if independent and gain < case.slack / 100 else row.gain > 0 or gain < case.slack


@pytest.mark.parametrize("seed", SEEDS)
def test_each_set_alone_and_its_overturning_outcomes(seed):
    case, truth = solved(seed)
    decision = case.decide()
    rows = list(map(decision.stability, truth))
    check_rows(rows, case, truth)
    for row in rows[:8]:
        assert sum(found.probability for found in row.overturning) == pytest.approx(1 - row.strength, abs=1e-9)
        for found in row.overturning:
            best = case.tied(found.outcome)[0]
            assert found.assignment == case.options[best] and found.probability == pytest.approx(
                case.chance(found.outcome)
            )
            assert found.confidence == pytest.approx(case.values(found.outcome)[0][best], abs=case.slack)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("way", ["table", "tree", "batches", "unlisted"])
def test_every_way_to_scan(seed, way, monkeypatch):
    case, truth = solved(seed)
    decision = case.decide()
    monkeypatch.setattr(measure, "TABLE_SHARE", 10**9 if way == "table" else 0)
    monkeypatch.setattr(measure, "BUCKET_OVERHEAD", 10**9)
    if way == "batches":
        monkeypatch.setattr(shared, "BATCH_FLOATS", 1)
    if way == "unlisted":
        decision = replace(decision, ranking=replace(decision.ranking, possible=None))
    check_rows(decision.scan(len(case.candidates)), case, truth)


@pytest.mark.parametrize("seed", SEEDS[:16])
def test_an_estimate_is_near_and_never_proves_independence(seed):
    case, truth = solved(seed)
    if not (nodes := case.decide().gauge().requisite(tuple(case.candidates))):
        assert truth[tuple(case.candidates)][0]
        return
    (independent, strength, gain), row = truth[nodes], estimate(case.decide().solution, nodes, 0.005)
    spread = max(
        np.abs(case.values(seen)[0][case.best] - case.values(seen)[0].max()) for seen, _ in case.outcomes(nodes)
    )
    spread += np.ptp([case.values(seen)[0].max() for seen, _ in case.outcomes(nodes)])
    assert row.independent is (None if independent else False) or strength > 0.99
    assert row.strength == pytest.approx(strength, abs=0.025)
    assert row.gain == pytest.approx(gain, abs=0.05 * spread + case.slack)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_verdict_and_the_relevant_sets(seed):
    case, truth = solved(seed)
    decision = case.decide()
    relevant = [frozenset(nodes) for nodes, (independent, _, _) in truth.items() if not independent]
    harmless = [frozenset(nodes) for nodes, (independent, _, _) in truth.items() if independent]
    verdict, sets = mi.survey(decision).verdict, decision.relevant_sets(max_size=len(case.candidates))
    assert verdict.tone == ("fragile" if relevant else "stable")
    assert (verdict.smallest.size if verdict.smallest else 0) == min(map(len, relevant), default=0)
    best_gain = max(gain for nodes, (_, _, gain) in truth.items() if len(nodes) <= 2)
    assert (verdict.most_useful.gain if verdict.most_useful else 0) == pytest.approx(best_gain, abs=case.slack + 1e-6)
    assert sets.complete
    assert set(sets.minimal_relevant) == {each for each in relevant if not any(other < each for other in relevant)}
    assert set(sets.maximal_irrelevant) == {each for each in harmless if not any(other > each for other in harmless)}


def guessing(coins):
    """Betting pays if the last coin can be named later, and that is its parity with a side of `key`.

    So knowing nothing or everything leaves a bet the best, and knowing only `key` need not.
    """
    bets = np.zeros((2, 2, 2, 2))  # (act, key, the coin, the guess)
    bets[0, 0], bets[0, 1], bets[1] = 6 * np.eye(2), 1.5 * np.eye(2), 1
    spare = [coin(f"x{i}") for i in range(coins)]
    nudges = {f"v{i}": (f"x{i}", [0, 1]) for i in range(coins)}
    nodes = coin("key"), coin("side"), *spare, choice("act"), coin("delay"), choice("guess", "delay")
    return diagram(*nodes, u=("act key side guess", bets), **nudges)


def test_with_a_later_choice_a_harmless_set_clears_none_of_its_parts():
    net = guessing(0)
    decision, case = mi.decide(net), Enumerated(net)
    assert case.stability(["key", "side"])[0] and not case.stability(["key"])[0]
    both = decision.stability(["key", "side"])
    assert both.independent and both.gain == pytest.approx(3.75 - 1.875)
    assert decision.relevant_sets(["key", "side"]).minimal_relevant == (frozenset({"key"}),)
    assert mi.survey(decision, ["key", "side"]).verdict.tone == "fragile"
    # Here the theorem would clear the one candidate by the wider set that cannot be observed.
    assert decision.gauge(["key"]).cleared_by(("key",), ("key", "side")) is None


def test_with_a_later_choice_stable_needs_every_subset():
    spare = [f"x{i}" for i in range(11)]
    decision = mi.decide(guessing(11))
    many = mi.survey(decision, spare)
    assert many.together.independent and many.verdict.tone == "open" and many.verdict.reach.settled == 3
    sets = decision.relevant_sets(spare, max_size=2)
    assert not sets.complete and not sets.settled_by_monotony and not sets.maximal_irrelevant
    few = mi.survey(decision, spare[:4])
    assert few.verdict.tone == "stable" and few.verdict.reach.exhaustive
    assert mi.survey(mi.decide(guessing(11), {"guess": "s0"}), spare).verdict.tone == "stable"


@pytest.mark.parametrize("later", [False, True])
def test_a_continuous_leaf_as_a_finding_or_a_candidate(later):
    """A bet on a coin wins 3 or loses 5, and a reading of the coin is normal around 1 or −1."""
    reading = switched("y", "x", [1.0, -1.0], [1.0, 1.0])
    first = [choice("open"), coin("delay")] if later else []
    fee = {"fee": ("open", [0, -1])} if later else {}
    bet = choice("bet", *(["delay"] if later else []))
    net = diagram(coin("x"), reading, *first, bet, u=("bet x", [[0, 0], [3, -5]]), **fee)
    belief = 1 / (1 + np.exp(-2 * 0.8))
    assert mi.decide(net, {"y": 0.8}).value == pytest.approx(3 * belief - 5 * (1 - belief))
    edge, decision = np.log(5 / 3) / 2, mi.decide(net)
    row = decision.stability("y")
    assert row.gain == pytest.approx(1.5 * norm.sf(edge - 1) - 2.5 * norm.sf(edge + 1), abs=0.01) and not row.exact
    assert row.strength == pytest.approx(1 if later else (norm.cdf(edge - 1) + norm.cdf(edge + 1)) / 2, abs=0.004)
    assert [found.assignment for found in row.overturning] == ([] if later else [{"bet": "s1"}])
    assert mi.survey(decision, ["y"]).verdict.tone == ("open" if later else "fragile")
    assert finish(decision.doubting_findings()).each == ()
