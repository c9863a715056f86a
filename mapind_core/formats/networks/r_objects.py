"""The objects in a file that R has saved, parsed within the limits. No code in them is run."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from rdata.parser import DEFAULT_ALTREP_MAP, CharFlags, RObject, RObjectInfo, RObjectType
from rdata.parser._ascii import ParserASCII
from rdata.parser._parser import Parser, get_altrep_name
from rdata.parser._xdr import ParserXDR

from mapind_core.base.disk import decoded
from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import MAX_R_OBJECTS, MAX_TABLE_ENTRIES
from mapind_core.network.nodes import Array

_HEADER = re.compile(rb"(?:RD[XA][23]\r?\n)?([XA])\r?\n")  # `save` writes the first part, and `saveRDS` does not
_WAY_OUT = 'In R, save the network alone with saveRDS(fitted, "network.rds").'


@dataclass(frozen=True)
class Value:
    """An object of R. Asked for something that it does not hold, it gives an empty result, as R's NULL would."""

    parsed: RObject | None = None

    def members(self) -> list[tuple[str, "Value"]]:
        """Return the elements of a list or a pairlist, each after its name, which may be empty."""
        if elements := self._content(RObjectType.VEC):
            names = self.attribute("names").texts()
            names += [""] * (len(elements) - len(names))
            return list(zip(names, map(Value, elements), strict=False))
        members, rest = [], self.parsed
        while rest is not None and rest.info.type is RObjectType.LIST:
            symbol = Value(rest.tag and (rest.tag.referenced_object or rest.tag))
            first, rest = rest.value
            members.append((_text(symbol._content(RObjectType.SYM)), Value(first)))
        return members

    def member(self, name: str) -> "Value":
        """Return the element of this name, or an empty value."""
        return dict(self.members()).get(name, Value())

    def attribute(self, name: str) -> "Value":
        """Return the attribute of this name, or an empty value."""
        attributes = self.parsed and self.parsed.attributes
        return Value(attributes if attributes and attributes.info.type is RObjectType.LIST else None).member(name)

    def texts(self) -> list[str]:
        """Return the elements of a character vector."""
        return [_text(element) for element in self._content(RObjectType.STR) or ()]

    def numbers(self) -> Array:
        """Return the numbers in R's order, where the first index varies fastest. NA becomes NaN."""
        numbers = self._content(RObjectType.REAL, RObjectType.INT, RObjectType.LGL)
        return np.empty(0) if numbers is None else np.asarray(np.ma.filled(numbers.astype(float), np.nan))

    def _content(self, *types: RObjectType) -> Any:
        return self.parsed.value if self.parsed is not None and self.parsed.info.type in types else None


def parse(data: bytes) -> Value:
    """Read the one object of an unpacked `.rds` file, or the pairlist of all those in an `.rda` file."""
    if not data:
        raise MapindError("The file is empty.")
    if (header := _HEADER.match(data)) is None:
        raise MapindError(f"This is not a file that R saves by default. {_WAY_OUT}")
    kind = _BinaryParser if header[1] == b"X" else _TextParser
    parser = kind(memoryview(data)[header.end() :], expand_altrep=True, altrep_constructor_dict=DEFAULT_ALTREP_MAP)
    try:
        return Value(parser.parse_all().object)
    except TooLarge:
        raise
    except RecursionError:
        raise TooLarge(f"The file's objects are too many, or nested too deeply. {_WAY_OUT}") from None
    except Exception:  # rdata has no error of its own, and bad bytes raise whatever they happen to cause.
        raise MapindError(f"The file is damaged, or holds a kind of object that cannot be read. {_WAY_OUT}") from None


def _text(characters: RObject | None) -> str:
    if characters is None or characters.info.type is not RObjectType.CHAR:
        return ""
    data: bytes | None = characters.value
    if data is None:
        return "NA"
    if data.isascii() or characters.info.gp & CharFlags.UTF8:
        return data.decode(errors="replace")
    return decoded(data)


class _LimitedParser(Parser):
    """rdata's parser, which checks each length that the file declares before it makes anything of that size."""

    _objects = 0

    def parse_R_object(self, *arguments: Any, **options: Any) -> RObject:
        self._count(1)
        return super().parse_R_object(*arguments, **options)

    def expand_altrep_to_object(self, info: RObject, state: RObject) -> tuple[RObjectInfo, Any]:
        """R keeps 1:n as its ends, and numbers that were turned into text as the numbers."""
        kind = get_altrep_name(info)
        if kind.startswith(b"compact_"):
            self._count(abs(int(state.value[0])) // 100)  # An object takes the memory of many numbers.
        elif kind == b"deferred_string":
            self._count(len(state.value[0].value))
        return super().expand_altrep_to_object(info, state)

    def _parse_vector_value(self, *references: Any, **options: Any) -> list[RObject]:
        length = self._length()
        self._check(self._objects + length)
        return [self.parse_R_object(*references, **options) for _ in range(length)]

    def _parse_array(self, dtype: DTypeLike) -> NDArray[Any]:
        length = self._length()
        if length > MAX_TABLE_ENTRIES:
            raise TooLarge(f"A vector has more than {MAX_TABLE_ENTRIES:,} numbers, which is the limit. {_WAY_OUT}")
        numbers = self._parse_array_values(dtype, length)
        if len(numbers) < length:
            raise EOFError
        return numbers

    def _parse_bytecode(
        self, reference_list: list[RObject] | None, bytecode_rep_list: list[RObject | None] | None = None
    ) -> Any:
        if bytecode_rep_list is None:
            self._count(length := self._length())
            bytecode_rep_list = [None] * length
        return super()._parse_bytecode(reference_list, bytecode_rep_list)

    def _length(self) -> int:
        return self.parse_int() % 2**32  # R writes -1 for a vector whose length needs more than 31 bits.

    def _count(self, objects: int) -> None:
        self._objects += objects
        self._check(self._objects)

    def _check(self, objects: int) -> None:
        if objects > MAX_R_OBJECTS:
            raise TooLarge(
                f"The file has more than {MAX_R_OBJECTS:,} texts and objects, which is the limit. {_WAY_OUT}"
            )


class _BinaryParser(_LimitedParser, ParserXDR):
    pass


class _TextParser(_LimitedParser, ParserASCII):
    pass
