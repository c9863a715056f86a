"""EM, against the same sums done one row and one assignment at a time, and against pgmpy."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from pgmpy.parameter_estimator import DiscreteBayesianEstimator
from scipy.stats import norm

import mapind_core as mi
from mapind_core.base.assets import ASSETS
from mapind_core.base.work import finish
from mapind_core.data.learning import expectation, fitting
from mapind_core.data.learning.folds import folding
from mapind_core.network.edits import structure
from tests.oracle import random_network

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ASIA, PUMP = mi.example("asia"), mi.example("pump")
MIXTURE = mi.load(ASSETS / "lessons" / "mixture.net")


@pytest.fixture
def to_the_end(monkeypatch):
    monkeypatch.setattr(fitting, "EM_SETTLED", 1e-11)


def shares(network, rows):
    """Every assignment of the discrete nodes, and (row, assignment) its probability given the row."""
    worlds = pd.DataFrame(product(*map(range, network.sizes.values())), columns=list(network.sizes))
    weights = np.ones((len(rows), len(worlds)))
    for node in network:
        at = tuple(worlds[name].to_numpy() for name in node.parents if name in network.sizes)
        cells = rows[node.name].to_numpy()[:, None]
        if node.name in network.sizes:
            fits = pd.isna(cells) | (cells == np.array(node.states, object)[worlds[node.name]])
            weights *= fits * node.table[(*at, worlds[node.name])]
        else:
            given = rows[list(node.continuous_parents)].to_numpy(float)
            mean = node.intercept[at] + given @ np.atleast_2d(node.coefficients[at]).T
            weights *= norm.pdf(cells, mean, np.sqrt(node.variance[at]))
    return worlds, weights / weights.sum(axis=1, keepdims=True)


def assert_a_round_changes_nothing(network, rows, smoothing=1):
    worlds, weights = shares(network, rows)
    for node in network:
        at = worlds[[name for name in (*node.parents, node.name) if name in network.sizes]].to_numpy()
        if node.name in network.sizes:
            counts = np.full(node.table.shape, float(smoothing))
            np.add.at(counts, tuple(at.T), weights.sum(axis=0))
            assert node.table == pytest.approx(counts / counts.sum(-1, keepdims=True), abs=1e-5)
            continue
        terms = np.column_stack([np.ones(len(rows)), rows[list(node.continuous_parents)]])
        for index in np.ndindex(node.intercept.shape):
            root = np.sqrt(weights[:, (at == index).all(axis=1)].sum(axis=1))
            line, (squares,), *_ = np.linalg.lstsq(terms * root[:, None], rows[node.name] * root, rcond=None)
            assert [node.intercept[index], *node.coefficients[index]] == pytest.approx(line, rel=1e-4)
            assert node.variance[index] == pytest.approx(squares / (root @ root - len(line)), rel=1e-4)


def test_complete_rows_give_pgmpys_tables_and_their_counts():
    rows = mi.sample(ASIA, 300)
    states = {node.name: list(node.states) for node in ASIA}
    theirs = DiscreteBayesianEstimator(states, "dirichlet", pseudo_counts=0.5).fit(mi.to_pgmpy(ASIA), rows)
    fitted = mi.fit(ASIA, rows, smoothing=0.5)
    for cpd in theirs.parameters_:
        node = fitted[cpd.variable]
        assert node.table == pytest.approx(cpd.values.transpose([*map(cpd.variables.index, node.parents), 0]))
    assert fitted["lung"].counts.tolist() == [(rows["smoke"] == state).sum() + 1 for state in ASIA["smoke"].states]


@pytest.mark.parametrize("seed", range(8))
def test_tables_from_rows_with_gaps_are_where_em_comes_to_rest(to_the_end, monkeypatch, seed):
    monkeypatch.setattr(expectation, "FLOATS_A_BATCH", 1)  # so that there are several batches
    network = random_network(np.random.default_rng(seed), 6)
    rows = mi.sample(network, 150, gaps=0.3, seed=seed)
    rows.iloc[:, seed % 6] = mi.sample(network, 150, seed=seed).iloc[:, seed % 6]  # One column has no gap.
    assert_a_round_changes_nothing(mi.fit(network, rows, smoothing=2), rows, 2)


def test_numbers_say_which_states_the_gaps_above_them_hide(to_the_end):
    rows, discrete = mi.sample(PUMP, 1500), list(PUMP.sizes)
    rows[discrete] = mi.sample(PUMP, 1500, gaps=0.3)[discrete]
    assert_a_round_changes_nothing(mi.fit(PUMP, rows), rows)


def test_gaps_that_depend_on_another_column_bias_nothing():
    rows = mi.sample(ASIA, 20_000, ["smoke", "bronc"])
    unasked = (rows["bronc"] == "no") & (np.random.default_rng(1).random(len(rows)) < 0.8)
    rows["smoke"] = rows["smoke"].mask(unasked)
    fitted = mi.fit(ASIA, rows)
    assert (rows["smoke"].dropna() == "yes").mean() > 0.58  # which is what leaving the gaps out would give
    for name in rows:
        assert fitted[name].table == pytest.approx(ASIA[name].table, abs=0.02)


def test_a_gap_with_nothing_known_below_it_adds_to_no_count():
    rows = mi.sample(ASIA, 100, ["smoke", "bronc"])
    rows.loc[10:, "bronc"] = None
    fitted = mi.fit(ASIA, rows)
    assert fitted["smoke"].counts == 102 and fitted["bronc"].counts.sum() == 14 and fitted["dysp"].counts is None


def test_sampled_gaps_come_close_to_the_exact_fit_and_are_said_to_be_sampled(monkeypatch):
    rows = mi.sample(PUMP, 1000, gaps=0.25)
    exact = mi.fit(PUMP, rows)
    monkeypatch.setattr(expectation.Exact, "affordable", False)
    with pytest.warns(UserWarning, match="they were sampled"):
        sampled = mi.fit(PUMP, rows)
    for ours, theirs in zip(sampled, exact, strict=True):
        if ours.name in PUMP.sizes:
            assert (abs(ours.table - theirs.table).max(-1) * np.sqrt(theirs.counts)).max() < 0.15
        else:
            assert ours.variance == pytest.approx(theirs.variance, rel=0.1)


def readings(low, high, spread, rows=2000):
    rng = np.random.default_rng(0)
    return pd.DataFrame({"meter": rng.normal(np.where(rng.random(rows) < 0.3, low, high), spread)})


@pytest.mark.parametrize(("low", "high", "spread"), [(120, 280, 40), (1000, 2000, 100), (0, 1e-6, 2e-7)])
def test_the_lectures_mixture_is_fitted_and_its_states_keep_their_order(low, high, spread):
    with pytest.warns(UserWarning, match="no values for 'pump'.*which state is which"):
        fitted = mi.fit(MIXTURE, readings(low, high, spread))
    assert fitted["pump"].table == pytest.approx([0.3, 0.7], abs=0.03)
    assert fitted["meter"].intercept == pytest.approx([low, high], abs=spread / 5)
    assert np.sqrt(fitted["meter"].variance) == pytest.approx([spread] * 2, rel=0.1)


def test_a_hidden_node_is_where_em_comes_to_rest_and_may_have_an_empty_column(to_the_end):
    rows = readings(120, 280, 50, 300).assign(pump=None)
    assert_a_round_changes_nothing(mi.fit(MIXTURE, rows), rows)


@pytest.mark.parametrize("entered", [False, True])
def test_a_drawn_network_whose_rows_are_all_alike_finds_its_hidden_classes(entered):
    signs = [mi.DiscreteNode(name, ["yes", "no"], ["class"], [[0.9, 0.1], [0.2, 0.8]]) for name in "abcd"]
    truth = mi.Network([mi.DiscreteNode("class", ["yes", "no"], [], [0.3, 0.7]), *signs])
    drawn = structure.add_discrete(mi.Network(), "class")
    for name in "abcd":
        drawn = structure.add_arc(structure.add_discrete(drawn, name), "class", name)
    drawn = drawn.replaced(replace(node, entered=entered) for node in drawn)
    fitted = mi.fit(drawn, mi.sample(truth, 5000, list("abcd"), gaps=0.1))
    order = np.argsort(fitted["class"].table)
    for node in truth:
        assert fitted[node.name].table[order] == pytest.approx(node.table, abs=0.04) and fitted[node.name].entered


def test_what_the_data_leave_open_about_a_hidden_node_stays_as_it_was_entered():
    fitted = mi.fit(ASIA, mi.sample(ASIA, 3000).drop(columns="either"))
    assert fitted["either"].table == pytest.approx(ASIA["either"].table, abs=0.05)


def test_a_hidden_nodes_folds_start_from_the_numbers_before_the_fit(tmp_path):
    rows = readings(120, 280, 30, 90)
    mi.save_workspace(mi.Workspace(mi.fit(MIXTURE, rows)), tmp_path / "fitted.json")
    fitted = mi.load(tmp_path / "fitted.json")
    table = mi.read_table(rows.assign(pump="on"))  # The known answers come only now, and no fold may see them.
    for fold in finish(folding(fitted, table, count=2)).folds:
        assert fold.network.checksum == mi.fit(MIXTURE, rows.drop([row - 2 for row in fold.rows])).checksum


def test_a_number_that_never_varies_for_one_state_keeps_its_own_mean():
    rows = pd.DataFrame({"pump": ["off"] * 20 + ["on"] * 20, "meter": [0] * 20 + list(range(290, 310))})
    with pytest.warns(UserWarning, match="1 combination of its parents had too little data or no spread"):
        meter = mi.fit(MIXTURE, rows)["meter"]
    assert meter.intercept == pytest.approx([0, 299.5], abs=1e-9) and meter.variance.min() > 0
