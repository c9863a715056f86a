"""A button that opens a box for one file."""

from collections.abc import Callable

import streamlit as st


def show(label: str, prompt: str, key: str, take: Callable[[bytes, str], None]) -> None:
    """`take` is given the file's bytes and its name, and the box then closes."""
    # A new key empties the box, so that a mended file of the same name can be sent again.
    own = f"upload-{st.session_state.setdefault('uploads', 0)}"

    def sent() -> None:
        if (upload := st.session_state[own]) is not None:
            st.session_state.uploads += 1
            st.session_state[key] = False
            take(upload.getvalue(), upload.name)

    with st.popover(label, key=key, on_change="rerun"):
        st.file_uploader(prompt, key=own, on_change=sent)
