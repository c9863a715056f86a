"""One hypothesis node against its known answers. scikit-learn is slow to import, so it is imported on use."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mapind_core.network.nodes import Array
from mapind_core.stability.estimate import wilson_interval
from mapind_core.stability.row import Interval

CALIBRATION_BINS = 10


class Mean(NamedTuple):
    """The share of some cases that were right, or their mean miss."""

    value: float
    cases: int
    interval: Interval  # 95%

    @classmethod
    def share(cls, hits: float, cases: int) -> "Mean":
        """Return the share of hits, with its Wilson score interval."""
        return cls(hits / cases, cases, wilson_interval(hits, cases))

    @classmethod
    def of_hits(cls, hits: Array) -> "Mean":
        """Return the share of ones in an array of ones and zeros."""
        return cls.share(float(hits.sum()), len(hits))

    @classmethod
    def of_misses(cls, misses: Array) -> "Mean":
        """Return the mean with Student's interval, mean ± t·s/√n. With one case, that has no upper end."""
        from scipy.special import stdtrit

        mean, cases = float(misses.mean()), len(misses)
        reach = float(stdtrit(cases - 1, 0.975) * misses.std(ddof=1)) / math.sqrt(cases) if cases > 1 else math.inf
        return cls(mean, cases, (max(0.0, mean - reach), mean + reach))

    @property
    def hits(self) -> int:
        return round(self.value * self.cases)


class Bin(NamedTuple):
    """Cases that were given much the same probability."""

    said: float  # the mean of those probabilities
    happened: Mean


class Roc(NamedTuple):
    """For each threshold, the highest first: the share of the other cases, and of the sought ones, that reach it."""

    false_alarms: Array
    found: Array
    thresholds: Array
    area: float


@dataclass(frozen=True, eq=False)
class Classified:
    """A discrete node, in the cases where one state is known to be right. The arrays are as (case,)."""

    name: str
    states: tuple[str, ...]
    known: NDArray[np.intp]
    answers: NDArray[np.intp]
    sureness: Array  # the probability of the answer
    doubt: Array  # that of the other states
    sought: int | None  # of two states, the one whose probability the curves follow
    threshold: float | None  # the probability from which that one is the answer; None if other nodes have a say

    @cached_property
    def confusion(self) -> NDArray[np.intp]:
        """Counts of cases, as (known state, answer)."""
        from sklearn.metrics import confusion_matrix

        if len(self.states) == 1:
            return np.array([[len(self.known)]])
        return np.asarray(confusion_matrix(self.known, self.answers, labels=range(len(self.states))))

    def recall(self, state: int) -> Mean | None:
        """Return how often a state was answered when it was the truth. None if it never was."""
        cases = int(self.confusion[state].sum())
        return Mean.share(int(self.confusion[state, state]), cases) if cases else None

    @cached_property
    def calibration(self) -> list[Bin]:
        """How often the sought state was the truth; or with more states, how often the answer was."""
        from sklearn.calibration import calibration_curve

        happened, said = self._forecasts
        shares, means = calibration_curve(happened, said, pos_label=1, n_bins=CALIBRATION_BINS)
        # scikit-learn gives no counts, so they are taken over its bins, each of which holds its upper edge.
        inner_edges = np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1]
        _, counts = np.unique(np.searchsorted(inner_edges, said), return_counts=True)
        bins = zip(means.tolist(), shares.tolist(), counts.tolist(), strict=True)
        return [Bin(mean, Mean.share(round(share * count), count)) for mean, share, count in bins]

    @property
    def expected(self) -> float:
        """The share of right answers that the network's own probabilities promise."""
        return float(self.sureness.mean())

    @property
    def accuracy(self) -> Mean:
        return Mean.share(int(self.confusion.trace()), len(self.known))

    @cached_property
    def roc(self) -> Roc | None:
        """None unless the node has two states, and each is the known answer of some case."""
        from sklearn.metrics import auc, roc_curve

        happened, said = self._forecasts
        if self.sought is None or happened.all() or not happened.any():
            return None
        false_alarms, found, thresholds = roc_curve(happened, said)
        return Roc(false_alarms, found, thresholds, float(auc(false_alarms, found)))

    @property
    def operating_point(self) -> tuple[float, float]:
        """Where the answers that were given lie on the ROC curve, if there is one: (false alarms, found)."""
        assert self.sought is not None
        shares = self.confusion[:, self.sought] / self.confusion.sum(axis=1)
        return float(shares[1 - self.sought]), float(shares[self.sought])

    @cached_property
    def _forecasts(self) -> tuple[NDArray[np.intp], Array]:
        """Whether the event happened, and the probability that it was given."""
        if self.sought is None:
            happened, said = self.known == self.answers, self.sureness
        else:
            happened, said = self.known == self.sought, np.where(self.answers == self.sought, self.sureness, self.doubt)
        # Cases that differ only in findings of no effect must tie, or round-off would rank them. Rounding the
        # mantissa alone keeps the order of the tiniest probabilities.
        mantissas, exponents = np.frexp(said.clip(0, 1))
        return happened.astype(np.intp), np.ldexp(mantissas.round(12), exponents)


@dataclass(frozen=True, eq=False)
class Estimated:
    """A continuous node, in the cases where its value is known. The arrays are as (case,)."""

    name: str
    known: Array
    answers: Array
    spreads: Array  # the standard deviation that each answer was given

    @cached_property
    def miss(self) -> Mean:
        return Mean.of_misses(abs(self.known - self.answers))

    @property
    def guess(self) -> float:
        """The median, since no other one value has a lower mean miss."""
        return float(np.median(self.known))

    @property
    def baseline(self) -> float:
        """The mean miss of always answering `guess`."""
        from sklearn.metrics import mean_absolute_error

        return float(mean_absolute_error(self.known, np.full(len(self.known), self.guess)))

    @property
    def covered(self) -> Mean:
        """How often the known value lay within two standard deviations of the answer."""
        near = abs(self.known - self.answers) <= 2 * self.spreads
        return Mean.of_hits(near | np.isclose(self.known, self.answers, atol=0))
