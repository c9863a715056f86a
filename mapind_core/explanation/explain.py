"""The entry point: from a question to its answer."""

from dataclasses import replace

from mapind_core.base.errors import MapindError
from mapind_core.base.work import watched
from mapind_core.explanation.continuous import ContinuousExplanation
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.inference.posterior import Posterior
from mapind_core.network.choices import require_choices
from mapind_core.network.findings import Evidence, Findings
from mapind_core.network.model import Network
from mapind_core.network.stakes import Weights
from mapind_core.question import Names, Question

Explanation = DiscreteExplanation | ContinuousExplanation


def explain(
    network: Network, evidence: Findings | None = None, hypothesis: Names = (), stakes: Weights | None = None
) -> Explanation:
    """Find the most probable assignment of the hypothesis nodes, given the evidence.

    `stakes` weigh the states of discrete hypothesis nodes, by how bad it is to miss each. The answer is then the
    assignment with the lowest expected loss.
    """
    question = Question(network, Evidence.of(network, evidence).findings, network.known(hypothesis))
    return answer(question.with_stakes(stakes))


def answer(question: Question) -> Explanation:
    """Answer a question. This is the one place that chooses the kind of answer."""
    check_answerable(question)
    evidence = Evidence.of(question.network, question.evidence)
    require_choices(question.network, evidence, question.hypothesis)
    kind = DiscreteExplanation if question.discrete else ContinuousExplanation
    with watched("Explaining"):
        return kind.of(replace(question, evidence=evidence.findings), Posterior(question.network, evidence))


def check_answerable(question: Question) -> None:
    """Refuse a hypothesis that has no answer, whatever the findings say."""
    network, nodes = question.network, question.hypothesis
    if not nodes:
        raise MapindError("There is nothing to explain yet. Name at least one hypothesis node.")
    if both := [name for name in nodes if name in question.evidence]:
        raise MapindError(
            network.mention(*both), " cannot be both evidence and hypothesis. Take it out of one of them."
        )
    if chosen := [name for name in nodes if name in network.choices]:
        raise MapindError(network.mention(*chosen), " is a choice: you set it, so there is nothing to explain.")
    discrete = [name for name in nodes if name in network.sizes]
    if 0 < len(discrete) < len(nodes):
        raise MapindError(
            "The hypothesis mixes discrete nodes (",
            network.mention(*discrete),
            ") with continuous ones (",
            network.mention(*(name for name in nodes if name not in discrete)),
            "). A probability and a density have no common "
            "maximum that survives a change of units, so ask about one kind at a time.",
        )


def checked_explanation(explanation: object) -> Explanation:
    """Check an argument of a public call."""
    if not isinstance(explanation, Explanation):
        raise MapindError("This needs an explanation. Make one with explain(network, evidence, hypothesis).")
    return explanation
