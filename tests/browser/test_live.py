"""The live file, opened from the disk with the network off, against the same reader in this process."""

import json
import random
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.live.page import writing
from mapind_core.live.reader import Reader
from mapind_core.session import named_cases
from tests.browser.live_tab import LiveTab

HOSTILE = "</script><!--<img src=//example.invalid/a onerror=document.body.remove()>"
# What an element says and has chosen, without the graph's own words. Markup is made into an element first.
SAID = """(source) => {
  const shown = source ? new DOMParser().parseFromString(source, "text/html") : document.getElementById("screen");
  const copy = (shown.body ?? shown).cloneNode(true);
  for (const slot of copy.querySelectorAll(".mi-slot")) slot.remove();
  const chosen = [...shown.querySelectorAll(".mi-select select")].map((select) => select.selectedIndex);
  return [copy.textContent, chosen];
}"""


@pytest.fixture
def opened(browser, runtime, tmp_path):
    """Opens a workspace's live file. The test fails if a script throws, or if anything is requested."""
    tabs, requests = [], []

    def open_file(workspace, damage=lambda html: html, **options):
        path = tmp_path / "live.html"
        path.write_bytes(damage(finish(writing(runtime, workspace))).encode())
        tabs.append(LiveTab(browser, path, **options))
        tabs[-1].context.on("request", lambda request: requests.append(request.url))
        return tabs[-1].open()

    yield open_file
    assert not [fault for tab in tabs for fault in tab.close()]
    assert not [url for url in requests if not url.startswith("data:") and url != tabs[0].url]


def with_cases(workspace):
    """Add a hostile title and label, and a named case that has one more finding."""
    name = workspace.candidates[0]
    nodes = [replace(node, label=HOSTILE) if node.name == name else node for node in workspace.network]
    workspace = replace(workspace, network=workspace.network.replaced(nodes))
    workspace = named_cases.with_report_text(workspace, HOSTILE, HOSTILE)
    return replace(workspace, cases={HOSTILE: {**workspace.evidence, name: workspace.network[name].states[0]}})


class Walk:
    """Does the same in the tab and to a reader here."""

    def __init__(self, tab, workspace):
        self.tab, self.reader, self.random = tab, Reader(workspace), random.Random(0)
        finish(self.reader.finishing())

    def use(self, kind, within="#screen"):
        """Use one of the controls that send this kind of action."""
        controls = self.tab.page.locator(f'{within} [data-action*=\'"kind": "{kind}"\']:enabled')
        control = controls.nth(self.random.randrange(controls.count()))
        self.reader.take(json.loads(control.get_attribute("data-action")))
        if (index := control.evaluate("(control) => control.index")) is None:
            control.click()
        else:
            control.locator("..").select_option(index=index)

    def click_the_graph(self):
        workspace = self.reader.session.workspace
        node = self.random.choice([name for name in workspace.candidates if self.tab.card(name)])
        state = self.random.choice(workspace.network[node].states)
        self.tab.click_state(node, state)
        self.reader.take({"kind": "state", "node": node, "state": state})

    def check(self):
        screen = finish(self.reader.finishing()).as_json()
        assert self.tab.settle().page.evaluate(SAID) == self.tab.page.evaluate(SAID, screen["markup"])
        drawn = self.tab.canvas().evaluate("(root) => root.canvas.data.nodes")
        assert rounded(drawn) == rounded(screen["parts"]["graph"]["nodes"])


def rounded(value):
    return json.loads(json.dumps(value), parse_float=lambda number: round(float(number), 9))


@pytest.mark.parametrize("example", ["asia", "frost"])
def test_a_walk_shows_what_python_says(opened, example, tmp_path):
    workspace = with_cases(mi.example_workspace(example))
    walk = Walk(tab := opened(workspace), workspace)
    # These are kept until the engine is up, and each would come to something else in another order.
    walk.use("follow")
    walk.use("observe", within="aside")
    walk.use("case")
    walk.use("observe", within="aside")
    assert tab.page.locator("body").get_attribute("data-engine") == "starting"
    for old in ".mi-lead", ".mi-slot":
        expect(tab.page.locator(old)).not_to_have_css("opacity", "1")
    walk.check()
    expect(tab.page.locator(".mi-lead")).to_have_css("opacity", "1")

    for step in "start-again", "follow", "undo", "pick", "graph", "observe", "undo", "case", "graph", "observe":
        walk.click_the_graph() if step == "graph" else walk.use(step)
        walk.check()
    if workspace.deciding:
        walk.use("observe", within="aside > div:has-text('Choices')")
        walk.check()

    expect(tab.page.get_by_role("combobox", name=HOSTILE)).to_be_visible()
    assert not tab.page.locator("img").count()
    with tab.page.expect_download() as download:
        tab.press("Save")
    download.value.save_as(tmp_path / "saved.json")
    assert mi.load_workspace(tmp_path / "saved.json") == walk.reader.session.workspace


def test_on_a_phone_a_tapped_cell_s_meaning_and_the_list_in_use_are_in_sight(opened):
    phone = {"viewport": {"width": 360, "height": 500}, "has_touch": True, "is_mobile": True}
    shown = opened(mi.example_workspace("asia"), **phone).settle().page
    shown.locator(".mi-heatmap").evaluate("(heatmap) => heatmap.scrollIntoView()")
    shown.locator(".mi-heatmap button").first.tap()
    expect(shown.locator(".mi-picked")).to_be_in_viewport(ratio=0.9)
    select = shown.locator("aside select").first
    select.evaluate("(select) => { scrollBy(0, select.getBoundingClientRect().top); select.focus(); }")
    assert select.bounding_box()["y"] >= shown.locator(".mi-glance").bounding_box()["height"]


def test_with_scripts_off_the_author_s_screen_stands_and_nothing_can_be_chosen(opened):
    workspace = with_cases(mi.example_workspace("asia"))
    shown = opened(workspace, java_script_enabled=False).page
    assert shown.title() == shown.inner_text("h1") == HOSTILE
    assert "Scripts are off" in shown.inner_text("body")
    assert f"{mi.explain(workspace.network, workspace.evidence, workspace.hypothesis).probability:.1%}" in (
        shown.inner_text(".mi-lead")
    )
    assert not shown.locator("select:enabled, button:enabled").count()
    assert "NumPy Developers" in shown.text_content("body > footer")


def test_an_engine_that_cannot_start_says_so_and_fades_the_answer_after_a_choice(opened):
    workspace = mi.example_workspace("asia")
    tab = opened(workspace, damage=lambda html: html.replace('class="mi-pack">H4sI', 'class="mi-pack">AAAA'))
    expect(tab.page.get_by_text("The engine could not start")).to_be_visible()
    # The second half of a double click is no choice: another outcome may have come under the pointer.
    tab.page.locator(".mi-tree button").first.dispatch_event("click", {"detail": 2})
    assert not tab.page.locator(".mi-stale").count()
    expect(tab.page.locator("#screen")).to_have_css("opacity", "1")
    Walk(tab, workspace).use("observe")
    expect(tab.page.locator("#screen")).not_to_have_css("opacity", "1")


def test_the_policy_forbids_a_request_and_a_script_from_elsewhere(opened):
    added = '<script src="data:text/javascript,window.ran=1"></script><script>window.ran=1</script></body>'
    tab = opened(mi.example_workspace("asia"), damage=lambda html: html.partition("<script type=")[0] + added)
    assert tab.page.evaluate("window.ran") is None
    assert tab.page.evaluate("fetch('data:,').then(() => 'fetched', () => 'refused')") == "refused"
