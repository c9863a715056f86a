"""The figures that a paper reports, against scikit-learn, SciPy and DeLong's formula over all pairs."""

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from sklearn import metrics
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import mapind_core as mi
from mapind_core.data.cases import baseline
from mapind_core.data.judging import auc
from mapind_core.present.cases import judgements, needs
from tests.data.judging.test_judgement import ASIA, CHILD, RIVER, ROWS, run, wilson

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def delong(positive, *scores):
    """Return the AUCs and their covariance, from the table of all pairs."""
    pairs = np.array([(np.sign(np.subtract.outer(each[positive], each[~positive])) + 1) / 2 for each in scores])
    covariance = np.cov(pairs.mean(axis=2)) / positive.sum() + np.cov(pairs.mean(axis=1)) / (~positive).sum()
    return pairs.mean(axis=(1, 2)), covariance


def assert_figures(node, ill, said_ill, chance):
    (both_well, false_alarms), (missed, found) = metrics.confusion_matrix(ill, said_ill)
    for figure, hits, misses in [
        (node.sensitivity, found, missed),
        (node.specificity, both_well, false_alarms),
        (node.positive_predictive_value, found, false_alarms),
        (node.negative_predictive_value, both_well, missed),
    ]:
        assert figure == (pytest.approx(hits / (hits + misses)), hits + misses, wilson(hits, hits + misses))
    assert node.brier_score == pytest.approx(metrics.brier_score_loss(ill, chance), abs=1e-4)
    assert node.auc.value == pytest.approx(metrics.roc_auc_score(ill, np.round(chance, 12)), abs=1e-3)


def test_the_intervals_are_delongs_and_a_weight_is_that_many_rows():
    rng = np.random.default_rng(0)
    positive, weights = rng.random(60) < 0.4, rng.integers(1, 5, 60)
    first, second = (rng.normal(positive * shift).round(1) for shift in (1.5, 0.5))
    found = auc.compared(positive, first, second, weights.astype(float))
    (one, other), covariance = delong(*(np.repeat(each, weights) for each in (positive, first, second)))
    assert one == pytest.approx(metrics.roc_auc_score(positive, first, sample_weight=weights))
    reach = 1.96 * np.array([-1, 1])
    ends = special.expit(special.logit(one) + reach * covariance[0, 0] ** 0.5 / one / (1 - one))
    assert found.first == (pytest.approx(one), pytest.approx(tuple(ends)))
    ends = one - other + reach * (covariance.trace() - 2 * covariance[0, 1]) ** 0.5
    assert found.difference == (pytest.approx(one - other), pytest.approx(tuple(ends)))


def test_the_intervals_hold_the_truth_about_19_times_in_20():
    rng, positive, truth = np.random.default_rng(1), np.arange(100) < 25, stats.norm.cdf(1.5 / 2**0.5)
    found = [auc.compared(positive, *rng.normal(1.5 * positive, size=(2, 100)), np.ones(100)) for _ in range(600)]
    assert 0.92 < np.mean([each.first.interval[0] < truth < each.first.interval[1] for each in found]) < 0.98
    assert 0.92 < np.mean([each.first_is_better is None for each in found]) < 0.98


@pytest.mark.parametrize(("positives", "scores"), [(10, np.arange(20.0)), (10, np.ones(20)), (4, np.arange(20) % 7)])
def test_an_auc_has_no_interval_where_the_formula_would_feign_certainty(positives, scores):
    assert auc.area(np.arange(20) < positives, scores, np.ones(20)).interval is None


@pytest.mark.parametrize("positive", ["yes", "no"])
def test_the_figures_follow_the_positive_state(positive):
    cases, frame = run(ASIA, ROWS, "bronc", candidates=[], positive=positive)
    frame, node = frame.dropna(subset="bronc_known"), cases.judgement.nodes["bronc"]
    assert_figures(node, frame.bronc_known == positive, frame.bronc == positive, frame[f"P(bronc={positive})"])
    said = "\n".join(cases.tally.lines())
    assert f'The positive state is "{positive}"' in said and f"Sensitivity: {node.sensitivity.value:.1%} (" in said
    assert "Logistic regression is left out. The network is not cross-validated" in said


