"""One server and one Chromium for each test process, and a fresh tab for each test.

    def test_something(dashboard):
        dashboard.open("subsets").example("Asia")
        dashboard.click_state("smoke", "yes")
        expect(dashboard.page.get_by_text("...")).to_be_visible()

A test fails if its tab ever shows a traceback, throws in a script, or asks another host for anything.
`tests/browser/driver.py` has the helpers.
"""

import os
import shutil

import pytest

from mapind_core import save_workspace
from tests.browser.driver import CHROMIUMS, Dashboard, serving
from tests.pages.app import asia

# For each new window, Chromium would start further processes to draw an address bar that nobody sees.
UNSEEN = "WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,SpareRendererForSitePerProcess"
# A second list replaces Playwright's own, so these repeat the part of it that keeps tests steady and offline.
UNSTEADY = "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,HttpsUpgrades,LensOverlay"
ONLINE = "MediaRouter,OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch,Translate"
# No page uses WebGL, and emulating a graphics card is slower than drawing without one.
LEAN = ["--disable-gpu", "--disable-software-rasterizer", f"--disable-features={UNSEEN},{UNSTEADY},{ONLINE}"]


@pytest.fixture(scope="session")
def browser():
    if not (path := next(filter(None, map(shutil.which, CHROMIUMS)), None)):
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("The browser tests need Chromium or Chrome on the PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=LEAN)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """It opens on ASIA, whose figures the tests know."""
    folder = tmp_path_factory.mktemp("server")
    save_workspace(asia(), folder / "asia.json")
    with serving(folder, "asia.json") as url:
        yield url


@pytest.fixture
def new_dashboard(browser, server):
    """Makes tabs that share nothing, as two users' would. Options go to Playwright's `new_context`."""
    made = []

    def make(url=server, **options):
        made.append(Dashboard(browser, url, **options))
        return made[-1]

    yield make
    assert not [fault for dashboard in made for fault in dashboard.close()]


@pytest.fixture
def dashboard(new_dashboard):
    return new_dashboard()
