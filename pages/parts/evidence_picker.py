"""The list of findings, and a form for each kind of finding. They can do all that a click on the graph can."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from mapind_core.errors import MapindError
from mapind_core.network.findings import Finding
from mapind_core.network.nodes import DiscreteNode
from mapind_core.wording import sentences
from mapind_core.wording.intervals import fell_in
from mapind_core.workspace import cells
from mapind_core.workspace.value import Workspace
from pages.parts import actions, pickers, state, text

LISTED = 30  # findings that get a line each

ONE, SEVERAL, LIKELIHOODS = "One state", "One of several", "Likelihoods"


def show(workspace: Workspace, on_change: state.Handler = state.act, key: str = "evidence") -> None:
    """The findings, each with a button that retracts it, and a picker for another. A lesson gives its own key."""
    network = workspace.network

    def title(name: str) -> str:
        return f"{network.title(name)} (a choice)" if name in network.choices else network.title(name)

    lines = [
        (name, text.tag("span", title(name), ": ", text.tag("b", sentences.finding(network, name, finding))))
        for name, finding in list(workspace.evidence.items())[-LISTED:]
    ]

    def retract(action: actions.Action) -> None:
        on_change(lambda now: now.retract([action["node"]]) if action["node"] in now.evidence else now)

    actions.mount(["fading.js", "findings.js"], f"{key}-findings", {"lines": lines}, retract)
    if len(workspace.evidence) > LISTED:
        text.caption(f"And {len(workspace.evidence) - LISTED:,} earlier findings. Choose a node to retract its own.")
    _say_interval(workspace, key)
    free = [name for name in network.nodes if name not in workspace.hypothesis]
    chosen = st.selectbox(
        "Add a finding",
        free,
        index=None,
        format_func=network.title,
        placeholder="Add a finding",
        label_visibility="collapsed",
        key=f"{key}-node",
    )
    if chosen in free:
        with st.container(border=True):
            _editor(workspace, chosen, on_change, key)


def _say_interval(workspace: Workspace, key: str) -> None:
    """Where the number last typed fell, for as long as that state is the node's finding."""
    name, value = st.session_state.get(f"{key}-measured", ("", 0.0))
    finding = workspace.evidence.get(name)
    if isinstance(finding, str) and finding == workspace.network.discrete(name).state_at(value):
        text.caption(fell_in(workspace.network, name, value))
    else:
        st.session_state.pop(f"{key}-measured", None)


def _editor(workspace: Workspace, name: str, on_change: state.Handler, key: str) -> None:
    """The form for one node's finding, which opens on the finding that is stored."""
    observed, stored = workspace.network[name], workspace.evidence.get(name)

    def observe(finding: Finding | None) -> None:
        on_change(lambda now: now.retract([name]) if finding is None else now.observe({name: finding}))
        if state.refusal() is None:
            st.session_state[f"{key}-node"] = None

    def measure(value: float) -> None:
        observe(workspace.network.discrete(name).state_at(value) or value)  # In this box a number is never a name.
        if state.refusal() is None:
            st.session_state[f"{key}-measured"] = name, value

    if isinstance(observed, DiscreteNode):
        if observed.edges:
            pickers.number("Measured value", None, measure, f"{key}-value-of-{name}", placeholder=observed.units)
        _discrete_editor(observed, partial(workspace.network.state_title, name), stored, observe, key)
    else:
        value = stored if isinstance(stored, float) else None
        pickers.number("Value", value, observe, f"{key}-of-{name}", placeholder=observed.units)
    if stored is not None:
        st.button("Retract its finding", key=f"{key}-retract", on_click=observe, args=(None,))


def _discrete_editor(
    observed: DiscreteNode,
    title: Callable[[str], str],
    stored: Finding | None,
    observe: Callable[[Finding | None], None],
    key: str,
) -> None:
    kind, likelihoods = ONE, dict.fromkeys(observed.states, 1.0)
    if isinstance(stored, Mapping):
        kind, likelihoods = LIKELIHOODS, {option: stored.get(option, 0.0) for option in observed.states}
    elif isinstance(stored, str | tuple):
        kind, possible = (ONE, (stored,)) if isinstance(stored, str) else (SEVERAL, stored)
        likelihoods = {option: float(option in possible) for option in observed.states}
    # These widgets hold a draft. They start afresh whenever the node, its states or the stored finding are different.
    draft = f"{key}-draft-{hash((observed.name, observed.states, repr(stored)))}"
    kinds = [ONE, SEVERAL, LIKELIHOODS]
    kind = ONE if observed.choice else st.radio("Finding", kinds, kinds.index(kind), key=f"{draft}-kind")
    if kind == ONE:
        chosen = pickers.bound(f"{key}-of-{observed.name}", stored if isinstance(stored, str) else None, observe)
        st.selectbox("State", observed.states, index=None, format_func=title, placeholder="Choose a state", **chosen)
    elif kind == SEVERAL:
        still = [] if stored is None else [option for option in observed.states if likelihoods[option] > 0]
        with st.container(key=f"states-{key}-of-{observed.name}"):
            st.multiselect("States still possible", observed.states, still, title, key=f"{draft}-states", wrap=True)
        st.button("Observe", key=f"{key}-observe", on_click=lambda: observe(st.session_state[f"{draft}-states"]))
    else:
        _likelihoods(likelihoods, title, observe, draft)


def _likelihoods(
    stored: Mapping[str, float], title: Callable[[str], str], observe: Callable[[Finding], None], key: str
) -> None:
    def submit() -> None:
        read = dict(stored)
        for i, option in enumerate(stored, 1):
            typed = st.session_state[f"{key}-{i}"]
            try:
                if typed != cells.shown(stored[option]):  # A box that was left alone keeps all its digits.
                    read[option] = cells.number(typed)
            except MapindError as error:
                pickers.refuse(f"The likelihood of {title(option)!r}: ", *error.args)
                return
        observe(read)

    text.caption("How likely is what you saw, under each state? Only the ratios matter.")
    with st.form(f"{key}-form", border=False):
        for i, (option, likelihood) in enumerate(stored.items(), 1):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                text.paragraph(title(option))
                looks: dict[str, Any] = {"label_visibility": "collapsed", "autocomplete": "off", "width": 90}
                st.text_input(f"Likelihood {i}", cells.shown(likelihood), key=f"{key}-{i}", **looks)
        st.form_submit_button("Observe", on_click=submit)
