"""What a table seems to hold where the user has not said. Each guess is shown, and has a control that overrules it."""

import re
from collections.abc import Collection, Sequence

import numpy as np

from mapind_core.base.numerals import is_number
from mapind_core.data.learning.columns import Cells
from mapind_core.data.tables.intervals import is_limit
from mapind_core.network.names import folded
from mapind_core.network.nodes import Array
from mapind_core.network.origin import Kind

FEW_NUMBERS = 8  # a column with no more values than this, such as a grade, is taken for states
MANY_STATES = 50  # text with more values than this is taken for names or remarks
MANY_ROWS = 20  # from here on, it is no accident if a column's values all differ
IDENTIFIER = "it seems to identify the rows"

_ID_WORDS = {"id", "identifier", "uuid", "guid", "mrn", "idnum"}
_HAVE_IDS = "patient|subject|participant|respondent|person|passenger|customer|student|user|record|case|sample|row"
_NUMBER_WORDS = {"number", "no", "nr", "code", "key"}
_USUAL_CODE = re.compile(r"0|-[1-9]|-[1-9]00+|-?9+[789]?(\.9+)?|-?(7{2,}|8{2,})")
_MOST_CODES = 3  # at each end of a column, as with 97, 98 and 99


def kind_of(cells: Cells, numbers: int) -> tuple[Kind, str]:
    """Guess a column's kind, with the reason if that is "left out". `numbers` counts its cells that are numbers."""
    filled, total = cells.filled, cells.filled.total()
    if not cells.heading:
        return "left out", "it has no name"
    if len(filled) < 2:
        if cells.fault:
            return "states", ""  # Reading it will name the cells that have no value.
        return "left out", "it has one value only" if filled else "it is empty"
    if cells.order:
        return "states", ""
    if _identifies(cells):
        return "left out", IDENTIFIER
    limits = sum(times for text, times in filled.items() if is_limit(text))
    if numbers > (total - limits) / 2 and not _are_labels(cells):
        measured = len(filled) > total / 2 and any(re.search(r"\d[.,]\d", text) for text in filled)
        if len(filled) > FEW_NUMBERS or measured:
            return "bins" if limits else "numbers", ""
    if len(filled) > 20 * MANY_STATES or len(set(map(folded, filled))) > MANY_STATES or len(filled) == total > 5:
        return "left out", f"it has {len(filled):,} different texts"
    return "states", ""


def _identifies(cells: Cells) -> bool:
    """By its heading, by its counting the rows, or by its codes such as K/2761. One person may have several rows."""
    texts, words = list(cells.filled), _end_words(cells.heading)
    distinct = len(texts) / cells.filled.total()
    if words & _ID_WORDS and distinct > 0.5:
        return True
    of_a_person = words <= _ID_WORDS or names_subject(cells.heading)  # and not of a site, say
    if words & _ID_WORDS and of_a_person and len(texts) > FEW_NUMBERS:
        return True
    if distinct == 1 and _counts_up(texts):
        return True
    if len(texts) < MANY_ROWS or distinct <= 0.5:
        return False
    if words & _NUMBER_WORDS and distinct > 0.9 and all(re.fullmatch(r"\s*\d{5,}\s*", text) for text in texts):
        return True
    return sum(bool(re.match(r"\s*[^\W\d_]\D*\d", text)) for text in texts) > max(2, len(texts) / 20)


def _are_labels(cells: Cells) -> bool:
    """Numbers that are no quantities: the ids of sites, or boats 1 to 16 beside boats A to D."""
    letters = [times for text, times in cells.filled.items() if re.fullmatch(r"\s*\d?[^\W\d_]\s*", text)]
    lettered = len(letters) > 1 and sum(letters) > cells.filled.total() / 20 and len(cells.filled) <= MANY_STATES
    return lettered or says_id(cells.heading)


def says_id(heading: str) -> bool:
    """Tell whether a heading begins or ends with a word such as "id"."""
    return bool(_ID_WORDS & _end_words(heading))


