import sys
from dataclasses import replace
from itertools import count
from threading import Event, Thread, active_count
from time import sleep

import numpy as np
import pytest

from mapind_core.base import work
from mapind_core.base.errors import TooLarge
from mapind_core.base.limits import memory_budget
from mapind_core.base.work import Pause, finish, inside
from mapind_core.explanation.analyses import survey
from mapind_core.explanation.explain import explain
from mapind_core.formats.examples import example_workspace
from mapind_core.network.model import Network
from mapind_core.network.nodes import DiscreteNode
from mapind_core.session import results
from mapind_core.session.cache import Cache
from mapind_core.session.jobs import SHORT, Job
from mapind_core.session.session import Session
from mapind_core.session.workspace import Workspace

ASIA = example_workspace("asia")


def test_a_result_follows_the_evidence_and_the_labels():
    assert results.explanation(ASIA) is results.explanation(replace(ASIA))
    seen, unseen = (results.beliefs(each).marginals for each in (ASIA.observe({"smoke": "no"}), ASIA))
    assert seen["smoke"]["no"] == 1 > unseen["smoke"]["no"]
    relabelled = Network((replace(node, label="") for node in ASIA.network), ASIA.network.name, ASIA.network.credit)
    assert results.explanation(replace(ASIA, network=relabelled)).network.title("smoke") == "smoke"


def heavy(seed):
    """A workspace whose network holds a table of 1 MB."""
    parents = [DiscreteNode(f"p{i}", ("a", "b"), (), [0.5, 0.5]) for i in range(16)]
    table = np.random.default_rng(seed).dirichlet([1, 1], (2,) * 16)
    child = DiscreteNode("child", ("a", "b"), tuple(node.name for node in parents), table)
    return Workspace(Network([*parents, child])).with_hypothesis(["p0"])


def test_the_entry_used_longest_ago_makes_way_by_its_bytes():
    cache = Cache(2_500_000)
    for name in "abc":
        cache.keep(name, name, {name: 1_000_000})
    cache.recall("a")
    cache.keep("d", "d", {"d": 8_000_000})  # The newest stays, however large.
    assert [name for name in "abcd" if cache.recall(name)] == ["a", "c", "d"]


def test_a_survey_weighs_its_network_which_counts_once_among_those_that_share_it(monkeypatch):
    monkeypatch.setattr(results, "_kept", Cache(2_500_000))

    def kept(workspaces):
        for i, workspace in enumerate(workspaces):
            results.keep(i, workspace.network, survey(explain(workspace.network, {}, ["p0"]), ["p1"]))
        return [i for i in range(6) if results.recall(i) is not None]

    assert kept([heavy(0)] * 6) == [0, 1, 2, 3, 4, 5]
    assert kept(map(heavy, range(6))) == [3, 4, 5]


def test_a_deadline_keeps_the_first_result_after_it_and_pauses_are_no_results():
    assert finish(iter([Pause(), 1, Pause(), 2]), seconds=0) == 1
    assert finish(iter([1, 2, Pause()])) == 2

    def outer():
        yield 10 * (yield from inside(iter([1, Pause(0.5), 2])))

    assert list(outer()) == [Pause(), Pause(0.5), Pause(), 20]


@pytest.mark.parametrize("attended", [True, False])
def test_a_long_call_shows_its_progress_to_a_person_and_stops_on_ctrl_c(attended, monkeypatch, capsys):
    monkeypatch.setattr(work, "SILENT_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: attended)
    shown, threads = [], active_count()

    def steps():
        yield Pause(0.25)
        for _ in range(3000 if attended else 5):
            sleep(0.01)
            shown.append(capsys.readouterr().err)
            if "25%" in shown[-1]:
                break
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        finish(steps(), label="Searching")
    assert ("\rSearching: 25%" in "".join(shown)) == attended and active_count() <= threads


def test_a_step_that_overruns_its_turn_holds_up_no_other_job():
    inside, leave = Event(), Event()

    def stuck():
        inside.set()
        yield leave.wait(60)

    slow = Thread(target=Job("slow", (), stuck(), spent=SHORT).take_turn)
    slow.start()
    inside.wait(60)
    other = Job("other", (), iter(["done"]), spent=SHORT)
    for _ in range(20):
        if other.running:
            other.take_turn()
    leave.set()
    slow.join()
    assert other.finished


def test_quick_work_that_waits_for_the_processor_still_needs_no_bar():
    crowded = (sleep(0.06) for _ in range(3))
    assert Session({}).job("crowded", (), lambda: crowded, wait=0.1).finished


def test_a_refusal_for_size_is_remembered(monkeypatch):
    monkeypatch.setattr(results, "_kept", Cache(10**6))  # The refusal must not stay behind for other tests.
    workspace = example_workspace("hepar2").observe({"ESR": "a14_0"})
    with memory_budget(100), pytest.raises(TooLarge):
        results.beliefs(workspace)
    with pytest.raises(TooLarge):
        results.beliefs(workspace)


def test_a_job_pauses_at_its_budget_and_goes_on_from_where_it_was():
    job = Job("endless", (), count(), budget=0.01)
    job.advance(0.02)
    reached = job.latest
    job.advance(0.02)
    assert (job.running, job.finished, job.latest) == (False, False, reached)
    job.resume()
    job.advance(0.02)
    assert job.running and job.latest > reached


def test_a_refused_job_keeps_what_it_found_and_is_not_shared_as_finished():
    def steps():
        yield "half"
        raise TooLarge("Too large.")

    job = Job("refused", (), steps())
    job.advance(60)
    assert (job.latest, job.error, job.finished) == ("half", "Too large.", False)
    assert results.recall(("refused", ())) is None


def test_a_full_cache_looks_at_no_more_keys_than_an_empty_one():
    class Key:
        hashed = 0

        def __hash__(self):
            Key.hashed += 1
            return id(self)

    def cost(cache):
        before, key = Key.hashed, Key()
        cache.keep(key, "value", {key: 1})
        assert cache.recall(key) == "value"
        return Key.hashed - before

    cache = Cache(200)
    costs = [cost(cache) for _ in range(400)]
    assert max(costs) < 3 * costs[0]
