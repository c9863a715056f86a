import tracemalloc

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.inference import contraction, pairs, plan, ranking
from mapind_core.inference.elimination import log_total
from mapind_core.inference.factors import Factor
from mapind_core.stability import measure, shared
from mapind_core.stability.estimate import estimate
from tests.oracle import KEEP, network_of, random_case, random_network, staked_case, subsets

METHODS = ["default", "tree", "small bundles", "chunks", "tiles with pauses", "small budget", "many hypotheses"]


def explained(brute):
    return mi.explain(brute.net, brute.evidence, brute.hypothesis)


def check_rows(brute, rows):
    for row in rows:
        independent, strength, gain = brute.stability(row.nodes)
        assert (row.independent, row.exact) == (independent, True)
        assert (row.strength, row.gain) == pytest.approx((strength, gain), abs=1e-10)
        assert (row.gain == 0) == independent


@pytest.mark.parametrize("seed", range(50))
@pytest.mark.parametrize("worth_contracting", [0, 10**9])
def test_stability_agrees_with_brute_force(seed, worth_contracting, monkeypatch):
    monkeypatch.setattr(contraction, "WORTH_CONTRACTING", worth_contracting)
    brute = random_case(seed)
    check_rows(brute, map(explained(brute).stability, subsets(brute.candidates)))


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize("method", METHODS)
def test_every_way_to_scan_agrees_with_brute_force(seed, method, monkeypatch):
    if method != "default":
        monkeypatch.setattr(measure, "TABLE_SHARE", 0)
    if method == "small bundles":
        monkeypatch.setattr(pairs, "BUNDLE", seed % 3 * 40)
    if method == "chunks":
        monkeypatch.setattr(shared, "BATCH_FLOATS", 1)
        monkeypatch.setattr(shared, "PIECE", seed % 3 * 20)
        monkeypatch.setattr(pairs, "CARRIED_AT_ONCE", seed % 5 * 10)
    if method == "tiles with pauses":
        monkeypatch.setattr(plan, "STEP", 0)
        monkeypatch.setattr(shared, "STEP", 0)
    if method == "many hypotheses":
        monkeypatch.setattr(ranking, "MOST_LISTED", 0)
    brute, size = random_case(seed, size=9), 1 + seed % 4
    ex = explained(brute)
    if method == "small budget":
        with mi.memory_budget(40_000):
            wanted = subsets(brute.candidates, min(size, 3))
            rows = [row for part in ex.gauge().measuring(wanted) for row in part]
        assert sorted(row.nodes for row in rows) == sorted(wanted)
    else:
        rows = ex.scan(size)
        assert [row.nodes for row in rows] == subsets(brute.candidates, size)
    check_rows(brute, rows)


@pytest.mark.parametrize("seed", range(40))
def test_single_nodes_by_matrix_products_agree_with_brute_force(seed, monkeypatch):
    monkeypatch.setattr(contraction, "WORTH_CONTRACTING", 0)
    monkeypatch.setattr(shared, "BATCH_FLOATS", 2**25 if seed % 3 else 1)
    monkeypatch.setattr(shared, "eliminate", None)  # so that the test fails if the scan goes another way
    brute = (staked_case if seed % 2 else random_case)(seed, size=10)
    check_rows(brute, mi.explain(brute.net, brute.evidence, brute.hypothesis, brute.stakes).scan(1))


@pytest.mark.parametrize("seed", range(10))
def test_spans_taken_in_pieces_agree_with_brute_force(seed, monkeypatch):
    for name in "BATCH_FLOATS", "PIECE", "STEP":
        monkeypatch.setattr(shared, name, 1)
    brute = random_case(seed)
    wanted = subsets(brute.candidates, 2)
    spans = {nodes: span for part in explained(brute).gauge().spanning(wanted) for nodes, span in part.items()}
    for nodes in wanted:
        table = brute.by_outcome(nodes)
        table = table[:, table.any(axis=0)]
        beliefs = table[brute.tied()[0]] / table.sum(axis=0)
        assert spans[nodes] == pytest.approx((beliefs.min(), beliefs.max()))


def test_a_long_tree_pauses_and_every_search_bears_it(monkeypatch):
    ex = explained(random_case(3, size=9))
    expected = ex.weakest_set().best.strength, ex.relevant_sets().minimal_relevant, mi.survey(ex).verdict.tone
    monkeypatch.setattr(shared, "STEP", 0)
    setting, work = np.geterr(), ex.gauge().measuring(subsets(ex.candidates(), 2))
    assert next(work) == []
    assert np.geterr() == setting
    assert (ex.weakest_set().best.strength, ex.relevant_sets().minimal_relevant, mi.survey(ex).verdict.tone) == expected


