import json

import pytest
from bs4 import BeautifulSoup

import mapind_core as mi
from mapind_core.cli import main
from tests.pages.app import Page
from tests.pages.controls import control


def opened(page, tab):
    page.app.session_state["doubt"] = tab
    return page.run()


@pytest.mark.parametrize(
    ("example", "hypothesis", "first"),
    [("asia", "bronc", "The answer tips if"), ("river", "water", "If wrong by 10%"), ("pump", "flow", "Not tried")],
)
def test_each_doubt_has_its_sentence_and_its_detail(example, hypothesis, first):
    page = Page("sensitivity", mi.example_workspace(example).with_hypothesis([hypothesis]))
    one, every, recorded = page.texts(".mi-card")
    assert first in one and "trials" in every and "finding" in recorded
    assert any(card["mark"] and card["mark"]["colour"] for card in page.canvas("doubted")["nodes"])
    assert "trial" in opened(page, "All the numbers are rough").text.split(recorded)[1]
    assert "Its chance, given the others" in opened(page, "A finding was recorded wrongly").text


def test_the_cases_that_a_row_is_worth_are_obeyed_checked_and_saved(tmp_path):
    page = opened(Page("sensitivity", mi.example_workspace("asia")), "All the numbers are rough")
    control(page, "row-cases").set_value("2,5")
    assert "as if it came from 2.5 cases" in opened(page, "All the numbers are rough").texts(".mi-card")[1]
    control(page, "row-cases").set_value("-1")
    assert "number of cases that a row is worth must be" in page.run().text
    mi.save_workspace(page.workspace, tmp_path / "asia.json")
    assert mi.load_workspace(tmp_path / "asia.json").settings.row_cases == 2.5


def test_the_page_the_report_and_the_command_say_the_same(tmp_path, capsys, monkeypatch):
    liver = mi.example_workspace("hepar2").with_stakes({"PBC": {"absent": 3}}).with_observable(["ama", "bilirubin"])
    mi.save_workspace(liver, tmp_path / "liver.json")
    arguments = [tmp_path / "liver.json", "--json", "--seconds", 1000, "--report", tmp_path / "report.html"]
    monkeypatch.setattr("sys.argv", ["mapind", "explain", *map(str, arguments)])
    main()
    headlines = [part["headline"] for part in json.loads(capsys.readouterr().out)["sensitivity"].values()]
    assert Page("sensitivity", liver).texts(".mi-headline") == headlines and "below 60%" in headlines[0]
    report = BeautifulSoup((tmp_path / "report.html").read_text("utf-8"), "html.parser")
    assert all(headline in report.find(id="summary").get_text() for headline in headlines)
    assert "tips below 60%" in report.select_one("#details .mi-line").get_text()
