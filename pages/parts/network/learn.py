"""Learning from a table, for the Network page: `learn.show(workspace)`."""

from dataclasses import replace
from functools import partial

import streamlit as st

from mapind_core.base.limits import MOST_COLUMNS
from mapind_core.data.learning.dataset import Dataset
from mapind_core.data.learning.learn import Learning, learning
from mapind_core.network.origin import Search
from mapind_core.present.network import edits
from mapind_core.present.network.layout import laid_out
from mapind_core.present.scripts import learning_script
from mapind_core.present.sentences import count
from mapind_core.session import editing
from mapind_core.session.workspace import Workspace
from pages.parts.network import column_preview
from pages.parts.shell import state
from pages.parts.widgets import as_python, bindings, column_choices, pickers, progress, table_upload, text

NEW, NUMBERS = "A new network from the columns", "Only its numbers"
AIMS = NEW, "This network's arcs and numbers", NUMBERS


def show(workspace: Workspace) -> None:
    with st.expander("Learn from data", key="learn", icon=":material/table:"):
        _form(workspace)


def _form(workspace: Workspace) -> None:
    table_upload.box("learn")
    if table_upload.kept("learn") is None:
        text.caption("Open a CSV or xlsx file with a column for each node and a row for each case.")
        return
    aims = AIMS if workspace.network.nodes else AIMS[:1]
    aim = pickers.radio("What to learn", aims, bindings.local("learn-aim", NEW), horizontal=True)
    with st.container(horizontal=True, vertical_alignment="bottom", key="learn-options"):
        table_upload.options("learn", own_codes=False)
    network = None if aim == NEW else workspace.network
    if (table := table_upload.table("learn", network)) is None:
        return
    if network is not None and (table := column_choices.decided("learn", table, network)) is None:
        return
    if (preview := column_preview.show(table, network)) is None:
        return
    key, data = preview
    lenient = False
    if data.fault:
        text.notice(f"{data.fault} If that is a code for a missing value, name it above.", "warning")
        lenient = pickers.checkbox(
            "Count such cells as gaps", bindings.local(f"learn-lenient-{table.checksum[:16]}", False)
        )
    search = None if aim == NUMBERS else _search(data)
    _run((key, search, lenient), replace(data, reading=replace(data.reading, lenient=lenient)), search)


def _search(data: Dataset) -> Search:
    names = list(data.used)[:MOST_COLUMNS]
    arcs = {f"{parent} → {child}": (parent, child) for parent in names for child in names if parent != child}
    with st.container(horizontal=True, vertical_alignment="top"):
        required, forbidden = (
            tuple(map(arcs.__getitem__, pickers.several(label, arcs, bindings.local(key, ()), placeholder="None")))
            for label, key in (("Required arcs", "learn-required"), ("Forbidden arcs", "learn-forbidden"))
        )
        most = pickers.select("Most parents", range(1, 11), bindings.local("learn-parents", 4), width=130)
        seed = pickers.select("Seed", range(1000), bindings.local("learn-seed", 0), width=130)
    text.caption("An arc says that two nodes depend on each other. Data alone seldom settle which is the cause.")
    return Search(required, forbidden, most, seed)


def _run(key: tuple[object, ...], data: Dataset, search: Search | None) -> None:
    """Work starts at the button, and its result is put in place once, as a step that can be undone."""

    def ask() -> None:
        st.session_state["learn-runs"] = st.session_state.get("learn-runs", 0) + 1
        st.session_state["learn-asked"] = key

    unreadable = bool(data.fault) and not data.reading.lenient
    st.button("Learn", key="learn-start", type="primary", on_click=ask, disabled=unreadable)
    if st.session_state.get("learn-asked") == key:
        start = partial(learning, data, search)
        job = progress.job("learning", st.session_state["learn-runs"], start, wait=0)
        progress.show(job, "Learning", lambda step: f"{step.stage}.")
        if job.finished and job.latest and (network := job.latest.network):
            network = laid_out(network) if search else network
            st.session_state["learn-asked"], st.session_state["learn-done"] = None, replace(job.latest, network=network)
            before = state.workspace()
            state.act(partial(editing.with_learned, network=network))
            st.session_state["learn-lost"] = edits.learned(before.network, editing.losses(before, state.workspace()))
            st.rerun()
    done: Learning | None = st.session_state.get("learn-done")
    if done and done.network and done.network.checksum == state.workspace().network.checksum:
        size = f"{count(len(done.network.nodes), 'node')} and {count(len(done.network.arcs), 'arc')}"
        text.notice(f"Learned a network of {size}. Undo brings back the one before.", "stable")
        if lost := st.session_state.get("learn-lost"):
            text.notice(lost, "warning")
        if done.cautions:
            text.notice(" ".join(caution.labelled for caution in done.cautions), "warning")
        as_python.control("learning", partial(learning_script, state.workspace().network))
