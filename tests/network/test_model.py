import dataclasses
import pickle

import networkx as nx
import numpy as np
import pytest

import mapind_core as mi
from mapind_core.network.findings import Evidence
from mapind_core.network.graph import d_connected
from tests.oracle import network_of, random_network

COIN = [0.5, 0.5]
COPY = [[1, 0], [0, 1]]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"a": ("b", COPY), "b": ("a", COPY)}, "cycle: a → b → a"),
        ({"a": ("a", COPY)}, "cycle: a → a"),
        ({"rain": ("", COIN), "b": ("rian", COPY)}, "'rian'.*Did you mean 'rain'"),
        ({"a": ("", COIN), "b": ("a", COIN)}, r"'b' must have the shape \(2, 2\)"),
        ({"a": ("", COIN), "b": ("a", [[1, 0], [0.5, 0.4]])}, "'b', the row for a = s1 sums to 0.9"),
        ({"a": ("", [1.5, -0.5])}, "negative"),
        ({"a": ("", [np.nan, 1])}, "not a number"),
        ({"a": ("", COIN), "b": ("a a", [COPY, COPY])}, "parent 'a' twice"),
    ],
)
def test_a_faulty_network_is_refused_by_name(tables, message):
    with pytest.raises(mi.MapindError, match=message):
        network_of(**tables)


def test_rounded_rows_are_normalised_once():
    net = network_of(a=("", [0.33, 0.33, 0.33]))
    assert net["a"].table == pytest.approx([1 / 3] * 3, abs=1e-15)
    assert mi.Network(net) == net


def test_a_network_cannot_be_changed():
    table = np.array(COIN)
    net = network_of(a=("", table))
    table[0] = 9
    assert net["a"].table[0] == 0.5
    with pytest.raises(ValueError, match="read-only"):
        net["a"].table[0] = 1
    with pytest.raises(dataclasses.FrozenInstanceError):
        net.nodes = ()
    assert pickle.loads(pickle.dumps(net)) == net


def test_the_checksum_follows_the_numbers_and_not_the_labels():
    net = network_of(a=("", COIN))
    labelled = mi.Network([dataclasses.replace(net["a"], label="Coin", position=(1, 2))])
    assert labelled.checksum == net.checksum != network_of(a=("", [0.4, 0.6])).checksum
    assert labelled != net


def test_titles_tell_nodes_with_one_label_apart():
    net = mi.Network(dataclasses.replace(n, label="Coin") for n in network_of(a=("", COIN), b=("", COIN)))
    assert [net.title(name) for name in net.nodes] == ["Coin (a)", "Coin (b)"]


def test_too_many_nodes_are_refused():
    with pytest.raises(mi.MapindError, match="5,000 nodes"):
        network_of(**{f"n{i}": ("", COIN) for i in range(5001)})


@pytest.mark.parametrize(
    ("findings", "message"),
    [
        ({"smok": "s0"}, "No node 'smok'. Did you mean 'smoke'"),
        ({"smoke": "S0"}, "'smoke' has no state 'S0'. Did you mean 's0'"),
        ({"smoke": True}, "Its states are 's0', 's1'"),
        ({"smoke": []}, "leaves no state possible"),
        ({"smoke": {"s0": 0}}, "one must be above zero"),
        ({"smoke": {"s0": -1, "s1": 1}}, "must not be negative"),
        ({"smoke": {"s0": np.nan}}, "finite number"),
        (["smoke"], "must map each observed node"),
    ],
)
def test_a_faulty_finding_is_refused_by_name(findings, message):
    with pytest.raises(mi.MapindError, match=message):
        Evidence.of(network_of(smoke=("", COIN)), findings)


@pytest.mark.parametrize("seed", range(40))
def test_separation_agrees_with_networkx(seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, 10, most_parents=2)
    x, soft, *rest = map(str, rng.permutation(net.nodes))
    given, others = set(rest[: seed % 4]), rest[seed % 4 :]
    with_dummy = nx.DiGraph(net.graph)
    with_dummy.add_edge(soft, "dummy")
    for y in others:
        assert mi.d_separated(net, x, [y], given=given) == nx.is_d_separator(net.graph, x, y, given)
    reached = d_connected(net, [x], given, [soft])
    for y in rest:
        assert (y not in reached) == nx.is_d_separator(with_dummy, x, y, given - {y} | {"dummy"})


