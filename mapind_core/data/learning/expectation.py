"""The E-step of EM: sharing each row that has gaps among the states that its gaps may hide, given the rest of it."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass

import numpy as np

from mapind_core.base.limits import EM_ROW_WORK, EM_WORK, room
from mapind_core.base.work import Pause
from mapind_core.data.learning.families import Family
from mapind_core.inference.factors import BATCH, Factor, Indices
from mapind_core.inference.plan import make_plan
from mapind_core.inference.scopes import tables_over
from mapind_core.network.nodes import Array

Arrays = dict[str, Array]  # a tally, or numbers, for each family
GAP = -1  # in place of a state
FLOATS_A_BATCH = 2**20
MOST_COPIES = 100  # of one row that are sampled, however many cases it stands for


@dataclass(frozen=True)
class Gaps:
    """The rows in which a state that matters is not known."""

    families: Mapping[str, Family]
    sizes: Mapping[str, int]
    states: Mapping[str, Indices]  # each as (row of the whole table,)
    times: Array  # (row of the whole table,): how many cases each stands for
    rows: Indices

    def nodes(self) -> list[str]:
        """Those with a gap in any of these rows."""
        return [name for name, states in self.states.items() if (states[self.rows] == GAP).any()]


class Exact:
    """By one elimination for many rows at once, in which a known state is a finding."""

    def __init__(self, gaps: Gaps) -> None:
        self.gaps, unknown = gaps, set(gaps.nodes())
        self.scopes = {name: tuple(filter(unknown.__contains__, each.scope)) for name, each in gaps.families.items()}
        self.plan = make_plan(self.scopes.values(), gaps.sizes)
        self.floats = self.plan.peak + 4 * self.plan.total + len(self.scopes)  # for each row

    @property
    def affordable(self) -> bool:
        quick = self.plan.total <= max(EM_ROW_WORK, EM_WORK / len(self.gaps.rows))
        return quick and self.floats <= room()

    def expecting(self, numbers: Arrays) -> Generator[Pause, None, tuple[Arrays, float]]:
        """The expected tallies, and the log likelihood of these rows up to a constant."""
        totals, likelihood = dict[str, Array](), 0.0
        size = max(1, min(max(FLOATS_A_BATCH, 64 * self.floats), room()) // self.floats)
        for start in range(0, len(self.gaps.rows), size):
            tallies, logs = self._batch(numbers, self.gaps.rows[start : start + size])
            totals = {name: totals.get(name, 0) + tally for name, tally in tallies.items()}
            likelihood += logs
            yield Pause()
        return totals, likelihood

    def _batch(self, numbers: Arrays, rows: Indices) -> tuple[Arrays, float]:
        families, times = self.gaps.families, self.gaps.times[rows]
        cells = {name: self._cells(name, rows) for name in families}
        factors = [self._finding(name, rows) for name in self.plan.cliques]
        for name, family in families.items():
            factors.append(Factor((*self.scopes[name], BATCH), family.logs(numbers[name], cells[name], rows)))
        logs, tables = tables_over(factors, self.plan, set(filter(None, self.scopes.values())))
        shares = {name: tables[scope] if scope else np.ones(1) for name, scope in self.scopes.items()}
        tallies = {name: family.tally(cells[name], rows, shares[name] * times) for name, family in families.items()}
        return tallies, float(logs @ times)

    def _cells(self, name: str, rows: Indices) -> Indices:
        """With an axis for each node of the family that has gaps, and then one for the rows."""
        family, scope = self.gaps.families[name], self.scopes[name]
        axes = np.indices([*(self.gaps.sizes[node] for node in scope), 1], sparse=True)
        known = {node: self.gaps.states[node][rows] for node in family.scope}
        return family.cells(known | dict(zip(scope, axes, strict=False)))

    def _finding(self, name: str, rows: Indices) -> Factor:
        states = self.gaps.states[name][rows]
        possible = (states == GAP) | (states == np.arange(self.gaps.sizes[name])[:, None])
        return Factor((name, BATCH), np.where(possible, 0, -np.inf))


class Sampled:
    """By Gibbs sampling, for a network that is too densely linked. Each call draws every gap once more."""

    def __init__(self, gaps: Gaps, rng: np.random.Generator) -> None:
        self.families, self.sizes, self.rng = gaps.families, gaps.sizes, rng
        times = gaps.times[gaps.rows]
        copies = np.minimum(np.ceil(times), MOST_COPIES).astype(int)  # Equal rows are drawn apart.
        self.rows, self.times = np.repeat(gaps.rows, copies), np.repeat(times / copies, copies)
        self.drawn = {name: np.maximum(states[self.rows], 0) for name, states in gaps.states.items()}
        self.gaps = {name: np.flatnonzero(gaps.states[name][self.rows] == GAP) for name in gaps.nodes()}

    def expecting(self, numbers: Arrays) -> Generator[Pause, None, Arrays]:
        for name, at in self.gaps.items():
            logs = self.rng.gumbel(size=(self.sizes[name], len(at)))  # With this noise, the largest log is a fair draw.
            for other, family in self.families.items():
                if name in family.scope:
                    states = {node: self.drawn[node][at] for node in family.scope}
                    cells = family.cells(states | {name: np.arange(self.sizes[name])[:, None]})
                    logs += family.logs(numbers[other], cells, self.rows[at])
            self.drawn[name][at] = logs.argmax(axis=0)
            yield Pause()
        return {name: each.tally(each.cells(self.drawn), self.rows, self.times) for name, each in self.families.items()}
