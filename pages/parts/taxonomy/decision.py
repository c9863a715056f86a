"""Do we know enough to act?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from mapind_core.base import marks
from mapind_core.explanation.taxonomy import decision
from mapind_core.formats.examples import catalogue
from mapind_core.present import markup, sentences
from mapind_core.present.answer.discrete import DiscreteVoice
from mapind_core.present.taxonomy import case_sentences, taxonomy_figures
from mapind_core.present.taxonomy.kinds import BEST_OPTION, Method
from mapind_core.screens import cards
from mapind_core.session import results, surveys
from mapind_core.session.workspace import Workspace
from pages.parts.shell import state
from pages.parts.taxonomy import tree
from pages.parts.taxonomy.panel import Panel
from pages.parts.widgets import bindings, examples, pickers, text


def same_decision(panel: Panel) -> None:
    workspace, voice = panel.workspace, panel.voice.require(DiscreteVoice)
    explanation = voice.explanation
    if nothing_left(panel):
        return
    network, at, options = workspace.network, _threshold(workspace), decision.choices(explanation)
    with panel.left:
        default = panel.computed(lambda: decision.suggested(surveys.current(state.session)))
        nodes = pickers.several("Observe", workspace.candidates, panel.own("look", default), network.title, wrap=True)
        labels = [marks.plain(sentences.assignment(network, option)) for option in options]
        picked = 0
        if workspace.stakes:
            text.caption(case_sentences.AT_STAKES)
        else:
            picked = pickers.select("Act on", range(len(options)), panel.own("act-on", 0), labels.__getitem__)
            pickers.percentage("Threshold", bindings.stored("threshold", _threshold, _with_threshold))
    if not nodes:
        panel.say(["Choose at least one node to observe."], "open")
        return
    curve = panel.computed(partial(decision.decision_curve, explanation, nodes, options[picked]), tuple(nodes), picked)
    row = results.row(workspace, nodes)
    if workspace.stakes:
        panel.say(case_sentences.same_decision_at_stakes(voice, row))
        panel.plot(taxonomy_figures.same_decision(curve, None, row))
        return
    panel.say(case_sentences.same_decision(voice, nodes, options[picked], curve, at))
    panel.plot(taxonomy_figures.same_decision(curve, at, row))
    with panel.right:
        headings, *rows = case_sentences.differences(voice, row, options[picked], curve, at)
        lines = [markup.tag("tr", *(markup.tag("td", cell) for cell in cells)) for cells in rows]
        text.show(
            markup.tag("table", markup.tag("tr", *(markup.tag("th", h) for h in headings)), *lines, cls="mi-contrast")
        )


def next_observation(panel: Panel) -> None:
    if nothing_left(panel):
        return
    verdict = panel.survey().verdict
    panel.say([*panel.plan(), case_sentences.most_useful(panel.voice, verdict)])
    with panel.left:
        st.page_link("pages/plan.py", label="See the whole plan, and set the costs", icon=":material/account_tree:")
    if verdict.useful:
        panel.plot(taxonomy_figures.next_observations(panel.voice, verdict.useful))
    elif not surveys.job(state.session).running:
        panel.draw()


def best_option(panel: Panel) -> None:
    voice, survey = panel.voice, panel.survey()
    with panel.sentence:
        text.heading(panel.question)
        text.conclusion(cards.answer(state.session, voice), cards.each_alone(voice))
    with panel.right:
        text.conclusion(cards.verdict(voice, survey))
    if survey.verdict.useful:
        panel.plot(taxonomy_figures.next_observations(voice, survey.verdict.useful))
    elif not surveys.job(state.session).running:
        panel.draw()


def offer_to_decide(workspace: Workspace) -> None:
    """Show the ways to a decision, for a user who asks for the best option while explaining a hypothesis."""
    is_diagram = workspace.network.choices and workspace.network.utilities
    if is_diagram or (workspace.choices and workspace.goal):
        lines = (
            "This network has a decision, but you are asking what explains the findings.",
            "Your hypothesis is kept.",
        )
    else:
        advice = "Ask what to do, and then name a node that is yours to choose, and a goal."
        lines = "This network has no decision yet.", advice
    text.conclusion(markup.card(BEST_OPTION.question, *lines, tone="open"))
    _change_question("Ask “What should we do?”", deciding=True)
    examples.offer("Open an example of a decision", (entry for entry in catalogue() if entry.deciding))


def offer_to_explain(method: Method) -> None:
    """Show the ways on, for a user who asks for a method that needs a hypothesis while deciding."""
    headline = f"“{method.title}” explains a hypothesis, and you are asking what to do."
    text.conclusion(markup.card(method.question, headline, "Your decision is kept if you change over.", tone="open"))
    with st.container(horizontal=True):
        _change_question("Ask “What explains this?”", deciding=False)
        st.button("See the best option", on_click=tree.choose, args=(BEST_OPTION.name,))


def nothing_left(panel: Panel) -> bool:
    """Return whether nothing is left to observe, and say so on the page."""
    if not panel.workspace.candidates:
        panel.say(["Nothing is left to observe.", "Retract a finding, or mark more nodes as observable."], "open")
        panel.draw()
    return not panel.workspace.candidates


def _change_question(label: str, deciding: bool) -> None:
    st.button(label, key="change-question", on_click=state.act, args=(lambda now: now.with_deciding(deciding),))


def _threshold(workspace: Workspace) -> int:
    return round(100 * workspace.settings.threshold)


def _with_threshold(workspace: Workspace, percent: int) -> Workspace:
    return replace(workspace, settings=replace(workspace.settings, threshold=percent / 100))
