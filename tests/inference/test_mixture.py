import networkx as nx
import numpy as np
import pytest
from pgmpy.factors.continuous import LinearGaussianCPD
from pgmpy.models import LinearGaussianBayesianNetwork
from scipy.stats import norm

from mapind_core import MapindError, Network, memory_budget
from mapind_core.base.errors import ImpossibleEvidence, TooLarge
from mapind_core.explanation.explain import explain
from mapind_core.inference.continuous.conditioning import likelihood_factors
from mapind_core.inference.marginals import marginals
from mapind_core.network.findings import Evidence
from tests.continuous_oracle import choice, components, hmm, normal, random_network, rescaled, switched


def test_gaussian_marginals_agree_with_pgmpy():
    net = random_network(np.random.default_rng(0), 9)
    model = LinearGaussianBayesianNetwork(net.arcs)
    model.add_nodes_from(net.nodes)
    for node in net:
        beta = [float(node.intercept), *node.coefficients]
        model.add_cpds(LinearGaussianCPD(node.name, beta, float(node.variance) ** 0.5, list(node.parents)))
    mean, covariance = model.to_joint_gaussian()
    found = [marginals(net)[name] for name in nx.topological_sort(model)]
    assert [m.mean for m in found] == pytest.approx(mean, abs=1e-6)
    assert [m.std**2 for m in found] == pytest.approx(np.diag(covariance), abs=1e-6)


@pytest.mark.parametrize("seed", range(25))
def test_hybrid_marginals_agree_with_enumeration_in_any_units(seed):
    rng = np.random.default_rng(seed)
    net = random_network(rng, 6, seed % 4, 0.35)
    evidence = {name: "a" if name in net.sizes else rng.normal() for name in net.nodes if rng.random() < 0.35}
    factors = {name: 10.0 ** rng.choice([-6, 0, 6]) for name in net.nodes}
    scaled = {name: f if name in net.sizes else f * factors[name] for name, f in evidence.items()}
    found, parts = marginals(rescaled(net, factors), scaled), components(net, evidence)
    for name in net.nodes:
        if name in net.sizes:
            assert found[name]["a"] == pytest.approx(sum(p.weight for p in parts if p.states[name] == "a"))
        else:
            mean = sum(p.weight * p.over([name])[0][0] for p in parts)
            variance = sum(p.weight * (p.over([name])[1].item() + (p.over([name])[0][0] - mean) ** 2) for p in parts)
            assert found[name].exact
            assert found[name].mean / factors[name] == pytest.approx(mean, abs=1e-9)
            assert (found[name].std / factors[name]) ** 2 == pytest.approx(variance, abs=1e-9)


def test_a_long_hmm_agrees_with_the_forward_algorithm():
    readings = np.random.default_rng(0).normal(0.7, 1.5, 1000)
    belief = np.array([0.6, 0.4])
    for t, reading in enumerate(readings):
        belief = (belief @ [[0.9, 0.1], [0.25, 0.75]] if t else belief) * norm.pdf(reading, [0, 1.5])
        belief /= belief.sum()
    found = marginals(hmm(1000), {f"y{t}": reading for t, reading in enumerate(readings)})
    assert list(found["s0_999"].values()) == pytest.approx(belief)


def test_findings_cut_the_continuous_nodes_into_small_factors():
    net = hmm(40, chains=2, linked=True)
    evidence = Evidence.of(net, {f"y{t}": 1.0 for t in range(30)} | {"s1_0": "a"})
    scopes = [factor.scope for factor in likelihood_factors(net, evidence)]
    assert sorted(scopes) == sorted([("s0_0",)] + [(f"s0_{t}", f"s1_{t}") for t in range(1, 30)])


def test_findings_that_couple_too_many_discrete_parents_are_refused_before_any_work():
    with pytest.raises(TooLarge, match="'y59' against 60 discrete nodes"):
        marginals(hmm(60, linked=True), {"y59": 1.0})


def test_moments_past_the_budget_are_marked_estimates():
    found, mean, chance = marginals(hmm(30, linked=True)), 0.0, 0.4
    for t in range(30):
        mean, chance = 0.5 * mean + 1.5 * chance, 0.1 + 0.65 * chance
        assert found[f"y{t}"].mean == pytest.approx(mean, abs=1e-9 if found[f"y{t}"].exact else 0.04)
    assert found["y3"].exact
    assert not found["y29"].exact


def test_a_small_budget_refuses_a_large_gaussian():
    with memory_budget(10_000), pytest.raises(TooLarge):
        marginals(random_network(np.random.default_rng(0), 60))


def test_many_findings_in_one_group_agree_with_the_textbook():
    rng = np.random.default_rng(1)
    chain = [normal("x0")] + [normal(f"x{t}", **{f"x{t - 1}": 0.9}) for t in range(1, 70)]
    net = Network(chain + [normal(f"y{t}", 2, **{f"x{t}": 1}) for t in range(70)])
    evidence = {f"y{t}": rng.normal() for t in range(70)}
    (mean,), ((variance,),) = components(net, evidence)[0].over(["x30"])
    found = marginals(net, evidence)["x30"]
    assert (found.mean, found.std**2) == pytest.approx((mean, variance))


@pytest.mark.parametrize("seed", range(30))
def test_a_node_that_the_findings_fix_has_no_spread_at_all(seed):
    rng = np.random.default_rng(seed)
    a, b, c, d = rng.normal(size=4) * 10.0 ** rng.choice([-6, 0, 6])
    net = Network([normal("x", 3), normal("y", x=0.7), normal("u", 0, x=a, y=b), normal("v", 0, x=c, y=d)])
    found = marginals(net, {"u": a + 2 * b, "v": c + 2 * d})
    assert (found["x"].std, found["y"].std) == (0, 0)
    assert (found["x"].mean, found["y"].mean) == pytest.approx((1, 2))


