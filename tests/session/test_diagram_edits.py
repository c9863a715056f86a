"""Editing an influence diagram, and a workspace that sets and chooses."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.base import marks
from mapind_core.network.edits import states, structure
from mapind_core.present.network import edits
from mapind_core.session import editing, meaning, named_cases, tables
from tests.well import WELL

VALUE = mi.decide(WELL.network).value


@pytest.mark.parametrize(
    "edit",
    [
        lambda now: editing.rename_node(now, "echo", "sound"),
        lambda now: editing.rename_node(now, "profit", "gain"),
        lambda now: editing.rename_state(now, "dig", "yes", "deep"),
        lambda now: editing.apply(now, states.move_state, "water", "no", 0),
        lambda now: editing.apply(now, states.add_state, "water", "salty"),
        lambda now: editing.apply(now, structure.add_arc, "echo", "profit"),
        lambda now: editing.apply(now, structure.remove_node, "flow"),
        lambda now: editing.reverse_arc(now, "water", "echo"),
    ],
)
def test_an_edit_that_keeps_the_meaning_keeps_the_value(edit):
    assert mi.decide(edit(WELL).network).value == pytest.approx(VALUE) == 0.27 * 100 - 0.14 * 50 - 5


def test_a_utility_is_typed_and_pasted_like_any_table():
    typed = tables.type_cells(WELL, "profit", {(0, 0): "-2,5", (1, 0): "lots", (2, 0): "", (3, 0): "1e120"})
    assert typed.network.utilities["profit"].table.ravel().tolist() == [-2.5, -50, 0, 0]
    faults = tables.faults(typed, "profit")
    assert ["not a number" in faults[1], "half typed" in faults[2], "at most" in faults[3]] == [True] * 3
    assert len(tables.faults(editing.apply(typed, structure.add_arc, "echo", "profit"), "profit")) == 6
    assert editing.with_learned(typed, typed.network).typed == typed.typed
    pasted = tables.paste(typed, "profit", "water\tdig\tNet profit\nno\tyes\t-7\nyes\tno\t3\nno\tno\t-1")
    assert (pasted.network.utilities["profit"].table.tolist(), pasted.typed) == ([[-2.5, -7], [3, -1]], {})


def test_a_choice_is_shown_what_were_its_parents_and_stays_set_either_way():
    before = named_cases.save_case(mi.Workspace(mi.example("asia")).intervene({"either": "no"}), "cured")
    choice = meaning.with_choice(before, "either", True)
    assert (choice.network["either"].shown, choice.network["either"].parents) == (before.network["either"].parents, ())
    assert (choice.evidence, choice.interventions) == choice.case("cured") == ({"either": "no"}, {})
    back = meaning.with_choice(choice, "either", False)
    assert (back.network.arcs, back.network["either"].entered) == (before.network.arcs, False)
    assert (back.evidence, back.interventions) == back.case("cured") == ({}, {"either": "no"})


def test_refusals_name_labels():
    network = structure.add_arc(structure.add_continuous(WELL.network, "depth"), "depth", "dig")
    for edit, arguments, words in [
        (structure.add_arc, ("profit", "water"), "'Net profit' is a utility"),
        (structure.add_arc, ("dig", "probe"), "cycle"),
        (structure.with_choice, ("dig", False), "is shown the continuous 'depth'"),
    ]:
        with pytest.raises(mi.MapindError) as refusal:
            edit(network, *arguments)
        assert words in refusal.value.labelled


def test_the_first_utility_beside_a_choice_asks_what_to_do_unless_something_is_being_explained():
    bare = mi.Workspace(structure.add_discrete(structure.add_choice(mi.Network(), "act"), "luck"))
    assert editing.apply(bare, structure.add_utility, "worth").deciding
    assert not editing.apply(bare.with_hypothesis(["luck"]), structure.add_utility, "worth").deciding
    assert not editing.apply(WELL.with_deciding(False), structure.add_utility, "worth").deciding


def test_a_deletion_says_what_the_decision_lost():
    before = WELL.with_choices(["water", "probe"]).with_goal({"flow": {"yes": 1}}).intervene({"echo": "weak"})

    def said(name):
        after = editing.apply(before, structure.remove_node, name)
        return marks.plain(edits.node_removed(before.network, name, editing.losses(before, after)))

    assert said("flow") == "Deleted flow. The goal lost a worth that it gave to flow."
    assert said("echo") == "Deleted echo. The intervention on echo was taken back."
    assert said("profit") == "Deleted Net profit."
    assert "Net profit now average over it. water can no longer be chosen." in said("water")
    assert editing.apply(replace(before, choices=("dig", "probe")), structure.add_utility, "u").choices[0] == "dig"


@pytest.mark.parametrize("seed", range(4))
def test_learning_keeps_the_diagram_and_closes_no_cycle_through_what_is_shown(seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({name: rng.choice(WELL.network[name].states, 200) for name in WELL.network.nodes})
    frame["echo"] = np.where(frame["dig"] == "yes", "strong", "weak")  # This asks for an arc from dig to echo.
    for network in (mi.fit(WELL.network, frame), mi.learn(frame, WELL.network, seed=seed)):
        assert (network.utilities, network["dig"].shown) == (WELL.network.utilities, ("echo",))
    losses = editing.losses(WELL, editing.with_learned(WELL, mi.learn(frame)))
    assert "fee and Net profit could not be kept" in marks.plain(edits.learned(WELL.network, losses))


def test_a_network_that_was_learned_for_a_target_asks_about_it_unless_something_else_is_asked():
    asia = mi.example_workspace("asia")
    learned = mi.learn(mi.sample(asia.network, 200, ["smoke", "bronc", "dysp"]), target="smoke")
    assert editing.with_learned(mi.Workspace(), learned).hypothesis == ("smoke",)
    assert editing.with_learned(asia, learned).hypothesis == asia.hypothesis
