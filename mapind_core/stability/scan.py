"""A row for every small set of candidates."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from typing import TYPE_CHECKING, overload

from mapind_core.base.limits import FIRST_PAIRED, MOST_PAIRED, require_room, room
from mapind_core.base.work import Pause, Work
from mapind_core.stability.gauge import Gauge
from mapind_core.stability.row import Row, Subset, by_weakness

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class Scan(Sequence[Row]):
    """A row for each non-empty set of at most `max_size` candidates, or for those reached so far."""

    rows: tuple[Row, ...]
    gauge: Gauge
    max_size: int
    progress: float = 1.0  # of the work that was planned

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
        return self.rows[index]

    def __repr__(self) -> str:
        relevant = sum(bool(row.relevant) for row in self)
        return f"<Scan: {len(self):,} sets of {len(self.candidates):,} candidates, {relevant:,} relevant>"

    @property
    def candidates(self) -> Subset:
        return self.gauge.candidates

    @property
    def complete(self) -> bool:
        """Return whether every set of up to `max_size` candidates has its row."""
        return len(self) == count_subsets(len(self.candidates), self.max_size)

    @property
    def weakest(self) -> Row | None:
        return min(self, key=by_weakness, default=None)

    def to_frame(self) -> "pd.DataFrame":
        """Return a data frame with a row for each set."""
        import pandas as pd

        return pd.DataFrame({name: [getattr(row, name) for row in self] for name in self.gauge.COLUMNS})

    def _repr_html_(self) -> str:
        import pandas as pd

        written = {name: [row.written(name) for row in self] for name in self.gauge.COLUMNS}
        return str(pd.DataFrame(written).to_html(max_rows=30))


def count_subsets(nodes: int, max_size: int) -> int:
    """Count the non-empty sets of at most `max_size` among so many nodes."""
    return sum(math.comb(nodes, size) for size in range(1, min(nodes, max_size) + 1))


def subsets_up_to(gauge: Gauge, max_size: int) -> list[Subset]:
    """List the sets in order of size, then of the candidates, or refuse if their rows would not fit."""
    count = len(gauge.candidates)
    advice = "Name fewer candidates, lower max_size, or use relevant_sets, which keeps only what matters."
    require_room(gauge.ROW_FLOATS * count_subsets(count, max_size), "Listing every such set", advice)
    sizes = range(1, min(max_size, count) + 1)
    return list(chain.from_iterable(combinations(gauge.candidates, size) for size in sizes))


def pair_rounds(gauge: Gauge, singles: Iterable[Row]) -> Iterator[list[Subset]]:
    """Yield the pairs that are worth measuring unasked. Of many candidates, the pairs of the weakest come first."""
    ranked = [row.nodes[0] for row in sorted(singles, key=by_weakness)]
    candidates, done = gauge.candidates, set[str]()
    most = min(MOST_PAIRED, math.isqrt(2 * room() // gauge.ROW_FLOATS))  # so that their rows fit the memory budget
    for count in (min(FIRST_PAIRED, most), most) if len(candidates) > 4 * FIRST_PAIRED else (most,):
        chosen = set(ranked[:count])
        pairs = combinations([name for name in candidates if name in chosen], 2)
        yield [pair for pair in pairs if not done.issuperset(pair)]
        done = chosen


def count_planned(candidates: Subset) -> int:
    """Count the single nodes, and the pairs that `pair_rounds` gives."""
    return len(candidates) + math.comb(min(len(candidates), MOST_PAIRED), 2)


def scan(gauge: Gauge, max_size: int) -> Work[Scan]:
    """Measure every set of up to `max_size` candidates."""
    subsets, rows = subsets_up_to(gauge, max_size), dict[Subset, Row]()
    for part in gauge.measuring(subsets):
        rows |= {row.nodes: row for row in part}
        yield Pause(len(rows) / len(subsets))
    yield Scan(tuple(map(rows.__getitem__, subsets)), gauge, max_size)


def scanning(gauge: Gauge) -> Iterator[Scan]:
    """Yield ever fuller scans: single nodes, then the pairs of `pair_rounds`."""
    rows: list[Row] = []

    def add(subsets: list[Subset]) -> Iterator[Scan]:
        for part in gauge.measuring(subsets):
            rows.extend(part)
            yield Scan(tuple(rows), gauge, 2, len(rows) / count_planned(gauge.candidates))

    if not gauge.candidates:
        yield Scan((), gauge, 2)
    yield from add(subsets_up_to(gauge, 1))
    for pairs in pair_rounds(gauge, rows):
        yield from add(pairs)
