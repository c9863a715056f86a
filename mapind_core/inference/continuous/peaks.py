"""The distinct peaks of one mixture density, and how its probability is shared among them.

Two local maxima are distinct peaks only if a real valley lies between them. This is topographic prominence: the
passes between neighbouring maxima are taken from the highest down, and a shallow one joins the lower to the higher.
"""

import math
from dataclasses import dataclass

import numpy as np

from mapind_core.base import special
from mapind_core.inference.continuous.densities import Densities, normalised
from mapind_core.inference.continuous.gaussian import length
from mapind_core.inference.continuous.modes import Terrain, highest_points, starts
from mapind_core.inference.factors import Indices, Mask
from mapind_core.network.nodes import Array

REAL_VALLEY = math.log(0.9)  # the density must fall by a tenth from the lower of two peaks
TERMS_TO_LIST = 2**19  # starts times components. Past that, the lightest peaks are counted with their neighbours.
FEWEST_STARTS = 16
NEIGHBOURS = 4  # with several nodes, how many higher maxima each one is compared with


@dataclass(frozen=True, eq=False)
class Peak:
    mode: Array  # (node,)
    share: float  # the probability that lies near this peak
    std: Array  # (node,): the spread of that part alone


def tied_modes(density: Densities) -> Array:
    """Return the distinct points of one density that tie for the highest, as (point, node), sorted by value."""
    points = _without_repeats(highest_points(density)[1])
    if len(points) > 1:  # Climbs end at different places on a flat top. Any dip at all tells two ties apart.
        summits, _, _ = _summits(Terrain(density), points, depth=-1e-9, grids=1)
        points = points[summits]
    return points


def peaks(density: Densities, mode: Array, origin: Array, frame: Array) -> list[Peak]:
    """Return the peak at `mode`, then the others by falling share, in the units `origin + frame @ point`."""
    terrain, (_, components, nodes) = Terrain(density), density.means.shape
    maxima, _ = terrain.climb(*starts(density, density.log_weights, max(TERMS_TO_LIST // components, FEWEST_STARTS)))
    points = _without_repeats(np.vstack([mode, maxima.T]))
    first = int(length(points - mode).argmin())
    grids = 12 if nodes == 1 else 3  # Only on a line does the exact place of a valley matter.
    summits, valleys, real = _summits(terrain, points, REAL_VALLEY, grids, first)
    if nodes == 1:
        shares, spreads = _between_valleys(density, points[summits, 0], valleys[real, 0])
        spreads = spreads[:, None] * np.abs(frame.T)
    else:
        shares, spreads = _by_components(density, points[summits], frame)
    order = np.lexsort((-shares, summits != first))
    return [Peak(origin + frame @ points[summits[i]], float(shares[i]), spreads[i]) for i in order if shares[i] > 0]


def _without_repeats(points: Array) -> Array:
    """Sorted by value. The coordinates are scaled to the widest component, so nine places tell peaks apart."""
    return np.asarray(points[np.unique(points.round(9), return_index=True, axis=0)[1]])


def _summits(
    terrain: Terrain, points: Array, depth: float, grids: int, first: int | None = None
) -> tuple[Indices, Array, Mask]:
    """Which of the sorted maxima are distinct peaks, then the valleys between neighbours, and which of them are real.

    A valley is real if its log density is `depth` below the peaks on both sides. The maximum `first` wins any tie.
    """
    heights = terrain.heights(np.zeros(len(points), np.intp), points.T)
    if first is not None:
        heights[first] = np.nextafter(heights.max(), np.inf)
    pairs = _neighbours(points, heights)
    valleys, floors = _lowest_between(terrain, points[pairs[:, 0]], points[pairs[:, 1]], grids)
    summit_of, real = np.arange(len(points)), np.ones(len(pairs), bool)
    for pair in np.argsort(-floors):
        lower, higher = sorted(summit_of[pairs[pair]], key=lambda point: heights[point])
        if floors[pair] > heights[lower] + depth:
            summit_of[summit_of == lower] = higher
            real[pair] = False
    return np.unique(summit_of), valleys, real


def _neighbours(points: Array, heights: Array) -> Indices:
    """(pair, 2): on a line each point with the next, and otherwise each with the nearest few that are higher."""
    if points.shape[1] == 1:
        return np.stack([np.arange(len(points) - 1), np.arange(1, len(points))], axis=1)
    order = np.argsort(-heights)
    pairs = [
        (point, higher)
        for rank, point in enumerate(order)
        for higher in order[np.argsort(length(points[order[:rank]] - points[point]))[:NEIGHBOURS]]
    ]
    return np.array(pairs, np.intp).reshape(-1, 2)


def _lowest_between(terrain: Terrain, a: Array, b: Array, grids: int) -> tuple[Array, Array]:
    """The lowest point of each straight line from (line, node) `a` to `b`, and its height, on ever finer grids."""
    lines, nodes = np.arange(len(a)), a.shape[1]
    for _ in range(grids):
        grid = np.linspace(a, b, 7)
        heights = terrain.heights(np.zeros(7 * len(a), np.intp), grid.reshape(-1, nodes).T).reshape(7, -1)
        lowest = heights.argmin(0)
        a, b = grid[np.maximum(lowest - 1, 0), lines], grid[np.minimum(lowest + 1, 6), lines]
    return grid[lowest, lines], heights[lowest, lines]


def _between_valleys(density: Densities, modes: Array, valleys: Array) -> tuple[Array, Array]:
    """The mass and the standard deviation of each stretch of a line, from the moments of truncated normals."""
    weights, means, spreads = np.exp(density.log_weights[0]), density.means[0, :, 0], density.lower[0, :, 0, 0]
    ends = np.r_[-np.inf, valleys, np.inf]
    moments = np.zeros((3, len(modes)))
    for i, mode in enumerate(modes):
        low, high = z = np.clip((ends[i : i + 2, None] - means) / spreads, -40, 40)
        at_low, at_high = np.exp(-z * z / 2) / math.sqrt(2 * math.pi)
        # A stretch above the mean is measured from the upper end, which keeps far tails exact.
        mass = np.where(low > 0, special.ndtr(-low) - special.ndtr(-high), special.ndtr(high) - special.ndtr(low))
        first, second = spreads * (at_low - at_high), spreads**2 * (mass + low * at_low - high * at_high)
        offsets = means - mode  # Moments about the peak lose no digits.
        moments[:, i] = [mass, first + offsets * mass, second + 2 * offsets * first + offsets**2 * mass] @ weights
    mean, square = moments[1:] / np.maximum(moments[0], 1e-300)
    return moments[0] / moments[0].sum(), np.sqrt(np.maximum(square - mean**2, 0))


def _by_components(density: Densities, modes: Array, frame: Array) -> tuple[Array, Array]:
    """Each peak's mass and (peak, node) spread, dividing a component among the peaks as its density at them."""
    distances = np.array([length(np.matvec(density.whitener[0], mode - density.means[0])) for mode in modes])
    masses = np.exp(density.log_weights[0] + normalised(-(distances.T**2) / 2)[0].T)  # (peak, component)
    shares = masses.sum(1)
    means, variances = density.means[0] @ frame.T, length(frame @ density.lower[0]) ** 2
    parts = masses / np.maximum(shares, 1e-300)[:, None]
    return shares / shares.sum(), np.sqrt([part @ (variances + (means - part @ means) ** 2) for part in parts])
