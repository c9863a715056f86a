"""What a user can say of a table: its codes for a missing value, and where its header is."""

import pandas as pd
import pytest

import mapind_core as mi

NETWORK = mi.Network(
    [
        mi.DiscreteNode("h", "ab", [], [0.6, 0.4]),
        mi.DiscreteNode("grade", ["0", "1", "9"], [], [0.5, 0.3, 0.2]),
        mi.ContinuousNode("x", [], [], 0, [], 1),
    ]
)


@pytest.fixture
def written(tmp_path):
    def write(text):
        (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return path

    return write


def evidence(table):
    cases = mi.run_cases(NETWORK, table, "h", max_size=1)
    return [cases.evidence(i) for i in range(len(cases))]


@pytest.mark.parametrize("cell", ["-9", "-9.0", '"-9,00"', " −9 ", "-09", "REFUSED "])
@pytest.mark.parametrize("code", ["-9", -9, -9.0])
def test_a_code_is_matched_however_it_is_written(written, cell, code):
    table = mi.read_table(written(f"grade,x\n{cell},-90\n1,{cell}\n"), missing=[code, "refused"])
    assert evidence(table) == [{"x": -90}, {"grade": "1"}]


def test_a_code_can_be_one_columns_and_the_output_keeps_it(written):
    table = mi.read_table(written("grade,x\n0,0\n9,9\n"), NETWORK, missing={"X": 0, "grade": ["9"]})
    assert evidence(table) == [{"grade": "0"}, {"x": 9}]
    assert mi.run_cases(NETWORK, table, "h").to_frame()["x"].tolist() == ["0", "9"]


def test_one_code_is_not_taken_apart_and_three_decimals_are_no_thousands():
    table = mi.read_table(pd.DataFrame({"x": ["9999", "9", "9.999", "0.5"]}), missing="9999")
    assert evidence(table) == [{}, {"x": 9}, {"x": 9.999}, {"x": 0.5}]


@pytest.mark.parametrize(
    ("header", "headings", "rows"),
    [
        (1, ("id", "1990", ""), [2, 3, 4]),
        (" 2 ", ("", "mg", "kg"), [3, 4]),
        ((1, 2), ("id", "1990", "kg"), [3, 4]),
        ("1 to 3", ("id", "1990", "kg"), [4]),
        ("None", ("column 1", "column 2", "column 3"), [1, 2, 3, 4]),
    ],
)
@pytest.mark.parametrize("kind", ["csv", "semicolons", "xlsx"])
def test_the_header_is_where_the_user_says(written, tmp_path, kind, header, headings, rows):
    text = "id,1990,\n,mg,kg\n7,1,2\n8,3,4\n"
    path = written(text.replace(",", ";") if kind == "semicolons" else text)
    if kind == "xlsx":
        pd.read_csv(path, header=None).to_excel(path := tmp_path / "table.xlsx", header=False, index=False)
    table = mi.read_table(path, header=header)
    assert table.columns == headings and [number for number, _ in table.rows()] == rows


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"header": 0}, "counted from 1"),
        ({"header": "3-1"}, "first and last"),
        ({"header": 9}, "Row 9 is empty"),
        ({"header": 2}, "no rows below"),
        ({"missing": [None]}, "must list codes"),
        ({"missing": {"grad": "9"}}, "Did you mean 'grade'"),
    ],
)
def test_a_wrong_option_is_named(written, options, words):
    with pytest.raises(mi.MapindError, match=words):
        mi.read_table(written("grade,x\n0,1\n"), **options)
