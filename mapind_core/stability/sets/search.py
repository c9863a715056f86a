"""The search for minimal relevant and maximal irrelevant sets (the paper's §3.3).

Theorem 3.1: a subset of an independent set is independent, so a superset of a relevant one is relevant.
Theorem 3.2: what an independent set d-separates from the hypothesis is independent, together with that set.

The search goes up size by size and never opens a set that the theorems settle. After each size it tests the largest
sets that hold no relevant one. If those are all independent, everything is settled.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import NamedTuple

from mapind_core.stability.gauge import Gauge
from mapind_core.stability.row import Row, Subset
from mapind_core.stability.scan import count_subsets
from mapind_core.stability.sets.families import largest_avoiding, maximal, members, within
from mapind_core.stability.sets.result import RelevantSets
from mapind_core.stability.solution import linked

AT_ONCE = 50_000  # sets handed to the gauge
MOST_WIDENED = 200  # If one size has more independent sets, computing the next is quicker than Theorem 3.2.
FRONTIER_STEPS = 20_000
MOST_MISSES = 12  # large sets in a row of tests that may prove relevant or slow, before the tests stop
MOST_GROWN = 5


def searching(
    gauge: Gauge, max_size: int, strict: bool = False, known: Mapping[Subset, Row] | None = None
) -> Iterator[RelevantSets]:
    """Search for the minimal relevant sets, and yield ever fuller results. `known` sets are not measured again.

    A set is relevant by the paper's definition, or if `strict`, when a verdict would say that it changes the answer.
    The two differ only for a continuous hypothesis.
    """
    search = _Search(gauge, max_size, strict, known or {})
    yield search.result()  # If the first step is abandoned, this says that nothing was tried.
    for _ in search.pruned() if search.monotone else search.unpruned():
        yield search.result()
    search.progress = 1.0
    yield search.result()


class _Prefix(NamedTuple):
    """The first members of some sets that are still open."""

    names: Subset
    mask: int
    later: int  # the nodes that can follow
    cores: list[int]  # the independent sets that may yet settle a set that starts so


class _Search:
    """Sets are bit masks over the candidates that can matter."""

    def __init__(self, gauge: Gauge, max_size: int, strict: bool, known: Mapping[Subset, Row]) -> None:
        self.gauge, self.candidates, self.strict, self.known = gauge, gauge.candidates, strict, known
        self.monotone = gauge.change_is_monotone if strict else gauge.relevance_is_monotone
        self.idle = gauge.cannot_matter()
        self.bit = {name: 1 << n for n, name in enumerate(name for name in self.candidates if name not in self.idle)}
        self.name = {bit: name for name, bit in self.bit.items()}
        self.everything = (1 << len(self.bit)) - 1
        self.max_size = min(max_size, len(self.bit))
        self.relevant: dict[int, Row] = {}  # the minimal ones
        self.holding: defaultdict[int, list[int]] = defaultdict(list)  # those, under each of their members
        self.cleared: dict[int, int] = {}  # an independent set: itself with all that it d-separates
        self.tested: dict[int, Row] = {}  # large sets, judged ahead of their size
        self.judged: set[str] = set()  # nodes of which it is known whether they are relevant alone
        self.maximal: list[int] = []
        self.large: list[int] = []
        self.computed: Counter[int] = Counter()  # by size
        self.separated: Counter[int] = Counter()
        self.size = self.undecided = 0
        self.complete = False
        self.progress = 0.0

    def pruned(self) -> Iterator[None]:
        yield from self._test_frontier()
        while not self.complete and self.size < self.max_size:
            independent: list[Subset] = []
            for found in self._judging(self._open_sets(self.size + 1)):
                if len(independent) <= MOST_WIDENED:
                    independent += found
                yield
            if len(independent) <= MOST_WIDENED:
                for subset in independent:
                    self._clear(self._mask(subset))
            yield from self._test_frontier()
        if not self.complete:
            yield from self._grow()

    def unpruned(self) -> Iterator[None]:
        """Where the theorems are not proved, every set is judged."""
        independent = [0]
        while self.size < self.max_size:
            for found in self._judging(combinations(self.bit, self.size + 1)):
                independent += map(self._mask, found)
                yield
        self.complete = self.size == len(self.bit) and not self.undecided
        if self.complete:
            self.maximal = maximal(independent)
        else:
            self.large = maximal(independent)

    def _judging(self, waiting: Iterator[Subset]) -> Iterator[list[Subset]]:
        """Judge the sets of the next size, and give the independent ones as they are found."""
        while subsets := list(islice(waiting, AT_ONCE)):
            new = [subset for subset in subsets if subset not in self.known]
            yield self._record([self.known[subset] for subset in subsets if subset in self.known])
            unmeasured = len(new)
            for rows in self.gauge.measuring(new):
                unmeasured -= len(rows)
                yield self._record(rows)
            self.undecided += unmeasured
        self.size += 1

    def _open_sets(self, size: int) -> Iterator[Subset]:
        """The sets of one size that nothing settles yet, in lexicographic order."""
        stack = [_Prefix((), 0, self.everything & ~self._relevant_alone(), list(self.cleared))]
        while stack:
            names, mask, later, cores = stack.pop()
            wanted = size - len(names)
            cores = [core for core in cores if within(mask, self.cleared[core])]
            covering = next((core for core in cores if within(later, self.cleared[core])), None)
            if covering is not None:
                inside = math.comb((later & covering).bit_count(), wanted) if within(mask, covering) else 0
                self.separated[size] += math.comb(later.bit_count(), wanted) - inside
            elif wanted == 1:
                yield from ((*names, self.name[last]) for last in self._unsettled_ends(mask, later, cores))
            elif later.bit_count() >= wanted:
                following = 0
                for member in reversed(list(members(later))):
                    harmless = following & ~self._completing(mask, member)
                    stack.append(_Prefix((*names, self.name[member]), mask | member, harmless, cores))
                    following |= member

    def _unsettled_ends(self, mask: int, ends: int, cores: list[int]) -> Iterable[int]:
        """Those of `ends` that make with `mask` a set that neither theorem settles."""
        for core in cores:
            if within(mask, core):
                ends &= ~core
        for core in cores:
            self.separated[mask.bit_count() + 1] += (ends & self.cleared[core]).bit_count()
            ends &= ~self.cleared[core]
        return members(ends)

    def _completing(self, mask: int, new: int) -> int:
        """The nodes that would complete a relevant set, now that `new` has joined `mask`."""
        missing = (relevant & ~(mask | new) for relevant in self.holding[new])
        return sum({rest for rest in missing if rest.bit_count() == 1})

    def _relevant_alone(self) -> int:
        return sum(mask for mask in self.relevant if mask.bit_count() == 1)

    def _verdict(self, row: Row) -> bool | None:
        return row.changes if self.strict else row.relevant

    def _record(self, rows: Sequence[Row]) -> list[Subset]:
        """Take in rows of the next size, and give back the independent sets."""
        size, independent = self.size + 1, []
        self.computed[size] += len(rows)
        if size == 1:
            self.judged.update(row.nodes[0] for row in rows if self._verdict(row) is not None)
        for row in rows:
            if (relevant := self._verdict(row)) is False:
                independent.append(row.nodes)
                continue
            mask = self._mask(row.nodes)
            if mask in self.tested:  # It was counted when it was tested.
                self.computed[size] -= 1
            if relevant is None:
                self.undecided += 1
            elif self.monotone or not any(within(smaller, mask) for smaller in self.relevant):
                self.relevant[mask] = row
                for member in members(mask):
                    self.holding[member].append(mask)
        done = count_subsets(len(self.bit), self.size) + self.computed[size] + self.separated[size]
        self.progress = min(1.0, done / count_subsets(len(self.bit), self.max_size))
        return independent

    def _test_frontier(self) -> Iterator[None]:
        """Test the largest sets that hold no relevant one. Each that is independent is a maximal irrelevant set."""
        steps = math.inf if self.size == len(self.bit) else FRONTIER_STEPS
        frontier = largest_avoiding(self.everything, list(self.relevant), steps)
        misses, self.maximal = 0, []
        for mask in sorted(frontier or (), key=int.bit_count):
            small = mask.bit_count() <= self.size and not self.undecided
            if small or self._is_cleared(mask) or (misses < MOST_MISSES and self._test(mask)):
                self.maximal.append(mask)
            else:
                misses += 1
            if not small and misses < MOST_MISSES:
                yield
        self.complete = frontier is not None and not misses

    def _grow(self) -> Iterator[None]:
        """Find a few large independent sets, adding one node at a time, for a search that stopped short."""
        covered = self._relevant_alone()
        for _ in range(MOST_GROWN):
            for mask in self.maximal + self.large:
                covered |= mask
            grown, misses, proved = 0, 0, True
            for member in [*members(self.everything & ~covered), *members(covered)]:
                if member & grown or any(within(relevant, grown | member) for relevant in self.holding[member]):
                    continue
                verdict = self._test(grown | member) if misses < MOST_MISSES else None
                if verdict:
                    wider = [wide for wide in self.cleared.values() if within(grown | member, wide)]
                    grown = max(wider, key=int.bit_count)
                else:
                    misses += 1
                    proved = proved and verdict is not None
                if misses < MOST_MISSES:
                    yield
            if grown in self.maximal + self.large:
                return
            (self.maximal if proved else self.large).append(grown)

    def _test(self, mask: int) -> bool | None:
        """Whether a large set is independent, or None if that is slow to tell."""
        if self._is_cleared(mask):
            return True
        if mask not in self.tested:
            nodes = self._names(mask)
            row = self.known.get(nodes) or self.gauge.measure_if_cheap(nodes)
            if row is None or self._verdict(row) is None:
                return None
            self.tested[mask] = row
            if len(nodes) > self.size:
                self.computed[len(nodes)] += 1
            if not self._verdict(row):
                self._clear(mask)
        return not self._verdict(self.tested[mask])

    def _clear(self, mask: int) -> None:
        reached = linked(self.gauge.posterior, self.gauge.hypothesis, self._names(mask))
        self.cleared[mask] = mask | sum(bit for name, bit in self.bit.items() if name not in reached)

    def _is_cleared(self, mask: int) -> bool:
        return not mask or any(within(mask, wide) for wide in self.cleared.values())

    def _mask(self, names: Subset) -> int:
        return sum([self.bit[name] for name in names])

    def _names(self, mask: int) -> Subset:
        return tuple(self.name[member] for member in members(mask))

    def result(self) -> RelevantSets:
        def named(masks: list[int]) -> tuple[frozenset[str], ...]:
            ordered = sorted(masks, key=int.bit_count, reverse=True)
            return tuple(self.idle.union(self._names(mask)) for mask in ordered if mask or self.idle)

        size = len(self.candidates) if self.complete else self.size
        active = count_subsets(len(self.bit), size)
        separated = sum(count for k, count in self.separated.items() if k <= size)
        computed = sum(count for k, count in self.computed.items() if k <= size)
        return RelevantSets(
            candidates=self.candidates,
            minimal_rows=tuple(self.relevant.values()),
            witness=next(filter(self._verdict, reversed(self.tested.values())), None),
            untried=frozenset(name for name in self.bit.keys() - self.judged if not self._is_cleared(self.bit[name])),
            maximal_irrelevant=named(self.maximal),
            large_irrelevant=named(self.large),
            cannot_matter=self.idle,
            complete=self.complete,
            searched_size=size,
            computed=self.computed.total(),
            settled_by_monotony=max(0, active - computed - separated),
            settled_by_separation=separated + count_subsets(len(self.candidates), size) - active,
            undecided=0 if self.complete else self.undecided,
            progress=self.progress,
        )
