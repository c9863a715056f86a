"""Doing is not seeing: an intervention cuts a node from its parents, and sets it (Pearl's do-operator).

That is right only if the arcs are causal. A finding would instead tell of the node's causes too.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from mapind_core.base.errors import MapindError
from mapind_core.network.edits.structure import with_nodes
from mapind_core.network.findings import Finding, Findings, checked_finding, states_left
from mapind_core.network.model import Network
from mapind_core.network.nodes import DiscreteNode, Node


def checked_interventions(network: Network, interventions: Findings | None) -> dict[str, Finding]:
    """Return each node's one state or value, in its standard form."""
    if not isinstance(interventions, Mapping | None):
        raise MapindError("Interventions map each node that is set to its state or value, as in {'dose': 'high'}.")
    checked: dict[str, Finding] = {}
    for name, given in (interventions or {}).items():
        finding = checked_finding(network, name, given)
        if len(states := states_left(finding)) > 1:
            raise MapindError("An intervention sets ", network.mention(name), " to one state. Name just one.")
        checked[name] = states[0] if states else finding
    return checked


def cut(network: Network, names: Iterable[str], values: Findings) -> Network:
    """Return the network in which these nodes have no parents. A discrete one becomes a choice.

    A continuous one is centred on its entry in `values`, so that no value that it is set to is too unlikely.
    """
    nodes = [_without_causes(network[name], values.get(name)) for name in names if name not in network.choices]
    return with_nodes(network, nodes) if nodes else network


def _without_causes(node: Node, value: Finding | None) -> Node:
    if isinstance(node, DiscreteNode):
        uniform = np.full(len(node.states), 1 / len(node.states))
        return replace(node.with_table(uniform, ()), choice=True, entered=True)
    numbers = {"intercept": np.array(value), "coefficients": np.zeros(0), "variance": np.ones(())}
    return replace(node, discrete_parents=(), continuous_parents=(), entered=True, **numbers)  # type: ignore[arg-type]
