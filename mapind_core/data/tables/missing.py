"""The codes, such as -9 or "refused", that a table has in place of a value that is not known."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

from mapind_core.base.errors import MapindError
from mapind_core.base.numerals import DECIMALS, Marks, is_number, number
from mapind_core.network.names import folded

Given = str | float | Iterable[str | float]  # one code, or several
Missing = Given | Mapping[str, Given]  # for every column, or by heading


@dataclass(frozen=True)
class Codes:
    """A number is matched by its value, so that -9 also stands for -9.0. Text is matched as names are."""

    texts: tuple[str, ...] = ()

    @classmethod
    def of(cls, given: Given) -> "Codes":
        """Check and gather the codes that a caller gave."""
        codes = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        if not all(isinstance(code, str | Real) for code in codes):
            raise MapindError("missing must list codes, as in ['-9'], or give them by column, as in {'chol': ['0']}.")
        return cls(tuple(dict.fromkeys(filter(None, (str(code).strip() for code in codes)))))

    def __bool__(self) -> bool:
        return bool(self.texts)

    def __or__(self, other: "Codes") -> "Codes":
        return Codes.of(self.texts + other.texts)

    def match(self, cell: str, marks: Marks) -> bool:
        """Tell whether the cell holds one of the codes."""
        if not self.texts:
            return False
        return folded(cell) in self._folded or _value(cell, marks) in self._values

    @cached_property
    def _folded(self) -> set[str]:
        return set(map(folded, self.texts))

    @cached_property
    def _values(self) -> set[float]:
        return {value for text in self.texts if (value := _value(text, DECIMALS["point"])) is not None}


NO_CODES = Codes()


def _value(text: str, marks: Marks) -> float | None:
    try:
        return number(text, marks) if is_number(text) else None
    except MapindError:  # It is too large, or nothing shows what its mark is for.
        return None
