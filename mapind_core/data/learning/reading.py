"""The options by which a table's columns are read, as one value that can be given to another table."""

from collections.abc import Collection, Mapping

from mapind_core.base.arguments import whole
from mapind_core.base.errors import MapindError, listed
from mapind_core.data.learning.columns import KINDS
from mapind_core.data.learning.cuts import Cuts, checked_cuts
from mapind_core.data.tables.matching import find_heading, with_weights
from mapind_core.data.tables.table import Table
from mapind_core.network.origin import Kind, Reading


def reading_of(
    table: Table,
    numeric: str = Reading.numeric,
    bins: int | None = Reading.bins,
    kinds: Mapping[str, Kind] | None = None,
    cuts: Mapping[str, Cuts] | None = None,
    weights: str | None = None,
    lenient: bool = False,
) -> Reading:
    """Check these options against the table, and add what the table was told of its columns and its codes."""
    points = _checked_cuts(table, cuts or {})
    return Reading(
        numeric=numeric,
        bins=None if bins is None else whole("bins", bins, 2),
        kinds=tuple(_checked_kinds(table, kinds or {}, points).items()),
        cuts=tuple(points.items()),
        columns=table.chosen,
        missing=table.missing.texts,
        missing_in=tuple((heading, codes.texts) for heading, codes in table.missing_in),
        weights=with_weights(table, weights).weights,
        lenient=bool(lenient),
        layout=table.layout,
    )


def _checked_kinds(table: Table, kinds: Mapping[str, Kind], with_cuts: Collection[str]) -> dict[str, Kind]:
    if not isinstance(kinds, Mapping):
        raise MapindError("kinds must map each column to its kind, as in {'age': 'bins'}.")
    checked: dict[str, Kind] = {}
    for given, kind in kinds.items():
        heading = find_heading(table, given)
        if kind not in KINDS:
            raise MapindError(f"The column {given!r} can be read as one of {listed(KINDS)}, not as {kind!r}.")
        if heading in with_cuts and kind != "bins":
            raise MapindError(f"The column {given!r} has cut points, so it cannot be read as {kind!r}.")
        checked[heading] = kind
    return checked


def _checked_cuts(table: Table, cuts: Mapping[str, Cuts]) -> dict[str, tuple[float, ...]]:
    if not isinstance(cuts, Mapping):
        raise MapindError("cuts must map each column to its cut points, as in {'chol': [200, 240]}.")
    return {find_heading(table, given): checked_cuts(given, points) for given, points in cuts.items()}
