"""A learned network can be learned again without some rows of a table, and never forgets that it was learned."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.data.learning.folds import folding
from mapind_core.network.edits import structure
from mapind_core.network.edits.numbers import with_rows
from mapind_core.present.network.layout import laid_out

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ASIA, PUMP = mi.example("asia"), mi.example("pump")
ROWS = mi.sample(PUMP, 120, gaps=0.05)
OPTIONS = {"max_parents": 2, "seed": 3, "forbidden": [("fault", "flow")], "smoothing": 0.5}


@pytest.fixture(scope="module")
def learned():
    return mi.learn(ROWS, numeric="gaussian", **OPTIONS)


def validation(network, table, count=3, fixed=()):
    return finish(folding(network, mi.read_table(table, network), fixed, count))


def test_the_saved_file_has_every_option_and_nothing_of_the_rows(tmp_path):
    reading = {"kinds": {"load": "states"}, "cuts": {"flow": [40]}, "missing": {"flow": ["-9"]}, "lenient": True}
    network = mi.learn(ROWS, numeric="bins", bins=4, tiers=[["load"], ["fault"]], **reading, **OPTIONS)
    network = network.with_origin(replace(network.origin, confidence=((("load", "flow"), 0.25),)))
    mi.save_workspace(mi.Workspace(laid_out(network)), tmp_path / "saved.json")
    assert mi.load(tmp_path / "saved.json").origin == network.origin
    assert "flow" not in network.origin.binned and network.origin.binned
    others = mi.fit(PUMP, ROWS).origin, mi.fit(PUMP, mi.sample(PUMP, 120, seed=8)).origin
    assert replace(others[0], checksum="") == replace(others[1], checksum="")


def test_an_edit_ends_cross_validation_until_the_numbers_are_fitted_again(learned):
    for edited in (
        structure.remove_arc(learned, *learned.arcs[0]),
        structure.remove_node(learned, "flow"),
        structure.rename_node(learned, "flow", "rate"),
        with_rows(learned, "load", {0: np.eye(learned.sizes["load"])[0]}),
    ):
        with pytest.raises(mi.MapindError, match="edited since"):
            validation(edited, ROWS)
        assert mi.fit(edited, ROWS).origin.earlier == ("the table",)


def test_a_later_fit_remembers_only_the_tables_that_still_matter(learned):
    later = mi.sample(PUMP, 90, seed=5)
    assert mi.fit(learned, later).origin.earlier
    assert mi.fit(mi.fit(PUMP, ROWS), later[["load"]]).origin.earlier
    assert not mi.fit(mi.fit(PUMP, ROWS), later).origin.earlier
    assert not mi.learn(later, learned).origin.earlier


@pytest.mark.parametrize(
    "procedure",
    [
        lambda rows: mi.learn(rows, numeric="gaussian", **OPTIONS),
        lambda rows: mi.learn(rows, **OPTIONS),
        lambda rows: mi.learn(rows, target="fault"),
        lambda rows: mi.learn(rows, numeric="bins", bins=4, cuts={"flow": [40]}, **OPTIONS),
        lambda rows: mi.fit(PUMP, rows),
    ],
)
def test_each_fold_is_what_the_same_call_gives_without_its_rows(procedure):
    folds = validation(procedure(ROWS), ROWS).folds
    assert sorted(row for fold in folds for row in fold.rows) == list(range(2, 122))
    for fold in folds:
        assert len(fold.rows) == 40
        assert fold.network.checksum == procedure(ROWS.drop([row - 2 for row in fold.rows])).checksum


def test_a_node_that_the_question_names_keeps_its_cut_points():
    network = mi.learn(ROWS, numeric="bins")
    found = validation(network, ROWS, fixed=["flow"])
    assert all(fold.network["flow"].edges == network["flow"].edges for fold in found.folds)
    assert any(fold.network[name].edges != network[name].edges for fold in found.folds for name in found.cut_again)


def test_the_folds_do_not_depend_on_the_order_of_the_rows():
    rows = mi.sample(ASIA, 30, ["smoke", "bronc"], gaps=0.4)
    network = mi.fit(ASIA, rows)
    first, second = validation(network, rows, 10), validation(network, rows.sort_values("bronc"), 10)
    for one, other in zip(first.folds, second.folds, strict=True):
        assert one.network["bronc"].table == pytest.approx(other.network["bronc"].table)


@pytest.mark.parametrize(
    ("heading", "cells", "grouped"),
    [
        ("patient_id", np.arange(120) // 20, True),
        ("Subject", np.arange(120) // 4, True),
        ("ID", [f"K/{number // 3}" if number % 10 else "" for number in range(120)], True),
        ("name", [f"Ann {number // 2}" for number in range(120)], True),
        ("id", np.arange(120), False),
        ("student", ["yes", "no"] * 60, False),
        ("height", np.arange(120) // 2, False),
    ],
)
def test_rows_with_the_same_identifier_share_a_fold(heading, cells, grouped):
    rows = ROWS.assign(visit_id=np.arange(120), **{heading: cells})
    found = validation(mi.fit(PUMP, rows), rows)
    fold_of = pd.Series({row - 2: place for place, fold in enumerate(found.folds) for row in fold.rows})
    shared = fold_of.groupby(rows[heading].replace("", None)).nunique().max() == 1
    assert found.identifier == (heading if grouped else "") and (shared or not grouped)
    assert fold_of.value_counts().min() >= 30


def cases_learned_from(fold):
    return fold.network["smoke"].counts.sum() - 2  # The smoothing adds one for each state.


def test_the_cases_of_a_table_of_counts_are_dealt_among_the_folds():
    counts = pd.DataFrame({"smoke": ["yes", "yes", "no", "no"], "bronc": ["yes", "no"] * 2, "n": [900, 100, 200, 800]})
    found = validation(mi.fit(ASIA, counts, weights="n"), counts, 4)
    assert found.dealt and sum(map(cases_learned_from, found.folds)) == pytest.approx(3 * 2000)
    for fold in found.folds:  # Were a row held out whole, one of these would be near 0 or 1.
        assert fold.network["bronc"].table[:, 0] == pytest.approx([0.9, 0.2], abs=0.03)


@pytest.mark.parametrize("more", [{"n": np.arange(40) + 0.5}, {"n": np.arange(40), "patient_id": np.arange(40) // 2}])
def test_a_row_with_a_fraction_or_an_identifier_is_held_out_whole(more):
    rows = mi.sample(ASIA, 40, ["smoke", "bronc"]).assign(**more)
    for fold in validation(mi.fit(ASIA, rows, weights="n"), rows).folds:
        assert cases_learned_from(fold) == pytest.approx(rows.n.drop([row - 2 for row in fold.rows]).sum())


def test_cut_points_are_made_again_in_a_table_of_counts():
    rows = ROWS.assign(NumCases=np.arange(120) % 4)
    found = validation(mi.learn(rows), rows)
    assert found.dealt and "flow" in found.cut_again


NOISE = pd.DataFrame(np.random.default_rng(0).choice(["a", "b"], (40, 7)), columns=[*"rstuvx", "y"])


@pytest.mark.parametrize("heading", ["id", "animal_id", "MRN", "patient_id"])
def test_rows_that_repeat_an_identifier_share_a_fold_whatever_its_heading(heading):
    rows = pd.concat([NOISE.assign(**{heading: range(1, 41)})] * 4, ignore_index=True)
    network = mi.learn(rows)
    found = validation(network, rows)
    assert found.identifier == heading and (heading in network) == (heading == "animal_id")
    assert all(len({(row - 2) % 40 for row in fold.rows}) * 4 == len(fold.rows) for fold in found.folds)


def test_a_surveys_whole_weights_are_not_dealt_as_separate_cases():
    rows = pd.concat([NOISE] * 2, ignore_index=True).assign(w=np.arange(20, 100))
    network = mi.learn(rows, weights="w")
    assert not validation(network, rows).dealt


def test_a_network_whose_reading_is_cleared_is_still_known_to_be_learned():
    cases = mi.run_cases(mi.learn(NOISE).with_origin(None), NOISE, "y", jobs=1)
    assert set(cases.to_frame().basis) == {"possibly on training rows"}


def test_a_column_that_looks_like_counts_is_pointed_out():
    with pytest.warns(UserWarning, match="If 'Freq' says how many cases"):
        mi.learn(NOISE.assign(Freq=np.arange(40) % 12))
