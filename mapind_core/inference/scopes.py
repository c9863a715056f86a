"""The distributions of many small sets of nodes, such as every family, from one elimination tree."""

from collections.abc import Iterable, Sequence

from mapind_core.inference.elimination import Conditionals, by_sum, clique_tables, eliminate
from mapind_core.inference.factors import BATCH, Factor, product, summed
from mapind_core.inference.plan import EliminationPlan
from mapind_core.network.nodes import Array

Scope = tuple[str, ...]


def floats_for_tables(plan: EliminationPlan) -> int:
    """Return the memory that `tables_over` needs for each case."""
    return 3 * plan.total + plan.peak


def tables_over(
    factors: Sequence[Factor], plan: EliminationPlan, scopes: Iterable[Scope]
) -> tuple[Array, dict[Scope, Array]]:
    """Return the log of the factors' total as (case,), and each scope's distribution as (*scope, case).

    Each scope must lie within some factor's. An axis of cases has length one where they do not differ.
    """
    conditionals: Conditionals = {}
    log_total = product(eliminate(factors, plan, by_sum, conditionals), (BATCH,))
    rank = {name: number for number, name in enumerate(plan.cliques)}
    homed: dict[str, list[Scope]] = {}
    for scope in scopes:
        homed.setdefault(min(scope, key=rank.__getitem__), []).append(scope)
    tables = {}
    for name, table in clique_tables(plan, conditionals):
        clique = plan.cliques[name]
        for scope in homed.get(name, ()):
            others = tuple([axis for axis, member in enumerate(clique) if member not in scope])
            left = [member for member in clique if member in scope]
            tables[scope] = summed(table, others).transpose(*map(left.index, scope), len(scope))
    return log_total, tables
