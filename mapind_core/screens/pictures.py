"""The menu of buttons that download a figure as SVG and PNG. The files are made in `assets/web/pictures/`.

The buttons are markup that travels with their figure and holds its title and key, so they cost no element of their own.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from markupsafe import Markup

from mapind_core.present import markup, pictures, sentences, theme
from mapind_core.present.answer.voices import voice
from mapind_core.present.markup import Key
from mapind_core.present.pictures import CAPTIONS, About, Caption
from mapind_core.session import results
from mapind_core.session.file_names import picture_file
from mapind_core.session.workspace import Workspace

# The colours that `assets/web/canvas/card.js` gives to cards on paper.
_ROLES = {
    "hypothesis": (theme.BLUE, "to be explained"),
    "evidence": ("#39434F", "observed"),
    "set": ("#9A6A00", "a choice, or set by intervention"),
    "utility": ("#2E9460", "a utility"),
}


def buttons(workspace: Workspace, caption: str | Caption, *notes: str, key: Key = ()) -> Markup:
    """Return the buttons of a figure about the workspace. `caption` is a name in `CAPTIONS`, or one of your own.

    Give as `notes` whatever the page says of the figure's limits, since a slide must claim no more than the page.
    """
    told = _caption(workspace, caption)
    sheet = [
        markup.tag("div", told.title, cls="mi-picture-title"),
        *_lines(_subject(workspace, told.about)),
        markup.tag("div", cls="mi-picture-figure"),
        markup.tag("div", *markup.swatches(key), cls="mi-legend"),
        *_lines([told.reading, " ".join(filter(None, notes))]),
    ]
    each = (
        markup.tag("button", type="button", value=kind, aria_label=f"Download as {kind}: {told.title}")
        for kind in ("SVG", "PNG", "Plain SVG", "Plain PNG")
    )
    opener = markup.tag("summary", title="Download as a picture", aria_label=f"Download as a picture: {told.title}")
    # As plain text the sheet is escaped once more, which is what an attribute needs.
    name = picture_file(workspace, told.title)
    return markup.tag(
        "details", opener, markup.tag("div", *each), cls="mi-save", data_name=name, data_sheet="".join(sheet)
    )


def of_graph(
    workspace: Workspace, scene: Mapping[str, Any], caption: str | Caption, notes: Iterable[str], key: Key
) -> Markup:
    """Return the buttons of a `graph.scene`, with a key to the kinds of card that it has."""
    if not scene["nodes"]:
        return Markup()
    roles = {"set" if card["choice"] else card["role"] for card in scene["nodes"]}
    whole_key = [*(_ROLES[role] for role in _ROLES if role in roles), *key]
    reading = pictures.graph_reading(scene, _caption(workspace, caption))
    return buttons(workspace, caption, reading, *notes, key=whole_key)


def offered(figure: Markup, picture: Markup, cls: str = "") -> Markup:
    """Return a figure that is HTML, with its buttons."""
    return markup.tag("div", markup.tag("div", figure, cls=cls), picture, cls="mi-saves")


def _caption(workspace: Workspace, caption: str | Caption) -> Caption:
    if isinstance(caption, Caption):
        return caption
    named = CAPTIONS[caption]
    return named.calling_it(voice(results.explanation(workspace)).NOUN) if named.about >= About.ANSWER else named


def _subject(workspace: Workspace, about: About) -> Iterator[str]:
    yield pictures.question(about, workspace)
    if about >= About.ANSWER:
        yield pictures.answer(about, voice(results.explanation(workspace)))
    if about >= About.HYPOTHESIS and workspace.stakes and not workspace.deciding:
        yield sentences.stakes(workspace.network, workspace.stakes)


def _lines(said: Iterable[str]) -> list[Markup]:
    return [markup.tag("div", line, cls="mi-picture-note") for line in said if line]
