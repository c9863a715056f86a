"""What best accounts for the findings?"""

from functools import partial

import streamlit as st

from mapind_core.base import marks
from mapind_core.base.errors import TooLarge
from mapind_core.explanation.taxonomy import evidence
from mapind_core.present import markup
from mapind_core.present.answer.discrete import DiscreteVoice
from mapind_core.present.taxonomy import case_sentences, overlays, taxonomy_figures
from mapind_core.screens import cards
from mapind_core.stability.spread import marginals
from pages.parts.shell import state
from pages.parts.taxonomy.panel import Panel
from pages.parts.widgets import text


def most_probable(panel: Panel) -> None:
    voice, explanation = panel.plain_voice, panel.explanation
    panel.say([marks.capitalised(voice.answer(4)), *voice.sureness()])
    if voice.bars():
        panel.plot(taxonomy_figures.ranking(voice))
        return
    with panel.left:
        text.caption("A continuous answer is the highest peak of a density. Nearby values are almost as good.")
    seen = marginals(explanation.posterior, explanation.hypothesis[: taxonomy_figures.MOST_PANELS])
    panel.plot(taxonomy_figures.densities(explanation.network, seen, {}))


def three_readings(panel: Panel) -> None:
    voice = panel.plain_voice.require(DiscreteVoice)
    explanation = voice.explanation
    each = panel.computed(partial(evidence.node_by_node, explanation), "each")
    try:
        mpe = panel.computed(partial(evidence.most_probable, explanation), "mpe")
        told = [case_sentences.reading(voice, mpe.reading), case_sentences.world(voice, mpe)]
    except TooLarge as error:
        mpe, told = None, ["It is too large to find.", error.labelled]
    verdict = case_sentences.agreement(voice, mpe, each)
    panel.say([verdict.headline, *verdict.details], verdict.tone)
    with panel.left, st.container(key="readings"):
        text.conclusion(
            cards.answer(state.session, voice),
            markup.card("All nodes at once (MPE)", *told, tone="open"),
            markup.card("Node by node", case_sentences.reading(voice, each), tone="open"),
        )
    panel.draw(overlays.world(voice.network, mpe) if mpe else None)
