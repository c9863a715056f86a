"""One query, answered for many cases of the same observed nodes.

This is the inner loop of sampling, so it multiplies plain probabilities, which is several times as fast as adding logs.
A batch whose result is small enough to have been hurt by underflow is done again in logs.
"""

from collections.abc import Collection, Iterator, Mapping

import numpy as np

from mapind_core.base.limits import require_room, room
from mapind_core.base.work import check_time
from mapind_core.inference.elimination import by_maximum, by_sum, eliminate, into_buckets, log_total, pass_on
from mapind_core.inference.factors import BATCH, Factor, Indices, Potential, connected, plain_product, select
from mapind_core.inference.plan import make_plan
from mapind_core.inference.posterior import Posterior

FLOATS_IN_CACHE = 2**21  # Larger batches leave the processor's cache, and run slower.
LOG_TINY = -600.0  # A result above this cannot have been hurt by underflow.


class CaseQuery:
    """Sums out every node but those to `keep`, with the `observed` nodes fixed at each case's states."""

    def __init__(self, posterior: Posterior, keep: Collection[str], observed: Collection[str]) -> None:
        self._sizes, factors = posterior.network.sizes, posterior.factors([*keep, *observed])
        one_case = select(factors, dict.fromkeys(observed, 0))
        needed = connected(one_case, keep)
        scopes = {factor.scope for factor in needed}
        self._factors = [whole for whole, part in zip(factors, one_case, strict=True) if part.scope in scopes]
        # Each potential is scaled so that no entry is above one.
        self._potentials = [Potential(scope, np.exp(logs - max(0, logs.max()))) for scope, logs in self._factors]
        self._plan = make_plan([factor.scope for factor in needed], self._sizes, keep)
        inputs = sum(factor.logs.size for factor in needed)
        self.work = self._plan.total + inputs  # entries, for each case
        self._floats = self._plan.peak + 2 * inputs
        require_room(self._floats, "This query")

    def batches(self, cases: Mapping[str, Indices], most: int) -> Iterator[list[Factor]]:
        """Yield factors over the kept nodes and BATCH, for up to `most` cases at once, each on its own scale."""
        size = min(most, max(32, FLOATS_IN_CACHE // self._floats), room() // self._floats)
        for start in range(0, len(next(iter(cases.values()))), size):
            batch = {name: states[start : start + size] for name, states in cases.items()}
            left = self._without_logs(batch)
            safe = log_total(left, self._sizes, by_maximum).min() > LOG_TINY
            yield left if safe else eliminate(select(self._factors, batch), self._plan, by_sum)

    def _without_logs(self, batch: Mapping[str, Indices]) -> list[Factor]:
        buckets = into_buckets(select(self._potentials, batch), self._plan)
        for name, clique in self._plan.cliques.items():
            check_time()
            *others, largest = sorted(buckets.pop(name), key=lambda potential: potential.values.size)
            scope = (*clique, BATCH)
            first, second = plain_product(others, scope), plain_product([largest], scope)
            message = np.einsum("v...,v...->...", first, second, order="C")
            pass_on(Potential(scope[1:], message), buckets)
        with np.errstate(divide="ignore"):
            return [Factor(scope, np.log(values)) for scope, values in buckets[BATCH]]
