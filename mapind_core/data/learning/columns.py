"""How one column is understood for learning: as states, as numbers, as bins, or not at all."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import get_args

import numpy as np

from mapind_core.base.errors import MapindError, listed
from mapind_core.base.numerals import Marks, is_number, marks_in, number
from mapind_core.base.phrases import joined
from mapind_core.base.work import Pause, Work, inside
from mapind_core.data.tables.cells import GAPS, NOT_AVAILABLE, Reader, bare, spreadsheet_fault
from mapind_core.data.tables.intervals import Bounds, bin_names, lower_bound
from mapind_core.data.tables.pacing import CELLS_A_STEP
from mapind_core.inference.factors import Indices
from mapind_core.network.names import folded
from mapind_core.network.nodes import Array
from mapind_core.network.origin import Kind

KINDS: tuple[Kind, ...] = get_args(Kind)

MOST_STATES = 1_000
LARGEST = 1e150  # a number whose square is still a float


@dataclass(frozen=True, eq=False)
class Cells:
    """A column as it was written."""

    heading: str
    texts: list[str]  # each distinct one, in the order met
    codes: Indices  # (row,), into `texts`
    rows: Indices  # (row,): their numbers in the file
    order: tuple[str, ...] = ()  # of its texts, if it is an ordered category of a frame

    def without(self, gaps: Container[str]) -> "Cells":
        """Return the column with an empty cell in place of each of these texts."""
        return replace(self, texts=["" if text in gaps else text for text in self.texts])

    def below_first(self) -> "Cells":
        """Return the column without its first row, whose text stands in no other unless it is a gap."""
        return replace(self.without([self.texts[self.codes[0]]]), codes=self.codes[1:], rows=self.rows[1:])

    @cached_property
    def written(self) -> Counter[str]:
        """How often each text stands there that could be a state."""
        counts = zip(self.texts, np.bincount(self.codes, minlength=len(self.texts)).tolist(), strict=True)
        return Counter({text: n for text, n in counts if folded(text) not in GAPS and not spreadsheet_fault(text)})

    @cached_property
    def filled(self) -> Counter[str]:
        """The same, without NA and its kin."""
        return Counter({text: n for text, n in self.written.items() if folded(text) not in NOT_AVAILABLE})

    @cached_property
    def fault(self) -> str:
        """What a spreadsheet has left in place of a value, in the first cell where it has."""
        return next(filter(None, map(spreadsheet_fault, self.texts)), "")


@dataclass(frozen=True, eq=False)
class Column:
    heading: str
    kind: Kind
    remark: str  # what it holds, or why it is left out
    node: str = ""
    states: tuple[str, ...] = ()  # none for numbers
    values: Array | None = None  # (row,): numbers or state indices, and NaN for a gap; None if it is left out
    unreadable: int = 0  # cells, which are NaN too
    fault: str = ""  # the first of them
    caution: str = ""  # what was changed or lost in reading it
    cuts: tuple[float, ...] = ()  # between the states, if they are bins that were made here
    likely_codes: tuple[str, ...] = ()  # values that were read as they stand, but may mean "missing"
    limits: dict[str, Bounds] = field(default_factory=dict)  # its texts such as <5, with the values that they allow

    @property
    def written_cuts(self) -> str:
        return ", ".join(repr(cut).removesuffix(".0") for cut in self.cuts)


def left_out(heading: str, reason: str) -> Column:
    caution = f"The column {heading!r} is left out: {reason}." if heading else ""
    return Column(heading, "left out", reason, caution=caution)


def surveying(cells: Cells) -> Work[tuple[Marks, int]]:
    """Find what a column's numbers show of the decimal mark, and how many of its cells are numbers."""
    marks, numbers, texts = Marks(), 0, list(cells.filled)
    for start in range(0, len(texts), CELLS_A_STEP):
        numeric = list(filter(is_number, texts[start : start + CELLS_A_STEP]))
        marks, numbers = marks | marks_in(numeric), numbers + sum(map(cells.filled.__getitem__, numeric))
        yield Pause(start / len(texts))
    yield marks, numbers


