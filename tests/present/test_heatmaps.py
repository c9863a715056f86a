import csv
import io
from collections import Counter
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.data.tables.spreadsheet import as_csv
from mapind_core.formats.examples import example_workspace
from mapind_core.present import report
from mapind_core.present.answer.voices import voice
from mapind_core.present.stability import heat_tables, heatmaps, tables
from mapind_core.present.stability.colourings import ByStrength
from mapind_core.stability.additions import Adds, additions
from mapind_core.stability.result import Stability
from mapind_core.stability.row import weakest_nodes
from tests.present.heatmap_cells import cells, nodes_of

COINS = voice(mi.explain(mi.example("coins"), {}, "first"))


def asked(name):
    case = example_workspace(name)
    return mi.explain(case.network, case.evidence, case.hypothesis)


def row(nodes, independent=False, strength=1.0, interval=None):
    return Stability(tuple(nodes.split()), independent, strength, 0.0, interval, tuple)


@pytest.mark.parametrize("measure", ["strength", "gain"])
@pytest.mark.parametrize("name", ["hepar2", "insurance"])
def test_each_cell_stands_under_its_own_nodes_and_no_node_goes_unmentioned(name, measure):
    explanation = asked(name)
    words, survey, title = voice(explanation), mi.survey(explanation), explanation.network.title
    picked = survey.verdict.smallest.nodes
    drawn = heatmaps.of_survey(words, survey, measure, picked)
    root = ElementTree.fromstring(drawn)
    lines = root.findall("table/tbody/tr")
    labels = [line.findtext("th/div/span") for line in lines]
    assert len(lines) == heatmaps.MOST_NODES
    for label, line in zip(labels, lines, strict=True):
        for partner, button in zip([label, *labels], line.iter("button"), strict=False):
            found = survey.rows[nodes_of(button)]
            assert set(map(title, found.nodes)) == {label, partner}
            assert (button.get("class") == "mi-cannot") == found.independent
            if (figure := button.text.strip("%")).replace(".", "").isdigit():
                assert float(figure) == pytest.approx(100 * getattr(found, measure), abs=0.5)
    assert all(title(node) in "".join(root.itertext()) for node in survey.candidates)
    assert [nodes for nodes, cell in cells(drawn).items() if cell.get("aria-pressed") == "true"] == [picked]
    assert all(sum(not each.get("tabindex") for each in table.iter("button")) == 1 for table in root.iter("table"))
    assert "<button" not in heatmaps.of_survey(words, survey, measure, clickable=False)


def chance_of_overturn(joint, axes):
    """Sum a joint table, whose first axis is the hypothesis, over the outcomes of these axes that change its mode."""
    table = joint.sum(axis=tuple(set(range(1, joint.ndim)) - set(axes))).reshape(2, -1)
    return table[:, table.argmax(axis=0) != table.sum(axis=1).argmax()].sum()


def test_what_adds_something_agrees_with_the_joint_table():
    names, seen = tuple("abcde"), Counter()
    for seed in range(12):
        random = np.random.default_rng(seed)
        prior, tables_ = np.array([0.68, 0.32]), random.dirichlet([4, 4, 4], size=(5, 2))
        joint = np.einsum("h,ha,hb,hc,hd,he->habcde", prior, *tables_)
        tests = [mi.DiscreteNode(name, tuple("012"), ("h",), table) for name, table in zip(names, tables_, strict=True)]
        network = mi.Network([mi.DiscreteNode("h", ("0", "1"), (), prior), *tests])
        found = additions(list(mi.explain(network, {}, "h").scan()), names)
        sets = [*combinations(names, 1), *combinations(names, 2)]
        risk = {nodes: chance_of_overturn(joint, [names.index(name) + 1 for name in nodes]) for nodes in sets}
        expected = {nodes: Adds.ALONE for nodes in sets[:5] if risk[nodes]}
        for a, b in sets[5:]:
            better = max(risk[a,], risk[b,])
            if risk[a, b] and not better:
                expected[a, b] = Adds.TOGETHER
            elif risk[a, b] - better > max(risk.values()) / 20:
                expected[a, b] = Adds.MORE
            elif risk[a, b]:
                seen["repeats"] += 1
        assert {each.nodes: kind for kind, rows in found.sets.items() for each in rows} == expected
        assert set(found.idle) == set(names).difference(*expected) and not found.unsettled
        seen.update([*expected.values(), *["idle"] * len(found.idle)])
    assert len(seen) == 5


