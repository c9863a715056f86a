"""The one rule that says whether an outcome overturns the answer (the paper's §2.3 and §3.2).

Three tables over the outcomes r hold everything: P(r, e), the score of the answer, and the highest score of any answer.
For the MAP those scores are P(h*, r, e) and max_h P(h, r, e). An outcome keeps the answer when the second table ties
with the third, as it does where the outcome cannot happen. Strength and gain are sums over the result.
"""

from typing import NamedTuple

import numpy as np

from mapind_core.inference.factors import Indices
from mapind_core.inference.objectives import Objective
from mapind_core.network.nodes import Array


class Tables(NamedTuple):
    """The three tables in plain probabilities, for a hypothesis whose assignments can be listed."""

    total: Array
    star: Array
    top: Array

    @classmethod
    def of(cls, objective: Objective, assignments: Indices, joint: Array) -> "Tables":
        """Make the tables from P(h, r, e) as (assignment, ...), in which the answer comes first."""
        scores = objective.scores(assignments, joint)
        return cls(np.add.reduce(joint), scores[0], np.maximum.reduce(scores))

    def joined(self, rivals: "Tables") -> "Tables":
        """Take in the tables of further assignments, of which none is the answer."""
        return Tables(self.total + rivals.total, self.star, np.maximum(self.top, rivals.top))

    def shares(self, objective: Objective) -> tuple[Array, Array]:
        """Return each outcome's share of the strength and of the gain."""
        lost = objective.overturns(self.star, self.top)
        return self.total * ~lost, (self.top - self.star) * lost
