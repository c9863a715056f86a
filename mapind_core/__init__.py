"""Would this explanation change if we looked at something else? MAP-independence for Bayesian networks."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mapind_core.api.cases import run_cases as run_cases
    from mapind_core.api.notebook import case_plot as case_plot
    from mapind_core.api.notebook import graph as graph
    from mapind_core.api.notebook import heatmap as heatmap
    from mapind_core.api.notebook import shift_plot as shift_plot
    from mapind_core.api.report import report as report
    from mapind_core.api.share import share as share
    from mapind_core.api.share import share_lessons as share_lessons
    from mapind_core.base.errors import MapindError as MapindError
    from mapind_core.base.limits import memory_budget as memory_budget
    from mapind_core.data.learning.learn import fit as fit
    from mapind_core.data.learning.learn import learn as learn
    from mapind_core.data.learning.learn import understand as understand
    from mapind_core.data.learning.sampling import sample as sample
    from mapind_core.data.tables.matching import read_table as read_table
    from mapind_core.explanation.analyses import sensitivity as sensitivity
    from mapind_core.explanation.analyses import survey as survey
    from mapind_core.explanation.explain import decide as decide
    from mapind_core.explanation.explain import explain as explain
    from mapind_core.formats import from_pgmpy as from_pgmpy
    from mapind_core.formats import load as load
    from mapind_core.formats import load_workspace as load_workspace
    from mapind_core.formats import save as save
    from mapind_core.formats import save_workspace as save_workspace
    from mapind_core.formats import to_pgmpy as to_pgmpy
    from mapind_core.formats.examples import example as example
    from mapind_core.formats.examples import example_workspace as example_workspace
    from mapind_core.inference.marginals import marginals as marginals
    from mapind_core.network.graph import d_separated as d_separated
    from mapind_core.network.model import Network as Network
    from mapind_core.network.nodes import ContinuousNode as ContinuousNode
    from mapind_core.network.nodes import DiscreteNode as DiscreteNode
    from mapind_core.network.nodes import Utility as Utility
    from mapind_core.session.workspace import Workspace as Workspace
else:
    # Each name is imported when it is first used, so that nobody waits for a library that they do not need.
    _NAMES = {
        "mapind_core.api.cases": ("run_cases",),
        "mapind_core.api.notebook": ("case_plot", "graph", "heatmap", "shift_plot"),
        "mapind_core.base.errors": ("MapindError",),
        "mapind_core.base.limits": ("memory_budget",),
        "mapind_core.data.learning.learn": ("fit", "learn", "understand"),
        "mapind_core.data.learning.sampling": ("sample",),
        "mapind_core.data.tables.matching": ("read_table",),
        "mapind_core.explanation.analyses": ("sensitivity", "survey"),
        "mapind_core.explanation.explain": ("decide", "explain"),
        "mapind_core.formats": ("from_pgmpy", "load", "load_workspace", "save", "save_workspace", "to_pgmpy"),
        "mapind_core.formats.examples": ("example", "example_workspace"),
        "mapind_core.inference.marginals": ("marginals",),
        "mapind_core.network.graph": ("d_separated",),
        "mapind_core.network.model": ("Network",),
        "mapind_core.network.nodes": ("ContinuousNode", "DiscreteNode", "Utility"),
        "mapind_core.api.report": ("report",),
        "mapind_core.api.share": ("share", "share_lessons"),
        "mapind_core.session.workspace": ("Workspace",),
    }
    _MODULES = {name: module for module, names in _NAMES.items() for name in names}
    __all__ = sorted(_MODULES)

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_MODULES[name]), name)

    def __dir__():
        return [*globals(), *__all__]
