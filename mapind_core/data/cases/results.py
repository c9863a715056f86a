"""Running a table of cases: an explanation or a decision, and its stability, for each row."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from mapind_core.base.arguments import whole
from mapind_core.base.errors import MapindError
from mapind_core.base.work import Pause, Watch, Work, finish, inside
from mapind_core.data.cases.answers import Case, surveying_row
from mapind_core.data.cases.baseline import regressing
from mapind_core.data.cases.running import Done, running
from mapind_core.data.cases.sheet import Sheet, hiding, matching
from mapind_core.data.cases.table_run import TableRun
from mapind_core.data.cases.tally import Tally
from mapind_core.data.cases.validation import Validation, validating
from mapind_core.data.judging.judgement import Judgement
from mapind_core.data.tables.table import Table
from mapind_core.explanation.explain import Explanation, answer
from mapind_core.network.findings import Finding
from mapind_core.question import Names, Question
from mapind_core.stability.survey import Survey


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    """The results of a table's rows, in their order: all of them, or those reached so far."""

    sheet: Sheet
    results: list[Case]
    tally: Tally

    def __len__(self) -> int:
        return len(self.results)

    @property
    def progress(self) -> float:
        """The share of the rows that have a result."""
        return len(self) / self.sheet.table.count

    @property
    def judgement(self) -> Judgement | None:
        """How well the answers agree with the known ones. None if no answered row has one."""
        return self.tally.judgement

    def cells(self, index: int) -> list[str]:
        """Return the row of one case, counted from 0, as the table has it."""
        if whole("index", index, -len(self)) >= len(self):
            raise MapindError(f"There is no case {index}. They are counted from 0 to {len(self) - 1:,}.")
        return next(islice(self.sheet.table.rows(), index % len(self), None))[1]

    def evidence(self, index: int) -> dict[str, Finding]:
        """Return the findings of one case, counted from 0."""
        return self.sheet.evidence(self.cells(index))

    def question(self, index: int) -> Question:
        """Return all that was asked of one case, counted from 0."""
        cells = self.cells(index)
        return self.sheet.question_of(self.results[index].row, cells)

    def groups(self) -> list[list[int]]:
        """Return the cases that have a strength, the weakest first, with those of the same result together."""
        alike: dict[tuple[object, ...], list[int]] = {}
        for i, found in enumerate(case.answer for case in self.results):
            if (strength := found.strength_so_far) is not None:
                figures = found.probability, found.margin, found.value, found.lead, *found.spreads, found.peak_share
                sureness = [f"{figure:.9g}" for figure in figures if figure is not None]
                key = not found.weakest, round(strength, 9), *sureness, found.weakest, found.assignment
                alike.setdefault(key, []).append(i)
        return [alike[key] for key in sorted(alike, key=lambda key: key[:2])]

    def singles(self, indices: Sequence[int]) -> Work[dict[int, tuple[Explanation, Survey]]]:
        """Find what each candidate can do alone, in each of these cases."""
        found = {}
        for i, (row, cells) in enumerate(islice(self.sheet.table.rows(), max(indices, default=-1) + 1)):
            if i in indices:
                explanation = answer(self.sheet.question_of(row, cells))
                survey = yield from inside(surveying_row(explanation, 1))
                found[i] = explanation, survey
            yield Pause(len(found) / len(indices))
        yield {i: found[i] for i in indices}


def prepared(run: TableRun, table: Table, hidden: Names | None, cross_validate: bool, new_cases: bool) -> Sheet:
    """Do all that comes before the first row, for a script or the command."""
    run = hiding(run, table, hidden)
    validation = finish(validating(run.question, table, cross_validate, new_cases), label="Cross-validating")
    return finish(matching(run, table, validation), label="Reading the columns")


def tallied(sheet: Sheet, tally: Tally, jobs: int | None, watch: Watch) -> Iterator[Done]:
    """Yield each row with its result, count it into `tally`, and tell `watch` how far the run has come."""
    for step in running(sheet, jobs):
        if not isinstance(step, Pause):
            cells, case = step
            tally.add(case)
            watch.progress = tally.groups.total() / sheet.table.count
            yield cells, case


def add_baseline(sheet: Sheet, tally: Tally) -> None:
    """Do what comes after the last row, for a script or the command."""
    if tally.judgement:
        tally.set_baseline(finish(regressing(sheet, tally.judgement), label="Fitting logistic regression"))


def accumulating(run: TableRun, table: Table, validation: Validation) -> Work[Results]:
    """Run the table in this process, and yield the results so far. They grow in place."""
    sheet = yield from inside(matching(run, table, validation))
    cases = Results(sheet, [], Tally(run, validation.basis))
    for step in running(sheet, jobs=1):
        if not isinstance(step, Pause):
            _, case = step
            cases.results.append(case)
            cases.tally.add(case)
        yield cases
