"""Edits carry the rest of the workspace along."""

from dataclasses import replace

import numpy as np
import pytest

import mapind_core as mi
from mapind_core import DiscreteNode, MapindError, Network, Workspace, formats
from mapind_core.base import marks
from mapind_core.formats import saved
from mapind_core.network.edits import states, structure
from mapind_core.network.edits.numbers import Grid
from mapind_core.present.network import edits
from mapind_core.session import editing, tables
from mapind_core.session import named_cases as cases
from tests.oracle import network_of, random_finding
from tests.reading import starred


@pytest.fixture
def workspace():
    net = network_of(a=("", [0.2, 0.3, 0.5]), b=("a", [[0.1, 0.9], [0.2, 0.8], [0.3, 0.7]]), c=("", [0.5, 0.5]))
    made = Workspace(net).with_hypothesis("b").with_observable(["b", "c"])
    for name, finding in [("several", ["s0", "s1"]), ("soft", {"s0": 1, "s2": 0}), ("hard", "s0")]:
        made = cases.save_case(made.observe({"a": finding}), name)
    return tables.type_cells(made, "b", {(1, 0): "0,4", (1, 1): ""})


def test_renaming_a_node(workspace):
    after = editing.rename_node(editing.rename_node(workspace, "a", "x"), "b", "y")
    assert (after.evidence, after.hypothesis, after.unobservable) == ({"x": "s0"}, ("y",), {"x"})
    assert (after.cases["several"], after.typed) == ({"x": ("s0", "s1")}, {"y": {1: ("0,4", "")}})


def test_costs_follow_their_nodes(workspace):
    renamed = editing.rename_node(replace(workspace, costs={"a": 5, "c": 7}), "a", "x")
    assert editing.apply(renamed, structure.remove_node, "c").costs == {"x": 5}


def test_renaming_a_state(workspace):
    after = editing.rename_state(workspace, "a", "s0", "low")
    assert after.evidence == {"a": "low"}
    assert [case["a"] for case in after.cases.values()] == [("low", "s1"), {"low": 1, "s2": 0}, "low"]


def test_removing_a_state_drops_only_what_needs_it(workspace):
    after = editing.apply(workspace, states.remove_state, "a", "s0")
    assert (after.evidence, after.cases) == ({}, {"several": {"a": ("s1",)}, "soft": {}, "hard": {}})
    assert after.typed == {"b": {0: ("0,4", "")}}


def test_removing_nodes(workspace):
    after = editing.apply(editing.apply(workspace, structure.remove_node, "a"), structure.remove_node, "b")
    assert after == Workspace(after.network, cases={name: {} for name in workspace.cases}, open_case="hard")


def test_a_half_typed_row_follows_its_headings(workspace):
    assert editing.apply(workspace, structure.add_arc, "c", "b").typed == {"b": {2: ("0,4", ""), 3: ("0,4", "")}}
    assert editing.apply(workspace, structure.remove_arc, "a", "b").typed == {"b": {0: ("0,4", "")}}
    assert editing.apply(workspace, states.move_state, "b", "s0", 1).typed == {"b": {1: ("", "0,4")}}
    assert editing.apply(workspace, states.move_state, "a", "s1", 2).typed == {"b": {2: ("0,4", "")}}
    with pytest.raises(MapindError, match="Mend or discard"):
        editing.reverse_arc(workspace, "a", "b")


def test_named_cases(workspace):
    assert cases.matching_cases(workspace) == ["hard"]
    other = cases.switch_case(workspace.observe({"c": "s0"}), "several")
    assert other.evidence == {"a": ("s0", "s1")}
    with pytest.raises(MapindError, match="already a case named 'hard'"):
        cases.save_case(other, " hard ")
    assert cases.matching_cases(cases.save_case(other, "hard", overwrite=True)) == ["several", "hard"]
    assert list(cases.delete_case(other, "soft").cases) == ["several", "hard"]
    with pytest.raises(MapindError, match="Did you mean 'soft'"):
        cases.switch_case(other, "sotf")
    with pytest.raises(MapindError, match="needs a name"):
        cases.save_case(other, " ")


