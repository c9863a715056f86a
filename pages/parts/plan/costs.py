"""The form of a plan: what each test costs, and what a wrong answer costs."""

from typing import Any

import streamlit as st

from mapind_core.base.numerals import unambiguous
from mapind_core.base.phrases import count
from mapind_core.present import sentences
from mapind_core.present.answer import choices
from mapind_core.screens.plan import loss
from mapind_core.session import costs
from mapind_core.session.workspace import Workspace
from pages.parts.shell import state
from pages.parts.widgets import bindings, edits, pickers, text

MOST_FAULTS = 3  # of a paste, before the rest are folded
_TEST = "cost-node"


def show(workspace: Workspace) -> None:
    # The label never changes, since Streamlit would take the box for a new one and close it.
    with st.popover("Costs", key="costs", width="stretch", on_change="rerun"):
        if workspace.deciding:
            text.caption(f"{choices.unit_of_costs(workspace)} A test without a cost is free.")
        else:
            text.caption("Use any unit, such as money or minutes, and the same for all. A test without a cost is free.")
            wrong = bindings.stored("wrong", lambda now: now.settings.wrong, costs.with_wrong)
            _amount(f"{loss(workspace).capitalize()} costs", wrong)
        if workspace.candidates:
            _one_test(workspace)
        pickers.checked(
            "All the costs. You can paste two columns from a spreadsheet here: each test, and its cost.",
            bindings.Binding("cost-lines", lambda: costs.as_lines(state.workspace()), _paste),
            lines=True,
        )
    # Closing the box is one way to leave an entry, and would hide the reason why that was refused.
    if any(map(edits.is_refused, ["cost-lines", _cost_box(_test(workspace)), "wrong"])):
        text.notice("Under Costs, an entry was refused.", "warning")
    elif workspace.costs:
        text.caption(f"Costs are set for {count(len(workspace.costs), 'test')}.")


def _one_test(workspace: Workspace) -> None:
    with st.container(horizontal=True, wrap=False):
        test = bindings.local(_TEST, workspace.candidates[0])
        name = pickers.select("Test", workspace.candidates, test, workspace.network.title, width=260)
        cost = bindings.stored(
            _cost_box(name),
            lambda now: now.costs.get(name),
            lambda now, cost: costs.with_cost(now, name, cost),
        )
        _amount("Its cost", cost, optional=True, width=110)


def _amount(label: str, binding: bindings.Binding, **looks: Any) -> None:
    pickers.number(label, binding, read=costs.amount, shown=unambiguous, **looks)


def _paste(typed: str) -> None:
    """Take every line that can be read. The text then stays in the box, with what is wrong with the others."""
    pasted = costs.with_lines(state.workspace(), typed)
    state.act(lambda _: pasted.workspace)
    if pasted.faults:
        reasons = [fault.labelled for fault in pasted.faults]
        rest = [sentences.more(reasons[MOST_FAULTS:])] if reasons[MOST_FAULTS:] else []
        raise pickers.PartlyTaken(" ".join([*reasons[:MOST_FAULTS], *rest, "The other lines were taken."]))


def _test(workspace: Workspace) -> str:
    """The test whose cost has the box."""
    chosen: str = st.session_state.get(_TEST, "")
    return chosen if chosen in workspace.candidates else next(iter(workspace.candidates), "")


def _cost_box(name: str) -> str:
    return f"cost-of-{name.encode().hex()}"
