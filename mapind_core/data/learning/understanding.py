"""Reading a table for learning: each column as the user says, as its node has it, or as it seems to be."""

from array import array
from dataclasses import replace

import numpy as np

from mapind_core.base.errors import MapindError, closest, listed
from mapind_core.base.limits import MAX_NODES, MOST_BINS
from mapind_core.base.numerals import DECIMALS, Marks, marks_in
from mapind_core.base.work import Pause, Work, inside
from mapind_core.data.learning import censored, columns, guesses
from mapind_core.data.learning.columns import Cells, Column
from mapind_core.data.learning.cuts import even_cuts
from mapind_core.data.learning.dataset import Dataset
from mapind_core.data.tables.cells import Reader
from mapind_core.data.tables.matching import matched, set_columns, with_weights
from mapind_core.data.tables.missing import Codes
from mapind_core.data.tables.pacing import portion
from mapind_core.data.tables.table import Table
from mapind_core.data.tables.weights import weighing, weights_note
from mapind_core.network.checks import repeated
from mapind_core.network.codes import missing_codes
from mapind_core.network.model import Network
from mapind_core.network.origin import DEFAULT_READING, Kind, Reading

NUMERIC = "auto", "gaussian", "bins"
_SUGGESTED = 100  # columns that are worth the search for a close name


def understanding(table: Table, network: Network | None = None, reading: Reading = DEFAULT_READING) -> Work[Dataset]:
    """With a network, its nodes say what the columns mean. Without, the reading's kinds and cuts do, or a guess."""
    numeric, bins, points = reading.numeric, reading.bins, dict(reading.cuts)
    if numeric not in NUMERIC:
        raise MapindError(f"numeric must be one of {listed(NUMERIC)}, not {numeric!r}.")
    if (bins or 0) > MOST_BINS or table.width > MAX_NODES:
        raise MapindError(f"Learning takes at most {MOST_BINS} bins and {MAX_NODES:,} columns.")
    if points and network is not None:
        raise MapindError("cuts makes the states of a new network. This one's nodes have their own intervals.")
    chosen: dict[str, Kind] = dict.fromkeys(points, "bins")
    chosen.update(reading.kinds)
    table = with_weights(table, reading.weights)
    if chosen.get(table.counts or "", "left out") != "left out":
        raise MapindError(f"The column {table.counts!r} holds the counts, so it is no node. See the option 'weights'.")
    weight_of = yield from portion(weighing(table), 0, 0.1)
    if network is not None and (setting := set_columns(network, table)):
        raise MapindError(
            f"The table has interventions, in {listed(table.headings[column] for column in setting.values())}, and "
            "learning takes every value as seen. Remove the rows that set a node, and then those columns."
        )
    nodes = {column: name for name, column in matched(network, table).items()} if network is not None else {}
    written = yield from portion(_split(table), 0.1, 0.3)
    written, unused_codes = yield from portion(_without_codes(table, written), 0.3, 0.4)
    if network is not None:
        learned = {name: codes for name in network.nodes if (codes := missing_codes(network, name))}
        unused_codes = tuple(code for code in unused_codes if not any(code in codes for codes in learned.values()))
        # A node that has no column here keeps its codes for the tables to come.
        kept = {name: codes for name, codes in learned.items() if name not in (*nodes.values(), *table.headings)}
        reading = replace(reading, missing_in=tuple((kept | dict(reading.missing_in)).items()))
    notes = table.notes
    if not table.header_given and guesses.starts_with_second_header(written):
        row = f"Row {written[0].rows[0]:,} seems to be a second header row, and is left out."
        notes += (f"{row} If it is data, name the header's row (the option 'header').",)
        written = [cells.below_first() for cells in written]
    share = 0.3 / len(written)  # of the progress, for each column in each of the two passes
    shown, plan = [], list[tuple[Kind, str]]()
    for i, cells in enumerate(written):
        marks, numbers = yield from portion(columns.surveying(cells), 0.4 + i * share, 0.4 + (i + 1) * share)
        shown.append(marks)
        if cells.heading in table.set_aside:
            plan.append(("left out", "as you chose"))
        elif network is not None:
            plan.append(_kind_in(network, nodes, i, cells.heading))
        elif cells.heading in chosen:
            plan.append((chosen[cells.heading], "as you chose"))
        else:
            plan.append(guesses.kind_of(cells, numbers))
    may_count = [cells.heading for cells, (_, why) in zip(written, plan, strict=True) if why != guesses.IDENTIFIER]
    notes += weights_note(table, may_count)
    of_numbers = [i for i, (kind, _) in enumerate(plan) if kind in ("numbers", "bins")]
    settled = dict(zip(of_numbers, table.settled([shown[i] for i in of_numbers]), strict=True))
    read, weights = [], None
    for i, (cells, (kind, reason)) in enumerate(zip(written, plan, strict=True)):
        marks = settled.get(i, DECIMALS["point"])
        if i == table.weights_column:
            weights = np.array([weight_of.get(text, 0.0) for text in cells.texts])[cells.codes]
            read.append(Column(cells.heading, "left out", f"the counts, of {weights.sum():,.12g} cases in all"))
            continue
        if kind == "left out":
            read.append(columns.left_out(cells.heading, reason))
            continue
        if network is None:
            work = _as_kind(cells, kind, marks, points.get(cells.heading, ()))
        else:
            work = _as_node(cells, Reader(network, nodes[i], marks, heading=cells.heading))
        read.append((yield from portion(work, 0.7 + i * share, 0.7 + (i + 1) * share)))
    if (twice := repeated(column.node for column in read if column.node)) is not None:
        raise MapindError(f"Two columns are named {twice!r}. Rename or remove one.")
    data = Dataset(table, tuple(read), network, written[0].rows, notes, unused_codes, reading, weights)
    if network is None:
        data = yield from portion(_binning(data), 1, 1)
    yield data


