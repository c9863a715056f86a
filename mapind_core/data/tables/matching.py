"""Which column of a table is which node's."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from mapind_core.base.errors import MapindError, closest, did_you_mean, listed
from mapind_core.data.tables.cells import headings, set_by, split_heading
from mapind_core.data.tables.earlier_results import original
from mapind_core.data.tables.header import Header
from mapind_core.data.tables.missing import NO_CODES, Codes, Missing
from mapind_core.data.tables.near_names import near_names
from mapind_core.data.tables.records import is_frame
from mapind_core.data.tables.table import Table, load_table
from mapind_core.network.codes import missing_codes
from mapind_core.network.model import Network, checked_network
from mapind_core.network.names import Names, node_names

_GAPS_TO_PANDAS = ("None", "NA", "N/A", "n/a", "null", "NULL", "nan", "NaN")
_SUGGESTED = 30  # unmatched columns that are worth the search for a close name

Columns = Mapping[str, str | None]  # the node that each of these headings stands for; None for no node


def read_table(
    source: Any,
    network: Network | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    columns: Columns | None = None,
    missing: Missing = (),
    header: Header | None = None,
    weights: str | None = None,
) -> Table:
    """Read a file or a frame as a table. The options settle what the file itself leaves open.

    `decimal` is "point" or "comma". `missing` has the codes for a gap, for every column or by heading. `header` is the
    header's row, counted from 1; or its first and last rows; or "none". `weights` heads a column of counts.
    """
    if network is None:
        if columns:
            raise MapindError("columns names the nodes of a network, so give one. Without, kinds leaves a column out.")
        return with_weights(with_missing(load_table(source, (), sheet, decimal, header), missing), weights)
    if not isinstance(columns, Mapping | None):
        raise MapindError("columns must map each heading to its node or to None, as in {'x_ray': 'xray'}.")
    expected = [*expected_headings(checked_network(network)), *map(str, columns or ())]
    table = with_weights(with_missing(load_table(source, expected, sheet, decimal, header), missing), weights)
    table = as_learned(without_results(with_columns(table, network, columns or {}), network), network)
    if is_frame(source):
        return replace(table, notes=(*table.notes, *_lost_states(network, table, source)))
    return table


def expected_headings(network: Network) -> list[str]:
    """Return what the header of a table for this network is likely to hold, with the headings that it learned from."""
    return [*headings(network), *(dict(network.origin.reading.columns) if network.origin else ())]


def as_learned(table: Table, network: Network) -> Table:
    """Read the table as the one that the network was learned from, where the user has not said otherwise.

    That settles headings, the column of counts and the codes for a gap. Codes follow their node to any heading.
    """
    if network.origin is None:
        return table
    reading, said = network.origin.reading, []
    if table.weights is None and reading.weights in table.headings and reading.weights not in dict(table.chosen):
        table = replace(table, weights=reading.weights or None)
    now = column_nodes(network, table)
    earlier = {each: node for each, node in reading.columns if each in now and each not in dict(table.chosen)}
    taken = {node for heading, node in now.items() if heading not in earlier}
    for heading, node in earlier.items():
        if node is None or (node in network and node not in taken):
            table = with_columns(table, network, {heading: node})
            said.append(f"{heading!r} is the node {node!r}" if node else f"{heading!r} is not used")
    coded: dict[tuple[str, ...], list[str]] = {}
    for heading, node in column_nodes(network, table).items():
        had = table.codes(table.headings.index(heading)).texts
        if node and (codes := tuple(code for code in missing_codes(network, node) if code not in had)):
            coded.setdefault(codes, []).append(heading)
    table = with_missing(table, {heading: codes for codes, where in coded.items() for heading in where})
    said += [f"{' or '.join(codes)} is a missing value in {listed(where)}" for codes, where in coded.items()]
    note = f"As when the network was learned, {'; '.join(said)}."
    return replace(table, notes=(*table.notes, note)) if said else table


def column_nodes(network: Network, table: Table) -> dict[str, str | None]:
    """Return the node that each heading stands for at present. Nothing is refused, so that it can be put right."""
    names, nodes = node_names(network), dict[str, str | None]()
    for heading in filter(None, table.headings):
        nodes[heading] = None
        with suppress(MapindError):
            nodes[heading] = _node_of(network, names, heading) or _node_of(network, names, set_by(heading))
    chosen = dict(table.chosen)
    return {heading: chosen.get(heading, node) for heading, node in nodes.items() if heading != table.counts}


def giving(network: Network, table: Table, heading: str, node: str | None) -> Columns:
    """Return the word that gives a column to a node, and takes that node from any other column of its sort."""
    rivals = [other for other, its in column_nodes(network, table).items() if node and its == node]
    return {**{other: None for other in rivals if bool(set_by(other)) == bool(set_by(heading))}, heading: node}


def without_results(table: Table, network: Network) -> Table:
    """Return the table itself or, if it is a file of results, the table that they came from."""
    return original(table, partial(_node_of, network, node_names(network)))


def _lost_states(network: Network, table: Table, frame: Any) -> Iterator[str]:
    """Warn of states that a frame may have lost.

    By default pandas reads the texts None and NA as gaps, even where they are states.
    """
    for name, column in _named(network, table).items():
        states = network.discrete(name).states if network.is_discrete(name) else ()
        values = frame.iloc[:, table.places[column] if table.places else column]
        for state in states:
            if state in _GAPS_TO_PANDAS and values.isna().any() and not values.isin([state]).any():
                yield (
                    f"The column {table.headings[column]!r} has gaps, and never its state {state!r}. If pandas read "
                    "it from a file, it took that state for a gap: give the file's path, or keep_default_na=False."
                )


def with_columns(table: Table, network: Network, columns: Columns) -> Table:
    """Return the table, with the user's word on which node each of these headings stands for."""
    nodes, chosen = node_names(network), dict(table.chosen)
    for typed, node in columns.items():
        heading = find_heading(table, typed)
        chosen[heading] = None if node is None else network[nodes.find(str(node)) or node].name
    return replace(table, chosen=tuple(chosen.items())) if columns else table


