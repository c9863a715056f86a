"""Going to another page by a button. `st.switch_page` alone would leave it scrolled as far down as this one was."""

from functools import cache
from secrets import token_hex
from typing import Any, NoReturn

import streamlit as st

from mapind_core.assets import WEB


def go(page: str) -> NoReturn:
    st.session_state.arrival = token_hex()
    st.switch_page(page)


def arrive() -> None:
    """This stays on the page, since the next run may come before the browser has had it."""
    if token := st.session_state.get("arrival"):
        _component()(key="to-the-top", data={"token": token})


@cache
def _component() -> Any:
    return st.components.v2.component("top", js=(WEB / "top.js").read_text("utf-8"))
