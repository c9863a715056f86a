"""Where a rival first overtakes the answer, as the model moves along a straight line.

The terms of the scores at step t ≥ 0 are start + t × direction, with the answer's first. A linear score is then a
straight line in t, and two lines cross once.

With later choices, which are made afresh at every t, a score is a maximum of lines, and so convex. The answer's score
lies above its tangent, so no rival can overtake it before some rival has crossed that tangent. Newton's method finds
that crossing from the far side, in a finite number of steps. If the answer has left its tangent by then, a new one is
taken there. So no crossing is stepped over, even where the answer would later lead again.
"""

from typing import NamedTuple

import numpy as np

from mapind_core.base.work import check_time
from mapind_core.inference.factors import Indices, Mask
from mapind_core.inference.objectives import Objective, pick
from mapind_core.network.nodes import Array

FURTHEST = 1e15  # step that is looked at. Beyond it, a probability cannot be told from 1.
LEAST_STEP = 1e-12  # The margin at the start is at least what so long a step adds, so that every round moves on.


class Lines(NamedTuple):
    """Some lines from one start."""

    start: Array  # (answer, *stage)
    directions: Array  # (answer, *stage, line)
    margin: float  # within which two scores tie at the start
    margins: Array  # (line,): what each unit of t adds to that

    def only(self, numbers: Indices) -> "Lines":
        return self._replace(directions=self.directions[..., numbers], margins=self.margins[numbers])


class Crossings(NamedTuple):
    """Each is (line,)."""

    steps: Array  # infinite where no rival overtakes
    rivals: Indices  # counted from 1, since 0 is the answer


def crossings(objective: Objective, lines: Lines) -> Crossings:
    """Find the first crossing on each line."""
    if not objective.linear:
        return _convex_crossings(objective, lines)
    leads, deficits = (lines.start[0] - lines.start[1:])[:, None], lines.directions[1:] - lines.directions[0]
    steps = _meeting(leads, deficits, deficits > lines.margins)
    return Crossings(steps.min(axis=0), 1 + steps.argmin(axis=0))


def _convex_crossings(objective: Objective, lines: Lines) -> Crossings:
    count = len(lines.margins)
    found = Crossings(np.full(count, np.inf), np.ones(count, np.intp))
    searching, reached = np.arange(count), np.zeros(count)
    heights, slopes = _tangents(objective, lines, reached)
    while len(searching):
        some = lines.only(searching)
        margin = np.maximum(some.margin, LEAST_STEP * some.margins)
        passing, rivals, height, slope = _passing(objective, some, heights[0] + margin, slopes[0] + some.margins)
        onward = np.isfinite(passing) & (passing > reached)
        steps = _meeting(heights[0] - height, slope - slopes[0], np.isfinite(passing))

        reached = np.where(np.isfinite(passing), passing, 0)
        heights, slopes = _tangents(objective, some, reached)
        ahead = height - heights[0] + reached * (slope - slopes[0])
        onward &= ahead <= (margin + reached * some.margins) / 2
        found.steps[searching], found.rivals[searching] = steps, rivals
        searching, reached, heights, slopes = searching[onward], reached[onward], heights[:, onward], slopes[:, onward]
    return found


def _passing(objective: Objective, lines: Lines, height: Array, slope: Array) -> tuple[Array, Indices, Array, Array]:
    """Find where a rival first passes height + t × slope. Return that step, the rival, and its height and slope."""
    count = len(height)
    steps, rivals, tangents = np.full(count, np.inf), np.ones(count, np.intp), np.zeros((2, count))
    moving = np.arange(count)
    while len(moving):
        check_time()
        heights, slopes = _tangents(objective, lines.only(moving), np.minimum(steps[moving], FURTHEST))
        deficits = slopes[1:] - slope[moving]
        each = _meeting(height[moving] - heights[1:], deficits, deficits > 0)
        first, rival = each.min(axis=0), 1 + each.argmin(axis=0)
        nearer = first < np.minimum(steps[moving], FURTHEST)
        moving = moving[nearer]
        steps[moving], rivals[moving] = first[nearer], rival[nearer]
        tangents[:, moving] = pick(heights, rival)[nearer], pick(slopes, rival)[nearer]
    return steps, rivals, tangents[0], tangents[1]


def _tangents(objective: Objective, lines: Lines, steps: Array) -> list[Array]:
    """Return the height at t = 0 and the slope of each score's tangent at `steps`, each as (answer, line)."""
    start = np.broadcast_to(lines.start[..., None], lines.directions.shape)
    return objective.induce(start + steps * lines.directions, [start, lines.directions])


def _meeting(leads: Array, deficits: Array, closing: Mask) -> Array:
    """Return the step at which a lead is used up, or infinity where the gap is not closing."""
    with np.errstate(over="ignore"):
        steps: Array = np.divide(np.maximum(leads, 0), deficits, out=np.full(deficits.shape, np.inf), where=closing)
    return steps
