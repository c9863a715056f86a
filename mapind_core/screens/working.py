"""Show the working, wherever a set can be chosen."""

from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from mapind_core.present import markup
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.session import results
from mapind_core.stability.row import Row, Subset


def switch(shown: bool, action: markup.Action) -> Markup:
    """Return the button that shows the working, or hides it."""
    return markup.button(f"{'Hide' if shown else 'Show'} the working", action)


def picker(voice: AnyVoice, nodes: Subset, choosing: Callable[[list[str]], markup.Action]) -> Markup:
    """Return a list that makes any other set of this one, a node at a time."""
    options: list[tuple[str, markup.Action | None]] = [("Add or remove a node…", None)]
    for name in voice.explanation.question.candidates:
        changed = sorted({*nodes} ^ {name})
        title = f"{'Remove' if name in nodes else 'Add'} {voice.network.title(name)}"
        options.append((title, choosing(changed) if changed else None))
    return markup.tag("div", markup.select("The set R", options, 0), cls="mi-set-picker")


def laid_out(voice: AnyVoice, row: Row) -> Markup:
    """Work a measured set out, which is done only once, and lay it out."""
    explanation = voice.explanation
    key = "working", explanation.question.key(), row.nodes, row.strength, row.interval
    return voice.working(results.remembered(key, explanation.question.network, partial(explanation.working, row)))
