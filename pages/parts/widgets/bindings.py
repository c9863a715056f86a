"""Where a control's value is stored: in a workspace, or in the session for a choice that belongs to a page.

bindings.stored("wrong", lambda now: now.settings.wrong, costs.with_wrong)
bindings.local("export-format", ".bif")
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from mapind_core.session.workspace import Workspace
from pages.parts.shell import state
from pages.parts.widgets import edits


@dataclass(frozen=True)
class Binding:
    """`read` and `subject` are called again when an edit comes, so they must look at the store and not at the page."""

    name: str  # of the control, whose CSS class is `st-key-NAME`
    read: Callable[[], Any]
    write: Callable[[Any], None]  # Writing a value twice must do no more than writing it once.
    subject: Callable[[], object] = lambda: None  # what the value is about, besides the user's network
    default: Any = None  # shown if the stored value is not among the options

    def version(self) -> object:
        return state.workspace().opening, self.subject(), self.read()


def stored(
    name: str,
    read: Callable[[Workspace], Any],
    change: Callable[[Workspace, Any], Workspace],
    subject: Callable[[Workspace], object] = lambda _: None,
) -> Binding:
    """Return a value in the workspace. An edit is one step that can be undone."""
    return Binding(
        name,
        lambda: read(state.workspace()),
        lambda value: state.act(lambda now: change(now, value)),
        lambda: subject(state.workspace()),
    )


def local(name: str, default: Any = None) -> Binding:
    """Return a value that is kept in the session's state under its name, once the user has changed it."""

    def write(value: Any) -> None:
        st.session_state[name] = value

    return Binding(name, lambda: st.session_state.get(name, default), write, default=default)


def command(name: str, act: Callable[[Any], None]) -> Binding:
    """No value at all: the control acts on what it is given, and is then empty again."""
    return Binding(name, lambda: None, act)


def latest(binding: Binding) -> Any:
    """Return the value for a button's callback, with any edit that came along with the click."""
    edits.hear()
    return binding.read()
