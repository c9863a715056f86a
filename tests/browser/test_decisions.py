"""From a diagram's file to its best option, the price of an observation, and a printed report."""

import re

import pytest
from playwright.sync_api import expect

import mapind_core as mi
from tests.browser import test_report
from tests.browser.test_report import PRINTABLE, made
from tests.present.test_decisions import party

opened = test_report.opened


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_from_a_diagrams_file_to_a_printed_report(dashboard, opened, tmp_path):
    mi.save(party(), tmp_path / "party.xdsl")
    main = dashboard.open().upload("party.xdsl", (tmp_path / "party.xdsl").read_bytes()).main
    expect(main.locator(".mi-headline").first).to_have_text("party: outside (70.0 €).")
    dashboard.click_cell(["weather"])
    expect(main.locator(".mi-picked")).to_contain_text("knowing weather is worth up to 15.0 €")
    dashboard.press("Try this outcome")
    expect(main.locator(".mi-headline").first).to_have_text("party: inside (50.0 €).")

    dashboard.press("Undo").go("Sensitivity").main.locator("button.mi-number").first.click()
    expect(main.locator(".mi-said")).to_contain_text("The best option holds, with a value of 70.0 €.")
    expect(main.get_by_text("The utilities that tip it soonest")).to_be_visible()

    report = opened(made(dashboard.press("Report")))
    expect(report.locator(".answer")).to_have_text("party: outside (70.0 €).")
    assert len(re.findall(rb"/Type /Page\b", report.pdf(format="A4"))) >= 2


def test_the_summary_of_a_decision_with_a_later_choice_fits_one_sheet(opened):
    work = mi.example_workspace("bridge")
    report = opened(mi.report(mi.decide(work.network, work.evidence), notes="A note.", candidates=work.candidates))
    report.emulate_media(media="print")
    assert report.locator("#summary").bounding_box()["height"] < PRINTABLE
    expect(report.locator("#summary")).to_contain_text("Later, choose Repair: leave it unless Scan report: flaws.")
    expect(report.locator(".mi-leads")).to_be_visible()
