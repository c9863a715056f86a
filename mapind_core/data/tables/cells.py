"""From what a person typed, in a cell or on the command line, to a finding."""

import re
from functools import cached_property

from mapind_core.base.errors import MapindError, did_you_mean, listed
from mapind_core.base.numerals import DECIMALS, POINT_ALONE, Marks, is_number, number
from mapind_core.data.tables.intervals import is_limit, limit, with_named_intervals
from mapind_core.data.tables.missing import NO_CODES, Codes
from mapind_core.data.tables.workbook import UNCOMPUTED
from mapind_core.network.codes import refuse_codes
from mapind_core.network.findings import Finding, checked_finding, two_readings
from mapind_core.network.model import Network
from mapind_core.network.names import Names, folded, state_names
from mapind_core.network.nodes import DiscreteNode

GAPS = ("", "*", "?")
NOT_AVAILABLE = ("na", "n/a", "#n/a", "nan", "<na>", "null")  # gaps as R, pandas, spreadsheets and databases write them
STATE, VALUE = "state", "value"  # what the numbers in a column are, where its heading says so in brackets
_SAYS_WHICH = re.compile(rf"(.*\S)\s*\(({STATE}|{VALUE})\)", re.IGNORECASE)
_SAYS_SET = re.compile(r"do\s*\((.+)\)|(.*\S)\s*\(set\)", re.IGNORECASE)
_ERROR_VALUE = re.compile(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!|SPILL!|CALC!)")


def headings(network: Network) -> list[str]:
    """Return what the header of a table for this network is likely to hold."""
    return [name for node in network for name in (node.name, node.label) if name]


def split_heading(heading: str) -> tuple[str, str]:
    """Split a heading such as "age (value)" into its name, and STATE or VALUE. Any other is only a name."""
    found = _SAYS_WHICH.fullmatch(heading)
    return (found[1], found[2].lower()) if found else (heading, "")


def set_by(heading: str) -> str:
    """Return what a heading such as "do(dose)" or "dose (set)" sets, and nothing for any other."""
    found = _SAYS_SET.fullmatch(heading)
    return found[1] or found[2] if found else ""


def written_states(network: Network, name: str) -> list[str]:
    """Return a cell that reads back as each state: its name, or its interval if names could be taken for values."""
    node, reader = network.discrete(name), Reader(network, name)
    return list(node.interval_names() if any(map(reader.question, node.states)) else node.states)


def spreadsheet_fault(text: str) -> str:
    """Say why a cell holds no value, if a spreadsheet has left it so. Of any other cell, say nothing."""
    if text.startswith(UNCOMPUTED):
        formula = text.removeprefix(UNCOMPUTED).strip()[:60]
        return f"The formula {formula!r} has no stored value. Open the workbook in a spreadsheet, and save it again."
    if _ERROR_VALUE.fullmatch(text.strip()):
        return f"{text.strip()} is a spreadsheet's error. Mend its formula, or empty the cell."
    return ""


def bare(state: str) -> str:
    """Return what is left of a state when its case, stray spaces and a last stop do not count."""
    return folded(state).rstrip(".,;")


