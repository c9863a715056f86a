"""Objectives: what makes one answer better than another.

An objective scores each possible answer from the joint probabilities of its hypothesis nodes H with an outcome r:

    most probable   score(h, r) = P(h, r, e)
    with stakes     score(h, r) = w(h) P(h, r, e)
    utility         score(a, r) = E[U | a, r, e] P(r, e), for an option a (see `utility`)

The rule, the survey, the plan and the tipping points ask for scores, and never know which objective they have. They may
rely on one thing: a score is proportional to the probabilities that it is made from, so any common scale will do.
They may not assume that it is positive, or that it has a logarithm.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mapind_core.inference.certainty import settled, unrivalled
from mapind_core.inference.elimination import by_maximum, log_total, reduced
from mapind_core.inference.factors import BATCH, Factor, Indices, Mask, pinned, product, select
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.ranking import LOG_TIE, TIE, Ranking, States, best_of_each, rank
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array
from mapind_core.network.stakes import Weights, weight

LEAST_LOSS = 1e-12  # A loss that is found by subtraction, and is below this share of the mean weight, is round-off.


class Outcomes(NamedTuple):
    """How one answer fares in each of some outcomes r. Each array is (outcome,), and each score is given r."""

    total: Array  # log P(r, e), on any scale
    star: Array  # the score of the answer
    top: Array  # the score of the outcome's own best answer
    overturn: Mask

    def possible(self) -> "Outcomes":
        """Leave out the outcomes that cannot happen."""
        kept = self.total > -np.inf
        return Outcomes(self.total[kept], self.star[kept], self.top[kept], self.overturn[kept])

    @property
    def chances(self) -> Array:
        """P(r | e), where these are all the outcomes and they share one scale."""
        weights = np.exp(self.total - self.total.max())
        return np.asarray(weights / weights.sum())

    @property
    def gains(self) -> Array:
        """How much more the outcome's own best answer scores, where it overturns the answer, and otherwise zero."""
        return np.where(self.overturn, self.top - self.star, 0.0)


class Lead(NamedTuple):
    """How far the best answer is ahead of a given one."""

    star: Array  # the given answer's score
    top: Array
    size: Array  # of the terms that the scores add up. For probabilities it is `top` itself, and takes no memory.

    @property
    def margin(self) -> Array:
        """A lead within this is a tie."""
        return TIE * self.size

    @property
    def overturn(self) -> Mask:
        return np.asarray(self.top - self.star > self.margin)


class Stopping(NamedTuple):
    """What comes of giving the best answer in each of some outcomes. Both are multiplied by the outcome's chance."""

    top: Array  # that answer's score
    loss: Array


