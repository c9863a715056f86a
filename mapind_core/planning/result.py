"""A plan as plain values: a tree of tests for a discrete hypothesis, or sets of measurements for a continuous one."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Self

from mapind_core.planning.terms import Terms

STEP_BYTES = 500  # of Python objects, for each step of a plan
NODE_BYTES = 100  # more, for each hypothesis node

# "cut": a continuous test was cut into ranges. "lookahead": the search looked only two tests ahead, or at only some of
# the candidates. "unfinished": it has not yet reached `max_tests`. "discrete only": a decision's
# continuous tests were left out.
Caveat = Literal["cut", "lookahead", "unfinished", "discrete only"]


class _Ends(NamedTuple):
    low: float
    high: float


class Range(_Ends):
    """An outcome of a continuous test: from `low` up to, but not including, `high`. The outer ends are infinite."""

    typical: float  # a value inside it, which can be entered as a finding

    @classmethod
    def around(cls, typical: float, low: float, high: float) -> Self:
        """Return the range from `low` to `high`, with a typical value."""
        found = cls(low, high)
        found.typical = typical
        return found


Outcome = str | Range


@dataclass(frozen=True, repr=False)
class PlanStep:
    test: str | None  # None where the plan stops
    branches: dict[Outcome, "PlanStep"]  # for each outcome that can happen
    chance: float  # of reaching this step
    assignment: dict[str, str]  # the answer here, under the stakes
    probability: float  # that this answer is right, and 1 only if that is certain. For a decision, read `value`
    loss: float = 0.0  # E[w(true h), where it is not this answer], given that the step is reached
    exact: bool = True  # False after a continuous test, where the figures come from a sample

    @property
    def value(self) -> float:
        """For a decision, the expected value of the option that is taken here."""
        return self.probability

    def walk(self) -> Iterator["PlanStep"]:
        """Yield this step and all that can follow it, each before its own branches."""
        yield self
        for branch in self.branches.values():
            yield from branch.walk()

    def __repr__(self) -> str:
        action = f"answer {self.assignment}" if self.test is None else f"observe {self.test!r}"
        return f"<Step: {action}, chance {self.chance:.4g}>"


@dataclass(frozen=True)
class Budget:
    """What the best plan that was found of at most `tests` tests on a path achieves."""

    tests: int
    total: float  # mean_cost + wrong × loss
    loss: float  # E[w(true h), where the final answer is not the true h]
    right: float  # the chance that the final answer is right; 1 only if that is certain
    mean_tests: float
    mean_cost: float
    optimal: bool
    exact: bool = True  # False if the figures are estimates

    @property
    def value(self) -> float:
        """For a decision, `right` is the expected value at the endings, and this is that less the cost of the tests."""
        return self.right - self.mean_cost


@dataclass(frozen=True, repr=False)
class Plan:
    """Its figures are those of its last budget."""

    first: PlanStep
    budgets: tuple[Budget, ...]  # for 0, 1, 2 ... tests, as far as the search has come
    terms: Terms
    searched: int  # The search has been through the plans of up to this many tests.
    why_not: frozenset[Caveat] = frozenset()  # why it is not proved best
    progress: float = 1.0

    @property
    def max_tests(self) -> int:
        return self.terms.max_tests

    @property
    def opening(self) -> tuple[str, ...]:
        """Return what to observe first."""
        return () if self.first.test is None else (self.first.test,)

    @property
    def tests(self) -> tuple[str, ...]:
        """Return every node that is observed on some branch."""
        return tuple(dict.fromkeys(step.test for step in self.first.walk() if step.test is not None))

    @property
    def optimal(self) -> bool:
        """Return whether no plan of up to `max_tests` is better, beyond the tie tolerance."""
        return not self.why_not

    @property
    def total(self) -> float:
        return self.budgets[-1].total

    @property
    def loss(self) -> float:
        return self.budgets[-1].loss

    @property
    def right(self) -> float:
        return self.budgets[-1].right

    @property
    def value(self) -> float:
        """For a decision, the expected value at the plan's endings, less the expected cost of its tests."""
        return self.budgets[-1].value

    @property
    def mean_tests(self) -> float:
        return self.budgets[-1].mean_tests

    @property
    def mean_cost(self) -> float:
        return self.budgets[-1].mean_cost

    @property
    def exact(self) -> bool:
        return self.budgets[-1].exact

    @property
    def exact_effort(self) -> bool:
        """Return whether `mean_tests` and `mean_cost` are exact, as they are until a test follows a continuous one."""
        return all(step.exact for step in self.first.walk() if step.test is not None)

    @property
    def nbytes(self) -> int:
        return sum(STEP_BYTES + NODE_BYTES * len(step.assignment) for step in self.first.walk())

    def __repr__(self) -> str:
        start = "no test" if self.first.test is None else f"{self.first.test!r} first"
        proof = "optimal" if self.optimal else "not proved best"
        tests = f"{'' if self.exact_effort else 'about '}{self.mean_tests:.3g} tests on average"
        total = f"total {'' if self.exact else 'about '}{self.total:.4g}"
        figure = f"value {self.value:.6g}" if self.terms.deciding else total
        return f"<Plan: {start}, {tests}, {figure}, {proof}>"


@dataclass(frozen=True)
class MeasurementSet:
    """The best set that was found of at most `tests` measurements."""

    tests: int
    nodes: tuple[str, ...]
    cost: float
    spread: dict[str, float]  # each hypothesis node's standard deviation afterwards, as a root mean square
    share: float  # of the variance that is left, averaged over the hypothesis nodes
    total: float  # cost + wrong × share
    exact: bool = True
    optimal: bool = True


@dataclass(frozen=True)
class Measurements:
    budgets: tuple[MeasurementSet, ...]  # for 0, 1, 2 ... measurements, as far as the search has come
    terms: Terms
    searched: int  # The search has been through the sets of up to this many measurements.
    progress: float = field(default=1.0, repr=False)

    @property
    def max_tests(self) -> int:
        return self.terms.max_tests

    @property
    def total(self) -> float:
        return self.budgets[-1].total

    @property
    def exact(self) -> bool:
        return self.budgets[-1].exact

    @property
    def opening(self) -> tuple[str, ...]:
        """Return what to measure: the best set if there are costs, and otherwise the fewest that narrow the answer."""
        if self.terms.priced:
            return self.tests
        return next((budget.nodes for budget in self.budgets if budget.nodes), ())

    @property
    def tests(self) -> tuple[str, ...]:
        """Return the nodes of the best set."""
        return self.budgets[-1].nodes

    @property
    def optimal(self) -> bool:
        """Return whether no set of up to `max_tests` measurements is better."""
        return self.searched == self.max_tests and self.budgets[-1].optimal

    @property
    def nbytes(self) -> int:
        return sum(STEP_BYTES + NODE_BYTES * len(budget.spread) for budget in self.budgets)


AnyPlan = Plan | Measurements
