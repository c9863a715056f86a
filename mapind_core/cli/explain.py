"""`mapind explain`: one case, as a summary, as JSON or as a report."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from mapind_core.base.limits import COMMAND_SECONDS
from mapind_core.cli import options
from mapind_core.cli.output import check_not_input, say

EXAMPLES = """\b
Examples:
  mapind explain asia -e dysp=yes -e smoke=yes -H lung
  mapind explain alarm -e "BP=LOW|NORMAL" -e "CVP=HIGH:0.8|NORMAL:0.1" -H HYPOVOLEMIA --json
  mapind explain ecoli70 -e lacZ=3.5 -H lacY --epsilon 0.2
  mapind explain asia -e dysp=yes -H lung --stake lung=yes:9 -c xray smoke --cost xray=40 --wrong 1000
  mapind explain asia -e xray=yes -H lung -H tub --report report.html
"""


def explain(
    network: options.NetworkFile,
    evidence: Annotated[
        list[str] | None,
        typer.Option(
            "--evidence",
            "-e",
            metavar="NODE=STATE",
            help="A finding: node=state, node=a|b (one of these), node=a:0.8|b:0.1 (likelihoods) or node=3.5.",
        ),
    ] = None,
    hypothesis: options.Hypothesis = None,
    candidates: options.Candidates = None,
    stakes: options.Stake = None,
    costs: Annotated[
        list[str] | None, typer.Option("--cost", metavar="NODE=COST", help="What a test costs. By default, nothing.")
    ] = None,
    wrong: Annotated[
        float | None,
        typer.Option(help="What a wrong answer costs, or a continuous one's uncertainty, in that unit. By default, 1."),
    ] = None,
    max_tests: Annotated[
        int | None, typer.Option(help="The most tests on any path of the plan. By default, 3.")
    ] = None,
    cases: Annotated[
        float | None,
        typer.Option(help="How many cases each row of a table is worth. By default, its own count, or else 50."),
    ] = None,
    share: Annotated[
        float | None,
        typer.Option(help="For a continuous answer, the share by which a number may err. By default, 0.1."),
    ] = None,
    seconds: Annotated[
        float, typer.Option(min=0, help="Stop searching after about this long, and say how far it went.")
    ] = COMMAND_SECONDS,
    distance: options.Distance = None,
    epsilon: options.Epsilon = None,
    standardise: options.Standardise = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON in place of the summary.")] = False,
    report: Annotated[Path | None, typer.Option(metavar="OUT.html", help="Also write a report for a reader.")] = None,
) -> None:
    """The most probable explanation, what could change it, the best plan of tests, and its sensitivity.

    A saved workspace brings its own question, which is used unless -e or -H is given.
    """
    # These are imported here so that --help answers at once.
    from mapind_core.base.disk import write_atomically
    from mapind_core.base.work import TimeLimit, Work, finish
    from mapind_core.cli import json_output, reading
    from mapind_core.explanation.dossier import compiling
    from mapind_core.explanation.explain import answer
    from mapind_core.planning.result import AnyPlan
    from mapind_core.present import summary
    from mapind_core.present.answer.voices import voice
    from mapind_core.sensitivity_analysis.doubts import Doubts
    from mapind_core.stability.survey import Depth

    if report is not None:
        check_not_input(report, network)
    workspace = reading.opened(network)
    model, settings, own_question = workspace.network, workspace.settings, bool(evidence or hypothesis)
    question = reading.question(workspace, hypothesis, candidates, stakes, distance, epsilon, standardise)
    findings = reading.evidence(model, evidence or ()) if own_question else workspace.evidence
    explanation = answer(replace(question, evidence=findings))
    free = explanation.candidates(reading.nodes(model, candidates) if candidates else None)
    planning: Work[AnyPlan] = explanation.planning(
        free,
        settings.max_tests if max_tests is None else max_tests,
        {**workspace.costs, **reading.costs(model, costs or ())},
        settings.wrong if wrong is None else wrong,
    )
    doubts = Doubts(settings.row_cases if cases is None else cases, settings.share if share is None else share)
    start = explanation.empty_survey()
    limit = TimeLimit(seconds)
    dossier = finish(compiling(explanation, start, Depth(listing=True), planning, doubts, limit), label="Explaining")
    words = voice(explanation)
    if report is not None:
        from mapind_core.api.report import rendering  # Plotly is slow to import.

        # A saved title and notes are about the saved question.
        title, notes = ("", "") if own_question else settings.report_text
        page = finish(rendering(dossier, limit, title, notes), label="Making the report")
        write_atomically(report, [page.encode()])
    if as_json:
        typer.echo(json.dumps(json_output.as_json(words, dossier), indent=2))
        return
    for line in summary.lines(words, dossier):
        say(line)
    if report is not None:
        say()
        say(f"Wrote the report to {report}.")
