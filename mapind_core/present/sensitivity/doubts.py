"""The figures for rough numbers, and for the numbers behind a continuous answer."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from mapind_core.base.marks import capitalised, plain
from mapind_core.network.model import Network
from mapind_core.present import bars, theme
from mapind_core.present.answer.voices import AnyVoice
from mapind_core.present.bars import Trace
from mapind_core.present.network.graph import Look, Mark
from mapind_core.present.sensitivity import numbers, what_ifs
from mapind_core.present.sentences import YES_OR_NO, chance, percent, set_percent
from mapind_core.sensitivity_analysis.perturbation import Perturbation, Perturbations
from mapind_core.sensitivity_analysis.rough import Doubt, NodeDoubt
from mapind_core.stability.row import Interval

MOST = 8  # nodes, or numbers, in a figure
NUDGE_KEY = [(theme.ORANGE, "one of its numbers moves the answer by more than ε"), (theme.TEAL, "none found")]


def probability_range(voice: AnyVoice, doubt: Doubt) -> go.Figure:
    """Where the answer's probability lay in nine trials of ten, and where the model has it."""
    (_, now, _), *_ = voice.bars()
    dot: Trace = {"type": "scatter", "mode": "markers", "x": [now], "y": [0], "name": f"The model says {chance(now)}"}
    dot |= {"marker": {"color": theme.ORANGE, "size": 14}, "hoverinfo": "skip", "cliponaxis": False}
    traces = [_ranges([doubt.probability_range], theme.BLUE) | {"name": "9 trials of 10"}, dot]
    label = voice.subject
    return bars.chart([label], traces, "Probability", share=True, overlaid=True).update_layout(margin_r=130)


def overturning(network: Network, nodes: Sequence[NodeDoubt]) -> go.Figure:
    shares = [doubt.overturns for doubt in nodes[:MOST]]
    trace = bars.trace(
        shares, [f"{share:.0%}" if share in (0, 1) else percent(share) for share in shares], theme.ORANGE
    )
    return bars.chart(_titles(network, nodes), [trace], "Share of the trials", share=True)


def strengths(network: Network, nodes: Sequence[NodeDoubt]) -> go.Figure:
    trace = _ranges([doubt.strength_range for doubt in nodes[:MOST]], theme.BLUE)
    figure = bars.chart(_titles(network, nodes), [trace], "Strength, in 9 trials of 10", share=True)
    return figure.update_layout(margin_r=130)


def nodes_table(network: Network, nodes: Sequence[NodeDoubt]) -> pd.DataFrame:
    rows = [(network.title(doubt.node), doubt.overturns, *doubt.strength_range) for doubt in nodes]
    return pd.DataFrame(rows, columns=["Node", "Share of the trials", "Strength: from", "Strength: to"])


def _titles(network: Network, nodes: Sequence[NodeDoubt]) -> list[str]:
    return [network.title(doubt.node) for doubt in nodes[:MOST]]


def _ranges(ranges: Sequence[Interval], colour: str) -> Trace:
    """A range without width is still drawn, as a thin bar."""
    texts = [" to ".join(dict.fromkeys(map(chance, ends))) for ends in ranges]
    widths = [max(high - low, 0.005) for low, high in ranges]
    return bars.trace(
        widths, texts, colour, base=[high - width for (_, high), width in zip(ranges, widths, strict=True)]
    )


def nudges(voice: AnyVoice, found: Perturbations) -> go.Figure:
    """How far the answer moves with each of the numbers that it hangs on most, against ε."""
    shown, by = found.each[:MOST], set_percent(found.share)
    series = [
        ([nudge.smaller for nudge in shown], theme.BLUE, f"The number is {by} smaller"),
        ([nudge.larger for nudge in shown], theme.PURPLE, f"{by} larger"),
    ]
    labels = [numbers.term(voice.network, nudge) for nudge in shown]
    return what_ifs.chart(voice, list(map(capitalised, labels)), series)


def nudged_look(network: Network, found: Perturbations) -> Look:
    marks = dict.fromkeys(network.nodes, Mark(faded=True) if found.complete else Mark())
    marks |= dict.fromkeys(found.untried, Mark("not tried", theme.PURPLE))
    for name, nudge in found.by_node().items():
        marks[name] = Mark("moves it past ε", theme.ORANGE) if nudge.overturns else Mark(colour=theme.TEAL)
    return Look(marks)


def nudges_table(network: Network, each: Sequence[Perturbation]) -> pd.DataFrame:
    rows = [
        (plain(numbers.term(network, nudge)), nudge.value, nudge.move, YES_OR_NO[nudge.overturns]) for nudge in each
    ]
    return pd.DataFrame(rows, columns=["Number", "In the model", "Largest move of the answer", "More than ε"])
