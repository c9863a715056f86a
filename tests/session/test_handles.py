import pytest

from mapind_core import MapindError, Workspace, example
from mapind_core.network.edits import states, structure
from mapind_core.present.network import grid
from mapind_core.session import editing
from mapind_core.session.handles import Handles


def test_handles_follow_two_names_that_are_swapped_by_way_of_a_third():
    handles = Handles()
    yes, no = handles.of(["yes", "no"]).values()
    for handle, new, present in [(yes, "x", ["x", "no"]), (no, "yes", ["x", "yes"]), (yes, "no", ["no", "yes"])]:
        handles.rename(handle, new)
        assert [handles.name(each, present) for each in (yes, no)] == present


def test_a_handle_follows_an_undo_but_not_a_newcomer_of_the_old_name():
    handles = Handles()
    handle = handles.of(["a"])["a"]
    handles.rename(handle, "b")
    assert (handles.follow("a", ["b"]), handles.name(handle, ["a"]), handles.follow("b", ["a"])) == ("b", "a", "a")
    assert handles.name(handle, ["a", "b"]) == "b" and handles.follow("a", ["a", "b"]) == "a"
    with pytest.raises(MapindError, match="no longer there"):
        handles.name(handle, ["a"])


def test_a_cell_is_found_again_after_renaming_and_reordering():
    handles, now = Handles(), Workspace(example("asia"))
    drawn = grid.sheet(now, "dysp", handles)
    address = drawn["rows"][1]["address"], drawn["columns"][0]["address"]
    assert drawn["rows"][1]["given"] == ["yes", "no"] and now.network["dysp"].parents == ("bronc", "either")
    now = editing.rename_state(editing.rename_node(now, "bronc", "b"), "b", "yes", "ill")
    handles.rename("bronc", "b")
    handles.states("bronc").rename("yes", "ill")
    now = editing.apply(editing.apply(now, states.move_state, "b", "ill", 1), states.move_state, "dysp", "yes", 1)
    assert grid.located(now.network, "dysp", handles, *address) == (3, 1)
    with pytest.raises(MapindError, match="changed while you typed"):
        grid.located(structure.remove_arc(now.network, "b", "dysp"), "dysp", handles, *address)
