"""Heatmaps of sets of nodes: every single node and pair, or a row for each larger set.

A set that cannot change the answer has a dash, on a neutral colour outside the scale, so that it never looks like one
that almost never does, or like one that was not tried. For a continuous answer that is a set that cannot move it at
all, since one within ε on average can still miss ε two times in five.

An unseen scatter lies over the cells, and takes the pointer for all the layers. Its `customdata` is what each cell
stands for.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, zip_longest
from typing import Any, Literal, cast

import plotly.graph_objects as go

from mapind_core.present import sentences, theme
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.stability.row import Interval, Row, Subset, weakest_nodes
from mapind_core.stability.survey import Survey

Measure = Literal["strength", "ε-strength", "gain", "saving", "price", "success", "span"]

TITLES = {
    "strength": "Strength: chance that the answer holds",
    "ε-strength": "ε-strength: chance of moving by ε or less",
    "gain": "Gain: rise in the chance of being right",
    "saving": "Loss saved: fall in the cost of mistakes",
    "price": "Price: the most that knowing it is worth",
    "success": "Gain: rise in the chance of success",
    "span": "Width of the range of its probability",
}

MOST_NODES = 25
_LABEL = 24  # characters

Place = tuple[float, float]  # a column and a row


@dataclass(frozen=True)
class Cell:
    column: int
    row: int
    neutral: bool | None  # None is not known
    value: float  # where `neutral` is False, it picks the colour
    text: str  # written in the cell, if there is room
    hover: str  # as Plotly reads it, so made with `theme.literal`
    pick: Any  # what a click on it reports
    outlined: bool = False


@dataclass(frozen=True)
class Sign:
    """What stands in a cell that is outside the scale."""

    meaning: str
    symbol: str  # Plotly's name for it
    glyph: str  # the same as a character, for the key
    colour: str = theme.SLATE


CANNOT = Sign("Cannot change it", "line-ew", "—")
NO_EFFECT = replace(CANNOT, meaning="No effect")
NOT_KNOWN = Sign("Not known", "x-thin", "✕")
NOT_TRIED = Sign("Not tried", "circle-open", "○", theme.PURPLE)


def of_survey(
    voice: AnyVoice, survey: Survey, measure: Measure = "strength", picked: Iterable[str] = (), height: int = 550
) -> go.Figure:
    """Draw `pairs` or, if none of those sets can change the answer, how far each can move its probability."""
    if not survey.shows_spans:
        return pairs(voice, survey.small, measure, picked, height)
    cells = partial(_span_cell, voice, survey.spans, picked=picked)
    return _triangle(voice, survey.small, survey.leading(MOST_NODES), cells, "span", height)


def pairs(
    voice: AnyVoice, rows: Sequence[Row], measure: Measure = "strength", picked: Iterable[str] = (), height: int = 550
) -> go.Figure:
    """Single nodes on the diagonal and pairs below it, for the 25 nodes that matter most."""
    measure, small = _suiting(voice, measure), [row for row in rows if len(row.nodes) <= 2]
    cells = partial(_cell, voice, measure, picked=picked)
    return _triangle(voice, small, weakest_nodes(small, MOST_NODES), cells, measure, height)


def _triangle(
    voice: AnyVoice,
    rows: Sequence[Row],
    nodes: Sequence[str],
    cell: Callable[[Row, int, int], Cell],
    measure: Measure,
    height: int,
) -> go.Figure:
    place = {name: i for i, name in enumerate(nodes)}
    shown = (row for row in rows if row.nodes[0] in place and row.nodes[-1] in place)
    cells = [cell(row, *sorted((place[row.nodes[0]], place[row.nodes[-1]]))) for row in shown]
    titles = [voice.network.title(name) for name in nodes]
    return grid(cells, titles, titles, measure, min(height, 300 + 22 * len(place)), triangle=True)


def some_of_each_size(rows: Sequence[Row], most: int = 20) -> list[Row]:
    """Return the first few rows of each size. The rows must be in order of size."""
    by_size = [list(same) for _, same in groupby(rows, lambda row: row.size)]
    dealt = [row for turn in zip_longest(*by_size) for row in turn if row is not None]
    return sorted(dealt[:most], key=lambda row: row.size)


def membership(voice: AnyVoice, rows: Sequence[Row], picked: Iterable[str] = ()) -> go.Figure:
    """Sets down and nodes across: a set's members are filled in with its colour."""
    measure = _suiting(voice, "strength")
    place = {name: i for i, name in enumerate(dict.fromkeys(name for row in rows for name in row.nodes))}
    cells = [_cell(voice, measure, row, place[name], i, picked) for i, row in enumerate(rows) for name in row.nodes]
    labels = [f"{sentences.count(len(row.nodes), 'node')}, {_figure(voice, row, measure)}" for row in rows]
    return grid(
        cells, [voice.network.title(name) for name in place], labels, measure, 250 + 24 * len(rows), written=False
    ).update_yaxes(showgrid=True)


