"""Before 3.11.5, Python mismatches a possessive repeat of a group, unless the group is atomic."""

import re
from pathlib import Path

import pytest

from mapind_core.formats.networks.tokens import UNSIGNED

ROOT = Path(__file__).parents[2]
# An escape and a class of characters are matched only so that the brackets in them are passed over.
PIECES = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|(?P<opening>\((?:\?>)?)|\)(?P<repeat>(?:[*+?]|\{[{}\w,]+\})\+)?")


def repeats_a_plain_group(line):
    openings = []
    for piece in PIECES.finditer(line):
        if piece["opening"]:
            openings.append(piece["opening"])
        elif piece[0].startswith(")"):
            opening = openings.pop() if openings else ""
            if piece["repeat"] and opening != "(?>":
                return True
    return False


@pytest.mark.parametrize("pattern", ["(?:ab)*+", "(?:(?>a)[(]b){{0,9}}+", r"(a\))?+", "(?>(?:ab)++)"])
def test_that_check_sees_such_a_repeat(pattern):
    assert repeats_a_plain_group(pattern)


def test_each_group_that_is_repeated_possessively_is_atomic():
    paths = [*(ROOT / "mapind_core").rglob("*.py"), *(ROOT / "pages").rglob("*.py")]
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    assert [line for line in lines if not line.startswith("#") and repeats_a_plain_group(line)] == []


def test_a_number_ends_before_half_an_exponent():
    assert re.match(UNSIGNED, "2e+x")[0] == "2"
