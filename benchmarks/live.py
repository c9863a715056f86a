"""The live file of ALARM: its size, its start and a warm click.

    python -m benchmarks.live [CHECKOUT]

The start ends when a choice that was made at once has its answer on the page. Its yardstick is a page that holds only
Pyodide and NumPy, packed in the same way, up to the end of `import numpy`. Each start has a new browser, and the two
pages take turns. The click is that of `benchmarks.click`, against the dashboard of this checkout or of another.
"""

import shutil
import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.click import CLICKS, in_turn
from mapind_core import example_workspace
from mapind_core.base.limits import MAX_LIVE_BYTES
from mapind_core.base.work import finish
from mapind_core.live import packing
from mapind_core.live.page import writing
from mapind_core.live.runtime import fetching
from tests.browser.driver import CHROMIUMS, ROOT, Dashboard, serving
from tests.browser.live_tab import LiveTab

START_TARGET = 1.5  # times the bare start
STARTS = 7

START_BARE = """<script>
const text = [...document.querySelectorAll("[type='text/plain']")].map((script) => script.textContent);
const worker = new Worker(`data:text/javascript;base64,${text[0]}`, { type: "module" });
worker.postMessage({ packs: text.slice(1) });
window.started = new Promise((done, fail) => worker.onmessage = ({ data }) => {
  if (data.failure) fail(Error(data.failure));
  if (data.progress === 1) done(performance.now());
});
</script>"""
CHOOSE_AT_ONCE = """() => new Promise((done, fail) => {
  const select = document.querySelector('select[aria-label^="Wedge pressure"]');
  select.selectedIndex = select.length - 1;
  select.dispatchEvent(new Event("change", { bubbles: true }));
  new MutationObserver(() => {
    if (!document.body.matches(".mi-stale")) done(performance.now());
    if (document.getElementById("cause").textContent) fail(Error(document.getElementById("cause").textContent));
  }).observe(document.body, { attributes: true });
})"""


def bare_page(runtime):
    nothing = packing.packed({"mapind_core/live/worker.py": b"def start(): pass"})
    texts = packing.worker_script(runtime), *packing.runtime_packs(runtime), nothing
    return "".join(f'<script type="text/plain">{text}</script>' for text in texts) + START_BARE


def start(launch, path, script):
    with closing(launch()) as browser:
        tab = browser.new_page()
        tab.goto(path.as_uri())
        return tab.evaluate(script) / 1000


def main(checkout=ROOT):
    runtime = finish(fetching())
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:

        def launch():
            return playwright.chromium.launch(executable_path=next(filter(None, map(shutil.which, CHROMIUMS))))

        live, bare = Path(folder, "live.html"), Path(folder, "bare.html")
        size = live.write_bytes(finish(writing(runtime, example_workspace("alarm"))).encode())
        bare.write_bytes(bare_page(runtime).encode())
        print(f"size:  {size / 1e6:.1f} MB, and the limit is {MAX_LIVE_BYTES / 1e6:.0f} MB")

        starts = [(start(launch, live, CHOOSE_AT_ONCE), start(launch, bare, "window.started")) for _ in range(STARTS)]
        ratios = sorted(ours / theirs for ours, theirs in starts)
        ratio, (ours, theirs) = statistics.median(ratios), map(statistics.median, zip(*starts, strict=True))
        print(f"start: {ours:.2f} s to the first answer, and {theirs:.2f} s for bare Pyodide with NumPy")
        print(f"       {ratio:.2f} times as long ({ratios[0]:.2f} to {ratios[-1]:.2f}); the target is {START_TARGET}")

        with serving(folder, checkout=Path(checkout).resolve()) as url:
            browser = launch()
            tabs = LiveTab(browser, live).open().settle(), Dashboard(browser, url).open().example("ALARM")
            click, served_click = map(statistics.median, in_turn(tabs, CLICKS))
        print(f"click: {click:.3f} s, and {served_click:.3f} s in the dashboard of {checkout}")
    raise SystemExit(size > MAX_LIVE_BYTES or ratio > START_TARGET or click > served_click)


if __name__ == "__main__":
    main(*sys.argv[1:])
