"""The controls of a plan: how many tests it may take, what each costs, and what a wrong answer costs."""

import streamlit as st

from mapind_core.wording import sentences
from mapind_core.workspace import costs
from mapind_core.workspace.value import Workspace
from pages.parts import pickers, state, text

BUDGETS = (1, 2, 3, 4, 5)


def budget(workspace: Workspace) -> None:
    now = workspace.settings.max_tests
    chosen = pickers.bound("max-tests", now, lambda count: state.act(lambda was: costs.with_max_tests(was, count)))
    with st.container(width="content"):
        text.show("Tests, at most")
    st.segmented_control("Most tests", sorted({*BUDGETS, now}), required=True, label_visibility="collapsed", **chosen)


def loss(discrete: bool) -> str:
    """What the tests are weighed against. A continuous answer is never plainly wrong."""
    return "a wrong answer" if discrete else "the answer’s present uncertainty"


def show(workspace: Workspace, discrete: bool) -> None:
    network, priced = workspace.network, sentences.count(len(workspace.costs), "test")
    with st.popover(f"Costs ({priced})" if workspace.costs else "Costs", key="costs"):
        text.caption("Use any unit, such as money or minutes, and the same for all. A test without a cost is free.")
        pickers.number(
            f"{loss(discrete).capitalize()} costs",
            workspace.settings.wrong,
            lambda cost: state.act(lambda now: costs.with_wrong(now, cost)),
            "wrong",
        )
        with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
            name = st.selectbox("Test", workspace.candidates, format_func=network.title, key="cost-node", width=260)
            if name is not None:
                pickers.number(
                    "Its cost",
                    workspace.costs.get(name),
                    lambda cost: state.act(lambda now: costs.with_cost(now, name, cost)),
                    f"cost-of-{name.encode().hex()}",
                    optional=True,
                    width=110,
                )
        st.text_area(
            "All the costs. You can paste two columns from a spreadsheet here: each test, and its cost.",
            **pickers.bound(
                "cost-lines",
                costs.as_lines(workspace),
                lambda typed: state.act(lambda now: costs.with_lines(now, typed)),
            ),
        )
