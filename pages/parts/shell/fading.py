"""Figures fade while they show an earlier question. `assets/web/fading.js` is their side of it."""

import streamlit as st

from pages.parts.shell import state


def question() -> str:
    """Return the stamp for a figure that is drawn now."""
    return str(st.session_state["announced"])


def announce() -> None:
    """Call this before any answer is sent. Being a style, it takes effect in the very frame that shows the answer."""
    st.session_state["announced"] = hash(state.workspace().key())
    earlier = f'[data-question]:not([data-question=""], [data-question="{question()}"])'
    st.html(f"<style>{earlier} {{ opacity: var(--mi-faded); }}</style>")
