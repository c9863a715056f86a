"""Knowing a table again, in whatever order its rows and columns come, and however its numbers are written."""

import math

import numpy as np

from mapind_core.data.learning.dataset import Dataset
from mapind_core.network.origin import Fingerprint, Summary

# Two figures agree within this share of a standard error. Rounding moves one by less, and another sample by far more.
CLOSE = 0.01
ROUND_OFF = 1e-12


def fingerprint(data: Dataset, nodes: set[str]) -> Fingerprint:
    """Of the columns that these nodes have."""
    summaries, mixed, filled = [], np.zeros(data.rows), np.zeros(data.rows, bool)
    for place, name in enumerate(sorted(nodes & data.values.keys())):
        known = ~np.isnan(data.values[name])
        if not known.any():
            continue
        values = np.sort(data.values[name][known])  # so that round-off does not depend on the order of the rows
        summaries.append(summary := Summary(name, len(values), float(values.mean()), float(values.std())))
        mixed[known] += math.sqrt(place + 2) * (data.values[name][known] - summary.mean) / (summary.std or 1)
        filled |= known
    joint = float(np.sort(mixed[filled]).std()) if summaries else 0.0
    return Fingerprint(data.table.name, data.rows, tuple(summaries), joint)


def is_same(data: Dataset, known: Fingerprint) -> bool:
    """Whether the table has all the columns that were learned from, with the same rows."""
    found = fingerprint(data, {column.node for column in known.columns})
    if not known.columns or _agreeing(found, known) < len(known.columns):
        return False
    return _close(found.joint, known.joint, known.joint, max(column.known for column in known.columns))


def is_alike(data: Dataset, known: Fingerprint) -> bool:
    """Whether half the columns that it shares with that table are unchanged, as when a cell is mended."""
    found = fingerprint(data, {column.node for column in known.columns})
    return _agreeing(found, known) >= max(1, len(found.columns) / 2)


def _agreeing(found: Fingerprint, known: Fingerprint) -> int:
    earlier = {column.node: column for column in known.columns}
    pairs = ((column, earlier[column.node]) for column in found.columns)
    return sum(
        new.known == old.known
        and _close(new.mean, old.mean, old.std, old.known)
        and _close(new.std, old.std, old.std, old.known)
        for new, old in pairs
    )


def _close(found: float, known: float, spread: float, rows: int) -> bool:
    return math.isclose(found, known, rel_tol=ROUND_OFF, abs_tol=CLOSE * spread / math.sqrt(rows))
