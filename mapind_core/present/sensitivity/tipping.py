"""Tipping points in words, as lines, as colours on the graph, and as a slider's data, for `assets/web/sensitivity/`.

The lines are HTML and not a Plotly figure, so that a row with many parents keeps its whole name.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from markupsafe import Markup

from mapind_core.base.limits import MOST_FACTOR, NEAR_FACTOR
from mapind_core.base.marks import html, plain
from mapind_core.base.phrases import count
from mapind_core.network.model import Network
from mapind_core.present import sentences, theme
from mapind_core.present.answer.presenters import Listing, OneNumberPresenter, Record
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.network.graph import Mark, Overlay
from mapind_core.present.sensitivity.numbers import condition, factor, shares, untried
from mapind_core.present.sentences import assignment
from mapind_core.present.stability.verdicts import Told
from mapind_core.sensitivity_analysis.curve import Curve, scale
from mapind_core.sensitivity_analysis.tipping import TippingPoint, TippingPoints
from mapind_core.stability.verdict import FRAGILE, OPEN, STABLE, Tone

MOST_LINES = 6
FAR = 5  # times the height of the two curves that cross
NEARNESS = {  # by the factor that a node's nearest point lies within
    NEAR_FACTOR: (theme.SCALE[3], "a small error tips it"),
    10.0: (theme.ORANGE, "a large one"),
    MOST_FACTOR: (theme.SCALE[0], "only a gross one"),
}
UNSEARCHED = "#8792A259"

LINE = Markup("""<div class="mi-line" data-number="{number}"><{tag} class="mi-number">
<span class="mi-entry">{entry}</span>
<span class="mi-scale"><span>{start}</span><span class="mi-track" style="background: {rest}">
<span class="mi-holds" style="left: {low:.2%}; right: {beyond:.2%}"></span>
<span class="mi-value" style="--at: {value_at:.2%}"><span>the model says {value}</span></span>
<span class="mi-tip" style="--at: {tip_at:.2%}"><span>tips {where}{then}</span></span>
</span><span>{end}</span></span></{tag}></div>""")


class TippingPresenter(OneNumberPresenter[TippingPoints]):
    LEGEND = (*NEARNESS.values(), (theme.TEAL, "none found"))
    TAGS = "A tag is the model's value, and where it tips."
    NUMBER = "number"

    def told(self) -> Told:
        voice, network, found, limits = self.voice, self.network, self.found, self._left_out()
        whole = not limits
        if not found:
            wrong = f"even if its odds are wrong by a factor of {MOST_FACTOR:,.0f}"
            headline = (
                f"No one {self.NUMBER} {'can' if whole else 'that was tried was seen to'} {voice.change}, {wrong}."
            )
            return Told.of(STABLE if whole else OPEN, headline, *limits)
        point = found[0]
        value, tips_at = shares(point.value, point.tips_at)
        subject = _chance_of(network, point.node, point.given, point.state)
        headline = f"The {voice.NOUN} tips if {subject} {passes(voice, point.rising, value, tips_at)}."
        other = f"other {self.NUMBER}" if whole else f"other {self.NUMBER} tried"
        nearest = f"That takes odds wrong by a factor of {factor(point.factor)}. No {other} tips it sooner."
        if point.assignment in voice.explanation.ties:
            nearest = f"The {voice.NOUN} is a tie, so a slight change is enough."
        tone: Tone = FRAGILE if point.factor < NEAR_FACTOR else OPEN
        return Told.of(tone, headline, f"Then {voice.becomes(point.assignment)}. {nearest}", *limits)

    def overlay(self) -> Overlay:
        marks = dict.fromkeys(self.network.elements, Mark(faded=True))
        marks |= dict.fromkeys(self.found.nodes, Mark(colour=theme.TEAL))
        marks |= dict.fromkeys(self.found.untried, Mark("not tried", theme.PURPLE))
        for name, point in self.found.by_node().items():
            colour, _ = next(band for most, band in NEARNESS.items() if point.factor <= most)
            value, tips_at = shares(point.value, point.tips_at)
            marks[name] = Mark(f"a tie at {value}" if value == tips_at else f"{value} → {tips_at}", colour)
        return Overlay(marks)

    def leading_nodes(self) -> list[str]:
        return list(self.found.by_node())

    def listing(self) -> Listing | None:
        return Listing("Every tipping point", map(self._record, self.found), "tipping-points") if self.found else None

    def points(self) -> TippingPoints:
        return self.found

    def reach(self) -> str:
        moved = f"The search covered {count(self.found.numbers, 'number')} that can bear on the {self.voice.NOUN}."
        how = f"Each was moved alone, until its odds were wrong by a factor of {MOST_FACTOR:,.0f}."
        return " ".join([moved, how, "Entries of 0% and 100% stay put.", *self._left_out()])

    def as_json(self) -> dict[str, Any]:
        reach = {field: getattr(self.found, field) for field in ("nodes", "numbers", "rivals", "complete", "untried")}
        return reach | {"points": [asdict(point) for point in self.found]}

    def _left_out(self) -> list[str]:
        rivals = f"Only the {count(self.found.rivals, 'next best answer')} could be tried as rivals."
        return list(filter(None, ["" if self.found.complete else rivals, untried(self.network, self.found.untried)]))

    def _record(self, point: TippingPoint) -> Record:
        return {
            "Chance of": plain(_entry(self.network, point)),
            "Given": plain(condition(self.network, point.given)).removeprefix("given "),
            "In the model": point.value,
            "Tips at": point.tips_at,
            "Factor of the odds": point.factor,
            "Then": plain(self.voice.becomes(point.assignment)),
        }


def identity(point: TippingPoint) -> str:
    """Return what names a number for as long as the network keeps its names."""
    return json.dumps([point.node, point.given, point.state])


def lines(voice: AnyVoice, points: Sequence[TippingPoint], clickable: bool = False) -> Markup:
    """Draw a line for each number, with its value, the stretch where the answer holds, and the point where it tips."""
    return Markup().join(_line(voice, point, clickable) for point in points)


def _line(voice: AnyVoice, point: TippingPoint, clickable: bool) -> Markup:
    (start, end), network = scale(point), voice.network
    low, high, value_at, tip_at = (_along(point, each) for each in (*point.holds, point.value, point.tips_at))
    (value, tips_at), ends = shares(point.value, point.tips_at), shares(start, end)
    obvious = [network.sizes[name] for name in point.assignment] == [2]
    changed = {name: state for name, state in point.assignment.items() if state != voice.explanation.assignment[name]}
    return LINE.format(
        tag="button" if clickable else "div",
        number=identity(point) if clickable else "",
        entry=html(f"The chance of {_entry(network, point)} {condition(network, point.given)}"),
        start=ends[0],
        end=ends[1],
        low=low,
        beyond=1 - high,
        value=value,
        value_at=value_at,
        where=where(voice, point.rising, value, tips_at),
        rest=colour_past(voice),
        tip_at=tip_at,
        then="" if obvious or len(point.assignment) > 1 else f", to {sentences.states(network, changed)}",
    )


def _along(point: TippingPoint, value: float) -> float:
    start, end = scale(point)
    return min(max((value - start) / (end - start), 0.0), 1.0)


def trial(voice: AnyVoice, curve: Curve) -> dict[str, Any]:
    """Return what the slider shows at each stop, so that the browser can redraw without asking or computing."""
    point, values = curve.point, curve.values.tolist()
    # A far worse option, such as a barred one, is left out, or it would flatten the two curves that cross.
    low, high = voice.axis(curve.figures[:2].ravel().tolist())
    drawn = [i for i, figures in enumerate(curve.figures) if figures.min() >= low - FAR * (high - low)]
    low, high = voice.axis(curve.figures[drawn].ravel().tolist())
    level = voice.break_even()
    return {
        "number": identity(point),
        "values": values,
        "places": [_along(point, value) for value in values],
        "own": values.index(point.value),
        "tip": _along(point, point.tips_at),
        "shown": [shares(value, point.tips_at, point.value, finer=1)[0] for value in values],
        "said": [html(tried_value(voice, curve, stop)) for stop in range(len(values))],
        "holds": [leader is None for leader in curve.leaders],
        "ends": ["100%", "0%"] if voice.IN_PERCENT else [sentences.number(end, high - low) for end in (high, low)],
        "level": level and {"height": level[0], "label": plain(level[1]), "colour": theme.PURPLE},
        "answers": [
            {
                "label": plain(_curve_label(voice, curve.answers[i])),
                "colour": colour,
                "heights": ((curve.figures[i] - low) / (high - low)).round(4).tolist(),
                "shown": list(map(voice.amount, curve.figures[i].tolist())),
            }
            for i, colour in zip(drawn, theme.SERIES, strict=False)
        ],
    }


def _curve_label(voice: AnyVoice, answer: Mapping[str, str]) -> str:
    return assignment(voice.network, answer) if len(answer) == 1 else voice.label(answer)


def kept(network: Network, node: str, given: Mapping[str, str], state: str, value: float) -> str:
    """Say that a value which was tried is now in the model."""
    rest = "The rest of that row was scaled to match."
    return f"In the model, {_chance_of(network, node, given, state)} is now {shares(value, finer=1)[0]}. {rest}"


def tried_value(voice: AnyVoice, curve: Curve, stop: int) -> str:
    """Say what one stop of the slider does."""
    leader, own = curve.leaders[stop], voice.having(float(curve.figures[0, stop]))
    if leader is None:
        return f"The {voice.NOUN} holds, with {own}."
    return f"It tips: {voice.becomes(leader)}. Today's {voice.NOUN} is left with {own}."


def _entry(network: Network, point: TippingPoint) -> str:
    return assignment(network, {point.node: point.state})


def passes(voice: AnyVoice, rising: bool, value: str, tips_at: str) -> str:
    """Say what a number must be for the answer to tip, to follow the number's name. Both figures are as written."""
    if tips_at == value:
        return f"is even slightly {_side(rising)} the model's {value}"
    return f"is {_past(voice, rising)} {tips_at}; the model says {value}"


