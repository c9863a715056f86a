"""The smallest sets of observations that can overturn the answer, and the largest that cannot."""

from functools import partial

import streamlit as st

from mapind_core.present import markup
from mapind_core.present.network.graph import CLASS_MARKS, Overlay
from mapind_core.present.stability import heatmaps, set_sentences, tables
from mapind_core.present.stability.surveys import settled
from mapind_core.screens import cards, graph
from mapind_core.screens.pictures import offered
from mapind_core.screens.sheet import sheet
from mapind_core.session import surveys
from pages.parts.shell import frame, state
from pages.parts.widgets import bindings, canvas, charts, pickers, pictures, screens, surveying, text

workspace = frame.enter()
frame.explanation(workspace)
surveys.deepen(state.session, listing=True)
picked, pick = state.session.picked, state.session.pick
voice, survey, depth = cards.voice(workspace), surveys.current(state.session, picked), surveys.depth(state.session)
network, candidates, sets = workspace.network, survey.candidates, survey.sets


def show_heuristic() -> None:
    size = min(depth.search, len(candidates))
    if not depth.heuristic:
        st.button(
            f"Find the weakest set of up to {size}", on_click=partial(surveys.deepen, state.session, heuristic=True)
        )
    elif (sought := survey.sought.get(depth.search)) and sought.best:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.show(set_sentences.sought(voice, sought, size))
            st.button("Show how", on_click=pick, args=(sought.best.nodes,))


leading = cards.verdict(voice, survey, with_answer=True), cards.search(survey), cards.causality(voice)
text.show(markup.conclusion(*leading), cls="mi-lead")
if not candidates:
    canvas.show(workspace)
    st.stop()

with st.container(key="panels"):
    left, right = st.columns([11, 10])
with left:
    screens.show(sheet(state.session, voice, survey), "sheet")
    legend = [(CLASS_MARKS[kind].colour, words) for kind, words in set_sentences.class_names(voice, survey).items()]
    text.legend(legend)
    overlay = Overlay({name: CLASS_MARKS[kind] for name, kind in survey.classes.items()})
    canvas.show(
        workspace,
        graph.Graph(
            overlay=overlay,
            focus=survey.leading(4),
            needed=picked,
            beside=True,
            caption="classes",
            notes=[settled(survey)],
            legend=legend,
        ),
    )
with right:
    looks = {"placeholder": "Try any set of nodes", "label_visibility": "collapsed", "wrap": True}
    any_set = bindings.Binding("any-set", lambda: state.session.picked, pick)
    pickers.several("Try any set", candidates, any_set, network.title, **looks)
    surveying.tolerance_box(workspace, voice)
    surveying.show_progress()
    surveying.show_refusals(survey)
    if sets and not survey.stage and not sets.complete and (size := sets.searched_size + 1) <= len(candidates):
        deepen = partial(surveys.deepen, state.session, search=size, heuristic=False)
        st.button(f"Search deeper: sets of up to {size}", on_click=deepen, icon=":material/search:", key="deepen")
    text.heading("Smallest sets that can change it", markup.term("minimal relevant set", "minimal relevant sets"))
    text.listing(set_sentences.smallest(voice, survey))
    text.heading("Largest sets that cannot", markup.term("maximal irrelevant set", "maximal irrelevant sets"))
    text.listing(set_sentences.largest(voice, survey))
    if sets and survey.verdict.tone != "stable" and not survey.verdict.reach.exhaustive:
        show_heuristic()
    if rows := heatmaps.some_of_each_size(survey.minimal):
        part = f"{len(rows)} of the {len(survey.minimal):,} smallest sets. " if len(rows) < len(survey.minimal) else ""
        text.heading("Who is in each set", f"{part}Click a set to see how it changes the {voice.NOUN}.")
        picture = pictures.buttons("membership", part, settled(survey))
        screens.show(offered(heatmaps.membership(voice, rows, picked), picture), "membership")

if sets:
    with st.expander("All the sets found, as a table", key="sets-table", on_change="rerun") as table:
        if table.open:
            charts.table(tables.of_sets(voice, survey), "sets.csv", key="sets")
