"""The scripts as modules: what linking keeps of them, and that they need no Streamlit."""

import base64
import hashlib

import pytest

from mapind_core import example_workspace
from mapind_core.base.assets import WEB
from mapind_core.present import web
from mapind_core.present.network.graph import scene

# A host that takes no action until it is told to.
_HOST = """(data) => {
  window.sent = [];
  const send = (...actions) => {
    const count = sent.push(...actions);
    return { answeredBy: ({ taken }) => taken >= count, settled: async () => {} };
  };
  window.mounted = component.mount(document.body, data, send);
}"""


@pytest.fixture
def page(browser):
    context, faults = browser.new_context(offline=True), []
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    context.close()
    assert not faults


def test_linked_modules_have_the_exports_that_the_browser_finds_and_leave_no_globals(page):
    page.route("http://localhost/**/*.js", lambda route: route.fulfill(path=WEB / route.request.url.split("/", 3)[3]))
    page.route("http://localhost/", lambda route: route.fulfill(content_type="text/html", body=""))
    page.goto("http://localhost/")
    before = page.evaluate("Object.keys(window)")
    for script in (path.relative_to(WEB).as_posix() for path in WEB.rglob("*.js")):
        native = page.evaluate("async (script) => Object.keys(await import(`/${script}`))", script)
        assert sorted(page.evaluate(f"Object.keys({web.linked(script)})")) == native, script
    assert page.evaluate("Object.keys(window)") == before


def test_the_canvas_works_for_another_host_under_a_strict_policy(page):
    script = f"{web.vis_network()}\nwindow.component = {web.linked('canvas/canvas.js')};"
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    style = (WEB / "canvas/canvas.css").read_text("utf-8")
    head = f'<meta http-equiv="Content-Security-Policy" content="{policy}"><style>{style}</style>'
    page.set_content(f"<!doctype html>{head}<body><script>{script}</script>")
    framing = {"view": "", "few": True, "focus": ["smoke"], "titles": [], "height": "500px", "live": True}
    data = scene(example_workspace("asia")) | framing | {"question": "first", "picture": ""}
    page.evaluate(_HOST, data)
    for key in "Tab", "Tab", "Tab", "Tab", "ArrowDown", "Enter":  # past the three zoom buttons
        page.keyboard.press(key)
    assert page.evaluate("sent") == [{"kind": "state", "node": "smoke", "state": "yes"}]
    for taken, faded in (0, 1), (1, 0):
        page.evaluate("(data) => mounted.update(data)", data | {"taken": taken})
        assert page.locator(".mi-faded").count() == faded


def test_the_scripts_are_sent_to_a_tab_once(dashboard):
    frames = []
    dashboard.page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    dashboard.open().click_state("smoke", "yes").go("Network").go("Plan").go("Explain").click_state("smoke", "no")
    assert sum(b"class Canvas " in frame for frame in frames) == 1


def test_an_arcs_label_steps_aside_from_a_tag_in_its_way(page):
    drawn = scene(example_workspace("asia"))
    card = next(card for card in drawn["nodes"] if card["id"] == "lung")  # It has the tag "not observable".
    foot = card["y"] + card["height"] / 2
    arc = {"edge": {"label": "80%"}, "path": [{"x": card["x"], "y": foot + down} for down in (0, 42)]}
    x, y = page.evaluate(
        """([arc, card, size]) => {
          const ctx = document.createElement("canvas").getContext("2d");
          let place;
          ctx.fillText = (text, x, y) => (place = [x, y]);
          EDGES.drawLabels(ctx, [arc], [card], size, {});
          return place;
        }""".replace("EDGES", f"({web.linked('canvas/edges.js')})"),
        [arc, card, drawn["card"]],
    )
    assert foot + 22 <= y <= foot + 42 and 20 < abs(x - card["x"]) < 30  # below the tag, and beside the arrowhead
