"""Figures, bars and tables.

charts.show(case_figures.scatter(cases), key="case-scatter", on_pick=lambda case: ...)
charts.scan_table(voice, survey, "scan")
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from mapind_core.data.tables.spreadsheet import as_csv
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.stability import tables
from mapind_core.stability.survey import Survey
from pages.parts.shell import fading
from pages.parts.widgets import actions, pictures, text

SHOWN_ROWS = 2_000


def show(
    figure: go.Figure, key: str, on_pick: Callable[[Any], object] | None = None, picture: Markup | None = None
) -> None:
    """Draw a Plotly figure. Clicking a scatter's point calls `on_pick` with its `customdata`, as JSON has it.

    `picture` is from `pictures.buttons`. Without it, the download takes the caption that has the name of `key`.
    """
    data = {
        "figure": figure.to_json(validate=False),
        "height": figure.layout.height,
        "clickable": on_pick is not None,
        "picture": picture or pictures.buttons(key),
        "question": fading.question(),
    }
    actions.mount("chart.js", key, data, lambda action: on_pick and on_pick(action["pick"]))


def scan_table(voice: AnyVoice, survey: Survey, name: str) -> None:
    """Show all the sets that were judged."""
    if survey.rows:
        folded("All the sets tried", partial(tables.of_rows, voice, survey.rows.values()), name)


def folded(title: str, make: Callable[[], pd.DataFrame], name: str) -> None:
    """Show a table in an expander, made only while that is open. It downloads as `name`.csv.

    Keep the title fixed, since a new one closes the expander.
    """
    with st.expander(f"{title}, as a table", key=f"{name}-sets", on_change="rerun") as expander:
        if expander.open:
            table(make(), f"{name}.csv", name)


def download(label: str, data: Any, filename: str, mime: str, key: str | None = None) -> None:
    """Show a button that downloads a file and leaves the page as it is."""
    st.download_button(label, data, filename, mime, key, on_click="ignore", icon=":material/download:")


def table(frame: pd.DataFrame, filename: str, key: str) -> None:
    """Show a table, and a button that downloads all of it as CSV."""
    st.dataframe(tables.shown(frame.head(SHOWN_ROWS)), hide_index=True, placeholder="", key=f"{key}-table")
    with st.container(horizontal=True, vertical_alignment="center"):
        # The file is made now, since one made on demand is dropped if the page runs again meanwhile.
        download("Download CSV", as_csv(frame), filename, "text/csv", f"{key}-csv")
        if len(frame) > SHOWN_ROWS:
            text.caption(f"Showing the first {SHOWN_ROWS:,} rows. The file has all {len(frame):,}.")
