"""From a policy to its steps.

The figures are worked out afresh and in logs, so no outcome is too rare to be listed. Only those that follow a
continuous test come from the sample.
"""

import math
from collections.abc import Generator, Hashable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from mapind_core.base.work import Pause
from mapind_core.inference.certainty import below_one
from mapind_core.inference.elimination import reduced
from mapind_core.inference.factors import BATCH, Indices, select
from mapind_core.network.nodes import Array
from mapind_core.planning.choosing import Path, Policy
from mapind_core.planning.cutting import roundest
from mapind_core.planning.merging import course, pooled
from mapind_core.planning.result import Outcome, PlanStep, Range
from mapind_core.planning.sample import Sample
from mapind_core.stability.solution import Solution


class Fork(NamedTuple):
    """One test after one path. Each figure is as (outcome, ...), and is for stopping after that outcome."""

    shares: Array  # zero only where the outcome cannot happen
    answers: Indices
    probabilities: Array
    losses: Array
    exact: bool


class Builder:
    """It remembers each fork, since the plans of successive budgets share most of theirs."""

    def __init__(self, solution: Solution, sample: Sample | None = None) -> None:
        self.solution, self.network, self.sample = solution, solution.network, sample
        self.forks: dict[tuple[Path, str], Fork] = {}

    def step(self, policy: Policy, stop: PlanStep, path: Path = ()) -> Generator[Pause, None, PlanStep]:
        """Build the step that follows a policy at the end of a path, given the step that would stop there."""
        if (test := policy.test) is None:
            return stop
        fork = self._fork(path, test)
        yield Pause()
        steps: dict[int, PlanStep] = {}
        for outcome in np.flatnonzero(fork.shares).tolist():
            chance = max(stop.chance * float(fork.shares[outcome]), math.ulp(0))
            answer = self.solution.objective.named(fork.answers[outcome])
            probability, loss = float(fork.probabilities[outcome]), float(fork.losses[outcome])
            ending = PlanStep(None, {}, chance, answer, probability, loss, fork.exact)
            steps[outcome] = yield from self.step(policy.then[outcome], ending, (*path, (test, outcome)))
        # Looking only two ahead can leave a test that decides nothing. A later choice may still use such a test.
        if self.solution.objective.linear and len(set(map(_endings, steps.values()))) == 1:
            return (yield from self.step(policy.then[min(steps)], stop, path))
        if not self.network.is_discrete(test):
            return replace(stop, test=test, branches=self._by_range(path, test, steps))
        states = self.network.discrete(test).states
        return replace(stop, test=test, branches={states[outcome]: step for outcome, step in steps.items()})

    def _fork(self, path: Path, test: str) -> Fork:
        if (path, test) not in self.forks:
            discrete = self.network.are_discrete((test, *dict(path)))
            self.forks[path, test] = self._exact_fork(path, test) if discrete else self._sampled_fork(path, test)
        return self.forks[path, test]

    def _exact_fork(self, path: Path, test: str) -> Fork:
        solution, sizes = self.solution, self.network.sizes
        kept, outcomes = (*solution.hypothesis, test), np.arange(sizes[test])
        factors = reduced(select(solution.posterior.factors((*kept, *dict(path))), dict(path)), sizes, kept)
        factors = select(select(factors, {BATCH: 0}), {test: outcomes})  # The outcomes replace the batch of one case.
        judged = solution.judge(factors)
        answers = np.where(judged.overturn[:, None], solution.objective.best_answers(factors), solution.best)
        shares = np.where(judged.total > -np.inf, np.maximum(judged.chances, math.ulp(0)), 0)
        return Fork(shares, answers, *solution.objective.conclude(factors, answers), exact=True)

    def _sampled_fork(self, path: Path, test: str) -> Fork:
        sample = self.sample
        assert sample is not None
        draws, outcomes = sample.following(path), np.arange(sample.sizes[test])
        joint, weighted = sample.counted(draws, test, sample.chances), sample.counted(draws, test, sample.stakes)
        best, chances = weighted[:-1].argmax(axis=0), joint.sum(axis=0)
        weighted[best, outcomes] = 0
        scale = np.where(chances > 0, chances, 1)
        figures = sample.answers[best], below_one(joint[best, outcomes] / scale), weighted.sum(axis=0) / scale
        fork = Fork(chances / chances.sum(), *figures, False)
        if self.network.is_discrete(test):
            # A density rules nothing out. So the discrete tests alone say which outcomes can happen and which are
            # decisive, and they stand in for the outcomes that no draw had.
            known = self._fork(tuple(seen for seen in path if self.network.is_discrete(seen[0])), test)
            taken = (known.shares > 0) & ((chances == 0) | (known.probabilities == 1))
            for ours, theirs in zip(figures, (known.answers, known.probabilities, known.losses), strict=True):
                ours[taken] = theirs[taken]
            fork.shares[taken] = np.maximum(fork.shares[taken], math.ulp(0))
        return fork

    def _by_range(self, path: Path, test: str, steps: dict[int, PlanStep]) -> dict[Outcome, PlanStep]:
        """Neighbouring ranges that go on in the same way are joined, and one that no draw had joins the one below."""
        sample = self.sample
        assert sample is not None
        runs = [list(run) for _, run in groupby(steps, lambda outcome: course(steps[outcome]))]
        edges = [-math.inf, *(float(sample.cuts[test][run[0] - 1]) for run in runs[1:]), math.inf]
        draws = sample.following(path)
        branches: dict[Outcome, PlanStep] = {}
        for run, low, high in zip(runs, edges, edges[1:], strict=False):
            inside = draws[np.isin(sample.outcomes[test][draws], run)]
            typical = _typical(sample.values[test][inside], sample.chances[inside])
            branches[Range.around(typical, low, high)] = pooled([steps[outcome] for outcome in run])
        return branches


def _typical(values: Array, chances: Array) -> float:
    """A round number near the median."""
    middle: Sequence[float] = np.quantile(values, [0.4, 0.6], weights=chances, method="inverted_cdf").tolist()
    return roundest(*middle)


def _endings(step: PlanStep) -> Hashable:
    """Equal for two steps exactly if they order the same tests and end in the same answers."""
    if step.test is None:
        return tuple(step.assignment.values())
    return step.test, tuple((key, _endings(branch)) for key, branch in step.branches.items())
