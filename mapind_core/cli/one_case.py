"""`mapind explain`, `decide` and `share`: one case, as a summary, as JSON, as a report or as a live file.

Whatever is slow to import is imported inside the functions, so that --help answers at once.
"""

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from mapind_core.base.limits import COMMAND_SECONDS
from mapind_core.cli import options
from mapind_core.cli.output import check_not_input, say

if TYPE_CHECKING:
    from mapind_core.session.workspace import Workspace

EXPLAINING = """\b
Examples:
  mapind explain asia -e dysp=yes -e smoke=yes -H lung
  mapind explain alarm -e "BP=LOW|NORMAL" -e "CVP=HIGH:0.8|NORMAL:0.1" -H HYPOVOLEMIA --json
  mapind explain asia --do bronc=yes -H smoke
  mapind explain ecoli70 -e lacZ=3.5 -H lacY --epsilon 0.2
  mapind explain asia -e dysp=yes -H lung --stake lung=yes:9 -c xray smoke --cost xray=40 --wrong 1000
  mapind explain asia -e xray=yes -H lung -H tub --report report.html
"""
DECIDING = """\b
Examples:
  mapind decide frost -e sky=clear --cost dew=50
  mapind decide asia -e asia=yes --choice smoke --goal dysp=no
  mapind decide asia --choice bronc --goal dysp=no:100 bronc=no:-60 --cost xray=0.5 --json
"""
SHARING = """\b
Examples:
  mapind share asia -e dysp=yes -H lung --title "A short breath" --output case.html
  mapind share frost -e sky=clear --cost dew=50 --output frost.html
  mapind share work.mapind.json --leave-out cases notes --output model.html
"""


def explain(
    network: options.NetworkFile,
    evidence: options.Evidence = None,
    hypothesis: options.Hypothesis = None,
    do: options.Do = None,
    candidates: options.Candidates = None,
    stakes: options.Stake = None,
    costs: options.Costs = None,
    wrong: options.Wrong = None,
    max_tests: options.MaxTests = None,
    cases: options.RowCases = None,
    share: Annotated[
        float | None,
        typer.Option(help="For a continuous answer, the share by which a number may err. By default, 0.1."),
    ] = None,
    seconds: options.Seconds = COMMAND_SECONDS,
    distance: options.Distance = None,
    epsilon: options.Epsilon = None,
    standardise: options.Standardise = False,
    as_json: options.Json = False,
    report: options.Report = None,
) -> None:
    """The most probable explanation, what could change it, the best plan of tests, and its sensitivity.

    A saved workspace brings its own question, which is used unless -e or -H is given.
    """
    asked = _explaining(_opened(network, report), evidence, hypothesis, do, stakes, distance, epsilon, standardise)
    asked = _with_settings(asked, max_tests=max_tests, wrong=wrong, row_cases=cases, share=share)
    _answer(asked, candidates, costs, seconds, as_json, report)


def decide(
    network: options.NetworkFile,
    evidence: options.Evidence = None,
    choices: options.Choices = None,
    goal: options.Goal = None,
    do: options.Do = None,
    candidates: options.Candidates = None,
    costs: options.Costs = None,
    max_tests: options.MaxTests = None,
    cases: options.RowCases = None,
    seconds: options.Seconds = COMMAND_SECONDS,
    as_json: options.Json = False,
    report: options.Report = None,
) -> None:
    """The option of highest expected value, what could change it, the tests that pay, and its sensitivity.

    A test's cost is in the units of the values. A saved workspace brings its choices and its goal, and also its
    findings and interventions unless -e is given.
    """
    asked = _deciding(_opened(network, report), evidence, choices, goal, do)
    _answer(_with_settings(asked, max_tests=max_tests, row_cases=cases), candidates, costs, seconds, as_json, report)


