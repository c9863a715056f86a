"""A stand-in for `plotly.graph_objects`, which imports that only when one of its names is first used.

Modules that hold both words and figures need it, since a live file has no Plotly. They must postpone their annotations.
"""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    if name.startswith("__"):  # Tools ask every loaded module for names such as `__path__`.
        raise AttributeError(name)
    return getattr(import_module("plotly.graph_objects"), name)
