"""Text on a page.

Most Streamlit elements read Markdown, so a name from a file must never go into `st.markdown`, `st.caption`,
`st.error`, `st.toast` or a widget's label. Write it through this module, which escapes every `str` that it is given,
and shows its `marks`. A sentence that must go elsewhere, such as into a widget's options, needs `marks.plain`.
Only what `tag` and `term` return is taken as HTML. The classes are in `assets/web/page.css`.

    text.conclusion(text.card("Most probable explanation", sentence), ...)
    text.heading("Where to look next", "Rows are ordered by ", text.term("strength"), ".")
    text.notice(str(error), "error")
"""

from collections.abc import Iterable, Sequence
from typing import Literal

import streamlit as st
from markupsafe import Markup, escape

from mapind_core.base import marks
from mapind_core.present.glossary import GLOSSARY

Tone = Literal["info", "stable", "fragile", "open", "warning", "error"]


def tag(name: str, *content: str, cls: str = "", **attributes: str) -> Markup:
    """Return an HTML element. Its content and attributes are escaped, unless they are themselves `Markup`."""
    named = {"class": cls, **attributes}
    opening = "".join(f' {key}="{escape(marks.plain(value))}"' for key, value in named.items() if value)
    return Markup(f"<{name}{opening}>{Markup().join(map(marks.html, content))}</{name}>")


def term(word: str, shown: str | None = None) -> Markup:
    """Return a technical term of the glossary, with its definition on hover and on focus."""
    return tag("abbr", shown or word, title=GLOSSARY[word], tabindex="0")


def show(*content: str, cls: str = "") -> None:
    st.html(tag("div", *content, cls=f"mi-text {cls}"))


def paragraph(*content: str) -> None:
    show(*content)


def caption(*content: str) -> None:
    show(*content, cls="mi-muted")


def heading(title: str, *aside: str) -> None:
    """Show a section's title, with a quieter remark on the same line."""
    show(tag("h3", title), tag("span", *aside, cls="mi-muted"), cls="mi-heading")


def listing(lines: Iterable[str]) -> None:
    show(tag("ul", *(tag("li", line) for line in lines), cls="mi-list"))


def table(rows: Sequence[Sequence[str]], figures: bool = False) -> None:
    """Show a small table, whose first row is its headings and whose cells wrap. `figures` aligns them right."""
    head = tag("tr", *(tag("th", cell) for cell in rows[0]))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows[1:])
    show(tag("table", head, *body, cls="mi-table mi-figures" if figures else "mi-table"))


def legend(keys: Iterable[tuple[str | None, str]]) -> None:
    """Show what each colour means, from (colour, words)."""
    show(*swatches(keys), cls="mi-legend")


def swatches(keys: Iterable[tuple[str | None, str]]) -> list[Markup]:
    return [tag("span", tag("i", style=f"background: {colour}"), words, cls="mi-key") for colour, words in keys]


def notice(message: str, tone: Tone = "info") -> None:
    """Show what `st.info`, `st.warning` and `st.error` would, with the message left as text."""
    show(tag("div", message, cls=f"mi-notice mi-{tone}", role="alert" if tone == "error" else "status"))


def card(kicker: str, headline: str, *details: str, tone: Tone = "info") -> Markup:
    """Return one conclusion: what it answers, the answer in a sentence, and a line for each detail."""
    lines = (tag("div", detail, cls="mi-detail") for detail in details if detail)
    parts = tag("div", kicker, cls="mi-kicker"), tag("div", headline, cls="mi-headline"), *lines
    return tag("section", *parts, cls=f"mi-card mi-{tone}")


def conclusion(*cards: Markup) -> None:
    """Show the cards that a page leads with, side by side."""
    show(*cards, cls="mi-cards")
