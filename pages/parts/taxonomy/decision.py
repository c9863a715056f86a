"""Do we know enough to act?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from mapind_core.base import marks
from mapind_core.explanation.taxonomy import decision
from mapind_core.present import sentences
from mapind_core.present.answer.discrete import DiscreteVoice
from mapind_core.present.taxonomy import case_sentences, taxonomy_figures
from mapind_core.session import results
from mapind_core.session.workspace import Workspace
from pages.parts.shell import surveys
from pages.parts.taxonomy.panel import Panel
from pages.parts.widgets import bindings, pickers, text


def same_decision(panel: Panel) -> None:
    workspace, voice = panel.workspace, panel.voice.require(DiscreteVoice)
    explanation = voice.explanation
    if nothing_left(panel):
        return
    network, at, options = workspace.network, _threshold(workspace), decision.choices(explanation)
    with panel.left:
        default = panel.computed(lambda: decision.suggested(surveys.current(workspace)))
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
        lines = [text.tag("tr", *(text.tag("td", cell) for cell in cells)) for cells in rows]
        text.show(text.tag("table", text.tag("tr", *(text.tag("th", h) for h in headings)), *lines, cls="mi-contrast"))


def next_observation(panel: Panel) -> None:
    if nothing_left(panel):
        return
    verdict = panel.survey().verdict
    panel.say([*panel.plan(), case_sentences.most_useful(panel.voice, verdict)])
    with panel.left:
        st.page_link("pages/plan.py", label="See the whole plan, and set the costs", icon=":material/account_tree:")
    if verdict.useful:
        panel.plot(taxonomy_figures.next_observations(panel.voice, verdict.useful))
    elif not surveys.running(panel.workspace):
        panel.draw()


def nothing_left(panel: Panel) -> bool:
    """Return whether nothing is left to observe, and say so on the page."""
    if not panel.workspace.candidates:
        panel.say(["Nothing is left to observe.", "Retract a finding, or mark more nodes as observable."], "open")
        panel.draw()
    return not panel.workspace.candidates


def _threshold(workspace: Workspace) -> int:
    return round(100 * workspace.settings.threshold)


def _with_threshold(workspace: Workspace, percent: int) -> Workspace:
    return replace(workspace, settings=replace(workspace.settings, threshold=percent / 100))
