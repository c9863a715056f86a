"""Turning a file of results back into the table that it came from, so that no answer is ever read as data.

The headings are those that `present.cases.output` writes. A user may since have moved, added or deleted columns.
"""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile

from mapind_core.base.errors import MapindError, listed
from mapind_core.data.tables.table import Table
from mapind_core.network.names import folded

NodeOf = Callable[[str], str | None]  # the node that a heading names, if it names one

_TELLING = {"verdict", "smallest_set", "weakest_set", "observe_next", "strength_interval", "peak_share"}
_FIGURES = {
    *_TELLING,
    *("probability", "margin", "value", "lead", "strength", "gain", "mean_distance", "exact", "correct", "miss"),
    *("could_change", "did_change", "correct_after", "miss_after", "basis", "fold", "error"),
}


def original(table: Table, node_of: NodeOf) -> Table:
    """Return the table without the columns that a run added, and with the headings that it changed put back."""
    headings = table.headings
    if not (answers := _answers(headings, node_of)):
        return table
    first = _first_figure(headings)
    added = [
        heading
        for place, heading in enumerate(headings)
        if heading in answers or (place >= first and _is_figure(heading, answers))
    ]
    added += [f"{name}_sd" for name in answers if f"{name}_sd" in headings]
    dropped = set(map(folded, added))
    kept = {place: heading for place, heading in enumerate(headings) if heading not in added}
    # Where its new heading was taken, a column got the next free number. So of several the highest was renamed.
    renamed = {}
    for place in sorted(kept, key=lambda place: (len(kept[place]), kept[place])):
        before, _, suffix = _unnumbered(kept[place]).rpartition("_")
        if (suffix == "known" and node_of(before) in answers) or (suffix == "input" and folded(before) in dropped):
            renamed[before] = place
    kept |= {place: before for before, place in renamed.items()}
    note = f"The table holds earlier results, which are left out: the answers in {listed(answers)}, and their figures."
    return original(table.with_only(kept, note), node_of)  # The results may have been made from results.


def _answers(headings: Sequence[str], node_of: NodeOf) -> list[str]:
    """Return the headings of the answers. It takes two signs of a run, since any table may have one by chance."""
    stems = list(map(_unnumbered, headings))
    if not (telling := _TELLING.intersection(stems)):
        return []
    nodes = [heading for heading in headings if node_of(heading) == heading]
    before = headings[: _first_figure(headings)]
    spreads = set(takewhile(lambda heading: heading.endswith("_sd"), reversed(before)))
    known = {node_of(stem.removesuffix("_known")) for stem in stems if stem.endswith("_known")}
    chances = [heading for heading in headings if heading.startswith(("P(", "V("))]
    answers = [
        name
        for name in nodes
        if name in known or f"{name}_sd" in spreads or any(_is_by_state(each, name) for each in chances)
    ]
    if len(telling) + bool(answers) < 2:
        return []
    # An answer stands just before its figures, but so does a finding once the answer has been deleted.
    if not chances and not spreads and before and before[-1] in set(nodes).difference(answers):
        raise MapindError(
            f"The table holds a part of some earlier results, so its column {before[-1]!r} could be an answer of "
            "theirs and not data. Delete all the columns of results, or keep them all."
        )
    return answers


def _first_figure(headings: Sequence[str]) -> int:
    """Where the figures begin. A column further left may have a figure's name and yet be the user's."""
    first = next(place for place, heading in enumerate(headings) if _unnumbered(heading) in _TELLING)
    deciding = first > 0 and _unnumbered(headings[first - 1]) in ("lead", "value")
    for figure in ("lead", "value") if deciding else ("margin", "probability"):
        if first and _unnumbered(headings[first - 1]) == figure:
            first -= 1
    return first


def _is_figure(heading: str, answers: Sequence[str]) -> bool:
    stem = _unnumbered(heading)
    return stem in _FIGURES or any(stem == f"{name}_after" or _is_by_state(stem, name) for name in answers)


def _is_by_state(heading: str, name: str) -> bool:
    """Whether the column has the probability, or the value, of one of this node's states."""
    return heading.startswith((f"P({name}=", f"V({name}="))


def _unnumbered(heading: str) -> str:
    return re.sub(r"_\d+$", "", heading)
