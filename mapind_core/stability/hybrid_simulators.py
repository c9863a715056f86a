"""Two ways to draw the outcomes of a set with continuous members, and to judge each exactly.

Where the posterior has few components they are listed, and drawing is quasi-random. Where it has many, as for a
stretch of an HMM, each outcome's densities become factors along a batch axis and the discrete nodes are eliminated.
Both favour a rare hypothesis by importance sampling: see `importance`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mapind_core.base import special
from mapind_core.base.limits import require_room
from mapind_core.inference.continuous.conditioning import (
    Group,
    count_cases,
    every_case,
    groups,
    likelihood_factors,
    naming,
    no_density,
)
from mapind_core.inference.continuous.filtering import condition, floats_to_condition
from mapind_core.inference.continuous.mixture import count_components, coupled
from mapind_core.inference.continuous.updating import Observations, Update
from mapind_core.inference.elimination import reduced
from mapind_core.inference.factors import BATCH, Factor, Indices, connected, select
from mapind_core.inference.objectives import Outcomes
from mapind_core.inference.plan import make_plan
from mapind_core.inference.posterior import Posterior, Sampler
from mapind_core.network.findings import Evidence
from mapind_core.network.nodes import Array
from mapind_core.stability.averaging import EVENNESS
from mapind_core.stability.importance import Proposal, tilt
from mapind_core.stability.outcomes import judge_listed
from mapind_core.stability.row import Subset
from mapind_core.stability.solution import Solution

FEW_ENOUGH_TO_LIST = 256  # components

Draws = dict[str, NDArray[Any]]  # for each member of R, its state index or its value in each outcome


@dataclass(frozen=True, eq=False)
class Listing:
    solution: Solution
    nodes: Subset

    @cached_property
    def _update(self) -> Update:
        return Update.of(self.solution.posterior, self.solution.hypothesis, self.nodes)

    @cached_property
    def _tilt(self) -> Array | None:
        """λ(h) for each assignment, if any is rare."""
        weights = np.exp(self._update.log_weights).sum(axis=0)
        return tilt(weights.reshape(count_cases(self.solution.network, self.solution.hypothesis), -1).sum(axis=1))

    @cached_property
    def _proposal(self) -> Update:
        if self._tilt is None:
            return self._update
        logs = self._update.log_weights
        return replace(self._update, log_weights=logs + np.log(self._tilt).repeat(logs.shape[1] // len(self._tilt)))

    @property
    def tilted(self) -> bool:
        return self._tilt is not None

    @property
    def dimensions(self) -> int:
        return 1 + self._update.known

    @property
    def floats(self) -> int:
        return self._update.floats

    def draw(self, cube: Array, spread: float = 1.0) -> tuple[Draws, Array]:
        """Turn points of the unit cube into outcomes and their importance weights. `spread` widens the draws."""
        update = self._proposal
        drawn, weights = update.draw(cube, EVENNESS, spread)
        states = np.unravel_index(drawn.states, self._shape(update.discrete)) if update.discrete else ()
        cases = dict(zip(update.discrete + update.continuous, (*states, *drawn.values.T), strict=True))
        if self._tilt is not None:
            weights = weights / (self._tilt @ np.exp(self._logs(cases)).reshape(len(self._tilt), -1))
        return cases, weights

    def judge(self, cases: Draws) -> Outcomes:
        """Judge h* in each outcome."""
        return judge_listed(self.solution, self._logs(cases))

    def answers(self, cases: Draws) -> Indices:
        """Return the best answer in each outcome, as (outcome, hypothesis node)."""
        return self.solution.objective.best_answers([Factor((*self.solution.hypothesis, BATCH), self._logs(cases))])

    def _logs(self, cases: Draws) -> Array:
        """log P(h | r, e), with an axis for each hypothesis node and then one for the outcomes."""
        update = self._update
        values = np.stack([cases[name] for name in update.continuous], axis=1)
        states = np.zeros(len(values), np.intp)
        for name in update.discrete:
            states = states * self.solution.network.sizes[name] + cases[name]
        shares = update.shares(Observations(states, values))
        assignments = count_cases(self.solution.network, self.solution.hypothesis)
        logs = special.logsumexp(shares.reshape(len(values), assignments, -1), axis=2)
        return np.asarray(logs.T.reshape(*self._shape(self.solution.hypothesis), -1))

    def _shape(self, names: Subset) -> list[int]:
        return [self.solution.network.sizes[name] for name in names]


@dataclass(frozen=True, eq=False)
class Eliminating:
    solution: Solution
    nodes: Subset
    rng: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))
    dimensions: int = 1  # Its draws are independent: the cube says only how many to make.

    @cached_property
    def floats(self) -> int:
        """Return the memory that one outcome takes, or refuse if that passes the budget."""
        network, fixed = self.solution.network, set(self._discrete)
        scopes = [factor.scope for factor in self._static] + [group.discrete_parents for group in self._touched]
        plan = make_plan([[name for name in scope if name not in fixed] for scope in scopes], network.sizes)
        floats = plan.peak + plan.total + len(network.nodes)
        for group in self._touched:
            floats += floats_to_condition(count_cases(network, group.discrete_parents), len(group.nodes))
        floats += sum(floats_to_condition(1, len(group.nodes)) for group in self._drawn)
        require_room(floats, naming(network, "Judging one outcome of {}", self.nodes))
        return floats

    @property
    def tilted(self) -> bool:
        return bool(self._proposal.tilts)

    def draw(self, cube: Array, spread: float = 1.0) -> tuple[Draws, Array]:
        """Draw an outcome, with its importance weight, for each point. `spread` widens the draws."""
        network, evidence, count = self.solution.network, self.solution.evidence, len(cube)
        cases: Draws = dict(self._sampler(count, self.rng))
        for group in self._drawn:
            wanted = [name for name in group.nodes if name in self._continuous]
            normal, _ = condition(network, group.nodes, evidence.values, evidence.states | cases, count, wanted)
            values = normal.mean + np.matvec(normal.root, self.rng.normal(0, spread, (count, normal.root.shape[2])))
            cases |= zip(normal.nodes, values.T, strict=True)
        cases, weights = {name: cases[name] for name in self.nodes}, np.ones(count)
        if self.tilted:
            weights *= self._proposal.outcome_weights(self._over_hypothesis(cases))
        return cases, weights

    def judge(self, cases: Draws) -> Outcomes:
        """Judge h* in each outcome."""
        tables = self.solution.judge(self._over_hypothesis(cases))
        return Outcomes._make(np.broadcast_to(table, len(cases[self.nodes[0]])) for table in tables)

    def answers(self, cases: Draws) -> Indices:
        """Return the best answer in each outcome, as (outcome, hypothesis node)."""
        return self.solution.objective.best_answers(self._over_hypothesis(cases))

    @cached_property
    def _discrete(self) -> Subset:
        return tuple(filter(self.solution.network.is_discrete, self.nodes))

    @cached_property
    def _continuous(self) -> Subset:
        return tuple(name for name in self.nodes if name not in self._discrete)

    @cached_property
    def _drawn(self) -> list[Group]:
        """The groups that R's continuous members are drawn from."""
        every = groups(self.solution.network, self.solution.evidence, self._continuous)
        return [group for group in every if not set(self._continuous).isdisjoint(group.nodes)]

    @cached_property
    def _proposal(self) -> Proposal:
        return Proposal.of(self.solution.posterior, self.solution.hypothesis)

    @cached_property
    def _sampler(self) -> Sampler:
        discrete_parents = coupled(self.solution.posterior, self._continuous).discrete_parents
        return self._proposal.posterior.sampler(tuple(dict.fromkeys(self._discrete + discrete_parents)))

    @cached_property
    def _touched(self) -> list[Group]:
        """The pieces that those groups fall into once R is observed. Their densities change with the outcome."""
        evidence, inside = self.solution.evidence, {name for group in self._drawn for name in group.nodes}
        observed = replace(evidence, values=evidence.values | dict.fromkeys(self._continuous, 0.0))
        pieces = [group for group in groups(self.solution.network, observed) if group.nodes[0] in inside]
        return [
            Group(group.nodes, tuple(name for name in group.discrete_parents if name not in self._discrete))
            for group in pieces
        ]

    @cached_property
    def _static(self) -> list[Factor]:
        """All that is the same for every outcome, with the nodes that no outcome touches summed out."""
        network, evidence = self.solution.network, self.solution.evidence
        discrete = Evidence.of(network, {name: f for name, f in evidence.findings.items() if name in network.sizes})
        asked = (*self.solution.hypothesis, *self.nodes, *evidence.values)
        densities = zip(groups(network, evidence), likelihood_factors(network, evidence), strict=True)
        inside = {name for group in self._drawn for name in group.nodes}
        factors = Posterior(network, discrete).factors(asked) + [f for g, f in densities if g.nodes[0] not in inside]
        parents = [name for group in self._touched for name in group.discrete_parents]
        kept = {*self.solution.hypothesis, *self._discrete, *parents}
        plan = make_plan([factor.scope for factor in factors], network.sizes, kept)
        # Summing out the other nodes now could join the kept ones in tables far larger than those it replaces.
        if plan.total > 16 * sum(factor.logs.size for factor in factors):
            return factors
        return select(reduced(factors, network.sizes, kept), {BATCH: 0})

    def _over_hypothesis(self, cases: Draws) -> list[Factor]:
        hypothesis = self.solution.hypothesis
        factors = select(self._static, {name: cases[name] for name in self._discrete}) + list(self._densities(cases))
        return reduced(connected(factors, hypothesis), self.solution.network.sizes, set(hypothesis))

    def _densities(self, cases: Draws) -> Iterator[Factor]:
        network, evidence, count = self.solution.network, self.solution.evidence, len(cases[self.nodes[0]])
        for group in self._touched:
            if group.discrete_parents:
                size = count_cases(network, group.discrete_parents)
                near = {other for name in group.nodes for other in (name, *network[name].parents)}
                given = {name: np.tile(cases[name], size) for name in self.nodes if name in near}
                parents = every_case(network, group.discrete_parents)
                states = evidence.states | given | {name: state.repeat(count) for name, state in parents.items()}
                _, fit = condition(network, group.nodes, evidence.values | given, states, size * count)
                if fit.fixed.any():
                    raise no_density(network, fit.findings[np.argmax(fit.fixed.any(0))])
                shape = [*(network.sizes[name] for name in group.discrete_parents), count]
                yield Factor((*group.discrete_parents, BATCH), fit.log_density.sum(1).reshape(shape))


Simulator = Listing | Eliminating


def simulator_for(solution: Solution, nodes: Subset) -> Simulator:
    """Choose to list the posterior's components if they are few, and else to eliminate."""
    components = count_components(solution.posterior, solution.hypothesis + nodes)
    # A hypothesis node with one state adds no component, but it does take an axis, and an array has only 64.
    few = max(components, 2 ** len(solution.hypothesis)) <= FEW_ENOUGH_TO_LIST
    return Listing(solution, nodes) if few else Eliminating(solution, nodes)
