"""The entry point: from a question to its answer."""

from dataclasses import replace

from mapind_core.base.errors import MapindError
from mapind_core.base.work import watched
from mapind_core.explanation.continuous import ContinuousExplanation
from mapind_core.explanation.decision import Decision
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.network.findings import Findings
from mapind_core.network.goals import Goal
from mapind_core.network.model import Network
from mapind_core.network.stakes import Weights
from mapind_core.question import Names, Question

Explanation = DiscreteExplanation | ContinuousExplanation | Decision


def explain(
    network: Network,
    evidence: Findings | None = None,
    hypothesis: Names = (),
    stakes: Weights | None = None,
    do: Findings | None = None,
) -> DiscreteExplanation | ContinuousExplanation:
    """Find the most probable assignment of the hypothesis nodes, given the evidence.

    `stakes` weigh the states of discrete hypothesis nodes, by how bad it is to miss each. The answer is then the
    assignment with the lowest expected loss. `do` sets nodes by intervention, which takes the arcs as causal.
    """
    question = replace(Question.as_typed(network, evidence, do), hypothesis=network.known(hypothesis))
    return explained(question.with_stakes(stakes))


def decide(
    network: Network,
    evidence: Findings | None = None,
    choices: Names = (),
    goal: Goal | None = None,
    do: Findings | None = None,
) -> Decision:
    """Find the option of highest expected value, given the evidence.

    By default the options are those of the diagram's next choices, and the values come from its utilities. Any discrete
    nodes can be named as `choices`, and a `goal` gives a worth to some states in the utilities' place. Both `choices`
    and `do` cut a node from its parents, which takes the arcs as causal.
    """
    given = Question.as_typed(network, evidence, do)
    question = replace(given, deciding=True, choices=given.with_choices(choices).choices)
    question = question.with_goal(goal)
    if goal and not question.goal:
        raise MapindError("Every worth in the goal is 0, so it cannot rank the options. Give some state another worth.")
    return decided(question)


def answer(question: Question) -> Explanation:
    """Answer a question of any kind."""
    return decided(question) if question.deciding else explained(question)


def explained(question: Question) -> DiscreteExplanation | ContinuousExplanation:
    """Find what explains the findings."""
    check_answerable(question)
    kind = DiscreteExplanation if question.discrete else ContinuousExplanation
    with watched("Explaining"):
        return kind.of(question)


def decided(question: Question) -> Decision:
    """Find what to do."""
    with watched("Deciding"):
        return Decision.of(question)


def check_answerable(question: Question) -> None:
    """Refuse a hypothesis that has no answer, whatever the findings say."""
    network, nodes = question.network, question.hypothesis
    if not nodes:
        raise MapindError("There is nothing to explain yet. Name at least one hypothesis node.")
    if both := [name for name in nodes if name in question.given]:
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
        raise MapindError("This needs an explanation or a decision. Make one with explain() or decide().")
    return explanation
