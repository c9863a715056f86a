"""What opening and exporting give: the thing itself, and a sentence for each way that it differs from its source."""

from dataclasses import dataclass

from mapind_core.session.workspace import Workspace


@dataclass(frozen=True)
class Opened:
    workspace: Workspace
    notes: tuple[str, ...] = ()
    is_saved_file: bool = False  # mapind's own file, whose drawing the user has already arranged


@dataclass(frozen=True)
class Exported:
    data: bytes
    notes: tuple[str, ...] = ()