def grid(
    cells: Sequence[Cell],
    columns: Sequence[str],
    rows: Sequence[str],
    measure: Measure,
    height: int,
    written: bool = True,
    triangle: bool = False,
) -> go.Figure:
    """Any cells, in the shared colours. `columns` and `rows` are their labels, as plain text."""

    def layer(kind: bool | None, **style: Any) -> dict[str, Any]:
        z: list[list[float | None]] = [[None] * len(columns) for _ in rows]
        for cell in cells:
            if cell.neutral is kind:
                z[cell.row][cell.column] = cell.value
        gap = 2 if len(columns) < 15 else 1
        return {"type": "heatmap", "z": z, "xgap": gap, "ygap": gap, "hoverinfo": "skip", **style}

    scale = _scale(measure, [cell.value for cell in cells if cell.neutral is False])
    writing = _writing(cells, len(columns), len(rows)) if written and len(columns) <= 7 else {}
    traces = [layer(False, **scale, **writing), layer(True, colorscale=[theme.NEUTRAL] * 2, showscale=False)]
    if any(cell.neutral is None for cell in cells):
        traces.append(layer(None, colorscale=[theme.UNKNOWN] * 2, showscale=False))
    untried = {(x, y) for y in range(len(rows)) for x in range(y + 1)} - set(_places(cells)) if triangle else set()
    signs: dict[Sign, Sequence[Place]] = {
        NO_EFFECT if measure in ("ε-strength", "span") else CANNOT: _places(cell for cell in cells if cell.neutral),
        NOT_KNOWN: _places(cell for cell in cells if cell.neutral is None),
        NOT_TRIED: sorted(untried),
    }
    signs = {sign: places for sign, places in signs.items() if places}
    traces += [_signs(sign, places, 8 if len(columns) < 15 else 4) for sign, places in signs.items()]
    right = 52 if triangle else 18
    if triangle:
        traces.append(_alone(len(columns)))
    return theme.figure(
        [*traces, _targets(cells)],
        height,
        xaxis=_axis(columns, [-0.5, len(columns) - 0.5], _LABEL if len(columns) < 15 else 18, tickangle=_tilt(columns)),
        yaxis=_axis(rows, [len(rows) - 0.5, -0.5], _LABEL),
        margin={"l": 4, "r": right, "t": 74 if signs else 56, "b": 4},
        annotations=[_key(signs, right - 4)] if signs else [],
        hovermode="closest",
        hoverdistance=max(28, 400 // max(1, len(columns))),
        shapes=[_outline(cell) for cell in cells if cell.outlined],
    )


def _suiting(voice: AnyVoice, measure: Measure) -> Measure:
    """Each kind of answer has its own kind of strength, and of gain if it has any."""
    return cast(Measure, (measure == "gain" and voice.GAIN) or voice.STRENGTH)


def _tilt(labels: Sequence[str]) -> int:
    """The labels under the columns lie flat while they fit side by side."""
    if len(labels) < 3 or len(labels) * (max(map(len, labels)) + 2) <= 48:
        return 0
    return -40 if len(labels) < 15 else -65 if len(labels) < 20 else -90


def _cell(voice: AnyVoice, measure: Measure, row: Row, column: int, line: int, picked: Iterable[str]) -> Cell:
    hover, outlined = _hover(voice, row, voice.facts(row)), set(row.nodes) == set(picked)
    value, figure = _value(voice, row, measure), _figure(voice, row, measure)
    # A set that cannot change the best option can still be worth something to a later choice.
    neutral = False if measure == voice.GAIN and row.inert and row.worth > 0 else row.inert
    return Cell(column, line, neutral, value, figure, hover, row.nodes, outlined)


def _span_cell(
    voice: AnyVoice, spans: Mapping[Subset, Interval], row: Row, column: int, line: int, picked: Iterable[str]
) -> Cell:
    if row.nodes not in spans:
        return replace(_cell(voice, "strength", row, column, line, picked), neutral=None)
    (low, high), outlined = spans[row.nodes], set(row.nodes) == set(picked)
    hover = _hover(voice, row, [*voice.facts(row), sentences.span(low, high).removesuffix(".")])
    figure = f"{sentences.chance(low)}–\n{sentences.chance(high)}"
    return Cell(column, line, high - low < 1e-12, high - low, figure, hover, row.nodes, outlined)


def _hover(voice: AnyVoice, row: Row, facts: Iterable[str]) -> str:
    lines = [f"<b>{theme.literal(voice.network.title(name), 60)}</b>" for name in row.nodes[:8]]
    if row.size > 8:
        lines.append(f"and {row.size - 8:,} more")
    return "<br>".join([*lines, *(theme.literal(fact, 120) for fact in facts)])


def _value(voice: AnyVoice, row: Row, measure: Measure) -> float:
    return voice.gained(row) if measure == voice.GAIN else row.strength


def _figure(voice: AnyVoice, row: Row, measure: Measure) -> str:
    if measure == "price":
        return f"{'' if row.exact else '≈'}{sentences.number(voice.gained(row))}"
    if not row.exact:
        return sentences.roughly(_value(voice, row, measure))
    return sentences.percent(voice.gained(row)) if measure == voice.GAIN else sentences.strength(row)


def _scale(measure: Measure, values: Sequence[float]) -> dict[str, Any]:
    """Darker is always more likely to change the answer. Strength spans at least 50% to 100%, so that maps compare."""
    title, colours = TITLES[measure], theme.BLUES if measure == "span" else theme.SCALE
    low, high = 0.0, (max(values, default=0) or 1.0) if measure == "price" else max([0.01, *values])
    if measure in ("strength", "ε-strength"):
        low, high, colours = 0.5 if min(values, default=1) >= 0.5 else 0.0, 1.0, theme.SCALE[::-1]
    ticks = [low, (low + high) / 2, high]
    bar = {
        "title": {"text": title, "side": "top", "font": {"size": 12}},
        "tickvals": ticks,
        "ticktext": list(map(sentences.number if measure == "price" else _share, ticks)),
        "tickfont": {"size": 12},
        "orientation": "h",
        "thickness": 9,
        "outlinewidth": 0,
        "len": 230,
        "lenmode": "pixels",
        "ypad": 4,
        "xpad": 4,
    }
    corner = {"x": 1, "xanchor": "right", "y": 1, "yanchor": "bottom"}
    return {"zmin": low, "zmax": high, "colorscale": list(colours), "colorbar": bar | corner}


def _share(tick: float) -> str:
    return f"{100 * tick:.0f}%" if tick >= 0.1 else f"{100 * tick:.2g}%"


def _key(signs: Iterable[Sign], beyond: int) -> dict[str, Any]:
    """Return what the signs mean, on one line above the scale. It ends `beyond` pixels past the cells."""
    text = " \N{NO-BREAK SPACE} ".join(f'<span style="color:{s.colour}">{s.glyph}</span> {s.meaning}' for s in signs)
    corner = {"x": 1, "xref": "paper", "xanchor": "right", "y": 1, "yref": "paper", "yanchor": "bottom"}
    return corner | {"text": text, "xshift": beyond, "yshift": 52, "showarrow": False, "font": {"size": 12}}


def _signs(sign: Sign, places: Sequence[Place], size: int) -> dict[str, Any]:
    marker = {"symbol": sign.symbol, "size": size, "color": sign.colour, "line": {"color": sign.colour, "width": 1.5}}
    return _points(places) | {"mode": "markers", "marker": marker, "name": sign.meaning, "hoverinfo": "skip"}


def _alone(size: int) -> dict[str, Any]:
    """Return a word at the end of each row of a triangle, beside the cell that holds that node by itself."""
    font = {"color": theme.SLATE, "size": 10 if size >= 15 else 11}
    text = {"mode": "text", "text": "\N{NO-BREAK SPACE}← alone", "textposition": "middle right", "textfont": font}
    return _points([(i + 0.5, i) for i in range(size)]) | text | {"cliponaxis": False, "hoverinfo": "skip"}


def _writing(cells: Sequence[Cell], width: int, height: int) -> dict[str, Any]:
    """Return the figures of the coloured cells. Plotly fits their size to the cells, and their ink to the colour."""
    text = [[""] * width for _ in range(height)]
    for cell in cells:
        if cell.neutral is False:
            text[cell.row][cell.column] = theme.literal(cell.text).replace("\n", "<br>")
    return {"text": text, "texttemplate": "%{text}"}


def _targets(cells: Sequence[Cell]) -> dict[str, Any]:
    return _points(_places(cells)) | {
        "mode": "markers",
        "marker": {"color": "rgba(0, 0, 0, 0)", "size": 6, "maxdisplayed": 1},  # Points take clicks, drawn or not.
        "customdata": [cell.pick for cell in cells],
        "hovertext": [cell.hover for cell in cells],
        "hoverinfo": "text",
    }


def _places(cells: Iterable[Cell]) -> list[Place]:
    return [(cell.column, cell.row) for cell in cells]


def _points(places: Sequence[Place]) -> dict[str, Any]:
    return {"type": "scatter", "x": [x for x, _ in places], "y": [y for _, y in places], "showlegend": False}


def _outline(cell: Cell) -> dict[str, Any]:
    corners = {"x0": cell.column - 0.5, "x1": cell.column + 0.5, "y0": cell.row - 0.5, "y1": cell.row + 0.5}
    return {"type": "rect", "line": {"color": theme.BLUE, "width": 3}, **corners}


def _axis(labels: Sequence[str], extent: list[float], most: int, **options: Any) -> dict[str, Any]:
    texts = theme.labels(labels, most)
    font = {"size": 13 if len(labels) < 15 else 12 if len(labels) < 20 else 11}
    ticks: dict[str, Any] = {
        "ticks": "",
        "tickvals": list(range(len(labels))),
        "ticktext": texts,
        "tickfont": font,
        "ticklabeloverflow": "allow",
    }
    return theme.axis(range=extent, showgrid=False, **ticks, **options)
