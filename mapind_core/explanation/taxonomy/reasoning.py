"""Reasoning explanations: how did the findings lead here?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from mapind_core.base.errors import ImpossibleEvidence
from mapind_core.base.work import Pause
from mapind_core.explanation.continuous import ContinuousExplanation
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.explanation.explain import Explanation
from mapind_core.explanation.taxonomy.paths import Paths, open_paths
from mapind_core.inference.chances import probabilities_of
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.ranking import Assignment
from mapind_core.network.choices import require_choices
from mapind_core.network.digraph import Digraph
from mapind_core.network.findings import Finding
from mapind_core.network.graph import with_ancestors
from mapind_core.sensitivity_analysis.what_if import WhatIf, changed
from mapind_core.stability.spread import central_range

MOST_STATES = 8  # of a rival cause, the likeliest
ONE_SPREAD = 0.6827  # of a normal density, the share within one standard deviation


@dataclass(frozen=True)
class Rival:
    """Another cause of an effect that the hypothesis helps to explain."""

    cause: str
    effect: str
    findings: tuple[str, ...]  # those at or below the effect, which set the causes competing


def prior(explanation: Explanation) -> Posterior:
    return without(explanation, *explanation.observations)


def without(explanation: Explanation, *nodes: str) -> Posterior:
    """Return the posterior once these findings are withdrawn."""
    posterior = changed(explanation.posterior, dict.fromkeys(nodes))
    require_choices(explanation.network, posterior.evidence, explanation.hypothesis)
    return posterior


def prior_explanation(explanation: ContinuousExplanation) -> ContinuousExplanation:
    """Answer the same question before anything was observed."""
    return explanation.of(explanation.question.retract(explanation.observations), prior(explanation))


def before_and_after(explanation: DiscreteExplanation) -> list[tuple[Assignment, float, float]]:
    """Return the leading assignments and the prior's favourite, each with its prior and posterior probability."""
    leading = [explanation.assignment, *explanation.ties, *(states for states, _ in explanation.runners_up)][:6]
    favourite = explanation.what_if(dict.fromkeys(explanation.observations)).assignment
    if favourite not in leading:
        leading.append({name: str(state) for name, state in favourite.items()})
    before, after = (probabilities_of(known, leading) for known in (prior(explanation), explanation.posterior))
    return list(zip(leading, before, after, strict=True))


def withdrawing(explanation: Explanation) -> Iterator[tuple[WhatIf, ...]]:
    """Yield the answer without each finding in turn."""
    steps = explanation.doubting_findings(other_values=False)
    return (step.withdrawn for step in steps if not isinstance(step, Pause))


def paths_from(explanation: Explanation, finding: str) -> Paths:
    """Return the open paths from one finding to the hypothesis, given the other findings."""
    evidence = explanation.posterior.evidence
    hard, soft = evidence.hard - {finding}, evidence.likelihoods.keys() - {finding}
    return open_paths(explanation.network, finding, explanation.hypothesis, hard, soft)


def rivals(explanation: Explanation) -> list[Rival]:
    """Find the other parents of each effect of the hypothesis that the findings bear out, the nearest first.

    A node that is chosen or set is no rival, since nothing is left to believe about it.
    """
    network, evidence = explanation.network, explanation.posterior.evidence
    seen, hard = with_ancestors(network, evidence.findings), evidence.hard
    passing = [(parent, child) for parent, child in network.arcs if child in seen and parent not in hard]
    effects = list(Digraph(network.nodes, passing).distances(explanation.hypothesis))
    own, found = {*effects, *network.choices, *explanation.question.interventions}, dict[str, Rival]()
    for effect in effects[len(explanation.hypothesis) :]:
        if causes := [name for name in network[effect].parents if name not in own and name not in found]:
            below = {effect, *network.digraph.descendants(effect)}
            findings = tuple(name for name in evidence.findings if name in below)
            found |= {cause: Rival(cause, effect, findings) for cause in causes}
    return list(found.values())


def competing(explanation: Explanation, rival: Rival) -> Iterator[tuple[tuple[WhatIf, WhatIf], ...]]:
    """Yield, for each value of the rival cause, the answer with its effect seen and with that withdrawn."""
    posterior, network = without(explanation, rival.cause), explanation.network
    values: list[Finding]
    if network.is_discrete(rival.cause):
        likeliest = np.argsort(-posterior.log_table([rival.cause]), kind="stable")[:MOST_STATES]
        values = [network.discrete(rival.cause).states[i] for i in sorted(likeliest)]
    else:
        values = list(dict.fromkeys(central_range(posterior, rival.cause, ONE_SPREAD)))
    found: tuple[tuple[WhatIf, WhatIf], ...] = ()
    for value in values:
        with suppress(ImpossibleEvidence):
            seen = explanation.what_if({rival.cause: value})
            found += ((seen, explanation.what_if({rival.cause: value, **dict.fromkeys(rival.findings)})),)
        yield found
