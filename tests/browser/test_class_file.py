"""A class file, opened from the disk with the network off."""

from playwright.sync_api import expect

import mapind_core as mi
from mapind_core.lessons.library import SHIPPED
from tests.browser.live_tab import LiveTab
from tests.lessons.test_student import ASKED, SMOKE, rows


def test_a_student_walks_a_lesson_on_a_phone_and_hands_in_their_answers(browser, runtime, tmp_path):
    (tmp_path / "smoke.toml").write_text(SMOKE, "utf-8")
    mi.share_lessons(
        tmp_path / "class.html", [*SHIPPED.glob("*gaussian-shift.toml"), tmp_path / "smoke.toml"], "Week 3"
    )
    tab = LiveTab(browser, tmp_path / "class.html", viewport={"width": 390, "height": 700}, has_touch=True).open()
    page, box = tab.page, tab.page.get_by_label("Your answer")
    expect(page.locator("main")).to_contain_text("Left out: “The Gaussian shift”")
    tab.press("Open lesson 1:")  # before the engine is up
    box.fill("20")
    box.press("Enter")
    expect(page.locator(".mi-reason")).to_contain_text("write 20%")
    expect(box).to_have_value("20")
    box.fill("0,2")
    tab.press("Check").click_state("smoke", "no", "lesson-graph")
    expect(page.locator(".mi-result")).to_contain_text("is 1%.")
    expect(page.get_by_role("button", name="Next")).to_be_in_viewport(ratio=1)

    page.reload()
    expect(tab.settle().page.locator(".mi-result")).to_contain_text("You said “20%”")
    tab.press("Ask again")
    box.fill("10%")
    tab.press("Check").press("Next").press("Predict B").press("Finish")
    page.get_by_label("Your name").fill("Zoë, A.")
    with page.expect_download() as download:
        tab.press("Download my answers")
    assert download.value.suggested_filename == "answers-Zoë-A.csv"
    assert rows(download.value.path().read_text("utf-8")) == [
        ["Zoë, A.", "'=Smoke", "1", "A smoker", ASKED, "20%", "10%", "wrong", "2"],
        ["Zoë, A.", "'=Smoke", "2", "Anyone", "Is it rare?", "B. Rare", "B. Rare", "right", "1"],
    ]
    assert not tab.close()
