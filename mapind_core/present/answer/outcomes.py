"""What each option of a decision leads to: a table with a bar of the chances of each outcome that matters."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.present.sentences import chance

if TYPE_CHECKING:
    from mapind_core.present.answer.decision import DecisionVoice

MOST_OPTIONS = MOST_OUTCOMES = 4
ROOMY = 0.2  # the narrowest part of a bar that has its figure written in it
DARKEST, LIGHTEST = 30, 84  # in per cent. The states get shades of one blue, since no colour should say good or bad.

_TABLE = Markup('<table class="mi-leads"><tr><th>What each option leads to</th>{}</tr>{}</table>')
_KEY = Markup('<span><i style="{}"></i>{}</span>')
_PART = Markup('<span style="flex-grow: {:.4f}; {}" title="{}">{}</span>')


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


def _shades(how_many: int) -> list[str]:
    """Return a style for each state, from dark to light, with ink that can be read on it."""
    levels = (DARKEST + (LIGHTEST - DARKEST) * place / max(how_many - 1, 1) for place in range(how_many))
    return [f"background: hsl(209 62% {level:.0f}%); color: {'#FFF' if level < 50 else '#111'}" for level in levels]


def _heading(voice: "DecisionVoice", name: str) -> Markup:
    network = voice.network
    states = network.discrete(name).states
    shaded = zip(states, _shades(len(states)), strict=True)
    key = Markup(" ").join(_KEY.format(shade, network.state_title(name, state)) for state, shade in shaded)
    return Markup("<th>{} <small>{}</small></th>").format(network.title(name), key)


def _bar(voice: "DecisionVoice", name: str, chances: Mapping[str, float]) -> Markup:
    said = {state: f"{voice.network.state_title(name, state)}: {chance(p)}" for state, p in chances.items()}
    parts = (
        _PART.format(p, shade, said[state], chance(p) if p >= ROOMY else "")
        for (state, p), shade in zip(chances.items(), _shades(len(chances)), strict=True)
        if p
    )
    return Markup('<td><div role="img" aria-label="{}">{}</div></td>').format(
        ", ".join(said.values()), Markup().join(parts)
    )
