"""The lesson on the three doubts, against brute force over the joint table and plain draws of its numbers."""

import numpy as np
import pytest

from mapind_core import MapindError
from mapind_core.lessons import figures, live, sliders
from mapind_core.lessons.facts import Facts
from mapind_core.lessons.lesson import told
from mapind_core.lessons.library import library
from mapind_core.lessons.schema import Slider
from tests.oracle import Brute
from tests.pages.app import Page


def step(at):
    return library().lesson("three-doubts").steps[at]


def blight(network, evidence):
    return Brute(network, evidence).table(["blight"])[0]


@pytest.mark.parametrize(("node", "given"), [("blight", {}), ("spots", {"blight": "yes"}), ("spots", {"blight": "no"})])
def test_the_answer_holds_just_short_of_each_point_and_tips_just_past_it(node, given):
    scene = step(0).after
    point, slider = Facts(scene).tipping(node, given), Slider(label="", node=node, column="yes", given=given)
    assert (point.node, point.state, point.value) == (node, "yes", sliders.value(slider, scene))
    for share, holds in ((0.999, True), (1.001, False)):
        moved = sliders.moved(slider, scene, point.value + share * (point.tips_at - point.value))
        assert (blight(moved.network, {"spots": "yes"}) > 0.5) == holds
    ratio = point.value / (1 - point.value) / (point.tips_at / (1 - point.tips_at))
    assert (point.factor, point.gap) == pytest.approx((max(ratio, 1 / ratio), abs(point.value - point.tips_at)))


def test_a_number_that_cannot_bear_on_the_answer_has_no_point():
    with pytest.raises(MapindError, match="no such number tips"):
        Facts(step(0).after).tipping("mould")


def test_each_step_draws_the_lines_of_its_own_table():
    assert [[point.node for point in figures.lines(step(at).after)] for at in (0, 1)] == [["blight"], ["spots"] * 2]


@pytest.mark.parametrize("cases", [10, 50, 500])
def test_the_rough_figures_agree_with_plain_draws(cases):
    rng = np.random.default_rng(0)

    def drawn(chance):
        return rng.beta(cases * chance, cases * (1 - chance), 100_000)

    prior = drawn(0.1)
    sick, healthy = prior * drawn(0.9), (1 - prior) * drawn(0.02)
    overturned = np.zeros(len(prior), bool)
    for if_sick, if_healthy in ((drawn(0.8), drawn(0.1)), (drawn(0.7), drawn(0.2))):
        overturned |= (sick * if_sick > healthy * if_healthy) != (sick * (1 - if_sick) > healthy * (1 - if_healthy))
    rough = Facts(sliders.moved(step(3).sliders["cases"], step(3).after, cases)).rough()
    chances = sick / (sick + healthy)
    assert (rough.cases, rough.holds) == (cases, pytest.approx((chances > 0.5).mean(), abs=0.02))
    assert [(chances <= end).mean() for end in (rough.low, rough.high)] == pytest.approx([0.05, 0.95], abs=0.02)
    assert rough.fragile == pytest.approx(overturned.mean(), abs=0.045)
    assert str(rough.holds).startswith("about ")


@pytest.mark.parametrize("lab", ["negative", "positive"])
def test_the_surprises_and_the_crucial_findings_agree_with_brute_force(lab):
    scene = step(5).after.observing({"lab": lab})
    network, evidence, crucial = scene.network, scene.workspace.evidence, []
    for name, state in evidence.items():
        others = {other: found for other, found in evidence.items() if other != name}
        chance = Brute(network, others).table([name])[network[name].states.index(state)]
        assert Facts(scene).surprise(name) == pytest.approx(chance)
        cases = [others, *({**others, name: other} for other in network[name].states)]
        if len({blight(network, case) > 0.5 for case in cases}) > 1:
            crucial.append(name)
    assert Facts(scene).crucial() == crucial == ["lab"]
    shares = [share for _, share, _ in figures.surprises(scene).rows]
    assert shares == pytest.approx(sorted(map(Facts(scene).surprise, evidence)))


@pytest.mark.parametrize(
    ("at", "phrases"),
    [
        (0, ["rarer than 2.2%."]),
        (1, ["tips it at 10%.", "fall to 18%.", "here 5.4 and 41."]),
        (2, ["The model says 83.3%"]),
        (3, ["52.6% against 47.4%"]),
        (4, ["only 1%.", "the spots, at 2.8%"]),
        (5, ["is >99.9%.", "to 0.1%."]),
    ],
)
def test_the_figures_in_each_explanation(at, phrases):
    assert [phrase for phrase in phrases if phrase not in told(step(at)).reveal] == []


def test_a_changed_step_is_described_by_its_own_doubt():
    assert (
        "below 2.2%; the model says 5%"
        in live.describe(sliders.moved(step(0).sliders["common"], step(0).after, 0.05))[1]
    )
    assert "from 200 cases" in live.describe(sliders.moved(step(2).sliders["cases"], step(2).after, 200))[1]
    assert "A wrong record of" in live.describe(step(5).after.observing({"lab": "positive"}))[1]


def test_the_sensitivity_page_gives_the_lessons_figures():
    rough = Facts(step(3).after).rough()
    page = (
        Page("lessons", lesson="three-doubts", step="4")
        .press("Just show me")
        .press("Use in the other pages")
        .go("sensitivity")
    )
    assert f"held in {str(rough.holds).removeprefix('about ')} of" in page.text
    assert (
        f"In {str(rough.fragile).removeprefix('about ')} of 1,000 trials, at least one observation could" in page.text
    )
