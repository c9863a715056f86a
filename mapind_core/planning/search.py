"""The best policy of one test, then of two, and so on, among many candidates.

A table of pairs holds the best last two tests after any path. So the best policy of k tests needs that table after
every path of k − 2, and backward induction does the rest. When that is too much work, only the paths of the policy
before are looked at, and if need be only the most promising tests. The result is then no longer proved best.
"""

from collections.abc import Generator, Iterator, Sequence
from functools import partial
from itertools import islice

import numpy as np

from mapind_core.base.limits import PLAN_WORK, SINGLES_WORK, room
from mapind_core.base.work import Pause, Work
from mapind_core.inference.plan import halves, in_parts
from mapind_core.network.nodes import Array
from mapind_core.planning.choosing import STOP, Path, Policy, Solved, View, choose, solve
from mapind_core.planning.cutting import weighted_entropy
from mapind_core.planning.looking import Lookahead, Outlook
from mapind_core.planning.terms import Terms
from mapind_core.stability.row import Subset

MOST_PATHS = 20_000  # that an exact search looks ahead from
MOST_FOLLOWED = 128  # paths that any other search looks ahead from
PATH_FLOATS = 200  # the memory that a path and its solution take


class PolicySearch:
    def __init__(self, outlook: Outlook, tests: Subset, terms: Terms) -> None:
        self.outlook, self.tests, self.terms = outlook, tests, terms
        self.policy, self.depth, self.proved = STOP, 0, True
        self.promise: dict[str, tuple[float, float]] = {}  # of each test alone, the lowest being the best
        self.levels: list[dict[Path, Solved]] = []  # every path that matters, by length, its tests in their order
        self.noise = 0.0  # of the whole plan's total, as `choose` takes it

    def deepen(self) -> Iterator[Pause]:
        """Let `policy` take one more test. A pause's progress is the share of this one call."""
        self.depth += 1
        if self.depth == 1:
            yield from self._trying_singles()
            return
        if self.proved:
            most = min(MOST_PATHS, room() // PATH_FLOATS)
            paths = list(islice(self._longer_paths(), most + 1))
            if not paths:
                return
            if len(paths) <= most and _affordable(look := self.outlook.look(paths, self.tests, True)):
                self.levels.append((yield from self._solved(look, len(paths))))
                self.policy = yield from self._induced()
                return
        self.proved = False
        self.policy = yield from self._extended()

    def _trying_singles(self) -> Iterator[Pause]:
        """At each pause, `policy` is the best of the tests that have been tried."""
        totals: dict[str, float] = {}
        for view in single_views(self.outlook, self.tests):
            if isinstance(view, View):
                stopping, *losses = self.terms.wrong * np.add.reduceat(view.loss[0, :, 0], view.starts)
                self.noise = float(view.noise[0, 0]) * self.terms.wrong**0.5
                for name, loss, bits in zip(view.tests, losses, information(view), strict=True):
                    if loss < np.inf:
                        totals[name] = loss + self.terms.cost(name)
                        # Of the tests that save nothing alone, those that tell most for their cost come first.
                        saves = totals[name] < stopping * (1 - self.terms.tie)
                        self.promise[name] = (totals[name] if saves else np.inf), -bits / (totals[name] or 1)
                self.policy = self._best_single(stopping, totals)
            yield Pause(len(totals) / len(self.tests))
        self.proved = len(totals) == len(self.tests)

    def _best_single(self, stopping: float, totals: dict[str, float]) -> Policy:
        names = [name for name in self.tests if name in totals]
        options = np.array([stopping, *map(totals.get, names)])
        best = int(choose(options, np.minimum(np.arange(len(options)), 1.0), self.terms.tie, self.noise)[0])
        return Policy(names[best - 1], (STOP,) * self.outlook.sizes[names[best - 1]]) if best else STOP

    def _longer_paths(self) -> Iterator[Path]:
        """The paths of the next level. Nothing needs to follow a path that leaves no loss."""
        if not self.levels:
            yield ()
            return
        for path, solved in self.levels[-1].items():
            if solved.loss > 0:
                for name in self.tests[self.tests.index(path[-1][0]) + 1 if path else 0 :]:
                    yield from ((*path, (name, outcome)) for outcome in range(self.outlook.sizes[name]))

    def _solved(self, look: Lookahead, paths: int) -> Generator[Pause, None, dict[Path, Solved]]:
        solved: dict[Path, Solved] = {}
        for view in look.views():
            if isinstance(view, View):
                solved |= solve(view, self.terms)
                if view.loss.max() == np.inf:
                    self.proved = False
            yield Pause(len(solved) / paths)
        return solved

    def _induced(self) -> Generator[Pause, None, Policy]:
        """Backward induction, from the longest paths to the empty one."""
        option = {name: number for number, name in enumerate(self.tests, 1)}
        costs = np.array([0, *map(self.terms.cost, self.tests)])
        later = self.levels[-1]
        for level in reversed(self.levels[:-1]):
            row = {path: number for number, path in enumerate(level)}
            chances = np.array([solved.chance for solved in level.values()])[:, None]
            totals, tests = chances * costs, chances * np.minimum(np.arange(len(costs)), 1)
            totals[:, 0] = [self.terms.wrong * solved.loss for solved in level.values()]
            for path, number in row.items():
                totals[number, [option[name] for name, _ in path]] = np.inf
            for path, solved in later.items():
                for place, (name, _) in enumerate(path):
                    if (earlier := path[:place] + path[place + 1 :]) in row:
                        totals[row[earlier], option[name]] += solved.total
                        tests[row[earlier], option[name]] += solved.tests
            found, noise = {}, np.array([solved.noise for solved in level.values()])
            for path, best, total, count in zip(level, *choose(totals, tests, self.terms.tie, noise), strict=True):
                policy = STOP
                if best:
                    name = self.tests[best - 1]
                    paths = ((*path, (name, outcome)) for outcome in range(self.outlook.sizes[name]))
                    ordered = (tuple(sorted(each, key=lambda seen: option[seen[0]])) for each in paths)
                    policy = Policy(name, tuple(later[each].policy if each in later else STOP for each in ordered))
                found[path] = level[path]._replace(policy=policy, total=total, tests=count)
            later = found
            yield Pause(1.0)
        return later[()].policy

    def _extended(self) -> Generator[Pause, None, Policy]:
        """The policy before, with the best two tests in place of its last one."""
        ends = [(path, policy) for path, policy in self.policy.walk() if len(path) == self.depth - 2]
        if not ends or not self.promise:
            return self.policy
        used = dict.fromkeys(policy.test for _, policy in ends if policy.test)
        tests = [*used, *(name for name in sorted(self.promise, key=self.promise.__getitem__) if name not in used)]
        paths = [path for path, _ in ends]
        if len(paths) > MOST_FOLLOWED:
            paths = yield from self._costliest(paths, tests[0])
        while paths and tests:
            look = self.outlook.look(paths, tests, True)
            if _affordable(look):
                solved = yield from self._solved(look, len(paths))
                # Where the last test is not among those looked at, the new policy could be the worse one.
                kept = {path for path, policy in ends if policy.test and policy.test not in tests}
                return self.policy.with_subpolicies({path: solved[path].policy for path in paths if path not in kept})
            tests = tests[: len(tests) * 2 // 3 if look.work < 4 * PLAN_WORK else len(tests) // 2]
            yield Pause(0.0)
        return self.policy

    def _costliest(self, paths: list[Path], test: str) -> Generator[Pause, None, list[Path]]:
        """The paths that have the most loss left to save."""
        if not _affordable(look := self.outlook.look(paths, [test], False)):
            return []
        solved = yield from self._solved(look, len(paths))
        return sorted(paths, key=lambda path: -solved[path].loss)[:MOST_FOLLOWED]


def single_views(outlook: Outlook, tests: Sequence[str]) -> Work[View]:
    """Yield what each test would show if it came first, but for those that fit neither the memory nor the time."""
    left = SINGLES_WORK
    for _, look in in_parts(list(tests), partial(outlook.look, [()], pairs=False), halves) if tests else ():
        if look.floats <= room() and look.work <= left:
            left -= look.work
            yield from look.views()
        yield Pause()


def information(view: View) -> Array:
    """Return each test's mutual information with the hypothesis after the first path, in bits, or 0 if unlisted."""
    if view.joint is None:
        return np.zeros(len(view.tests))
    entropies = np.add.reduceat(weighted_entropy(view.joint[:, 0], axis=0), view.starts)
    return np.asarray(np.maximum(entropies[0] - entropies[1:], 0) / np.log(2))


def _affordable(look: Lookahead) -> bool:
    return look.floats <= room() and look.work <= PLAN_WORK
