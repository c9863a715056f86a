"""What the arcs and tables say, in words. Each function gives a headline and then its details."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise

from mapind_core.base.phrases import count, joined
from mapind_core.explanation.explain import Explanation
from mapind_core.explanation.taxonomy.model import Arc, Blanket, Parameters, factorisation
from mapind_core.explanation.taxonomy.paths import Path, Paths, colliders
from mapind_core.network.model import Network
from mapind_core.network.separation_steps import SeparationSteps
from mapind_core.present.sentences import chance, named, names, tally
from mapind_core.question import Question


def factors(network: Network) -> list[str]:
    """Return each factor as a formula. That of a continuous node is a density, f."""
    written = []
    for name, parents in factorisation(network):
        given = " | " + ", ".join(map(network.title, parents)) if parents else ""
        written.append(f"{'P' if network.is_discrete(name) else 'f'}({network.title(name)}{given})")
    return written


def product(network: Network) -> list[str]:
    most = max(len(node.parents) for node in network)
    given = f"Given your choice of {names(network, network.choices, 4)}, the" if network.choices else "The"
    return [
        f"{given} joint distribution is a product of {count(len(factorisation(network)), 'factor')}.",
        f"Each gives one node its distribution from its parents alone. No node has more than {count(most, 'parent')}.",
        *(["A choice has no factor: you set it, so it has no probabilities."] if network.choices else []),
    ]


def economy(network: Network, found: Parameters) -> list[str]:
    if not found.by_node:
        return ["The network takes no numbers.", "Every node is a choice, which has no probabilities."]
    largest = max(found.by_node, key=found.by_node.__getitem__)
    saving = "The saving comes from the arcs that are missing: each is a claim of independence."
    return [
        f"The network takes {count(found.total, 'number')}. The full joint would take {tally(found.joint)}.",
        saving if found.total < found.joint else "",
        f"{named(network, largest)} takes the most: {found.by_node[largest]:,}.",
        *(["A choice takes none: you set it, so it has no probabilities."] if network.choices else []),
    ]


def shield(network: Network, inside: Sequence[str], found: Blanket) -> list[str]:
    subject, others = names(network, inside, 3), len(network.nodes) - len(inside) - len(found.nodes)
    if not found.nodes:
        return [f"No arc joins {subject} to any other node.", "So no other node can say anything about it."]
    roles = {"Parents": found.parents, "Children": found.children, "Their other parents": found.co_parents}
    known, rest = names(network, found.nodes, 4), count(others, "node")
    return [
        f"With {known} known, the other {rest} can add nothing about {subject}."
        if others
        else f"The blanket of {subject} is all the rest of the network.",
        *(f"{role}: {names(network, nodes, 10)}." for role, nodes in roles.items() if nodes),
    ]


def arc(network: Network, ends: Arc) -> str:
    return " → ".join(named(network, end) for end in ends)


def strongest(network: Network, strengths: Mapping[Arc, float]) -> list[str]:
    if not strengths:
        return ["This network has no arcs."]
    top, bottom = max(strengths, key=strengths.__getitem__), min(strengths, key=strengths.__getitem__)
    equals = sum(value >= strengths[top] - 1e-9 for value in strengths.values()) - 1
    continuous = any(not network.is_discrete(parent) for parent, _ in strengths)
    return [
        f"The strongest arc is {arc(network, top)} ({chance(strengths[top])})"
        + (f", level with {count(equals, 'other')}." if equals else "."),
        f"The weakest is {arc(network, bottom)} ({chance(strengths[bottom])}).",
        "The figure is the most that changing the parent alone can change a probability about the child.",
        "A continuous parent goes from one standard deviation below its mean to one above." if continuous else "",
    ]


def route(network: Network, path: Path) -> str:
    steps = (f" {'→' if a in network[b].parents else '←'} {named(network, b)}" for a, b in pairwise(path))
    return named(network, path[0]) + "".join(steps)


def routes(network: Network, found: Paths) -> list[str]:
    """Return a line for each path, and one more if the list is not whole."""
    lines = []
    for path in found.paths:
        meeting = colliders(network, path)
        opened = f" (opened at {names(network, meeting)})" if meeting else ""
        lines.append(route(network, path) + opened)
    return lines if found.complete else [*lines, "Only the shortest are listed. There may be more."]


def separation(network: Network, steps: SeparationSteps, found: Paths) -> list[str]:
    xs, ys = names(network, steps.xs, 3), names(network, steps.ys, 3)
    verdict = f"{xs} {'is' if len(steps.xs) == 1 else 'are'} {'' if steps.separated else 'not '}d-separated from {ys}."
    known = f"Given {names(network, steps.given, 4)}" if steps.given else "With nothing known for certain"
    if steps.separated:
        return [verdict, f"{known}, no path is open, so the two sides are independent whatever the numbers."]
    return [verdict, f"{known}, {_how_many(found)} open, so one side may tell of the other."]


def separation_move(network: Network, steps: SeparationSteps, move: int) -> str:
    """Say what one of the four moves does."""
    if move == 1:
        dropped = names(network, steps.dropped, 4) or "nothing"
        return f"Keep the nodes of the question and their ancestors. That leaves out {dropped}."
    if move == 2:
        couples = joined((walk(network, couple) for couple in steps.marriages), 3)
        return f"Join any two parents of one child. That adds {couples or 'no line'}."
    if move == 3:
        action, way = "Turn every arrow into a line.", steps.moral_route
    else:
        action = f"Remove {names(network, steps.given, 4)}." if steps.given else "There is nothing to remove."
        way = steps.route
    return f"{action} A shortest route is {walk(network, way)}." if way else f"{action} No route joins the two sides."


def walk(network: Network, nodes: Iterable[str]) -> str:
    """Write a route along lines that have no direction."""
    return " – ".join(named(network, name) for name in nodes)


def separation_terms(network: Network, uncertain: Collection[str]) -> list[str]:
    """Say how the uncertain findings and the choices are counted."""
    lines = []
    if uncertain:
        lines.append(f"The uncertain findings on {names(network, uncertain)} count, and block no path.")
    if informed := [name for name in network.choices if network.discrete(name).shown]:
        fixed = f"The choice of {names(network, informed)} counts as fixed beforehand."
        lines.append(f"{fixed} Choosing by what is seen could open another path.")
    return lines


def reaching(explanation: Explanation, finding: str, found: Paths) -> list[str]:
    network = explanation.network
    source, target = named(network, finding), names(network, explanation.hypothesis, 3)
    if not found.paths:
        return [f"No path is open from {source} to {target}.", "Given the other findings, this one has no effect."]
    opened = any(colliders(network, path) for path in found.paths)
    return [
        f"From {source} to {target}, {_how_many(found)} open.",
        "A finding blocks a path that passes through it.",
        "Where two arrows meet, a finding there or below opens the path." if opened else "",
    ]


def cut_down(
    explanation: Explanation, needed: Sequence[str], kept: Sequence[str], changing: Sequence[str]
) -> list[str]:
    """`needed` are the nodes that the answer rests on, and `kept` adds those that link the `changing` ones to it."""
    network = explanation.network
    idle = [name for name in explanation.observations if name not in needed]
    added = f"{count(len(kept) - len(needed), 'more node')} drawn for what could change it: {names(network, changing)}."
    lines = [f"The answer rests on {len(needed):,} of the {count(len(network.nodes), 'node')}."]
    if len(needed) < len(network.nodes):
        lines.append(
            "The others are cut off from it, or have nothing observed below them. Once observed, some might matter."
        )
    if idle:
        lines.append(f"Findings that make no difference now: {names(network, idle)}.")
    return [*lines, added] if len(kept) > len(needed) else lines


def cutting(question: Question, counted: bool) -> str:
    """Say which nodes are set or chosen and so lose their arcs, and whether a method's answer takes that in."""
    network = question.network
    cut = [node.name for node in question.causal_network if node.parents != network[node.name].parents]
    if not cut:
        return ""
    if counted:
        return f"The arcs into {names(network, cut)} are cut, since you set the value. That takes the arcs as causal."
    return f"This is about the network as it was built, with the arcs into {names(network, cut)} left uncut."


def _how_many(found: Paths) -> str:
    verb = "is" if len(found.paths) == 1 else "are"
    return f"{'' if found.complete else 'at least '}{count(len(found.paths), 'path')} {verb}"
