"""Figures of the answers against the known ones. Each says so if it is cross-validated, or from training rows."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from mapind_core.base.marks import capitalised
from mapind_core.base.phrases import count
from mapind_core.data.judging.judgement import STRONG, WEAK, Judgement
from mapind_core.data.judging.metrics import Classified, Estimated, Mean
from mapind_core.data.judging.record import Band
from mapind_core.present import theme
from mapind_core.present.cases import judgements
from mapind_core.present.sentences import chance, strength_name

HEIGHT = 290
MOST_STATES = 20
MOST_POINTS = 2_000
_WRITTEN = 12  # states up to which a cell has room for its count
_LABEL = 18  # characters

_SHARES: dict[str, Any] = {"tickformat": ".0%", "range": [-0.04, 1.04], "dtick": 0.25}
_DOTTED = {"color": theme.GREY, "dash": "dot", "width": 1.5}


def shown_states(node: Classified) -> list[int]:
    """Return the states that are known or answered in some case, in their order. Of very many, the commonest."""
    met = node.confusion.sum(axis=0) + node.confusion.sum(axis=1)
    if len(met) == 2:
        return [0, 1]
    return sorted(np.argsort(-met, kind="stable")[: min(MOST_STATES, np.count_nonzero(met))].tolist())


def confusion(judgement: Judgement, node: Classified) -> go.Figure:
    """Known states down and answers across. A cell's depth is its share of its row, so a rare state shows too."""
    shown = shown_states(node)
    titles = [judgement.network.state_title(node.name, node.states[state]) for state in shown]
    counts, totals = node.confusion[np.ix_(shown, shown)], node.confusion[shown].sum(axis=1)
    # A right answer is given a positive value and a wrong one a negative, so that one scale has both colours.
    depths = np.where(counts, 0.3 + 0.7 * counts / np.maximum(totals, 1)[:, None], 0)
    hovers = [
        [
            theme.literal(f"{cell:,} of the {total:,} that were “{known[:60]}” got the answer “{answer[:60]}”")
            for answer, cell in zip(titles, row, strict=True)
        ]
        for known, row, total in zip(titles, counts, totals, strict=True)
    ]
    trace = {
        "type": "heatmap",
        "z": (depths * (2 * np.eye(len(shown)) - 1)).tolist(),
        "zmin": -1,
        "zmax": 1,
        "colorscale": ["rgba(224, 108, 27, 0.75)", "rgba(160, 160, 160, 0.08)", "rgba(47, 128, 208, 0.75)"],
        "showscale": False,
        "xgap": 2,
        "ygap": 2,
        "hovertext": hovers,
        "hoverinfo": "text",
    }
    size = 17 if len(shown) <= 4 else 12
    written = [
        {"x": x, "y": y, "text": f"{cell:,}", "showarrow": False, "font": {"size": size}}
        for (y, x), cell in np.ndenumerate(counts)
        if len(shown) <= _WRITTEN and (cell or len(shown) <= 4)
    ]
    labels = [theme.literal(title, _LABEL) for title in titles]
    ticks = {"tickvals": list(range(len(shown))), "ticktext": labels, "showgrid": False}
    return _figure(
        judgement,
        [trace],
        max(HEIGHT, 190 + 22 * len(shown)),
        xaxis=_axis("The network's answer", tickangle=-40 if sum(map(len, labels)) > 28 else 0, **ticks),
        yaxis=_axis("Known answer", autorange="reversed", **ticks),
        annotations=written,
    )


def calibration(judgement: Judgement, node: Classified) -> go.Figure:
    """Plot how often each event happened against the probability that it was given."""
    bins = node.calibration
    event = "the answer" if node.positive is None else _positive(judgement, node)
    outcome = "right" if node.positive is None else event
    hovers = [
        f"Given {chance(said)} on average, {mean.hits:,} of {count(mean.cases, 'case')} were {outcome}"
        for said, mean in bins
    ]
    points = _points([said for said, _ in bins], [mean for _, mean in bins], hovers, theme.BLUE)
    return _figure(
        judgement,
        [_line([0, 1], [0, 1]), points],
        xaxis=_axis(f"Probability given to {event}", **_SHARES),
        yaxis=_axis(f"Share that were {outcome}", **_SHARES),
    )


def roc(judgement: Judgement, node: Classified) -> go.Figure:
    """Plot the ROC curve. The mark is where the answers that were given lie, so it moves with the stakes."""
    assert node.roc is not None
    step = math.ceil(len(node.roc.found) / MOST_POINTS)
    false_alarms, found, thresholds = ([*values[:-1:step].tolist(), values[-1]] for values in node.roc[:3])
    curve = {
        "type": "scatter",
        "mode": "lines",
        "x": false_alarms,
        "y": found,
        "line": {"color": theme.BLUE, "width": 2.5},
        "hovertext": [
            f"{f'From a probability of {chance(at)}' if at <= 1 else 'Never'}:<br>"
            f"finds {chance(y)}, with {chance(x)} false alarms"
            for x, y, at in zip(false_alarms, found, thresholds, strict=True)
        ],
        "hoverinfo": "text",
    }
    x, y = node.operating_point
    mark = {
        "type": "scatter",
        "mode": "markers",
        "x": [x],
        "y": [y],
        "marker": {"color": theme.ORANGE, "size": 13},
        "hovertext": [f"As answered:<br>finds {chance(y)}, with {chance(x)} false alarms"],
        "hoverinfo": "text",
    }
    words = "As answered"
    if node.threshold is not None:
        words = judgements.threshold(node.threshold, bool(judgement.stakes)).capitalize()
    # The label stands in the corner under the diagonal, where no useful curve goes.
    key = f'<span style="color: {theme.ORANGE}">●</span> {words}'
    label = {"x": 1, "y": 0.08, "xanchor": "right", "text": key, "showarrow": False}
    return _figure(
        judgement,
        [_line([0, 1], [0, 1]), curve, mark],
        xaxis=_axis("False alarms (1 − specificity)", **_SHARES),
        yaxis=_axis(f"{_positive(judgement, node)} found (sensitivity)", **_SHARES),
        annotations=[label],
    )


