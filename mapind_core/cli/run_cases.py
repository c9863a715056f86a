"""`mapind cases`: a table in, and the same table out with its results."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from mapind_core.cli import options
from mapind_core.cli.output import check_not_input, say

EXAMPLES = """\b
Examples:
  mapind cases asia patients.csv -H lung --output results.csv
  mapind cases asia patients.csv -H lung -H tub -c xray -c bronc --output results.xlsx
  mapind cases asia patients.csv -H lung --hidden dysp --output results.csv
  mapind cases asia patients.csv --choice bronc --goal dysp=no:100 bronc=no:-60 --output results.csv
  mapind cases river readings.csv -H water --decimal comma --epsilon 1 --output results.csv
"""


def cases(
    network: options.NetworkFile,
    table: Annotated[Path, typer.Argument(metavar="CASES", help="A CSV or xlsx file with a column for each node.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .csv, .tsv or .xlsx file to write.")],
    hypothesis: options.Hypothesis = None,
    choices: options.Choices = None,
    goal: options.Goal = None,
    do: options.Do = None,
    candidates: options.Candidates = None,
    stakes: options.Stake = None,
    hidden: Annotated[
        list[str] | None,
        typer.Option("--hidden", metavar="COLUMN", help="A test to treat as not yet measured. Repeat for more."),
    ] = None,
    positive: Annotated[
        str | None, typer.Option(metavar="STATE", help="The state that sensitivity and the ROC curve are about.")
    ] = None,
    max_size: Annotated[
        int | None, typer.Option(min=1, max=2, help="Try only single nodes (1), or only those and pairs (2).")
    ] = None,
    distance: options.Distance = None,
    epsilon: options.Epsilon = None,
    standardise: options.Standardise = False,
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
    weights: Annotated[
        str | None, typer.Option(metavar="HEADING", help="The column that says how many cases each row stands for.")
    ] = None,
    cross_validate: Annotated[
        bool, typer.Option(help="Judge a learned network by learning it again without each row's fold.")
    ] = True,
    new_cases: Annotated[
        bool, typer.Option("--new-cases", help="The network was not learned from any of these rows.")
    ] = False,
    jobs: Annotated[int | None, typer.Option(help="Processes to use. By default, one a core for a long job.")] = None,
) -> None:
    """For each row: the most probable explanation or the best option, how stable it is, and what to observe next.

    It decides with --choice or --goal, and without -H if the file is a diagram with utilities or was saved deciding.
    --do sets a node in every row, and a column headed do(node) in its own.

    A column for a hypothesis node is the known answer, and never evidence. A row that is impossible or mistyped gets
    its reason in the column `error`, and stops nothing.
    """
    # These are imported here so that --help answers at once.
    from mapind_core.api.cases import WordedTally
    from mapind_core.base.phrases import count
    from mapind_core.base.typed_text import words
    from mapind_core.base.work import Watch, watched
    from mapind_core.cli import reading
    from mapind_core.data.cases.results import add_baseline, prepared, tallied
    from mapind_core.data.cases.running import check_jobs
    from mapind_core.data.cases.table_run import TableRun, for_every_row
    from mapind_core.data.tables.matching import read_table, set_columns, with_missing
    from mapind_core.data.tables.table_output import save_rows
    from mapind_core.present import sentences
    from mapind_core.present.cases.output import Output

    check_jobs(jobs)
    check_not_input(output, network, table)
    workspace = reading.opened(network)
    model = workspace.network
    if reading.asks_to_decide(workspace, hypothesis, stakes, choices, goal):
        asked = reading.deciding(workspace, choices, goal)
    else:
        asked = workspace.clear_evidence() if hypothesis else workspace
        asked = reading.explaining(asked, hypothesis, stakes, distance, epsilon, standardise)
    read = read_table(
        table, model, sheet, decimal, reading.columns(model, columns or ()), header=header, weights=weights
    )
    for word in missing or ():
        heading, _, codes = word.rpartition("=")  # A heading may hold an equals sign.
        read = with_missing(read, {heading: words(codes)} if heading else words(word))
    asked = reading.with_case(for_every_row(asked, own=set_columns(model, read)), None, do)
    run = TableRun.of(reading.with_candidates(asked, candidates).question, max_size)
    matched = prepared(run, read, reading.headings(model, read.headings, hidden or ()), cross_validate, new_cases)
    tally, results = WordedTally(matched.run, matched.validation.basis, positive), Output.of(matched)

    def rows(watch: Watch) -> Iterator[Sequence[object]]:
        # The notes are printed from here, so that they come only once the output file is known to be writable.
        for note in filter(None, [sentences.not_entered(model), *results.notes()]):
            say(note, err=True)
        yield results.header
        for cells, case in tallied(matched, tally, jobs, watch):
            yield results.row(cells, case)

    with _unwinding_on_signals(), watched("Running the cases") as watch:
        save_rows(output, rows(watch))
    add_baseline(matched, tally)
    for line in tally.lines("name its column with --hidden"):
        say(line)
    say(f"Wrote {count(matched.table.count, 'row')} to {output}.")


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Turn the signals that end Python at once into an exception, so that it ends its workers and removes drafts."""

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
