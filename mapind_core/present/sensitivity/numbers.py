"""The phrases for the model's numbers, and for trials with other numbers, that every kind of answer shares."""

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from mapind_core.base.limits import STEADY_STRENGTH
from mapind_core.network.model import Network
from mapind_core.present.sentences import apart, assignment, names, percent
from mapind_core.sensitivity_analysis.doubts import AllNumbers
from mapind_core.stability.verdict import FRAGILE, OPEN, Tone

if TYPE_CHECKING:
    from mapind_core.data.learning.resamples import Recurrence

MOST_DECIMALS = 12


def untried(network: Network, nodes: Iterable[str]) -> str:
    """Say which numbers of a hybrid network were left as they are. The nodes are all of one kind."""
    if not (nodes := tuple(nodes)):
        return ""
    kind = "probabilities" if network.is_discrete(nodes[0]) else "intercepts, coefficients and spreads"
    return f"Not tried: the {kind} of {names(network, nodes, len(nodes))}."


def condition(network: Network, given: Mapping[str, str]) -> str:
    """Name a row of a table by its parents' states. A table without parents needs no name."""
    return f"given {assignment(network, given, len(given))}" if given else ""


def shares(*values: float, finer: int = 0) -> list[str]:
    """Write entries as percentages, with two figures of each or of its complement, or more to tell them apart."""
    least = list(map(_decimals, values))
    distinct = len({f"{value:.12g}" for value in values})
    for more in range(finer, MOST_DECIMALS):
        written = [_share(value, decimals + more) for value, decimals in zip(values, least, strict=True)]
        if len(set(written)) >= distinct:
            break
    return written


def _decimals(value: float) -> int:
    """Return the decimals that give two figures, or three if the value has exactly three and so was typed."""
    if not 0 < value < 1:
        return 0
    decimals = 1 - math.floor(math.log10(100 * min(value, 1 - value)))
    return decimals + 1 if math.isclose(round(100 * value, decimals + 1), 100 * value, rel_tol=1e-12) else decimals


def _share(value: float, decimals: int) -> str:
    if decimals > MOST_DECIMALS and value < 0.001:
        return f"{100 * value:.3g}%"
    whole, _, fraction = f"{100 * value:.{decimals}f}".partition(".")
    return f"{whole}.{fraction.rstrip('0')}".removesuffix(".") + "%"


def factor(value: float) -> str:
    """Write a factor of the odds, which is never rounded down to one."""
    if value >= 1.1:
        return f"{value:,.0f}" if value >= 10 else f"{value:.1f}"
    excess = float(f"{value - 1:.1g}")
    return f"{1 + excess:.12g}"


def of_trials(share: float, draws: int) -> str:
    return f"{'all' if share == 1 else 'none' if share == 0 else percent(share)} of {draws:,} trials"


def estimate(found: "AllNumbers | Recurrence") -> str:
    low, high = apart(*found.interval, percent)
    return f"That is an estimate: at least {low}." if found.holds == 1 else f"That is an estimate: {low} to {high}."


def tone_of_trials(found: "AllNumbers | Recurrence", overturned: float = 0.0) -> Tone:
    """Fragile if the answer, or a verdict that nothing alone can change it, often fails. Trials never prove stable."""
    return FRAGILE if min(found.holds, 1 - overturned) < STEADY_STRENGTH else OPEN
