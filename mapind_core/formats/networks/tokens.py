"""The one tokenizer of the text formats. It is a cursor, so no list of tokens is ever held."""

import re
from array import array
from functools import lru_cache

from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import MAX_TABLE_ENTRIES, check_items, check_nesting
from mapind_core.formats.faults import fault

# Repeats are possessive throughout: no input may make a pattern backtrack. A group that is repeated in this way must
# be atomic, as in (?>ab)*+. Before Python 3.11.5, (?:ab)*+ keeps the text that its last, failed round had passed.
C_COMMENT = r"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
NO_COMMENT = r"(?!)"
STRING = r'"(?>[^"\\]++|\\(?s:.))*+"'
UNSIGNED = r"(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?>[eE][-+]?[0-9]++)?+"
IDENTIFIER = re.compile(r"[^\W\d]\w*+")

_NUMBER = rf"[-+]?(?:{UNSIGNED}|(?ai:nan|inf(?:inity)?))(?![\w.+-])"
_WHOLE = re.compile(r"[0-9]{1,18}(?![\w.])")
_STRING = re.compile(STRING)
_ESCAPE = re.compile(r'\\(?:u(?![dD][89a-fA-F])([0-9a-fA-F]{4})|\n[ \t]*(?:\\\|)?|(["\\nt]))')
_FOUND = re.compile(r"[\w.+-]{1,40}|.")
_SEPARATORS = str.maketrans(",()", "   ")


class Tokens:
    """A position in a text, always at the start of a token. A format says what its comments and bare words are."""

    def __init__(self, text: str, comment: str = NO_COMMENT, word: str = r"\S++", line: int = 1) -> None:
        self.text = text
        self._comment = comment
        self._gap = re.compile(rf"(?>\s++|{comment})*+")
        self._word = re.compile(word)
        self._counted, self._line = 0, line
        self._items = 0
        self.seek(0)

    def seek(self, position: int) -> "Tokens":
        """Move to the first token from this position on."""
        gap = self._gap.match(self.text, position)
        self.position: int = gap.end() if gap else position
        return self

    @property
    def line(self) -> int:
        """Counted from where it was last asked for, so that asking often stays cheap."""
        start, end = self._counted, self.position
        self._line += self.text.count("\n", start, end) - self.text.count("\n", end, start)
        self._counted = end
        return self._line

    @property
    def ended(self) -> bool:
        return self.position >= len(self.text)

    def expected(self, what: str) -> MapindError:
        """Return the error that says what was expected here, and what was found."""
        found = _FOUND.match(self.text, self.position)
        return fault(self.line, f"Expected {what}, but found {repr(found[0]) if found else 'the end of the text'}.")

    def at(self, symbols: str | tuple[str, ...]) -> bool:
        """Tell whether one of these symbols comes next."""
        return self.text.startswith(symbols, self.position)

    def take(self, symbol: str) -> bool:
        """Pass the symbol if it comes next."""
        if found := self.at(symbol):
            self.seek(self.position + len(symbol))
        return found

    def expect(self, symbol: str, what: str = "") -> None:
        """Pass the symbol, which must come next."""
        if not self.take(symbol):
            raise self.expected(what or repr(symbol))

    def match(self, pattern: re.Pattern[str]) -> str | None:
        """Pass and return the pattern's text if it comes next."""
        if found := pattern.match(self.text, self.position):
            self.seek(found.end())
        return found[0] if found else None

    def keyword(self, *options: str) -> str | None:
        """Pass one of the keywords, in any letter case, if it comes next."""
        found = IDENTIFIER.match(self.text, self.position)
        if not found or found[0].lower() not in options:
            return None
        self.seek(found.end())
        return found[0].lower()

    def name(self, what: str = "a name") -> str:
        """Read a bare word or a quoted string."""
        if self.at('"'):
            if (string := self.match(_STRING)) is None:
                raise fault(self.line, "Expected a closing quote for the text that starts here.")
            self.count(string.count("\\"))
            return unquoted(string)
        if (word := self.match(self._word)) is None:
            raise self.expected(what)
        return word

    def names(self, closers: str | tuple[str, ...], what: str) -> list[str]:
        """Read the names before a closing symbol, with or without commas."""
        names = []
        while not self.at(closers):
            names.append(self.name(what))
            self.count(1)
            self.take(",")
        return names

    def count(self, items: int) -> None:
        """Note that the reader has met this many more names or attributes."""
        self._items += items
        check_items(self._items, self.line)

    def whole_number(self, what: str) -> int:
        """Read a whole number, which must come next."""
        if (digits := self.match(_WHOLE)) is None:
            raise self.expected(what)
        return int(digits)

    def numbers(self, separators: str = ",", most: int = MAX_TABLE_ENTRIES + 1) -> "array[float]":
        """Read the numbers that come next. They are converted in batches, since tables are most of a file."""
        numbers = array("d")
        while len(numbers) < most:
            run = self.match(_run(separators, min(most - len(numbers), 4096)))
            if run is None:
                break
            numbers.extend(map(float, run.translate(_SEPARATORS).split()))
        if len(numbers) > MAX_TABLE_ENTRIES:
            raise TooLarge(
                f"Line {self.line}: A table has more than {MAX_TABLE_ENTRIES:,} entries, which is the limit."
            )
        return numbers

    def skip_to(self, stops: str, brackets: str = "(){}") -> None:
        """Move to the first of `stops` outside strings, comments and brackets, or to an unmatched closing bracket."""
        marks = re.compile(rf"{STRING}?|{self._comment}|([{re.escape(stops + brackets)}])")
        openers, closers = brackets[::2], brackets[1::2]
        line, depth = self.line, 0
        self.count(1)
        for found in marks.finditer(self.text, self.position):
            if (mark := found[1]) is None:
                continue
            if depth == 0 and (mark in stops or mark in closers):
                self.position = found.start()
                return
            if mark in openers:
                depth += 1
            elif mark in closers:
                depth -= 1
            check_nesting(depth, line)
            if mark == "{":
                self.count(1)
        raise fault(line, f"Expected {stops[0]!r} to end what starts here. Is a bracket or a quote left open?")

    def skip_block(self) -> None:
        """Pass a pair of braces and all between them."""
        self.expect("{")
        self.skip_to("}", "{}")
        self.expect("}")


def unquoted(string: str) -> str:
    """Return a quoted string's text. A backslash at the end of a line continues it, from after Netica's mark if any."""
    return _ESCAPE.sub(_unescaped, string[1:-1])


def quoted(text: str) -> str:
    """Put text in quotes, with the escapes that `unquoted` reads."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def _unescaped(escape: re.Match[str]) -> str:
    code, character = escape.groups("")  # both are empty where a line is continued
    if code:
        return chr(int(code, 16))
    return {"n": "\n", "t": "\t"}.get(character, character)


@lru_cache(maxsize=256)
def _run(separators: str, most: int) -> re.Pattern[str]:
    gap = rf"[\s{re.escape(separators)}]"
    return re.compile(rf"(?:{gap}*+{_NUMBER}){{1,{most}}}|{gap}++")
