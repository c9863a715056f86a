"""Interventions and decisions in lessons, against closed forms and enumeration."""

from dataclasses import replace

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.lessons import figures, live, sliders
from mapind_core.lessons.facts import Facts
from mapind_core.lessons.scene import Scene
from tests.lessons.test_invitations import changed
from tests.lessons.test_shipped import step
from tests.oracle import subsets
from tests.pages.app import Page

PASSING = np.array([0.5, 0.95])  # with a tutor, for a pupil who is behind and for one who is not
BEHIND = np.array([0.3, 0.7])


def worth_table(scene, kept):
    """Sum the probability of each world times its utility, over all but the `kept` nodes. Choices weigh 1."""
    network, axes = scene.network, {name: i for i, name in enumerate(scene.network.nodes)}
    operands = []
    for node in network:
        operands += [
            np.ones(len(node.states)) if node.choice else node.table,
            [*map(axes.get, node.parents), axes[node.name]],
        ]
    for name, state in scene.workspace.evidence.items():
        operands += [np.array(network[name].states) == state, [axes[name]]]
    total = np.einsum(*operands, []) / np.prod([network.sizes[name] for name in network.choices])
    return sum(
        np.einsum(*operands, utility.table, list(map(axes.get, utility.parents)), list(map(axes.get, kept))) / total
        for utility in network.utilities.values()
    )


@pytest.mark.parametrize("share", [0.8, 0.1, 0.02])
def test_doing_follows_the_adjustment_formula_and_seeing_follows_bayes(share):
    here = step("seeing-and-doing", 1)
    scene = sliders.moved(here.sliders["weak"], here.after, share)
    tutored = BEHIND * [share, 0.1]
    done, seen, _ = (chance for _, chance, _ in figures.doing(scene).rows)
    assert (done, seen) == pytest.approx((BEHIND @ PASSING, tutored @ PASSING / tutored.sum()))
    assert Facts(scene).p("behind", "yes") == 0.3
    assert ("Had you only seen that" in " ".join(live.describe(scene))) == (share != 0.1)
    assert Facts(scene).prior().do({"tutor": "yes"}).p("exam", "pass") == done


def test_the_graph_is_cut_for_every_question_about_it():
    before, after = step("seeing-and-doing", 1).before, step("seeing-and-doing", 1).after
    assert (Facts(before).parents("tutor"), Facts(after).parents("tutor")) == (["behind"], [])
    assert (Facts(before).factors(), Facts(after).factors()) == (4, 3)
    # A finding on a common effect opens the path between its parents, and setting that effect removes the path.
    network = mi.example("coins")
    asked = Scene(mi.Workspace(network), between=(("first",), ("second",)))
    for scene, apart in (asked.observing({"same": "yes"}), False), (asked.intervening({"same": "yes"}), True):
        assert Facts(scene).separated("first", "second") == Facts(scene).steps().separated == apart


def test_a_continuous_node_can_be_set():
    river = Facts(Scene(mi.Workspace(mi.example("river")))).do({"water": 30.0})
    assert (river.mean("air"), river.mean("oxygen")) == (20, 7)


def test_a_state_that_is_never_seen_can_still_be_set():
    asia = mi.Workspace(mi.example("asia")).observe({"tub": "yes"}).intervene({"either": "no"})
    rows = figures.doing(Scene(asia, {"xray": "yes"})).rows
    assert [chance for _, chance, _ in rows] == pytest.approx([0.05, 0.98])


@pytest.mark.parametrize("fuel", [-1500, -700, -3000])
def test_values_and_prices_agree_with_enumeration(fuel):
    here = step("value-of-information", 0)
    scene = sliders.moved(here.sliders["fuel"], here.after, fuel)
    facts, values = Facts(scene), worth_table(scene, ["protect"])
    assert [facts.value({"protect": state}) for state in scene.network["protect"].states] == pytest.approx(values)
    for nodes in subsets(["dew", "sky", "wind", "frost"]):
        price = worth_table(scene, [*nodes, "protect"]).max(-1).sum() - values.max()
        assert facts.worth(nodes) == pytest.approx(price, abs=1e-6)
        assert (facts.worth(nodes) == 0) == facts.harmless(nodes)


def test_the_bridge_agrees_with_backward_induction():
    scene = step("value-of-information", 6).after
    values = worth_table(scene, ["inspect", "report", "repair"]).max(-1).sum(-1)
    informed = worth_table(scene, ["salt", "inspect", "report", "repair"]).max(-1).sum(-1).max(-1).sum()
    assert Facts(scene).value() == pytest.approx(values.max())
    assert Facts(scene).worth() == pytest.approx(informed - values.max())


def test_no_chance_is_given_for_what_hangs_on_a_choice_not_yet_made():
    facts = Facts(step("value-of-information", 0).after)
    with pytest.raises(mi.MapindError, match="not yet made"):
        facts.p("damage", "damaged")
    assert facts.given({"protect": "do nothing", "frost": "yes"}).p("damage", "damaged") == 0.68
    with pytest.raises(mi.MapindError, match="is not an option"):
        facts.value({"protect": "pray"})


def test_a_changed_decision_is_described_from_the_engine():
    scene = step("value-of-information", 1).after
    assert "the best option changed" in " ".join(live.describe(scene.observing({"dew": "low"})))
    assert "the best option held" in " ".join(live.describe(scene.observing({"dew": "high"})))


def test_once_every_choice_is_made_the_figure_says_how_to_get_it_back():
    page = changed("value-of-information", 1, lambda scene: scene.observing({"protect": "do nothing"}))
    assert "No choice is left to make." in page.text and "returns to that question" in page.text


@pytest.mark.parametrize(("name", "at"), [("seeing-and-doing", 1), ("value-of-information", 3)])
def test_the_other_pages_get_what_is_set_and_what_is_asked(name, at):
    page = Page("lessons", lesson=name, step=str(at + 1)).press("Just show me").press("Use in the other pages")
    own = step(name, at).after.workspace
    assert (page.workspace.interventions, page.workspace.deciding) == (own.interventions, own.deciding)


@pytest.mark.parametrize("name", ["stakes-and-plans", "three-doubts", "pruning", "value-of-information"])
def test_a_step_outlives_a_change_to_the_other_question(name):
    page = Page("lessons", lesson=name, step="2").press("Just show me")
    visit = page.app.session_state["visits"][name]
    workspace = visit.scene.workspace
    visit.change(replace(visit.scene, workspace=workspace.with_deciding(not workspace.deciding)))
    assert "With your changes" in page.run().text
