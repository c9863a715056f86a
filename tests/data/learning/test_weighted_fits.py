"""A row with a weight counts as that many rows, in the score and in the fit."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.data.learning import expectation
from mapind_core.data.learning.fitting import fitting
from mapind_core.data.learning.scoring import Bic, Family

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

PUMP = mi.example("pump")


def weighted_and_repeated(gaps):
    """A quarter of the weights are 0, and one of those rows has a wild value."""
    rows, weights = mi.sample(PUMP, 200, gaps=gaps), np.random.default_rng(0).integers(0, 4, 200)
    rows.loc[weights.argmin(), "flow"] = 1e12
    weighted = replace(mi.understand(rows, PUMP), weights=weights.astype(float))
    return weighted, mi.understand(rows.loc[rows.index.repeat(weights)].reset_index(drop=True), PUMP)


def fitted(data):
    return mi.Network(finish(fitting(data, PUMP, 1.0)).nodes.values())


@pytest.mark.parametrize(("gaps", "exact"), [(0, True), (0.2, True), (0.2, False)])
def test_weights_give_the_numbers_and_counts_of_repeated_rows(monkeypatch, gaps, exact):
    monkeypatch.setattr(expectation.Exact, "affordable", exact)
    weighted, repeated = weighted_and_repeated(gaps)
    assert fitted(weighted) == fitted(repeated)


def test_a_table_of_four_counts_gives_the_network_of_its_thousand_cases():
    rows = pd.DataFrame({"rain": ["no", "no", "yes", "yes"], "wet": ["no", "yes"] * 2, "n": [790, 30, 20, 160]})
    counted = mi.learn(rows, weights="n")
    repeated = mi.learn(rows.loc[rows.index.repeat(rows["n"]), ["rain", "wet"]].reset_index(drop=True))
    assert counted.arcs and counted.checksum == repeated.checksum
    assert mi.marginals(counted, {})["rain"]["yes"] == pytest.approx(0.18, abs=0.002)


def test_weights_give_the_gains_of_repeated_rows():
    def gains(data):
        bic = Bic(list(data.values.values()), [len(column.states) for column in data.used.values()], data.weights)
        nodes = range(len(bic.sizes))
        return [
            Family(bic, child, [parent]).gain(added)
            for child in nodes
            for parent in nodes
            for added in nodes
            if len({child, parent, added}) == 3 and (bic.sizes[parent] or not bic.sizes[child])
        ]

    weighted, repeated = weighted_and_repeated(0.2)
    assert gains(weighted) == pytest.approx(gains(repeated), abs=1e-6)


@pytest.mark.parametrize("weight", [0.5, 1e9])
def test_sampled_rows_keep_a_weight_that_is_a_fraction_or_huge(monkeypatch, weight):
    data = replace(mi.understand(mi.sample(PUMP, 60, gaps=0.2), PUMP), weights=np.full(60, weight))
    exact = fitted(data)
    monkeypatch.setattr(expectation.Exact, "affordable", False)
    assert fitted(data)["load"].table == pytest.approx(exact["load"].table, abs=0.02)
