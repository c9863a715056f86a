"""What counts as a change of a continuous answer: a distance, a tolerance ε, and the reach d of the worst point."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from mapind_core.base.arguments import between, positive
from mapind_core.base.errors import MapindError, did_you_mean, listed

EUCLIDEAN, MANHATTAN, JENSEN_SHANNON = DISTANCES = ("euclidean", "manhattan", "jensen-shannon")
DEFAULT_SPREADS = 0.5  # ε, in posterior standard deviations
DEFAULT_BITS = 0.05


@dataclass(frozen=True)
class Criterion:
    """What counts as a small shift."""

    distance: str
    epsilon: float
    d: float
    standardised: bool  # each hypothesis node is measured in its own posterior standard deviations

    @classmethod
    def of(
        cls, distance: str = EUCLIDEAN, epsilon: float | None = None, d: float = 2.0, standardise: bool = False
    ) -> "Criterion":
        """Check a caller's arguments. Without an ε, take the default for the distance."""
        if not isinstance(distance, str) or distance not in DISTANCES:
            hint = did_you_mean(distance, DISTANCES) or f" Choose one of {listed(DISTANCES)}."
            raise MapindError(f"There is no distance called {distance!r}.{hint}")
        of_modes = distance != JENSEN_SHANNON
        if epsilon is None:
            epsilon, standardise = DEFAULT_SPREADS if of_modes else DEFAULT_BITS, True
        d = between("d", positive("d", d), 0, 1e6)  # its square, in the units of any node, must be a float
        return cls(distance, positive("ε (epsilon)", epsilon), d, bool(standardise) and of_modes)

    def of_modes(self) -> "Criterion":
        """Return a criterion for two answers, which are two points. The default stands in for one of densities."""
        return Criterion.of() if self.distance == JENSEN_SHANNON else self

    def in_own_units(self, std: NDArray[np.float64]) -> "Criterion":
        """Return the same criterion as it reads best, which for one hypothesis node is in that node's units."""
        if self.standardised and len(std) == 1 and std[0] > 0:
            return replace(self, epsilon=self.epsilon * float(std[0]), standardised=False)
        return self

    def scales(self, std: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the factor by which each hypothesis node is multiplied. One with no variance never shifts."""
        return 1 / np.where(std > 0, std, np.inf) if self.standardised else np.ones_like(std)

    def size(self, moves: NDArray[np.float64]) -> NDArray[np.float64]:
        """Return the distance between two modes that are (..., node) apart."""
        return np.asarray(np.linalg.norm(moves, 1 if self.distance == MANHATTAN else 2, axis=-1))
