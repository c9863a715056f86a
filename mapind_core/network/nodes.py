"""The two kinds of node, and the utilities of an influence diagram. A `Network` checks their numbers."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mapind_core.base.arguments import finite
from mapind_core.base.errors import MapindError, NodeError
from mapind_core.base.numerals import DECIMALS, number

Array = NDArray[np.float64]
Position = tuple[float, float]  # of the card's centre, in pixels; y points down


@dataclass(frozen=True, eq=False)
class _Node:
    name: str
    _: KW_ONLY
    label: str = ""
    units: str = ""
    description: str = ""
    position: Position | None = None
    entered: bool = True  # False while its numbers are placeholders that nobody typed

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise NodeError(f"A node's name must be some text, not {self.name!r}.")
        if not all(isinstance(text, str) for text in (self.label, self.units, self.description)):
            raise NodeError(f"The label, the units and the description of {self.name!r} must be text.", self.name)
        if self.position is not None:
            try:
                x, y = (finite("", value) for value in self.position)
            except (TypeError, ValueError):
                raise NodeError(f"The position of {self.name!r} is not a pair of finite numbers.", self.name) from None
            object.__setattr__(self, "position", (x, y))

    def _keep_names(self, **fields: Iterable[str]) -> None:
        for field, given in fields.items():
            names = tuple(given) if isinstance(given, Iterable) else (given,)
            if not all(isinstance(name, str) for name in names):
                raise NodeError(f"The {field} of {self.name!r} must be a list of names, not {given!r:.60}.", self.name)
            object.__setattr__(self, field, names)

    def _keep_arrays(self, **fields: ArrayLike) -> None:
        for field, numbers in fields.items():
            try:
                array = np.array(numbers, dtype=float, order="C")
            except (TypeError, ValueError, OverflowError):
                raise NodeError(f"The {field} of {self.name!r} is not an array of numbers.", self.name) from None
            array.flags.writeable = False
            object.__setattr__(self, field, array)


@dataclass(frozen=True, eq=False)
class DiscreteNode(_Node):
    """P(state | parents) as a table."""

    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Array  # (*parents, state)
    _: KW_ONLY
    state_labels: tuple[str, ...] = ()  # none, or one for each state, where "" is no label
    edges: tuple[float, ...] = ()  # none, or the rising or falling bounds of the intervals: one more than the states
    # None, or the state that each interval belongs to, where the intervals are not simply the states' in their order.
    # A state may then have no interval, and "" is an interval that no state has.
    interval_states: tuple[str, ...] = ()
    choice: bool = False  # a decision, which has no parents and which the user sets as a finding
    shown: tuple[str, ...] = ()  # for a choice, what is known when it is made: the arcs into it
    # (*parents): for a learned row, the cases in which the node and all its parents were recorded. The smoothing is
    # included, so each is above zero, and a count times its row gives the parameters of that row's Dirichlet.
    counts: Array | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._keep_names(states=self.states, parents=self.parents, state_labels=self.state_labels)
        self._keep_names(interval_states=self.interval_states, shown=self.shown)
        self._keep_arrays(table=self.table)
        if self.counts is not None:
            self._keep_arrays(counts=self.counts)
        if not any(self.state_labels):
            object.__setattr__(self, "state_labels", ())
        try:
            edges = tuple(float(edge) + 0.0 for edge in self.edges)  # adding 0.0 turns -0.0 into 0.0
        except (TypeError, ValueError, OverflowError):
            raise NodeError(f"The edges of {self.name!r} must be a list of numbers.", self.name) from None
        object.__setattr__(self, "edges", edges)
        object.__setattr__(self, "choice", bool(self.choice))

    def state_at(self, value: float) -> str | None:
        """Return the state whose interval holds the value, if any. One named as in (2, 10] lacks its lower bound."""
        index = interval_at(self.edges, value)
        if index is not None and self.interval_owners[index] in self._open_below:
            index = interval_at(self.edges, math.nextafter(value, -math.inf))
        return None if index is None else self.interval_owners[index] or None

    @cached_property
    def _open_below(self) -> set[str]:
        """The states that are named as in (2, 10], or labelled so where a format does not allow that name."""
        return {state for state, text in self._spellings if re.fullmatch(r"\(.+,.+]", text)}

    @property
    def _spellings(self) -> list[tuple[str, str]]:
        """Each state with its name, and then each with its label."""
        return [*zip(self.states, self.states, strict=True), *zip(self.states, self.state_labels, strict=False)]

    @property
    def interval_owners(self) -> tuple[str, ...]:
        """For each interval in turn, its state."""
        return self.interval_states or self.states

    def bounds(self) -> dict[str, tuple[float, float]]:
        """Return the lower and the upper bound of each state that has an interval."""
        return {state: ends for state, ends in zip(self.interval_owners, intervals(self.edges), strict=False) if state}

    def states_spelt_as(self, value: float) -> list[str]:
        """Return the states whose name or label is this number."""
        return self._states_by_number.get(value, [])

    @cached_property
    def _states_by_number(self) -> dict[float, list[str]]:
        found: dict[float, list[str]] = {}
        for state, text in self._spellings:
            with suppress(MapindError):
                found.setdefault(number(text, DECIMALS["comma" if "," in text else "point"]), []).append(state)
        return found

    def interval_names(self) -> tuple[str, ...]:
        """Return for each state its interval, in words that cannot be taken for a number, or else its name."""
        bounds = self.bounds()
        names = {state: interval_words(low, high) for state, (low, high) in bounds.items()}
        names |= {state: f"exactly {names[state]}" for state, (low, high) in bounds.items() if low == high}
        return tuple(names.get(state, state) for state in self.states)

    def state_words(self) -> tuple[str, ...]:
        """Return for each state its label, or else its interval in words, or else its name."""
        words = {state: interval_words(*ends) for state, ends in self.bounds().items()}
        words |= {state: label for state, label in zip(self.states, self.state_labels, strict=False) if label}
        return tuple(words.get(state, state) for state in self.states)

    def shown_states(self) -> tuple[str, ...]:
        """Return `state_words`, except that a name which is a word stays before its interval: "high (200 or more)".

        A name with a digit in it, such as "s0" or "a14_0", is taken for a code or for the interval itself.
        """
        shown, labels = list(self.state_words()), self.state_labels or ("",) * len(self.states)
        for i, (state, label) in enumerate(zip(self.states, labels, strict=True)):
            is_word = sum(map(str.isalpha, state)) > 1 and not any(map(str.isdigit, state))
            if is_word and not label and shown[i] != state:
                shown[i] = f"{state} ({shown[i]})"
        return tuple(shown)

    def with_table(self, table: Array, parents: Sequence[str] | None = None) -> "DiscreteNode":
        """Return the node with other numbers, which rest on no cases. `replace` would wrongly keep the counts."""
        parents = self.parents if parents is None else tuple(parents)
        unchanged = parents == self.parents and np.array_equal(table, self.table)
        return replace(self, parents=parents, table=table, counts=self.counts if unchanged else None)

    def with_states(self, states: Sequence[str], table: Array) -> "DiscreteNode":
        """Return the node with states added, removed or reordered. Each that stays keeps its label and interval."""
        label_of = dict(zip(self.states, self.state_labels, strict=False))
        labels = tuple(label_of.get(state, "") for state in states)
        changed = replace(self.with_table(table), states=tuple(states), state_labels=labels)
        return changed.with_intervals(self.edges, [state if state in states else "" for state in self.interval_owners])

    def with_intervals(self, edges: Sequence[float], owners: Sequence[str]) -> "DiscreteNode":
        """Give the intervals between `edges` to these states in turn, and keep that in its simplest form."""
        owned = [place for place, state in enumerate(owners) if state]
        if not edges or not owned:
            return replace(self, edges=(), interval_states=())
        edges, owners = tuple(edges[owned[0] : owned[-1] + 2]), tuple(owners[owned[0] : owned[-1] + 1])
        if owners != self.states and owners[::-1] == self.states:
            edges, owners = edges[::-1], self.states
        return replace(self, edges=edges, interval_states=() if owners == self.states else owners)


@dataclass(frozen=True, eq=False)
class ContinuousNode(_Node):
    """N(intercept + coefficients · continuous parents, variance), for each assignment of the discrete parents."""

    discrete_parents: tuple[str, ...]
    continuous_parents: tuple[str, ...]
    intercept: Array  # (*discrete parents)
    coefficients: Array  # (*discrete parents, continuous parent)
    variance: Array  # (*discrete parents)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._keep_names(discrete_parents=self.discrete_parents, continuous_parents=self.continuous_parents)
        self._keep_arrays(intercept=self.intercept, coefficients=self.coefficients, variance=self.variance)

    @property
    def parents(self) -> tuple[str, ...]:
        return self.discrete_parents + self.continuous_parents


@dataclass(frozen=True, eq=False)
class Utility(_Node):
    """What each assignment of some discrete nodes is worth. The utilities of a diagram are summed."""

    parents: tuple[str, ...]
    table: Array  # (*parents)

    def __post_init__(self) -> None:
        super().__post_init__()
        self._keep_names(parents=self.parents)
        self._keep_arrays(table=self.table)

    def with_table(self, table: Array, parents: Sequence[str] | None = None) -> "Utility":
        """Return the utility with other numbers."""
        return replace(self, parents=self.parents if parents is None else tuple(parents), table=table)


Node = DiscreteNode | ContinuousNode
Element = Node | Utility  # whatever has a card in the drawing


def arcs_into(element: Element) -> tuple[str, ...]:
    """Return where the arcs into an element start: at its parents or, for a choice, at what it is shown."""
    return element.shown if isinstance(element, DiscreteNode) and element.choice else element.parents


def falling(edges: Sequence[float]) -> bool:
    """Return whether the intervals are listed from the highest down."""
    return bool(edges) and edges[0] > edges[-1]


def intervals(edges: Sequence[float]) -> list[tuple[float, float]]:
    """Return the lower and the upper bound of each state."""
    pairs = list(pairwise(edges))
    return [(low, high) for high, low in pairs] if falling(edges) else pairs


def are_edges(edges: Sequence[float], states: int) -> bool:
    """Return whether these can bound that many intervals. Two equal edges make a state of one finite value."""
    bounds = intervals(edges)
    in_order = all(low <= high and low < math.inf and high > -math.inf for low, high in bounds)
    return in_order and len(bounds) == states and len(set(bounds)) == states


def interval_at(edges: Sequence[float], value: float) -> int | None:
    """Return the number of the interval that holds the value, if any does.

    An interval holds its lower bound, unless the one below it is just that value. The highest holds both its bounds.
    """
    if falling(edges):
        from_below = interval_at(edges[::-1], value)
        return None if from_below is None else len(edges) - 2 - from_below
    if not edges or not edges[0] <= value <= edges[-1]:
        return None
    start, end = bisect_left(edges, value), bisect_right(edges, value)
    if end - start == 2:
        return start
    return min(end, len(edges) - 1) - 1


def interval_words(low: float, high: float) -> str:
    start, end = (repr(edge).removesuffix(".0") for edge in (low, high))
    if low == high:
        return start
    if low == -math.inf:
        return "any value" if high == math.inf else f"below {end}"
    return f"{start} or more" if high == math.inf else f"{start} to {end}"
