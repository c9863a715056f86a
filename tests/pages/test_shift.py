"""The Posterior shift page, with an intervention and with a decision."""

import mapind_core as mi
from tests.pages.app import Page


def test_a_node_that_is_set_says_nothing_of_its_causes():
    river = mi.example_workspace("river").with_measured(["probe"])
    assert "cannot move" not in Page("shift", river).texts(".mi-headline")[0]
    page = Page("shift", river.intervene({"oxygen": 5.0}))
    assert "cannot move" in page.texts(".mi-headline")[0]
    assert "takes the arcs as causal. Had that only been seen" in page.text


def test_it_does_not_apply_to_a_decision_and_offers_a_continuous_question():
    page = Page("shift", mi.example_workspace("pump").with_deciding(True).intervene({"room": 30.0}))
    assert page.texts(".mi-headline") == ["This page does not apply to a decision."]
    (box,) = page.app.main.selectbox
    assert "Room temperature" not in box.options
    box.select("flow")
    assert (page.run().workspace.deciding, page.workspace.hypothesis) == (False, ("flow",))


def test_a_discrete_network_is_one_click_from_a_continuous_example_and_one_undo_from_there():
    asia = mi.example_workspace("asia")
    page = Page("shift", asia)
    assert "Undo brings your work back" in page.text
    assert "moves the best estimate" in page.press("Open “River temperature”").text
    assert "safe" not in page.text.lower() and "slider" not in "".join(page.figures)
    assert page.press("Undo").workspace == asia
