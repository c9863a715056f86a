"""Figures fade while they show an earlier question. `assets/web/fading.js` is their side of it."""

from secrets import token_hex

import streamlit as st

from pages.parts.shell import state


def question() -> str:
    """Return the stamp for a figure that is drawn now."""
    return str(st.session_state["announced"])


def announce() -> None:
    """Call this before any answer is sent. Being a style, it takes effect in the very frame that shows the answer."""
    if st.session_state.get("on-show") != state.workspace().key():
        st.session_state["announced"] = token_hex(4)
        note_shown()
    earlier = f'[data-question]:not([data-question=""], [data-question="{question()}"])'
    st.html(f"<style>{earlier} {{ opacity: var(--mi-faded); }}</style>")


def note_shown() -> None:
    """Note that the stamp stands for the present question. A screen that has just shown it then does not fade."""
    st.session_state["on-show"] = state.workspace().key()
