"""A network in the making. Every reader declares its nodes, links them and fills them in, and this checks each step."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from mapind_core.base.errors import MapindError, NodeError, TooLarge, did_you_mean
from mapind_core.base.limits import MAX_NETWORK_ENTRIES, check_node_count, check_table_size
from mapind_core.formats import file_notes
from mapind_core.formats.faults import fault, located
from mapind_core.formats.file_notes import Notes
from mapind_core.formats.networks.contents import Contents
from mapind_core.formats.networks.details import Details, details, numbers_in, state_labels
from mapind_core.formats.networks.linear import Linear
from mapind_core.formats.networks.memory import note_assumptions
from mapind_core.network.checks import repeated
from mapind_core.network.model import Network
from mapind_core.network.nodes import Array, ContinuousNode, DiscreteNode, Element, Utility, are_edges
from mapind_core.question import Question

NO_STATE = -1  # in place of a state's index, for a row of a deterministic table that the file leaves open
_ROUND_OFF = 1e-6  # how far below zero a program in single precision may leave 1 minus the rest of a row


@dataclass
class Draft:
    """A node as the file has it."""

    name: str
    line: int  # of its declaration, and then of its table
    states: Sequence[str] | None  # None for a continuous node
    details: Details
    notes: Notes  # of the whole file
    state_labels: tuple[str, ...] = ()
    edges: tuple[float, ...] = ()
    choice: bool = False
    linked: bool = False
    discrete_parents: tuple["Draft", ...] = ()
    continuous_parents: tuple[str, ...] = ()
    shown: tuple[str, ...] = ()
    node: Element | None = None

    @property
    def rows(self) -> tuple[int, ...]:
        """The number of states of each discrete parent."""
        return tuple(len(parent.states or ()) for parent in self.discrete_parents)

    @property
    def width(self) -> int:
        """How many numbers a row has."""
        return len(self.continuous_parents) + 2 if self.states is None else len(self.states)

    def as_rows(self, numbers: ArrayLike, child_slowest: bool = False) -> Array:
        """Shape a flat table as (row, state). The last parent varies fastest, after the child unless it is slowest."""
        flat = np.asarray(numbers, dtype=float).ravel()
        check_count(flat, math.prod(self.rows) * self.width, f"The table of {self.name!r}", self.line)
        return flat.reshape(self.width, -1).T if child_slowest else flat.reshape(-1, self.width)

    def certain_table(self, words: Iterable[str], index_of: Callable[[str], int | None]) -> Array:
        """Return the rows of a deterministic table, from the one state that each gives."""

        def index(word: str) -> int:
            if (found := index_of(word)) is None:
                raise fault(self.line, f"The table of {self.name!r} gives {word!r}, which is not one of its states.")
            return found

        indices = np.fromiter(map(index, words), dtype=np.intp)
        if len(indices) != (rows := math.prod(self.rows)):
            raise fault(self.line, f"The table of {self.name!r} gives {len(indices):,} states, but needs {rows:,}.")
        return np.asarray(indices[:, None] == np.arange(self.width), dtype=float)

    def fill(self, numbers: ArrayLike, child_slowest: bool = False) -> None:
        """Take the table. A row of zeros was never entered, and gets equal probabilities."""
        rows = without_round_off(self.as_rows(numbers, child_slowest))
        if (empty := ~np.any(rows, axis=1, keepdims=True)).any():
            self._mark_as_not_entered()
            rows = np.where(empty, 1 / self.width, rows)
        self.node = DiscreteNode(
            self.name,
            tuple(self.states or ()),
            tuple(parent.name for parent in self.discrete_parents),
            self._by_parents(rows),
            state_labels=self.state_labels,
            edges=self.edges,
            choice=self.choice,
            shown=self.shown,
            **self.details,
        )

    def fill_with_gaps(self, rows: Array) -> None:
        """NaN is a missing entry. Those of a row share what is left of it equally."""
        if (missing := np.isnan(rows)).any():
            self._mark_as_not_entered()
            with np.errstate(all="ignore"):
                left = np.maximum(1 - np.where(missing, 0, rows).sum(axis=1, keepdims=True), 0)
                rows = np.where(missing, left / missing.sum(axis=1, keepdims=True), rows)
        self.fill(rows)

    def fill_evenly(self) -> None:
        """Give each row even odds, for a choice or as placeholders where the file has no numbers."""
        shape = math.prod(self.rows), self.width
        if self.states is None:
            self.fill_regressions(np.full(shape, np.nan))
        else:
            self.fill(np.full(shape, 1 / self.width if self.choice else 0.0))

    def fill_regressions(self, rows: Array) -> None:
        """Fill in a continuous node.

        Each row is an intercept, a variance and the coefficients. NaN is missing, and is taken from N(0, 1).
        """
        if (missing := np.isnan(rows)).any():
            self._mark_as_not_entered()
            rows = np.where(missing, [0.0, 1.0] + [0.0] * len(self.continuous_parents), rows)
        self._make_continuous(rows)

    def fill_normals(self, normals: Iterable[Linear]) -> None:
        """Take a distribution for each assignment of the discrete parents, the last varying fastest."""
        columns = {parent: i for i, parent in enumerate(self.continuous_parents, 2)}
        table = np.zeros((math.prod(self.rows), self.width))  # (row, intercept + variance + coefficients)
        count = 0
        for count, normal in enumerate(normals, 1):
            if count > len(table):
                break
            table[count - 1, :2] = normal.constant, normal.variance
            for name, slope in normal.slopes.items():
                if name not in columns:
                    raise fault(
                        self.line, f"The equation of {self.name!r} uses {name!r}, not a continuous parent of it."
                    )
                table[count - 1, columns[name]] = slope
        if count != len(table):
            raise fault(
                self.line, f"{self.name!r} needs exactly {len(table):,} normal distributions, one for each row."
            )
        self._make_continuous(table)

    def _make_continuous(self, rows: Array) -> None:
        table = self._by_parents(rows)
        parents = tuple(parent.name for parent in self.discrete_parents), self.continuous_parents
        self.node = ContinuousNode(self.name, *parents, table[..., 0], table[..., 2:], table[..., 1], **self.details)

    def _by_parents(self, rows: Array) -> Array:
        """Return the rows with an axis for each discrete parent."""
        return rows.reshape(*self.rows, self.width)

    def _mark_as_not_entered(self) -> None:
        self.details["entered"] = False
        self.notes.add(file_notes.PLACEHOLDERS, self.name)


class UtilityDraft(Draft):
    """A utility as the file has it, with one number in each row."""

    @property
    def width(self) -> int:
        return 1

    def fill(self, numbers: ArrayLike, child_slowest: bool = False) -> None:
        """Take the table."""
        parents = tuple(parent.name for parent in self.discrete_parents)
        self.node = Utility(self.name, parents, self.as_rows(numbers).reshape(self.rows), **self.details)

    def fill_with_gaps(self, rows: Array) -> None:
        """NaN is a missing entry, whose placeholder is 0."""
        if (missing := np.isnan(rows)).any():
            self._mark_as_not_entered()
        self.fill(np.where(missing, 0.0, rows))

    def fill_evenly(self) -> None:
        """Give each row a placeholder."""
        self.fill_with_gaps(np.full(self.rows, np.nan))


class Drafts:
    def __init__(self, forgets: bool = False) -> None:
        """`forgets` says that in this format a decision sees nothing but its own parents."""
        self.notes = Notes()
        self._forgets = forgets
        self.keeps_utilities = True
        self._by_name: dict[str, Draft] = {}
        self._by_folded_name: defaultdict[str, list[Draft]] = defaultdict(list)
        self._left_out: dict[str, str] = {}  # the kind of each
        self._entries = 0

    def __contains__(self, name: str) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Draft:
        return self._by_name[name]

    def declare(self, name: str, line: int, states: Sequence[str] | None, properties: Mapping[str, str]) -> None:
        """Declare a node. The module `details` has the keys of `properties`."""
        draft = Draft(name, line, states, details(name, properties), self.notes)
        self._add(draft)
        if states is not None and not (states and all(states)):
            raise fault(line, f"Node {name!r} needs at least one state, and a name for each.")
        if (twice := repeated(states or ())) is not None:
            raise fault(line, f"Node {name!r} has the state {twice!r} twice.")
        if states is not None:
            self._read_meaning(draft, states, properties)

    def declare_utility(self, name: str, line: int, properties: Mapping[str, str]) -> None:
        """Declare a utility."""
        self._add(UtilityDraft(name, line, (), details(name, properties), self.notes))

    def give_up_utilities(self, note: str, name: str) -> None:
        """Leave out every utility, since this one cannot be held and the rest would give a wrong total."""
        self.keeps_utilities = False
        self.notes.add(note, name)

    def leave_out(self, name: str, kind: str) -> None:
        """Leave out what is no part of the network, such as a constant."""
        self._left_out[name] = kind
        self._by_name.pop(name, None)

    def connect(self, name: str, parents: Sequence[str], line: int) -> Draft | None:
        """Take the arcs into any part of an influence diagram, and return its draft if its table is to be read.

        A decision's parents are what it is shown, and its table is at most a stored solution.
        """
        if name in self._left_out and name not in self:
            return None
        draft = self._find(name, line, f"There is a table for {name!r}")
        if draft.choice:
            draft.shown = tuple(parent.name for parent in self._parents(draft, parents, line))
            return None
        if isinstance(draft, UtilityDraft) and not all(each.states for each in self.find_parents(name, parents, line)):
            self.give_up_utilities(file_notes.UTILITY_PARENTS, draft.name)
            return None
        return self.link(name, parents, line)

    def find_parents(self, name: str, parents: Sequence[str], line: int) -> list[Draft]:
        """Return the drafts of a node's parents, which may be utilities."""
        if (twice := repeated(parents)) is not None:
            raise fault(line, f"Node {name!r} has the parent {twice!r} twice.")
        return [self._find(parent, line, f"Node {name!r} has the parent {parent!r}") for parent in parents]

    def link(self, name: str, parents: Sequence[str], line: int) -> Draft:
        """Give a node its parents, and check its table's size before anything is allocated."""
        draft = self._find(name, line, f"There is a table for {name!r}")
        found = self._parents(draft, parents, line)
        draft.discrete_parents = tuple(parent for parent in found if parent.states is not None)
        draft.continuous_parents = tuple(parent.name for parent in found if parent.states is None)
        if draft.states is not None and draft.continuous_parents:
            parent = draft.continuous_parents[0]
            raise fault(line, f"The discrete node {name!r} cannot be the child of the continuous node {parent!r}.")
        self.count_entries(name, (*draft.rows, draft.width), line)
        return draft

    def count_entries(self, name: str, shape: Sequence[int], line: int) -> None:
        """Refuse a table of this shape if it passes a limit, alone or with those before it."""
        with located(line):
            check_table_size(name, shape)
            self._entries += math.prod(shape)
            if self._entries > MAX_NETWORK_ENTRIES:
                raise TooLarge(f"The tables have more than {MAX_NETWORK_ENTRIES:,} entries in all, which is the limit.")

    def fill_missing(self) -> None:
        """Give placeholders to the nodes with no table, in a format where a table is optional."""
        for draft in self._kept():
            if draft.node is None:
                draft.fill_evenly()

    def opened(self, name: str = "", credit: str = "", description: str = "") -> Contents:
        """Return the contents of a file that asks no question of its network."""
        network = self.network(name, credit, description)
        return Contents(Question(network), self.notes.mentions(network))

    def network(self, name: str, credit: str = "", description: str = "") -> Network:
        """Put the nodes together, and refuse the file if any lacks its table."""
        elements = []
        for draft in self._kept():
            if draft.choice:
                draft.fill_evenly()
            if draft.node is None:
                raise fault(draft.line, f"The table of {draft.name!r} is missing.")
            elements.append(draft.node)
        if len(elements) > 1 and len({each.position for each in elements}) == 1 and elements[0].position is not None:
            elements = [replace(each, position=None) for each in elements]  # one never laid out is saved as a heap
        try:
            network = Network((), name, credit, description=description.strip()).of_elements(elements)
        except NodeError as error:
            raise fault(self._by_name[error.node].line, str(error)) from None
        if not network.nodes:
            raise fault(1, "The file has no nodes.")
        if not network.utilities:
            self.notes.add(file_notes.CHOICES, *network.choices)
        note_assumptions(network, self.notes, self._forgets)
        return network

    def _kept(self) -> list[Draft]:
        return [each for each in self._by_name.values() if self.keeps_utilities or not isinstance(each, UtilityDraft)]

    def _add(self, draft: Draft) -> None:
        with located(draft.line):
            check_node_count(len(self._by_name) + 1)
        if not draft.name.strip():
            raise fault(draft.line, "A node has no name.")
        if draft.name in self:
            raise fault(draft.line, f"Two nodes are named {draft.name!r}.")
        self._by_name[draft.name] = draft
        self._by_folded_name[draft.name.casefold()].append(draft)

    def _parents(self, draft: Draft, parents: Sequence[str], line: int) -> list[Draft]:
        """Find the nodes that this line gives as the parents, and mark the draft as linked there."""
        name = draft.name
        if draft.linked:
            raise fault(line, f"Node {name!r} has a second table. The first is on line {draft.line}.")
        found = self.find_parents(name, parents, line)
        for parent in found:
            if isinstance(parent, UtilityDraft):
                raise _no_parent(line, f"Node {name!r} has the parent {parent.name!r}", "utility")
        draft.line, draft.linked = line, True
        return found

    def _read_meaning(self, draft: Draft, states: Sequence[str], properties: Mapping[str, str]) -> None:
        edges = numbers_in(properties.get("edges", ""))
        if are_edges(edges, len(states)):
            draft.edges = edges
        elif properties.get("edges"):
            self.notes.add(file_notes.BAD_INTERVALS, draft.name)
        labels = state_labels(len(states), properties)
        if draft.edges or labels != tuple(states):  # without intervals, a reader sees the names anyway
            draft.state_labels = labels
        draft.choice = properties.get("choice") == "yes"

    def _find(self, name: str, line: int, subject: str) -> Draft:
        if name in self._left_out and name not in self:
            raise _no_parent(line, subject, self._left_out[name])
        matches = [self._by_name[name]] if name in self else self._by_folded_name[name.casefold()]
        if len(matches) != 1:
            raise fault(line, f"{subject}, which is not a node.{did_you_mean(name, self._by_name)}")
        return matches[0]


def _no_parent(line: int, subject: str, kind: str) -> MapindError:
    return fault(line, f"{subject}, which is a {kind} node. Remove the arc, or make that a chance node.")


def without_round_off(probabilities: Array) -> Array:
    """Return the probabilities, with zero for each that is only just below it."""
    just_below = (probabilities < 0) & (probabilities >= -_ROUND_OFF)
    return np.where(just_below, 0.0, probabilities) if just_below.any() else probabilities


def check_count(numbers: ArrayLike, wanted: int, subject: str, line: int) -> None:
    """Refuse a list that does not have the wanted count of numbers."""
    if (count := np.size(numbers)) != wanted:
        commas = count > wanted and np.max(numbers) > 1  # 0,25 was read as 0 and 25
        hint = " Write decimals with a point, not a comma." if commas else ""
        raise fault(line, f"{subject} has {count:,} numbers, but needs {wanted:,}.{hint}")
