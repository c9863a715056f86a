"""A live file in a tab, with the dashboard's ways of clicking the graph."""

from tests.browser.driver import PATIENCE, Dashboard

_SETTLED = """() => ["dead", "failed"].includes(document.body.dataset.engine) ||
  document.body.matches('[data-engine="live"]:not(.mi-stale)') && !document.querySelector("#screen progress")"""


class LiveTab(Dashboard):
    """The file is opened from the disk, with the network off."""

    def __init__(self, browser, path, **options):
        super().__init__(browser, path.as_uri(), offline=True, **options)

    def open(self):
        """Return as soon as the file has been read, which is before the engine is up."""
        self.page.goto(self.url)
        return self

    def settle(self):
        """Wait until every action has been answered, and all work has ended or paused."""
        self.page.wait_for_function(_SETTLED, timeout=PATIENCE)
        assert self.page.locator("body").get_attribute("data-engine") == "live", self.page.inner_text("#failure")
        return self
