"""Taking in a CSV or xlsx file. It outlives a visit to another page and, through `server_copy`, a refresh.

table_upload.box("cases")
table = table_upload.table("cases", network)

The table that a network was learned from is kept under the key "learn". `copy("learn", "cases")`, as a button's
callback, opens it on the Cases page with all its options, and `kept("learn")` says whether there is one.
"""

import hashlib
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from mapind_core.base import typed_text
from mapind_core.base.errors import MapindError
from mapind_core.base.work import Work
from mapind_core.data.tables.matching import expected_headings, with_missing, with_weights, without_results
from mapind_core.data.tables.table import Table, reading
from mapind_core.network.model import Network
from mapind_core.session.jobs import SLICE
from pages.parts.shell import state
from pages.parts.widgets import bindings, pickers, progress, text

T = TypeVar("T")

_DECIMALS = {"": "As the numbers show", "point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}

_OPTIONS = ("decimal", "sheet", "header", "missing", "weights")  # those that have a widget


@dataclass(frozen=True)
class Upload:
    name: str
    data: bytes = field(compare=False)
    digest: str


def keep(key: str, name: str, data: bytes) -> None:
    st.session_state[f"{key}-upload"] = Upload(name, data, hashlib.sha256(data).hexdigest())
    st.session_state[f"{key}-uploads"] = _uploads(key) + 1


def kept(key: str) -> Upload | None:
    return st.session_state.get(f"{key}-upload")


def copy(source: str, target: str) -> None:
    """Open one key's file under another, to be read in the same way."""
    if (upload := kept(source)) is None:
        return
    keep(target, upload.name, upload.data)
    for option in _OPTIONS:
        if (value := _option(source, option)) is not None:
            st.session_state[f"{_options_key(target)}-{option}"] = value
    by_column(target, "codes").update(by_column(source, "codes"))


def by_column(key: str, option: str) -> dict[str, Any]:
    """Return what the user has said of this file's columns, such as their "codes" for a gap. Change it in place."""
    said: dict[str, Any] = st.session_state.setdefault(f"{_options_key(key)}-{option}", {})
    return said


def add_codes(key: str, found: Mapping[str, Sequence[str]]) -> None:
    """Count these texts as gaps under their headings, besides the codes that the user has typed."""
    codes = by_column(key, "codes")
    for heading, texts in found.items():
        if texts:
            codes[heading] = ", ".join(filter(None, [codes.get(heading), *texts]))


def for_headings(table: Table, said: dict[str, T]) -> dict[str, T]:
    """Another header row or sheet has other headings. What was said of the first ones waits for their return."""
    return {heading: value for heading, value in said.items() if heading in table.headings}


def box(key: str) -> None:
    own = f"{key}-file-{_uploads(key)}"

    def take() -> None:
        if (file := st.session_state[own]) is not None:
            keep(key, file.name, file.getvalue())

    st.file_uploader("A CSV or xlsx file", key=own, on_change=take, label_visibility="collapsed")


def options(key: str, own_codes: bool = True) -> None:
    """Ask about what a file can leave open, and list single columns' `own_codes` unless the page does."""
    own = {option: bindings.local(f"{_options_key(key)}-{option}", "") for option in _OPTIONS}
    pickers.line("Codes for a missing value", own["missing"], placeholder="Such as -9, 999, refused")
    if own_codes and (codes := by_column(key, "codes")):
        text.caption("And in single columns: ", "; ".join(f"{typed} in {heading}" for heading, typed in codes.items()))
        st.button("Forget those codes", key=f"{key}-forget-codes", on_click=codes.clear)
    pickers.line("Column of counts", own["weights"], placeholder="If a row stands for several cases")
    pickers.line("Header row", own["header"], placeholder="Such as 3, 1-2 or none")
    pickers.select("Decimal mark", _DECIMALS, own["decimal"], _DECIMALS.__getitem__)
    pickers.line("Sheet of a workbook", own["sheet"], placeholder="The one that fits best")


def table(key: str, network: Network | None) -> Table | None:
    """Return the table, once it is read. Until then this shows the progress, or why it cannot be."""
    if (upload := kept(key)) is None:
        return None
    names = tuple(expected_headings(network) if network else ())
    sheet, decimal, header = (_option(key, option) for option in ("sheet", "decimal", "header"))
    read = result(
        f"{key}-reading",
        (upload, names, sheet, decimal, header),
        "Reading the table",
        lambda: reading(upload.data, upload.name, names, sheet, decimal, header),
    )
    if read is None:
        return None
    try:
        read = read if network is None else without_results(read, network)
        read = with_weights(read, _option(key, "weights"))
    except MapindError as error:
        text.notice(error.labelled, "warning")
        return None
    codes = {heading: typed_text.words(typed) for heading, typed in for_headings(read, by_column(key, "codes")).items()}
    return with_missing(with_missing(read, typed_text.words(_option(key, "missing") or "")), codes)


def result(name: str, key: Hashable, label: str, start: Callable[[], Work[T | None]]) -> T | None:
    """Return what some work on this user's table comes to, with a progress bar until it is done."""
    job = state.session.job(name, key, start, wait=2 * SLICE)
    progress.show(job, label)
    return job.latest


def _uploads(key: str) -> int:
    """Count the files that have come. The count is in the widgets' keys, so each file resets them."""
    count: int = st.session_state.get(f"{key}-uploads", 0)
    return count


def _option(key: str, option: str) -> Any:
    """None if it is left as it was."""
    return st.session_state.get(f"{_options_key(key)}-{option}") or None


def _options_key(key: str) -> str:
    return f"{key}-option-{_uploads(key)}"
