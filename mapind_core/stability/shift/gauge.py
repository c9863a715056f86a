"""The gauge of a continuous hypothesis, which finds each set's shift by the best method that its posterior allows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from mapind_core.base.criterion import JENSEN_SHANNON, Criterion
from mapind_core.base.errors import TooLarge
from mapind_core.inference.continuous.mixture import count_components, mixture
from mapind_core.stability.gauge import Gauge
from mapind_core.stability.row import Subset
from mapind_core.stability.shift.gaussian import GaussianShifts
from mapind_core.stability.shift.mixture import Belief, Response, mixture_shift
from mapind_core.stability.shift.result import Shift

MOST_QUICK = 1_000  # members of a set that a search tests ahead of its size


class ShiftGauge(Gauge):
    """In a Gaussian posterior all the sets share one conditioning.

    A `rough` gauge serves a survey. Of the sets that nobody named, it leaves out those that are refused, and spends few
    samples on those that are plainly harmless.
    """

    COLUMNS = ("nodes", "strength", "mean_distance", "independent", "worst_distance", "independent_at_worst",
               "coverage", "exact")  # fmt: skip
    ROW_FLOATS = 100
    criterion: Criterion

    def __init__(
        self, belief: Belief, candidates: Subset, criterion: Criterion, standard_error: float, rough: bool = False
    ) -> None:
        super().__init__(belief.posterior, belief.hypothesis, candidates, standard_error)
        self.belief, self.criterion, self.rough = belief, criterion, rough
        # Many sets come to the same once d-separation has reduced them, so each is kept, with its precision.
        self._of_mixtures: dict[tuple[Subset, float, bool], Shift] = {}

    def measure(self, nodes: Subset) -> Shift:
        return self._measure(nodes, rough=False)

    def measure_coarsely(self, nodes: Subset) -> Shift:
        return self._measure(nodes, self.rough)

    def _measure(self, nodes: Subset, rough: bool) -> Shift:
        if nodes and (whole := self._shared or self._gaussian(nodes)):
            return whole.of([nodes])[0]
        if not (needed := self.requisite(nodes)):
            return Shift(nodes, self.criterion, 0.0, 1.0, moves=False)
        if part := self._gaussian(needed):  # The figures of §3.5 are about R as given, which is not Gaussian.
            row = part.of([needed])[0]
            return Shift(nodes, self.criterion, row.mean_distance, row.strength, row.moves, row.interval)
        if (key := (needed, self.standard_error, rough)) not in self._of_mixtures:
            response = Response.of(self.belief, needed)
            self._of_mixtures[key] = mixture_shift(response, needed, self.criterion, self.standard_error, rough)
        found = self._of_mixtures[key]
        return replace(found, nodes=nodes, listed=found.exact)

    def measuring(self, subsets: list[Subset]) -> Iterator[list[Shift]]:
        at_once = 1
        if self._shared:
            at_once = 128 if self.criterion.distance == JENSEN_SHANNON else 2048
        for _, group in groupby(subsets, len):
            same_size = list(group)
            for start in range(0, len(same_size), at_once):
                batch = same_size[start : start + at_once]
                try:
                    yield self._shared.of(batch) if self._shared else [self.measure_coarsely(batch[0])]
                except TooLarge:
                    if not self.rough:
                        raise
                    yield []

    def measure_if_cheap(self, nodes: Subset) -> Shift | None:
        return self.measure_coarsely(nodes) if len(nodes) <= MOST_QUICK else None

    @property
    def tabulates(self) -> bool:
        return self._shared is not None

    @property
    def relevance_is_monotone(self) -> bool:
        """Return True for a Gaussian posterior, where each distance is convex. A mixture's mode is no average."""
        return self._shared is not None

    @property
    def change_is_monotone(self) -> bool:
        """Return True where Anderson's inequality proves it: a further normal move makes a ball less likely.

        Nothing like that is proved for Jensen-Shannon.
        """
        return self.relevance_is_monotone and self.criterion.distance != JENSEN_SHANNON

    def response(self, nodes: Subset, whole: bool = False) -> Response:
        """Return how the posterior answers to a set, less its redundant members unless it is wanted `whole`."""
        return Response.of(self.belief, nodes if whole else self.requisite(nodes) or nodes[:1])

    @cached_property
    def _shared(self) -> GaussianShifts | None:
        try:
            return self._gaussian(self.candidates)
        except TooLarge:  # Each subset may still fit by itself.
            return None

    def _gaussian(self, nodes: Subset) -> GaussianShifts | None:
        posterior, hypothesis = self.posterior, self.hypothesis
        if any(map(posterior.network.is_discrete, nodes)) or count_components(posterior, hypothesis + nodes) > 1:
            return None
        joint = mixture(posterior, hypothesis + nodes).gaussians
        return GaussianShifts(joint, hypothesis, self.criterion, self.standard_error)
