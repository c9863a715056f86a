"""A screen is a value, which needs no Streamlit."""

import json
import math
import re
from dataclasses import replace
from itertools import combinations

import pytest
from bs4 import BeautifulSoup

import mapind_core as mi
from mapind_core.present.network.layout import moved
from mapind_core.present.sentences import percent
from mapind_core.present.stability.verdicts import TURNED_BACK
from mapind_core.screens import explain, findings, plan
from mapind_core.screens.actions import take
from mapind_core.screens.graph import WIDEST_BESIDE
from mapind_core.session import surveys
from mapind_core.session.history import History
from mapind_core.session.session import Session
from tests.oracle import random_case
from tests.reading import texts


def session_on(workspace):
    return Session({"history": History(workspace)})


def finished(screen_of, session):
    while (screen := screen_of(session)).working:
        session.first_running(screen.working).advance(math.inf)
    return screen


@pytest.mark.parametrize("screen_of", [explain.screen, plan.screen])
@pytest.mark.parametrize("name", ["car", "frost", "river"])
def test_a_session_always_gives_the_same_json_and_every_control_can_be_used(screen_of, name):
    workspace = mi.example_workspace(name)
    session = session_on(workspace)
    session.pick(workspace.candidates[:1])
    screen = finished(screen_of, session)
    assert json.dumps(screen.as_json(), allow_nan=False) == json.dumps(screen_of(session).as_json())
    controls = BeautifulSoup(screen.markup, "html.parser").select("[data-action]")
    actions = {action["kind"]: action for action in (json.loads(each["data-action"]) for each in controls)}
    assert actions
    for action in actions.values():
        take(session, action)
        assert session.refusal is None
        session.store["history"] = History(workspace)


@pytest.mark.parametrize("seed", range(40))
def test_the_verdict_names_a_check_and_how_often_it_would_change_the_answer(seed):
    brute = random_case(seed)
    workspace = mi.Workspace(brute.net).observe(brute.evidence).with_hypothesis(brute.hypothesis)
    card = texts(finished(explain.screen, session_on(workspace)).markup, ".mi-card")[1]
    if not workspace.candidates or brute.stability(workspace.candidates)[0]:
        assert "Checking" not in card
        return
    named, figure = re.search(r"Checking (.*?) would change the answer in (\S+) of cases\.", card).groups()
    changed = 1 - brute.stability(re.split(" with |, | and ", named))[1]
    assert figure == percent(changed, certain=changed == 1)
    singles = {name: brute.stability([name]) for name in workspace.candidates}
    assert 2 * changed >= max(1 - strength for _, strength, *_ in singles.values()) - 1e-9
    harmless = [name for name, (independent, *_) in singles.items() if independent]
    pairs = sum(not brute.stability(pair)[0] for pair in combinations(harmless, 2))
    assert re.findall(r"can (\d+) pairs? of the others", card)[:1] == (
        [str(pairs)] if pairs and len(harmless) < len(singles) else []
    )


def test_the_check_that_is_named_is_the_one_worth_most_and_a_surprise_is_explained():
    workspace = mi.example_workspace("frost").clear_evidence()
    singles = mi.decide(workspace.network).scan(1, workspace.candidates)
    best, weakest = max(singles, key=lambda row: row.gain), min(singles, key=lambda row: row.strength)
    markup = finished(explain.screen, session_on(workspace)).markup
    assert best is not weakest
    assert texts(markup, ".mi-headline")[1].startswith(f"Checking {workspace.network.title(best.nodes[0])} would")
    assert TURNED_BACK in texts(markup, ".mi-card .mi-folded")[0]


def test_a_plan_says_why_it_starts_with_a_test_that_cannot_change_the_answer():
    workspace = mi.example_workspace("frost")
    decision, session = mi.decide(workspace.network, workspace.evidence), session_on(workspace)
    first = decision.plan(workspace.candidates).first.test
    assert decision.stability([first]).independent
    finished(explain.screen, session)
    card = texts(finished(plan.screen, session).markup, ".mi-card")[0]
    assert f"{workspace.network.title(first)} cannot change the best option alone. It comes first" in card


def test_a_drawing_too_wide_to_read_opens_laid_out_afresh_and_can_be_seen_as_drawn():
    def width(session):
        across = [card["x"] for card in explain.screen(session).parts["graph"]["nodes"]]
        return max(across) - min(across)

    asia = mi.example_workspace("asia")
    spread = {name: (300 * place, 0) for place, name in enumerate(asia.network.nodes)}
    session = session_on(replace(asia, network=moved(asia.network, spread)))
    assert width(session) <= WIDEST_BESIDE
    take(session, {"kind": "scope", "part": "graph", "scope": "all"})
    assert width(session) == 2100


def test_a_list_shows_an_uncertain_finding_and_can_replace_or_retract_it():
    session = session_on(mi.example_workspace("asia").observe({"smoke": {"yes": 2, "no": 1}}))
    options = BeautifulSoup(findings.select(session.workspace, "smoke"), "html.parser").select("option")
    assert [option.text for option in options if option.has_attr("selected")] == [options[-1].text]
    assert options[-1].text.startswith("uncertain") and options[-1].has_attr("disabled")
    take(session, json.loads(options[2]["data-action"]))
    assert session.workspace.evidence["smoke"] == "no"
    take(session, json.loads(options[0]["data-action"]))
    assert "smoke" not in session.workspace.evidence


def test_a_screen_waits_for_its_work_which_can_be_stopped_and_let_go_on(monkeypatch):
    monkeypatch.setattr(surveys, "LARGE", 0)  # so that the screen is drawn before the survey starts
    session = session_on(mi.example_workspace("car").observe({"gauge": {"low": 3, "fine": 1}}))
    waiting = explain.screen(session)
    assert waiting.working == ("survey",) and "Checking" not in waiting.markup
    take(session, {"kind": "stop", "job": "survey"})
    stopped = explain.screen(session)
    assert not stopped.working and "Go on surveying" in stopped.markup and "It is not known yet" in stopped.markup
    take(session, {"kind": "resume", "job": "survey"})
    assert "Checking" in finished(explain.screen, session).markup


def test_the_working_with_stakes_shows_the_scores_that_are_compared():
    workspace = mi.example_workspace("asia").with_hypothesis(["lung"]).with_stakes({"lung": {"yes": 9}})
    ill = mi.marginals(workspace.network, {**workspace.evidence, "xray": "no"})["lung"]["yes"]
    session = session_on(workspace)
    session.pick(["xray"])
    take(session, {"kind": "working", "value": True})
    rows = texts(finished(explain.screen, session).markup, ".mi-working tr")
    assert f"no (1 × {percent(1 - ill)}) holds" in rows[1]
    assert re.search(r"yes \(9 × [\d.]+%\) loses \(1 × [\d.]+%\)", rows[2])


def test_a_set_that_changes_the_answer_far_more_often_is_not_folded_away():
    tests = ["bilirubin", "le_cells", "platelet"]
    workspace = mi.example_workspace("hepar2").with_observable(tests)
    changed = 1 - mi.explain(workspace.network, workspace.evidence, "PBC").stability(tests).strength
    card = texts(finished(explain.screen, session_on(workspace)).markup, ".mi-card")[1]
    assert f"Checking all 3 together would do so in {percent(changed)}." in card.partition("More figures")[0]
