"""A table read against a network: which column is whose, and which network answers each row."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from mapind_core.base.errors import MapindError, did_you_mean, listed
from mapind_core.base.numerals import Marks, marks_in
from mapind_core.base.work import Pause, Work, inside
from mapind_core.data.cases.answers import Answer, Asked, Case
from mapind_core.data.cases.roles import Role, assign_roles, check_solvable
from mapind_core.data.cases.suspects import suspecting
from mapind_core.data.cases.table_run import TableRun
from mapind_core.data.cases.validation import Validation
from mapind_core.data.judging.record import allowed_by, is_right
from mapind_core.data.tables.cells import Reader, set_by
from mapind_core.data.tables.matching import matched, set_columns, unmatched
from mapind_core.data.tables.table import Table
from mapind_core.data.tables.weights import weighing
from mapind_core.network.findings import Finding
from mapind_core.network.model import Network
from mapind_core.network.names import Names, node_names
from mapind_core.question import Question

_LEFT_OUT = {
    Role.OVERRULED: "the question sets their nodes in every row",
    Role.UNMADE: "what was done is no finding, and need not have been best",
    Role.TOO_LATE: "what follows from a choice cannot be seen before it is made",
}


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table whose columns are matched to the nodes, ready to be run."""

    run: TableRun
    table: Table
    readers: dict[int, Reader]  # by column
    roles: dict[int, Role]  # by column
    subject: tuple[str, ...]  # the nodes that have a column of answers
    validation: Validation
    weights: dict[str, float]  # by the text in the column of counts
    suspects: dict[str, tuple[str, ...]]  # by heading, the texts that may be codes for a gap

    @property
    def question(self) -> Question:
        """What is asked of every row."""
        return self.run.question

    @cached_property
    def runs(self) -> tuple[TableRun, ...]:
        """The run on each fold's network, if there are folds, and last the run itself."""
        questions = [replace(self.question, network=fold.network) for fold in self.validation.folds]
        return *(replace(self.run, question=question) for question in questions), self.run

    @cached_property
    def _sheets(self) -> tuple["Sheet", ...]:
        """A sheet for each of the runs, since a fold with cut points of its own reads a number as another state."""

        def reader_for(network: Network, own: Reader) -> Reader:
            if not own.states or network.discrete(own.name).states == own.states:
                return own
            return Reader(network, own.name, own.marks, own.missing, own.heading)

        networks = (run.question.network for run in self.runs)
        by_run = ({i: reader_for(network, own) for i, own in self.readers.items()} for network in networks)
        return tuple(replace(self, readers=readers) for readers in by_run)

    def question_of(self, row: int, cells: Sequence[str]) -> Question:
        """Return what is asked of the row of this number."""
        asked = self.asked(row, cells)
        return asked.question(self.runs[asked.fold])

    def asked(self, row: int, cells: Sequence[str]) -> Asked:
        """Return all that a row's answer depends on."""
        fold, results = self.validation.fold_of(row), {}
        sheet = self._sheets[fold]
        with suppress(MapindError):  # A mistyped result does not stop the answer without it, and `case` reports it.
            results = sheet.results(cells)
        findings, settings = sheet.evidence(cells), _read(self.having[Role.SET], cells)
        if clashing := [name for name, state in settings.items() if findings.get(name, state) != state]:
            raise MapindError(self.question.network.mention(*clashing), " is set to one thing, and seen as another.")
        return Asked(fold, findings, settings, results)

    def evidence(self, cells: Sequence[str]) -> dict[str, Finding]:
        """Read a row's findings. Its known answer and its hidden results are never among them."""
        self.table.check_row(cells)
        return _read(self.having[Role.SEEN], cells)

    def results(self, cells: Sequence[str]) -> dict[str, Finding]:
        """Read what a row has for the hidden tests."""
        return _read(self.having[Role.HIDDEN], cells)

    def case(self, row: int, cells: Sequence[str], answer: Answer) -> Case:
        """Return a row's result, with its score and its weight."""
        column = self.table.weights_column
        weight = 1.0 if column is None else self.weights.get(cells[column], 0.0)
        return self._scored(row, cells, answer)._replace(weight=weight)

    def _scored(self, row: int, cells: Sequence[str], answer: Answer) -> Case:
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
        if counts := self.table.counts:
            cautions.append(f"Against known answers, each row counts as often as its column {counts!r} says.")
        if row := self.table.first_empty:
            cautions.append(f"Empty rows, first row {row:,}, count as cases with no findings.")
        if others := unmatched(self.question.network, self.table):
            cautions.append(f"These columns match no node, and are only copied: {others}.")
        for role, reason in _LEFT_OUT.items():
            if columns := listed(self.table.headings[column] for column in self.having[role]):
                cautions.append(f"These columns are not used, since {reason}: {columns}.")
        if self.doubt:
            cautions.append(f"{self.doubt} If they stand for a missing value, name them (the option 'missing').")
        return cautions

    @property
    def doubt(self) -> str:
        """That some cells may be codes for a missing value, or nothing."""
        found = "; ".join(f"{listed(texts, 5, quote=str)} in {heading!r}" for heading, texts in self.suspects.items())
        return f"These lie far outside what the network expects: {found}." if found else ""

    @cached_property
    def having(self) -> dict[Role, dict[int, Reader]]:
        """The readers of the columns that have each role."""
        return {role: {i: reader for i, reader in self.readers.items() if self.roles[i] is role} for role in Role}

    @property
    def known_readers(self) -> dict[int, Reader]:
        """The readers of the columns that hold the known answer."""
        return self.having[Role.KNOWN]


