"""What each test would do alone, against the joint table and against closed forms."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import entropy, norm

import mapind_core as mi
from mapind_core.base.work import finish
from tests.continuous_oracle import choice, normal, switched
from tests.oracle import parity, random_case, staked_case


@pytest.mark.parametrize("seed", range(40))
def test_discrete_tests_agree_with_the_joint_table(seed):
    brute, listed = (staked_case if seed % 2 else random_case)(seed), seed % 3 > 0
    ex = mi.explain(brute.net, brute.evidence, brute.hypothesis, brute.stakes)
    singles = finish((ex if listed else replace(ex, ranking=replace(ex.ranking, possible=None))).single_tests())
    assert [single.node for single in singles] == brute.candidates
    for single in singles:
        table = brute.by_outcome([single.node])
        table = table[:, table.any(0)]
        beliefs = table[brute.tied()[0]] / table.sum(0)
        gain = brute.stability([single.node])[2]
        assert (single.low, single.high, single.gain) == pytest.approx((beliefs.min(), beliefs.max(), gain))
        assert (single.high == 1) == (beliefs.max() == 1) and (single.gain == 0) == (gain == 0) and single.exact
        bits = entropy(table.sum(0), base=2) + entropy(table.sum(1), base=2) - entropy(table.ravel(), base=2)
        assert single.information == (pytest.approx(bits, abs=1e-9) if listed else None)


def test_a_continuous_test_is_an_estimate_unless_it_is_cut_off():
    net = mi.Network([choice("h", [0.5, 0.5]), switched("x", "h", [0, 2], [1, 1]), normal("idle")])
    x, idle = finish(mi.explain(net, {}, "h").single_tests())
    assert x.gain == pytest.approx(norm.cdf(1) - 0.5, abs=0.005) and not x.exact
    assert 0 < x.low < 0.1 and 0.9 < x.high < 1
    values = np.linspace(-8, 10, 2001)
    joint = np.stack([norm.pdf(values), norm.pdf(values, 2)])
    whole = entropy(joint.sum(0), base=2) + 1 - entropy(joint.ravel(), base=2)
    assert 0.9 * whole < x.information < whole
    assert (idle.low, idle.high, idle.gain, idle.information, idle.exact) == (0.5, 0.5, 0, 0, True)


def test_no_candidates_give_no_rows_and_a_wrong_one_is_refused_at_the_call():
    assert finish(parity(2).single_tests([])) == ()
    with pytest.raises(mi.MapindError, match="hypothesis node"):
        parity(2).single_tests(["c0"])
