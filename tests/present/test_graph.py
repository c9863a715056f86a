import json

import mapind_core as mi
from mapind_core.explanation.beliefs import beliefs_for
from mapind_core.present.network.graph import Edge, Mark, Overlay, scene

COINS = mi.Workspace(mi.example("coins"), hypothesis=("first",))


def test_cards_show_roles_and_only_a_certainty_as_100_percent():
    workspace = COINS.observe({"second": {"heads": 1, "tails": 1e-30}, "same": "yes"})
    drawing = json.loads(json.dumps(scene(workspace, beliefs_for(workspace))))
    cards = {card["id"]: (card["role"], card["soft"], [s["text"] for s in card["states"]]) for card in drawing["nodes"]}
    assert cards == {
        "first": ("hypothesis", False, [">99.9%", "<0.1%"]),
        "second": ("evidence", True, [">99.9%", "<0.1%"]),
        "same": ("evidence", False, ["0%", "100%"]),
    }


def test_a_look_restyles_an_arc_adds_an_edge_and_hides_nodes():
    def edges(overlay):
        return {(edge["source"], edge["target"], edge["directed"]) for edge in scene(COINS, overlay=overlay)["edges"]}

    extra = [Edge("same", "first", directed=False), Edge("first", "second", directed=False)]
    assert edges(Overlay(edges=extra)) == {
        ("second", "same", True),
        ("same", "first", False),
        ("first", "second", False),
    }
    assert edges(Overlay(edges=extra, nodes=["first", "second"])) == {("first", "second", False)}
    assert edges(Overlay(arcs=False)) == set()
    (card,) = scene(COINS, overlay=Overlay({"same": Mark("collider")}, nodes=["same"]))["nodes"]
    assert card["mark"]["text"] == "collider"
    assert "p" not in card["states"][0]
