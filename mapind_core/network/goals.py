"""A goal: a worth for some states of any nodes, 0 by default, which stands in for a diagram's utilities."""

from collections.abc import Mapping

import numpy as np

from mapind_core.base.arguments import Subject, between
from mapind_core.base.errors import MapindError
from mapind_core.base.limits import MOST_UTILITY
from mapind_core.network.findings import numbers_by_state
from mapind_core.network.model import Network
from mapind_core.network.nodes import Utility

Goal = Mapping[str, Mapping[str, float]]  # by node, then by state


def checked_goal(network: Network, goal: Goal | None) -> dict[str, dict[str, float]]:
    """Return the goal in its one standard form, which names states by identifier and leaves out every 0."""
    if goal is None:
        return {}
    if not isinstance(goal, Mapping) or not all(isinstance(each, Mapping) for each in goal.values()):
        raise MapindError("A goal gives a worth to some states of a node, as in {'cured': {'yes': 1}}.")
    checked: dict[str, dict[str, float]] = {}
    for name, by_state in goal.items():
        if not network.is_discrete(name):
            raise MapindError(
                "A goal is about states, and ",
                network.mention(name),
                " is continuous. Cut it into intervals, or compare options by intervening and explaining it.",
            )
        worths = numbers_by_state(network, name, by_state, "worth", _worth)
        if worthwhile := {state: worth for state, worth in worths.items() if worth}:
            checked[name] = worthwhile
    return checked


def _worth(subject: Subject, worth: object) -> float:
    return between(subject, worth, -MOST_UTILITY, MOST_UTILITY)


def as_utilities(network: Network, goal: Goal) -> list[Utility]:
    """Return a utility for each node of the goal, under that node's own name."""
    return [
        Utility(name, (name,), np.array([worths.get(state, 0.0) for state in network.discrete(name).states]))
        for name, worths in goal.items()
    ]


def is_chance(goal: Goal) -> bool:
    """Say whether an option's value is a probability: that one node is in a state whose worth is 1."""
    return len(goal) == 1 and all(worth == 1 for worths in goal.values() for worth in worths.values())