def _binning(data: Dataset) -> Work[Dataset]:
    """Cut into even bins each column of numbers that is to have them.

    Beside a discrete column that is the default, since a discrete node cannot have a continuous parent.
    """
    reading, kinds = data.reading, dict(data.reading.kinds)
    some_discrete = "bins" in kinds.values() or any(column.states or column.limits for column in data.columns)
    usual = "bins" if reading.numeric == "bins" or (reading.numeric == "auto" and some_discrete) else "numbers"
    read = []
    for column in data.columns:
        wanted = column.limits or kinds.get(column.heading, usual) == "bins"
        if column.kind == "numbers" and column.values is not None and wanted:
            cuts = censored.clear_of(column.limits, even_cuts(column.values, reading.bins, data.weights))
            read.append(censored.as_bins(column, cuts))
        else:
            read.append(column)
        yield Pause()
    yield replace(data, columns=tuple(read))


def _without_codes(table: Table, written: list[Cells]) -> Work[tuple[list[Cells], tuple[str, ...]]]:
    """The columns with a gap for each of their codes, and the codes that stand in no cell."""
    cleared, named, used = list(written), list[str](), set[str]()
    for i, cells in enumerate(written):
        if codes := table.codes(i):
            (marks,) = table.settled([marks_in(cells.texts)])
            found = {text for text in cells.texts if codes.match(text, marks)}
            cleared[i] = cells.without(found)
            named += codes.texts
            used |= {code for code in codes.texts if any(Codes.of(code).match(text, marks) for text in found)}
        yield Pause(i / len(written))
    yield cleared, tuple(code for code in dict.fromkeys(named) if code not in used)


def _kind_in(network: Network, nodes: dict[int, str], column: int, heading: str) -> tuple[Kind, str]:
    """A column's kind as its node has it, or the reason why it is left out."""
    if column in nodes:
        return "numbers" if Reader(network, nodes[column], heading=heading).numeric else "states", ""
    hint = closest(heading, set(network.nodes) - set(nodes.values())) if column < _SUGGESTED else None
    return "left out", f"it matches no node (did you mean {hint!r}?)" if hint else "it matches no node"


def _as_kind(cells: Cells, kind: Kind, marks: Marks, cuts: tuple[float, ...]) -> Work[Column]:
    """Without `cuts`, a column that is to be binned stays numbers for now."""
    if not (cells.written if kind == "states with NA" else cells.filled) and not cells.fault:
        yield columns.left_out(cells.heading, "it is empty")
    elif kind in ("numbers", "bins"):
        limits = censored.limits_in(cells, marks) if kind == "bins" else {}
        column = yield from inside(columns.as_numbers(censored.with_stand_ins(cells, limits), marks))
        values = column.values
        assert values is not None
        column = replace(column, likely_codes=guesses.likely_codes(values), limits=limits)
        yield censored.as_bins(column, cuts) if cuts else column
    else:
        column = yield from inside(columns.as_states(cells, with_na=kind == "states with NA"))
        yield replace(column, likely_codes=guesses.codes_among(column.states))


def _as_node(cells: Cells, reader: Reader) -> Work[Column]:
    """A code would be refused as a state, but passes for a number."""
    column = yield from inside(columns.as_node(cells, reader))
    if reader.numeric:
        numbers = yield from inside(_as_kind(cells, "numbers", reader.marks, ()))
        column = replace(column, likely_codes=numbers.likely_codes)
    elif column.fault:
        strangers = (text for text in cells.filled if text not in reader.states)
        column = replace(column, likely_codes=tuple(filter(guesses.is_word_code, strangers)))
    yield column


def _split(table: Table) -> Work[list[Cells]]:
    """The table by columns. A row of empty cells has nothing to teach, and is passed over."""
    texts: list[dict[str, int]] = [{} for _ in table.columns]
    codes, numbers = [array("i") for _ in table.columns], array("i")
    for batch, progress in table.batches():
        for number, cells in batch:
            if not any(cells):
                continue
            try:
                table.check_row(cells)
            except MapindError as error:
                raise MapindError(f"Row {number:,}: ", *error.args) from None
            numbers.append(number)
            for seen, column, cell in zip(texts, codes, cells, strict=True):
                column.append(seen.setdefault(cell, len(seen)))
        yield Pause(progress)
    if not numbers:
        raise MapindError(f"Every row of {table.name!r} is empty, so there is nothing to learn from.")
    parts, rows, orders = zip(table.columns, texts, codes, strict=True), np.asarray(numbers), dict(table.orders)
    yield [
        Cells(heading, list(seen), np.asarray(column), rows, orders.get(heading, ())) for heading, seen, column in parts
    ]
