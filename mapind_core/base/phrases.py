"""Counts and lists in words, for messages of any layer."""

from collections.abc import Iterable

from mapind_core.base import marks


def count(how_many: int, noun: str) -> str:
    """Return a number with its noun, such as "1 row" or "2 rows"."""
    return f"{how_many:,} {noun}{'' if how_many == 1 else 's'}"


def joined(phrases: Iterable[str], most: int | None = None, last: str = "and") -> str:
    """Return a list such as "a, b and c". Past `most` it ends in "and 3 more", which opens to the rest."""
    items = list(phrases)
    if most is not None and len(items) > max(most, 2):
        shown, rest = items[: max(most - 1, 1)], items[max(most - 1, 1) :]
        return ", ".join(shown) + marks.folded(f" {last} {len(rest):,} more", f", {joined(rest, last=last)}")
    return f" {last} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
