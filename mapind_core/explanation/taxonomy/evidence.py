"""Evidence explanations: what best accounts for the findings?

There are three answers, and they can disagree. The MAP sums out every node but the hypothesis. The most probable
explanation (MPE) is the likeliest assignment of all the unobserved nodes at once. The third takes each hypothesis
node's own likeliest state. Where a tie allows it, each is read so as to agree with the MAP.
"""

import math
from dataclasses import dataclass

from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.inference.chances import is_certain, probabilities_of
from mapind_core.inference.elimination import log_total
from mapind_core.inference.factors import select
from mapind_core.inference.ranking import LOG_TIE, Assignment, best_of_each


@dataclass(frozen=True)
class Reading:
    assignment: Assignment  # of the hypothesis
    probability: float  # of that assignment, given the evidence
    differing: tuple[str, ...]  # the nodes at which it departs from the MAP


@dataclass(frozen=True)
class MostProbable:
    reading: Reading
    world: Assignment  # of every discrete node without a hard finding; continuous nodes are integrated out
    log_probability: float  # of the world, given the evidence
    certain: bool


def most_probable(explanation: DiscreteExplanation) -> MostProbable:
    """Find the most probable explanation of all the unobserved nodes at once (MPE)."""
    network, posterior = explanation.network, explanation.posterior
    free = [name for name in network.sizes if name not in posterior.evidence.states]
    factors = posterior.factors(free)

    def best(fixed: dict[str, int]) -> tuple[dict[str, int], float]:
        rest = [name for name in free if name not in fixed]
        states = best_of_each(select(factors, fixed), network.sizes, rest)[0].tolist() if rest else []
        world = fixed | dict(zip(rest, states, strict=True))
        return world, log_total(select(factors, world), network.sizes).item()

    world, top = best({})
    star = dict(zip(explanation.hypothesis, explanation.ranking.best, strict=True))
    if not star.items() <= world.items() and (agreeing := best(star))[1] >= top + LOG_TIE:
        world, top = agreeing
    named = {name: network.discrete(name).states[world[name]] for name in free}
    reading = _reading(explanation, {name: named[name] for name in explanation.hypothesis})
    log_probability = min(0.0, top - log_total(posterior.factors(()), network.sizes).item())
    return MostProbable(reading, named, log_probability, is_certain(posterior, free, math.exp(log_probability)))


def node_by_node(explanation: DiscreteExplanation) -> Reading:
    """Return each hypothesis node's likeliest state. Together they can be unlikely, or even impossible."""
    return _reading(explanation, explanation.likeliest_states)


def _reading(explanation: DiscreteExplanation, assignment: Assignment) -> Reading:
    star = explanation.assignment
    differing = tuple(name for name, state in assignment.items() if state != star[name])
    probability = probabilities_of(explanation.posterior, [assignment])[0] if differing else explanation.probability
    return Reading(assignment, probability, differing)
