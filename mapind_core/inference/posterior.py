"""The distribution of a network's discrete nodes, given the evidence."""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mapind_core.base.errors import ImpossibleEvidence, Mention, listed
from mapind_core.base.limits import require_room
from mapind_core.inference.continuous.conditioning import likelihood_factors
from mapind_core.inference.elimination import Conditionals, by_sum, clique_tables, eliminate, reduced, satisfiable
from mapind_core.inference.factors import BATCH, Factor, Indices, product, select
from mapind_core.inference.plan import EliminationPlan, halves, in_parts, make_plan
from mapind_core.network.findings import Evidence, Findings, states_left
from mapind_core.network.graph import with_ancestors
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array

FACTOR_BYTES = 500  # of Python objects, for each factor

Sampler = Callable[[int, np.random.Generator], dict[str, Indices]]


class _Tree(NamedTuple):
    """A whole elimination, costed with all its conditionals kept."""

    factors: list[Factor]
    plan: EliminationPlan

    @property
    def work(self) -> float:
        return 4 * self.plan.total

    @property
    def floats(self) -> float:
        return 2 * self.plan.total + self.plan.peak

    def conditionals(self, purpose: str) -> Conditionals:
        require_room(self.floats, purpose)
        kept: Conditionals = {}
        eliminate(self.factors, self.plan, by_sum, kept)
        return kept


@dataclass(frozen=True, eq=False)
class Posterior:
    """A network with evidence that is known to be possible."""

    network: Network
    evidence: Evidence

    def __post_init__(self) -> None:
        if not satisfiable(self._evidence_factors, self.network.sizes):
            conflict = _conflict(self.network, self.evidence)
            findings = _mentioned(self.network, {name: self.evidence.findings[name] for name in conflict})
            if len(conflict) == 1:
                raise ImpossibleEvidence("The finding ", findings, " is impossible in this network.")
            advice = ". Change or retract one of them."
            raise ImpossibleEvidence("These findings cannot all be true: ", findings, advice)

    @property
    def nbytes(self) -> int:
        """Estimate the memory that it holds, beside its network."""
        return sum(factor.logs.nbytes + FACTOR_BYTES for factor in self._evidence_factors)

    def factors(self, nodes: Iterable[str]) -> list[Factor]:
        """Return factors whose product is P(nodes, their ancestors, e), with the hard findings sliced out."""
        more = with_ancestors(self.network, nodes) - self._evidence_ancestors
        return self._evidence_factors + table_factors(self.network, more, self.evidence)

    def log_table(self, nodes: Sequence[str]) -> Array:
        """Return log P(nodes | e), with axes in the order given."""
        sizes = self.network.sizes
        require_room(4 * math.prod(sizes[name] for name in nodes), f"A table over {len(nodes)} nodes")
        factors = self.factors(nodes) + [self._certainty(name) for name in nodes if name in self.evidence.states]
        logs = product(reduced(factors, sizes, nodes), (*nodes, BATCH))[..., 0]
        logs = logs - logs.max()
        return np.asarray(logs - np.log(np.exp(logs).sum()))

    def table(self, nodes: Sequence[str]) -> Array:
        """Return P(nodes | e), with axes in the order given."""
        return np.exp(self.log_table(nodes))

    def marginals(self) -> dict[str, Array]:
        """Return P(node | e) for every discrete node."""
        found = {name: np.exp(self._certainty(name).logs) for name in self.evidence.states}
        free = [name for name in self.network.sizes if name not in found]
        for _, tree in in_parts(free, self._tree, halves):
            for name, table in clique_tables(tree.plan, tree.conditionals("Computing every node's probabilities")):
                marginal = table.reshape(len(table), -1).sum(axis=1)
                found[name] = marginal / marginal.sum()
        return {name: found[name] for name in self.network.sizes}

    def sampler(self, nodes: Sequence[str]) -> Sampler:
        """Return a function that draws states of `nodes` exactly from P(nodes | e), as many times as it is asked."""
        tree = self._tree(nodes)
        cumulative = tree.conditionals("Even sampling these nodes")
        for table in cumulative.values():
            np.cumsum(table, axis=0, out=table)

        def draw(count: int, rng: np.random.Generator) -> dict[str, Indices]:
            require_room(count * (len(tree.plan.cliques) + len(nodes)), f"Drawing {count:,} samples", "Draw fewer.")
            drawn = {name: np.full(count, state) for name, state in self.evidence.states.items() if name in nodes}
            for name, clique in reversed(tree.plan.cliques.items()):
                table = cumulative[name].reshape(len(cumulative[name]), -1)  # (state, separator)
                row = np.zeros(count, np.intp)
                for other in clique[1:]:
                    row = row * self.network.sizes[other] + drawn[other]
                dart = rng.random(count) * table[-1][row]
                drawn[name] = sum((edge[row] <= dart for edge in table[:-1]), np.zeros(count, np.intp))
            return {name: drawn[name] for name in nodes}

        return draw

    def sample(self, nodes: Sequence[str], count: int, rng: np.random.Generator) -> dict[str, Indices]:
        """Draw `count` states of the nodes from P(nodes | e)."""
        return self.sampler(nodes)(count, rng)

    def likelihood(self, name: str) -> Array:
        """Return the weight that its finding gives each state of a discrete node."""
        soft = self.evidence.likelihoods
        return soft[name] if name in soft else np.exp(self._certainty(name).logs)

    def _tree(self, nodes: Sequence[str]) -> _Tree:
        factors = self.factors(nodes)
        return _Tree(factors, make_plan([factor.scope for factor in factors], self.network.sizes))

    def _certainty(self, name: str) -> Factor:
        return Factor((name,), np.where(np.arange(self.network.sizes[name]) == self.evidence.states[name], 0, -np.inf))

    @cached_property
    def _evidence_ancestors(self) -> set[str]:
        return with_ancestors(self.network, self.evidence.findings)

    @cached_property
    def _evidence_factors(self) -> list[Factor]:
        return _evidence_factors(self.network, self.evidence)


