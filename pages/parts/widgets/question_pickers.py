"""Widgets that set the hypothesis, the observable nodes, ε, and how far the numbers are doubted."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import streamlit as st

from mapind_core.base.criterion import Criterion
from mapind_core.base.limits import DOUBT_CASES
from mapind_core.present import sentences
from mapind_core.session.workspace import Workspace
from pages.parts.shell import state
from pages.parts.widgets import bindings, pickers, text

ALL_BUT, ONLY = "All but these", "Only these"
_WAY = "observable-chosen"


def hypothesis(workspace: Workspace) -> None:
    network = workspace.network
    pickers.several(
        "Hypothesis",
        [name for name in network.nodes if name not in workspace.given and name not in network.choices],
        bindings.stored("hypothesis", lambda now: now.hypothesis, Workspace.with_hypothesis),
        network.title,
        placeholder="Choose what to explain",
        label_visibility="collapsed",
        wrap=True,
    )


def epsilon(criterion: Criterion, key: str = "epsilon") -> None:
    """Show the ε in force. Emptying the box brings back the default."""
    pickers.number(
        "ε",
        bindings.stored(
            key,
            lambda now: now.settings.tolerance,
            lambda now, value: now.with_tolerance(value, criterion.standardised),
            subject=lambda now: (now.hypothesis, now.settings.distance),
        ),
        optional=True,
        placeholder=sentences.number(criterion.epsilon),
        label_visibility="collapsed",
        width=100,
    )


def row_cases(workspace: Workspace) -> None:
    """Ask how many cases each row of a table is worth. Emptying the box brings back the default."""
    cases = bindings.stored(
        "row-cases", lambda now: now.settings.row_cases, lambda now, cases: now.with_doubts(cases, now.settings.share)
    )
    default = "its own count of" if workspace.network.counted else f"{DOUBT_CASES:g}"
    with _within_words("Each row of numbers is worth", "cases") as looks:
        pickers.number("Cases", cases, optional=True, placeholder=default, **looks)


def share() -> None:
    """Ask by what share the numbers behind a continuous answer may err."""
    percentage = bindings.stored(
        "share",
        lambda now: 100 * now.settings.share,
        lambda now, percentage: now.with_doubts(now.settings.row_cases, percentage / 100),
    )
    with _within_words("A number may be wrong by", "%") as looks:
        pickers.number("The share", percentage, **looks)


@contextmanager
def _within_words(before: str, after: str) -> Iterator[dict[str, Any]]:
    """Show a line with a box in the middle of it. The block is given the looks of that box."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, width="content"):
        with st.container(width="content"):
            text.show(before)
        yield {"label_visibility": "collapsed", "width": 140}
        with st.container(width="content"):
            text.show(after)


def observable(workspace: Workspace) -> None:
    """Show the stored marks, listed either way. An empty "Only these" always means that nothing can be observed."""
    network, options, (way, listed) = workspace.network, _markable(workspace), _listing()

    def mark(way: str, names: Sequence[str]) -> None:
        others = frozenset(options).difference(names)
        st.session_state[_WAY] = (network.nodes, others if way == ONLY else frozenset(names)), way
        state.act(lambda now: now.with_observable([*(names if way == ONLY else others), *network.choices]))

    def turn(way: str) -> None:
        # An empty box stays empty, so that a few tests are quick to name. Any other list keeps its meaning.
        mark(way, [name for name in options if name not in listed] if listed else [])

    ways = bindings.Binding("observable-way", lambda: _listing()[0], turn, subject=_listing)
    pickers.radio("Observable", [ALL_BUT, ONLY], ways, label_visibility="collapsed")
    pickers.several(
        "Listed nodes",
        options,
        bindings.Binding("observable", lambda: _listing()[1], partial(mark, way), subject=_listing),
        network.title,
        placeholder="Nothing can be observed" if way == ONLY else "Every node can be observed",
        label_visibility="collapsed",
        wrap=True,
    )


def _markable(workspace: Workspace) -> list[str]:
    """A choice is set, and never observed."""
    return [name for name in workspace.network.nodes if name not in workspace.network.choices]


def _listing() -> tuple[str, list[str]]:
    """Return the way in which the present marks are listed, and the nodes in that list.

    A way that the user chose holds for the marks that it was chosen for. Any others are shown by the shorter list.
    """
    workspace = state.workspace()
    barred = [name for name in _markable(workspace) if name in workspace.unobservable]
    allowed = [name for name in _markable(workspace) if name not in workspace.unobservable]
    chosen_for, way = st.session_state.get(_WAY, (None, ALL_BUT))
    if chosen_for != (workspace.network.nodes, frozenset(barred)):
        way = ONLY if len(allowed) < len(barred) else ALL_BUT
    return way, allowed if way == ONLY else barred
