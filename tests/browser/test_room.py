"""The dashboard on a projector, and without a mouse."""

from playwright.sync_api import expect

from tests.browser.test_explain import ALL_IN_SIGHT

TEXT_SIZE = "(element) => parseFloat(getComputedStyle(element).fontSize)"
SPILLING = """(cells) => cells.filter((cell) => {
  const figure = document.createRange();
  figure.selectNodeContents(cell);
  return figure.getBoundingClientRect().width > cell.clientWidth + 1;
}).map((cell) => cell.textContent)"""


def test_a_projector_shows_every_page_in_the_bar_and_both_figures_and_can_present(dashboard):
    page = dashboard.page
    page.set_viewport_size({"width": 1024, "height": 768})
    dashboard.open()
    last = page.get_by_test_id("stTopNavLink").filter(has_text="Taxonomy").bounding_box()
    assert last["height"] > 0
    assert last["x"] + last["width"] < page.get_by_role("button", name="Present").bounding_box()["x"]
    expect(page.get_by_test_id("stTopNav").get_by_role("link")).to_have_count(9)
    for figure in (dashboard.canvas(), dashboard.plot()):
        expect(figure).to_be_in_viewport(ratio=0.99)
    assert dashboard.canvas().evaluate(ALL_IN_SIGHT)

    before = dashboard.plot().bounding_box()
    sheet = dashboard.click_cell(["smoke", "xray"]).page.locator(".mi-picked").bounding_box()
    assert dashboard.plot().bounding_box() == before
    assert sheet["x"] + sheet["width"] <= before["x"]
    assert sheet["y"] + sheet["height"] <= dashboard.canvas().bounding_box()["y"]

    headline = page.locator(".mi-headline").first
    usual = headline.evaluate(TEXT_SIZE)
    expect(dashboard.press("Present").sidebar).to_be_hidden()
    assert headline.evaluate(TEXT_SIZE) > 1.2 * usual
    expect(dashboard.click_cell(["xray"]).page.locator(".mi-picked")).not_to_contain_text("Smoker")
    assert dashboard.canvas().evaluate(ALL_IN_SIGHT)
    expect(dashboard.keys("Escape").sidebar).to_be_visible()
    assert headline.evaluate(TEXT_SIZE) == usual

    cells = dashboard.example("A car that will not start").plot().locator("button")
    expect(cells).to_have_count(21)
    assert not cells.evaluate_all(SPILLING)


def test_the_keyboard_alone_picks_a_cell_observes_a_state_and_draws_an_arc(dashboard):
    page = dashboard.open().page
    dashboard.tab_to(page.get_by_role("link", name="Skip to main content")).keys("Enter")
    dashboard.tab_to(dashboard.plot().locator("button").first).keys("ArrowDown", "ArrowRight", "Enter")
    expect(page.locator(".mi-picked")).to_contain_text("Try this outcome")

    dashboard.tab_to(dashboard.canvas().get_by_role("application"), "Shift+Tab")
    dashboard.keys("ArrowLeft", "ArrowDown", "ArrowDown")
    expect(dashboard.canvas()).to_contain_text("Observe Tuberculosis: no")
    assert [row["ticked"] for row in dashboard.keys("Enter").card("tub")["rows"]] == [False, True]
    assert dashboard.keys("Enter").card("tub")["role"] == "free"

    dashboard.tab_to(page.get_by_role("link", name="Network"), "Shift+Tab").keys("Enter")
    drawing = dashboard.canvas("drawing")
    arcs = "(root) => root.canvas.data.edges.map(({ source, target }) => `${source} ${target}`)"
    dashboard.tab_to(drawing.get_by_role("application")).keys("a", "ArrowLeft", "Enter")
    assert "asia smoke" in drawing.evaluate(arcs)
    dashboard.keys("a", "ArrowRight", "Enter").keys("Delete")
    assert "asia smoke" not in drawing.evaluate(arcs)
    left = dashboard.card("asia", "drawing")["x"]
    assert dashboard.keys("Shift+ArrowRight").card("asia", "drawing")["x"] == left + 20
