from itertools import combinations

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.network.digraph import Digraph
from mapind_core.present.network import layering, layout


def random_network(seed, size):
    rng = np.random.default_rng(seed)
    states, nodes = rng.integers(1, 10, size), []
    for i in range(size):
        parents = rng.choice(i, min(i, rng.integers(3)), replace=False) if i else []
        table = np.full((*states[parents], states[i]), 1 / states[i])
        nodes.append(mi.DiscreteNode(f"n{i}", map(str, range(states[i])), [f"n{p}" for p in parents], table))
    return mi.Network(nodes)


def overlapping(network, places):
    return [
        (a, b)
        for a, b in combinations(places, 2)
        if abs(places[a][0] - places[b][0]) < layout.WIDTH
        and abs(places[a][1] - places[b][1]) < (layout.card_height(network, a) + layout.card_height(network, b)) / 2
    ]


def crossings(network, places):
    def side(a, b, c):
        (ax, ay), (bx, by), (cx, cy) = places[a], places[b], places[c]
        return (bx - ax) * (cy - ay) - (by - ay) * (cx - ax)

    return sum(
        side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for (a, b), (c, d) in combinations(network.arcs, 2)
    )


@pytest.mark.parametrize("size", [0, 1, 2, 5, 12, 30, 150, 400])
@pytest.mark.parametrize("seed", range(3))
def test_parents_are_above_children_and_no_cards_overlap(seed, size):
    plain = random_network(seed, size)
    network = layout.arranged(plain)
    places = {node.name: node.position for node in network}
    assert all(places[parent][1] < places[child][1] for parent, child in network.arcs)
    assert not overlapping(network, places)
    assert network.checksum == plain.checksum


@pytest.mark.parametrize(
    ("name", "most"), [("asia", 0), ("child", 4), ("alarm", 12), ("insurance", 32), ("hepar2", 300)]
)
def test_few_arcs_cross(name, most):
    network = mi.example(name)
    assert crossings(network, layout.layered(network, network.nodes)) <= most


def test_a_wide_layer_is_dealt_into_rows_and_a_cause_stays_near_its_only_effect():
    arcs = [("top", "middle"), ("middle", "hub"), ("cause", "hub"), *(("hub", i) for i in range(9))]
    star = Digraph(["top", "middle", "hub", "cause", *range(9)], arcs)
    rows = {node: row for node, (_, row) in layering.grid(star, 4).items()}
    assert [rows[node] for node in ("top", "middle", "cause", "hub")] == [0, 1, 1, 2]
    assert sorted(rows[i] for i in range(9)) == [3, 3, 3, 4, 4, 4, 5, 5, 5]


def test_a_drawing_is_kept_or_enlarged_and_a_heap_is_laid_out_afresh():
    def arranged(step):
        drawn = layout.moved(mi.example("coins"), {"first": (0, 0), "second": (step, 0), "same": (2 * step, 0)})
        return layout.positions(layout.arranged(drawn))

    assert arranged(200) == {"first": (0, 0), "second": (200, 0), "same": (400, 0)}
    assert {y for _, y in arranged(80).values()} == {0}
    assert not overlapping(mi.example("coins"), arranged(80))
    assert arranged(0) == layout.positions(layout.laid_out(mi.example("coins")))


def test_a_node_without_a_position_moves_no_other():
    network = layout.moved(mi.example("coins"), {"first": (5, 5), "second": (300, 90)})
    places = layout.positions(network)
    assert (places["first"], places["second"]) == ((5, 5), (300, 90))
    assert not overlapping(network, places)


def test_a_neighbourhood_has_the_wanted_nodes_and_the_path_between_them():
    network = mi.example("hepar2")
    assert set(layout.neighbourhood(network, ["PBC", "itching"], 3)) == {"PBC", "bilirubin", "itching"}
    assert len(layout.neighbourhood(network, [], 12)) == len(layout.neighbourhood(network, network.nodes, 12)) == 12


@pytest.mark.parametrize("name", ["child", "insurance"])
def test_a_tall_neighbourhood_is_cut_down_but_keeps_the_question(name):
    case = mi.example_workspace(name)
    needed, wanted = [*case.hypothesis, *case.evidence], case.candidates
    names = layout.in_sight(case.network, needed, wanted)
    assert set(needed) < set(names)
    assert max(y for _, y in layout.layered(case.network, names).values()) < 640
