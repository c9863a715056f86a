"""Model explanations and open paths, against their definitions."""

from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pytest
from scipy.stats import norm

import mapind_core as mi
from mapind_core.base.errors import TooLarge
from mapind_core.explanation.taxonomy import model, reasoning, support
from mapind_core.explanation.taxonomy.paths import open_paths
from mapind_core.present.taxonomy import graph_sentences
from tests import continuous_oracle
from tests.continuous_oracle import choice, normal, switched
from tests.oracle import Brute, network_of, random_case, random_network

SEEDS = range(40)


@pytest.mark.parametrize("seed", range(10))
def test_the_factors_are_the_conditionals_of_the_joint_and_multiply_to_it(seed):
    net = continuous_oracle.random_network(np.random.default_rng(seed), continuous=0, discrete=5)
    brute, operands, before = Brute(net, {}), [], set()
    for name, parents in model.factorisation(net):
        assert before >= set(parents)
        before.add(name)
        table = brute.table([*parents, name])
        operands += [table / table.sum(-1, keepdims=True), brute.axes([*parents, name])]
    assert np.einsum(*operands, brute.axes(net.nodes)) == pytest.approx(brute.joint)


def test_parameters_are_counted_against_the_full_joint():
    found = model.parameters(mi.example("asia"))
    assert (found.total, found.joint) == (18, 255)
    hybrid = mi.Network([choice("d", [0.2, 0.3, 0.5]), normal("x"), switched("y", "d", [0, 1, 2], [1, 1, 1], x=1)])
    assert model.parameters(hybrid).by_node == {"d": 2, "x": 2, "y": 9}
    assert model.parameters(hybrid).joint == 2 + 3 * (2 + 3)


def dosed():
    dose = mi.DiscreteNode("dose", ("low", "high"), (), [0.5, 0.5], choice=True)
    cured = choice("cured", [[0.4, 0.6], [0.9, 0.1]], "dose")
    return mi.Network([dose, cured, switched("level", "dose", [0, 100], [1, 4]), normal("reading", 4, level=1)])


def test_a_choice_has_no_factor_and_takes_no_numbers():
    net = dosed()
    assert sorted(graph_sentences.factors(net)) == ["P(cured | dose)", "f(level | dose)", "f(reading | level)"]
    assert graph_sentences.product(net)[0].endswith("the joint distribution is a product of 3 factors.")
    found = model.parameters(net)
    assert found.by_node == {"cured": 2, "level": 4, "reading": 3}
    assert found.joint == 2 * (1 + 2 * (2 + 3))
    alone = mi.Network([net["dose"]])
    assert graph_sentences.economy(alone, model.parameters(alone))[0] == "The network takes no numbers."


def test_the_spread_of_a_continuous_parent_is_not_averaged_over_a_choice():
    assert model.arc_strengths(dosed())["level", "reading"] == pytest.approx(2 * norm.cdf(1) - 1)


@pytest.mark.parametrize("sizes", [{"continuous": 0, "discrete": 5}, {"continuous": 6, "discrete": 0}])
def test_a_network_with_every_arc_saves_nothing(sizes):
    found = model.parameters(continuous_oracle.random_network(np.random.default_rng(0), density=1, **sizes))
    assert found.total == found.joint


@pytest.mark.parametrize("seed", SEEDS)
def test_the_blanket_is_what_no_other_nodes_can_separate(seed):
    net = random_network(np.random.default_rng(seed), 8)
    for inside in ({"n3"}, {"n1", "n5"}):
        outside = set(net.nodes) - inside
        expected = {name for name in outside if not nx.is_d_separator(net.graph, inside, {name}, outside - {name})}
        assert sorted(model.markov_blanket(net, inside).nodes) == sorted(expected)


@pytest.mark.parametrize("seed", range(15))
def test_an_arcs_strength_is_the_largest_change_in_any_statement(seed):
    net = random_network(np.random.default_rng(seed), 6)
    for (parent, child), strength in model.arc_strengths(net).items():
        node, changes = net[child], [0]
        rows = list(np.ndindex(node.table.shape[:-1]))
        for a, b in combinations(rows, 2):
            if [name for name, i, j in zip(node.parents, a, b, strict=True) if i != j] == [parent]:
                statements = product([0, 1], repeat=len(node.states))
                changes += [(node.table[a] - node.table[b]) @ statement for statement in statements]
        assert strength == pytest.approx(max(changes))


