"""What the page shows between a click and its answer."""

from playwright.sync_api import expect

import mapind_core as mi
from mapind_core.formats import saved
from mapind_core.session import surveys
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
  const figures = [...document.querySelectorAll(".mi-surface, .mi-screen")];
  window.beside ??= figures.map((each) => getComputedStyle(each).opacity);
}).observe(lead, { childList: true, subtree: true })"""

# The sidebar's findings, and whether Undo is enabled, at the moment that the answer changes.
_FRAME_AT_THE_ANSWER = """(lead) => void new MutationObserver(() => {
  const find = (selector) => document.querySelector(selector);
  window.frame ??= [find(".mi-findings").textContent, !find(".st-key-undo button").disabled];
}).observe(lead, { childList: true, subtree: true })"""

# Presses a button that changes nothing, just after the next progress bar has gone.
_CLICK_AS_THE_JOB_ENDS = """() => void new MutationObserver(() => {
  const working = document.querySelector(".mi-progress");
  if (window.worked && !working && !window.clicked) {
    window.clicked = true;
    document.querySelector('.mi-tools [aria-pressed="true"]').click();
  }
  window.worked ||= working;
}).observe(document.body, { childList: true, subtree: true })"""

# Each opacity that a screen has had, at any change of the page.
_OPACITIES = """(screen) => {
  window.opacities = new Set();
  const note = () => opacities.add(getComputedStyle(screen).opacity);
  new MutationObserver(note).observe(document, { childList: true, subtree: true, characterData: true });
}"""

# The scripts of the graph and the charts wait until `release()`.
_SLOW_SCRIPTS = """{
  window.released = new Promise((done) => (window.release = done));
  window.Blob = class extends Blob {
    constructor(parts = [], options) {
      const isFigure = /sourceURL=st-bidi-(streamlit-page|screen|canvas)/.test(parts[0]);
      super(isFigure ? ["await released;", ...parts] : parts, options);
    }
  };
}"""


def test_a_click_shows_at_once_and_old_figures_fade_until_they_are_new(dashboard):
    page = dashboard.open().page
    chart, surface = page.locator(".mi-results:has(.mi-heatmap)"), dashboard.canvas().locator(".mi-surface")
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

    dashboard.go("Subsets")  # Unlike a screen, this page arrives piece by piece.
    page.locator(".stHtml:has(.mi-lead)").evaluate(_BESIDE_THE_ANSWER)
    assert set(dashboard.press("Undo").page.evaluate("window.beside")) == {"0.35"}
    expect(surface).to_have_css("opacity", "1")


def test_a_screen_fades_for_an_edit_in_the_sidebar_and_not_when_the_frame_catches_up(dashboard):
    page = dashboard.open().page
    page.locator(".mi-screen").evaluate(_OPACITIES)
    assert dashboard.click_state("smoke", "yes").page.evaluate("[...opacities]") == ["1"]
    assert "0.35" in dashboard.press("Clear evidence").page.evaluate("[...opacities]")
    expect(page.locator(".mi-screen")).to_have_css("opacity", "1")


def test_a_click_runs_only_the_screen_and_the_frame_catches_up(dashboard):
    page = dashboard.open().page
    undo = page.get_by_role("button", name="Undo")
    page.locator(".mi-lead").evaluate(_FRAME_AT_THE_ANSWER)
    dashboard.click_state("smoke", "yes")
    findings, could_undo = page.evaluate("window.frame")
    assert "Smoker: yes" in findings and not could_undo
    expect(undo).to_be_enabled()
    expect(dashboard.sidebar).to_contain_text("Unsaved changes")
    dashboard.example("Frost").click_state("sky", "clear")  # A decision's goals have a list of the same kind.
    expect(dashboard.sidebar.locator(".mi-finding")).to_have_text(["Forecast: no warning✕", "Night sky: clear✕"])


def test_figures_work_if_new_data_comes_while_their_scripts_load(dashboard):
    """Streamlit then tells each figure to clean up after the older data, though it stays on the page."""
    dashboard.context.add_init_script(_SLOW_SCRIPTS)
    dashboard.page.goto(dashboard.url)
    expect(dashboard.page.locator(".st-key-explain")).to_be_attached(timeout=PATIENCE)
    dashboard.page.get_by_role("button", name="Clear evidence").click()
    expect(dashboard.page.get_by_role("button", name="Clear evidence")).to_be_disabled()
    expect(dashboard.page.locator('[data-test-script-state="notRunning"]')).to_be_attached()
    dashboard.page.evaluate("release()")
    assert dashboard.settle().click_state("smoke", "yes").card("smoke")["role"] == "evidence"
    expect(dashboard.click_cell(["dysp"]).page.locator(".mi-picked")).to_be_visible()


def test_the_table_under_a_screen_follows_its_job_though_a_click_comes_as_that_ends(dashboard):
    """So large a network is drawn before it is surveyed, and so at first it has no table."""
    rows = [[0.9, 0.1], [0.2, 0.8]]
    chain = [mi.DiscreteNode(f"n{i + 1}", ("a", "b"), (f"n{i}",), rows) for i in range(surveys.LARGE)]
    network = mi.Network([mi.DiscreteNode("n0", ("a", "b"), (), [0.6, 0.4]), *chain])
    dashboard.open().upload("chain.json", saved.write(mi.Workspace(network, {}, ("n0",)).with_observable(["n1", "n2"])))
    dashboard.page.evaluate(_CLICK_AS_THE_JOB_ENDS)
    dashboard.choose("evidence-node", "n3").choose("evidence-of-n3", "a")
    assert dashboard.page.evaluate("window.clicked")
    expect(dashboard.main).to_contain_text("All the sets tried")