class Reader:
    """Reads findings for one node: a state, `a|b`, `a:0.8|b:0.1` or a number. `heading` is that of its column."""

    def __init__(
        self,
        network: Network,
        name: str,
        marks: Marks = DECIMALS["point"],
        missing: Codes = NO_CODES,
        heading: str = "",
    ) -> None:
        self.network, self.name, self.marks, self.missing = network, name, marks, missing
        self.heading = heading
        # A node's own label may end in a bracket such as "(value)", and then that says nothing.
        is_own_name = folded(heading) in (folded(name), folded(network[name].label))
        self._numbers_are = "" if is_own_name else split_heading(heading)[1]
        self.states = network.discrete(name).states if network.is_discrete(name) else ()
        self._names = state_names(network, name) if self.states else Names(())
        # Beside a state called N/A, the cell NA is more likely a slip than a gap.
        self._gaps = GAPS if any(folded(state) in NOT_AVAILABLE for state in self.states) else GAPS + NOT_AVAILABLE

    @cached_property
    def _node(self) -> DiscreteNode:
        return with_named_intervals(self.network.discrete(self.name))

    @cached_property
    def edges(self) -> tuple[float, ...]:
        """The bounds of the states' intervals: the node's own, or those that the states are named for."""
        return self._node.edges if self.states and self._numbers_are != STATE else ()

    @cached_property
    def _by_bare(self) -> dict[str, list[str]]:
        alike: dict[str, list[str]] = {}
        for state in filter(bare, self.states):
            alike.setdefault(bare(state), []).append(state)
        return alike

    @property
    def numeric(self) -> bool:
        return not self.states or bool(self.edges)

    def cell(self, text: str) -> Finding | None:
        """Read a cell, and return None for a gap. A code that the user has named is a gap even if a state has it."""
        if self.missing.match(text, self.marks):
            return None
        if text in self._names.exact and not (self.edges and is_number(text)):
            return text
        if folded(text) in self._gaps and not self._names.fits(text):
            return None
        return self.finding(text)

    def typed(self, text: str) -> Finding:
        """Read a finding that was typed by itself, where a code for a gap has no place."""
        if is_number(text) and text not in self.states:
            refuse_codes(self.network, {self.name: number(text, self.marks)})
        return self.finding(text)

    def finding(self, text: str) -> Finding:
        """Read a text as a finding of this node."""
        node = self.network.mention(self.name)
        try:
            if self.states and (found := self._state(text) or self._beyond(text) or self._several(text)):
                return checked_finding(self.network, self.name, found)
            if fault := spreadsheet_fault(text):
                raise MapindError(fault)
            if not self.states:
                return number(text, self.marks)
        except MapindError as error:
            raise MapindError("For ", node, ": ", *error.args) from None
        pieces = [re.sub(r":[^:]*\d\s*$", "", piece) for piece in text.split("|")] if "|" in text else []
        culprit = next((piece for piece in pieces if self._state(piece) is None), text).strip()[:80]
        titles = [self.network.state_title(self.name, state) for state in self.states]
        hint = did_you_mean(culprit, [*self.states, *titles]) or f" Its states are {listed(titles)}."
        if folded(text) in (*NOT_AVAILABLE, "none", "-"):
            hint += " Leave it empty if it was not observed."
        raise MapindError("Node ", node, f" has no state {culprit!r}.{hint}")

    def question(self, text: str) -> str:
        """Return what to ask of a number that could be a state's name or a measured value, and else nothing."""
        if self._numbers_are or not self.edges or not is_number(text):
            return ""
        node, value = self.network.discrete(self.name), number(text, self.marks)
        question = two_readings(node, value, [*self._names.fits(text), *node.states_spelt_as(value)])
        if question and self.heading:
            either = f"{self.name} ({STATE})", f"{self.name} ({VALUE})"
            return f"{question} For the whole column, head it {either[0]!r} or {either[1]!r}."
        return question

    def _state(self, text: str) -> str | None:
        if question := self.question(text):
            raise MapindError(question)
        measured = self._numbers_are == VALUE and self.edges and is_number(text)
        if not measured and (state := self._names.find(text)) is not None:
            return state
        if (place := re.fullmatch(r"#(\d{1,4})", text)) and int(place[1]) < len(self.states):
            return self.states[int(place[1])]  # Netica counts the states from #0.
        if not is_number(text):  # Learning takes "Mild." for "Mild", and its network must read the same table.
            alike = self._by_bare.get(bare(text), [])
            return alike[0] if len(alike) == 1 else None
        if self.edges:
            if state := self._node.state_at(value := number(text, self.marks)):
                return state
            if min(self.edges) < value < max(self.edges):
                raise MapindError(f"{text.strip()} lies between the intervals of its states.")
            raise MapindError(f"{text.strip()} is outside its range, {min(self.edges):g} to {max(self.edges):g}.")
        # A spreadsheet turns 01 into 1, and pandas turns 1 into 1.0.
        alike = [state for state in self.states if is_number(state) and _digits(state) == _digits(text)]
        return alike[0] if len(alike) == 1 else None

    def _beyond(self, text: str) -> Finding | None:
        """Read a limit such as <5: as the one state that holds all such values, or as the states that they fill."""
        if not self.edges or not is_limit(text):
            return None
        low, high = limit(text, self.marks)
        met = {state: ends for state, ends in self._node.bounds().items() if ends[0] < high and ends[1] > low}
        if not met:
            raise MapindError(f"{text.strip()} is outside its range, {min(self.edges):g} to {max(self.edges):g}.")
        if len(met) == 1:
            return next(iter(met))
        if all(low <= start and end <= high for start, end in met.values()):
            return tuple(met)
        raise MapindError(f"{text.strip()} ends inside a state. To say that it is one of them, write {'|'.join(met)}.")

    def _several(self, text: str) -> Finding | None:
        """States may themselves hold bars and colons, so the longest that lets the rest be read is taken."""
        pieces, longest = text.split("|"), 1 + max(state.count("|") for state in self.states)
        if len(pieces) > longest * len(self.states):
            return None
        for weighted in (False, True):
            rest: dict[int, dict[str, float]] = {len(pieces): {}}  # how the pieces from each one on are read
            for start in reversed(range(len(pieces))):
                for end in range(start + 1, start + longest + 1):
                    part = "|".join(pieces[start:end])
                    name, _, weight = part.rpartition(":") if weighted else (part, "", "1")
                    if end in rest and is_number(weight) and (state := self._state(name)) and state not in rest[end]:
                        rest[start] = {state: number(weight, POINT_ALONE)} | rest[end]
            if 0 in rest:
                return rest[0] if weighted else tuple(rest[0])
        return None


def _digits(text: str) -> str:
    """Return a numeral without the zeros that leave its value alone.

    Three decimals stay, since 1.000 may be a thousand.
    """
    whole, _, fraction = text.strip().replace(",", ".").partition(".")
    return f"{whole.lstrip('0')}.{fraction if len(fraction) == 3 else fraction.rstrip('0')}"
