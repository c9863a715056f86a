"""What becomes of a discrete answer if all the numbers are rough, in words and figures."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any

from mapind_core.network.model import Network
from mapind_core.present import bars, theme
from mapind_core.present import graph_objects as go
from mapind_core.present.answer.presenters import AllNumbersPresenter, Exhibit, Listing, Record
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.bars import Trace
from mapind_core.present.sensitivity.numbers import estimate, of_trials, tone_of_trials, untried
from mapind_core.present.sentences import chance, names, number, percent
from mapind_core.present.stability.verdicts import MOST_NAMED, Told
from mapind_core.sensitivity_analysis.rough import Doubt, NodeDoubt, VerdictDoubt
from mapind_core.stability.row import Interval
from mapind_core.stability.survey import Survey

MOST = 8  # nodes in a figure


class RoughPresenter(AllNumbersPresenter[Doubt]):
    def told(self, survey: Survey) -> Told:
        voice, network, found = self.voice, self.network, self.found
        low, high = voice.apart(*found.probability_range)
        lay = f"was {low}" if low == high else f"lay between {low} and {high}"
        source = f"if it came from {number(found.cases)} {'case' if found.cases == 1 else 'cases'}"
        rest = [name for name in found.drawn if name not in found.counted] if found.counted else []
        if found.counted:
            learned = "the cases that it was learned from"
            source = f"{learned}, or else as {source}" if rest else learned
        uncounted = f"Without counts, and so taken as {number(found.cases)} cases a row: {names(network, rest)}."
        overturned = found.verdict.fragile if found.verdict and _none_can_now(survey) else 0.0
        every = "every probability" if found.untried or voice.explanation.question.deciding else "every number"
        held = f"the {voice.NOUN} held in {of_trials(found.holds, found.draws)}"
        return Told.of(
            tone_of_trials(found, overturned),
            f"With {every} as rough as {source}, {held}.",
            f"{estimate(found)} Its {voice.FIGURE} {lay} in 9 trials of 10.",
            _verdict(voice, found.verdict, survey, bool(found.unwatched)) if found.verdict else "",
            _unwatched(network, found, MOST_NAMED),
            uncounted if rest else "",
            _thinnest(network, *found.thinnest) if found.thinnest else "",
            untried(network, found.untried),
        )

    def trials(self) -> str:
        found, noun, tried = self.found, self.voice.NOUN, ""
        if found.verdict:
            tried = f"Estimated from {found.verdict.draws:,} trials, each judged against its own {noun}. "
        if found.unwatched:
            return tried + _unwatched(self.network, found, len(found.unwatched))
        return tried or f"No observation that is left says anything about the {noun} by itself."

    def exhibits(self) -> list[Exhibit]:
        heading, hint = f"How sure the {self.voice.NOUN} is", "Each trial draws all the probabilities anew."
        answer = Exhibit(heading, hint, probability_range(self.voice, self.found), "probability-range")
        if not self.found.verdict:
            return [answer]
        nodes, how_often = self.found.verdict.nodes, f"How often could each observation alone {self.voice.change}?"
        stays = f"The chance that the {self.voice.NOUN} stays, once that is observed."
        return [
            answer,
            Exhibit("How sure the verdict is", how_often, _overturning(self.network, nodes), "overturning"),
            Exhibit("Their strength", stays, _strengths(self.network, nodes), "strengths"),
        ]

    def listing(self) -> Listing | None:
        if not self.found.verdict:
            return None
        return Listing("Every observation tried", map(self._record, self.found.verdict.nodes), "doubt")

    def as_json(self) -> dict[str, Any]:
        figures = asdict(self.found)
        if self.voice.explanation.question.deciding:
            figures["value_range"] = figures.pop("probability_range")
        return figures

    def _record(self, doubt: NodeDoubt) -> Record:
        title, (low, high) = self.network.title(doubt.node), doubt.strength_range
        return {"Node": title, "Share of the trials": doubt.overturns, "Strength: from": low, "Strength: to": high}


def _thinnest(network: Network, node: str, cases: float) -> str:
    """Say what a learned row rests on, and which of those in use rests on least."""
    return (
        "A learned row rests only on the cases in which its node and all its parents were recorded. "
        f"The lowest count in use is {number(cases)}, with the smoothing, in {names(network, [node])}. "
        "The arcs were not varied."
    )


def _unwatched(network: Network, found: Doubt, most: int) -> str:
    """Name the candidates that were not tried in the drawn networks, with the reason for each."""
    slow = [name for name in found.unwatched if network.is_discrete(name)]
    continuous = [name for name in found.unwatched if not network.is_discrete(name)]
    reasons = {"continuous": continuous, "too slow": slow}
    return " ".join(
        f"Not tried as a further observation, being {reason}: {names(network, nodes, most)}."
        for reason, nodes in reasons.items()
        if nodes
    )


def _verdict(voice: AnyVoice, found: VerdictDoubt, survey: Survey, partial: bool) -> str:
    """Say how sure the verdict on single observations is, beside what the model's own numbers give."""
    which = "observation that was tried" if partial or survey.left_out else "observation"
    if not found.fragile:
        return f"In {of_trials(0, found.draws)} could one {which} {voice.change} alone."
    often = f"In {of_trials(found.fragile, found.draws)}, at least one {which} could {voice.change} alone"
    if _none_can_now(survey):
        return f"{often}, although with the model's own numbers none can."
    return f"{often}."


