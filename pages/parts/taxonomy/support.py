"""How good is that explanation?"""

from functools import partial

import streamlit as st

from mapind_core.explanation.taxonomy import support
from mapind_core.present import markup
from mapind_core.present.sensitivity import findings, what_ifs
from mapind_core.present.stability import heatmaps, verdicts
from mapind_core.present.stability.surveys import heatmap_extent
from mapind_core.present.taxonomy import case_sentences, graph_sentences, overlays, taxonomy_figures
from mapind_core.screens import cards, doubts
from mapind_core.screens.pictures import offered
from mapind_core.screens.sheet import sheet
from mapind_core.session import analyses
from mapind_core.stability.row import weakest_nodes
from mapind_core.stability.spread import marginals
from pages.parts.sensitivity import tipping
from pages.parts.shell import state
from pages.parts.taxonomy.decision import nothing_left
from pages.parts.taxonomy.panel import Panel
from pages.parts.taxonomy.reasoning import nothing_observed
from pages.parts.widgets import bindings, charts, pickers, pictures, progress, screens, text


def stability(panel: Panel) -> None:
    if nothing_left(panel):
        return
    voice, picked = panel.voice, state.session.picked
    survey = panel.survey(picked)
    with panel.sentence:
        text.conclusion(cards.verdict(voice, survey, with_answer=True))
    with panel.left:
        text.caption(
            "To be ",
            markup.term("MAP-independent"),
            " is a property of an explanation already made. That is why the paper places it among the support methods.",
        )
        screens.show(sheet(state.session, voice, survey), "sheet")
    if survey.small:
        figure = heatmaps.of_survey(voice, survey, picked=picked)
        with panel.right:
            extent = heatmap_extent(voice, survey)
            screens.show(offered(figure, pictures.buttons("heatmap", extent)), "heatmap")
            text.caption(extent)


def similar(panel: Panel) -> None:
    if nothing_observed(panel):
        return
    voice, job = doubts.voice(panel.workspace), panel.findings()
    told, cases = doubts.told(job, partial(findings.told, voice)), job.latest.altered if job.latest else ()
    panel.say([told.headline, *told.details, what_ifs.left_out(cases)], told.tone)
    if cases:
        panel.plot(what_ifs.cases(voice, cases))


def sensitivity(panel: Panel) -> None:
    workspace, voice, job = panel.workspace, doubts.voice(panel.workspace), analyses.one_number(state.session)
    told = doubts.told(job, lambda found: voice.one_number(found).told())
    panel.say([told.headline, *told.details], told.tone)
    with panel.left:
        progress.show(job, "Moving each number")
        st.page_link("pages/sensitivity.py", label="The Sensitivity page also doubts all the numbers at once")
    if job.latest is None:
        return
    found = voice.one_number(job.latest)
    if (points := found.points()) is not None:
        with panel.right:
            tipping.show(workspace, voice, points)
    for exhibit in found.exhibits():
        panel.plot(exhibit.figure)


def plain_sentences(panel: Panel) -> None:
    explanation, voice, survey = panel.explanation, panel.voice, panel.survey()
    found = panel.findings().latest
    reliance = findings.reliance(doubts.voice(panel.workspace), found.withdrawn if found else ())
    known, options = case_sentences.known(voice), findings.options(doubts.voice(panel.workspace), found)
    panel.say([f"{voice.HEADING}: {voice.answer(4)}", *known, *voice.sureness(), reliance, *options])
    with panel.left:
        if bars := cards.bars(panel.workspace, voice):
            text.show(bars)
        else:
            first = marginals(explanation.posterior, explanation.hypothesis[:1])
            charts.show(
                taxonomy_figures.densities(voice.network, first, {}).update_layout(height=190), key="answer-density"
            )
        text.caption("The Report button in the sidebar puts these sentences on a page that you can print or send.")
    with panel.right:
        told = verdicts.told(voice, survey.verdict, advising=False)
        asides = (
            markup.tag("span", aside, cls="mi-muted")
            for aside in (verdicts.scope(voice, survey.verdict), verdicts.CAUTION)
        )
        details = *told.details, *verdicts.examples(voice, survey), *asides
        text.conclusion(markup.card("What could change it", told.headline, *details, tone=told.tone))
        text.heading("What to check next")
        text.show(" ".join(panel.plan()) if survey.candidates else "There is no check to suggest.")


def cut_down(panel: Panel) -> None:
    explanation, changing = panel.explanation, list[str]()
    with panel.left:
        adding = pickers.toggle("Add the nodes most able to change it", bindings.local("add-changing", False))
    if adding:
        changing = weakest_nodes(panel.survey().minimal, 5)
    needed, kept = support.what_matters(explanation), support.what_matters(explanation, changing)
    panel.say(graph_sentences.cut_down(explanation, needed, kept, changing))
    first = [name for name in (*changing, *explanation.hypothesis, *explanation.evidence) if name in kept]
    panel.draw(overlays.cut_down(explanation.network, kept, changing), [*first, *kept])
