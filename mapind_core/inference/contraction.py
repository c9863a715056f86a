"""Sums over nodes by matrix products, without making any clique's table.

The factors that hold a node are gathered into two sides, and summing the node out is one matrix product of those. On
the way back, the joint of each side is another. A side is usually far smaller than its clique, so on large cliques this
is several times as fast as `elimination`. It multiplies potentials, which hold plain probabilities, so it serves
only where `worth_contracting` has proved that none can underflow, or where the result shows that none did.
"""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from mapind_core.base.work import check_time
from mapind_core.inference.factors import BATCH, Factor, Mask, Potential, plain_product, product, summed
from mapind_core.inference.plan import EliminationPlan
from mapind_core.network.nodes import Array

SMALLEST = 1e-300  # Floats keep their full precision down to about 1e-308.
WORTH_CONTRACTING = 10_000  # entries for each node of a plan, over all the cases


def has_large_cliques(plan: EliminationPlan, cases: int = 1) -> bool:
    """Return whether the plan's tables are large enough for matrix products to pay."""
    return plan.total * cases > WORTH_CONTRACTING * len(plan.cliques)


def worth_contracting(factors: Sequence[Factor], plan: EliminationPlan, cases: int = 1) -> bool:
    """Return whether the cliques are large enough, and no product or sum can pass the range of a float."""
    if not has_large_cliques(plan, cases):
        return False
    sizes = _sizes(factors)
    lowest = sum(logs.min(where=logs > -np.inf, initial=0) for _, logs in factors)
    highest = sum(logs.max(initial=0) for _, logs in factors) + sum(math.log(sizes[name]) for name in plan.cliques)
    return bool(max(-lowest, highest) < -math.log(SMALLEST))


def contract(factors: Sequence[Factor], plan: EliminationPlan) -> list[Factor]:
    """Sum out the plan's nodes by matrix products, and return what `eliminate` would leave."""
    buckets = _Buckets(factors, plan)
    for name in plan.cliques:
        buckets.sum_out(name)
    with np.errstate(divide="ignore"):
        left = [Factor(scope, np.log(values)) for scope, values in buckets.waiting[BATCH]]
    scopes = [(*(name for name in factor.scope if name != BATCH), BATCH) for factor in left]
    return [Factor(scope, product([factor], scope)) for factor, scope in zip(left, scopes, strict=True)]


def joints(factors: Sequence[Factor], plan: EliminationPlan, cases: int) -> Iterator[tuple[str, Array]]:
    """Yield each node of the plan, with the product of the factors summed over the other nodes, as (case, state)."""
    buckets = _Buckets(factors, plan)
    sides, messages = {}, {}
    senders: dict[str, list[str]] = {name: [] for name in buckets.waiting}  # whose messages went into each bucket
    for name in plan.cliques:
        sides[name], messages[name] = buckets.sum_out(name)
        senders[buckets.first_of(messages[name].scope)].append(name)

    total = _multiplied([Potential((BATCH,), np.ones(cases)), *buckets.waiting[BATCH]])
    separators = dict.fromkeys(senders[BATCH], total)  # for each message, the joint of its nodes and the case
    for name in reversed(plan.cliques):
        check_time()
        (small, large), (scope, values) = sides.pop(name), messages.pop(name)
        # Where the message is zero, so is the joint, and what lies outside makes no difference.
        outside = _multiplied([separators.pop(name), Potential(scope, 1 / np.maximum(values, SMALLEST))])
        joint = _joint(small, large, outside)
        marginal = np.zeros((cases, len(buckets.possible[name])))
        marginal[:, buckets.possible[name]] = plain_product([_summed_to(joint, [name])], (BATCH, name))
        yield name, marginal
        # The messages that lie in the small side come first, so that the large side's joint is made at most once.
        for sender in sorted(senders[name], key=lambda sender: not _holds(joint, messages[sender])):
            if not _holds(joint, messages[sender]):
                joint = _joint(large, small, outside)
            separators[sender] = _summed_to(joint, messages[sender].scope)


class _Buckets:
    """Each factor waits under the first of its nodes to be summed out, or under BATCH if it has none.

    States that cannot happen are cut out, which shrinks the tables greatly where a process starts from a known state.
    """

    def __init__(self, factors: Sequence[Factor], plan: EliminationPlan) -> None:
        self._rank = {name: number for number, name in enumerate([*plan.cliques, BATCH])}
        self.waiting: dict[str, list[Potential]] = {name: [] for name in self._rank}
        self.possible = _possible_states(factors, plan.cliques)
        for factor in factors:
            potential = Potential(factor.scope, np.exp(_cut(factor, self.possible)))
            self.waiting[self.first_of(factor.scope)].append(potential)

    def first_of(self, scope: Sequence[str]) -> str:
        return min(self._rank.keys() & scope, key=self._rank.__getitem__, default=BATCH)

    def sum_out(self, name: str) -> tuple[list[Potential], Potential]:
        """The node's two sides, and the message that it passes on."""
        check_time()
        small, large = _two_sides(name, self.waiting.pop(name))
        message = _contracted(small, large, {*small.scope, *large.scope} - {name})
        self.waiting[self.first_of(message.scope)].append(message)
        return [small, large], message


