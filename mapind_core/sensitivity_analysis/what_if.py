"""The same question, asked again with some findings or numbers changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from mapind_core.base.criterion import Criterion
from mapind_core.inference.certainty import settled
from mapind_core.inference.chances import probabilities_of
from mapind_core.inference.factors import Factor
from mapind_core.inference.posterior import Posterior
from mapind_core.network.findings import Evidence, Finding
from mapind_core.network.nodes import Array
from mapind_core.stability.outcomes import tabulate
from mapind_core.stability.shift.mixture import Belief
from mapind_core.stability.solution import Solution

Changes = Mapping[str, Finding | None]  # None withdraws a finding


@dataclass(frozen=True)
class WhatIf:
    changes: Changes
    assignment: Mapping[str, str | float]  # the answer then; h* if that still ties for the top
    measure: float  # discrete: the probability of h* then. Continuous: how far the answer has moved
    overturns: bool  # h* is no longer the best, or has moved by more than ε


AskAgain = Callable[[Changes], WhatIf]  # It raises `ImpossibleEvidence` if the changed findings cannot all be true.


def changed(posterior: Posterior, changes: Changes) -> Posterior:
    """Return the posterior under the changed findings."""
    findings = {**posterior.evidence.findings, **changes}
    kept = {name: finding for name, finding in findings.items() if finding is not None}
    return Posterior(posterior.network, Evidence.of(posterior.network, kept))


def solved_again(solution: Solution, posterior: Posterior) -> WhatIf:
    """Find what becomes of a discrete answer under another posterior."""
    objective = solution.objective
    overturns = bool(tabulate(replace(solution, posterior=posterior, possible=None), ()).overturn[0])
    best = objective.rank(posterior).best if overturns else solution.best
    (probability,) = probabilities_of(posterior, [objective.named(solution.best)])
    return WhatIf({}, objective.named(best), probability, overturns)


def given_joint(solution: Solution, changes: Changes, logs: Array) -> WhatIf:
    """Do the same where log P(h, e) under the changed findings is known already, for each assignment in C order."""
    objective, shape = solution.objective, [solution.network.sizes[name] for name in solution.hypothesis]
    joint = [Factor(solution.hypothesis, logs.reshape(shape))]
    judged = solution.judge(joint)
    overturns, star = bool(judged.overturn[0]), solution.figures(judged)[0]
    best = objective.best_answers(joint)[0] if overturns else solution.best
    probability = settled(star, star > 0 and np.isfinite(logs).sum() == 1)
    return WhatIf(changes, objective.named(best), float(probability), overturns)


def moved(now: Belief, criterion: Criterion, posterior: Posterior) -> WhatIf:
    """Find how far a continuous answer moves under another posterior."""
    then, criterion = Belief.of(posterior, now.hypothesis), criterion.of_modes().in_own_units(now.std)
    # A node that the findings fix can still move when they change, so its spread then is its unit.
    spreads = np.where(now.std > 0, now.std, then.std)
    distances = criterion.size((then.modes - now.modes[0]) * criterion.scales(np.where(spreads > 0, spreads, 1.0)))
    nearest = int(distances.argmin())  # Of peaks that tie the nearest counts, since a tie keeps h*.
    assignment = dict(zip(now.hypothesis, then.modes[nearest].tolist(), strict=True))
    return WhatIf({}, assignment, float(distances[nearest]), bool(distances[nearest] > criterion.epsilon))
