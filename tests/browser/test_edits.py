"""An edit is what the user did: none is lost, none is made up, and none reaches another case or network.

For other walks: `MAPIND_WALK_SEED=7 MAPIND_WALKS=20 pytest tests/browser/test_edits.py -k walk`.
"""

import os
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import mapind_core as mi
from mapind_core.formats import saved
from mapind_core.session import costs, named_cases
from tests.browser import drawing
from tests.browser.walker import OTHERS, TYPING, Walker, files

FIRST_SEED = int(os.environ.get("MAPIND_WALK_SEED", "0"))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("MAPIND_WALKS", "2")))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_walk_ends_with_the_workspace_of_its_model(dashboard, tmp_path, seed):
    """It takes every step in any order, and types before half of them. Walks with an odd seed are hurried."""
    walker = Walker(dashboard, tmp_path, np.random.default_rng(seed), hurried=seed % 2 == 1)
    for step in walker.rng.permutation(OTHERS):
        if walker.rng.random() < 0.5:
            walker.take(walker.any_of(TYPING))
        walker.take(step)
    walker.check()


def opened(dashboard, workspace, path=""):
    return dashboard.open(path).upload("work.json", saved.write(workspace))


def holds(dashboard, folder, workspace):
    return saved.write(drawing.stored(dashboard, folder)) == saved.write(workspace)


def test_one_case_keeps_its_notes_from_another(dashboard, tmp_path):
    start, _, other = files()
    opened(dashboard, start).sidebar.get_by_text("Named cases").click()
    dashboard.settle().choose("named-case", "Ada").press("Report").keys("Escape")
    dashboard.choose("named-case", "Ben").go("Subsets").press("Report")
    expect(dashboard.page.get_by_label("Notes", exact=True)).to_have_value("Notes on Ben")
    assert holds(dashboard.keys("Escape"), tmp_path, named_cases.switch_case(start, "Ben"))
    assert holds(dashboard.upload("other.json", saved.write(other)).go("Explain"), tmp_path, other)


@pytest.mark.parametrize("closing", ["Escape", "click"])
def test_costs_outlive_their_box_a_file_and_an_undo(dashboard, tmp_path, closing):
    start, priced, _ = files()
    opened(dashboard, start, "plan").press("Costs")
    drawing.retype(dashboard.page.get_by_label("Its cost", exact=True), "40")
    dashboard.keys("Escape") if closing == "Escape" else dashboard.main.locator(".mi-headline").first.click()
    typed = costs.with_cost(start, start.candidates[0], 40)
    assert holds(dashboard, tmp_path, typed)
    dashboard.press("Costs").keys("Escape").upload("priced.json", saved.write(priced))
    assert holds(dashboard.go("Explain").go("Plan"), tmp_path, priced)
    dashboard.press("Costs").keys("Escape").press("Undo").press("Undo")
    assert holds(dashboard.go("Explain"), tmp_path, start)


def test_text_is_stored_when_one_quick_click_leaves_its_box_and_its_page(dashboard, tmp_path):
    opened(dashboard, files()[0])
    for credit in ("One", "Two", "Three"):
        dashboard.go("Network").page.get_by_role("tab", name="Save and export").click()
        link = drawing.middle(dashboard.settle().page.get_by_test_id("stTopNavLink").filter(has_text="Cases").first)
        drawing.retype(dashboard.page.get_by_label("Credit"), credit)
        dashboard.page.mouse.click(*link)
        expect(dashboard.page).to_have_url(f"{dashboard.url}/cases")
        assert drawing.stored(dashboard, tmp_path).network.credit == credit


def test_notes_are_stored_when_a_click_on_another_control_closes_their_box(dashboard, tmp_path):
    page = opened(dashboard, files()[0]).press("Report").page
    drawing.retype(page.get_by_label("Notes", exact=True), "Saved")
    assert mi.load_workspace(drawing.save(dashboard, tmp_path)).reports["Ben"].notes == "Saved"
    drawing.retype(dashboard.press("Report").page.get_by_label("Notes", exact=True), "Left")
    assert drawing.stored(dashboard.go("Plan"), tmp_path).reports["Ben"].notes == "Left"


def test_the_keyboard_stays_where_it_is(dashboard):
    page = opened(dashboard, files()[0], "plan").press("Costs").page
    one, every = page.get_by_label("Its cost", exact=True), page.get_by_label("All the costs")
    for typed in ("2,5", "dear", "3"):
        drawing.retype(one, f"{typed}\n")
        expect(dashboard.settle().page.locator(".mi-reason")).to_have_count(int(typed == "dear"))
        expect(one).to_have_value(typed)
        expect(one).to_be_focused()
    drawing.retype(one, "4\t")
    dashboard.settle()
    expect(every).to_have_value(re.compile("4$"))
    expect(every).to_be_focused()
    dashboard.keys("Escape").sidebar.locator(".st-key-hypothesis input").click()
    for title in ("Lung cancer", "Tuberculosis"):
        page.get_by_role("option", name=title).click()
        expect(dashboard.settle().page.get_by_role("listbox")).to_be_visible()


def test_a_list_keeps_its_height_when_it_is_left(dashboard):
    """If it shrank as a button below was pressed, the button would move away before the click had ended."""
    dashboard.open().sidebar.locator(".st-key-hypothesis input").press_sequentially("Lung")
    dashboard.page.get_by_role("option", name="Lung cancer").click()
    expect(dashboard.settle().sidebar.locator(".st-key-hypothesis input")).to_have_value("")
    heights = """(list) => [...Array(300).keys()].map((more) => {
      list.style.width = `${150 + more}px`;
      const input = list.querySelector("input");
      return ["focus", "blur"].map((how) => (HTMLElement.prototype[how].call(input), list.offsetHeight));
    })"""
    found = dashboard.sidebar.get_by_test_id("stMultiSelect").evaluate(heights)
    assert len({entered for entered, _ in found}) > 1 and all(entered == left for entered, left in found)


def test_a_refusal_covers_nothing_and_moves_nothing(dashboard):
    before = dashboard.open().canvas().bounding_box()
    strip = dashboard.upload("broken.bif", "nonsense").refusal.bounding_box()
    for part in (dashboard.main, dashboard.sidebar):
        assert part.bounding_box()["y"] + part.bounding_box()["height"] <= strip["y"] + 1
    assert dashboard.canvas().bounding_box() == before
    expect(dashboard.go("Subsets").refusal).to_have_count(0)
