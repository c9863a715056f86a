"""The graph of an influence diagram, and of a question with interventions."""

import json
from dataclasses import replace

import pytest

import mapind_core as mi
from mapind_core.explanation.beliefs import beliefs_for
from mapind_core.network.edits import structure
from mapind_core.present.network import layout
from mapind_core.present.network.graph import Overlay, scene
from mapind_core.session import results
from tests.continuous_oracle import normal
from tests.well import WELL

ASIA = mi.Workspace(mi.example("asia"), hypothesis=("bronc",))


def drawn(workspace, **options):
    drawing = json.loads(json.dumps(scene(workspace, results.beliefs(workspace), **options)))
    kinds = {(edge["source"], edge["target"]): edge["kind"] for edge in drawing["edges"]}
    return {card["id"]: card for card in drawing["nodes"]}, kinds, drawing["note"]


def column(card, field):
    return [state.get(field) for state in card["states"]]


def test_a_diagram_has_its_utilities_and_the_arcs_into_its_choices():
    cards, kinds, _ = drawn(replace(WELL, hypothesis=("water",)))
    roles = {name: card["role"] for name, card in cards.items() if card["role"] != "free"}
    assert roles == {"probe": "deciding", "fee": "utility", "profit": "utility"}
    assert (cards["profit"]["title"], cards["profit"]["units"]) == ("Net profit", "k€")
    assert {arc for arc, kind in kinds.items() if kind == "shown"} == {("echo", "dig")}
    assert kinds["water", "profit"] == "plain"
    assert [cards[name]["ask"] for name in ("water", "dig", "fee")] == ["choose", None, None]
    assert "fee" not in drawn(WELL, overlay=Overlay(arcs=False))[0]


def test_cards_follow_the_best_option_and_the_later_rules():
    cards, _, note = drawn(WELL)
    assert column(cards["probe"], "text") == ["best", None]
    assert column(cards["dig"], "p") == [None, None]
    assert column(cards["echo"], "p") == pytest.approx([0.3 * 0.9 + 0.7 * 0.2, 0.3 * 0.1 + 0.7 * 0.8])
    # It is dug only after a strong echo, and then flows if there is water.
    assert column(cards["flow"], "p")[0] == pytest.approx(0.3 * 0.9)
    assert "the best option (probe: yes), with later choices following their rules" in note
    part = beliefs_for(WELL, results.explanation(WELL), ["flow", "profit"])
    assert part.marginals["flow"]["yes"] == pytest.approx(0.3 * 0.9)


@pytest.mark.parametrize("workspace", [WELL.with_deciding(False), WELL.observe({"flow": "yes"})])
def test_without_a_best_option_no_card_that_hangs_on_a_choice_has_bars(workspace):
    cards, _, note = drawn(workspace)
    assert column(cards["echo"], "p") == [None, None]
    assert cards["echo"]["waitsFor"]
    assert column(cards["probe"], "text") == [None, None]
    assert not note


def test_a_new_goal_gives_new_bars_and_ties_are_not_called_best():
    assert column(drawn(WELL.observe({"probe": "no"}))[0]["flow"], "p")[0] == 0
    cards, _, _ = drawn(WELL.observe({"probe": "no"}).with_goal({"flow": {"yes": 1}}))
    assert (column(cards["flow"], "p")[0], cards["profit"]["tag"]) == (pytest.approx(0.3), "not counted")
    cards, _, note = drawn(WELL.with_goal({"flow": {"yes": 1}}))
    assert column(cards["probe"], "text") == ["tied", "tied"]
    assert "one of the best options" in note


def test_a_named_choice_is_cut_only_while_deciding():
    workspace = ASIA.with_deciding(True).with_choices(["lung"]).with_goal({"dysp": {"no": 1}})
    cards, kinds, _ = drawn(workspace)
    assert (cards["lung"]["choice"], column(cards["lung"], "text")) == (True, [None, "best"])
    assert [arc for arc, kind in kinds.items() if kind == "cut"] == [("smoke", "lung")]
    assert set(drawn(workspace.with_deciding(False))[1].values()) == {"plain"}


def test_doing_has_the_bar_and_seeing_a_mark_where_they_differ():
    cards, kinds, note = drawn(ASIA.intervene({"lung": "yes"}).observe({"asia": "no"}))
    assert (cards["lung"]["role"], cards["asia"]["role"], kinds["smoke", "lung"]) == ("set", "evidence", "cut")
    assert column(cards["smoke"], "p") == pytest.approx([0.5, 0.5])
    assert column(cards["smoke"], "seen") == pytest.approx([10 / 11, 1 / 11])
    assert column(cards["xray"], "seen") == [None, None]
    assert "been seen, and not set" in note
    assert [name for name, card in cards.items() if card["switches"]] == ["asia", "lung"]


def test_what_cannot_be_seen_can_still_be_set():
    cards, _, note = drawn(ASIA.observe({"lung": "yes"}).intervene({"either": "no"}))
    assert column(cards["xray"], "p") == pytest.approx([0.05, 0.95])
    assert "is impossible" in note


def test_a_continuous_card_gives_both_figures():
    network = mi.Network([normal("a"), normal("b", a=1.0), normal("c", b=1.0)])
    cards, _, _ = drawn(mi.Workspace(network).intervene({"b": 4.0}))
    assert float(cards["a"]["value"]["text"].split(" ± ")[0]) == 0
    assert float(cards["a"]["value"]["seenText"].split(" ± ")[0]) == 2
    assert (cards["b"]["value"]["text"], "seenText" in cards["c"]["value"]) == ("= 4", False)


def test_no_detour_is_drawn_through_a_cut_arc():
    def edges(workspace):
        return set(drawn(workspace, places=layout.layered(workspace.network, ("asia", "tub", "xray")))[1])

    assert edges(ASIA) == {("asia", "tub"), ("tub", "xray")}
    assert edges(ASIA.intervene({"either": "yes"})) == {("asia", "tub")}


def test_layout_and_neighbourhoods_take_in_utilities_and_what_is_shown():
    network = layout.laid_out(WELL.network)
    places = layout.own_places(network)
    assert all(places[start][1] < places[end][1] for start, end in network.drawn_arcs)
    assert (len(places), network.checksum) == (7, WELL.network.checksum)
    assert layout.neighbourhood(network, ["probe", "fee"], 2) == ("probe", "fee")
    _, kinds, note = drawn(WELL, places=layout.layered(network, ("profit", "echo", "water")))
    assert ("water", "profit") in kinds
    assert "3 of 7" in note


def test_a_notebook_draws_a_decision_and_a_lone_utility():
    html = mi.graph(mi.decide(WELL.network)).html
    assert "Net profit" in html
    assert "the best option" in html
    assert "Net profit" in mi.graph(WELL.network, "profit").html
    assert '"role": "utility"' in mi.graph(structure.add_utility(mi.Network(), "worth")).html
