"""Results as tables for a reader: nodes under their titles, verdicts in words, the weakest set first."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from mapind_core.base.numerals import rounded
from mapind_core.inference.certainty import settled
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.sentences import YES_OR_NO, chance, plus
from mapind_core.stability.row import Row, Subset, by_weakness
from mapind_core.stability.survey import Survey

_PERCENTS = (
    *("Strength", "Gain", "Loss saved", "ε-strength", "Estimate: from", "Estimate: to"),
    *("Share of the trials", "Strength: from", "Strength: to"),
)


def of_rows(voice: AnyVoice, rows: Iterable[Row]) -> pd.DataFrame:
    records = []
    for row in sorted(rows, key=by_weakness):
        named = {"Nodes": plus(voice.network, row.nodes), f"Can {voice.change}": YES_OR_NO[row.changes]}
        records.append({**named, **_figures(voice, row)})
    return pd.DataFrame(records)


def shown(frame: pd.DataFrame) -> Any:
    """Return the table with its chances as percentages. Only a certainty reads as 100%."""
    formats = {column: chance if column in _PERCENTS else rounded for column in frame.select_dtypes(float)}
    return frame.style.format(formats, na_rep="")


def of_sets(voice: AnyVoice, survey: Survey) -> pd.DataFrame:
    """Return the sets of a search, in the order of the page's two lists. The long column of nodes comes last."""
    listed: list[tuple[str, Subset, Row | None]] = [("Smallest that can", row.nodes, row) for row in survey.minimal]
    if sets := survey.sets:
        kinds = {"Largest that cannot": sets.maximal_irrelevant, "Cannot; may not be largest": sets.large_irrelevant}
        for kind, found in kinds.items():
            listed += [(kind, nodes, survey.rows.get(nodes)) for nodes in map(survey.ordered, found)]
    records = [
        {"Kind": kind, "Size": len(nodes), **(voice.unmeasured() if row is None else _figures(voice, row))}
        for kind, nodes, row in listed
    ]
    return pd.DataFrame(records).assign(Nodes=[plus(voice.network, nodes) for _, nodes, _ in listed])


def _figures(voice: AnyVoice, row: Row) -> dict[str, float]:
    figures = {voice.STRENGTH_HEADING: float(settled(row.strength, row.sure)), voice.WORTH: voice.gained(row)}
    if row.interval is not None:
        figures["Estimate: from"], figures["Estimate: to"] = row.interval
    return figures
