"""Would the answer change if one number were wrong, if all were rough, or if a finding were recorded wrongly?"""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from mapind_core.base.limits import PAGE_SECONDS
from mapind_core.data.learning.resamples import Recurrence, asking_again
from mapind_core.present import markup
from mapind_core.present.answer.presenters import AllNumbersPresenter, Exhibit, Listing, OneNumberPresenter
from mapind_core.present.pictures import tolerance
from mapind_core.present.sensitivity import findings, resampled, what_ifs
from mapind_core.present.sensitivity.three_doubts import ALL_NUMBERS, DOUBTS
from mapind_core.screens import cards, doubts, graph
from mapind_core.sensitivity_analysis.findings import FindingDoubts
from mapind_core.session import results, surveys
from mapind_core.session.jobs import Job
from pages.parts.network import learn
from pages.parts.sensitivity import tipping
from pages.parts.shell import frame, state
from pages.parts.widgets import canvas, charts, pictures, progress, question_pickers, surveying, text

workspace = frame.enter()
frame.explanation(workspace)
network, voice = workspace.network, doubts.voice(workspace)
jobs, survey = doubts.jobs(state.session), surveys.current(state.session)
one, every, recorded = jobs.values()


def other_cases() -> Job[Recurrence] | None:
    """Ask the networks of the bootstrap, if the session has them. They are the user's own, so nothing is shared."""
    if not (networks := learn.resampled(network)):
        return None
    start = partial(asking_again, results.explanation(workspace), networks)
    return state.session.job("other-cases", (workspace.key(), network.origin), start, budget=PAGE_SECONDS)


def show_one_number(found: OneNumberPresenter[Any]) -> None:
    with st.container(key="panels"):
        left, right = st.columns(2)
    with left:
        if (points := found.points()) is not None:
            hint = "Click one to try other values." if points else "" if found.other_lines() else "There is none."
            text.heading("The numbers that tip it soonest", hint)
            tipping.show(workspace, voice, points)
            text.caption(found.reach())
        for exhibit in found.exhibits():
            show_exhibit(exhibit)
    with right:
        text.heading("Where they are", found.TAGS)
        text.legend(found.LEGEND)
        canvas.show(
            workspace,
            graph.Graph(
                key="doubted",
                overlay=found.overlay(),
                focus=found.leading_nodes()[:4],
                beside=True,
                caption="doubted",
                notes=(found.TAGS, found.reach(), tolerance(voice)),
                legend=found.LEGEND,
            ),
        )
    show_listing(found.listing())


def show_all_numbers(found: AllNumbersPresenter[Any]) -> None:
    notes = said[ALL_NUMBERS].headline, *said[ALL_NUMBERS].details
    if not (exhibits := found.exhibits()):
        text.show(found.trials())
        return
    of_answer, *of_verdict = exhibits
    show_exhibit(of_answer, *notes)
    if of_verdict:
        with st.container(key="panels"):
            columns = st.columns(len(of_verdict))
        for column, exhibit in zip(columns, of_verdict, strict=True):
            with column:
                show_exhibit(exhibit, *notes)
    show_listing(found.listing())
    text.caption(found.trials())


def show_exhibit(exhibit: Exhibit, *notes: str) -> None:
    text.heading(exhibit.heading, exhibit.hint)
    charts.show(exhibit.figure, exhibit.key, picture=pictures.buttons(exhibit.key, tolerance(voice), *notes))


def show_listing(listing: Listing | None) -> None:
    if listing:
        charts.folded(listing.title, lambda: pd.DataFrame(listing.records), listing.name)


def show_findings(found: FindingDoubts) -> None:
    with st.container(key="table-panels"):
        left, right = st.columns(2)
    with left:
        text.heading("Each finding", "Those to check first are at the top.")
        text.table(findings.table(voice, found))
    if found.cases:
        with right:
            text.heading(f"The {voice.NOUN} after each change")
            charts.show(
                what_ifs.cases(voice, found.cases),
                "what-ifs",
                picture=pictures.buttons("what-ifs", tolerance(voice), what_ifs.left_out(found.cases)),
            )
            text.caption(what_ifs.left_out(found.cases))


said = doubts.said(state.session, jobs)
if resamples := other_cases():
    said[resampled.OTHER_CASES] = doubts.told(resamples, partial(resampled.told, voice))
text.caption(f"{voice.HEADING}: ", markup.tag("b", voice.answer(4)), " Would it change if…")
with st.container(key="doubts"):
    text.conclusion(*(doubts.card(doubt, told) for doubt, told in said.items()), cards.causality(voice))
with st.container(horizontal=True, vertical_alignment="center", key="doubts-terms"):
    if voice.ALL_NUMBERS.BY_SHARE:
        question_pickers.share()
    if voice.criterion == survey.criterion:
        surveying.tolerance_box(workspace, voice)
    for doubt, job in jobs.items():
        progress.show(job, doubts.DOING[doubt])
    if resamples:
        progress.show(resamples, "Asking each resample")
    surveying.show_progress()

first, second, third = st.tabs(list(DOUBTS), key="doubt", on_change="rerun")
with first:
    if first.open and one.latest is not None:
        show_one_number(voice.one_number(one.latest))
with second:
    if not voice.ALL_NUMBERS.BY_SHARE:
        question_pickers.row_cases(workspace)
    if second.open and every.latest is not None:
        show_all_numbers(voice.all_numbers(every.latest))
with third:
    if third.open and recorded.latest and recorded.latest.each:
        show_findings(recorded.latest)
    elif third.open and not workspace.evidence:
        text.caption("Add a finding in the sidebar, or click a state on the graph.")
