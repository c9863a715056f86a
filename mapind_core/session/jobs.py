"""Long work on a server, which many users share.

A job runs its work a slice at a time. Long jobs take turns, so however many search at once, clicks still get about half
of the processor.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock, Timer
from time import monotonic
from typing import Generic, TypeVar

from mapind_core.base.errors import MapindError
from mapind_core.base.work import Pause, Work

T = TypeVar("T")

SLICE = 0.25  # seconds of work at a turn
SHORT = 1.0  # seconds of work that need no turn, so that a click's own survey never queues behind long searches

_turn = Lock()


@dataclass
class Job(Generic[T]):
    name: str
    key: Hashable  # all that the work depends on
    steps: Work[T] | None  # None once it has ended
    latest: T | None = None
    progress: float | None = None
    error: str = ""  # why it was refused, if it was
    stopped: bool = False
    spent: float = 0.0  # seconds
    budget: float | None = None  # it stops by itself once this many seconds are spent
    on_finish: Callable[[T], object] | None = None
    _busy: Lock = field(default_factory=Lock)  # An interrupted run of the page may still be inside a step.

    @property
    def running(self) -> bool:
        return self.steps is not None and not self.stopped

    @property
    def finished(self) -> bool:
        return self.steps is None and not self.error

    def advance(self, seconds: float, clock: Callable[[], float] = monotonic) -> None:
        if not self._busy.acquire(blocking=False):
            return
        started, end = monotonic(), clock() + seconds
        try:
            while self.steps is not None and not self.stopped and clock() < end:
                step = next(self.steps)
                self.progress = getattr(step, "progress", None)
                if not isinstance(step, Pause):
                    self.latest = step
        except StopIteration:
            self.steps = None
            if self.on_finish and self.latest is not None:
                self.on_finish(self.latest)
        except MapindError as error:
            self.steps, self.error = None, error.labelled
        except Exception:
            # Without an error, the next run would take the dead generator for a finished one.
            self.steps, self.error = None, "The work failed."
            raise
        finally:
            self.spent += monotonic() - started
            if self.budget is not None and self.spent >= self.budget:
                self.stopped = True
            self._busy.release()

    def take_turn(self) -> None:
        """Advance by a slice, unless it is another's turn. A turn ends by the clock, since a step may overrun it."""
        if self.spent >= SHORT:
            if not _turn.acquire(timeout=SLICE):
                return
            Timer(SLICE, _turn.release).start()
        self.advance(SLICE)

    def stop(self) -> None:
        self.stopped = True

    def resume(self) -> None:
        self.stopped, self.budget = False, None
