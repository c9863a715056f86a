"""Undo and redo. A workspace never changes, so its history is a list of workspaces that share their parts."""

from collections.abc import Hashable
from dataclasses import dataclass

from mapind_core.session.workspace import Workspace

MAX_STEPS = 100


@dataclass(frozen=True)
class History:
    present: Workspace
    past: tuple[Workspace, ...] = ()  # oldest first
    future: tuple[Workspace, ...] = ()  # nearest first

    def do(self, workspace: Workspace) -> "History":
        """Make `workspace` the present one. An action that changed nothing is not a step."""
        if workspace == self.present:
            return self
        return History(workspace, (*self.past, self.present)[-MAX_STEPS:])

    def sizes(self) -> dict[Hashable, int]:
        """The bytes of its networks, by the `id` of each, so that one which many steps share is counted once.

        An edited network is counted whole, although it shares most of its tables, so the sum is an upper bound.
        """
        networks = {id(step.network): step.network for step in (*self.past, self.present, *self.future)}
        return {holder: network.nbytes for holder, network in networks.items()}

    def undo(self) -> "History":
        return History(self.past[-1], self.past[:-1], (self.present, *self.future)) if self.past else self

    def redo(self) -> "History":
        return History(self.future[0], (*self.past, self.present), self.future[1:]) if self.future else self