def hideable(question: Question, table: Table) -> dict[str, int]:
    """Return the nodes whose columns can be treated as not yet measured, with those columns."""
    nodes, roles, *_ = assign_roles(TableRun(question), table)
    barred = {*question.network.choices, *set_columns(question.network, table)}
    return {name: column for column, name in nodes.items() if roles[column] is Role.SEEN and name not in barred}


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
        elif name is not None and name in headings.values():
            raise MapindError(
                network.mention(name), " is set or chosen, or depends on a choice to come, so it is no test to hide."
            )
        elif heading is not None:
            raise MapindError(f"The column {heading!r} is no node's, so it is not used and cannot be hidden.")
        else:
            options = [table.headings[column] for column in columns.values()]
            hint = did_you_mean(typed, options) or (f" These can be: {listed(options)}." if options else "")
            raise MapindError(f"The table has no column {typed!r} to hide.{hint}")
    return run.with_hidden(hidden)


def matching(run: TableRun, table: Table, validation: Validation) -> Work[Sheet]:
    """Match the columns to the nodes, and look through the numeric ones for their decimal mark."""
    network, (nodes, roles, subject, agendas) = run.question.network, assign_roles(run, table)
    check_solvable(run.question, agendas)
    headings = [set_by(heading) if roles.get(i) is Role.SET else heading for i, heading in enumerate(table.headings)]
    readers = {i: Reader(network, name, missing=table.codes(i), heading=headings[i]) for i, name in nodes.items()}
    shown = {column: Marks() for column, reader in readers.items() if reader.numeric}
    for batch, progress in table.batches() if shown else ():
        shown = {column: marks | marks_in(cells[column] for _, cells in batch) for column, marks in shown.items()}
        yield Pause(progress)
    for column, marks in zip(shown, table.settled(list(shown.values())), strict=True):
        readers[column] = Reader(network, nodes[column], marks, table.codes(column), headings[column])
    weights = yield from inside(weighing(table))
    used = {column: reader for column, reader in readers.items() if roles[column] not in _LEFT_OUT}
    suspects = yield from inside(suspecting(network, table, used))
    yield Sheet(run, table, readers, roles, subject, validation, weights, suspects)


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
