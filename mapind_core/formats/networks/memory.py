"""What each choice knows. Here nothing is forgotten, while some formats need an arc for all that is remembered."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise

from mapind_core.formats import file_notes
from mapind_core.formats.file_notes import Notes
from mapind_core.network.edits.structure import with_nodes
from mapind_core.network.model import Network


def note_assumptions(network: Network, notes: Notes, forgets: bool) -> None:
    """Note where a choice knows more than its file says. `forgets` means that it sees only its parents there."""
    if not _is_diagram(network):
        return
    for earlier, later in pairwise(network.choices):
        if later not in network.drawn_digraph.descendants(earlier):
            notes.add(file_notes.UNORDERED_CHOICES, earlier, later)
    if forgets:
        notes.add(file_notes.REMEMBERING, *(choice for choice, remembered in _memories(network) if remembered))


def chained(network: Network, notes: Notes) -> Network:
    """Return the network with an arc from each choice to the next."""
    missing = {b: (a,) for a, b in pairwise(network.choices) if a not in network.discrete(b).shown}
    return _showing(network, missing, notes)


def with_memory_arcs(network: Network, notes: Notes) -> Network:
    """Return the network with an arc into each choice from all that it remembers."""
    return _showing(network, {choice: remembered for choice, remembered in _memories(network) if remembered}, notes)


def _is_diagram(network: Network) -> bool:
    """Bare choices, with no utility and no arc into them, are only set as findings, in any order."""
    return bool(network.utilities) or any(network.discrete(name).shown for name in network.choices)


def _memories(network: Network) -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each choice, with what it knows from earlier choices and has no arc from."""
    known: dict[str, None] = {}
    for choice in network.choices:
        shown = dict.fromkeys(network.discrete(choice).shown)
        yield choice, tuple(name for name in known if name not in shown)
        known |= {**shown, choice: None}


def _showing(network: Network, added: Mapping[str, tuple[str, ...]], notes: Notes) -> Network:
    if not added or not _is_diagram(network):
        return network
    notes.add(file_notes.ADDED_ARCS, *added)
    choices = map(network.discrete, added)
    return with_nodes(network, [replace(choice, shown=choice.shown + added[choice.name]) for choice in choices])
