from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from mapind_core import MapindError, d_separated, example
from mapind_core.explanation.taxonomy.paths import open_paths
from mapind_core.network.separation_steps import separation_steps
from mapind_core.present.network.separation import drawn
from tests.oracle import network_of, random_network

HALF = [0.5, 0.5]
BURGLARY = network_of(B=("", HALF), E=("", HALF), A=("B E", [[HALF] * 2] * 2), R=("E", [HALF] * 2), L=("A", [HALF] * 2))


def test_the_lectures_example():
    steps = separation_steps(BURGLARY, "R", "B", "A")
    assert (steps.dropped, steps.marriages) == (("L",), (("B", "E"),))
    assert set(steps.remaining) == {("E", "R"), ("B", "E")}
    assert steps.route == ("R", "E", "B")
    assert separation_steps(BURGLARY, "R", "B").separated


@pytest.mark.parametrize("seed", range(20))
def test_every_graph_agrees_with_networkx_and_the_verdict_with_bayes_ball(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, 9)
    for _ in range(40):
        roles = rng.choice(4, 9, p=[0.12, 0.12, 0.3, 0.46])
        xs, ys, given = ([name for name, role in zip(network.nodes, roles, strict=True) if role == i] for i in range(3))
        steps = separation_steps(network, xs, ys, given)
        kept = {*xs, *ys, *given}.union(*(nx.ancestors(network.graph, name) for name in xs + ys + given))
        moral = nx.moral_graph(network.graph.subgraph(kept))
        assert set(steps.dropped) == set(network.nodes) - kept
        assert sorted(map(sorted, steps.arcs + steps.marriages)) == sorted(map(sorted, moral.edges))
        assert bool(steps.moral_route) == any(nx.has_path(moral, x, y) for x in xs for y in ys)
        moral.remove_nodes_from(given)
        assert sorted(map(sorted, steps.remaining)) == sorted(map(sorted, moral.edges))
        assert steps.separated == d_separated(network, xs, ys, given)
        if steps.route:
            assert steps.route[0] in xs and steps.route[-1] in ys
            assert all(moral.has_edge(*link) for link in pairwise(steps.route))


@pytest.mark.parametrize("seed", range(10))
def test_an_uncertain_finding_counts_as_an_observed_child_and_the_open_paths_agree(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, 9)
    for _ in range(20):
        order = [str(name) for name in rng.permutation(network.nodes)]
        xs, ys, given, soft = order[:2], order[2:4], order[4 : rng.integers(4, 9)], order[8]
        graph = nx.DiGraph(network.graph)
        graph.add_edge(soft, "child")
        apart = nx.is_d_separator(graph, set(xs), set(ys), {*given, "child"})
        steps = separation_steps(network, xs, ys, given, [soft])
        assert steps.separated == apart == (not open_paths(network, xs, ys, given, [soft]).paths)


@pytest.mark.parametrize("name", ["alarm", "hepar2"])
def test_the_drawn_part_of_a_large_network_shows_why_each_route_is_there(name):
    network, rng = example(name), np.random.default_rng(0)
    for _ in range(30):
        x, y, *given = map(str, rng.choice(network.nodes, 8, replace=False))
        steps = separation_steps(network, x, y, given)
        part = drawn(network, steps)
        moral = nx.moral_graph(network.graph.subgraph(part))
        assert {x, y} <= set(part) and set(part).isdisjoint(steps.dropped) and len(part) <= 20
        assert all(moral.has_edge(*link) for route in (steps.route, steps.moral_route) for link in pairwise(route))


def test_a_node_has_one_role():
    with pytest.raises(MapindError, match="'A' is in two"):
        separation_steps(BURGLARY, "A", "B", "A")
