from pathlib import Path

from playwright.sync_api import expect

from tests.browser import drawing

FILE = Path(__file__).parents[1] / "pages" / "orchard.xdsl"


def test_an_influence_diagram_is_opened_answered_and_annotated(dashboard, tmp_path):
    dashboard.open().upload(FILE.name, FILE.read_bytes())
    expect(dashboard.main).to_contain_text("opened as choices")
    dashboard.click_card("spray", "ask")  # A choice has no question mark, so this does nothing.
    expect(dashboard.main).to_contain_text("Make one choice first")
    dashboard.page.mouse.move(*dashboard.card_point("roots"))
    hover = dashboard.canvas().locator(".mi-surface").get_attribute("title")
    assert all(part in hover for part in ("Set Spraying", "not observable", "felling the tree"))
    dashboard.click_state("spray", "s1")
    expect(dashboard.main.locator(".mi-headline").first).to_contain_text("Blighted")
    expect(dashboard.plot()).to_contain_text("Leaf spots")

    dashboard.go("Network").click_card("spray", key=drawing.KEY)
    dashboard.page.get_by_role("checkbox", name="A choice").uncheck()
    dashboard.click_card("roots", key=drawing.KEY)
    bounds = drawing.box(dashboard, "Bounds of the intervals")
    drawing.retype(bounds, "0; 9; 2,5\n")
    expect(dashboard.refusal).to_contain_text("2,5 comes after 9")
    expect(bounds).to_have_value("0; 9; 2,5")
    drawing.retype(drawing.box(dashboard, "State 1"), "bad\tRotten through")
    drawing.retype(bounds, "0; 2,5; inf\tDug up.\nWashed.")
    work = drawing.stored(dashboard, tmp_path)
    roots = work.network["roots"]
    assert (roots.states[0], roots.state_labels) == ("bad", ("Rotten through", ""))
    assert roots.edges == (0, 2.5, float("inf"))
    assert "Dug up.\nWashed." in roots.description
    assert (work.network.choices, work.hypothesis) == ((), ("blight",))
