"""To and from pgmpy's models. pgmpy is slow to import, so that waits until it is needed."""

import math
import warnings
from typing import Any

import numpy as np

from mapind_core.base.errors import MapindError, listed
from mapind_core.base.limits import check_node_count
from mapind_core.formats import file_notes
from mapind_core.formats.networks.writing import continuous, note_lost_diagram
from mapind_core.network.model import Network, checked_network
from mapind_core.network.nodes import ContinuousNode, DiscreteNode, Node
from mapind_core.network.origin import credited, recalled


def from_pgmpy(model: Any) -> Network:
    """Convert a `DiscreteBayesianNetwork` or a `LinearGaussianBayesianNetwork`. Names and states become text."""
    from pgmpy.models import DiscreteBayesianNetwork, LinearGaussianBayesianNetwork

    if not isinstance(model, DiscreteBayesianNetwork | LinearGaussianBayesianNetwork):
        kinds = "DiscreteBayesianNetwork or LinearGaussianBayesianNetwork"
        raise MapindError(f"Expected pgmpy's {kinds}, but got a {type(model).__name__}.")
    check_node_count(len(model))
    cpds = {cpd.variable: cpd for cpd in model.get_cpds()}
    if missing := [name for name in model if name not in cpds]:
        raise MapindError(f"The model has no distribution for {listed(missing)}. Fit it, or call add_cpds.")
    for name in model:
        if set(cpds[name].variables[1:]) != set(model.predecessors(name)):
            raise MapindError(f"The distribution of {name!r} and the model's arcs disagree about its parents.")
    nodes = (_node(cpds[name], cpds) for name in model)
    return recalled(Network(nodes, str(model.name or ""), str(model.graph.get("credit", ""))))


def to_pgmpy(network: Network) -> Any:
    """Return the same distribution as a `DiscreteBayesianNetwork` or a `LinearGaussianBayesianNetwork`.

    Each part of an influence diagram that this leaves behind has a warning.
    """
    from pgmpy.models import DiscreteBayesianNetwork, LinearGaussianBayesianNetwork

    gaussian = continuous(checked_network(network))
    if gaussian and network.sizes:
        raise MapindError(
            f"pgmpy's models are all discrete or all Gaussian, but only {listed(gaussian)} are continuous."
        )
    notes = file_notes.Notes()
    notes.add(file_notes.PGMPY_CHOICES, *network.choices)
    note_lost_diagram(network, notes)
    for note in notes.sentences():
        warnings.warn(note, stacklevel=2)
    model = LinearGaussianBayesianNetwork() if gaussian else DiscreteBayesianNetwork()
    model.name = network.name
    model.graph["credit"] = credited(network).credit
    model.add_nodes_from(network.nodes)
    model.add_edges_from(network.arcs)
    model.add_cpds(*(_cpd(node, network) for node in network))
    return model


def _node(cpd: Any, cpds: dict[Any, Any]) -> Node:
    from pgmpy.factors.continuous import LinearGaussianCPD
    from pgmpy.factors.discrete import TabularCPD

    name, parents = str(cpd.variable), tuple(map(str, cpd.variables[1:]))
    if isinstance(cpd, LinearGaussianCPD):
        return ContinuousNode(name, (), parents, cpd.beta[0], cpd.beta[1:], np.square(cpd.std))
    if not isinstance(cpd, TabularCPD):
        raise MapindError(
            f"The distribution of {name!r} is a {type(cpd).__name__}, neither a table nor linear Gaussian."
        )
    table = np.moveaxis(np.asarray(cpd.values), 0, -1)
    for axis, parent in enumerate(cpd.variables[1:]):
        table = table.take(_state_order(cpd, cpds[parent]), axis)
    return DiscreteNode(name, tuple(map(str, cpd.state_names[cpd.variable])), parents, table)


def _state_order(child: Any, parent: Any) -> list[int]:
    """Where each of the parent's states is in the child's table. pgmpy lets the two list them differently."""
    own, seen = parent.state_names[parent.variable], child.state_names[parent.variable]
    index = {state: i for i, state in enumerate(seen)}
    if index.keys() == set(own):
        return [index[state] for state in own]
    if list(seen) == list(range(len(own))):  # the child's table names no states
        return list(seen)
    raise MapindError(f"The tables of {child.variable!r} and {parent.variable!r} disagree about the latter's states.")


def _cpd(node: Node, network: Network) -> Any:
    from pgmpy.factors.continuous import LinearGaussianCPD
    from pgmpy.factors.discrete import TabularCPD

    parents = list(node.parents)
    if isinstance(node, ContinuousNode):
        return LinearGaussianCPD(
            node.name, [float(node.intercept), *node.coefficients], math.sqrt(node.variance), parents
        )
    states = {name: list(network.discrete(name).states) for name in (node.name, *parents)}
    columns = node.table.reshape(-1, len(node.states)).T.copy()  # (state, row)
    return TabularCPD(node.name, len(node.states), columns, parents, list(node.table.shape[:-1]), states)
