"""Which column is which node: the user may say so of any heading, and is asked about each that nearly names one.

table = column_choices.decided("cases", table, network)
"""

from itertools import islice

import streamlit as st

from mapind_core.base.errors import MapindError
from mapind_core.data.tables.matching import as_learned, column_nodes, giving, undecided, with_columns
from mapind_core.data.tables.table import Table
from mapind_core.network.model import Network
from mapind_core.present import markup
from pages.parts.widgets import bindings, pickers, table_upload, text

_ANSWERS = {True: "Yes, it is that node", False: "No, it is something else"}
_LISTED = 100  # columns


def decided(key: str, table: Table, network: Network) -> Table | None:
    """Return the table with the user's answers, once every question has one."""
    said = table_upload.for_headings(table, table_upload.by_column(key, "nodes"))
    table = with_columns(table, network, {each: node for each, node in said.items() if node is None or node in network})
    answered = _asked(key, table, network)
    _picker(key, as_learned(answered or table, network), network)
    return answered and as_learned(answered, network)


def _picker(key: str, table: Table, network: Network) -> None:
    """Let the user give any column to any node, or to none."""
    nodes, said = column_nodes(network, table), table_upload.by_column(key, "nodes")

    def title(node: str | None) -> str:
        return network.title(node) if node else "No node"

    with st.expander("Which column is which node", expanded=not any(nodes.values())):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            heading = pickers.select("Column", nodes, bindings.local(f"{key}-column", next(iter(nodes), None)))
            its_node = bindings.Binding(
                f"{key}-column-node",
                lambda: said.get(heading, nodes.get(heading)) or "",
                lambda node: said.update(giving(network, table, heading, node or None)),
                subject=lambda: (heading, table_upload.kept(key)),
            )
            pickers.select("is the node", ["", *network.nodes], its_node, title)
            st.button("Match by name again", key=f"{key}-forget-nodes", on_click=said.clear, disabled=not said)
        text.caption(" · ".join(f"{each} → {title(node)}" for each, node in islice(nodes.items(), _LISTED)))


def _asked(key: str, table: Table, network: Network) -> Table | None:
    try:
        near = undecided(network, as_learned(table, network))
    except MapindError as error:
        text.notice(error.labelled, "warning")
        return None
    if not near:
        return table
    columns: dict[str, str | None] = {}
    with st.container(border=True, key=f"{key}-columns-asked"):
        for heading, node in near.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                names = markup.tag("b", heading), " the node ", markup.tag("b", network.title(node))
                text.show("Is the column ", *names, "?")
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
