"""A small influence diagram: probe for water or not, hear the echo, and then dig or not."""

import numpy as np

import mapind_core as mi
from mapind_core.network.nodes import DiscreteNode, Utility

_YES_NO = ("yes", "no")
_NODES = [
    DiscreteNode("water", _YES_NO, (), np.array([0.3, 0.7])),
    DiscreteNode("probe", _YES_NO, (), np.full(2, 0.5), choice=True),
    DiscreteNode("echo", ("strong", "weak"), ("probe", "water"), np.array([[[0.9, 0.1], [0.2, 0.8]], [[0, 1]] * 2])),
    DiscreteNode("dig", _YES_NO, (), np.full(2, 0.5), choice=True, shown=("echo",)),
    DiscreteNode("flow", _YES_NO, ("dig", "water"), np.array([np.eye(2), [[0, 1]] * 2])),
]
_UTILITIES = [
    Utility("fee", ("probe",), np.array([-5, 0])),
    Utility("profit", ("dig", "water"), np.array([[100, -50], [0, 0]]), label="Net profit", units="k€"),
]
WELL = mi.Workspace(mi.Network(_NODES, "Well", utilities=_UTILITIES), deciding=True)
