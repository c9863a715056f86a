import shutil
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser import driver


def test_the_wheel_serves_every_page_from_any_folder(browser, new_dashboard, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=driver.ROOT, check=True
    )
    shutil.unpack_archive(next(tmp_path.glob("*.whl")), tmp_path / "installed", "zip")
    assert (tmp_path / "installed/mapind_core/_app/.streamlit/config.toml").exists()
    with (tmp_path / "installed/mapind_core/_app/assets/web/page.css").open("a") as style:
        style.write("body { z-index: 7; }")  # a mark that the checkout lacks
    with driver.serving(tmp_path, checkout=tmp_path / "installed") as url:
        dashboard = new_dashboard(url).open("taxonomy")  # a deep link as the server's first request
        for title in "Subsets", "Plan", "Sensitivity", "Posterior shift", "Network", "Cases", "Lessons", "Explain":
            dashboard.go(title)
            expect(dashboard.page).to_have_title(f"{title} · mapind")
        expect(dashboard.plot()).to_be_visible()
        expect(dashboard.page.locator("body")).to_have_css("z-index", "7")
