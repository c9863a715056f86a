"""Judging a learned network. Any table may hold its training rows, until the user says that the cases are new."""

from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from mapind_core.base.errors import MapindError
from mapind_core.base.work import Pause, Work, inside
from mapind_core.data.judging.judgement import Basis
from mapind_core.data.learning.folds import Fold, folding
from mapind_core.data.tables.cells import Reader
from mapind_core.data.tables.matching import matched
from mapind_core.data.tables.table import Table
from mapind_core.network.origin import recalled
from mapind_core.question import Question


class Validation(NamedTuple):
    """What the network may have seen of the table, and the folds of a cross-validation if there is one."""

    basis: Basis = Basis()
    folds: tuple[Fold, ...] = ()  # Between them they hold each row that has a known answer, and no other.

    def fold_of(self, row: int) -> int:
        """Return the fold that holds the row of this number, or the number of folds if the network itself answers."""
        return next((place for place, fold in enumerate(self.folds) if row in fold.rows), len(self.folds))

    def fold_number(self, row: int) -> int | None:
        """Return the row's fold as a reader counts it, or None if it is in none."""
        return place + 1 if (place := self.fold_of(row)) < len(self.folds) else None


def validating(question: Question, table: Table, cross_validate: bool, new_cases: bool = False) -> Work[Validation]:
    """Learn the folds, if they are wanted and can be had."""
    network, origin = question.network, recalled(question.network).origin
    if origin is None or not (judged := (yield from inside(_with_known_answers(question, table)))):
        yield Validation()
        return
    basis = Basis("new" if new_cases else "unknown", origin.table, origin.rows, origin.earlier)
    if new_cases or not cross_validate:
        yield Validation(basis)
        return
    try:
        found = yield from inside(folding(network, table, fixed={*question.hypothesis, *question.given}))
    except MapindError as error:
        yield Validation(basis._replace(obstacle=error.labelled))
        return
    folds = [replace(fold, rows=fold.rows & judged) for fold in found.folds]
    unread = judged.difference(*(fold.rows for fold in folds))  # Learning passed over these, so any fold may have them.
    folds[0] = replace(folds[0], rows=folds[0].rows | unread)
    binned = (name for name in network.sizes if network.discrete(name).edges)
    basis = basis._replace(
        folds=len(folds),
        arcs=origin.search is not None,
        identifier=found.identifier,
        dealt=found.dealt,
        cut_again=bool(found.cut_again),
        cuts_kept=tuple(network.title(name) for name in binned if origin.search and name not in found.cut_again),
    )
    yield Validation(basis, tuple(folds))


def _with_known_answers(question: Question, table: Table) -> Work[frozenset[int]]:
    """Find the numbers of the rows that have anything for a hypothesis node."""
    is_filled = {
        column: cache(partial(_is_filled, Reader(question.network, name, missing=table.codes(column))))
        for name, column in matched(question.network, table).items()
        if name in question.hypothesis
    }
    found = []
    for batch, progress in table.batches() if is_filled else ():
        found += [row for row, cells in batch if any(test(cells[column]) for column, test in is_filled.items())]
        yield Pause(progress)
    yield frozenset(found)


def _is_filled(reader: Reader, text: str) -> bool:
    try:
        return reader.cell(text) is not None
    except MapindError:
        return True
