"""The search for modes and the list of peaks, against dense grids."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.signal import find_peaks

from mapind_core import ContinuousNode, DiscreteNode, Network, explain
from mapind_core.formats.examples import example
from mapind_core.inference.continuous.densities import Densities
from mapind_core.inference.continuous.modes import highest_points
from tests.continuous_oracle import choice, normal, switched


def random_mixture(rng, components, nodes):
    """Weights, means and roots. Peaks are narrow and much alike in height, and with several nodes some are needles."""
    weights = rng.dirichlet(np.full(components, rng.choice([1, 50])))
    means = rng.uniform(-10, 10, (components, nodes))
    spreads = rng.choice([0.1, 0.3]) * np.exp(rng.normal(0, rng.choice([0, 0.1, 0.5]), (components, nodes)))
    spreads[:, 1:] *= rng.choice([2, 10])
    roots = np.linalg.qr(rng.normal(size=(components, nodes, nodes)))[0] * spreads[:, None]
    return weights, means, np.linalg.cholesky(roots @ roots.mT)


def heights(mixture, points):
    total = 0
    for weight, mean, root in zip(*mixture, strict=True):
        z = (points - mean) @ np.linalg.inv(root).T
        total = total + weight / np.linalg.det(root) * np.exp(-(z * z).sum(-1) / 2)
    return total


def highest_on_grid(mixture):
    nodes = mixture[1].shape[1]
    axis = np.linspace(-11, 11, 4001 if nodes == 1 else 221)
    grid = np.stack(np.meshgrid(*[axis] * nodes), -1).reshape(-1, nodes)
    start = grid[heights(mixture, grid).argmax()]
    near = start + (grid / 110 if nodes > 1 else grid / 2000)
    return heights(mixture, near).max()


def network_of(weights, means, spreads):
    """The node y has the given mixture for its density."""
    switch = DiscreteNode("s", tuple(f"s{i}" for i in range(len(weights))), (), weights)
    return [switch, switched("y", "s", means, np.square(spreads))]


@pytest.mark.parametrize(("components", "nodes"), [(3, 1), (12, 1), (40, 1), (200, 1), (5, 2), (16, 2), (60, 2)])
def test_no_point_of_a_dense_grid_is_higher_than_the_mode(components, nodes):
    rng = np.random.default_rng(components)
    mixtures = [random_mixture(rng, components, nodes) for _ in range(15 if nodes == 1 else 4)]
    weights, means, roots = map(np.array, zip(*mixtures, strict=True))
    owners, points = highest_points(Densities(np.log(weights), means, roots, np.linalg.inv(roots)))
    for i, mixture in enumerate(mixtures):
        assert heights(mixture, points[owners == i]).min() >= highest_on_grid(mixture) * (1 - 2e-5)


@pytest.mark.parametrize("seed", range(2))
def test_the_mode_after_an_outcome_is_the_highest_of_many_narrow_peaks(seed):
    rng = np.random.default_rng(seed)
    weights, means, grid = rng.dirichlet(np.full(150, 30)), rng.uniform(-20, 20, 150), np.linspace(-21, 21, 8401)
    signs = rng.dirichlet(np.full(40, 20), 150)
    sign = DiscreteNode("sign", tuple(f"r{i}" for i in range(40)), ("s",), signs)
    others = [sign, normal("faint", 1e14, y=1), normal("reading", 100, y=1)]
    ex = explain(Network([*network_of(weights, means, np.full(150, 0.15)), *others]), {}, "y")
    parts = weights * np.exp(-(((grid[:, None] - means) / 0.15) ** 2) / 2)
    before = parts.sum(1)
    assert ex.assignment["y"] == pytest.approx(grid[before.argmax()], abs=0.005)

    assert ex.sampled_shift("faint", samples=200).strength == 1

    moves = np.abs(grid[(parts @ signs).argmax(0)] - ex.assignment["y"])
    assert ex.shift("sign", epsilon=1).mean_distance == pytest.approx(weights @ signs @ moves, abs=0.005)

    profile = ex.profile(ex.sampled_shift("reading", samples=50))
    for seen in map(profile.at, np.linspace(-3, 3, 13)):
        after = before * np.exp(-((seen.outcome["reading"] - grid) ** 2) / 200)
        assert seen.mode[0] == pytest.approx(grid[after.argmax()], abs=0.005)


def test_the_plot_of_a_density_shows_every_narrow_peak():
    means = np.arange(100.0)
    ex = explain(Network(network_of(np.full(100, 0.01), means, np.full(100, 0.05))), {}, "y")
    values, drawn = ex.profile(ex.shift("s")).before.density(0)
    assert np.interp(means, values, drawn) == pytest.approx(0.01 / 0.05 / np.sqrt(2 * np.pi), rel=0.02)
    assert np.trapezoid(drawn, values) == pytest.approx(1, rel=0.01)


@pytest.mark.parametrize("seed", range(30))
def test_peaks_share_out_a_line_between_its_valleys(seed):
    rng = np.random.default_rng(seed)
    count = rng.choice([2, 5, 40])
    weights, means, spreads = rng.dirichlet(np.full(count, 3)), rng.uniform(-8, 8, count), rng.uniform(0.2, 1, count)
    grid = np.linspace(-15, 15, 30_001)
    density = np.exp(-(((grid[:, None] - means) / spreads) ** 2) / 2) @ (weights / spreads)
    tops, found = find_peaks(np.log(density + 1e-300), prominence=-np.log(0.9))[0], []
    valleys = [a + density[a:b].argmin() for a, b in pairwise(tops)]
    for top, values, part in zip(tops, np.split(grid, valleys), np.split(density, valleys), strict=True):
        found.append((grid[top], part.sum() / density.sum(), np.cov(values, aweights=part, ddof=0) ** 0.5))

    ex = explain(Network(network_of(weights, means, spreads)), {}, "y")
    first, *others = peaks = ex.belief.peaks
    assert first.mode[0] == pytest.approx(ex.assignment["y"])
    assert all(a.share >= b.share for a, b in pairwise(others))
    listed = sorted((peak.mode[0], peak.share, peak.std[0]) for peak in peaks)
    assert np.array(listed) == pytest.approx(np.array(found), abs=1e-3)


def test_half_of_the_pumps_flow_lies_near_a_second_peak():
    low, high = explain(example("pump"), {"vibration": 5.5}, "flow").belief.peaks
    assert (low.mode[0], high.mode[0]) == pytest.approx((116, 195), abs=0.5)
    assert (low.share, high.share) == pytest.approx((0.51, 0.49), abs=0.005)


def test_one_gaussian_and_a_shallow_dip_are_each_one_peak():
    (only,) = explain(Network([normal("y", 4, 3)]), {}, "y").belief.peaks
    assert (only.mode[0], only.share, only.std[0]) == pytest.approx((3, 1, 2))
    ex = explain(Network(network_of([0.5, 0.5], [-1.1, 1.1], [1, 1])), {}, "y")
    (only,) = ex.belief.peaks
    assert (only.mode[0], only.share, only.std[0]) == pytest.approx((ex.assignment["y"], 1, ex.std["y"]))


def test_the_highest_peak_comes_first_even_when_it_is_light():
    peaks = explain(Network(network_of([0.2, 0.1, 0.7], [-50, 0, 50], [1, 0.01, 2])), {}, "y").belief.peaks
    listed = [(peak.mode[0], peak.share, peak.std[0]) for peak in peaks]
    assert np.array(listed) == pytest.approx(np.array([(0, 0.1, 0.01), (50, 0.7, 2), (-50, 0.2, 1)]))


def test_components_of_several_nodes_go_to_their_peaks():
    x, y = switched("x", "s", [0, 1, 30], [1, 1, 4]), switched("y", "s", [0, 0, -9], [1, 1, 9])
    near, far = explain(Network([choice("s", [0.3, 0.3, 0.4]), x, y]), {}, ["x", "y"]).belief.peaks
    assert [*near.mode, near.share, *near.std] == pytest.approx([0.5, 0, 0.6, 1.25**0.5, 1], abs=1e-6)
    assert [*far.mode, far.share, *far.std] == pytest.approx([30, -9, 0.4, 2, 3])


def test_thousands_of_components_give_their_few_peaks():
    coins = [choice(f"c{i}", [0.6, 0.4]) for i in range(13)]
    means = np.tensordot([100, *np.linspace(0.1, 0.5, 12)], np.indices((2,) * 13), 1)
    y = ContinuousNode("y", tuple(coin.name for coin in coins), (), means, np.zeros((*means.shape, 0)), means * 0 + 1)
    peaks = explain(Network([*coins, y]), {}, "y").belief.peaks
    assert [peak.share for peak in peaks] == pytest.approx([0.6, 0.4])
