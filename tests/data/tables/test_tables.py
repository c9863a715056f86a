"""Reading and writing tables. A file as people save it gives the clean one's values, or a message."""

import gzip
import io
import re
import subprocess
import sys
import unicodedata
import warnings
import zipfile

import openpyxl
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.base.errors import TooLarge
from mapind_core.data.learning.understanding import understanding
from mapind_core.data.tables.cells import Reader
from mapind_core.data.tables.table import reading
from mapind_core.data.tables.table_output import save_rows

NETWORK = mi.Network(
    [
        mi.DiscreteNode("état", ["None", "NA", "01", "TRUE"], [], [0.25] * 4, label="The state"),
        mi.ContinuousNode("x", [], [], 0, [], 1),
        mi.DiscreteNode("h", ["a", "b"], [], [0.6, 0.4]),
    ]
)
CLEAN = "état,x\nNone,1.5\nNA,-1234.25\n01,1.234\nTRUE,\n"
EXPECTED = [{"état": "None", "x": 1.5}, {"état": "NA", "x": -1234.25}, {"état": "01", "x": 1.234}, {"état": "TRUE"}]
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def workbook(*sheets, merge=None, calculated=False):
    book = openpyxl.Workbook()
    book.calculation.fullCalcOnLoad = not calculated
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(f"s{number}") if number else book.active
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(file := io.BytesIO())
    return file.getvalue()


def edited(data, change):
    with (
        zipfile.ZipFile(io.BytesIO(data)) as old,
        zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith("sheet1.xml") else old.read(name))
    return file.getvalue()


CELLS = [["état", "x"], ["None", 1.5], ["NA", -1234.25], [1, 1.234], [True, None]]


@pytest.fixture
def path(tmp_path):
    def write(content):
        (tmp_path / "t.csv").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "t.csv"

    return write


def read(source, **options):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module=__name__)  # our own notes on the table, which are laid at the caller
        cases = mi.run_cases(NETWORK, mi.read_table(source, NETWORK, **options), "h", [])
    return [case.answer.error or cases.evidence(i) for i, case in enumerate(cases.results)]


