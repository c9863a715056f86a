"""The result of trying things one by one, which may have been stopped."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Tried(Generic[T]):
    each: tuple[T, ...]  # those that have been tried so far
    total: int

    @property
    def progress(self) -> float:
        return len(self.each) / self.total if self.total else 1.0

    @property
    def complete(self) -> bool:
        return len(self.each) == self.total
