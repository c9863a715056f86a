"""Blocks of `key = value;`, as in Hugin and Netica. A value is only parsed if a reader asks for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from mapind_core.formats.faults import fault
from mapind_core.formats.networks.tokens import Tokens

PUNCTUATION = re.compile(r"[(),][\s(),]*+")  # of a list, whose nesting means nothing


@dataclass(frozen=True)
class Attributes:
    tokens: Tokens
    line: int
    spans: dict[str, tuple[int, int]] = field(default_factory=dict)  # of each value, by its key in lower case

    def __post_init__(self) -> None:
        self.tokens.count(10)  # a block takes the memory of many names

    def __contains__(self, key: str) -> bool:
        return key in self.spans

    def remember(self, key: str) -> None:
        """Pass the value that comes next and its semicolon, and remember where it is."""
        start, line = self.tokens.position, self.tokens.line
        if key in self and key in ("states", "parents", "data", "probs", "functable"):
            raise fault(line, f"{key!r} is given twice.")
        self.tokens.skip_to(";=")
        self.spans[key] = start, self.tokens.position
        if not self.tokens.take(";") and not self.tokens.at("}"):
            raise fault(line, f"Expected ';' after the value of {key!r}. Is it missing, or a bracket unmatched?")

    def raw(self, key: str) -> str:
        """Return a value as it was written, or nothing if the attribute is absent."""
        return self.tokens.text[slice(*self.spans[key])].strip() if key in self else ""

    def open(self, key: str) -> Tokens:
        """Move the tokenizer to the start of a value, and return it."""
        return self.tokens.seek(self.spans[key][0])

    def text(self, key: str) -> str:
        """Read a string, which may be written in pieces."""
        if not self.raw(key).startswith('"'):
            return self.raw(key)
        tokens, pieces = self.open(key), []
        while tokens.at('"'):
            pieces.append(tokens.name())
            tokens.count(1)
        return "".join(pieces)

    def names(self, key: str) -> list[str]:
        """Read a list of names, whatever its brackets."""
        if key not in self:
            return []
        tokens, names = self.open(key), []
        while tokens.position < self.spans[key][1]:
            if not tokens.match(PUNCTUATION):
                names += tokens.names(("(", ")", ";", "}"), f"a name in {key!r}") or [tokens.name()]
        return names

    def slots(self, key: str) -> list[str]:
        """Read a list of names between commas, in which an empty place keeps its position, as in `(, "b")`."""
        if not self.raw(key).startswith("("):
            return self.names(key)
        tokens, slots = self.open(key), [""]
        tokens.expect("(")
        while not tokens.take(")"):
            tokens.count(1)
            if tokens.take(","):
                slots.append("")
            elif slots[-1]:  # the comma was left out
                slots.append(tokens.name(f"a name in {key!r}"))
            else:
                slots[-1] = tokens.name(f"a name in {key!r}")
        return [] if slots == [""] else slots

    def numbers(self, key: str, node: str) -> Sequence[float]:
        """Read a list of numbers, whatever its brackets."""
        numbers = self.open(key).numbers(",()")
        if self.tokens.position < self.spans[key][1]:
            raise self.tokens.expected(f"a number in the {key} of {node!r}")
        return numbers
