"""The cells of a table of cases that lie far outside what the network expects, and may be codes for a gap."""

import math
from contextlib import suppress
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from mapind_core.base.errors import MapindError
from mapind_core.base.numerals import is_number, number
from mapind_core.base.work import Pause, Work
from mapind_core.data.learning.guesses import is_usual_code, is_word_code
from mapind_core.data.tables.cells import Reader
from mapind_core.data.tables.table import Table
from mapind_core.network.model import Network

FAR, FAR_FOR_A_CODE = 5, 3  # standard deviations. Less will do for a number that is written as codes are.
_MOST = 20  # texts that are kept of one column


class Expected(NamedTuple):
    """A node's usual values lie about `deviation` from some centre between `low` and `high`."""

    low: float
    high: float
    deviation: float

    def is_far(self, value: float, deviations: float) -> bool:
        return max(self.low - value, value - self.high) > deviations * self.deviation


def suspecting(network: Network, table: Table, readers: dict[int, Reader]) -> Work[dict[str, tuple[str, ...]]]:
    """Return the suspect texts under each heading that has any."""
    expected = _of_continuous_nodes(network)
    found: dict[int, set[str]] = {column: set() for column in readers}
    for batch, progress in table.batches():
        for column, reader in readers.items():
            for text in sorted({cells[column].strip() for _, cells in batch}):
                if len(found[column]) < _MOST and _is_suspect(text, reader, expected.get(reader.name)):
                    found[column].add(text)
        yield Pause(progress)
    yield {table.headings[column]: tuple(sorted(texts)) for column, texts in found.items() if texts}


def _is_suspect(text: str, reader: Reader, expected: Expected | None) -> bool:
    if not is_number(text) or reader.missing.match(text, reader.marks) or text in reader.states:
        return False
    with suppress(MapindError):  # The row's own error names a number that cannot be read.
        value = number(text, reader.marks)
        if expected is not None:
            return expected.is_far(value, FAR_FOR_A_CODE if is_usual_code(value) else FAR)
        if reader.edges:
            return _is_far_from_cuts(value, sorted({edge for edge in reader.edges if math.isfinite(edge)}))
        return is_word_code(text) and not any(map(is_word_code, reader.states))
    return False


def _of_continuous_nodes(network: Network) -> dict[str, Expected]:
    """Bound each node's mean and deviation over all the states of the discrete nodes, which takes no inference."""
    expected: dict[str, Expected] = {}
    for name in network.order:
        if not network.is_discrete(name):
            node = network.continuous(name)
            lows, highs, deviations = np.reshape([expected[parent] for parent in node.continuous_parents], (-1, 3)).T
            ends = node.coefficients * lows, node.coefficients * highs
            expected[name] = Expected(
                float(np.min(node.intercept + np.minimum(*ends).sum(axis=-1))),
                float(np.max(node.intercept + np.maximum(*ends).sum(axis=-1))),
                float(np.max(np.hypot(np.sqrt(node.variance), np.abs(node.coefficients) @ deviations))),
            )
    return expected


def _is_far_from_cuts(value: float, cuts: list[float]) -> bool:
    """Judge a value by the cut points, which are all that a binned node knows of its scale.

    They are taken for the quantiles of a normal variable or, above positive cuts, of a log-normal one.
    """
    if not cuts:
        return False
    low, high, code = cuts[0], cuts[-1], is_usual_code(value)
    if code and value <= -9 and low > 0:
        return True
    if low == high:  # One cut shows no spread, only an order of size.
        return code and abs(value) >= 9 and abs(value - low) > 10 * abs(low)
    between = 2 * NormalDist().inv_cdf(len(cuts) / (len(cuts) + 1))  # deviations from the first cut to the last
    if 0 < low < high < value and not code:
        log_deviation = math.log(high / low) / between
        if math.log(value / high) < FAR_FOR_A_CODE * log_deviation:
            return False
    return Expected(low, high, (high - low) / between).is_far(value, FAR_FOR_A_CODE if code else FAR)
