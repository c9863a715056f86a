"""The one protocol for long work.

Long work is a generator whose steps are short. Each step yields a better result, or a `Pause` if it has nothing new to
show, and the last result is the answer. Whoever runs it can so show progress, keep a deadline or stop, and keep what
was found. There are three ways to run it:

    finish(work)                    in a script, to its end or to a deadline
    yield from inside(work)         as a part of other work
    Job(work)                       on a server, a slice at a time (see `session/jobs.py`)

Some steps cannot be made short, such as one elimination of a large network. So the engine's inner loops call
`check_time`, which abandons a step that has run well past its deadline. The result before that step is then the answer.
"""

import math
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from time import monotonic
from typing import TypeVar

from mapind_core.base.arguments import between
from mapind_core.base.limits import LEAST_SECONDS, OVERRUN, SILENT_SECONDS

T = TypeVar("T")

# The seconds for which this thread has run. A browser has no such clock, and no other thread to wait for.
processor_time: Callable[[], float] = getattr(time, "thread_time", monotonic)


@dataclass(frozen=True)
class Pause:
    """A step that has no new result. A result reports its progress in the same way, by a field of that name."""

    progress: float | None = None  # the share of the work that is done, if that is known


Work = Iterator[T | Pause]

_NO_RESULT = Pause()


def inside(work: Work[T]) -> Generator[Pause, None, T]:
    """Run work within other work. Its steps become pauses, and its answer is the value of the `yield from`."""
    for step in work:
        if not isinstance(step, Pause):
            result = step
        yield Pause(getattr(step, "progress", None))
    return result


class _OutOfTime(Exception):
    """A step is abandoned. It is no `MapindError`, so that nothing takes it for a refusal and tries another method."""


_cutoff = ContextVar("cutoff", default=math.inf)  # the moment at which the running step is abandoned


def check_time() -> None:
    """Abandon the running step if its time is up. The caller must leave nothing half changed that outlives the step."""
    if monotonic() > _cutoff.get():
        raise _OutOfTime


class TimeLimit:
    """A number of seconds, which parts of some work share. Time spent waiting for a turn does not count."""

    def __init__(self, seconds: float) -> None:
        self.seconds = between("seconds", seconds, 0, math.inf)
        self._left = 0.0  # until a step is abandoned. What one part saves or overruns passes to the next.

    def part(self, work: Work[T], share: float = 1.0, untried: T | Pause = _NO_RESULT) -> Work[T]:
        """Run the work up to its first result after its share of the time, or until a step is abandoned.

        `untried` is the result if there is no other by then. Without it, the work goes on until it has one.
        """
        wanted = share * self.seconds
        self._left = max(self._left + (1 + OVERRUN) * wanted, LEAST_SECONDS)
        has_result = False
        while True:
            started = monotonic()
            cutoff = started + self._left if has_result or untried is not _NO_RESULT else math.inf
            token = _cutoff.set(min(cutoff, _cutoff.get()))
            try:
                check_time()
                step = next(work)
            except StopIteration:
                return
            except _OutOfTime:
                if monotonic() <= cutoff:  # The time that is up is that of some work around this.
                    raise
                break
            finally:
                _cutoff.reset(token)
                spent = monotonic() - started
                wanted, self._left = wanted - spent, self._left - spent
            yield step
            if not isinstance(step, Pause):
                has_result = True
                if wanted <= 0:
                    return
        if not has_result:
            yield untried

    def attempt(self, step: Callable[[], T], share: float) -> T | None:
        """Return the result of one step that can be done without, or None if it is abandoned."""

        def work() -> Iterator[T]:
            yield step()

        return finish(self.part(work(), share, untried=None))


def finish(work: Work[T], seconds: float = math.inf, label: str = "Working", untried: T | Pause = _NO_RESULT) -> T:
    """Run the work, and return its answer or its best result in about `seconds`. See `TimeLimit.part` for `untried`."""
    with watched(label) as watch:
        for step in TimeLimit(seconds).part(work, untried=untried):
            watch.progress = getattr(step, "progress", None)
            if not isinstance(step, Pause):
                result = step
    return result


@dataclass
class Watch:
    label: str
    progress: float | None = None
    silence: float = 0  # the seconds that pass before the line is shown


_watching = ContextVar("watching", default=False)


@contextmanager
def watched(label: str, at_once: bool = False) -> Iterator[Watch]:
    """Show a line of progress in the terminal or notebook, if the block takes more than a few seconds.

    With `at_once`, the line is shown from the start, wherever standard error goes.
    """
    watch = Watch(label, silence=0 if at_once else SILENT_SECONDS)
    if _watching.get() or not (at_once or _attended()):
        yield watch
        return
    ended = threading.Event()
    ticker = threading.Thread(target=_tick, args=(watch, ended), daemon=True)
    token = _watching.set(True)
    ticker.start()
    try:
        yield watch
    finally:
        _watching.reset(token)
        ended.set()
        ticker.join()


def _attended() -> bool:
    """Whether a person is waiting at a terminal or a notebook. A server's work runs in other threads."""
    if threading.current_thread() is not threading.main_thread() or sys.stderr is None:
        return False
    return sys.stderr.isatty() or "ipykernel" in sys.modules


def _tick(watch: Watch, ended: threading.Event) -> None:
    started, width = monotonic(), 0
    ended.wait(watch.silence)
    with suppress(OSError, ValueError):  # A closed stream is no reason to fail the work.
        while not ended.is_set():
            share = "" if watch.progress is None else f"{watch.progress:.0%}, "
            line = f"{watch.label}: {share}{monotonic() - started:.0f} s. Interrupt (Ctrl-C) to stop."
            width = max(width, len(line))
            print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)
            ended.wait(0.5)
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)
