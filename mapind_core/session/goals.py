"""Naming a goal, one node at a time."""

from mapind_core.session.workspace import Workspace


def aiming(workspace: Workspace, name: str, state: str, likely: bool) -> Workspace:
    """Make a state likely or unlikely. The latter makes all the others likely, so that a value is still a chance."""
    wanted = [each for each in workspace.network.discrete(name).states if (each == state) == likely]
    return workspace.with_goal({**workspace.goal, name: dict.fromkeys(wanted, 1.0)})


def with_worth(workspace: Workspace, name: str, state: str, worth: float) -> Workspace:
    """Give one state a worth, and keep those of the others."""
    return workspace.with_goal({**workspace.goal, name: {**workspace.goal.get(name, {}), state: worth}})


def without(workspace: Workspace, name: str) -> Workspace:
    """Take a node out of the goal."""
    return workspace.with_goal({other: worths for other, worths in workspace.goal.items() if other != name})
