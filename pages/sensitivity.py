"""Would the answer change if one number were wrong, if all were rough, or if a finding were recorded wrongly?"""

from functools import partial

import plotly.graph_objects as go
import streamlit as st

from mapind_core.present.answer.continuous import ContinuousVoice
from mapind_core.present.network.graph import Look
from mapind_core.present.sensitivity import doubts as views
from mapind_core.present.sensitivity import findings, numbers, what_ifs
from mapind_core.present.sensitivity import tipping as tipping_views
from mapind_core.present.sensitivity.three_doubts import A_FINDING, ALL_NUMBERS, ONE_NUMBER
from mapind_core.sensitivity_analysis.findings import FindingDoubts
from mapind_core.sensitivity_analysis.perturbation import JointPerturbation, Perturbations
from mapind_core.sensitivity_analysis.rough import Doubt
from mapind_core.sensitivity_analysis.tipping import TippingPoints
from pages.parts.sensitivity import doubts, tipping
from pages.parts.shell import frame, surveys
from pages.parts.widgets import canvas, charts, pictures, progress, question_pickers, text

TAGS = "A tag is the model's value, and where it tips."

workspace = frame.enter()
frame.explanation(workspace)
network, voice = workspace.network, doubts.voice(workspace)
one, every, recorded = doubts.one_number(workspace), doubts.all_numbers(workspace), doubts.findings(workspace)
survey = surveys.current(workspace)


def show_graph(look: Look, key: list[tuple[str, str]], nearest: list[str], *notes: str) -> None:
    text.legend(key)
    canvas.show(
        workspace,
        key="doubted",
        look=look,
        focus=nearest[:4],
        crowded=canvas.CROWDED_BESIDE,
        caption="doubted",
        notes=notes,
        legend=key,
    )


def show_tipping(found: TippingPoints) -> None:
    reach = numbers.tipping_reach(network, found)
    with st.container(key="panels"):
        left, right = st.columns(2)
    with left:
        text.heading("The numbers that tip it soonest", "Click one to try other values." if found else "There is none.")
        tipping.show(workspace, voice, found)
        text.caption(reach)
    with right:
        text.heading("Where they are", TAGS)
        show_graph(tipping_views.look(network, found), tipping_views.GRAPH_KEY, list(found.by_node()), TAGS, reach)
    if found:
        charts.folded("Every tipping point", partial(tipping_views.table, voice, found), "tipping-points")


def show_nudges(found: Perturbations) -> None:
    with st.container(key="panels"):
        left, right = st.columns(2)
    if found.each:
        with left:
            text.heading("The numbers that move it most", "Each is moved alone.")
            charts.show(views.nudges(voice, found), key="nudges")
        charts.folded("Every number tried", partial(views.nudges_table, network, found.each), "numbers")
    with right:
        text.heading("Where they are")
        show_graph(views.nudged_look(network, found), views.NUDGE_KEY, [nudge.node for nudge in found.each])


def show_rough(found: Doubt) -> None:
    def plot(figure: go.Figure, key: str) -> None:
        told = said[ALL_NUMBERS]
        charts.show(figure, key, picture=pictures.buttons(key, told.headline, *told.details))

    text.heading("How sure the answer is", "Each trial draws all the numbers anew.")
    plot(views.probability_range(voice, found), key="probability-range")
    if found.verdict:
        with st.container(key="panels"):
            left, right = st.columns(2)
        with left:
            text.heading("How sure the verdict is", f"How often could each observation alone {voice.change}?")
            plot(views.overturning(network, found.verdict.nodes), key="overturning")
        with right:
            text.heading("Their strength", "The chance that the answer stays, once that is observed.")
            plot(views.strengths(network, found.verdict.nodes), key="strengths")
        charts.folded("Every observation tried", partial(views.nodes_table, network, found.verdict.nodes), "doubt")
    text.caption(numbers.watched(network, found))


def show_findings(found: FindingDoubts) -> None:
    with st.container(key="table-panels"):
        left, right = st.columns(2)
    with left:
        text.heading("Each finding", "Those to check first are at the top.")
        text.table(findings.table(voice, found))
    if found.cases:
        with right:
            text.heading("The answer after each change")
            charts.show(
                what_ifs.cases(voice, found.cases),
                "what-ifs",
                picture=pictures.buttons("what-ifs", what_ifs.left_out(found.cases)),
            )
            text.caption(what_ifs.left_out(found.cases))


said = {
    ONE_NUMBER: doubts.told(one, partial(numbers.one_number, voice)),
    ALL_NUMBERS: doubts.told(every, partial(numbers.all_numbers, voice, survey=survey)),
    A_FINDING: doubts.told(recorded, partial(findings.told, voice)),
}
text.caption(f"{voice.HEADING}: ", text.tag("b", voice.answer(4)), " Would it change if…")
with st.container(key="doubts"):
    text.conclusion(*(doubts.card(doubt, told) for doubt, told in said.items()))
with st.container(horizontal=True, vertical_alignment="center", key="doubts-terms"):
    if isinstance(voice, ContinuousVoice):
        question_pickers.share()
        if voice.criterion == survey.criterion:
            surveys.tolerance_box(workspace, voice.criterion)
    progress.show(one, "Moving each number")
    progress.show(every, "Drawing other numbers")
    progress.show(recorded, "Changing each finding")
    surveys.show_progress(workspace)

first, second, third = st.tabs(list(said), key="doubt", on_change="rerun")
with first:
    if first.open and isinstance(one.latest, TippingPoints):
        show_tipping(one.latest)
    elif first.open and isinstance(one.latest, Perturbations):
        show_nudges(one.latest)
with second:
    if not isinstance(voice, ContinuousVoice):
        question_pickers.row_cases(workspace)
    if second.open and isinstance(every.latest, Doubt):
        show_rough(every.latest)
    elif second.open and isinstance(every.latest, JointPerturbation) and isinstance(voice, ContinuousVoice):
        text.paragraph(numbers.shaken_moves(voice, every.latest))
with third:
    if third.open and recorded.latest and recorded.latest.each:
        show_findings(recorded.latest)
    elif third.open and not workspace.evidence:
        text.caption("Add a finding in the sidebar, or click a state on the graph.")
