"""`mapind explain` and `mapind decide`: one case, as a summary, as JSON or as a report.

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


def explain(
    network: options.NetworkFile,
    evidence: options.Evidence = None,
    hypothesis: options.Hypothesis = None,
    do: options.Do = None,
    candidates: options.Candidates = None,
    stakes: options.Stake = None,
    costs: options.Costs = None,
    wrong: Annotated[
        float | None,
        typer.Option(help="What a wrong answer costs, or a continuous one's uncertainty, in that unit. By default, 1."),
    ] = None,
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
    from mapind_core.cli import reading

    saved = _opened(network, report)
    asked = saved.clear_evidence() if evidence or hypothesis else saved
    asked = reading.explaining(asked, hypothesis, stakes, distance, epsilon, standardise)
    asked = reading.with_case(asked, evidence, do)
    if evidence or hypothesis or do or saved.deciding:
        asked = _untitled(asked)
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
    from mapind_core.cli import reading

    saved = _opened(network, report)
    asked = reading.deciding(saved.clear_evidence() if evidence else saved, choices, goal)
    asked = reading.with_case(asked, evidence, do)
    if evidence or choices or goal or do or not saved.deciding:
        asked = _untitled(asked)
    _answer(_with_settings(asked, max_tests=max_tests, row_cases=cases), candidates, costs, seconds, as_json, report)


def _opened(network: str, report: Path | None) -> "Workspace":
    from mapind_core.cli import reading

    if report is not None:
        check_not_input(report, network)
    return reading.opened(network)


def _untitled(asked: "Workspace") -> "Workspace":
    """Leave out a saved title and notes, which are about the saved question."""
    return _with_settings(asked, report_title="", report_notes="")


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
