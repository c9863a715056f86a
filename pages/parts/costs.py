"""The controls of a plan: how many tests it may take, what each costs, and what a wrong answer costs."""

import streamlit as st

from mapind_core.wording import sentences
from mapind_core.workspace import costs
from mapind_core.workspace.value import Workspace
from pages.parts import bindings, edits, pickers, text

BUDGETS = (1, 2, 3, 4, 5)
_TEST = "cost-node"


def budget(workspace: Workspace) -> None:
    most = bindings.stored("max-tests", lambda now: now.settings.max_tests, costs.with_max_tests)
    with st.container(width="content"):
        text.show("Tests, at most")
    pickers.segments("Most tests", sorted({*BUDGETS, workspace.settings.max_tests}), most, label_visibility="collapsed")


def loss(workspace: Workspace) -> str:
    """What the tests are weighed against. A continuous answer is never plainly wrong."""
    return "a wrong answer" if workspace.discrete else "the answer’s present uncertainty"


def show(workspace: Workspace) -> None:
    label = f"Costs ({sentences.count(len(workspace.costs), 'test')})" if workspace.costs else "Costs"
    boxes = ["cost-lines", _cost_box(_test(workspace)), "wrong"]
    if any(map(edits.is_refused, boxes)):  # Closing this is one way to leave a box, and would hide its reason.
        label += ": an entry was refused"
    with st.popover(label, key="costs"):
        text.caption("Use any unit, such as money or minutes, and the same for all. A test without a cost is free.")
        wrong = bindings.stored("wrong", lambda now: now.settings.wrong, costs.with_wrong)
        pickers.number(f"{loss(workspace).capitalize()} costs", wrong)
        if workspace.candidates:
            _one_test(workspace)
        pickers.checked(
            "All the costs. You can paste two columns from a spreadsheet here: each test, and its cost.",
            bindings.stored("cost-lines", costs.as_lines, costs.with_lines),
            lines=True,
        )


def _one_test(workspace: Workspace) -> None:
    with st.container(horizontal=True, wrap=False):
        test = bindings.local(_TEST, workspace.candidates[0])
        name = pickers.select("Test", workspace.candidates, test, workspace.network.title, width=260)
        cost = bindings.stored(
            _cost_box(name),
            lambda now: now.costs.get(name),
            lambda now, cost: costs.with_cost(now, name, cost),
        )
        pickers.number("Its cost", cost, optional=True, width=110)


def _test(workspace: Workspace) -> str:
    """The test whose cost has the box."""
    chosen: str = st.session_state.get(_TEST, "")
    return chosen if chosen in workspace.candidates else next(iter(workspace.candidates), "")


def _cost_box(name: str) -> str:
    return f"cost-of-{name.encode().hex()}"
