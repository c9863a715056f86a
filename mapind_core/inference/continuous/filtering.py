"""Conditioning continuous nodes on their findings, in one pass from parents to children: a square-root filter.

Findings are taken in a few at a time, and a node is forgotten once its children have been made. So a long chain or a
wide hub costs time in proportion to its size, and a spread that grows along a chain is checked before it swamps the
later noise. Only a finding without noise of its own can fix a node, so only then is a small spread taken for zero.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mapind_core.base.errors import MapindError
from mapind_core.inference.continuous.gaussian import Gaussians, length, orthonormalise, whiten
from mapind_core.inference.factors import Indices, Mask
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array, ContinuousNode

Values = Mapping[str, float | Array]  # of observed nodes: one value, or one for each case
States = Mapping[str, int | Indices]  # of discrete parents, likewise; one that has only one state may be left out

ROUND_OFF = 1e-10  # what solving for deterministic nodes can leave of a spread, as a share of it
CANCELLED = 1e-13  # what a sum can leave of terms that cancel
PRECISION = 1e-15  # what floats can hold
WINDOW = 16  # findings that are taken in at once


class Fit(NamedTuple):
    """How well each finding agrees with those before it. Axes are (case, finding)."""

    findings: tuple[str, ...]
    log_density: Array  # zero where the finding is fixed
    fixed: Mask  # the earlier findings leave it no variance
    misfit: Array  # of a fixed finding, its value less the one that it must have; zero if they agree


class _Row(NamedTuple):
    """One node, given the findings that have been taken in. Each is (case,), but for `root`."""

    mean: Array
    root: Array  # (case, noise), without the noises that came after it
    spread: Array  # its standard deviation when it was made
    gross_mean: Array  # the size of the terms that its mean and its root were summed from
    gross_spread: Array
    noiseless: Mask


def floats_to_condition(cases: int, nodes: int) -> int:
    """Return the most memory that `condition` needs."""
    return 4 * cases * nodes * (nodes + 2)


def condition(
    network: Network, nodes: Sequence[str], values: Values, states: States, cases: int, wanted: Sequence[str] = ()
) -> tuple[Gaussians, Fit]:
    """Return the distribution of the nodes `wanted`, given the observed members of `nodes`, and the fit of those."""
    order = _parents_first(network, [*(name for name in nodes if name in values), *wanted], values)
    uses = Counter([*wanted, *(parent for node in order for parent in node.continuous_parents)])
    state = _Filter(network, values, states, cases)
    for node in order:
        if len(state.waiting) == WINDOW:
            state.take_in()
        state.add(node)
        for parent in node.continuous_parents:
            uses[parent] -= 1
            if not uses[parent]:
                state.free.pop(parent, None)
    state.take_in()
    names, *figures = zip(*state.fits, strict=True)
    findings = tuple(name for window in names for name in window)
    return state.gaussians(wanted), Fit(findings, *map(np.hstack, figures))


def _parents_first(network: Network, targets: Sequence[str], values: Values) -> list[ContinuousNode]:
    """The targets and their unobserved ancestors, each as late as it can be."""
    order: dict[str, ContinuousNode] = {}
    stack = list(reversed(targets))
    while stack:
        node = network.continuous(stack[-1])
        if missing := [name for name in node.continuous_parents if name not in order and name not in values]:
            stack += missing
        else:
            order[stack.pop()] = node
    return list(order.values())


class _Filter:
    def __init__(self, network: Network, values: Values, states: States, cases: int) -> None:
        self.network, self.values, self.states, self.cases = network, values, states, cases
        self.free: dict[str, _Row] = {}
        self.waiting: dict[str, _Row] = {}  # findings that are not yet taken in
        self.fits: list[Fit] = []
        self.noises = 0
        self.noiseless_node = np.zeros(cases, bool)  # whether any node so far has had no noise of its own
        self.noiseless_finding = np.zeros(cases, bool)  # and whether any finding has

    def add(self, node: ContinuousNode) -> None:
        """An observed parent is a constant to its children."""
        row = tuple(self.states.get(parent, 0) for parent in node.discrete_parents)
        self.noises += 1
        mean, root = np.full(self.cases, node.intercept[row]), np.zeros((self.cases, self.noises))
        root[:, -1] = np.sqrt(node.variance[row])
        gross_mean, gross_spread, noiseless = np.abs(mean), root[:, -1], root[:, -1] == 0
        with np.errstate(over="ignore", invalid="ignore"):
            for k, name in enumerate(node.continuous_parents):
                weight, parent = node.coefficients[..., k][row], self.free.get(name)
                term = weight * (self.values[name] if parent is None else parent.mean)
                mean, gross_mean = mean + term, gross_mean + np.abs(term)
                if parent is not None:
                    root[:, : parent.root.shape[1]] += weight[..., None] * parent.root
                    gross_spread = np.hypot(gross_spread, weight * parent.spread)
            spread = length(root)
            if not np.isfinite(spread + gross_mean).all():
                name = self.network.mention(node.name)
                raise MapindError("The mean or variance of ", name, " is too large to compute. Use larger units.")
        constant = noiseless & (spread <= CANCELLED * gross_spread)
        root[constant] = spread[constant] = gross_spread[constant] = 0
        self.noiseless_node |= noiseless
        made = _Row(_net(mean, gross_mean), root, spread, gross_mean, gross_spread, noiseless)
        if node.name in self.values:
            self.waiting[node.name] = made
        else:
            self.free[node.name] = made

    def take_in(self) -> None:
        """Project the waiting findings' noise out of the free nodes."""
        seen, free = self._stacked(list(self.waiting.values())), self._stacked(list(self.free.values()))
        lower, basis = orthonormalise(seen.root, np.where(seen.noiseless, _floor(seen, seen.spread), 0))
        offsets = -seen.mean
        for i, name in enumerate(self.waiting):
            offsets[:, i] += self.values[name]
        z, spread = whiten(lower, offsets), np.diagonal(lower, axis1=-2, axis2=-1)
        fixed = spread == 0
        with np.errstate(over="ignore"):
            log_density = np.where(fixed, 0, -z * z / 2 - np.log(np.where(fixed, 1, spread) * np.sqrt(2 * np.pi)))
        wrong = fixed & (np.abs(z) > ROUND_OFF * (seen.gross_mean + np.matvec(np.abs(lower), np.abs(z))))
        self.fits.append(Fit(tuple(self.waiting), log_density, fixed, np.where(wrong, z, 0)))

        mean, root = _net(free.mean + np.matvec(free.root, np.vecmat(z, basis)), np.abs(free.mean)), free.root
        if self.waiting:
            for _ in range(2):  # The second pass removes the round-off of the first.
                root -= root @ basis.mT @ basis
        fixing = np.asarray(seen.noiseless.any(1))
        self.noiseless_finding |= fixing
        if fixing.any():
            root[fixing[:, None] & (length(root) <= _floor(free, free.spread))] = 0
        if self.noises > 2 * (len(self.free) + WINDOW):  # A square matrix gives the same covariance in less room.
            root = np.asarray(np.linalg.qr(root.mT, mode="r")).mT
        self.free = {name: _Row(mean[:, i], root[:, i], *row[2:]) for i, (name, row) in enumerate(self.free.items())}
        self.waiting, self.noises = {}, root.shape[2]

    def gaussians(self, nodes: Sequence[str]) -> Gaussians:
        rows = self._stacked([self.free[name] for name in nodes])
        std = length(rows.root)
        rigid = _floor(rows, np.where(self.noiseless_finding[:, None], rows.spread, std))
        floor = np.where(self.noiseless_node[:, None], rigid, PRECISION * std)
        return Gaussians(tuple(nodes), rows.mean, rows.root, floor)

    def _stacked(self, rows: Sequence[_Row]) -> _Row:
        """Several rows as one, with an axis of nodes after that of the cases."""
        root = np.zeros((self.cases, len(rows), self.noises))
        for i, row in enumerate(rows):
            root[:, i, : row.root.shape[1]] = row.root
        figures = np.array([(row.mean, *row[2:]) for row in rows]).reshape(len(rows), 5, self.cases)
        mean, spread, gross_mean, gross_spread, noiseless = figures.transpose(1, 2, 0)
        return _Row(mean, root, spread, gross_mean, gross_spread, noiseless > 0)


def _floor(rows: _Row, spread: Array) -> Array:
    """The standard deviation up to which a node counts as fixed."""
    return np.maximum(ROUND_OFF * spread, CANCELLED * rows.gross_spread)


def _net(total: Array, gross: Array) -> Array:
    """A sum, made exactly zero where its terms cancel, so that a child does not inherit round-off as its value."""
    return np.where(np.abs(total) > 4 * PRECISION * gross, total, 0)
