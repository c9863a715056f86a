"""Named cases side by side, as HTML for the page, the report and a file of its own, from `assets/web/comparison/`."""

import math
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from itertools import chain, pairwise
from typing import Any

import jinja2
from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.base.assets import WEB
from mapind_core.explanation.comparison import Comparison
from mapind_core.present import sentences, templates
from mapind_core.present.answer.voices import voice
from mapind_core.present.cases import comparisons
from mapind_core.present.stability import verdicts

STYLE = WEB / "comparison" / "comparison.css"
ACROSS_PAGE, ACROSS_PAPER = 5, 3  # cases that fit side by side


def table(comparison: Comparison, across: int = ACROSS_PAGE) -> Markup:
    """Draw a column for each case. With more cases than `across`, the table is repeated for the rest."""
    columns, differing = _columns(comparison), comparison.differing
    groups = math.ceil(len(columns) / across)
    ends = [math.ceil(group * len(columns) / groups) for group in range(groups + 1)]
    return _render(
        "table.html",
        groups=[columns[start:end] for start, end in pairwise(ends)],
        differing=[comparison.network.title(name) for name in differing],
        heading=words.COLUMN if (words := comparisons.shared_voice(comparison)) else "Answer",
        shared=comparisons.shared(comparison),
    )


def section(comparison: Comparison) -> Markup:
    """Return the conclusion and the table, for a sheet of paper in the report's style."""
    return _render(
        "section.html",
        style=STYLE.read_text("utf-8"),
        headline=comparisons.headline(comparison),
        details=comparisons.details(comparison),
        table=table(comparison, ACROSS_PAPER),
    )


def page(comparison: Comparison) -> str:
    """Return a file that opens offline, and prints."""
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
    """Yield the rows for a spreadsheet, the header first."""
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
    differing, columns, shared = comparison.differing, [], comparisons.shared_voice(comparison)
    bars = shared.bars_across(comparison.answered) if shared else {}
    for case in comparison.cases:
        words = voice(case.explanation) if case.explanation else None
        columns.append(
            {
                "name": case.name,
                "refusal": case.refusal,
                "answer": marks.capitalised(words.answer(most=4)) if words else "No answer.",
                "remarks": list(filter(None, [words.ties(), words.spread()])) if words else [case.refusal],
                "bars": bars.get(case.name, []),
                "verdict": words and comparisons.verdict(words, case),
                "findings": [(comparisons.finding(comparison, case, n), n in case.findings) for n in differing],
            }
        )
    return columns


def _render(template: str, **values: Any) -> Markup:
    return Markup(_environment().get_template(template).render(values))


@cache
def _environment() -> jinja2.Environment:
    return templates.environment(STYLE.parent)
