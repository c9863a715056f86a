"""The one verdict: what a survey's rows come to. It is a value, which `present` puts into sentences."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Final, Literal

from mapind_core.base.limits import ROUGH_ERROR
from mapind_core.stability.gauge import Gauge
from mapind_core.stability.row import Interval, Row, Subset, by_weakness, by_worth
from mapind_core.stability.scan import count_subsets
from mapind_core.stability.sets.result import RelevantSets

Tone = Literal["fragile", "stable", "open"]

FRAGILE: Final = "fragile"  # Some set can change the answer.
STABLE: Final = "stable"  # It is proved that no set of the candidates can.
OPEN: Final = "open"  # Neither is known, or there is no candidate.


@dataclass(frozen=True)
class Reach:
    """What was searched."""

    singles: int  # how many were measured
    pairs: int
    measured: int  # sets of every size
    estimated: int  # those of them that rest on sampling
    undecided: int  # those for which sampling could not tell
    settled: int  # It is known of every set of up to this size whether it can change the answer.
    exhaustive: bool  # Every set was measured.


@dataclass(frozen=True)
class Verdict:
    tone: Tone
    candidates: Subset
    left_out: Subset  # unobserved nodes that were not considered, since they are marked as not observable
    smallest: Row | None  # of the smallest sets that can change the answer, the weakest
    as_small: int  # how many sets of that size can
    only_together: int  # how many pairs can, although neither of their nodes can alone
    weakest: Row | None  # of all the sets measured, whatever their size; None if none has any effect
    most_useful: Row | None  # of the single nodes and pairs that are worth observing, the one worth most
    also_useful: tuple[Row, ...]  # the other single nodes that are worth observing; or if none is, the other pairs
    together: Row | None  # all the candidates as one set, less those that the others make redundant
    range: Interval | None  # A stable answer's probability stays within this, whatever is found.
    reach: Reach

    @property
    def cleared(self) -> int:
        """Return the size up to which no set can change the answer."""
        return min(self.reach.settled, self.smallest.size - 1) if self.smallest else self.reach.settled

    @property
    def leaves_a_rival(self) -> bool:
        """Return whether the answer is stable yet uncertain, so that other stakes could change the verdict."""
        return self.range is not None and self.range[0] < 1

    @property
    def to_check(self) -> Row | None:
        """Return the set to name first, which is the most useful of the smallest sets that can change the answer.

        Naming it must not make the answer look much steadier than it is. So `smallest`, and then the most useful pair,
        takes its place if that changes the answer more than twice as often.
        """
        if (smallest := self.smallest) is None:
            return None
        changing = [row for row in self.useful if row.changes]
        named = next((row for row in changing if row.size == smallest.size), smallest)
        for other in (smallest, *changing[:1]):
            if other.changes_far_more_than(named):
                named = other
        return named

    @property
    def useful(self) -> tuple[Row, ...]:
        """Return what to observe next, the best first."""
        return (self.most_useful, *self.also_useful) if self.most_useful else ()


def judge(
    gauge: Gauge,
    left_out: Subset,
    rows: Collection[Row],
    together: Row | None,
    extremes: Interval | None,
    sets: RelevantSets | None,
) -> Verdict:
    """Return the verdict: fragile if a row changes the answer, stable if it is proved that none can, and else open."""
    changing = [row for row in rows if row.changes]
    fewest = min((len(row.nodes) for row in changing), default=0)
    as_small = [row for row in changing if len(row.nodes) == fewest]
    harmless = {row.nodes[0] for row in rows if len(row.nodes) == 1 and row.changes is False}
    reach, count = _reach(len(gauge.candidates), rows, sets), len(gauge.candidates)
    cleared_together = together is not None and together.changes is False and gauge.change_is_monotone

    tone: Tone = OPEN
    if changing:
        tone = FRAGILE
    elif count and (cleared_together or reach.settled == count):
        tone = STABLE
    useful = _useful([row for row in rows if len(row.nodes) <= 2 and gauge.is_worthwhile(row)])
    return Verdict(
        tone=tone,
        candidates=gauge.candidates,
        left_out=left_out,
        smallest=min(as_small, key=by_weakness, default=None),
        as_small=len(as_small),
        only_together=sum(len(row.nodes) == 2 and harmless.issuperset(row.nodes) for row in changing),
        weakest=min(changing or [row for row in rows if row.inert is False], key=by_weakness, default=None),
        most_useful=useful[0] if useful else None,
        also_useful=tuple(useful[1:]),
        together=together,
        range=extremes if tone == STABLE else None,
        reach=reach,
    )


def _useful(rows: Sequence[Row]) -> list[Row]:
    """The best of all, then the best of the smallest. Other pairs would mostly repeat the best node."""
    if not rows:
        return []
    best, fewest = min(rows, key=by_worth), min(len(row.nodes) for row in rows)
    smallest = sorted((row for row in rows if len(row.nodes) == fewest), key=by_worth)
    # An estimate's noise must not be the reason to order a second test.
    if (best.estimated or smallest[0].estimated) and smallest[0].worth >= (1 - 2 * ROUGH_ERROR) * best.worth:
        return smallest
    return [best, *(row for row in smallest if row is not best)]


def _reach(candidates: int, rows: Collection[Row], sets: RelevantSets | None) -> Reach:
    sizes = Counter(len(row.nodes) for row in rows)
    estimates = [row for row in rows if row.estimated]
    undecided = Counter(len(row.nodes) for row in estimates if row.changes is None)
    settled = 0
    while settled < candidates and sizes[settled + 1] - undecided[settled + 1] == math.comb(candidates, settled + 1):
        settled += 1
    if sets and not sets.undecided:
        settled = max(settled, sets.searched_size)
    exhaustive = len(rows) == count_subsets(candidates, len(sizes)) and len(sizes) == candidates
    return Reach(sizes[1], sizes[2], len(rows), len(estimates), undecided.total(), settled, exhaustive)
