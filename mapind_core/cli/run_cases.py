"""`mapind cases`: a table in, and the same table out with its results."""

import signal
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from mapind_core.base.errors import MapindError
from mapind_core.base.typed_text import words
from mapind_core.cli import common
from mapind_core.data.cases.results import checked_query, prepared, tallied
from mapind_core.data.cases.running import check_jobs
from mapind_core.data.cases.tally import Tally
from mapind_core.data.tables.matching import read_table, with_missing
from mapind_core.data.tables.table import Table
from mapind_core.data.tables.table_output import save_rows
from mapind_core.present import sentences

EXAMPLES = """\b
Examples:
  mapind cases asia patients.csv -H lung --output results.csv
  mapind cases asia patients.csv -H lung -H tub -c xray -c bronc --output results.xlsx
  mapind cases asia patients.csv -H lung --hidden dysp --output results.csv
  mapind cases river readings.csv -H water --decimal comma --epsilon 1 --output results.csv
"""


def cases(
    network: common.NetworkFile,
    table: Annotated[Path, typer.Argument(metavar="CASES", help="A CSV or xlsx file with a column for each node.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .csv, .tsv or .xlsx file to write.")],
    hypothesis: common.Hypothesis = None,
    candidates: common.Candidates = None,
    stakes: common.Stake = None,
    hidden: Annotated[
        list[str] | None,
        typer.Option("--hidden", metavar="COLUMN", help="A test to treat as not yet measured. Repeat for more."),
    ] = None,
    max_size: Annotated[
        int | None, typer.Option(min=1, max=2, help="Try only single nodes (1), or only those and pairs (2).")
    ] = None,
    distance: common.Distance = None,
    epsilon: common.Epsilon = None,
    standardise: common.Standardise = False,
    decimal: Annotated[str | None, typer.Option(help="point or comma, for numbers such as 1.234 and 1,234.")] = None,
    sheet: Annotated[str | None, typer.Option(help="The workbook's sheet to read.")] = None,
    missing: Annotated[
        list[str] | None,
        typer.Option("--missing", metavar="CODE", help="A code for a gap, such as -9. HEADING=CODE is for one column."),
    ] = None,
    header: Annotated[str | None, typer.Option(metavar="ROW", help="The header's row, such as 3, 1-2 or none.")] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", metavar="HEADING=NODE", help="Which node a column is. HEADING= says that it is none."),
    ] = None,
    cross_validate: Annotated[
        bool, typer.Option(help="On the table that it was learned from, judge the network on held-out rows.")
    ] = True,
    jobs: Annotated[int | None, typer.Option(help="Processes to use. By default, one a core for a long job.")] = None,
) -> None:
    """For each row: the most probable explanation, how stable it is, and what to observe next.

    A column for a hypothesis node is the known answer, and never evidence. A row that is impossible or mistyped gets
    its reason in the column `error`, and stops nothing.
    """
    check_jobs(jobs)
    common.check_not_input(output, network, table)
    workspace = common.opened(network)
    model = workspace.network
    if not (asked := common.nodes(model, hypothesis or ()) or workspace.hypothesis):
        raise MapindError("Name a node to explain, with -H.")
    observable = common.nodes(model, candidates or ()) or [n for n in model.nodes if n not in workspace.unobservable]
    criterion = common.criterion(workspace, asked, distance, epsilon, standardise)
    query = checked_query(model, asked, observable, max_size, criterion, common.stakes(workspace, asked, stakes or ()))
    read = read_table(table, model, sheet, decimal, common.columns(model, columns or ()), header=header)
    read = _with_codes(read, missing or ())
    matched = prepared(query, read, common.headings(model, read.headings, hidden or ()), cross_validate)
    tally = Tally(matched)

    def rows() -> Iterator[Sequence[object]]:
        # The notes are printed from here, so that they come only once the output file is known to be writable.
        for note in filter(None, [sentences.not_entered(model), *matched.notes]):
            common.say(note, err=True)
        yield matched.layout.columns
        for cells, case in tallied(matched, tally, jobs, progress=sys.stderr.isatty()):
            yield matched.layout.row(cells, case)

    with _unwinding_on_signals():
        save_rows(output, rows())
    for line in tally.lines("name its column with --hidden"):
        common.say(line)
    common.say(f"Wrote {sentences.count(matched.table.count, 'row')} to {output}.")


def _with_codes(table: Table, options: Iterable[str]) -> Table:
    """Each word lists codes, for every column or after "heading=" for one. A heading may hold an equals sign."""
    for word in options:
        heading, _, codes = word.rpartition("=")
        table = with_missing(table, {heading: words(codes)} if heading else words(word))
    return table


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Python dies at once of these signals. As an exception, they let it end its workers and remove its drafts."""

    def leave(number: int, _: object) -> None:
        raise SystemExit(128 + number)

    ending = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]  # Windows has no SIGHUP.
    taken = [each for each in ending if signal.getsignal(each) == signal.SIG_DFL]  # Under nohup, SIGHUP stays ignored.
    for each in taken:
        signal.signal(each, leave)
    try:
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)