@pytest.mark.parametrize(
    ("means", "variances"),
    [([0, 2], [1, 1]), ([0, 0], [1, 9]), ([3, -1], [4, 0.25]), ([1, 1], [2, 2]), ([0, 1], [1, 1 + 1e-13])],
)
def test_arcs_into_a_continuous_node_match_quadrature(means, variances):
    def apart(first, second):
        grid = np.linspace(-30, 30, 200_001)
        return np.trapezoid(abs(norm(*first).pdf(grid) - norm(*second).pdf(grid)), grid) / 2

    net = mi.Network([choice("d", [0.5, 0.5]), normal("x", 4, mean=1), switched("y", "d", means, variances, x=0.3)])
    strengths, spreads = model.arc_strengths(net), np.sqrt(variances)
    assert strengths["d", "y"] == pytest.approx(apart(*zip(means, spreads, strict=True)), abs=1e-6)
    assert strengths["x", "y"] == pytest.approx(max(apart((-0.6, s), (0.6, s)) for s in spreads), abs=1e-6)


def test_a_deterministic_arc_is_whole_and_an_idle_one_is_nothing():
    net = mi.Network([normal("x"), normal("z"), normal("y", 0, x=2, z=0)])
    assert model.arc_strengths(net) == {("x", "y"): 1, ("z", "y"): 0}


def test_arcs_that_would_take_too_long_are_refused():
    net = network_of(a=("", np.full(2000, 1 / 2000)), b=("a", np.full((2000, 500), 1 / 500)))
    with pytest.raises(TooLarge, match="too long"):
        model.arc_strengths(net)


def every_open_path(net, source, targets, given, soft):
    def is_open(path):
        for first, middle, last in zip(path, path[1:], path[2:], strict=False):
            if net.graph.has_edge(first, middle) and net.graph.has_edge(last, middle):
                if not {middle, *nx.descendants(net.graph, middle)} & {*given, *soft}:
                    return False
            elif middle in given:
                return False
        return not set(path[:-1]) & set(targets)

    return {tuple(p) for p in nx.all_simple_paths(net.graph.to_undirected(), source, targets) if is_open(p)}


@pytest.mark.parametrize("seed", range(150))
def test_open_paths_are_all_found_or_the_list_says_not(seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, 9)
    source, *rest = map(str, rng.permutation(net.nodes))
    targets, given, soft = rest[: rng.integers(1, 3)], rest[2 : rng.integers(2, 6)], rest[6 : rng.integers(6, 8)]
    expected = every_open_path(net, source, targets, given, soft)
    whole, few = (open_paths(net, source, targets, given, soft, most) for most in (1000, 2))
    assert whole.complete and sorted(whole.paths) == sorted(expected)
    assert [len(path) for path in few.paths] == sorted(map(len, expected))[:2]
    assert not few.complete or len(expected) <= 2
    if not soft:
        assert mi.d_separated(net, source, targets, given) == (not expected)


def test_a_ladder_with_countless_paths_lists_a_few_and_says_so():
    layers = [[f"a{i}", f"b{i}"] for i in range(150)]
    below = [normal(name, **dict.fromkeys(above, 0.5)) for above, layer in pairwise(layers) for name in layer]
    net = mi.Network([normal("a0"), normal("b0"), *below])
    found = open_paths(net, "a0", ["a149"], ())
    assert found.paths and not found.complete
    assert "There may be more" in graph_sentences.routes(net, found)[-1]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_finding_with_no_open_path_changes_nothing(seed):
    brute = random_case(seed)
    ex = mi.explain(brute.net, brute.evidence, brute.hypothesis)
    for name in brute.evidence:
        rest = {other: found for other, found in brute.evidence.items() if other != name}
        hard = {other for other, found in rest.items() if isinstance(found, str)}
        paths = reasoning.paths_from(ex, name).paths
        assert bool(paths) == bool(every_open_path(brute.net, name, brute.hypothesis, hard, rest.keys() - hard))
        if not paths:
            assert Brute(brute.net, rest).table(brute.hypothesis) == pytest.approx(brute.table(brute.hypothesis))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_cut_down_graph_gives_the_same_answer_whatever_is_outside_it(seed):
    brute, rng = random_case(seed, size=9, most_hypotheses=2), np.random.default_rng(seed)
    ex, also = mi.explain(brute.net, brute.evidence, brute.hypothesis), brute.candidates[: seed % 2]
    kept = support.what_matters(ex, also)
    scrambled = mi.Network(
        node
        if node.name in kept
        else mi.DiscreteNode(
            node.name, node.states, node.parents, rng.dirichlet(np.ones(len(node.states)), node.table.shape[:-1])
        )
        for node in brute.net
    )
    asked = [*brute.hypothesis, *(name for name in also if name in kept)]
    assert Brute(scrambled, brute.evidence).table(asked) == pytest.approx(brute.table(asked))


def test_the_cut_down_graph_drops_what_is_barren_or_blocked():
    ex = mi.explain(mi.example("river"), {"air": 25.0}, "water")
    assert support.what_matters(ex) == ("air", "water")
    assert support.what_matters(ex, ["probe", "sunshine"]) == ("air", "water", "oxygen", "probe")
