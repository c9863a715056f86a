"""How long a click on a state of ALARM takes to repaint the bars, the answer and the heatmap.

    python -m benchmarks.click [CHECKOUT]

Each click makes evidence that the server has not seen, so nothing comes from its cache. The time is taken in the
browser, from the release of the button to the end of the first frame in which all three are new and none is faded.
The yardstick in the same run is the bare round trip: a click on "Nearby" while that is already chosen, which changes
nothing. Given the folder of another checkout, each click is made there too, in turn.
"""

import shutil
import statistics
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUMS, ROOT, Dashboard, serving

TARGET = 0.6  # of the time that the other checkout takes
STATES = [("LVFAILURE", "FALSE"), ("PCWP", "HIGH"), ("STROKEVOLUME", "LOW"), ("LVEDVOLUME", "HIGH")]
CLICKS = [STATES[(i & -i).bit_length() - 1] for i in range(1, 16)]  # a Gray code, so no evidence comes twice
ROUND_TRIPS = [(None, None)] * 9

WATCH = """(node) => {
  const data = () => document.querySelector(".mi-canvas").canvas.data;
  const role = () => data().nodes.find(({ id }) => id === node)?.role;
  const heatmap = () => document.querySelector(".mi-heatmap, .st-key-heatmap .hm")?.innerHTML;
  const answer = () => document.querySelector(".mi-lead, .st-key-lead").textContent;
  const unfinished = () => document.querySelector(".mi-faded, .mi-panels progress");
  const [oldData, oldRole, oldHeatmap] = [data(), role(), heatmap()];
  const repainted = () => node === null ? data() !== oldData :
    role() !== oldRole && heatmap() && heatmap() !== oldHeatmap && !unfinished();
  window.onShow = () => [role(), heatmap(), answer()];
  window.taken = new Promise((done, fail) => addEventListener("pointerup", ({ timeStamp }) => {
    const stop = (shown) => () => done([performance.now() - timeStamp, shown]);
    const look = () => requestAnimationFrame(repainted() ? stop(onShow()) : look);
    look();
    setTimeout(fail, 20000, Error(`Nothing was repainted after the click on ${node}`));
  }, { once: true, capture: true }));
}"""


def timed(dashboard, node, state):
    """The seconds that a click on a state takes or, without a node, a bare round trip."""
    if node is None:
        box = dashboard.page.get_by_role("button", name="Nearby").bounding_box()
        point = box["x"] + 5, box["y"] + 5
    else:
        point = dashboard.card_point(node, "state", state)
    dashboard.page.evaluate(WATCH, node)
    dashboard.page.mouse.click(*point)
    milliseconds, shown = dashboard.page.evaluate("window.taken")
    assert shown == dashboard.settle().page.evaluate("onShow()"), "The page changed after the clock was stopped."
    return milliseconds / 1000


def in_turn(dashboards, clicks):
    """The times of each dashboard."""
    return list(zip(*([timed(each, *click) for each in dashboards] for click in clicks), strict=True))


def main(*others):
    checkouts = [ROOT, *(Path(other).resolve() for other in others)]
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, ExitStack() as servers:
        browser = playwright.chromium.launch(executable_path=next(filter(None, map(shutil.which, CHROMIUMS))))
        urls = [servers.enter_context(serving(folder, checkout=checkout)) for checkout in checkouts]
        dashboards = [Dashboard(browser, url).open().example("ALARM") for url in urls]
        times, floors = in_turn(dashboards, CLICKS), in_turn(dashboards, ROUND_TRIPS)
    medians = list(map(statistics.median, times))
    for checkout, median, its, floor in zip(checkouts, medians, times, map(statistics.median, floors), strict=True):
        print(checkout if checkout == ROOT else f"{checkout}, of whose time this one takes {medians[0] / median:.2f}")
        print(f"  click to repaint: median {median:.3f} s, slowest {max(its):.3f} s of {len(its)}")
        print(f"  bare round trip:  median {floor:.3f} s, so a repaint takes {median / floor:.1f} times that")
    raise SystemExit(any(medians[0] > TARGET * other for other in medians[1:]))


if __name__ == "__main__":
    main(*sys.argv[1:])
