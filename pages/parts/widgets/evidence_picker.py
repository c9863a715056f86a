"""The list of findings, and a form for each kind of finding. They can do all that a click on the graph can."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from mapind_core.base.errors import MapindError
from mapind_core.network.codes import refuse_codes
from mapind_core.network.findings import Finding
from mapind_core.network.nodes import DiscreteNode
from mapind_core.present.markup import Action
from mapind_core.present.network.intervals import fell_in
from mapind_core.screens import findings
from mapind_core.session import cells
from mapind_core.session.workspace import Workspace
from pages.parts.shell import state
from pages.parts.widgets import actions, bindings, pickers, text

ONE, SEVERAL, LIKELIHOODS = "One state", "One of several", "Likelihoods"
SET = "Set it by intervention"


def show(workspace: Workspace) -> None:
    """Show the findings, each with a button that retracts it, and a picker."""
    network = workspace.network

    def retract(action: Action) -> None:
        state.act(lambda now: now.retract([action["node"]]) if action["node"] in now.given else now)

    actions.mount("findings.js", "evidence-findings", {"lines": findings.lines(workspace), "isEvidence": True}, retract)
    if len(workspace.given) > findings.LISTED:
        text.caption(
            f"And {len(workspace.given) - findings.LISTED:,} earlier findings. Choose a node to retract its own."
        )
    _say_interval(workspace)
    free = [name for name in network.nodes if workspace.deciding or name not in workspace.hypothesis]
    chosen = pickers.select_or_none(
        "Add a finding",
        free,
        _node(),
        "No node",
        network.title,
        placeholder="Add a finding",
        label_visibility="collapsed",
    )
    if chosen is not None:
        with st.container(border=True):
            _editor(workspace, chosen)


def _node() -> bindings.Binding:
    """Return the node whose form is open. Leaving it drops the form's drafts."""
    kept = bindings.local("evidence-node")

    def write(name: str | None) -> None:
        st.session_state.pop("evidence-drafts", None)
        kept.write(name)

    return replace(kept, write=write)


def _say_interval(workspace: Workspace) -> None:
    """Say where the number last typed fell, for as long as that state is the node's finding."""
    name, value = st.session_state.get("evidence-measured", ("", 0.0))
    finding = workspace.given.get(name)
    if isinstance(finding, str) and finding == workspace.network.discrete(name).state_at(value):
        text.caption(fell_in(workspace.network, name, value))
    else:
        st.session_state.pop("evidence-measured", None)


def _editor(workspace: Workspace, name: str) -> None:
    """Show the form for one node's finding, which opens on the finding that is stored."""
    observed = workspace.network[name]
    a_choice = name in workspace.network.choices or (workspace.deciding and name in workspace.choices)
    setting = not a_choice and pickers.checkbox(SET, _draft("evidence-set", name in workspace.interventions))
    chosen = a_choice or setting

    def held(now: Workspace) -> Finding | None:
        return (now.given if a_choice else now.interventions if setting else now.evidence).get(name)

    stored, enter = held(workspace), Workspace.intervene if chosen else Workspace.observe

    def observe(finding: Finding | None) -> None:
        refuse_codes(workspace.network, {name: finding})
        state.act(lambda now: now.retract([name]) if finding is None else enter(now, {name: finding}))
        if state.session.refusal is None:
            _node().write(None)

    def measure(value: float) -> None:
        refuse_codes(workspace.network, {name: value})
        observe(workspace.network.discrete(name).state_at(value) or value)  # In this box a number is never a name.
        if state.session.refusal is None:
            st.session_state["evidence-measured"] = name, value

    def finding() -> Finding | None:
        return held(state.workspace())

    one = bindings.Binding(
        f"evidence-of-{name}",
        lambda: finding() if isinstance(finding(), str | float) else None,
        observe,
        subject=lambda: (state.workspace().open_case, setting, finding()),
    )
    if isinstance(observed, DiscreteNode):
        if observed.edges:
            measured = replace(one, name=f"evidence-value-of-{name}", read=lambda: None, write=measure)
            pickers.number("Measured value", measured, placeholder=observed.units)
        _discrete_editor(observed, partial(workspace.network.state_title, name), stored, one, chosen)
    else:
        pickers.number("Value", one, placeholder=observed.units)
    if stored is not None:
        st.button("Retract its finding", key="evidence-retract", on_click=observe, args=(None,))


def _discrete_editor(
    observed: DiscreteNode,
    title: Callable[[str], str],
    stored: Finding | None,
    one: bindings.Binding,
    chosen: bool,
) -> None:
    """`one` is the binding of a finding of one state, and can write any kind. What is `chosen` has just one state."""
    kind, likelihoods = ONE, dict.fromkeys(observed.states, 1.0)
    if isinstance(stored, Mapping):
        kind, likelihoods = LIKELIHOODS, {option: stored.get(option, 0.0) for option in observed.states}
    elif isinstance(stored, str | tuple):
        kind, possible = (ONE, (stored,)) if isinstance(stored, str) else (SEVERAL, stored)
        likelihoods = {option: float(option in possible) for option in observed.states}
    # These controls hold a draft. They start afresh whenever the node, its states or its finding are different.
    draft = f"evidence-draft-{hash((observed.name, observed.states, repr(one.subject())))}"
    if not chosen:
        kind = pickers.radio("Finding", [ONE, SEVERAL, LIKELIHOODS], _draft(f"{draft}-kind", kind))
    if kind == ONE:
        pickers.select("State", observed.states, one, title, placeholder="Choose a state")
    elif kind == SEVERAL:
        still = [] if stored is None else [option for option in observed.states if likelihoods[option] > 0]
        states = _draft(f"{draft}-states", still)
        with st.container(key=f"states-evidence-of-{observed.name}"):
            pickers.several("States still possible", observed.states, states, title, wrap=True)
        st.button("Observe", key="evidence-observe", on_click=lambda: one.write(bindings.latest(states)))
    else:
        _likelihoods(likelihoods, title, one.write, draft)


def _draft(name: str, start: Any) -> bindings.Binding:
    """Return a value that lasts only while the node's form is open, so that the form opens again on what is stored."""

    def write(value: Any) -> None:
        st.session_state["evidence-drafts"] = {**st.session_state.get("evidence-drafts", {}), name: value}

    return bindings.Binding(name, lambda: st.session_state.get("evidence-drafts", {}).get(name, start), write)


def _likelihoods(
    stored: Mapping[str, float], title: Callable[[str], str], observe: Callable[[Finding], None], draft: str
) -> None:
    boxes = {option: _draft(f"{draft}-{i}", cells.shown(stored[option])) for i, option in enumerate(stored, 1)}

    def submit() -> None:
        read = dict(stored)
        for option, box in boxes.items():
            typed = bindings.latest(box)
            try:
                if typed != cells.shown(stored[option]):  # A box that was left alone keeps all its digits.
                    read[option] = cells.number(typed)
            except MapindError as error:
                st.session_state.refusal = f"The likelihood of {title(option)!r}: {error.labelled}"
                return
        observe(read)

    text.caption("How likely is what you saw, under each state? Only the ratios matter.")
    with st.form(f"{draft}-form", border=False):
        for i, (option, box) in enumerate(boxes.items(), 1):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                text.show(title(option))
                pickers.line(f"Likelihood {i}", box, label_visibility="collapsed", autocomplete="off", width=90)
        st.form_submit_button("Observe", on_click=submit)
