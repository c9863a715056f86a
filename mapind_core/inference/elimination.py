"""Bucket elimination, by sum or by maximum.

Eliminating a node v leaves a message for the nodes still there, and P(v | separator). Those conditionals are a new
network, tree-shaped in its cliques, with the evidence folded in: marginals, samples and scans are all read from it.
"""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

import numpy as np

from mapind_core.base.limits import require_room
from mapind_core.base.work import check_time
from mapind_core.inference.contraction import contract, worth_contracting
from mapind_core.inference.factors import BATCH, AnyFactor, Factor, batch_size, product, summed
from mapind_core.inference.plan import EliminationPlan, make_plan
from mapind_core.network.nodes import Array

Marginalise = Callable[[Array], tuple[Array, Array]]  # a clique's logs to (message, conditional)
Conditionals = dict[str, Array]  # each as (*clique, batch)

_LOWEST = -1e300  # stands in for the log of zero where that would be subtracted from itself


def by_sum(logs: Array) -> tuple[Array, Array]:
    """Sum out the first axis. Return the message in logs, and the conditional in plain probabilities."""
    peak = np.maximum.reduce(logs, axis=0, initial=_LOWEST)
    weights = np.subtract(logs, peak, order="C")
    total = np.add.reduce(np.exp(weights, out=weights), axis=0)
    weights /= np.maximum(total, 1)  # The total is at least one, unless every weight is zero.
    peak += np.log(total, out=total)
    return peak, weights


def by_maximum(logs: Array) -> tuple[Array, Array]:
    """Maximise out the first axis. Return the message, and the log of what each state loses against the best."""
    peak = logs.max(axis=0)
    return peak, logs - np.maximum(peak, _LOWEST)


def eliminate(
    factors: Sequence[Factor],
    plan: EliminationPlan,
    step: Marginalise,
    kept: Conditionals | None = None,
    by_clique: bool = False,
) -> list[Factor]:
    """Run variable elimination and return the factors left. Each node's conditional goes into `kept`, if given.

    It is quicker to take a maximal clique's nodes in one step, which is done if nothing is kept, or if `by_clique`
    asks for it. The first of those nodes then has the conditional of them all.
    """
    buckets = into_buckets(factors, plan)
    steps = plan.maximal_cliques if by_clique or kept is None else [(clique, 1) for clique in plan.cliques.values()]
    with np.errstate(divide="ignore"):
        for clique, count in steps:
            check_time()
            scope = (*clique, BATCH)
            logs = product([factor for name in clique[:count] for factor in buckets.pop(name)], scope)
            message, conditional = step(logs.reshape(-1, *logs.shape[count:]))
            pass_on(Factor(scope[count:], message), buckets)
            if kept is not None:
                kept[clique[0]] = conditional.reshape(logs.shape)
            del logs, conditional  # Otherwise they would stay in memory while the next ones are made.
    return buckets[BATCH]


def into_buckets(factors: Sequence[AnyFactor], plan: EliminationPlan) -> dict[str, list[AnyFactor]]:
    """Put each factor under the first of its nodes to be eliminated, or under BATCH if it has none."""
    order = [*plan.cliques, BATCH]
    rank = {name: number for number, name in enumerate(order)}
    buckets: dict[str, list[AnyFactor]] = {name: [] for name in order}
    for factor in factors:
        first = min([name for name in (*factor.scope, BATCH) if name in rank], key=rank.__getitem__)
        buckets[first].append(factor)
    return buckets


def pass_on(message: AnyFactor, buckets: dict[str, list[AnyFactor]]) -> None:
    """Put a message into the bucket of its first node, which is the next to go, or under BATCH if that node is kept."""
    first = message.scope[0]
    buckets[first if first in buckets else BATCH].append(message)


def reduced(
    factors: Sequence[Factor], sizes: Mapping[str, int], keep: Collection[str], step: Marginalise = by_sum
) -> list[Factor]:
    """Eliminate every node but those to `keep`, or refuse if that would pass the memory budget."""
    plan = make_plan([factor.scope for factor in factors], sizes, keep)
    require_room(plan.peak * batch_size(factors), "This query")
    if step is by_sum and worth_contracting(factors, plan) and not any(BATCH in scope for scope, _ in factors):
        return contract(factors, plan)
    return eliminate(factors, plan, step)


def satisfiable(factors: Sequence[Factor], sizes: Mapping[str, int]) -> bool:
    """Return whether the product of the factors is above zero anywhere."""
    constraints = [factor for factor in factors if factor.logs.min() == -np.inf]  # Only a zero rules anything out.
    if _greedily_satisfied(constraints):
        return True
    return all(factor.logs.min() > -np.inf for factor in reduced(constraints, sizes, (), by_maximum))


def _greedily_satisfied(constraints: Sequence[Factor]) -> bool:
    """Give each factor in turn its best entry that is left. This often finds an assignment without any elimination."""
    states: dict[str, int] = {}
    for scope, logs in constraints:
        left = logs[tuple([states.get(name, slice(None)) for name in scope])]
        best = np.unravel_index(left.argmax(), left.shape)
        if left[best] == -np.inf:
            return False
        states |= zip([name for name in scope if name not in states], map(int, best), strict=True)
    return True


def log_total(factors: Sequence[Factor], sizes: Mapping[str, int], step: Marginalise = by_sum) -> Array:
    """Eliminate every node, and return the log of what is left, as (batch,)."""
    return product(reduced(factors, sizes, (), step), (BATCH,))


def clique_tables(
    plan: EliminationPlan,
    conditionals: Conditionals,
    combine: np.ufunc = np.multiply,
    project: Callable[[Array, tuple[int, ...]], Array] = summed,
) -> Iterator[tuple[str, Array]]:
    """Go down the tree, and yield each node with P(its clique) as (*clique, batch). The plan must keep no node.

    With `np.add` and `np.max`, and conditionals by maximum, it is the best log ratio that each entry allows.
    """
    tables: dict[str, Array] = {}
    last_child = {clique[1]: name for name, clique in reversed(plan.cliques.items()) if len(clique) > 1}
    for name, clique in reversed(plan.cliques.items()):
        check_time()
        table = conditionals[name]
        if len(clique) > 1:
            parent = clique[1]
            above = tables.pop(parent) if last_child[parent] == name else tables[parent]
            others = tuple([axis for axis, member in enumerate(plan.cliques[parent]) if member not in clique])
            table = combine(table, project(above, others) if others else above)
        if name in last_child:
            tables[name] = table
        yield name, table
