"""Text on a page: the pieces of `mapind_core.present.markup`, each shown as an element.

Most Streamlit elements read Markdown, so a name from a file must never go into `st.markdown`, `st.caption`,
`st.error`, `st.toast` or a widget's label. Write it through this module. A sentence that must go elsewhere, such as
into a widget's options, needs `marks.plain`.

    text.conclusion(markup.card("Most probable explanation", sentence), ...)
    text.heading("Where to look next", "Rows are ordered by ", markup.term("strength"), ".")
    text.notice(str(error), "error")
"""

from collections.abc import Callable
from typing import ParamSpec

import streamlit as st
from markupsafe import Markup

from mapind_core.present import markup

P = ParamSpec("P")


def _shown(make: Callable[P, Markup]) -> Callable[P, None]:
    def show(*arguments: P.args, **options: P.kwargs) -> None:
        # A piece with nothing to say keeps its element, so that those after it keep their identity.
        st.html(make(*arguments, **options) or markup.block())

    return show


show = _shown(markup.block)
caption = _shown(markup.caption)
heading = _shown(markup.heading)
listing = _shown(markup.listing)
table = _shown(markup.table)
legend = _shown(markup.legend)
notice = _shown(markup.notice)
conclusion = _shown(markup.conclusion)
