"""The one look of every figure.

The colours read on a light page and on a dark one, and backgrounds are clear, so a figure need not know which it is on.
Meanings are told apart along the blue-to-orange axis or by lightness, which common colour blindness leaves intact.
"""

from __future__ import annotations

import html
import textwrap
from collections.abc import Sequence
from typing import Any

from mapind_core.base import marks
from mapind_core.network.model import Network
from mapind_core.present import graph_objects as go

BLUE = "#2F80D0"  # beliefs, and the explanation as it stands
ORANGE = "#E06C1B"  # whatever can change the explanation
TEAL = "#14A08C"
PURPLE = "#A56BC9"
GREY = "#8792A2"
SERIES = (BLUE, ORANGE, TEAL, PURPLE, GREY)

GRID = "rgba(135, 146, 162, 0.25)"
SCALE = ("#FCD765", "#F7A03C", "#E4602F", "#BE2F4A", "#8A1F6B")  # from "almost never changes it" to "often does"
BLUES = ("#BFE3E0", "#6FBFC0", "#2F8FA8", "#1F5C8B")  # for sets that cannot change it, from "hardly moves it" on

FONT = '"Source Sans", "Source Sans Pro", system-ui, sans-serif'
TEXT = {"size": 14}  # for figures that get projected


def literal(text: str, most: int | None = None) -> str:
    """Escape a user's text, since Plotly reads tags. Past `most` characters its middle is cut."""
    text = marks.plain(text)
    if most is not None and len(text) > most:
        tail = most // 3
        text = f"{text[: most - tail - 1].rstrip()}…{text[-tail:].lstrip()}"
    return html.escape(text, quote=False).replace("%{", "%&#123;")


def labels(texts: Sequence[str], most: int) -> list[str]:
    """Escape each text, and cut it no shorter than still tells them apart."""
    apart = len(set(map(literal, texts)))
    while len(set(cut := [literal(text, most) for text in texts])) < apart:
        most += max(6, most // 4)
    return cut


def wrapped(text: str, width: int, most: int | None = 4) -> list[str]:
    """Escape a text and break it into lines, for `<br>` to join."""
    return [literal(line) for line in textwrap.wrap(marks.plain(text), width, max_lines=most, placeholder="…")] or [""]


def figure(traces: Any = (), height: int = 360, **layout: Any) -> go.Figure:
    """Draw a figure in the theme. `layout` is Plotly's, and each key given replaces the theme's own."""
    themed = {
        "template": "none",
        "height": height,
        "font": {"family": FONT, "size": 13},
        "colorway": SERIES,
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hoverlabel": {"align": "left"},
        "xaxis": axis(),
        "yaxis": axis(),
    }
    return go.Figure(traces, themed | layout)


def axis(title: str = "", **options: Any) -> dict[str, Any]:
    """Return an axis that makes room for its labels and does not zoom. `title` is literal text."""
    themed = {"automargin": True, "fixedrange": True, "zeroline": False, "gridcolor": GRID}
    return themed | {"title": {"text": literal(title)}} | options


def faint(colour: str, opacity: float) -> str:
    """Return a hexadecimal colour with that opacity."""
    return "rgba({}, {}, {}, {})".format(*bytes.fromhex(colour.removeprefix("#")), opacity)


def projected(figure: go.Figure) -> go.Figure:
    """Give a figure larger lettering, and stand its curves on their axes."""
    figure.update_layout(legend_font=TEXT, margin_pad=0)
    figure.update_xaxes(tickfont=TEXT, title_font=TEXT, title_standoff=6, ticks="outside", tickcolor=GREY)
    figure.update_xaxes(showline=True, linecolor=GREY)
    return figure.update_yaxes(tickfont=TEXT, title_font=TEXT, title_standoff=6, ticklabelstandoff=5)


def titled(network: Network, name: str, most: int) -> dict[str, Any]:
    """Return the title of a node's axis, with its units."""
    units = f" ({literal(network[name].units, 16)})" if network[name].units else ""
    return {"title": {"text": literal(network.title(name), most) + units}}


SAFE = faint(TEAL, 0.2)  # where the answer moves by at most ε
