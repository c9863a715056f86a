"""Telling a certainty from a probability that rounds to one.

A rival of probability 1e-20 leaves no trace in a float. So a probability that is shown to a reader is 1 only if no
rival is possible at all, and is otherwise kept just below.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from mapind_core.inference.elimination import reduced
from mapind_core.inference.factors import BATCH, Factor, Mask, product
from mapind_core.network.nodes import Array

NEARLY_ONE = 1 - 1e-9  # Below this, no round-off can hide a certainty.


def below_one(chances: ArrayLike) -> Array:
    """Cap the chances at the largest float below one."""
    return np.asarray(np.minimum(chances, math.nextafter(1, 0)))


def settled(chances: ArrayLike, certain: ArrayLike) -> Array:
    """Return exactly 1 where `certain` holds, and elsewhere the chance, kept below 1."""
    return np.where(certain, 1.0, below_one(chances))


def unrivalled(factors: Sequence[Factor], sizes: Mapping[str, int], given: Sequence[str] = ()) -> Mask:
    """Return whether at most one assignment of the rest is possible, for each outcome of `given` and each case."""
    possible = [Factor(scope, np.where(logs > -np.inf, 0.0, -np.inf)) for scope, logs in factors]
    log_counts = product(reduced(possible, sizes, given), (*given, BATCH)).ravel()
    return np.asarray(log_counts < math.log(1.5))