def names_subject(heading: str) -> bool:
    """Tell whether a heading is a word such as "patient", alone or with one such as "id" or "number"."""
    words = _end_words(heading) - _ID_WORDS - _NUMBER_WORDS
    return len(words) == 1 and words <= set(_HAVE_IDS.split("|"))


def _end_words(heading: str) -> set[str]:
    """The first and the last, as in id_patient, HorseId and PATIENTID, but not in lipid."""
    heading = re.sub(rf"(?i)({_HAVE_IDS})(?=id$)", r"\1 ", heading)
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))
    return set(map(str.casefold, words[:1] + words[-1:]))


def _counts_up(texts: list[str]) -> bool:
    """A long table may have been sorted by another column. In a short one, a run of numbers may be a few ages."""
    if len(texts) <= 3 or not all(text.strip().isdecimal() and len(text) < 20 for text in texts):
        return False
    numbers = list(map(int, texts))
    if len(numbers) >= MANY_ROWS:
        numbers.sort()
    return numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def is_usual_code(value: float) -> bool:
    """Tell whether a number is written as codes for "missing" are: 0, -1, -9, -200, 98, 999 and their like."""
    return bool(_USUAL_CODE.fullmatch(f"{value + 0.0:.12g}"))


def is_word_code(text: str) -> bool:
    """Tell whether a text would seem such a code among words. There 0 and 9 may well be states."""
    return bool(re.fullmatch(r"-\d+|\d{2,}", text.strip())) and is_usual_code(float(text))


def codes_among(states: Collection[str]) -> tuple[str, ...]:
    """Return the states that seem to be codes: beside words, as with yes, no and -9, or far from other numbers."""
    numbers = [state for state in states if re.fullmatch(r"-?\d{1,15}(\.\d+)?", state)]
    if len(numbers) < len(states) and all(map(is_word_code, numbers)):
        return tuple(numbers)
    return likely_codes(np.array(numbers, float))


def likely_codes(values: Array) -> tuple[str, ...]:
    """Return the lowest and highest values that lie far from all the others, or very far if no usual code is so."""
    distinct = np.unique(values[~np.isnan(values)])
    found: list[str] = []
    for from_end in (distinct, distinct[::-1]):
        for count in range(min(_MOST_CODES, len(distinct) - 1), 0, -1):
            codes, others = from_end[:count], from_end[count:]
            usual = all(map(is_usual_code, codes))
            if _is_far(codes[-1], others, values) if usual else _is_remote(codes[-1], others, values):
                found += [f"{code + 0.0:.12g}" for code in codes]
                break
    return tuple(found)


def _is_remote(value: float, others: Array, values: Array) -> bool:
    """Tell whether the gap to the others is several times their whole range. A long tail seldom repeats a value."""
    ranges = 1 if np.count_nonzero(values == value) > 2 else 5
    return len(others) >= MANY_ROWS and bool(abs(others[0] - value) > ranges * np.ptp(others))


def _is_far(value: float, others: Array, values: Array) -> bool:
    """`others` are distinct, and the nearest is first. Where none is negative, a negative value need not be far."""
    if value <= -9 and others.min() >= 0:
        return True
    if len(others) < 2:
        return False
    gap, (low, high) = abs(others[0] - value), np.percentile(values[np.isin(values, others)], [25, 75])
    beyond = gap > high - low or value < 0 <= others.min()
    return bool(beyond and gap > 3 * np.median(np.abs(np.diff(others))))


def starts_with_second_header(columns: Sequence[Cells]) -> bool:
    """Tell whether the first row is all words that never come again, above columns of numbers or of a few states."""
    out_of_place = 0
    for cells in columns:
        first, filled = cells.texts[cells.codes[0]], cells.filled
        if first not in filled:
            continue
        if filled[first] > 1 or is_number(first):
            return False
        others = [text for text in filled if text != first]
        regular = len(others) <= filled.total() / 4 or all(map(is_number, others[:MANY_STATES]))
        out_of_place += len(others) > 1 and regular
    return out_of_place > 1
