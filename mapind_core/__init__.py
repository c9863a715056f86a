"""Would this explanation change if we looked at something else? MAP-independence for Bayesian networks."""

from typing import TYPE_CHECKING

from mapind_core.base.errors import MapindError
from mapind_core.base.limits import memory_budget
from mapind_core.data.cases.results import run_cases
from mapind_core.data.learning.learn import fit, learn, understand
from mapind_core.data.learning.sampling import sample
from mapind_core.data.tables.matching import read_table
from mapind_core.explanation.analyses import sensitivity, survey
from mapind_core.explanation.explain import explain
from mapind_core.formats import from_pgmpy, load, load_workspace, save, save_workspace, to_pgmpy
from mapind_core.formats.examples import example, example_workspace
from mapind_core.inference.marginals import marginals
from mapind_core.network.graph import d_separated
from mapind_core.network.model import Network
from mapind_core.network.nodes import ContinuousNode, DiscreteNode
from mapind_core.session.workspace import Workspace

__all__ = [
    "ContinuousNode",
    "DiscreteNode",
    "MapindError",
    "Network",
    "Workspace",
    "case_plot",
    "d_separated",
    "example",
    "example_workspace",
    "explain",
    "fit",
    "from_pgmpy",
    "graph",
    "heatmap",
    "learn",
    "load",
    "load_workspace",
    "marginals",
    "memory_budget",
    "read_table",
    "report",
    "run_cases",
    "sample",
    "save",
    "save_workspace",
    "sensitivity",
    "shift_plot",
    "survey",
    "to_pgmpy",
    "understand",
]

if TYPE_CHECKING:
    from mapind_core.api.notebook import case_plot, graph, heatmap, shift_plot
    from mapind_core.present.report import report
else:

    def __getattr__(name):
        """The report and the figures are imported on use, since Plotly is slow to import."""
        if name in ("case_plot", "graph", "heatmap", "shift_plot"):
            from mapind_core.api import notebook

            return getattr(notebook, name)
        if name == "report":
            from mapind_core.present.report import report

            return report
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
