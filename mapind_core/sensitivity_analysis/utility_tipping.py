"""How far one entry of one utility can move before the best option changes.

Raising the entry by t adds t × P(its row | the choices, e) to the worth of every way to choose, so the values move
along a straight line, and `crossings` finds where another option first takes the lead.
"""

from dataclasses import dataclass

import numpy as np

from mapind_core.base.limits import MOST_MOVE
from mapind_core.base.work import Pause, Work
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.utility import TIE, ExpectedUtility
from mapind_core.network.nodes import Utility
from mapind_core.sensitivity_analysis.crossings import Lines, crossings
from mapind_core.stability.averaging import batches

LINE_FLOATS = 16  # that are held for each entry of a utility and each cell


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
) -> Work[list[UtilityTip]]:
    """Find each entry's nearest tipping point, up to MOST_MOVE times the range of the utility's table."""
    worths = objective.worths(objective.joint(posterior))
    own = int(objective.number(best))
    order = np.r_[own, np.delete(np.arange(len(worths.mean)), own)]
    if len(order) == 1:
        yield []
        return
    start, size = worths.mean[order], worths.size[order]
    margin = TIE * float(objective.induce(start, [size])[0][0])
    chances = objective.cells(posterior, utility.parents).reshape(*start.shape, -1)  # (option, *stage, row)
    extent = float(np.ptp(utility.table) or np.abs(utility.table).max() or objective.unit)
    entries, tips = list(np.ndindex(utility.table.shape)), []
    for rows in batches(len(entries), LINE_FLOATS * start.size):
        rising = extent * chances[order, ..., rows]
        margins = TIE * objective.induce(rising, [rising])[0].max(axis=0)
        lines = Lines(start, np.concatenate([-rising, rising], axis=-1), margin, np.tile(margins, 2))
        steps, rivals = (each.reshape(2, -1) for each in crossings(objective, lines))  # (down or up, row)
        for row, index in enumerate(entries[rows]):
            side = int(steps[:, row].argmin())
            if (share := float(steps[side, row])) <= MOST_MOVE:
                states = zip(utility.parents, index, strict=True)
                given = {name: objective.network.discrete(name).states[state] for name, state in states}
                value, move = float(utility.table[index]), extent * (share if side else -share)
                tips_at = 0.0 if abs(value + move) <= TIE * abs(value) else value + move  # The rest is round-off.
                option = objective.named(objective.options_at(order[rivals[side, row]]))
                tips.append(UtilityTip(utility.name, given, value, tips_at, share, option, rising=side == 1))
        yield Pause(1.0)
    yield tips
