"""A lesson's words on the page. They come from a file, so they are never given to Markdown."""

import re
from collections.abc import Callable

import streamlit as st
from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.present import markup
from pages.parts.widgets import text


def prose(words: str) -> Markup:
    """Paragraphs, parted by blank lines, in which `**` makes a term bold."""
    return Markup().join(markup.tag("p", line(lines)) for lines in re.split(r"\n\s*\n", words) if lines.strip())


def line(words: str) -> Markup:
    parts = enumerate(words.split("**"))
    return Markup().join(markup.tag("b", part) if i % 2 else marks.html(part) for i, part in parts)


def tile(key: str, label: str, on_click: Callable[[], None], *content: str) -> None:
    """Text that can be clicked. A button, which only a screen reader meets as `label`, lies over it."""
    with st.container(key=f"tile-{key}"):
        text.show(*content, cls="mi-tile")
        st.button(label, key=f"press-{key}", on_click=on_click)
