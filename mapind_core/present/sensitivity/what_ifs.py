"""Charts of the answer under other findings or other numbers."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from mapind_core.present import bars, theme
from mapind_core.present import graph_objects as go
from mapind_core.present.answer.voice import AnyVoice, Series
from mapind_core.present.bars import MOST_BARS, Trace
from mapind_core.present.sensitivity.findings import change
from mapind_core.present.sentences import DISTANCE_NAMES, number
from mapind_core.present.theme import SAFE, titled
from mapind_core.sensitivity_analysis.what_if import WhatIf


def cases(voice: AnyVoice, found: Sequence[WhatIf]) -> go.Figure:
    """Draw the answer in each case, those that harm it most first."""
    harmful = sorted(found, key=lambda case: (not case.overturns, voice.harm(case)))
    shown = [*voice.baseline(), *harmful[:MOST_BARS]]
    holding, lost = ([case if case.overturns == side else None for case in shown] for side in (False, True))
    series = [(holding, theme.BLUE, f"The {voice.NOUN} holds"), (lost, theme.ORANGE, "It does not")]
    return voice.what_if_chart([change(voice, case) for case in shown], series, overlaid=True)


def left_out(found: Sequence[WhatIf]) -> str:
    """Say that `cases` draws only some of them, if so."""
    return (
        f"Of {len(found):,} cases, the figure shows the {MOST_BARS} that tell most against the answer."
        if len(found) > MOST_BARS
        else ""
    )


def figures(voice: AnyVoice, title: str, labels: Sequence[str], series: Sequence[Series], overlaid: bool) -> go.Figure:
    """Draw the answer's probability, or its value, in each case."""
    figure = bars.chart(labels, _measures(series, voice.amount), title, share=voice.IN_PERCENT, overlaid=overlaid)
    return bars.with_level(figure, voice.break_even())


def moves(voice: AnyVoice, labels: Sequence[str], series: Sequence[Series], overlaid: bool) -> go.Figure:
    """Draw a bar from one continuous node's estimate to its new one. For several nodes, draw the distance."""
    explanation = voice.explanation
    epsilon = explanation.criterion.epsilon
    band = {"fillcolor": SAFE, "line": {"width": 0}, "layer": "below", "showlegend": True, "name": "Within ε of now"}
    if len(explanation.hypothesis) > 1:
        in_spreads = ", in s.d." if explanation.criterion.standardised else ""
        title = f"How far the answer moves ({DISTANCE_NAMES[explanation.criterion.distance]}{in_spreads})"
        return bars.chart(labels, _measures(series, number), title, overlaid=overlaid).add_vrect(0, epsilon, **band)
    ((node, now),) = explanation.assignment.items()
    traces = []
    for some, colour, name in series:
        ends = [float(case.assignment[node]) if case else None for case in some]
        texts = ["" if end is None else number(end, explanation.std[node]) for end in ends]
        traces.append(
            bars.trace([None if end is None else end - now for end in ends], texts, colour, name=name, base=now)
        )
    reach = 1.3 * max(epsilon, *(abs(move or 0) for trace in traces for move in trace["x"]))
    figure = bars.chart(labels, traces, "", overlaid=overlaid)
    figure.update_xaxes(range=[now - reach, now + reach], **titled(voice.network, node, 40))
    return figure.add_vrect(now - epsilon, now + epsilon, **band)


def _measures(series: Sequence[Series], written: Callable[[float], str]) -> list[Trace]:
    traces = []
    for some, colour, name in series:
        texts = [written(case.measure) if case else "" for case in some]
        traces.append(bars.trace([case.measure if case else None for case in some], texts, colour, name=name))
    return traces