def _possible_states(factors: Sequence[Factor], nodes: Collection[str]) -> dict[str, Mask]:
    """For each of the nodes, the states that arc consistency cannot rule out."""
    possible = {name: np.ones(size, bool) for name, size in _sizes(factors).items() if name in nodes}
    constraints = [factor for factor in factors if factor.logs.min() == -np.inf]
    changed = set(possible)
    while changed:
        touched, changed = [factor for factor in constraints if changed.intersection(factor.scope)], set()
        for factor in touched:
            allowed = _cut(factor, possible) > -np.inf
            for axis, name in enumerate(factor.scope):
                supported = allowed.any(tuple(other for other in range(allowed.ndim) if other != axis))
                if name in possible and not supported.all():
                    possible[name][np.flatnonzero(possible[name])] = supported
                    changed.add(name)
    return possible


def _cut(factor: Factor, possible: Mapping[str, Mask]) -> Array:
    logs = factor.logs
    for axis, name in enumerate(factor.scope):
        if name in possible and not possible[name].all():
            logs = logs.compress(possible[name], axis)
    return logs


def _two_sides(name: str, factors: list[Potential]) -> list[Potential]:
    """Two products that both hold the node, the smaller first. Each factor joins the side that it enlarges least."""
    factors = sorted(factors, key=lambda factor: -factor.values.size)
    states = _shape(factors[0])[name]
    shapes = [{name: states}, {name: states}]
    members: list[list[Potential]] = [[], []]
    for factor in factors:
        now = [math.prod(shape.values()) for shape in shapes]
        costs = [(math.prod((shapes[i] | _shape(factor)).values()) - now[i], now[i]) for i in (0, 1)]
        side = costs.index(min(costs))
        shapes[side] |= _shape(factor)
        members[side].append(factor)
    products = [_multiplied(some or [Potential((name,), np.ones(states))]) for some in members]
    return sorted(products, key=lambda factor: factor.values.size)


def _joint(side: Potential, other: Potential, outside: Potential) -> Potential:
    """The joint of one side's nodes and the case."""
    return _multiplied([_contracted(outside, other, {*side.scope, BATCH}), side])


def _contracted(first: Potential, second: Potential, keep: Collection[str]) -> Potential:
    """The product of two factors, summed over the shared nodes that are not kept. It is a stack of matrix products."""
    shape = _shape(first) | _shape(second)
    shared = [name for name in first.scope if name in second.scope]
    stack, inner = [name for name in shared if name in keep], [name for name in shared if name not in keep]
    rows, columns = ([name for name in factor.scope if name not in shared] for factor in (first, second))
    result = _grouped(first, stack, rows, inner) @ _grouped(second, stack, inner, columns)
    scope = (*stack, *rows, *columns)
    return Potential(scope, result.reshape([shape[name] for name in scope]))


def _grouped(factor: Potential, *groups: list[str]) -> Array:
    """The values, with one axis for each group of nodes."""
    shape = _shape(factor)
    values = factor.values.transpose([factor.scope.index(name) for group in groups for name in group])
    return values.reshape([math.prod([shape[name] for name in group]) for group in groups])


def _multiplied(factors: list[Potential]) -> Potential:
    """The largest factor keeps the order of its axes, which makes the multiplication quick."""
    largest = max(factors, key=lambda factor: factor.values.size).scope
    scope = (*dict.fromkeys(name for factor in factors for name in factor.scope if name not in largest), *largest)
    return Potential(scope, plain_product(factors, scope))


def _summed_to(joint: Potential, nodes: Sequence[str]) -> Potential:
    """The joint of some of the nodes, and the case."""
    gone = tuple([axis for axis, name in enumerate(joint.scope) if name not in (*nodes, BATCH)])
    return Potential(tuple([name for name in joint.scope if name in (*nodes, BATCH)]), summed(joint.values, gone))


def _holds(whole: Potential, part: Potential) -> bool:
    return set(whole.scope).issuperset(part.scope)


def _sizes(factors: Sequence[Factor]) -> dict[str, int]:
    return {name: size for scope, logs in factors for name, size in zip(scope, logs.shape, strict=True)}


def _shape(factor: Potential) -> dict[str, int]:
    return dict(zip(factor.scope, factor.values.shape, strict=True))
