"""The E-step for gaps among numbers: the Gaussian of a row's missing numbers, given its others and its states.

Each family has a residual r = (x − intercept − slopes · parents) / deviation, which is standard normal and linear in
the gaps z: r = r₀ + A z. So z has the precision AᵀA and the mean that makes |r|² least, and the log likelihood of what
is known is −(least |r|² + log det AᵀA + Σ log variance) / 2, up to a constant.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import networkx as nx
import numpy as np

from mapind_core.data.learning.families import Arrays, Family, LineFamily
from mapind_core.inference.factors import Indices
from mapind_core.network.nodes import Array

LEAST_VARIANCE = 1e-8  # in standard units. Below it, a column that copies another would make AᵀA singular.
FLOATS_A_STEP = 2**20


@dataclass(frozen=True)
class _Filled:
    """A case's gaps take the first of its slots. The last slot is all zero, and stands for every known number."""

    logs: Array  # (case,)
    slots: dict[str, Indices]  # for each node, as (case,)
    means: Array  # (case, slot)
    covariances: Array  # (case, slot, slot)


class LinkedLines:
    """Continuous families that gaps join. A case is a row, with a state for each of their discrete parents."""

    def __init__(self, families: Mapping[str, LineFamily]) -> None:
        self.families = families
        self.scope = tuple(dict.fromkeys(parent for family in families.values() for parent in family.scope))
        self.gaps = np.array([family.gaps[-1] for family in families.values()])  # (family, row): in its own node
        most = int(self.gaps.sum(axis=0).max()) + 1
        self.floats = most * (len(families) + 3 * most)  # for each case

    def logs(self, numbers: Arrays, states: Mapping[str, Indices], rows: Indices) -> Array:
        """Return each case's log likelihood. The states and the rows are all (case,)."""
        steps = self._steps(states, len(rows))
        return np.concatenate([self._filled(numbers, some, rows[step]).logs for step, some in steps])

    def tallies(self, numbers: Arrays, states: Mapping[str, Indices], rows: Indices, weights: Array) -> Arrays:
        """Return each family's expected tally of the cases."""
        totals = Arrays()
        for step, some in self._steps(states, len(rows)):
            filled = self._filled(numbers, some, rows[step])
            cases = np.arange(len(filled.logs))
            for name, family in self.families.items():
                known = np.full(len(cases), -1)
                slots = np.array([known, *(filled.slots.get(node, known) for node in family.nodes)])  # (term, case)
                means, covariances = filled.means[cases, slots], filled.covariances[cases, slots[:, None], slots]
                tally = family.tally(family.cells(some), rows[step], weights[step], (means, covariances))
                totals[name] = totals.get(name, 0) + tally
        return totals

    def _steps(self, states: Mapping[str, Indices], cases: int) -> Iterator[tuple[slice, dict[str, Indices]]]:
        size = max(1, FLOATS_A_STEP // self.floats)
        for start in range(0, cases, size):
            step = slice(start, start + size)
            yield step, {name: states[name][step] for name in self.scope}

    def _filled(self, numbers: Arrays, states: Mapping[str, Indices], rows: Indices) -> _Filled:
        gaps, cases = self.gaps[:, rows], np.arange(len(rows))
        slots = dict(zip(self.families, np.where(gaps, gaps.cumsum(axis=0) - 1, -1), strict=True))
        width = int(gaps.sum(axis=0).max()) + 1
        residuals, logs = np.empty((len(rows), len(self.families), 1)), np.zeros(len(rows))
        slopes = np.zeros((len(rows), len(self.families), width))  # A
        for place, (name, family) in enumerate(self.families.items()):
            own, counted = numbers[name][family.cells(states)].T, family.counted[rows]
            variance = np.maximum(own[-1], LEAST_VARIANCE)
            factors = np.vstack([-own[:-1], np.ones_like(variance)]) / np.sqrt(variance) * counted  # (term, case)
            residuals[:, place, 0] = (factors * family.terms[:, rows]).sum(axis=0)
            logs -= np.log(variance) * counted / 2
            for node, factor in zip(family.nodes, factors[1:], strict=True):
                if node in slots:
                    slopes[cases, place, slots[node]] = factor
        slopes[..., -1] = 0
        unused = np.eye(width) * (np.arange(width) >= gaps.sum(axis=0)[:, None, None])
        precisions = slopes.mT @ slopes + unused
        covariances = np.linalg.inv(precisions) - unused
        means = -covariances @ (slopes.mT @ residuals)
        logs -= (((residuals + slopes @ means) ** 2).sum(axis=(1, 2)) + np.linalg.slogdet(precisions)[1]) / 2
        return _Filled(logs, slots, means[..., 0], covariances)


def linked_lines(families: Mapping[str, Family]) -> list[LinkedLines]:
    """Return the continuous families that have gaps, in groups that share no node with a gap."""
    lines = {name: family for name, family in families.items() if isinstance(family, LineFamily)}
    graph = nx.Graph()
    for name, family in lines.items():
        graph.add_edges_from((name, node) for node, gaps in zip(family.nodes, family.gaps, strict=True) if gaps.any())
    groups = nx.connected_components(graph)
    return [LinkedLines({name: lines[name] for name in lines if name in group}) for group in groups]