@dataclass(frozen=True, eq=False)
class Objective(ABC):
    """Its methods take the joint of H in one of two forms.

    A listed `joint` has plain probabilities as (assignment, ...), for `assignments` given as (assignment, node). Each
    `block` of them in a row belongs to one answer.
    `factors` hold logs, and may have a batch of cases. They serve where H is too large to list, or an outcome too rare.
    """

    PLAN_TIE: ClassVar[float] = TIE  # Plans tie if their totals differ by less than this share.

    network: Network
    hypothesis: tuple[str, ...]

    @property
    def subject(self) -> tuple[str, ...]:
        """The first nodes of the hypothesis, which are those that an answer gives a state."""
        return self.hypothesis

    @property
    def block(self) -> int:
        """How many assignments of the hypothesis each answer is scored from."""
        return 1

    @property
    def linear(self) -> bool:
        """Whether each score is linear in the probabilities. The paper's Theorems 3.1 and 3.2 need that."""
        return True

    @property
    def definitions(self) -> frozenset[str]:
        """The nodes whose tables are a part of the objective, and so are never in doubt."""
        return frozenset()

    @property
    def floats(self) -> int:
        """How many floats it holds to judge one outcome, besides what an elimination does."""
        return 0

    @property
    def unit(self) -> float:
        """The size of score against which the precision of an estimate is measured."""
        return 1.0

    def named(self, answer: Iterable[int]) -> dict[str, str]:
        """Turn an answer's state indices into the names of its states."""
        states = zip(self.subject, answer, strict=False)
        return {name: self.network.discrete(name).states[state] for name, state in states}

    def terms(self, assignments: Indices, joint: Array) -> Array:
        """Return what each score is made of, as (answer, *stage, ...). That is always linear in the probabilities."""
        return self.scores(assignments, joint)

    def induce(self, guide: Array, tables: Sequence[Array]) -> list[Array]:
        """Turn tables of terms into scores, with each later choice made as is best for the terms in `guide`."""
        return list(tables)

    @abstractmethod
    def scores(self, assignments: Indices, joint: Array) -> Array:
        """Score each answer, as (answer, ...)."""

    @abstractmethod
    def lead(self, assignments: Indices, joint: Array, own: int | Indices | None = 0) -> Lead:
        """Compare the best of these answers with number `own`, which may differ along the last axis, or with itself."""

    @abstractmethod
    def figures(self, answers: ArrayLike, scores: Array) -> Array:
        """Turn the scores of some answers, each given its outcome, into the figure that a reader is told."""

    @abstractmethod
    def reported(self, figures: ArrayLike, certain: ArrayLike) -> Array:
        """Return the figures as they may be shown. A probability is 1 only where no other answer is possible."""

    @abstractmethod
    def stopping(self, assignments: Indices, joint: Array, earlier: Stopping | None = None) -> Stopping:
        """Find the best answer's score and loss, among these assignments and those that `earlier` was made from."""

    @abstractmethod
    def rank(self, posterior: Posterior) -> Ranking:
        """Find the best answer, its ties and its runners-up."""

    @abstractmethod
    def loss(self, posterior: Posterior, ranking: Ranking) -> float:
        """Return the expected loss of the ranking's best answer."""

    @abstractmethod
    def judge(self, factors: Sequence[Factor], answer: States, nodes: Sequence[str] = ()) -> Outcomes:
        """Judge an answer in each outcome of `nodes`, in C order, and within that in each case of the batch."""

    @abstractmethod
    def best_answers(self, factors: Sequence[Factor]) -> Indices:
        """Find the best answer in each case of the batch, as (case, node)."""

    @abstractmethod
    def conclude(self, factors: Sequence[Factor], answers: Indices) -> tuple[Array, Array]:
        """Return the figure and the expected loss of giving one answer in each case of the batch."""

    @abstractmethod
    def least_losses(self, factors: Sequence[Factor], nodes: Sequence[str], log_scale: float) -> Array:
        """Return `Stopping.loss` as (case, *outcome of `nodes`), divided by exp(`log_scale`)."""


class MostProbable(Objective):
    """The answer is argmax w(h) P(h | e), and its loss is E[w(true h), where the true h is another].

    Here every weight is 1, so the answer is the MAP and the loss is the chance of being wrong. The weights are one more
    factor wherever a maximum over h is taken, so H is never listed unless the caller has listed it.
    """

    def weights(self, assignments: ArrayLike) -> Array:
        """Return w(h) for state indices given as (..., node)."""
        return np.ones(np.shape(assignments)[:-1])

    @property
    def weight_factors(self) -> list[Factor]:
        """Factors whose product is w(h)."""
        return []

    def scores(self, assignments: Indices, joint: Array) -> Array:
        return joint

    def lead(self, assignments: Indices, joint: Array, own: int | Indices | None = 0) -> Lead:
        scores = self.scores(assignments, joint)
        top = np.maximum.reduce(scores)
        return Lead(top if own is None else pick(scores, own), top, top)

    def figures(self, answers: ArrayLike, scores: Array) -> Array:
        return np.asarray(scores / self.weights(answers))

    def reported(self, figures: ArrayLike, certain: ArrayLike) -> Array:
        return settled(figures, certain)

    def stopping(self, assignments: Indices, joint: Array, earlier: Stopping | None = None) -> Stopping:
        top, loss = top_and_rest(self.scores(assignments, joint))
        if earlier is None:
            return Stopping(top, loss)
        return Stopping(np.maximum(top, earlier.top), loss + earlier.loss + np.minimum(top, earlier.top))

    def rank(self, posterior: Posterior) -> Ranking:
        return rank(posterior, self.hypothesis, self.weight_factors)

    def loss(self, posterior: Posterior, ranking: Ranking) -> float:
        return 1 - ranking.figure

    def judge(self, factors: Sequence[Factor], answer: States, nodes: Sequence[str] = ()) -> Outcomes:
        sizes, weighted = self.network.sizes, [*factors, *self.weight_factors]
        tables = (
            reduced(factors, sizes, nodes),
            select(weighted, dict(zip(self.hypothesis, answer, strict=True))),
            reduced(weighted, sizes, nodes, by_maximum),
        )
        total, star, top = (product(table, (*nodes, BATCH)).ravel() for table in tables)
        # Among very many assignments both scores can be too small for a float, so they are compared by their ratio.
        overturn = (top > -np.inf) & (star - _finite(top) < LOG_TIE)
        return Outcomes(total, np.exp(star - _finite(total)), np.exp(top - _finite(total)), overturn)

    def best_answers(self, factors: Sequence[Factor]) -> Indices:
        return best_of_each([*factors, *self.weight_factors], self.network.sizes, self.hypothesis)

    def conclude(self, factors: Sequence[Factor], answers: Indices) -> tuple[Array, Array]:
        sizes = self.network.sizes
        scale, certain = _finite(log_total(factors, sizes)), unrivalled(factors, sizes)
        chosen = log_total([*factors, *pinned(self.hypothesis, sizes, answers)], sizes)
        probabilities = settled(np.exp(chosen - scale), certain)
        losses = self._mean_weight(factors) - probabilities * self.weights(answers)
        return probabilities, np.where(certain, 0, np.maximum(losses, 0))

    def least_losses(self, factors: Sequence[Factor], nodes: Sequence[str], log_scale: float) -> Array:
        sizes, weighted = self.network.sizes, [*factors, *self.weight_factors]
        whole = np.exp(product(reduced(weighted, sizes, nodes), (BATCH, *nodes)) - log_scale)
        top = np.exp(product(reduced(weighted, sizes, nodes, by_maximum), (BATCH, *nodes)) - log_scale)
        return np.where(whole - top > LEAST_LOSS * whole, whole - top, 0)

    def _mean_weight(self, factors: Sequence[Factor]) -> Array:
        """E[w(h)] in each case of the batch."""
        return np.ones(1)


