import numpy as np
import pytest

from mapind_core import MapindError, Network, Workspace, example
from mapind_core.network.edits import structure
from mapind_core.session import cells, editing, tables


@pytest.fixture
def new():
    """Nothing is entered. b has the parent a, and the continuous y has the parents a and x."""
    net = structure.add_discrete(structure.add_discrete(Network(), "a", ["true", "false"]), "b")
    net = structure.add_continuous(structure.add_continuous(net, "x"), "y")
    for arc in ["ab", "xy", "ay"]:
        net = structure.add_arc(net, *arc)
    return Workspace(net)


@pytest.fixture
def entered(new):
    return tables.paste(new, "b", "0.1\t0.9\n0.7\t0.3")


@pytest.mark.parametrize(
    "text", ["0.25", "0,25", ",25", " .25 ", "25%", "25,0 %", "1/4", "2.5e-1", "2,5E-01", "+0,250"]
)
def test_ways_to_write_a_number(text):
    assert cells.number(text) == 0.25


@pytest.mark.parametrize("text", ["-1,234.5", "−1.234,5", "-1 234,5", "-1\u202f234,5", "-1'234.5"])
def test_thousands(text):
    assert cells.number(text) == -1234.5


@pytest.mark.parametrize("text", ["nan", "inf", "1e999", "1/0", "1_0", "0.2.5", "0,2,5", "=A1", "%", "9" * 5000])
def test_what_is_no_number(text):
    with pytest.raises(MapindError, match=r"not a number|too large"):
        cells.number(text)


def test_a_comma_that_could_be_either_is_not_guessed():
    with pytest.raises(MapindError, match=r"could be 1\.234 or 1234"):
        cells.number("1,234")
    assert cells.number("1,000", probability=True) == 1
    assert cells.number("12,500%", probability=True) == 0.125


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        (("0,4", ""), "fill in 'no'"),
        (("0.99", "0.001"), "sums to 0.991"),
        (("-1", "2"), "negative"),
        (("a", "1"), "'a'"),
    ],
)
def test_a_faulty_row_stays_as_typed_and_the_last_valid_numbers_stay_in_use(entered, row, fault):
    after = tables.type_cells(entered, "b", {(1, 0): row[0], (1, 1): row[1]})
    assert (after.network, after.typed, tables.unmended(after)) == (entered.network, {"b": {1: row}}, ["b"])
    assert fault in tables.faults(after, "b")[1]
    assert tables.discard(after, "b") == entered
    mended = tables.type_cells(after, "b", {(1, 0): "0.4", (1, 1): "0.6"})
    assert mended.network["b"].table.tolist() == [[0.1, 0.9], [0.4, 0.6]] and not mended.typed


def test_a_new_node_is_flagged_until_its_last_row_is_typed(new):
    half = tables.paste(new, "b", "0.1\t0.9")
    assert not half.network["b"].entered and not tables.unmended(half)
    whole = tables.paste(half, "b", "0.7\t0.3", row=1)
    assert whole.network["b"].entered and not whole.typed
    accepted = tables.accept(half, "b")
    assert accepted.network["b"].entered and accepted.network["b"].table.tolist() == [[0.1, 0.9], [0.5, 0.5]]


def test_normalising_scales_a_full_row_and_completes_a_half_typed_one(new):
    after = tables.normalise(tables.type_cells(new, "b", {(0, 0): "1", (0, 1): "2", (1, 1): "0,01"}), "b")
    assert np.allclose(after.network["b"].table, [[1 / 3, 2 / 3], [0.99, 0.01]]) and after.network["b"].entered
    with pytest.raises(MapindError, match="can be normalised"):
        tables.normalise(tables.paste(new, "b", "0\t0"), "b")


@pytest.mark.parametrize(
    "text",
    [
        "0,1\t0,9\r\n0,7\t0,3\r\n",
        "0,1;0,9\n\n0,7;0,3",
        "0.1,0.9\n0.7,0.3",
        "0,1 0,9\n 0,7  0,3",
        "10 %\t90 %\n70%\t30%",
        "no\tyes\n0.9\t0.1\n0.3\t0.7",
        "FALSE\t0.7\t0.3\nTRUE\t0.1\t0.9",
        "a\tNo\tYes\nfalse\t0.3\t0.7\ntrue\t0.9\t0.1",
        '\t"yes"\t"no"\ntrue\t0.1\t0.9\nfalse\t0.7\t0.3',
    ],
)
def test_pasting(new, entered, text):
    assert entered.network["b"].table.tolist() == [[0.1, 0.9], [0.7, 0.3]]
    assert tables.paste(new, "b", text) == entered


def test_pasting_one_column(new):
    assert tables.paste(new, "b", "0,9\n0,3", column=1).typed == {"b": {0: ("", "0,9"), 1: ("", "0,3")}}
    assert tables.paste(new, "y", "1,234.5\n2,000.5").typed["y"][1] == ("2,000.5", "", "")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1\t0\n1\t0\n1\t0", "has 3 rows and 2 columns"),
        ("0.2\t0.3\t0.5", "does not start with the parents' states"),
        ("true\t1\t0\ntrue\t0\t1", "same parents' states"),
        ("1.200\t0,5", "could mean 1200"),
    ],
)
def test_a_block_that_does_not_fit_is_refused(new, text, message):
    with pytest.raises(MapindError, match=message):
        tables.paste(new, "b", text)


