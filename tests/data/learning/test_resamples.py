"""The bootstrap, against learning from tables whose rows really are repeated."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.data.learning.learn import Learning, learning
from mapind_core.data.learning.resamples import asking_again, resample
from mapind_core.network.edits import structure
from mapind_core.network.origin import Search
from mapind_core.present.answer.voices import voice
from mapind_core.present.network.graph import Edge, Overlay, scene
from mapind_core.present.sensitivity import resampled
from mapind_core.question import Question

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ROWS = mi.sample(mi.example("asia"), 150, ["smoke", "lung", "bronc", "xray", "dysp"])
DATA, SEARCH = mi.understand(ROWS), Search(bootstrap=20)


@pytest.fixture(scope="module")
def done():
    return finish(learning(DATA, SEARCH))


@pytest.fixture(scope="module")
def repeated():
    drawn = [resample(DATA, SEARCH, number) for number in range(20)]
    return [mi.learn(ROWS.loc[ROWS.index.repeat(data.weights)], seed=search.seed) for data, search in drawn]


def test_an_arcs_confidence_is_its_share_of_the_resamples(done, repeated):
    joined = {
        arc: np.mean([arc in other.arcs or arc[::-1] in other.arcs for other in repeated]) for arc in done.network.arcs
    }
    assert dict(mi.learn(ROWS, bootstrap=20).origin.confidence) == pytest.approx(joined)
    assert min(joined.values()) < max(joined.values()) == 1 and done.network.checksum == mi.learn(ROWS).checksum


def test_a_resample_draws_cases_and_not_rows():
    weights = np.r_[0, 9000, np.ones(148)]
    drawn, _ = resample(replace(DATA, weights=weights), SEARCH, 0)
    assert drawn.weights.sum() == 9148 and drawn.weights[:2] == pytest.approx([0, 9000], abs=50)
    assert drawn.weights[0] == 0


def test_a_resample_does_not_follow_a_table_that_was_simulated_with_the_same_seed():
    values = np.random.default_rng(0).random(1000)
    drawn, _ = resample(mi.understand(pd.DataFrame({"x": values})), SEARCH, 0)
    assert np.average(values, weights=drawn.weights) == pytest.approx(values.mean(), abs=0.04)


def test_a_run_that_is_stopped_is_one_of_fewer_resamples(tmp_path):
    steps = (step for step in learning(DATA, SEARCH) if isinstance(step, Learning))
    stopped = next(step for step in steps if len(step.resampled) == 7)
    mi.save_workspace(mi.Workspace(stopped.network), tmp_path / "stopped.json")
    assert stopped.stage == "7 of 20 resamples"
    assert mi.load(tmp_path / "stopped.json").origin == mi.learn(ROWS, bootstrap=7).origin


def test_a_resample_that_cannot_be_learned_from_ends_the_bootstrap_and_loses_nothing():
    rows = pd.DataFrame({"x": np.arange(30) + 0.5, "rare": [1.5, 2.5, 4.0] + [np.nan] * 27})
    with pytest.warns(UserWarning, match="The bootstrap ended after .* of 100 resamples, since"):
        learned = mi.learn(rows, bootstrap=100)
    assert learned.origin.search.bootstrap < 100 and learned.checksum == mi.learn(rows).checksum


def test_the_answer_is_counted_in_each_resample(done, repeated):
    findings = {"xray": "yes", "smoke": "yes"}
    explanation = mi.explain(done.network, findings, "lung")
    held = sum(mi.marginals(other, findings)["lung"][explanation.assignment["lung"]] >= 0.5 for other in repeated)
    found = finish(asking_again(explanation, done.resampled))
    assert 0 < found.held == held < 20 and found.unanswered == 0
    told = resampled.told(voice(explanation), found)
    assert f"held in {held} of 20 resamples" in told.headline and "estimate" in told.details[0]


def test_a_value_holds_if_it_moves_by_little():
    rows = mi.sample(mi.example("river"), 40, ["water", "probe"])
    done = finish(learning(mi.understand(rows), SEARCH))
    now, *others = (mi.explain(each, {"probe": 11.2}, "water") for each in (done.network, *done.resampled))
    moves = sorted(abs(other.assignment["water"] - now.assignment["water"]) for other in others)
    asked = now.reframed(criterion=replace(now.criterion, epsilon=(moves[11] + moves[12]) / 2, standardised=False))
    assert finish(asking_again(asked, done.resampled)).held == 12


def test_the_graph_has_a_figure_only_on_an_arc_that_is_as_it_was_learned():
    def drawn(network, overlay=None):
        found = scene(Question(network), overlay=overlay)
        return {(edge["source"], edge["target"]): edge["label"] for edge in found["edges"]}, found["note"]

    learned = mi.learn(ROWS, required=[("smoke", "lung")], bootstrap=10)
    labels, key = drawn(learned)
    assert labels == {arc: f"{share:.0%}" for arc, share in learned.origin.confidence} | {("smoke", "lung"): ""}
    assert "share of 10 resamples" in key and "was required" in key
    (arc, _), *_ = learned.origin.confidence
    turned = structure.add_arc(structure.remove_arc(learned, *arc), *arc[::-1])
    assert drawn(turned)[0] == {other: label for other, label in labels.items() if other != arc} | {arc[::-1]: ""}
    labels, key = drawn(learned, Overlay(edges=[Edge("smoke", "lung", width=3)]))
    assert not any(labels.values()) and not key
