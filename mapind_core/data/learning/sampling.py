"""Rows drawn from a network, parents first."""

from typing import TYPE_CHECKING, Any

import numpy as np

from mapind_core.base.arguments import finite, whole
from mapind_core.base.errors import MapindError
from mapind_core.base.limits import check_cells
from mapind_core.data.tables.cells import written_states
from mapind_core.data.tables.spreadsheet import as_csv
from mapind_core.network.graph import with_ancestors
from mapind_core.network.model import Network, checked_network
from mapind_core.network.nodes import DiscreteNode
from mapind_core.question import Names

if TYPE_CHECKING:
    import pandas as pd


def sample(network: Network, rows: int, nodes: Names | None = None, gaps: float = 0.0, seed: int = 0) -> "pd.DataFrame":
    """A column for each of `nodes` (all by default), with about the share `gaps` of the cells left empty."""
    import pandas as pd

    network, rows, seed = checked_network(network), whole("rows", rows, 1), whole("seed", seed, 0)
    if not 0 <= (gaps := finite("gaps", gaps)) < 1:
        raise MapindError(f"gaps must be a share from 0 to below 1, not {gaps!r}.")
    wanted = network.nodes if nodes is None else network.known(nodes)
    needed = with_ancestors(network, wanted)
    check_cells(rows * len(needed))
    rng, drawn = np.random.default_rng(seed), dict[str, Any]()  # each as (row,): state indices or values
    for node in (network[name] for name in network.order if name in needed):
        if isinstance(node, DiscreteNode):
            given = tuple(drawn[parent] for parent in node.parents)
            edges = node.table.cumsum(axis=-1)
            dart = rng.random(rows) * edges[..., -1][given]
            passed = (edges[..., state][given] <= dart for state in range(len(node.states) - 1))
            drawn[node.name] = sum(passed, np.zeros(rows, np.intp))
        else:
            given = tuple(drawn[parent] for parent in node.discrete_parents)
            terms = (node.coefficients[..., i][given] * drawn[name] for i, name in enumerate(node.continuous_parents))
            drawn[node.name] = rng.normal(node.intercept[given] + sum(terms), np.sqrt(node.variance[given]), rows)
    for name in network.sizes.keys() & wanted:
        drawn[name] = np.array(written_states(network, name), object)[drawn[name]]
    frame = pd.DataFrame({name: drawn[name] for name in wanted})
    return frame.mask(rng.random(frame.shape) < gaps) if gaps else frame


def trial_table(network: Network, hypothesis: tuple[str, ...], rows: int = 200) -> bytes:
    """A CSV file of cases to try: some findings on the nodes that have no children, and the true answer."""
    leaves = [name for name in network.nodes if name not in hypothesis and not network.graph.out_degree(name)]
    roots = [name for name in network.nodes if name not in (*hypothesis, *leaves) and not network[name].parents]
    leaves, roots = ([name for name in names if name not in network.choices] for names in (leaves, roots))
    seen = [*leaves, *roots][:12] if len(leaves) < 4 else leaves[:12]
    frame = sample(network, rows, [*network.choices, *seen, *hypothesis])  # A choice is never left out.
    frame[seen] = frame[seen].mask(np.random.default_rng(1).random((rows, len(seen))) < 0.2)
    return as_csv(frame)
