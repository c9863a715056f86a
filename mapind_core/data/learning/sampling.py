"""Rows drawn from a network, parents first."""

from typing import TYPE_CHECKING, Any

import numpy as np

from mapind_core.base.arguments import finite, whole
from mapind_core.base.errors import MapindError
from mapind_core.base.limits import check_cells
from mapind_core.data.tables.cells import written_states
from mapind_core.data.tables.spreadsheet import as_csv
from mapind_core.network.findings import Findings
from mapind_core.network.graph import with_ancestors
from mapind_core.network.interventions import checked_interventions, cut
from mapind_core.network.model import Network, checked_network
from mapind_core.network.nodes import DiscreteNode
from mapind_core.question import Names, Question

if TYPE_CHECKING:
    import pandas as pd

TRIAL_ROWS = 200


def sample(
    network: Network,
    rows: int,
    nodes: Names | None = None,
    gaps: float = 0.0,
    seed: int = 0,
    do: Findings | None = None,
) -> "pd.DataFrame":
    """Draw rows with a column for each of `nodes` (all by default), and leave about the share `gaps` of cells empty.

    `do` sets nodes by intervention. A choice that is not set takes each of its states equally often.
    """
    import pandas as pd

    network, rows, seed = checked_network(network), whole("rows", rows, 1), whole("seed", seed, 0)
    if not 0 <= (gaps := finite("gaps", gaps)) < 1:
        raise MapindError(f"gaps must be a share from 0 to below 1, not {gaps!r}.")
    settings = checked_interventions(network, do)
    network = cut(network, settings, settings)
    wanted = network.nodes if nodes is None else network.known(nodes)
    needed = with_ancestors(network, wanted)
    check_cells(rows * len(needed))
    rng, drawn = np.random.default_rng(seed), dict[str, Any]()  # each as (row,): state indices or values
    for node in (network[name] for name in network.order if name in needed):
        if (value := settings.get(node.name)) is not None:
            drawn[node.name] = np.full(rows, node.states.index(value) if isinstance(node, DiscreteNode) else value)
        elif isinstance(node, DiscreteNode):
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


def trial_table(question: Question) -> bytes:
    """Return a CSV file of cases to try: some findings on the nodes that have no children, and the true answer.

    A decision has only what can be seen before it, with more gaps, so that something is left to find out.
    """
    network, unknown = question.network, question.unknown
    too_late, gaps = (set(question.agenda.effects), 0.7) if question.deciding else (set(), 0.2)
    leaves = [name for name in unknown if too_late.issuperset(network.graph.successors(name))]
    roots = [name for name in unknown if name not in leaves and not network[name].parents]
    seen = [*leaves, *roots][:12] if len(leaves) < 4 else leaves[:12]
    columns = [*network.choices, *seen, *question.subject]  # A choice is never left out.
    frame = sample(network, TRIAL_ROWS, columns, do=question.given)
    frame[seen] = frame[seen].mask(np.random.default_rng(1).random((TRIAL_ROWS, len(seen))) < gaps)
    return as_csv(frame)
