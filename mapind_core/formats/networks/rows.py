"""What BIF and MSBN share: the type of a node, and tables given as labelled rows in any order."""

import math
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from mapind_core.base.errors import did_you_mean
from mapind_core.formats.faults import fault
from mapind_core.formats.networks.drafts import Draft, check_count
from mapind_core.formats.networks.tokens import Tokens


def declared_states(tokens: Tokens, name: str) -> int:
    """Read the number in `discrete [ 3 ]`."""
    if not tokens.keyword("discrete"):
        raise tokens.expected(f"'discrete' as the type of {name!r}")
    tokens.expect("[")
    count = tokens.whole_number("the number of states")
    tokens.expect("]")
    return count


class Rows:
    """Collects one node's rows. `labels` says what the file calls a parent's states."""

    def __init__(self, draft: Draft, labels: Callable[[Sequence[str]], Iterable[str]] = iter) -> None:
        self._draft = draft
        self._indices = [{label: i for i, label in enumerate(labels(p.states or ()))} for p in draft.discrete_parents]
        self._table = np.empty((math.prod(draft.rows), draft.width))  # (row, state)
        self._given = np.zeros(len(self._table), dtype=bool)
        self._default: Sequence[float] | None = None

    def read_row(self, tokens: Tokens, labels: Sequence[str]) -> None:
        """Read the row for the parents' states that have these labels."""
        name, line = self._draft.name, tokens.line
        if len(labels) != len(self._indices):
            raise fault(line, f"A row of {name!r} must name a state for each of its {len(self._indices)} parents.")
        row = 0
        for label, index, parent in zip(labels, self._indices, self._draft.discrete_parents, strict=True):
            if label not in index:
                hint = did_you_mean(label, index)
                raise fault(line, f"A row of {name!r} has {label!r}, which is not a state of {parent.name!r}.{hint}")
            row = row * len(index) + index[label]
        if self._given[row]:
            raise fault(line, f"The table of {name!r} has the row ({', '.join(labels)}) twice.")
        self._table[row], self._given[row] = self._numbers(tokens, self._draft.width, "A row"), True

    def read_default(self, tokens: Tokens) -> None:
        """Read the row that stands for every row that is not given."""
        if self._default is not None:
            raise fault(tokens.line, f"The table of {self._draft.name!r} has two default rows.")
        self._default = self._numbers(tokens, self._draft.width, "The default row")

    def read_all(self, tokens: Tokens) -> None:
        """Read all rows at once, with the child varying slowest."""
        if self._given.any():
            raise fault(tokens.line, f"The table of {self._draft.name!r} gives some rows twice.")
        numbers = self._numbers(tokens, self._table.size, "The table")
        self._table[:], self._given[:] = np.reshape(numbers, (self._draft.width, -1)).T, True

    def finish(self) -> None:
        """Give the node its table, and refuse one that lacks some of its rows."""
        draft, missing = self._draft, ~self._given
        if self._default is not None:
            np.copyto(self._table, np.asarray(self._default), where=missing[:, None])
        elif missing.all():
            return  # reported with the nodes that have no table at all
        elif missing.any():
            first = np.unravel_index(missing.argmax(), draft.rows)
            row = ", ".join(list(index)[i] for index, i in zip(self._indices, first, strict=True))
            count = f"{missing.sum():,} of its {missing.size:,} rows"
            raise fault(draft.line, f"The table of {draft.name!r} is missing {count}, such as ({row}).")
        draft.fill(self._table)

    def _numbers(self, tokens: Tokens, count: int, subject: str) -> Sequence[float]:
        line, numbers = tokens.line, tokens.numbers()
        if not tokens.take(";") and not tokens.at("}"):
            raise tokens.expected(f"a number or ';' in the table of {self._draft.name!r}")
        if len(numbers) != count:
            check_count(numbers, count, f"{subject} of {self._draft.name!r}", line)
        return numbers