@pytest.mark.parametrize(("size", "worth_costing"), [(1, 0), (2, 0), (2, 10**12)])
@pytest.mark.parametrize("seed", range(4))
def test_a_tree_holds_no_more_memory_than_it_was_costed_at(seed, size, worth_costing, monkeypatch):
    monkeypatch.setattr(shared, "BATCH_FLOATS", 1)
    monkeypatch.setattr(contraction, "WORTH_CONTRACTING", 0)
    monkeypatch.setattr(pairs, "CARRIED_AT_ONCE", 2**14)
    monkeypatch.setattr(pairs, "WORTH_COSTING", worth_costing)
    ex = mi.explain(random_network(np.random.default_rng(seed), 50, most_states=5), hypothesis="n10")
    job = shared.ByTree(ex.solution, ex.solution.possible, subsets(ex.candidates(), size))
    tracemalloc.start()
    list(job.run())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak <= 8 * job.floats + 200_000  # The allowance is for Python's own objects.


@pytest.mark.parametrize("seed", range(10))
def test_a_progressive_scan_gives_singles_first_and_ends_whole(seed):
    brute = random_case(seed, size=9)
    steps = list(explained(brute).scanning())
    assert {len(row.nodes) for row in steps[0]} == {1}
    assert not steps[0].complete
    assert steps[-1].complete
    assert sorted(row.nodes for row in steps[-1]) == sorted(subsets(brute.candidates, 2))
    check_rows(brute, steps[-1])


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("listed", [2**14, 0])
def test_overturning_outcomes_agree_with_brute_force(seed, listed, monkeypatch):
    monkeypatch.setattr(ranking, "MOST_LISTED", listed)
    brute = random_case(seed)
    nodes = brute.candidates[:2]
    table, found = brute.by_outcome(nodes), explained(brute).stability(nodes).overturning
    expected = np.flatnonzero(table[brute.tied()[0]] < KEEP * table.max(0))
    numbers = [brute.assignments(nodes).index(overturn.outcome) for overturn in found]
    assert sorted(numbers) == expected.tolist()
    assert [o.probability for o in found] == pytest.approx(sorted(table.sum(0)[expected], reverse=True))
    for number, overturn in zip(numbers, found, strict=True):
        after = table[:, number] / table[:, number].sum()
        answer = brute.assignments(brute.hypothesis).index(overturn.assignment)
        assert overturn.confidence == pytest.approx(after.max()) == after[answer]
        assert not listed or answer == np.argmax(after >= KEEP * after.max())


@pytest.mark.parametrize("seed", range(30))
def test_the_papers_theorems_hold(seed):
    brute = random_case(seed, size=8)
    ex = explained(brute)
    rows = {frozenset(row.nodes): row for row in ex.scan(len(brute.candidates))}
    hard = [name for name, finding in brute.evidence.items() if isinstance(finding, str)]
    for nodes, row in rows.items():
        assert row.strength >= 2 * ex.probability - 1 - 1e-9
        for other, other_row in rows.items():
            if other < nodes:  # Theorem 3.1
                assert other_row.independent or not row.independent
                assert other_row.gain <= row.gain + 1e-5
            if row.independent and not other & nodes and len(hard) == len(brute.evidence):  # Theorem 3.2
                assert other_row.independent or not mi.d_separated(brute.net, other, brute.hypothesis, [*nodes, *hard])


@pytest.mark.parametrize("seed", range(20))
def test_same_decision_agrees_with_brute_force(seed):
    brute = random_case(seed)
    nodes, which, threshold = brute.candidates[:2], seed % brute.table(brute.hypothesis).size, 0.05 * seed + 0.013
    table, assignment = brute.by_outcome(nodes), brute.assignments(brute.hypothesis)[which]
    expected = table.sum(0)[table[which] >= threshold * table.sum(0)].sum()
    assert explained(brute).same_decision(nodes, assignment, threshold) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(4, 19))
def test_an_estimate_is_marked_close_and_never_independent(seed):
    brute = random_case(seed)
    question, nodes = explained(brute).solution, tuple(brute.candidates)
    row, (independent, strength, gain) = estimate(question, nodes, 0.005), brute.stability(nodes)
    assert not row.exact
    assert row.independent is None or (row.independent is False and not independent)
    assert row.interval[0] <= row.strength <= row.interval[1] <= row.interval[0] + 0.021
    assert (row.strength, row.gain) == pytest.approx((strength, gain), abs=0.02)
    assert row == estimate(question, nodes, 0.005)
    for overturn in row.overturning[:3]:
        number = brute.assignments(nodes).index(overturn.outcome)
        assert overturn.probability == pytest.approx(brute.table(nodes).flat[number])


