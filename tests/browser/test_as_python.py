"""The scripts that the pages offer give the figures that the pages show."""

import re

import pytest
from playwright.sync_api import expect

import mapind_core as mi
from tests.browser.test_data import learn, open_learning, send


def ran(dashboard, about):
    """Download a script and run it, and return its variables."""
    page = dashboard.page
    page.locator(f".st-key-python-{about} button").first.click()
    with page.expect_download() as download:
        page.locator(f".st-key-script-{about} button").first.click()
    script = download.value.path().read_text("utf-8")
    expect(page.get_by_test_id("stCode")).to_contain_text(script.splitlines()[2])
    page.keyboard.press("Escape")
    dashboard.settle()
    exec(script, names := {})
    return names


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_scripts_give_the_network_the_answer_and_the_accuracy(dashboard, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = mi.sample(mi.example("pump"), 90, gaps=0.05).round(2).to_csv(index=False)
    (tmp_path / "pumps.csv").write_text(text, "utf-8")
    learn(send(open_learning(dashboard), "learn", "pumps.csv", text))
    arcs = len(ran(dashboard, "learning")["network"].arcs)
    expect(dashboard.main.get_by_text(re.compile(f"Learned a network of .* and {arcs} arc"))).to_be_visible()

    def check(words):
        expect(dashboard.main.get_by_text(words).first).to_be_visible(timeout=60_000)
        overall = ran(dashboard, "cases")["cases"].judgement.overall
        expect(dashboard.main.get_by_text(f"That is {overall.hits} of {overall.cases} ")).to_be_visible()

    dashboard.choose("hypothesis", "fault").go("Cases").press("Judge it on the table")
    check("the procedure on this table")
    dashboard.main.get_by_text("These cases are new: the").click()
    check("You have said that these cases are new")
    send(dashboard, "cases", "again.csv", text + text.splitlines()[1])
    expect(dashboard.main.get_by_text("the procedure on this table").first).to_be_visible(timeout=60_000)

    dashboard.example("Asia").go("Explain")
    expect(dashboard.main.get_by_text(f"{ran(dashboard, 'question')['answer'].probability:.1%}").first).to_be_visible()
