"""What becomes of a column of numbers, and where it is cut."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import mapind_core as mi
from mapind_core.data.learning.cuts import even_cuts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def shares(values, cuts):
    return np.bincount(np.searchsorted(cuts, values, side="right"), minlength=len(cuts) + 1) / len(values)


def risk(network, node, findings):
    return mi.marginals(network, findings)[node]["yes"]


def patients(rows=3000, seed=0):
    """Age causes the illness, and also two columns that have nothing else to do with it."""
    rng = np.random.default_rng(seed)
    age = rng.integers(1, 86, rows)
    chances = {"married": expit((age - 30) / 6), "heart": expit((age - 95) / 14), "ill": expit((age - 98) / 13)}
    states = {name: np.where(rng.random(rows) < chance, "yes", "no") for name, chance in chances.items()}
    return pd.DataFrame({"age": age, **states})


def test_the_risk_rises_with_age_whatever_else_is_known():
    learned = mi.learn(patients())
    for others in ({}, {"married": "yes", "heart": "no"}):
        assert risk(learned, "ill", {"age": 35, **others}) < 0.025
        assert risk(learned, "ill", {"age": 80, **others}) == pytest.approx(expit(-18 / 13), abs=0.05)


def test_a_test_that_only_the_old_were_given_leaves_the_risk_by_age():
    rng = np.random.default_rng(0)
    age = rng.normal(51, 11, 3000).round(2)
    sick = rng.random(3000) < expit((age - 72) / 6)
    lab = np.where(age > 55, rng.normal(5 + 2 * sick, 1).round(1), np.nan)
    learned = mi.learn(pd.DataFrame({"sick": np.where(sick, "yes", "no"), "lab": lab, "age": age}))
    assert risk(learned, "sick", {"age": 45}) == pytest.approx(0.01, abs=0.015)
    assert risk(learned, "sick", {"age": 70}) == pytest.approx(0.4, abs=0.08)


@pytest.mark.parametrize(
    ("columns", "options", "discrete"),
    [
        ("xy", {}, ""),
        ("xyg", {}, "xyg"),
        ("xyg", {"numeric": "gaussian"}, "g"),
        ("xyg", {"kinds": {"x": "numbers"}}, "yg"),
        ("xyg", {"kinds": {"g": "left out"}}, ""),
        ("xy", {"kinds": {"x": "bins"}}, "xy"),
        ("xy", {"kinds": {"x": "bins"}, "numeric": "gaussian"}, "x"),
        ("xy", {"cuts": {"x": 0}}, "xy"),
    ],
)
def test_numbers_are_binned_beside_states(columns, options, discrete):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"x": rng.normal(size=40), "y": rng.normal(size=40), "g": ["a", "b"] * 20})
    assert set(mi.learn(rows[list(columns)], **options).sizes) == set(discrete)


@pytest.mark.parametrize(("rows", "bins"), [(40, 3), (600, 5), (1000, 6), (100_000, 7)])
def test_more_cases_get_more_bins_of_the_same_size(rows, bins):
    values = np.random.default_rng(0).lognormal(size=rows)
    assert shares(values, even_cuts(values)) == pytest.approx([1 / bins] * bins, rel=0.12)


@pytest.mark.parametrize(
    ("below", "tied", "above", "expected"),
    [
        (20, 630, 350, [0.65, 0.175, 0.175]),
        (350, 650, 0, [1 / 3, 2 / 3]),
        (200, 600, 200, [0.2, 0.6, 0.2]),
        (0, 970, 30, [0.97, 0.03]),
    ],
)
def test_a_value_that_most_rows_share_leaves_no_sliver(below, tied, above, expected):
    values = np.r_[-np.linspace(0.1, 9, below), np.zeros(tied), np.linspace(0.1, 9, above)]
    assert shares(values, even_cuts(values, 3)) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("seed", range(20))
def test_weights_cut_as_repeated_rows_do_and_no_bin_is_empty(seed):
    rng = np.random.default_rng(seed)
    values, weights = rng.exponential(3, 60).round(seed % 2), rng.geometric(0.1, 60) - 1
    repeated = values.repeat(weights)
    cuts = even_cuts(np.r_[values, np.nan], None, np.r_[weights, 500.0])
    assert cuts == even_cuts(repeated) and shares(repeated, cuts).min() > 0.05
