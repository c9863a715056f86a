import math
from itertools import combinations, product

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.stats import chi2, norm

from mapind_core import MapindError, Network, memory_budget
from mapind_core.base.criterion import DISTANCES
from mapind_core.base.errors import TooLarge
from mapind_core.explanation.explain import explain
from mapind_core.stability.shift import norms
from tests.continuous_oracle import components, density, jensen_shannon, normal, random_network, rescaled

CHAIN = Network([normal("x", 4, 10), normal("y", x=0.5), normal("z", y=1), normal("twice", 0, z=2), normal("apart")])


def question(seed, hypothesis, members):
    rng = np.random.default_rng(seed)
    net = random_network(rng, hypothesis + members + 2, density=0.7)
    seen, *names = rng.permutation(net.nodes).tolist()
    return explain(net, {seen: rng.normal()}, names[:hypothesis]), names[hypothesis : hypothesis + members]


def distance_at(ex, outcome, distance):
    """By conditioning afresh, and for Jensen-Shannon by summing over a grid."""
    before, after = (components(ex.network, ex.evidence | more) for more in ({}, outcome))
    (mean, covariance), (moved, _) = before[0].over(ex.hypothesis), after[0].over(ex.hypothesis)
    if distance != "jensen-shannon":
        return np.linalg.norm(moved - mean, 1 if distance == "manhattan" else 2)
    axis = np.linspace(-9, 9, {1: 4001, 2: 301, 3: 91}[len(mean)])
    grid = np.stack(np.meshgrid(*[axis] * len(mean)), -1).reshape(-1, len(mean))
    grid = mean + grid @ np.linalg.cholesky(covariance).T
    return jensen_shannon(density(before, ex.hypothesis, grid), density(after, ex.hypothesis, grid))


def test_one_node_follows_the_formulas():
    found, spread = explain(CHAIN, {}, "y").shift("x", epsilon=0.5, d=3), 1.0
    assert found.exact
    assert found.mean_distance == pytest.approx(spread * math.sqrt(2 / math.pi))
    assert found.strength == pytest.approx(2 * norm.cdf(0.5 / spread) - 1)
    assert (found.worst_distance, found.worst_point) == (pytest.approx(3), {"x": pytest.approx(16)})
    assert found.coverage == pytest.approx(chi2.cdf(9, 1))
    assert found.safe_interval == pytest.approx((9, 11))


def test_the_two_criteria_can_disagree():
    found = explain(CHAIN, {}, "y").shift("x", epsilon=1)
    assert (found.independent, found.independent_at_worst) == (True, False)


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("sizes", [(1, 1), (1, 3), (2, 1), (2, 2), (3, 2), (3, 4)])
def test_closed_forms_agree_with_the_papers_estimator(distance, sizes):
    ex, nodes = question(sum(sizes), *sizes)
    epsilon = ex.shift(nodes, distance, 1.0).mean_distance
    found, sampled = ex.shift(nodes, distance, epsilon), ex.sampled_shift(nodes, distance, epsilon, samples=30_000)
    assert not sampled.exact
    assert 0.2 < found.strength < 0.8
    assert found.strength == pytest.approx(sampled.strength, abs=sampled.interval[1] - sampled.interval[0])
    assert found.mean_distance == pytest.approx(sampled.mean_distance, abs=np.ptp(sampled.mean_interval))
    assert found.exact == (min(sizes) < 3 or distance == "euclidean")


def test_the_estimator_repeats_and_its_intervals_cover():
    ex = explain(CHAIN, {}, "y")
    truth, runs = ex.shift("z"), [ex.sampled_shift("z", samples=500, seed=seed) for seed in range(200)]
    assert runs[0] == ex.sampled_shift("z", samples=500) != runs[1]
    assert 180 <= sum(run.interval[0] < truth.strength < run.interval[1] for run in runs) < 200
    assert 180 <= sum(run.mean_interval[0] < truth.mean_distance < run.mean_interval[1] for run in runs) < 200


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("seed", range(8))
def test_theorem_3_3(distance, seed):
    """The condition holds at distance d exactly when it holds at every value nearer the mean."""
    ex, (node,) = question(seed, 1 + seed % 2, 1)
    (mean,), ((variance,),) = components(ex.network, ex.evidence)[0].over([node])
    d = 0.5 + seed / 4
    distances = [distance_at(ex, {node: mean + t * variance**0.5}, distance) for t in np.linspace(-d, d, 7)]
    assert ex.shift(node, distance, 1, d).worst_distance == pytest.approx(max(distances), rel=1e-4, abs=1e-9)
    assert ex.shift(node, distance, 1, d).floor == pytest.approx(distances[3], rel=1e-4, abs=1e-9)
    for epsilon in [0.95 * max(distances), 1.05 * max(distances)] if max(distances) > 1e-9 else []:
        found = ex.shift(node, distance, epsilon, d)
        assert found.independent_at_worst == (max(distances) <= epsilon)
        assert found.independent_at_worst == (found.strength >= found.coverage)
        for end in found.safe_interval if found.safe_interval and found.strength < 1 else ():
            assert distance_at(ex, {node: end}, distance) == pytest.approx(epsilon, rel=1e-4)


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("sizes", [(1, 2), (2, 2), (2, 3), (3, 3)])
def test_no_point_at_distance_d_is_worse_than_the_worst(distance, sizes):
    ex, nodes = question(11, *sizes)
    found, (mean, covariance) = ex.shift(nodes, distance, 1, d=1.5), components(ex.network, ex.evidence)[0].over(nodes)
    offset = np.array(list(found.worst_point.values())) - mean
    assert offset @ np.linalg.solve(covariance, offset) == pytest.approx(1.5**2)
    assert distance_at(ex, found.worst_point, distance) == pytest.approx(found.worst_distance, rel=2e-3)
    for u in np.random.default_rng(0).normal(size=(3 if distance == "jensen-shannon" else 60, len(nodes))):
        point = mean + 1.5 * np.linalg.cholesky(covariance) @ u / np.linalg.norm(u)
        assert distance_at(ex, dict(zip(nodes, point, strict=True)), distance) <= found.worst_distance * 1.002


