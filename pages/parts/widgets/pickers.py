"""Every control that holds a value. Each shows what its binding stores, and returns that. `edits` says how.

    pickers.number("A wrong answer costs", bindings.stored("wrong", lambda now: now.settings.wrong, costs.with_wrong))
    suffix = pickers.select("Format", EXPORTS, bindings.local("export-format", ".bif"), EXPORTS.__getitem__)

`title` gives an option's words, and `looks` go to Streamlit's widget. No page makes such a widget by itself.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import streamlit as st

from mapind_core.base.errors import MapindError
from mapind_core.present import markup
from mapind_core.session import cells
from pages.parts.shell import state
from pages.parts.widgets import edits, text
from pages.parts.widgets.bindings import Binding

Title = Callable[[Any], str]

REASON_WIDTH = 120  # pixels that a narrow box takes while it has a reason under it
_NOTHING = ...  # the option that stands for None, which Streamlit keeps for an empty widget


class PartlyTaken(MapindError):
    """Text of which only a part could be stored. All of it stays in its box."""


def line(label: str, binding: Binding, **looks: Any) -> None:
    """Show a box for any one line of text."""
    control = _control(binding, binding.read())
    st.text_input(label, control.entered, key=control.key, **looks)


def area(label: str, binding: Binding, **looks: Any) -> None:
    """Show a box for any text."""
    control = _control(binding, binding.read())
    st.text_area(label, control.entered, key=control.key, **looks)


def checked(label: str, binding: Binding, lines: bool = False, width: int | None = None, **looks: Any) -> None:
    """Show a box for text that may be refused. It then stays in the box, with the reason under it."""

    def take(typed: str) -> str:
        state.session.dismiss()
        try:
            binding.write(typed)
        except PartlyTaken as error:
            return error.labelled
        except MapindError as error:
            return f"Not changed. {error.labelled}"
        reason = state.session.refusal
        state.session.dismiss()
        return f"Not changed. {reason}" if reason else ""

    control = edits.drawn(binding.name, edits.Control(binding.version, take, binding.read()))
    room = max(width, REASON_WIDTH) if width and control.reason else width
    # The container is always there, so that a reason does not move the next control, which may have the keyboard.
    with st.container(gap="xxsmall", width=room or "stretch"):
        if lines:
            st.text_area(label, control.entered, key=control.key, **looks)
        else:
            st.text_input(label, control.entered, key=control.key, autocomplete="off", **looks)
        if control.reason:
            text.show(markup.tag("div", control.reason, role="alert"), cls="mi-reason")


def number(
    label: str,
    binding: Binding,
    optional: bool = False,
    read: Callable[[str], float] = cells.number,
    shown: Callable[[float], str] = cells.shown,
    **looks: Any,
) -> None:
    """Show a box for a number. An empty one is refused, or is None if it is `optional`.

    `st.number_input` will not do, because it drops a decimal comma and quietly puts a default in the place of what it
    cannot take.
    """

    def stored_text() -> str:
        value = binding.read()
        return "" if value is None else shown(value)

    def write(typed: str) -> None:
        binding.write(None if optional and not typed.strip() else read(typed))

    checked(label, replace(binding, read=stored_text, write=write), **looks)


def select(label: str, options: Iterable[Any], binding: Binding, title: Title = str, **looks: Any) -> Any:
    """Show a list to choose one option from. It is empty while the value is None."""
    control, listed = _choice(binding, options, title)
    st.selectbox(label, listed, _index(listed, control.entered), title, control.key, **looks)
    return control.entered


def select_or_none(
    label: str, options: Iterable[Any], binding: Binding, none: str, title: Title = str, **looks: Any
) -> Any:
    """Show a `select` whose choice can be taken back, by a last option that is titled `none`.

    Streamlit's own cross is only for a list that starts empty, so it would be missing when a page is opened again.
    """
    listed = [*options] if binding.read() is None else [*options, _NOTHING]
    emptying = replace(binding, write=lambda option: binding.write(None if option is _NOTHING else option))
    return select(label, listed, emptying, lambda option: none if option is _NOTHING else title(option), **looks)


def several(label: str, options: Iterable[Any], binding: Binding, title: Title = str, **looks: Any) -> list[Any]:
    """Show a list to choose any of the options from."""
    titles = {option: title(option) for option in options}
    chosen = [option for option in binding.read() if option in titles]
    control = _control(binding, chosen, titles)
    st.multiselect(label, list(titles), control.entered, title, control.key, **looks)
    return chosen


def radio(label: str, options: Iterable[Any], binding: Binding, title: Title = str, **looks: Any) -> Any:
    control, listed = _choice(binding, options, title)
    st.radio(label, listed, _index(listed, control.entered), title, control.key, **looks)
    return control.entered


def segments(label: str, options: Iterable[Any], binding: Binding, title: Title = str, **looks: Any) -> Any:
    """Show a row of buttons, of which one is pressed."""
    control, listed = _choice(binding, options, title)
    st.segmented_control(
        label, listed, default=control.entered, required=True, format_func=title, key=control.key, **looks
    )
    return control.entered


def checkbox(label: str, binding: Binding) -> bool:
    control, _ = _choice(binding, (False, True), str)
    st.checkbox(label, control.entered, control.key)
    return bool(control.entered)


def toggle(label: str, binding: Binding) -> bool:
    control, _ = _choice(binding, (False, True), str)
    st.toggle(label, control.entered, control.key)
    return bool(control.entered)


def percentage(label: str, binding: Binding) -> None:
    """Show a slider for a whole number from 0 to 100."""
    control, _ = _choice(binding, range(101), str)
    st.slider(label, 0, 100, control.entered, format="%d%%", key=control.key)


def _choice(binding: Binding, options: Iterable[Any], title: Title) -> tuple[edits.Control, list[Any]]:
    """Return the control for one of the options, and their list."""
    titles = {option: title(option) for option in options}
    chosen = next((value for value in (binding.read(), binding.default) if value in titles), None)
    return _control(binding, chosen, titles), list(titles)


def _control(binding: Binding, value: Any, titles: dict[Any, str] | None = None) -> edits.Control:
    def take(entered: Any) -> str:
        binding.write(entered)
        return ""

    return edits.drawn(binding.name, edits.Control(binding.version, take, value, titles))


def _index(options: list[Any], chosen: Any) -> int | None:
    return None if chosen is None else options.index(chosen)
