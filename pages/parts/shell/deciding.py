"""The sidebar's controls for a decision: which question is asked, what is chosen, and the goal."""

from functools import partial

import streamlit as st

from mapind_core.present import markup, sentences
from mapind_core.session import goals
from mapind_core.session.workspace import Workspace
from pages.parts.shell import state
from pages.parts.widgets import actions, bindings, pickers, text

QUESTIONS = {False: "What explains this?", True: "What should we do?"}
LIKELY, UNLIKELY, WORTHS = "Make a state likely", "Make a state unlikely", "Give each state a worth"
_NODE = bindings.local("goal-node")


def question() -> None:
    asked = bindings.stored("question", lambda now: now.deciding, Workspace.with_deciding)
    pickers.radio("Question", QUESTIONS, asked, QUESTIONS.__getitem__, label_visibility="collapsed")


def show(workspace: Workspace) -> None:
    network = workspace.network
    pickers.several(
        "Choices",
        network.sizes,
        bindings.stored("choose", lambda now: now.subject, Workspace.with_choices),
        network.title,
        placeholder="What is yours to choose?",
        label_visibility="collapsed",
        wrap=True,
    )
    _goal(workspace)


def _goal(workspace: Workspace) -> None:
    network = workspace.network
    lines = [
        (name, markup.tag("span", "Goal: ", sentences.goal(network, {name: worths})))
        for name, worths in workspace.goal.items()
    ]
    actions.mount(
        "findings.js", "goal", {"lines": lines}, lambda action: state.act(partial(goals.without, name=action["node"]))
    )
    own = bool(network.utilities) and not workspace.goal
    name = pickers.select_or_none(
        "Add a goal",
        network.sizes,
        _NODE,
        "No node",
        network.title,
        placeholder="A goal instead of the utilities" if own else "Add a goal",
        label_visibility="collapsed",
    )
    if name is not None:
        with st.container(border=True):
            _form(workspace, name)
    if network.utilities and workspace.goal:
        text.caption("The goal stands in for the model's utilities.")


def _form(workspace: Workspace, name: str) -> None:
    states, title = workspace.network.discrete(name).states, partial(workspace.network.state_title, name)
    way = pickers.radio(
        "Goal", [LIKELY, UNLIKELY, WORTHS], bindings.local("goal-way", LIKELY), label_visibility="collapsed"
    )

    def aim(chosen: str) -> None:
        state.act(partial(goals.aiming, name=name, state=chosen, likely=way == LIKELY))
        _NODE.write(None)

    if way != WORTHS:
        aimed = bindings.Binding("goal-state", lambda: None, aim, subject=lambda: name)
        pickers.select(
            "State of the goal", states, aimed, title, placeholder="Choose a state", label_visibility="collapsed"
        )
        return
    for place, option in enumerate(states, 1):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
            text.show(title(option))
            pickers.number(f"Worth {place}", _worth(place, name, option), label_visibility="collapsed", width=80)
    st.button("Done", "goal-done", on_click=_NODE.write, args=(None,))


def _worth(place: int, name: str, option: str) -> bindings.Binding:
    return bindings.stored(
        f"worth-{place}",
        lambda now: now.goal.get(name, {}).get(option, 0.0),
        lambda now, worth: goals.with_worth(now, name, option, worth),
        subject=lambda _: (name, option),
    )
