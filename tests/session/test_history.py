from dataclasses import replace

from mapind_core.formats.examples import example_workspace
from mapind_core.session.history import MAX_STEPS, History
from mapind_core.session.workspace import Settings

START = example_workspace("asia")


def test_undo_and_redo_retrace_the_steps_and_stop_at_the_ends():
    history = History(START).do(START.clear_evidence())
    assert history.undo().undo().present == START
    assert history.undo().redo().redo() == history


def test_a_new_step_drops_what_was_undone_but_a_step_that_changes_nothing_does_not():
    undone = History(START).do(START.clear_evidence()).undo()
    assert undone.do(START.observe(START.evidence)) == undone
    assert undone.do(START.with_hypothesis([])).future == ()


def test_only_the_latest_steps_are_kept():
    history = History(START)
    for step in range(MAX_STEPS + 50):
        history = history.do(replace(START, settings=Settings(max_tests=step)))
    assert [workspace.settings.max_tests for workspace in history.past] == list(range(49, MAX_STEPS + 49))


def test_a_network_that_steps_share_is_counted_once():
    river = example_workspace("river")
    history = History(START).do(START.clear_evidence()).do(river).undo()
    assert sum(history.sizes().values()) == START.network.nbytes + river.network.nbytes
