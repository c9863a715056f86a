"""`plotly.graph_objects`, imported when a figure is first drawn. Words need no figure, and the live file has no Plotly.

A module that names it in an annotation must postpone its annotations.
"""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    if name.startswith("__"):  # Tools ask every loaded module for names such as `__path__`.
        raise AttributeError(name)
    return getattr(import_module("plotly.graph_objects"), name)