def test_separation_refuses_overlapping_sets():
    with pytest.raises(mi.MapindError, match="'a' is in two"):
        mi.d_separated(network_of(a=("", COIN), b=("a", COPY)), "a", "b", given="a")


def depth(**fields):
    return mi.DiscreteNode("depth", ("a", "b", "c", "d"), (), [0.1, 0.2, 0.3, 0.4], **fields)


def state_titles(node):
    return [mi.Network([node]).state_title(node.name, state) for state in node.states]


def test_a_state_is_shown_by_its_label_or_its_interval_or_its_name():
    edges = (-np.inf, 0, 0, 2.5, np.inf)
    assert state_titles(depth(edges=edges)) == ["below 0", "0", "0 to 2.5", "2.5 or more"]
    assert state_titles(depth(edges=edges, state_labels=("Dry", "", "", "")))[:2] == ["Dry", "0"]
    assert state_titles(depth(state_labels=("Low", "Low", "d", ""))) == ["Low (a)", "Low (b)", "d (c)", "d"]
    with pytest.raises(mi.MapindError, match="no state 'e'"):
        mi.Network([depth()]).state_title("depth", "e")


def test_an_interval_holds_its_lower_bound_unless_a_state_is_that_value():
    node = depth(edges=(0, 1, 2, 2, 5))
    values = [-0.1, 0, 0.9, 1, 1.9, 2, 2.1, 5, 5.1, np.nan]
    assert [node.state_at(value) for value in values] == [None, "a", "a", "b", "b", "c", "d", "d", None, None]
    assert depth().state_at(1) is None


@pytest.mark.parametrize("edges", [(0, 1, 2, 2, 5), (0, 0, 1, 5, 5), (-np.inf, 0, 1, 2, np.inf)])
def test_falling_intervals_mean_what_they_would_in_rising_order(edges):
    rising = depth(edges=edges)
    falling = mi.DiscreteNode("depth", rising.states[::-1], (), rising.table, edges=edges[::-1])
    assert state_titles(falling) == state_titles(rising)[::-1]
    for value in [-0.1, 0, 0.9, 1, 1.9, 2, 2.1, 5, 5.1, np.nan]:
        assert falling.state_at(value) == rising.state_at(value)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"edges": (0, 1, 2, 3)}, "5 rising bounds"),
        ({"edges": (4, 3, 1, 2, 0)}, "falling"),
        ({"edges": (0, 1, 1, 1, 2)}, "rising"),
        ({"edges": (0, 1, 2, np.inf, np.inf)}, "rising"),
        ({"edges": (0, 1, np.nan, 3, 4)}, "rising"),
        ({"edges": ("low",)}, "list of numbers"),
        ({"state_labels": ("Low",)}, "each of its states"),
        ({"description": None}, "must be text"),
    ],
)
def test_labels_and_intervals_must_fit_the_states(fields, message):
    with pytest.raises(mi.MapindError, match=message):
        mi.Network([depth(**fields)])


def test_a_choice_has_no_parents():
    assert mi.Network([depth(choice=True)]).choices == ("depth",)
    with pytest.raises(mi.MapindError, match="'dig' is a choice"):
        mi.Network([depth(), mi.DiscreteNode("dig", ("no", "yes"), ("depth",), [COIN] * 4, choice=True)])


def test_words_count_in_equality_and_only_meaning_in_the_checksum():
    plain = mi.Network([depth()])
    assert plain.checksum == "da5b98fe989f59e1f3200f2885126e3b1546cd5076e4747db8158ca59ea5ea4d"
    assert mi.Network([depth(state_labels=[""] * 4)]) == plain
    worded = [plain.replaced([node]) for node in (depth(description="At noon"), depth(state_labels="wxyz"))]
    for other in [*worded, plain.replaced(description="A well")]:
        assert other != plain and other.checksum == plain.checksum
    for node in (depth(edges=range(5)), depth(choice=True)):
        assert mi.Network([node]).checksum != plain.checksum