def _none_can_now(survey: Survey) -> bool:
    """Return whether no candidate alone can change the answer, with the model's own numbers."""
    rows = (survey.rows.get((name,)) for name in survey.candidates)
    return all(row is not None and row.changes is False for row in rows)


def probability_range(voice: AnyVoice, doubt: Doubt) -> go.Figure:
    """Draw where the answer's probability or value lay in nine trials of ten, and where the model has it."""
    now = voice.explanation.figure
    dot: Trace = {
        "type": "scatter",
        "mode": "markers",
        "x": [now],
        "y": [0],
        "name": f"The model says {theme.literal(voice.amount(now))}",
    }
    dot |= {"marker": {"color": theme.ORANGE, "size": 14}, "hoverinfo": "skip", "cliponaxis": False}
    traces = [_ranges([doubt.probability_range], theme.BLUE, voice.amount) | {"name": "9 trials of 10"}, dot]
    figure = bars.chart([voice.subject], traces, voice.FIGURE.capitalize(), share=voice.IN_PERCENT, overlaid=True)
    return bars.with_level(figure, voice.break_even()).update_layout(margin_r=130)


def _overturning(network: Network, nodes: Sequence[NodeDoubt]) -> go.Figure:
    """Draw how often each observation alone could change the answer."""
    often = [doubt.overturns for doubt in nodes[:MOST]]
    trace = bars.trace(often, [f"{share:.0%}" if share in (0, 1) else percent(share) for share in often], theme.ORANGE)
    return bars.chart(_titles(network, nodes), [trace], "Share of the trials", share=True)


def _strengths(network: Network, nodes: Sequence[NodeDoubt]) -> go.Figure:
    trace = _ranges([doubt.strength_range for doubt in nodes[:MOST]], theme.BLUE)
    figure = bars.chart(_titles(network, nodes), [trace], "Strength, in 9 trials of 10", share=True)
    return figure.update_layout(margin_r=130)


def _titles(network: Network, nodes: Sequence[NodeDoubt]) -> list[str]:
    return [network.title(doubt.node) for doubt in nodes[:MOST]]


def _ranges(ranges: Sequence[Interval], colour: str, written: Callable[[float], str] = chance) -> Trace:
    """A range without width is still drawn, as a thin bar."""
    texts = [" to ".join(dict.fromkeys(map(written, ends))) for ends in ranges]
    widths = [max(high - low, 0.005) for low, high in ranges]
    return bars.trace(
        widths, texts, colour, base=[high - width for (_, high), width in zip(ranges, widths, strict=True)]
    )
