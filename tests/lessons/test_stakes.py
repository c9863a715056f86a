"""The lesson on stakes and plans, against a plain recursion over the joint table and figures worked on paper."""

import pytest

from mapind_core.lessons import figures, live, sliders
from mapind_core.lessons.facts import Facts
from mapind_core.lessons.lesson import told
from mapind_core.lessons.library import library
from mapind_core.lessons.schema import Slider
from mapind_core.lessons.visit import Visit
from tests.oracle import Brute
from tests.planning.test_planning import Recursion
from tests.reading import seen


def step(at):
    return library().lesson("stakes-and-plans").steps[at]


def slid(at, name, to):
    return sliders.moved(step(at).sliders[name], step(at).after, to)


def check_plan(scene):
    now, facts = scene.workspace, Facts(scene)
    brute = Brute(scene.network, now.evidence, now.hypothesis, now.stakes)
    brute.candidates = list(scene.unseen)
    recursion, wrong = Recursion(brute, now.costs, now.settings.wrong), now.settings.wrong
    loss, right, tests, _ = recursion.check(scene.plan.first, now.settings.max_tests)
    plan = facts.plan()
    assert (plan.total, plan.tests) == pytest.approx(recursion.best(now.settings.max_tests))
    assert (plan.loss, plan.right, plan.tests) == pytest.approx((wrong * loss, right, tests))
    assert facts.loss() == pytest.approx(recursion.best(0)[0])
    for name in scene.unseen:
        assert facts.worth(name) == pytest.approx(wrong * brute.stability([name])[2])


@pytest.mark.parametrize("at", range(1, 6))
def test_the_plan_agrees_with_brute_force_along_each_slider(at):
    check_plan(step(at).after)
    for name in step(at).sliders:
        for to in {"threshold": (0.01, 0.07, 0.15, 0.3, 0.5, 0.99), "price": (0, 30, 48, 60, 100)}[name]:
            check_plan(slid(at, name, to))


@pytest.mark.parametrize(
    ("at", "phrases"),
    [
        (0, ["wastes €80 on", "loses €180.", "here 10%"]),
        (1, ["to 40%,", "to 6.7%,"]),
        (2, ["to 6.5%,", "from €80 to about €58."]),
        (3, ["at 29.4%", "for 28% of", "1.72 tests"]),
        (4, ["cost €13.", "** €67,"]),
        (5, ["about €52,", "only €39.", "about €61,"]),
    ],
)
def test_the_figures_in_each_explanation(at, phrases):
    assert [phrase for phrase in phrases if phrase not in told(step(at)).reveal] == []


@pytest.mark.parametrize(("threshold", "stake", "decision"), [(0.04, 24, "yes"), (0.25, 3, "no"), (0.8, 0.25, "no")])
def test_a_threshold_sets_the_stake_and_the_live_sentences_obey_it(threshold, stake, decision):
    scene = slid(0, "threshold", threshold)
    assert scene.workspace.stakes == {"crack": {"yes": stake}}
    assert f"Treat as Crack: {decision}" in seen(live.describe(scene)[0])
    assert f"your {threshold:.0%}" in live.describe(scene)[0]


def test_a_threshold_of_a_half_is_no_stakes():
    assert seen(*live.describe(slid(0, "threshold", 0.5))) == "Most probable: Crack: no (80.0%)."


def test_a_threshold_keeps_the_stake_of_the_other_state():
    scene = sliders.moved(Slider(label="", setting="threshold", node="crack", column="no"), step(0).after, 0.75)
    assert scene.workspace.stakes == {"crack": {"yes": 9, "no": 3}}
    assert Facts(scene).threshold("crack", "yes") == 0.25


def test_the_outcomes_that_hold_are_those_that_keep_the_decision():
    assert [row[2] for row in figures.outcomes(step(1).after).rows] == ["40%: holds", "6.7%: overturned"]


def test_the_scan_leaves_the_plan_at_its_worth():
    assert seen(live.describe(slid(4, "price", 66))[0]) == "Observe Scan first."
    assert live.describe(slid(4, "price", 68))[0].startswith("Stop here")


def test_with_every_test_done_only_the_decision_is_said():
    assert "Treat as Crack: no" in seen(live.describe(step(4).after.observing({"scan": "clean"}))[0])


def test_a_slider_that_is_moved_back_is_no_change():
    visit = Visit(library().lesson("stakes-and-plans"), at=5)
    visit.predict(None)
    for name, away, back in (("price", 10, 50), ("threshold", 0.3, 0.1)):
        for to in (away, back):
            visit.change(sliders.moved(visit.step.sliders[name], visit.scene, to))
            assert visit.changed == (to == away)


def test_the_terms_are_carried_into_the_other_pages():
    carried = slid(5, "price", 30).carried()
    assert (carried.stakes, carried.costs) == ({"crack": {"yes": 9}}, {"tap": 2, "scan": 30})
    assert (carried.settings.wrong, carried.settings.max_tests, carried.candidates) == (100, 2, ("tap", "scan"))
