"""Headings that nearly name a node. Taking one for the node would be a guess, and ignoring it would lose evidence."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import SequenceMatcher, get_close_matches

from mapind_core.network.names import folded
from mapind_core.network.nodes import Node

_MOST_COMPARISONS = 200_000  # of a heading with a name, letter by letter. Past these only `_bare` spellings are matched
_BOOKKEEPING = ("case", "code", "comment", "comments", "date", "index", "name", "note", "notes", "site", "time")


def near_names(headings: Iterable[str], nodes: Iterable[Node]) -> dict[str, str]:
    """Return the node that each heading nearly names, for those that do."""
    spellings = {_bare(text): node.name for node in nodes for text in (node.label, node.name)}
    spellings.pop("", None)
    near = {}
    for tried, heading in enumerate(headings):
        spelling = _bare(heading)
        if spelling not in spellings and spelling not in _BOOKKEEPING and tried * len(spellings) < _MOST_COMPARISONS:
            close = get_close_matches(spelling, spellings, cutoff=0.75)
            spelling = next((name for name in close if _misspells(spelling, name)), "")
        if spelling in spellings:
            near[heading] = spellings[spelling]
    return near


def _bare(text: str) -> str:
    """Keep the letters and digits, less accents and a bracketed unit: `x_ray` and `X-ray (2024)` give `xray`."""
    text = re.sub(r"(?<=.)[(\[][^(\[]*[)\]]$", "", folded(text[:200]))
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text)))


def _misspells(typed: str, name: str) -> bool:
    """Tell whether a slip of the hand would explain the difference. `week2` beside `week3` is no slip."""
    numbers = [re.findall(r"\d+", text) for text in (typed, name)]
    if all(numbers) and numbers[0] != numbers[1]:
        return False
    if max(len(typed), len(name)) < 4:
        return False
    return len(typed) == len(name) or SequenceMatcher(None, typed, name).ratio() >= 0.8
