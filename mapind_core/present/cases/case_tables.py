"""A table of cases for a screen, with labels where the file has identifiers. Each frame is indexed by row number."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

import pandas as pd

from mapind_core.base.errors import MapindError
from mapind_core.base.numerals import is_number, rounded
from mapind_core.data.cases.answers import Case
from mapind_core.data.cases.results import Results
from mapind_core.data.cases.roles import Role
from mapind_core.data.tables.cells import Reader
from mapind_core.present import sentences
from mapind_core.present.cases import needs
from mapind_core.present.cases.output import Column, Output, error_text

MOST_ADDED = 60  # columns of results. Only the probabilities of very many states go past it.
LONGEST = 60  # characters of a cell that is quoted
MOST_DIGITS = 10  # A number that is written longer than this is rounded.
_MANY_DECIMALS = re.compile(r"-?\d*\.\d{7,}")
_REMARKS = {  # on the title of a column that holds no findings
    Role.KNOWN: ", known",
    Role.SET: ", set",
    Role.UNMADE: ", as done",
    Role.TOO_LATE: ", not used",
    Role.OVERRULED: ", not used",
}
_NEEDED = (needs.CHANGED, needs.HELD, needs.UNRECORDED, needs.OPEN)


class Shown(NamedTuple):
    frame: pd.DataFrame
    cases: list[int]  # the case on each line, counted from 0
    percents: list[str]  # the columns that hold chances, out of 100


def every_case(cases: Results, most: int) -> Shown:
    """Show the first rows: what may name the case, the answer beside the known one, the results and the findings."""
    sheet, output = cases.sheet, Output.of(cases.sheet)
    naming, known = _naming(cases), [*sheet.known_readers]
    results = [column for column in output.added if column.role in ("figure", "after")][:MOST_ADDED]
    others = [place for place in range(sheet.table.width) if place not in (*naming, *known)]
    order: list[int | Column] = [*naming, *output.having("answer"), *known, *output.having("score")]
    order += [*results, *output.having("error"), *others]
    return _shown(cases, range(min(most, len(cases))), order)


def who_needed(cases: Results, most: int) -> Shown:
    """Show the rows whose answer the hidden tests changed, and then those where they could have."""
    sheet, output = cases.sheet, Output.of(cases.sheet)
    kinds = {i: _kind(case) for i, case in enumerate(cases.results) if case.answer.need.could}
    needed = sorted((i for i in kinds if kinds[i] in _NEEDED), key=lambda i: _NEEDED.index(kinds[i]))
    before = [column._replace(title=f"{column.title} before") for column in output.having("answer")]
    tests, known = sheet.having[Role.HIDDEN], sheet.known_readers
    kind = Column("", "What the tests did", _kind)
    return _shown(cases, needed[:most], [*_naming(cases), kind, *before, *tests, *output.having("after"), *known])


def errors(cases: Results) -> dict[str, list[int]]:
    """Return each message, with the numbers of the rows that have it."""
    rows: dict[str, list[int]] = {}
    for case in cases.results:
        if case.answer.has_error:
            rows.setdefault(error_text(case, labelled=True), []).append(case.row)
    return rows


def about(cases: Results, index: int) -> tuple[str, str]:
    """Say which row a case is, and what the table has for it that is no evidence."""
    sheet, cells, case = cases.sheet, cases.cells(index), cases.results[index]

    def said(places: Iterable[int], remark: str = "") -> list[str]:
        """Quote each cell that holds anything, under its node's label or else its heading."""
        found = []
        for place in places:
            reader = sheet.readers.get(place)
            title = sheet.question.network.title(reader.name) if reader else sheet.table.columns[place]
            if cell := _labelled(reader, cells[place]).strip()[:LONGEST]:
                found.append(f"{title}: {cell}{remark}" if title else cell)
        return found

    name = "".join(f" ({each})" for each in said(_naming(cases)))
    unused = said(sheet.known_readers, " (the known answer)")
    unused += said(sheet.having[Role.HIDDEN], " (not yet measured)")
    unused += said(sheet.having[Role.UNMADE], " (what was done)")
    facts = [f"It also has {'; '.join(unused)}."] if unused else []
    if sheet.validation.folds:
        facts.append("Figures here are not cross-validated, so they can differ from the table's.")
    return f"Row {case.row:,} of {sheet.table.name}{name}", " ".join(facts)


def _kind(case: Case) -> str:
    return needs.kind(case.answer.need.could, case.answer.need.did)


def _naming(cases: Results) -> list[int]:
    """Return the first column that is no node's, if there is one."""
    return [place for place in range(cases.sheet.table.width) if place not in cases.sheet.readers][:1]


def _shown(cases: Results, indices: Sequence[int], order: Sequence[int | Column]) -> Shown:
    """Make the frame. `order` has input columns by their places, and added ones, which are left out if empty."""
    sheet, wanted = cases.sheet, set(indices)
    numbered = enumerate(islice(sheet.table.rows(), max(indices, default=-1) + 1))
    rows = {i: cells for i, (_, cells) in numbered if i in wanted}
    columns: list[tuple[str, Sequence[object], bool]] = []
    for each in order:
        if isinstance(each, int):
            texts = [rows[i][each] for i in indices]
            labels = {text: _labelled(sheet.readers.get(each), text) for text in set(texts)}
            columns.append((_title(cases, each), [labels[text] for text in texts], False))
            continue
        cells = [(each.labelled or each.cell)(cases.results[i]) for i in indices]
        if any(cell not in (None, "") for cell in cells):
            columns.append((each.title, list(map(_percent, cells)) if each.chance else cells, each.chance))
    repeats = Counter(title for title, _, _ in columns)
    by_title, percents = {}, []
    for number, (title, values, is_chance) in enumerate(columns, 1):
        unique = title if title and repeats[title] == 1 else f"{title} ({number})"
        by_title[unique] = values
        if is_chance:
            percents.append(unique)
    index = pd.Index([cases.results[i].row for i in indices], name="Row")
    return Shown(pd.DataFrame(by_title, index), list(indices), percents)


def _title(cases: Results, place: int) -> str:
    sheet = cases.sheet
    if (reader := sheet.readers.get(place)) is None:
        return sheet.table.columns[place]
    return sheet.question.network.title(reader.name) + _REMARKS.get(sheet.roles[place], "")


def _labelled(reader: Reader | None, text: str) -> str:
    """Return a state's label, and nothing for a gap. Any other cell stays, but for a long tail of decimals."""
    if reader is not None:
        with suppress(MapindError):
            if (found := reader.cell(text)) is None:
                return ""
            if not (reader.numeric and is_number(text)) or (isinstance(found, float) and len(text) > MOST_DIGITS):
                return sentences.finding(reader.network, reader.name, found)
    return rounded(float(text)) if _MANY_DECIMALS.fullmatch(text) else text


def _percent(probability: object) -> float | None:
    """Return a chance out of 100. Only a certainty may be rounded to 100."""
    if not isinstance(probability, float):
        return None
    return 100.0 if probability == 1 else min(100 * probability, 99.9)
