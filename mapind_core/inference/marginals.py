"""Every node's own posterior distribution."""

from dataclasses import asdict
from typing import TYPE_CHECKING

from mapind_core.base.numerals import rounded
from mapind_core.base.work import watched
from mapind_core.inference.continuous.mixture import Moments, moments
from mapind_core.inference.posterior import Posterior
from mapind_core.network.choices import hanging, require_choices
from mapind_core.network.findings import Evidence, Findings
from mapind_core.network.model import Network
from mapind_core.question import Question

if TYPE_CHECKING:
    import pandas as pd

Marginal = dict[str, float] | Moments


class Marginals(dict[str, Marginal]):
    """A dictionary by node, which a notebook shows as a table. It lacks the nodes that hang on an unset choice."""

    posterior: Posterior

    def __missing__(self, name: str) -> Marginal:
        require_choices(self.posterior.network, self.posterior.evidence, [name])
        raise KeyError(name)

    def to_frame(self) -> "pd.DataFrame":
        """Return a row for each state of a discrete node, and one for each continuous node."""
        import pandas as pd

        rows: list[dict[str, object]] = []
        for name, belief in self.items():
            if isinstance(belief, Moments):
                rows.append({"node": name, **asdict(belief)})
            else:
                rows += [{"node": name, "state": state, "probability": p} for state, p in belief.items()]
        return pd.DataFrame(rows)

    def _repr_html_(self) -> str:
        return str(self.to_frame().to_html(index=False, na_rep="", max_rows=60, float_format=rounded))


def marginals(network: Network, evidence: Findings | None = None, do: Findings | None = None) -> Marginals:
    """Return each node's posterior. `[node][state]` is a probability, and a continuous node has `.mean` and `.std`."""
    question = Question.as_typed(network, evidence, do)
    return marginals_given(question.causal_network, question.given)


def marginals_given(network: Network, given: Findings) -> Marginals:
    """Do the same for a case that has already been accepted, in a network whose set nodes are already cut."""
    posterior = Posterior(network, Evidence.of(network, given))
    with watched("Computing the probabilities"):
        tables = posterior.marginals()
        continuous = moments(posterior) if len(tables) < len(network.nodes) else {}
    found: dict[str, Marginal] = {
        name: dict(zip(network.discrete(name).states, table.tolist(), strict=True)) for name, table in tables.items()
    }
    found.update(continuous)
    waiting = set[str]().union(*hanging(network, posterior.evidence).values())
    result = Marginals((name, found[name]) for name in network.nodes if name not in waiting)
    result.posterior = posterior
    return result