def test_a_set_too_large_to_tabulate_is_estimated():
    from scipy.stats import binom

    tests = {f"t{i}": ("ill", [[0.6, 0.4], [0.4, 0.6]]) for i in range(41)}
    row = mi.explain(network_of(ill=("", [0.55, 0.45]), **tests), hypothesis="ill").stability(tests)
    assert (row.exact, row.independent) == (False, False)
    assert row.strength == pytest.approx(0.55 * binom.cdf(20, 41, 0.4) + 0.45 * binom.cdf(20, 41, 0.6), abs=0.004)
    assert row.interval[1] - row.interval[0] <= 4 * 0.001


def test_separation_keeps_a_large_set_exact():
    chain = {f"x{i + 1}": (f"x{i}", [[0.9, 0.1], [0.2, 0.8]]) for i in range(60)}
    ex = mi.explain(network_of(x0=("", [0.6, 0.4]), **chain), hypothesis="x0")
    row = ex.stability(chain)
    assert (row.exact, row.strength) == (True, pytest.approx(0.6 * 0.9 + 0.4 * 0.2))


def every_verdict(ex, name):
    rows = [ex.stability([name]), *(row for size in (1, 2, 3) for row in ex.scan(size) if name in row.nodes)]
    return {row.independent for row in rows}


def test_an_outcome_of_one_in_1e20_makes_a_set_relevant():
    net = network_of(
        ill=("", [0.8, 0.2]), rare=("ill", [[1, 1e-30], [1, 1e-20]]), a=("", [0.5, 0.5]), b=("a", np.eye(2))
    )
    ex = mi.explain(net, hypothesis="ill")
    assert every_verdict(ex, "rare") == {False}
    assert ex.stability("rare").overturning[0].probability == pytest.approx(2e-21)


@pytest.mark.parametrize("worth_contracting", [0, 10**9])
def test_an_outcome_below_the_smallest_float_makes_a_set_relevant(worth_contracting, monkeypatch):
    monkeypatch.setattr(contraction, "WORTH_CONTRACTING", worth_contracting)
    findings = {f"f{i}": ("ill", [[0.9, 0.1], [0.1, 0.9]]) for i in range(500)}
    net = network_of(ill=("", [0.5, 0.5]), proof=("ill", np.eye(2)), a=("", [0.5, 0.5]), b=("a", np.eye(2)), **findings)
    ex = mi.explain(net, dict.fromkeys(findings, "s0"), "ill")
    assert every_verdict(ex, "proof") == {False}
    assert ex.stability("proof").overturning[0].assignment == {"ill": "s1"}


def test_a_sum_past_the_largest_float_is_left_to_logs(monkeypatch):
    monkeypatch.setattr(contraction, "WORTH_CONTRACTING", 0)
    chain = [Factor((f"n{i}", f"n{i + 1}"), np.zeros((10, 10))) for i in range(399)]
    assert log_total(chain, {f"n{i}": 10 for i in range(400)}) == pytest.approx(400 * np.log(10))


def test_factors_that_rule_out_every_state_sum_to_zero(monkeypatch):
    monkeypatch.setattr(contraction, "WORTH_CONTRACTING", 0)
    same = np.where(np.eye(2), 0, -np.inf)
    factors = [Factor(("a",), same[0]), Factor(("a", "b"), same), Factor(("b",), same[1])]
    assert log_total(factors, {"a": 2, "b": 2}) == -np.inf


@pytest.mark.parametrize("flags", [True, False], ids=["desktop", "WebAssembly"])
def test_a_pair_whose_product_underflows_is_still_relevant(flags, monkeypatch):
    if not flags:
        monkeypatch.setattr(np, "errstate", lambda errstate=np.errstate, **_: errstate(all="ignore"))
        monkeypatch.setattr(shared, "_reports_underflow", shared._reports_underflow.__wrapped__)
    test = ("ill", [[1, 1e-200], [1, 3e-200]])
    ex = mi.explain(network_of(ill=("", [0.8, 0.2]), a=test, b=test), hypothesis="ill")
    assert [row.independent for row in ex.scan()] == [True, True, False]


def test_a_tie_blurred_by_rounding_keeps_the_explanation():
    net = network_of(ill=("", [0.75, 0.25]), test=("ill", [[0.9, 0.1], [0.6999999, 0.3000001]]))
    assert every_verdict(mi.explain(net, hypothesis="ill"), "test") == {True}


def test_a_scan_too_long_to_list_is_refused():
    net = network_of(**{f"n{i}": ("", [0.5, 0.5]) for i in range(60)})
    with pytest.raises(mi.MapindError, match="lower max_size"):
        mi.explain(net, hypothesis="n0").scan(30)
