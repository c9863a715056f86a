"""Learning from a table, for the Network page: `learn.show(workspace)`."""

from dataclasses import replace
from functools import partial

import streamlit as st

from mapind_core.base.limits import MOST_COLUMNS, MOST_RESAMPLES
from mapind_core.base.phrases import count
from mapind_core.data.learning.dataset import Dataset
from mapind_core.data.learning.learn import Learning, learning
from mapind_core.network.model import Network
from mapind_core.network.origin import Search
from mapind_core.present.network import edits
from mapind_core.present.network.layout import laid_out
from mapind_core.present.scripts import learning_script
from mapind_core.session import editing
from mapind_core.session.workspace import Workspace
from pages.parts.network import column_preview
from pages.parts.shell import state, switching
from pages.parts.widgets import as_python, bindings, column_choices, pickers, progress, table_upload, text

NEW, NUMBERS = "A new network from the columns", "Only its numbers"
AIMS = NEW, "This network's arcs and numbers", NUMBERS

_RESAMPLES = 0, 20, 50, 100, 200, 500, MOST_RESAMPLES
_TABLE_SUFFIXES = ".csv", ".tsv", ".xlsx", ".xls", ".cas"


def is_table(filename: str) -> bool:
    return filename.lower().endswith(_TABLE_SUFFIXES)


def take(data: bytes, filename: str) -> None:
    """Keep a table from the sidebar's File box, to learn from. The user's network is left alone."""
    state.session.dismiss()
    table_upload.keep("learn", filename, data)
    st.session_state["learn-sent"] = True


def follow() -> None:
    """Go to the form, if a table has just been sent to it."""
    if st.session_state.pop("learn-sent", False):
        st.session_state["learn-opening"] = True
        switching.go("pages/network.py", to="learn")


def resampled(network: Network) -> tuple[Network, ...]:
    """Return the networks of this one's bootstrap, if this session has learned it and it has not been edited."""
    done = _done(network)
    return done.resampled if done else ()


def show(workspace: Workspace) -> None:
    if st.session_state.pop("learn-opening", False):
        st.session_state["learn"] = True
    with st.expander("Learn from data", key="learn", icon=":material/table:", on_change="rerun"):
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
        target = pickers.select_or_none(
            "Column to predict",
            names,
            bindings.local("learn-target"),
            "None in particular",
            placeholder="None in particular",
            help="The arcs are then chosen to predict it well, and lead from it whatever the cause is.",
        )
        tiers = _tiers(names)
    with st.container(horizontal=True, vertical_alignment="top"):
        required, forbidden = (
            tuple(map(arcs.__getitem__, pickers.several(label, arcs, bindings.local(key, ()), placeholder="None")))
            for label, key in (("Required arcs", "learn-required"), ("Forbidden arcs", "learn-forbidden"))
        )
        most = pickers.select("Most parents", range(1, 11), bindings.local("learn-parents", 4), width=130)
        seed = pickers.select("Seed", range(1000), bindings.local("learn-seed", 0), width=130)
        bootstrap = pickers.select(
            "Bootstrap",
            _RESAMPLES,
            bindings.local("learn-bootstrap", 0),
            lambda resamples: count(resamples, "resample") if resamples else "None",
            width=170,
            help="Learn again from each resample of the table, to see how often each arc and the answer recur.",
        )
    text.caption("An arc says that two nodes depend on each other. Data alone seldom settle which is the cause.")
    return Search(required, forbidden, most, seed, target, tiers, bootstrap)


def _tiers(names: list[str]) -> tuple[tuple[str, ...], ...]:
    """Offer one tier more than is filled."""
    tiers: list[tuple[str, ...]] = []
    while left := [name for name in names if not any(name in tier for tier in tiers)]:
        number = len(tiers) + 1
        tier = pickers.several(
            f"Tier {number}" if tiers else "Tier 1: nothing else causes these",
            left,
            bindings.local(f"learn-tier-{number}", ()),
            placeholder=f"The other columns are in tier {max(2, len(tiers))}" if tiers else "Such as age and sex",
            help="No arc leads from a later tier to an earlier one.",
        )
        if not tier:
            break
        tiers.append(tuple(tier))
    return tuple(tiers)


def _run(key: tuple[object, ...], data: Dataset, search: Search | None) -> None:
    """Work starts at the button, and its result is put in place once, as a step that can be undone."""

    def ask() -> None:
        st.session_state["learn-runs"] = st.session_state.get("learn-runs", 0) + 1
        st.session_state["learn-asked"] = key

    unreadable = bool(data.fault) and not data.reading.lenient
    st.button("Learn", key="learn-start", type="primary", on_click=ask, disabled=unreadable)
    if st.session_state.get("learn-asked") == key:
        start = partial(learning, data, search)
        job = state.session.job("learning", st.session_state["learn-runs"], start, wait=0)
        progress.show(job, "Learning", lambda step: f"{step.stage}.")
        # A bootstrap that is stopped has its network already, and keeps the resamples so far.
        if (job.finished or job.stopped) and job.latest and job.latest.network:
            _put_in_place(job.latest, job.latest.network, search)
            st.rerun()
    elif done := _done(state.workspace().network):
        _tell(done, state.workspace().network)


def _put_in_place(done: Learning, network: Network, search: Search | None) -> None:
    st.session_state["learn-asked"], st.session_state["learn-done"] = None, done
    before = state.workspace()
    state.act(partial(editing.with_learned, network=laid_out(network) if search else network))
    st.session_state["learn-lost"] = edits.learned(before.network, editing.losses(before, state.workspace()))


def _done(network: Network) -> Learning | None:
    """Return the last learning, if this network is just what it gave."""
    done: Learning | None = st.session_state.get("learn-done")
    if done and done.network and (done.network.checksum, done.network.origin) == (network.checksum, network.origin):
        return done
    return None


def _tell(done: Learning, network: Network) -> None:
    size = f"{count(len(network.nodes), 'node')} and {count(len(network.arcs), 'arc')}"
    text.notice(f"Learned a network of {size}. Undo brings back the one before.", "stable")
    if done.progress != 1:
        text.notice(f"The bootstrap stopped early, and used {done.stage}.", "warning")
    if done.resampled:
        text.caption("The graph above has each arc's confidence, and Sensitivity says how often an answer holds.")
    if lost := st.session_state.get("learn-lost"):
        text.notice(lost, "warning")
    if done.cautions:
        text.notice(" ".join(caution.labelled for caution in done.cautions), "warning")
    as_python.control("learning", partial(learning_script, network))
