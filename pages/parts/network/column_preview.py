"""How each column of the learning table is understood, with the controls that change it."""

from functools import partial

import streamlit as st

from mapind_core.base.errors import MapindError
from mapind_core.base.phrases import joined
from mapind_core.data.learning.columns import KINDS
from mapind_core.data.learning.cuts import checked_cuts
from mapind_core.data.learning.dataset import Dataset
from mapind_core.data.learning.reading import reading_of
from mapind_core.data.learning.understanding import understanding
from mapind_core.data.tables.table import Table
from mapind_core.network.model import Network
from mapind_core.network.origin import Reading
from pages.parts.widgets import bindings, pickers, table_upload, text

_NUMERIC = {"auto": "Binned if any column has states", "bins": "Binned into states", "gaussian": "Gaussian nodes"}
_BY_ROWS = "As the rows allow"
_KIND, _CUTS, _CODES = "read as", "cut points", "codes for missing"
_OPTIONS = {_KIND: "kinds", _CUTS: "cuts", _CODES: "codes"}  # what each column that can be edited sets

_said = partial(table_upload.by_column, "learn")


def show(table: Table, network: Network | None) -> tuple[tuple[object, ...], Dataset] | None:
    """Return the dataset with a key of all that it depends on, once it is read and every control can be followed."""
    numeric, bins, kinds, cuts, refusals = Reading.numeric, Reading.bins, {}, {}, []
    if network is None:
        numeric, bins = _numeric()
        kinds = table_upload.for_headings(table, _said("kinds"))
        for heading, typed in table_upload.for_headings(table, _said("cuts")).items():
            try:
                cuts[heading] = checked_cuts(heading, typed)
            except MapindError as error:
                refusals.append(str(error))
    reading = reading_of(table, numeric, bins, kinds, cuts)
    key = table.name, table.checksum, network, reading
    start = partial(understanding, table, network, reading)
    if (data := table_upload.result("learn-columns", key, "Reading the columns", start)) is not None:
        _columns(data)
        _remarks(data)
    if any(map(_said, _OPTIONS.values())):
        st.button("Guess each column again", on_click=_forget)
    if refusals:
        text.notice(" ".join(refusals), "error")
    return None if data is None or refusals else (key, data)


def _numeric() -> tuple[str, int | None]:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        way = bindings.local("learn-numeric", Reading.numeric)
        numeric = pickers.radio("Numeric columns", _NUMERIC, way, _NUMERIC.__getitem__, horizontal=True)
        if numeric == "gaussian":
            text.caption("A node with states cannot have a Gaussian parent, so a strong predictor of it may be lost.")
            return numeric, None
        how_many = bindings.local("learn-bins")
        return numeric, pickers.select_or_none(
            "Bins", range(2, 21), how_many, _BY_ROWS, placeholder=_BY_ROWS, width=190
        )


def _columns(data: Dataset) -> None:
    own = f"learn-columns-{st.session_state.setdefault('learn-edits', 0)}"

    def edited() -> None:
        for row, changes in st.session_state[own]["edited_rows"].items():
            if heading := data.columns[row].heading:
                for control, typed in changes.items():
                    _change(heading, control, (typed or "").strip())
        st.session_state["learn-edits"] += 1

    frame = data.to_frame()
    frame[_CODES] = [_said("codes").get(column.heading, "") for column in data.columns]
    if data.network is None:
        frame[_CUTS] = [_said("cuts").get(column.heading, column.written_cuts) for column in data.columns]
    editable = [_CODES] if data.network else [_KIND, _CODES, _CUTS]
    controls = " or ".join(f"“{control}”" for control in editable)
    text.heading("How each column is understood", f"Double-click under {controls} to change it.")
    st.data_editor(
        frame,
        hide_index=True,
        disabled=[name for name in frame if name not in editable],
        column_config={
            _KIND: st.column_config.SelectboxColumn(options=KINDS, required=True),
            _CODES: st.column_config.TextColumn(help="For this column alone, such as 0 where that means not measured"),
            _CUTS: st.column_config.TextColumn(help="Such as 200, 240 for three states. Each holds its lower cut"),
        },
        placeholder="",
        key=own,
        on_change=edited,
    )


def _change(heading: str, control: str, typed: str) -> None:
    """Cut points make a column binned, so they and any other kind replace each other."""
    _said(_OPTIONS[control]).pop(heading, None)
    if typed:
        _said(_OPTIONS[control])[heading] = typed
    if control == _CUTS and typed:
        _said("kinds").pop(heading, None)
    elif control == _KIND and typed != "bins":
        _said("cuts").pop(heading, None)


def _remarks(data: Dataset) -> None:
    text.show(f"{data.table.name}: {data.gaps()}")
    if cautions := [*data.notes, *(column.caution for column in data.used.values() if column.caution)]:
        text.caption(" ".join(cautions))
    if data.unused_codes:
        text.notice(f"No cell holds {joined(map(repr, data.unused_codes))}. Separate codes as in -9, 999.", "warning")
    if data.doubt:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.notice(data.doubt, "warning")
            found = {column.heading: column.likely_codes for column in data.used.values()}
            st.button("Count them as missing", on_click=table_upload.add_codes, args=("learn", found))


def _forget() -> None:
    for option in _OPTIONS.values():
        _said(option).clear()
