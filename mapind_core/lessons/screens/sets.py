"""Every set of a lesson's candidates, with what the two theorems settle."""

from itertools import groupby

from markupsafe import Markup

from mapind_core.lessons.figures import Sets
from mapind_core.lessons.pruning import Settled
from mapind_core.lessons.scene import Scene
from mapind_core.present import markup, sentences, theme
from mapind_core.screens import pictures

MOST_NAMED = 15  # sets whose names fit on the screen
KEY = [(theme.TEAL, "✓ Cannot change the answer"), (theme.ORANGE, "✗ Can change the answer")]


def figure(scene: Scene, sets: Sets) -> Markup:
    """Return the sets under their key."""
    if not sets:
        return Markup()
    if len(sets) > MOST_NAMED:
        key = [*KEY, (None, "Each column is a set. A framed one was tried, and a dashed one is open.")]
        parts, cls = _columns(scene, sets), "mi-lesson-sets mi-set-columns"
    else:
        key, parts, cls = [*KEY], _chips(scene, sets), "mi-lesson-sets"
    picture = pictures.buttons(scene.workspace, "sets", key=key)
    return markup.legend(key) + markup.block(pictures.offered(Markup().join(parts), picture, cls))


def _chips(scene: Scene, sets: Sets) -> list[Markup]:
    """Return a row for each size of set, the largest on top."""

    def chip(nodes: tuple[str, ...]) -> Markup:
        title, known = sentences.plus(scene.network, nodes), sets[nodes]
        return markup.tag("span", markup.tag("b", title), markup.tag("small", _verdict(known)), cls=_look(known))

    return [markup.tag("div", *map(chip, same_size)) for _, same_size in groupby(sets, len)][::-1]


def _columns(scene: Scene, sets: Sets) -> list[Markup]:
    """Return a row for each node, and a column for each set with a dot for each of its members."""
    every = max(sets, key=len)

    def column(nodes: tuple[str, ...]) -> Markup:
        known = sets[nodes]
        dots = (markup.tag("b", "●" if name in nodes else "") for name in every)
        title = f"{sentences.plus(scene.network, nodes)}: {_verdict(known)}"
        return markup.tag("span", *dots, markup.tag("b", _mark(known) if known else ""), cls=_look(known), title=title)

    return [markup.tag("p", *(markup.tag("b", scene.network.title(name)) for name in every)), *map(column, sets)]


def _mark(known: Settled) -> str:
    return "✓" if known.independent else "✗"


def _verdict(known: Settled | None) -> str:
    return f"{_mark(known)} {known.reason}" if known else "open"


def _look(known: Settled | None) -> str:
    if known is None:
        return "mi-open"
    tone = "mi-stable" if known.independent else "mi-fragile"
    return f"{tone} mi-tried" if known.reason == "tried" else tone
