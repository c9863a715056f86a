"""Bar charts that run down the page."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mapind_core.present import graph_objects as go
from mapind_core.present import theme
from mapind_core.present.theme import projected

MOST_BARS = 12
LABEL_WIDTH, LINE = 36, 19  # characters, and pixels

Trace = dict[str, Any]


def shares(values: Sequence[float]) -> list[float]:
    """Return the lengths of bars for values of any sign. A higher value is longer, and near values look alike."""
    lowest, highest = min(values), max(values)
    if highest < 0:  # These are all losses, and one that is twice as large gets half the length.
        return [highest / value for value in values]
    start = 0.0 if lowest >= 0 else lowest - (highest - lowest) / 9
    return [(value - start) / (highest - start) if highest > start else 1.0 for value in values]


def trace(
    values: Sequence[float | None], texts: Sequence[str], colour: str | Sequence[str] = theme.BLUE, **more: Any
) -> Trace:
    written = {"text": list(map(theme.literal, texts)), "textposition": "outside", "textfont": {"size": 15}}
    look = {"marker": {"color": colour}, "cliponaxis": False, "constraintext": "none", "hoverinfo": "skip"}
    return {"type": "bar", "orientation": "h", "x": list(values), "y": list(range(len(values)))} | written | look | more


def with_level(figure: go.Figure, level: tuple[float, str] | None) -> go.Figure:
    """Draw a dashed line across a chart's bars at this value, if there is one, with its label in the key."""
    if level is None:
        return figure
    value, label = level
    line = {"color": theme.PURPLE, "width": 2.5, "dash": "dash"}
    figure.add_vline(value, line={"color": "#FFFFFF", "width": 6}, opacity=0.9)  # so that it stands out from a bar
    figure.add_vline(value, line=line, opacity=1, name=theme.literal(label, 80), showlegend=True)
    return figure.update_layout(showlegend=True, height=figure.layout.height + LINE)


def chart(
    labels: Sequence[str], traces: list[Trace], title: str, share: bool = False, overlaid: bool = False
) -> go.Figure:
    """Bars down the page. `labels` and `title` are plain text."""
    scale: Trace = {"range": [0, 1], "tickformat": ".0%", "dtick": 0.5} if share else {}
    lines = [theme.wrapped(label, LABEL_WIDTH) for label in labels]
    if len(set(map(tuple, lines))) < len(set(labels)):  # What tells two labels apart was cut off.
        lines = [theme.wrapped(label, LABEL_WIDTH, most=None) for label in labels]
    ticks: Trace = {"tickvals": list(range(len(labels))), "ticktext": ["<br>".join(each) for each in lines]}
    each = min(64, 380 // len(labels)) if overlaid or len(traces) == 1 else min(96, max(48, 380 // len(labels)))
    figure = theme.figure(
        traces,
        (100 if len(traces) > 1 else 70) + max(each, LINE * max(map(len, lines)) + 6) * len(labels),
        xaxis=theme.axis(**scale) | {"title": {"text": theme.literal(title, 64)}},
        yaxis=theme.axis(range=[len(labels) - 0.5, -0.5], showgrid=False, **ticks),
        margin={"l": 8, "r": 76, "t": 8, "b": 8},
        showlegend=len(traces) > 1,
        barmode="overlay" if overlaid else "group",
        bargap=0.3,
    )
    return projected(figure)
