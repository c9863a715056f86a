"""A search that is stopped offers the best plan that is known."""

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.base.work import Pause, TimeLimit, finish
from mapind_core.explanation.dossier import compiling
from mapind_core.explanation.head_start import with_head_start
from mapind_core.planning import search
from mapind_core.sensitivity_analysis.doubts import Doubts
from mapind_core.stability.survey import Depth
from tests.continuous_oracle import normal
from tests.oracle import network_of, parity
from tests.planning.test_planning import case, no_table  # noqa: F401


@pytest.mark.parametrize("seed", range(25))
def test_no_plan_is_worse_than_a_set_that_the_survey_found(seed):
    ex, oracle = case(seed)
    survey, terms = mi.survey(ex), (None, 2, oracle.costs, oracle.wrong)
    known = min(
        oracle.wrong * (ex.loss - row.gain) + sum(oracle.costs.get(name, 0) for name in row.nodes)
        for row in survey.small
    )
    steps = with_head_start(ex.planning(*terms), ex, survey)
    *early, last = (plan for plan in steps if not isinstance(plan, Pause))
    for plan in early:
        loss, _, _, cost = oracle.check(plan.first, 2)
        assert plan.total == pytest.approx(cost + oracle.wrong * loss) and plan.total <= known * 1.0001 + 1e-9
        for budget in plan.budgets:
            assert not budget.optimal or budget.total == pytest.approx(oracle.best(budget.tests)[0], rel=1e-4, abs=1e-9)
    assert not early[0].optimal and early[0].searched == 0 and last == ex.plan(*terms)


@pytest.mark.usefixtures("no_table")
def test_a_triple_that_looking_ahead_misses_is_taken_from_the_survey(monkeypatch):
    monkeypatch.setattr(search, "MOST_PATHS", 1)
    monkeypatch.setattr("mapind_core.planning.planner.table_pays", lambda _, tests, __: len(tests) == 3)
    odd = parity(3).network
    sign = network_of(c0=("", odd["c0"].table), weak=("c0", [[0.51, 0.49], [0.5, 0.5]]))["weak"]
    ex = mi.explain(mi.Network([*odd, sign]), parity(3).evidence, "c0")
    assert ex.plan().first.test is None
    plan = finish(with_head_start(ex.planning(), ex, mi.survey(ex)))
    assert (plan.right, plan.why_not) == (1, {"lookahead"})


def test_the_best_of_the_single_tests_tried_so_far_is_offered(monkeypatch):
    monkeypatch.setattr("mapind_core.planning.planner.table_pays", lambda *_: False)
    monkeypatch.setattr(search, "in_parts", lambda tests, look, _: (([name], look([name])) for name in tests))
    net = network_of(h=("", [0.5, 0.5]), fair=("h", [[0.8, 0.2], [0.2, 0.8]]), sure=("h", np.eye(2)))
    offered = {plan.first.test: plan.total for plan in mi.explain(net, {}, "h").planning() if not plan.searched}
    assert offered == pytest.approx({None: 0.5, "fair": 0.2, "sure": 0})


def test_a_continuous_answer_starts_from_the_survey_too():
    ex = mi.explain(mi.Network([normal("h"), normal("rough", 9, h=1), normal("fine", 0.25, h=1)]), {}, "h")
    steps = with_head_start(ex.planning(max_tests=1), ex, mi.survey(ex))
    plan = next(step for step in steps if not isinstance(step, Pause))
    assert (plan.tests, plan.total, plan.searched, plan.optimal) == (("fine",), pytest.approx(0.2), 0, False)


def test_a_dossier_with_no_time_for_the_plan_still_observes_what_the_survey_names():
    ex = parity(2)
    dossier = finish(compiling(ex, mi.survey(ex), Depth(), ex.planning(), Doubts(), TimeLimit(0)))
    assert set(dossier.plan.tests) == set(dossier.survey.verdict.most_useful.nodes)
    assert dossier.plan.right == 1 and "unfinished" in dossier.plan.why_not
