"""How far further observations would move a continuous explanation."""

from collections.abc import Sequence

import streamlit as st

from mapind_core.base.assets import WEB
from mapind_core.base.errors import MapindError
from mapind_core.formats.examples import catalogue
from mapind_core.present import markup, sentences, theme
from mapind_core.present.answer.continuous import ContinuousVoice
from mapind_core.present.network.graph import Mark, Overlay
from mapind_core.present.stability import heatmaps
from mapind_core.present.stability.surveys import heatmap_extent
from mapind_core.screens import cards, graph
from mapind_core.screens.pictures import offered
from mapind_core.session import surveys
from mapind_core.session.workspace import Workspace
from pages.parts.shell import frame, state
from pages.parts.shift import shift_panels
from pages.parts.widgets import bindings, canvas, charts, examples, pickers, pictures, screens, surveying, text


def offer_a_way_in(workspace: Workspace) -> None:
    """Offer a continuous question to a user who is deciding, or whose hypothesis is discrete or missing."""
    network = workspace.network
    own = [name for name in network.nodes if name not in network.sizes and name not in workspace.given]
    about = "A continuous answer moves with almost any observation, so the question here is how far."
    if workspace.deciding:
        headline = "This page does not apply to a decision."
        elsewhere = "An option is either kept or overturned. For that, see Explain and Subsets."
    else:
        headline = "This page needs a continuous hypothesis."
        elsewhere = "For a discrete one, see Explain and Subsets." if workspace.hypothesis else ""
    text.conclusion(markup.card("Posterior shift", headline, about, elsewhere, tone="open"))
    if own:
        text.heading("Stay with this network")
        asked = bindings.command("continuous", explain_node)
        pickers.select("Explain one of its continuous nodes", own, asked, network.title, width=380)
    examples.offer("See it on a continuous example", (entry for entry in catalogue() if entry.kind == "gaussian"))


def explain_node(name: str) -> None:
    state.act(lambda now: now.with_deciding(False).with_hypothesis([name]))


def pick(nodes: Sequence[str]) -> None:
    state.act(lambda now: now.with_measured(nodes))


def chosen_set() -> tuple[str, ...]:
    """Return what is left of the user's choice; or else the single node that moves the answer most."""
    kept = tuple(name for name in state.workspace().measured or () if name in candidates)
    return kept or survey.best_single


def listed() -> tuple[str, ...]:
    """A box that the user has emptied stays empty, so that another node can be typed."""
    return () if state.workspace().measured == () else chosen_set()


workspace = frame.enter()
if workspace.discrete:
    offer_a_way_in(workspace)
    st.stop()
frame.explanation(workspace)
st.html(WEB / "shift.css")
network, candidates = workspace.network, workspace.candidates
voice, survey = cards.voice(workspace).require(ContinuousVoice), surveys.current(state.session)
explanation = voice.explanation

if not candidates:
    text.conclusion(cards.answer(state.session, voice), cards.verdict(voice, survey), cards.each_alone(voice))
    canvas.show(workspace)
    st.stop()

rows, nodes, profile = survey.small, chosen_set(), None
with st.container(key="shift-lead"):
    try:
        if nodes:
            profile = shift_panels.profile_of(workspace, nodes)
            text.conclusion(*shift_panels.cards(workspace, explanation, profile))
        else:
            text.conclusion(cards.answer(state.session, voice))
    except MapindError as error:
        text.conclusion(markup.card("No answer", "Try another set of nodes.", error.labelled, tone="error"))
if causality := " ".join(voice.causality()):
    text.caption(causality)

with st.container(horizontal=True, vertical_alignment="bottom", key="shift-controls"):
    looks = {"wrap": True, "placeholder": "The node that moves it most"}
    measuring = bindings.Binding("measured-nodes", listed, pick, subject=lambda: state.workspace().hypothesis)
    pickers.several("What to measure", candidates, measuring, network.title, **looks)
    shift_panels.controls(workspace, explanation.criterion)

with st.container(key="panels"):
    left, right = st.columns([3, 2])
with left, st.container(key="explorer"):
    if profile:
        shift_panels.explorer(workspace, nodes)
with right:
    text.heading("What else could move it", "Click a cell to plot that set." if rows else "")
    surveying.show_progress()
    surveying.show_refusals(survey)
    if rows:
        extent = heatmap_extent(voice, survey)
        figure = offered(heatmaps.of_survey(voice, survey, picked=nodes), pictures.buttons("heatmap", extent))
        screens.show(figure, "heatmap", lambda action: pick(action["nodes"]))
        text.caption(extent)

if profile:
    same = " For one hypothesis node the first two are the same." if len(workspace.hypothesis) == 1 else ""
    text.heading("The three distances", f"For {sentences.names(network, nodes)}.{same}")
    # While the survey runs, the page is drawn again and again, and these are its slowest part.
    if surveys.job(state.session).running:
        text.caption("These follow when the heatmap is finished, or stopped.")
    else:
        shift_panels.three_distances(workspace, nodes)

text.heading("The network", "Click a node's value to observe it.")
canvas.show(workspace, graph.Graph(overlay=Overlay(dict.fromkeys(nodes, Mark("measured", theme.ORANGE))), needed=nodes))

charts.scan_table(voice, survey, "shift")