@dataclass(frozen=True, eq=False)
class WithStakes(MostProbable):
    """The same, where w(h) is the product of the stakes of h's states."""

    stakes: Weights

    def weights(self, assignments: ArrayLike) -> Array:
        states = np.asarray(assignments)
        logs = [logs[states[..., self.hypothesis.index(name)]] for (name,), logs in self.weight_factors]
        return np.asarray(np.exp(np.sum(logs, axis=0)))

    @property
    def weight_factors(self) -> list[Factor]:
        return [
            Factor((name,), np.log([weight(self.stakes, name, state) for state in self.network.discrete(name).states]))
            for name in self.stakes
        ]

    def scores(self, assignments: Indices, joint: Array) -> Array:
        return np.asarray(joint * self.weights(assignments).reshape(-1, *[1] * (joint.ndim - 1)))

    def rank(self, posterior: Posterior) -> Ranking:
        by_score = super().rank(posterior)

        def probability(states: States, score: float) -> float:
            return min(1.0, score / float(self.weights(states)))

        runners_up = [(states, probability(states, score)) for states, score in by_score.runners_up]
        return replace(by_score, figure=probability(by_score.best, by_score.figure), runners_up=runners_up)

    def loss(self, posterior: Posterior, ranking: Ranking) -> float:
        mean_weight = self._mean_weight(posterior.factors(self.hypothesis)).item()
        return max(0.0, float(mean_weight - ranking.figure * self.weights(ranking.best)))

    def _mean_weight(self, factors: Sequence[Factor]) -> Array:
        weighted, plain = (log_total([*factors, *more], self.network.sizes) for more in (self.weight_factors, []))
        return np.asarray(np.exp(weighted - _finite(plain)))


def most_probable(network: Network, hypothesis: tuple[str, ...], stakes: Weights | None = None) -> MostProbable:
    """Return the objective of an explanation. The stakes must be in their standard form."""
    return WithStakes(network, hypothesis, stakes) if stakes else MostProbable(network, hypothesis)


def pick(scores: Array, own: int | Indices) -> Array:
    """Take one answer's scores from (answer, ...). An array of answers has one for each place on the last axis."""
    if isinstance(own, int):
        return np.asarray(scores[own])
    return np.asarray(np.take_along_axis(scores, own.reshape(*[1] * (scores.ndim - 1), -1), 0)[0])


def top_and_rest(scores: Array) -> tuple[Array, Array]:
    """Return the maximum over the first axis, and the sum of the others. Subtracting would erase a small sum."""
    rest = np.zeros(scores.shape[1:])
    while len(scores) > 1:
        half = len(scores) // 2
        first, second, odd = scores[:half], scores[half : 2 * half], scores[2 * half :]
        rest += np.minimum(first, second).sum(axis=0)
        scores = np.maximum(first, second)
        if len(odd):
            scores = np.concatenate([scores, odd])
    return scores[0], rest


def _finite(logs: Array) -> Array:
    """Return logs that are safe to subtract, with 0 for an outcome that cannot happen."""
    return np.where(logs > -math.inf, logs, 0)
