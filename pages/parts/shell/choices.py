"""Asking for the choices of an influence diagram, without which there is nothing to show."""

from functools import partial

import streamlit as st

from mapind_core.network.choices import needed_choices
from mapind_core.network.findings import Evidence
from mapind_core.present import markup
from mapind_core.present.answer import choices as words
from mapind_core.session.workspace import Workspace
from pages.parts.widgets import bindings, pickers, text

PICKER_WIDTH = 260


def needed(workspace: Workspace) -> list[str]:
    """Return the unset choices that the question hangs on or, while there is no hypothesis, that any card's bars do."""
    if workspace.hypothesis or workspace.deciding:
        return workspace.needed_choices
    network = workspace.causal_network
    others = set(network.nodes).difference(network.choices)
    return needed_choices(network, Evidence.of(network, workspace.given), others)


def ask(workspace: Workspace) -> None:
    """Show the card and its pickers. A choice that is made keeps its picker, so that the others stay put."""
    network, missing = workspace.network, needed(workspace)
    headline, *details = words.request(network, missing, workspace.hypothesis)
    with st.container(key="choices", gap="xsmall"):
        text.conclusion(markup.card("Your choice", headline, *details))
        with st.container(horizontal=True):
            for name in network.choices:
                if name in missing or name in workspace.evidence:
                    _picker(workspace, name)


def _picker(workspace: Workspace, name: str) -> None:
    network = workspace.network
    made = bindings.stored(
        f"choice-{name.encode().hex()}",
        lambda now: finding if isinstance(finding := now.evidence.get(name), str) else None,
        lambda now, option: now.retract([name]) if option is None else now.observe({name: option}),
        subject=lambda now: now.open_case,
    )
    with st.container(width=PICKER_WIDTH, gap="xxsmall"):
        text.show(markup.tag("b", network.title(name), title=network[name].description))
        pickers.select_or_none(
            f"Choice {network.choices.index(name) + 1}",  # A label reads Markdown, so the node's title stands above it.
            network.discrete(name).states,
            made,
            "Not chosen",
            partial(network.state_title, name),
            placeholder="Choose",
            label_visibility="collapsed",
        )
