"""A decision's values, policies and refusals, held against enumeration."""

from dataclasses import replace

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.base.errors import OtherKind, TooLarge
from mapind_core.base.limits import memory_budget
from mapind_core.network.nodes import Utility
from tests.continuous_oracle import normal
from tests.decision_oracle import Enumerated, choice, coin, diagram, random_decision, wildcatter

SEEDS = range(80)


@pytest.mark.parametrize("seed", SEEDS)
def test_options_values_and_ties_agree_with_enumeration(seed):
    case = random_decision(seed)
    decision, (values, sizes) = case.decide(), case.values()
    assert [decision.assignment, *decision.ties] == [case.options[number] for number in case.tied()]
    assert list(decision.candidates()) == case.candidates
    assert set(decision.awaited) == case.awaited
    numbers = [case.options.index(option) for option, _ in decision.options]
    found = np.array([value for _, value in decision.options])
    assert sorted(numbers) == list(range(len(values))) and (np.diff(found) <= 0).all()
    assert (np.abs(found - values[numbers]) <= 2e-9 * np.maximum(sizes[numbers], sizes[case.best])).all()


@pytest.mark.parametrize("seed", SEEDS)
def test_following_the_policies_gives_the_value_and_the_outcomes(seed):
    case = random_decision(seed)
    decision = case.decide()
    joint = case.following(decision.assignment, decision.policies)
    assert list(decision.policies) == case.later and joint.sum() == pytest.approx(1)
    total = sum(case.spread(utility.table, utility.parents) for utility in case.utilities)
    assert (joint * total).sum() == pytest.approx(decision.value, abs=case.slack)
    for name, policy in decision.policies.items():
        assert set(policy.looks_at) <= case.knows(name)
        for rule in policy.rules:
            assert rule.chance == pytest.approx((joint * case.likelihood(rule.case)).sum())
        for node in policy.looks_at:  # Without any one of them, two rules would contradict each other.
            rest = [(*(state for n, state in rule.case.items() if n != node), rule.option) for rule in policy.rules]
            assert len(set(rest)) > len({each[:-1] for each in rest})
    for name, by_option in decision.outcomes.items():
        for (option, _), chances in list(zip(decision.options, by_option, strict=True))[: 1 if case.later else None]:
            joint = case.following(option, decision.policies)
            assert chances == pytest.approx({s: (joint * case.likelihood({name: s})).sum() for s in chances})


def test_a_policy_looks_only_at_what_matters():
    policy = mi.decide(wildcatter()).policies["drill"]
    assert policy.looks_at == ("result",)
    assert {rule.case["result"]: rule.option for rule in policy.rules} == {
        "diffuse": "no",
        "open": "yes",
        "closed": "yes",
    }


def test_a_tie_is_no_reason_for_a_policy_to_look_at_a_node():
    net = diagram(choice("now"), coin("x"), choice("then", "x"), u=("x then", [[1, 1], [0, 1]]))
    policy = mi.decide(net).policies["then"]
    assert policy.looks_at == () and [(rule.option, rule.chance) for rule in policy.rules] == [("s1", 1)]


def test_an_intervention_leaves_the_choices_in_their_order():
    between = mi.DiscreteNode("x", ("s0", "s1"), ("first",), np.eye(2))
    net = diagram(choice("second", "x", "y"), coin("y"), choice("first"), between, u=("second y", np.eye(2)))
    decision = mi.decide(net, do={"x": "s1"})
    assert (decision.hypothesis, list(decision.policies), decision.value) == (("first",), ["second"], pytest.approx(1))


def test_gains_and_losses_that_cancel_are_worth_exactly_nothing():
    net = diagram(choice("act"), coin("x", 0.3), u=("act x", [[7, -3], [0, 0]]))
    assert mi.decide(net).options == [({"act": "s0"}, 0), ({"act": "s1"}, 0)]


