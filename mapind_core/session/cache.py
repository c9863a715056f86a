"""A store that is bounded by bytes, for all the users of a server. What was used longest ago makes way."""

import math
from collections import OrderedDict
from collections.abc import Hashable, Mapping
from threading import Lock
from time import monotonic
from typing import Generic, TypeVar

T = TypeVar("T")

Sizes = Mapping[Hashable, int]  # bytes, by what holds them; a holder that several entries share is counted once


class Cache(Generic[T]):
    """The newest entry always stays, and the others have `capacity` bytes. One unused for `idle` seconds is dropped."""

    def __init__(self, capacity: int, idle: float = math.inf) -> None:
        self.capacity, self.idle = capacity, idle
        self._values: OrderedDict[Hashable, tuple[T, Sizes, float]] = OrderedDict()  # each with the time of its use
        self._lock = Lock()

    def recall(self, key: Hashable) -> T | None:
        with self._lock:
            self._drop_idle()
            if key not in self._values:
                return None
            value, sizes, _ = self._values.pop(key)
            self._values[key] = value, sizes, monotonic()
            return value

    def keep(self, key: Hashable, value: T, sizes: Sizes) -> None:
        with self._lock:
            self._drop_idle()
            self._values.pop(key, None)
            self._values[key] = value, sizes, monotonic()
            counted, room, fitting = set(sizes), self.capacity, 0
            for _, held, _ in reversed(self._values.values()):
                room -= sum(size for holder, size in held.items() if holder not in counted)
                if room < 0:
                    break
                counted.update(held)
                fitting += 1
            while len(self._values) > fitting:
                self._values.popitem(last=False)

    def _drop_idle(self) -> None:
        for key, (_, _, used) in list(self._values.items()):
            if monotonic() - used <= self.idle:
                break
            del self._values[key]
