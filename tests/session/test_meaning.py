import math

import numpy as np
import pytest

import mapind_core as mi
from mapind_core import formats
from mapind_core.base.errors import MapindError
from mapind_core.formats import saved
from mapind_core.network.edits import states
from mapind_core.session import editing, meaning, tables

ASIA = mi.example_workspace("asia").clear_evidence().with_hypothesis(["lung"])


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("0; 2,5; 10", (0, 2.5, 10)),
        ("0, 2.5, 10", (0, 2.5, 10)),
        ("0,2.5,10", (0, 2.5, 10)),
        ("0, 2,5, 10", (0, 2.5, 10)),
        (" 0  2,5 10 ", (0, 2.5, 10)),
        ("0\t1 000\t2 000", (0, 1000, 2000)),
        ("−∞; 1/4; Infinity;", (-math.inf, 0.25, math.inf)),
        ("-inf 1.234 inf", (-math.inf, 1.234, math.inf)),
        ("0; 0; 0.123456789012345", (0, 0, 0.123456789012345)),
        ("", ()),
    ],
)
def test_bounds_are_read_as_people_type_them_and_read_back_as_shown(text, edges):
    bounded = meaning.with_intervals(meaning.with_intervals(ASIA, "xray", "7 8 9"), "xray", text)
    assert bounded.network["xray"].edges == edges
    assert meaning.with_intervals(ASIA, "xray", meaning.bounds_text(bounded.network["xray"])) == bounded


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("0; 10; 5", "out of order: 5 comes after 10"),
        ("0; 10", "needs 3 bounds and not 2"),
        ("0; ten; 20", "'ten' is not a number"),
        ("0; 1,234; 2000", "could be 1.234 or 1234"),
        ("1; 1; 1", "an interval of its own"),
        ("0; inf; inf", "only the two ends"),
    ],
)
def test_bad_bounds_are_refused_with_the_reason(text, reason):
    with pytest.raises(MapindError, match=reason):
        meaning.with_intervals(ASIA, "xray", text)


def test_a_choice_loses_its_numbers_and_leaves_the_hypothesis():
    before = tables.type_cells(ASIA.with_hypothesis(["asia", "lung"]), "asia", {(0, 0): "7"})
    after = meaning.with_choice(before, "asia", True)
    assert (after.network.choices, after.hypothesis, after.typed) == (("asia",), ("lung",), {})
    assert after.network["asia"].table.tolist() == [0.5, 0.5]
    back = meaning.with_choice(after, "asia", False).network["asia"]
    assert (back.choice, back.entered) == (False, False)


def test_nothing_gives_a_choice_a_parent():
    assert meaning.with_choice(ASIA, "lung", True).network["lung"].parents == ()
    with pytest.raises(MapindError, match="arc at a choice cannot be reversed"):
        editing.reverse_arc(meaning.with_choice(ASIA, "smoke", True), "smoke", "lung")


def test_a_new_option_of_a_choice_can_be_chosen():
    grown = editing.apply(meaning.with_choice(ASIA, "smoke", True), states.add_state, "smoke", "pipe")
    assert mi.marginals(grown.network, {"smoke": "pipe"})["lung"]["yes"] == pytest.approx(0.055)


@pytest.mark.parametrize("suffix", [".mapind", ".xdsl", ".net"])
def test_the_edits_survive_saving_and_export(suffix):
    work = meaning.with_choice(meaning.with_intervals(ASIA, "xray", "-inf; 2; 5"), "smoke", True)
    work = meaning.label_state(work, "lung", "no", "Clear")
    data = saved.write(work).encode() if suffix == ".mapind" else formats.exported(work, suffix).data
    back = formats.opened(data, f"back{suffix}").workspace.network
    assert (back.choices, back["xray"].edges) == (("smoke",), (-math.inf, 2, 5))
    assert back.state_title("lung", "no") == "Clear"


def test_adding_moving_and_removing_states_never_changes_which_state_a_number_means():
    rng = np.random.default_rng(0)
    for _ in range(40):
        node = mi.DiscreteNode("depth", tuple("abcd"), (), np.full(4, 0.25), edges=(0, 1, 2, 5, math.inf))
        work, meant = mi.Workspace(mi.Network([node])), {0.5: "a", 1.5: "b", 3: "c", 9: "d"}
        for new in "vwxyz":
            present = work.network["depth"].states
            chosen, place = present[rng.integers(len(present))], int(rng.integers(len(present)))
            match rng.integers(4 if len(present) > 1 else 3):
                case 0:
                    work = editing.apply(work, states.add_state, "depth", new)
                case 1:
                    work = editing.apply(work, states.move_state, "depth", chosen, place)
                case 2:
                    work = editing.rename_state(work, "depth", chosen, new)
                    meant = {value: new if state == chosen else state for value, state in meant.items()}
                case 3:
                    work = editing.apply(work, states.remove_state, "depth", chosen)
                    meant = {value: None if state == chosen else state for value, state in meant.items()}
            assert {value: work.network["depth"].state_at(value) for value in meant} == meant
            assert meaning.with_intervals(work, "depth", meaning.bounds_text(work.network["depth"])) == work
        assert formats.opened(saved.write(work).encode(), "work.json").workspace == work


def test_an_export_turns_intervals_that_are_out_of_order_into_labels_and_says_so():
    grown = editing.apply(meaning.with_intervals(ASIA, "xray", "0; 2; 5"), states.add_state, "xray", "unclear")
    for suffix in (".bif", ".net", ".xdsl"):
        exported = formats.exported(grown, suffix)
        back = formats.opened(exported.data, f"back{suffix}").workspace.network["xray"]
        assert (back.edges, back.state_words()) == ((), ("0 to 2", "2 to 5", "unclear"))
        assert any("intervals" in note and "xray" in note for note in exported.notes)
