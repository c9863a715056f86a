"""Drawing an influence diagram, choosing on its cards, and setting a node by intervention."""

import pytest
from playwright.sync_api import expect

import mapind_core as mi
from mapind_core.formats import saved
from tests.browser import drawing
from tests.browser.drawing import KEY


def test_a_diagram_is_drawn_from_nothing_and_its_best_option_is_marked(dashboard, tmp_path):
    drawing.start(dashboard)
    drawing.add_node(dashboard, "Rain", 150, 100)
    drawing.add_node(dashboard, "Umbrella", 450, 150, "choice")
    drawing.add_node(dashboard, "Comfort", 280, 380, "utility")
    for arc in [("Rain", "Comfort"), ("Umbrella", "Comfort"), ("Rain", "Umbrella")]:
        drawing.add_arc(dashboard, *arc)
    drawing.type_table(dashboard, "Rain", 0.3, 0.7)
    drawing.type_table(dashboard, "Comfort", 70, "wet", 80, 100)
    expect(dashboard.page.locator(".mi-sheet-advice")).to_contain_text("'wet' is not a number")
    drawing.retype(drawing.cells(dashboard).nth(1), "-20\n")
    drawing.fill(dashboard, "Units", "points")
    assert [state.get("text") for state in dashboard.card("Umbrella", KEY)["states"]] == ["best", None]

    work = drawing.stored(dashboard, tmp_path)
    decision = mi.decide(work.network)
    assert (decision.value, decision.units, decision.awaited) == (pytest.approx(77), "points", ("Rain",))

    dashboard.go("Explain").click_card("Rain", "ask")
    assert [dashboard.card(name)["role"] for name in ("Rain", "Umbrella")] == ["deciding"] * 2
    dashboard.click_card("Rain", "ask")
    assert drawing.stored(dashboard, tmp_path) == work


def test_a_finding_is_switched_to_an_intervention_by_mouse_and_back_by_keyboard(dashboard):
    def smoking():
        return dashboard.card("smoke")["states"][0]

    dashboard.open().upload("asia.json", saved.write(mi.Workspace(mi.example("asia"), hypothesis=("bronc",))))
    dashboard.click_state("lung", "no").click_card("lung", "switch").click_state("lung", "yes")
    assert dashboard.card("lung")["role"] == "set"
    assert (smoking()["p"], smoking()["seen"]) == pytest.approx((0.5, 10 / 11))

    dashboard.canvas().evaluate("(root) => root.canvas.cursor.put('lung', 0)")
    dashboard.keys("ArrowDown", "ArrowDown", "ArrowDown")
    expect(dashboard.canvas().locator(".mi-spoken")).to_contain_text("as seen, and not set")
    dashboard.keys("Enter")
    assert (dashboard.card("lung")["role"], smoking()["p"]) == ("evidence", pytest.approx(10 / 11))
    dashboard.keys("Enter", "ArrowUp", "ArrowUp").keys("Enter")
    assert dashboard.card("lung")["role"] == "free"