FORMS = {
    "clean": CLEAN,
    "bom and crlf": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "windows": CLEAN.encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
    "german": GERMAN,
    "thousands": GERMAN.replace("-1234", "−1.234"),
    "title": "Cases, by ward\n\nx\n" + CLEAN,
    "padded title": "sep=;\nCases;\n;\n" + GERMAN,
    "empty rows": CLEAN.replace("\n", "\n  \n\n") + " , \n,\n",
    "typed": '  THE  state , X\n none, 1.5\nna , "-1,234.25"\n\'01, +1.234\ntrue, ?',
    "short row": CLEAN.replace("TRUE,", "TRUE"),
    "header again": CLEAN.replace("01,", "état,x\n01,"),
    "total": CLEAN + "Total,-1231.516\n",
    "xlsx": workbook(CELLS),
    "xlsx with notes": workbook([["About"], ["a", "b"], ["c", "d"]], [["Title"], [], *CELLS]),
    "xlsx of a wrong size": edited(workbook(CELLS), lambda xml: xml.replace(b'ref="A1:B5"', b'ref="A1:A1"')),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_cases(path, form):
    assert read(path(FORMS[form])) == EXPECTED


@pytest.mark.parametrize(
    "form", ["windows", "unicode text", "thousands", "title", "padded title", "empty rows", "total"]
)
def test_the_header_is_found_without_a_network(path, form):
    data = mi.understand(path(FORMS[form]), numeric="gaussian", kinds={"état": "states with NA"})
    assert data.used["état"].states == ("01", "NA", "None", "TRUE")
    assert data.values["x"][:3].tolist() == [1.5, -1234.25, 1.234]


def test_a_frame_keeps_its_rows_of_gaps():
    assert read(pd.DataFrame({"état": ["NA", None], "x": [1.234, None]})) == [{"état": "NA", "x": 1.234}, {}]


@pytest.mark.parametrize(
    ("content", "point", "comma"),
    [("état;x\nNA;1.234\n", 1.234, 1234), ("état;x\nNA;1,234\n", 1234, 1.234), ('état,x\nNA,"1,234"\n', 1234, 1.234),
     ("état;x\nNA;1.234\nNA;0,5\n", 1.234, 1234)],
)  # fmt: skip
def test_an_ambiguous_number_is_not_guessed(path, content, point, comma):
    assert "could have three decimals or be 1234" in read(path(content))[0]
    assert [read(path(content), decimal=mark)[0]["x"] for mark in ("point", "comma")] == [point, comma]


def test_a_decimal_comma_that_splits_a_row_is_an_error_and_loses_nothing(path):
    frame = mi.run_cases(NETWORK, path("état,x\nNA,1,5\nNA,2\n"), "h").to_frame()
    assert frame.iloc[0, :3].tolist() == ["NA", "1", "5"] and "more cells" in frame.error[0] and not frame.error[1]


@pytest.mark.parametrize(
    "content",
    ["état,x\n,\nNA,1\n\n , \nNA,2\n,\n", "Title;\n;\nétat;x\n;\nNA;1\n;\nNA;2\n;\nTotal;3\n",
     workbook([["état", "x"], [], ["NA", 1], ["", ""], ["NA", 2], ["", ""]])],
    ids=["commas", "semicolons", "xlsx"],
)  # fmt: skip
def test_a_row_of_empty_cells_is_a_case_and_teaches_nothing(path, content):
    assert read(path(content)) == [{}, {"état": "NA", "x": 1}, {}, {"état": "NA", "x": 2}]
    assert mi.understand(path(content), NETWORK).gaps() == "2 rows, none with a gap."


def test_rows_that_are_left_out_are_noted(path):
    assert "below row 2 are empty" in mi.read_table(path("état,x\nNA,1\n,\n"), NETWORK).notes[0]
    assert "first in row 4" in mi.read_table(path(FORMS["header again"]), NETWORK).notes[0]
    assert read(path('x\n1\n""\n\n2\n')) == [{"x": 1}, {}, {"x": 2}]
    assert "first line 4" in mi.read_table(path('x\n1\n""\n\n2\n'), NETWORK).notes[0]


@pytest.mark.parametrize("gap", ["NaN", "nan", "NA", "#N/A", "<NA>", "NULL"])
def test_na_and_its_kin_are_gaps_among_numbers(path, gap):
    assert read(path(f"état,x\nNA,{gap}\n")) == [{"état": "NA"}]


def test_each_gap_of_pandas_is_a_gap():
    frame = pd.DataFrame(
        {
            "état": pd.Series([float("nan"), None, pd.NaT, pd.NA, 1, True], dtype=object),
            "x": pd.array([1, None, 3, 4, None, 6], "Int64"),
            "h": pd.Categorical([None] * 6, ["a"]),
            "when": pd.to_datetime(["2020-01-02"] + [None] * 5),
        },
    ).set_axis([7] * 6)
    assert read(frame) == [{"x": 1}, {}, {"x": 3}, {"x": 4}, {"état": "01"}, {"état": "TRUE", "x": 6}]
    assert [cells[3] for _, cells in mi.read_table(frame).rows()] == ["2020-01-02"] + [""] * 5


def with_cell(cell, calculated=True):
    data = workbook([["x", "h"], [7, "a"], [2, "b"]], calculated=calculated)
    return edited(data, lambda xml: re.sub(rb'<c r="A2".*?</c>', cell.encode(), xml, count=1))


@pytest.mark.parametrize(
    ("cell", "calculated"),
    [
        ('<c r="A2"><f>1+1</f><v/></c>', True),
        ('<c r="A2"><f t="shared" si="0"/></c>', True),
        ('<c t="str" r="A2"><f>B2</f></c>', True),
        ("<c>\n <f>1+1</f>\n</c>", True),
        ('<c r="A2"><f>1+1</f><v>0</v></c>', False),  # as XlsxWriter leaves it
    ],
)
def test_a_formula_with_no_stored_value_is_never_a_gap(path, cell, calculated):
    source = path(with_cell(cell, calculated))
    first, second = read(source)
    assert "has no stored value" in first and second == {"x": 2}
    assert "has no stored value" in mi.understand(source).fault


@pytest.mark.parametrize(
    ("cell", "findings"),
    [
        ('<c r="A2"><f>1-1</f><v>0</v></c>', {"x": 0}),
        ('<c r="A2" t="str"><f>""</f><v></v></c>', {}),
        ('<c r="A2" t="e"><f>NA()</f><v>#N/A</v></c>', {}),
    ],
)
def test_a_formula_gives_its_stored_value(path, cell, findings):
    assert read(path(with_cell(cell)))[0] == findings


def test_a_spreadsheets_error_is_neither_a_gap_nor_a_state(path):
    source = path(workbook([["état", "x"], ["#REF!", 1], ["None", "#DIV/0!"], ["01", 3]]))
    assert ["is a spreadsheet's error" in row for row in read(source)] == [True, True, False]
    data = mi.understand(source)
    assert data.used["état"].states == ("01", "None") and "2 cells cannot be read" in data.fault


def test_hidden_rows_and_columns_are_read_and_noted(path):
    book = openpyxl.load_workbook(io.BytesIO(workbook(CELLS)))
    book.active.row_dimensions[3].hidden = book.active.column_dimensions["B"].hidden = True
    book.save(file := io.BytesIO())
    rows, columns = mi.read_table(path(file.getvalue()), NETWORK).notes
    assert "rows are read like the rest: 3." in rows and "columns are read like the rest: 'x'." in columns
    assert read(path(file.getvalue())) == EXPECTED


@pytest.mark.filterwarnings("error")
def test_openpyxls_warnings_stay_inside(path):
    extension = b'<extLst><ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}"/></extLst></worksheet>'
    data = edited(workbook(CELLS), lambda xml: xml.replace(b"</worksheet>", extension))
    with pytest.warns(UserWarning, match="not supported"):
        openpyxl.load_workbook(io.BytesIO(data))
    assert read(path(data)) == EXPECTED


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_a_long_table_comes_whole_and_its_progress_only_rises(kind):
    rows = [["état", "x"], *(["NA", f"{i}.5"] for i in range(14_000))]
    *pauses, table = reading(workbook(rows) if kind == "xlsx" else "\n".join(map(",".join, rows)).encode(), "t")
    assert [cells for _, cells in table.rows()] == rows[1:] and table.nbytes < 30 * len(rows)
    for steps in (pauses, list(understanding(table))[:-1]):
        shares = [round(step.progress, 9) for step in steps]
        assert shares == sorted(shares) and shares[0] < 0.5 and 0.8 < shares[-1] <= 1


def test_a_state_goes_by_its_label_or_a_number_in_its_interval():
    node = mi.DiscreteNode("n", ["s0", "s1"], [], [0.5, 0.5], state_labels=["Low", ""], edges=[0, 10, 20])
    reader = Reader(mi.Network([node]), "n")
    assert [reader.cell(text) for text in ("low", "10 to 20", "9.5", "10", "NA")] == ["s0", "s1", "s0", "s1", None]
    with pytest.raises(mi.MapindError, match="21 is outside its range, 0 to 20"):
        reader.cell("21")


@pytest.mark.parametrize("written", ["(12.5)", "12.5-"])
def test_a_negative_of_the_accounts_is_not_advised_to_drop_its_sign(path, written):
    assert read(path(f"x,h\n{written},a\n"))[0].endswith("write -12.5.")


def test_a_state_that_pandas_took_for_a_gap_is_noted(path):
    source = path("état,x\nNone,1\n01,2\nTRUE,3\n")
    assert "never its state 'None'" in mi.read_table(pd.read_csv(source), NETWORK).notes[0]
    assert not mi.read_table(pd.read_csv(source, keep_default_na=False), NETWORK).notes


def test_accents_are_learned_in_one_encoding(path):
    data = mi.understand(path(unicodedata.normalize("NFD", "état,x\nété,1\nhiver,2\n") + "été,2\n"))
    assert data.used["état"].states == ("hiver", "été")


def test_a_single_column(path):
    assert read(path("x\n1,5\n2,25\n")) == [{"x": 1.5}, {"x": 2.25}]
    assert read(path("x\n1.234\n")) == [{"x": 1.234}]


def test_total_can_be_a_state(path):
    assert mi.read_table(path("eclipse,x\ntotal,1\npartial,2\ntotal,3\n")).count == 3


def test_a_merged_cell_is_in_each_of_its_rows(path):
    rows = read(path(workbook([["état", "x"], ["NA", 1], [None, 2], [None, 3]], merge="A2:A3")))
    assert rows == [{"état": "NA", "x": 1}, {"état": "NA", "x": 2}, {"x": 3}]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "no table"),
        ("état,x\n", "no rows"),
        ('état,x\nNA,1\n"NA,2\nNA,3\n', "Row 3 has a quotation mark"),
        ("x,état,X\n1,NA,2\n", "both for the node 'x'"),
        ("1,2\n3,4\n", "names the columns"),
        (b"\xd0\xcf\x11\xe0....", ".xls"),
        (workbook(CELLS)[:300], "damaged"),
    ],
    ids=range(7),
)
def test_a_broken_table_names_its_cause(path, content, words):
    with pytest.raises(mi.MapindError, match=re.escape(words)):
        read(path(content))


