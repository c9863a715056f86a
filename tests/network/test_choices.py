"""A choice is set by the user, and nothing is ever computed from its placeholder table."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import mapind_core as mi
from mapind_core.base.work import finish
from mapind_core.explanation.taxonomy import reasoning
from mapind_core.network.choices import UnsetChoice
from tests.oracle import network_of, random_network

_TABLES = {
    "spray": ("", [0.5, 0.5]),
    "weather": ("", [0.7, 0.3]),
    "forecast": ("weather", [[0.8, 0.2], [0.1, 0.9]]),
    "pest": ("spray weather", [[[0.9, 0.1], [0.6, 0.4]], [[0.3, 0.7], [0.1, 0.9]]]),
}
FARM = mi.Network(replace(node, choice=node.name == "spray") for node in network_of(**_TABLES))


def test_a_question_that_hangs_on_a_choice_asks_for_it():
    for ask in (
        lambda: mi.explain(FARM, {}, "pest"),
        lambda: mi.explain(FARM, {"pest": "s0"}, "weather"),
        lambda: mi.explain(FARM, {"spray": ["s0", "s1"]}, "pest"),
        lambda: mi.explain(FARM, {}, "weather").scan(),
        lambda: mi.survey(mi.explain(FARM, {}, "weather")),
        lambda: mi.marginals(FARM)["pest"],
    ):
        with pytest.raises(UnsetChoice, match="spray"):
            ask()
    assert mi.survey(mi.explain(FARM, {}, "weather"), "forecast").verdict.left_out == ("pest",)
    assert "spray" in mi.run_cases(FARM, pd.DataFrame({"forecast": ["s0"]}), "weather").results[0].answer.error


def test_a_choice_is_neither_a_candidate_nor_a_hypothesis_nor_withdrawn():
    ex = mi.explain(FARM, {"spray": "s0", "forecast": "s1"}, "pest")
    assert [case.changes for case in finish(reasoning.withdrawing(ex))] == [{"forecast": None}]
    assert reasoning.prior(ex).evidence.findings == {"spray": "s0"}
    assert "spray" not in mi.Workspace(FARM).candidates
    for ask in (lambda: mi.explain(FARM, {}, "spray"), lambda: mi.explain(FARM, {}, "weather").stability("spray")):
        with pytest.raises(mi.MapindError, match="is a choice"):
            ask()


@pytest.mark.parametrize("seed", range(20))
def test_no_belief_that_is_given_depends_on_an_unset_choice(seed):
    rng = np.random.default_rng(seed)
    plain = random_network(rng, 7)
    root = next(node for node in plain if not node.parents)
    sampled = mi.sample(plain, 1, seed=seed).iloc[0]
    findings = {name: sampled[name] for name in plain.nodes[:2] if name != root.name}
    even = np.full(len(root.states), 1 / len(root.states))
    given = mi.marginals(
        plain.replaced(replace(n, choice=True, table=even) if n is root else n for n in plain), findings
    )
    skewed = plain.replaced(replace(n, table=rng.dirichlet(even)) if n is root else n for n in plain)
    assert root.name not in given and findings.keys() <= given.keys()
    for name, belief in given.items():
        assert belief == pytest.approx(mi.marginals(skewed, findings)[name])
