"""JSON within the limits, with errors that give their line."""

import json
import re
from typing import Any

from mapind_core.base.limits import check_items, check_nesting
from mapind_core.formats.faults import fault
from mapind_core.formats.networks.tokens import STRING
from mapind_core.network.checks import repeated

_MARKS = re.compile(rf"{STRING}?|(?P<opening>[\[{{])|(?P<closing>[\]}}])")
_WHOLE_ESCAPE = re.compile(r"\\\\|\\ud[89ab]..\\ud[c-f]..", re.IGNORECASE)
_LONE_SURROGATE = re.compile(r"\\ud[89a-f]", re.IGNORECASE)  # Python accepts one, and then cannot encode the text


def parse(text: str) -> Any:
    """Parse JSON within the limits of a file, and name the line of any fault."""
    depth, items, line, counted = 0, 0, 1, 0
    for mark in _MARKS.finditer(text):
        line += text.count("\n", counted, mark.start())
        counted = mark.start()
        if mark["closing"]:
            depth -= 1
        else:
            items += 1
        if mark["opening"]:
            depth += 1
        check_nesting(depth, line)
        check_items(items, line)
        if "\\u" in mark[0] and _LONE_SURROGATE.search(_WHOLE_ESCAPE.sub("", mark[0])):
            raise fault(line, "A text holds half of a character, as an escape from \\ud800 to \\udfff. Remove it.")
        if depth < 0:
            break  # the parser says what is wrong
    try:
        return json.loads(text, object_pairs_hook=lambda pairs: _object(pairs, text), parse_int=_integer)
    except json.JSONDecodeError as error:
        hint = " Write decimals with a point." if re.fullmatch(r"\d,\d", text[error.pos - 2 : error.pos + 1]) else ""
        raise fault(error.lineno, f"This is not valid JSON. {error.msg}: column {error.colno}.{hint}") from None


def line_of(key: str, text: str) -> int:
    """Return the line where a key last opens an object, or else where it last occurs."""
    spellings = "|".join(re.escape(json.dumps(key[:200], ensure_ascii=escaped)) for escaped in (False, True))
    for pattern in (rf"(?:{spellings})\s*+:\s*+\{{", spellings):
        if starts := [found.start() for found in re.finditer(pattern, text)]:
            return text.count("\n", 0, starts[-1]) + 1
    return 1


def _object(pairs: list[tuple[str, Any]], text: str) -> dict[str, Any]:
    if len(result := dict(pairs)) < len(pairs):
        twice = repeated(key for key, _ in pairs) or ""
        raise fault(line_of(twice, text), f"The key {twice!r} is given twice in one object.")
    return result


def _integer(digits: str) -> float:
    return int(digits) if len(digits) < 20 else float(digits)  # Python refuses to convert very long integers
