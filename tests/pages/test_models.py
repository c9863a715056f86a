"""What a file's author wrote, as the pages show it: notes, choices, labels, intervals and descriptions."""

from io import BytesIO
from pathlib import Path

import pandas as pd
import pytest

import mapind_core as mi
from mapind_core import formats
from mapind_core.api.report import report
from mapind_core.data.learning.sampling import trial_table
from mapind_core.present.network import layout
from mapind_core.session import editing, meaning
from tests.pages.app import Page
from tests.pages.controls import control

FILE = Path(__file__).with_name("orchard.xdsl")
ORCHARD = formats.opened(FILE.read_bytes(), FILE.name).workspace
SPRAYED = ORCHARD.observe({"spray": "s0"})


def cards(page):
    return {card["id"]: card for card in page.canvas()["nodes"]}


def opened():
    page = Page()
    page.app.file_uploader(key="upload-0").set_value((FILE.name, FILE.read_bytes(), "text/xml"))
    return page.run()


def test_a_file_opens_with_its_question_and_its_notes():
    page = opened()
    assert (page.workspace.hypothesis, page.workspace.candidates) == (("blight",), ("spots",))
    assert "opened as choices" in page.text
    assert "opened as choices" in page.go("network").text
    assert "opened as choices" not in page.press("Undo").text
    assert "opened as choices" in page.press("Redo").text
    control(page, "network-name").set_value("Grove")
    assert "opened as choices" in page.run().text
    assert "opened as choices" not in page.press("Got it").text


def test_the_notes_go_when_another_network_is_opened():
    page = opened()
    control(page, "example").select("asia")
    assert "opened as choices" not in page.run().text


@pytest.mark.parametrize("name", ["explain", "subsets", "plan", "taxonomy"])
def test_a_page_asks_for_the_choice_that_its_question_hangs_on(name):
    page = Page(name, ORCHARD)
    assert page.texts(".mi-headline") == ["Make one choice first: Spraying"]
    assert page.texts(".mi-select option") == ["Not chosen", "Spray now", "Wait"]
    assert page.choose("Spraying", "Wait").workspace.evidence == {"spray": "s1"}
    assert "choice first" not in page.text
    assert not page.texts(".mi-error")


def test_a_choice_is_asked_for_before_a_hypothesis():
    page = Page("explain", ORCHARD.with_hypothesis([]))
    assert page.texts(".mi-headline") == ["Make one choice first: Spraying"]
    assert Page("explain", SPRAYED.with_hypothesis([])).texts(".mi-headline") == ["What do you want explained?"]


def test_cards_wait_for_a_choice_which_itself_has_no_probability():
    waiting, made = cards(Page("explain", ORCHARD)), cards(Page("explain", SPRAYED))
    assert [card["waitsFor"] for card in waiting.values()] == ["", "Spraying", "Spraying", "Spraying"]
    assert not any(card["waitsFor"] for card in made.values())
    assert made["blight"]["states"][0]["p"] == pytest.approx(0.1)
    assert made["spray"]["states"][0] == {"name": "s0", "title": "Spray now", "ticked": True}


def test_moving_a_card_keeps_the_description():
    assert layout.moved(ORCHARD.network, {"spray": (1, 2)}).description == "A grower decides whether to spray."


def test_the_report_describes_the_model_the_hypothesis_and_the_advised_nodes():
    html = report(mi.explain(ORCHARD.network, {"spray": "s1"}, ["blight"]), candidates=["spots"])
    section = html.partition("<h2>The model</h2>")[2].partition("</section>")[0]
    assert "A grower decides whether to spray." in section
    assert "<b>Blight</b>: A fungus of the &lt;b&gt;leaves" in section
    assert "<b>Leaf spots</b>: Counted on ten leaves." in section
    assert "felling" not in section


def test_a_choice_is_neither_a_hypothesis_nor_something_to_observe():
    page = Page("explain", ORCHARD).unfold("observable-nodes")
    for key in ("hypothesis", "observable"):
        assert control(page, key).options == ["Blight", "Leaf spots", "Roots"]
    control(page, "observable").select("roots")
    assert page.run().workspace.unobservable == {"blight"}


def test_a_measured_value_is_a_finding_and_its_interval_is_told():
    page = Page("explain", meaning.with_intervals(SPRAYED, "spots", "0; 12,5; 100"))

    def measure(text):
        control(page, "evidence-node").select("spots")
        control(page.run(), "evidence-value-of-spots").set_value(text)
        return " ".join(page.run().texts(".mi-text", page.app.sidebar))

    assert "Leaf spots: 12.6 falls in Many (12.5 to 100)." in measure("12,6")
    assert page.workspace.evidence["spots"] == "s1"
    assert "No state of 'Leaf spots' holds 101" in measure("101")
    assert page.workspace.evidence["spots"] == "s1"
    assert "falls in" not in " ".join(page.press("Clear evidence").texts(".mi-text", page.app.sidebar))


def test_the_description_is_edited_and_shown_shortened_in_the_sidebar():
    page, whole = Page("network", ORCHARD), "A long <i>story</i>. " * 10 + "The end."
    assert page.texts(".mi-about", page.app.sidebar) == ["A grower decides whether to spray."]
    control(page, "network-description").set_value(whole)
    assert page.run().workspace.network.description == whole
    assert "The end." not in page.texts(".mi-about summary", page.app.sidebar)[0]
    assert page.texts(".mi-about details > div", page.app.sidebar) == [whole]


def test_export_tells_of_a_made_identifier():
    page = Page("network", editing.rename_node(ORCHARD, "roots", "John calls"))
    page.app.session_state["editors"] = "Save and export"
    control(page.run(), "export-format").select(".net")
    page.app.session_state["editors"] = "Save and export"
    assert any("identifier" in note and "John calls" in note for note in page.run().texts(".mi-notice"))


def test_export_lists_the_present_evidence_as_left_behind():
    page = Page("network", ORCHARD.observe({"spray": "s1"}))
    page.app.session_state["editors"] = "Save and export"
    assert any("no place" in note and "evidence" in note for note in page.run().texts(".mi-notice"))


def test_sampled_rows_always_make_the_choices():
    rows = pd.read_csv(BytesIO(trial_table(ORCHARD.clear_evidence())))
    assert rows[list(ORCHARD.network.choices)].notna().all(axis=None) and rows.isna().any(axis=None)


def test_the_factorisation_gives_a_choice_no_probability():
    page = Page("taxonomy", ORCHARD, method="factorisation")
    assert page.texts(".mi-headline")[0].startswith("Given your choice of")
    assert "P(Spraying)" not in page.text
    assert "Spraying)" in page.text


def test_the_notes_of_a_file_have_labels_on_a_page_and_identifiers_in_a_script():
    (note,) = (line for line in opened().texts(".mi-notice") if "On opening this file" in line)
    assert "a goal: 'Spraying'." in note and "'spray'" not in note
    assert any("a goal: 'spray'." in line for line in formats.opened(FILE.read_bytes(), FILE.name).notes)
