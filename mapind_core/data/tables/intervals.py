"""Intervals that are written as text: a laboratory's limit such as <5, or a state such as pandas' (2, 10]."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from mapind_core.base.numerals import Marks, is_number, number
from mapind_core.network.nodes import DiscreteNode

Bounds = tuple[float, float]

_LIMIT = re.compile(r"\s*'?(?:(?P<below><=?|≤)|>=?|≥)(?P<number>.+)")
_BOUND = r"[+-]?(?:inf|\d+(?:\.\d+)?(?:e[+-]?\d+)?)"
_BRACKETED = re.compile(rf"[(\[]({_BOUND}), ?({_BOUND})[)\]]", re.IGNORECASE)
_BAND = re.compile(rf"(?:>=?|≥)? ?({_BOUND})(?:\+| ?(?:-|–|to) ?{_BOUND})?")


def is_limit(text: str) -> bool:
    """Tell whether the text says only that a value lies below or above some number."""
    found = _LIMIT.fullmatch(text)
    return found is not None and is_number(found["number"])


def limit(text: str, marks: Marks) -> Bounds:
    """Return the values that a limit leaves possible. The limit itself is a single point, and does not count."""
    found = _LIMIT.fullmatch(text)
    assert found is not None
    value = number(found["number"], marks)
    return (-math.inf, value) if found["below"] else (value, math.inf)


def lower_bound(state: str) -> float | None:
    """Return where a state such as <5, 5-9, 10+ or (2, 10] begins, and None for a state that is no interval."""
    if found := _BRACKETED.fullmatch(state) or _BAND.fullmatch(state):
        return float(found[1])
    return -math.inf if is_limit(state) and state.startswith(("<", "≤")) else None


def bin_names(edges: Sequence[float]) -> tuple[str, ...]:
    """Return the states of a binned number. Each holds its lower edge, and the names alone are enough to bin by."""
    texts = [repr(float(edge)).removesuffix(".0") for edge in edges]
    return f"<{texts[0]}", *(f"{low} to {high}" for low, high in pairwise(texts)), f">={texts[-1]}"


def with_named_intervals(node: DiscreteNode) -> DiscreteNode:
    """Give a node without intervals those that its states are named for, by `bin_names` or by pandas' or R's cut."""
    if node.edges:
        return node
    with suppress(ValueError, IndexError):
        inner = [float(state.removeprefix(">=").split()[0]) for state in node.states[1:]]
        if bin_names(sorted(inner)) == node.states:
            return replace(node, edges=(-math.inf, *inner, math.inf))
    named = {
        (float(found[1]), float(found[2])): state for state in node.states if (found := _BRACKETED.fullmatch(state))
    }
    edges = sorted({edge for bounds in named for edge in bounds})
    if len(named) < len(node.states) or not named.keys() <= set(pairwise(edges)):
        return node
    labelled = replace(node, state_labels=node.state_labels or node.states)
    return labelled.with_intervals(edges, [named.get(bounds, "") for bounds in pairwise(edges)])
