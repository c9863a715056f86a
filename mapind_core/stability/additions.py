"""Which single nodes and pairs add something, and which nodes add nothing.

Beside a node that can change the answer, every other node makes a pair that can change it too. Most such pairs only
repeat that node. Heatmaps and the report's list of sets tell them apart by the one rule that is here.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from itertools import chain

from mapind_core.stability.row import Row, Subset

NOTICEABLE = 0.05  # A pair must pass the better of its nodes by this share of the largest effect of any set.
LEAST_WITHIN_TOLERANCE = 0.01  # and by this much, if it moves a continuous answer too little to count as changing it

Effect = tuple[bool | None, float]  # whether a set does anything (None is not known), and how much it does


class Adds(IntEnum):
    ALONE = auto()  # a node that does something by itself
    TOGETHER = auto()  # a pair that does something, though neither of its nodes does
    MORE = auto()  # a pair that does noticeably more than either of its nodes is known to do


@dataclass(frozen=True)
class Additions:
    sets: Mapping[Adds, Sequence[Row]]  # those of each kind, with the largest effect first
    idle: Sequence[str]  # the nodes in none of those sets, whose own set and pairs were all measured exactly
    unsettled: Sequence[str]  # the other nodes in none of those sets

    def nodes(self, most: int) -> list[str]:
        """Return the nodes of the first sets that fit. A pair's two nodes come in together or not at all."""
        nodes: dict[str, None] = {}
        for row in chain(*self.sets.values()):
            if len(nodes.keys() | row.nodes) <= most:
                nodes |= dict.fromkeys(row.nodes)
            if len(nodes) == most:
                break
        return list(nodes)


def chance_of_change(row: Row) -> Effect:
    return row.changes, 1 - row.strength


def additions(rows: Sequence[Row], candidates: Subset, effect: Callable[[Row], Effect] = chance_of_change) -> Additions:
    """Sort out the single nodes and pairs that have been measured, which need not be all those of the candidates."""
    effects = {row.nodes: effect(row) for row in rows}
    margin = NOTICEABLE * max((size for _, size in effects.values()), default=0.0)
    alone = {name: effects.get((name,), (None, 0.0)) for name in candidates}
    sets: dict[Adds, list[Row]] = {kind: [] for kind in Adds}
    settled = []
    for row, (acts, size) in zip(rows, effects.values(), strict=True):
        if acts is not None and not row.estimated:
            settled.append(row.nodes)
        if not (acts or size):
            continue
        if len(row.nodes) == 1:
            kind = Adds.ALONE if acts else None
        else:
            kind = _of_pair((acts, size), alone[row.nodes[0]], alone[row.nodes[1]], margin)
        if kind:
            sets[kind].append(row)
    for found in sets.values():
        found.sort(key=lambda row: -round(effects[row.nodes][1], 10))
    adding = {name for row in chain(*sets.values()) for name in row.nodes}
    rest = sorted((name for name in candidates if name not in adding), key=lambda name: -round(alone[name][1], 10))
    # A node is in as many of these sets as there are candidates: its own, and a pair with each of the others.
    times = Counter(chain.from_iterable(settled))
    idle = [name for name in rest if times[name] == len(candidates)]
    return Additions(sets, idle, [name for name in rest if times[name] < len(candidates)])


def _of_pair(pair: Effect, first: Effect, second: Effect, margin: float) -> Adds | None:
    """Return what a pair adds to its two nodes, or None if it does little more than one of them."""
    acts, size = pair
    if acts and not (first[0] or second[0]):
        return Adds.TOGETHER if first[0] is False and second[0] is False else Adds.MORE
    least = margin if acts else max(margin, LEAST_WITHIN_TOLERANCE)
    return Adds.MORE if size > max(first[1], second[1]) + least + 1e-12 else None
