"""What a step invites a student to do, and whatever else a click or two can do, never reads as an error."""

from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import pytest

from mapind_core import MapindError
from mapind_core.lessons import live, sliders
from mapind_core.lessons.facts import Facts
from mapind_core.lessons.screens import drawings
from tests.lessons.test_page import figures as drawn
from tests.lessons.test_shipped import PLACES, step
from tests.oracle import Brute
from tests.pages.app import Page


def changed(name, at, change):
    page = Page("lessons", lesson=name, step=str(at + 1)).press("Just show me")
    visit = page.app.session_state["visits"][name]
    visit.change(change(visit.scene))
    assert not page.run().texts(".mi-notice")
    return page


def after_two_clicks(scene):
    """Every possible scene in which one or two findings have been added, changed or taken back."""
    network, asked = scene.network, {*scene.workspace.hypothesis, *sum(scene.between or (), ())}
    if scene.workspace.deciding:  # What follows a choice cannot be seen before it. The choice itself can be made.
        asked.update(scene.workspace.agenda.effects)
    clicks = [
        (node.name, finding)
        for node in network
        if node.name not in asked
        for finding in (node.states if network.is_discrete(node.name) else [21.0])
    ]
    for some in [*combinations(clicks, 1), *combinations(clicks, 2)]:
        findings = dict(some)
        back = [name for name in findings if scene.workspace.evidence.get(name) == findings[name]]
        with suppress(MapindError):
            yield replace(scene, workspace=scene.workspace.observe(findings).retract(back))


@pytest.mark.parametrize(("name", "at"), PLACES)
def test_after_any_two_findings_there_are_words_and_a_figure(name, at):
    scenes = list(after_two_clicks(step(name, at).after))
    assert scenes
    for scene in scenes:
        lines, now = list(live.lines_of(scene)), scene.workspace
        if scene.figure and (now.subject or not now.deciding):  # Once every choice is made, a sentence stands in.
            drawings.check(scene.figure, scene.beforehand)
        if scene.looked and name not in ("gaussian-shift", "distances", "value-of-information"):
            earlier = {node: found for node, found in now.evidence.items() if node not in scene.looked}
            first, then = (Brute(scene.network, e, now.hypothesis, now.stakes).tied() for e in (earlier, now.evidence))
            noun, effect = "decision" if now.stakes else "answer", "held" if first[0] in then else "changed"
            assert f"the {noun} {effect}" in " ".join(lines)


@pytest.mark.parametrize(
    ("name", "at", "findings", "said"),
    [
        ("strength", 1, {"same": "no"}, "the answer held"),
        ("strength", 2, {"second": "tails", "same": "yes"}, "the answer changed"),
        ("pruning", 4, {"second": "tails", "same": "yes"}, "the answer changed"),
        ("gaussian-shift", 0, {"air": 27.0}, "19.5"),
        ("gaussian-shift", 3, {"air": 27.0}, "more than ε"),
        ("stakes-and-plans", 4, {"scan": "clean"}, "the decision changed"),
    ],
)
def test_observing_what_the_step_asks_about(name, at, findings, said):
    page = changed(name, at, lambda scene: scene.observing(findings))
    assert said in page.texts(".mi-result")[0]
    assert drawn(page) == 1


def test_an_observed_value_is_the_reading_until_its_slider_moves():
    here = step("gaussian-shift", 1)
    scene = here.after.observing({"air": 14.0})
    assert (sliders.value(here.sliders["air"], scene), Facts(scene.beforehand).shift()) == (14, 3)
    assert sliders.moved(here.sliders["air"], scene, 28).key == here.after.key


def test_many_sets_are_drawn_as_columns():
    page = changed("pruning", 0, lambda scene: replace(scene, workspace=scene.workspace.clear_evidence()))
    assert "31 sets" in page.text
    assert sorted(column.count("●") for column in page.texts(".mi-set-columns > span")) == sorted(
        mask.bit_count() for mask in range(1, 32)
    )


@pytest.mark.parametrize("at", [0, 4, 6])
def test_an_empty_side_is_asked_for(at):
    page = changed("d-separation", at, lambda scene: scene.asking(1, ()))
    assert "Choose a node for each side" in page.text
    assert "in 'text'" not in page.text


@pytest.mark.parametrize(("name", "at"), [("strength", 2), ("pruning", 1), ("gaussian-shift", 2), ("three-doubts", 3)])
def test_without_a_hypothesis_the_figure_says_how_to_get_it_back(name, at):
    page = changed(name, at, lambda scene: replace(scene, workspace=scene.workspace.with_hypothesis(())))
    assert "returns to that question" in page.text
