"""The rule by which a search chooses between stopping and each test, and the best plan of two from a table of pairs.

Every figure here is multiplied by the chance of the path that leads to it, so a test's figure is a plain sum over its
outcomes.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mapind_core.inference.factors import Indices
from mapind_core.network.nodes import Array
from mapind_core.planning.terms import Terms

ROUND_OFF = 1e-10

Path = tuple[tuple[str, int], ...]  # the tests done so far, each with the number of its outcome


class Policy(NamedTuple):
    """A plan without its figures."""

    test: str | None = None
    then: tuple["Policy", ...] = ()  # for every outcome of the test, whether or not it can happen

    def walk(self, path: Path = ()) -> Iterator[tuple[Path, "Policy"]]:
        """Yield this policy and every one that follows it, each with the path that leads there."""
        yield path, self
        if self.test is not None:
            for outcome, policy in enumerate(self.then):
                yield from policy.walk((*path, (self.test, outcome)))

    def with_subpolicies(self, subpolicies: Mapping[Path, "Policy"], path: Path = ()) -> "Policy":
        """Return a copy in which the policy at the end of each given path is replaced."""
        if path in subpolicies or self.test is None:
            return subpolicies.get(path, self)
        then = (
            policy.with_subpolicies(subpolicies, (*path, (self.test, outcome)))
            for outcome, policy in enumerate(self.then)
        )
        return Policy(self.test, tuple(then))


STOP = Policy()


class View(NamedTuple):
    """What one or two more tests would show, after each of some paths.

    There is a row for each outcome of each test, after row 0, which stands for no test. The columns are the same, or
    are column 0 alone when only one test is looked at.
    """

    paths: Sequence[Path]
    tests: Sequence[str]
    starts: Indices  # (1 + test,): the first row of each, starting with row 0
    chance: Array  # (path, row)
    loss: Array  # (path, row, column): of stopping after both outcomes
    noise: Array  # (path, row): how far a sampled loss after it may be off, as a multiple of its square root; else zero
    joint: Array | None = None  # (assignment, path, row), if the hypothesis is listed


class Solved(NamedTuple):
    """The best policy after one path."""

    policy: Policy
    total: float
    tests: float
    chance: float
    loss: float  # of stopping at once
    noise: float  # of a total, as `choose` takes it


def choose(totals: Array, tests: Array, tie: float, noise: Array | float = 0.0) -> tuple[Indices, Array, Array]:
    """Return the best option along the last axis, with its total and tests. A tie goes to the fewest tests.

    Answers that tie differ by at most `tie` times the loss, so that tolerance keeps a blurred tie from being a gain.
    Sampled totals tie within `noise` times their square root. It has the shape of the result.
    """
    lowest = totals.min(axis=-1, keepdims=True)
    highest = lowest * (1 + tie)
    if np.any(noise):
        noise = np.expand_dims(noise, -1)
        highest += noise * (np.sqrt(lowest) + noise)
    tied = np.where(totals <= highest, tests, np.inf)
    fewest = np.where(tied <= tied.min(axis=-1, keepdims=True) * (1 + ROUND_OFF), totals, np.inf)
    best = (fewest <= fewest.min(axis=-1, keepdims=True) * (1 + min(tie, ROUND_OFF))).argmax(axis=-1, keepdims=True)
    return best[..., 0], np.take_along_axis(totals, best, -1)[..., 0], np.take_along_axis(tied, best, -1)[..., 0]


def solve(view: View, terms: Terms) -> dict[Path, Solved]:
    """Return the best policy after each of the view's paths, by backward induction over its one or two tests.

    With k tests left after the path p, the least total is given by the Bellman equation

        V₀(p) = wrong × loss(p),    Vₖ(p) = min(V₀(p), min over tests t of cost(t) × P(p) + Σₒ Vₖ₋₁(p, t = o))

    Option 0 is to stop. `after` holds Vₖ₋₁ for each outcome of a first test, and `more` its expected further tests.
    """
    starts, chance, noise = view.starts, view.chance, view.noise * terms.wrong**0.5
    names = [None, *view.tests]
    costs = np.array([0, *map(terms.cost, view.tests)])
    counts = np.minimum(np.arange(len(names)), 1.0)
    ends = [*starts[1:].tolist(), chance.shape[1]]
    option = {name: number for number, name in enumerate(names)}
    done = np.zeros((len(view.paths), len(names)), bool)
    for number, path in enumerate(view.paths):
        done[number, [option[name] for name, _ in path if name in option]] = True

    if view.loss.shape[2] > 1:
        totals = terms.wrong * np.add.reduceat(view.loss, starts, axis=2) + chance[..., None] * costs
        own = np.repeat(np.arange(len(names)), np.subtract(ends, starts))
        totals[:, np.arange(1, len(own)), own[1:]] = np.inf
        np.copyto(totals, np.inf, where=done[:, None])
        second, after, more = choose(totals, chance[..., None] * counts, terms.tie, noise)
    else:
        second, after, more = np.zeros(chance.shape, np.intp), terms.wrong * view.loss[..., 0], np.zeros(chance.shape)
    after[:, 0], more[:, 0] = terms.wrong * view.loss[:, 0, 0], 0
    totals = np.where(done, np.inf, np.add.reduceat(after, starts, axis=1) + chance[:, :1] * costs)
    first, total, tests = choose(
        totals, np.add.reduceat(more, starts, axis=1) + chance[:, :1] * counts, terms.tie, noise[:, 0]
    )

    last = [STOP, *(Policy(names[i], (STOP,) * (ends[i] - starts[i])) for i in range(1, len(names)))]
    policies = [
        Policy(names[best], tuple([last[i] for i in seconds[starts[best] : ends[best]]])) if best else STOP
        for best, seconds in zip(first.tolist(), second, strict=True)
    ]
    figures = (figure.tolist() for figure in (total, tests, chance[:, 0], view.loss[:, 0, 0], noise[:, 0]))
    return dict(zip(view.paths, map(Solved, policies, *figures), strict=True))
