"""Model explanations: what does the network say? None of these depends on the findings."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from mapind_core.base import special
from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import ARC_WORK, MOST_SETTINGS
from mapind_core.inference.continuous.conditioning import count_cases
from mapind_core.inference.continuous.mixture import Moments, moments
from mapind_core.inference.posterior import Posterior
from mapind_core.network.choices import needed_choices
from mapind_core.network.findings import Evidence
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array, ContinuousNode, DiscreteNode, Node

NORMAL_WORK = 40  # entries that take as long to compare as two normal densities

Arc = tuple[str, str]


@dataclass(frozen=True)
class Parameters:
    """Counts of free numbers."""

    by_node: dict[str, int]  # without the choices, which have none
    joint: int  # of one table over the discrete nodes, with a full normal density over the others in each cell

    @property
    def total(self) -> int:
        return sum(self.by_node.values())


@dataclass(frozen=True)
class Blanket:
    """Given these, no other node says anything about the nodes inside. Each is listed under its first role."""

    parents: tuple[str, ...]
    children: tuple[str, ...]
    co_parents: tuple[str, ...]

    @property
    def nodes(self) -> tuple[str, ...]:
        return self.parents + self.children + self.co_parents


def factorisation(network: Network) -> list[tuple[str, tuple[str, ...]]]:
    """Return the factors P(node | parents) whose product is the joint distribution, parents first.

    A choice has no factor, so the product is the distribution of the other nodes given the choices.
    """
    return [(name, network[name].parents) for name in network.order if name not in network.choices]


def parameters(network: Network) -> Parameters:
    cells, continuous = math.prod(network.sizes.values()), len(network.nodes) - len(network.sizes)
    settings = count_cases(network, network.choices)  # Under each of these, the cells sum to one.
    joint = cells - settings + cells * continuous * (continuous + 3) // 2
    return Parameters({node.name: _free_numbers(node) for node in network if node.name not in network.choices}, joint)


def markov_blanket(network: Network, nodes: str | Iterable[str]) -> Blanket:
    inside = network.known(nodes)
    children = [child for name in inside for child in network.digraph.children[name]]
    roles = (
        [parent for name in inside for parent in network[name].parents],
        children,
        [parent for child in children if child not in inside for parent in network[child].parents],
    )
    taken, listed = set(inside), []
    for members in roles:
        listed.append(tuple(name for name in dict.fromkeys(members) if name not in taken))
        taken.update(members)
    return Blanket(*listed)


def arc_strengths(network: Network) -> dict[Arc, float]:
    """Return, for each arc, the largest total variation distance that its parent alone can make in its child.

    It runs from 0 to 1, and is taken at whichever states of the other parents make it largest.
    A continuous parent changes from one prior standard deviation below its mean to one above, and otherwise rests at
    its mean. Where those depend on choices, the choices too are set so as to make the distance largest.
    """
    if (work := sum(_work(network, node) for node in network)) > ARC_WORK:
        raise TooLarge(f"Measuring the arcs would compare {work:,} table entries, which would take too long.")
    priors = _priors(network)
    strengths: dict[Arc, float] = {}
    for node in network:
        if isinstance(node, DiscreteNode):
            found = _of_table(node)
        else:
            found = np.max([_of_normal(node, prior) for prior in priors], axis=0).tolist()
        strengths |= {(parent, node.name): min(1.0, value) for parent, value in zip(node.parents, found, strict=True)}
    return strengths


def _priors(network: Network) -> list[dict[str, Moments]]:
    """Return the moments of the continuous parents, under each setting of the choices that they depend on."""
    parents = {name for node in network if isinstance(node, ContinuousNode) for name in node.continuous_parents}
    if not parents:
        return [{}]
    choices = needed_choices(network, Evidence.of(network), parents)
    if (count := count_cases(network, choices)) > MOST_SETTINGS:
        raise TooLarge(f"Measuring the arcs would try {count:,} settings of the choices, which would take too long.")
    settings = (dict(zip(choices, s, strict=True)) for s in product(*(network.discrete(c).states for c in choices)))
    return [moments(Posterior(network, Evidence.of(network, setting))) for setting in settings]


def _free_numbers(node: Node) -> int:
    if isinstance(node, DiscreteNode):
        return node.table.size // len(node.states) * (len(node.states) - 1)
    return node.intercept.size + node.coefficients.size + node.variance.size


def _work(network: Network, node: Node) -> int:
    each = node.table.size if isinstance(node, DiscreteNode) else NORMAL_WORK * node.variance.size
    return sum(each * network.sizes.get(parent, 2) // 2 for parent in node.parents)


def _of_table(node: DiscreteNode) -> list[float]:
    tables = (np.moveaxis(node.table, axis, 0) for axis in range(len(node.parents)))  # (parent, *others, state)
    return [
        max((float(np.abs(table[i:] - table[i - 1]).sum(-1).max()) / 2 for i in range(1, len(table))), default=0.0)
        for table in tables
    ]


def _of_normal(node: ContinuousNode, prior: Mapping[str, Moments]) -> list[float]:
    means = np.asarray(node.intercept + node.coefficients @ [prior[name].mean for name in node.continuous_parents])
    spreads, found = np.asarray(np.sqrt(node.variance)), []
    for axis in range(len(node.discrete_parents)):
        mean, spread = np.moveaxis(means, axis, 0), np.moveaxis(spreads, axis, 0)
        apart = (_between_normals(mean[i:] - mean[i - 1], spread[i:], spread[i - 1]) for i in range(1, len(mean)))
        found.append(max(apart, default=0.0))
    for i, name in enumerate(node.continuous_parents):
        found.append(_between_normals(2 * prior[name].std * node.coefficients[..., i], spreads, spreads))
    return found


def _between_normals(gap: Array, first: Array, second: Array) -> float:
    """Return the largest total variation distance among pairs of normals with these gaps and spreads."""
    narrow, wide = np.minimum(first, second), np.maximum(first, second)
    with np.errstate(all="ignore"):
        # In the narrow one's units, it is the higher density between the two roots of a x² + 2 b x = c.
        ratio, b = narrow / wide, np.abs(gap) / wide
        a, c, slope = 1 - ratio**2, b**2 - 2 * np.log(ratio), b * ratio
        q = slope + np.sqrt(slope**2 + a * c)
        low, high = -q / a, c / q
        distance = (
            special.ndtr(high) - special.ndtr(low) - special.ndtr(high * ratio - b) + special.ndtr(low * ratio - b)
        )
    same = (gap == 0) & (narrow == wide)
    return float(np.where(same, 0, np.where(narrow == 0, 1, distance)).max())
