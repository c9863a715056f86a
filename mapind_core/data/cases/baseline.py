"""Logistic regression on the folds of a cross-validation, as a yardstick for the network."""

import numpy as np

from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import MOST_REGRESSION_ENTRIES
from mapind_core.base.numerals import is_number, number
from mapind_core.base.work import Pause, Work
from mapind_core.data.cases.roles import Role
from mapind_core.data.cases.sheet import Sheet
from mapind_core.data.judging.judgement import Baseline, Judgement
from mapind_core.data.judging.metrics import Classified
from mapind_core.data.tables.pacing import portion
from mapind_core.network.findings import Finding, states_left
from mapind_core.network.nodes import Array

Term = tuple[int, str | None]  # a column of the table, with one of its states, or with None for its number

_READING = 0.5  # of the progress


def regressing(sheet: Sheet, judgement: Judgement) -> Work[Baseline]:
    """Answer each judged row by a regression on the judged rows of the other folds, or say why that cannot be done."""
    try:
        node = _predicted(sheet, judgement)
        rows = judgement.record.field("row")[judgement.record.has_known(node.name)].astype(int).tolist()
        terms = yield from portion(_reading(sheet, rows), 0, _READING)
        folds, chances = np.array([sheet.validation.fold_of(row) for row in rows]), np.empty((len(rows), 2))
        for place, fold in enumerate(sheet.validation.folds):
            held_out = folds == place
            left = np.array([fold.left.get(row, 0) for row in rows]) if fold.left else node.weights * ~held_out
            if held_out.any():
                chances[held_out] = _fitted_chances(terms, node, left)[held_out]
            yield Pause(_READING + (1 - _READING) * (place + 1) / len(sheet.validation.folds))
    except MapindError as error:
        yield Baseline(obstacle=error.labelled)
    else:
        yield Baseline(chances)


def _predicted(sheet: Sheet, judgement: Judgement) -> Classified:
    """Return the node that the regression is for."""
    if len(judgement.hypothesis) > 1 or not judgement.two_state_nodes:
        raise MapindError("It is for a hypothesis of one node with two states.")
    if not sheet.validation.folds:
        raise MapindError("The network is not cross-validated here, so there are no folds for the two to share.")
    return judgement.two_state_nodes[0]


def _reading(sheet: Sheet, rows: list[int]) -> Work[Array]:
    """Read what the network was told of these rows, as (row, term), with NaN for a gap."""
    readers = sheet.having[Role.SEEN] | sheet.having[Role.SET]
    places, terms = {row: place for place, row in enumerate(rows)}, dict[Term, Array]()
    gaps = {column: np.ones(len(rows), bool) for column in readers}
    for batch, progress in sheet.table.batches():
        for place, cells in ((places[row], cells) for row, cells in batch if row in places):
            for column, reader in readers.items():
                if (finding := reader.cell(cells[column])) is None:
                    continue
                # Where the network sees only a bin, a regression on the bin would be too easy to match.
                if reader.edges and is_number(cells[column]):
                    finding = number(cells[column], reader.marks)
                gaps[column][place] = False
                for state, value in _values(finding).items():
                    if (column, state) not in terms:
                        _check_size(len(rows), len(terms) + 1)
                        terms[column, state] = np.full(len(rows), np.nan if state is None else 0.0)
                    terms[column, state][place] = value
        yield Pause(progress)
    if not terms:
        raise MapindError("These rows have no findings.")
    yield np.column_stack([np.where(gaps[column], np.nan, values) for (column, _), values in terms.items()])


def _values(finding: Finding) -> dict[str | None, float]:
    """Return a number under None, or else each state's share of the finding."""
    if isinstance(finding, float | int):
        return {None: finding}
    likelihoods = finding if isinstance(finding, dict) else dict.fromkeys(states_left(finding), 1.0)
    return {state: likelihood / sum(likelihoods.values()) for state, likelihood in likelihoods.items()}


def _check_size(rows: int, terms: int) -> None:
    if rows * terms > MOST_REGRESSION_ENTRIES:
        raise TooLarge(f"Its limit is {MOST_REGRESSION_ENTRIES:,} for the rows times the numeric columns and states.")


def _fitted_chances(terms: Array, node: Classified, left: Array) -> Array:
    """Scale, fill the gaps and fit on the cases that are `left` of each row. Return the chances, as (row, state)."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    training = left > 0
    known, weights = node.known[training], left[training]
    terms = terms[:, ~np.isnan(terms[training]).all(axis=0)]
    if len(np.unique(known)) < 2 or not terms.size:
        raise MapindError("Too little is left to fit it to once some rows are held out.")
    # After scaling, zero is the weighted mean, which scikit-learn's own imputer cannot take.
    scaled = np.nan_to_num(StandardScaler().fit(terms[training], sample_weight=weights).transform(terms))
    model = LogisticRegression(max_iter=1000).fit(scaled[training], known, sample_weight=weights)
    return np.asarray(model.predict_proba(scaled))
