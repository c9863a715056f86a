"""Running a table of cases from a script."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from markupsafe import escape

from mapind_core.base import marks
from mapind_core.base.criterion import EUCLIDEAN, Criterion
from mapind_core.base.disk import FilePath
from mapind_core.base.errors import MapindError
from mapind_core.base.numerals import rounded
from mapind_core.base.work import watched
from mapind_core.data.cases.results import Results, add_baseline, prepared, tallied
from mapind_core.data.cases.table_run import TableRun
from mapind_core.data.cases.tally import Tally
from mapind_core.data.tables.matching import Columns, read_table
from mapind_core.data.tables.missing import Missing
from mapind_core.data.tables.table_output import save_rows
from mapind_core.explanation.explain import Explanation, answer
from mapind_core.network.findings import Findings
from mapind_core.network.goals import Goal
from mapind_core.network.model import Network, checked_network
from mapind_core.network.stakes import Weights
from mapind_core.present.answer import causes
from mapind_core.present.cases import judgements, needs, tallies
from mapind_core.present.cases.output import Output, file_rows
from mapind_core.question import Names, Question

if TYPE_CHECKING:
    import pandas as pd


class WordedTally(Tally):
    """A tally that can put itself into words."""

    def lines(self, hiding: str = "name its column in hidden=") -> list[str]:
        """Return the conclusions, a line each. `hiding` says how to treat a column as not yet measured."""
        lines = judgements.lines(self.judgement) if self.judgement else []
        lines += tallies.best_options(self)
        if self.needs.cases:
            lines += [needs.headline(self), *needs.details(self)]
        lines += [tallies.headline(self), *tallies.details(self, hiding), tallies.failures(self)]
        if self.question.causal_network is not self.question.network:
            lines.append(causes.of_cutting(self.question.network))
        return [marks.quoted(line) for line in lines if line]


@dataclass(frozen=True, eq=False, repr=False)
class Cases(Results):
    """The results of all of a table's rows, which can be shown and saved."""

    tally: WordedTally

    def rows(self) -> Iterator[Sequence[object]]:
        """Yield the table with its results, the header first."""
        return file_rows(self)

    def to_frame(self, most: int | None = None) -> "pd.DataFrame":
        """Return the table with its results, or only the first `most` rows."""
        import pandas as pd

        rows = self.rows()
        columns = next(rows)
        return pd.DataFrame(islice(rows, most), columns=columns)

    def save(self, path: FilePath) -> None:
        """Write the table with its results as CSV, or as xlsx if the name ends so."""
        with watched("Writing the results"):
            save_rows(path, self.rows())

    def explanation(self, index: int) -> Explanation:
        """Return one case's explanation or decision. In cross-validation, its network was learned without it."""
        return answer(replace(self.question(index), unobservable=frozenset()))

    def __repr__(self) -> str:
        headline = judgements.headline(self.judgement) if self.judgement else tallies.headline(self.tally)
        return f"<Cases: {marks.quoted(headline)}>"

    def _repr_html_(self) -> str:
        lines = "".join(f"<p>{escape(line)}</p>" for line in [*self.tally.lines(), *Output.of(self.sheet).notes()])
        return f"{lines}{self.to_frame(20).to_html(na_rep='', float_format=rounded)}<p>{len(self):,} rows</p>"


def run_cases(
    network: Network,
    table: Any,
    hypothesis: Names = (),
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
    choices: Names = (),
    goal: Goal | None = None,
    do: Findings | None = None,
    new_cases: bool = False,
    weights: str | None = None,
    positive: str | Mapping[str, str] | None = None,
) -> Cases:
    """Explain or decide each row of a file or a pandas frame, and survey that answer.

    With `choices` or a `goal`, which are as for `decide`, each row gets its best option. So it does in a diagram with
    utilities, if there is no `hypothesis`. `do` sets nodes in every row, and a column headed "do(node)" in its own.

    A `max_size` of 1 or 2 tries only sets that small. `hidden` are columns to treat as not yet measured. `missing`
    has the codes for a gap, for every column or by heading. With `progress`, standard error shows from the start how
    far the run has come, even where it is not a terminal. `weights` heads a column of counts.

    A learned network may have seen these rows. So if the table is about as large as its own, each row with a known
    answer is answered by a network learned again without it, unless `cross_validate` is off. `new_cases` says that it
    has seen none of them.

    `positive` is the state that sensitivity and the ROC curve are about, or maps hypothesis nodes to theirs.
    """
    question = Question(checked_network(network), criterion=Criterion.of(distance, epsilon, standardise=standardise))
    question = question.with_choices(choices).with_goal(goal).intervene(do)
    question = question.with_hypothesis(network.known(hypothesis)).with_stakes(stakes)
    if question.hypothesis and (question.choices or goal):
        raise MapindError("Give a hypothesis to explain each row, or choices and a goal to decide it, but not both.")
    question = question.with_deciding(not question.hypothesis and bool(question.choices or goal or network.utilities))
    if candidates is not None:
        question = question.with_observable(network.known(candidates))
    run = TableRun.of(question, max_size)
    read = read_table(table, network, columns=columns, missing=missing, weights=weights)
    sheet = prepared(run, read, hidden, cross_validate, new_cases)
    for caution in sheet.cautions:
        warnings.warn(caution, stacklevel=2)
    tally = WordedTally(sheet.run, sheet.validation.basis, positive)
    with watched("Running the cases", at_once=progress) as watch:
        results = [case for _, case in tallied(sheet, tally, jobs, watch)]
    add_baseline(sheet, tally)
    return Cases(sheet, results, tally)
