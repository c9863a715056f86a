"""The stability of a discrete explanation when R has a continuous member.

The sums over outcomes become integrals, found by drawing outcomes and judging each exactly. One that overturns h*
proves the set relevant. No number of them proves it independent: only d-separation does, or h* being certain.
"""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import HYBRID_WORK, STANDARD_ERROR
from mapind_core.inference.batches import CaseQuery
from mapind_core.inference.factors import Indices, Mask
from mapind_core.inference.objectives import Outcomes
from mapind_core.network.nodes import Array
from mapind_core.stability.averaging import COPIES, FIRST_POINTS, Averages, batches, even_points, refining
from mapind_core.stability.estimate import MOST_DESCRIBED
from mapind_core.stability.hybrid_simulators import Draws, Simulator, simulator_for
from mapind_core.stability.outcomes import decisive_cases
from mapind_core.stability.result import Overturn, Stability
from mapind_core.stability.row import Subset
from mapind_core.stability.solution import Solution

FAR_OUT = (2, 5, 12, 40, 1000)  # times R's spread. An outcome too rare to be drawn still proves relevance
RARE_ERROR = 0.025  # of a rare hypothesis's figures, as a share of each, since they may be far below any fixed error
RARE_POINTS, RARE_WORK = 2**15, 2e7  # outcomes, and floats worked on, after which that is given up
DESCRIBED_FROM = 8192  # outcomes, when those that overturn are gathered into kinds


def hybrid_stability(solution: Solution, nodes: Subset, standard_error: float = STANDARD_ERROR) -> Stability:
    """Estimate the strength and gain of a set that has a continuous member."""
    if solution.certain or not (needed := solution.requisite(nodes)):
        return Stability.harmless(nodes)
    simulator, witness = simulator_for(solution, needed), Draws()
    unit, linear = solution.objective.unit, solution.objective.linear

    def measure(cases: Draws, judged: Outcomes) -> Array:
        if not witness and judged.overturn.any():
            witness.update(_rows(cases, np.flatnonzero(judged.overturn)[:1]))
        return np.stack([~judged.overturn, judged.gains / unit, *([] if linear else [judged.star / unit])])

    found = average(simulator, measure, standard_error)
    for spread in FAR_OUT:
        if witness:
            break
        for rows in batches(256, simulator.floats):
            cases, _ = simulator.draw(even_points(simulator.dimensions, 256)[rows], spread)
            measure(cases, simulator.judge(cases))
    gain = max(unit * float(found.mean[1]), math.ulp(0)) if witness else 0.0
    gain += float(solution.later_gain(unit * found.mean[-1]))
    strength = min(float(found.mean[0]), 1.0) if witness else 1.0
    overturning = partial(_overturning, solution, needed, witness)
    return Stability(nodes, False if witness else None, strength, gain, found.chance_interval(0), overturning)


def average(simulator: Simulator, measure: Callable[[Draws, Outcomes], Array], standard_error: float) -> Averages:
    """Draw outcomes until every quantity is known well enough. Past HYBRID_WORK the intervals are left wider."""
    if COPIES * FIRST_POINTS * simulator.floats > HYBRID_WORK:
        raise TooLarge(
            "Judging the outcomes of ",
            simulator.solution.network.mention(*simulator.nodes, most=4),
            f" would take {simulator.floats:,} entries each, which is too many to sample. "
            "Ask about fewer nodes, or observe more.",
        )

    def drawn(cube: Array) -> tuple[Array, Array]:
        cases, weights = simulator.draw(cube)
        return measure(cases, simulator.judge(cases)), weights

    for found in refining(drawn, simulator.dimensions, simulator.floats, HYBRID_WORK / simulator.floats):
        affordable = found.points < min(RARE_POINTS, RARE_WORK / simulator.floats)
        if simulator.tilted and affordable and (found.error > RARE_ERROR * found.mean).any():
            continue
        if found.settled(int(found.error.argmax()), standard_error) and found.unseen <= standard_error:
            break
    return found


