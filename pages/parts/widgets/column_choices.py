"""Asking the user about each heading that nearly names a node.

table = column_choices.decided("cases", table, network)
"""

import streamlit as st

from mapind_core.base.errors import MapindError
from mapind_core.data.tables.matching import undecided, with_columns
from mapind_core.data.tables.table import Table
from mapind_core.network.model import Network
from pages.parts.widgets import bindings, pickers, text

_ANSWERS = {True: "Yes, it is that node", False: "No, it is something else"}


def decided(key: str, table: Table, network: Network) -> Table | None:
    """Return the table with the user's answers, once every question has one."""
    try:
        near = undecided(network, table)
    except MapindError as error:
        text.notice(error.labelled, "warning")
        return None
    if not near:
        return table
    columns: dict[str, str | None] = {}
    with st.container(border=True, key=f"{key}-columns-asked"):
        for heading, node in near.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                names = text.tag("b", heading), " the node ", text.tag("b", network.title(node))
                text.paragraph("Is the column ", *names, "?")
                answer = pickers.radio(
                    "Is this column that node?",
                    _ANSWERS,
                    bindings.local(f"{key}-column-{table.checksum[:16]}-{heading!r}-{node!r}"),
                    _ANSWERS.__getitem__,
                    horizontal=True,
                    label_visibility="collapsed",
                )
            if answer is not None:
                columns[heading] = node if answer else None
        if len(columns) < len(near):
            text.caption("The table waits for your answer, since a column that is left out could hold evidence.")
            return None
    return with_columns(table, network, columns)
