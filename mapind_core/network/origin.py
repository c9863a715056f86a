"""What a learned network remembers of its making: the table's name and the options, but nothing of the rows."""

import re
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Literal

from mapind_core.base.phrases import count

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
    layout: tuple[
        tuple[str, str], ...
    ] = ()  # the sheet, header and decimal mark, by those names, if the user gave them


DEFAULT_READING = Reading()
UNNAMED = "a table"  # in the place of a name that is withheld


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


@dataclass(frozen=True)
class Origin:
    """Every edit keeps it, since the rest of the network still comes from those rows."""

    table: str  # its name, for a reader
    rows: int
    search: Search | None  # None if only the numbers were fitted
    # Of the network as it was made, which shows whether it has been edited since. It is empty if only a credit tells of
    # the learning, and then the options here are not those that were used.
    checksum: str = ""
    smoothing: float = 1.0
    reading: Reading = DEFAULT_READING
    nodes: tuple[str, ...] = ()  # those that the table had values for
    from_columns: bool = False  # whether the nodes were made from the columns, and not taken from a network
    binned: tuple[str, ...] = ()  # the nodes whose cut points were made from the rows
    earlier: tuple[str, ...] = ()  # the names of the tables that the arcs or some numbers had come from before
    start: "Network | None" = None  # the network before, if a hidden node made the fit depend on its numbers
    counts_overstated: bool = False  # whether the tables' counts take in the gaps that EM filled, and so are not used
    confidence: tuple[tuple[Arc, float], ...] = ()  # each arc's share of the resamples, in either direction


_CREDIT = re.compile(r"(Learned from|[Nn]umbers fitted to) (.{1,300}?) \((\d[\d,]{0,20}) rows?\)\.", re.DOTALL)


def recalled(network: "Network") -> "Network":
    """Give a network the origin that its credit tells of. Other programs' formats keep nothing else of it."""
    if network.origin or not (found := _CREDIT.search(network.credit)):
        return network
    action, table, rows = found.groups()
    search = Search() if action == "Learned from" else None
    earlier = tuple(other[2] for other in _CREDIT.finditer(network.credit, found.end()))
    return network.with_origin(Origin(table, int(rows.replace(",", "")), search, earlier=earlier))


def credited(network: "Network") -> "Network":
    """Make sure that a learned network's credit says so, even if the user has rewritten it."""
    if (origin := network.origin) is None or _CREDIT.search(network.credit):
        return network
    action = "Learned from" if origin.search else "Numbers fitted to"
    return network.replaced(credit=f"{action} {origin.table} ({count(origin.rows, 'row')}). {network.credit}".strip())


def without_table_names(network: "Network") -> "Network":
    """Take the names of the tables out of a learned network's origin, credit and name. It still says it was learned."""
    if (origin := network.origin) is None:
        return network
    tables = [origin.table, *origin.earlier, *(found[2] for found in _CREDIT.finditer(network.credit))]
    name = "Learned network" if any(PurePath(table).stem in network.name for table in tables) else network.name
    credit = _CREDIT.sub(lambda found: found[0].replace(f" {found[2]} (", f" {UNNAMED} ("), network.credit)
    return network.replaced(name=name, credit=credit).with_origin(replace(origin, table=UNNAMED, earlier=()))
