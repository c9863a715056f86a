import pytest

import mapind_core as mi
from mapind_core.present.answer.voices import voice
from mapind_core.present.stability import tables
from mapind_core.session import surveys
from mapind_core.session.jobs import Job
from mapind_core.stability.survey import Stage
from tests.oracle import Brute
from tests.pages.app import Page


def test_the_heuristic_adds_to_the_one_survey_that_explain_then_shows():
    child = mi.example_workspace("child")
    page = Page("subsets", child.with_observable(child.network.nodes)).press("Find the weakest set of up to 3")
    found = page.app.session_state["surveyed"].survey
    assert "Of the sets of up to 3, " in page.text and found.verdict.weakest.strength <= found.sought[3].best.strength
    assert page.go("explain").app.session_state["surveyed"].survey.rows == found.rows


def test_a_stopped_survey_paints_untried_nodes_as_such(monkeypatch):
    def first_step_only(*arguments):
        yield next(real(*arguments))

    real = surveys.surveying
    monkeypatch.setattr(surveys, "surveying", first_step_only)
    page = Page("subsets", mi.example_workspace("pump").observe({"vibration": 5.4321}))
    assert page.app.session_state["surveyed"].survey.stage is Stage.SINGLES and "Not tried" in page.text
    marks = {card["id"]: card["mark"]["text"] for card in page.canvas()["nodes"] if card["mark"]}
    assert (marks["flow"], marks["load"]) == ("not tried", "not needed")


def test_the_table_has_every_set_with_its_strength():
    asked = mi.example_workspace("asia")
    page = Page("subsets", asked.with_observable(asked.network.nodes))
    frame = tables.of_sets(
        voice(mi.explain(asked.network, asked.evidence, asked.hypothesis)), page.app.session_state["surveyed"].survey
    )
    brute = Brute(asked.network, asked.evidence, asked.hypothesis)
    by_title = {asked.network.title(name): name for name in asked.network.nodes}
    assert list(frame.Kind) == ["Smallest that can"] * 4 + ["Largest that cannot"] * 2
    for row in frame.itertuples():
        independent, strength, gain = brute.stability([by_title[title] for title in row.Nodes.split(" + ")])[:3]
        assert (row.Strength, row.Gain) == pytest.approx((strength, gain)) and (row.Strength == 1) == independent


def test_a_stopped_job_says_what_it_would_go_on_with():
    page = Page("subsets", mi.example_workspace("asia"))
    job = page.app.session_state["jobs"]["survey"]
    page.app.session_state["jobs"]["survey"] = stopped = Job(job.name, job.key, iter([job.latest]), job.latest)
    stopped.stop()
    assert not page.run().press("Go on surveying").app.session_state["jobs"]["survey"].running
    assert stopped.finished


def test_the_report_is_made_again_after_a_deeper_search():
    def report():
        return page.unfold("report").app.session_state["jobs"]["report"].latest

    page = Page("subsets", mi.example_workspace("alarm")).press("Make the report")
    before = report()
    assert report() is before
    page.press("deepen")
    assert "up to 4" not in before.split("<script")[0] and "up to 4" in report().split("<script")[0]
