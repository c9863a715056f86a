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
        self._holders: dict[Hashable, tuple[int, int]] = {}  # each one's bytes, and the number of entries that share it
        self._bytes = 0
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
            if key in self._values:
                self._drop(key)
            self._values[key] = value, sizes, monotonic()
            for holder, size in sizes.items():
                earlier, entries = self._holders.get(holder, (0, 0))
                self._holders[holder] = size, entries + 1
                self._bytes += size - earlier
            while self._bytes - sum(sizes.values()) > self.capacity:
                self._drop(next(iter(self._values)))

    def _drop_idle(self) -> None:
        while self._values and monotonic() - self._values[oldest := next(iter(self._values))][2] > self.idle:
            self._drop(oldest)

    def _drop(self, key: Hashable) -> None:
        _, sizes, _ = self._values.pop(key)
        for holder in sizes:
            size, entries = self._holders.pop(holder)
            if entries > 1:
                self._holders[holder] = size, entries - 1
            else:
                self._bytes -= size
