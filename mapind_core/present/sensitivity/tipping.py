"""Tipping points as lines, as colours on the graph, and as a slider's data, for `assets/web/sensitivity/`.

The lines are HTML and not a Plotly figure, so that a row with many parents keeps its whole name.
"""

import json
from collections.abc import Sequence
from typing import Any

import pandas as pd
from markupsafe import Markup

from mapind_core.base.limits import MOST_FACTOR, NEAR_FACTOR
from mapind_core.base.marks import html, plain
from mapind_core.network.model import Network
from mapind_core.present import sentences, theme
from mapind_core.present.answer.voices import AnyVoice
from mapind_core.present.network.graph import Look, Mark
from mapind_core.present.sensitivity import numbers
from mapind_core.sensitivity_analysis.curve import Curve, scale
from mapind_core.sensitivity_analysis.tipping import TippingPoint, TippingPoints

MOST_LINES = 6
NEARNESS = {  # by the factor that a node's nearest point lies within
    NEAR_FACTOR: (theme.SCALE[3], "a small error tips it"),
    10.0: (theme.ORANGE, "a large one"),
    MOST_FACTOR: (theme.SCALE[0], "only a gross one"),
}
GRAPH_KEY = [*NEARNESS.values(), (theme.TEAL, "none found")]
LINE_KEY = [(theme.BLUE, "the answer holds"), (theme.ORANGE, "it tips")]

_LINE = Markup("""<div class="mi-line" data-number="{number}"><{tag} class="mi-number">
<span class="mi-entry">The chance of {entry} {condition}</span>
<span class="mi-scale"><span>{start}</span><span class="mi-track">
<span class="mi-holds" style="left: {low:.2%}; right: {beyond:.2%}"></span>
<span class="mi-value" style="--at: {value_at:.2%}"><span>the model says {value}</span></span>
<span class="mi-tip" style="--at: {tip_at:.2%}"><span>tips {where}{then}</span></span>
</span><span>{end}</span></span></{tag}></div>""")


def identity(point: TippingPoint) -> str:
    """What names a number for as long as the network keeps its names."""
    return json.dumps([point.node, point.given, point.state])


def lines(voice: AnyVoice, points: Sequence[TippingPoint], clickable: bool = False) -> Markup:
    """A line for each number, with its value, the stretch where the answer holds, and the point where it tips."""
    return Markup().join(_line(voice, point, clickable) for point in points)


def _line(voice: AnyVoice, point: TippingPoint, clickable: bool) -> Markup:
    (start, end), network = scale(point), voice.network
    low, high, value_at, tip_at = (_along(point, each) for each in (*point.holds, point.value, point.tips_at))
    (value, tips_at), ends = numbers.shares(point.value, point.tips_at), numbers.shares(start, end)
    obvious = [network.sizes[name] for name in point.assignment] == [2]
    changed = {name: state for name, state in point.assignment.items() if state != voice.explanation.assignment[name]}
    return _LINE.format(
        tag="button" if clickable else "div",
        number=identity(point) if clickable else "",
        entry=html(numbers.entry(network, point)),
        condition=html(numbers.condition(network, point.given)),
        start=ends[0],
        end=ends[1],
        low=low,
        beyond=1 - high,
        value=value,
        value_at=value_at,
        where=f"{numbers.side(point)} {tips_at}" if tips_at != value else f"just {numbers.side(point)} that",
        tip_at=tip_at,
        then="" if obvious or len(point.assignment) > 1 else f", to {sentences.states(network, changed)}",
    )


def _along(point: TippingPoint, value: float) -> float:
    start, end = scale(point)
    return min(max((value - start) / (end - start), 0.0), 1.0)


def trial(voice: AnyVoice, curve: Curve) -> dict[str, Any]:
    """All that the slider shows at each of its stops, so that the browser can redraw without asking or computing."""
    point, values = curve.point, curve.values.tolist()
    colours = theme.SERIES[: len(curve.answers)]
    return {
        "number": identity(point),
        "values": values,
        "places": [_along(point, value) for value in values],
        "own": values.index(point.value),
        "tip": _along(point, point.tips_at),
        "shown": [numbers.shares(value, point.tips_at, point.value, finer=1)[0] for value in values],
        "said": [html(numbers.tried_value(voice, curve, stop)) for stop in range(len(values))],
        "holds": [leader is None for leader in curve.leaders],
        "answers": [
            {
                "label": plain(numbers.answer_label(voice, answer)),
                "colour": colour,
                "chances": [round(chance, 4) for chance in chances],
                "shown": list(map(sentences.chance, chances)),
            }
            for answer, colour, chances in zip(curve.answers, colours, curve.probabilities.tolist(), strict=True)
        ],
    }


def look(network: Network, found: TippingPoints) -> Look:
    """Each node by how near its nearest point is. Those whose numbers cannot matter are faded."""
    marks = dict.fromkeys(network.nodes, Mark(faded=True)) | dict.fromkeys(found.nodes, Mark(colour=theme.TEAL))
    marks |= dict.fromkeys(found.untried, Mark("not tried", theme.PURPLE))
    for name, point in found.by_node().items():
        colour, _ = next(band for most, band in NEARNESS.items() if point.factor <= most)
        value, tips_at = numbers.shares(point.value, point.tips_at)
        marks[name] = Mark(f"a tie at {value}" if value == tips_at else f"{value} → {tips_at}", colour)
    return Look(marks)


def table(voice: AnyVoice, points: Sequence[TippingPoint]) -> pd.DataFrame:
    network = voice.network
    rows = [
        (
            plain(numbers.entry(network, point)),
            plain(numbers.condition(network, point.given)).removeprefix("given "),
            point.value,
            point.tips_at,
            point.factor,
            plain(voice.becomes(point.assignment)),
        )
        for point in points
    ]
    return pd.DataFrame(rows, columns=["Chance of", "Given", "In the model", "Tips at", "Factor of the odds", "Then"])
