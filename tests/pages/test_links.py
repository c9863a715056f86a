import json
from dataclasses import replace

import pytest

from mapind_core import example_workspace
from tests.pages.app import Page
from tests.test_links import ASIA, EDITED, link


def copied(page):
    page.app.session_state["link"] = True
    boxes = [each.proto for each in page.run().app.get("bidi_component") if each.proto.id.endswith("-link-box")]
    return json.loads(boxes[0].json)["link"] if boxes else None


def test_a_link_opens_once_as_a_step_that_can_be_undone():
    asked = ASIA.observe({"xray": "yes"})
    page = Page("explain", EDITED, link=link(asked))
    assert page.workspace.evidence == asked.evidence
    assert page.workspace.network.checksum == ASIA.network.checksum
    assert "Undo" in page.app.toast[0].value
    assert page.press("Undo").workspace == EDITED


def test_a_refused_link_says_why_and_changes_nothing():
    page = Page("explain", ASIA, link=link(EDITED, lambda: EDITED))
    assert "Nothing was changed. The link cannot be opened. It is for the file" in page.text
    assert page.workspace == ASIA


def test_an_edited_example_is_offered_as_a_file():
    page = Page("explain", EDITED)
    assert copied(page) is None
    assert "Send the saved file instead." in page.texts(".mi-notice", page.app.sidebar)[0]
    assert page.app.button(key="save-for-link")


@pytest.mark.parametrize(
    ("name", "example", "place"),
    [
        ("explain", "asia", {"picked": ["xray"], "measure": "gain"}),
        ("subsets", "alarm", {"search": 4}),
        ("sensitivity", "asia", {"doubt": 2}),
        ("taxonomy", "asia", {"method": "separation", "boxes": {"first": ["smoke"], "second": ["tub"], "move": 2}}),
    ],
)
def test_the_place_on_a_page_comes_back(name, example, place):
    workspace = example_workspace(example)
    made = link(workspace, **place)
    page = Page(name, link=made)
    assert page.text != Page(name, link=link(workspace)).text
    assert copied(page) == made


@pytest.mark.parametrize(
    ("name", "example", "chosen"),
    [("plan", "asia", {"tests_done": ("asia",)}), ("shift", "river", {"measured": ("oxygen", "probe")})],
)
def test_the_steps_of_a_plan_and_the_measured_set_come_back(name, example, chosen):
    workspace = example_workspace(example)
    page = Page(name, link=(made := link(replace(workspace, **chosen))))
    assert page.text != Page(name, link=link(workspace)).text
    assert copied(page) == made


def test_a_side_of_d_separation_may_be_one_name():
    boxes = {"first": "smoke", "second": "asia", "given": []}
    assert (
        "Smoker is d-separated from Visit" in Page("taxonomy", link=link(ASIA, method="separation", boxes=boxes)).text
    )


@pytest.mark.parametrize("method", ["separation", "paths", "same-decision", "blanket"])
def test_boxes_that_make_no_sense_are_dropped(method):
    boxes = {"first": "none", "second": ["tub"], "given": ["none"], "source": "tub", "look": ["dysp"], "act-on": 99}
    page = Page("taxonomy", link=link(ASIA, method=method, boxes=boxes | {"blanket": "none", "history": 1}))
    assert page.texts(".mi-headline")
