"""How far one entry of one utility can move before the best option changes.

Raising the entry by t adds t × P(its row | the choices, e) to the worth of every way to choose, so the values move
along a straight line, and `crossings` finds where another option first takes the lead.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mapind_core.base.limits import MOST_MOVE
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.utility import TIE, ExpectedUtility
from mapind_core.network.nodes import Array, Utility
from mapind_core.sensitivity_analysis.crossings import Line, convex_crossings, linear_crossings


@dataclass(frozen=True)
class UtilityTip:
    """The nearest value of one entry at which the best option changes."""

    utility: str  # For a goal, this is the node whose states have the worths.
    given: dict[str, str]
    value: float  # in the model
    tips_at: float
    share: float  # the move, as a share of the range of its table
    assignment: dict[str, str]  # the best option just past it
    rising: bool


def utility_tips(
    objective: ExpectedUtility, posterior: Posterior, best: tuple[int, ...], utility: Utility
) -> Iterator[UtilityTip]:
    """Yield each entry's nearest tipping point, up to MOST_MOVE times the range of the utility's table."""
    worths = objective.worths(posterior)
    own = int(objective.number(best))
    order = np.r_[own, np.delete(np.arange(len(worths.mean)), own)]
    if len(order) == 1:
        return
    chances = objective.cells(posterior, utility.parents)[order].reshape(worths.mean.size, -1)  # (cell, row)
    extent = float(np.ptp(utility.table) or np.abs(utility.table).max() or objective.unit)
    margin = TIE * float(objective.induce(worths.size)[own])
    directions = extent * np.hstack([-chances, chances])
    line = Line(worths.mean[order].ravel(), directions, margin, np.full(directions.shape[1], TIE * extent))

    def score(terms: Array) -> Array:
        return objective.induce(terms.reshape(*worths.mean.shape, *terms.shape[1:]))

    found = linear_crossings(score, line) if objective.linear else convex_crossings(score, line, MOST_MOVE)
    steps, rivals = (each.reshape(2, -1) for each in found)  # (down or up, row)
    for row, index in enumerate(np.ndindex(utility.table.shape)):
        side = int(steps[:, row].argmin())
        if (share := float(steps[side, row])) <= MOST_MOVE:
            states = zip(utility.parents, index, strict=True)
            given = {name: objective.network.discrete(name).states[state] for name, state in states}
            value, move = float(utility.table[index]), extent * (share if side else -share)
            option = objective.named(objective.options_at(order[rivals[side, row]]))
            yield UtilityTip(utility.name, given, value, value + move, share, option, rising=side == 1)
