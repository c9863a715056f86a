"""Figures of a table of cases. A point's `customdata` is its case's place in the table, counted from 0."""

import math
from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from mapind_core.base.phrases import count
from mapind_core.data.cases.answers import FRAGILE, STABLE, Answer
from mapind_core.data.cases.results import Results
from mapind_core.data.cases.tally import Needs
from mapind_core.explanation.explain import Explanation
from mapind_core.present import sentences, theme
from mapind_core.present.answer.voices import voice, voice_class
from mapind_core.present.cases.needs import CHANGED, HELD, OPEN, UNRECORDED, kinds
from mapind_core.present.stability import heatmaps
from mapind_core.present.stability.colourings import ByStrength
from mapind_core.present.stability.heat_tables import Grid, Ramp
from mapind_core.stability.row import weakest_nodes
from mapind_core.stability.survey import Survey

HEIGHT = 480
MOST_POINTS = 2_000
MOST_NODES = 15

_LOOKS = {FRAGILE: (theme.ORANGE, "circle"), STABLE: (theme.TEAL, "diamond")}
_NEEDS = {CHANGED: theme.SCALE[3], HELD: theme.SCALE[1], UNRECORDED: theme.SCALE[0], OPEN: theme.GREY}


def weakest(cases: Results) -> list[int]:
    """Choose the cases for a heatmap."""
    return [alike[0] for alike in cases.groups()[: heatmaps.MOST_COLUMNS]]


def scatter(cases: Results) -> go.Figure:
    """Plot strength against probability, or against the best option's lead, or a continuous answer's first value."""
    question, shown, traces = cases.sheet.question, cases.groups(), []
    if len(shown) > MOST_POINTS:  # the weakest, and an even spread of the rest
        first = MOST_POINTS // 10
        shown = shown[:first] + shown[first :: math.ceil(len(shown) / (MOST_POINTS - first))]
    for group, (colour, symbol) in _LOOKS.items():
        own = [(alike, answer) for alike in shown if (answer := cases.results[alike[0]].answer).group == group]
        sizes = [min(22, 6 + 2 * len(alike) ** 0.5) for alike, _ in own]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": "Fragile" if group == FRAGILE else "Stable in the sets tried",
                "x": [_across(answer) for _, answer in own],
                "y": [answer.strength_so_far for _, answer in own],
                "customdata": [alike[0] for alike, _ in own],
                "hovertext": [_hover(cases, alike) for alike, _ in own],
                "hoverinfo": "text",
                "marker": {"color": colour, "symbol": symbol, "size": sizes, "opacity": 0.7},
            }
        )
    words = voice_class(question)
    share: dict[str, Any] = {"tickformat": ".0%"}
    if question.deciding:
        across = theme.axis("Lead of the best option over the next", **(share if words.IN_PERCENT else {}))
    elif question.discrete:
        across = theme.axis("Probability of the explanation", **share)
    else:
        across = theme.axis(f"Most probable value of {question.network.title(question.hypothesis[0])[:40]}")
    estimated = any(cases.results[alike[0]].answer.interval for alike in shown)
    strength = f"{words.STRENGTH_HEADING} of the weakest set tried"
    return theme.figure(
        traces,
        HEIGHT,
        xaxis=across,
        yaxis=theme.axis(f"{strength} (some are estimates)" if estimated else strength, range=[-0.03, 1.04], **share),
        margin={"l": 8, "r": 14, "t": 30, "b": 8},
        showlegend=True,
        hovermode="closest",
    )


def heatmap(cases: Results, singles: Mapping[int, tuple[Explanation, Survey]]) -> tuple[Ramp, Grid]:
    """Show what each node (down) could do alone in each case (across). A blank is observed, or cannot be."""
    network = cases.sheet.question.network
    nodes = weakest_nodes((row for _, survey in singles.values() for row in survey.small), MOST_NODES)
    place = {name: y for y, name in enumerate(nodes)}
    labels, cells = [str(cases.results[i].row) for i in singles], {}
    colourings = [ByStrength(voice(explanation)) for explanation, _ in singles.values()]
    for x, (i, (_, survey)) in enumerate(singles.items()):
        for row in survey.small:
            if (name := row.nodes[0]) in place:
                title = f"Row {labels[x]}: {network.title(name)}"
                cell = colourings[x].cell(row, title, narrow=len(singles) > heatmaps.FEW_NODES)
                cells[place[name], x] = cell._replace(action={"kind": "open", "case": i})
    grid = Grid([network.title(name) for name in nodes], labels, cells, "Row of the table")
    return colourings[0].ramp(cells.values()), grid


def needed(needs: Needs) -> go.Figure:
    """Plot the cases by what the hidden tests did or could do."""
    counted = kinds(needs)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(counted.values()),
        "y": list(counted),
        "marker": {"color": [_NEEDS.get(kind, theme.TEAL) for kind in counted]},
        "hoverinfo": "skip",
    }
    counts = [
        {"x": cases, "y": kind, "text": f"{cases:,}", "xanchor": "left", "xshift": 4, "showarrow": False}
        for kind, cases in counted.items()
    ]
    return theme.figure(
        [bars],
        16 + 30 * len(counted),
        xaxis=theme.axis(visible=False, range=[0, 1.12 * max(counted.values())]),
        yaxis=theme.axis(autorange="reversed", showgrid=False, ticksuffix="  "),
        annotations=counts,
    )


def _across(answer: Answer) -> str | float | None:
    if answer.choices:
        return answer.lead
    return answer.assignment[0] if answer.probability is None else answer.probability


def _hover(cases: Results, alike: list[int]) -> str:
    question, case = cases.sheet.question, cases.results[alike[0]]
    row, answer = case.row, case.answer
    lines = [f"Row {row:,}, and {count(len(alike) - 1, 'other')} like it" if len(alike) > 1 else f"Row {row:,}"]
    name = sentences.assignment if question.deciding else sentences.diagnosis
    said = name(question.network, dict(zip(answer.choices or question.hypothesis, answer.assignment, strict=True)), 3)
    lines.append(said if answer.probability is None else f"{said} ({sentences.chance(answer.probability)})")
    if answer.weakest and answer.strength is not None:
        strength = (sentences.roughly if answer.interval else sentences.chance)(answer.strength)
        lines.append(f"Smallest set that can change it: {sentences.names(question.network, answer.smallest, 3)}")
        lines.append(f"Weakest set: {sentences.names(question.network, answer.weakest, 3)}, strength {strength}")
    else:
        lines.append(answer.verdict.capitalize())
    return "<br>".join(theme.literal(line, 120) for line in lines)
