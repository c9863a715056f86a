"""The pieces of HTML that pages and screens are made of. Their classes are in `assets/web/page.css`.

Every `str` is escaped, and its `marks` are shown. Only `Markup`, which these functions return, is taken as HTML.
A control carries an action, which `assets/web/screen.js` sends back when the control is used.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from markupsafe import Markup, escape

from mapind_core.base import marks
from mapind_core.present.glossary import definition

Tone = Literal["info", "stable", "fragile", "open", "warning", "error"]
Action = Mapping[str, Any]  # what the user did, as JSON with a `kind`
Key = Iterable[tuple[str | None, str]]  # each colour, with what it means


def tag(name: str, /, *content: str, cls: str = "", action: Action | None = None, **attributes: str) -> Markup:
    """Return an element. An attribute that is empty is left out, and `_` in its name stands for `-`."""
    named = {"class": cls, **attributes, "data-action": json.dumps(action) if action else ""}
    opening = "".join(f' {key.replace("_", "-")}="{escape(marks.plain(text))}"' for key, text in named.items() if text)
    return Markup(f"<{name}{opening}>{''.join(map(marks.html, content))}</{name}>")


def term(word: str, shown: str | None = None) -> Markup:
    """Return a technical term of the glossary, with its definition on hover and on focus."""
    return tag("abbr", shown or word, title=definition(word), tabindex="0")


def block(*content: str, cls: str = "") -> Markup:
    """Return a block of running text."""
    return tag("div", *content, cls=f"mi-text {cls}".strip())


def caption(*content: str) -> Markup:
    """Return a quieter block, or nothing if there is nothing to say."""
    return block(*content, cls="mi-muted") if any(content) else Markup()


def heading(title: str, *aside: str) -> Markup:
    """Return a section's title, with a quieter remark on the same line."""
    return block(tag("h3", title), tag("span", *aside, cls="mi-muted"), cls="mi-heading")


def listing(lines: Iterable[str]) -> Markup:
    """Return a list with a rule between its lines."""
    return block(tag("ul", *(tag("li", line) for line in lines), cls="mi-list"))


def table(rows: Sequence[Sequence[str]], figures: bool = False) -> Markup:
    """Return a small table, whose first row is its headings and whose cells wrap. `figures` aligns them right."""
    head = tag("tr", *(tag("th", cell) for cell in rows[0]))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows[1:])
    return block(tag("table", head, *body, cls="mi-table mi-figures" if figures else "mi-table"))


def legend(key: Key) -> Markup:
    """Return a line that says what each colour means."""
    return block(*swatches(key), cls="mi-legend")


def swatches(key: Key) -> list[Markup]:
    """Return each colour as a small square beside its meaning."""
    return [tag("span", tag("i", style=f"background: {colour}"), words, cls="mi-key") for colour, words in key]


def notice(message: str, tone: Tone = "info") -> Markup:
    """Return a message in a tinted box, which a screen reader announces."""
    return block(tag("div", message, cls=f"mi-notice mi-{tone}", role="alert" if tone == "error" else "status"))


def card(kicker: str, headline: str, *details: str, tone: Tone = "info") -> Markup:
    """Return one conclusion: what it answers, the answer in a sentence, and a line for each detail."""
    lines = (tag("div", detail, cls="mi-detail") for detail in details if detail)
    parts = tag("div", kicker, cls="mi-kicker"), tag("div", headline, cls="mi-headline"), *lines
    return tag("section", *parts, cls=f"mi-card mi-{tone}")


def conclusion(*cards: Markup) -> Markup:
    """Return the cards that a page leads with, side by side."""
    return block(*cards, cls="mi-cards")


def bars(rows: Iterable[tuple[str, float, str]], leading: int = 0, stacked: bool = False) -> Markup:
    """Return up to six small bars, from (label, share, figure). The first `leading` are coloured.

    More than three stand in two columns, unless they are `stacked`.
    """
    parts = []
    for i, (label, share, figure) in enumerate(rows):
        bar = tag("div", tag("div", style=f"width: {share:.2%}"), cls="mi-bar mi-first" if i < leading else "mi-bar")
        parts.append(tag("span", label, title=label) + bar + tag("span", figure, cls="mi-figure"))
    first = len(parts) if stacked else 2 if len(parts) == 4 else 3
    columns = [tag("div", *rest, cls="mi-bars") for rest in (parts[:first], parts[first:]) if rest]
    return tag("div", *columns, cls="mi-columns")


def row(*content: str, cls: str = "") -> Markup:
    """Return things side by side, of which the first takes the spare room."""
    return tag("div", *content, cls=f"mi-row {cls}".strip())


def fold(summary: str, *content: str) -> Markup:
    """Return content that is hidden until its summary is clicked."""
    return tag("details", tag("summary", summary), *content, cls="mi-folded")


def button(label: str, action: Action, enabled: bool = True, cls: str = "", **attributes: str) -> Markup:
    """Return a button that sends an action."""
    disabled = "" if enabled else "disabled"
    return tag("button", label, cls=f"mi-button {cls}".strip(), action=action, disabled=disabled, **attributes)


def segments(label: str, options: Mapping[Any, str], chosen: Any, action: Action) -> Markup:
    """Return a row of buttons of which one is pressed. Each sends the action with its option as the `value`."""
    buttons = (
        button(title, {**action, "value": option}, aria_pressed=str(option == chosen).lower())
        for option, title in options.items()
    )
    return tag("div", *buttons, cls="mi-segments", role="group", aria_label=label)


def select(label: str, options: Sequence[tuple[str, Action | None]], chosen: int, remark: str = "") -> Markup:
    """Return a labelled list of (title, action). An option sends its action, and one without cannot be chosen."""
    listed = (
        tag(
            "option",
            marks.plain(title),
            action=action,
            selected="selected" if place == chosen else "",
            disabled="" if action else "disabled",
        )
        for place, (title, action) in enumerate(options)
    )
    return tag("label", tag("span", label, remark), tag("select", *listed, aria_label=label), cls="mi-select")


def form(name: str, boxes: Iterable[tuple[str, str]], label: str, action: Action, reason: str = "") -> Markup:
    """Return boxes, from (label, text), and a button that sends the action with their `texts` and the `form`'s name.

    What is typed stays for as long as the name does. `reason` says why it was last refused.
    """
    fields = (tag("label", tag("span", title), tag("input", value=text, autocomplete="off")) for title, text in boxes)
    parts = *fields, tag("button", label, cls="mi-button"), tag("div", reason, cls="mi-reason", role="alert")
    return tag("form", *parts, id=f"form-{name}", cls="mi-form", action={**action, "form": name})
