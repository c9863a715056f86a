"""Gaps that follow another column bias nothing, and gaps that were filled in are no grounds for being sure."""

import json
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import multivariate_normal

import mapind_core as mi
from mapind_core.data.learning import expectation, fitting, linked
from mapind_core.present.network import grid
from mapind_core.session.handles import Handles

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

PAIR = mi.Network([mi.ContinuousNode("a", (), (), 0, [], 1), mi.ContinuousNode("b", (), ("a",), 0, [1], 0.25)])


def test_a_complete_child_keeps_its_mean_and_the_parent_gets_andersons_closed_form():
    rows = mi.sample(PAIR, 4000)
    rows["a"] = rows["a"].mask(rows["b"] > 0.3)
    slope, intercept = np.polyfit(rows.dropna()["b"], rows.dropna()["a"], 1)
    found = mi.marginals(mi.fit(PAIR, rows), {})
    assert rows["a"].mean() < -0.4  # which is what leaving the gaps out would give
    assert (found["b"].mean, found["b"].std) == pytest.approx((rows["b"].mean(), rows["b"].std()), abs=2e-3)
    assert found["a"].mean == pytest.approx(intercept + slope * rows["b"].mean(), abs=5e-3)


def hybrid(numbers):
    """The states g and h are above x and z, and x → y → z ← x. Any 17 numbers give such a network."""
    g, h, x, y, z = np.split(numbers, [1, 2, 6, 9])
    return mi.Network(
        [
            mi.DiscreteNode("g", "uv", (), expit([g[0], -g[0]])),
            mi.DiscreteNode("h", "uv", (), expit([h[0], -h[0]])),
            mi.ContinuousNode("x", ("g",), (), x[:2], np.empty((2, 0)), np.exp(x[2:])),
            mi.ContinuousNode("y", (), ("x",), y[0], y[1:2], np.exp(y[2])),
            mi.ContinuousNode("z", ("h",), ("x", "y"), z[:2], z[2:6].reshape(2, 2), np.exp(z[6:8])),
        ]
    )


def observed_likelihood(rows):
    """Return the log likelihood of these rows, as a function of such a network, from its joint Gaussians."""
    values = rows[["x", "y", "z"]].to_numpy(float)
    fits = {name: [(rows[name].isna() | (rows[name] == state)).to_numpy(bool) for state in "uv"] for name in "gh"}
    patterns = [
        (known, (np.isnan(values) != known).all(1)) for known in map(np.array, product([True, False], repeat=3))
    ]

    def likelihood(net):
        x, y, z, total = net["x"], net["y"], net["z"], np.zeros(len(rows))
        for g, h in product(range(2), repeat=2):
            mixing = np.linalg.inv(np.eye(3) - [[0, 0, 0], [*y.coefficients, 0, 0], [*z.coefficients[h], 0]])
            mean = mixing @ [x.intercept[g], y.intercept, z.intercept[h]]
            covariance = mixing * [x.variance[g], y.variance, z.variance[h]] @ mixing.T
            density = np.ones(len(rows))
            for known, at in patterns[:-1]:
                density[at] = multivariate_normal.pdf(values[at][:, known], mean[known], covariance[known][:, known])
            total += net["g"].table[g] * net["h"].table[h] * fits["g"][g] * fits["h"][h] * density
        return np.log(total).sum()

    return likelihood


TRUE_NUMBERS = np.array([0.4, -0.3, 0, 2, 0, -0.5, 1, 0.8, -0.4, 0, 3, 1, -1, 0.3, 0.6, -0.5, 0.2])


