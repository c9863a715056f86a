"""The bounds of XDSL's equations. They cut a distribution off only if the network is set to reject outliers."""

import math

import numpy as np

from mapind_core.formats.faults import fault
from mapind_core.formats.networks.details import numbers_in
from mapind_core.formats.networks.elements import Element
from mapind_core.network.model import Network
from mapind_core.network.nodes import ContinuousNode

_REACH = 5.0  # standard deviations, beyond which a normal distribution has less than a millionth of its mass


def far_bounds(root: Element, network: Network) -> list[str]:
    """Return the nodes whose bounds are in force but too far out to matter. Bounds that may bind are refused."""
    if root.attributes.get("rejectoutliers", "").strip().lower() not in ("true", "1"):
        return []
    ranges, bounded = _ranges(network), []
    for node in root.one("nodes").all("equation"):
        definition = node.one("definition")
        lower, upper = _bound(definition, "lower", -math.inf), _bound(definition, "upper", math.inf)
        if (lower, upper) == (-math.inf, math.inf):
            continue
        low, high = ranges[node.id]
        if not (lower <= low and high <= upper):
            raise fault(
                definition.line,
                f"The network rejects samples of {node.id!r} outside its bounds of {lower:g} and {upper:g}, so that "
                "node is a truncated normal, which cannot be opened. In GeNIe, widen the bounds, stop rejecting "
                "samples outside them, or discretise the network.",
            )
        bounded.append(node.id)
    return bounded


def _bound(definition: Element, side: str, default: float) -> float:
    if side not in definition.attributes:
        return default
    if len(numbers := numbers_in(definition.attributes[side])) != 1:
        raise fault(definition.line, f"Expected the {side} bound to be one number, with a point for decimals.")
    return numbers[0]


def _ranges(network: Network) -> dict[str, tuple[float, float]]:
    """Return an interval that holds nearly all of each continuous node. Interval arithmetic errs on the wide side."""
    ranges: dict[str, tuple[float, float]] = {}
    for name in network.order:
        node = network[name]
        if not isinstance(node, ContinuousNode):
            continue
        ends = np.reshape([ranges[parent] for parent in node.continuous_parents], (-1, 2))
        with np.errstate(all="ignore"):
            terms = node.coefficients[..., None] * ends  # (*discrete parents, continuous parent, end)
            noise = _REACH * np.sqrt(node.variance)
            lows = node.intercept + terms.min(axis=-1).sum(axis=-1) - noise
            highs = node.intercept + terms.max(axis=-1).sum(axis=-1) + noise
        ranges[name] = float(lows.min()), float(highs.max())
    return ranges