def where(voice: AnyVoice, rising: bool, value: str, tips_at: str) -> str:
    """Say the same on the number's line, where the model's value stands beside it."""
    return f"just {_side(rising)} that" if tips_at == value else f"{_past(voice, rising)} {tips_at}"


def _side(rising: bool) -> str:
    """Name the side of the model's value on which the answer tips."""
    return "above" if rising else "below"


def _past(voice: AnyVoice, rising: bool) -> str:
    """Say where the answer is known to have tipped. With a later choice, it could lead again further on."""
    return _side(rising) if voice.explanation.objective.linear else f"just {_side(rising)}"


def colour_past(voice: AnyVoice) -> str:
    """Return the colour of a line past its tipping point, which is orange only if the answer is lost all the way."""
    return theme.ORANGE if voice.explanation.objective.linear else UNSEARCHED


def line_key(voice: AnyVoice) -> list[tuple[str, str]]:
    """Say what the colours of the lines mean."""
    beyond = "it tips" if voice.explanation.objective.linear else "not searched, and it could lead again"
    return [(theme.BLUE, f"the {voice.NOUN} holds"), (colour_past(voice), beyond)]


def _chance_of(network: Network, node: str, given: Mapping[str, str], state: str) -> str:
    row = f", {condition(network, given)}," if given else ""
    return f"the chance of {assignment(network, {node: state})}{row}"
