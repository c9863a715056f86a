"""The same-decision probability (Choi, Xue and Darwiche, 2012).

We act on an assignment h when its probability reaches a threshold. After observing R we would act with the chance
Σ P(r | e) over the r with P(h | r, e) ≥ threshold. Here h is the solution's `best`, and need not be the explanation.
"""

from dataclasses import dataclass

import numpy as np

from mapind_core.inference.certainty import below_one, settled
from mapind_core.inference.objectives import Outcomes
from mapind_core.network.nodes import Array
from mapind_core.stability.hybrid import average
from mapind_core.stability.hybrid_simulators import simulator_for
from mapind_core.stability.outcomes import tabulate
from mapind_core.stability.row import Subset
from mapind_core.stability.solution import Solution

SLACK = 1 - 1e-12  # Round-off must not undo an equality with the threshold.


@dataclass(frozen=True, eq=False)
class Decisions:
    """Each array is (threshold,). A chance is 1 only if every outcome leads there."""

    acting: Array  # the chance that we would act after observing
    waiting: Array  # and that we would not
    exact: bool


def decisions(solution: Solution, nodes: Subset, thresholds: Array, standard_error: float) -> Decisions:
    """Return the chances of acting and of waiting once `nodes` are observed, for each threshold."""
    needed = solution.requisite(nodes)
    if not solution.network.are_discrete(needed):

        def reached(_: object, judged: Outcomes) -> Array:
            return np.asarray(solution.figures(judged) >= SLACK * thresholds[:, None], float)

        acting = average(simulator_for(solution, needed), reached, standard_error).mean
        return Decisions(below_one(acting), below_one(1 - np.minimum(acting, 1)), exact=False)
    judged = tabulate(solution, needed).possible()
    beliefs = solution.figures(judged)
    order = np.argsort(beliefs)
    chances = judged.chances[order]
    short = np.searchsorted(beliefs[order], SLACK * thresholds)  # how many outcomes miss each threshold
    acting, waiting = np.r_[chances[::-1].cumsum()[::-1], 0][short], np.r_[0, chances.cumsum()][short]
    return Decisions(settled(acting, short == 0), settled(waiting, short == len(order)), exact=True)
