"""The order of a decision: which choices are made now, and what each later one will know.

Choices are made in the order of the arcs, and otherwise of the file. Nothing is forgotten, so a later choice knows the
findings, every choice before it, and all that it or an earlier choice is shown.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mapind_core.network.model import Network


class Stage(NamedTuple):
    """One later choice."""

    seen: tuple[str, ...]  # the chance nodes that become known just before it
    choice: str


@dataclass(frozen=True)
class Agenda:
    present: tuple[str, ...]  # the choices that are made now, together
    later: tuple[Stage, ...]
    awaited: tuple[str, ...]  # what the diagram shows the present choices, and the findings do not yet hold
    effects: dict[str, str]  # each node that descends from a choice not yet made, with the first such choice

    @classmethod
    def of(
        cls, network: Network, known: Collection[str], named: Sequence[str] = (), order: Sequence[str] = ()
    ) -> "Agenda":
        """Arrange the choices that are not among `known`, which are the nodes with one state or value.

        `order` is that of the diagram's own choices before any arc was cut, since an intervention does not change it.

        The present choices are those that are `named`. By default they are the first, with those that follow it before
        anything new is seen.
        """
        choices = tuple(dict.fromkeys((*order, *network.choices)))
        unmade = [name for name in choices if name not in known]
        descendants = {choice: network.digraph.descendants(choice) for choice in unmade}
        effects = {name: choice for choice in reversed(unmade) for name in descendants[choice]}
        shown = _shown_so_far(network, choices, known)
        present = [name for name in named if name not in known]
        if not present:
            present = [name for name in unmade if shown[name] == shown[unmade[0]]]

        waiting = [name for name in unmade if name not in present]
        later, seen = [], set[str]()
        for place, choice in enumerate(waiting):
            # If the user takes the choices out of order, what hangs on one that is still to come cannot have been seen.
            unseen = seen.union(*(descendants[other] for other in waiting[place:]))
            new = tuple(name for name in shown[choice] if name not in unseen)
            later.append(Stage(new, choice))
            seen.update(new)
        now = _shown_so_far(network, choices, known, skipped=waiting)
        awaited = dict.fromkeys(name for choice in present for name in now[choice] if name not in effects)
        return cls(tuple(present), tuple(later), tuple(awaited), effects)


def _shown_so_far(
    network: Network, choices: Sequence[str], known: Collection[str], skipped: Collection[str] = ()
) -> dict[str, tuple[str, ...]]:
    """Return for each choice the unknown chance nodes that it or an earlier choice, unless `skipped`, is shown."""
    so_far: dict[str, None] = {}
    shown = {}
    for choice in choices:
        its_own = () if choice in skipped else network.discrete(choice).shown
        so_far |= dict.fromkeys(name for name in its_own if name not in known and name not in network.choices)
        shown[choice] = tuple(so_far)
    return shown
