"""How a table's answers compare with the known ones: a card, the figures, the pictures, and whether strength tells."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

import plotly.graph_objects as go
import streamlit as st
from markupsafe import Markup

from mapind_core.data.cases.baseline import regressing
from mapind_core.data.cases.sheet import Sheet
from mapind_core.data.judging.judgement import STRONG, WEAK, Judgement
from mapind_core.data.judging.metrics import Classified, Estimated
from mapind_core.network.model import Network
from mapind_core.present import markup, sentences
from mapind_core.present.cases import judgements
from mapind_core.present.cases import judging as figures
from mapind_core.present.stability import verdicts
from mapind_core.question import Question
from pages.parts.widgets import bindings, charts, pickers, pictures, table_upload, text

Plot = Callable[..., None]  # takes a figure, its key, and notes for its download


def card(judgement: Judgement, extent: str, sampled: bool) -> Markup:
    kicker = "How often is it right?" if judgement.discrete else "How close does it come?"
    tone: markup.Tone = "warning" if judgement.basis.flattering else "info"
    details = " ".join(judgements.details(judgement))
    note = sentences.SAMPLED if sampled else judgements.basis_note(judgement.basis)
    return markup.card(kicker + extent, judgements.headline(judgement), details, note and _muted(note), tone=tone)


def show(sheet: Sheet, judgement: Judgement, run_key: Hashable, source: str) -> None:
    """`run_key` stands for the cases. `source` says which cases these are, for the pictures that are downloaded."""

    def plot(figure: go.Figure, key: str, *notes: str) -> None:
        charts.show(figure, key, picture=pictures.buttons(key, *notes, source, judgements.basis_note(judgement.basis)))

    if judgement.nodes:
        node = judgement.nodes[_chosen(judgement)]
        if isinstance(node, Classified) and node.positive:
            judgement = _figures(sheet, judgement, node, run_key)
            node = judgement.nodes[node.name]
        with st.container(key="judging-panels"):
            if isinstance(node, Classified):
                _classified(judgement, node, plot)
            else:
                _estimated(judgement, node, plot)
    if judgement.among(*STRONG, *WEAK):
        _by_strength(judgement, plot)


def chosen_positive(question: Question) -> dict[str, str]:
    """Return the positive states that the user has chosen, by hypothesis node."""
    network = question.network
    chosen = {name: _positive_binding(network, name).read() for name in question.hypothesis if name in network.sizes}
    return {name: state for name, state in chosen.items() if state}


def _positive_binding(network: Network, name: str, default: str | None = None) -> bindings.Binding:
    # The states are in its name, so that a choice does not pass to a node that lacks the state.
    return bindings.local(f"cases-positive-{name}-{network.discrete(name).states}", default)


def _muted(words: str) -> Markup:
    return markup.tag("span", words, cls="mi-muted")


def _chosen(judgement: Judgement) -> str:
    """Each node of a hypothesis has pictures of its own."""
    nodes = list(judgement.nodes)
    if len(judgement.hypothesis) == 1:
        return nodes[0]
    with st.container(horizontal=True, vertical_alignment="center"):
        node, title = bindings.local("judged-node", nodes[0]), judgement.network.title
        chosen: str = pickers.select("Node", nodes, node, title, label_visibility="collapsed", width=280)
        text.caption("The figures and pictures are for this one node of the hypothesis.")
    return chosen


def _figures(sheet: Sheet, judgement: Judgement, node: Classified, run_key: Hashable) -> Judgement:
    """Show the table of figures, and return the judgement with the positive state that the user has chosen."""
    network = judgement.network
    with st.container(horizontal=True, vertical_alignment="center"):
        text.heading("The figures")
        with st.container(width="content"):
            text.show(markup.tag("b", "Positive state"))
        chosen = _positive_binding(network, node.name, node.positive)
        title = partial(network.state_title, node.name)
        with st.container(key="cases-positive", width=220):
            positive = pickers.select("Positive state", node.states, chosen, title, label_visibility="collapsed")
    # The regression is a job of its own, so that the network's figures need not wait for it.
    key, start = (run_key, len(judgement.record)), partial(regressing, sheet, judgement)
    baseline = table_upload.result("case-baseline", key, "Fitting logistic regression", start)
    judgement = replace(judgement, positive={node.name: positive}, baseline=baseline or judgement.baseline)
    shown = judgement.nodes[node.name]
    assert isinstance(shown, Classified)
    if judgement.logistic_regression:
        text.show(judgements.against_regression(judgement))
    (headings, *rows), meanings = judgements.figures_table(judgement, shown), judgements.figure_meanings(network, shown)
    named = [[markup.tag("span", name, _muted(f" · {meanings[name]}")), *cells] for name, *cells in rows]
    text.table([headings, *named], figures=True)
    if judgement.baseline.obstacle:
        text.caption(judgements.against_regression(judgement))
    return judgement


def _classified(judgement: Judgement, node: Classified, plot: Plot) -> None:
    network, shown = judgement.network, len(figures.shown_states(node))
    first, second, *third = st.columns(3 if node.roc else 2)
    curve = judgements.roc(network, node, bool(judgement.stakes))
    which = f"For {sentences.named(network, node.name)}."
    part = f"Of its {len(node.states):,} states, the {shown} that are met most often are drawn."
    part = part if shown < len(node.states) else ""
    with first:
        text.heading("What it mixes up", "confusion matrix")
        plot(figures.confusion(judgement, node), "case-confusion", f"{which} {part}")
        text.caption(judgements.confusion(network, node), "" if third else f" {curve}")
        if part:
            text.caption(part)
    with second:
        text.heading("Are its chances right?", "calibration")
        plot(figures.calibration(judgement, node), "case-calibration", f"{which} {judgements.calibration(node)}")
        text.caption(judgements.calibration(node), " True probabilities would lie on the dotted line.")
    for column in third:
        with column:
            text.heading("Finds and false alarms", "ROC")
            plot(figures.roc(judgement, node), "case-roc", curve)
            text.caption(curve)


def _estimated(judgement: Judgement, node: Estimated, plot: Plot) -> None:
    text.heading("Answers against known values", "A right answer lies on the dotted line.")
    cut = " An even spread of the cases is drawn." if len(node.known) > figures.MOST_POINTS else ""
    plot(figures.against_known(judgement, node), "case-known", judgements.coverage(node) + cut)
    text.caption(judgements.coverage(node), cut)


def _by_strength(judgement: Judgement, plot: Plot) -> None:
    term = markup.term(sentences.strength_name(judgement.discrete))
    text.heading("Does stability mean anything here?", f"{judgements.measure(judgement).lower()} by ", term)
    text.show(judgements.strength_lesson(judgement))
    with st.container(key="strength-panels"):
        left, right = st.columns([3, 2])
    with left:
        plot(figures.by_strength(judgement), "case-strength", judgements.strength_lesson(judgement))
    with right:
        if judgement.strength_against_probability:
            text.table(judgements.control_table(judgement), figures=True)
        text.table(judgements.strength_table(judgement), figures=True)
        text.caption(f"The dotted line is all the cases together. {verdicts.CAUTION}")
