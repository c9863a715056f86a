"""The figures of the taxonomy's methods."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from mapind_core.explanation.taxonomy.decision import THRESHOLDS, DecisionCurve
from mapind_core.explanation.taxonomy.model import Arc, Parameters
from mapind_core.inference.ranking import Assignment
from mapind_core.network.model import Network
from mapind_core.present import bars, theme
from mapind_core.present.answer.discrete import DiscreteVoice
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.bars import MOST_BARS
from mapind_core.present.sensitivity.findings import change
from mapind_core.present.sentences import chance, plus, tally
from mapind_core.present.taxonomy import graph_sentences
from mapind_core.present.theme import faint, projected, titled
from mapind_core.sensitivity_analysis.what_if import WhatIf
from mapind_core.stability.row import Row
from mapind_core.stability.shift.profile import Snapshot

MOST_PANELS = 4


def parameters(network: Network, found: Parameters) -> go.Figure:
    """Draw the nodes that take the most numbers."""
    largest = sorted(found.by_node, key=lambda name: -found.by_node[name])[:MOST_BARS]
    counts = [found.by_node[name] for name in largest]
    title = f"Free numbers, for the {MOST_BARS} largest nodes" if len(found.by_node) > MOST_BARS else "Free numbers"
    return bars.chart([network.title(name) for name in largest], [bars.trace(counts, list(map(tally, counts)))], title)


def economy(found: Parameters) -> list[tuple[str, float, str]]:
    """Set the network against the full joint, as (label, share of the larger, figure) for two small bars."""
    counts, most = {"Network": found.total, "Full joint": found.joint}, max(found.total, found.joint, 1)
    return [(label, count / most, tally(count)) for label, count in counts.items()]


def strongest(network: Network, strengths: Mapping[Arc, float]) -> list[tuple[str, float, str]]:
    """Return small bars for the arcs, from the strongest down."""
    ranked = sorted(strengths.items(), key=lambda item: -item[1])
    return [(graph_sentences.arc(network, arc), value, chance(value)) for arc, value in ranked]


def ranking(voice: AnyVoice) -> go.Figure:
    labels, values, texts = zip(*voice.bars()[:MOST_BARS], strict=True)
    colours = [theme.BLUE if i <= len(voice.explanation.ties) else theme.GREY for i in range(len(values))]
    return bars.chart(labels, [bars.trace(values, texts, colours)], _probability_for(voice), share=True)


def update(voice: DiscreteVoice, rows: Sequence[tuple[Assignment, float, float]]) -> go.Figure:
    assignments, before, after = zip(*rows, strict=True)
    traces = [
        bars.trace(before, list(map(chance, before)), theme.GREY, name="Prior: before the findings"),
        bars.trace(after, list(map(chance, after)), name="Posterior: after them"),
    ]
    return bars.chart(list(map(voice.label, assignments)), traces, _probability_for(voice), share=True)


def _probability_for(voice: AnyVoice) -> str:
    name, *others = voice.explanation.hypothesis
    return "Probability" if others else f"Probability for {voice.network.title(name)}"


def densities(network: Network, after: Mapping[str, Snapshot], before: Mapping[str, Snapshot]) -> go.Figure:
    """Draw a panel for each node, with its prior if that is in `before`."""
    traces, layout = [], dict[str, Any]()
    for panel, name in enumerate(after, 1):
        suffix = str(panel) if panel > 1 else ""
        layers = [(before.get(name), "Prior: before the findings", theme.GREY), (after[name], "Posterior", theme.BLUE)]
        curves = [(seen, seen.density(0), label, colour) for seen, label, colour in layers if seen]
        top = max(y.max(initial=0) for _, (_, y), *_ in curves) or 1
        for seen, (x, y), label, colour in curves:
            points = {"x": x, "y": y} if len(x) else {"x": [seen.mode[0]] * 2, "y": [0, top]}  # a spike, if it is fixed
            look = {"line": {"color": colour, "width": 3}, "fill": "tozeroy", "fillcolor": faint(colour, 0.18)}
            place = {"xaxis": f"x{suffix}", "yaxis": f"y{suffix}", "showlegend": panel == 1 and bool(before)}
            traces.append({"type": "scatter", "mode": "lines", "name": label} | points | look | place)
        layout[f"xaxis{suffix}"] = theme.axis(showgrid=False) | titled(network, name, 40)
        layout[f"yaxis{suffix}"] = theme.axis(visible=False, rangemode="tozero")
    grid = {"rows": (len(after) + 1) // 2, "columns": min(len(after), 2), "pattern": "independent", "ygap": 0.4}
    return projected(theme.figure(traces, 320 if len(after) < 3 else 400, grid=grid, hovermode=False, **layout))


def competition(voice: AnyVoice, pairs: Sequence[tuple[WhatIf, WhatIf]]) -> go.Figure:
    seen, unseen = zip(*pairs, strict=True)
    return voice.what_if_chart(
        [change(voice, case) for case in seen],
        [(unseen, theme.GREY, "Without the effect's findings"), (seen, theme.BLUE, "With them")],
    )


def same_decision(curve: DecisionCurve, at: int | None, row: Row) -> go.Figure:
    """Draw the same-decision probability at each threshold, with a dot `at` one, and the strength as a level."""
    same = "With a fixed threshold instead" if at is None else "Same-decision probability"
    same = same if curve.after.exact else f"{same} (estimated)"
    strength = "Strength" if row.exact else "Strength (estimated)"
    line = {"type": "scatter", "mode": "lines", "hovertemplate": "%{x:.0%}: %{y:.1%}<extra></extra>"}
    steps = {"color": theme.PURPLE, "width": 3, "shape": "vh"}
    dot = {"mode": "markers", "marker": {"color": theme.PURPLE, "size": 15}, "showlegend": False, "cliponaxis": False}
    level = {"color": theme.ORANGE, "width": 2.5, "dash": "dash"}
    traces = [
        line | {"x": THRESHOLDS, "y": curve.same, "line": steps, "name": same},
        line | {"x": [0, 1], "y": [row.strength] * 2, "line": level, "name": strength},
    ]
    if at is not None:
        traces.append(line | dot | {"x": [THRESHOLDS[at]], "y": [curve.same[at]]})
    x_axis = theme.axis("Threshold", range=[0, 1], tickformat=".0%", showgrid=False)
    y_axis = theme.axis("Share of outcomes", range=[-0.02, 1.04], tickformat=".0%", dtick=0.25)
    return projected(theme.figure(traces, 250, xaxis=x_axis, yaxis=y_axis, margin={"l": 8, "r": 24, "t": 8, "b": 8}))


def next_observations(voice: AnyVoice, rows: Sequence[Row]) -> go.Figure:
    shown = rows[:MOST_BARS]
    labels = [plus(voice.network, row.nodes) for row in shown]
    worths = bars.trace([row.worth for row in shown], list(map(voice.worth, shown)), theme.ORANGE)
    return (
        bars.chart(labels, [worths], voice.WORTH)
        .update_xaxes(showticklabels=False, ticks="")
        .update_layout(margin_r=150)
    )
