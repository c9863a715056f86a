import numpy as np
import pytest
from scipy.optimize import minimize

from mapind_core import Network
from mapind_core.base.criterion import DISTANCES, Criterion
from mapind_core.base.errors import TooLarge
from mapind_core.explanation.explain import explain
from mapind_core.formats.examples import example
from tests.continuous_oracle import (
    choice,
    components,
    density,
    hmm,
    jensen_shannon,
    normal,
    random_network,
    rescaled,
    switched,
)

GRID = np.linspace(-15, 15, 6001)
MIXED = Network(
    [
        choice("s", [0.5, 0.35, 0.15]),
        choice("sign", [[0.9, 0.1], [0.3, 0.7], [0.45, 0.55]], "s"),
        switched("h", "s", [0, 2, 4], [0.3, 0.6, 1]),
        switched("r", "s", [0, 1, -1], [1, 2, 1], h=[1, 0.5, 1]),
        normal("double_h", 0, 1, h=2),
        normal("apart"),
    ]
)


def distance_on_grid(before, after, distance):
    p, q = density(before, ["h"], GRID), density(after, ["h"], GRID)
    return jensen_shannon(p, q) if distance == "jensen-shannon" else abs(GRID[p.argmax()] - GRID[q.argmax()])


@pytest.mark.parametrize("seed", range(20))
def test_the_mode_is_the_highest_point(seed):
    rng = np.random.default_rng(seed)
    net, names = random_network(rng, 4, 2), ["x3", "x1"][: 1 + seed % 2]
    found, parts = explain(net, {"x2": 0.5}, names).assignment, components(net, {"x2": 0.5})
    grid = np.stack(np.meshgrid(*[np.linspace(-12, 12, 241)] * len(names)), -1).reshape(-1, len(names))
    start = grid[density(parts, names, grid).argmax()]
    best = minimize(lambda x: -np.log(density(parts, names, x)), start, method="Nelder-Mead", options={"xatol": 1e-7})
    assert list(found.values()) == pytest.approx(best.x, abs=1e-5)


def test_the_mode_can_lie_where_two_components_cross():
    net = Network(
        [
            choice("s", [1 / 3] * 3),
            switched("x", "s", [3, 0, 30], [25, 0.01, 0.45]),
            switched("y", "s", [0, 3, 30], [0.01, 25, 0.45]),
        ]
    )
    assert explain(net, {}, ["x", "y"]).assignment == pytest.approx({"x": 0, "y": 0}, abs=0.01)


def test_peaks_that_tie_are_listed_and_a_tie_keeps_the_explanation():
    coins = [choice("s", [0.5, 0.5]), choice("t", [0.5, 0.5]), choice("xor", np.eye(2)[[[0, 1], [1, 0]]], "s", "t")]
    ex = explain(Network([*coins, switched("h", "s", [5, -5], [1, 1])]), {}, "h")
    assert (ex.assignment, ex.ties) == ({"h": pytest.approx(-5)}, [{"h": pytest.approx(5)}])
    assert not ex.shift("xor").moves
    assert ex.shift(["xor", "t"], epsilon=1).mean_distance == pytest.approx(5)


def test_a_flat_top_is_one_peak():
    ex = explain(Network([choice("s", [0.5, 0.5]), switched("h", "s", [-1, 1], [1, 1])]), {}, "h")
    assert (ex.assignment["h"], ex.ties) == (pytest.approx(0, abs=1e-3), [])


@pytest.mark.parametrize("distance", DISTANCES)
def test_a_discrete_set_is_enumerated(distance):
    before = components(MIXED)
    chances = np.array([sum(p.weight for p in before if p.states["sign"] == state) for state in "ab"])
    distances = np.array([distance_on_grid(before, components(MIXED, {"sign": state}), distance) for state in "ab"])
    found = explain(MIXED, {}, "h").shift(["sign", "apart"], distance, distances.mean())
    assert found.exact
    assert found.mean_distance == pytest.approx(chances @ distances, abs=1e-5 if distance == "jensen-shannon" else 3e-3)
    assert found.strength == pytest.approx(chances[distances.argmin()])
    assert (found.worst_point, found.coverage, found.independent_at_worst) == (None, None, None)


