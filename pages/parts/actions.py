"""Components whose scripts send actions, each of which is taken exactly once and in its order.

A script numbers its actions and sends, as its state `actions`, all that the `done` in its data has not yet
acknowledged. `assets/web/actions.js` is that side of it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from threading import Lock
from typing import Any
from weakref import finalize

import streamlit as st

from mapind_core.assets import WEB
from mapind_core.workspace.handles import Handles
from mapind_core.workspace.history import History
from pages.parts import state

Action = Mapping[str, Any]

SENDERS = 32  # that are remembered. A component is a new sender every time that it comes on screen.


@dataclass
class _Ledger:
    """How far a session's actions have been taken."""

    done: Mapping[str, int] = field(default_factory=dict)  # by sender, the number of the last action taken
    handles: Handles = field(default_factory=Handles)
    keys: frozenset[str] = frozenset()  # of the components
    begun: tuple[Action, History] | None = None  # an action that is not finished, and the history before it
    lock: Lock = field(default_factory=Lock)  # A run that has been told to stop overlaps with the next.

    def finish(self, action: Action) -> None:
        done = {**self.done, action["sender"]: action["number"]}
        self.begun, self.done = None, dict(list(done.items())[-SENDERS:])


# After a refresh, a new session goes on from a history of the old one, and the browser sends its last actions again.
# This tells, by the `id` of each history that is still alive, which actions it already holds and what they addressed.
_taken_by: dict[int, tuple[Mapping[str, int], Handles]] = {}


def mount(
    scripts: Sequence[str], key: str, data: Mapping[str, Any], handle: Callable[[Action], object], style: str = ""
) -> None:
    """Show the component that these scripts make, and give `handle` its actions. Paths start in `assets/web/`."""
    ledger = _ledger()
    ledger.keys |= {key}
    take = partial(_take, key, ledger, handle)
    if _untaken(key, ledger):  # The callback was stopped, and Streamlit will not call it again for the same actions.
        take()
        st.rerun()
    _note(ledger)
    _component(tuple(scripts), style)(key=key, data={**data, "done": ledger.done}, on_actions_change=take)


def handles() -> Handles:
    """The handles by which actions address the nodes of the user's workspace."""
    return _ledger().handles


def waiting() -> bool:
    """Whether the browser's last message brought actions that are still to be taken."""
    ledger = _ledger()
    return any(_untaken(key, ledger) for key in ledger.keys)


def _ledger() -> _Ledger:
    if "ledger" not in st.session_state:
        st.session_state.ledger = _Ledger(*_taken_by.get(id(state.history()), ()))
    ledger: _Ledger = st.session_state.ledger
    return ledger


def _note(ledger: _Ledger) -> None:
    history = state.history()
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
    with ledger.lock:
        for action in _untaken(key, ledger):
            history = state.history()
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
def _component(scripts: tuple[str, ...], style: str) -> Any:
    return st.components.v2.component(
        scripts[-1].removesuffix(".js").replace("/", "-"),
        js="\n".join((WEB / script).read_text("utf-8") for script in ("actions.js", *scripts)),
        css=(WEB / style).read_text("utf-8") if style else None,
        isolate_styles=False,
    )
