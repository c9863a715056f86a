"""What one set of nodes can do to the answer: its verdict, its figures, and the outcomes that overturn it."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from mapind_core.base.errors import MapindError
from mapind_core.present import markup, sentences
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.stability import set_sentences
from mapind_core.session import results
from mapind_core.session.workspace import Workspace
from mapind_core.stability.row import Row
from mapind_core.stability.survey import Survey
from pages.parts.shell import state, surveys
from pages.parts.widgets import text

SHOWN = 10


def pick(workspace: Workspace, nodes: Sequence[str] = ()) -> None:
    """Choose the set that `sheet` shows. It stays chosen until the question changes."""
    st.session_state.picked = workspace.key(without=["criterion"]), tuple(nodes)


def picked(workspace: Workspace) -> tuple[str, ...]:
    asked, nodes = st.session_state.get("picked", (None, ()))
    return tuple(nodes) if asked == workspace.key(without=["criterion"]) else ()


def sheet(workspace: Workspace, survey: Survey) -> None:
    """Show the chosen set, if any, at the head of its column. Pass it to `surveys.current` to have it measured."""
    if not (nodes := survey.ordered(picked(workspace))):
        return
    with st.container(key="sheet", gap="xsmall"):
        st.button("Close", key="close", on_click=pick, args=(workspace,), icon=":material/close:", type="tertiary")
        try:
            if nodes in survey.rows:
                _show(workspace, survey.rows[nodes])
                if nodes in survey.spans:
                    text.caption(sentences.span(*survey.spans[nodes]))
            else:
                text.caption("Measuring this set…" if surveys.running(workspace) else "This set has not been measured.")
        except MapindError as error:
            text.notice(error.labelled, "warning")


def _show(workspace: Workspace, row: Row) -> None:
    voice = surveys.voice(workspace)
    text.show(markup.tag("b", voice.effect(row)))
    holds = f"Chance that it {voice.stays} (", markup.term(voice.STRENGTH), f"): {sentences.strength(row)}. "
    if not voice.GAIN:
        text.caption(*holds)
    elif row.inert and (help_later := voice.later_help(row)):
        text.caption(help_later)
    elif row.inert:
        text.caption(
            "The answer is ", markup.term("MAP-independent"), " of this set. With further nodes it may not be."
        )
    else:
        text.caption(*holds, markup.term(voice.TERMS[-1], voice.WORTH), f": {voice.merit(row)}.")
        _show_outcomes(workspace, voice, row)


def _show_outcomes(workspace: Workspace, voice: AnyVoice, row: Row) -> None:
    """Each has a button that tries it, by adding it to the evidence."""
    key = "outcomes", workspace.key(without=["criterion"]), row.nodes, row.interval
    turns = results.remembered(key, workspace.network, partial(voice.overturning, row))
    for i, turn in enumerate(turns[:SHOWN]):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"outcome-turn-{i}"):
            text.show(set_sentences.overturn(voice, turn, beside=turns[:SHOWN]))
            attempt = partial(Workspace.observe, findings=turn.outcome)
            st.button("Try this outcome", key=f"outcome-try-{i}", on_click=state.act, args=(attempt,))
    if len(turns) > SHOWN:
        text.caption(set_sentences.further(voice, row, turns, SHOWN))