def random_step(rng, now):
    net, fresh = now.network, f"n{rng.integers(10**6)}"
    if len(net.nodes) < 4:
        return editing.apply(now, structure.add_discrete if rng.random() < 0.7 else structure.add_continuous, fresh)
    a, b = map(str, rng.choice(net.nodes, 2))
    grid = Grid.of(net, a)
    row, column = int(rng.integers(grid.height)), int(rng.integers(len(grid.columns)))
    state = grid.columns[column]
    steps = [
        *[lambda: editing.apply(now, structure.add_arc, b, a)] * 3,
        *[lambda: tables.type_cells(now, a, {(row, column): str(rng.choice(["", "0,5", "1", "x"]))})] * 4,
        lambda: editing.apply(now, structure.remove_arc, b, a),
        lambda: editing.apply(now, structure.remove_node, a),
        lambda: editing.apply(now, states.add_state, a, fresh),
        lambda: editing.apply(now, states.move_state, a, state, 0),
        lambda: editing.apply(now, states.remove_state, a, state),
        lambda: editing.reverse_arc(now, b, a),
        lambda: editing.rename_node(now, a, fresh),
        lambda: editing.rename_state(now, a, state, fresh),
        lambda: tables.normalise(now, a),
        lambda: tables.discard(now, a),
        lambda: tables.accept(now, a),
        lambda: now.observe({a: random_finding(rng, net[a]) if grid.discrete else rng.normal()}),
        lambda: now.with_hypothesis(a),
        lambda: now.with_observable([a, b]),
        lambda: cases.save_case(now, fresh),
    ]
    return steps[rng.integers(len(steps))]()


@pytest.mark.parametrize("seed", range(10))
def test_after_any_steps_the_workspace_can_be_saved_and_opened(seed):
    rng, now, done = np.random.default_rng(seed), Workspace(), 0
    for _ in range(150):
        try:
            now, done = random_step(rng, now), done + 1
        except MapindError:
            continue
        assert formats.opened(saved.write(now).encode(), "work.json").workspace == now
    assert done > 75


def test_a_removal_says_what_else_it_changed(workspace):
    def said(describe, edit, *arguments, before=workspace):
        losses = editing.losses(before, editing.apply(before, edit, *arguments))
        return starred(describe(before.network, *arguments, losses))

    assert said(edits.node_removed, structure.remove_node, "a") == (
        "Deleted *a*. The table of *b* now averages over it. The finding for *a* was retracted. "
        "This changed the named cases *several*, *soft* and *hard*."
    )
    assert said(edits.node_removed, structure.remove_node, "b") == "Deleted *b*. *b* left the hypothesis."
    assert said(edits.node_removed, structure.remove_node, "c") == "Deleted *c*."
    assert said(edits.state_removed, states.remove_state, "a", "s1", before=workspace.observe({"a": ["s0", "s1"]})) == (
        "Removed *s1* from *a*: the other states share its chance. The table of *b* lost the rows for it. "
        "The finding for *a* lost a state. This changed the named case *several*."
    )


def test_edits_keep_descriptions_and_the_labels_of_states():
    node = DiscreteNode("a", ("s0", "s1", "s2"), (), [0.2, 0.3, 0.5], state_labels=("low", "", "high"))
    net = structure.add_discrete(Network([node], description="About"), "b")
    net = states.add_state(states.remove_state(states.move_state(net, "a", "s2", 0), "a", "s1"), "a", "new")
    net = structure.rename_node(structure.remove_node(net, "b"), "a", "c")
    assert (net.description, net["c"].state_words()) == ("About", ("high", "low", "new"))


def test_learning_again_keeps_what_fits_and_names_the_rest():
    asia = mi.example_workspace("asia").with_stakes({"bronc": {"yes": 3}})
    before = replace(cases.save_case(asia, "Bed 4"), costs={"xray": 40.0, "smoke": 1.0})
    learned = mi.learn(mi.sample(asia.network, 300, seed=0).drop(columns=["asia", "xray"]))
    after = editing.with_learned(before, learned)
    assert (after.hypothesis, after.stakes, after.costs) == (("bronc",), before.stakes, {"smoke": 1})
    assert after.evidence == after.cases["Bed 4"] == {"dysp": "yes"}
    said = marks.plain(edits.learned(before.network, editing.losses(before, after)))
    assert all(name in said for name in (asia.network.title("asia"), asia.network.title("xray"), "Bed 4"))


def test_a_network_learned_about_other_things_takes_over_no_case():
    before = cases.with_report_text(cases.save_case(mi.example_workspace("asia"), "Bed 4"), "A name", "")
    after = editing.with_learned(before, mi.example("coins"))
    assert after == mi.Workspace(mi.example("coins"))
    assert "Bed 4 could not be kept" in marks.plain(edits.learned(before.network, editing.losses(before, after)))
