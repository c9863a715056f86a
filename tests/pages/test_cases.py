"""The Cases page: its tables, a row opened on Explain, and named cases side by side."""

import csv
import io
from dataclasses import replace

import pandas as pd
import pytest
from bs4 import BeautifulSoup

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.data.tables.table_output import csv_bytes
from mapind_core.present.cases import case_tables, comparison
from mapind_core.session import results
from tests.continuous_oracle import normal
from tests.pages.app import Page
from tests.pages.controls import control
from tests.reading import starred

ASIA, CHILD = mi.example("asia"), mi.example("child")
NAMED = {
    "Ada": {"smoke": "yes", "dysp": "yes", "xray": "yes"},
    "<b>Bo</b>": {"smoke": "no", "dysp": "yes"},
    "=Cy": {"dysp": "yes", "either": "no"},
}
WARD = mi.Workspace(ASIA, NAMED["Ada"], ("lung",), cases=NAMED)


def compared(workspace):
    return finish(results.comparison(workspace, list(workspace.cases)))


def test_a_table_shows_labels_and_whole_errors():
    page = Page("cases", mi.Workspace(ASIA, hypothesis=("lung",)))
    rows = "id,smoke,xray,dysp,tub,either,lung\nAda,YES,yes,,,,no\nBo,a1,b2,c3,d4,e5,f6\nCy,,,,yes,no,\n"
    page.app.main.file_uploader[0].set_value(("ward.csv", rows.encode(), "text/csv"))
    frame = page.run().app.dataframe[0].value
    assert list(frame.columns[:4]) == ["id", "Lung cancer", "Lung cancer, known", "Correct"]
    assert frame.loc[2, "Smoker"] == "yes" and not {"xray", "weakest_set", "lung_known"} & set(frame)
    assert all(f"'{cell}'" in frame.Error[3] for cell in ("a1", "b2", "c3", "d4", "e5", "f6"))
    assert "'Abnormal X-ray'" in frame.Error[3] and "xray" not in frame.Error[3] and "either" not in frame.Error[4]
    assert f"Row 3: {frame.Error[3]}" in page.text and f"Row 4: {frame.Error[4]}" in page.text


@pytest.mark.filterwarnings("ignore:These columns match no node")
def test_a_row_is_told_by_its_number_and_name_with_what_was_left_out():
    rows = mi.sample(CHILD, 2, ["Age", "XrayReport", "Disease"]).assign(name=["Ada", "Bo"])
    cases = mi.run_cases(CHILD, rows, "Disease", [], hidden="XrayReport")
    which, facts = case_tables.about(cases, 1)
    disease, film = (CHILD.state_title(name, rows[name][1]) for name in ("Disease", "XrayReport"))
    assert which == "Row 3 of the table (name: Bo)"
    assert f"{CHILD.title('Disease')}: {disease} (the known answer)" in facts
    assert f"{CHILD.title('XrayReport')}: {film} (not yet measured)" in facts


def test_only_a_certainty_is_shown_as_100_percent():
    rows = pd.DataFrame({"xray": ["no", None], "smoke": "no", "either": [None, "no"]})
    shown = case_tables.every_case(mi.run_cases(ASIA, rows, "lung"), 10)
    assert shown.frame.Probability.tolist() == [99.9, 100] and "Probability" in shown.percents


@pytest.mark.parametrize("stakes", [{}, {"lung": {"yes": 50}}])
def test_each_compared_case_has_the_answer_and_the_verdict_of_explain(stakes):
    workspace = WARD.with_stakes(stakes).with_observable(["xray", "bronc", "smoke"])
    page = Page("cases", workspace)
    answers, verdicts = page.texts(".mi-compare tr:first-of-type td > b"), page.texts(".mi-compare-verdict > b")
    assert page.texts(".mi-compare thead th") == list(NAMED)
    assert page.texts(".mi-compare tr > th[scope=row]")[1:-1] == ["Smoker", "TB or cancer", "Abnormal X-ray"]
    assert f"They share 1 finding. {ASIA.title('dysp')}: yes." in page.text
    for place, findings in enumerate(NAMED.values()):
        alone = Page("explain", replace(workspace, evidence=findings))
        assert alone.texts(".mi-headline") == [answers[place], verdicts[place]]


def test_the_headline_of_a_comparison_counts_only_cases_with_an_answer():
    def headline(**cases):
        return comparison.headline(compared(replace(WARD, cases=cases)))

    no, yes, impossible = {"xray": "no"}, NAMED["Ada"], {"tub": "yes", "either": "no"}
    assert headline(a=no, b=yes, c={}) == "There are 2 different answers among these 3 cases."
    assert headline(a=no, b={}, c=impossible).startswith("The answer is the same in the 2 cases that can be answered")
    assert headline(a=no, b={"lung": "yes"}) == "Only one of these 2 cases can be answered."
    river = mi.Workspace(mi.example("river"), {}, ("water",), cases={"warm": {"air": 25.0}, "cold": {"air": 5.0}})
    assert "in *cold* to about" in starred(comparison.headline(compared(river)))


