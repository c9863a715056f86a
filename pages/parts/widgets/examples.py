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
            opening = (lambda _, name=example.name: state.opened_example(name),)
            kind: Literal["primary", "secondary"] = "secondary" if i else "primary"
            st.button(f"Open “{example.title}”", on_click=state.act, args=opening, type=kind, width=260)
            text.caption(example.question)
