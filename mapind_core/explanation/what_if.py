"""The same question, asked again with some findings or numbers changed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from mapind_core.explanation.continuous import ContinuousExplanation
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.explanation.explain import Explanation
from mapind_core.inference.certainty import settled
from mapind_core.inference.chances import probabilities_of
from mapind_core.inference.factors import Factor
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.ranking import rank
from mapind_core.network.choices import require_choices
from mapind_core.network.findings import Evidence, Finding
from mapind_core.network.nodes import Array
from mapind_core.stability.outcomes import Outcomes, new_answers, tabulate
from mapind_core.stability.question import Question
from mapind_core.stability.shift.result import JENSEN_SHANNON, Criterion

Changes = Mapping[str, Finding | None]  # None withdraws a finding


@dataclass(frozen=True)
class WhatIf:
    changes: Changes
    assignment: Mapping[str, str | float]  # the explanation then; h* if that still ties for the top
    measure: float  # discrete: the probability of h* then. Continuous: how far the explanation has moved
    overturns: bool  # h* is no longer the best, or has moved by more than ε


def what_if(explanation: Explanation, changes: Changes, criterion: Criterion | None = None) -> WhatIf:
    """Raises `ImpossibleEvidence` if the changed findings cannot all be true."""
    posterior = changed(explanation, changes)
    require_choices(explanation.network, posterior.evidence, explanation.hypothesis)
    return replace(asked_of(explanation, posterior, criterion), changes=changes)


def changed(explanation: Explanation, changes: Changes) -> Posterior:
    findings = {name: found for name, found in {**explanation.evidence, **changes}.items() if found is not None}
    return Posterior(explanation.network, Evidence.of(explanation.network, findings))


def asked_of(explanation: Explanation, posterior: Posterior, criterion: Criterion | None = None) -> WhatIf:
    """What becomes of the answer under other findings or other numbers."""
    hypothesis = explanation.hypothesis
    if isinstance(explanation, ContinuousExplanation):
        then, criterion = ContinuousExplanation(posterior, hypothesis), explanation.readable(of_modes(criterion))
        moves = (then.belief.modes - explanation.belief.modes[0]) * _scales(explanation, then, criterion)
        nearest = int(criterion.size(moves).argmin())  # Of peaks that tie the nearest counts, since a tie keeps h*.
        distance = float(criterion.size(moves[nearest]))
        return WhatIf({}, [then.assignment, *then.ties][nearest], distance, distance > criterion.epsilon)
    judged = tabulate(Question(posterior, hypothesis, explanation.ranking.best, None, explanation.stakes), ())
    overturns = bool(judged.overturn[0])
    best = rank(posterior, hypothesis, explanation.stakes).best if overturns else explanation.ranking.best
    (probability,) = probabilities_of(posterior, [explanation.assignment])
    return WhatIf({}, explanation.question.named(best), probability, overturns)


def given_joint(explanation: DiscreteExplanation, changes: Changes, logs: Array) -> WhatIf:
    """`what_if`, where log P(h, e) under the changed findings is known already, for each assignment in C order."""
    question, shape = explanation.question, [explanation.network.sizes[name] for name in explanation.hypothesis]
    joint = [Factor(question.hypothesis, logs.reshape(shape))]
    judged = Outcomes.of(question, joint)
    overturns = bool(judged.overturn[0])
    best = new_answers(question, joint)[0] if overturns else question.best
    star = joint[0].logs[question.best]
    probability = settled(np.exp(star - judged.total[0]), star > -np.inf and np.isfinite(logs).sum() == 1)
    return WhatIf(changes, question.named(best), float(probability), overturns)


def of_modes(criterion: Criterion | None) -> Criterion | None:
    """Two explanations are two points, so the default criterion stands in for one that compares densities."""
    return None if criterion is None or criterion.distance == JENSEN_SHANNON else criterion


def _scales(now: ContinuousExplanation, then: ContinuousExplanation, criterion: Criterion) -> np.ndarray:
    """A node that the findings fix can still move when they change, so its spread then is its unit."""
    spreads = np.where(now.belief.std > 0, now.belief.std, then.belief.std)
    return criterion.scales(np.where(spreads > 0, spreads, 1.0))
