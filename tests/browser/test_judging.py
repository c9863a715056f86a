"""From a table as people have it, to a learned network, its honest figures, and the rows that needed a test."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

import mapind_core as mi
from mapind_core.present.cases import judgements
from tests.browser.test_as_python import ran
from tests.browser.test_data import learn, open_learning, send
from tests.reading import seen


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_from_a_file_with_gaps_and_a_code_to_the_rows_that_needed_a_test(dashboard, tmp_path, monkeypatch):
    clean = mi.sample(mi.example("asia"), 300, ["smoke", "bronc", "dysp", "xray"], gaps=0.1, seed=4)
    coded = clean.fillna({"dysp": "-9"})
    coded.insert(0, "patient", [f"P{i:03}" for i in range(len(clean))])
    expected = mi.run_cases(mi.learn(clean), clean, "bronc", hidden="dysp", jobs=1)
    main, page = dashboard.main, dashboard.page

    send(open_learning(dashboard), "learn", "clinic.csv", coded.to_csv(index=False, sep=";"))
    codes = page.get_by_label("Codes for a missing value")
    if not codes.is_visible():
        dashboard.press("Options")
    codes.fill("-9")
    codes.press("Enter")
    dashboard.settle().page.keyboard.press("Escape")
    expect(learn(dashboard.settle()).page.locator(".st-key-hypothesis")).to_contain_text("bronc")  # It still fits.
    dashboard.go("Cases").press("Judge it on the table")
    expect(main.get_by_text("cases (cross-validated), against")).to_be_in_viewport(timeout=60_000)
    for key in ("confusion", "calibration", "roc", "strength"):
        expect(dashboard.plot(f"case-{key}")).to_contain_text("Cross-validated")

    dashboard.choose("cases-hidden", "dysp")
    network, regression = expected.judgement.nodes["bronc"], expected.judgement.logistic_regression
    sensitivity = main.get_by_role("row").filter(has_text="Sensitivity")
    for state, figure in [("yes", "sensitivity"), ("no", "specificity")]:
        shares = (f"{getattr(model, figure).value:.1%}" for model in (network, regression))
        expect(sensitivity).to_contain_text(re.compile(".*".join([f"{state} cases", *shares])))
        expect(dashboard.plot("case-roc")).to_contain_text(f"“{state}” found")
        dashboard.choose("cases-positive", "no")
    monkeypatch.chdir(tmp_path)
    coded.to_csv("clinic.csv", index=False, sep=";")
    assert ran(dashboard, "cases")["cases"].judgement.nodes["bronc"].sensitivity == network.specificity
    frame = expected.to_frame()
    could, did = (frame.could_change == "yes").sum(), (frame.did_change == "yes").sum()
    expect(main.get_by_text(seen(judgements.headline(expected.judgement)))).to_be_visible()
    expect(main.get_by_text(f"dysp could change the answer in {could} of 300 cases, and did in {did}.")).to_be_visible()
    with page.expect_download() as download:
        dashboard.press("Download CSV")
    written = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert [row["did_change"] for row in written] == frame.did_change.tolist() and did > 0

    needed = page.locator(".st-key-case-needed [data-testid=stDataFrame]")
    needed.scroll_into_view_if_needed()
    box = dashboard.settle() and needed.bounding_box()
    page.mouse.click(box["x"] + 16, box["y"] + 52, delay=100)  # the first row's tick box
    first = frame.did_change.tolist().index("yes")
    expect(main.get_by_text(f"Row {first + 2} of clinic.csv (patient: P{first:03})")).to_be_in_viewport(ratio=1)
    assert dashboard.settle().card("dysp")["role"] != "evidence" and main.evaluate("main => main.scrollTop") == 0
