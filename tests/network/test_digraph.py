import networkx as nx
import numpy as np
import pytest

from mapind_core.network.digraph import Digraph


@pytest.mark.parametrize("seed", range(10))
def test_the_searches_agree_with_networkx(seed):
    rng = np.random.default_rng(seed)
    nodes = rng.permutation(12).tolist()
    arcs = [(parent, child) for parent in nodes for child in nodes if parent < child and rng.random() < 0.2]
    ours, theirs = Digraph(nodes, arcs), nx.DiGraph()
    theirs.add_nodes_from(nodes)
    theirs.add_edges_from(arcs)
    assert ours.topological_order() == list(nx.topological_sort(theirs))
    priority = rng.integers(3, size=12).item
    assert ours.topological_order(priority) == list(nx.lexicographical_topological_sort(theirs, priority))
    assert ours.undirected().distances([0, 5]) == nx.multi_source_dijkstra_path_length(theirs.to_undirected(), {0, 5})
    for start in nodes:
        assert ours.descendants(start) == nx.descendants(theirs, start)
        shortest = dict(nx.single_source_all_shortest_paths(theirs, start))
        assert all(ours.shortest_path(start, end) in shortest.get(end, [[]]) for end in nodes)
