"""Every retraction from two passes, against the whole joint table and closed forms."""

import math

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.base import work
from mapind_core.base.work import finish
from mapind_core.inference.retraction import Retractions
from tests.oracle import Brute, network_of, random_finding, random_network


@pytest.mark.parametrize("seed", range(60))
def test_each_joint_is_that_of_the_other_findings_with_zeros_and_soft_findings(seed):
    rng = np.random.default_rng(seed)
    while True:
        net = random_network(rng, 8)
        names = list(map(str, rng.permutation(net.nodes)))
        evidence = {name: random_finding(rng, net[name]) for name in names[: rng.integers(1, 7)]}
        hypothesis = names[-rng.integers(1, 3) :]
        if Brute(net, evidence).joint.any():
            break
    retracted = list(evidence)[seed % 2 - len(evidence) :]  # Sometimes a finding stays, as a choice does.
    joints = Retractions(mi.explain(net, evidence, hypothesis).posterior, hypothesis, retracted).joints()
    assert list(joints) == retracted
    for name, logs in joints.items():
        rest = Brute(net, {other: finding for other, finding in evidence.items() if other != name})
        expected = rest.table([name, *hypothesis]).reshape(len(logs), -1)
        np.testing.assert_allclose(np.exp(logs) / np.exp(logs).sum(), expected, rtol=1e-9, atol=0)


def test_findings_whose_chance_is_far_below_the_smallest_float():
    signs = {f"x{i}": ("h", [[1e-9, 1 - 1e-9], [3e-9, 1 - 3e-9]][:: 1 if i % 2 else -1]) for i in range(400)}
    ex = mi.explain(network_of(h=("", [0.6, 0.4]), **signs), dict.fromkeys(signs, "s0"), "h")
    for_it, against_it, *_ = finish(ex.doubting_findings()).each
    assert (for_it.absent.measure, against_it.absent.measure) == pytest.approx([0.6 / 1.8, 1.8 / 2.2])
    assert (for_it.absent.assignment, against_it.absent.overturns) == ({"h": "s1"}, False)
    assert for_it.surprise == pytest.approx(3e-9 / 3 + 1e-9 * 2 / 3, rel=1e-6, abs=0)


def test_an_answer_that_a_finding_rules_out_comes_back_and_only_a_certainty_is_one():
    net = network_of(h=("", [0.1, 0.9]), proof=("h", [[0.5, 0.5], [0, 1]]), hint=("h", [[1, 1e-30], [1e-30, 1]]))
    proof, hint = finish(mi.explain(net, {"proof": "s0", "hint": "s0"}, "h").doubting_findings()).each
    assert (proof.absent.measure, hint.absent.measure) == (math.nextafter(1, 0), 1)
    (proof,) = finish(mi.explain(net, {"proof": "s0"}, "h").doubting_findings()).each
    assert (proof.absent.assignment, proof.absent.measure) == ({"h": "s1"}, pytest.approx(0.1))


def test_the_work_grows_linearly_with_the_length_of_a_chain(monkeypatch):
    """The engine looks at the clock once for each table that it makes."""

    def tables_made(length):
        states = {f"s{i}": (f"s{i - 1}", [[0.9, 0.1], [0.2, 0.8]]) for i in range(1, length)}
        signs = {f"o{i}": (f"s{i}", [[0.8, 0.2], [0.3, 0.7]]) for i in range(length)}
        ex = mi.explain(network_of(s0=("", [0.5, 0.5]), **states, **signs), dict.fromkeys(signs, "s0"), "s0")
        looks = []
        monkeypatch.setattr(work, "monotonic", lambda: looks.append(None) or 0.0)
        assert finish(ex.doubting_findings()).complete
        return len(looks)

    assert tables_made(80) < 4.5 * tables_made(20)
