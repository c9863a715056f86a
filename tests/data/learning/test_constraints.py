"""Tiers, and learning for a target."""

from itertools import permutations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import mapind_core as mi

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ROWS = mi.sample(mi.example("asia"), 2000, ["smoke", "lung", "bronc", "xray", "dysp"])


@pytest.mark.parametrize(
    ("tiers", "whole"),
    [
        ([["dysp", "xray"]], [["dysp", "xray"], ["smoke", "lung", "bronc"]]),
        ([["dysp"], [], ["lung"]], [["dysp"], ["lung", "smoke", "bronc", "xray"]]),
        ([["xray"], ["dysp"], ["smoke"]], [["xray"], ["dysp"], ["smoke", "lung", "bronc"]]),
    ],
)
def test_tiers_forbid_just_the_arcs_that_lead_back(tiers, whole):
    place = {name: number for number, tier in enumerate(whole) for name in tier}
    back = [(parent, child) for parent, child in permutations(ROWS, 2) if place[parent] > place[child]]
    learned = mi.learn(ROWS, tiers=tiers)
    assert learned.checksum == mi.learn(ROWS, forbidden=back).checksum != mi.learn(ROWS).checksum
    assert not any(nx.has_path(learned.graph, *arc) for arc in back)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            {"tiers": [["smoke"]], "required": [("lung", "smoke")]},
            "'lung' to 'smoke' is required, but 'smoke' is in an",
        ),
        ({"tiers": [["smoke"], ["lung", "Smoke"]]}, "'smoke' is in two tiers"),
        ({"tiers": ["smoke", "lung"]}, "list of lists"),
        ({"tiers": [["smok"]]}, "Did you mean 'smoke'"),
        ({"target": "lugn"}, "Did you mean 'lung'"),
        ({"bootstrap": 1001}, "at most 1,000"),
    ],
)
def test_a_search_that_cannot_be_made_is_refused(options, words):
    with pytest.raises(mi.MapindError, match=words):
        mi.learn(ROWS, **options)


@pytest.mark.parametrize(
    "options",
    [
        {"tiers": [["smoke"]]},
        {"forbidden": [("lung", "smoke")]},
        {"required": [("smoke", "bronc"), ("bronc", "lung")]},
        {"required": [("bronc", "smoke")], "max_parents": 1},
    ],
)
def test_the_targets_arcs_give_way(options):
    assert ("lung", "smoke") in mi.learn(ROWS, target="lung").arcs
    learned = mi.learn(ROWS, target="lung", **options)
    assert ("lung", "smoke") not in learned.arcs and ("lung", "xray") in learned.arcs
    assert set(options.get("required", ())) <= set(learned.arcs)


def test_a_gaussian_target_leads_only_to_numbers():
    rng = np.random.default_rng(0)
    dose = rng.normal(size=200)
    rows = pd.DataFrame({"dose": dose, "level": dose + rng.normal(size=200), "high": dose + rng.normal(size=200) > 0})
    assert set(mi.learn(rows, numeric="gaussian", target="dose").arcs) == {("dose", "level"), ("high", "dose")}


def test_weak_predictors_of_a_target_are_kept_and_add_up():
    rng = np.random.default_rng(0)
    signs = pd.DataFrame(rng.integers(2, size=(1000, 12))).add_prefix("sign ")
    ill = rng.random(1000) < expit(0.55 * (signs.sum(axis=1) - 6))
    known, new = signs[:400].assign(ill=np.where(ill[:400], "yes", "no")), signs[400:]
    theirs = roc_auc_score(ill[400:], LogisticRegression().fit(signs[:400], ill[:400]).decision_function(new))

    def shortfall(network):
        chances = [mi.marginals(network, row)["ill"]["yes"] for row in new.astype(str).to_dict("records")]
        return theirs - roc_auc_score(ill[400:], chances)

    assert shortfall(mi.learn(known, target="ill")) < 0.03 < shortfall(mi.learn(known))


def test_a_column_that_only_echoes_another_loses_its_arc_from_the_target():
    counts = {(0, 0): 9, (0, 1): 4, (1, 0): 1, (1, 1): 4}
    cases = [(ill, old, grey) for (ill, old), times in counts.items() for grey in ([old] * 9 + [1 - old]) * times]
    rows, echo = pd.DataFrame(cases, columns=["ill", "old", "grey"]), ("old", "grey")
    assert set(mi.learn(rows, target="ill", required=[echo]).arcs) == {("ill", "old"), echo}
    assert ("ill", "grey") in mi.learn(rows, target="ill", required=[echo, ("ill", "grey")]).arcs


def test_a_target_in_the_last_tier_takes_its_causes_as_parents_and_the_cost_is_said():
    rng = np.random.default_rng(1)
    rows = pd.DataFrame(rng.normal(size=(600, 4)), columns=list("abcd"))
    rows["y"] = np.where(rng.random(600) < expit(0.8 * rows.sum(axis=1)), "yes", "no")
    tiers = [list("abcd"), ["y"]]
    with pytest.warns(UserWarning, match="may then predict far worse"):
        aimed = mi.learn(rows, target="y", tiers=tiers)
    assert len(aimed["y"].parents) > len(mi.learn(rows, tiers=tiers)["y"].parents)
