"""What can be asked of any answer that is the best of a finite number: an explanation by states, or a decision."""

import math
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Generic, Literal, TypeVar

from mapind_core.base.arguments import whole
from mapind_core.base.errors import MapindError
from mapind_core.base.limits import DOUBT_ERROR, DOUBT_SECONDS, HEURISTIC_SECONDS, ROUGH_ERROR, STANDARD_ERROR
from mapind_core.base.work import Work, finish, watched
from mapind_core.explanation.base import BaseExplanation, checked_error
from mapind_core.inference.objectives import Objective
from mapind_core.inference.ranking import Assignment, Ranking
from mapind_core.planning.planner import planning, worth_testing
from mapind_core.planning.result import Plan, PlanStep
from mapind_core.planning.terms import Costs, Terms
from mapind_core.question import Names
from mapind_core.sensitivity_analysis.curve import Curve, curve
from mapind_core.sensitivity_analysis.doubts import Doubts
from mapind_core.sensitivity_analysis.rough import Doubt, checked_cases, doubting
from mapind_core.sensitivity_analysis.tipping import TippingPoint, TippingPoints, tipping
from mapind_core.stability.measure import DiscreteGauge
from mapind_core.stability.result import Stability
from mapind_core.stability.row import by_weakness, by_worth
from mapind_core.stability.scan import Scan, scan, scanning
from mapind_core.stability.sets.result import RelevantSets
from mapind_core.stability.sets.search import searching
from mapind_core.stability.sets.weakest import WeakestSet, seeking
from mapind_core.stability.solution import Solution
from mapind_core.stability.strength import stability
from mapind_core.stability.working import Working, working

Measure = Literal["strength", "gain"]

Scoring = TypeVar("Scoring", bound=Objective)


@dataclass(frozen=True, eq=False, repr=False)
class SolvedExplanation(BaseExplanation[Plan], Generic[Scoring]):
    GAUGE: ClassVar[type[DiscreteGauge]] = DiscreteGauge

    objective: Scoring
    ranking: Ranking

    @property
    @abstractmethod
    def figure(self) -> float:
        """What a reader is told of the answer: its probability, or its value."""

    @property
    @abstractmethod
    def ranked(self) -> list[tuple[Assignment, float]]:
        """The answer, its ties and its runners-up, each with its figure."""

    @property
    def assignment(self) -> Assignment:
        """The answer. Of several that tie, it is the first in state order."""
        return self.objective.named(self.ranking.best)

    @property
    def ties(self) -> list[Assignment]:
        """The other answers that are as good. An explanation lists 100 at most."""
        return [self.objective.named(states) for states in self.ranking.ties]

    @cached_property
    def loss(self) -> float:
        """The expected loss of giving the answer now. For the MAP it is the chance of being wrong."""
        return self.objective.loss(self.posterior, self.ranking)

    @cached_property
    def solution(self) -> Solution:
        ranking = self.ranking
        return Solution(self.posterior, self.objective, ranking.best, ranking.possible, ranking.figure, ranking.margin)

    def gauge(self, candidates: Names | None = None) -> DiscreteGauge:
        return self.GAUGE(self.solution, self.candidates(candidates), ROUGH_ERROR)

    def stability(self, nodes: Names, standard_error: float = STANDARD_ERROR) -> Stability:
        """Could observing `nodes` change the answer? `standard_error` applies if the answer is an estimate."""
        with watched("Measuring the set"):
            return stability(self.solution, self.candidates(nodes), checked_error(standard_error))

    def working(self, row: Stability) -> Working:
        return working(self.solution, row)

    def scan(self, max_size: int = 2, candidates: Names | None = None) -> Scan:
        """Measure every non-empty set of at most `max_size` candidates."""
        gauge = self.GAUGE(self.solution, self.candidates(candidates), STANDARD_ERROR)
        return finish(scan(gauge, whole("max_size", max_size, 1)), label="Scanning")

    def scanning(self, candidates: Names | None = None) -> Iterator[Scan]:
        """Measure single nodes, then the pairs that fit, a short step at a time."""
        return scanning(self.gauge(candidates))

    def relevant_sets(
        self, candidates: Names | None = None, max_size: int = 3, seconds: float = math.inf
    ) -> RelevantSets:
        """Find the smallest sets that can overturn the answer, and the largest that cannot."""
        return finish(self.searching(candidates, max_size), seconds, "Searching")

    def searching(self, candidates: Names | None = None, max_size: int = 3) -> Iterator[RelevantSets]:
        """Do the work of `relevant_sets` a short step at a time."""
        return searching(self.gauge(candidates), whole("max_size", max_size, 1))

    def weakest_set(
        self,
        candidates: Names | None = None,
        max_size: int = 3,
        by: Measure = "strength",
        seconds: float = HEURISTIC_SECONDS,
    ) -> WeakestSet:
        """Seek the set of lowest strength, or of highest gain, by a heuristic for about `seconds`."""
        untried = WeakestSet(best=None, measured=0, progress=0.0, exhaustive=False)
        return finish(self.seeking(candidates, max_size, by), seconds, "Seeking", untried)

    def seeking(
        self, candidates: Names | None = None, max_size: int = 3, by: Measure = "strength"
    ) -> Iterator[WeakestSet]:
        """Do the work of `weakest_set` a short step at a time."""
        if by not in ("strength", "gain"):
            raise MapindError(f"Sets are ranked by 'strength' or by 'gain', not by {by!r}.")
        order = by_weakness if by == "strength" else by_worth
        return seeking(self.gauge(candidates), whole("max_size", max_size, 1), order)

    def planning(
        self, candidates: Names | None = None, max_tests: int = 3, costs: Costs | None = None, wrong: float = 1
    ) -> Iterator[Plan]:
        given = Terms.of(self.network, max_tests, costs, wrong)
        terms = replace(given, tie=self.objective.PLAN_TIE, deciding=self.question.deciding)
        stop = PlanStep(None, {}, 1.0, self.assignment, self.figure, self.loss)
        return planning(self.solution, worth_testing(self.gauge(candidates)), terms, stop)

    def tipping_points(self) -> TippingPoints:
        """Find for each row of each table the nearest value of one entry at which the answer changes."""
        return finish(self.tipping(), label="Moving each number")

    def tipping(self) -> Work[TippingPoints]:
        """Do the work of `tipping_points` a short step at a time."""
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
        """Estimate how often the answer holds if each row of each table rests on only so many `cases`.

        By default a learned row is worth its own count, and any other 50. With `candidates`, or None for all, the
        result also says how often each of them could overturn the answer alone. If `seconds` pass before
        `standard_error` is reached, the result's own `standard_error` and `interval` are wider.
        """
        return finish(self.doubting(cases, candidates, standard_error), seconds, "Drawing other numbers")

    def doubting(
        self, cases: float | None = None, candidates: Names | None = (), standard_error: float = ROUGH_ERROR
    ) -> Work[Doubt]:
        """Do the work of `under_doubt`, with a rough estimate first and then finer ones."""
        gauge = self.GAUGE(self.solution, self.candidates(candidates), checked_error(standard_error))
        return doubting(gauge, None if cases is None else checked_cases(cases))

    def doubting_each_number(self, doubts: Doubts) -> Work[TippingPoints]:
        return self.tipping()

    def doubting_all_numbers(self, doubts: Doubts) -> Work[Doubt]:
        return self.doubting(doubts.cases, None)
