"""Judging the outcomes of one set R by elimination and in logs, so that no outcome is too rare to be judged."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar

import numpy as np

from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import require_room
from mapind_core.inference.batches import CaseQuery
from mapind_core.inference.certainty import unrivalled
from mapind_core.inference.elimination import reduced
from mapind_core.inference.factors import Factor, Indices, Mask
from mapind_core.inference.objectives import Outcomes
from mapind_core.network.nodes import Array
from mapind_core.stability.result import Overturn
from mapind_core.stability.row import Subset
from mapind_core.stability.solution import Solution

T = TypeVar("T")


def judge_listed(solution: Solution, logs: Array) -> Outcomes:
    """Judge h* from log P(h | r, e), which has an axis for each hypothesis node and then one for the outcomes."""
    assignments, own, shape = solution.possible, 0, logs.shape[:-1]
    if assignments is None:
        assignments = np.indices(shape).reshape(len(shape), -1).T
        own = int(np.ravel_multi_index(solution.best, shape[: len(solution.best)]))
    lead = solution.objective.lead(assignments, np.exp(logs[*assignments.T]), own)
    return Outcomes(np.zeros(len(lead.top)), lead.star, lead.top, lead.overturn)


def tabulate(solution: Solution, nodes: Subset) -> Outcomes:
    """Judge h* in all the outcomes of `nodes`, in C order of their states."""
    return solution.judge(_joint(solution, nodes), nodes)


def decisive(solution: Solution, nodes: Subset) -> Mask:
    """Return which outcomes of `nodes`, in C order, leave only one explanation possible."""
    return unrivalled(_joint(solution, nodes), solution.network.sizes, nodes)


def judge_cases(solution: Solution, query: CaseQuery, cases: Mapping[str, Indices]) -> Outcomes:
    """Judge h* in some outcomes, given as an array of states for each node. Each has a scale of its own."""
    parts = _in_batches(query, cases, solution.judge)
    return Outcomes(*map(np.concatenate, zip(*parts, strict=True)))


def decisive_cases(solution: Solution, query: CaseQuery, cases: Mapping[str, Indices]) -> Mask:
    """Return which of the given outcomes leave only one explanation possible."""
    return np.concatenate(_in_batches(query, cases, lambda factors: unrivalled(factors, solution.network.sizes)))


def describe(solution: Solution, cases: Mapping[str, Indices], chances: Array) -> tuple[Overturn, ...]:
    """Describe overturning outcomes by the names of their states, each with its new explanation."""
    network, hypothesis, objective = solution.network, solution.hypothesis, solution.objective
    query = CaseQuery(solution.posterior, hypothesis, cases)
    judged = judge_cases(solution, query, cases)
    answers = np.concatenate(_in_batches(query, cases, solution.objective.best_answers))
    confidence = objective.reported(objective.figures(answers, judged.top), decisive_cases(solution, query, cases))
    return tuple(
        Overturn(
            {name: network.discrete(name).states[states[case]] for name, states in cases.items()},
            float(chances[case]),
            solution.objective.named(answer),
            float(confidence[case]),
        )
        for case, answer in enumerate(answers)
    )


def _joint(solution: Solution, nodes: Subset) -> list[Factor]:
    """P(h, r, e), as factors."""
    sizes = solution.network.sizes
    require_room(8 * math.prod(sizes[name] for name in nodes), f"A table over {len(nodes)} nodes")
    return reduced(solution.posterior.factors(solution.hypothesis + nodes), sizes, {*solution.hypothesis, *nodes})


def _in_batches(query: CaseQuery, cases: Mapping[str, Indices], work: Callable[[list[Factor]], T]) -> list[T]:
    """Run `work` on factors over the hypothesis and BATCH, in batches small enough for it."""
    for most in (4096, 256, 16):
        with suppress(TooLarge):  # A refusal comes before anything is allocated.
            return list(map(work, query.batches(cases, most)))
    return list(map(work, query.batches(cases, 1)))
