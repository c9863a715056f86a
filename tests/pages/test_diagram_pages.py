"""An influence diagram on the Network page."""

from mapind_core.network.edits import structure
from mapind_core.session import editing
from tests.pages.app import Page
from tests.well import WELL


def test_utilities_and_the_arcs_into_choices_are_counted_drawn_and_searched():
    page = Page("network", WELL)
    assert "7 nodes and 8 arcs, with all their numbers entered. Open Explain to weigh the options." in page.text
    assert ["profit", "Net profit"] in page.canvas("drawing")["titles"]


def test_a_utility_without_numbers_is_flagged_and_can_be_deleted():
    page = Page("network", editing.apply(WELL, structure.add_utility, "noise"))
    assert "Not all the numbers of noise are entered" in page.text
    page.app.session_state["selected"] = "noise"
    assert page.run().press("Delete node").workspace.network == WELL.network
