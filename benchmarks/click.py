"""How long a click on a state of ALARM takes to repaint the bars, the answer and the heatmap.

    python -m benchmarks.click [CHECKOUT]

Each click makes evidence that the server has not seen, so nothing comes from its cache. The time is taken in the
browser, from the release of the button to the end of the first frame in which all three are new and none is faded.
The yardstick in the same run is a click that is refused: a round trip and a run of the page, with nothing to compute
or redraw. Given the folder of another checkout, each click is made there too, in turn.
"""

import shutil
import statistics
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUMS, ROOT, Dashboard, serving

TARGET = 0.5  # seconds
STATES = [("LVFAILURE", "FALSE"), ("PCWP", "HIGH"), ("STROKEVOLUME", "LOW"), ("LVEDVOLUME", "HIGH")]
CLICKS = [STATES[(i & -i).bit_length() - 1] for i in range(1, 16)]  # a Gray code, so no evidence comes twice
REFUSED = [("HYPOVOLEMIA", "TRUE")] * 7

WATCH = """([node, refused]) => {
  const role = () => document.querySelector(".mi-canvas").canvas.data.nodes.find(({ id }) => id === node).role;
  const heatmap = () => document.querySelector(".mi-heatmap, .st-key-heatmap .hm")?.innerHTML;
  const answer = () => document.querySelector(".mi-lead, .st-key-lead").textContent;
  const [oldRole, oldHeatmap] = [role(), heatmap()];
  const repainted = () => refused ? document.querySelector(".st-key-refusal") :
    role() !== oldRole && heatmap() && heatmap() !== oldHeatmap && !document.querySelector(".mi-faded");
  window.onShow = () => [role(), heatmap(), answer()];
  window.taken = new Promise((done, fail) => addEventListener("pointerup", ({ timeStamp }) => {
    const stop = (shown) => () => done([performance.now() - timeStamp, shown]);
    const look = () => requestAnimationFrame(repainted() ? stop(onShow()) : look);
    look();
    setTimeout(fail, 20000, Error(`Nothing was repainted after the click on ${node}`));
  }, { once: true, capture: true }));
}"""


def timed(dashboard, node, state, refused=False):
    point = dashboard.card_point(node, "state", state)
    dashboard.page.evaluate(WATCH, [node, refused])
    dashboard.page.mouse.click(*point)
    milliseconds, shown = dashboard.page.evaluate("window.taken")
    assert shown == dashboard.settle().page.evaluate("onShow()"), "The page changed after the clock was stopped."
    if refused:
        dashboard.press("Dismiss")
    return milliseconds / 1000


def in_turn(dashboards, clicks, refused=False):
    """The times of each dashboard."""
    return list(zip(*([timed(each, *click, refused) for each in dashboards] for click in clicks), strict=True))


def main(*others):
    checkouts = [ROOT, *(Path(other).resolve() for other in others)]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, ExitStack() as servers:
        browser = playwright.chromium.launch(executable_path=next(filter(None, map(shutil.which, CHROMIUMS))))
        urls = [servers.enter_context(serving(folder, checkout=checkout)) for checkout in checkouts]
        dashboards = [Dashboard(browser, url).open().example("ALARM") for url in urls]
        times, floors = in_turn(dashboards, CLICKS), in_turn(dashboards, REFUSED, refused=True)
    medians = list(map(statistics.median, times))
    for checkout, median, its, floor in zip(checkouts, medians, times, map(statistics.median, floors), strict=True):
        print(checkout if checkout == ROOT else f"{checkout}, which takes {median / medians[0]:.1f} times as long")
        print(f"  click to repaint: median {median:.3f} s, slowest {max(its):.3f} s of {len(its)}")
        print(f"  a refused click:  median {floor:.3f} s, so a repaint takes {median / floor:.1f} times a round trip")
    raise SystemExit(medians[0] > TARGET)


if __name__ == "__main__":
    main(*sys.argv[1:])
