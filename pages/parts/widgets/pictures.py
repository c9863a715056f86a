"""The buttons that download a figure, for the pages that are no screens.

charts.show(figure, "posterior", picture=pictures.buttons("posterior", "Three nodes are left out."))
pictures.show(markup.bars(rows), pictures.buttons("budgets"))
"""

from markupsafe import Markup

from mapind_core.present.markup import Key
from mapind_core.present.pictures import Caption
from mapind_core.screens import pictures
from pages.parts.shell import state
from pages.parts.widgets import text


def buttons(caption: str | Caption, *notes: str, key: Key = ()) -> Markup:
    """Return the buttons of a figure about the user's workspace."""
    return pictures.buttons(state.workspace(), caption, *notes, key=key)


def show(figure: Markup, picture: Markup, cls: str = "") -> None:
    text.show(pictures.offered(figure, picture, cls))
