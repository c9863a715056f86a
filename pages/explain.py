"""The answer, the graph to click findings onto, and the heatmap of what could overturn it."""

from functools import partial

import streamlit as st

from mapind_core.present import theme
from mapind_core.present.network.graph import Mark, Overlay
from mapind_core.present.stability import heatmaps
from mapind_core.present.stability.surveys import heatmap_extent
from pages.parts.explain import opened_case, outcomes
from pages.parts.shell import frame, stakes, surveys
from pages.parts.widgets import bindings, canvas, cards, charts, pickers, pictures, text

workspace = frame.enter()
opened_case.show(workspace)
frame.explanation(workspace)
picked, pick = outcomes.picked(workspace), partial(outcomes.pick, workspace)
voice, survey = surveys.voice(workspace), surveys.current(workspace, picked)


def show_heatmap() -> None:
    colouring = bindings.local("measure", "strength")
    if survey.small:
        picture = pictures.buttons("heatmap", heatmap_extent(survey, heatmaps.MOST_NODES))
        charts.show(heatmaps.of_survey(voice, survey, colouring.read(), picked), "heatmap", pick, picture)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.caption(heatmap_extent(survey, heatmaps.MOST_NODES))
        surveys.tolerance_box(workspace, voice)
        if voice.GAIN and survey.small and not survey.shows_spans:
            measures = {"strength": "strength", "gain": "gain" if voice.IN_PERCENT else "price"}
            pickers.segments("Colour by", measures, colouring, measures.__getitem__, label_visibility="collapsed")


with st.container(key="lead"):
    text.conclusion(cards.answer(voice), cards.verdict(voice, survey), cards.each_alone(voice))

with st.container(key="panels"):
    left, right = st.columns([11, 10])
# The heatmap is drawn first, so that an old one is not left on show while a large network's bars are worked out.
with right:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="heatmap-head"):
        heading = "How far it could move" if survey.shows_spans else "What could change it"
        text.heading(heading, "Click a cell to see how." if survey.small and not survey.stage else "")
        surveys.show_progress(workspace)
    surveys.show_refusals(survey)
    if survey.verdict.leaves_a_rival and voice.OFFERS_STAKES:
        stakes.offer()
    if survey.candidates:
        show_heatmap()
    else:
        text.notice("Every node is observed, asked about, or cannot be observed.")
with left:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="graph-head"):
        text.heading("The network", "Click a state to observe it, and again to retract it.")
    overlay = Overlay(dict.fromkeys(picked, Mark("in the set", theme.ORANGE)))
    canvas.show(workspace, overlay=overlay, focus=survey.leading(4), needed=picked, crowded=canvas.CROWDED_BESIDE)
    outcomes.sheet(workspace, survey)

charts.scan_table(voice, survey, "scan")
