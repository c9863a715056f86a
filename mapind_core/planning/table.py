"""The best policies for a few candidates, by backward induction over one joint table.

Each candidate's axis gets one more slot, for "not yet observed", which holds the sum of the others. Every path is then
one cell, and each further test is one round of array arithmetic.
"""

import math
from collections.abc import Iterator

import numpy as np

from mapind_core.base.limits import room
from mapind_core.base.work import Pause
from mapind_core.inference.factors import Indices
from mapind_core.planning.choosing import STOP, Policy, choose
from mapind_core.planning.terms import Terms
from mapind_core.stability.row import Subset
from mapind_core.stability.shared import table_entries
from mapind_core.stability.solution import Solution

MOST_ENTRIES = 2**22  # of the table, and of the options at all its cells
SMALL_ENTRIES = 2**16  # up to here, the table is the quickest way even to a short plan


def table_pays(solution: Solution, tests: Subset, max_tests: int) -> bool:
    """Return whether the joint table of the tests fits, and is the quickest way to a plan of that length."""
    if solution.possible is None:
        return False
    options = (len(tests) + 1) * math.prod(solution.network.sizes[name] + 1 for name in tests)
    most = MOST_ENTRIES if max_tests > 3 else SMALL_ENTRIES
    return max(options, table_entries(solution, tests)) <= min(most, room() // 8)


class TableSearch:
    proved, noise = True, 0.0

    def __init__(self, solution: Solution, tests: Subset, terms: Terms) -> None:
        assert solution.possible is not None
        self.tests, self.terms, self.policy = tests, terms, STOP
        table = solution.posterior.table(solution.hypothesis + tests)[*solution.possible.T]
        for axis in range(1, table.ndim):
            table = np.concatenate([table, table.sum(axis=axis, keepdims=True)], axis=axis)
        self.chance = table.sum(axis=0)
        self.stopping = terms.wrong * solution.objective.stopping(solution.possible, table).loss
        self.total, self.count = self.stopping, np.zeros(self.chance.shape)
        self.choices: list[Indices] = []  # at each cell, with one test left, then with two, and so on

    def deepen(self) -> Iterator[Pause]:
        """Let `policy` take one more test, by one round of the Bellman equation in `choosing.solve`."""
        totals, counts = np.full((2, 1 + len(self.tests), *self.chance.shape), np.inf)
        totals[0], counts[0] = self.stopping, 0
        for axis, name in enumerate(self.tests):
            earlier_axes = (slice(None),) * axis
            seen, unseen = (*earlier_axes, slice(-1)), (*earlier_axes, slice(-1, None))
            chance = self.chance[unseen]
            totals[axis + 1][unseen] = self.total[seen].sum(axis=axis, keepdims=True) + self.terms.cost(name) * chance
            counts[axis + 1][unseen] = self.count[seen].sum(axis=axis, keepdims=True) + chance
        yield Pause(0.5)
        best, self.total, self.count = choose(np.moveaxis(totals, 0, -1), np.moveaxis(counts, 0, -1), self.terms.tie)
        self.choices.append(best)
        self.policy = self._policy((-1,) * len(self.tests), len(self.choices))

    def _policy(self, cell: tuple[int, ...], left: int) -> Policy:
        if not left or not self.choices[left - 1][cell]:
            return STOP
        axis = int(self.choices[left - 1][cell]) - 1
        cells = ((*cell[:axis], outcome, *cell[axis + 1 :]) for outcome in range(self.chance.shape[axis] - 1))
        return Policy(self.tests[axis], tuple(self._policy(each, left - 1) for each in cells))
