"""The lessons that teach the paper's notation, sums and proofs, against sums done on paper."""

import numpy as np
import pytest
from scipy.stats import chi2, norm

from mapind_core import MapindError
from mapind_core.lessons.facts import Facts
from mapind_core.lessons.lesson import told
from mapind_core.lessons.library import library
from mapind_core.present import markup
from mapind_core.present.glossary import PAPER
from tests.continuous_oracle import jensen_shannon
from tests.lessons.test_shipped import step
from tests.pages.app import Page

FEVER = 0.3 * 0.9 + 0.7 * 0.05
FLU, NO_FLU = 0.3 * 0.9 / FEVER, 0.7 * 0.05 / FEVER


@pytest.mark.parametrize(
    ("name", "at", "value"),
    [
        ("map-independence", 5, FLU * 0.2),
        ("strength", 4, 1 - FLU * 0.2 * 0.05 - NO_FLU * 0.7 * 0.95),
        ("pruning", 5, FLU * 0.2),
        ("pruning", 6, FLU * 0.2 * 0.8),
        ("gaussian-shift", 5, 6 + 0.5 * 12),
        ("distances", 0, np.hypot(0.5 * 8, 0.375 * 8)),
        ("distances", 1, 0.5 * 8 + 0.375 * 8),
    ],
)
def test_the_number_that_a_step_asks_for(name, at, value):
    assert told(step(name, at)).number.value == pytest.approx(value)


def test_every_term_of_the_paper_is_taught_in_its_tooltips_words():
    steps = [told(each) for lesson in library().lessons.values() for each in lesson.steps]
    taught = " ".join(f"{words.text} {words.reveal}" for words in steps)
    for term, (name, section, formula) in PAPER.items():
        assert f"**{name}** ({section}):\n\n{formula}" in taught
        assert formula in markup.term(term).unescape()
    with pytest.raises(MapindError, match="knows 'MAP'"):
        Facts(step("strength", 0).after).paper("gain")


def test_same_decision_is_not_strength_until_the_threshold_is_a_half():
    facts = Facts(step("strength", 5).after)
    assert (facts.strength(), facts.same_decision({"flu": "yes"}, 0.8)) == (1, pytest.approx(FLU * 0.8 + NO_FLU * 0.3))
    pair = Facts(step("strength", 4).after)
    assert pair.same_decision({"flu": "yes"}, 0.5) == pair.strength() > pair.strength("test")


def test_the_floor_the_sample_and_the_worst_point():
    grid = np.linspace(-30, 30, 6001)  # The surface has a variance of 9, of which the air explains 4.
    floor = jensen_shannon(*(norm(0, spread).pdf(grid) * 0.01 for spread in (3, 5**0.5)))
    assert Facts(step("distances", 2).after).shift() == pytest.approx(floor, rel=1e-3)
    facts = Facts(step("distances", 3).after)
    few, many = facts.sample(8), facts.sample(10_000)
    assert (few.mean, few.strength) == pytest.approx((np.mean(few.distances), np.mean(np.array(few.distances) <= 2.5)))
    assert (many.mean, many.strength) == pytest.approx((2 * np.sqrt(2 / np.pi), 2 * norm.cdf(1.25) - 1), rel=0.03)
    with pytest.raises(MapindError, match="Draw fewer"):
        facts.sample(10**9)
    pair = Facts(step("distances", 4).after)
    assert (pair.worst_shift(), pair.coverage()) == pytest.approx((2 * np.hypot(0.5 * 4, 0.75 * 2), chi2.cdf(4, 2)))


def test_the_working_can_be_shown_for_any_set():
    page = Page("lessons", lesson="strength", step="1")
    assert "Show the working" not in page.text
    page.press("Just show me").press("Show the working")
    assert "strength = 84.7%." in page.texts(".mi-working")[0]
    page.act({"kind": "note", "topic": "working", "value": ["cough", "test"]})
    assert "strength = 67.5% + 17.2% + 6.8% = 91.5%." in page.texts(".mi-working")[0]
    assert not page.press("Hide the working").texts(".mi-working")
