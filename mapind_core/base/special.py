"""`scipy.special`, imported when one of its functions is first used. A discrete question never needs one."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    if name.startswith("__"):  # Tools ask every loaded module for names such as `__path__`.
        raise AttributeError(name)
    return getattr(import_module("scipy.special"), name)
