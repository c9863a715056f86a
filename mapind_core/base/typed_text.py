"""Splitting what a person types or pastes into cells. Every box that takes several values splits them here.

The clearest mark in the text parts the cells: a tab, or else a semicolon, or else a comma that is no part of a number.
Text with none of these is parted at its spaces.
"""

import csv
import re

from mapind_core.base import numerals
from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.limits import MAX_PASTED

_PARTING_COMMA = re.compile(r",(?!\d)")


def rows(text: str, at_spaces: bool = True) -> list[list[str]]:
    """Return the cells of each line. Empty cells and lines are kept, since they hold the others in their places.

    Turn `at_spaces` off for cells that are words, and so may have spaces of their own.
    """
    check_length(text)
    if "\t" in text:
        return _delimited(text, "\t")
    if ";" in text:
        return _delimited(text, ";")
    if any("," in word and not _is_one_number(word) for word in re.split(r",?\s+|,$", text)):
        return _delimited(text, ",")
    if _PARTING_COMMA.search(text) or not at_spaces:
        return _delimited(_PARTING_COMMA.sub("\t", text), "\t")
    return [_at_spaces(line) for line in text.splitlines()]


def items(text: str) -> list[str]:
    """Return the cells of a list of numbers, whether it runs across or down, without the empty ones."""
    return [cell for row in rows(text) for cell in row if cell]


def words(text: str) -> list[str]:
    """Return the non-empty cells of a list whose items may be words, such as "not asked"."""
    return [cell for row in rows(text, at_spaces=False) for cell in row if cell]


def check_length(text: str) -> None:
    """Refuse a paste that is too long."""
    if len(text) > MAX_PASTED:
        raise TooLarge(f"That is more than {MAX_PASTED:,} characters, which is the limit. Paste it in parts.")


def _is_one_number(word: str) -> bool:
    return all(map(numerals.is_number, word.removesuffix("%").split("/")))


def _delimited(text: str, delimiter: str) -> list[list[str]]:
    try:
        lines = csv.reader(text.splitlines(), delimiter=delimiter, skipinitialspace=True)
        return [[cell.strip() for cell in line] for line in lines]
    except csv.Error:
        raise MapindError("The text cannot be read as cells. Paste it again from the spreadsheet.") from None


def _at_spaces(line: str) -> list[str]:
    """Split at spaces, except one before a per cent sign and those that mark the thousands of one number."""
    return [line.strip()] if numerals.is_grouped(line) else re.findall(r"\S+(?:\s%)?", line)
