"""Tables of log probabilities. Logs, because a thousand findings take P(e) far below the smallest float."""

import math
from collections.abc import Iterable, Mapping, Sequence
from operator import attrgetter
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from mapind_core.network.nodes import Array

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

BATCH = ""  # the axis along which several cases are worked at once; no node can have this name


class Factor(NamedTuple):
    scope: tuple[str, ...]
    logs: Array  # one axis for each name in scope


class Potential(NamedTuple):
    """A factor in plain probabilities, which is quicker to multiply but can underflow."""

    scope: tuple[str, ...]
    values: Array


AnyFactor = TypeVar("AnyFactor", bound=Factor | Potential)


def select(factors: Iterable[AnyFactor], states: Mapping[str, int] | Mapping[str, Indices]) -> list[AnyFactor]:
    """Fix some nodes. Given an array of states for each, the result has those cases along a last axis, BATCH."""
    selected = []
    for factor in factors:
        names, table = factor
        if fixed := [axis for axis, name in enumerate(names) if name in states]:
            free = [axis for axis, name in enumerate(names) if name not in states]
            table = table.transpose(free + fixed)[(..., *[states[names[axis]] for axis in fixed])]
            scope = tuple([names[axis] for axis in free])
            factor = type(factor)((*scope, BATCH) if table.ndim > len(scope) else scope, table)
        selected.append(factor)
    return selected


def pinned(nodes: Sequence[str], sizes: Mapping[str, int], assignments: Indices) -> list[Factor]:
    """Return factors that allow one assignment in each case of a batch. `assignments` is (case, node)."""
    return [
        Factor((name, BATCH), np.where(np.arange(sizes[name])[:, None] == states, 0.0, -np.inf))
        for name, states in zip(nodes, assignments.T, strict=True)
    ]


def batch_size(factors: Iterable[Factor]) -> int:
    """Return the number of cases along the factors' BATCH axis, or 1 if they have none."""
    return max([factor.logs.shape[-1] for factor in factors if BATCH in factor.scope], default=1)


def product(factors: Iterable[Factor], scope: Sequence[str]) -> Array:
    """Return the log of the product, with axes as in `scope`. An axis that no factor has gets length one."""
    return _combined(factors, scope, np.add)


def plain_product(potentials: Iterable[Potential], scope: Sequence[str]) -> Array:
    """Return the product of the potentials, with axes as `product` gives them."""
    return _combined(potentials, scope, np.multiply)


def _combined(factors: Iterable[tuple[tuple[str, ...], Array]], scope: Sequence[str], combine: np.ufunc) -> Array:
    aligned = [table if names == scope else _aligned(names, table, scope) for names, table in factors]
    aligned.sort(key=attrgetter("size"))  # With the small ones first, few operations have the full size.
    total = aligned[0] if aligned else np.full([1] * len(scope), float(combine.identity))
    for table in aligned[1:]:
        total = combine(total, table, order="C")
    return total


def _aligned(names: tuple[str, ...], table: Array, scope: Sequence[str]) -> Array:
    order: list[int] = []
    axes: list[slice | None] = []
    for name in scope:
        if name in names:
            order.append(names.index(name))
            axes.append(slice(None))
        else:
            axes.append(np.newaxis)
    return table.transpose(order)[tuple(axes)]


def summed(table: Array, axes: tuple[int, ...]) -> Array:
    """Return the sum over some axes, given in order.

    It takes one run of adjacent axes at a time, which for short axes is up to ten times as fast as `sum`.
    """
    shape, run = table.shape, 1
    for axis in axes:
        run *= shape[axis]
        if axis + 1 not in axes:
            table, run = np.einsum("aib->ab", table.reshape(-1, run, math.prod(shape[axis + 1 :]))), 1
    return table.reshape([length for axis, length in enumerate(shape) if axis not in axes])


def connected(factors: Sequence[Factor], names: Iterable[str]) -> list[Factor]:
    """Return the factors that shared nodes link to `names`. The others only scale a result."""
    holding: dict[str, list[int]] = {}
    for number, factor in enumerate(factors):
        for name in factor.scope:
            holding.setdefault(name, []).append(number)
    holding.pop(BATCH, None)
    found: set[int] = set()
    waiting = list(names)
    while waiting:
        for number in holding.pop(waiting.pop(), ()):
            found.add(number)
            waiting += factors[number].scope
    return [factors[number] for number in sorted(found)]
