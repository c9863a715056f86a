"""The column that says which rows are about the same person or thing, so that they can be kept together."""

import numpy as np

from mapind_core.base.numerals import is_number
from mapind_core.base.work import Pause, Work
from mapind_core.data.learning import guesses
from mapind_core.data.learning.columns import Cells
from mapind_core.data.learning.dataset import Dataset
from mapind_core.inference.factors import Indices
from mapind_core.network.names import folded


def identifier(data: Dataset) -> Work[tuple[str, Indices | None]]:
    """Find the heading of an identifier that repeats, and number each row's group from 0.

    A heading that names a person comes before any other. A row without an identifier is a group of its own.
    """
    nodes = {column.heading for column in data.used.values()}
    places = [i for i, heading in enumerate(data.table.headings) if heading and heading != data.reading.weights]
    places.sort(key=lambda place: not guesses.names_subject(data.table.headings[place]))
    wanted = set(data.numbers.tolist())
    for place in places:
        heading = data.table.headings[place]
        if heading in nodes and not (guesses.names_subject(heading) or guesses.says_id(heading)):
            continue
        written = [folded(cells[place]) for number, cells in data.table.rows() if number in wanted]
        texts, codes = np.unique(np.array(written, object), return_inverse=True)
        cells = Cells(heading, texts.tolist(), codes, data.numbers)
        if 1 < len(cells.filled) < cells.filled.total() and _identifies(cells):
            gaps = np.array([text not in cells.filled for text in cells.texts])[codes]
            yield heading, np.unique(np.where(gaps, len(texts) + np.arange(data.rows), codes), return_inverse=True)[1]
            return
        yield Pause()
    yield "", None


def _identifies(cells: Cells) -> bool:
    """Tell an identifier by its heading, or by its having too many texts for states."""
    many = len(cells.filled)
    if guesses.names_subject(cells.heading) and guesses.says_id(cells.heading):
        return True
    if guesses.names_subject(cells.heading) or guesses.says_id(cells.heading):
        return many > guesses.FEW_NUMBERS  # With fewer values, "student" or "site_id" is more likely a variable.
    return many > guesses.MANY_STATES and not all(map(is_number, cells.filled))
