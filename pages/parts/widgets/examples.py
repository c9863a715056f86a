"""A way on for a user whose own network has nothing for a page to show."""

from collections.abc import Iterable
from typing import Literal

import streamlit as st

from mapind_core.formats.examples import Example
from pages.parts.shell import state
from pages.parts.widgets import text


def offer(heading: str, examples: Iterable[Example]) -> None:
    """Show a button that opens each example, beside its question."""
    text.heading(heading, "Undo brings your work back.")
    for i, example in enumerate(examples):
        with st.container(horizontal=True, vertical_alignment="center"):
            kind: Literal["primary", "secondary"] = "secondary" if i else "primary"
            st.button(f"Open “{example.title}”", on_click=_open, args=(example.name,), type=kind, width=260)
            text.caption(example.question)


def _open(name: str) -> None:
    state.act(lambda _: state.opened_example(name))
    st.toast("The example is open. Undo brings your own work back.")