@pytest.mark.parametrize("count", [2, 3, 40, 400])
def test_euclidean_figures_match_chi_squared(count):
    loadings = 3 * np.eye(count)[None]
    mean = 3 * math.sqrt(2) * math.exp(math.lgamma((count + 1) / 2) - math.lgamma(count / 2))
    assert norms.euclidean_mean(loadings) == pytest.approx(mean, rel=1e-7)
    for chance in (1e-6, 0.01, 0.5, 0.999):
        epsilon = 3 * chi2.ppf(chance, count) ** 0.5
        assert norms.euclidean_strength(loadings, epsilon) == pytest.approx(chance, abs=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_manhattan_in_a_plane_matches_quadrature(seed):
    rows = np.random.default_rng(seed).normal(size=(2 + seed, 2)) * [1, 10.0 ** -(seed % 3)]
    rows = np.vstack([rows, [0, 0], -2 * rows[0], [-1, 0]])

    def inside(angle):
        return -math.expm1(-((3 / np.abs(rows @ [math.cos(angle), math.sin(angle)]).sum()) ** 2) / 2)

    kinks = np.arctan2(-rows[:, 0], rows[:, 1]) % math.pi
    wanted = quad(inside, 0, math.pi, points=kinks, limit=200)[0] / math.pi
    assert norms.manhattan_strength_in_a_plane(rows[None], 3) == pytest.approx(wanted, abs=1e-7)
    longest = max(np.linalg.norm(np.array(signs) @ rows) for signs in product([-1, 1], repeat=len(rows)))
    assert np.linalg.norm(norms.manhattan_worst_in_a_plane(rows[None])) == pytest.approx(longest)
    assert norms.manhattan_worst(rows)[1] == pytest.approx(longest)


def test_a_manhattan_search_too_large_to_finish_gives_a_bound_and_no_false_verdict(monkeypatch):
    nodes, weights = list("abcdef"), np.random.default_rng(0).normal(size=(14, 6))
    children = [normal(f"h{i}", **dict(zip(nodes, row, strict=True))) for i, row in enumerate(weights)]
    ex = explain(Network([*map(normal, nodes), *children]), {}, [child.name for child in children])
    exact = ex.shift(nodes, "manhattan", 1, standardise=True).worst_distance
    monkeypatch.setattr(norms, "MOST_SIGNS", 5)
    found = ex.shift(nodes, "manhattan", exact * 1.0001, standardise=True)
    assert found.worst_distance == pytest.approx(exact)
    assert found.worst_bound > exact * 1.0001
    assert found.independent_at_worst is None


@pytest.mark.parametrize("distance", DISTANCES)
def test_units_change_nothing_by_default(distance):
    ex, nodes = question(3, 2, 3)
    factors = dict(zip(ex.network.nodes, 10.0 ** np.resize([6, -6], len(ex.network.nodes)), strict=True))
    evidence = {name: value * factors[name] for name, value in ex.evidence.items()}
    a, b = (
        ex.shift(nodes, distance),
        explain(rescaled(ex.network, factors), evidence, ex.hypothesis).shift(nodes, distance),
    )
    assert (a.epsilon, a.criterion.standardised) == ((0.05, False) if distance == "jensen-shannon" else (0.5, True))
    for field in ("mean_distance", "strength", "worst_distance", "coverage"):
        assert getattr(b, field) == pytest.approx(getattr(a, field), rel=1e-7, abs=1e-9)


@pytest.mark.parametrize("distance", DISTANCES)
def test_a_singular_set_counts_by_its_rank(distance):
    ex = explain(CHAIN, {}, "y")
    alone, both = ex.shift("z", distance, 0.3), ex.shift(["z", "twice"], distance, 0.3)
    assert (both.strength, both.mean_distance) == pytest.approx((alone.strength, alone.mean_distance))
    assert both.coverage == pytest.approx(chi2.cdf(4, 1))
    assert both.worst_point["twice"] == pytest.approx(2 * both.worst_point["z"])
    assert ex.shift(["z", "apart"], distance).coverage == pytest.approx(chi2.cdf(4, 2))
    assert ex.sampled_shift(["z", "twice"], distance, 0.3).strength == pytest.approx(alone.strength, abs=0.02)


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize(
    ("evidence", "hypothesis", "node", "coverage"),
    [
        ({}, "y", "apart", 0.9545),
        ({"y": 1}, "x", "z", 0.9545),
        ({"twice": 1}, "z", "y", 0.9545),
        ({"z": 1}, "y", "twice", 1),
    ],
)
def test_what_cannot_move_the_answer_moves_it_by_exactly_nothing(distance, evidence, hypothesis, node, coverage):
    ex = explain(CHAIN, evidence, hypothesis)
    found = ex.shift(node, distance)
    assert (found.moves, found.mean_distance, found.strength, found.worst_distance) == (False, 0, 1, 0)
    assert found.coverage == pytest.approx(coverage, abs=1e-4)
    assert ex.sampled_shift(node, distance, samples=10).mean_distance == pytest.approx(0, abs=1e-9)
    assert ex.profile(found).at(2).distance == 0


def test_jensen_shannon_has_a_floor_and_a_ceiling():
    ex = explain(CHAIN, {}, "z")
    narrow = ex.shift("y", "jensen-shannon")
    assert narrow.floor > narrow.epsilon
    assert (narrow.strength, narrow.safe_interval) == (0, None)
    assert ex.shift("twice", "jensen-shannon").mean_distance == pytest.approx(1)
    assert ex.shift("y", "jensen-shannon", 1.0).safe_interval == (-math.inf, math.inf)


@pytest.mark.parametrize("distance", DISTANCES)
def test_the_scan_is_the_shift_of_every_subset(distance):
    ex, _ = question(5, 2, 4)
    rows = ex.shift_scan(3, distance=distance, epsilon=0.4)
    assert [row.nodes for row in rows] == [s for size in (1, 2, 3) for s in combinations(ex.candidates(), size)]
    for row in rows:
        one = ex.shift(row.nodes, distance, 0.4)
        assert (row.strength, row.worst_distance) == pytest.approx((one.strength, one.worst_distance), abs=1e-7)
    assert rows.to_frame()["strength"].min() == pytest.approx(rows.weakest.strength, abs=1e-8)
    first, *_, final = ex.shift_scanning(distance=distance, epsilon=0.4)
    assert (first.complete, final.complete) == (False, True)
    assert {r.nodes: r.strength for r in final} == pytest.approx(
        {r.nodes: r.strength for r in rows if len(r.nodes) < 3}
    )


def test_many_nodes_on_both_sides_are_not_charged_for_a_divergence_or_a_search_for_peaks():
    network = Network(normal(f"x{i}", **{f"x{i - 1}": 0.5} if i else {}) for i in range(200))
    with memory_budget(2**22):
        ex = explain(network, {}, network.nodes[::2])
        assert ex.shift(network.nodes[1::2]).independent is False
    with memory_budget(2**21), pytest.raises(TooLarge):
        explain(network, {}, network.nodes)


def test_a_scan_too_large_is_refused_and_one_in_steps_says_that_it_stopped():
    ex = explain(random_network(np.random.default_rng(0), 40, density=0.05), {}, "x3")
    with memory_budget(300_000):
        with pytest.raises(TooLarge, match="fewer candidates"):
            ex.shift_scan()
        *_, final = ex.shift_scanning()
    assert 39 < len(final) < 780
    assert not final.complete


@pytest.mark.parametrize("distance", DISTANCES)
@pytest.mark.parametrize("seed", range(5))
def test_relevant_sets_agree_with_trying_every_subset(distance, seed):
    ex, _ = question(seed, 1 + seed % 2, 5)
    epsilon = 0.8 * ex.shift(ex.candidates(), distance, 1).mean_distance
    rows = ex.shift_scan(9, distance=distance, epsilon=epsilon)
    relevant, harmless = ([frozenset(r.nodes) for r in rows if r.independent is verdict] for verdict in (False, True))
    found = ex.relevant_sets(max_size=9, distance=distance, epsilon=epsilon)
    assert found.complete
    assert set(found.minimal_relevant) == {s for s in relevant if not any(t < s for t in relevant)}
    assert set(found.maximal_irrelevant) == {s for s in harmless if not any(t > s for t in harmless)}


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"epsilon": 0}, "epsilon"),
        ({"epsilon": math.nan}, "epsilon"),
        ({"epsilon": "1"}, "epsilon"),
        ({"d": -1}, "^d must"),
        ({"d": math.inf}, "^d must"),
        ({"distance": "euclid"}, "Did you mean 'euclidean'"),
        ({"standard_error": 0}, "standard_error"),
    ],
)
def test_bad_options_are_refused_by_name(options, named):
    with pytest.raises(MapindError, match=named):
        explain(CHAIN, {}, "y").shift("x", **options)


def test_a_discrete_question_is_pointed_to_shift():
    with pytest.raises(MapindError, match=r"shift\(\)"):
        explain(CHAIN, {}, "y").stability("x")
