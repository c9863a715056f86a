"""Strength and gain by sampling, for a set with too many outcomes to tabulate.

Outcomes are drawn by importance sampling, which favours the rare states of the hypothesis, and each is judged exactly.
One that overturns h* proves the set relevant. No number of them proves it independent.
"""

import math
from collections.abc import Mapping
from functools import partial

import numpy as np

from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import SAMPLING_WORK, room
from mapind_core.inference.batches import CaseQuery
from mapind_core.inference.elimination import log_total
from mapind_core.inference.factors import Indices, select
from mapind_core.stability.importance import Proposal
from mapind_core.stability.outcomes import describe, judge_cases
from mapind_core.stability.result import Overturn, Stability
from mapind_core.stability.row import Subset
from mapind_core.stability.solution import Solution

PILOT = 256  # samples that come first, to show how many are needed
MOST_DESCRIBED = 100
Z = 1.96


def estimate(solution: Solution, nodes: Subset, standard_error: float, most_work: float = SAMPLING_WORK) -> Stability:
    """Sample until the strength's standard error is at most `standard_error`. The same question repeats exactly."""
    proposal = Proposal.of(solution.posterior, solution.hypothesis)
    draw, rng = proposal.posterior.sampler(nodes), np.random.default_rng(0)
    query = CaseQuery(solution.posterior, solution.hypothesis, nodes)
    work = query.work + solution.objective.floats
    most_at_once = max(1, min(16_384, room() // (8 * len(solution.network.nodes))))
    count, mass, squares, lost, gain, score = 0, 0.0, 0.0, 0.0, 0.0, 0.0  # the draws, and sums over their weights
    strength, effective, wanted = 1.0, 0.0, samples_needed(0, 0, standard_error)
    witnesses: dict[str, Indices] = {}
    while count < wanted:
        if wanted * work > most_work:
            raise TooLarge(
                f"Estimating the strength of these {len(nodes)} nodes would take {wanted:,} samples of "
                f"{work:,} table entries each. Ask about fewer nodes, or allow a larger standard_error."
            )
        size = min(max(wanted - count, PILOT) if count else PILOT, most_at_once)
        cases = draw(size, rng)
        distinct, repeats = np.unique(np.array(list(cases.values())), axis=1, return_counts=True)
        outcomes, weights = dict(zip(nodes, distinct, strict=True)), np.ones(len(repeats))
        judged = judge_cases(solution, query, outcomes)
        if proposal.tilts:
            weights = np.concatenate(list(map(proposal.outcome_weights, query.batches(outcomes, PILOT))))
        shares = repeats * weights
        count, mass, squares = count + size, mass + float(shares.sum()), squares + float(shares @ weights)
        lost, gain = lost + float(shares @ judged.overturn), gain + float(shares @ judged.gains)
        score += float(shares @ judged.star)
        # The weighted draws are worth (Σw)² / Σw² plain ones, which is Kish's effective sample size.
        strength, effective = max(1 - lost / mass, 0.0), mass**2 / squares
        wanted = round(samples_needed(strength * effective, effective, standard_error) * count / effective)
        if not witnesses and judged.overturn.any():
            commonest = np.argsort(np.where(judged.overturn, -shares, 1), kind="stable")[: judged.overturn.sum()]
            witnesses = dict(zip(nodes, distinct[:, commonest[:MOST_DESCRIBED]], strict=True))
    low, high = wilson_interval(strength * effective, effective)
    verdict = False if witnesses else None
    overturning = partial(_overturning, solution, witnesses)
    gain = gain / mass + float(solution.later_gain(score / mass))
    return Stability(nodes, verdict, strength, gain, (min(low, strength), max(high, strength)), overturning)


def wilson_interval(successes: float, count: float) -> tuple[float, float]:
    """Return Wilson's 95% score interval for a proportion, which stays honest at zero and at one."""
    centre = (successes + Z**2 / 2) / (count + Z**2)
    spread = Z * math.sqrt(successes * (count - successes) / count + Z**2 / 4) / (count + Z**2)
    return max(0.0, min(centre - spread, successes / count)), min(1.0, max(centre + spread, successes / count))


def samples_needed(kept: float, count: float, standard_error: float) -> int:
    """Return p(1 − p) / error² for the share p so far, and at least enough to give rare outcomes a chance."""
    least = math.ceil(min(10 / standard_error, 0.25 / standard_error**2))
    share = (kept + 2) / (count + 4)
    return max(least, math.ceil(share * (1 - share) / standard_error**2)) if count else least


def _overturning(solution: Solution, cases: Mapping[str, Indices], _: Subset) -> tuple[Overturn, ...]:
    sizes, factors = solution.network.sizes, solution.posterior.factors(cases)
    outcomes = [dict(zip(cases, map(int, states), strict=True)) for states in zip(*cases.values(), strict=True)]
    logs = np.concatenate([log_total(select(factors, each), sizes) for each in outcomes]) - log_total(factors, sizes)
    order = np.argsort(-logs, kind="stable")
    return describe(solution, {name: states[order] for name, states in cases.items()}, np.exp(logs[order]))
