"""The five kinds of explanation as a map. Each method on it answers for the present network and evidence."""

from dataclasses import replace

import streamlit as st

from mapind_core.base.assets import WEB
from mapind_core.base.errors import MapindError
from mapind_core.present import markup
from mapind_core.present.taxonomy import graph_sentences
from mapind_core.present.taxonomy.kinds import BEST_OPTION, METHODS, MODEL
from pages.parts.shell import frame
from pages.parts.taxonomy import decision, evidence, model, reasoning, support, tree
from pages.parts.taxonomy.panel import Panel
from pages.parts.widgets import text

ANSWERS = {
    "factorisation": model.factorisation,
    "parameters": model.parameters,
    "blanket": model.blanket,
    "arcs": model.arcs,
    "separation": model.separation,
    "update": reasoning.update,
    "paths": reasoning.paths,
    "withdrawal": reasoning.withdrawal,
    "rivals": reasoning.rivals,
    "map": evidence.most_probable,
    "mpe": evidence.three_readings,
    "same-decision": decision.same_decision,
    "next": decision.next_observation,
    "best-option": decision.best_option,
    "stability": support.stability,
    "similar": support.similar,
    "sensitivity": support.sensitivity,
    "sentences": support.plain_sentences,
    "cut-down": support.cut_down,
}
CONTINUOUS_ANSWERS = ANSWERS | {"update": reasoning.continuous_update}

workspace = frame.enter()
st.html(WEB / "taxonomy.css")
continuous = not workspace.discrete
kind, method = METHODS[tree.chosen()]
tree.show(method.name, workspace)
if workspace.deciding and method.needs_hypothesis:
    decision.offer_to_explain(method)
    st.stop()
if method is BEST_OPTION and not workspace.deciding:
    decision.offer_to_decide(workspace)
    st.stop()
if kind is not MODEL or not workspace.network.nodes:
    frame.explanation(workspace)  # the page ends here if there is none

if not method.applies_to(workspace):
    headline = f"“{method.title}” does not apply to a continuous hypothesis."
    text.conclusion(markup.card(method.question, headline, method.not_continuous, tone="open"))
    method = next(other for other in kind.methods if other.applies_to(workspace))

with st.container(key="answer"):
    left, right = st.columns([2, 3])
# These methods describe the network as it was built, so their graph must show no arc as cut.
uncut = kind is MODEL and method.name != "separation"
shown = replace(workspace, interventions={}, choices=()) if uncut else workspace
panel = Panel(shown, method.name, method.question, left.container(), left, right)
try:
    answers = CONTINUOUS_ANSWERS if continuous else ANSWERS
    answers[method.name](panel)
except MapindError as error:
    with right:
        text.notice(error.labelled, "warning")
causality = graph_sentences.cutting(workspace, not uncut) if kind is MODEL else " ".join(panel.voice.causality())
if causality and method is not BEST_OPTION:  # The strip under the best option says it already.
    with left:
        text.caption(causality)
