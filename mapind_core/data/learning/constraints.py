"""What the user asks of the arcs, as those that a climb must keep and those that it may not add."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

import networkx as nx

from mapind_core.base.errors import MapindError
from mapind_core.data.learning.dataset import Dataset
from mapind_core.network.checks import repeated
from mapind_core.network.origin import Arc, Search


@dataclass(frozen=True)
class Constraints:
    required: tuple[Arc, ...]
    forbidden: tuple[Arc, ...]
    from_target: tuple[Arc, ...]  # The climb keeps these too, but they may be dropped at its end.
    into_choices: tuple[Arc, ...]  # a diagram's own, which are not learned. No arc may close a cycle with them.


def constraints_of(data: Dataset, nodes: Sequence[str], search: Search) -> Constraints:
    """Refuse a search that contradicts itself. The target's arcs give way to all else that is asked."""
    into_choices: tuple[Arc, ...] = ()
    if network := data.network:
        into_choices = tuple((start, name) for name in network.choices for start in network.discrete(name).shown)
    against_tiers = _against_tiers(data, nodes, search.tiers)
    for arc in search.required:
        _check_required(data, arc, search, against_tiers)
    graph = nx.DiGraph([*search.required, *into_choices])
    if not nx.is_directed_acyclic_graph(graph):
        cycle = [parent for parent, _ in nx.find_cycle(graph)]
        raise MapindError("The required arcs form a cycle, through ", data.mention(*cycle), ".")
    forbidden, from_target = (*search.forbidden, *against_tiers), []
    if (target := search.target) is not None:
        graph.add_node(target)
        parents = Counter(child for _, child in search.required)
        taken = {target, *nx.ancestors(graph, target), *graph.successors(target)}
        taken.update(child for parent, child in forbidden if parent == target)
        for name in nodes:
            if name not in taken and parents[name] < search.max_parents and _is_possible(data, target, name):
                from_target.append((target, name))
    return Constraints(search.required, forbidden, tuple(from_target), into_choices)


def before_target(data: Dataset, search: Search) -> list[str]:
    """Return the nodes of the tiers before the target's, to which no arc may lead from it."""
    return [child for parent, child in _against_tiers(data, tuple(data.used), search.tiers) if parent == search.target]


def _against_tiers(data: Dataset, nodes: Sequence[str], tiers: Sequence[Sequence[str]]) -> list[Arc]:
    """Return the arcs that lead back to an earlier tier.

    The nodes that no tier names join the last one, or follow it if it is the only one. So every node has a tier, and no
    longer path can lead back either.
    """
    tiers = [tier for tier in tiers if tier]
    if (twice := repeated(name for tier in tiers for name in dict.fromkeys(tier))) is not None:
        raise MapindError(data.mention(twice), " is in two tiers. Leave it in one.")
    tier_of = dict.fromkeys(nodes, max(1, len(tiers) - 1))
    tier_of.update((name, place) for place, tier in enumerate(tiers) for name in tier)
    return [(parent, child) for parent, child in permutations(nodes, 2) if tier_of[parent] > tier_of[child]]


def _check_required(data: Dataset, arc: Arc, search: Search, against_tiers: Sequence[Arc]) -> None:
    parent, child = map(data.mention, arc)
    named = "The arc from ", parent, " to ", child
    if arc in search.forbidden:
        raise MapindError(*named, " is both required and forbidden.")
    if arc in against_tiers:
        raise MapindError(
            *named, " is required, but ", child, " is in an earlier tier. Turn it round, or change the tiers."
        )
    if not _is_possible(data, *arc):
        reason = " cannot be required: a discrete node cannot be the child of a continuous one. Turn it round, or bin "
        raise MapindError(*named, reason, parent, ".")


def _is_possible(data: Dataset, parent: str, child: str) -> bool:
    return bool(data.used[parent].states) or not data.used[child].states
