"""Noisy-MAX, as GeNIe has it: each parent and a leak cause a state by themselves, and the child takes the strongest.

The child's first state is the strongest. So the child is in state k or a later one just when every cause is, and that
chance is the product of the causes' own.
"""

from collections.abc import Sequence

import numpy as np

from mapind_core.formats.faults import fault
from mapind_core.formats.networks.drafts import Draft, check_count, without_round_off
from mapind_core.network.checks import ROUNDING
from mapind_core.network.nodes import Array


def table(draft: Draft, strengths: Sequence[float], parameters: Sequence[float]) -> Array:
    """Expand a noisy-MAX node to its full table. `parameters` has a row for each state of each parent, then the leak's.

    `strengths` has a permutation for each parent, whose entry i is the row that the parent's state i uses.
    """
    tails = np.cumsum(_rows(draft, parameters)[:, ::-1], axis=1)[:, ::-1]  # (row, k): the chance of state k or later
    if strengths:
        check_count(strengths, sum(draft.rows), f"The list of strengths of {draft.name!r}", draft.line)
    tail, start = tails[-1], 0
    for size in draft.rows:
        used = list(strengths[start : start + size] or range(size))
        if sorted(used) != list(range(size)):
            raise fault(draft.line, f"The strengths of {draft.name!r} must list each state of each parent once.")
        by_state = tails[start + np.array(used, dtype=int)]
        tail = tail[..., None, :] * by_state  # (*parents so far, k)
        start += size
    tail[..., :-1] -= tail[..., 1:].copy()
    return np.asarray(tail)


def _rows(draft: Draft, parameters: Sequence[float]) -> Array:
    """Return the checked rows. They are checked here, since their product can hide a fault in one."""
    check_count(parameters, (sum(draft.rows) + 1) * draft.width, f"The noisy-MAX node {draft.name!r}", draft.line)
    rows = without_round_off(np.reshape(parameters, (-1, draft.width)))
    with np.errstate(all="ignore"):
        sums = rows.sum(axis=1, keepdims=True)
    if not (rows >= 0).all() or not (np.abs(sums - 1) <= ROUNDING).all():
        raise fault(draft.line, f"Each row of the parameters of {draft.name!r} must be probabilities that sum to 1.")
    return np.asarray(rows / sums)
