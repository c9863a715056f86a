"""A learned network knows its table again, and can be learned again without some of its rows."""

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.data.learning.folds import folding, relating
from mapind_core.network.edits import structure
from mapind_core.network.edits.numbers import with_rows
from mapind_core.present.network.layout import laid_out

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ASIA, PUMP = mi.example("asia"), mi.example("pump")
ROWS = mi.sample(PUMP, 120, gaps=0.05)


@pytest.fixture(scope="module")
def learned():
    return mi.learn(ROWS, max_parents=2, seed=3, forbidden=[("fault", "flow")], smoothing=0.5)


def relation(network, table, **options):
    return finish(relating(network, mi.read_table(table, network, **options)))


def folds(network, table, *arguments):
    return finish(folding(network, mi.read_table(table, network), *arguments))


def test_a_table_is_known_again_however_it_is_saved(learned, tmp_path):
    mi.save_workspace(mi.Workspace(laid_out(learned)), tmp_path / "saved.json")
    opened = mi.load(tmp_path / "saved.json")
    assert opened.origin == learned.origin and repr(float(ROWS["flow"].max())) not in repr(opened.origin)
    shuffled = ROWS.sort_values("flow").iloc[:, ::-1].assign(remark="seen")
    shuffled.to_csv(tmp_path / "again.csv", sep=";", decimal=",", float_format="%.4f", na_rep="-9", index=False)
    assert relation(opened, tmp_path / "again.csv", missing=[-9]) == "repeatable"


def test_spellings_that_learning_joined_are_read_again():
    rows = pd.DataFrame({"pain": ["Mild", "mild.", "None", "Mild"] * 5, "grade": ["1", "2.0", "2", "NA"] * 5})
    assert relation(mi.learn(rows), rows) == "repeatable"


def test_other_tables_are_told_apart(learned):
    assert relation(PUMP, ROWS) == "unlearned"
    assert {relation(learned, mi.sample(PUMP, 120, gaps=0.05, seed=seed)) for seed in range(1, 20)} == {"other"}
    assert relation(learned, ROWS.drop(columns="flow")) == "training"
    assert relation(learned, ROWS.assign(flow=ROWS["flow"].mask(ROWS.index < 3, 1.0))) == "training"
    assert relation(learned, ROWS.assign(flow=ROWS["flow"].to_numpy()[::-1])) == "training"


def test_an_edit_ends_cross_validation_until_the_numbers_are_fitted_again(learned):
    for edited in (
        structure.remove_arc(learned, *learned.arcs[0]),
        structure.remove_node(learned, "flow"),
        structure.rename_node(learned, "flow", "rate"),
        with_rows(learned, "load", {0: np.eye(learned.sizes["load"])[0]}),
    ):
        assert relation(edited, ROWS) == "edited"
        with pytest.raises(mi.MapindError, match="as it was learned"):
            folds(edited, ROWS)
        assert relation(mi.fit(edited, ROWS), ROWS) == "partly repeatable"


def test_a_later_fit_remembers_only_the_tables_that_still_matter(learned):
    later = mi.sample(PUMP, 90, seed=5)
    assert relation(mi.fit(learned, later), ROWS) == "training"
    assert relation(mi.fit(mi.fit(PUMP, ROWS), later[["load"]]), ROWS) == "training"
    assert relation(mi.fit(mi.fit(PUMP, ROWS), later), ROWS) == "other"
    assert relation(mi.learn(later, learned), ROWS) == "other"


def test_each_fold_is_what_the_same_call_gives_without_its_rows(learned):
    options = {"max_parents": 2, "seed": 3, "forbidden": [("fault", "flow")], "smoothing": 0.5}
    for network, again in [
        (learned, lambda rows: mi.learn(rows, learned, **options)),
        (mi.fit(PUMP, ROWS), lambda rows: mi.fit(PUMP, rows)),
    ]:
        found = folds(network, ROWS, 3)
        assert sorted(row for fold in found for row in fold.rows) == list(range(2, 122))
        for fold in found:
            assert len(fold.rows) == 40
            assert fold.network.checksum == again(ROWS.drop([row - 2 for row in fold.rows])).checksum


def test_the_folds_do_not_depend_on_the_order_of_the_rows_and_leave_none_out():
    rows = mi.sample(ASIA, 30, ["smoke", "bronc"], gaps=0.4)
    network = mi.fit(ASIA, rows)
    first, second = folds(network, rows), folds(network, rows.sort_values("bronc"))
    assert rows.isna().all(axis=1).any() and sum(len(fold.rows) for fold in first) == 30
    for one, other in zip(first, second, strict=True):
        assert one.network["bronc"].table == pytest.approx(other.network["bronc"].table)
    assert [fold.rows for fold in folds(network, rows, 10, 1)] != [fold.rows for fold in first]
