"""What does the network say? These need no hypothesis."""

from dataclasses import replace

import streamlit as st

from mapind_core.base.phrases import count
from mapind_core.explanation.taxonomy import model
from mapind_core.explanation.taxonomy.paths import open_paths
from mapind_core.network.findings import Evidence
from mapind_core.network.separation_steps import separation_steps
from mapind_core.present import markup, sentences
from mapind_core.present.network import layout
from mapind_core.present.network import separation as moves
from mapind_core.present.taxonomy import graph_sentences, overlays, taxonomy_figures
from mapind_core.screens import graph
from mapind_core.session import results
from pages.parts.taxonomy.panel import Panel
from pages.parts.widgets import pickers, pictures, text

MOST_FACTORS = 40
MOST_ARCS = 6  # of a large network, the strongest that are drawn


def factorisation(panel: Panel) -> None:
    network = panel.workspace.network
    panel.say(graph_sentences.product(network))
    factors = dict(zip(dict(model.factorisation(network)), graph_sentences.factors(network), strict=True))
    near = layout.neighbourhood(network, [_first(panel)], layout.FEW) if len(factors) > MOST_FACTORS else ()
    shown = [name for name in near or factors if name in factors]  # A choice has no factor.
    with panel.left:
        text.show(*(markup.tag("span", factors[name]) for name in shown), cls="mi-factors")
        if near:
            rest = count(len(factors) - len(shown), "more factor")
            text.caption(
                f"These are for the nodes nearest to {sentences.named(network, _first(panel))}. There are {rest}."
            )
    panel.draw(about=near, bars=False)


def parameters(panel: Panel) -> None:
    network = panel.workspace.network
    found = model.parameters(network)
    panel.say(graph_sentences.economy(network, found))
    with panel.left:
        pictures.show(markup.bars(taxonomy_figures.economy(found), leading=1), pictures.buttons("economy"))
    panel.plot(taxonomy_figures.parameters(network, found))


def blanket(panel: Panel) -> None:
    network = panel.workspace.network
    with panel.left:
        name = pickers.select("The blanket of", network.nodes, panel.own("blanket", _first(panel)), network.title)
    found = model.markov_blanket(network, name)
    panel.say(graph_sentences.shield(network, [name], found))
    panel.draw(overlays.blanket(network, name, found), [name, *found.nodes], bars=False)


def arcs(panel: Panel) -> None:
    network = panel.workspace.network
    strengths = results.remembered(("arcs", network.checksum), network, lambda: model.arc_strengths(network))
    panel.say(graph_sentences.strongest(network, strengths))
    strongest = sorted(strengths, key=strengths.__getitem__, reverse=True)[:MOST_ARCS]
    about = [name for arc in strongest for name in arc] if len(network.nodes) > graph.CROWDED else ()
    panel.draw(overlays.arcs(strengths), about, bars=False)
    if strengths:
        with panel.left:
            bars = markup.bars(taxonomy_figures.strongest(network, strengths)[:3], leading=3)
            pictures.show(bars, pictures.buttons("strongest", *panel.said))


def separation(panel: Panel) -> None:
    """It opens on the hypothesis and a node that is not observed, given the findings.

    A node that is set, or is a choice, has its value from the user. So it is given, unless it is on one of the sides.
    """
    workspace, network = panel.workspace, panel.workspace.causal_network
    if len(network.nodes) < 2:
        return panel.say(["It takes two nodes to test d-separation."], "open")
    evidence, start = Evidence.of(network, workspace.evidence), _first(panel)
    other = next(name for name in (*workspace.candidates[::-1], *network.nodes) if name != start)
    fixed = [*workspace.interventions, *network.choices]
    observed = [name for name in workspace.evidence if name in evidence.hard]
    with panel.left:
        with st.container(horizontal=True, wrap=False):
            xs = _nodes(panel, "One side", "first", [start], without=[])
            ys = _nodes(panel, "Other side", "second", [other], without=xs)
        chosen = _nodes(panel, "Given", "given", observed, without=[*xs, *ys, *fixed])
    if not xs or not ys:
        return panel.say(["Choose a node for each side."], "open")
    given = [name for name in (*chosen, *fixed) if name not in (*xs, *ys)]
    steps = separation_steps(network, xs, ys, given, evidence.likelihoods)
    found = open_paths(network, xs, ys, set(given), evidence.likelihoods)
    lines = graph_sentences.separation(network, steps, found)
    lines += graph_sentences.separation_terms(network, evidence.likelihoods)
    panel.say(lines, "stable" if steps.separated else "fragile")

    titles = dict(enumerate(["Paths", *moves.MOVES[1:]]))
    with panel.left:
        move = pickers.segments(
            "Show the open paths, or a move of the test", titles, panel.own("move", 0), titles.__getitem__, wrap=True
        )
    if move == 0:
        with panel.left:
            text.listing(graph_sentences.routes(network, found))
        overlay = overlays.paths(network, found, [*xs, *ys], given)
        about = [*xs, *ys, *(name for path in found.paths for name in path), *given[:12]]
    else:
        panel.said.append(graph_sentences.separation_move(network, steps, move))
        with panel.left:
            text.show(panel.said[-1])
        overlay, about = moves.overlay(steps, move), moves.drawn(network, steps)
    # The findings are not drawn, since they would be mistaken for the nodes that are given here.
    unasked = replace(
        panel, workspace=replace(workspace, evidence={}, hypothesis=(), stakes={}, unobservable=frozenset())
    )
    return unasked.draw(overlay, about, bars=False)


def _first(panel: Panel) -> str:
    return (*panel.workspace.hypothesis, *panel.workspace.network.nodes)[0]


def _nodes(panel: Panel, label: str, control: str, default: list[str], without: list[str]) -> list[str]:
    network = panel.workspace.network
    options = [name for name in network.nodes if name not in without]
    return pickers.several(label, options, panel.own(control, default), network.title, placeholder="Nothing", wrap=True)