def test_names_stay_text_in_the_downloads():
    soup = BeautifulSoup(comparison.page(compared(WARD)), "html.parser")
    assert [cell.text for cell in soup.select("thead th")] == list(NAMED) and not soup.select("thead b, script")
    header, *rows = csv.reader(io.StringIO(csv_bytes(comparison.rows(compared(WARD))).decode("utf-8-sig")))
    assert header == ["", "Ada", "<b>Bo</b>", "'=Cy"] and ["Smoker", "yes", "no", "not observed"] in rows


def test_the_report_compares_the_chosen_cases_only_if_asked():
    def report():
        page.press("Make the report")
        page.app.session_state["report"] = True  # opens its box
        made = BeautifulSoup(page.run().app.session_state["jobs"]["report"].latest.split("<script")[0], "html.parser")
        return [cell.text for cell in made.select("#comparison thead th")]

    page = Page("cases", WARD)
    assert report() == []
    control(page.press("Change the title or notes"), "report-compares").check()
    control(page.run(), "compared").unselect("Ada")
    page.run()
    assert report() == ["<b>Bo</b>", "=Cy"]


def test_several_known_answers_get_one_note_by_their_labels():
    page = Page("cases", mi.Workspace(ASIA, hypothesis=("lung", "bronc")))
    page.app.main.file_uploader[0].set_value(("ward.csv", b"smoke,lung,bronc\nyes,no,yes\n", "text/csv"))
    said = page.run().text
    assert "The columns for 'Lung cancer', 'Bronchitis' are the known answer" in said and "lung_known" not in said


def test_a_continuous_hypothesis_may_be_called_error():
    network = mi.Network([normal("Error"), normal("reading", Error=1)])
    page = Page("cases", mi.Workspace(network, hypothesis=("Error",)))
    page.app.main.file_uploader[0].set_value(("gauge.csv", b"reading\n1\n3\n", "text/csv"))
    assert page.run().app.dataframe[0].value["Error"].tolist() == pytest.approx([0.5, 1.5])


def test_a_table_is_decided_under_the_sidebars_interventions_and_nothing_is_judged():
    frost = mi.example("frost")
    workspace = mi.Workspace(frost, hypothesis=("air",), deciding=True).intervene({"buds": "in flower", "sky": "clear"})
    page = Page("cases", workspace)
    rows = "air,protect,do(sky)\npolar,do nothing,\nmild,,cloudy\n"
    page.app.main.file_uploader[0].set_value(("nights.csv", rows.encode(), "text/csv"))
    frame = page.run().app.dataframe[0].value
    first = mi.decide(frost, {"air": "polar"}, do={"buds": "in flower"})
    second = mi.decide(frost, {"air": "mild"}, do={"buds": "in flower", "sky": "cloudy"})
    assert list(frame.Value) == pytest.approx([first.value, second.value])
    assert {"Protect the blossom, as done", "Night sky, set"} <= set(frame) and "Correct" not in frame
    assert "the best option is" in page.text and "How often is it right" not in page.text


def test_a_case_that_sets_a_node_differs_from_one_that_sees_it():
    cases = {"seen": {"bronc": "yes"}, "set": {}}
    forced = {"seen": {"tub": "no"}, "set": {"bronc": "yes", "tub": "no"}}
    found = compared(mi.Workspace(ASIA, hypothesis=("smoke",), cases=cases, case_interventions=forced))
    rows = {row[0]: row[1:] for row in comparison.rows(found)}
    assert found.differing == ["bronc"] and rows["Bronchitis"] == ["yes", "set to yes"]
    assert rows["yes"] == ["66.7%", "50.0%"] and rows["Tuberculosis"] == ["set to no"] * 2
    assert comparison.details(found)[0].startswith("Their findings and interventions differ")
    assert "causal" in comparison.table(found) and "Set in all of them" in comparison.table(found)


def test_each_named_case_has_its_best_option():
    frost, cases = (
        mi.example("frost"),
        {"mild": {"air": "mild"}, "polar": {"air": "polar"}, "late": {"damage": "damaged"}},
    )
    found = compared(mi.Workspace(frost, deciding=True, cases=cases))
    _, (_, mild, polar, late), *_ = comparison.rows(found)
    assert "do nothing" in mild and "light heaters" in polar and "cannot be seen before" in late
    assert "2 different best options" in comparison.headline(found)
    assert "Protect the blossom, case by case" in BeautifulSoup(comparison.page(found), "html.parser").title.text
