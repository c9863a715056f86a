"""The helper that other tests of the pages rely on."""

from unittest.mock import patch

import pytest

import mapind_core as mi
from mapind_core.base.errors import TooLarge
from mapind_core.screens import cards
from mapind_core.session.jobs import Job
from tests.pages.app import Page


def test_a_page_opens_on_the_given_workspace_and_takes_clicks():
    page = Page("explain", mi.example_workspace("pump"))
    assert "Fault" in page.texts(".mi-headline")[0]
    assert page.press("Clear evidence").workspace.evidence == {}


def test_a_job_that_the_page_leaves_running_is_carried_to_its_end():
    page = Page("lessons")
    page.app.session_state["jobs"] = {"long": Job("long", (), iter(range(1000)), budget=0)}
    job = page.run().app.session_state["jobs"]["long"]
    assert (job.finished, job.latest) == (True, 999)


def test_a_page_that_raises_fails_its_test():
    with (
        patch("pages.parts.widgets.text.show", side_effect=KeyError("oops")),
        pytest.raises(AssertionError, match="oops"),
    ):
        Page()


def test_a_refusal_that_a_screen_lets_out_is_shown_as_a_message(monkeypatch):
    """Streamlit would show it as a traceback, since a fragment does not pass an exception on to the frame."""

    def refuse(*_):
        raise TooLarge("There is no room for that.")

    monkeypatch.setattr(cards, "each_alone", refuse)
    assert Page().texts(".mi-error") == ["There is no room for that."]
