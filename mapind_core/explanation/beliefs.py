"""What the cards of the graph show: each node's own distribution, under all that is seen, set and best to choose."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from mapind_core.base.errors import ImpossibleEvidence, MapindError, TooLarge
from mapind_core.base.limits import check_table_size
from mapind_core.explanation.decision import Decision
from mapind_core.explanation.explain import Explanation
from mapind_core.inference.marginals import Marginal, marginals_given
from mapind_core.inference.policies import Policy
from mapind_core.inference.ranking import Assignment
from mapind_core.network.edits.structure import with_nodes
from mapind_core.network.findings import Findings
from mapind_core.network.graph import ancestral
from mapind_core.network.model import Network
from mapind_core.network.nodes import DiscreteNode
from mapind_core.question import Question

MARGINAL_BYTES = 1_000  # of Python objects, roughly


@dataclass(frozen=True)
class Beliefs:
    marginals: Mapping[str, Marginal]  # It lacks the nodes that hang on a choice which nothing settles.
    best: tuple[Assignment, ...] = ()  # the options of highest value, of which the marginals take the first
    if_seen: Mapping[str, Marginal] = field(default_factory=dict)  # had each node that is set merely been seen so
    can_be_seen: bool = True

    @property
    def nbytes(self) -> int:
        return MARGINAL_BYTES * (len(self.marginals) + len(self.if_seen))


def beliefs_for(question: Question, answer: Explanation | None = None, drawn: Iterable[str] | None = None) -> Beliefs:
    """Find the marginals of the nodes that are `drawn`, or of all. If the answer is a decision, it is followed."""
    network = question.causal_network
    nodes = network.nodes if drawn is None else [name for name in drawn if name in network]
    followed, best = None, tuple[Assignment, ...]()
    if isinstance(answer, Decision):
        best = (answer.assignment, *answer.ties)
        with suppress(TooLarge):  # The nodes that no choice affects can still have their bars.
            followed = _marginals(_following(answer), {**question.given, **answer.assignment}, nodes)
    found = Beliefs(followed or _marginals(network, question.given, nodes), best)
    if not question.interventions:
        return found
    try:
        return replace(found, if_seen=_marginals(question.seen_instead.causal_network, question.given, nodes))
    except MapindError as refusal:
        return replace(found, can_be_seen=not isinstance(refusal, ImpossibleEvidence))


def _marginals(network: Network, evidence: Findings, nodes: Iterable[str]) -> dict[str, Marginal]:
    wanted = {*nodes, *evidence}
    needed = network if len(wanted) == len(network.nodes) else ancestral(network, wanted)
    return dict(marginals_given(needed, evidence))


def _following(decision: Decision) -> Network:
    """Return the network in which each later choice is a node that obeys its policy."""
    network = ancestral(decision.network, decision.network.nodes)  # It has no arcs into choices.
    return with_nodes(network, [_obeying(network, name, policy) for name, policy in decision.policies.items()])


def _obeying(network: Network, choice: str, policy: Policy) -> DiscreteNode:
    """Return the choice as a deterministic node. A case that has no rule cannot arise, so any row will do for it."""
    states = network.discrete(choice).states
    shape = [network.sizes[name] for name in policy.looks_at]
    check_table_size(choice, [*shape, len(states)])
    taken = np.zeros(shape, int)
    for rule in policy.rules:
        case = tuple(network.discrete(name).states.index(rule.case[name]) for name in policy.looks_at)
        taken[case] = states.index(rule.option)
    return DiscreteNode(choice, states, policy.looks_at, np.eye(len(states))[taken])
