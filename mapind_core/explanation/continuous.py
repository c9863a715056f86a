"""The most probable values of continuous hypothesis nodes, and how far further observations would move them.

Every question takes the same options. `distance` is "euclidean", "manhattan" or "jensen-shannon". `epsilon` is in the
nodes' own units, or in posterior standard deviations with `standardise`; None is half a standard deviation, or 0.05
bits. `d` is the Mahalanobis distance of the worst point.
"""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace

from mapind_core.base.arguments import whole
from mapind_core.base.criterion import EUCLIDEAN, Criterion
from mapind_core.base.limits import ROUGH_ERROR, STANDARD_ERROR
from mapind_core.base.work import Work, finish, watched
from mapind_core.explanation.base import BaseExplanation, checked_error, posterior_of
from mapind_core.inference.continuous.mixture import count_components
from mapind_core.inference.posterior import Posterior
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array
from mapind_core.planning.measurements import measuring
from mapind_core.planning.planner import worth_testing
from mapind_core.planning.result import Measurements
from mapind_core.planning.terms import Costs, Terms
from mapind_core.question import Names, Question
from mapind_core.sensitivity_analysis.doubts import Doubts
from mapind_core.sensitivity_analysis.perturbation import JointPerturbation, Perturbations, all_at_once, one_at_a_time
from mapind_core.sensitivity_analysis.what_if import Changes, WhatIf, moved
from mapind_core.stability.scan import Scan, scan, scanning
from mapind_core.stability.sets.result import RelevantSets
from mapind_core.stability.sets.search import searching
from mapind_core.stability.shift.gauge import ShiftGauge
from mapind_core.stability.shift.mixture import Belief, sampled_shift
from mapind_core.stability.shift.profile import Profile
from mapind_core.stability.shift.result import Shift
from mapind_core.stability.shift.working import ShiftWorking, shift_working
from mapind_core.stability.spread import central_range
from mapind_core.stability.survey import Survey


@dataclass(frozen=True)
class NamedPeak:
    assignment: dict[str, float]
    share: float  # of the probability, which lies near this peak
    std: dict[str, float]  # of that share alone