def test_a_precise_reading_of_a_vague_node_keeps_its_own_variance():
    net = Network([normal("x", 1e12), normal("y", 1e-12, x=1), normal("z", 1e-12, x=1)])
    assert marginals(net, {"x": 5.0})["y"].std == pytest.approx(1e-6)
    found = marginals(net, {"y": 0.0, "z": 2e-6})["x"]
    assert (found.mean, found.std) == pytest.approx((1e-6, 1e-6 / 2**0.5), rel=1e-3)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_findings_that_a_deterministic_node_rules_out_are_refused_by_name(unit):
    net = Network([normal("z", unit**2), normal("twice", 0, z=2), normal("thrice", 0, z=3), normal("other")])
    assert marginals(net, {"twice": 0.2 * unit, "thrice": 0.3 * unit})["z"].mean == pytest.approx(0.1 * unit)
    with pytest.raises(ImpossibleEvidence, match=r"'twice'.* given 'z', and must be"):
        marginals(net, {"other": 1.0, "z": unit, "twice": 2.001 * unit})
    with pytest.raises(ImpossibleEvidence, match=r"'thrice'.* given 'twice'"):
        marginals(net, {"twice": 2 * unit, "thrice": 3.001 * unit})


def test_terms_that_cancel_leave_a_constant():
    net = Network([normal("x"), normal("a", 0, x=0.1), normal("b", 0, x=0.3), normal("nothing", 0, a=3, b=-1)])
    assert marginals(net, {"nothing": 0.0})["x"].std == 1
    with pytest.raises(ImpossibleEvidence, match="'nothing'"):
        marginals(net, {"nothing": 0.5})


def test_a_zero_variance_is_refused_only_when_its_density_is_needed():
    net = Network([choice("s", [0.5, 0.5]), switched("spike", "s", [0, 2], [0, 1]), normal("seen", spike=1)])
    assert marginals(net)["spike"].mean == 1
    assert marginals(net, {"seen": 3.0})["s"]["b"] > 0.9
    assert explain(net, {"s": "a"}, "spike").assignment == {"spike": 0}
    for ask in (
        lambda: marginals(net, {"spike": 0.0}),
        lambda: explain(net, {}, "spike"),
        lambda: explain(net, {}, "s").stability("spike"),
    ):
        with pytest.raises(MapindError, match=r"'spike' .* variance of zero"):
            ask()


@pytest.mark.parametrize("growth", [0.9, 1.5])
def test_a_long_chain_of_readings_agrees_with_the_kalman_filter(growth):
    readings, mean, variance, nodes = np.random.default_rng(0).normal(size=300), 0.0, 0.0, []
    for t, reading in enumerate(readings):
        nodes += [normal(f"x{t}", **{f"x{t - 1}": growth} if t else {}), normal(f"y{t}", **{f"x{t}": 1})]
        mean, variance = growth * mean, growth**2 * variance + 1
        mean, variance = mean + variance / (variance + 1) * (reading - mean), variance / (variance + 1)
    network, evidence = Network(nodes), {f"y{t}": reading for t, reading in enumerate(readings)}
    ex, smoothed = explain(network, evidence, "x299"), marginals(network, evidence)["x299"]
    assert (ex.assignment["x299"], ex.std["x299"]) == pytest.approx((mean, variance**0.5))
    assert (smoothed.mean, smoothed.std) == pytest.approx((mean, variance**0.5))


def test_a_deterministic_neighbour_does_not_fix_a_precisely_read_node():
    network = Network([normal("x", 1e12), normal("reading", 1e-12, x=1), normal("double", 0, x=2)])
    ex = explain(network, {"reading": 1.0}, "x")
    assert ex.std["x"] == pytest.approx(1e-6)
    assert ex.shift("double").independent is False


def test_round_off_in_a_deterministic_sum_rules_nothing_out():
    terms = [normal("a", 0, 0.1), normal("b", 0, 0.2), normal("sum", 0, -0.3, a=1, b=1), normal("copy", 0, sum=1)]
    assert marginals(Network(terms), {"copy": 0.0})["sum"].mean == 0


def test_a_far_out_finding_does_not_swamp_the_prior_of_states_that_it_fits_alike():
    network = Network([choice("h", [0.2, 0.3, 0.5]), switched("y", "h", [0, 0, 0], [4, 4, 1])])
    assert explain(network, {"y": 1e10}, "h").probability == pytest.approx(0.6)


def test_a_finding_far_out_in_the_tails_still_picks_a_state():
    net = Network([choice("s", [0.5, 0.5]), switched("x", "s", [0, 1], [1, 1])])
    assert marginals(net, {"x": 1e4})["s"] == {"a": 0, "b": 1}
    with pytest.raises(MapindError, match="'x'"):
        marginals(net, {"x": 1e300})


def test_findings_pin_down_nodes_with_very_vague_priors():
    """The round-off of a prior spread of 1e15 is as large as the posterior spread, unless it is projected out again."""
    weights = np.array([[0.3, 0.9], [0.7, -0.2]])
    readings = [normal(name, a=a, b=b) for name, (a, b) in zip("yz", weights, strict=True)]
    found = marginals(Network([normal("a", 1e30), normal("b", 1e30), *readings]), {"y": 1.0, "z": 2.0})
    least_squares = np.diag(np.linalg.inv(weights.T @ weights))
    assert [found["a"].std ** 2, found["b"].std ** 2] == pytest.approx(least_squares, rel=1e-9)
