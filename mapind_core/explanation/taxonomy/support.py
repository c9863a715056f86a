"""Support methods (§3.6): how good is that explanation?

MAP-independence is the `stability` package, sensitivity and similar cases are in `sensitivity_analysis`, and the
explanation in plain sentences is in `present`. Here is the last: the graph cut down to what matters.
"""

from collections.abc import Iterable

from mapind_core.explanation.explain import Explanation
from mapind_core.network.graph import d_connected, with_ancestors


def what_matters(explanation: Explanation, also: Iterable[str] = ()) -> tuple[str, ...]:
    """Return the nodes that the answer is computed from, or would be once any of `also` were observed.

    The rest are d-separated from the hypothesis, or have nothing observed below them and so sum out.
    """
    network, evidence, also = explanation.network, explanation.posterior.evidence, explanation.candidates(also)
    reached = d_connected(network, explanation.hypothesis, evidence.hard, {*evidence.likelihoods, *also})
    kept = reached & with_ancestors(network, [*explanation.hypothesis, *evidence.findings, *also])
    return tuple(name for name in network.nodes if name in kept)