def test_gaps_among_states_and_numbers_give_the_greatest_observed_likelihood(monkeypatch):
    monkeypatch.setattr(fitting, "EM_SETTLED", 1e-6)
    monkeypatch.setattr(linked, "FLOATS_A_STEP", 20_000)  # so that there are several steps
    rows = mi.sample(hybrid(TRUE_NUMBERS), 1000, gaps=0.3)
    likelihood = observed_likelihood(rows)
    best = minimize(lambda numbers: -likelihood(hybrid(numbers)) / len(rows), TRUE_NUMBERS, tol=1e-4)
    fitted = mi.fit(hybrid(np.zeros(len(TRUE_NUMBERS))), rows, smoothing=1e-6)
    assert likelihood(fitted) == pytest.approx(-best.fun * len(rows), abs=0.1)  # Our variances are the unbiased ones.
    for name in "xyz":
        assert fitted[name].intercept == pytest.approx(hybrid(best.x)[name].intercept, abs=0.01)
        assert fitted[name].variance == pytest.approx(hybrid(best.x)[name].variance, rel=0.03)


def test_a_copy_and_a_constant_with_gaps_settle_on_their_values():
    nodes = [replace(PAIR["b"], name="same"), replace(PAIR["b"], name="flat"), PAIR["a"]]
    network = mi.Network([*nodes, replace(PAIR["b"], continuous_parents=("same", "flat"), coefficients=[0, 0])])
    rows = mi.sample(PAIR, 500)
    rows = rows.assign(same=2 * rows["a"], flat=7.0).mask(np.random.default_rng(0).random((500, 4)) < 0.2)
    fitted = mi.fit(network, rows)
    assert fitted["same"].coefficients == pytest.approx([2], abs=1e-4) and fitted["same"].variance < 1e-6
    assert (fitted["flat"].intercept, fitted["flat"].variance) == (7, 0)
    assert fitted["b"].coefficients == pytest.approx([0.5, 0], abs=0.05)


def test_a_number_that_one_group_never_has_leaves_that_groups_other_numbers_right():
    rows = mi.sample(hybrid(TRUE_NUMBERS), 2000)
    rows["y"] = rows["y"].mask(rows["h"] == "v")
    fitted = mi.fit(hybrid(TRUE_NUMBERS), rows)
    assert mi.marginals(fitted, {"h": "v"})["z"].mean == pytest.approx(rows["z"][rows["h"] == "v"].mean(), abs=0.1)


def test_too_many_open_combinations_above_missing_numbers_are_sampled(monkeypatch):
    monkeypatch.setattr(expectation, "EM_ROW_CASES", 1)
    with pytest.warns(UserWarning, match="they were sampled"):
        mi.fit(hybrid(TRUE_NUMBERS), mi.sample(hybrid(TRUE_NUMBERS), 100, gaps=0.3))


def clinic(seed):
    """Age raises a marker, which alone makes ill. It is measured only above 55."""
    rng = np.random.default_rng(seed)
    age = rng.normal(51, 11, 3000)
    marker = 0.1 * age + rng.normal(0, 0.8, 3000)
    ill = np.where(rng.random(3000) < expit(1.8 * (marker - 7.7)), "yes", "no")
    return pd.DataFrame({"ill": ill, "marker": np.where(age > 55, marker, np.nan), "age": age})


@pytest.mark.parametrize("seed", range(3))
def test_a_test_made_only_on_the_old_says_nothing_false_of_the_young(seed):
    rows = clinic(seed)
    ill = rows["ill"] == "yes"
    lines = mi.learn(rows, numeric="gaussian", seed=seed)
    assert mi.marginals(lines, {})["age"].mean == pytest.approx(rows["age"].mean(), abs=0.05)
    for age, within in [(45.0, 0.012), (70.0, 0.1)]:
        near = ill[abs(rows["age"] - age) < 4].mean()
        assert mi.marginals(lines, {"age": age})["ill"]["yes"] == pytest.approx(near, abs=within)
    binned = mi.learn(rows, numeric="bins", bins=5, seed=seed)
    for state, share in ill.groupby(rows["age"].map(binned["age"].state_at)).mean().items():
        assert mi.marginals(binned, {"age": state})["ill"]["yes"] == pytest.approx(share, abs=0.005)


