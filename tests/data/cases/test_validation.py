"""A network that was learned from a table is cross-validated, or says that the rows may be its own."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.network.edits.structure import remove_arc

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

# The answer is a coin's, and it has 81 combinations of parents, so a fitted network can only learn its rows by heart.
PARENTS = list("abcd")
_DICE = [mi.DiscreteNode(name, list("xyz"), [], [1 / 3] * 3) for name in PARENTS]
DRAWN = mi.Network([*_DICE, mi.DiscreteNode("h", ["yes", "no"], PARENTS, np.full((3, 3, 3, 3, 2), 0.5))])
ROWS = mi.sample(DRAWN, 120, seed=1)
POSSIBLY = "possibly on training rows"


@pytest.fixture(scope="module")
def fitted():
    return mi.fit(DRAWN, ROWS)


def test_each_row_is_answered_from_the_counts_of_the_other_folds(fitted):
    cases = mi.run_cases(fitted, ROWS, "h", jobs=1)
    frame = cases.to_frame()
    for i, row in frame.iterrows():
        alike = frame[(frame[PARENTS] == row[PARENTS]).all(axis=1) & (frame.fold != row.fold)]
        assert row["P(h=yes)"] == pytest.approx(((alike.h_known == "yes").sum() + 1) / (len(alike) + 2))
        assert cases.explanation(i).probability == row.probability
    assert frame.equals(mi.run_cases(fitted, ROWS, "h", jobs=2).to_frame())
    by_heart = mi.run_cases(fitted, ROWS, "h", cross_validate=False, jobs=1)
    assert cases.judgement.overall.value < 0.62 and by_heart.judgement.overall.value > 0.72


@pytest.mark.parametrize(
    ("change", "tag", "why"),
    [
        ({}, "cross-validated", "the procedure on this table"),
        ({"table": ROWS.iloc[:0:-1, ::-1]}, "cross-validated", "the procedure on this table"),
        ({"cross_validate": False}, POSSIBLY, "may well do worse"),
        ({"network": lambda network: remove_arc(network, "a", "h")}, POSSIBLY, "edited since"),
        ({"table": ROWS.drop(columns="a")}, POSSIBLY, "no values for"),
        ({"network": lambda _: mi.fit(mi.learn(ROWS), ROWS)}, "partly cross-validated", "had already come from"),
    ],
)
def test_every_figure_says_what_it_rests_on(fitted, change, tag, why):
    arguments = {"table": ROWS, "hypothesis": "h", "hidden": "b", "jobs": 1, **change}
    cases = mi.run_cases(arguments.pop("network", lambda same: same)(fitted), **arguments)
    lines = cases.tally.lines()
    assert f"({tag})" in lines[0] and f"({tag})" in repr(cases) and why in " ".join(lines)
    assert all(f"({tag})" in line for line in lines if "ccuracy" in line or "area under" in line)
    assert set(cases.to_frame().basis) == {tag}
    for kind in ("confusion", "calibration", "roc", "strength"):
        assert mi.case_plot(cases, kind).layout.annotations[-1].text == tag.capitalize()


def test_new_cases_are_answered_by_the_network_itself(fitted):
    rows = mi.sample(DRAWN, 30, seed=2)
    cases = mi.run_cases(fitted, rows, "h", jobs=1, new_cases=True)
    assert cases.explanation(0).network is fitted and not {"basis", "fold"} & set(cases.to_frame())
    assert "You have said that these cases are new" in " ".join(cases.tally.lines())


def test_a_few_labelled_cases_are_never_answered_by_networks_learned_from_those_few(fitted):
    cases = mi.run_cases(fitted, mi.sample(DRAWN, 30, seed=2), "h", jobs=1)
    assert cases.explanation(0).network is fitted and set(cases.to_frame().basis) == {POSSIBLY}


def test_a_row_without_a_known_answer_is_answered_by_the_network_itself(fitted):
    cases = mi.run_cases(fitted, ROWS.assign(h=ROWS.h.mask(ROWS.index < 5)), "h", jobs=1)
    assert [cases.explanation(i).network is fitted for i in range(7)] == [True] * 5 + [False] * 2
    assert cases.to_frame().fold.isna().sum() == 5
    assert "basis" not in mi.run_cases(fitted, ROWS.assign(h=None), "h", jobs=1).to_frame()


def test_noise_does_not_score_well_once_a_row_is_removed(fitted):
    assert mi.run_cases(fitted, ROWS[1:], "h", max_size=1, jobs=1).judgement.overall.value < 0.62


def test_repeated_visits_do_not_make_noise_score_well():
    visits = pd.concat([ROWS.assign(patient=range(120))] * 3)
    network = mi.fit(DRAWN, visits)
    apart, together = (mi.run_cases(network, rows, "h", jobs=1) for rows in (visits[[*PARENTS, "h"]], visits))
    assert together.judgement.overall.value < 0.62 and apart.judgement.overall.value > 0.7
    assert "Rows with the same “patient” share a fold." in " ".join(together.tally.lines())


def test_each_fold_reads_a_number_by_its_own_cut_points():
    rows = mi.sample(mi.example("pump"), 60)
    network = mi.learn(rows, numeric="bins")
    cases = mi.run_cases(network, rows, "fault", hidden="flow", max_size=1, jobs=1)
    assert cases.judgement.overall.cases == 60 and "made inside each fold." in " ".join(cases.tally.lines())
    for i, row in rows.iterrows():
        own = cases.explanation(i).network
        findings = row.drop(["fault", "flow"]).to_dict()
        assert cases.results[i].answer.probability == pytest.approx(mi.explain(own, findings, "fault").probability)
        assert (
            mi.explain(network, cases.evidence(i), "fault").evidence == mi.explain(network, findings, "fault").evidence
        )


@pytest.mark.parametrize("credit", [None, "", "By us"])
@pytest.mark.parametrize("suffix", [".bif", ".net", ".xdsl", ".json", "pgmpy"])
def test_an_exported_network_still_says_that_it_was_learned(suffix, credit, tmp_path):
    rows, hypothesis = ROWS[:12], "h"
    if suffix == ".json":  # That format holds only Gaussian networks.
        rows = pd.DataFrame(np.random.default_rng(0).normal(size=(12, 2)), columns=["a", "h"])
    network = mi.learn(rows, numeric="gaussian")
    network = network if credit is None else network.replaced(credit=credit)
    for _ in range(2):
        if suffix == "pgmpy":
            network = mi.from_pgmpy(mi.to_pgmpy(network))
        else:
            mi.save(network, tmp_path / f"exported{suffix}")
            network = mi.load(tmp_path / f"exported{suffix}")
    assert network.credit == f"Learned from the table (12 rows). {credit or ''}".strip() and network.origin.search
    said = " ".join(mi.run_cases(network, rows, hypothesis, jobs=1).tally.lines())
    assert f"({POSSIBLY})" in said and "does not hold the options" in said


def test_a_table_too_small_for_folds_says_that_its_rows_may_be_training_rows():
    row = pd.DataFrame({"a": ["x"], "b": "x", "c": "x", "d": "x", "h": "no"})
    said = " ".join(mi.run_cases(mi.fit(DRAWN, row), row, "h").tally.lines())
    assert f"({POSSIBLY})" in said and "at least two rows" in said


def test_the_page_of_the_docs_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, names = (Path(__file__).parents[3] / "docs" / "judging.md").read_text("utf-8"), {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert {"could_change", "did_change", "bronc_after", "correct_after", "basis"} <= set(names["cases"].to_frame())
