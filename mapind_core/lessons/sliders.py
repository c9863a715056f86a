"""The numbers that a lesson lets its student change."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from mapind_core.base.criterion import JENSEN_SHANNON, Criterion
from mapind_core.base.errors import MapindError, did_you_mean, listed
from mapind_core.lessons.scene import Scene
from mapind_core.network import stakes
from mapind_core.network.edits.numbers import Grid, with_rows
from mapind_core.network.findings import Evidence
from mapind_core.sensitivity_analysis.rough import checked_cases
from mapind_core.session.costs import with_cost
from mapind_core.session.stakes import with_weight
from mapind_core.session.workspace import Workspace

if TYPE_CHECKING:  # A live file plays lessons without pydantic.
    from mapind_core.lessons.schema import Slider


def is_chance(slider: Slider, scene: Scene) -> bool:
    return slider.setting == "threshold" if slider.setting else _cell(slider, scene)[0].discrete


def extent(slider: Slider, scene: Scene) -> tuple[float, float, float]:
    """Return the least value, the greatest and the step."""
    if slider.range is None and not is_chance(slider, scene):
        raise MapindError("It needs a range, such as range = [0, 10, 0.5].")
    low, high, step = slider.range or (0.01, 0.99, 0.01)
    if not 0 < step <= high - low:
        raise MapindError("Its range must be the least value, the greatest, and a step that fits between them.")
    return low, high, step


def value(slider: Slider, scene: Scene) -> float:
    if slider.setting is None:
        grid, row, column = _cell(slider, scene)
        return grid.numbers(row)[column]
    if slider.setting == "threshold":
        return threshold(scene, slider.node, slider.column)
    if slider.setting == "cost":
        return scene.workspace.costs.get(_test(slider, scene), 0.0)
    field = _field(slider.setting, scene)
    now = scene.beforehand.reading if slider.setting == "reading" else getattr(scene.workspace.settings, field)
    if now is None:
        raise MapindError("It needs a value to start from: give one in 'values'.")
    return float(now)


def moved(slider: Slider, scene: Scene, to: float) -> Scene:
    """Move the slider to `to`. The other states of a node share what is left, in the same proportions."""
    workspace = scene.workspace
    if slider.setting == "reading":
        return replace(scene.beforehand, reading=to)
    if slider.setting == "threshold":
        return replace(scene, workspace=_with_threshold(scene, slider.node, slider.column, to))
    if slider.setting == "cost":
        return replace(scene, workspace=with_cost(workspace, _test(slider, scene), to))
    if slider.setting == "cases":
        settings = replace(workspace.settings, row_cases=checked_cases(to))
        return replace(scene, workspace=replace(workspace, settings=settings))
    if slider.setting:
        settings = replace(workspace.settings, **{_field(slider.setting, scene): to})  # type: ignore[arg-type]
        Criterion.of(epsilon=settings.tolerance, d=settings.d)
        return replace(scene, workspace=replace(workspace, settings=settings))
    grid, row, column = _cell(slider, scene)
    numbers = np.array(grid.numbers(row))
    if grid.discrete:
        numbers[column] = 0
        weights = numbers if numbers.any() else np.arange(len(numbers)) != column
        numbers = (weights * (1 - to) / max(weights.sum(), 1e-300)).round(12)
    numbers[column] = to
    network = with_rows(scene.network, slider.node, {row: numbers.tolist()})
    return replace(scene, workspace=replace(workspace, network=network))


def threshold(scene: Scene, node: str, state: str) -> float:
    """Return the probability from which the stakes make this state of a two-state node the answer."""
    _other_state(scene, node, state)
    return stakes.threshold(scene.network, scene.workspace.stakes, node, state)


def _field(setting: str, scene: Scene) -> str:
    """Return the field of `Settings` that a slider moves."""
    if setting == "epsilon" and scene.workspace.settings.distance == JENSEN_SHANNON:
        return "bits"
    return "row_cases" if setting == "cases" else setting


def _with_threshold(scene: Scene, node: str, state: str, to: float) -> Workspace:
    """The other state keeps its stake, so that its mistake costs what it did."""
    other_weight = stakes.weight(scene.workspace.stakes, node, _other_state(scene, node, state))
    return with_weight(scene.workspace, node, state, stakes.weight_for(to, other_weight))


def _other_state(scene: Scene, node: str, state: str) -> str:
    states = scene.network.discrete(node).states if node else ()
    if len(states) != 2 or state not in states:
        raise MapindError("A threshold needs a 'node' of two states, and one of them as its 'column'.")
    return states[1 - states.index(state)]


def _test(slider: Slider, scene: Scene) -> str:
    if not slider.node:
        raise MapindError("It needs the 'node' whose cost it moves.")
    return scene.network[slider.node].name


def _cell(slider: Slider, scene: Scene) -> tuple[Grid, int, int]:
    if not slider.node:
        raise MapindError("It needs either a 'node' and a 'column', or a 'setting'.")
    grid = Grid.of(scene.network, slider.node)
    if slider.column not in grid.columns:
        hint = did_you_mean(slider.column, grid.columns) or f" Choose one of {listed(grid.columns)}."
        raise MapindError(f"The table of {slider.node!r} has no column {slider.column!r}.{hint}")
    if slider.given.keys() != grid.parents.keys():
        parents = listed(grid.parents) or "it has none"
        raise MapindError(f"'given' must name one state for each discrete parent of {slider.node!r}: {parents}.")
    Evidence.of(scene.network, slider.given)
    return grid, grid.row_for(slider.given), grid.columns.index(slider.column)
