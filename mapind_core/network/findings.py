"""Findings, checked against a network.

A finding is a state, several states of which one holds, a likelihood for each state, or a continuous node's value.
A state may be given by its name, by its label, by its interval, or as a number in that. It is kept by its name.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from numbers import Real

import numpy as np

from mapind_core.base.arguments import Subject, finite
from mapind_core.base.errors import MapindError, did_you_mean, listed
from mapind_core.network.model import Network, checked_network
from mapind_core.network.nodes import Array, ContinuousNode, DiscreteNode, interval_words

Finding = str | Collection[str] | Mapping[str, float] | float
Findings = Mapping[str, Finding]


@dataclass(frozen=True, eq=False)
class Evidence:
    """Checked findings, sorted by how inference uses them."""

    findings: dict[str, Finding]  # each a str, a tuple of states, a dict of likelihoods or a float
    states: dict[str, int]  # hard findings on discrete nodes
    likelihoods: dict[str, Array]  # soft findings, as (state,): each acts as an observed child, and blocks no path
    values: dict[str, float]  # findings on continuous nodes

    @classmethod
    def of(cls, network: Network, findings: Findings | None = None) -> "Evidence":
        """Check the findings against the network, and sort them by kind."""
        checked_network(network)
        if not isinstance(findings, Mapping | None):
            raise MapindError("Evidence must map each observed node to its finding, as in {'smoke': 'yes'}.")
        evidence = cls({}, {}, {}, {})
        for name, given in (findings or {}).items():
            evidence.findings[name] = finding = checked_finding(network, name, given)
            if isinstance(finding, float | int):
                evidence.values[name] = finding
            elif isinstance(finding, str):
                evidence.states[name] = network.discrete(name).states.index(finding)
            elif len(left := states_left(finding)) == 1:
                evidence.states[name] = network.discrete(name).states.index(left[0])
            else:
                weights = finding if isinstance(finding, Mapping) else dict.fromkeys(finding, 1.0)
                evidence.likelihoods[name] = np.array([weights.get(s, 0.0) for s in network.discrete(name).states])
        return evidence

    @property
    def hard(self) -> set[str]:
        """Return the nodes whose state or value is known for certain."""
        return self.states.keys() | self.values.keys()


def states_left(finding: Finding) -> list[str]:
    """Return the states that a checked finding on a discrete node leaves possible."""
    if isinstance(finding, Mapping):
        return [state for state, likelihood in finding.items() if likelihood > 0]
    if isinstance(finding, str):
        return [finding]
    return list(finding) if isinstance(finding, Collection) else []


def is_uncertain(finding: Finding) -> bool:
    """Return whether the node is still unknown after this finding, and so can still be observed."""
    return len(states_left(finding)) > 1


def checked_finding(network: Network, name: str, finding: object) -> Finding:
    """Return the finding in its one standard form, or raise an error that names what is wrong with it."""
    node = network[name]
    if isinstance(node, DiscreteNode) and isinstance(finding, str) and finding in node.states:
        return str(finding)
    named = network.mention(name)
    if isinstance(finding, np.ndarray):
        finding = finding.tolist()
    if isinstance(node, ContinuousNode):
        return finite(("The finding for the continuous node ", named), finding)
    if isinstance(finding, Mapping):
        given = numbers_by_state(network, name, finding, "likelihood", finite)
        if min(given.values(), default=0) < 0 or not any(given.values()):
            raise MapindError("The likelihoods for ", named, " must not be negative, and one must be above zero.")
        return given
    if isinstance(finding, Iterable) and not isinstance(finding, str | bytes):
        if not (chosen := {_state(network, node, state) for state in finding}):
            raise MapindError("The finding for ", named, " leaves no state possible. Name at least one.")
        return tuple(state for state in node.states if state in chosen)
    return _state(network, node, finding)


def numbers_by_state(
    network: Network, name: str, given: Mapping[str, object], noun: str, check: Callable[[Subject, object], float]
) -> dict[str, float]:
    """Check a likelihood, a stake or a worth for some states of a node. Return them by identifier, in state order."""
    node, named = network.discrete(name), network.mention(name)
    numbers = {
        _state(network, node, state): check((f"The {noun} of ", named, f" = {state!r}"), number)
        for state, number in given.items()
    }
    if len(numbers) < len(given):
        raise MapindError(f"The {noun}s for ", named, " give one state twice. Give each state once.")
    return {state: numbers[state] for state in node.states if state in numbers}


def _state(network: Network, node: DiscreteNode, state: object) -> str:
    """Letter case counts here, so that a finding of a deleted state never passes to one that is spelt much like it."""
    if isinstance(state, str) and state in node.states:
        return str(state)
    titles = [network.state_title(node.name, name) for name in node.states]
    if isinstance(state, str):
        for words in (node.state_words(), titles, node.interval_names()):
            if words.count(state) == 1:
                return node.states[words.index(state)]
            if state in words:
                sharing = listed(name for name, its in zip(node.states, words, strict=True) if its == state)
                raise MapindError("For ", network.mention(node.name), f", {state!r} could be any of {sharing}.")
    elif node.edges and isinstance(state, Real) and not isinstance(state, bool):
        return _state_at(network, node, state)
    elif isinstance(state, Real | np.bool_):
        # A number or a truth value stands for the state that is spelt as it is, as tables and frames give them.
        spellings = [str(state), str(state).removesuffix(".0")]
        if isinstance(state, bool | np.bool_):
            spellings += [str(state).lower(), str(state).upper()]
        if len(fitting := {spelling for spelling in spellings if spelling in node.states}) == 1:
            return fitting.pop()
    hint = did_you_mean(state, [*node.states, *titles]) or f" Its states are {listed(titles)}."
    if state is None:
        hint = " Leave out a node that is not observed."
    raise MapindError("Node ", network.mention(node.name), f" has no state {state!r}.{hint}")


def _state_at(network: Network, node: DiscreteNode, number: object) -> str:
    named = network.mention(node.name)
    value = finite(("The finding for ", named), number)
    if (state := node.state_at(value)) is None:
        covered = interval_words(min(node.edges), max(node.edges))
        if "" in node.interval_states:
            covered = listed((interval_words(*ends) for ends in sorted(node.bounds().values())), quote=str)
        raise MapindError("No state of ", named, f" holds {value:.15g}. Together they cover {covered}.")
    if question := two_readings(node, value, node.states_spelt_as(value)):
        raise MapindError("For ", named, f": {question}")
    return state


def two_readings(node: DiscreteNode, value: float, spelt: Iterable[str]) -> str:
    """Return the question to ask if a number lies in one state's interval and names another, and else ""."""
    measured = node.state_at(value)
    named = next((state for state in spelt if state != measured), None)
    if measured is None or named is None:
        return ""
    interval = dict(zip(node.states, node.interval_names(), strict=True))
    return (
        f"{value:.15g} could be the name of a state or a measured value. "
        f"For the state, write {interval[named]!r}. For the value, write {interval[measured]!r}."
    )