@dataclass(frozen=True, eq=False, repr=False)
class ContinuousExplanation(BaseExplanation[Measurements]):
    LACKS = dict.fromkeys(
        ("stability", "scan", "scanning", "same_decision", "weakest_set", "seeking"),
        "The hypothesis is continuous, so almost any observation changes it a little. "
        "Ask how far it moves, with shift() or shift_scan().",
    ) | dict.fromkeys(
        ("tipping_points", "tipping", "under_doubt", "doubting"),
        "The hypothesis is continuous, so almost any change of a number moves it a little. "
        "Ask how far, with sensitivity(explanation).",
    )

    belief: Belief

    @classmethod
    def of(cls, question: Question, posterior: Posterior | None = None) -> "ContinuousExplanation":
        posterior = posterior or posterior_of(question)
        return cls(question, posterior, Belief.of(posterior, question.hypothesis))

    @property
    def assignment(self) -> dict[str, float]:
        """h*, the mode of f(H | e). That of a mixture is not its mean. Of peaks that tie, the leftmost."""
        return self._named(self.belief.modes[0])

    @property
    def ties(self) -> list[dict[str, float]]:
        """The other peaks that are as high, to a relative 1e-5."""
        return [self._named(mode) for mode in self.belief.modes[1:]]

    @property
    def std(self) -> dict[str, float]:
        """Each hypothesis node's posterior standard deviation."""
        return self._named(self.belief.std)

    @property
    def peaks(self) -> list[NamedPeak]:
        """Each peak of the density: h* first, then the heaviest. A Gaussian has one."""
        return [NamedPeak(self._named(peak.mode), peak.share, self._named(peak.std)) for peak in self.belief.peaks]

    @property
    def is_mixture(self) -> bool:
        """Whether the density has several Gaussian components, so that its peak is found by a search."""
        return count_components(self.posterior, self.hypothesis) > 1

    def central_range(self, name: str) -> tuple[float, float]:
        """Return the values between which 95% of a hypothesis node's probability lies."""
        return central_range(self.posterior, name)

    def details(self) -> dict[str, object]:
        return {"std": self.std, "peaks": [asdict(peak) for peak in self.peaks], "criterion": asdict(self.criterion)}

    @property
    def criterion(self) -> Criterion:
        """The question's criterion as it reads best."""
        return self.question.criterion.in_own_units(self.belief.std)

    def gauge(self, candidates: Names | None = None) -> ShiftGauge:
        return self._rough(candidates, self.criterion)

    def shift(
        self,
        nodes: Names,
        distance: str = EUCLIDEAN,
        epsilon: float | None = None,
        d: float = 2.0,
        standardise: bool = False,
        standard_error: float = STANDARD_ERROR,
    ) -> Shift:
        """How far would observing `nodes` move the explanation? `standard_error` applies to estimates."""
        gauge = self._precise(nodes, Criterion.of(distance, epsilon, d, standardise), checked_error(standard_error))
        with watched("Measuring the set"):
            return gauge.measure(gauge.candidates)

    def sampled_shift(
        self,
        nodes: Names,
        distance: str = EUCLIDEAN,
        epsilon: float | None = None,
        d: float = 2.0,
        standardise: bool = False,
        samples: int = 10_000,
        seed: int = 0,
    ) -> Shift:
        """Estimate `shift` as the paper's §3.4 does, by an average over independent draws of the nodes."""
        samples, seed = whole("samples", samples, 2), whole("seed", seed, 0)
        gauge = self._precise(nodes, Criterion.of(distance, epsilon, d, standardise))
        response = gauge.response(gauge.candidates)
        with watched("Sampling"):
            return sampled_shift(response, gauge.candidates, gauge.criterion, samples, seed)

    def profile(self, shift: Shift, choice: int | None = None) -> Profile:
        """Return what the plots of a shift need. `choice` is one of the profile's `choices`, or else the likeliest."""
        nodes = self.candidates(shift.nodes)
        response = self._precise(nodes, shift.criterion).response(nodes, whole=shift.worst_point is not None)
        return Profile.of(response, shift, choice)

    def working(self, row: Shift) -> ShiftWorking:
        return shift_working(self.profile(row))

    def illustration(self, survey: Survey) -> Profile | None:
        if not survey.verdict.useful:
            return None
        shift = min(survey.verdict.useful, key=lambda row: row.size)
        assert isinstance(shift, Shift)
        return self.profile(shift).worked_out()

    def shift_scan(
        self,
        max_size: int = 2,
        candidates: Names | None = None,
        distance: str = EUCLIDEAN,
        epsilon: float | None = None,
        d: float = 2.0,
        standardise: bool = False,
    ) -> Scan:
        """Measure the shift for every non-empty set of at most `max_size` candidates."""
        gauge = self._precise(candidates, Criterion.of(distance, epsilon, d, standardise))
        return finish(scan(gauge, whole("max_size", max_size, 1)), label="Scanning")

    def shift_scanning(
        self,
        candidates: Names | None = None,
        distance: str = EUCLIDEAN,
        epsilon: float | None = None,
        d: float = 2.0,
        standardise: bool = False,
    ) -> Iterator[Scan]:
        """Measure single nodes, then the pairs that fit, a short step at a time."""
        return scanning(self._rough(candidates, Criterion.of(distance, epsilon, d, standardise)))

    def relevant_sets(
        self,
        candidates: Names | None = None,
        max_size: int = 3,
        distance: str = EUCLIDEAN,
        epsilon: float | None = None,
        d: float = 2.0,
        standardise: bool = False,
        seconds: float = math.inf,
    ) -> RelevantSets:
        """Find the smallest sets whose mean distance is above ε, and the largest whose mean distance is not."""
        return finish(self.searching(candidates, max_size, distance, epsilon, d, standardise), seconds, "Searching")

    def searching(
        self,
        candidates: Names | None = None,
        max_size: int = 3,
        distance: str = EUCLIDEAN,
        epsilon: float | None = None,
        d: float = 2.0,
        standardise: bool = False,
    ) -> Iterator[RelevantSets]:
        """Do the work of `relevant_sets` a short step at a time."""
        gauge = self._rough(candidates, Criterion.of(distance, epsilon, d, standardise))
        return searching(gauge, whole("max_size", max_size, 1))

    def planning(
        self, candidates: Names | None = None, max_tests: int = 3, costs: Costs | None = None, wrong: float = 1
    ) -> Iterator[Measurements]:
        """The loss of a continuous answer is the share of its variance that is left."""
        terms = Terms.of(self.network, max_tests, costs, wrong)
        return measuring(self.belief, worth_testing(self.gauge(candidates)), terms)

    def doubting_each_number(self, doubts: Doubts) -> Work[Perturbations]:
        return one_at_a_time(self.belief, doubts.share, self.question.criterion)

    def doubting_all_numbers(self, doubts: Doubts) -> Work[JointPerturbation]:
        return all_at_once(self.belief, doubts.share, self.question.criterion)

    def what_if(self, changes: Changes) -> WhatIf:
        return replace(moved(self.belief, self.question.criterion, self.changed(changes)), changes=changes)

    def holds_in(self, network: Network) -> bool:
        """A value holds if it moves by no more than ε."""
        then = posterior_of(replace(self.question, network=network))
        return not moved(self.belief, self.question.criterion, then).overturns

    def __repr__(self) -> str:
        return f"<Explanation {self.assignment}>"

    def _repr_html_(self) -> str:
        import pandas as pd

        rows = [
            (peak.share, name, value, peak.std[name]) for peak in self.peaks for name, value in peak.assignment.items()
        ]
        columns = ["share near this peak", "node", "most probable value", "standard deviation"]
        return str(pd.DataFrame(rows, columns=columns).to_html(index=False, max_rows=30))

    def _precise(self, names: Names | None, criterion: Criterion, standard_error: float = STANDARD_ERROR) -> ShiftGauge:
        return ShiftGauge(self.belief, self.candidates(names), criterion, standard_error)

    def _rough(self, names: Names | None, criterion: Criterion) -> ShiftGauge:
        return ShiftGauge(self.belief, self.candidates(names), criterion, ROUGH_ERROR, rough=True)

    def _named(self, values: Array) -> dict[str, float]:
        return dict(zip(self.hypothesis, values.tolist(), strict=True))