@pytest.mark.parametrize(("distance", "epsilon"), [("euclidean", 0.8), ("jensen-shannon", 0.2)])
def test_a_continuous_set_agrees_with_quadrature(distance, epsilon):
    values, before = np.linspace(-6, 10, 500), components(MIXED)
    joint = density(before, ["r", "h"], np.stack(np.meshgrid(values, GRID[2400:4800:3], indexing="ij"), -1))
    chances, prior = joint.sum(1) / joint.sum(), joint.sum(0)
    distances = np.abs(joint.argmax(1) - prior.argmax()) * 0.015
    if distance == "jensen-shannon":
        distances = np.array([jensen_shannon(prior, row) for row in joint])
    ex = explain(MIXED, {}, "h")
    found = ex.shift("r", distance, epsilon)
    assert not found.exact
    assert found.mean_distance == pytest.approx(chances @ distances, rel=0.01)
    assert found.strength == pytest.approx(chances @ (distances <= epsilon), abs=0.008)
    assert np.ptp(found.interval) < 0.008
    assert np.ptp(found.mean_interval) < 0.005 * found.mean_distance
    assert found == ex.shift("r", distance, epsilon)
    assert ex.sampled_shift("r", distance, epsilon, samples=3000).strength == pytest.approx(found.strength, abs=0.03)


def test_jensen_shannon_between_mixtures_of_two_nodes_is_a_marked_estimate():
    names, before = ["h", "r"], components(MIXED)
    grid = np.stack(np.meshgrid(GRID[::20], GRID[::20]), -1)
    wanted = sum(
        sum(p.weight for p in before if p.states["sign"] == state)
        * jensen_shannon(density(before, names, grid), density(components(MIXED, {"sign": state}), names, grid))
        for state in "ab"
    )
    found = explain(MIXED, {}, names).shift("sign", "jensen-shannon", standard_error=0.01)
    assert not found.exact
    assert found.mean_distance == pytest.approx(wanted, rel=0.005)


def test_a_rare_component_with_a_huge_shift_is_not_missed():
    net = Network(
        [choice("s", [1 - 1e-7, 1e-7]), switched("h", "s", [0, 1e8], [1, 1]), switched("r", "s", [0, 50], [1, 1])]
    )
    found = explain(net, {}, "h").shift("r", epsilon=1)
    assert found.mean_distance == pytest.approx(10, rel=0.01)
    assert found.independent is False


def test_a_survey_samples_a_plainly_harmless_set_less_unless_it_is_named():
    ex = explain(example("pump"), {"vibration": 2.5}, "flow")
    gauge, nodes = ex.gauge(), ("temperature",)
    ((swept,),), named = gauge.measuring([nodes]), gauge.measure(nodes)
    assert swept.changes is named.changes is False
    assert 2 * np.ptp(named.mean_interval) < np.ptp(swept.mean_interval) < 0.15 * swept.mean_distance
    assert swept.mean_distance == pytest.approx(named.mean_distance, rel=0.15)


@pytest.mark.parametrize("strength", [0.5, 0.93, 0.95, 0.951])
def test_a_set_that_matters_or_nearly_does_keeps_its_precision_in_a_survey(strength):
    ex = explain(MIXED, {}, "h")
    distances, strengths = ex.profile(ex.shift("r", standard_error=0.01)).strength_curve
    gauge = ex.reframed(criterion=Criterion.of(epsilon=float(np.interp(strength, strengths, distances)))).gauge()
    ((swept,),) = gauge.measuring([("r",)])
    assert swept == gauge.measure(("r",))


def test_an_outcome_too_rare_to_show_still_keeps_the_strength_below_one():
    network = Network([choice("s", [1, 1e-20]), switched("y", "s", [0, 5], [1, 1])])
    assert 1 - 1e-15 < explain(network, {}, "y").shift("s").strength < 1


