"""The MAP explanation of discrete hypothesis nodes, and the questions that can be asked of it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mapind_core.base.arguments import between
from mapind_core.base.errors import MapindError
from mapind_core.base.limits import STANDARD_ERROR
from mapind_core.base.numerals import rounded
from mapind_core.base.work import Work, watched
from mapind_core.explanation.base import posterior_of
from mapind_core.explanation.solved import SolvedExplanation
from mapind_core.inference.certainty import NEARLY_ONE, settled
from mapind_core.inference.objectives import MostProbable, most_probable
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.ranking import TIE, Assignment
from mapind_core.network.findings import Evidence
from mapind_core.planning.singles import SingleTest, single_tests
from mapind_core.question import Names, Question
from mapind_core.sensitivity_analysis.findings import FindingDoubts, retracting
from mapind_core.sensitivity_analysis.what_if import Changes, WhatIf, solved_again
from mapind_core.stability.outcomes import decisive
from mapind_core.stability.result import Stability
from mapind_core.stability.same_decision import decisions
from mapind_core.stability.solution import Solution

FEW = 8  # hypothesis nodes; for more, one pass over the whole network is quicker than a query each


@dataclass(frozen=True, eq=False, repr=False)
class DiscreteExplanation(SolvedExplanation[MostProbable]):
    LACKS = dict.fromkeys(
        ("shift", "shift_scan"), "Only a continuous hypothesis shifts. For a discrete one, use stability() or scan()."
    )

    @classmethod
    def of(cls, question: Question, posterior: Posterior | None = None) -> "DiscreteExplanation":
        posterior = posterior or posterior_of(question)
        objective = most_probable(posterior.network, question.hypothesis, question.stakes)
        return cls(question, posterior, objective, objective.rank(posterior))

    @property
    def figure(self) -> float:
        return self.probability

    @property
    def probability(self) -> float:
        """It is 1 only if no other explanation is possible."""
        return float(settled(self.ranking.figure, self.ranking.unrivalled))

    @property
    def runners_up(self) -> list[tuple[Assignment, float]]:
        """The next five that are possible and not tied, with their probabilities."""
        return [(self.objective.named(states), probability) for states, probability in self.ranking.runners_up]

    @property
    def ranked(self) -> list[tuple[Assignment, float]]:
        """The answer, its ties and its runners-up, with their probabilities. With stakes, those of ties can differ."""
        weights = self.objective.weights([self.ranking.best, *self.ranking.ties])
        tied = (self.probability * weights[0] / weights).tolist()
        return [*zip([self.assignment, *self.ties], tied, strict=True), *self.runners_up]

    @cached_property
    def marginals(self) -> dict[str, tuple[float, ...]]:
        """For each hypothesis node, the probability of each of its states. Only a certainty is 1."""
        ranked, possible, found = self.ranked, self.ranking.possible, {}
        # Ties are given the answer's probability, which is theirs only to within the tolerance.
        listed = len(self.hypothesis) == 1 and not self.ties and possible is not None and len(possible) == len(ranked)
        tables = self.posterior.marginals() if len(self.hypothesis) > FEW else {}
        for name in self.hypothesis:
            if listed:  # The ranking already has every state that is possible, which saves an elimination.
                chances = {states[name]: probability for states, probability in ranked}
                found[name] = tuple(chances.get(state, 0.0) for state in self.network.discrete(name).states)
            elif tables and tables[name].max() < NEARLY_ONE:  # Only logarithms can tell a certainty from a near one.
                found[name] = tuple(tables[name].tolist())
            else:
                logs = self.posterior.log_table([name])
                found[name] = tuple(settled(np.exp(logs), (logs == 0) & (np.isfinite(logs).sum() == 1)).tolist())
        return found

    @property
    def likeliest_states(self) -> Assignment:
        """Each hypothesis node's own likeliest state. Of states that tie, it is the one in the answer."""
        found = {}
        for name, star in zip(self.hypothesis, self.ranking.best, strict=True):
            chances = np.array(self.marginals[name])
            tied = chances >= (1 - TIE) * chances.max()
            found[name] = self.network.discrete(name).states[star if tied[star] else int(tied.argmax())]
        return found

    @cached_property
    def plain(self) -> "DiscreteExplanation":
        """The same question without stakes, whose answer is the MAP."""
        if not self.stakes:
            return self
        return self.of(self.question.with_stakes(None), self.posterior)

    def details(self) -> dict[str, object]:
        runners_up = [{"assignment": states, "probability": p} for states, p in self.runners_up]
        details: dict[str, object] = {"probability": self.probability, "runners_up": runners_up}
        if self.stakes:
            most_probable = {"assignment": self.plain.assignment, "probability": self.plain.probability}
            details |= {"loss": self.loss, "most_probable": most_probable}
        return details

    @property
    def margin(self) -> float:
        """By how much the answer is more probable than the next. With stakes, the next may be the more probable."""
        return self.probability - (self.ranked[1][1] if len(self.ranked) > 1 else 0.0)

    def single_tests(self, candidates: Names | None = None) -> Work[tuple[SingleTest, ...]]:
        """Find what each candidate would do alone."""
        return single_tests(self.solution, self.figure, self.candidates(candidates))

    def doubting_findings(self, other_values: bool = True) -> Work[FindingDoubts]:
        return retracting(self.posterior, self.what_if, self.observations, self.solution, other_values)

    def what_if(self, changes: Changes) -> WhatIf:
        return replace(solved_again(self.solution, self.changed(changes)), changes=changes)

    def same_decision(self, nodes: Names, assignment: Mapping[str, str] | None = None, threshold: float = 0.8) -> float:
        """Return the chance that `assignment` (h* by default) is at least that probable once `nodes` are seen."""
        thresholds = np.array([between("threshold", threshold, 0, 1)])
        solution = self.solution_for(self.assignment if assignment is None else assignment)
        with watched("Measuring the set"):
            return float(decisions(solution, self.candidates(nodes), thresholds, STANDARD_ERROR).acting[0])

    def solution_for(self, assignment: Mapping[str, str]) -> Solution:
        """Return a solution whose answer is any assignment of some of the hypothesis nodes."""
        chosen = Evidence.of(self.network, assignment)
        if not chosen.states or chosen.likelihoods or not chosen.findings.keys() <= set(self.hypothesis):
            nodes = self.network.mention(*self.hypothesis)
            raise MapindError("The assignment must give one state for some of the nodes ", nodes, ".")
        return Solution(self.posterior, MostProbable(self.network, tuple(chosen.states)), tuple(chosen.states.values()))

    def right_after(self, row: Stability) -> float:
        """Return the chance that the answer given after observing a set is right. There must be no stakes."""
        return float(settled(self.probability + row.gain, self.settles(row)))

    def settles(self, row: Stability) -> bool:
        """Return whether observing a set leaves no doubt at all."""
        if not row.exact or row.gain < NEARLY_ONE * self.loss - 1e-12:
            return False
        return bool(decisive(self.solution, self.solution.requisite(row.nodes)).all())

    def __repr__(self) -> str:
        return f"<Explanation {self.assignment}, probability {self.probability:.4g}>"

    def _repr_html_(self) -> str:
        import pandas as pd

        rows = [[*assignment.values(), probability] for assignment, probability in self.ranked]
        places = ["explanation"] + ["tie"] * len(self.ties) + ["runner-up"] * len(self.runners_up)
        frame = pd.DataFrame(rows, places, [*self.hypothesis, "probability"])
        return str(frame.to_html(max_rows=30, float_format=rounded))
