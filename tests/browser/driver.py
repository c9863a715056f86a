"""Using the dashboard as a person does, with the mouse and the keyboard."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

from mapind_core import example_workspace
from mapind_core.formats import saved

CHROMIUMS = ("chromium", "chromium-browser", "google-chrome", "chrome")
ROOT = Path(__file__).parents[2]
PATIENCE = 120_000  # ms for a page to load or settle, on a busy machine

expect.set_options(timeout=20_000)

_WATCH_FOR_TRACEBACKS = """new MutationObserver(() => {
  const shown = document.querySelector('[data-testid="stException"], [data-testid="stErrorElementStack"]');
  if (shown) window.reportFault(shown.parentElement.textContent);
}).observe(document, { childList: true, subtree: true })"""

# Without a graphics card, the frames of a spinner or a fade cost more than the page itself.
_SKIP_ANIMATIONS = """{
  const still = new CSSStyleSheet();
  still.replaceSync(`*, ::before, ::after {
    animation-duration: 0s !important; animation-iteration-count: 1 !important; transition-duration: 0s !important }`);
  document.adoptedStyleSheets.push(still);
}"""

_CARD_POINT = """(root, [node, part, state]) => {
  const { cards, network, surface, data: { card: size } } = root.canvas, card = cards.get(node);
  if (!card) return null;
  const row = part === "state" ? card.rows.findIndex((row) => row.name === state) : card.rows?.length ?? 0;
  if (row < 0) throw Error(`The card of ${node} has no row for ${state}`);
  const fixed = { title: size.header / 2, ask: size.header / 2, switch: card.height + 8 };
  const down = fixed[part] ?? size.header + (row + 0.5) * size.row;
  const centre = network.getPosition(node), box = surface.getBoundingClientRect();
  const { x, y } = network.canvasToDOM({
    x: centre.x + (part === "ask" ? size.width / 2 - 15 : 0), y: centre.y - card.height / 2 + down });
  return x > 0 && y > 0 && x < box.width && y < box.height ? [box.left + x, box.top + y] : null;
}"""

_PLACE_OF_POINT = """(plot, pick) => {
  const same = (other) => other === pick;
  const trace = plot._fullData.find((trace) => trace.customdata?.some(same));
  const i = trace.customdata.findIndex(same), { xaxis, yaxis } = plot._fullLayout, box = plot.getBoundingClientRect();
  const zoom = box.width / plot.offsetWidth, along = (axis, value) => zoom * (axis._offset + axis.d2p(value));
  return [box.left + along(xaxis, trace.x[i]), box.top + along(yaxis, trace.y[i])];
}"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def launch(folder, *arguments, checkout=ROOT):
    """The `mapind` command, run in `folder`."""
    command = [sys.executable, "-c", "from mapind_core.cli import main; main()", *map(str, arguments)]
    path = os.pathsep.join(filter(None, [str(checkout), os.environ.get("PYTHONPATH")]))
    return subprocess.Popen(
        command, cwd=folder, env=os.environ | {"PYTHONPATH": path}, stdout=subprocess.PIPE, text=True
    )


@contextmanager
def serving(folder, *arguments, port=None, checkout=ROOT):
    """The address of a new server, which ends with the block."""
    port = port or free_port()
    with launch(folder, *arguments, "--port", port, "--no-browser", checkout=checkout) as process:
        try:
            url = f"http://127.0.0.1:{port}"
            assert url in process.stdout.readline()
            yield url
        finally:
            process.terminate()
            process.stdout.read()  # ends when the server, which shares the pipe, has gone too


