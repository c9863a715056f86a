"""Choices: the decisions of an influence diagram, which the user sets as findings.

A choice has no probability. Its table is uniform only so that it can be a node, and nothing may be computed from it.
"""

from collections.abc import Iterable

from mapind_core.base.errors import MapindError
from mapind_core.network.findings import Evidence
from mapind_core.network.graph import d_connected
from mapind_core.network.model import Network


class UnsetChoice(MapindError):
    """A question whose answer hangs on a choice that has not been made."""


def hanging(network: Network, evidence: Evidence) -> dict[str, set[str]]:
    """Return for each unset choice the unknown nodes whose probabilities hang on it, the choice itself among them."""
    known = evidence.hard
    unset = [name for name in network.choices if name not in known]
    return {name: d_connected(network, [name], known, evidence.likelihoods) - known for name in unset}


def needed_choices(network: Network, evidence: Evidence, nodes: Iterable[str]) -> list[str]:
    """Return the choices to set before anything can be said of these nodes, alone or together."""
    return [choice for choice, reached in hanging(network, evidence).items() if not reached.isdisjoint(nodes)]


def require_choices(network: Network, evidence: Evidence, nodes: Iterable[str]) -> None:
    if needed := needed_choices(network, evidence, tuple(nodes)):
        what, them = ("a choice that is", "it") if len(needed) == 1 else ("choices that are", "each")
        raise UnsetChoice(
            f"This hangs on {what} not yet made: ", network.mention(*needed), f". Give {them} one state, as a finding."
        )
