import pytest

from mapind_core.base import typed_text
from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import MAX_PASTED


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("0,2\t0,8", ["0,2", "0,8"]),
        ("0,2; 0,8", ["0,2", "0,8"]),
        ("0,2, 0,8", ["0,2", "0,8"]),
        ("0,2 0,8", ["0,2", "0,8"]),
        ("0.2,0.8", ["0.2", "0.8"]),
        ("0.2,0.3, 0.5", ["0.2", "0.3", "0.5"]),
        ("1,2,3", ["1", "2", "3"]),
        ("20 % 80 %", ["20 %", "80 %"]),
        ("12,5% 87,5%", ["12,5%", "87,5%"]),
        ("1 234,5", ["1 234,5"]),
        ("1,234.5", ["1,234.5"]),
        ("-inf,15,inf", ["-inf", "15", "inf"]),
        ('"Pain, severe",0.2,0.8', ["Pain, severe", "0.2", "0.8"]),
        ("1\n2\r\n3", ["1", "2", "3"]),
        (" ", []),
    ],
)
def test_the_clearest_mark_parts_the_cells(text, cells):
    assert typed_text.items(text) == cells


def test_words_keep_their_spaces():
    assert typed_text.words("not asked") == ["not asked"]
    assert typed_text.words("-9,5, not asked") == ["-9,5", "not asked"]


def test_empty_cells_and_lines_keep_their_places():
    assert typed_text.rows("1\t\t3\n\n\t5") == [["1", "", "3"], [], ["", "5"]]


def test_too_much_text_is_refused():
    with pytest.raises(TooLarge):
        typed_text.rows("1" * (MAX_PASTED + 1))
