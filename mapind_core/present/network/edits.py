"""What an edit did besides the thing that was asked for."""

from collections.abc import Sequence

from mapind_core.base import marks
from mapind_core.base.phrases import joined
from mapind_core.network.model import Network
from mapind_core.network.nodes import arcs_into
from mapind_core.present.answer.choices import NOW_A_CHOICE
from mapind_core.present.sentences import named, named_state, names
from mapind_core.session.editing import Losses

NEW_STATE = "In the tables of this node's children, the new state's rows are averages of the others. Check them."


def tables_on(network: Network, name: str) -> list[str]:
    """Return the nodes and utilities whose tables depend on a node. A choice that is shown it has no table."""
    return [child for child in network.drawn_digraph.children[name] if child not in network.choices]


def choice_made(before: Network, name: str) -> str:
    """Say what became of a node that was turned into a choice, or of a choice that was turned back."""
    sources = names(before, arcs_into(before[name]))
    if name in before.choices:
        return f"{named(before, name)} now depends on {sources}, which it was shown." if sources else ""
    knowing = f"It is now made knowing {sources}. " if sources else ""
    return f"{knowing}{NOW_A_CHOICE}"


def node_removed(before: Network, name: str, losses: Losses) -> str:
    said = [f"Deleted {named(before, name)}."]
    if children := tables_on(before, name):
        said.append(f"{_tables(before, children)} now {'averages' if len(children) == 1 else 'average'} over it.")
    return " ".join([*said, *_lost(before, losses)])


def state_removed(before: Network, name: str, state: str, losses: Losses) -> str:
    removed = named_state(before, name, state)
    said = [f"Removed {removed} from {named(before, name)}: the other states share its chance."]
    if children := tables_on(before, name):
        said.append(f"{_tables(before, children)} lost the rows for it.")
    return " ".join([*said, *_lost(before, losses)])


def learned(before: Network, losses: Losses) -> str:
    """Say what did not fit a network that was learned in the place of another, if anything."""
    said = _lost(before, losses)
    if losses.utilities:
        said.append(f"The new network has no utilities, so {names(before, losses.utilities)} could not be kept.")
    return " ".join(said)


def arc_removed(network: Network, parent: str, child: str) -> str:
    if child in network.choices:
        return f"Removed the arc. {named(network, child)} is no longer shown {named(network, parent)}."
    return f"Removed the arc. {_tables(network, [child])} now averages over {named(network, parent)}."


def arc_reversed(before: Network, after: Network, parent: str, child: str, causal: bool = False) -> str:
    """Say what a reversal did. The question is `causal` if it sets or chooses any chance node."""
    had = {*before.arcs, (child, parent)}
    gained = [" → ".join(named(after, end) for end in arc) for arc in after.arcs if arc not in had]
    cost = f" That needs {joined(gained, 6)} as well." if gained else ""
    caution = " The effect of setting a node may have changed, since that takes the arcs as causal." if causal else ""
    return f"The arc is reversed, and the joint distribution is kept.{cost}{caution}"


def _tables(network: Network, nodes: Sequence[str]) -> str:
    return f"The {'table' if len(nodes) == 1 else 'tables'} of {names(network, nodes, len(nodes))}"


def _lost(network: Network, losses: Losses) -> list[str]:
    said = []
    if losses.retracted:
        said.append(f"The finding for {names(network, losses.retracted)} was retracted.")
    if losses.unset:
        said.append(f"The intervention on {names(network, losses.unset)} was taken back.")
    if losses.narrowed:
        said.append(f"The finding for {names(network, losses.narrowed)} lost a state.")
    if losses.binned:
        said.append(f"The value of {names(network, losses.binned)} became the state that holds it.")
    if losses.hypothesis:
        said.append(f"{names(network, losses.hypothesis)} left the hypothesis.")
    if losses.stakes:
        said.append(f"The stakes of {names(network, losses.stakes)} lost a state.")
    if losses.choices:
        said.append(f"{names(network, losses.choices)} can no longer be chosen.")
    if losses.goal:
        said.append(f"The goal lost a worth that it gave to {names(network, losses.goal)}.")
    if cases := [marks.name(case) for case in losses.cases]:
        said.append(f"This changed the named {'case' if len(cases) == 1 else 'cases'} {joined(cases)}.")
    if cases := [marks.name(case) for case in losses.removed_cases]:
        said.append(f"The named {'case' if len(cases) == 1 else 'cases'} {joined(cases)} could not be kept.")
    if losses.costs:
        said.append(f"The cost of {names(network, losses.costs)} was removed.")
    return said