def with_missing(table: Table, missing: Missing | None) -> Table:
    """Return the table, with these codes for a gap besides those that it has."""
    if not isinstance(missing, Mapping):
        codes = Codes.of(() if missing is None else missing)
        return replace(table, missing=table.missing | codes) if codes else table
    by_heading = dict(table.missing_in)
    for typed, given in missing.items():
        heading = find_heading(table, typed)
        by_heading[heading] = by_heading.get(heading, NO_CODES) | Codes.of(given)
    return replace(table, missing_in=tuple(by_heading.items())) if missing else table


def with_weights(table: Table, heading: str | None) -> Table:
    """Return the table, with the user's word on which column holds its counts. An empty word says that none does."""
    if heading is None:
        return table
    return replace(table, weights="" if heading == "" else find_heading(table, heading))


def find_heading(table: Table, typed: object) -> str:
    """Return the heading that the user meant, or say that there is none."""
    if (heading := Names(filter(None, table.headings)).find(str(typed))) is None:
        raise MapindError(f"The table has no column {typed!r}.{did_you_mean(typed, table.headings)}")
    return heading


def undecided(network: Network, table: Table) -> dict[str, str]:
    """Return each heading that nearly names a node which has no column, with that node.

    The user must say whether it does.
    """
    seen, setting, unused = _named(network, table), set_columns(network, table), _unused(network, table)
    near = near_names((each for each in unused if not set_by(each)), [n for n in network if n.name not in seen])
    nearly_set = near_names(filter(None, map(set_by, unused)), [n for n in network if n.name not in setting])
    return near | {heading: nearly_set[set_by(heading)] for heading in unused if set_by(heading) in nearly_set}


def set_columns(network: Network, table: Table) -> dict[str, int]:
    """Return the column of each node that has one of interventions, headed "do(node)" or "node (set)"."""
    return _named(network, table, setting=True)


def matched(network: Network, table: Table) -> dict[str, int]:
    """Return the column of each node that has one of findings."""
    if near := undecided(network, table):
        heading, node = next(iter(near.items()))
        others = [f"{other!r} (for {near[other]!r})" for other in list(near)[1:]]
        raise MapindError(
            f"The column {heading!r} nearly names the node ",
            network.mention(node),
            f". If it is that node, rename it or give columns={{{heading!r}: {node!r}}}. ",
            f"If it is not, give columns={{{heading!r}: None}}. ",
            f"The command takes --column {shlex.quote(f'{heading}={node}')} or --column {shlex.quote(f'{heading}=')}.",
            f" The same goes for {listed(others, quote=str)}." if others else "",
        )
    if not (columns := _named(network, table)) and not set_columns(network, table):
        raise MapindError(
            f"No column of {table.name!r} is named for a node. ",
            f"Its columns are {unmatched(network, table) or listed(table.headings)}, and the nodes are ",
            network.mention(*network.nodes),
            ".",
        )
    return columns


def unmatched(network: Network, table: Table) -> str:
    """Return the other columns, less those that the user set aside, each with the node that it may have meant."""
    columns, unused = _named(network, table), _unused(network, table)
    free = [name for name in network.nodes if name not in columns]
    others = [repr(heading[:80]) for heading in unused]
    for i, heading in enumerate(unused[:_SUGGESTED]):
        if hint := closest(heading, free):
            others[i] += f" (did you mean {hint!r}?)"
    return listed(others, _SUGGESTED, quote=str)


def _named(network: Network, table: Table, setting: bool = False) -> dict[str, int]:
    """Return the columns of findings, or those of interventions. A node's own name may look like one of the latter."""
    names, chosen, columns = node_names(network), dict(table.chosen), dict[str, int]()
    for column, heading in enumerate(table.headings):
        inner = set_by(heading) if set_by(heading) and not names.fits(heading) else ""
        if bool(inner) != setting or column == table.weights_column:
            continue
        name = chosen[heading] if heading in chosen else _node_of(network, names, inner or heading)
        if name is None:
            continue
        if name in columns:
            raise MapindError(
                f"Columns {columns[name] + 1} and {column + 1} ({heading!r}) are both for the node ",
                network.mention(name),
                ". Rename or remove one.",
            )
        columns[network[name].name] = column
    return columns


def _node_of(network: Network, names: Names, heading: str) -> str | None:
    """Find a heading's node. The heading of a node with intervals may also say what the column's numbers are."""
    if (name := names.find(heading)) is not None:
        return name
    name = names.find(split_heading(heading)[0])
    return name if name in network.sizes and network.discrete(name).edges else None


def _unused(network: Network, table: Table) -> list[str]:
    used, chosen = {*_named(network, table).values(), *set_columns(network, table).values()}, dict(table.chosen)
    spoken_for = {"", table.counts, *chosen}
    return [heading for i, heading in enumerate(table.headings) if i not in used and heading not in spoken_for]
