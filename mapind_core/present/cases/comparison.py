"""Named cases side by side, in sentences and as HTML. The templates are in `assets/web/comparison/`."""

import math
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import cache
from itertools import chain, pairwise
from typing import Any

import jinja2
from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.base.assets import WEB
from mapind_core.base.phrases import count, joined
from mapind_core.explanation.comparison import Compared, Comparison
from mapind_core.present import sentences, templates, web
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.answer.voices import voice
from mapind_core.present.sentences import names
from mapind_core.present.stability import surveys, verdicts
from mapind_core.present.stability.verdicts import Told
from mapind_core.stability.verdict import FRAGILE, STABLE

STYLE = WEB / "comparison" / "comparison.css"
ACROSS_PAGE, ACROSS_PAPER = 5, 3  # cases that fit side by side


def headline(comparison: Comparison) -> str:
    total, answered, words = len(comparison.cases), comparison.answered, _shared_voice(comparison)
    if words is None or len(answered) == 1:
        return f"{'Only one' if answered else 'None'} of these {total:,} cases can be answered."
    cases = f"these {total:,} cases" if len(answered) == total else f"the {len(answered):,} cases that can be answered"
    return words.across(answered, cases)


def details(comparison: Comparison) -> list[str]:
    network, differing = comparison.network, comparison.differing
    differ = f"Their {_givens(comparison, differing)} differ on {names(network, differing, 8)}."
    alike = f"Their {_givens(comparison, [*comparison.shared, *comparison.shared_interventions])} are alike."
    lines = [differ if differing else alike]
    by_tone: dict[str, list[str]] = {FRAGILE: [], STABLE: []}
    for case in comparison.cases:
        if case.survey and case.survey.verdict.tone in by_tone:
            by_tone[case.survey.verdict.tone].append(marks.name(case.name))
    if (fragile := by_tone[FRAGILE]) and (words := _shared_voice(comparison)):
        lines.append(f"More observations could {words.CHANGE_IT} in {_which(fragile, comparison)}.")
    if stable := by_tone[STABLE]:
        scoped = any(case.survey.left_out for case in comparison.cases if case.survey)
        start = "Among the nodes that can be observed, it" if scoped else "It"
        lines.append(f"{start} is stable in {_which(stable, comparison)}.")
    question = comparison.question
    if question.deciding and question.goal:
        lines.append(f"The goal is {sentences.goal(network, question.goal)}.")
    if question.stakes and not question.deciding:
        lines.append(sentences.stakes(network, question.stakes))
    return lines


def table(comparison: Comparison, across: int = ACROSS_PAGE) -> Markup:
    """Draw a column for each case. With more cases than `across`, the table is repeated for the rest."""
    columns, differing = _columns(comparison), comparison.differing
    groups = math.ceil(len(columns) / across)
    ends = [math.ceil(group * len(columns) / groups) for group in range(groups + 1)]
    return _render(
        "table.html",
        groups=[columns[start:end] for start, end in pairwise(ends)],
        differing=[comparison.network.title(name) for name in differing],
        heading=words.COLUMN if (words := _shared_voice(comparison)) else "Answer",
        shared=_shared(comparison),
    )


def section(comparison: Comparison) -> Markup:
    """Return the conclusion and the table, for a sheet of paper in the report's style."""
    return _render(
        "section.html",
        style=STYLE.read_text("utf-8"),
        headline=headline(comparison),
        details=details(comparison),
        table=table(comparison, ACROSS_PAPER),
    )


def page(comparison: Comparison) -> str:
    """Return a file that opens offline, and prints."""
    network = comparison.network
    return str(
        _render(
            "page.html",
            style=web.styles("report/report.css", "marks.css"),
            title=f"{sentences.names(network, comparison.question.clear_evidence().subject, 3)}, case by case",
            network=network,
            today=date.today().isoformat(),
            warning=sentences.not_entered(network),
            section=section(comparison),
            caution=verdicts.CAUTION,
        )
    )


