"""The server's copy of each tab's work, from which a new session takes over when the tab is refreshed.

It holds what the browser cannot: the undo history, uploaded tables with their options and results, and lessons' scenes.
The copy of an open tab lives as long as its session, however idle. Those of tabs that have gone are bounded by bytes,
and the one used longest ago makes way.
"""

from collections.abc import Hashable
from copy import copy
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from secrets import token_urlsafe
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from mapind_core.base.limits import CLOSED_TABS_BYTES
from mapind_core.data.learning.learn import Learning
from mapind_core.data.tables.table import Table
from mapind_core.lessons import student
from mapind_core.lessons.visit import Visit
from mapind_core.session.cache import Cache, Sizes
from mapind_core.session.history import History
from mapind_core.session.jobs import Job
from pages.parts.lessons import lesson_files
from pages.parts.shell import state
from pages.parts.widgets.table_upload import Upload

COPY_BYTES = 1_000_000  # allowed to each copy for its small things, which are not measured
LESSON_BYTES = 5_000_000  # allowed to each lesson from a file, with its networks and their results
ROW_BYTES, CELL_BYTES = 500, 8  # about what the work on a table holds: a result for a row, and a number for a cell

# The keys of the session's state that outlive a refresh, as patterns. Never let one match a button, a file box or a
# data editor, whose values Streamlit does not allow to be set.
LASTING = (
    *("*-upload", "*-uploads", "cases-option-*", "learn-option-*"),  # a table, and how to read it
    *("cases-column-*", "learn-column-*"),  # the answers about headings that nearly name a node
    *("sampled", "cases-size-*", "cases-hidden", "cases-validate", "cases-opened"),
    *("cases-view", "cases-not-compared", "report-compares"),
    *("learn-aim", "learn-numeric", "learn-bins", "learn-lenient-*"),
    *("learn-required", "learn-forbidden", "learn-parents", "learn-seed", "learn-asked", "learn-runs", "learn-done"),
    *("learn-target", "learn-tier-*", "learn-bootstrap"),
    *(student.VISITS, student.NAME, lesson_files.KEPT),
)
LASTING_JOBS = ("case", "learn")  # how the names of the jobs on those tables begin


@dataclass(eq=False)
class ServerCopy:
    history: History
    unsaved: bool = False
    values: dict[str, Any] = field(default_factory=dict)
    jobs: dict[str, Job[Any]] = field(default_factory=dict)
    secret: str = field(default_factory=token_urlsafe)  # by which the tab, and no other, finds this again


_in_use: WeakValueDictionary[str, ServerCopy] = WeakValueDictionary()  # Each is kept alive by its session.
_recent: Cache[ServerCopy] = Cache(CLOSED_TABS_BYTES)


def update() -> str:
    """Bring this session's copy up to date, and return its secret."""
    session = st.session_state
    kept: ServerCopy = session.setdefault("server-copy", ServerCopy(state.history()))
    kept.history, kept.unsaved = state.history(), state.unsaved()
    kept.values = {key: session[key] for key in map(str, session) if _lasts(key)}
    kept.jobs = {name: job for name, job in session.get("jobs", {}).items() if name.startswith(LASTING_JOBS)}
    _in_use[kept.secret] = kept
    _recent.keep(kept.secret, kept, _sizes(kept))
    return kept.secret


def take_over(secret: str, same_tab: bool) -> bool:
    """Start this session from an earlier one's copy, if it is still there.

    A duplicated tab brings the secret of a session that goes on, so nothing that can change is shared with it. Work in
    progress cannot be copied. The same tab takes it along, and a duplicate starts its own.
    """
    if (earlier := _recent.recall(secret) or _in_use.get(secret)) is None:
        return False
    state.resume(earlier.history, earlier.unsaved)
    st.session_state.update(_unshared(earlier.values))
    jobs = dict(earlier.jobs)
    st.session_state.jobs = {name: copy(job) for name, job in jobs.items() if job.steps is None}
    if same_tab:
        st.session_state.jobs |= {name: earlier.jobs.pop(name) for name, job in jobs.items() if job.steps is not None}
    return True


def _lasts(key: str) -> bool:
    return any(fnmatchcase(key, pattern) for pattern in LASTING)


def _unshared(value: Any) -> Any:
    """Return a copy of the containers and visits in a value. All else in it never changes."""
    if isinstance(value, Visit):
        return value.copy()
    if type(value) is dict:
        return {key: _unshared(item) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_unshared, value))
    return value


def _sizes(kept: ServerCopy) -> Sizes:
    """Bytes by the `id` of their holder, since the copies from before and after a refresh share most of them."""
    sizes: dict[Hashable, int] = {id(kept): COPY_BYTES, **kept.history.sizes()}
    for value in kept.values.values():
        if isinstance(value, Upload):
            sizes[id(value)] = len(value.data)
        elif isinstance(value, Learning):
            sizes |= {id(network): network.nbytes for network in value.resampled}
    sizes |= {id(lesson): LESSON_BYTES for lesson in kept.values.get(lesson_files.KEPT, {}).values()}
    for job in kept.jobs.values():
        if isinstance(table := job.latest, Table):
            sizes[id(table)] = sum(map(len, table.blocks)) + table.count * (ROW_BYTES + CELL_BYTES * table.width)
    return sizes
