"""The clickable map. `assets/web/taxonomy.css` draws its branches."""

import streamlit as st

from mapind_core.present import markup
from mapind_core.present.taxonomy.kinds import EXPLAINING, METHODS, ROOT, SUPPORT, Kind
from mapind_core.question import Question
from pages.parts.widgets import text

FIRST = "stability"


def chosen() -> str:
    """Return the method on show. The page's address holds it too, so that a link opens it."""
    name = st.query_params.get("method", st.session_state.get("method"))
    st.session_state.method = name = name if name in METHODS else FIRST
    return str(name)


def choose(name: str) -> None:
    st.query_params["method"] = name


def show(selected: str, question: Question) -> None:
    with st.container(key="tree", gap=None):
        text.show(markup.tag("span", ROOT), cls="mi-root")
        with st.container(key="kinds", horizontal=True, wrap=False, gap=None):
            for kind in EXPLAINING:
                with st.container(key=f"kind-{kind.name}", gap="xxsmall"):
                    _branch(kind, selected, question)
        with st.container(key="kind-support", horizontal=True, vertical_alignment="center", gap="xxsmall"):
            _branch(SUPPORT, selected, question)


def _branch(kind: Kind, selected: str, question: Question) -> None:
    text.show(markup.tag("h3", kind.title), markup.tag("span", kind.question), cls="mi-kind")
    with st.container(horizontal=True, gap="xxsmall", vertical_alignment="center"):
        for method in kind.methods:
            st.button(
                method.title,
                key=f"{'leaf' if method.applies_to(question) else 'faded'}-{method.name}",
                on_click=choose,
                args=(method.name,),
                type="primary" if method.name == selected else "secondary",
                size="small",
                wrap=True,
            )
