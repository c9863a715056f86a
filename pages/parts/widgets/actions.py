"""The modules of `assets/web/` as Streamlit components, each of whose actions is taken exactly once and in its order.

The browser numbers a component's actions and sends, as its state `actions`, all that the `done` in its data has not yet
acknowledged. `assets/web/streamlit/` is that side of it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from threading import Lock
from typing import Any
from weakref import finalize
from zlib import crc32

import streamlit as st

from mapind_core.base.assets import WEB
from mapind_core.present import web
from mapind_core.present.markup import Action
from mapind_core.session.handles import Handles
from mapind_core.session.history import History
from pages.parts.shell import state
from pages.parts.widgets import edits

LIBRARY = "streamlit/library.js"  # imports every component
SENDERS = 32  # the latest, of which the browser is told. A component is a new sender each time it comes on screen.


@dataclass
class _Ledger:
    """How far a session's actions have been taken."""

    done: Mapping[str, int] = field(default_factory=dict)  # by sender, the number of the last action taken
    handles: Handles = field(default_factory=Handles)
    begun: tuple[Action, History | None] | None = None  # an action that is not finished, and the history before it
    lock: Lock = field(default_factory=Lock)  # A run that has been told to stop overlaps with the next.

    def finish(self, action: Action) -> None:
        """The sender becomes the latest. None is forgotten, since a component's state keeps its last actions."""
        others = {sender: number for sender, number in self.done.items() if sender != action["sender"]}
        self.begun, self.done = None, {**others, action["sender"]: action["number"]}


# After a refresh, a new session goes on from a history of the old one, and the browser sends its last actions again.
# This tells, by the `id` of each history that is still alive, which actions it already holds and what they addressed.
_taken_by: dict[int, tuple[Mapping[str, int], Handles]] = {}


def load_library() -> None:
    """Call this on every run. Its message never changes, so the browser gets the scripts once and then only a hash."""
    mount(LIBRARY, "library", {"name": _library_name(), "plotly": _plotly()})


def mount(
    module: str, key: str, data: Mapping[str, Any], handle: Callable[[Action], object] | None = None, style: str = ""
) -> None:
    """Show a module's component, and give `handle` its actions. Paths start in `assets/web/`."""
    if handle is None:
        _component(module, style)(key=key, data=data)
        return
    ledger = _ledger()
    take = partial(_take, key, ledger, handle)
    if _untaken(key, ledger):  # The callback was stopped, and Streamlit will not call it again for the same actions.
        take()
        st.rerun()
    _note(ledger)
    done = dict(list(ledger.done.items())[-SENDERS:])
    _component(module, style)(key=key, data={**data, "done": done}, on_actions_change=take)


def resume() -> None:
    """Call this once a session has its first history, which may already hold actions from before a refresh."""
    st.session_state.ledger = _Ledger(*_taken_by.get(id(state.history()), ()))


def handles() -> Handles:
    """Return the handles by which actions address the nodes of the user's workspace."""
    return _ledger().handles


def _ledger() -> _Ledger:
    ledger: _Ledger = st.session_state.setdefault("ledger", _Ledger())
    return ledger


def _history() -> History | None:
    """There is none until the keeper's component has answered, and asking `state` for it would make one."""
    return st.session_state.get("history")


def _note(ledger: _Ledger) -> None:
    if (history := _history()) is None:
        return
    if id(history) not in _taken_by:
        finalize(history, _taken_by.pop, id(history), None)
    _taken_by[id(history)] = ledger.done, ledger.handles


def _untaken(key: str, ledger: _Ledger) -> list[Action]:
    sent = (st.session_state.get(key) or {}).get("actions") or ()
    return [action for action in sent if action["number"] > ledger.done.get(action["sender"], 0)]


def _take(key: str, ledger: _Ledger, handle: Callable[[Action], object]) -> None:
    """When the next message comes, Streamlit stops this at any use of the session's state, even inside `handle`.

    So an action counts as done only afterwards. One that was stopped is tried again, unless it had made its change.
    """
    edits.hear()  # A change that this makes must not be taken for that of an action.
    with ledger.lock:
        for action in _untaken(key, ledger):
            history = _history()
            applied = ledger.begun is not None and ledger.begun[0] == action and ledger.begun[1] is not history
            try:
                if not applied:
                    ledger.begun = action, history
                    handle(action)
            except Exception:  # Being stopped is not an Exception. An action that fails must not fail on every run.
                ledger.finish(action)
                raise
            ledger.finish(action)
            _note(ledger)


@cache
def _component(module: str, style: str) -> Any:
    if module == LIBRARY:
        script = f"{web.vis_network()}\nexport default {web.linked(LIBRARY)}.start;"
    else:
        script = f'export default {web.linked("streamlit/stub.js")}.stub("{_library_name()}", "{module}");'
    css = (WEB / style).read_text("utf-8") if style else None
    name = module.removesuffix(".js").replace("/", "-")
    return st.components.v2.component(name, js=script, css=css, isolate_styles=False)


@cache
def _library_name() -> str:
    """It changes with the scripts, so a tab that stays open through an upgrade does not go on with the old ones."""
    return f"mapind-{crc32(web.linked(LIBRARY).encode())}"


@cache
def _plotly() -> str:
    """Return the address of the plotly.js that Streamlit serves."""
    served = Path(st.__file__).with_name("static")
    (script,) = served.glob("static/js/PlotlyChart.*.js")
    return script.relative_to(served).as_posix()