class Dashboard:
    """One tab. Each action returns once the page has been drawn again. `page` is Playwright's."""

    def __init__(self, browser, url, **options):
        self.url, self.faults = url, []
        self.context = browser.new_context(**{"viewport": {"width": 1440, "height": 900}, **options})
        self.context.on("request", self._check_host)
        self.context.expose_function("reportFault", lambda text: self.faults.append(f"Traceback: {text}"))
        self.context.add_init_script(_WATCH_FOR_TRACEBACKS)
        self.context.add_init_script(_SKIP_ANIMATIONS)
        self.context.add_init_script(path=Path(__file__).with_name("settling.js"))
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(f"Script error: {error.stack or error}"))
        self.sidebar = self.page.get_by_test_id("stSidebar")
        self.main = self.page.get_by_test_id("stMain")
        self.refusal = self.page.locator(".st-key-refusal")

    def close(self):
        """Close the tab, and return all that went wrong in it."""
        self.context.close()
        return list(dict.fromkeys(self.faults))

    def open(self, path=""):
        self.page.goto(f"{self.url}/{path}")
        self.main.locator(".mi-text").first.wait_for(timeout=PATIENCE)
        return self.settle()

    def settle(self):
        """Wait until the server has answered all that was asked, its jobs have ended or paused, and all is drawn."""
        self.page.evaluate("(patience) => settled(patience)", PATIENCE)
        return self

    def go(self, title):
        """Change page by the navigation bar."""
        self.page.get_by_test_id("stTopNavLink").filter(has_text=title, visible=True).first.click()
        return self.settle()

    def keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.settle()

    def tab_to(self, target, key="Tab"):
        """Press Tab until the locator's element has the focus."""
        for _ in range(60):
            if target.evaluate("(element) => element === document.activeElement"):
                return self
            self.page.keyboard.press(key)
        raise AssertionError(f"The keyboard does not reach {target}")

    def press(self, name):
        self.page.get_by_role("button", name=name).filter(visible=True).first.click()
        return self.settle()

    def choose(self, key, *options):
        """Pick options, by the start of their text, in the selectbox or multiselect with that key."""
        for option in options:
            field = self.page.locator(f".st-key-{key} input")
            field.click()
            field.fill(option)
            self.page.get_by_role("option").filter(has_text=option).filter(has_not_text="matches").first.click()
            if self.settle().page.get_by_role("listbox").count():  # with none open, Escape would empty the box
                self.page.keyboard.press("Escape")
        return self

    def example(self, title):
        return self.choose("example", title)

    def all_observable(self, name):
        """Open an example with its question, and with every node marked as observable."""
        workspace = example_workspace(name)
        return self.upload(f"{name}.json", saved.write(workspace.with_observable(workspace.network.nodes)))

    def upload(self, name, content):
        self.sidebar.get_by_role("button", name="File").click()
        data = content.encode() if isinstance(content, str) else content
        box = self.page.locator('[class*="st-key-upload-"] input[type=file]')
        box.wait_for(state="attached")
        self.settle()
        box.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})
        box.wait_for(state="detached", timeout=60_000)
        return self.settle()

    def canvas(self, key="graph"):
        return self.page.locator(f'.mi-canvas[data-name="{key}"]')

    def card(self, node, key="graph"):
        """What the canvas is drawing for a node (see `present.network.graph.scene`), or None."""
        return self.canvas(key).evaluate("(root, node) => root.canvas.cards.get(node)", node)

    def card_point(self, node, part="title", state=None, key="graph"):
        """Where a part of a card is on screen. A card that is out of sight is first found with the search box."""
        canvas = self.canvas(key)
        canvas.scroll_into_view_if_needed()
        if canvas.evaluate(_CARD_POINT, [node, part, state]) is None:
            canvas.get_by_label("Find a node").fill(node)
            canvas.get_by_label("Find a node").press("Enter")
            self.settle()
        return canvas.evaluate(_CARD_POINT, [node, part, state])

    def click_card(self, node, part="title", key="graph"):
        """`part` is title, ask (the question mark), value (of a continuous node), more (states) or switch."""
        self.page.mouse.click(*self.card_point(node, part, key=key))
        return self.settle()

    def click_state(self, node, state, key="graph"):
        self.page.mouse.click(*self.card_point(node, "state", state, key))
        return self.settle()

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=12)
        self.page.mouse.up()
        return self.settle()

    def hold_slider(self, share):
        """Drag the first slider from its middle to a share of its length, and do not let go."""
        slider = self.main.get_by_role("slider").first
        slider.hover()
        box = slider.bounding_box()
        self.page.mouse.down()
        self.page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2, steps=12)
        return self.settle()

    def plot(self, key=None):
        """The Plotly chart with that key, or else the page's heatmap."""
        return self.page.locator(f".st-key-{key} .js-plotly-plot" if key else ".mi-heatmap")

    def click_cell(self, pick):
        """Click a heatmap's cell, by its list of nodes or the number of its case."""
        buttons = self.plot().locator("button")
        buttons.first.wait_for()
        actions = buttons.evaluate_all("(all) => all.map((button) => JSON.parse(button.dataset.action))")
        picks = [sorted(action["nodes"]) if "nodes" in action else action["case"] for action in actions]
        buttons.nth(picks.index(sorted(pick) if isinstance(pick, list) else pick)).click()
        return self.settle()

    def click_point(self, pick, key):
        """Click the point of a Plotly chart whose `customdata` is `pick`."""
        self.plot(key).scroll_into_view_if_needed()
        point = self.plot(key).evaluate(_PLACE_OF_POINT, pick)
        self.page.mouse.move(*point, steps=3)
        self.plot(key).locator(".hovertext").first.wait_for()
        self.page.mouse.click(*point)
        return self.settle()

    def _check_host(self, request):
        address = urlsplit(request.url)
        if address.scheme not in ("blob", "data", "file") and address.netloc != urlsplit(self.url).netloc:
            self.faults.append(f"Request to another host: {request.url}")
