"""What stands around a downloaded figure. The drawing itself is checked in `tests/browser/test_takeaway.py`."""

from dataclasses import replace

from bs4 import BeautifulSoup

from mapind_core import example_workspace
from tests.pages.app import Page

ASIA = example_workspace("asia")


def sheets(page):
    """The words around each figure that has buttons, by its title."""
    drawn = BeautifulSoup("".join(each.get("picture", "") for each in page.components), "html.parser")
    buttons = [*drawn.select(".mi-save"), *page.soup.select(".mi-save")]
    found = [BeautifulSoup(each["data-sheet"], "html.parser") for each in buttons]
    assert not [tag for sheet in found for tag in sheet.select("img, a")]
    return {sheet.div.text: " ".join(part.text for part in sheet.children) for sheet in found}


def test_a_picture_names_its_question_and_what_was_left_out():
    said = sheets(Page("explain", ASIA.with_stakes({"bronc": {"yes": 9}})))
    assert len(said) == 3
    for words in said.values():
        assert "Chest clinic (ASIA)" in words and "Bronchitis" in words
        assert "Visit to Asia: yes and Short of breath: yes" in words and "weighs 9" in words
    assert "not considered: 3 nodes" in said["What further observations could do to the decision"]


def test_names_stay_text():
    odd = '"><img src=x><a href="y">'
    nodes = [replace(node, label=odd) for node in ASIA.network]
    said = sheets(Page("explain", replace(ASIA, network=ASIA.network.replaced(nodes, name=odd))))
    assert said and all(f"Network: {odd}." in words for words in said.values())


def test_a_continuous_picture_gives_its_tolerance_and_its_set():
    said = sheets(Page("shift", example_workspace("river").with_tolerance(0.5)))
    assert "ε is 0.5 °C" in said["What further observations could do to the answer"]
    assert "To be observed: Dissolved oxygen" in said["The answer before and after a further observation"]


def test_a_picture_of_cases_says_that_they_were_sampled_and_claims_no_findings():
    said = sheets(Page("cases", ASIA).press("Sample rows from the network"))
    assert len(said) == 6
    assert all("drawn from the network itself" in words and "Findings" not in words for words in said.values())


def test_a_lesson_has_its_own_question_in_its_pictures():
    (words,) = sheets(Page("lessons", ASIA, lesson="two-coins")).values()
    assert "coin" in words.lower() and "Bronchitis" not in words


def test_a_picture_names_every_hypothesis_node_and_the_distance_that_it_goes_by():
    said = sheets(Page("explain", ASIA.with_hypothesis(["tub", "lung", "bronc"])))
    assert all("Tuberculosis, Lung cancer and Bronchitis" in words for words in said.values())
    river = example_workspace("river")
    in_bits = replace(river, settings=replace(river.settings, distance="jensen-shannon"))
    assert "Jensen-Shannon" in sheets(Page("explain", in_bits))["What further observations could do to the answer"]
    assert all("Distance: Euclidean" in words for words in sheets(Page("sensitivity", in_bits)).values())


def test_a_faded_finding_is_not_said_to_play_no_part():
    words = sheets(Page("sensitivity", ASIA))["Where one wrong number could change the answer"]
    assert "A faded node's own numbers" in words and "no part" not in words
