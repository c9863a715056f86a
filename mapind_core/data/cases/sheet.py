"""A table read against a network: which column is whose, and which query answers each row."""

import math
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from mapind_core.base.errors import MapindError, did_you_mean, listed
from mapind_core.base.numerals import Marks, marks_in
from mapind_core.base.work import Pause, Work
from mapind_core.data.cases.answers import Answer, Asked, Case, Query
from mapind_core.data.cases.output import Layout
from mapind_core.data.cases.validation import Validation
from mapind_core.data.judging.record import allowed_by, is_right
from mapind_core.data.tables.cells import Reader
from mapind_core.data.tables.matching import matched, unmatched
from mapind_core.data.tables.pacing import CELLS_A_STEP
from mapind_core.data.tables.table import Table
from mapind_core.network.findings import Finding
from mapind_core.network.names import Names, node_names
from mapind_core.present.cases.tallies import known_columns


@dataclass(frozen=True, eq=False)
class Sheet:
    query: Query
    table: Table
    readers: dict[int, Reader]  # by column
    validation: Validation

    @cached_property
    def queries(self) -> tuple[Query, ...]:
        """`query`, or in cross-validation the same of each fold's network."""
        return tuple(replace(self.query, network=fold.network) for fold in self.validation.folds) or (self.query,)

    def query_of(self, row: int) -> Query:
        return self.queries[self.validation.fold_of(row)]

    def asked(self, row: int, cells: Sequence[str]) -> Asked:
        results = {}
        with suppress(MapindError):  # A mistyped result does not stop the answer without it, and `case` reports it.
            results = self.results(cells)
        return Asked(self.validation.fold_of(row), self.evidence(cells), results)

    def evidence(self, cells: Sequence[str]) -> dict[str, Finding]:
        """A row's findings. Its known answer and its hidden results are never among them."""
        self.table.check_row(cells)
        return _read(self._evidence_readers, cells)

    def results(self, cells: Sequence[str]) -> dict[str, Finding]:
        """What a row has for the hidden tests."""
        return _read(self._hidden_readers, cells)

    def case(self, row: int, cells: Sequence[str], answer: Answer) -> Case:
        """A mistyped cell that is no evidence is named too, even in a row that has no answer."""
        try:
            self.results(cells)
        except MapindError as error:
            answer = answer.failing("A hidden result is mistyped. ", *error.args)
        try:
            found = _read(self._known_readers, cells)
        except MapindError as error:
            return Case(row, answer.failing("The known answer is mistyped. ", *error.args))
        if not found or not answer.assignment:
            return Case(row, answer)
        known = tuple(map(found.get, self.query.hypothesis))
        after = answer.need.assignment
        score_after = _score(after, answer, known) if after else None
        return Case(row, answer, known, _score(answer.assignment, answer, known), score_after)

    @cached_property
    def layout(self) -> Layout:
        return Layout.of(self.query, self.table.columns, self._known_readers, self.validation)

    @cached_property
    def cautions(self) -> list[str]:
        """What of the table is not used, or is used although the user may not expect it."""
        cautions = list(self.table.notes)
        if row := self.table.first_empty:
            cautions.append(f"Empty rows, first row {row:,}, count as cases with no findings.")
        columns = {reader.name: column for column, reader in self.readers.items()}
        if others := unmatched(self.query.network, self.table, columns):
            cautions.append(f"These columns match no node, and are only copied: {others}.")
        return cautions

    @cached_property
    def notes(self) -> list[str]:
        """How the table was understood, where that is not plain."""
        notes, known = list(self.cautions), self._known_readers
        if known:
            titles = [self.query.network.title(reader.name) for reader in known.values()]
            notes.append(known_columns(titles, {self.table.columns[i]: self.layout.kept[i] for i in known}))
        for column, (old, new) in enumerate(zip(self.table.columns, self.layout.kept, strict=True)):
            if old != new and column not in known:
                notes.append(f"The column {old!r} is kept as {new!r}, since the output has one of that name.")
        if not self._evidence_readers and not self._hidden_readers:
            used = listed(self.table.columns[column] for column in self.readers)
            notes.append(f"No column holds evidence: only {used} matched a node.")
        return notes

    @cached_property
    def _evidence_readers(self) -> dict[int, Reader]:
        apart = self._known_readers | self._hidden_readers
        return {column: reader for column, reader in self.readers.items() if column not in apart}

    @cached_property
    def _hidden_readers(self) -> dict[int, Reader]:
        return {column: reader for column, reader in self.readers.items() if reader.name in self.query.hidden}

    @cached_property
    def _known_readers(self) -> dict[int, Reader]:
        return {column: reader for column, reader in self.readers.items() if reader.name in self.query.hypothesis}