@pytest.mark.parametrize("table", [[0, 0], [3, -1e9]])
def test_a_decision_that_no_chance_node_bears_on_can_be_asked_everything(table):
    decision = mi.decide(diagram(choice("act"), coin("x"), u=("act", table)))
    assert decision.value == pytest.approx(table[0]) and mi.survey(decision).verdict.tone == "stable"
    assert decision.plan().tests == () and not decision.tipping_points()
    assert decision.under_doubt(candidates=None).holds == 1


def test_seeing_an_option_is_not_choosing_it():
    ill = mi.DiscreteNode("ill", ("s0", "s1"), (), [0.5, 0.5])
    pill = mi.DiscreteNode("pill", ("s0", "s1"), ("ill",), [[0.9, 0.1], [0.1, 0.9]])
    well = mi.DiscreteNode("well", ("s0", "s1"), ("ill", "pill"), [[[0.2, 0.8], [0.1, 0.9]], [[0.8, 0.2], [0.7, 0.3]]])
    decision = mi.decide(mi.Network([ill, pill, well]), choices="pill", goal={"well": {"s1": 1}})
    assert decision.options == [({"pill": "s1"}, pytest.approx(0.6)), ({"pill": "s0"}, pytest.approx(0.5))]
    assert decision.values_if_seen == pytest.approx([0.36, 0.74])


def test_the_wildcatter_is_solved_as_in_the_textbook():
    assert Enumerated(wildcatter()).values()[0] == pytest.approx([22.5, 20])
    assert [value for _, value in mi.decide(wildcatter()).options] == pytest.approx([22.5, 20])


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda net: mi.decide(net, {"result": "open"}), "'result' cannot be seen before 'test'"),
        (lambda net: mi.decide(net).stability("result"), "'result' cannot be seen before 'test'"),
        (lambda net: mi.decide(net).what_if({"result": "open"}), "'result' cannot be seen before 'test'"),
        (lambda net: mi.decide(net, {"drill": {"yes": 0.9, "no": 0.1}}), "'drill' is a choice. Give it one state"),
        (lambda net: mi.decide(net, {"test": "no", "drill": "no"}), "Every choice has been made"),
        (lambda net: mi.decide(net).what_if({"test": "no"}), "other choices are left"),
        (lambda net: mi.decide(net).plan(wrong=2), "utilities say what a mistake costs"),
    ],
)
def test_a_question_that_makes_no_sense_is_refused(ask, words):
    with pytest.raises(mi.MapindError, match=words):
        ask(wildcatter())


def test_what_only_an_explanation_has_is_refused_with_advice():
    with pytest.raises(OtherKind, match="scan"):
        mi.decide(wildcatter()).same_decision([])


def test_continuous_outcomes_are_refused_with_a_way_out():
    net = diagram(choice("now"), normal("y"), coin("x"), choice("then", "x", "y"), u=("now then", np.eye(2)))
    asks = [
        lambda: mi.decide(net),
        lambda: mi.decide(net, {"y": 0}, goal={"y": {"high": 1}}),
        lambda: mi.decide(net, choices="y"),
        lambda: mi.Network(net, utilities=[Utility("u", ("y",), [0, 1])]),
    ]
    for ask in asks:
        with pytest.raises(mi.MapindError, match=r"(?i)cut (it|that) into intervals"):
            ask()
    (doubt,) = mi.sensitivity(mi.decide(net, {"y": 0})).findings.each
    assert doubt.absent is None and not doubt.crucial


def test_too_many_options_or_cases_are_refused_before_anything_is_computed():
    with pytest.raises(TooLarge, match="32,768 options together, and the limit is 20,000"):
        mi.decide(diagram(*(choice(f"d{i}") for i in range(15)), u=("d0", [0, 1])))
    coins = [coin(f"x{i}") for i in range(29)]
    last = replace(choice("then"), shown=tuple(node.name for node in coins))
    with pytest.raises(TooLarge, match="later choices needs"):
        mi.decide(diagram(choice("now"), *coins, last, u=("then", [0, 1])))
    with memory_budget(1000), pytest.raises(TooLarge, match="later choices needs"):
        mi.decide(wildcatter())