def as_states(cells: Cells, with_na: bool) -> Work[Column]:
    """Spellings that differ in case, spaces or a last stop are one state, unless nothing else tells states apart."""
    filled = cells.written if with_na else cells.filled
    if len(filled) > MOST_STATES:
        raise MapindError(f"The column {cells.heading!r} has over {MOST_STATES:,} values: too many for states.")
    tidy = {text: _tidied(text) for text, _ in filled.most_common()}
    key: Callable[[str], str] = bare if len(set(map(bare, tidy.values()))) > 1 else str
    commonest: dict[str, str] = {}
    for spelling in tidy.values():
        commonest.setdefault(key(spelling), spelling)
    places = {_tidied(text): place for place, text in enumerate(cells.order)}
    states = tuple(sorted(commonest.values(), key=lambda state: (places.get(state, 0), _naturally(state))))
    index = {key(state): i for i, state in enumerate(states)}

    def value(text: str) -> float | None:
        if fault := spreadsheet_fault(text):
            raise MapindError(fault)
        return index[key(tidy[text])] if text in tidy else None

    column = yield from inside(_read(cells, "states with NA" if with_na else "states", value))
    changes = [f"{text!r} as {commonest[key(text)]!r}" for text in dict.fromkeys(tidy.values()) if text not in states]
    gaps = [f"{text!r} as a gap" for text in cells.written if text not in filled]
    caution = f"In the column {cells.heading!r}, {joined(changes + gaps)} was read." if changes or gaps else ""
    if gaps:
        caution += " If it is a state, read the column as 'states with NA'."
    yield replace(column, remark=listed(states, 8), states=states, caution=caution)


def as_numbers(cells: Cells, marks: Marks) -> Work[Column]:
    def value(text: str) -> float | None:
        if fault := spreadsheet_fault(text):
            raise MapindError(fault)
        return number(text, marks) if text in cells.filled else None

    column = yield from inside(_read(cells, "numbers", value))
    yield replace(column, remark=_span(column))


def as_bins(numbers: Column, cuts: tuple[float, ...]) -> Column:
    """Put a column that has been read as numbers into the states between these cut points."""
    assert numbers.values is not None
    if not cuts:
        return numbers if numbers.fault else left_out(numbers.heading, "it has fewer than two numbers")
    states = bin_names(cuts)
    values = np.where(np.isnan(numbers.values), np.nan, np.searchsorted(cuts, numbers.values, side="right"))
    empty = [state for index, state in enumerate(states) if index not in values]
    caution = f"In the column {numbers.heading!r}, no row falls in {listed(empty)}." if empty else ""
    remark = f"{listed(states, 8)}, {numbers.remark}"
    return replace(numbers, kind="bins", remark=remark, states=states, values=values, cuts=cuts, caution=caution)


def as_node(cells: Cells, reader: Reader) -> Work[Column]:
    """Read a column as a node of an existing network wants it."""
    index = {state: i for i, state in enumerate(reader.states)}

    def value(text: str) -> float | None:
        if isinstance(finding := reader.cell(text), float | None):
            return finding
        if not isinstance(finding, str):
            raise MapindError(f"{text[:60]!r} leaves several states open, and learning needs one.")
        return index[finding]

    kind: Kind = "states" if reader.states else "numbers"
    if reader.edges:
        kind = "bins"
    column = yield from inside(_read(cells, kind, value))
    remark = listed(reader.states, 8) if reader.states else _span(column)
    yield replace(column, node=reader.name, states=reader.states, remark=remark)


def _read(cells: Cells, kind: Kind, value: Callable[[str], float | None]) -> Work[Column]:
    values, wrong, fault = np.full(len(cells.texts), np.nan), np.zeros(len(cells.texts), bool), ""
    for code, text in enumerate(cells.texts):
        try:
            if (found := value(text)) is not None:
                if abs(found) > LARGEST:
                    raise MapindError(f"{text[:60]!r} is too large a number to learn from.")
                values[code] = found
        except MapindError as error:
            wrong[code] = True
            if not fault:
                row = cells.rows[np.argmax(cells.codes == code)]
                fault = f"Row {row:,}, column {cells.heading!r}: {error.labelled}"
        if code % (CELLS_A_STEP // 10) == 0:
            yield Pause(code / len(cells.texts))
    node = " ".join(unicodedata.normalize("NFC", cells.heading).split())
    yield Column(cells.heading, kind, "", node, (), values[cells.codes], int(wrong[cells.codes].sum()), fault)


def _tidied(text: str) -> str:
    """Without stray spaces, with accents in their usual encoding, and with 2 where pandas wrote 2.0."""
    return re.sub(r"^(-?\d+)[.,]0$", r"\1", " ".join(unicodedata.normalize("NFC", text).split()))


def _span(column: Column) -> str:
    if column.values is None or np.isnan(column.values).all():
        return "no number"
    return f"from {np.nanmin(column.values):.6g} to {np.nanmax(column.values):.6g}"


def _naturally(state: str) -> tuple[float, list[str], str]:
    """Numbers and intervals by their value, and "stage 2" before "stage 10"."""
    value = float(state.replace(",", ".")) if re.fullmatch(r"-?\d{1,20}([.,]\d+)?", state) else lower_bound(state)
    value = math.inf if value is None else value
    return value, [part.rjust(20, "0") if part.isdigit() else part for part in re.split(r"(\d+)", folded(state))], state
