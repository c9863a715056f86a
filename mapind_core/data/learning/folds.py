"""Cross-validation: is this the table that a network came from, and what would it be without some of those rows?

    table = read_table(source, network, missing=...)
    relation = finish(relating(network, table))
    if relation in FOLDABLE:
        for fold in finish(folding(network, table)):
            ...  # Judge the rows whose numbers are in `fold.rows` by `fold.network`.

A network that `learn` or `fit` made has an `origin` (see `network.origin`), which is saved with it. It is not part of
`checksum`, so a cache of these results needs both in its key. `origin.fingerprint` has the `table`'s name and its
number of `rows`, and `origin.search` is None if only the numbers were fitted.

| relation | the network | so its figures on this table |
| --- | --- | --- |
| "unlearned" | has no origin | need no remark |
| "repeatable" | came from just these rows, and is unedited | can be cross-validated |
| "partly repeatable" | is likewise, but its arcs or first numbers had come from these rows before that last fit | can be cross-validated for that fit alone, and still flatter it |
| "edited" | came from these rows, and its nodes, arcs or numbers were then changed | are from the training rows. Fitting it again makes it foldable |
| "training" | seems to come from these rows, but a column or some cells differ, or other rows were fitted after them | are from the training rows |
| "other" | came from another table | are fair unless the two tables share rows, which cannot be told: say so |

Sorting the rows or the columns, saving the table in another form, and columns that were not learned from make no
difference. Nor do labels and positions. Give the table with all its columns, including any that are to be hidden.
"""  # noqa: E501

from dataclasses import dataclass
from typing import Literal

import numpy as np

from mapind_core.base.arguments import whole
from mapind_core.base.errors import MapindError
from mapind_core.base.limits import FOLDS
from mapind_core.base.work import Work, inside
from mapind_core.data.learning.dataset import Dataset
from mapind_core.data.learning.fingerprints import is_alike, is_same
from mapind_core.data.learning.learn import learning
from mapind_core.data.learning.understanding import understanding
from mapind_core.data.tables.pacing import portion
from mapind_core.data.tables.table import Table
from mapind_core.network.model import Network
from mapind_core.network.origin import Reading

Relation = Literal["unlearned", "repeatable", "partly repeatable", "edited", "training", "other"]
FOLDABLE: tuple[Relation, ...] = ("repeatable", "partly repeatable")

_READING = 0.1  # of the progress


@dataclass(frozen=True)
class Fold:
    rows: frozenset[int]  # held out, by their numbers in `Table.rows`
    network: Network  # learned without them. It has the same nodes, states and labels


def relating(network: Network, table: Table) -> Work[Relation]:
    """What the table is to the network. One that was not learned needs no look at the table."""
    if network.origin is None:
        yield "unlearned"
        return
    try:
        data = yield from inside(understanding(table, network))
    except MapindError:  # Learning refuses this table, so it has not been learned from as it stands.
        yield "other"
    else:
        yield _relation(network, data)


def folding(network: Network, table: Table, folds: int = FOLDS, seed: int = 0) -> Work[list[Fold]]:
    """Each row of the table is in just one fold, and a table of few rows has fewer folds.

    The folds depend on the seed and on what the rows hold, but not on their order. It is an error if the relation is
    not `FOLDABLE`, or if too few rows are left to learn from.
    """
    folds, seed = whole("folds", folds, 2), whole("seed", seed, 0)
    data = yield from portion(understanding(table, network, Reading(lenient=True)), 0, _READING)
    if (origin := network.origin) is None or _relation(network, data) not in FOLDABLE:
        raise MapindError("Only a network that is as it was learned can be cross-validated, and only on that table.")
    if (folds := min(folds, data.rows)) < 2:
        raise MapindError("Cross-validation takes at least two rows.")
    nodes = [column.node for column in origin.fingerprint.columns]
    in_order = np.lexsort([data.values[name] for name in nodes])
    fold_of = np.empty(data.rows, int)
    fold_of[np.random.default_rng(seed).permutation(in_order)] = np.arange(data.rows) % folds
    held_out = [set(data.numbers[fold_of == fold].tolist()) for fold in range(folds)]
    held_out[0] |= {number for number, _ in table.rows()}.difference(*held_out)  # No network has seen an empty row.
    found = []
    for fold, rows in enumerate(held_out):
        rest = data.part(fold_of != fold, nodes, origin.start or network)
        start, end = (_READING + (1 - _READING) * done / folds for done in (fold, fold + 1))
        try:
            learned = yield from portion(learning(rest, origin.search, origin.smoothing), start, end)
        except MapindError as error:
            raise MapindError("Too little is left to learn from once some rows are held out. ", *error.args) from None
        assert learned.network is not None
        found.append(Fold(frozenset(rows), learned.network))
    yield found


def _relation(network: Network, data: Dataset) -> Relation:
    if (origin := network.origin) is None:
        return "unlearned"
    seen_before = any(is_alike(data, earlier) for earlier in origin.earlier)
    same = is_same(data, origin.fingerprint)
    if not (same or is_alike(data, origin.fingerprint)):
        return "training" if seen_before else "other"
    if origin.checksum != network.checksum:
        return "edited"
    if not same:
        return "training"
    return "partly repeatable" if seen_before else "repeatable"
