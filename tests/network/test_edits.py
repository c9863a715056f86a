import numpy as np
import pytest

from mapind_core import MapindError, Network
from mapind_core.base.errors import TooLarge
from mapind_core.network.edits import states, structure
from mapind_core.network.edits.numbers import Grid, with_rows
from mapind_core.network.edits.reversal import reverse_arc
from tests import continuous_oracle
from tests.continuous_oracle import choice, normal, switched
from tests.oracle import Brute, network_of, random_network

SEEDS = range(25)


def joint(net, names=None):
    return Brute(net, {}).table(names or sorted(net.nodes))


def log_density(net, point):
    """Of a whole assignment, by the chain rule: state indices for discrete nodes, values for continuous ones."""
    total = 0.0
    for node in net:
        at = tuple(point[name] for name in node.parents if net.is_discrete(name))
        if net.is_discrete(node.name):
            total += np.log(node.table[at][point[node.name]])
        else:
            mean = node.intercept[at] + node.coefficients[at] @ [point[name] for name in node.continuous_parents]
            total -= ((point[node.name] - mean) ** 2 / node.variance[at] + np.log(node.variance[at])) / 2
    return total


def assert_same_density(first, second, rng):
    for _ in range(5):
        point = {n: rng.integers(first.sizes[n]) if n in first.sizes else rng.normal() for n in first.nodes}
        assert log_density(second, point) == pytest.approx(log_density(first, point), rel=1e-9)


def allowed(edit, net, pairs):
    """The edit's result for each pair that it does not refuse."""
    for pair in pairs:
        try:
            yield pair, edit(net, *pair)
        except MapindError:
            continue


@pytest.mark.parametrize("seed", SEEDS)
def test_a_new_arc_changes_no_probability_and_removing_it_restores_the_network(seed):
    net = random_network(np.random.default_rng(seed), 5)
    results = list(allowed(structure.add_arc, net, [(a, b) for a in net.nodes for b in net.nodes]))
    assert results
    for arc, grown in results:
        assert set(grown.arcs) == {*net.arcs, arc}
        assert np.allclose(joint(grown), joint(net))
        assert structure.remove_arc(grown, *arc) == net


@pytest.mark.parametrize("seed", SEEDS)
def test_reversing_an_arc_keeps_the_joint(seed):
    net = random_network(np.random.default_rng(seed), 7)
    results = list(allowed(reverse_arc, net, net.arcs))
    assert results
    for (parent, child), turned in results:
        assert (child, parent) in turned.arcs and (parent, child) not in turned.arcs
        assert np.allclose(joint(turned), joint(net), atol=1e-14)


@pytest.mark.parametrize("seed", SEEDS)
def test_arcs_of_a_hybrid_network_are_added_and_reversed_without_changing_its_density(seed):
    rng = np.random.default_rng(seed)
    net = continuous_oracle.random_network(rng, continuous=5, discrete=seed % 4, density=0.6)
    turned = list(allowed(reverse_arc, net, net.arcs))
    assert turned
    for _, other in turned:
        assert_same_density(net, other, rng)
    for arc, grown in allowed(structure.add_arc, net, [(a, b) for a in net.nodes for b in net.nodes]):
        assert_same_density(net, grown, rng)
        assert structure.remove_arc(grown, *arc) == net


def test_an_arc_that_carries_nothing_yet_just_turns_round():
    net = Network()
    for name in "abc":
        net = structure.add_discrete(net, name)
    net = reverse_arc(structure.add_arc(structure.add_arc(net, "a", "c"), "b", "c"), "b", "c")
    assert set(net.arcs) == {("a", "c"), ("c", "b")}
    assert not any(node.entered for node in net)


def test_reversing_an_arc_between_constants_keeps_them():
    net = reverse_arc(Network([normal("a", 0.0, 3.0), normal("b", 0.0, 1.0, a=2.0)]), "a", "b")
    assert (Grid.of(net, "a").numbers(0), Grid.of(net, "b").numbers(0)) == ([3, 0, 0], [7, 0])


def test_a_removed_arc_averages_over_the_parent():
    net = network_of(a=("", [0.9, 0.1]), b=("a", [[0.2, 0.8], [0.6, 0.4]]))
    assert np.allclose(structure.remove_arc(net, "a", "b")["b"].table, [0.4, 0.6])
    assert np.allclose(structure.remove_node(net, "a")["b"].table, [0.4, 0.6])
    hybrid = Network([choice("s", [0.5, 0.5]), switched("x", "s", [1.0, 5.0], [2.0, 4.0])])
    x = structure.remove_arc(hybrid, "s", "x")["x"]
    assert (x.intercept, x.variance) == (3, 3 + 4)