def test_a_replaced_network_keeps_what_is_not_given():
    well = mi.Network([depth()], "Well", "Invented", description="How deep it is")
    assert well.replaced(name="Pond") == mi.Network(well, "Pond", "Invented", description="How deep it is")
    assert well.replaced([]) == mi.Network([], "Well", "Invented", description="How deep it is")


@pytest.mark.parametrize(
    ("states", "edges", "titles"),
    [
        ("bcd", (1, 2, 3, 4), ["Mid", "2 to 3", "3 to 4"]),
        ("abd", (0, 1, 2, 3, 4), ["0 to 1", "Mid", "3 to 4"]),
        ("bacd", (0, 1, 2, 3, 4), ["Mid", "0 to 1", "2 to 3", "3 to 4"]),
        ("dcba", (4, 3, 2, 1, 0), ["3 to 4", "2 to 3", "Mid", "0 to 1"]),
        ("abcde", (0, 1, 2, 3, 4), ["0 to 1", "Mid", "2 to 3", "3 to 4", "e"]),
    ],
)
def test_states_keep_their_labels_and_intervals_when_others_come_go_or_move(states, edges, titles):
    node = depth(edges=range(5), state_labels=("", "Mid", "", ""))
    changed = node.with_states(list(states), np.full(len(states), 1 / len(states)))
    assert (changed.edges, state_titles(changed)) == (edges, titles)


WELL = mi.Network([depth(edges=(0, 1, 2, 5, np.inf), state_labels=("Low", "Low", "a", ""))])


@pytest.mark.parametrize(
    ("given", "finding"),
    [
        (2, "c"),
        (np.float32(0.5), "a"),
        ("5 or more", "d"),
        ("Low (b)", "b"),
        ("a", "a"),  # a name comes before another state's label
        (["5 or more", 1.5, 1.7], ("b", "d")),
        ({"5 or more": 0.2, 0: 0.8}, {"a": 0.8, "d": 0.2}),
    ],
)
def test_a_label_or_a_number_in_an_interval_is_a_finding(given, finding):
    assert Evidence.of(WELL, {"depth": given}).findings == {"depth": finding}


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (-1, "holds -1. Together they cover 0 or more"),
        (np.nan, "finite number"),
        (True, "no state True"),
        ("Low", "could be any of 'a', 'b'"),
        ({"d": 1, 7: 0.5}, "one state twice"),
    ],
)
def test_a_finding_that_picks_no_one_state_is_refused(given, message):
    with pytest.raises(mi.MapindError, match=message):
        Evidence.of(WELL, {"depth": given})


@pytest.mark.parametrize("argument", ["stakes", "goal"])
def test_one_state_cannot_have_two_stakes_or_two_worths(argument):
    call, nodes = (mi.explain, "depth") if argument == "stakes" else (mi.decide, ())
    with pytest.raises(mi.MapindError, match="one state twice"):
        call(WELL, {}, nodes, **{argument: {"depth": {"d": 2, "5 or more": 3}}})


def test_a_number_is_a_value_where_states_have_intervals():
    net = mi.Network([mi.DiscreteNode("n", ("0", "1"), (), COIN, edges=(0, 10, 20))])
    assert [Evidence.of(net, {"n": given}).findings["n"] for given in (2, "1")] == ["0", "1"]
    with pytest.raises(mi.MapindError, match="1 could be the name of a state or a measured value"):
        Evidence.of(net, {"n": 1})


def test_adding_descendants_gives_the_network_that_all_the_nodes_would():
    root = mi.DiscreteNode("a", ("y", "n"), (), [0.3, 0.7])
    leaf = mi.DiscreteNode("b", ("y", "n"), ("a",), [[0.1, 0.9], [0.6, 0.4]])
    small = mi.Network([root], "named")
    assert small.sizes == {"a": 2}
    wider, whole = small.with_descendants([leaf]), mi.Network([root, leaf], "named")
    assert wider == whole and (wider.sizes, wider.order) == (whole.sizes, whole.order)
    assert list(wider.graph.edges) == [("a", "b")] and small.nodes == ("a",)
    with pytest.raises(mi.MapindError, match="Two nodes are named 'b'"):
        wider.with_descendants([leaf])
