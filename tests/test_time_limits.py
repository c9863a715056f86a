"""Time limits are kept, and what they cut short is reported as not tried. The clock here counts the engine's checks."""

import json
import math
from itertools import count

import numpy as np
import pytest

import mapind_core as mi
from mapind_core.base import work
from mapind_core.base.limits import LEAST_SECONDS, OVERRUN
from mapind_core.base.work import Pause, TimeLimit, check_time, finish, inside
from mapind_core.cli import main
from mapind_core.explanation.dossier import compiling
from mapind_core.sensitivity_analysis.doubts import Doubts
from mapind_core.stability.sets.result import NodeClass
from mapind_core.stability.survey import Depth
from tests.continuous_oracle import choice, switched
from tests.oracle import network_of

TICK = 0.001


@pytest.fixture
def clock(monkeypatch):
    """Each look at it takes a tick."""
    ticks = count()
    monkeypatch.setattr(work, "LEAST_SECONDS", LEAST_SECONDS)
    monkeypatch.setattr(work, "monotonic", lambda: TICK * next(ticks))
    return work.monotonic


def busy(seconds):
    for _ in range(round(seconds / TICK)):
        check_time()
    return seconds


def steps(*lengths):
    return (busy(seconds) for seconds in lengths)


def test_a_long_step_is_abandoned_and_the_result_before_it_stands(clock):
    assert finish(steps(0.5, 100), seconds=2) == 0.5
    assert clock() == pytest.approx(2 * (1 + OVERRUN), abs=0.02)
    assert busy(5) == 5  # The limit has ended with its work.


def test_work_without_a_result_goes_on_unless_it_has_one_for_not_being_tried(clock):
    assert finish(steps(3, 4), seconds=1) == 3
    assert finish(steps(3, 4), seconds=1, untried="nothing") == "nothing"


def test_a_part_has_what_the_earlier_ones_saved_and_a_moment_at_least(clock):
    limit = TimeLimit(2)
    assert finish(limit.part(steps(0.1), 0.5)) == 0.1
    assert limit.attempt(lambda: busy(1.5), 0.5) == 1.5
    assert limit.attempt(lambda: busy(1.5), 0.1) is None
    assert limit.attempt(lambda: busy(LEAST_SECONDS / 2), 0.001) == LEAST_SECONDS / 2


def test_waiting_for_a_turn_is_not_counted(clock):
    found = []
    for step in TimeLimit(1).part(steps(0.1, 0.2, 0.3)):
        found.append(step)
        busy(2)
    assert found == [0.1, 0.2, 0.3]


def test_inner_work_is_not_taken_for_finished_when_the_outer_time_is_up(clock):
    def outer():
        yield "first"
        yield Pause()
        yield (yield from inside(TimeLimit(50).part(steps(0.1, 10))))

    assert finish(outer(), seconds=1) == "first"


def chain(length=400):
    """Only the far end of a long chain is observed, so that every query is a long one. Any node changes the answer."""
    links = {f"n{i}": (f"n{i - 1}", [[0.999, 0.001], [0.001, 0.999]]) for i in range(1, length)}
    return mi.explain(network_of(n0=("", [0.5, 0.5]), **links), {f"n{length - 1}": "s0"}, "n0")


def test_nothing_that_was_cut_short_is_called_stable(clock):
    ex = chain()
    started = clock()
    survey, sets, study = mi.survey(ex, seconds=0.2), ex.relevant_sets(seconds=0.2), mi.sensitivity(ex, seconds=0.2)
    assert (survey.verdict.tone, survey.rows, set(survey.classes.values())) == ("open", {}, {NodeClass.NOT_TRIED})
    assert (sets.complete, set(sets.classes.values())) == (False, {NodeClass.NOT_TRIED})
    assert not ex.weakest_set(seconds=0.2).exhaustive
    assert set(study.out_of_time) == set(study.parts) and set(study.parts.values()) == {None}
    assert clock() - started < 4 * 0.2 * 1.5


def test_the_command_keeps_its_limit_and_says_what_it_did_not_try(clock, tmp_path, capsys):
    mi.save(chain().network, path := tmp_path / "chain.bif")
    question = ["explain", str(path), "-e", "n399=s0", "-H", "n0", "--json", "--seconds"]
    spent = []
    for seconds in ("0", "0.9"):
        started = clock()
        main([*question, seconds])
        spent.append(clock() - started)
        said = json.loads(capsys.readouterr().out)
    assert spent[1] - spent[0] < 0.9
    assert said["verdict"]["tone"] == "open" and "time limit" in said["warnings"][0]
    for doubt in said["sensitivity"].values():
        assert doubt["tone"] == "open" and doubt["headline"].startswith("The time limit was too short to try")


def test_a_report_is_made_without_the_figures_that_would_take_too_long(clock):
    ex = chain()
    started = clock()
    page = mi.report(ex, seconds=1)
    assert clock() - started < 1.5
    assert "It is not known yet" in page and "The time limit was too short" in page


def test_the_examples_are_found_within_the_limit_or_left_out(clock):
    ex = chain()
    surveyed = mi.survey(ex, ["n1", "n2"])
    for seconds, expected in [(1, False), (1000, True)]:
        work_left = compiling(ex, surveyed, Depth(), ex.planning([]), Doubts(cases=1e6), TimeLimit(seconds))
        survey = finish(work_left).survey
        started = clock()
        assert [bool(row.overturning) for row in survey.minimal] == [expected] * 2
        assert clock() - started < 2 * TICK


def test_a_gauge_is_unharmed_by_a_step_that_was_abandoned(clock):
    nodes = [choice("d", [0.6, 0.4]), switched("x", "d", [0, 4], [1, 1]), switched("y", "d", [0, 1], [1, 1])]
    ex = mi.explain(mi.Network(nodes), {}, "x")
    gauge = ex.gauge()
    assert TimeLimit(0).attempt(lambda: (busy(LEAST_SECONDS - 5 * TICK), gauge.measure(("y",))), 1) is None
    assert gauge.measure(("y",)).strength == ex.gauge().measure(("y",)).strength


def test_the_draws_end_by_default_and_give_the_error_that_they_reached(clock, monkeypatch):
    ex = mi.explain(network_of(h=("", [0.52, 0.48])), {}, "h")
    assert ex.under_doubt().standard_error <= 0.005
    ticks = count()
    monkeypatch.setattr(work, "monotonic", lambda: 1.0 * next(ticks))
    rough = ex.under_doubt()
    assert rough.draws < 2000 and rough.progress < 1
    assert rough.standard_error == pytest.approx(math.sqrt(rough.holds * (1 - rough.holds) / rough.draws), rel=0.01)
    assert np.diff(rough.interval) == pytest.approx(2 * 1.96 * rough.standard_error, rel=0.03)
