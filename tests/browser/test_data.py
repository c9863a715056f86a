"""Learning a network from a file, and running a table of cases."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

import mapind_core as mi

(ASKED,) = mi.example_workspace("asia").hypothesis


def send(dashboard, key, name, content):
    box = dashboard.page.locator(f'[class*="st-key-{key}-file-"] input[type=file]')
    box.set_input_files({"name": name, "mimeType": "text/csv", "buffer": content.encode()})
    return dashboard.settle()


def open_learning(dashboard):
    dashboard.open("network").main.get_by_text("Learn from data").click()
    return dashboard.settle()


def learn(dashboard):
    dashboard.page.locator(".st-key-learn-start button").filter(visible=True).click()
    expect(dashboard.main.get_by_text("Learned a network of")).to_be_visible(timeout=90_000)
    return dashboard.settle()


def first_pick(dashboard, key):
    return dashboard.plot(key).evaluate("plot => plot._fullData.find(trace => trace.customdata?.length).customdata[0]")


def test_from_a_file_to_a_network_to_cases_to_one_heatmap(dashboard):
    rows = mi.sample(mi.example("asia"), 2000, ["smoke", "lung", "bronc", "xray", "dysp"], gaps=0.02)
    send(open_learning(dashboard), "learn", "clinic.csv", rows.to_csv(index=False, sep=";"))
    expect(dashboard.main.get_by_text(f"2,000 rows, {rows.isna().any(axis=1).sum()} with a gap")).to_be_visible()
    dashboard.page.locator(".st-key-learn-start").scroll_into_view_if_needed()  # scrolling would close the list
    learn(dashboard.settle().choose("learn-required", "dysp → xray"))
    expect(dashboard.sidebar.get_by_text("Learned from clinic.csv")).to_be_visible()
    with pytest.warns(UserWarning, match="with a gap"):
        learned = mi.learn(rows, required=[("dysp", "xray")])
    expect(dashboard.main.get_by_text(f"of 5 nodes and {len(learned.arcs)} arcs")).to_be_visible()

    dashboard.choose("hypothesis", "lung").go("Cases")
    send(dashboard, "cases", "today.csv", "name,smoke,dysp,lung,xrey\nAda,yes,yes,no,\nBo,no,no,no,\nCy,yse,no,,\n")
    dashboard.main.get_by_text("No, it is something else").click()
    expect(dashboard.main.get_by_text("of 2 cases, more observations could change")).to_be_visible()
    expect(dashboard.main.get_by_text("only copied: 'name'.")).to_be_visible()
    expect(dashboard.main.get_by_text("Row 4: Node 'smoke' has no state 'yse'")).to_be_visible()
    with dashboard.page.expect_download() as download:
        dashboard.press("Download CSV")
    written = list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert [(row["name"], row["lung"]) for row in written] == [("Ada", "no"), ("Bo", "no"), ("Cy", "")]

    dashboard.click_cell(0)
    expect(dashboard.main.get_by_text("Row 2 of today.csv (name: Ada)")).to_be_in_viewport(ratio=1)
    assert dashboard.main.evaluate("main => main.scrollTop") == 0
    expect(dashboard.plot().filter(has_text="Alone")).to_be_visible()
    expect(dashboard.main.get_by_text(f"lung: no ({float(written[0]['probability']):.1%})")).to_be_visible()
    assert dashboard.card("smoke")["role"] == dashboard.card("dysp")["role"] == "evidence"
    expect(dashboard.go("Cases").main.get_by_text("today.csv: 3 rows")).to_be_visible()


def test_a_table_in_the_file_box_leads_to_learning_and_a_stopped_bootstrap_is_kept(dashboard):
    rows = mi.sample(mi.example("pump"), 600)
    dashboard.open().upload("pumps.csv", rows.to_csv(index=False))
    expect(dashboard.main.get_by_text("What to learn")).to_be_in_viewport()
    dashboard.page.locator(".st-key-learn-start").click(trial=True)
    dashboard.page.mouse.wheel(0, 2000)
    dashboard.settle().choose("learn-target", "fault").choose("learn-tier-1", "room", "load")
    dashboard.choose("learn-bootstrap", "1,000").page.locator(".st-key-learn-start button").click()
    dashboard.main.get_by_text(re.compile(r"[1-9]\d+ of 1,000 resamples")).wait_for()
    stopped = dashboard.press("Stop").main.get_by_text("The bootstrap stopped early")
    used = re.search(r"used (\d+) of 1,000", stopped.inner_text())[1]
    expect(dashboard.canvas("drawing").get_by_text(f"the share of {used} resamples")).to_be_attached()
    expect(
        dashboard.go("Sensitivity").main.get_by_text(re.compile(rf"held in \d+ of {used} resamples"))
    ).to_be_visible()


def test_fitting_keeps_the_question_waits_for_mistyped_cells_and_can_be_undone(dashboard):
    text = mi.sample(mi.example("asia"), 300).to_csv(index=False) + "no,no,yse,no,no,no,no,no\n"
    send(open_learning(dashboard), "learn", "few.csv", text).main.get_by_text("Only its numbers").click()
    expect(dashboard.main.get_by_text("Row 302, column 'smoke'")).to_be_visible()
    expect(dashboard.page.locator(".st-key-learn-start button").first).to_be_disabled()
    dashboard.main.get_by_text("Count such cells as gaps").click()
    learn(dashboard.settle())
    expect(dashboard.page.locator(".st-key-hypothesis")).to_contain_text(mi.example("asia").title(ASKED))
    expect(dashboard.sidebar.get_by_text("Numbers fitted to few.csv")).to_be_visible()
    dashboard.press("Undo")
    expect(dashboard.sidebar.get_by_text("fitted to")).to_have_count(0)
    expect(dashboard.main.get_by_text("Learned a network of")).to_have_count(0)


def open_cell(dashboard, row, across):
    """Start to edit a cell of the column preview, at a share of the way `across` it."""
    editor = dashboard.page.locator('[class*="st-key-learn-columns"] [data-testid="stDataFrame"]').first
    editor.scroll_into_view_if_needed()
    dashboard.settle()
    box = editor.bounding_box()
    for _ in range(2):
        dashboard.page.mouse.click(box["x"] + across * box["width"], box["y"] + 52 + 35 * row, delay=100)
        dashboard.settle()
    return dashboard.page


def test_a_column_can_be_binned_and_cut_where_the_user_says(dashboard):
    rows = mi.sample(mi.example("pump"), 200, ["flow"])
    send(open_learning(dashboard), "learn", "pump.csv", rows.assign(age=range(0, 400, 2)).to_csv(index=False))
    open_cell(dashboard, 0, 0.16).get_by_role("option", name="bins").click()
    expect(dashboard.main.get_by_text("Guess each column again")).to_be_visible()
    cell = open_cell(dashboard.settle(), 1, 0.95).locator(".gdg-input")
    cell.fill("40, 900")
    cell.press("Enter")
    expect(dashboard.main.get_by_text("no row falls in '>=900'")).to_be_visible()
    learn(dashboard.settle()).go("Explain")
    assert [state["name"][0] for state in dashboard.card("flow")["states"]][::3] == ["<", ">"]
    assert [state["name"] for state in dashboard.card("age")["states"]] == ["<40", "40 to 900", ">=900"]


def test_sampled_rows_of_a_gaussian_network_open_from_the_scatter(dashboard):
    dashboard.open("cases").example("River").press("Sample rows")
    expect(dashboard.main.get_by_text("of 200 cases, more observations")).to_be_visible(timeout=60_000)
    expect(dashboard.main.get_by_text("on average in 200 cases, against")).to_be_visible()
    expect(dashboard.plot()).to_be_visible()
    dashboard.settle().click_point(first_pick(dashboard, "case-scatter"), "case-scatter")
    expect(dashboard.plot().filter(has_text="Alone")).to_be_visible()


def test_a_file_that_is_no_table_is_explained(dashboard):
    send(dashboard.open("cases"), "cases", "other.csv", "![x](http://127.0.0.1:9/x.png),b\n1,2\n")
    expect(dashboard.main.get_by_text("No column of 'other.csv' is named for a node")).to_be_visible()


def test_the_notebook_graph_draws_in_its_frame(dashboard):
    explanation = mi.explain(mi.example("alarm"), {"BP": "LOW"}, "HYPOVOLEMIA")
    dashboard.page.set_content(mi.graph(explanation)._repr_html_())
    frame = dashboard.page.frame_locator("iframe")
    expect(frame.get_by_text("20 of 37 nodes")).to_be_visible()
    inked = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"
    assert frame.locator("canvas").evaluate(inked)


def test_sampled_rows_go_with_their_network(dashboard):
    expect(dashboard.open("cases").press("Sample rows").main).to_contain_text("sampled.csv: 200 rows")
    expect(dashboard.example("River").main).to_contain_text("Many cases at once")
    expect(dashboard.press("Undo").main).to_contain_text("sampled.csv: 200 rows")