SCREENING = mi.Network(
    [
        mi.DiscreteNode("ill", ("yes", "no"), (), [0.25, 0.75]),
        mi.DiscreteNode("test", ("pos", "neg"), ("ill",), [[0.9, 0.1], [0.2, 0.8]]),
    ]
)


def screened(labels, rows, seed):
    """P(ill | a positive test) is 60%, and only the first rows say who was ill."""
    table = mi.sample(SCREENING, rows, seed=seed)
    table.loc[labels:, "ill"] = None
    return table


def test_a_row_counts_only_the_cases_that_record_its_family_and_the_editor_shows_that():
    rows = screened(20, 5000, 0)
    fitted, recorded = mi.fit(SCREENING, rows), [int((rows["ill"] == state).sum()) + 2 for state in ("yes", "no")]
    assert fitted["ill"].counts == 22 and fitted["test"].counts.tolist() == recorded
    assert [row["count"] for row in grid.sheet(mi.Workspace(fitted), "test", Handles())["rows"]] == list(
        map(str, recorded)
    )
    assert not grid.sheet(mi.Workspace(SCREENING), "test", Handles())["counted"]
    assert mi.explain(fitted, {"test": "pos"}, "ill").under_doubt().thinnest == ("test", min(recorded))


def test_a_weak_lead_among_few_labels_keeps_its_arc_and_so_its_doubt():
    labelled = [("no", "neg")] * 12 + [("no", "pos")] * 4 + [("yes", "neg")] + [("yes", "pos")] * 2
    rows = pd.DataFrame(labelled + [(None, "pos")] * 1500 + [(None, "neg")] * 2500, columns=["ill", "test"])
    doubt = mi.explain(mi.learn(rows), {"test": "pos"}, "ill").under_doubt()
    assert doubt.holds < 0.9 and doubt.probability_range[0] < 0.5


@pytest.mark.parametrize(("labels", "rows"), [(100, 100), (30, 600)])
def test_nine_in_ten_ranges_hold_the_truth_about_that_often(labels, rows):
    samples, held = 100, 0
    for seed in range(samples):
        answer = mi.explain(mi.fit(SCREENING, screened(labels, rows, seed)), {"test": "pos"}, "ill")
        low, high = answer.under_doubt().probability_range
        held += low <= (0.6 if answer.assignment["ill"] == "yes" else 0.4) <= high
    assert 82 <= held <= 97  # Fair ranges would fall outside these bounds in under 1% of such runs.


def test_a_file_of_version_2_keeps_its_overstated_counts_but_is_not_judged_by_them(tmp_path):
    path = Path(__file__).parents[2] / "formats" / "version2" / "few-labels.mapind.json"  # 20 labels in 1,000 rows
    opened = mi.load(path)
    for saved in json.loads(path.read_text("utf-8"))["network"]["nodes"]:
        assert opened[saved["name"]].table.ravel().tolist() == saved["table"] and sum(saved["counts"]) > 1000
        assert opened[saved["name"]].counts.ravel().tolist() == saved["counts"]
    mi.save_workspace(mi.Workspace(opened), tmp_path / "again.json")
    for network in (opened, mi.load(tmp_path / "again.json")):
        doubt = mi.explain(network, {"test": "pos"}, "ill").under_doubt(standard_error=0.05)
        assert doubt.counted == () and doubt.holds < 0.99


@pytest.mark.parametrize("target", [None, "ill"])
def test_a_few_labels_never_pass_for_proof_that_a_test_says_nothing(target):
    """Among these 20 labels the two columns are exactly independent."""
    ill = ["yes"] * 10 + ["no"] * 10 + [None] * 980
    network = mi.learn(pd.DataFrame({"ill": ill, "test": ["pos", "neg"] * 500}), target=target)
    assert len(network.arcs) == 1
