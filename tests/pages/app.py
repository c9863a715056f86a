"""The dashboard without a browser, for checks of a page's text and state.

    page = Page("subsets", mi.example_workspace("asia"))
    assert "can change the answer" in page.text
    assert page.press("Clear evidence").workspace.evidence == {}
    control(page, "example").select("child")    # from controls.py; `page.app` is Streamlit's AppTest
    assert page.run().texts(".mi-headline")[0].startswith("Disease")

Every run carries the page's jobs to their end, whatever their budgets, and fails if the page raises.
"""

import json
import math
import sys
from dataclasses import replace
from secrets import token_hex
from unittest.mock import patch

from bs4 import BeautifulSoup
from streamlit.testing.v1 import AppTest

from mapind_core import example_workspace
from mapind_core.base.assets import APP_FOLDER
from mapind_core.present.network.layout import arranged
from mapind_core.screens.actions import take
from mapind_core.session.history import History
from mapind_core.session.session import Session
from tests.reading import MARKS, texts


def asia():
    """The question that tests start on, as the dashboard opens it."""
    example = example_workspace("asia")
    return replace(example, network=arranged(example.network))


def _names(button):
    """Its text, and the label that a screen reader says before the text of a tile."""
    return [button.get_text(), *(label.get_text().strip(": ") for label in button.select(".mi-unseen"))]


class Page:
    """One user's session, opened on `pages/<name>.py`. `query` is the address's, as in `lesson="strength"`."""

    def __init__(self, name="explain", workspace=None, **query):
        self.app = AppTest.from_file(APP_FOLDER / "app.py", default_timeout=300)
        self.unfolded = set()
        self.app.session_state["history"] = History(workspace or asia())
        self.go(name, **query)

    def go(self, name, **query):
        self.app.switch_page(f"pages/{name}.py")
        self.app.query_params = query
        return self.run()

    def run(self):
        """Draw the page, with whatever has been set on the widgets of `app`."""
        self._draw()
        while jobs := [job for job in self.app.session_state.get("jobs", {}).values() if job.running]:
            for job in jobs:
                job.resume()  # which lifts its budget, so that the result does not depend on the machine's speed
                job.advance(math.inf)
            self._draw()
        return self

    def press(self, name):
        """Click the first button with this label or key."""
        if on_screen := [each for each in self.soup.select("button[data-action]") if name in _names(each)]:
            return self.act(json.loads(on_screen[0]["data-action"]))
        buttons = [button for button in self.app.button if name in (button.label, button.key)]
        assert buttons, f"No button {name!r} among {[button.label for button in self.app.button]}"
        buttons[0].click()
        return self.run()

    def choose(self, label, option):
        """Choose an option, by its title, in the list of a screen that has this label."""
        (listed,) = self.soup.find_all("select", attrs={"aria-label": label})
        return self.act(json.loads(listed.find("option", string=option)["data-action"]))

    def act(self, action):
        """Take an action as if a screen had sent it."""
        if action["kind"] == "form":
            return self.unfold(action["name"])
        if any(each.get("about") is not None or "lesson-list" in each.get("markup", "") for each in self.components):
            self.app.session_state["lesson-screen"] = {"actions": [action | {"sender": token_hex(), "number": 1}]}
        else:
            take(Session(self.app.session_state), action)
        return self.run()

    def unfold(self, key):
        """Open an expander whose contents are drawn only while it is open."""
        self.unfolded.add(key)
        return self.run()

    @property
    def workspace(self):
        return self.app.session_state["history"].present

    @property
    def text(self):
        """All that the page wrote as running text, outside the sidebar, on one line."""
        return " ".join(self.texts(".mi-text"))

    def texts(self, selector, within=None):
        """The text of each element that a CSS selector finds, in the page or in a block such as `app.sidebar`."""
        return texts(self._html(self.app.main if within is None else within), selector)

    @property
    def figures(self):
        """The Plotly figures on the page, each as its JSON."""
        return [each["figure"] for each in self.components if "figure" in each]

    def canvas(self, key="graph"):
        """What the canvas with this key was given to draw (see `screens.graph.part`)."""
        (found,) = (part for part in self.components if part.get("key") == key)
        return found

    @property
    def components(self):
        """The data of each component, and of each part of a screen."""
        given = [json.loads(each.proto.json or "{}") for each in self.app.get("bidi_component")]
        return [part for data in given for part in (data, *data.get("parts", {}).values())]

    @property
    def soup(self):
        """The page's HTML, outside the sidebar."""
        return BeautifulSoup(self._html(self.app.main), "html.parser")

    def _html(self, block):
        written = []
        for element in block:
            if element.type == "html":
                written.append(element.value)
            elif element.type == "bidi_component":
                written.append(json.loads(element.proto.json).get("markup", ""))
        return "".join(written)

    def _draw(self):
        # The dashboard takes its first argument for a file to open, and Streamlit leaves its script as `__main__`.
        main = sys.modules["__main__"]
        self.app.session_state["framed"] = False  # AppTest skips `app.py` after the first run, so the page must frame.
        for key in self.unfolded:  # AppTest does not send back that an expander is open.
            self.app.session_state[key] = True
        try:
            with patch.object(sys, "argv", ["app.py"]):
                self.app.run()
        finally:
            sys.modules["__main__"] = main
        assert not self.app.exception, "\n".join([self.app.exception[0].message, *self.app.exception[0].stack_trace])
        for element in self.app:
            assert not MARKS.search(str(getattr(element, "proto", ""))), f"A sentence's marks were left in {element}"
