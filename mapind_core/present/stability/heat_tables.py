"""A grid of coloured cells as an HTML table, with its key. The classes are in `assets/web/heatmap.css`.

Every cell outside the scale has a sign of its own, so that a set that cannot change the answer never looks like one
that almost never does, or like one that was not tried.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.present.markup import Action, tag

_STEPS = 20  # patches in the key's band of colours


class Look(Enum):
    """How a cell is drawn: its class, the sign that stands in it if no figure does, and its meaning in the key."""

    PLAIN = "mi-hot", "", ""
    TOGETHER = "mi-hot mi-together", "", "Only together"
    QUIET = "mi-quiet", "•", "Adds little"
    CANNOT = "mi-cannot", "–", "Cannot change it"
    NO_EFFECT = "mi-cannot", "–", "No effect"
    NOT_KNOWN = "mi-unknown", "✕", "Not known"
    NOT_TRIED = "mi-untried", "○", "Not tried"

    def __init__(self, cls: str, sign: str, meaning: str) -> None:
        self.cls, self.sign, self.meaning = cls, sign, meaning


class Cell(NamedTuple):
    look: Look
    about: Sequence[str]  # what it stands for and what is known of that, for the pointer and for a screen reader
    value: float | None = None  # picks the colour, unless the cell is outside the scale
    figure: str = ""
    action: Action | None = None
    picked: bool = False


@dataclass(frozen=True)
class Ramp:
    """A scale of colours, from light to dark."""

    title: str
    colours: Sequence[str]
    ends: tuple[float, float]  # the values of the lightest and of the darkest
    ticks: Sequence[str]  # at the two ends and in the middle

    def share(self, value: float) -> float:
        return min(max((value - self.ends[0]) / (self.ends[1] - self.ends[0]), 0.0), 1.0)

    def colour(self, share: float) -> str:
        place = share * (len(self.colours) - 1)
        step = min(int(place), len(self.colours) - 2)
        lighter, darker = (bytes.fromhex(colour[1:]) for colour in self.colours[step : step + 2])
        return "#" + bytes(round(a + (b - a) * (place - step)) for a, b in zip(lighter, darker, strict=True)).hex()


@dataclass(frozen=True)
class Grid:
    """Rows with long labels and columns with short ones, so that no label is cut or slanted."""

    rows: Sequence[str]
    columns: Sequence[str]
    cells: Mapping[tuple[int, int], Cell]  # by row and column. Other places are blank.
    across: str = ""  # what the columns are
    triangle: bool = False  # The first column has each node alone, and the others are numbered after the rows.


def heatmap(ramp: Ramp, grid: Grid, folds: Iterable[Markup] = (), folded: Iterable[Cell] = ()) -> Markup:
    """Return a whole heatmap: its key, its table, and the folds under it. The key also covers the `folded` cells."""
    key = _key(ramp, [*grid.cells.values(), *folded])
    return tag("div", key, table(ramp, grid), *folds, cls="mi-heatmap")


def table(ramp: Ramp, grid: Grid) -> Markup:
    """Return the table. Tab stops at one of its buttons, and the arrows go on from there."""
    clickable = sorted(place for place, cell in grid.cells.items() if cell.action)
    stop = next((place for place in clickable if grid.cells[place].picked), clickable[0] if clickable else None)
    lines = []
    for y, label in enumerate(grid.rows):
        number = tag("b", str(y + 1)) if grid.triangle and len(grid.rows) > 1 else ""
        places = [(y, x) for x in range(y + 1 if grid.triangle else len(grid.columns))]
        cells = (_cell(ramp, grid.cells[place], place == stop) if place in grid.cells else "" for place in places)
        breakable = marks.html(label).replace("_", Markup("_<wbr/>"))
        heading = tag("th", tag("div", tag("span", breakable), number), scope="row")
        lines.append(tag("tr", heading, *(tag("td", cell) for cell in cells)))
    shape = f"--columns: {len(grid.columns)}; --rows: {len(grid.rows)}"
    return tag("table", _head(grid), tag("tbody", *lines), cls="mi-triangle" if grid.triangle else "", style=shape)


def _head(grid: Grid) -> Markup:
    if not any(grid.columns):
        return Markup()
    alone = [tag("th", grid.columns[0], rowspan="2", scope="col", cls="mi-alone")] if grid.triangle else []
    others = [tag("th", label, scope="col") for label in grid.columns[len(alone) :]]
    across = tag("th", grid.across, colspan=str(len(others)), cls="mi-across") if others else ""
    return tag("thead", tag("tr", tag("td", rowspan="2"), *alone, across), tag("tr", *others))


def _cell(ramp: Ramp, cell: Cell, stop: bool) -> Markup:
    looks = {"title": "\n".join(cell.about), "aria_label": ". ".join(cell.about)}
    cls, text = cell.look.cls, cell.figure or cell.look.sign
    if cell.value is not None:
        share = ramp.share(cell.value)
        looks["style"] = f"--heat: {ramp.colour(share)}"
        cls += " mi-dark" if share > 0.6 else ""
    if cell.action is None:
        return tag("span", text, cls=cls, action=None, role="img", **looks)
    pressed = str(cell.picked).lower()
    return tag(
        "button", text, cls=cls, action=cell.action, tabindex="" if stop else "-1", aria_pressed=pressed, **looks
    )


def _key(ramp: Ramp, cells: Sequence[Cell]) -> Markup:
    used = {cell.look for cell in cells}
    meant = (look for look in Look if look in used and look.meaning)
    signs = [tag("span", tag("i", look.sign, cls=look.cls), look.meaning) for look in meant]
    if any("≈" in cell.figure for cell in cells):
        signs.append(tag("span", tag("i", "≈"), "Estimate"))
    band = (tag("i", style=f"background: {ramp.colour(step / (_STEPS - 1))}") for step in range(_STEPS))
    ticks = (tag("span", tick) for tick in ramp.ticks)
    scale = tag("div", ramp.title, tag("div", *band), tag("div", *ticks), cls="mi-heat-scale")
    return tag(
        "div", scale, tag("div", *signs, cls="mi-heat-signs"), cls="mi-heat-key", style=f"--heat: {ramp.colours[1]}"
    )