def hideable(query: Query, table: Table) -> dict[str, int]:
    """The nodes whose columns can be treated as not yet measured, with those columns."""
    barred = {*query.hypothesis, *query.network.choices}
    return {name: column for name, column in matched(query.network, table).items() if name not in barred}


def hiding(query: Query, table: Table, names: str | Iterable[str] | None) -> Query:
    """The query, with these columns not yet measured. Each goes by its heading, or by its node's name or label."""
    if names is None:
        return query
    network, columns = query.network, hideable(query, table)
    nodes, headings = node_names(network), {table.headings[i]: name for name, i in matched(network, table).items()}
    hidden = set()
    for typed in map(str, [names] if isinstance(names, str) or not isinstance(names, Iterable) else names):
        heading = Names(table.headings).find(typed)
        if (name := nodes.find(typed) if heading is None else headings.get(heading)) in columns:
            hidden.add(name)
        elif name in query.hypothesis:
            raise MapindError(network.mention(name), " is a hypothesis node, so it cannot be hidden as a test.")
        elif name in network.choices:
            raise MapindError(network.mention(name), " is a choice: it is set, so it cannot be hidden as a test.")
        elif heading is not None:
            raise MapindError(f"The column {heading!r} is no node's, so it is not used and cannot be hidden.")
        else:
            options = [table.headings[column] for column in columns.values()]
            hint = did_you_mean(typed, options) or (f" These can be: {listed(options)}." if options else "")
            raise MapindError(f"The table has no column {typed!r} to hide.{hint}")
    return with_hidden(query, hidden)


def with_hidden(query: Query, nodes: Collection[str]) -> Query:
    """Hidden tests become candidates, so that no row is called stable while one of them could change its answer."""
    tests = tuple(name for name in query.network.nodes if name in nodes)
    return replace(query, hidden=tests, observable=tuple(dict.fromkeys(query.observable + tests)))


def matching(query: Query, table: Table, validation: Validation) -> Work[Sheet]:
    """Match the columns to the nodes, and look through the numeric ones for their decimal mark."""
    readers = {
        column: Reader(query.network, name, missing=table.codes(column), heading=table.headings[column])
        for name, column in matched(query.network, table).items()
    }
    shown = {column: Marks() for column, reader in readers.items() if reader.numeric}
    rows, done = table.rows(), 0
    while shown and (part := list(islice(rows, CELLS_A_STEP // table.width + 1))):
        shown = {column: marks | marks_in(cells[column] for _, cells in part) for column, marks in shown.items()}
        done += len(part)
        yield Pause(done / table.count)
    for column, marks in zip(shown, table.settled(list(shown.values())), strict=True):
        readers[column] = Reader(
            query.network, readers[column].name, marks, table.codes(column), table.headings[column]
        )
    yield Sheet(query, table, readers, validation)


def _read(readers: dict[int, Reader], cells: Sequence[str]) -> dict[str, Finding]:
    """Every mistyped cell is named, so that one round of mending is enough."""
    findings, faults = {}, list[str]()
    for column, reader in readers.items():
        try:
            if (finding := reader.cell(cells[column])) is not None:
                findings[reader.name] = finding
        except MapindError as error:
            faults += [" ", *error.args]
    if faults:
        raise MapindError(*faults[1:])
    return findings


def _score(assignment: Sequence[Any], answer: Answer, known: Sequence[Any]) -> float:
    """Several continuous nodes are measured in the standard deviations of `answer`."""
    if answer.chances:
        return float(is_right(assignment, allowed_by(known)))
    spreads = answer.sureness if len(known) > 1 else (1,)
    triples = zip(known, assignment, spreads, strict=False)
    return math.hypot(*((right - value) / (spread or 1) for right, value, spread in triples if right is not None))
