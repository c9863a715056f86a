"""What a learned network remembers of its making: the options, and a fingerprint of the rows, but never the rows."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from mapind_core.network.model import Network

Arc = tuple[str, str]
Kind = Literal["states", "states with NA", "numbers", "bins", "left out"]


@dataclass(frozen=True)
class Reading:
    """How the columns of a table are read. Each pair begins with a column's heading."""

    numeric: str = "auto"  # what a column of numbers becomes, unless `kinds` or `cuts` names it
    bins: int | None = None  # None lets the number of cases say how many
    kinds: tuple[tuple[str, Kind], ...] = ()
    cuts: tuple[tuple[str, tuple[float, ...]], ...] = ()  # those that the user gave, and not those made from the rows
    columns: tuple[tuple[str, str | None], ...] = ()  # the node that a column stands for, or None for no node
    missing: tuple[str, ...] = ()  # the codes for a gap in every column
    missing_in: tuple[tuple[str, tuple[str, ...]], ...] = ()  # and in one column alone
    weights: str | None = None  # the heading of the column that says how many cases each row stands for
    lenient: bool = False  # whether a cell that cannot be read counts as a gap


DEFAULT_READING = Reading()


@dataclass(frozen=True)
class Search:
    """How arcs are looked for."""

    required: tuple[Arc, ...] = ()
    forbidden: tuple[Arc, ...] = ()
    max_parents: int = 4
    seed: int = 0
    target: str | None = None  # the node that the network is meant to predict
    tiers: tuple[tuple[str, ...], ...] = ()  # no arc leads from a later tier to an earlier one
    bootstrap: int = 0  # how many resamples measure the confidence in each arc


class Summary(NamedTuple):
    """Of one node's column: its numbers, or the places of its states."""

    node: str
    known: int  # cells
    mean: float
    std: float


@dataclass(frozen=True)
class Fingerprint:
    """Enough to know a table again. A hash would change when a spreadsheet rounds the numbers, and these do not."""

    table: str  # its name, for a reader
    rows: int
    columns: tuple[Summary, ...]
    joint: float  # a figure that depends on which values share a row


@dataclass(frozen=True)
class Origin:
    """Every edit keeps it, since the rest of the network still comes from those rows."""

    checksum: str  # of the network as it was made, which shows whether it has been edited since
    fingerprint: Fingerprint
    search: Search | None  # None if only the numbers were fitted
    smoothing: float
    earlier: tuple[Fingerprint, ...] = ()  # of the tables that the arcs or some numbers had come from before
    start: "Network | None" = None  # the network before, if a hidden node made the fit depend on its numbers
    reading: Reading = DEFAULT_READING
    confidence: tuple[tuple[Arc, float], ...] = ()  # each arc's share of the resamples, if there were any

    @property
    def table(self) -> str:
        return self.fingerprint.table

    @property
    def rows(self) -> int:
        return self.fingerprint.rows
