"""How did the findings lead here?"""

from functools import partial

from mapind_core.explanation.taxonomy import reasoning
from mapind_core.present import sentences
from mapind_core.present.answer.continuous import ContinuousVoice
from mapind_core.present.answer.discrete import DiscreteVoice
from mapind_core.present.sensitivity import findings, what_ifs
from mapind_core.present.taxonomy import case_sentences, graph_sentences, overlays, taxonomy_figures
from mapind_core.screens import doubts
from mapind_core.stability.spread import marginals
from pages.parts.taxonomy.panel import Panel
from pages.parts.widgets import pickers, text


def update(panel: Panel) -> None:
    voice = panel.plain_voice.require(DiscreteVoice)
    rows = panel.computed(partial(reasoning.before_and_after, voice.explanation))
    panel.say(case_sentences.update(voice, rows))
    panel.plot(taxonomy_figures.update(voice, rows))


def continuous_update(panel: Panel) -> None:
    voice = panel.voice.require(ContinuousVoice)
    explanation, prior = voice.explanation, reasoning.prior_explanation(voice.explanation)
    panel.say(case_sentences.continuous_update(voice, ContinuousVoice(prior)))
    after, before = (
        marginals(each.posterior, each.hypothesis[: taxonomy_figures.MOST_PANELS]) for each in (explanation, prior)
    )
    panel.plot(taxonomy_figures.densities(explanation.network, after, before))


def withdrawal(panel: Panel) -> None:
    if nothing_observed(panel):
        return
    voice, found = doubts.voice(panel.workspace), panel.findings().latest
    if found and (cases := found.withdrawn):
        lines = findings.overturning(voice, cases)
        panel.say([findings.reliance(voice, cases), *lines, what_ifs.left_out(cases)], "fragile" if lines else "info")
        panel.plot(what_ifs.cases(voice, cases))


def paths(panel: Panel) -> None:
    if nothing_observed(panel):
        return
    explanation, network = panel.explanation, panel.explanation.network
    with panel.left:
        source = panel.own("source", next(iter(explanation.observations)))
        finding = pickers.select("From", explanation.observations, source, network.title)
        found = reasoning.paths_from(explanation, finding)
        text.listing(graph_sentences.routes(network, found))
    panel.say(graph_sentences.reaching(explanation, finding, found))
    about = [finding, *explanation.hypothesis, *(name for path in found.paths for name in path)]
    panel.draw(overlays.paths(network, found, [finding]), about)


def rivals(panel: Panel) -> None:
    if nothing_observed(panel):
        return
    explanation, network = panel.explanation, panel.explanation.network
    if not (found := {rival.cause: rival for rival in reasoning.rivals(explanation)}):
        subject = sentences.names(network, explanation.hypothesis, 3)
        why = f"That takes a finding at or below an effect of {subject} which has another cause too."
        panel.say(["Nothing is explained away here.", why], "open")
        panel.draw()
        return
    with panel.left:
        rival = found[pickers.select("The other cause", found, panel.own("rival", next(iter(found))), network.title)]
    if pairs := panel.job(partial(reasoning.competing, explanation, rival), "Trying the other cause", rival).latest:
        panel.say(case_sentences.competition(doubts.voice(panel.workspace), rival, pairs))
        panel.plot(taxonomy_figures.competition(doubts.voice(panel.workspace), pairs))


def nothing_observed(panel: Panel) -> bool:
    """Return whether nothing is observed. If so, say it, and show the graph to observe something on."""
    if not panel.explanation.observations:
        panel.say(["Nothing is observed yet.", "Click a state in the graph, or add a finding in the sidebar."], "open")
        panel.draw()
    return not panel.explanation.observations
