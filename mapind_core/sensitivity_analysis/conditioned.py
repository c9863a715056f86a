"""What the methods for a discrete answer share: the tables that bear on it, and their rows that are in use."""

from collections.abc import Iterable, Mapping

from mapind_core.inference.posterior import Posterior
from mapind_core.network.graph import bearing_on
from mapind_core.network.nodes import DiscreteNode


def bearing(
    posterior: Posterior, nodes: Iterable[str], fixed: Iterable[str] = ()
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Return the discrete and the continuous nodes whose numbers can bear on `nodes`. A choice has no numbers.

    Nor are those of the nodes in `fixed` ever in doubt.
    """
    network, evidence = posterior.network, posterior.evidence
    found = bearing_on(network, nodes, evidence.hard, evidence.likelihoods).difference(network.choices, fixed)
    ordered = [name for name in network.nodes if name in found]
    return tuple(filter(network.is_discrete, ordered)), tuple(name for name in ordered if name not in network.sizes)


def rows_in_use(node: DiscreteNode, observed: Mapping[str, int]) -> tuple[int | slice, ...]:
    """Return an index of the node's table that keeps the rows which agree with the hard findings."""
    return tuple([observed.get(name, slice(None)) for name in node.parents])


def unobserved_family(node: DiscreteNode, observed: Mapping[str, int]) -> tuple[str, ...]:
    """Return the node's parents and the node itself, without those that are observed."""
    return tuple([name for name in (*node.parents, node.name) if name not in observed])
