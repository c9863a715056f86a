"""Going to another page by a button. `st.switch_page` alone would leave it scrolled as far down as this one was."""

from secrets import token_hex
from typing import NoReturn

import streamlit as st

from pages.parts.widgets import actions


def go(page: str, to: str = "") -> NoReturn:
    """Open the page at its top, or at the element whose key is `to`."""
    st.session_state.arrival = {"token": token_hex(), "selector": f".st-key-{to}" if to else ""}
    st.switch_page(page)


def arrive() -> None:
    """This stays on the page, since the next run may come before the browser has had it."""
    if arrival := st.session_state.get("arrival"):
        actions.mount("top.js", "to-the-top", arrival)
