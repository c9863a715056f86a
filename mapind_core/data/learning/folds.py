"""Cross-validation: the procedure that made a network, repeated on a table without some of its rows.

Nothing here can tell whether the network came from this table, so what is tested is the procedure and not the network.
Each fold's network has the same nodes and labels. It has the same states too, except where cut points are made again.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

import numpy as np

from mapind_core.base.errors import MapindError
from mapind_core.base.limits import FOLDS
from mapind_core.base.work import Work, inside
from mapind_core.data.learning.dataset import Dataset
from mapind_core.data.learning.identifiers import identifier
from mapind_core.data.learning.learn import learning, placeholder
from mapind_core.data.learning.understanding import understanding
from mapind_core.data.tables.pacing import portion
from mapind_core.data.tables.table import Table, is_neticas_count
from mapind_core.inference.factors import Indices
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array
from mapind_core.network.origin import Kind, Origin

_READING = 0.1  # of the progress
_LIKE_SIZE = 1.25  # The folds answer in the network's place, so their table must be within this ratio of its own.


@dataclass(frozen=True)
class Fold:
    """The rows that one network answers, which was learned without them."""

    rows: frozenset[int]  # by their numbers in `Table.rows`
    network: Network
    left: dict[int, float] | None = None  # if counts were dealt, the cases of each row that it was learned from


@dataclass(frozen=True)
class CrossValidation:
    """Each row that has any value is in just one fold."""

    folds: tuple[Fold, ...]
    identifier: str  # the heading of the column whose equal cells share a fold, if there is one
    dealt: bool  # whether the cases that one row stands for were dealt among the folds
    cut_again: tuple[str, ...]  # the nodes whose cut points were made inside each fold


def folding(network: Network, table: Table, fixed: Collection[str] = (), count: int = FOLDS) -> Work[CrossValidation]:
    """Learn the folds' networks, or refuse with the reason why that cannot be done.

    The `fixed` nodes keep their cut points, as those must whose states a question names. A table of few rows has fewer
    folds. They depend on what the rows hold, but not on their order.
    """
    origin = repeatable(network)
    reading = replace(origin.reading, kinds=(), cuts=(), weights=table.weights, lenient=True)
    data = yield from portion(understanding(table, network, reading), 0, _READING)
    if absent := [name for name in origin.nodes if name not in data.used or not data.filled((name,)).any()]:
        raise MapindError("The table has no values for ", network.mention(*absent), ".")
    if not 1 / _LIKE_SIZE <= data.rows / origin.rows <= _LIKE_SIZE:
        raise MapindError(
            f"Networks that are learned from these {data.rows:,} rows could not stand in for it. "
            "To cross-validate on this table, learn from it first."
        )
    heading, groups = yield from inside(identifier(data))
    if groups is None:  # Each row is a group of its own, numbered by its values.
        groups = np.argsort(np.lexsort([data.values[name] for name in origin.nodes]))
    if (count := min(count, int(groups.max()) + 1)) < 2:
        raise MapindError("Cross-validation takes at least two rows.")
    random = np.random.default_rng(0)
    if dealt := not heading and _is_tally(data, origin.nodes):
        groups = _by_findings(data, origin.nodes, fixed)
    fold_of = random.permutation(groups.max() + 1)[groups] % count
    cut_again = tuple(name for name in origin.binned if name not in fixed)
    search = origin.search and replace(origin.search, bootstrap=0)
    folds = []
    for fold, left in enumerate(_training_weights(data, fold_of, count, random if dealt else None)):
        start, end = (_READING + (1 - _READING) * done / count for done in (fold, fold + 1))
        rest = data if data.weights is None else replace(data, weights=left)
        rest = rest.part(left > 0, origin.nodes, origin.start or network)
        try:
            if cut_again:
                rest = yield from portion(_cut_again(rest, cut_again), start, start)
            learned = yield from portion(learning(rest, search, origin.smoothing), start, end)
        except MapindError as error:
            raise MapindError("Too little is left to learn from once some rows are held out. ", *error.args) from None
        assert learned.network is not None
        by_row = dict(zip(data.numbers.tolist(), left.tolist(), strict=True)) if dealt else None
        folds.append(Fold(frozenset(data.numbers[fold_of == fold].tolist()), learned.network, by_row))
    yield CrossValidation(tuple(folds), heading, dealt, cut_again)


def repeatable(network: Network) -> Origin:
    """Return how the network was made, if doing that again would give this very network."""
    if network.origin is None or not network.origin.checksum:
        raise MapindError("The file that it was opened from does not hold the options that it was learned with.")
    if network.origin.checksum != network.checksum:
        raise MapindError("It has been edited since, and learning again would not repeat the edits.")
    return network.origin


def _is_tally(data: Dataset, nodes: Collection[str]) -> bool:
    """Tell whether the weights count separate cases. If equal rows stand apart, each is rather one weighted case."""
    if data.weights is None or (data.weights % 1).any():
        return False
    rows = np.nan_to_num([data.values[name] for name in nodes], nan=np.inf).T
    return is_neticas_count(data.table.counts or "") or len(np.unique(rows, axis=0)) == data.rows


def _by_findings(data: Dataset, nodes: Collection[str], answers: Collection[str]) -> Indices:
    """Number the rows so that those which differ only in `answers` share a number. Rows that repeat are kept apart.

    Such rows must get the same probability. The noise between two folds would else rank all their cases at once.
    """
    import pandas as pd

    rows = pd.DataFrame({name: data.values[name] for name in nodes})
    repeat = rows.groupby(list(nodes), dropna=False).cumcount()
    findings = [rows[name] for name in nodes if name not in answers]
    return np.asarray(rows.groupby([repeat, *findings], dropna=False).ngroup())


def _training_weights(
    data: Dataset, fold_of: Indices, count: int, dealer: np.random.Generator | None
) -> Iterator[Array]:
    """Yield, for each fold, how many of each row's cases are left to learn from.

    In a table of counts, holding out a whole row would hide every case of its kind. So with a `dealer`, only the row's
    first case goes to the row's own fold, and the others go to folds at random. The row's answer is that first case's.
    """
    if dealer is None:
        for fold in range(count):
            yield np.where(fold_of == fold, 0, data.cases)
    else:
        others = dealer.multinomial(np.maximum(data.cases - 1, 0).astype(np.int64), np.full(count, 1 / count))
        for fold in range(count):
            yield data.cases - others[:, fold] - (fold_of == fold)


def _cut_again(data: Dataset, nodes: Collection[str]) -> Work[Dataset]:
    """Read these nodes' columns again from the dataset's rows alone, so that no other row moves a cut point."""
    assert data.network is not None
    headings = {data.used[name].heading: name for name in nodes}
    kinds: dict[str, Kind] = {heading: "bins" if heading in headings else "left out" for heading in data.table.columns}
    reading = replace(data.reading, kinds=tuple(kinds.items()))
    fresh = yield from inside(understanding(data.table.with_rows(set(data.numbers.tolist())), None, reading))
    columns = dict(data.used)
    for column in fresh.used.values():
        if column.cuts:  # A column that holds the names of the bins, or only one number, has nothing to cut.
            name = headings[column.heading]
            columns[name] = replace(column, node=name)
    recut = replace(data, columns=tuple(columns.values()))
    yield replace(recut, network=data.network.replaced(placeholder(recut, name) for name in data.network.nodes))