def rows(comparison: Comparison) -> Iterator[Sequence[object]]:
    """Yield the rows for a spreadsheet, the header first."""
    columns, network = _columns(comparison), comparison.network
    yield ["", *(column["name"] for column in columns)]
    yield ["Answer", *(column["refusal"] or marks.plain(column["answer"]) for column in columns)]
    figures = [{bar.label: bar.figure for bar in column["bars"]} for column in columns]
    for label in dict.fromkeys(chain(*figures)):
        yield [marks.plain(label), *(each.get(label) for each in figures)]
    told = [column["verdict"] for column in columns]
    yield ["Verdict", *(each and marks.plain(" ".join([each.headline, *each.details])) for each in told)]
    for name in [*comparison.differing, *comparison.shared, *comparison.shared_interventions]:
        yield [network.title(name), *(_finding(comparison, case, name) for case in comparison.cases)]


def _columns(comparison: Comparison) -> list[dict[str, Any]]:
    differing, columns, shared = comparison.differing, [], _shared_voice(comparison)
    bars = shared.bars_across(comparison.answered) if shared else {}
    for case in comparison.cases:
        words = voice(case.explanation) if case.explanation else None
        columns.append(
            {
                "name": case.name,
                "refusal": case.refusal,
                "answer": marks.capitalised(words.answer(most=4)) if words else "No answer.",
                "remarks": _remarks(words) if words else [case.refusal],
                "bars": bars.get(case.name, []),
                "verdict": words and _verdict(words, case),
                "findings": [(_finding(comparison, case, n), case.told(n) != (None, None)) for n in differing],
            }
        )
    return columns


def _render(template: str, **values: Any) -> Markup:
    return Markup(_environment().get_template(template).render(values))


@cache
def _environment() -> jinja2.Environment:
    return templates.environment(STYLE.parent)


def _shared_voice(comparison: Comparison) -> AnyVoice | None:
    """Return the voice of the first case that has an answer. They all answer one question, so all are of one kind."""
    return next(map(voice, comparison.answered.values()), None)


def _remarks(words: AnyVoice) -> list[str]:
    rules = words.each_alone() if words.explanation.question.deciding else []
    return list(filter(None, [words.ties(), words.spread(), *rules, *words.causality()]))


def _verdict(words: AnyVoice, case: Compared) -> Told:
    """Return the verdict as Explain gives it, and how far the search went if it was cut short."""
    assert case.survey is not None
    told, _ = verdicts.at_a_glance(words, case.survey.verdict, advising=False)
    unfinished = ["The search has not reached its end."] if case.survey.stage and case.survey.candidates else []
    return Told.of(told.tone, told.headline, *told.details, *surveys.refusals(case.survey), *unfinished)


def _finding(comparison: Comparison, case: Compared, name: str) -> str:
    if name in case.interventions:
        return f"set to {sentences.finding(comparison.network, name, case.interventions[name])}"
    if (found := case.findings.get(name)) is None:
        return "not chosen" if name in comparison.network.choices else "not observed"
    return sentences.finding(comparison.network, name, found)


def _shared(comparison: Comparison) -> str:
    network, alike = comparison.network, comparison.shared
    each = sentences.assignment(network, alike, len(alike))
    kinds = zip(sentences.seen_and_chosen(network, alike), ("finding", "choice"), strict=True)
    shared = f"They share {joined(count(len(some), noun) for some, noun in kinds if some)}. {each}." if alike else ""
    if forced := comparison.shared_interventions:
        return f"{shared} Set in all of them: {sentences.assignment(network, forced, len(forced))}.".strip()
    return shared


def _givens(comparison: Comparison, nodes: Collection[str]) -> str:
    """Return what to call that which the cases have for these nodes."""
    cases = comparison.cases
    seen = [name for name in nodes if any(name in case.findings for case in cases)]
    kinds = sentences.givens(comparison.network, seen)
    if not any(name in case.interventions for case in cases for name in nodes):
        return kinds
    return joined([*kinds.split(" and "), "interventions"]) if seen else "interventions"


def _which(cases: list[str], comparison: Comparison) -> str:
    if len(cases) == len(comparison.cases):
        return "both" if len(cases) == 2 else "all of them"
    return joined(cases)
