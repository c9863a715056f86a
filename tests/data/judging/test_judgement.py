"""Each figure is worked out again from the output's rows, by counting or with scipy."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import mapind_core as mi
from mapind_core.data.judging.record import Band

ASIA, CHILD, RIVER = map(mi.example, ["asia", "child", "river"])
ROWS = mi.sample(ASIA, 500, ["smoke", "xray", "dysp", "asia", "bronc", "lung"], gaps=0.2, seed=3)


def run(network, rows, hypothesis, **options):
    cases = mi.run_cases(network, rows, hypothesis, jobs=1, **options)
    return cases, cases.to_frame().replace("", None)


def wilson(hits, cases):
    return pytest.approx(tuple(stats.binomtest(int(hits), int(cases)).proportion_ci(method="wilson")), abs=1e-4)


@pytest.mark.parametrize(("stake", "threshold"), [(1, 0.5), (9, 0.1)])
def test_the_figures_of_two_states(stake, threshold):
    cases, frame = run(ASIA, ROWS, "lung", stakes={"lung": {"yes": stake}})
    frame, judgement = frame.dropna(subset="lung_known"), cases.judgement
    node, right, ill = judgement.nodes["lung"], frame.lung == frame.lung_known, frame.lung_known == "yes"
    chance = frame["P(lung=yes)"].round(12)
    assert judgement.overall == (right.mean(), len(frame), wilson(right.sum(), len(frame)))
    assert judgement.commonest == ({"lung": "no"}, pytest.approx(1 - ill.mean()))
    assert node.confusion.tolist() == pd.crosstab(frame.lung_known, frame.lung).iloc[::-1, ::-1].values.tolist()

    pairs = stats.mannwhitneyu(chance[ill], chance[~ill]).statistic
    assert node.roc.area == pytest.approx(pairs / ill.sum() / (~ill).sum())
    assert node.threshold == pytest.approx(threshold) and node.positive == "yes"
    point = (chance[~ill] >= threshold).mean(), (chance[ill] >= threshold).mean()
    assert node.operating_point == pytest.approx(point)
    *_, mark = mi.case_plot(cases, "roc").data
    assert (*mark.x, *mark.y) == pytest.approx(point)
    assert f"threshold of {threshold:.0%}" in mi.case_plot(cases, "roc").layout.annotations[0].text

    bins = ill.groupby(np.ceil(chance * 10).clip(1))
    assert [(mean.hits, mean.cases) for _, mean in node.calibration] == list(zip(bins.sum(), bins.size(), strict=True))
    assert [said for said, _ in node.calibration] == pytest.approx([chance[rows.index].mean() for _, rows in bins])

    weights = np.where(ill, stake, 1)
    cheapest = min((weights * ill).mean(), (weights * ~ill).mean())
    if stake == 1:
        assert judgement.costs is None
    else:
        costs = judgement.costs.value, judgement.costs.cheapest.value
        assert costs == pytest.approx(((weights * ~right).mean(), cheapest))


def test_accuracy_by_strength_has_every_judged_row_once():
    cases, frame = run(ASIA, ROWS, "lung", candidates=["smoke", "xray", "dysp"])
    frame = frame.dropna(subset="lung_known")
    fragile = np.digitize(frame.strength.astype(float).round(9), [0.7, 0.9, 0.99])
    others = frame.verdict.map({"stable": Band.STABLE, "nothing to observe": Band.NOTHING_LEFT})
    groups = (frame.correct == "yes").groupby(np.where(frame.verdict == "fragile", fragile, others))
    assert len(groups) >= 4 and groups.size().sum() == len(frame)
    expected = {band: (right.mean(), len(right), wilson(right.sum(), len(right))) for band, right in groups}
    assert cases.judgement.by_strength == expected


def test_each_state_has_its_probability_however_many_there_are():
    many = mi.DiscreteNode("many", list("abcdefghi"), ["smoke"], np.random.default_rng(0).dirichlet(np.ones(9), 2))
    tied = mi.DiscreteNode("tied", list("abc"), [], [0.4, 0.400002, 0.199998])
    network = mi.Network([*ASIA, many, tied])
    for hypothesis, stakes in [(["many"], None), (["tied"], None), (["lung", "many"], None), (["lung"], {"yes": 30})]:
        rows = pd.DataFrame({"dysp": ["yes", "no"], "either": [None, "no"]})
        cases, frame = run(network, rows, hypothesis, candidates=[], stakes=stakes and {"lung": stakes})
        for i, row in frame.iterrows():
            beliefs = mi.marginals(network, cases.evidence(i))
            for name in hypothesis:
                found = {state: row[f"P({name}={state})"] for state in beliefs[name]}
                assert found == pytest.approx(beliefs[name], abs=1e-12)


def test_many_states_have_no_roc_curve_and_calibrate_the_answer():
    rows = mi.sample(CHILD, 60, ["Age", "GruntingReport", "XrayReport", "LVHreport", "Disease"])
    cases, frame = run(CHILD, rows, "Disease", candidates=[])
    node, pairs = cases.judgement.nodes["Disease"], Counter(zip(frame.Disease_known, frame.Disease, strict=True))
    assert node.confusion.tolist() == [[pairs[known, said] for said in node.states] for known in node.states]
    assert sum(mean.hits for _, mean in node.calibration) == (frame.correct == "yes").sum()
    assert sum(said * mean.cases for said, mean in node.calibration) == pytest.approx(frame.probability.sum())
    labels = tuple(CHILD.state_title("Disease", state) for state in node.states)
    assert mi.case_plot(cases, "confusion").layout.xaxis.ticktext == labels != node.states
    with pytest.raises(mi.MapindError, match="two states"):
        mi.case_plot(cases, "roc")


def test_partial_known_answers_are_held_against_guessing_by_the_same_rule():
    rows = pd.DataFrame(
        {"lung": ["yes", "no", "no", None, "yes|no", "yes:0|no:1"], "bronc": ["yes", None, None, "no", "no", None]}
    )
    cases, frame = run(ASIA, rows, ["lung", "bronc"], candidates=[])
    assert frame.correct.tolist() == ["no", "yes", "yes", "yes", "yes", "yes"]
    assert cases.judgement.commonest == ({"lung": "no", "bronc": "no"}, 5 / 6)
    assert {name: len(node.known) for name, node in cases.judgement.nodes.items()} == {"lung": 4, "bronc": 3}
    assert cases.judgement.nodes["lung"].threshold is None
    assert "It does no better than guessing." in cases.tally.lines()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("known", [["no"], ["yes"], ["no", "no", "no"]])
def test_one_class_only_is_said_to_prove_nothing(known):
    cases, _ = run(ASIA, pd.DataFrame({"xray": "no", "lung": known}), "lung")
    said = " ".join(cases.tally.lines())
    assert "Every case has the same known answer" in said and "needs known answers of both states" in said
    assert not re.search(r"\bnan\b", said)
    assert np.sum([int(each.text) for each in mi.case_plot(cases, "confusion").layout.annotations]) == len(known)


def test_a_table_without_known_answers_is_not_judged():
    cases, _ = run(ASIA, pd.DataFrame({"xray": ["no"], "lung": [None]}), "lung")
    assert cases.judgement is None and cases.tally.lines()[0].startswith("In 1 of 1 case")
    with pytest.raises(mi.MapindError, match="needs known answers"):
        mi.case_plot(cases, "confusion")


def test_a_continuous_answer_is_held_against_the_median():
    cases, frame = run(RIVER, mi.sample(RIVER, 40, ["probe", "water"]), "water", candidates=[])
    known, node = frame.water_known.astype(float), cases.judgement.nodes["water"]
    misses = abs(known - frame.water)
    interval = stats.ttest_1samp(misses, 0).confidence_interval()
    assert cases.judgement.overall == (pytest.approx(misses.mean()), 40, pytest.approx(tuple(interval)))
    assert node.baseline == pytest.approx(abs(known - known.median()).mean())
    assert node.covered.hits == (misses <= 2 * frame.water_sd).sum()
    assert f"by {misses.mean():.3g} °C on average in 40 cases, against {node.baseline:.3g} °C" in cases.tally.lines()[0]
    assert list(mi.case_plot(cases, "known").data[1].y) == known.tolist()
