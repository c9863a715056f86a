"""What one user has going on: the workspace with its history, the long work in hand, and what they are looking at."""

from collections.abc import Callable, Hashable, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import Any, TypeVar

from mapind_core.base.errors import MapindError, TooLarge
from mapind_core.base.work import Work, processor_time
from mapind_core.inference.posterior import Posterior
from mapind_core.network.findings import Evidence
from mapind_core.network.model import Network
from mapind_core.question import Question
from mapind_core.session import plan_steps, results
from mapind_core.session.history import History
from mapind_core.session.jobs import SLICE, Job
from mapind_core.session.workspace import Workspace

T = TypeVar("T")
Change = Callable[[Workspace], Workspace]


@dataclass(frozen=True)
class Session:
    """It keeps everything in its host's `store`, which is Streamlit's session state or, in a live file, a dict."""

    store: MutableMapping[Any, Any]
    has_forms: bool = False  # whether the host has forms beside the screen, for stakes and costs
    posed: Callable[[Question], str] = lambda _: ""  # gives a question in words, if the host knows any for it

    # The workspace

    @property
    def history(self) -> History:
        kept: History = self.store["history"]
        return kept

    @property
    def workspace(self) -> Workspace:
        return self.history.present

    @property
    def refusal(self) -> str | None:
        """Why the last change was refused, until the next change or until it is dismissed."""
        return self.store.get("refusal")

    def dismiss(self) -> None:
        """Forget the refusal."""
        self.store["refusal"] = None

    def act(self, change: Change) -> None:
        """Apply a change as one step that can be undone. If it is refused, nothing changes and `refusal` says why."""
        before = self.workspace
        planned_for, tests = self.store.get("tests-ordered", (None, ()))
        ordered = tests if planned_for == before.key() else ()
        self.store["history"] = self.history.do(plan_steps.counted(before, self.attempt(before, change), ordered))

    def attempt(self, before: Workspace, change: Change) -> Workspace:
        """Return the changed workspace. If the change is refused, note the reason and return `before`."""
        self.dismiss()
        try:
            after = change(before)
            if after.network is before.network and not _only_retracts(before, after):
                with suppress(TooLarge):  # The findings may well be possible, and the page will say what is too large.
                    Posterior(after.causal_network, Evidence.of(after.network, after.given))
        except MapindError as error:
            self.store["refusal"] = error.labelled
            return before
        return after

    def undo(self) -> None:
        """Go back one step, if there is one."""
        self.dismiss()
        self.store["history"] = self.history.undo()

    def redo(self) -> None:
        """Take again the step that was last undone, if there is one."""
        self.dismiss()
        self.store["history"] = self.history.redo()

    def note_ordered(self, tests: tuple[str, ...]) -> None:
        """Note the tests of the plan that the user is shown, so that entering a result anywhere counts as a step."""
        self.store["tests-ordered"] = self.workspace.key(), tests

    # The set of nodes that the user is looking at

    @property
    def picked(self) -> tuple[str, ...]:
        asked, nodes = self.store.get("picked", (None, ()))
        return tuple(nodes) if asked == self.workspace.key(without=["criterion"]) else ()

    def pick(self, nodes: Sequence[str] = ()) -> None:
        """Choose a set, until the question changes."""
        self.store["picked"] = self.workspace.key(without=["criterion"]), tuple(nodes)

    # Long work

    @property
    def jobs(self) -> dict[str, Job[Any]]:
        if "jobs" not in self.store:
            self.store["jobs"] = {}
        jobs: dict[str, Job[Any]] = self.store["jobs"]
        return jobs

    def job(
        self,
        name: str,
        key: Hashable,
        start: Callable[[], Work[T]],
        *,
        wait: float = SLICE,
        budget: float | None = None,
        shared: Network | None = None,
    ) -> Job[T]:
        """Return the job of that name, which starts afresh whenever the key changes.

        A new job runs for `wait` seconds at once, so that quick work shows no progress bar. After `budget` seconds it
        pauses, and the user may let it go on. A finished result is kept for everyone if `shared` is its network.
        """
        jobs = self.jobs
        if name not in jobs or jobs[name].key != key:
            known = results.recall((name, key)) if shared else None
            jobs[name] = Job(name, key, _steps(start) if known is None else None, known, budget=budget)
            if shared:
                jobs[name].on_finish = partial(results.keep, (name, key), shared)
            # The wait is in processor time. By the clock, quick work on a busy server would get a bar, whose redrawing
            # would make the server busier still.
            jobs[name].advance(wait, processor_time)
        return jobs[name]

    def work(self, names: Sequence[str], seconds: float) -> None:
        """Go on with these jobs, in their order, for about this long."""
        end = monotonic() + seconds
        while (job := self.first_running(names)) and (left := end - monotonic()) > 0:
            job.advance(left)

    def take_turn(self, names: Sequence[str]) -> None:
        """Give the first of these jobs that has more to do its turn on a server."""
        if job := self.first_running(names):
            job.take_turn()

    def first_running(self, names: Sequence[str]) -> Job[Any] | None:
        """Return the first of these jobs that has more to do."""
        return next((job for name in names if (job := self.jobs.get(name)) and job.running), None)


def _only_retracts(before: Workspace, after: Workspace) -> bool:
    return (
        after.evidence.items() <= before.evidence.items()
        and after.interventions.items() <= before.interventions.items()
    )


def _steps(start: Callable[[], Work[T]]) -> Work[T]:
    """Return the work, started at its first step, so that a refusal at the very start is caught as any other is."""
    yield from start()
