"""What the writers share. Each is `write(contents, notes)`, and notes whatever its format changes or cannot hold."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from mapind_core.base.errors import MapindError, listed
from mapind_core.formats import file_notes
from mapind_core.formats.file_notes import Notes
from mapind_core.formats.networks.contents import Contents
from mapind_core.network.edits.structure import with_nodes
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array, DiscreteNode


def network_alone(contents: Contents, notes: Notes) -> Network:
    """Return the network, for a format that has no place for a question, and note all that is left behind."""
    note_left_behind(contents, notes)
    return contents.question.network


def with_plain_intervals(network: Network, notes: Notes) -> Network:
    """Turn intervals into labels where a node does not have one for each state in order, which no format can hold."""
    nodes = [node for node in map(network.discrete, network.sizes) if node.interval_states]
    if not nodes:
        return network
    notes.add(file_notes.UNORDERED_INTERVALS, *(node.name for node in nodes))
    labelled = [replace(node, state_labels=node.state_words(), edges=(), interval_states=()) for node in nodes]
    return with_nodes(network, labelled)


def note_left_behind(contents: Contents, notes: Notes, kept: Collection[str] = ()) -> None:
    """Note all that there is beside the distribution, except for the parts that are named in `kept`."""
    question, network = contents.question, contents.question.network
    parts = {
        "evidence": question.evidence,
        "interventions": question.interventions,
        "the goal": question.goal,
        "the nodes to choose among": question.choices,
        "hypothesis": question.hypothesis,
        "what can be observed": question.unobservable,
        "named cases": contents.cases,
        "costs": contents.costs,
        "stakes": question.stakes,
    }
    lost = [name for name, part in parts.items() if part and name not in kept]
    notes.add(file_notes.NO_QUESTION, *lost, *contents.left_behind)
    notes.add(file_notes.NO_COUNTS, *(name for name in network.sizes if network.discrete(name).counts is not None))


def note_lost_diagram(network: Network, notes: Notes) -> None:
    """Note the parts of an influence diagram that a plain Bayesian network cannot hold."""
    notes.add(file_notes.NO_UTILITIES, *network.utilities)
    notes.add(file_notes.NO_ARCS_INTO_CHOICES, *(name for name in network.choices if network.discrete(name).shown))


def numbers(values: Array, separator: str = " ") -> str:
    """Write the values with all the digits needed to read each back exactly."""
    return separator.join(map(repr, values.ravel().tolist()))


def refuse(names: Iterable[str], reason: str) -> None:
    """Raise if there are any names. `reason` has `{}` where the names go."""
    if culprits := list(names):
        raise MapindError(reason.format(listed(culprits)))


def continuous(network: Network) -> list[str]:
    """Return the names of the continuous nodes."""
    return [node.name for node in network if not isinstance(node, DiscreteNode)]


def with_one_state(network: Network) -> list[str]:
    """Return the names of the nodes that have only one state."""
    return [name for name, size in network.sizes.items() if size == 1]


def states_where(network: Network, test: Callable[[str], object]) -> list[str]:
    """Return the states, of any node, that pass the test."""
    return [state for node in network if isinstance(node, DiscreteNode) for state in node.states if test(state)]


def texts(network: Network) -> list[str]:
    """Return all the free text in a network."""
    found = [network.name, network.credit, network.description]
    found += [text for node in network.elements.values() for text in (node.label, node.units, node.description)]
    return found + [label for name in network.sizes for label in network.discrete(name).state_labels]
