import numpy as np
import pytest

import mapind_core as mi
from mapind_core.inference import ranking
from tests.oracle import Brute, network_of, random_case


def check_ranking(brute):
    ex = mi.explain(brute.net, brute.evidence, brute.hypothesis)
    posterior, assignments, tied = (
        brute.table(brute.hypothesis).ravel(),
        brute.assignments(brute.hypothesis),
        brute.tied(),
    )
    assert ex.assignment == assignments[tied[0]]
    assert ex.ranking.figure == pytest.approx(posterior[tied[0]])
    if ranking.MOST_TIES:  # With no tie listed, an explanation would take itself for the only one.
        assert ex.probability == pytest.approx(posterior[tied[0]])
    assert len({str(tie) for tie in ex.ties}) == min(len(tied) - 1, ranking.MOST_TIES)
    assert all(assignments.index(tie) in tied[1:] for tie in ex.ties)
    rest = np.sort(np.delete(posterior, tied))[::-1]
    assert [p for _, p in ex.runners_up] == pytest.approx(rest[rest > 0][:5])
    assert [posterior[assignments.index(h)] for h, _ in ex.runners_up] == pytest.approx(rest[rest > 0][:5])
    assert len({str(h) for h, _ in ex.runners_up}) == len(ex.runners_up)


@pytest.mark.parametrize("seed", range(60))
@pytest.mark.parametrize(("listed", "ties"), [(2**14, 100), (0, 100), (0, 0)], ids=["table", "search", "many ties"])
def test_ranking_agrees_with_brute_force(seed, listed, ties, monkeypatch):
    monkeypatch.setattr(ranking, "MOST_LISTED", listed)
    monkeypatch.setattr(ranking, "MOST_TIES", ties)
    monkeypatch.setattr(ranking, "MOST_PASSED", 0)
    check_ranking(random_case(seed, size=8, most_hypotheses=6))


def test_blurs_that_add_up_past_the_tolerance_do_not_tie(monkeypatch):
    monkeypatch.setattr(ranking, "MOST_LISTED", 0)
    net = network_of(**{f"n{i}": ("", [0.4999996, 0.5000004]) for i in range(10)})
    check_ranking(Brute(net, {}, net.nodes))


def test_the_mpe_of_a_long_chain_is_viterbis_path():
    rng = np.random.default_rng(0)
    steps = rng.dirichlet([1] * 3, (200, 3))
    net = network_of(x0=("", [0.2, 0.5, 0.3]), **{f"x{i + 1}": (f"x{i}", step) for i, step in enumerate(steps)})
    best, paths = np.log([0.2, 0.5, 0.3]), [[0], [1], [2]]
    for step in steps:
        scores = best[:, None] + np.log(step)
        best, paths = scores.max(0), [[*paths[before], state] for state, before in enumerate(scores.argmax(0))]
    ex = mi.explain(net, hypothesis=net.nodes)
    assert list(ex.assignment.values()) == [f"s{state}" for state in paths[best.argmax()]]
    assert np.log(ex.probability) == pytest.approx(best.max())


def test_runners_up_are_found_behind_2_to_the_60_ties():
    net = network_of(**{f"n{i}": ("", [0.5, 0.5]) for i in range(60)}, odd=("", [0.3, 0.7]))
    ex = mi.explain(net, hypothesis=net.nodes)
    assert ex.assignment == dict.fromkeys(net.nodes, "s0") | {"odd": "s1"}
    assert len(ex.ties) == 100
    assert [(h["odd"], p * 2**60) for h, p in ex.runners_up] == [("s0", pytest.approx(0.3))] * 5
