"""Families of sets, each set a bit mask. Nothing here knows about probability."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple


class _Partial(NamedTuple):
    """One branch of the search in `largest_avoiding`. Forbidden sets are given as masks over their numbers."""

    left: int  # the members that are still in the set
    removable: int  # those that this branch may take out
    unhit: int  # the forbidden sets that are still whole
    reasons: list[int]  # for each member taken out, the forbidden sets that only its removal breaks


def members(mask: int) -> Iterator[int]:
    """Yield each member as a mask of its own, lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest
        mask ^= lowest


def within(inner: int, outer: int) -> bool:
    """Return whether `inner` is a subset of `outer`."""
    return not inner & ~outer


def maximal(masks: Iterable[int]) -> list[int]:
    """Return the sets that lie in no other, largest first."""
    kept: list[int] = []
    for mask in sorted(set(masks), key=lambda mask: (-mask.bit_count(), mask)):
        if not any(within(mask, other) for other in kept):
            kept.append(mask)
    return kept


def largest_avoiding(universe: int, forbidden: list[int], most_steps: float) -> list[int] | None:
    """Return all maximal sets that hold no forbidden set, or None if that takes too many steps.

    They are the complements of the minimal hitting sets, found as in Murakami and Uno's MMCS: each member that is left
    out must be the only one left out of some forbidden set.
    """
    hits: dict[int, int] = {}  # for each member, the forbidden sets that hold it, as a mask over their numbers
    for number, mask in enumerate(forbidden):
        for member in members(mask):
            hits[member] = hits.get(member, 0) | (1 << number)
    found, steps = [], 0
    stack = [_Partial(universe, universe, (1 << len(forbidden)) - 1, [])]
    while stack:
        left, removable, unhit, reasons = stack.pop()
        if not unhit:
            found.append(left)
            continue
        first_unhit = next(members(unhit)).bit_length() - 1
        for member in members(forbidden[first_unhit] & removable):
            removable ^= member  # The later branches keep this member, so that no set is found twice.
            remaining = [reason & ~hits[member] for reason in reasons]
            if all(remaining):
                remaining.append(unhit & hits[member])
                stack.append(_Partial(left ^ member, removable, unhit & ~hits[member], remaining))
            steps += 1 + len(reasons) // 16
        if steps > most_steps:
            return None
    return found
