"""Judging a network fairly on the table that it was learned from."""

from typing import NamedTuple

from mapind_core.base.errors import MapindError
from mapind_core.base.work import Work, inside
from mapind_core.data.judging.judgement import Basis
from mapind_core.data.learning.folds import FOLDABLE, Fold, folding, relating
from mapind_core.data.tables.matching import matched
from mapind_core.data.tables.table import Table
from mapind_core.question import Question


class Validation(NamedTuple):
    """What the network has seen of the table, and the folds of a cross-validation if there is one."""

    basis: Basis = Basis()
    folds: tuple[Fold, ...] = ()

    def fold_of(self, row: int) -> int:
        """Return the fold that holds the row of this number. Without folds it is 0."""
        return next((place for place, fold in enumerate(self.folds) if row in fold.rows), 0)


def validating(question: Question, table: Table, cross_validate: bool) -> Work[Validation]:
    """Find what the table is to the network, and learn the folds if they are wanted and can be had."""
    network = question.network
    if matched(network, table).keys().isdisjoint(question.hypothesis):  # Without known answers, nothing is judged.
        yield Validation()
        return
    relation = yield from inside(relating(network, table))
    basis = Basis(relation, network.origin.fingerprint.table if network.origin else "")
    if not (cross_validate and relation in FOLDABLE):
        yield Validation(basis)
        return
    try:
        folds = yield from inside(folding(network, table))
    except MapindError as error:
        yield Validation(basis._replace(obstacle=error.labelled))
    else:
        yield Validation(basis._replace(folds=len(folds)), tuple(folds))