def _overturning(solution: Solution, nodes: Subset, witness: Draws, _: Subset) -> tuple[Overturn, ...]:
    """One typical outcome for each kind that overturns h*, with the probability of its whole kind.

    Outcomes are of a kind if they share their discrete states and their new explanation and, where R has one
    continuous member, no other explanation lies between their values.
    """
    network, simulator = solution.network, simulator_for(solution, nodes)
    continuous = [name for name in nodes if not network.is_discrete(name)]
    cube = even_points(simulator.dimensions, DESCRIBED_FROM)
    parts = [simulator.draw(cube[rows]) for rows in batches(len(cube), simulator.floats)] + [(witness, np.zeros(1))]
    cases = {name: np.concatenate([part[name] for part, _ in parts]) for name in nodes}
    chances = np.concatenate([weights for _, weights in parts])
    chances = chances / chances.sum() + math.ulp(0)
    spreads = {name: float(cases[name][:-1].std()) or 1.0 for name in continuous}
    answers = _new_answers(simulator, cases)

    states = np.column_stack([answers, *(cases[name] for name in nodes if name not in continuous)])
    kinds = np.unique(states, axis=0, return_inverse=True)[1]
    if len(continuous) == 1:
        order = np.lexsort([cases[continuous[0]], *states.T[len(solution.hypothesis) :]])
        kinds[order] = np.r_[0, np.diff(kinds[order]) != 0].cumsum()
    totals = np.bincount(kinds, chances * (answers[:, 0] >= 0))
    likeliest = np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals), MOST_DESCRIBED)]

    values = np.column_stack([cases[name] / spreads[name] for name in continuous])
    chosen = np.array([_most_central(values, np.flatnonzero(kinds == kind)) for kind in likeliest])
    typical, answers = _rows(cases, chosen), answers[chosen]
    tidy = typical | {name: typical[name].round(1 - math.floor(math.log10(spreads[name]))) for name in continuous}
    unchanged = (_new_answers(simulator, tidy) == answers).all(1)
    typical = {name: np.where(unchanged, tidy[name], typical[name]) for name in nodes}
    judged = simulator.judge(typical)
    discrete = tuple(name for name in nodes if name not in continuous)
    confidence = solution.objective.reported(
        solution.objective.figures(answers, judged.top), _certain(solution, discrete, typical)
    )
    found = []
    for i, kind in enumerate(likeliest):
        outcome: dict[str, str | float] = {name: float(typical[name][i]) for name in nodes}
        outcome |= {name: network.discrete(name).states[typical[name][i]] for name in discrete}
        found.append(Overturn(outcome, float(totals[kind]), solution.objective.named(answers[i]), float(confidence[i])))
    return tuple(found)


def _certain(solution: Solution, discrete: Subset, cases: Draws) -> Mask | bool:
    """Which outcomes leave one explanation. No density is zero, so only their discrete states can rule one out."""
    if not discrete:
        return False
    query = CaseQuery(solution.posterior, solution.hypothesis, discrete)
    return decisive_cases(solution, query, {name: cases[name] for name in discrete})


def _new_answers(simulator: Simulator, cases: Draws) -> Indices:
    """Each outcome's explanation as (outcome, hypothesis node), or -1 throughout where h* is kept."""
    parts = (_rows(cases, rows) for rows in batches(len(cases[simulator.nodes[0]]), simulator.floats))
    return np.vstack([np.where(simulator.judge(part).overturn[:, None], simulator.answers(part), -1) for part in parts])


def _most_central(values: Array, rows: Indices) -> int:
    return int(rows[np.argmin(((values[rows] - np.median(values[rows], axis=0)) ** 2).sum(1))])


def _rows(cases: Draws, rows: Indices | slice) -> Draws:
    return {name: column[rows] for name, column in cases.items()}
