"""What each test would do alone: the rankings that other tools give."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from mapind_core.base.errors import TooLarge
from mapind_core.base.work import Pause, Work
from mapind_core.inference.certainty import settled
from mapind_core.inference.factors import Indices
from mapind_core.planning.choosing import View
from mapind_core.planning.looking import ExactOutlook
from mapind_core.planning.sample import sampling
from mapind_core.planning.search import information, single_views
from mapind_core.stability.row import Subset
from mapind_core.stability.rule import Tables
from mapind_core.stability.solution import Solution, linked
from mapind_core.stability.strength import exact_stability, extremes


@dataclass(frozen=True)
class SingleTest:
    node: str
    low: float  # the lowest probability that an outcome gives the present answer
    high: float
    gain: float  # the fall in the expected loss
    information: float | None  # shared with the hypothesis, in bits; None if that has too many assignments to list
    exact: bool = True  # False for a continuous test, whose figures are those of its ranges, from a sample


def single_tests(solution: Solution, now: float, candidates: Subset) -> Work[tuple[SingleTest, ...]]:
    """Try each candidate, where the answer has the probability `now`. One that is past the budgets is left out."""
    telling = set() if solution.certain else linked(solution.posterior, solution.hypothesis, ())
    nothing = None if solution.possible is None else 0.0
    found = {name: SingleTest(name, now, now, 0.0, nothing) for name in candidates if name not in telling}
    discrete = tuple(name for name in candidates if name in telling and solution.network.is_discrete(name))
    continuous = tuple(name for name in candidates if name in telling and not solution.network.is_discrete(name))
    for work in _discrete(solution, discrete), _continuous(solution, continuous):
        for step in work:
            if not isinstance(step, Pause):
                found |= {single.node: single for single in step}
            yield Pause(len(found) / len(candidates))
    yield tuple(found[name] for name in candidates if name in found)


def _discrete(solution: Solution, tests: Subset) -> Work[list[SingleTest]]:
    if solution.possible is None:
        yield from _one_by_one(solution, tests)
        return
    for view in single_views(ExactOutlook(solution), tests):
        if isinstance(view, Pause):
            yield view
        elif view.joint is None:
            yield from _one_by_one(solution, tuple(view.tests))
        else:
            yield list(_read(solution, solution.possible, view, listed=True, exact=True))


def _one_by_one(solution: Solution, tests: Subset) -> Work[list[SingleTest]]:
    for name in tests:
        found = []
        with suppress(TooLarge):
            found = [SingleTest(name, *extremes(solution, (name,)), exact_stability(solution, (name,)).gain, None)]
        yield found


def _continuous(solution: Solution, tests: Subset) -> Work[list[SingleTest]]:
    if not tests:
        return
    try:
        sample = yield from sampling(solution, tests)
    except TooLarge:
        return
    listed = solution.possible is not None and len(solution.possible) == len(sample.answers)
    for view in single_views(sample, tests):
        yield view if isinstance(view, Pause) else list(_read(solution, sample.answers, view, listed, exact=False))


def _read(solution: Solution, answers: Indices, view: View, listed: bool, exact: bool) -> Iterator[SingleTest]:
    """A sample's view has one more assignment than `answers`, which stands for all those that are never the answer."""
    assert view.joint is not None
    joint, chance = view.joint[:, 0], view.chance[0]
    with np.errstate(invalid="ignore"):
        beliefs = np.where(chance > 0, settled(joint[0] / chance, exact & ~joint[1:].any(axis=0)), np.nan)
    gains = Tables.of(solution.objective, answers, joint[: len(answers)]).shares()[1]
    lows, highs = (extreme.reduceat(beliefs, view.starts)[1:].tolist() for extreme in (np.fmin, np.fmax))
    gains = np.add.reduceat(gains, view.starts)[1:].tolist()
    for name, low, high, gain, bits in zip(view.tests, lows, highs, gains, information(view).tolist(), strict=True):
        yield SingleTest(name, low, high, gain, bits if listed else None, exact)
