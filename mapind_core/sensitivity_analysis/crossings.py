"""Where a rival first overtakes the answer, as the model moves along a straight line.

The scores at step t ≥ 0 are score(start + t × direction), with the answer's first. A linear score makes each of them a
straight line in t, and two lines cross once. With later choices, which are made afresh at every t, a score is a maximum
of lines, and so convex. The answer's score then lies above its tangent, and no rival can overtake it before the best
rival has crossed that tangent. So each round moves to that crossing and takes a new tangent, and none is stepped over.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mapind_core.inference.factors import Indices
from mapind_core.network.nodes import Array

Score = Callable[[Array], Array]  # from (term, ...) to (answer, ...)

HALVINGS = 50
MOST_TANGENTS = 100  # After these, the step that has been reached is reported, which errs towards tipping too soon.
TANGENT_STEP = 1e-7  # over which the slope is taken, as a share of 1 + t


class Line(NamedTuple):
    """Some lines from one start."""

    start: Array  # (term,)
    directions: Array  # (term, line)
    margin: float  # within which two scores tie at the start
    margins: Array  # (line,): what each unit of t adds to that


class Crossings(NamedTuple):
    """Each is (line,)."""

    steps: Array  # infinite where no rival overtakes
    rivals: Indices  # counted from 1, since 0 is the answer


def linear_crossings(score: Score, line: Line) -> Crossings:
    """Find the first crossing on each line, for a linear score."""
    now, slopes = score(line.start), score(line.directions)
    leads, deficits = np.maximum(now[0] - now[1:], 0)[:, None], slopes[1:] - slopes[0]
    with np.errstate(over="ignore"):
        steps = np.divide(leads, deficits, out=np.full(deficits.shape, np.inf), where=deficits > line.margins)
    return Crossings(steps.min(axis=0), 1 + steps.argmin(axis=0))


def convex_crossings(score: Score, line: Line, limit: float) -> Crossings:
    """Find the first crossing on each line up to the step `limit`, for a convex score."""
    count = line.directions.shape[1]
    steps, rivals, searching = np.zeros(count), np.ones(count, np.intp), np.arange(count)
    for _ in range(MOST_TANGENTS):
        some = line._replace(directions=line.directions[:, searching], margins=line.margins[searching])
        reached = steps[searching] = _crossing_of_tangent(score, some, steps[searching], limit)
        finite = np.isfinite(reached)
        at = np.where(finite, reached, 0)
        scores = _scores_at(score, some, at)
        rivals[searching] = 1 + scores[1:].argmax(axis=0)
        overtaken = scores[1:].max(axis=0) - scores[0] > (some.margin + at * some.margins) / 2
        searching = searching[finite & ~overtaken]
        if not len(searching):
            break
    return Crossings(steps, rivals)


def _crossing_of_tangent(score: Score, line: Line, steps: Array, limit: float) -> Array:
    """Bisect for the step at which the best rival passes the tangent that the answer's score has at `steps`."""
    nudge = TANGENT_STEP * (1 + steps)
    height = _scores_at(score, line, steps)[0]
    slope = (_scores_at(score, line, steps + nudge)[0] - height) / nudge

    def passed(at: Array) -> Array:
        best_rival = _scores_at(score, line, at)[1:].max(axis=0)
        return np.asarray(best_rival - (height + slope * (at - steps)) > line.margin + at * line.margins)

    low, high = steps, np.full(len(steps), limit)
    crosses = passed(high)
    for _ in range(HALVINGS if crosses.any() else 0):
        middle = (low + high) / 2
        beyond = passed(middle)
        low, high = np.where(beyond, low, middle), np.where(beyond, middle, high)
    return np.where(crosses, high, np.inf)


def _scores_at(score: Score, line: Line, steps: Array) -> Array:
    return score(line.start[:, None] + steps * line.directions)
