"""What to test next, in what order, and when to stop."""

from typing import Any

import pandas as pd
import streamlit as st
from markupsafe import Markup

from mapind_core.base.limits import PAGE_SECONDS
from mapind_core.present import markup, sentences
from mapind_core.present.answer.presenters import PlanPresenter
from mapind_core.present.planning import trees
from mapind_core.session import plan_steps
from pages.parts.plan import costs, plans
from pages.parts.shell import frame, state, surveys
from pages.parts.widgets import actions, cards, charts, pictures, progress, text

workspace = frame.enter()
frame.explanation(workspace)
network, voice, job = workspace.network, surveys.voice(workspace), plans.job(workspace)


def follow(action: actions.Action) -> None:
    state.act(lambda now: plan_steps.follow(now, action["findings"]))


def show_tree(tree: Markup, exact: bool) -> None:
    text.heading("The plan", "Click an outcome to enter it, and the plan goes on from there.")
    picture = pictures.buttons("plan", *lead, key=trees.KEY)
    data = {"markup": str(tree), "picture": picture}
    actions.mount("plan/tree.js", "plan-tree", data, follow, "plan/tree.css")
    text.caption("Under each outcome is its chance at that step. Orange endings have another answer than today's.")
    if not exact:
        text.caption("Clicking a range enters a typical value from it. Enter the true reading in the sidebar.")


def show_singles(plan: PlanPresenter[Any]) -> None:
    others = "Other tools rank tests by ", markup.term("mutual information"), "."
    text.heading("Each test by itself", *([plan.SINGLES_HINT] if plan.SINGLES_HINT else others))
    start = voice.explanation.single_tests
    singles = progress.job("singles", workspace.key(without=["criterion"]), start, budget=PAGE_SECONDS, shared=network)
    progress.show(singles, "Trying each test")
    if singles.latest:
        charts.table(pd.DataFrame(plan.single_tests(singles.latest, workspace.costs)), "tests.csv", key="single-tests")
        if untried := len(workspace.candidates) - len(singles.latest):
            text.caption(f"Left out, as too large to compute: {sentences.count(untried, 'test')}.")


with st.container(key="lead"):
    lead = plans.lead(workspace, job) if workspace.candidates else ["Stop here: nothing is left to observe."]
    advice = markup.card("What should we observe, and when do we stop?", *lead, tone="open")
    text.conclusion(advice, cards.answer(voice), cards.causality(voice))

with st.container(horizontal=True, vertical_alignment="center", key="plan-controls"):
    costs.budget(workspace)
    costs.show(workspace)
    if workspace.tests_done:
        text.caption(f"Done so far: {sentences.names(network, workspace.tests_done)}.")
        st.button("Plan afresh from here", on_click=state.act, args=(plan_steps.start_afresh,))
    progress.show(job, "Planning")
if workspace.costs and workspace.settings.wrong == 1 and not workspace.deciding:
    text.notice(f"Under Costs, say what {costs.loss(workspace)} costs, in the same unit as the tests.")

if job.latest is not None and workspace.candidates:
    plan = voice.plan(job.latest)
    if job.latest.opening and (tree := plan.tree(clickable=True)):
        show_tree(tree, job.latest.exact)
    with st.container(key="table-panels"):
        left, right = st.columns([2, 3])
    with left:
        measure, bars = plan.budgets()
        text.heading("What more tests buy", measure)
        pictures.show(markup.bars(bars, leading=len(bars), stacked=True), pictures.buttons("budgets", f"{measure}."))
    if plan.RANKS_SINGLE_TESTS:
        with right:
            show_singles(plan)
