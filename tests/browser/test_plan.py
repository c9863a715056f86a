"""Setting the stakes and following a plan, by clicking."""

from playwright.sync_api import expect

import mapind_core as mi
from mapind_core.formats import saved
from tests.browser import drawing
from tests.browser.walker import enter_in_sidebar
from tests.pages.test_stakes import DECISION, SIGNS


def test_a_user_sets_ten_percent_and_follows_the_plan_to_an_ending(dashboard, tmp_path):
    liver = mi.example_workspace("hepar2").clear_evidence().with_hypothesis(["carcinoma"]).observe(SIGNS)
    mi.save_workspace(liver, tmp_path / "liver.json")
    dashboard.open().upload("liver.json", (tmp_path / "liver.json").read_bytes())
    dashboard.press("Set the stakes")
    dashboard.page.get_by_label("once the chance of that reaches").fill("10")
    dashboard.page.keyboard.press("Enter")
    expect(dashboard.main).to_contain_text(DECISION)

    dashboard.go("Plan")
    tree = dashboard.main.locator(".mi-tree")
    expect(tree.locator(".mi-end").last).to_have_text("Act on Carcinoma: absent right in 93.0%")
    for test in ("Vascular spiders", "Irregular liver edge", "Irregular liver"):
        expect(dashboard.main).to_contain_text(f"Observe {test} first.")
        tree.locator("> ul > li > .mi-edge").get_by_role("button", name="absent").dblclick()
        dashboard.settle()
    expect(dashboard.main).to_contain_text("Stop here: the tests are used up.")
    expect(dashboard.main).to_contain_text("Treat as Carcinoma: absent (present has 7.0%, below your 10%).")

    dashboard.press("Undo")
    expect(dashboard.main).to_contain_text("Observe Irregular liver first.")


def test_a_result_from_the_sidebar_is_a_step_and_a_refresh_keeps_it(dashboard):
    liver = mi.example_workspace("hepar2")
    dashboard.open().upload("liver.json", saved.write(liver)).go("Plan")
    test = mi.explain(liver.network, liver.evidence, liver.hypothesis).plan(liver.candidates).first.test
    enter_in_sidebar(dashboard, liver.network, test, liver.network[test].states[0])
    done = f"Done so far: {liver.network.title(test)}."
    expect(dashboard.main).to_contain_text(done)
    drawing.refresh(dashboard.settle())
    expect(dashboard.main).to_contain_text(done)
