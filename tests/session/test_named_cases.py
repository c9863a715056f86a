"""A report's title, notes and file name belong to its case."""

from dataclasses import replace

import mapind_core as mi
from mapind_core.session import named_cases as cases
from mapind_core.session.file_names import network_file, report_file

CLINIC = mi.Workspace(mi.Network(mi.example("asia"), "Chest clinic"))
ADA = cases.save_case(cases.with_report_text(CLINIC.observe({"smoke": "yes"}), "Ada's cough", "Seen on Monday"), "Ada")
BOTH = cases.save_case(ADA.observe({"smoke": "no"}), "Bo")


def text(workspace):
    return workspace.settings.report_text


def test_a_new_case_takes_nothing_from_the_case_before():
    assert (BOTH.open_case, text(BOTH)) == ("Bo", ("", ""))
    assert cases.switch_case(BOTH, "Ada") == replace(ADA, cases=BOTH.cases)


def test_text_written_for_the_open_case_is_kept_at_once():
    changed = cases.with_report_text(BOTH, "Bo's visit", "").observe({"xray": "yes"})
    back = cases.switch_case(cases.switch_case(changed, "Ada"), "Bo")
    assert (text(back), back.cases) == (("Bo's visit", ""), BOTH.cases)


def test_text_written_for_changed_evidence_goes_where_that_evidence_goes():
    changed = cases.with_report_text(ADA.observe({"xray": "yes"}), "Cy's X-ray", "Seen on Monday")
    assert cases.save_case(changed, "Cy").reports == {**ADA.reports, "Cy": ("Cy's X-ray", "")}
    assert cases.save_case(changed, "Ada", overwrite=True).reports == {"Ada": ("Cy's X-ray", "Seen on Monday")}


def test_text_that_no_case_holds_gets_a_case_when_its_evidence_is_left():
    changed = cases.with_report_text(BOTH.observe({"xray": "yes"}), "Ada", "A namesake")
    away = cases.switch_case(changed, "Bo")
    assert (text(away), away.cases["Ada 2"]) == (("", ""), changed.evidence)
    assert away.reports == {**ADA.reports, "Ada 2": ("Ada", "A namesake")}


def test_a_row_of_a_table_opens_with_no_title():
    row = cases.unnamed_case(ADA, {"xray": "no"})
    assert row == replace(CLINIC, evidence={"xray": "no"}, cases=ADA.cases, reports=ADA.reports)


def test_a_deleted_case_takes_its_text_along_and_leaves_no_other_case_open():
    twins = cases.save_case(ADA, "Twin")
    deleted = cases.delete_case(cases.switch_case(twins, "Ada"), "Ada")
    assert deleted == replace(CLINIC, evidence=ADA.evidence, cases={"Twin": ADA.evidence})


def test_files_are_named_for_the_network_and_the_case():
    assert report_file(ADA) == "Chest-clinic-Ada-report.html"
    assert report_file(ADA.observe({"xray": "yes"})) == "Chest-clinic-Ada-changed-report.html"
    assert report_file(cases.with_report_text(CLINIC, "../Föhn: 2/3", "")) == "Chest-clinic-Föhn-2-3-report.html"
    assert report_file(mi.Workspace()) == "report.html"
    assert (network_file(ADA, ".bif"), network_file(mi.Workspace(), ".bif")) == ("Chest-clinic.bif", "network.bif")


def test_the_next_case_gets_none_of_the_last_ones_notes_and_they_are_not_lost():
    seen = mi.example_workspace("asia")
    for last in (seen, cases.save_case(seen, "Bed 4")):
        cleared = cases.new_case(cases.with_report_text(last, "Bed 4", "A history"))
        assert (cleared.evidence, cleared.settings.report_text, cleared.open_case) == ({}, ("", ""), None)
        assert (cleared.cases, cleared.reports) == ({"Bed 4": seen.evidence}, {"Bed 4": ("Bed 4", "A history")})
