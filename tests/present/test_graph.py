import json
from dataclasses import replace

import mapind_core as mi
from mapind_core.explanation.beliefs import beliefs_for
from mapind_core.present.network.graph import Edge, Mark, Overlay, scene
from mapind_core.screens import graph
from mapind_core.session.session import Session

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


def test_a_neighbourhood_and_its_view_outlast_a_renaming_but_not_the_opening_of_a_like_file():
    session, liver = Session({}), mi.example_workspace("hepar2")
    first = graph.part(session, liver, graph.Graph())
    graph.look(session, "graph", {"kind": "centre", "node": "diabetes"})
    moved = graph.part(session, liver, graph.Graph())
    retitled = replace(liver, network=liver.network.replaced(name="Liver"))
    assert graph.part(session, retitled, graph.Graph())["view"] == moved["view"]
    again = graph.part(session, mi.example_workspace("hepar2"), graph.Graph())
    assert again["nodes"] == first["nodes"] != moved["nodes"] and again["view"] not in (first["view"], moved["view"])
