"""What a sheet's XML says and openpyxl's streaming reader passes over: merges, hiding, and formulas with no value."""

import io
import re
from dataclasses import dataclass, field
from typing import Any

from mapind_core.base.work import Pause, Work
from mapind_core.data.tables.pacing import CELLS_A_STEP

MAX_ROWS, MAX_COLUMNS = 2**20, 2**14  # A sheet has no more.
_MAIN = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
_WORTH_A_LOOK = re.compile(rb"[<:]f[\s/>]|mergeCell|\shidden=[\"'][1t]")


@dataclass
class SheetLayout:
    """Rows and columns are counted from 1."""

    merged_down: dict[int, dict[int, int]] = field(default_factory=dict)  # first row: {column: last row}
    uncomputed: dict[int, dict[int, str]] = field(default_factory=dict)  # row: {column: formula}
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: list[range] = field(default_factory=list)


def reading_layout(xml: bytes, never_calculated: bool) -> Work[SheetLayout]:
    """Read a sheet's layout from its XML.

    In a workbook that was `never_calculated`, a formula's value of 0 is only its writer's placeholder.
    """
    from defusedxml.ElementTree import iterparse
    from openpyxl.utils import range_boundaries

    layout, row, file = SheetLayout(), 0, io.BytesIO(xml)
    for seen, (_, element) in enumerate(iterparse(file) if _WORTH_A_LOOK.search(xml) else ()):
        hidden = element.get("hidden") in ("1", "true")
        if element.tag == f"{_MAIN}row":
            row = int(float(element.get("r", row + 1)))
            if formulas := _uncomputed(element, never_calculated):
                layout.uncomputed[row] = formulas
            if hidden:
                layout.hidden_rows.add(row)
            element.clear()
        elif element.tag == f"{_MAIN}col" and hidden and len(layout.hidden_columns) < MAX_COLUMNS:
            layout.hidden_columns.append(range(int(element.get("min")), int(element.get("max")) + 1))
        elif element.tag == f"{_MAIN}mergeCell":
            left, top, right, bottom = range_boundaries(element.get("ref"))
            if left == right and top is not None:
                layout.merged_down.setdefault(top, {})[left] = bottom
        if seen % (CELLS_A_STEP // 4) == 0:
            yield Pause(file.tell() / len(xml))
    yield layout


def _uncomputed(row: Any, never_calculated: bool) -> dict[int, str]:
    from openpyxl.utils import coordinate_to_tuple

    formulas, column = {}, 0
    for cell in row:
        column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else column + 1
        formula, value = cell.findtext(f"{_MAIN}f"), cell.findtext(f"{_MAIN}v")
        empty_text = value == "" and cell.get("t") == "str"  # as from =IF(A1, "", "yes")
        placeholder = value == "0" and never_calculated
        if formula is not None and (placeholder or not (value or empty_text)):
            formulas[column] = formula
    return formulas
