"""Running a table of cases: an explanation, and its stability, for each row."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING, Any

from markupsafe import escape

from mapind_core.base import marks
from mapind_core.base.arguments import whole
from mapind_core.base.criterion import EUCLIDEAN, Criterion
from mapind_core.base.disk import FilePath
from mapind_core.base.errors import MapindError
from mapind_core.base.work import Pause, Watch, Work, finish, inside, watched
from mapind_core.data.cases.answers import Case, Query
from mapind_core.data.cases.running import Done, running
from mapind_core.data.cases.sheet import Sheet, hiding, matching
from mapind_core.data.cases.tally import Tally
from mapind_core.data.cases.validation import Validation, validating
from mapind_core.data.judging.judgement import Judgement
from mapind_core.data.tables.matching import Columns, read_table
from mapind_core.data.tables.missing import Missing
from mapind_core.data.tables.table import Table
from mapind_core.data.tables.table_output import save_rows
from mapind_core.explanation.explain import Explanation, explain
from mapind_core.network.findings import Finding
from mapind_core.network.model import Network, checked_network
from mapind_core.network.stakes import Weights, checked_stakes
from mapind_core.present.cases import judgements, tallies
from mapind_core.question import Names
from mapind_core.stability.survey import Survey

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Cases:
    """The results of a table's rows, in their order: all of them, or those reached so far."""

    sheet: Sheet
    results: list[Case]
    tally: Tally

    def __len__(self) -> int:
        return len(self.results)

    @property
    def progress(self) -> float:
        return len(self) / self.sheet.table.count

    @property
    def judgement(self) -> Judgement | None:
        """How well the answers agree with the known ones. None if no answered row has one."""
        return self.tally.judgement

    def rows(self) -> Iterator[Sequence[object]]:
        """The output, its header first."""
        yield self.sheet.layout.columns
        for case, (_, cells) in zip(self.results, self.sheet.table.rows(), strict=False):
            yield self.sheet.layout.row(cells, case)

    def to_frame(self, most: int | None = None) -> "pd.DataFrame":
        import pandas as pd

        rows = self.rows()
        columns = next(rows)
        return pd.DataFrame(islice(rows, most), columns=columns)

    def save(self, path: FilePath) -> None:
        """As CSV, or as xlsx if the name ends so."""
        with watched("Writing the results"):
            save_rows(path, self.rows())

    def cells(self, index: int) -> list[str]:
        """The row of one case, counted from 0, as the table has it."""
        if whole("index", index, -len(self)) >= len(self):
            raise MapindError(f"There is no case {index}. They are counted from 0 to {len(self) - 1:,}.")
        return next(islice(self.sheet.table.rows(), index % len(self), None))[1]

    def evidence(self, index: int) -> dict[str, Finding]:
        return self.sheet.evidence(self.cells(index))

    def explanation(self, index: int) -> Explanation:
        """By the network that answered the row, which in cross-validation is one that was learned without it."""
        findings = self.evidence(index)
        return self.sheet.query_of(self.results[index].row).explain(findings)

    def groups(self) -> list[list[int]]:
        """The cases that have a strength, the weakest first, with those of the same result together."""
        alike: dict[tuple[object, ...], list[int]] = {}
        for i, answer in enumerate(case.answer for case in self.results):
            if (strength := answer.strength_so_far) is not None:
                sureness = [f"{figure:.9g}" for figure in answer.sureness]
                key = not answer.weakest, round(strength, 9), *sureness, answer.weakest, answer.assignment
                alike.setdefault(key, []).append(i)
        return [alike[key] for key in sorted(alike, key=lambda key: key[:2])]

    def singles(self, indices: Sequence[int]) -> Work[dict[int, tuple[Explanation, Survey]]]:
        """What each candidate can do alone, in each of these cases."""
        found = {}
        for i, (row, cells) in enumerate(islice(self.sheet.table.rows(), max(indices, default=-1) + 1)):
            if i in indices:
                query = self.sheet.query_of(row)
                explanation = query.explain(self.sheet.evidence(cells))
                found[i] = explanation, (yield from inside(query.surveying(explanation, query.observable, 1)))
            yield Pause(len(found) / len(indices))
        yield {i: found[i] for i in indices}

    def __repr__(self) -> str:
        headline = judgements.headline(self.judgement) if self.judgement else tallies.headline(self.tally)
        return f"<Cases: {marks.quoted(headline)}>"

    def _repr_html_(self) -> str:
        lines = "".join(f"<p>{escape(line)}</p>" for line in [*self.tally.lines(), *self.sheet.notes])
        return f"{lines}{self.to_frame(20).to_html(na_rep='')}<p>{len(self):,} rows</p>"


