"""Hearing what the user did to a control, exactly once, and nothing else. `pickers` has the controls themselves.

Every message from the browser holds the value of every widget, so a value that differs from the stored one is no
proof of an edit. Three rules make it one:

- Python never writes into a widget. When a control must show something else, it becomes a new widget with a new key,
  and nobody listens to the old key.
- An edit is a value that differs from the last one heard under the same key. It counts only if the version that was on
  show, which is the stored value together with its subject, is still the present one.
- Edits are heard before anything else changes. Widgets have no callbacks, since Streamlit stops a callback for good
  when the next message comes, as it does when a click takes the keyboard out of a box.
"""

from collections.abc import Callable, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, replace
from secrets import randbits
from typing import Any

import streamlit as st

from mapind_core.base.errors import MapindError

_CONTROLS = "controls"  # the key, in the session's state, of the controls by their names

_hearing = ContextVar("hearing", default=False)


@dataclass(frozen=True)
class Control:
    """A widget as it was last drawn."""

    version: Callable[[], object]  # reads the present version from the store
    take: Callable[[Any], str]  # stores an edit, and returns the reason to show beside it if it was refused
    entered: Any  # what the widget holds
    titles: Mapping[Any, str] | None = None  # of the options of a choice. A box for text has none.
    key: str = ""
    on_show: object = None  # the version that the widget stands for
    reason: str = ""
    begun: bool = False  # whether a run was stopped while it took an edit


def drawn(name: str, fresh: Control) -> Control:
    """Return the control to draw under this name: the widget on show if that is still right, or else a new one."""
    version, old = fresh.version(), _controls().get(name)
    if old is not None and old.on_show == version and _shows_the_same(old, fresh):
        control = replace(old, version=fresh.version, take=fresh.take, titles=fresh.titles)
    else:
        control = replace(fresh, key=_new_key(name), on_show=version)
    _keep(name, control)
    return control


def hear() -> None:
    """Store every edit that has come and is not yet stored.

    Text comes first. It is sent when its box is left, so it was typed before any choice in the same message.
    """
    if _hearing.get():  # Storing an edit changes the workspace, which asks for this again.
        return
    token = _hearing.set(True)
    try:
        for name, control in sorted(_controls().items(), key=lambda item: item[1].titles is not None):
            if control.key in st.session_state:
                _hear(name, control, st.session_state[control.key])
            elif not control.reason:  # It has left the page. Only refused text waits for its return.
                _forget(name)
    finally:
        _hearing.reset(token)


def is_refused(name: str) -> bool:
    """Return whether the control holds text that could not be taken."""
    control = _controls().get(name)
    return control is not None and bool(control.reason) and _is_current(control)


def as_list(entered: Any) -> list[Any]:
    """Return the options that are chosen in a widget of any kind."""
    if isinstance(entered, list):
        return entered
    return [] if entered is None else [entered]


def _hear(name: str, control: Control, entered: Any) -> None:
    """Streamlit may stop this at any use of the session's state. The next run then stores the same value again."""
    if not control.begun and entered == control.entered:
        return
    if not _is_offered(control, entered) or not (control.begun or _is_current(control)):
        _forget(name)
        return
    _keep(name, replace(control, begun=True))
    try:
        reason, version = control.take(entered), control.version()
    except Exception:  # Being stopped is not an Exception. An edit that fails must not fail on every run.
        _forget(name)
        raise
    if reason or version != control.on_show:
        _keep(name, replace(control, entered=entered, on_show=version, reason=reason, begun=False))
    else:  # Nothing came of the edit, so the control goes back to what is stored.
        _forget(name)


def _is_current(control: Control) -> bool:
    try:
        return control.version() == control.on_show
    except MapindError:  # What it was about is gone.
        return False


def _is_offered(control: Control, entered: Any) -> bool:
    """Streamlit hands over the bare title of an option that has gone."""
    return control.titles is None or all(option in control.titles for option in as_list(entered))


def _shows_the_same(old: Control, fresh: Control) -> bool:
    """Text stays as it was typed. The browser knows an option by its title, so a new title needs a new widget."""
    if old.titles is None or fresh.titles is None:
        return True
    was = {option: old.titles[option] for option in as_list(old.entered)}
    return was == {option: fresh.titles[option] for option in as_list(fresh.entered)}


def _new_key(name: str) -> str:
    """Return the name, followed by a revision that is written in spaces and tabs.

    Streamlit trims a key to make its CSS class, so that stays `st-key-NAME`. The revision is random, because a browser
    that outlives its session goes on sending the keys of that session.
    """
    return name + f"{randbits(32):b}".replace("0", " ").replace("1", "\t")


def _controls() -> Mapping[str, Control]:
    controls: Mapping[str, Control] = st.session_state.get(_CONTROLS, {})
    return controls


def _keep(name: str, control: Control) -> None:
    """A stopped run overlaps with the next. It cannot assign to the session's state, but it could change a dict."""
    st.session_state[_CONTROLS] = {**_controls(), name: control}


def _forget(name: str) -> None:
    st.session_state[_CONTROLS] = {other: control for other, control in _controls().items() if other != name}
