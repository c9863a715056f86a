"""What the writers share. Each is `write(workspace, notes)`, and notes whatever its format changes or cannot hold."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace

from mapind_core.base.errors import MapindError, listed
from mapind_core.formats import file_notes
from mapind_core.formats.file_notes import Notes
from mapind_core.network.edits.structure import with_nodes
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array, DiscreteNode
from mapind_core.session.workspace import Settings, Workspace


def network_alone(workspace: Workspace, notes: Notes) -> Network:
    """The workspace's network, for a format that has no place for a question."""
    note_left_behind(workspace, notes)
    return workspace.network


def with_plain_intervals(workspace: Workspace, notes: Notes) -> Workspace:
    """Turn intervals into labels where a node does not have one for each state in order, which no format can hold."""
    network = workspace.network
    nodes = [node for node in map(network.discrete, network.sizes) if node.interval_states]
    if not nodes:
        return workspace
    notes.add(file_notes.UNORDERED_INTERVALS, *(node.name for node in nodes))
    labelled = [replace(node, state_labels=node.state_words(), edges=(), interval_states=()) for node in nodes]
    return replace(workspace, network=with_nodes(network, labelled))


def note_left_behind(workspace: Workspace, notes: Notes, kept: Collection[str] = ()) -> None:
    """Note all that a workspace has beside its distribution, except for the parts that are named in `kept`."""
    report, settings = workspace.settings.report_text, workspace.settings
    parts = {
        "evidence": workspace.evidence,
        "hypothesis": workspace.hypothesis,
        "what can be observed": workspace.unobservable,
        "named cases": workspace.cases,
        "costs": workspace.costs,
        "stakes": workspace.stakes,
        "the tests done in a plan": workspace.tests_done or workspace.case_tests,
        "what to measure": workspace.measured,
        "settings": replace(settings, report_title="", report_notes="") != Settings(),
        "titles and notes of reports": any(report) or workspace.reports,
        "unfinished rows of tables": workspace.typed,
    }
    notes.add(file_notes.NO_QUESTION, *(name for name, part in parts.items() if part and name not in kept))
    network = workspace.network
    notes.add(file_notes.NO_COUNTS, *(name for name in network.sizes if network.discrete(name).counts is not None))


def numbers(values: Array, separator: str = " ") -> str:
    """With all the digits needed to read each back exactly."""
    return separator.join(map(repr, values.ravel().tolist()))


def refuse(names: Iterable[str], reason: str) -> None:
    """`reason` has `{}` where the names go."""
    if culprits := list(names):
        raise MapindError(reason.format(listed(culprits)))


def continuous(network: Network) -> list[str]:
    return [node.name for node in network if not isinstance(node, DiscreteNode)]


def with_one_state(network: Network) -> list[str]:
    return [name for name, size in network.sizes.items() if size == 1]


def states_where(network: Network, test: Callable[[str], object]) -> list[str]:
    return [state for node in network if isinstance(node, DiscreteNode) for state in node.states if test(state)]


def texts(network: Network) -> list[str]:
    """All the free text in a network."""
    found = [network.name, network.credit, network.description]
    found += [text for node in network for text in (node.label, node.units, node.description)]
    return found + [label for name in network.sizes for label in network.discrete(name).state_labels]
