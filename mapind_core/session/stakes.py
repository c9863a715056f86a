"""Setting the stakes: as a weight for each state, or for two states as the probability from which one would act."""

from dataclasses import replace

from mapind_core.base.errors import MapindError
from mapind_core.network import stakes
from mapind_core.network.meanings import present_state
from mapind_core.network.stakes import Weights
from mapind_core.session import cells
from mapind_core.session.workspace import Workspace


def with_weight(workspace: Workspace, name: str, state: str, weight: float) -> Workspace:
    return _with(workspace, {name: {**workspace.stakes.get(name, {}), state: weight}})


def cleared(workspace: Workspace) -> Workspace:
    return replace(workspace, stakes={})


def threshold(workspace: Workspace, name: str) -> tuple[str, float] | tuple[None, None]:
    """For two states: the one that has the stake, and the probability from which it is the answer."""
    if name not in workspace.stakes:
        return None, None
    state = stakes.staked_state(workspace.stakes, name)
    return state, stakes.threshold(workspace.network, workspace.stakes, name, state)


def with_threshold(workspace: Workspace, name: str, state: str, threshold: float) -> Workspace:
    return _with(workspace, {name: {state: stakes.weight_for(threshold)}})


def with_typed_threshold(workspace: Workspace, name: str, state: str, typed: str) -> Workspace:
    """The box is headed as a percentage, so 10 is 10%. A bare 0.1 could be either, and an empty box clears it."""
    if not typed.strip():
        return _with(workspace, {name: {}})
    value = cells.number(typed)
    if "%" not in typed and "/" not in typed:
        if 0 < value < 1:
            raise MapindError(f"{typed.strip()} could mean {100 * value:g}% or {value:g}%. Write it with its % sign.")
        value /= 100
    return with_threshold(workspace, name, state, value)


def state_to_act_on(workspace: Workspace, name: str) -> str:
    """Return the state that a threshold starts on: the one that means presence, or else the first."""
    return present_state(workspace.network, name) or workspace.network.discrete(name).states[0]


def _with(workspace: Workspace, changes: Weights) -> Workspace:
    return workspace.with_stakes({**workspace.stakes, **changes})
