import re

import pandas as pd
import pytest

import mapind_core as mi

NAME = "<img src=x></script>"
ODD = mi.Network(
    [
        mi.DiscreteNode(NAME, [NAME, "b"], [], [0.6, 0.4]),
        *(mi.DiscreteNode(name, [NAME, "b"], [NAME], [[0.9, 0.1], [0.2, 0.8]]) for name in (f"{NAME}1", "seen")),
    ]
)
ROWS = pd.DataFrame({"seen": [NAME, "b", None, "b"], f"A note on {NAME}": NAME})
WATER = mi.explain(mi.example("river"), {"probe": 11.0}, "water")


def drawn_cells(figure):
    return [about for line in figure.data[0].hovertext for about in line if about]


def test_results_display_as_tables_whose_names_stay_text():
    explanation = mi.explain(ODD, {}, NAME)
    results = [explanation, explanation.scan(), explanation.stability(f"{NAME}1"), explanation.relevant_sets()]
    results += [mi.run_cases(ODD, ROWS, NAME), mi.understand(ROWS), mi.read_table(ROWS)]
    for result in [*results, WATER, WATER.shift("oxygen"), WATER.shift_scan()]:
        assert "<table" in result._repr_html_() and "<img" not in result._repr_html_()
    assert "<img" not in mi.graph(explanation).html


def test_the_case_plots_point_at_their_cases():
    cases = mi.run_cases(ODD, ROWS, NAME)
    plot, frame = mi.case_plot(cases), cases.to_frame()
    drawn = {i: (x, y) for trace in plot.data for i, x, y in zip(trace.customdata, trace.x, trace.y, strict=True)}
    assert drawn == {i: (frame.probability[i], frame.strength[i]) for i in (0, 1, 2)}
    rows = sorted(about.split(":")[0] for about in drawn_cells(mi.heatmap(cases)))
    assert rows == [f"Row {cases.results[i].row}" for i in (0, 1, 2, 2)]
    assert "<img" not in str(plot.to_dict()) + str(mi.heatmap(cases).to_dict())


def test_the_figures_of_an_explanation():
    assert len(drawn_cells(mi.heatmap(mi.explain(ODD, {}, NAME), by="gain"))) == 3
    assert len(drawn_cells(mi.heatmap(WATER, ["air", "oxygen"], epsilon=1))) == 3
    assert len({mi.shift_plot(WATER, "oxygen", kind).to_json() for kind in ("posterior", "distance", "strength")}) == 3
    with pytest.raises(mi.MapindError, match="continuous"):
        mi.shift_plot(mi.explain(ODD, {}, NAME), "seen")


def test_tables_are_rounded_and_only_a_certainty_reads_as_one():
    rare = mi.DiscreteNode("h", ["a", "b"], [], [1 - 1e-9 / 3, 1e-9 / 3])
    sign = mi.DiscreteNode("sign", ["a", "b"], ["h"], [[1.0, 0.0], [1 / 3, 2 / 3]])
    nearly = mi.explain(network := mi.Network([rare, sign]), {}, "h")
    for result in (nearly, nearly.scan(), nearly.stability("sign"), mi.marginals(network)):
        assert "&gt;0.9999" in result._repr_html_()
    for result in (nearly.scan(), WATER.shift("oxygen"), WATER.shift_scan()):
        assert not re.search(r"\.0*[1-9]\d{4}", result._repr_html_())
    assert nearly.scan().to_frame().gain[0] == pytest.approx(2e-9 / 9, rel=1e-5, abs=0)
