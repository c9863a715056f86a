"""The user's one workspace, and the only ways to change it.

Change it in callbacks, so that the whole page is drawn from the new one:

    st.button("Clear", on_click=state.act, args=(Workspace.clear_evidence,))
    st.button("Try it", on_click=state.act, args=(lambda workspace: workspace.observe(outcome),))

Parts that change a workspace take a `Handler`, which is `act` unless you say otherwise. To work on a workspace of
your own, as a lesson does, keep it in `st.session_state` and pass a handler like this one:

    def handle(change):
        st.session_state.mine = state.attempt(st.session_state.mine, change)
"""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import streamlit as st

from mapind_core import formats
from mapind_core.base.disk import read_bytes
from mapind_core.base.errors import MapindError, TooLarge, labelled
from mapind_core.formats.examples import catalogue, example_workspace
from mapind_core.inference.posterior import Posterior
from mapind_core.network.findings import Evidence
from mapind_core.present.network.layout import arranged, moved, positions
from mapind_core.session import plan_steps
from mapind_core.session.history import History
from mapind_core.session.workspace import Workspace
from pages.parts.widgets import edits

Change = Callable[[Workspace], Workspace]
Handler = Callable[[Change], None]

_ORDERED = "tests-ordered"
_NOTES = "notes-on-upload"  # A key that ends in this way outlives a refresh (see `server_copy.LASTING`).


def workspace() -> Workspace:
    return history().present


def history() -> History:
    if "history" not in st.session_state:
        st.session_state.history = History(_first_workspace())
    kept: History = st.session_state.history
    return kept


def resume(earlier: History, unsaved: bool) -> None:
    """Go on from the history of an earlier session."""
    st.session_state.history = earlier
    if not unsaved:
        on_file(earlier.present)


def act(change: Change) -> None:
    """Apply a change as one step that can be undone. If it is refused, nothing changes and `refusal` says why."""
    edits.hear()
    before = workspace()
    planned_for, tests = st.session_state.get(_ORDERED, (None, ()))
    ordered = tests if planned_for == before.key() else ()
    _move_to(history().do(plan_steps.counted(before, attempt(before, change), ordered)))


def note_ordered(planned_for: Workspace, tests: tuple[str, ...]) -> None:
    """Note the tests of the plan that the user is shown, so that entering a result anywhere counts as a step."""
    st.session_state[_ORDERED] = planned_for.key(), tests


def attempt(before: Workspace, change: Change) -> Workspace:
    """Return the changed workspace. If the change is refused, show the reason and return `before`."""
    dismiss()
    try:
        after = change(before)
        if after.network is before.network and not _only_retracts(before, after):
            with suppress(TooLarge):  # the findings may well be possible, and the page will say what is too large
                Posterior(after.causal_network, Evidence.of(after.network, after.given))
    except MapindError as error:
        st.session_state.refusal = error.labelled
        return before
    return after


def _only_retracts(before: Workspace, after: Workspace) -> bool:
    return (
        after.evidence.items() <= before.evidence.items()
        and after.interventions.items() <= before.interventions.items()
    )


def refusal() -> str | None:
    """Return why the last change was refused. The frame shows it until the next change, or the next page."""
    return st.session_state.get("refusal")


def dismiss() -> None:
    st.session_state.refusal = None


def undo() -> None:
    edits.hear()
    dismiss()
    _move_to(history().undo())


def redo() -> None:
    edits.hear()
    dismiss()
    _move_to(history().redo())


def network_number() -> int:
    """Return how many times another network has taken the place of the user's. An edit keeps its name or its nodes."""
    number: int = st.session_state.get("network-number", 0)
    return number


def _move_to(later: History) -> None:
    before, after = workspace().network, later.present.network
    if before.name != after.name and before.nodes != after.nodes:
        st.session_state["network-number"] = network_number() + 1
    st.session_state.history = later


def opened(data: bytes, filename: str) -> Workspace:
    """Return the workspace in a file that was uploaded or named in the command. Pass it through `act` to show it."""
    found = formats.opened(data, filename)
    ready = _ready_to_draw(found)
    st.session_state[_NOTES] = ready.network.name, ready.network.nodes, tuple(map(labelled, found.notes))
    return on_file(ready)


def served() -> Workspace | None:
    """Return the workspace in the file that the command was given, if there is one and it can still be read."""
    with suppress(MapindError):
        if path := _served_path():
            return _read_once(read_bytes(path), path.name)
    return None


@lru_cache(maxsize=1)
def _read_once(data: bytes, filename: str) -> Workspace:
    return _ready_to_draw(formats.opened(data, filename))


def _served_path() -> Path | None:
    return Path(sys.argv[1]) if len(sys.argv) > 1 else None


def _ready_to_draw(found: formats.Opened) -> Workspace:
    network = found.workspace.network
    network = moved(network, positions(network)) if found.is_saved_file else arranged(network)
    return replace(found.workspace, network=network)


def opened_example(name: str) -> Workspace:
    example = example_workspace(name)
    dismiss_notes()
    return on_file(replace(example, network=arranged(example.network)))


def notes() -> tuple[str, ...]:
    """Return what opening the present network left out or changed.

    An edit keeps the network's name or its nodes, and so the notes. Undoing the opening keeps neither, and hides them.
    """
    name, nodes, said = st.session_state.get(_NOTES, (None, None, ()))
    network = workspace().network
    return said if name == network.name or nodes == network.nodes else ()


def dismiss_notes() -> None:
    st.session_state.pop(_NOTES, None)


def on_file(kept: Workspace) -> Workspace:
    """Note that a file holds this workspace, so that closing the tab on it loses nothing."""
    st.session_state.on_file = (*st.session_state.get("on_file", ())[-9:], kept)
    return kept


def unsaved() -> bool:
    return workspace() not in (Workspace(), *st.session_state.get("on_file", ()))


def _first_workspace() -> Workspace:
    """Return the file that the command was given, or else a worked example."""
    example = opened_example(catalogue()[0].name)
    if (path := _served_path()) is None:
        return example
    return attempt(example, lambda _: opened(read_bytes(path), path.name))
