"""Offering the script that gives the figures on the screen."""

from collections.abc import Callable

import streamlit as st

from mapind_core.session.file_names import network_file
from pages.parts.shell import state
from pages.parts.widgets import text


def control(about: str, script: Callable[[], str]) -> None:
    """Show the button. `about` ends the file's name, and the script is written only while the box is open."""
    box = st.popover("Show as Python", key=f"python-{about}", icon=":material/code:", on_change="rerun")
    # The box chooses its side as it opens, which is before its contents come, so their room is kept for them.
    with box.container(height=380, width=680, border=False, gap="xsmall"):
        if box.open:
            code, name = script(), network_file(state.workspace(), f"-{about}.py")
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.download_button("Download script", code, name, "text/x-python", f"script-{about}", on_click="ignore")
                text.caption("Run it in the folder that holds any file that it names.")
            st.code(code, "python", wrap_lines=True)
