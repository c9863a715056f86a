"""A lesson's words. They come from a file, so they are never taken as Markdown or HTML."""

import re

from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.present.markup import Action, tag

_TERM = re.compile(r"\b[Pf]\([^)<>]{1,24}\)")  # It holds no tag, so it can be wrapped in one.


def prose(words: str) -> Markup:
    """Return paragraphs, parted by blank lines, in which `**` makes a term bold."""
    return Markup().join(tag("p", line(lines)) for lines in re.split(r"\n\s*\n", words) if lines.strip())


def line(words: str) -> Markup:
    """Return running text in which `**` makes a term bold. No line ends within a short term such as P(x | y)."""
    parts = enumerate(words.split("**"))
    html = "".join(tag("b", part) if i % 2 else marks.html(part) for i, part in parts)
    return Markup(_TERM.sub(r'<span class="mi-unbroken">\g<0></span>', html))


def tile(label: str, action: Action, *content: str) -> Markup:
    """Return a large button. A screen reader says the `label` before its content."""
    return tag("button", tag("span", f"{label} ", cls="mi-unseen"), *content, cls="mi-text mi-tile", action=action)
