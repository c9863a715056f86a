"""Continuous findings as factors over discrete nodes.

An observed node is a constant to its children, so the findings cut the continuous nodes into groups that are
independent given the discrete ones. Each group gives one factor, over the discrete parents of its members alone.
"""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mapind_core.base.errors import ImpossibleEvidence, MapindError, Mention
from mapind_core.base.limits import require_room
from mapind_core.inference.continuous.filtering import Fit, condition, floats_to_condition
from mapind_core.inference.factors import Factor, Indices
from mapind_core.network.findings import Evidence
from mapind_core.network.model import Network


class Group(NamedTuple):
    """Continuous nodes that stay coupled given the findings and the discrete nodes."""

    nodes: tuple[str, ...]  # parents first
    discrete_parents: tuple[str, ...]  # less those with a hard finding or only one state


def likelihood_factors(network: Network, evidence: Evidence) -> list[Factor]:
    """Return the log density of the continuous findings, given the discrete nodes, up to a constant."""
    return [_factor(network, evidence, group) for group in groups(network, evidence)]


def groups(network: Network, evidence: Evidence, targets: Iterable[str] = ()) -> list[Group]:
    """Group the continuous findings, the continuous `targets` and their ancestors. The other nodes are barren."""
    links: dict[str, list[str]] = {name: [] for name in (*evidence.values, *targets)}
    waiting = list(links)
    for name in waiting:
        for parent in network.continuous(name).continuous_parents:
            if parent not in evidence.values:
                if parent not in links:
                    waiting.append(parent)
                links.setdefault(parent, []).append(name)
                links[name].append(parent)
    if not links:
        return []
    members: dict[str, list[str]] = {}
    leader: dict[str, str] = {}  # the first node of each node's group
    for name in network.order:
        if name in links:
            reached = [name]
            for other in reached:
                if other not in leader:
                    leader[other] = name
                    reached += links[other]
            members.setdefault(leader[name], []).append(name)
    return [Group(tuple(nodes), discrete_parents_of(network, evidence, nodes)) for nodes in members.values()]


def discrete_parents_of(network: Network, evidence: Evidence, nodes: Iterable[str]) -> tuple[str, ...]:
    """Return the discrete parents of continuous nodes, but for those that are observed or have one state."""
    parents = (parent for name in nodes for parent in network.continuous(name).discrete_parents)
    return tuple(name for name in dict.fromkeys(parents) if name not in evidence.states and network.sizes[name] > 1)


def count_cases(network: Network, nodes: Iterable[str]) -> int:
    """Return how many assignments some discrete nodes have. Each is one case of a batch."""
    return math.prod(network.sizes[name] for name in nodes)


def every_case(network: Network, nodes: Sequence[str]) -> dict[str, Indices]:
    """Return each node's state in every assignment of them all, the last node changing fastest."""
    number, states = np.arange(count_cases(network, nodes)), {}
    for name in reversed(nodes):
        number, states[name] = np.divmod(number, network.sizes[name])
    return states


def naming(network: Network, purpose: str, nodes: Iterable[str]) -> Mention:
    """Return the purpose of some work, for a refusal, with the first few nodes in place of `{}`."""
    mention = network.mention(*nodes, most=4)
    return Mention.of(purpose.format(mention), purpose.format(mention.labelled))


def no_density(network: Network, name: str) -> MapindError:
    """Return the error for a node that the findings fix exactly, where its density is needed."""
    fault = " is left with a variance of zero, so it has no density with which to weigh the states of discrete nodes. "
    advice = "Give it a small variance, or observe the discrete nodes that it depends on."
    return MapindError("Node ", network.mention(name), fault, advice)


def _factor(network: Network, evidence: Evidence, group: Group) -> Factor:
    cases = count_cases(network, group.discrete_parents)
    seen = [name for name in group.nodes if name in evidence.values]
    require_room(
        floats_to_condition(cases, len(group.nodes)),
        naming(network, f"Weighing the findings on {{}} against {len(group.discrete_parents):,} discrete nodes", seen),
        "Observe some of those discrete nodes, or the continuous nodes that link the findings.",
    )
    states = evidence.states | every_case(network, group.discrete_parents)
    _, fit = condition(network, group.nodes, evidence.values, states, cases)
    if fit.misfit[0].any() and (fit.misfit == fit.misfit[0]).all():  # Every case rules the findings out alike.
        raise _ruled_out(network, evidence, group, fit)
    if group.discrete_parents and fit.fixed.any():
        raise no_density(network, fit.findings[np.argmax(fit.fixed.any(0))])
    logs = fit.log_density.sum(1)
    if not np.isfinite(logs).any():
        raise ImpossibleEvidence(
            "The findings on ", network.mention(*seen), " are too far from any value that the network allows."
        )
    # Far out in the tails these logs are huge, and the discrete nodes' own tables would be lost in adding them.
    logs -= logs.max()
    return Factor(group.discrete_parents, logs.reshape([network.sizes[name] for name in group.discrete_parents]))


def _ruled_out(network: Network, evidence: Evidence, group: Group, fit: Fit) -> ImpossibleEvidence:
    first = int(np.flatnonzero(fit.misfit[0])[0])
    name, value = fit.findings[first], evidence.values[fit.findings[first]]
    # Only deterministic nodes can tie findings together: any other's noise takes up the slack.
    rigid = [network.continuous(other) for other in group.nodes if (network.continuous(other).variance == 0).any()]
    tied = dict.fromkeys(other for node in rigid for other in (*node.parents, node.name))
    others = [other for other in tied if other in evidence.hard and other != name]
    given = (" given ", network.mention(*others)) if others else ()
    fault = f" = {value:.12g} cannot be true: the node has no variance left"
    advice = f", and must be {value - fit.misfit[0, first]:.12g}. Change or retract a finding."
    return ImpossibleEvidence("The finding ", network.mention(name), fault, *given, advice)