@pytest.mark.parametrize(
    ("last", "idle"),
    [
        ([row("a b", strength=0.8)], ["b"]),
        ([], []),
        ([row("a b", strength=0.8, interval=(0.7, 0.9))], []),
        ([row("a b", None, interval=(0.99, 1.0))], []),
    ],
)
def test_a_node_is_called_idle_only_if_all_its_sets_are_exact(last, idle):
    found = additions([row("a", strength=0.8), row("b", True), *last], ("a", "b"))
    assert found.idle == idle and found.unsettled == ([] if idle else ["b"])
    ((line, nodes),) = heatmaps.adding_nothing(ByStrength(COINS), found, {"a"})
    assert nodes == ["b"] and ("neither can change the answer alone" in line) == bool(idle)


def test_a_pair_matters_only_together_if_both_its_nodes_are_known_to_be_harmless():
    for second, kind in ([row("b", True)], Adds.TOGETHER), ([row("b", None)], Adds.MORE), ([], Adds.MORE):
        assert additions([row("a", True), *second, row("a b", strength=0.9)], ("a", "b")).sets[kind]


def test_the_report_lists_no_pair_that_repeats_its_stronger_node():
    explanation = asked("alarm")
    listed = report._sets(voice(explanation), mi.survey(explanation))
    sets = [set(line[0].split(" + ")) for line in listed["table"]]
    assert {"Stroke volume", "LV end-diastolic volume"} in sets  # 95.0%, where the weaker alone has 96.1%
    assert {"Wedge pressure (PCWP)", "Stroke volume"} not in sets  # 94.1%, where the weaker alone has 93.0%
    assert "Of 28 other nodes, none can change the answer alone" in listed["left_out"]


def test_a_set_has_a_column_of_its_members():
    drawn = heatmaps.membership(COINS, [COINS.explanation.stability(["second", "same"])])
    assert [button.text for button in ElementTree.fromstring(drawn).iter("button")] == ["60.0%", "60.0%"]


def test_no_cell_or_heading_of_a_csv_is_a_formula():
    frame = pd.DataFrame({"=a": ["=1+1", " @x", "+a", "-3.5", "é;=1"], "n": -1.5})
    rows = list(csv.reader(io.StringIO(as_csv(frame).decode("utf-8-sig"))))
    assert [row[0] for row in rows] == ["'=a", "'=1+1", "' @x", "'+a", "-3.5", "é;=1"]
    assert rows[1][1] == "-1.5"


def test_a_set_within_epsilon_on_average_is_coloured_by_its_strength():
    explanation = mi.explain(mi.example("river"), {"air": 25}, "water")
    moved = explanation.shift("oxygen", epsilon=1.01 * explanation.shift("oxygen", epsilon=1).mean_distance)
    assert moved.independent and moved.strength < 0.6
    (cell,) = cells(heatmaps.pairs(ByStrength(voice(explanation)), [moved], ("oxygen",))).values()
    assert cell.text == f"{moved.strength:.1%}" and "--heat" in cell.get("style")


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
    rows = [row("first", True), row("second", None, interval=(0.99, 1.0)), row("same", interval=(0.99, 1.0))]
    drawn = heatmaps.pairs(ByStrength(COINS), [*rows, row("first same")], ("first", "second", "same"))
    assert {nodes: (cell.get("class"), cell.text) for nodes, cell in cells(drawn).items()} == {
        ("first",): ("mi-cannot", "–"),
        ("second",): ("mi-unknown", "✕"),
        ("same",): ("mi-hot", "≈99.9%"),
        ("first", "same"): ("mi-quiet", ">99.9%"),
    }
    root = ElementTree.fromstring(drawn)
    assert len(root.findall("table//*[@class='mi-untried']")) == 2
    signs = ["".join(sign.itertext()) for sign in root.find(".//*[@class='mi-heat-signs']")]
    assert signs == ["•Adds little", "–Cannot change it", "✕Not known", "○Not tried", "≈Estimate"]
    assert list(tables.of_rows(COINS, rows)["Can change the answer"]) == ["yes", "no", "not known"]


def test_a_long_name_may_break_after_an_underscore_and_stays_text():
    ramp = ByStrength(COINS).ramp([])
    label = ElementTree.fromstring(heat_tables.table(ramp, heat_tables.Grid(["<i>_mean_flow"], [""], {}))).find(".//th")
    assert list(label.itertext()) == ["<i>_", "mean_", "flow"] and len(label.findall(".//wbr")) == 2
