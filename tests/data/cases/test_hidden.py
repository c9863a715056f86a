"""Who needed the test, against brute force."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from pgmpy.inference import VariableElimination

import mapind_core as mi
from mapind_core.cli import main

ASIA = mi.example("asia")
TESTS = ["xray", "dysp"]
ROWS = mi.sample(ASIA, 400, ["smoke", "asia", "bronc", *TESTS, "lung"], gaps=0.15, seed=2).drop_duplicates()


@pytest.mark.parametrize(("stake", "options"), [(1, {}), (9, {"max_size": 1}), (4, {"candidates": []})])
def test_could_and_did_against_every_outcome(stake, options):
    engine = VariableElimination(mi.to_pgmpy(ASIA))
    rows = ROWS.head(40).reset_index(drop=True)
    cases = mi.run_cases(ASIA, rows, "lung", hidden=TESTS, stakes={"lung": {"yes": stake}}, jobs=1, **options)
    frame = cases.to_frame()

    def answer(evidence):
        return ["yes", "no"][np.argmax(engine.query(["lung"], evidence).values * [stake, 1])]

    for i, row in rows.iterrows():
        seen, results = row[["smoke", "asia", "bronc"]].dropna().to_dict(), row[TESTS].dropna().to_dict()
        ours, before = frame.loc[i], answer(seen)
        outcomes = (dict(zip(TESTS, states, strict=True)) for states in product(["yes", "no"], repeat=2))
        could = any(answer(seen | outcome) != before for outcome in outcomes)
        after = answer(seen | results) if results else None
        assert cases.evidence(i) == seen and ours.lung == before
        assert ours.could_change == ("yes" if could else "no") and not (could and ours.verdict == "stable")
        assert ours.did_change == ("" if after is None else "no" if after == before else "yes")
        assert ours.lung_after == after or (after is None and pd.isna(ours.lung_after))
    could, did = (frame.could_change == "yes").sum(), (frame.did_change == "yes").sum()
    assert 0 < did < could
    assert any(line.endswith(f"in {could} of 40 cases, and did in {did}.") for line in cases.tally.lines())
    mended, spoilt = (
        ((frame.correct == a) & (frame.correct_after == b)).sum() for a, b in [("no", "yes"), ("yes", "no")]
    )
    assert (cases.tally.needs.risen, cases.tally.needs.fallen) == (mended, spoilt)


def test_hiding_a_column_is_emptying_it_here_and_in_other_processes():
    emptied = mi.run_cases(ASIA, ROWS.assign(xray=None), "lung", jobs=1).to_frame().drop(columns="xray")
    here, spread = (mi.run_cases(ASIA, ROWS, "lung", hidden="Abnormal X-ray", jobs=n).to_frame() for n in (1, 2))
    assert here.equals(spread) and here[emptied.columns].equals(emptied)


def test_a_bad_result_leaves_the_answer_without_it():
    rows = pd.DataFrame({"tub": ["yes", "no", "no"], "either": ["no", "yse", "yes"]})
    frame = mi.run_cases(ASIA, rows, "lung", hidden=["either"]).to_frame()
    assert frame.lung.tolist() == ["no"] * 3 and frame.did_change.tolist() == ["", "", "yes"]
    assert "cannot all be true" in frame.error[0] and "'yse'" in frame.error[1] and not frame.error[2]


@pytest.mark.parametrize(
    ("hidden", "refusal"),
    [
        ("xrey", "no column 'xrey' to hide. Did you mean 'xray'"),
        ("tub", "no column 'tub' to hide"),
        ("lung", "is a hypothesis node"),
        ("ward", "is no node's"),
        (3, "no column '3'"),
    ],
)
def test_only_a_test_can_be_hidden(hidden, refusal):
    with pytest.raises(mi.MapindError, match=refusal):
        mi.run_cases(ASIA, ROWS.assign(ward="B"), "lung", hidden=hidden)


def test_a_continuous_answer_changes_by_moving_more_than_epsilon():
    river = mi.example("river")
    rows = mi.sample(river, 30, ["air", "oxygen"])
    frame = mi.run_cases(river, rows, "water", hidden="oxygen", epsilon=0.5, jobs=1).to_frame()
    after = [mi.explain(river, dict(row), "water").assignment["water"] for _, row in rows.iterrows()]
    assert frame.water_after.tolist() == pytest.approx(after)
    assert (frame.did_change == "yes").equals(abs(frame.water - after) > 0.5) and frame.did_change.nunique() == 2
    wide = mi.run_cases(river, rows, "water", hidden="oxygen", epsilon=50, jobs=1).to_frame()
    assert set(frame.could_change) == {"yes"} and set(wide.could_change) == {"unlikely"}


def test_the_command_takes_hidden_columns_and_missing_codes(tmp_path, capsys):
    coded = ROWS.rename(columns={"xray": "film"}).fillna({"smoke": "refused"}).fillna("-9")
    coded.to_csv(tmp_path / "in.csv", index=False, sep=";")
    options = "-H lung --column film=xray --hidden film dysp --missing -9 --missing smoke=refused --jobs 1"
    main(["cases", "asia", str(tmp_path / "in.csv"), *options.split(), "--output", str(tmp_path / "out.csv")])
    clean = mi.run_cases(ASIA, ROWS, "lung", hidden=TESTS, jobs=1)
    clean.save(tmp_path / "clean.csv")
    ours, theirs = (pd.read_csv(tmp_path / name).iloc[:, 6:] for name in ("out.csv", "clean.csv"))
    assert ours.equals(theirs) and capsys.readouterr().out.splitlines()[:-1] == clean.tally.lines()
