"""MAP-independence of one set R, with its strength (the paper's §3.2) and gain.

R is independent when every possible outcome r keeps h*. Its strength is Σ P(r | e) over the r that keep h*.
Its gain is Σ P(h_r, r | e) − P(h*, r | e) over the others: the rise in the chance of being right.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import STANDARD_ERROR
from mapind_core.inference.certainty import settled
from mapind_core.stability.estimate import estimate
from mapind_core.stability.hybrid import hybrid_stability
from mapind_core.stability.outcomes import decisive, describe, tabulate
from mapind_core.stability.result import MOST_OVERTURNS, Overturn, Stability
from mapind_core.stability.row import Interval, Subset
from mapind_core.stability.solution import Solution

MOST_IDLE_OUTCOMES = 2**16  # up to here, an outcome also names the members that make no difference


def stability(solution: Solution, nodes: Subset, standard_error: float = STANDARD_ERROR) -> Stability:
    """Measure a set exactly if its outcomes fit the memory once d-separation has reduced it, and else estimate."""
    needed = solution.requisite(nodes)
    if not needed:
        return Stability.harmless(nodes)
    if not solution.network.are_discrete(needed):
        return hybrid_stability(solution, nodes, standard_error)
    try:
        return exact_stability(solution, nodes)
    except TooLarge:
        return replace(estimate(solution, needed, standard_error), nodes=nodes)


def exact_stability(solution: Solution, nodes: Subset) -> Stability:
    """Measure a set of discrete nodes exactly, or refuse if the table of outcomes does not fit."""
    judged = tabulate(solution, solution.requisite(nodes))
    overturn, chances = judged.overturn, judged.chances
    independent = not overturn.any()
    strength = 1.0 if independent else min(1.0, float(chances[~overturn].sum()))
    gain = 0.0 if independent else max(math.ulp(0), float(chances @ judged.gains))
    gain += float(solution.later_gain(chances @ judged.star))
    return Stability(nodes, independent, strength, gain, None, partial(overturning, solution))


def overturning(solution: Solution, nodes: Subset) -> tuple[Overturn, ...]:
    """Return the outcomes that change the explanation, likeliest first."""
    sizes = solution.network.sizes
    if math.prod(max(sizes.get(name, math.inf), 2) for name in nodes) > MOST_IDLE_OUTCOMES:
        nodes = solution.requisite(nodes)
    judged = tabulate(solution, nodes)
    found = np.flatnonzero(judged.overturn)
    found = found[np.argsort(-judged.total[found], kind="stable")[:MOST_OVERTURNS]]
    states = np.unravel_index(found, [sizes[name] for name in nodes])
    return describe(solution, dict(zip(nodes, states, strict=True)), judged.chances[found]) if len(found) else ()


def extremes(solution: Solution, nodes: Subset) -> Interval:
    """Return the lowest and highest P(h* | r, e). No subset of `nodes` goes further, since it averages these."""
    judged = tabulate(solution, nodes)
    certain = (decisive(solution, nodes) & ~judged.overturn)[judged.total > -np.inf]
    beliefs = settled(solution.figures(judged.possible()), certain)
    return float(beliefs.min()), float(beliefs.max())
