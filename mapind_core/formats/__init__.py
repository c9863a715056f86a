"""Network files: one module a format, behind `load` and `save`."""

from mapind_core.formats.bridge import from_pgmpy, to_pgmpy
from mapind_core.formats.files import (
    READABLE,
    WRITABLE,
    Exported,
    Opened,
    caveats,
    exported,
    load,
    load_workspace,
    opened,
    read,
    save,
    save_workspace,
    write,
)

__all__ = [
    "READABLE",
    "WRITABLE",
    "Exported",
    "Opened",
    "caveats",
    "exported",
    "from_pgmpy",
    "load",
    "load_workspace",
    "opened",
    "read",
    "save",
    "save_workspace",
    "to_pgmpy",
    "write",
]
