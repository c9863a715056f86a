"""A lesson's words. They come from a file, so they are never taken as Markdown or HTML."""

import re

from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.present.markup import Action, tag

_TERM = re.compile(r"\b[Pf]\([^)]{1,24}\)")


def prose(words: str) -> Markup:
    """Return paragraphs, parted by blank lines, in which `**` makes a term bold."""
    return Markup().join(tag("p", line(lines)) for lines in re.split(r"\n\s*\n", words) if lines.strip())


def line(words: str) -> Markup:
    """Return running text in which `**` makes a term bold. No line ends within a short term such as P(x | y)."""
    words = _TERM.sub(lambda term: term[0].replace(" ", "\N{NO-BREAK SPACE}"), words)
    parts = enumerate(words.split("**"))
    return Markup().join(tag("b", part) if i % 2 else marks.html(part) for i, part in parts)


def tile(label: str, action: Action, *content: str) -> Markup:
    """Return a large button. A screen reader says the `label` before its content."""
    return tag("button", tag("span", f"{label} ", cls="mi-unseen"), *content, cls="mi-text mi-tile", action=action)
