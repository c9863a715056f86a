"""A network that was learned from a table is judged on rows that it has not seen, or says that it was not."""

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
        ({}, "cross-validated", "without that row"),
        ({"table": ROWS.iloc[::-1, ::-1]}, "cross-validated", "without that row"),
        ({"cross_validate": False}, "on training rows", "may well do worse"),
        ({"network": lambda network: remove_arc(network, "a", "h")}, "on training rows", "edited since"),
        ({"table": ROWS.drop(columns="a")}, "on training rows", "seem to be training rows"),
        ({"network": lambda _: mi.fit(mi.learn(ROWS), ROWS)}, "partly cross-validated", "these training rows"),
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


def test_another_table_is_answered_by_the_network_itself(fitted):
    rows = mi.sample(DRAWN, 30, seed=2)
    cases = mi.run_cases(fitted, rows, "h", jobs=1)
    assert cases.explanation(0).network is fitted and not {"basis", "fold"} & set(cases.to_frame())
    assert "fair if they share no rows" in " ".join(cases.tally.lines())


def test_a_table_too_small_for_folds_says_that_its_rows_are_training_rows():
    row = pd.DataFrame({"a": ["x"], "b": "x", "c": "x", "d": "x", "h": "no"})
    said = " ".join(mi.run_cases(mi.fit(DRAWN, row), row, "h").tally.lines())
    assert "(on training rows)" in said and "at least two rows" in said


def test_the_page_of_the_docs_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, names = (Path(__file__).parents[3] / "docs" / "judging.md").read_text("utf-8"), {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert {"could_change", "did_change", "bronc_after", "correct_after", "basis"} <= set(names["cases"].to_frame())
