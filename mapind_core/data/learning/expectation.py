"""The E-step of EM: sharing each row that has gaps among the states that its gaps may hide, given the rest of it."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mapind_core.base.limits import EM_ROW_CASES, EM_ROW_WORK, EM_WORK, room
from mapind_core.base.work import Pause
from mapind_core.data.learning.families import Arrays, Family
from mapind_core.data.learning.linked import LinkedLines
from mapind_core.inference.factors import BATCH, Factor, Indices, Mask
from mapind_core.inference.plan import make_plan
from mapind_core.inference.scopes import Scope, tables_over
from mapind_core.network.nodes import Array

GAP = -1  # in place of a state
FLOATS_A_BATCH = 2**22  # With fewer, a large network spends its time in calls and not in sums.
MOST_COPIES = 100  # of one row that are sampled, however many cases it stands for


@dataclass(frozen=True)
class Gaps:
    """The rows in which a value that matters is not known."""

    families: Mapping[str, Family]
    linked: list[LinkedLines]
    sizes: Mapping[str, int]
    states: Mapping[str, Indices]  # each as (row of the whole table,)
    times: Array  # (row of the whole table,): how many cases each stands for
    rows: Indices

    @cached_property
    def unlinked(self) -> dict[str, Family]:
        """The families in which no number is missing."""
        linked = {name for lines in self.linked for name in lines.families}
        return {name: family for name, family in self.families.items() if name not in linked}

    def nodes(self) -> list[str]:
        """Return the discrete nodes with a gap in any of these rows."""
        return [name for name, states in self.states.items() if (states[self.rows] == GAP).any()]


class Exact:
    """The E-step by one elimination for many rows at once, in which a known state is a finding."""

    def __init__(self, gaps: Gaps) -> None:
        self.gaps, unknown = gaps, set(gaps.nodes())
        self.scopes = {name: tuple(filter(unknown.__contains__, each.scope)) for name, each in gaps.unlinked.items()}
        self.linked = {lines: tuple(filter(unknown.__contains__, lines.scope)) for lines in gaps.linked}
        self.plan = make_plan([*self.scopes.values(), *self.linked.values()], gaps.sizes)
        self.floats = self.plan.peak + 4 * self.plan.total + len(gaps.families)  # for each row
        self.floats += sum(lines.floats for lines in gaps.linked)

    @property
    def affordable(self) -> bool:
        quick = self.plan.total <= max(EM_ROW_WORK, EM_WORK / len(self.gaps.rows))
        open_cases = map(self._cases_a_row, self.linked.values())
        return quick and self.floats <= room() and all(cases <= EM_ROW_CASES for cases in open_cases)

    def _cases_a_row(self, scope: Scope) -> float:
        """Return how many combinations of these nodes' states a row leaves open, on average."""
        sizes = [self._possible(name, self.gaps.rows).sum(axis=0) for name in scope]
        return float(np.prod(sizes, axis=0, dtype=float).mean())

    def expecting(self, numbers: Arrays) -> Generator[Pause, None, tuple[Arrays, float]]:
        """Return the expected tallies, and the log likelihood of these rows up to a constant."""
        totals, likelihood = dict[str, Array](), 0.0
        size = max(1, min(max(FLOATS_A_BATCH, 64 * self.floats), room()) // self.floats)
        for start in range(0, len(self.gaps.rows), size):
            tallies, logs = self._batch(numbers, self.gaps.rows[start : start + size])
            totals = {name: totals.get(name, 0) + tally for name, tally in tallies.items()}
            likelihood += logs
            yield Pause()
        return totals, likelihood

    def _batch(self, numbers: Arrays, rows: Indices) -> tuple[Arrays, float]:
        families, times = self.gaps.unlinked, self.gaps.times[rows]
        cells = {name: self._cells(name, rows) for name in families}
        factors = [
            Factor((name, BATCH), np.where(self._possible(name, rows), 0, -np.inf)) for name in self.plan.cliques
        ]
        for name, family in families.items():
            factors.append(Factor((*self.scopes[name], BATCH), family.logs(numbers[name], cells[name], rows)))
        cases = {lines: self._cases(lines, rows) for lines in self.linked}
        for lines, (possible, states, their_rows) in cases.items():
            logs = np.full(possible.shape, -np.inf)
            logs[possible] = lines.logs(numbers, states, their_rows)
            factors.append(Factor((*self.linked[lines], BATCH), logs))
        logs, tables = tables_over(factors, self.plan, {*self.scopes.values(), *self.linked.values()} - {()})
        tables[()] = np.ones(1)
        tallies = {
            name: each.tally(cells[name], rows, tables[self.scopes[name]] * times) for name, each in families.items()
        }
        for lines, (possible, states, their_rows) in cases.items():
            tallies |= lines.tallies(numbers, states, their_rows, (tables[self.linked[lines]] * times)[possible])
        return tallies, float(logs @ times)

    def _cases(self, lines: LinkedLines, rows: Indices) -> tuple[Mask, dict[str, Indices], Indices]:
        """Return which combinations each row leaves open, as (*scope, row), and the states and the row of each."""
        scope, possible = self.linked[lines], np.ones(len(rows), bool)
        for name in scope:
            possible = possible[..., None, :] & self._possible(name, rows)
        *states, places = np.nonzero(possible)
        known = {name: self.gaps.states[name][rows[places]] for name in lines.scope}
        return possible, known | dict(zip(scope, states, strict=True)), rows[places]

    def _cells(self, name: str, rows: Indices) -> Indices:
        """With an axis for each node of the family that has gaps, and then one for the rows."""
        family, scope = self.gaps.families[name], self.scopes[name]
        axes = np.indices([*(self.gaps.sizes[node] for node in scope), 1], sparse=True)
        known = {node: self.gaps.states[node][rows] for node in family.scope}
        return family.cells(known | dict(zip(scope, axes, strict=False)))

    def _possible(self, name: str, rows: Indices) -> Mask:
        """(state, row)"""
        states = self.gaps.states[name][rows]
        return np.asarray((states == GAP) | (states == np.arange(self.gaps.sizes[name])[:, None]))


class Sampled:
    """The E-step by Gibbs sampling, for a network that is too densely linked. Each call draws every gap anew."""

    def __init__(self, gaps: Gaps, rng: np.random.Generator) -> None:
        self.families, self.sizes, self.rng = gaps.families, gaps.sizes, rng
        self.unlinked, self.linked = gaps.unlinked, gaps.linked
        times = gaps.times[gaps.rows]
        copies = np.minimum(np.ceil(times), MOST_COPIES).astype(int)  # Equal rows are drawn apart.
        self.rows, self.times = np.repeat(gaps.rows, copies), np.repeat(times / copies, copies)
        self.drawn = {name: np.maximum(states[self.rows], 0) for name, states in gaps.states.items()}
        self.gaps = {name: np.flatnonzero(gaps.states[name][self.rows] == GAP) for name in gaps.nodes()}

    def expecting(self, numbers: Arrays) -> Generator[Pause, None, Arrays]:
        for name, at in self.gaps.items():
            logs = self.rng.gumbel(size=(self.sizes[name], len(at)))  # With this noise, the largest log is a fair draw.
            for other, family in self.unlinked.items():
                if name in family.scope:
                    states = {node: self.drawn[node][at] for node in family.scope}
                    cells = family.cells(states | {name: np.arange(self.sizes[name])[:, None]})
                    logs += family.logs(numbers[other], cells, self.rows[at])
            for lines in self.linked:
                if name in lines.scope:
                    states = {node: self.drawn[node][at] for node in lines.scope}
                    for state in range(self.sizes[name]):
                        logs[state] += lines.logs(numbers, states | {name: np.full(len(at), state)}, self.rows[at])
            self.drawn[name][at] = logs.argmax(axis=0)
            yield Pause()
        tallies = {
            name: each.tally(each.cells(self.drawn), self.rows, self.times) for name, each in self.unlinked.items()
        }
        for lines in self.linked:
            tallies |= lines.tallies(numbers, self.drawn, self.rows, self.times)
            yield Pause()
        return tallies
