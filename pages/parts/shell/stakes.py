"""The control beside the hypothesis: how bad is each miss?"""

from functools import partial

import streamlit as st

from mapind_core.network.stakes import weight
from mapind_core.present import sentences
from mapind_core.session import stakes
from mapind_core.session.workspace import Workspace
from pages.parts.shell import state
from pages.parts.widgets import bindings, pickers, text

LISTED = 8  # Up to this many states have a box each. Of more, one is chosen at a time.


def show(workspace: Workspace) -> None:
    network = workspace.network
    if not (nodes := [name for name in workspace.hypothesis if network.is_discrete(name)]):
        return
    with st.expander("Stakes", key="stakes", on_change="rerun") as box:
        if box.open:
            _form(workspace, nodes)
    if workspace.stakes:
        text.caption(sentences.stakes(network, workspace.stakes))


def _form(workspace: Workspace, nodes: list[str]) -> None:
    name = nodes[0]
    if len(nodes) > 1:
        name = pickers.select("Node", nodes, bindings.local("stakes-node", name), workspace.network.title)
    _node(workspace, name)
    if workspace.stakes:
        st.button("Clear the stakes", "stakes-clear", on_click=state.act, args=(stakes.cleared,))


def _node(workspace: Workspace, name: str) -> None:
    network, key = workspace.network, f"stake-{name.encode().hex()}"
    states, title = network.discrete(name).states, partial(network.state_title, name)
    if len(states) == 2:
        _threshold(workspace, name, key)
    text.caption(
        "Or say how bad it is to miss each state." if len(states) == 2 else "How bad is it to miss each state?"
    )
    if len(states) > LISTED:
        states = (pickers.select("State", states, bindings.local(f"{key}-one", states[0]), title),)
    for option in states:
        place = network.discrete(name).states.index(option) + 1
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, gap="xsmall"):
            text.show(title(option))
            stake = _weight(f"{key}-{place}", name, option)
            pickers.number(f"Stake {place}", stake, label_visibility="collapsed", width=64)


def _weight(key: str, name: str, option: str) -> bindings.Binding:
    return bindings.stored(
        key,
        lambda now: weight(now.stakes, name, option),
        lambda now, typed: stakes.with_weight(now, name, option, typed),
        subject=lambda now: now.network.discrete(name).states,
    )


def _threshold(workspace: Workspace, name: str, key: str) -> None:
    """Ask for the stakes as the probability from which the user would act."""
    options, title = workspace.network.discrete(name).states, partial(workspace.network.state_title, name)
    last_chosen = f"{key}-for-{workspace.opening}"

    def treated() -> str:
        now = state.workspace()
        chosen: str = stakes.threshold(now, name)[0] or st.session_state.get(last_chosen, "")
        return chosen if chosen in options else stakes.state_to_act_on(now, name)

    def threshold() -> float | None:
        return stakes.threshold(state.workspace(), name)[1]

    def choose(option: str) -> None:
        st.session_state[last_chosen] = option
        if (at := threshold()) is not None:
            state.act(lambda now: stakes.with_threshold(now, name, option, at))

    def shown() -> str:
        return "" if (at := threshold()) is None else sentences.set_percent(at)

    def take(typed: str) -> None:
        st.session_state[last_chosen] = chosen
        state.act(lambda now: stakes.with_typed_threshold(now, name, chosen, typed))

    def setting(option: str) -> str:
        return f"{workspace.network.title(name)}: {title(option)}"

    chosen = pickers.select("Treat as", options, bindings.Binding(f"{key}-state", treated, choose), setting)
    limit = bindings.Binding(f"{key}-from", shown, take, treated)
    pickers.checked("once the chance of that reaches", limit, placeholder="50%")
