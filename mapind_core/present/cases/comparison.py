"""Named cases side by side, as HTML for the page, the report and a file of its own, from `assets/web/comparison/`."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.base.assets import WEB
from mapind_core.base.errors import TooLarge
from mapind_core.explanation.comparison import Compared, Comparison
from mapind_core.explanation.continuous import ContinuousExplanation
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.present import sentences, templates
from mapind_core.present.cases import comparisons
from mapind_core.present.stability import verdicts
from mapind_core.stability.spread import central_range

STYLE = WEB / "comparison" / "comparison.css"
MOST_BARS = 6
MOST_RANGES = 3  # continuous nodes that get a bar each
ACROSS_PAGE, ACROSS_PAPER = 5, 3  # cases that fit side by side


class Bar(NamedTuple):
    label: str
    start: float  # as shares of the whole length
    end: float
    figure: str
    leading: bool


def table(comparison: Comparison, across: int = ACROSS_PAGE) -> Markup:
    """A column for each case. With more cases than `across`, the table is repeated for the rest."""
    columns, differing = _columns(comparison), comparison.differing
    groups = math.ceil(len(columns) / across)
    ends = [math.ceil(group * len(columns) / groups) for group in range(groups + 1)]
    return _render(
        "table.html",
        groups=[columns[start:end] for start, end in pairwise(ends)],
        differing=[comparison.network.title(name) for name in differing],
        heading="Best decision" if comparison.question.stakes else "Answer",
        shared=comparisons.shared(comparison),
    )


def section(comparison: Comparison) -> Markup:
    """The conclusion and the table, for a sheet of paper in the report's style."""
    return _render(
        "section.html",
        style=STYLE.read_text("utf-8"),
        headline=comparisons.headline(comparison),
        details=comparisons.details(comparison),
        table=table(comparison, ACROSS_PAPER),
    )


def page(comparison: Comparison) -> str:
    """A file that opens offline, and prints."""
    network = comparison.network
    return str(
        _render(
            "page.html",
            style="".join((WEB / name).read_text("utf-8") for name in ("report/report.css", "marks.css")),
            title=f"{sentences.names(network, comparison.question.hypothesis, 3)}, case by case",
            network=network,
            today=date.today().isoformat(),
            warning=sentences.not_entered(network),
            section=section(comparison),
            caution=verdicts.CAUTION,
        )
    )


def rows(comparison: Comparison) -> Iterator[Sequence[object]]:
    """The same for a spreadsheet, the header first."""
    columns, network = _columns(comparison), comparison.network
    yield ["", *(column["name"] for column in columns)]
    yield ["Answer", *(column["refusal"] or marks.plain(column["answer"]) for column in columns)]
    figures = [{bar.label: bar.figure for bar in column["bars"]} for column in columns]
    for label in dict.fromkeys(chain(*figures)):
        yield [marks.plain(label), *(each.get(label) for each in figures)]
    told = [column["verdict"] for column in columns]
    yield ["Verdict", *(each and marks.plain(" ".join([each.headline, *each.details])) for each in told)]
    for name in [*comparison.differing, *comparison.shared]:
        yield [network.title(name), *(comparisons.finding(comparison, case, name) for case in comparison.cases)]


def _columns(comparison: Comparison) -> list[dict[str, Any]]:
    ranges, differing, columns = _ranges(comparison), comparison.differing, []
    for case in comparison.cases:
        words = comparisons.voice_of(case)
        columns.append(
            {
                "name": case.name,
                "refusal": case.refusal,
                "answer": marks.capitalised(words.answer(most=4)) if words else "No answer.",
                "remarks": list(filter(None, [words.ties(), words.spread()])) if words else [case.refusal],
                "bars": ranges.get(case.name) or _chances(case),
                "verdict": words and comparisons.verdict(words, case),
                "findings": [(comparisons.finding(comparison, case, n), n in case.findings) for n in differing],
            }
        )
    return columns


def _chances(case: Compared) -> list[Bar]:
    """One node of few states has them in their own order, so that each line compares one state across the cases."""
    explanation = case.explanation
    if not isinstance(explanation, DiscreteExplanation):
        return []
    network, (name, *others) = explanation.network, explanation.hypothesis
    if others or network.sizes[name] > MOST_BARS:
        # The cases have different answers, so a label cannot be a difference from one of them.
        label = sentences.diagnosis if others else sentences.states
        ranked, ties = enumerate(explanation.ranked[:MOST_BARS]), len(explanation.ties)
        return [Bar(label(network, each), 0, p, sentences.chance(p), i <= ties) for i, (each, p) in ranked]
    best = {each[name] for each in [explanation.assignment, *explanation.ties]}
    chances = zip(network.discrete(name).states, explanation.marginals[name], strict=True)
    return [Bar(network.state_title(name, state), 0, p, sentences.chance(p), state in best) for state, p in chances]


def _ranges(comparison: Comparison) -> dict[str, list[Bar]]:
    """For a continuous answer, where 95% of the probability lies, on one scale for all the cases."""
    network, bars = comparison.network, dict[str, list[Bar]]()
    for name in comparison.question.hypothesis[:MOST_RANGES]:
        ends = {}
        for case in comparison.cases:
            if isinstance(case.explanation, ContinuousExplanation):
                with suppress(TooLarge):
                    ends[case.name] = central_range(case.explanation.posterior, name)
        least = min((low for low, _ in ends.values()), default=0)
        width = max((high for _, high in ends.values()), default=0) - least or 1
        label = "95% range" if len(comparison.question.hypothesis) == 1 else f"{network.title(name)}, 95% range"
        for case_name, (low, high) in ends.items():
            said = f"{sentences.number(low, high - low)} to {sentences.quantity(network, name, high, high - low)}"
            bars.setdefault(case_name, []).append(Bar(label, (low - least) / width, (high - least) / width, said, True))
    return bars


def _render(template: str, **values: Any) -> Markup:
    return Markup(_environment().get_template(template).render(values))


@cache
def _environment() -> jinja2.Environment:
    return templates.environment(STYLE.parent)
