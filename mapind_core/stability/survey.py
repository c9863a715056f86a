"""The one survey of a question: which sets are measured, and in what order.

The pages, the report, the command and each row of a table of cases all show a `Survey` and its verdict. It goes through
single nodes, all the candidates together, and pairs. Of a few candidates it measures every subset. If no single node or
pair changes the answer, it searches for the smallest set that does. A survey can be taken up again where it stopped, or
with a greater `Depth`, and measures nothing twice.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from itertools import chain

from mapind_core.base.criterion import Criterion
from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import FEW_CANDIDATES, SEARCH_SIZE
from mapind_core.question import Names
from mapind_core.stability.gauge import Gauge
from mapind_core.stability.row import Interval, Row, Subset, by_weakness, by_worth, weakest_nodes
from mapind_core.stability.scan import pair_rounds, subsets_up_to
from mapind_core.stability.sets.result import NodeClass, RelevantSets, classify
from mapind_core.stability.sets.search import searching
from mapind_core.stability.sets.weakest import WeakestSet, seeking
from mapind_core.stability.verdict import STABLE, Verdict, judge


class Stage(Enum):
    CHOSEN = auto()
    SINGLES = auto()
    TOGETHER = auto()
    PAIRS = auto()
    SPANS = auto()
    SUBSETS = auto()
    SEARCH = auto()
    HEURISTIC = auto()


@dataclass(frozen=True)
class Depth:
    """How far a survey goes."""

    only: int | None = None  # Measure every set of up to this size, and no other.
    search: int = SEARCH_SIZE  # Among many candidates, search the sets of up to this size.
    spans: bool = True  # If no single node or pair can change the answer, find how far each can move it.
    listing: bool = False  # Search even if the verdict does not need it, to list the minimal and the maximal sets.
    heuristic: bool = False  # Seek the weakest set of the size that is searched.
    chosen: Subset = ()  # Measure this set too, before all else.


@dataclass(frozen=True, eq=False, repr=False)
class Survey:
    """All that is known so far. It names nodes by their identifiers, so it outlives a change of their labels."""

    gauge: Gauge
    left_out: Subset
    rows: Mapping[Subset, Row] = field(default_factory=dict)  # by their nodes, which are in the candidates' order
    together: Row | None = None
    extremes: Interval | None = None  # No outcome of any set takes the answer's probability outside this.
    spans: Mapping[Subset, Interval] = field(default_factory=dict)  # the same for single nodes and pairs
    sets: RelevantSets | None = None
    listed: int = 0  # The search of sets of up to this size has run to its end.
    sought: Mapping[int, WeakestSet] = field(default_factory=dict)  # by the heuristic's size
    refusals: Mapping[Stage, TooLarge] = field(default_factory=dict)
    stage: Stage | None = Stage.SINGLES  # the one in hand, or None once the survey has ended
    progress: float | None = None  # of that stage

    @property
    def candidates(self) -> Subset:
        return self.gauge.candidates

    @property
    def criterion(self) -> Criterion | None:
        return self.gauge.criterion

    @cached_property
    def verdict(self) -> Verdict:
        return judge(self.gauge, self.left_out, self.rows.values(), self.together, self.extremes, self.sets)

    @cached_property
    def small(self) -> list[Row]:
        """Return the single nodes and the pairs."""
        return [row for nodes, row in self.rows.items() if len(nodes) <= 2]

    @property
    def shows_spans(self) -> bool:
        """Return whether to show how far each set can move the answer, since no small set can change it."""
        return bool(self.spans) and not any(row.changes for row in self.small)

    def leading(self, most: int) -> list[str]:
        """Return the candidates that matter most, in the order in which figures show them."""
        if not self.shows_spans:
            return weakest_nodes(self.small, most)
        width = {nodes: round(high - low, 12) for nodes, (low, high) in self.spans.items()}
        moving = sorted(filter(width.get, width), key=lambda nodes: (len(nodes), -width[nodes]))
        return list(dict.fromkeys(chain(*moving, self.candidates)))[:most]

    @property
    def best_single(self) -> Subset:
        """Return the one node that is worth most, however little that is. It is empty until one has been measured."""
        best = min((row for row in self.small if row.size == 1), key=by_worth, default=None)
        return best.nodes if best else ()

    @cached_property
    def minimal(self) -> list[Row]:
        """Return the sets that can change the answer while no part of them can, by size and then by weakness."""
        harmless = {row.nodes[0] for row in self.small if row.size == 1 and row.changes is False}
        changing = (row for row in self.small if row.changes and (row.size == 1 or harmless.issuperset(row.nodes)))
        found = {row.nodes: row for row in chain(changing, self.sets.minimal_rows if self.sets else ())}
        return sorted(found.values(), key=lambda row: (row.size, by_weakness(row)))

    @cached_property
    def classes(self) -> dict[str, NodeClass]:
        judged = {row.nodes[0] for row in self.small if row.size == 1 and row.changes is not None}
        untried = () if self.verdict.tone == STABLE else set(self.candidates) - judged
        return classify(self.candidates, untried, self.gauge.cannot_matter(), self.minimal)

    @property
    def nbytes(self) -> int:
        return 8 * self.gauge.ROW_FLOATS * (len(self.rows) + len(self.spans)) + self.gauge.posterior.nbytes

    def ordered(self, nodes: Names) -> Subset:
        """Return the candidates among `nodes`, as `rows` has them."""
        chosen = set(self.gauge.posterior.network.known(nodes))
        return tuple(name for name in self.candidates if name in chosen)

    def __repr__(self) -> str:
        return f"<Survey: {self.verdict.tone}, after {len(self.rows):,} sets of {len(self.candidates):,} candidates>"


def surveying(found: Survey, depth: Depth) -> Iterator[Survey]:
    """Yield ever fuller surveys. A stage that would pass the memory budget is cut short, and the next goes on."""
    stages = _STAGES if depth.only is None else {Stage.SUBSETS: _bounded}
    for stage, run in stages.items() if found.candidates else ():
        if stage in found.refusals and stage is not Stage.CHOSEN:
            continue
        refusals = {other: refusal for other, refusal in found.refusals.items() if other is not stage}
        try:
            for fuller in run(replace(found, stage=stage, refusals=refusals), depth):
                yield (found := fuller)
        except TooLarge as refusal:
            refusals[stage] = TooLarge(*refusal.args)  # The refusal's own traceback holds the tables made so far.
        found = replace(found, refusals=refusals)
    yield replace(found, stage=None, progress=1.0)


def _measuring(found: Survey, subsets: list[Subset]) -> Iterator[Survey]:
    new, done = [nodes for nodes in subsets if nodes not in found.rows], 0
    for part in found.gauge.measuring(new):
        done += len(part)
        yield (found := _with(found, part, done / len(new)))


def _with(found: Survey, rows: Iterable[Row], progress: float | None = None) -> Survey:
    return replace(found, rows={**found.rows, **{row.nodes: row for row in rows}}, progress=progress)


def _bounded(found: Survey, depth: Depth) -> Iterator[Survey]:
    return _measuring(found, subsets_up_to(found.gauge, depth.only or 0))


def _chosen(found: Survey, depth: Depth) -> Iterator[Survey]:
    if (nodes := found.ordered(depth.chosen)) and nodes not in found.rows:
        for row in found.gauge.refining(nodes):
            yield _with(found, [row])


def _singles(found: Survey, _: Depth) -> Iterator[Survey]:
    return _measuring(found, subsets_up_to(found.gauge, 1))


def _together(found: Survey, _: Depth) -> Iterator[Survey]:
    if found.together is None:
        gauge = found.gauge
        nodes = gauge.requisite(found.candidates) or found.candidates
        row = found.rows.get(nodes) or (gauge.measure(nodes) if len(nodes) <= 2 else gauge.measure_coarsely(nodes))
        if row.changes is None and found.left_out:
            # The nodes that cannot be observed often shield the hypothesis from most others, so with them the set is
            # smaller. If even that cannot change the answer, nor can the candidates, by Theorem 3.1.
            wider = gauge.requisite(found.candidates + found.left_out)
            if (proved := gauge.cleared_by(nodes, wider)) is not None:
                row, nodes = proved, wider
        extremes = gauge.extremes(nodes) if row.inert else None
        yield replace(_with(found, [row]), together=row, extremes=extremes)


def _pairs(found: Survey, _: Depth) -> Iterator[Survey]:
    for pairs in pair_rounds(found.gauge, [row for row in found.small if row.size == 1]):
        for fuller in _measuring(found, pairs):
            yield (found := fuller)


def _spans(found: Survey, depth: Depth) -> Iterator[Survey]:
    if depth.spans and not any(row.changes for row in found.small):
        new = sorted((row.nodes for row in found.small if row.nodes not in found.spans), key=len)
        for part in found.gauge.spanning(new):
            yield (found := replace(found, spans={**found.spans, **part}, progress=None))


def _subsets(found: Survey, _: Depth) -> Iterator[Survey]:
    if len(found.candidates) <= FEW_CANDIDATES and found.gauge.tabulates:
        yield from _measuring(found, subsets_up_to(found.gauge, FEW_CANDIDATES))


def _search(found: Survey, depth: Depth) -> Iterator[Survey]:
    undecided = not any(row.changes for row in found.small) and found.verdict.tone != STABLE
    if not (undecided or depth.listing):
        return
    size, count = depth.search, len(found.candidates)
    if count <= FEW_CANDIDATES and (undecided or found.gauge.tabulates):
        size = max(size, count)
    if size <= found.listed or (found.sets and found.sets.complete):
        return
    if not depth.listing and _has_smallest(found.sets):
        return
    before = found.sets
    for sets in searching(found.gauge, size, strict=True, known=found.rows):
        if before and sets.searched_size < before.searched_size and not sets.complete:
            # What an earlier search found stands until this one has caught up.
            yield replace(found, progress=sets.progress)
            continue
        rows = sets.minimal_rows or tuple(filter(None, [sets.witness]))
        yield (found := replace(_with(found, rows, sets.progress), sets=sets))
        wanted = depth.listing and (sets.searched_size < depth.search or size == depth.search or found.gauge.tabulates)
        if _has_smallest(sets) and not wanted:
            return
    yield replace(found, listed=size)


def _has_smallest(sets: RelevantSets | None) -> bool:
    """Whether a search has been through all the sets of the first size at which one changes the answer."""
    return sets is not None and bool(sets.minimal_rows) and sets.minimal_rows[0].size <= sets.searched_size


def _heuristic(found: Survey, depth: Depth) -> Iterator[Survey]:
    before = found.sought.get(depth.search)
    if depth.heuristic and not (before and before.progress == 1):
        for sought in seeking(found.gauge, depth.search, by_weakness):
            if sought.best and (nodes := found.ordered(sought.best.nodes)) not in found.rows:
                found = _with(found, [found.gauge.measure(nodes)])
            yield (found := replace(found, sought={**found.sought, depth.search: sought}, progress=sought.progress))


_STAGES: dict[Stage, Callable[[Survey, Depth], Iterator[Survey]]] = {
    Stage.CHOSEN: _chosen,
    Stage.SINGLES: _singles,
    Stage.TOGETHER: _together,
    Stage.PAIRS: _pairs,
    Stage.SPANS: _spans,
    Stage.SUBSETS: _subsets,
    Stage.SEARCH: _search,
    Stage.HEURISTIC: _heuristic,
}
