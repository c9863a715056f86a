"""What each option of a decision leads to: a table with a bar of the chances of each outcome that matters."""

from collections.abc import Mapping
from itertools import cycle
from typing import TYPE_CHECKING

from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.present import theme
from mapind_core.present.sentences import chance

if TYPE_CHECKING:
    from mapind_core.present.answer.decision import DecisionVoice

MOST_OPTIONS = MOST_OUTCOMES = 4
ROOMY = 0.2  # the narrowest part of a bar that has its figure written in it
COLOURS = (*theme.SERIES[:4], theme.SLATE)

_TABLE = Markup('<table class="mi-leads"><tr><th>What each option leads to</th>{}</tr>{}</table>')
_KEY = Markup('<span><i style="background: {}"></i>{}</span>')
_PART = Markup('<span style="flex-grow: {:.4f}; background: {}" title="{}">{}</span>')


def table(voice: "DecisionVoice") -> Markup:
    """Draw the best options down, and the outcomes across. `assets/web/outcomes.css` styles it."""
    decision = voice.explanation
    outcomes = dict(list(decision.outcomes.items())[:MOST_OUTCOMES])
    if not outcomes:
        return Markup()
    rows = []
    for place, (option, _) in enumerate(decision.options[:MOST_OPTIONS]):
        cells = Markup().join(_bar(voice, name, chances[place]) for name, chances in outcomes.items())
        rows.append(Markup("<tr><td>{}</td>{}</tr>").format(marks.html(voice.label(option)), cells))
    return _TABLE.format(Markup().join(_heading(voice, name) for name in outcomes), Markup().join(rows))


def _heading(voice: "DecisionVoice", name: str) -> Markup:
    network = voice.network
    coloured = zip(network.discrete(name).states, cycle(COLOURS))
    key = Markup(" ").join(_KEY.format(colour, network.state_title(name, state)) for state, colour in coloured)
    return Markup("<th>{} <small>{}</small></th>").format(network.title(name), key)


def _bar(voice: "DecisionVoice", name: str, chances: Mapping[str, float]) -> Markup:
    said = {state: f"{voice.network.state_title(name, state)}: {chance(p)}" for state, p in chances.items()}
    parts = (
        _PART.format(p, colour, said[state], chance(p) if p >= ROOMY else "")
        for (state, p), colour in zip(chances.items(), cycle(COLOURS))
        if p
    )
    return Markup('<td><div role="img" aria-label="{}">{}</div></td>').format(
        ", ".join(said.values()), Markup().join(parts)
    )