def test_units_and_deterministic_copies_change_nothing():
    plain = explain(MIXED, {}, "h").shift("r", standard_error=0.005)
    scaled = rescaled(MIXED, {"h": 1e-6, "r": 1e6, "double_h": 1, "apart": 1})
    assert explain(scaled, {}, "h").shift("r", standard_error=0.005).mean_distance == pytest.approx(plain.mean_distance)
    both = explain(MIXED, {}, ["h", "double_h"])
    assert both.assignment["double_h"] == pytest.approx(1 + 2 * both.assignment["h"])
    assert both.shift("r", "manhattan", standard_error=0.005).mean_distance == pytest.approx(2 * plain.mean_distance)


def test_observing_a_copy_of_the_hypothesis_moves_it_to_the_value():
    ex = explain(MIXED, {}, "h")
    heights = density(components(MIXED), ["h"], GRID)
    wanted = heights @ np.abs(GRID - ex.assignment["h"]) / heights.sum()
    assert ex.shift("double_h", epsilon=1).mean_distance == pytest.approx(wanted, rel=0.004)
    assert ex.shift("double_h", "jensen-shannon").mean_distance == 1


def test_observing_the_switch_gives_back_the_closed_forms():
    found = explain(MIXED, {"s": "b"}, "h").shift("r", epsilon=1)
    assert found.exact
    assert found.worst_distance == pytest.approx(2 * 0.3 / 2.15**0.5)
    assert explain(MIXED, {"s": "b"}, "h").shift(["r", "sign"], epsilon=1).strength == found.strength


def test_the_search_judges_every_set_of_a_mixture():
    ex, names = explain(MIXED, {}, "h"), ["s", "sign", "r", "apart"]
    found = ex.relevant_sets(names, 4, epsilon=1.0)
    relevant = [frozenset(row.nodes) for row in ex.shift_scan(4, names, epsilon=1.0) if row.independent is False]
    assert set(found.minimal_relevant) == {s for s in relevant if not any(t < s for t in relevant)}
    assert (found.settled_by_monotony, found.cannot_matter) == (0, {"apart"})


def test_a_factorial_hmm_forecasts_its_next_reading():
    net, evidence = hmm(4, chains=2), {"y0": 0.2, "y1": 3.5}
    heights = density(components(net, evidence), ["y2"], GRID)
    ex = explain(net, evidence, "y2")
    assert ex.assignment["y2"] == pytest.approx(GRID[heights.argmax()], abs=0.005)
    assert ex.shift("y3", standard_error=0.02).mean_distance > 0.1


def test_too_many_components_are_refused():
    with pytest.raises(TooLarge, match="each assignment of 40 discrete nodes"):
        explain(hmm(40, linked=True), {}, "y39")
    with pytest.raises(TooLarge, match="components"):
        explain(hmm(16), {}, "y15").shift([f"y{t}" for t in range(15)])


@pytest.mark.parametrize("distance", DISTANCES)
def test_the_profile_shows_the_posterior_at_each_outcome(distance):
    ex = explain(MIXED, {}, "h")
    profile = ex.profile(ex.shift(["sign", "r", "apart"], distance, 0.3, standard_error=0.02), choice=1)
    seen = profile.at(1.75)
    assert seen.outcome.keys() == {"sign", "r"}
    after = components(MIXED, seen.outcome)
    values, heights = seen.density(0)
    assert heights == pytest.approx(density(after, ["h"], values))
    assert seen.distance == pytest.approx(distance_on_grid(components(MIXED), after, distance), abs=0.005)
    assert np.interp(1.75, *profile.distance_curve) == pytest.approx(seen.distance)
    assert np.interp(0.3, *profile.strength_curve) == pytest.approx(profile.shift.strength, abs=0.03)


def test_the_profile_of_a_gaussian_runs_through_the_worst_point():
    ex = explain(random_network(np.random.default_rng(2), density=0.8), {}, ["x1", "x4"])
    found = ex.shift(["x0", "x5", "x6"], "manhattan", d=1.5)
    seen = ex.profile(found).at(1.5)
    assert (seen.outcome, seen.distance) == (pytest.approx(found.worst_point), pytest.approx(found.worst_distance))
    mean, covariance = components(ex.network, seen.outcome)[0].over(ex.hypothesis)
    offsets = seen.ellipse(0, 2) - mean
    assert (offsets @ np.linalg.inv(covariance) * offsets).sum(1) == pytest.approx(4)
