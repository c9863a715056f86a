"""The bar of pages, in groups under the question that each group answers.

Streamlit's own sections are menus, which hide the pages until they are opened. So the bar stays flat, and the first
link of each group is given a caption, which `assets/web/streamlit.css` draws.
"""

from collections.abc import Mapping, Sequence

import streamlit as st
from streamlit.navigation.page import StreamlitPage

Groups = Mapping[str, Sequence[StreamlitPage]]


def show(groups: Groups) -> StreamlitPage:
    """Draw the bar, and return the chosen page."""
    pages = [page for group in groups.values() for page in group]
    chosen = st.navigation(pages, position="top")
    rules = []
    for caption, group in groups.items():
        first = f"nav > :nth-child({pages.index(group[0]) + 1})"
        rules.append(f'{first} {{ --mi-caption: "{caption}"; --mi-opens: 1; --mi-alone: {int(len(group) == 1)} }}')
    st.html(f"<style>{''.join(rules)}</style>")
    return chosen
