from itertools import permutations

import networkx as nx
import numpy as np
import pytest

import mapind_core as mi
from mapind_core.present.network import layout
from mapind_core.present.network.graph import Edge, Overlay, scene
from tests.present.test_layout import random_network


def drawn(workspace, shown, overlay=None):
    return scene(workspace, overlay=overlay, places=layout.layered(workspace.network, tuple(shown)))


def dashed(drawing):
    return {(edge["source"], edge["target"], edge["directed"]) for edge in drawing["edges"] if edge["dashed"]}


@pytest.mark.parametrize("seed", range(40))
def test_a_part_is_joined_as_the_whole_is_and_each_dashed_line_is_a_real_path(seed):
    network, rng = random_network(seed, 16), np.random.default_rng(seed)
    shown = rng.permutation(network.nodes)[:7].tolist()
    evidence = dict.fromkeys(rng.permutation([n for n in network.nodes if n != shown[0]])[:4].tolist(), "0")
    drawing = drawn(mi.Workspace(network, evidence, (shown[0],)), shown)
    whole, hidden = network.graph, set(network.nodes) - set(shown)
    lines, arrows = nx.empty_graph(shown), nx.empty_graph(shown, nx.DiGraph)
    lines.add_edges_from((edge["source"], edge["target"]) for edge in drawing["edges"])
    arrows.add_edges_from((edge["source"], edge["target"]) for edge in drawing["edges"] if edge["directed"])
    assert len(lines.edges) == len(drawing["edges"])
    for source, target, directed in dashed(drawing):
        between = whole.subgraph({source, target, *hidden})
        assert nx.has_path(between if directed else between.to_undirected(), source, target)
    for one, other in permutations(shown, 2):
        assert nx.has_path(arrows, one, other) == nx.has_path(whole, one, other)
    for name in shown:
        assert nx.has_path(lines, shown[0], name) == nx.has_path(whole.to_undirected(), shown[0], name)
    down = {card["id"]: card["y"] for card in drawing["nodes"]}
    assert all(down[source] < down[target] for source, target in arrows.edges)


def test_a_card_that_looks_cut_off_by_a_finding_shows_its_open_path():
    shown = ["smoke", "bronc", "xray", "dysp"]
    question = mi.Workspace(mi.example("asia"), hypothesis=("bronc",))
    assert dashed(drawn(question, shown)) == {("smoke", "xray", True)}
    drawing = drawn(question.observe({"smoke": "yes", "dysp": "yes"}), shown)
    assert dashed(drawing) == {("smoke", "xray", True), ("dysp", "xray", False)}
    assert drawing["note"] == "Showing 4 of 8 nodes. A dashed line is a path through the others."


def test_dashes_have_one_meaning_in_a_drawing():
    question = mi.Workspace(mi.example("asia"), hypothesis=("bronc",))
    drawing = drawn(question, ["smoke", "bronc", "xray"], Overlay(edges=[Edge("smoke", "bronc", dashed=True)]))
    assert dashed(drawing) == {("smoke", "bronc", True)}
    assert "dashed" not in drawing["note"]
    assert scene(question)["note"] == ""