def run_cases(
    network: Network,
    table: Any,
    hypothesis: Names,
    candidates: Names | None = None,
    max_size: int | None = None,
    distance: str = EUCLIDEAN,
    epsilon: float | None = None,
    jobs: int | None = None,
    progress: bool = False,
    standardise: bool = False,
    columns: Columns | None = None,
    stakes: Weights | None = None,
    hidden: Names | None = None,
    missing: Missing = (),
    cross_validate: bool = True,
) -> Cases:
    """Explain and survey each row of a file or a pandas frame.

    A `max_size` of 1 or 2 tries only sets that small. `hidden` are columns to treat as not yet measured. `missing`
    has the codes for a gap, for every column or by heading. If the network was learned from this table, each row is
    answered by one learned without it, unless `cross_validate` is off.
    """
    criterion = Criterion.of(distance, epsilon, standardise=standardise)
    query = checked_query(network, hypothesis, candidates, max_size, criterion, stakes)
    read = read_table(table, network, columns=columns, missing=missing)
    sheet = prepared(query, read, hidden, cross_validate)
    for caution in sheet.cautions:
        warnings.warn(caution, stacklevel=2)
    cases = Cases(sheet, [], Tally(sheet))
    label = "Running the cases"
    with nullcontext(Watch(label)) if progress else watched(label) as watch:  # A bar needs no line beside it.
        for _, case in tallied(sheet, cases.tally, jobs, progress):
            cases.results.append(case)
            watch.progress = cases.progress
    return cases


def checked_query(
    network: Network,
    hypothesis: Names,
    candidates: Names | None,
    max_size: int | None,
    criterion: Criterion,
    stakes: Weights | None,
) -> Query:
    """A fault that every row would have is refused once, here."""
    nodes = checked_network(network).known(hypothesis)
    if len({network.is_discrete(name) for name in nodes}) != 1:
        explain(network, {}, nodes)  # This says why an empty or a mixed hypothesis is refused.
    if max_size not in (None, 1, 2):
        raise MapindError(f"max_size must be 1 (single nodes), 2 (pairs too) or left out, not {max_size!r}.")
    observable = network.nodes if candidates is None else network.known(candidates)
    observable = tuple(name for name in observable if name not in nodes)
    return Query(
        network, nodes, observable, max_size and int(max_size), criterion, checked_stakes(network, nodes, stakes)
    )


def prepared(query: Query, table: Table, hidden: Names | None, cross_validate: bool) -> Sheet:
    """All that comes before the first row, for a script or the command."""
    query, validation = hiding(query, table, hidden), Validation()
    if query.network.origin:
        validation = finish(validating(query, table, cross_validate), label="Cross-validating")
    return finish(matching(query, table, validation), label="Reading the columns")


def tallied(sheet: Sheet, tally: Tally, jobs: int | None, progress: bool) -> Iterator[Done]:
    """Each row with its result, counted into `tally`, under a progress bar on standard error if one is wanted."""
    from rich.console import Console
    from rich.progress import track

    rows: Iterable[Done] = (step for step in running(sheet, jobs) if not isinstance(step, Pause))
    if progress:
        rows = track(rows, "Cases", sheet.table.count, console=Console(stderr=True), transient=True)
    for cells, case in rows:
        tally.add(case)
        yield cells, case


def accumulating(query: Query, table: Table, validation: Validation) -> Work[Cases]:
    """The results so far, in this process. They grow in place."""
    sheet = yield from inside(matching(query, table, validation))
    cases = Cases(sheet, [], Tally(sheet))
    for step in running(sheet, jobs=1):
        if not isinstance(step, Pause):
            cases.results.append(step[1])
            cases.tally.add(step[1])
        yield cases
