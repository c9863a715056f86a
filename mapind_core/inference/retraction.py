"""Fast retraction: what the other findings say of each observed node and the hypothesis, for all findings at once.

Let each finding be a factor λ over its node X. P(h, e) is linear in λ, and its derivative by λ(x) is P(x, h, e − X).
Elimination gives P(h, e), and one pass back through its buckets gives every derivative (Darwiche's differential
approach). Nothing is divided, so a state that a finding rules out comes back when the finding is retracted.
"""

import math
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from mapind_core.base.work import check_time
from mapind_core.inference.elimination import by_sum, into_buckets, pass_on
from mapind_core.inference.factors import BATCH, Factor, product, select
from mapind_core.inference.plan import make_plan
from mapind_core.inference.posterior import Posterior
from mapind_core.network.findings import Evidence
from mapind_core.network.nodes import Array


class Retractions:
    """The two passes for the findings on `nodes`, costed before they run. All the findings must be discrete."""

    def __init__(self, posterior: Posterior, hypothesis: Sequence[str], nodes: Collection[str]) -> None:
        network, evidence = posterior.network, posterior.evidence
        self.hypothesis, self.shape = hypothesis, [network.sizes[name] for name in hypothesis]
        others = Evidence.of(network, {name: found for name, found in evidence.findings.items() if name not in nodes})
        self.tables = Posterior(network, others).factors([*hypothesis, *nodes])
        with np.errstate(divide="ignore"):
            self.findings = [Factor((name,), np.log(posterior.likelihood(name))) for name in nodes]
        scopes = [[name for name in factor.scope if name not in hypothesis] for factor in self.tables]
        self.plan = make_plan(scopes, network.sizes)
        self.work = math.prod(self.shape) * (self.plan.total + len(self.tables))
        self.floats = math.prod(self.shape) * (3 * self.plan.peak + len(self.tables))

    def joints(self) -> dict[str, Array]:
        """Return log P(x, h, e − X) for each node X, as (state, assignment). The assignments are in C order."""
        assignments = np.indices(self.shape).reshape(len(self.shape), -1)
        tables = select(self.tables, dict(zip(self.hypothesis, assignments, strict=True)))
        buckets = into_buckets([*tables, *self.findings], self.plan)
        messages = {}
        for name, clique in self.plan.cliques.items():
            check_time()
            messages[name] = _summed_to(product(buckets[name], (*clique, BATCH)), (*clique, BATCH), clique[1:])
            pass_on(messages[name], buckets)

        # Two factors can be equal, so each is known by its identity.
        wanted = set(map(id, [*messages.values(), *self.findings]))
        derivatives: dict[int, Factor] = {}
        for name in [BATCH, *reversed(self.plan.cliques)]:
            scope = (*self.plan.cliques.get(name, ()), BATCH)
            outside = [] if name == BATCH else [derivatives.pop(id(messages[name]))]
            for factor, rest in _leaving_out([*buckets[name], *outside], wanted, scope):
                check_time()
                derivatives[id(factor)] = _summed_to(rest, scope, factor.scope)
        return {factor.scope[0]: derivatives[id(factor)].logs for factor in self.findings}


def _leaving_out(factors: list[Factor], wanted: set[int], scope: Sequence[str]) -> Iterator[tuple[Factor, Array]]:
    """Each wanted factor with the log of the product of the others. Zeros are counted apart, so they can be undone."""
    finite = [Factor(names, np.where(logs > -np.inf, logs, 0.0)) for names, logs in factors]
    zeros = [Factor(names, np.where(logs > -np.inf, 0.0, 1.0)) for names, logs in factors]
    total, count = product(finite, scope), product(zeros, scope)
    for factor, own, own_zeros in zip(factors, finite, zeros, strict=True):
        if id(factor) in wanted:
            yield factor, np.where(count > product([own_zeros], scope), -np.inf, total - product([own], scope))


def _summed_to(logs: Array, scope: Sequence[str], nodes: Collection[str]) -> Factor:
    """A table of logs, summed down to some of its nodes and BATCH."""
    gone = [axis for axis, name in enumerate(scope) if name not in (*nodes, BATCH)]
    lined = np.moveaxis(logs, gone, range(len(gone)))
    with np.errstate(divide="ignore"):
        sums, _ = by_sum(lined.reshape(-1, *lined.shape[len(gone) :]))
    return Factor(tuple([name for name in scope if name in (*nodes, BATCH)]), sums)