def test_a_child_keeps_its_mean_and_variance_when_its_only_continuous_parent_goes():
    nodes = [normal("a", 4.0, 100.0), normal("b", 1.0, a=1.0), normal("c", 1.0, 5.0, a=1.0, b=1.0)]
    d = structure.remove_node(Network([*nodes, normal("d", 2.0, 1.0, c=3.0)]), "c")["d"]
    assert (d.intercept, d.variance) == (1 + 3 * 205, 2 + 9 * (1 + 1 + 2**2 * 4))


def test_a_cycle_is_refused_and_shown():
    net = network_of(a=("", [1, 0]), b=("a", np.eye(2)), c=("a b", np.full((2, 2, 2), 0.5)))
    for edit, arc, cycle in [
        (structure.add_arc, "ba", "bab"),
        (structure.add_arc, "aa", "aa"),
        (reverse_arc, "ac", "cabc"),
    ]:
        with pytest.raises(structure.CycleError, match=" → ".join(cycle)) as refusal:
            edit(net, *arc)
        assert refusal.value.cycle == tuple(cycle)


@pytest.mark.parametrize(
    ("edit", "arguments", "message"),
    [
        (structure.add_discrete, ["x"], "already a node named 'x'"),
        (structure.add_discrete, ["t", []], "at least one state"),
        (structure.add_discrete, ["t", ["a", "a"]], "'a' twice"),
        (structure.add_continuous, [" "], "needs a name"),
        (structure.rename_node, ["s", "x"], "already a node named 'x'"),
        (structure.add_arc, ["s", "x"], "already an arc"),
        (structure.add_arc, ["x", "s"], "cannot be the child of a continuous"),
        (reverse_arc, ["s", "x"], "cannot be the child of a continuous"),
        (structure.remove_arc, ["x", "s"], "no arc from 'x' to 's'"),
        (structure.remove_node, ["y"], "No node 'y'"),
        (states.add_state, ["x", "a"], "continuous"),
        (states.add_state, ["s", "s0"], "already has a state"),
        (states.rename_state, ["s", "s0", ""], "needs a name"),
        (states.remove_state, ["s", "s7"], "no state 's7'"),
    ],
)
def test_refusals_name_the_culprit(edit, arguments, message):
    net = Network([*network_of(s=("", [0.5, 0.5])), switched("x", "s", [1.0, 5.0], [2.0, 4.0])])
    with pytest.raises(MapindError, match=message):
        edit(net, *arguments)


def test_an_arc_past_the_table_limit_is_refused():
    net = Network()
    for name in "ab":
        net = structure.add_discrete(net, name, [str(i) for i in range(4000)])
    with pytest.raises(TooLarge, match="16,000,000 entries"):
        structure.add_arc(net, "a", "b")


@pytest.mark.parametrize("seed", SEEDS)
def test_edits_of_states_keep_the_joint(seed):
    net = random_network(np.random.default_rng(seed), 5)
    name = max(net.nodes, key=net.graph.out_degree)
    names, old = [name, *(other for other in net.nodes if other != name)], net[name].states
    before = joint(net, names)
    grown = states.add_state(net, name, "new")
    assert np.allclose(joint(grown, names), np.insert(before, len(old), 0, 0))
    moved = states.move_state(grown, name, "new", 0)
    assert moved[name].states == ("new", *old)
    assert np.allclose(joint(moved, names), np.insert(before, 0, 0, 0))
    assert np.allclose(joint(states.remove_state(moved, name, "new"), names), before)
    assert np.array_equal(joint(structure.rename_node(net, name, "z"), ["z", *names[1:]]), before)


def test_states_of_a_continuous_nodes_parent_move_its_rows():
    net = Network([*network_of(s=("", [0.5, 0.5])), switched("x", "s", [1.0, 5.0], [2.0, 4.0])])
    net = states.move_state(states.add_state(net, "s", "new"), "s", "s1", 0)
    assert (net["x"].intercept.tolist(), net["x"].variance.tolist()) == ([5, 1, 3], [4, 2, 3])


def test_a_row_that_was_sure_of_a_removed_state_is_flagged():
    net = network_of(a=("", [0.5, 0.3, 0.2]), b=("", [1, 0, 0]), c=("", [1]))
    a, b = (states.remove_state(net, name, "s0")[name] for name in "ab")
    assert np.allclose(a.table, [0.6, 0.4]) and a.entered
    assert np.allclose(b.table, [0.5, 0.5]) and not b.entered
    with pytest.raises(MapindError, match="only state"):
        states.remove_state(net, "c", "s0")


def test_a_grid_heads_each_row_with_its_parents_states():
    net = network_of(a=("", [0.5, 0.5]), b=("", [0.2, 0.3, 0.5]), c=("a b", np.full((2, 3, 2), 0.5)))
    grid = Grid.of(net, "c")
    assert grid.given(3) == {"a": "s1", "b": "s0"}
    assert [grid.row_for(grid.given(row)) for row in range(grid.height)] == list(range(6))
    assert with_rows(net, "c", {3: [0.1, 0.9]})["c"].table[1, 0].tolist() == [0.1, 0.9]