def by_strength(judgement: Judgement) -> go.Figure:
    """Plot the accuracy, or the mean miss, of each band with its interval, beside that of all the cases."""
    bands, overall = judgement.by_strength, judgement.overall.value
    labels = [
        "<br>".join([*theme.wrapped(judgements.BANDS[band], 11), f"({mean.cases:,})"]) for band, mean in bands.items()
    ]
    hovers = [
        f"{judgements.figure(judgement, mean.value)} in {count(mean.cases, 'case')} "
        f"(95% interval {judgements.interval(judgement, mean)})"
        for mean in bands.values()
    ]
    ends = [-0.5, len(bands) - 0.5]
    points = _points(range(len(bands)), list(bands.values()), hovers, list(map(_colour, bands)))
    strength = capitalised(strength_name(judgement.discrete))
    scale = _SHARES if judgement.discrete else {"rangemode": "tozero"}
    return _figure(
        judgement,
        [_line(ends, [overall, overall]), points],
        xaxis=_axis(
            f"{strength} of the weakest set (and cases)",
            tickvals=list(range(len(bands))),
            ticktext=labels,
            tickangle=0,
            range=ends,
            showgrid=False,
        ),
        yaxis=_axis(judgements.measure(judgement), **scale),
    )


def against_known(judgement: Judgement, node: Estimated) -> go.Figure:
    """Plot each continuous answer against its known value. Of very many cases, an even spread is drawn."""
    step = math.ceil(len(node.known) / MOST_POINTS)
    ends = [min(node.known.min(), node.answers.min()), max(node.known.max(), node.answers.max())]
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": node.answers[::step].tolist(),
        "y": node.known[::step].tolist(),
        "marker": {"color": theme.BLUE, "size": 6, "opacity": 0.6},
        "hovertemplate": "Answered %{x:.4g}, known %{y:.4g}<extra></extra>",
    }
    units = f" ({units[:_LABEL]})" if (units := judgement.network[node.name].units) else ""
    return _figure(
        judgement,
        [_line(ends, ends), points],
        xaxis=_axis(f"The network's answer{units}"),
        yaxis=_axis(f"Known value{units}"),
    )


def _figure(judgement: Judgement, traces: list[dict[str, Any]], height: int = HEIGHT, **layout: Any) -> go.Figure:
    """Make a figure that holds its own tag, so that this stays with a copy in a notebook or on a slide."""
    if tag := judgements.basis_tag(judgement.basis):
        corner = {"x": 1, "y": 1, "xref": "paper", "yref": "paper", "xanchor": "right", "yanchor": "bottom"}
        note = {"text": tag.capitalize(), "showarrow": False, "font": {"size": 12}}
        layout["annotations"] = [*layout.get("annotations", ()), corner | note]
    margin = {"l": 8, "r": 14, "t": 20 if tag else 8, "b": 8}
    return theme.figure(traces, height, showlegend=False, hovermode="closest", margin=margin, **layout)


def _axis(title: str, **options: Any) -> dict[str, Any]:
    return theme.axis(**options) | {"title": {"text": theme.literal(title), "standoff": 8}}


def _line(x: Sequence[float], y: Sequence[float]) -> dict[str, Any]:
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": _DOTTED, "hoverinfo": "skip"}


def _points(x: Iterable[float], means: Sequence[Mean], hovers: Sequence[str], colour: Any) -> dict[str, Any]:
    """Means with their intervals. A mark's size tells how many cases it stands for."""
    most = max(1, *(mean.cases for mean in means))  # Small weights can round to no case at all.
    # A single miss has no interval, and so gets no bar.
    ends = [mean.interval if math.isfinite(mean.interval[1]) else (mean.value, mean.value) for mean in means]
    return {
        "type": "scatter",
        "mode": "markers",
        "x": list(x),
        "y": [mean.value for mean in means],
        "error_y": {
            "array": [high - mean.value for mean, (_, high) in zip(means, ends, strict=True)],
            "arrayminus": [mean.value - low for mean, (low, _) in zip(means, ends, strict=True)],
            "color": theme.GREY,
            "thickness": 1.3,
            "width": 3,
        },
        "marker": {
            "color": colour,
            "size": [7 + 9 * math.sqrt(mean.cases / most) for mean in means],
            "opacity": 1,
            "line": {"width": 0},
        },
        "hovertext": list(map(theme.literal, hovers)),
        "hoverinfo": "text",
    }


def _positive(judgement: Judgement, node: Classified) -> str:
    assert node.positive is not None
    title = judgement.network.state_title(node.name, node.positive)
    return f"“{title if len(title) <= _LABEL else title[: _LABEL - 1] + '…'}”"


def _colour(band: Band) -> str:
    if band in (Band.STABLE, Band.STABLE_SO_FAR):
        return theme.TEAL
    return theme.ORANGE if band in STRONG + WEAK else theme.GREY
