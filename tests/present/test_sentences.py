import numpy as np
import pytest

import mapind_core as mi
from mapind_core.present import sentences
from mapind_core.present.answer.voices import voice
from tests.oracle import parity
from tests.reading import starred


@pytest.mark.parametrize(
    ("probability", "certain", "text"),
    [(1.0, False, ">99.9%"), (0.9996, False, ">99.9%"), (1.0, True, "100%"), (1e-20, False, "<0.1%"), (0, True, "0%")],
)
def test_rounding_never_makes_a_certainty(probability, certain, text):
    assert sentences.percent(probability, certain) == text


@pytest.mark.parametrize(
    ("value", "spread", "text"),
    [(1.0004, 1.8, "1.00"), (1_000_003.2, 5, "1,000,003.2"), (2.5e-6, 1e-6, "2.50e-06"), (1e-17, 1, "0"), (2, 0, "2")],
)
def test_a_number_has_the_digits_that_its_spread_needs(value, spread, text):
    assert sentences.number(value, spread) == text


def test_a_tie_is_said():
    explanation = mi.explain(parity(2).network, {}, "c1")
    assert starred(voice(explanation).answer()) == "*c1: h* (50.0%)."
    assert "ties with 1 other explanation" in voice(explanation).ties()


def test_a_count_of_sets_too_large_for_a_float():
    assert sentences.tally(2**5000) == "over 10^1505"


def test_a_spread_may_be_a_numpy_number():
    assert sentences.number(np.float64(1.0004), np.float64(1.8)) == "1.00"


def test_likelihoods_read_as_a_sentence():
    said = sentences.assignment(parity(2).network, {"odd": {"n": 0.1, "y": 1}})
    assert starred(said) == "*odd: uncertain (likelihoods n: 0.1, y: 1)*"
