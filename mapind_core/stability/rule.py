"""The one rule that says whether an outcome overturns the answer (the paper's §2.3 and §3.2).

Three tables over the outcomes r hold everything: P(r, e), the score of the answer, and the highest score of any answer.
For the MAP those scores are P(h*, r, e) and max_h P(h, r, e). An outcome keeps the answer when the second table ties
with the third, as it does where the outcome cannot happen. Strength and gain are sums over the result.
"""

from typing import NamedTuple

import numpy as np

from mapind_core.inference.factors import Indices
from mapind_core.inference.objectives import Lead, Objective
from mapind_core.network.nodes import Array


class Tables(NamedTuple):
    """The three tables in plain probabilities, for a hypothesis whose assignments can be listed."""

    total: Array
    lead: Lead

    @classmethod
    def of(cls, objective: Objective, assignments: Indices, joint: Array, own: int | None = 0) -> "Tables":
        """Make the tables from P(h, r, e) as (assignment, ...). The answer comes first, or with None is not there."""
        return cls(np.add.reduce(joint), objective.lead(assignments, joint, own))

    def joined(self, rivals: "Tables") -> "Tables":
        """Take in the tables of further assignments, of which none is the answer."""
        ours, theirs = self.lead, rivals.lead
        size = top = np.maximum(ours.top, theirs.top)
        if ours.size is not ours.top:
            size = np.where(theirs.top > ours.top, np.maximum(ours.size, theirs.size), ours.size)
        return Tables(self.total + rivals.total, Lead(ours.star, top, size))

    def shares(self) -> tuple[Array, Array]:
        """Return each outcome's share of the strength, and of what is gained by changing the answer."""
        lost = self.lead.overturn
        return self.total * ~lost, (self.lead.top - self.lead.star) * lost
