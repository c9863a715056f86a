"""What the page shows between a click and its answer."""

from playwright.sync_api import expect

from tests.browser.driver import PATIENCE

# Messages to the server wait until `release()`.
_HOLD = """() => {
  const { send } = WebSocket.prototype, held = [];
  WebSocket.prototype.send = function (data) { held.push([this, data]); };
  window.release = () => {
    WebSocket.prototype.send = send;
    for (const [socket, data] of held) socket.send(data);
  };
}"""

_PIXEL = """async (canvas, [x, y]) => {
  await new Promise(requestAnimationFrame);
  const frame = canvas.getBoundingClientRect();
  return [...canvas.getContext("2d").getImageData(x - frame.left, y - frame.top, 1, 1).data];
}"""

# The opacity of each figure at the moment that the answer changes, which is before any of them is drawn again.
_BESIDE_THE_ANSWER = """(lead) => void new MutationObserver(() => {
  const figures = [...document.querySelectorAll(".mi-surface, .mi-chart")];
  window.beside ??= figures.map((each) => getComputedStyle(each).opacity);
}).observe(lead, { childList: true, subtree: true })"""

# The scripts of the graph and the charts wait until `release()`.
_SLOW_SCRIPTS = """{
  window.released = new Promise((done) => (window.release = done));
  window.Blob = class extends Blob {
    constructor(parts = [], options) {
      super(/sourceURL=st-bidi-(chart|canvas)/.test(parts[0]) ? ["await released;", ...parts] : parts, options);
    }
  };
}"""


def test_a_click_shows_at_once_and_old_figures_fade_until_they_are_new(dashboard):
    page = dashboard.open().page
    chart, surface = page.locator(".mi-chart"), dashboard.canvas().locator(".mi-surface")
    x, y = dashboard.card_point("smoke", "ask")

    def header():
        return surface.locator("canvas").evaluate(_PIXEL, [x - 16, y])

    free, state = header(), dashboard.card_point("smoke", "state", "yes")
    page.evaluate(_HOLD)
    page.mouse.click(*state)
    marked = header()
    expect(chart).to_have_css("opacity", "0.35")
    assert dashboard.card("smoke")["role"] == "free"
    page.evaluate("release()")
    assert dashboard.settle().card("smoke")["role"] == "evidence"
    assert header() == marked != free
    expect(chart).to_have_css("opacity", "1")

    dashboard.click_state("bronc", "yes")  # a state of the hypothesis
    expect(dashboard.refusal).to_be_visible()
    expect(chart).to_have_css("opacity", "1")

    page.locator(".st-key-lead").evaluate(_BESIDE_THE_ANSWER)
    assert dashboard.press("Undo").page.evaluate("window.beside") == ["0.35", "0.35"]
    expect(chart).to_have_css("opacity", "1")
    expect(surface).to_have_css("opacity", "1")


def test_figures_work_if_new_data_comes_while_their_scripts_load(dashboard):
    """Streamlit then tells each figure to clean up after the older data, though it stays on the page."""
    dashboard.context.add_init_script(_SLOW_SCRIPTS)
    dashboard.page.goto(dashboard.url)
    expect(dashboard.page.locator(".st-key-graph")).to_be_attached(timeout=PATIENCE)
    dashboard.page.get_by_role("button", name="Clear evidence").click()
    expect(dashboard.page.get_by_role("button", name="Clear evidence")).to_be_disabled()
    expect(dashboard.page.locator('[data-test-script-state="notRunning"]')).to_be_attached()
    dashboard.page.evaluate("release()")
    assert dashboard.settle().click_state("smoke", "yes").card("smoke")["role"] == "evidence"
    expect(dashboard.click_cell(["dysp"]).page.locator(".mi-sheet")).to_be_visible()