HUGE = {
    "cells": lambda: "x,y\n" + "1,1\n" * 5_000_001,
    "one wide row": lambda: "x,y\n" + "1," * 100_000 + "1\n" + "1\n" * 1_000,
    "bomb": lambda: edited(workbook(CELLS), lambda xml: xml + b" " * 100_000_001),
    "far row": lambda: edited(workbook(CELLS), lambda xml: re.sub(rb'(r="A?)5"', rb'\g<1>999999999"', xml)),
    "far column": lambda: edited(workbook([["x"]] + [[1]] * 1_000), lambda xml: xml.replace(b'r="A', b'r="XFD')),
}


@pytest.mark.parametrize("kind", HUGE)
def test_the_limits(path, kind):
    with pytest.raises(TooLarge, match="limit"):
        mi.read_table(path(HUGE[kind]()))


def test_no_formula_is_written(tmp_path):
    rows = [["=a", "é"], ["@b", "-1.5"], ["007", 0.25]]
    save_rows(tmp_path / "out.csv", rows)
    assert (tmp_path / "out.csv").read_bytes().decode() == '\ufeff"\'=a","é"\r\n"\'@b","-1.5"\r\n"007",0.25\r\n'
    save_rows(tmp_path / "out.xlsx", rows)
    cells = [
        (cell.value, cell.data_type) for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active for cell in row
    ]
    assert cells == [("=a", "s"), ("é", "s"), ("@b", "s"), (-1.5, "n"), ("007", "s"), (0.25, "n")]


def test_a_cell_that_is_nearly_a_number_stays_text_in_a_workbook(tmp_path):
    row = ("--5", "-", "1.2.3", ".-5", "1.50")
    save_rows(tmp_path / "out.xlsx", [row])
    assert list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values) == [row]


FILLING = """
import gc, random, resource, sys
from mapind_core import MapindError
from mapind_core.data.tables.table_output import save_rows

for rows, room in [(1, 100), (1, 3_000), (1_000, 9_000)]:
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
    try:
        save_rows(sys.argv[1], ([random.random()] for _ in range(rows)))
    except MapindError as error:
        print(error)
    gc.collect()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="A limit on a file's size stands in for the full disk.")
def test_a_full_disk_gives_one_line_and_leaves_the_old_file(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (target := tmp_path / "out.xlsx").write_text("old")
    ran = subprocess.run([sys.executable, "-c", FILLING, target], capture_output=True, text=True, check=True)
    assert ran.stdout.splitlines() == [f"Cannot write {str(target)!r}: File too large."] * 3 and not ran.stderr
    assert list(tmp_path.iterdir()) == [target] and target.read_text() == "old"
