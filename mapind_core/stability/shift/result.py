"""How far observing R moves a continuous explanation (§3.4 and §3.5).

The distance is between f(H | e) and f(H | r, e): between their modes (Euclidean or Manhattan), or their Jensen-Shannon
divergence in bits. The paper has two criteria, which can disagree: the mean distance over r ~ f(R | e) is at most ε
(§3.4), or the largest distance among the r within Mahalanobis distance d of R's mean is (§3.5).
"""

from dataclasses import dataclass

from mapind_core.base.criterion import Criterion
from mapind_core.base.limits import STEADY_STRENGTH
from mapind_core.stability.row import Interval, Row


@dataclass(frozen=True, slots=True)
class Shift(Row):
    """The row of a continuous hypothesis. A mixture has None in the fields `worst_distance` to `safe_interval`."""

    FIELDS = (
        "nodes", "distance", "epsilon", "changes", "independent", "mean_distance", "mean_interval", "strength",
        "exact", "interval", "d", "independent_at_worst", "worst_distance", "worst_point", "coverage",
    )  # fmt: skip

    nodes: tuple[str, ...]
    criterion: Criterion
    mean_distance: float
    strength: float  # the ε-strength, P(distance ≤ ε)
    moves: bool = True  # False only if no outcome changes anything that this distance sees
    interval: Interval | None = None  # 95% intervals of the strength and the mean distance, where each is an estimate
    mean_interval: Interval | None = None
    worst_distance: float | None = None  # the largest found at Mahalanobis distance d
    worst_bound: float | None = None  # none is larger; above `worst_distance` only where a search could not be finished
    worst_point: dict[str, float] | None = None
    coverage: float | None = None  # P(Mahalanobis distance ≤ d)
    floor: float | None = None  # the distance at R's mean: Jensen-Shannon sees the density narrow even there
    safe_interval: Interval | None = None  # for one node, its values that keep the distance within ε, if any do
    listed: bool = False  # Every outcome was listed, and the strength is 1 only if they are all within ε.

    @property
    def distance(self) -> str:
        return self.criterion.distance

    @property
    def epsilon(self) -> float:
        return self.criterion.epsilon

    @property
    def d(self) -> float:
        return self.criterion.d

    @property
    def estimated(self) -> bool:
        return self.interval is not None or self.mean_interval is not None

    @property
    def relevant(self) -> bool | None:
        return None if self.independent is None else not self.independent

    @property
    def changes(self) -> bool | None:
        """Judge by the mean and by the ε-strength, since the mean alone would pass a jump with a chance under 20%."""
        low, high = self.interval or (self.strength, self.strength)
        if high < STEADY_STRENGTH or self.relevant:
            return True
        return False if low >= STEADY_STRENGTH and self.independent else None

    @property
    def inert(self) -> bool:
        return not self.moves

    @property
    def sure(self) -> bool:
        """Return whether nothing moves, or every listed outcome is within ε. A Gaussian reading can always pass ε."""
        return not self.moves or (self.listed and self.strength == 1)

    @property
    def worth(self) -> float:
        return self.mean_distance

    @property
    def independent(self) -> bool | None:
        """Return ε-MAP-independence by §3.4, or None if the mean distance is an estimate too close to ε."""
        return self._within(*(self.mean_interval or (self.mean_distance, self.mean_distance)))

    @property
    def independent_at_worst(self) -> bool | None:
        """Return the condition of §3.5, or None for a mixture or a worst distance only known to be near ε."""
        if self.worst_distance is None or self.worst_bound is None:
            return None
        return self._within(self.worst_distance, self.worst_bound)

    def _within(self, low: float, high: float) -> bool | None:
        if high <= self.epsilon:
            return True
        return False if low > self.epsilon else None
