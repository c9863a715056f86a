"""Summing out by hand: a line for each term of the joint distribution, then their sum, then the division."""

import math
from collections.abc import Mapping
from itertools import product

from markupsafe import Markup

from mapind_core.base.errors import MapindError
from mapind_core.explanation.taxonomy.model import factorisation
from mapind_core.lessons.scene import Scene
from mapind_core.network.findings import Findings
from mapind_core.network.model import Network
from mapind_core.present import markup, sentences
from mapind_core.present.taxonomy import graph_sentences

MOST_TERMS = 16


def worked_sum(scene: Scene) -> Markup:
    """Lay out the chance of the watched states, given the findings. Every other node is summed out."""
    network, evidence = scene.posterior.network, scene.posterior.evidence
    unknown = [name for name in network.nodes if name not in evidence.states]
    if evidence.likelihoods or not network.are_discrete(network.nodes):
        raise MapindError("A worked sum needs a discrete network, and each finding to be one state.")
    if math.prod(network.sizes[name] for name in unknown) > MOST_TERMS:
        raise MapindError(f"A worked sum can have at most {MOST_TERMS} terms.")
    scene.require_choices(tuple(unknown))

    wanted = {name: state for name, state in scene.watch.items() if name in unknown}
    summed = [name for name in unknown if name not in wanted]
    rows = [[", ".join(map(network.title, summed)) or "Nothing to sum", *graph_sentences.factors(network), "Product"]]
    terms, total = [], 0.0
    for indices in product(*(range(network.sizes[name]) for name in unknown)):
        story = evidence.states | dict(zip(unknown, indices, strict=True))
        states = {name: network.discrete(name).states[index] for name, index in story.items()}
        factors = _factors(network, story)
        total += (term := math.prod(factors))
        if wanted.items() <= states.items():
            terms.append(term)
            label = ", ".join(network.state_title(name, states[name]) for name in summed)
            rows.append([label, *map(_written, factors), _written(term)])

    seen, made = sentences.seen_and_chosen(network, scene.workspace.given)
    added = f"{' + '.join(map(_written, terms))} = " if len(terms) > 1 else ""
    lines = [markup.block(_chance(network, {**wanted, **seen}, {}, made), " = ", added, _result(sum(terms)))]
    if wanted and seen:
        quotient = f" = {_written(sum(terms))} / {_written(total)} = "
        lines.append(markup.block(_chance(network, wanted, seen, made), quotient, _result(sum(terms) / total)))
    return markup.tag("div", markup.table(rows, figures=True), *lines, cls="mi-worked-sum")


def _factors(network: Network, story: Mapping[str, int]) -> list[float]:
    return [
        float(network.discrete(name).table[tuple(story[each] for each in (*parents, name))])
        for name, parents in factorisation(network)
    ]


def _chance(network: Network, states: Findings, seen: Findings, made: Findings) -> str:
    """Write P(states | seen, do(made))."""
    given = [*sentences.settings(network, seen), *(f"do({each})" for each in sentences.settings(network, made))]
    event = ", ".join(sentences.settings(network, states)) or "anything"
    return f"P({event} | {', '.join(given)})" if given else f"P({event})"


def _written(number: float) -> str:
    return f"{number:.4g}"


def _result(number: float) -> Markup:
    return markup.tag("b", _written(number))
