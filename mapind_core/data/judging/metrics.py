"""One hypothesis node against its known answers. scikit-learn is slow to import, so it is imported on use."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mapind_core.base.errors import MapindError
from mapind_core.data.judging.auc import Area, Flags, area, without_round_off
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
    def of_hits(cls, hits: Array | Flags, weights: Array) -> "Mean":
        """Return the share of ones in an array of ones and zeros, with its Wilson score interval."""
        right, cases = float((weights * hits).sum()), float(weights.sum())
        return cls(right / cases, round(cases), wilson_interval(right, cases))

    @classmethod
    def of_misses(cls, misses: Array, weights: Array) -> "Mean":
        """Return the mean with Student's interval, mean ± t·s/√n. With one case, that has no upper end."""
        from scipy.special import stdtrit

        mean, cases, reach = float(np.average(misses, weights=weights)), float(weights.sum()), math.inf
        if cases > 1:
            variance = np.average((misses - mean) ** 2, weights=weights) / (cases - 1)
            reach = float(stdtrit(cases - 1, 0.975)) * math.sqrt(variance)
        return cls(mean, round(cases), (max(0.0, mean - reach), mean + reach))

    @property
    def hits(self) -> int:
        return round(self.value * self.cases)


class Bin(NamedTuple):
    """Cases that were given much the same probability."""

    said: float  # the mean of those probabilities
    happened: Mean


class Roc(NamedTuple):
    """For each threshold, the highest first: the shares of the negative and of the positive cases that reach it."""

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
    weights: Array  # how many cases each stands for
    positive: str | None  # of two states, the one that counts as a find
    threshold: float | None  # the probability from which that one is the answer; None if other nodes have a say

    @cached_property
    def confusion(self) -> NDArray[np.intp]:
        """Counts of cases, as (known state, answer). Fractions of a case are rounded."""
        from sklearn.metrics import confusion_matrix

        if len(self.states) == 1:
            return np.array([[self.accuracy.cases]])
        counts = confusion_matrix(self.known, self.answers, labels=range(len(self.states)), sample_weight=self.weights)
        return np.asarray(counts.round(), np.intp)

    @property
    def accuracy(self) -> Mean:
        return Mean.of_hits(self.known == self.answers, self.weights)

    def recall(self, state: int) -> Mean | None:
        """Return how often a state was answered when it was the truth. None if it never was."""
        return self._accuracy_among(self.known == state)

    @property
    def sensitivity(self) -> Mean | None:
        """The share of the positive cases that were answered so. Like the next three, None if it has no cases."""
        return self.recall(self._positive)

    @property
    def specificity(self) -> Mean | None:
        """The share of the negative cases that were answered so."""
        return self.recall(1 - self._positive)

    @property
    def positive_predictive_value(self) -> Mean | None:
        """The share of the positive answers that were right."""
        return self._accuracy_among(self.answers == self._positive)

    @property
    def negative_predictive_value(self) -> Mean | None:
        """The share of the negative answers that were right."""
        return self._accuracy_among(self.answers != self._positive)

    @property
    def brier_score(self) -> float:
        """The mean square of the positive state's probability less its outcome, which is 1 or 0."""
        from sklearn.metrics import brier_score_loss

        happened = self.known == self._positive
        return float(brier_score_loss(happened, self.forecasts, sample_weight=self.weights, pos_label=True))

    @cached_property
    def auc(self) -> Area | None:
        """The area under the ROC curve, if there is one."""
        return area(self.happened, self.forecasts, self.weights) if self.roc else None

    @cached_property
    def calibration(self) -> list[Bin]:
        """How often the positive state was the truth; or with more states, how often the answer was."""
        # scikit-learn's curve takes no weights. These are its bins, each of which holds its upper edge.
        bins = np.searchsorted(np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1], self.forecasts)
        found = []
        for inside in (bins == each for each in np.unique(bins)):
            said = float(np.average(self.forecasts[inside], weights=self.weights[inside]))
            found.append(Bin(said, Mean.of_hits(self.happened[inside], self.weights[inside])))
        return found

    @property
    def expected(self) -> float:
        """The share of right answers that the network's own probabilities promise."""
        return float(np.average(self.sureness, weights=self.weights))

    @cached_property
    def roc(self) -> Roc | None:
        """None unless the node has two states, and each is the known answer of some case."""
        from sklearn.metrics import auc, roc_curve

        if self.positive is None or self.happened.all() or not self.happened.any():
            return None
        false_alarms, found, thresholds = roc_curve(self.happened, self.forecasts, sample_weight=self.weights)
        return Roc(false_alarms, found, thresholds, float(auc(false_alarms, found)))

    @property
    def operating_point(self) -> tuple[float, float]:
        """Where the answers that were given lie on the ROC curve, if there is one: (false alarms, found)."""
        assert self.sensitivity and self.specificity
        return 1 - self.specificity.value, self.sensitivity.value

    @cached_property
    def happened(self) -> Flags:
        """Whether the positive state was the truth; or with more states, whether the answer was."""
        return np.asarray(self.known == (self.answers if self.positive is None else self._positive))

    @cached_property
    def forecasts(self) -> Array:
        """The probability that was given to that."""
        said = self.sureness
        if self.positive is not None:
            said = np.where(self.answers == self._positive, self.sureness, self.doubt)
        return without_round_off(said.clip(0, 1))

    @property
    def _positive(self) -> int:
        if self.positive is None:
            raise MapindError(f"This figure is for a node of two states, and {self.name!r} has {len(self.states):,}.")
        return self.states.index(self.positive)

    def _accuracy_among(self, cases: Flags) -> Mean | None:
        return Mean.of_hits((self.known == self.answers)[cases], self.weights[cases]) if cases.any() else None


@dataclass(frozen=True, eq=False)
class Estimated:
    """A continuous node, in the cases where its value is known. The arrays are as (case,)."""

    name: str
    known: Array
    answers: Array
    spreads: Array  # the standard deviation that each answer was given
    weights: Array  # how many cases each stands for

    @cached_property
    def miss(self) -> Mean:
        return Mean.of_misses(abs(self.known - self.answers), self.weights)

    @property
    def guess(self) -> float:
        """The median, since no other one value has a lower mean miss."""
        return median(self.known, self.weights)

    @property
    def baseline(self) -> float:
        """The mean miss of always answering `guess`."""
        from sklearn.metrics import mean_absolute_error

        guesses = np.full(len(self.known), self.guess)
        return float(mean_absolute_error(self.known, guesses, sample_weight=self.weights))

    @property
    def covered(self) -> Mean:
        """How often the known value lay within two standard deviations of the answer."""
        near = abs(self.known - self.answers) <= 2 * self.spreads
        return Mean.of_hits(near | np.isclose(self.known, self.answers, atol=0), self.weights)


def median(values: Array, weights: Array) -> float:
    """Return the weighted median, which lies halfway between the two middle values if there are two."""
    lower, upper = (sign * np.quantile(sign * values, 0.5, weights=weights, method="inverted_cdf") for sign in (1, -1))
    return float(lower + upper) / 2
