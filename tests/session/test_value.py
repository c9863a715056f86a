from dataclasses import replace

import pytest

import mapind_core as mi
from mapind_core.session.workspace import Settings

RIVER = mi.Workspace(mi.example("river")).with_hypothesis(["water"])


def measured_by(workspace, distance):
    return replace(workspace, settings=replace(workspace.settings, distance=distance))


def test_an_epsilon_in_the_units_of_one_hypothesis_is_not_used_for_another():
    workspace = replace(RIVER, settings=Settings("manhattan", 0.3, standardise=True, bits=0.1))
    assert workspace.with_hypothesis(["water"]) == workspace
    assert workspace.with_hypothesis(["oxygen"]).settings == Settings("manhattan", bits=0.1)


def test_a_look_at_jensen_shannon_keeps_both_epsilons():
    in_bits = measured_by(RIVER.with_tolerance(0.3, standardised=True), "jensen-shannon")
    assert in_bits.settings.tolerance is None
    in_bits = in_bits.with_tolerance(0.1)
    back = measured_by(in_bits, "euclidean")
    assert (in_bits.settings.tolerance, back.settings.tolerance) == (0.1, 0.3)
    assert back.settings == Settings(epsilon=0.3, standardise=True, bits=0.1)
    assert back.with_tolerance(None, standardised=True).settings == Settings(bits=0.1)


@pytest.mark.parametrize("value", [0, -1, float("nan"), float("inf")])
def test_a_tolerance_must_be_a_positive_number(value):
    with pytest.raises(mi.MapindError, match="ε"):
        RIVER.with_tolerance(value)