def share(
    network: options.NetworkFile,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="OUT.html", help="The file to write.")],
    evidence: options.Evidence = None,
    hypothesis: options.Hypothesis = None,
    choices: options.Choices = None,
    goal: options.Goal = None,
    do: options.Do = None,
    candidates: options.Candidates = None,
    stakes: options.Stake = None,
    costs: options.Costs = None,
    wrong: options.Wrong = None,
    max_tests: options.MaxTests = None,
    cases: options.RowCases = None,
    title: Annotated[str | None, typer.Option(help="The page's title.")] = None,
    notes: Annotated[str | None, typer.Option(help="Some words for its reader.")] = None,
    named_cases: Annotated[
        list[str] | None,
        typer.Option("--named-case", metavar="NAME", help="A saved case to keep. By default, all are kept."),
    ] = None,
    leave_out: Annotated[
        list[str] | None,
        typer.Option(metavar="PART", help="cases, notes, or counts (of a learned network, with its table's name)."),
    ] = None,
    runtime: options.RuntimeFolder = None,
) -> None:
    """One HTML file in which anyone can try other findings, offline and with nothing to install.

    It holds the whole model. With -H it explains, with --choice or --goal it decides, and a saved workspace brings its
    own question, cases and notes. The first time, it downloads Python for the browser.
    """
    from mapind_core.api import share as sharing
    from mapind_core.cli import reading
    from mapind_core.live.sharing import check_network

    saved = _opened(network, output)
    check_network(saved.network)
    if reading.asks_to_decide(saved, hypothesis, stakes, choices, goal):
        asked = _deciding(saved, evidence, choices, goal, do)
    else:
        asked = _explaining(saved, evidence, hypothesis, do, stakes)
    sharing.share(
        asked,
        output,
        title,
        notes,
        reading.nodes(saved.network, candidates) if candidates else None,
        costs=reading.costs(saved.network, costs or ()),
        max_tests=max_tests,
        wrong=wrong,
        cases=cases,
        named_cases=named_cases or None,
        leave_out=leave_out or (),
        runtime=runtime,
    )
    say(f"Wrote the live file to {output}.")


def _opened(network: str, output: Path | None) -> "Workspace":
    from mapind_core.cli import reading

    if output is not None:
        check_not_input(output, network)
    return reading.opened(network)


def _explaining(
    saved: "Workspace",
    evidence: list[str] | None,
    hypothesis: list[str] | None,
    do: list[str] | None,
    stakes: list[str] | None,
    distance: str | None = None,
    epsilon: float | None = None,
    standardise: bool = False,
) -> "Workspace":
    from mapind_core.cli import reading

    asked = saved.clear_evidence() if evidence or hypothesis else saved
    asked = reading.explaining(asked, hypothesis, stakes, distance, epsilon, standardise)
    asked = reading.with_case(asked, evidence, do)
    return _untitled(asked) if evidence or hypothesis or do or saved.deciding else asked


def _deciding(
    saved: "Workspace",
    evidence: list[str] | None,
    choices: list[str] | None,
    goal: list[str] | None,
    do: list[str] | None,
) -> "Workspace":
    from mapind_core.cli import reading

    asked = reading.deciding(saved.clear_evidence() if evidence else saved, choices, goal)
    asked = reading.with_case(asked, evidence, do)
    return _untitled(asked) if evidence or choices or goal or do or not saved.deciding else asked


def _untitled(asked: "Workspace") -> "Workspace":
    """Leave out a saved title and notes, and close the open case, since they are about the saved question."""
    return _with_settings(replace(asked, open_case=None), report_title="", report_notes="")


def _with_settings(asked: "Workspace", **options: Any) -> "Workspace":
    """Put each option that is given in the place of the saved setting."""
    given = {name: value for name, value in options.items() if value is not None}
    return replace(asked, settings=replace(asked.settings, **given))


def _answer(
    asked: "Workspace",
    candidates: list[str] | None,
    costs: list[str] | None,
    seconds: float,
    as_json: bool,
    report: Path | None,
) -> None:
    """Answer a question of any kind, and print or write all that is found."""
    from mapind_core.base.disk import write_atomically
    from mapind_core.base.work import TimeLimit, Work, finish
    from mapind_core.cli import json_output, reading
    from mapind_core.explanation.dossier import compiling
    from mapind_core.explanation.explain import answer
    from mapind_core.planning.result import AnyPlan
    from mapind_core.present import summary
    from mapind_core.present.answer.voices import voice
    from mapind_core.stability.survey import Depth

    network, settings = asked.network, asked.settings
    explanation = answer(reading.with_candidates(asked, candidates).question)
    planning: Work[AnyPlan] = explanation.planning(
        explanation.candidates(reading.nodes(network, candidates) if candidates else None),
        settings.max_tests,
        {**asked.costs, **reading.costs(network, costs or ())},
        asked.plan_terms["wrong"],
    )
    doubts, start, limit = settings.doubts, explanation.empty_survey(), TimeLimit(seconds)
    work = compiling(explanation, start, Depth(listing=True), planning, doubts, limit)
    dossier = finish(work, label="Deciding" if asked.deciding else "Explaining")
    words = voice(explanation)
    if report is not None:
        from mapind_core.api.report import rendering  # Plotly is slow to import.

        page = finish(rendering(dossier, limit, *settings.report_text), label="Making the report")
        write_atomically(report, [page.encode()])
    if as_json:
        typer.echo(json.dumps(json_output.as_json(words, dossier), indent=2))
        return
    for line in summary.lines(words, dossier):
        say(line)
    if report is not None:
        say()
        say(f"Wrote the report to {report}.")
