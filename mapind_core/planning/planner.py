"""Ever better plans for a discrete hypothesis: to stop at once, then the best of one test, of two, and so on.

    the tests                      the method                                      where
    discrete, and few              backward induction over one joint table         `TableSearch`
    discrete, and many             backward induction over tables of pairs         `PolicySearch` on `ExactOutlook`
    too many paths for that        a lookahead of two tests, not proved best       `PolicySearch._extended`
    some of them continuous        the same two, on draws cut into ranges          `PolicySearch` on a `Sample`

The search of a sample runs beside that of the discrete tests, and its plan is taken only where it is the better one.
"""

import math
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace

from mapind_core.base.errors import TooLarge
from mapind_core.base.work import Pause, Work
from mapind_core.planning.looking import ExactOutlook
from mapind_core.planning.merging import mean_figure
from mapind_core.planning.result import Budget, Caveat, Plan, PlanStep
from mapind_core.planning.sample import Sample, sampling
from mapind_core.planning.search import PolicySearch
from mapind_core.planning.steps import Builder
from mapind_core.planning.table import TableSearch, table_pays
from mapind_core.planning.terms import Terms
from mapind_core.stability.gauge import Gauge
from mapind_core.stability.row import Subset
from mapind_core.stability.solution import Solution

MOST_IN_TAILS = 3  # continuous tests whose tails one sample can explore together

Route = tuple[PolicySearch | TableSearch, Builder]


def worth_testing(gauge: Gauge) -> Subset:
    """Return the candidates, without those that can tell nothing in any company."""
    idle, sizes = gauge.cannot_matter(), gauge.posterior.network.sizes
    return tuple(name for name in gauge.candidates if name not in idle and sizes.get(name) != 1)


def planning(solution: Solution, tests: Subset, terms: Terms, stop: PlanStep) -> Iterator[Plan]:
    """Yield the best plan so far at every step, so that a deadline can end it. `stop` answers without a test."""
    progress = 0.0
    for found in _plans(solution, () if solution.certain else tests, terms, stop):
        if isinstance(found, Plan):
            plan = found
        if plan.searched < terms.max_tests:
            share = found.progress if isinstance(found, Pause) else None
            progress = max(progress, (plan.searched + 0.9 * (share or 0)) / terms.max_tests)
            yield replace(plan, why_not=plan.why_not | {"unfinished"}, progress=progress)
    yield plan


def _plans(solution: Solution, tests: Subset, terms: Terms, stop: PlanStep) -> Work[Plan]:
    """Each better plan as it is found. A pause's progress is the share of the budget in hand."""
    first, budgets = stop, [_budget(stop, terms)]
    yield Plan(first, tuple(budgets), terms, 0)
    caveats: set[Caveat] = set()
    routes = (yield from _routes(solution, tests, terms, caveats)) if terms.max_tests else []
    for count in range(1, terms.max_tests + 1):
        best = budgets[-1]
        for search, builder in routes:
            if count > len(search.tests):
                continue
            try:
                for step in _deepening(search, builder, stop):
                    if isinstance(step, Pause):
                        yield step
                    elif _better(found := _budget(step, terms), best, terms.tie, search.noise):
                        first, best = step, found
                        unproved = replace(best, tests=count, optimal=False)
                        yield Plan(first, (*budgets, unproved), terms, count - 1, frozenset(caveats))
            except TooLarge:
                caveats.add("lookahead")
                continue
            if not search.proved:
                caveats.add("lookahead")
            if not caveats:  # Of plans that tie, a full search's own choice is taken.
                assert isinstance(step, PlanStep)
                first, best = step, found
        budgets.append(replace(best, tests=count, optimal=not caveats))
        yield Plan(first, tuple(budgets), terms, count, frozenset(caveats))


def _deepening(search: PolicySearch | TableSearch, builder: Builder, stop: PlanStep) -> Work[PlanStep]:
    """Search one test deeper. The results are the first step of each policy on the way, and last that of the best."""
    policy = search.policy
    for pause in search.deepen():
        if search.policy != policy:
            policy = search.policy
            yield (yield from builder.step(policy, stop))
        yield pause
    yield (yield from builder.step(search.policy, stop))


def _routes(
    solution: Solution, tests: Subset, terms: Terms, caveats: set[Caveat]
) -> Generator[Pause, None, list[Route]]:
    """The searches to run. What they cannot prove, whatever they find, is added to `caveats`."""
    discrete = tuple(filter(solution.network.is_discrete, tests))
    routes = [(_exact_search(solution, discrete, terms), Builder(solution))] if discrete else []
    if len(discrete) < len(tests) and solution.objective.block > 1:  # A sample counts one truth for each answer.
        caveats.add("discrete only")
    elif len(discrete) < len(tests):
        try:
            sample = yield from sampling(solution, tests)
            if sample.turns_on_tails and len(sample.cuts) > MOST_IN_TAILS:
                tests = yield from _shortlist(sample, tests, terms)
                sample = yield from sampling(solution, tests)
                caveats.add("lookahead")
            routes.append((PolicySearch(sample, tests, terms), Builder(solution, sample)))
            caveats.add("cut")
        except TooLarge:
            caveats.add("lookahead")
    return routes


def _shortlist(sample: Sample, tests: Subset, terms: Terms) -> Generator[Pause, None, Subset]:
    """The discrete tests, and the few continuous ones that promise most alone."""
    search = PolicySearch(sample, tests, terms)
    yield from search.deepen()
    kept = sorted(sample.cuts, key=lambda name: search.promise.get(name, (math.inf, 0.0)))[:MOST_IN_TAILS]
    return tuple(name for name in tests if name in kept or name not in sample.cuts)


def _exact_search(solution: Solution, tests: Subset, terms: Terms) -> PolicySearch | TableSearch:
    if table_pays(solution, tests, terms.max_tests):
        with suppress(TooLarge):  # The table is small, but the elimination that leads to it may not be.
            return TableSearch(solution, tests, terms)
    return PolicySearch(ExactOutlook(solution), tests, terms)


def _budget(first: PlanStep, terms: Terms) -> Budget:
    tests = [(step.chance, terms.cost(step.test)) for step in first.walk() if step.test is not None]
    ends = [step for step in first.walk() if step.test is None]
    cost = sum((chance * cost for chance, cost in tests), 0.0)
    loss = sum(step.chance * step.loss for step in ends)
    count, exact = sum((chance for chance, _ in tests), 0.0), all(step.exact for step in ends)
    return Budget(0, cost + terms.wrong * loss, loss, mean_figure(ends), count, cost, True, exact)


def _better(new: Budget, old: Budget, tie: float, noise: float) -> bool:
    """An estimate replaces an exact plan only if it is the better one by more than its noise."""
    margin = noise * new.total**0.5 if old.exact and not new.exact else 0.0
    if new.total * (1 + tie) + margin < old.total:
        return True
    return new.total + margin <= old.total * (1 + tie) and new.mean_tests < old.mean_tests
