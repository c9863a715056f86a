"""The report, opened from a file with the network blocked, and its control in the dashboard."""

import re

import pytest
from playwright.sync_api import expect

import mapind_core as mi
from tests.present import test_diagnosis

PRINTABLE = 950  # pixels down a sheet of US Letter, which is shorter than A4
INKED = """(canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean)"""


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a report offline. The test fails if the page asks for anything, or reports an error."""
    context, faults = browser.new_context(offline=True), []
    context.route(re.compile("^(?!file:)"), lambda route: (faults.append(route.request.url), route.abort()))

    def open_report(html):
        (path := tmp_path / "report.html").write_text(html, "utf-8", newline="\r\n")  # as Windows would save it
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(path.as_uri())
        return page

    yield open_report
    context.close()
    assert not faults


@pytest.mark.parametrize(("name", "plots"), [("child", 0), ("river", 3), ("pump", 0)])
def test_a_report_draws_offline_and_its_summary_fits_one_sheet(opened, name, plots):
    workspace = mi.example_workspace(name)
    ex = mi.explain(workspace.network, workspace.evidence, workspace.hypothesis)
    page = opened(html := mi.report(ex, notes="A line of notes.\nAnd another."))
    assert (len(html) > 1_000_000) == bool(plots)  # Plotly comes only with a figure of its own.
    expect(page.locator(".plot.js-plotly-plot")).to_have_count(plots)
    expect(page.locator(".mi-heatmap")).to_be_visible()
    assert page.locator("#graph").evaluate(INKED)
    page.emulate_media(media="print")
    assert page.locator("#summary").bounding_box()["height"] < PRINTABLE
    plan_sheets = page.locator("#details .mi-tree").count()
    # The summary, the sets, the sensitivity, the model and its graph take a sheet each at most.
    assert 2 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 5 + plan_sheets


def test_a_full_summary_still_fits_one_sheet(opened):
    net = mi.example("child")
    findings = {name: net[name].states[0] for name in net.nodes if not net.graph.out_degree(name)}
    ex = mi.explain(net, findings, ["Disease", "LungParench"])
    page = opened(mi.report(ex, title="A long title. " * 6, notes="A long note. " * 25 + "\nAnd\nmore."))
    page.emulate_media(media="print")
    assert page.locator("#summary").bounding_box()["height"] < PRINTABLE


def test_a_differential_diagnosis_fits_one_sheet_and_its_lists_open(opened):
    asked = test_diagnosis.ASKED
    ex = mi.explain(asked.network, asked.evidence, asked.hypothesis, {"LVFAILURE": {"TRUE": 9}})
    page = opened(mi.report(ex, notes="A long note. " * 25, candidates=["CVP", "PCWP", "HISTORY", "HRBP"], seconds=600))
    page.emulate_media(media="print")
    assert page.locator("#summary").bounding_box()["height"] < PRINTABLE
    expect(page.locator("#overleaf .example").first).to_be_visible()
    expect(page.locator("#details .mi-rest").last).to_be_visible()
    page.emulate_media(media="screen")
    rest = page.locator("h1 .mi-rest")
    expect(rest).to_be_hidden()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(rest).to_be_visible()
    rest.click()
    expect(rest).to_be_hidden()


def test_names_and_notes_stay_text(opened):
    odd = "</script><b id=bold>{{ 6 * 7 }} <!-- & x"
    nodes = [
        mi.DiscreteNode(odd, (odd, "<i>no</i>"), (), [0.6, 0.4]),
        mi.DiscreteNode("<u>test</u>", ("</title>", "</style>"), (odd,), [[0.9, 0.1], [0.2, 0.8]]),
        mi.DiscreteNode("<a href=x>seen</a>", (odd, "b"), (), [0.5, 0.5]),
    ]
    ex = mi.explain(mi.Network(nodes, odd, odd), {"<a href=x>seen</a>": odd}, odd)
    page = opened(mi.report(ex, title=f"</title>{odd}", notes=odd))
    assert page.title() == page.locator("h1").inner_text() == f"</title>{odd}"
    expect(page.locator(".notes")).to_have_text(odd)
    expect(page.locator(".answer")).to_have_text(f"{odd}: {odd} (60.0%).")
    expect(page.locator(".mi-heatmap tbody th")).to_have_text("<u>test</u>")
    assert page.locator("#bold, u, a[href]").count() == 0 and page.locator("script").count() == 2


def test_the_notebook_graph_draws_by_itself(opened):
    assert opened(mi.graph(mi.example("asia")).html).locator("canvas").evaluate(INKED)


def made(dashboard):
    page = dashboard.page
    page.get_by_role("button", name="Make the report").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download report").click()
    page.keyboard.press("Escape")
    return download.value.path().read_text("utf-8")


def test_the_download_has_what_was_just_typed_and_is_never_stale(dashboard, opened):
    dashboard.open().all_observable("asia").press("Report")
    dashboard.page.get_by_label("Title", exact=True).fill("Mrs A")
    dashboard.page.get_by_label("Notes", exact=True).fill("Seen on *Tuesday*.")
    report = opened(made(dashboard))
    expect(report.locator("h1")).to_have_text("Mrs A")
    expect(report.locator(".notes")).to_have_text("Seen on *Tuesday*.")
    expect(report.locator(".verdict")).to_contain_text("Checking Smoker with TB or cancer would change the answer")
    expect(report.locator(".verdict + ul")).to_contain_text("4 pairs can")

    dashboard.sidebar.get_by_text("What can be observed").click()
    dashboard.settle().choose("observable", "Smoker").press("Report")
    expect(dashboard.page.get_by_label("Title", exact=True)).to_have_value("Mrs A")
    expect(dashboard.page.get_by_role("button", name="Download report")).to_have_count(0)
    expect(opened(made(dashboard)).get_by_text("Not considered: Smoker.")).to_be_visible()
