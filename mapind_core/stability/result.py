"""What observing one set of nodes R can do to a discrete explanation."""

from collections.abc import Callable
from dataclasses import dataclass, field

from mapind_core.base.limits import LEAST_GAIN
from mapind_core.stability.row import Interval, Row, Subset

MOST_OVERTURNS = 1_000


@dataclass(frozen=True)
class Overturn:
    """An outcome of R that changes the explanation."""

    outcome: dict[str, str | float]
    probability: float  # of the outcome, given the evidence
    assignment: dict[str, str]  # the new explanation
    confidence: float  # an option's value; or else its probability, given the outcome, which is 1 only if it is certain


@dataclass(slots=True, repr=False)  # It is not frozen, because that would treble the time to make a scan's rows.
class Stability(Row):
    """The row of a discrete hypothesis."""

    FIELDS = ("nodes", "changes", "independent", "strength", "gain", "exact", "interval")

    nodes: Subset
    independent: bool | None  # None: no sampled outcome overturned the explanation, which proves nothing
    strength: float
    gain: float
    interval: Interval | None
    find_overturning: Callable[[Subset], tuple[Overturn, ...]] = field(compare=False)

    @classmethod
    def harmless(cls, nodes: Subset) -> "Stability":
        """Return the row of a set that is known to change nothing, without looking at its outcomes."""
        return cls(nodes, True, 1.0, 0.0, None, lambda _: ())

    @property
    def changes(self) -> bool | None:
        return None if self.independent is None else not self.independent

    @property
    def relevant(self) -> bool | None:
        return self.changes

    @property
    def inert(self) -> bool | None:
        return self.independent

    @property
    def worth(self) -> float:
        return self.gain

    @property
    def worthwhile(self) -> bool:
        return self.gain >= LEAST_GAIN

    @property
    def overturning(self) -> tuple[Overturn, ...]:
        """The likeliest outcomes that change the explanation, at most 1,000. For an estimate, of those sampled."""
        return self.find_overturning(self.nodes) if self.independent is False else ()

    def __repr__(self) -> str:
        estimate = "" if self.interval is None else f", interval=({self.interval[0]:.4g}, {self.interval[1]:.4g})"
        figures = f"strength={self.strength:.6g}, gain={self.gain:.6g}{estimate}"
        return f"Stability(nodes={self.nodes}, independent={self.independent}, {figures})"
