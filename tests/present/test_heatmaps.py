import csv
import io

import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.data.tables.spreadsheet import as_csv
from mapind_core.formats.examples import example_workspace
from mapind_core.present.answer.voices import voice
from mapind_core.present.stability import heatmaps, tables
from mapind_core.stability.result import Stability
from mapind_core.stability.row import weakest_nodes


def cells(figure):
    """Each set's (row, column), and for each layer of colour its value there."""
    targets, layers = figure.data[-1], [trace for trace in figure.data if trace.type == "heatmap"]
    places = zip(targets.customdata, targets.y, targets.x, strict=True)
    return {frozenset(nodes): ((y, x), [layer.z[y][x] for layer in layers]) for nodes, y, x in places}


@pytest.mark.parametrize("measure", ["strength", "gain"])
def test_every_cell_holds_its_own_set_and_no_relevant_pair_is_left_out(measure):
    case = example_workspace("hepar2")
    explanation = mi.explain(case.network, case.evidence, case.hypothesis)
    scan = explanation.scan()
    drawn = cells(heatmaps.pairs(voice(explanation), scan, measure))
    assert len(drawn) == 25 * 26 // 2
    assert drawn[frozenset({"ama", "ESR"})][0] == (1, 0)
    for row in scan:
        if not row.independent or frozenset(row.nodes) in drawn:
            (y, x), values = drawn[frozenset(row.nodes)]
            assert y == x if len(row.nodes) == 1 else y > x
            assert values == ([None, getattr(row, measure)] if row.independent else [getattr(row, measure), None])


def test_a_rare_overturn_is_on_the_scale_and_an_open_estimate_is_not_neutral():
    rows = [
        Stability(("first",), True, 1.0, 0.0, None, tuple),
        Stability(("second",), None, 1.0, 0.0, (0.99, 1.0), tuple),
        Stability(("same",), False, 1.0, 0.0, None, tuple),
    ]
    words = voice(mi.explain(mi.example("coins"), {}, "first"))
    figure = heatmaps.pairs(words, rows)
    assert cells(figure)[frozenset({"same"})] == ((0, 0), [1.0, None, None])
    assert cells(figure)[frozenset({"second"})][1] == [None, None, 1.0]
    assert "&gt;99.9%" in figure.data[-1].hovertext[2]
    assert list(tables.of_rows(words, rows)["Can change the answer"]) == ["yes", "no", "not known"]


def test_a_set_has_a_row_of_its_members():
    explanation = mi.explain(mi.example("coins"), {}, "first")
    figure = heatmaps.membership(voice(explanation), [explanation.stability(["second", "same"])])
    assert figure.data[0].z[0] == pytest.approx([0.6, 0.6])


def test_no_cell_or_heading_of_a_csv_is_a_formula():
    frame = pd.DataFrame({"=a": ["=1+1", " @x", "+a", "-3.5", "é;=1"], "n": -1.5})
    rows = list(csv.reader(io.StringIO(as_csv(frame).decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["'=a", "'=1+1", "' @x", "'+a", "-3.5", "é;=1"]
    assert rows[1][1] == "-1.5"


def test_a_set_within_epsilon_on_average_is_coloured_by_its_strength():
    explanation = mi.explain(mi.example("river"), {"air": 25}, "water")
    row = explanation.shift("oxygen", epsilon=1.01 * explanation.shift("oxygen", epsilon=1).mean_distance)
    assert row.independent and row.strength < 0.6
    assert cells(heatmaps.pairs(voice(explanation), [row]))[frozenset({"oxygen"})][1] == [row.strength, None]


def test_no_bystander_takes_the_place_of_a_node_that_can_change_the_answer_alone():
    case = example_workspace("alarm")
    scan = mi.explain(case.network, case.evidence, case.hypothesis).scan()
    alone = {row.nodes[0] for row in scan if len(row.nodes) == 1 and not row.independent}
    assert len(alone) == 4 and set(weakest_nodes(scan, 4)) == alone


def test_a_table_shows_100_percent_only_for_an_independent_set():
    rare = mi.DiscreteNode("rare", ("no", "yes"), ("ill",), [[1, 1e-30], [1, 1e-20]])
    coins = [mi.DiscreteNode(name, ("no", "yes"), (), [0.8, 0.2]) for name in ("ill", "coin")]
    net = mi.Network([*coins, rare])
    explanation = mi.explain(net, hypothesis="ill")
    frame = tables.of_rows(voice(explanation), explanation.scan(1))
    lines = tables.shown(frame).hide().to_string().splitlines()
    assert lines[1:] == ["rare yes >99.9% <0.1%", "coin no 100% 0%"]


def test_cannot_almost_never_not_known_and_not_tried_each_have_their_own_look():
    rows = [
        Stability(("first",), True, 1.0, 0.0, None, tuple),
        Stability(("second",), None, 1.0, 0.0, (0.99, 1.0), tuple),
        Stability(("same",), False, 1.0, 0.0, (0.99, 1.0), tuple),
    ]
    figure = heatmaps.pairs(voice(mi.explain(mi.example("coins"), {}, "first")), rows)
    signs = {trace.name: trace for trace in figure.data if trace.name}
    places = {meaning: set(zip(trace.y, trace.x, strict=True)) for meaning, trace in signs.items()}
    assert places == {
        "Cannot change it": {cells(figure)[frozenset({"first"})][0]},
        "Not known": {cells(figure)[frozenset({"second"})][0]},
        "Not tried": {(1, 0), (2, 0), (2, 1)},
    }
    assert len({trace.marker.symbol for trace in signs.values()}) == 3
    assert all(meaning in figure.layout.annotations[0].text for meaning in signs)
    assert figure.data[0].text[0][0] == "≈99.9%"
    (alone,) = (trace for trace in figure.data if "alone" in str(trace.text))
    assert list(zip(alone.y, alone.x, strict=True)) == [(0, 0.5), (1, 1.5), (2, 2.5)]


def test_labels_are_not_cut_where_they_differ():
    labels = [f"Concentration of serum {kind} measured on admission" for kind in ("sodium", "calcium")]
    figure = heatmaps.grid([], labels, labels, "strength", 300)
    assert len(set(figure.layout.xaxis.ticktext)) == len(set(figure.layout.yaxis.ticktext)) == 2
