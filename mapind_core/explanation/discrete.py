"""The MAP explanation of discrete hypothesis nodes, and the questions that can be asked of it."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from mapind_core.base.arguments import between, whole
from mapind_core.base.errors import MapindError
from mapind_core.base.limits import DOUBT_ERROR, DOUBT_SECONDS, HEURISTIC_SECONDS, ROUGH_ERROR, STANDARD_ERROR
from mapind_core.base.work import Work, finish, watched
from mapind_core.explanation.base import BaseExplanation, checked_error
from mapind_core.inference.certainty import NEARLY_ONE, settled
from mapind_core.inference.objectives import MostProbable, most_probable
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.ranking import TIE, Ranking
from mapind_core.network.findings import Evidence
from mapind_core.planning.planner import planning, worth_testing
from mapind_core.planning.result import Plan, PlanStep
from mapind_core.planning.singles import SingleTest, single_tests
from mapind_core.planning.terms import Costs, Terms
from mapind_core.question import Names, Question
from mapind_core.sensitivity_analysis.curve import Curve, curve
from mapind_core.sensitivity_analysis.doubts import Doubts
from mapind_core.sensitivity_analysis.findings import FindingDoubts, retracting
from mapind_core.sensitivity_analysis.rough import Doubt, checked_cases, doubting
from mapind_core.sensitivity_analysis.tipping import TippingPoint, TippingPoints, tipping
from mapind_core.sensitivity_analysis.what_if import WhatIf, solved_again
from mapind_core.stability.measure import DiscreteGauge
from mapind_core.stability.outcomes import decisive
from mapind_core.stability.result import Stability
from mapind_core.stability.row import by_weakness, by_worth
from mapind_core.stability.same_decision import decisions
from mapind_core.stability.scan import Scan, scan, scanning
from mapind_core.stability.sets.result import RelevantSets
from mapind_core.stability.sets.search import searching
from mapind_core.stability.sets.weakest import WeakestSet, seeking
from mapind_core.stability.solution import Solution, requisite
from mapind_core.stability.strength import stability

Assignment = dict[str, str]
Measure = Literal["strength", "gain"]

FEW = 8  # hypothesis nodes; for more, one pass over the whole network is quicker than a query each


@dataclass(frozen=True, eq=False, repr=False)
class DiscreteExplanation(BaseExplanation[Plan]):
    LACKS = dict.fromkeys(
        ("shift", "shift_scan"), "Only a continuous hypothesis shifts. For a discrete one, use stability() or scan()."
    )

    objective: MostProbable
    ranking: Ranking

    @classmethod
    def of(cls, question: Question, posterior: Posterior) -> "DiscreteExplanation":
        objective = most_probable(posterior.network, question.hypothesis, question.stakes)
        return cls(question, posterior, objective, objective.rank(posterior))

    @property
    def assignment(self) -> Assignment:
        """h*. Of several that tie, the first in state order."""
        return self.objective.named(self.ranking.best)

    @property
    def probability(self) -> float:
        """It is 1 only if no other explanation is possible."""
        return float(settled(self.ranking.probability, not self.ranking.ties and not self.ranking.runners_up))

    @property
    def ties(self) -> list[Assignment]:
        """The other assignments that are as probable, to a relative 1e-5; 100 at most."""
        return [self.objective.named(states) for states in self.ranking.ties]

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

    @cached_property
    def loss(self) -> float:
        """E[w(true h), where the answer is not the true h]. Without stakes it is the chance of being wrong."""
        return self.objective.loss(self.posterior, self.ranking)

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

    @cached_property
    def solution(self) -> Solution:
        return Solution(self.posterior, self.objective, self.ranking.best, self.ranking.possible)

    def gauge(self, candidates: Names | None = None) -> DiscreteGauge:
        return DiscreteGauge(self.solution, self.candidates(candidates), ROUGH_ERROR)

    def stability(self, nodes: Names, standard_error: float = STANDARD_ERROR) -> Stability:
        """Could observing `nodes` change the explanation? `standard_error` applies if the answer is an estimate."""
        with watched("Measuring the set"):
            return stability(self.solution, self.candidates(nodes), checked_error(standard_error))

    def scan(self, max_size: int = 2, candidates: Names | None = None) -> Scan:
        """The stability of every non-empty set of at most `max_size` candidates."""
        gauge = DiscreteGauge(self.solution, self.candidates(candidates), STANDARD_ERROR)
        return finish(scan(gauge, whole("max_size", max_size, 1)), label="Scanning")

    def scanning(self, candidates: Names | None = None) -> Iterator[Scan]:
        """Single nodes, then the pairs that fit, a short step at a time."""
        return scanning(self.gauge(candidates))

    def relevant_sets(
        self, candidates: Names | None = None, max_size: int = 3, seconds: float = math.inf
    ) -> RelevantSets:
        """The smallest sets that can overturn the explanation, and the largest that cannot."""
        return finish(self.searching(candidates, max_size), seconds, "Searching")

    def searching(self, candidates: Names | None = None, max_size: int = 3) -> Iterator[RelevantSets]:
        """`relevant_sets`, a short step at a time."""
        return searching(self.gauge(candidates), whole("max_size", max_size, 1))

    def weakest_set(
        self,
        candidates: Names | None = None,
        max_size: int = 3,
        by: Measure = "strength",
        seconds: float = HEURISTIC_SECONDS,
    ) -> WeakestSet:
        """The set with the lowest strength, or the highest gain, that a heuristic finds in about `seconds`."""
        untried = WeakestSet(best=None, measured=0, progress=0.0, exhaustive=False)
        return finish(self.seeking(candidates, max_size, by), seconds, "Seeking", untried)

    def seeking(
        self, candidates: Names | None = None, max_size: int = 3, by: Measure = "strength"
    ) -> Iterator[WeakestSet]:
        """`weakest_set`, a short step at a time."""
        if by not in ("strength", "gain"):
            raise MapindError(f"Sets are ranked by 'strength' or by 'gain', not by {by!r}.")
        order = by_weakness if by == "strength" else by_worth
        return seeking(self.gauge(candidates), whole("max_size", max_size, 1), order)

    def planning(
        self, candidates: Names | None = None, max_tests: int = 3, costs: Costs | None = None, wrong: float = 1
    ) -> Iterator[Plan]:
        terms = Terms.of(self.network, max_tests, costs, wrong)
        stop = PlanStep(None, {}, 1.0, self.assignment, self.probability, self.loss)
        return planning(self.solution, worth_testing(self.gauge(candidates)), terms, stop)

    def single_tests(self, candidates: Names | None = None) -> Work[tuple[SingleTest, ...]]:
        """Find what each candidate would do alone."""
        return single_tests(self.solution, self.probability, self.candidates(candidates))

    def tipping_points(self) -> TippingPoints:
        """For each row of each table, the nearest value of one entry at which the answer changes; the nearest first."""
        return finish(self.tipping(), label="Moving each number")

    def tipping(self) -> Work[TippingPoints]:
        """`tipping_points`, a short step at a time."""
        return tipping(self.solution, self.ranking)

    def curve(self, point: TippingPoint) -> Curve:
        """Follow the leading answers over the whole range of one number."""
        return curve(self.solution, [assignment for assignment, _ in self.ranked], point)

    def under_doubt(
        self,
        cases: float | None = None,
        candidates: Names | None = (),
        standard_error: float = DOUBT_ERROR,
        seconds: float = DOUBT_SECONDS,
    ) -> Doubt:
        """How often the answer holds if each row of each table rests on only so many `cases`.

        By default a learned row is worth its own count, and any other 50. With `candidates`, or None for all, the
        result also says how often each of them could overturn the answer alone. If `seconds` pass before
        `standard_error` is reached, the result's own `standard_error` and `interval` are wider.
        """
        return finish(self.doubting(cases, candidates, standard_error), seconds, "Drawing other numbers")

    def doubting(
        self, cases: float | None = None, candidates: Names | None = (), standard_error: float = ROUGH_ERROR
    ) -> Work[Doubt]:
        """`under_doubt`, rough at first and then finer."""
        gauge = DiscreteGauge(self.solution, self.candidates(candidates), checked_error(standard_error))
        return doubting(gauge, None if cases is None else checked_cases(cases))

    def doubting_each_number(self, doubts: Doubts) -> Work[TippingPoints]:
        return self.tipping()

    def doubting_all_numbers(self, doubts: Doubts) -> Work[Doubt]:
        return self.doubting(doubts.cases, None)

    def doubting_findings(self, other_values: bool = True) -> Work[FindingDoubts]:
        return retracting(self.posterior, self.what_if, self.solution, other_values)

    def under(self, posterior: Posterior) -> WhatIf:
        return solved_again(self.solution, posterior)

    def same_decision(self, nodes: Names, assignment: Mapping[str, str] | None = None, threshold: float = 0.8) -> float:
        """The chance that, once `nodes` are observed, `assignment` (h* by default) has at least that probability."""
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
        """Without stakes, the chance that the answer given after observing a set is right."""
        return float(settled(self.probability + row.gain, self.settles(row)))

    def settles(self, row: Stability) -> bool:
        """Whether observing a set leaves no doubt at all."""
        if not row.exact or row.gain < NEARLY_ONE * self.loss - 1e-12:
            return False
        return bool(decisive(self.solution, requisite(self.solution, row.nodes)).all())

    def __repr__(self) -> str:
        return f"<Explanation {self.assignment}, probability {self.probability:.4g}>"

    def _repr_html_(self) -> str:
        import pandas as pd

        rows = [[*assignment.values(), probability] for assignment, probability in self.ranked]
        places = ["explanation"] + ["tie"] * len(self.ties) + ["runner-up"] * len(self.runners_up)
        return str(pd.DataFrame(rows, places, [*self.hypothesis, "probability"]).to_html(max_rows=30))
