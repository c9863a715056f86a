"""Decision explanations: do we know enough to act?

The same-decision probability (Choi, Xue and Darwiche, 2012) differs from strength in two ways (§3.2): the user
chooses h, and h must reach a threshold rather than stay the best. What to observe next is in the survey's verdict.
Where there are choices and utilities, the explanation of a decision is its best option and what would change that.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from mapind_core.base.limits import CURVE_ERROR
from mapind_core.explanation import analyses
from mapind_core.explanation.decision import Decision
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.explanation.explain import Explanation, checked_explanation, decided
from mapind_core.explanation.taxonomy.model import markov_blanket
from mapind_core.inference.chances import probabilities_of
from mapind_core.inference.ranking import Assignment
from mapind_core.network.nodes import Array
from mapind_core.question import Names
from mapind_core.stability.row import Subset
from mapind_core.stability.same_decision import SLACK, Decisions, decisions
from mapind_core.stability.survey import Survey

THRESHOLDS = np.arange(101) / 100


@dataclass(frozen=True, eq=False)
class DecisionCurve:
    """Each array has an entry for each of THRESHOLDS."""

    now: float  # P(h | e)
    after: Decisions

    def acts_today(self, at: int) -> bool:
        return bool(self.now >= SLACK * THRESHOLDS[at])

    @property
    def same(self) -> Array:
        """The same-decision probability: that we would act where we do today, and not act where we do not."""
        return np.where(self.now >= SLACK * THRESHOLDS, self.after.acting, self.after.waiting)


@dataclass(frozen=True, eq=False)
class BestOption:
    decision: Decision  # which has the options, their values and the rules for later choices
    survey: Survey  # which has the verdict, the sets that overturn the best option, and their prices


def best_option(explanation: Explanation, candidates: Names | None = None) -> BestOption:
    """Find which option is best in this case, and which observations would change that. A hypothesis is ignored."""
    question = checked_explanation(explanation).question
    decision = explanation if isinstance(explanation, Decision) else decided(question.with_deciding(True))
    return BestOption(decision, analyses.survey(decision, candidates))


def choices(explanation: DiscreteExplanation) -> list[Assignment]:
    """Return what a decision might be about: the answer, its rivals, and each state of each hypothesis node."""
    whole = [explanation.assignment, *explanation.ties[:5], *(states for states, _ in explanation.runners_up)]
    single = [{name: state} for name in explanation.hypothesis for state in explanation.network.discrete(name).states]
    return whole + [part for part in single if part not in whole]


def decision_curve(explanation: DiscreteExplanation, nodes: Names, assignment: Mapping[str, str]) -> DecisionCurve:
    """Compute the same-decision probability at every whole percentage at once."""
    after = decisions(explanation.solution_for(assignment), explanation.candidates(nodes), THRESHOLDS, CURVE_ERROR)
    return DecisionCurve(probabilities_of(explanation.posterior, [assignment])[0], after)


def suggested(survey: Survey) -> Subset:
    """Return what to try a decision against: the most useful set, or else the nearest candidate."""
    if best := survey.verdict.most_useful:
        return best.nodes
    near = markov_blanket(survey.gauge.posterior.network, survey.gauge.hypothesis).nodes
    return (survey.ordered(near) or survey.candidates)[:1]