@pytest.mark.parametrize(
    ("present", "absent"),
    [
        *[("yes", "no"), ("True", "False"), ("1", "0"), ("1", "-1"), ("Y", "N"), ("sick", "well"), ("CAD", "Healthy")],
        *[("disease", "no disease"), ("tested_positive", "tested_negative"), ("abnormal", "normal")],
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_state_that_means_present_is_positive_even_if_it_is_the_commoner(present, absent, order):
    network = mi.Network([mi.DiscreteNode("h", [present, absent][::order], [], [0.5, 0.5])])
    assert (
        run(network, pd.DataFrame({"h": [present, present, absent]}), "h")[0].judgement.nodes["h"].positive == present
    )


@pytest.mark.parametrize(("stakes", "positive"), [(None, "2"), ({"h": {"1": 3}}, "1")])
def test_where_names_do_not_tell_the_staked_or_the_rarer_state_is_positive(stakes, positive):
    network = mi.Network([mi.DiscreteNode("h", ["1", "2"], [], [0.5, 0.5])])
    cases, _ = run(network, pd.DataFrame({"h": ["1", "1", "2"]}), "h", stakes=stakes)
    assert cases.judgement.nodes["h"].positive == positive


@pytest.mark.parametrize(
    ("network", "hypothesis", "positive", "why"),
    [
        (ASIA, "lung", "sick", "no state 'sick'"),
        (ASIA, "lung", ["yes", "no"], "Give one state"),
        (ASIA, "lung", {"tub": "yes"}, "no hypothesis node"),
        (CHILD, "Disease", "TGA", "two states"),
    ],
)
def test_a_positive_state_that_cannot_be_is_refused(network, hypothesis, positive, why):
    with pytest.raises(mi.MapindError, match=why):
        run(network, mi.sample(network, 2), hypothesis, positive=positive)


@pytest.fixture(scope="module")
def clinic():
    rng = np.random.default_rng(2)
    age, smokes = rng.normal(60, 10, 150).round(1), rng.random(150) < 0.4
    ill = rng.random(150) < special.expit((age - 62) / 6 + smokes)
    rows = pd.DataFrame({"age": age, "smokes": smokes, "biopsy": ill, "ill": ill})
    rows = rows.replace({True: "yes", False: "no"}).mask(rng.random((150, 4)) < 0.1)
    return mi.learn(rows, numeric="bins"), rows


@pytest.mark.parametrize("stake", [1, 3])
def test_the_regression_has_the_same_folds_and_findings_and_the_unbinned_numbers(clinic, stake):
    cases, frame = run(*clinic, "ill", hidden="biopsy", max_size=1, stakes={"ill": {"yes": stake}})
    rows, judgement = clinic[1].dropna(subset="ill"), cases.judgement
    frame, smokes, ill = frame.loc[rows.index], rows.smokes.map({"yes": 1, "no": 0}), (rows.ill == "yes").to_numpy()
    terms, folds = np.column_stack([rows.age, smokes, 1 - smokes]), PredefinedSplit(frame.fold.astype(int))
    model = make_pipeline(StandardScaler(), SimpleImputer(), LogisticRegression())
    chance = cross_val_predict(model, terms, ill, cv=folds, method="predict_proba")[:, 1]
    assert judgement.logistic_regression.forecasts == pytest.approx(chance, abs=1e-6)
    assert_figures(judgement.logistic_regression, ill, chance > 1 / (1 + stake), chance)
    (own, other), _ = delong(ill, frame["P(ill=yes)"].round(12).to_numpy(), chance)
    assert judgement.network_against_regression.difference.value == pytest.approx(own - other, abs=1e-3)
    assert f"{own:.3f} against {other:.3f}" in " ".join(cases.tally.lines())


def test_a_regression_that_cannot_be_had_says_why_and_spoils_nothing(clinic, monkeypatch):
    network, rows = clinic
    lone = rows[["smokes"]].assign(ill=["yes"] + ["no"] * 149)
    monkeypatch.setattr(baseline, "MOST_REGRESSION_ENTRIES", 400)
    for cases, why in [
        (run(network, rows, "ill", candidates=[])[0], "Its limit is 400"),
        (run(network, rows, ["ill", "smokes"], candidates=[])[0], "one node with two states"),
        (run(mi.learn(lone), lone, "ill", candidates=[])[0], "Too little is left"),
    ]:
        assert cases.judgement.logistic_regression is None and why in " ".join(cases.tally.lines())


def lesson_of(*groups):
    """Judge groups of (kind, right, wrong). The answer is always "no", with this probability and strength:

    a   80%, and stable
    b   90%, and fragile
    c   60%, and more fragile
    """
    kind = mi.DiscreteNode("kind", list("abc"), [], [1 / 3] * 3)
    h = mi.DiscreteNode("h", ["yes", "no"], ["kind"], [[0.2, 0.8], [0.1, 0.9], [0.4, 0.6]])
    exact = [[1, 0], [0, 1]]
    test = mi.DiscreteNode("test", ["yes", "no"], ["kind", "h"], [[[0.5, 0.5]] * 2, exact, exact])
    rows = [(name, state) for name, right, wrong in groups for state in ["no"] * right + ["yes"] * wrong]
    cases, frame = run(mi.Network([kind, h, test]), pd.DataFrame(rows, columns=["kind", "h"]), "h")
    if found := cases.judgement.strength_against_probability:
        areas = [metrics.roc_auc_score(frame.correct == "yes", frame[by]) for by in ("strength", "probability")]
        assert [found.first.value, found.second.value] == pytest.approx(areas)
    return judgements.strength_lesson(cases.judgement)


@pytest.mark.parametrize(
    ("groups", "lesson"),
    [
        # The stronger answers are right far more often, but the probability had said so already.
        ([("b", 90, 10), ("c", 50, 50)], "does not show that strength tells right answers from wrong ones any better"),
        ([("a", 90, 10), ("b", 50, 50)], "Here strength tells right answers from wrong ones better than"),
        ([("a", 50, 50), ("b", 90, 10)], "Here strength tells right answers from wrong ones less well than"),
        ([("a", 12, 8), ("b", 10, 10)], "does not show"),
        ([("a", 120, 10), ("b", 10, 60), ("c", 100, 0)], "though the answer's own probability does worse"),
        ([("a", 9, 0), ("b", 0, 3)], "too few cases"),
        ([("a", 9, 0), ("b", 3, 0)], "Every answer that has a strength was right"),
    ],
)
def test_strength_is_said_to_add_something_only_if_it_beats_the_probability(groups, lesson):
    said = lesson_of(*groups)
    assert lesson in said and said.startswith("Here") == lesson.startswith("Here")


def test_a_continuous_answers_strength_is_held_against_its_spread():
    rows = mi.sample(RIVER, 30, ["probe", "water"], gaps=0.3)
    cases, frame = run(RIVER, rows, "water", max_size=1)
    frame = frame.dropna(subset="water_known")
    close, spreads = frame.miss <= frame.miss.median(), frame.water_sd.round(9)
    found = cases.judgement.strength_against_probability
    assert found.second.value == pytest.approx(metrics.roc_auc_score(close, -spreads))
    assert "the answer's own spread" in judgements.strength_lesson(cases.judgement)


@pytest.mark.parametrize(
    ("network", "columns", "options"),
    [
        (ASIA, ["bronc", "smoke", "dysp", "xray"], {"hidden": "dysp", "stakes": {"bronc": {"yes": 2}}}),
        (RIVER, ["water", "probe"], {}),
    ],
)
def test_a_row_with_a_count_is_judged_as_that_many_rows(network, columns, options):
    rows = mi.sample(network, 24, columns, gaps=0.2, seed=5)
    counts = np.random.default_rng(5).integers(0, 6, len(rows))
    counted, _ = run(network, rows.assign(n=counts), columns[0], weights="n", max_size=1, **options)
    repeated, _ = run(network, rows.loc[rows.index.repeat(counts)], columns[0], max_size=1, **options)
    assert judgements.lines(counted.judgement) == judgements.lines(repeated.judgement)
    if network is ASIA:
        assert needs.details(counted.tally)[-1] == needs.details(repeated.tally)[-1]
        bins = (
            [(said, mean.value, *mean.interval) for said, mean in each.judgement.nodes["bronc"].calibration]
            for each in (counted, repeated)
        )
        np.testing.assert_allclose(*bins)


def test_the_regression_learns_from_the_same_share_of_each_count_as_the_network():
    rows = pd.DataFrame({"test": ["yes", "yes", "no", "no"], "ill": ["yes", "no"] * 2, "n": [300, 100, 60, 540]})
    cases, _ = run(mi.learn(rows, weights="n"), rows, "ill", weights="n")
    # Without the whole of its row, each kind of case would be given no chance at all.
    assert cases.judgement.logistic_regression.forecasts == pytest.approx([0.75, 0.75, 0.1, 0.1], abs=0.03)
    assert cases.judgement.logistic_regression.sensitivity == (300 / 360, 360, wilson(300, 360))
    # Rows with the same findings must tie, or the noise between two folds would rank hundreds of cases at once.
    tied = metrics.roc_auc_score(rows.ill == "yes", rows.test == "yes", sample_weight=rows.n)
    found = cases.judgement.network_against_regression
    assert [found.first.value, found.second.value] == pytest.approx([tied, tied])
