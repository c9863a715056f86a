"""How work on a table is cut into the short steps that `work` asks for."""

from collections.abc import Generator
from typing import TypeVar

from mapind_core.base.work import Pause, Work, inside

T = TypeVar("T")

CELLS_A_STEP = 20_000


def portion(work: Work[T], start: float, end: float) -> Generator[Pause, None, T]:
    """Run work as `inside` does, as the stretch from `start` to `end` of a greater whole."""
    steps, share = inside(work), 0.0
    try:
        while True:
            share = next(steps).progress or share
            yield Pause(start + (end - start) * share)
    except StopIteration as stop:
        answer: T = stop.value
        return answer
