"""Show the working, against brute force and closed forms."""

import re

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.base.errors import TooLarge
from mapind_core.present.answer.voices import voice
from mapind_core.screens import actions, explain
from mapind_core.session.history import History
from mapind_core.session.session import Session
from mapind_core.stability.working import MOST_TERMS
from tests import continuous_oracle
from tests.continuous_oracle import choice, components, normal, switched
from tests.decision_oracle import random_decision
from tests.oracle import KEEP, network_of, parity, random_case, staked_case
from tests.reading import texts


def worked(answer, nodes):
    """Return the working of a set, and its lines and sentences as a reader sees them."""
    gauge = answer.gauge(nodes)
    found = answer.working(gauge.measure(gauge.candidates))
    return found, texts(voice(answer).working(found), "tr, .mi-text:not(:has(table))")


def check_the_sum(lines, strength):
    (line,) = (line for line in lines if re.match("(ε-)?strength =", line))
    *terms, result = map(float, re.findall(r"([\d.]+)%", line))
    assert result == pytest.approx(100 * strength, abs=0.1)
    if terms:
        assert sum(terms) == pytest.approx(result, abs=0.1 * len(terms) if "rounded" in line else 1e-9)


@pytest.mark.parametrize("seed", range(40))
def test_every_term_agrees_with_the_joint_table(seed):
    brute = (staked_case if seed % 2 else random_case)(seed)
    answer = mi.explain(brute.net, brute.evidence, brute.hypothesis, stakes=brute.stakes)
    asked = brute.candidates[: 1 + seed % 4]
    found, lines = worked(answer, asked)
    nodes = list(found.terms[0].outcome)
    table, outcomes, answers = brute.by_outcome(nodes), brute.assignments(nodes), brute.assignments(brute.hypothesis)
    for term in found.terms:
        joint = table[:, outcomes.index(term.outcome)]
        scores, best, star = brute.weights() * joint, answers.index(term.best), brute.tied()[0]
        top = scores >= KEEP * scores.max()
        assert (term.keeps, term.tied, True) == (top[star], top.sum() > 1, top[best])
        figures = joint.sum(), joint[best] / joint.sum(), joint[star] / joint.sum()
        assert (term.chance, term.best_figure, term.own_figure) == pytest.approx(figures)
    independent, strength, _ = brute.stability(asked)
    assert found.impossible == (table.sum(0) == 0).sum()
    assert len(found.terms) + found.rest.outcomes + found.impossible == len(outcomes)
    assert sum(term.chance for term in found.terms if term.keeps) + found.rest.kept == pytest.approx(strength)
    assert all(term.keeps for term in found.terms) == independent
    check_the_sum(lines, strength)


@pytest.mark.parametrize("seed", range(20))
def test_a_decision_shows_the_best_option_and_its_value(seed):
    case = random_decision(seed)
    found, lines = worked(case.decide(), case.candidates[:2])
    for term in found.terms:
        tied, values, best = case.tied(term.outcome), case.values(term.outcome), case.options.index(term.best)
        assert (term.keeps, True) == (case.best in tied, best in tied)
        assert term.chance == pytest.approx(case.chance(term.outcome))
        assert [term.best_figure, term.own_figure] == pytest.approx(values[0][[best, case.best]], abs=1e-6)
    check_the_sum(lines, case.stability(case.candidates[:2])[1])


def test_an_intervention_is_not_taken_for_a_finding():
    copy = [[0.9, 0.1], [0.1, 0.9]]
    network = network_of(cause=("", [0.6, 0.4]), set=("cause", copy), sign=("cause", copy))
    found, _ = worked(mi.explain(network, {}, "cause", do={"set": "s1"}), ["sign"])
    assert [(term.chance, term.keeps) for term in found.terms] == [
        (pytest.approx(0.58), True),
        (pytest.approx(0.42), False),
    ]


def test_a_rare_outcome_that_overturns_is_shown_among_many():
    signs = [[*np.full(20, 0.05), 0], [*np.full(20, 0.05 - 1e-9), 2e-8]]
    found, lines = worked(mi.explain(network_of(h=("", [0.9, 0.1]), r=("h", signs)), {}, "h"), ["r"])
    assert (len(found.terms), found.rest.outcomes) == (MOST_TERMS, 21 - MOST_TERMS)
    assert lines[-3:-1] == ["s20 <0.1% s1 (100%) loses (0%)", "12 other outcomes 60.0% holds in 60.0%"]
    assert lines[-1].endswith("5.0% + 60.0% = >99.9%. The terms are rounded.")


def test_an_estimate_is_marked_and_a_huge_set_is_refused(monkeypatch):
    found, lines = worked(mi.explain(mi.example("pump"), {"vibration": 5.5}, "fault"), ["flow"])
    assert (found.terms, "an estimate" in lines[-1]) == ((), True)
    monkeypatch.setattr("mapind_core.stability.working.MOST_WORKED", 15)
    with pytest.raises(TooLarge, match="at most 15 outcomes"):
        worked(parity(4), ["c1", "c2", "c3", "odd"])


@pytest.mark.parametrize("seed", range(5))
def test_the_conditional_mean_is_the_regression(seed):
    network = continuous_oracle.random_network(np.random.default_rng(seed))
    seen, *hypothesis, first, second = network.nodes[:5]
    found, _ = worked(mi.explain(network, {seen: 1.0}, hypothesis), [first, second])
    (whole,) = components(network, {seen: 1.0})
    mean, covariance = whole.over([*hypothesis, first, second])
    slopes = covariance[:2, 2:] @ np.linalg.inv(covariance[2:, 2:])
    shown = [[found.slopes[name].get(member, 0) for member in (first, second)] for name in hypothesis]
    assert np.array(shown) == pytest.approx(slopes, abs=1e-8)
    for after in found.outcomes:
        move = slopes @ (np.array([after.outcome[first], after.outcome[second]]) - mean[2:])
        assert after.mode == pytest.approx(mean[:2] + move)
        assert after.distance == pytest.approx(np.linalg.norm(move / np.sqrt(covariance.diagonal()[:2])), abs=1e-8)


def test_a_discrete_set_of_a_continuous_answer_is_summed():
    network = mi.Network([choice("kind", [0.7, 0.3]), switched("size", "kind", [0, 20], [1, 1]), normal("other")])
    found, lines = worked(mi.explain(network, {}, "size"), ["kind", "other"])
    assert found.idle == ("other",)
    assert "mean distance = 70.0% × 0 + 30.0% × 20 = 6. The terms are rounded." in lines
    check_the_sum(lines, 0.7)


def test_the_sheet_works_nothing_out_until_it_is_asked(monkeypatch):
    session = Session({"history": History(mi.example_workspace("coins"))})
    session.pick(session.workspace.candidates[:1])
    with monkeypatch.context() as patch:
        patch.delattr("mapind_core.explanation.solved.working")
        assert "Show the working" in explain.screen(session).markup
    actions.take(session, {"kind": "working", "value": True})
    assert "strength = 50.0% + 50.0% = 100%." in texts(explain.screen(session).markup, ".mi-working")[0]
