"""The clickable graph, on a page that is no screen.

canvas.show(workspace)                                                the user's own workspace
canvas.show(workspace, Graph(overlay=Overlay({"smoke": Mark("blocks", theme.ORANGE)})))
canvas.show(workspace, extension=Extension("drawing.js", {"add": add_node}, {"selected": name}))
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from mapind_core.present.markup import Action
from mapind_core.screens import graph
from mapind_core.screens.actions import changed
from mapind_core.screens.graph import Graph
from mapind_core.session.workspace import Workspace
from pages.parts.shell import fading, state
from pages.parts.widgets import actions


@dataclass(frozen=True)
class Extension:
    """A module in `assets/web/canvas/` that builds on `canvas.js`, with a callback for each kind of action.

    A callback for one of the canvas's own kinds replaces the usual one.
    """

    script: str = "canvas.js"
    actions: Mapping[str, Callable[[Action], object]] = field(default_factory=dict)
    data: Mapping[str, Any] = field(default_factory=dict)  # the script reads it as `canvas.data.extension`
    revised: Callable[[Action], Action] = dict  # brings each action up to date before anything takes it


def show(workspace: Workspace, drawn: Graph | None = None, extension: Extension | None = None) -> None:
    """Draw the workspace's network, in which a click changes the question."""
    drawn, extension = drawn or Graph(), extension or Extension()
    data = graph.part(state.session, workspace, drawn) | {"question": fading.question(), "extension": extension.data}
    actions.mount(f"canvas/{extension.script}", drawn.key, data, partial(_handle, drawn, extension))


def _handle(drawn: Graph, extension: Extension, action: Action) -> None:
    action = extension.revised(action)
    if action["kind"] in extension.actions:
        extension.actions[action["kind"]](action)
    elif action["kind"] in ("scope", "centre"):
        graph.look(state.session, drawn.key, action)
    elif drawn.live:
        state.act(partial(changed, action))