def table_factors(network: Network, names: Iterable[str], evidence: Evidence) -> list[Factor]:
    """Return the tables of the discrete nodes among `names`, with the hard findings sliced out."""
    nodes = [network.discrete(name) for name in sorted(names) if name in network.sizes]
    with np.errstate(divide="ignore"):
        return select([Factor((*node.parents, node.name), np.log(node.table)) for node in nodes], evidence.states)


def likelihoods(network: Network, evidence: Evidence) -> list[Factor]:
    """Return what the uncertain and the continuous findings say of the discrete nodes."""
    with np.errstate(divide="ignore"):
        soft = [Factor((name,), np.log(weights)) for name, weights in evidence.likelihoods.items()]
    return soft + likelihood_factors(network, evidence) if evidence.values else soft


def _evidence_factors(network: Network, evidence: Evidence) -> list[Factor]:
    return table_factors(network, with_ancestors(network, evidence.findings), evidence) + likelihoods(network, evidence)


def _conflict(network: Network, evidence: Evidence) -> list[str]:
    """A minimal set of findings that cannot all be true. Bisection finds each member in turn."""

    def possible(names: list[str]) -> bool:
        some = Evidence.of(network, {name: evidence.findings[name] for name in names})
        return satisfiable(_evidence_factors(network, some), network.sizes)

    conflict: list[str] = []
    suspects = list(evidence.findings)
    while possible(conflict):
        # The culprit is the first suspect that cannot be true with the conflict so far and the suspects before it.
        culprit = bisect_left(range(1, len(suspects)), True, key=lambda n: not possible(conflict + suspects[:n]))
        conflict.insert(0, suspects[culprit])
        del suspects[culprit:]
    return conflict


def _mentioned(network: Network, findings: Findings) -> Mention:
    labelled, both = [], []
    for name, finding in findings.items():
        states = states_left(finding)
        titles = [network.state_title(name, state) for state in states]
        plain = f"{name} = {' or '.join(states) or finding}"
        labelled.append(f"{network.title(name)} = {' or '.join(titles) or finding}")
        both.append(repr(plain) if plain == labelled[-1] else f"{plain!r} ({labelled[-1]})")
    return Mention.of(listed(both, quote=str), listed(labelled))
