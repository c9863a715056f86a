"""A table read against a network: which column is whose, and which network answers each row."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

from mapind_core.base.errors import MapindError, did_you_mean, listed
from mapind_core.base.numerals import Marks, marks_in
from mapind_core.base.work import Pause, Work
from mapind_core.data.cases.answers import Answer, Asked, Case
from mapind_core.data.cases.table_run import TableRun
from mapind_core.data.cases.validation import Validation
from mapind_core.data.judging.record import allowed_by, is_right
from mapind_core.data.tables.cells import Reader
from mapind_core.data.tables.matching import matched, unmatched
from mapind_core.data.tables.pacing import CELLS_A_STEP
from mapind_core.data.tables.table import Table
from mapind_core.network.findings import Finding
from mapind_core.network.names import Names, node_names
from mapind_core.question import Question


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table whose columns are matched to the nodes, ready to be run."""

    run: TableRun
    table: Table
    readers: dict[int, Reader]  # by column
    validation: Validation

    @property
    def question(self) -> Question:
        """What is asked of every row."""
        return self.run.question

    @cached_property
    def runs(self) -> tuple[TableRun, ...]:
        """The run, or in cross-validation the same run on each fold's network."""
        questions = [replace(self.question, network=fold.network) for fold in self.validation.folds]
        return tuple(replace(self.run, question=question) for question in questions) or (self.run,)

    def run_of(self, row: int) -> TableRun:
        """Return the run that answers the row of this number."""
        return self.runs[self.validation.fold_of(row)]

    def asked(self, row: int, cells: Sequence[str]) -> Asked:
        """Return all that a row's answer depends on."""
        results = {}
        with suppress(MapindError):  # A mistyped result does not stop the answer without it, and `case` reports it.
            results = self.results(cells)
        return Asked(self.validation.fold_of(row), self.evidence(cells), results)

    def evidence(self, cells: Sequence[str]) -> dict[str, Finding]:
        """Read a row's findings. Its known answer and its hidden results are never among them."""
        self.table.check_row(cells)
        return _read(self._evidence_readers, cells)

    def results(self, cells: Sequence[str]) -> dict[str, Finding]:
        """Read what a row has for the hidden tests."""
        return _read(self._hidden_readers, cells)

    def case(self, row: int, cells: Sequence[str], answer: Answer) -> Case:
        """Score a row's answer. A mistyped cell that is no evidence is named too, even in a row with no answer."""
        try:
            self.results(cells)
        except MapindError as error:
            answer = answer.failing("A hidden result is mistyped. ", *error.args)
        try:
            found = _read(self.known_readers, cells)
        except MapindError as error:
            return Case(row, answer.failing("The known answer is mistyped. ", *error.args))
        if not found or not answer.assignment:
            return Case(row, answer)
        known = tuple(map(found.get, self.question.hypothesis))
        after = answer.need.assignment
        score_after = _score(after, answer, known) if after else None
        return Case(row, answer, known, _score(answer.assignment, answer, known), score_after)

    @cached_property
    def cautions(self) -> list[str]:
        """What of the table is not used, or is used although the user may not expect it."""
        cautions = list(self.table.notes)
        if row := self.table.first_empty:
            cautions.append(f"Empty rows, first row {row:,}, count as cases with no findings.")
        columns = {reader.name: column for column, reader in self.readers.items()}
        if others := unmatched(self.question.network, self.table, columns):
            cautions.append(f"These columns match no node, and are only copied: {others}.")
        return cautions

    @cached_property
    def _evidence_readers(self) -> dict[int, Reader]:
        apart = self.known_readers | self._hidden_readers
        return {column: reader for column, reader in self.readers.items() if column not in apart}

    @cached_property
    def _hidden_readers(self) -> dict[int, Reader]:
        return {column: reader for column, reader in self.readers.items() if reader.name in self.run.hidden}

    @cached_property
    def known_readers(self) -> dict[int, Reader]:
        """The readers of the columns that hold the known answer."""
        return {column: reader for column, reader in self.readers.items() if reader.name in self.question.hypothesis}


def hideable(question: Question, table: Table) -> dict[str, int]:
    """Return the nodes whose columns can be treated as not yet measured, with those columns."""
    barred = {*question.hypothesis, *question.network.choices}
    return {name: column for name, column in matched(question.network, table).items() if name not in barred}


def hiding(run: TableRun, table: Table, names: str | Iterable[str] | None) -> TableRun:
    """Treat these columns as not yet measured. Each goes by its heading, or by its node's name or label."""
    if names is None:
        return run
    network, columns = run.question.network, hideable(run.question, table)
    nodes, headings = node_names(network), {table.headings[i]: name for name, i in matched(network, table).items()}
    hidden = set()
    if isinstance(names, str) or not isinstance(names, Iterable):
        names = [names]
    for typed in map(str, names):
        heading = Names(table.headings).find(typed)
        name = nodes.find(typed) if heading is None else headings.get(heading)
        if name in columns:
            hidden.add(name)
        elif name in run.question.hypothesis:
            raise MapindError(network.mention(name), " is a hypothesis node, so it cannot be hidden as a test.")
        elif name in network.choices:
            raise MapindError(network.mention(name), " is a choice: it is set, so it cannot be hidden as a test.")
        elif heading is not None:
            raise MapindError(f"The column {heading!r} is no node's, so it is not used and cannot be hidden.")
        else:
            options = [table.headings[column] for column in columns.values()]
            hint = did_you_mean(typed, options) or (f" These can be: {listed(options)}." if options else "")
            raise MapindError(f"The table has no column {typed!r} to hide.{hint}")
    return run.with_hidden(hidden)


def matching(run: TableRun, table: Table, validation: Validation) -> Work[Sheet]:
    """Match the columns to the nodes, and look through the numeric ones for their decimal mark."""
    network = run.question.network
    readers = {
        column: Reader(network, name, missing=table.codes(column), heading=table.headings[column])
        for name, column in matched(network, table).items()
    }
    shown = {column: Marks() for column, reader in readers.items() if reader.numeric}
    rows, done = table.rows(), 0
    while shown and (part := list(islice(rows, CELLS_A_STEP // table.width + 1))):
        shown = {column: marks | marks_in(cells[column] for _, cells in part) for column, marks in shown.items()}
        done += len(part)
        yield Pause(done / table.count)
    for column, marks in zip(shown, table.settled(list(shown.values())), strict=True):
        readers[column] = Reader(network, readers[column].name, marks, table.codes(column), table.headings[column])
    yield Sheet(run, table, readers, validation)


def _read(readers: dict[int, Reader], cells: Sequence[str]) -> dict[str, Finding]:
    """Read the cells as findings. Every mistyped cell is named, so that one round of mending is enough."""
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
    """Return 1 or 0 for states, and the distance for values, with several in the standard deviations of `answer`."""
    if answer.chances:
        return float(is_right(assignment, allowed_by(known)))
    spreads = answer.spreads if len(known) > 1 else (1,)
    triples = zip(known, assignment, spreads, strict=True)
    return math.hypot(*((right - value) / (spread or 1) for right, value, spread in triples if right is not None))