def test_a_continuous_node_takes_a_standard_deviation(new):
    y = tables.paste(new, "y", "1\t2\t3\n-4\t0,5\t0").network["y"]
    assert (y.intercept.tolist(), y.coefficients.tolist(), y.variance.tolist()) == ([1, -4], [[2], [0.5]], [9, 0])
    assert "negative" in tables.faults(tables.paste(new, "x", "1\t-1"), "x")[0]


SWAPPED = "yes\tyes\t0.1\t0.9\nyes\tno\t0.2\t0.8\nno\tyes\t0.3\t0.7\nno\tno\t0.4\t0.6"


@pytest.mark.parametrize(
    "header",
    [
        "TB or cancer\tBronchitis\tyes\tno",
        "either\tbronc\tyes\tno",
        " tb OR  cancer\tBRONC\tYes\tNo",
        "TB or cancer\tBronchitis\t\t",
    ],
)
def test_parents_are_matched_by_name_or_label_in_any_order(header):
    dysp = tables.paste(Workspace(example("asia")), "dysp", f"{header}\n{SWAPPED}").network["dysp"]
    assert dysp.parents == ("bronc", "either") and dysp.table[..., 0].tolist() == [[0.1, 0.3], [0.2, 0.4]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"Cancer\tBronchitis\tyes\tno\n{SWAPPED}", "'Cancer' is not understood. The table's parents are 'Bronchitis'"),
        (f"Smoker\tBronchitis\tyes\tno\n{SWAPPED}", "'Smoker' is not understood"),
        (f"either\t\tyes\tno\n{SWAPPED}", "heading is blank"),
        (f"bronc\tBronchitis\tyes\tno\n{SWAPPED}", "same one of the parents"),
        (f"either\tbronc\tabsent\tpresent\n{SWAPPED}", "'absent' is not understood"),
        (f"either\tbronc\t0\t1\n{SWAPPED}", "'0' is not understood"),
        ("absent\tpresent\n0.9\t0.1", "'absent' is not understood"),
        ("Bronchitis\tyes\tno\nno\t0.9\t0.1", "'Bronchitis' is not understood"),
    ],
)
def test_a_heading_that_is_not_understood_is_refused(text, message):
    with pytest.raises(MapindError, match=message):
        tables.paste(Workspace(example("asia")), "dysp", text)


def test_some_columns_can_be_pasted_under_their_headings(new):
    assert tables.paste(new, "b", "no\n0,9\n0,3").typed == {"b": {0: ("", "0,9"), 1: ("", "0,3")}}
    assert tables.paste(new, "y", "a\tx\nfalse\t2").typed == {"y": {1: ("", "2", "")}}


@pytest.mark.parametrize("text", ["1\t0\n0.9\t0.1\n0.3\t0.7", "a\t1\t0\nfalse\t0.3\t0.7\ntrue\t0.9\t0.1"])
def test_states_that_are_numbers_can_be_headings(new, text):
    numbered = editing.rename_state(editing.rename_state(new, "b", "yes", "0"), "b", "no", "1")
    assert tables.paste(numbered, "b", text).network["b"].table.tolist() == [[0.1, 0.9], [0.7, 0.3]]
    assert tables.paste(numbered, "b", "1\t0\n0\t1").network["b"].table.tolist() == [[1, 0], [0, 1]]


@pytest.mark.parametrize("heading", ["", "yes\tno\n", "\nyes\tno\n"])
@pytest.mark.parametrize("empty", ["", "\t", " \t "])
@pytest.mark.parametrize("gap", [0, 1, 2])
def test_an_empty_row_keeps_the_later_numbers_under_their_parents(heading, empty, gap):
    before, rows = Workspace(example("asia")), [[0.11, 0.89], [0.22, 0.78], [0.33, 0.67], [0.44, 0.56]]
    lines = [empty if i == gap else f"{yes}\t{no}" for i, (yes, no) in enumerate(rows)]
    after = tables.paste(before, "dysp", heading + "\r\n".join(lines) + "\r\n")
    rows[gap] = before.network["dysp"].table.reshape(4, 2)[gap].tolist()
    assert after.network["dysp"].table.reshape(4, 2).tolist() == rows
    assert after.typed == {"dysp": {gap: ("", "")}} and list(tables.faults(after, "dysp")) == [gap]


def test_an_empty_cell_keeps_its_place(new):
    assert tables.paste(new, "b", "\n0.3\n").typed == {"b": {1: ("0.3", "")}}
    assert tables.paste(new, "b", "\t0.9\n0.7\t").typed == {"b": {0: ("", "0.9"), 1: ("0.7", "")}}
    column = tables.paste(Workspace(example("asia")), "dysp", "0.11\n\n0.33\n0.44").typed["dysp"]
    assert [column[row][0] for row in range(4)] == ["0.11", "", "0.33", "0.44"]


def test_empty_lines_between_named_rows_are_only_spacing(new, entered):
    assert tables.paste(new, "b", "\nfalse\t0.7\t0.3\n\t\t\ntrue\t0.1\t0.9") == entered


def test_a_computed_number_is_shown_rounded_and_a_typed_one_whole():
    shown = {1 / 3: "0.3333", 2e-7 / 3: "6.667e-08", 1e5 / 3: "33333", 0.123456: "0.123456", 1 - 1e-8: "0.99999999"}
    assert {value: cells.brief(cells.shown(value)) for value in shown} == shown
