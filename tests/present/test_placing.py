from itertools import combinations

import pytest

import mapind_core as mi
from mapind_core.network.edits import structure
from mapind_core.network.model import Network
from mapind_core.present.network import layout
from mapind_core.present.network.placing import cleared, placed
from tests.present.test_layout import overlapping


def with_nodes(network, names):
    for name in names:
        network = placed(network, structure.add_discrete(network, name, ["yes", "no"], None))
    return network


def test_a_network_built_by_form_stays_laid_out():
    network = with_nodes(Network(), "abc")
    assert len({node.position[1] for node in network}) == 1
    network = placed(network, structure.add_arc(network, "c", "a"))
    assert network["c"].position[1] < network["a"].position[1]


def test_new_cards_fill_rows_beside_those_placed_by_hand():
    network = with_nodes(structure.add_discrete(Network(), "a", ["yes", "no"], (300, 7)), "bcdef")
    assert network["a"].position == (300, 7)
    assert len({node.position[1] for node in network}) == 2
    for (x, y), (u, v) in combinations([node.position for node in network], 2):
        assert abs(x - u) > layout.WIDTH or abs(y - v) > layout.card_height(network, "a")
    linked = structure.add_arc(network, "f", "a")
    assert placed(network, linked) == linked


@pytest.mark.parametrize("states", [2, 7])
def test_a_card_put_on_another_goes_to_free_room_and_moves_no_other(states):
    network = layout.arranged(mi.example("alarm"))
    for name in network.nodes[::6]:
        added = structure.add_discrete(network, "new", list(map(str, range(states))), network[name].position)
        places = layout.positions(cleared(added, "new"))
        assert not overlapping(added, places)
        assert places.items() > layout.positions(network).items()
    apart = structure.add_discrete(network, "new", ["yes", "no"], (-500, 3))
    assert cleared(apart, "new")["new"].position == (-500, 3)
