"""Tables with counts, with limits, with intervals for states, and in Netica's form."""

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.data.tables.cells import Reader
from mapind_core.data.tables.matching import read_table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def counted(heading="NumCases", counts=(70, 10, 5, 15)):
    return pd.DataFrame({"flu": ["no", "no", "yes", "yes"], "cough": ["no", "yes", "no", "yes"], heading: counts})


@pytest.mark.parametrize(("heading", "weights"), [("NumCases", None), ("numcases", None), ("n", "N")])
def test_a_column_of_counts_weighs_the_rows_and_is_no_node(heading, weights):
    data = mi.understand(counted(heading), weights=weights)
    assert list(data.used) == ["flu", "cough"] and data.weights.tolist() == [70, 10, 5, 15]
    cases = mi.run_cases(mi.learn(counted()), counted(heading), "flu", weights=weights, cross_validate=False)
    assert [case.weight for case in cases.results] == [70, 10, 5, 15]
    written_out = counted().loc[counted().index.repeat([70, 10, 5, 15]), ["flu", "cough"]]
    assert mi.marginals(mi.learn(counted(heading), weights=weights))["flu"] == pytest.approx(
        mi.marginals(mi.learn(written_out))["flu"]
    )


def test_neticas_heading_can_be_overruled():
    data = mi.understand(counted(), weights="")
    assert data.weights is None and "NumCases" in data.used


@pytest.mark.parametrize(
    ("count", "reason"), [(-1, "negative"), (None, "missing"), ("NA", "missing"), ("few", "not a number")]
)
def test_a_bad_count_is_refused_with_its_row(count, reason):
    table = counted(counts=[70, count, 5, 15])
    with pytest.raises(mi.MapindError, match=f"Row 3, .*'NumCases'.*{reason}"):
        mi.learn(table, lenient=True)
    with pytest.raises(mi.MapindError, match=f"Row 3, .*'NumCases'.*{reason}"):
        mi.run_cases(mi.learn(counted()), table, "flu")


def assay(below="<5", above=">100"):
    values = np.random.default_rng(1).lognormal(2, 1.5, 300).round(1)
    cells = [below if value < 5 else above if value > 100 else str(value) for value in values]
    return values, pd.DataFrame({"crp": cells, "ill": np.where(values > 12, "yes", "no")})


@pytest.mark.parametrize("signs", [("<5", ">100"), ("≤5", "≥ 100"), ("<= 5,0", ">=100")])
@pytest.mark.parametrize("options", [{"cuts": {"crp": [5, 20]}}, {"numeric": "gaussian"}, {"bins": 20}])
def test_a_limit_falls_in_the_bin_of_its_true_value(signs, options):
    values, table = assay(*signs)
    column = mi.understand(table, **options).used["crp"]
    assert column.values.tolist() == np.searchsorted(column.cuts, values, side="right").tolist()
    again = mi.understand(table, mi.learn(table, **options)).used["crp"]
    assert again.values.tolist() == column.values.tolist()


def test_a_limit_that_spans_bins_is_never_put_in_one():
    _, table = assay()
    with pytest.raises(mi.MapindError, match="'<5' could lie on either side of the cut point 3"):
        mi.learn(table, cuts={"crp": [3, 20]})
    reader = Reader(mi.learn(table, cuts={"crp": [5, 20]}), "crp")
    assert [reader.cell(text) for text in ("<2", "<20", ">20")] == ["<5", ("<5", "5 to 20"), ">=20"]
    with pytest.raises(mi.MapindError, match="ends inside a state"):
        reader.cell("<10")


@pytest.mark.parametrize("right", [True, False])
def test_pandas_intervals_are_in_order_and_take_numbers_as_pandas_does(right, tmp_path):
    edges, ages = [-np.inf, -5, 2, 10, 100], np.random.default_rng(0).integers(-9, 30, 200)
    bands = pd.cut(ages, edges, right=right)
    network = mi.learn(pd.DataFrame({"age": bands.astype(str), "old": ages > 10}))
    assert network["age"].states == tuple(map(str, bands.categories))
    mi.save(network, tmp_path / "ages.xdsl")
    exported = mi.load(tmp_path / "ages.xdsl")
    for age in (-7, -5, 2, 2.5, 10, 11):
        band = str(pd.cut([age], edges, right=right)[0])
        assert Reader(network, "age").cell(str(age)) == band
        assert mi.explain(network, {"age": age}, "old").evidence == {"age": band}
        assert exported.state_title("age", exported["age"].state_at(age)) == band


def test_ordered_categories_and_bands_keep_their_order():
    grades, bands = ["low", "medium", "high"], ["<5", "5-9", "10-64", "65+"]
    table = pd.DataFrame({"grade": pd.Categorical(grades[::-1] * 4, grades, ordered=True), "age": bands[::-1] * 3})
    assert [list(column.states) for column in mi.understand(table).columns] == [grades, bands]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "IDnum   flu  cough\n 1  yes  *\n 7  no   no \n"),
        ("a.cas", "IDnum flu\t\tcough\r\n1\tyes * // unsure\r\n/* 2 no no\r\n3 no no */\r\n7 no no\r\n"),
        ("a.txt", "// ~->[CASE-1]->~\n// By A, B; and C\n\nIDnum flu cough\n1 yes *\n// next\n7 no no\n"),
        ("a.cas", "// ~->[CASE-1]->~\nIDnum, flu, cough\n1, yes, *\n7, no, no\n"),
    ],
)
def test_neticas_case_files(tmp_path, name, text):
    (path := tmp_path / name).write_bytes(text.encode())
    table = read_table(path)
    assert table.headings == ("IDnum", "flu", "cough")
    assert [cells for _, cells in table.rows()] == [["1", "yes", "*"], ["7", "no", "no"]]


def test_spaces_inside_cells_part_nothing(tmp_path):
    (path := tmp_path / "a.txt").write_text("blood pressure\tsex\nvery high\tf\nvery low\tm\n")
    assert read_table(path).headings == ("blood pressure", "sex")
