"""Long work that shows progress, can be stopped, and keeps what it has found.

The work is a generator of ever better results whose steps are short. Give it a name and a key of all that it depends
on, and draw whatever it has found so far. The page is drawn again as more arrives.

    job = state.session.job("sets", (workspace.key(), size), lambda: explanation.searching(candidates, size))
    progress.show(job, "Searching", lambda sets: f"Sets of up to {sets.searched_size} are settled.")
    if job.latest is not None:
        ...
"""

from collections.abc import Callable
from time import monotonic
from typing import Any, TypeVar

import streamlit as st

from mapind_core.screens.screen import unfinished
from mapind_core.session.jobs import SLICE, Job
from pages.parts.widgets import text

T = TypeVar("T")

REDRAW = 2.0  # seconds between redrawings of the page while the work goes on


def show(job: Job[T], label: str, status: Callable[[T], str] | None = None) -> None:
    """Keep the job going under a bar and a Stop button. `label` and `status` are as for `unfinished`."""

    def draw() -> None:
        line, switch = unfinished(job, label, status(job.latest) if status and job.latest is not None else "")
        kind, toggle = ("resume", job.resume) if job.stopped else ("stop", job.stop)
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.html(line)
            st.button(switch, key=f"{kind}-{job.name}", on_click=toggle, size="small")

    with st.container(key=f"job-{job.name}"):
        if job.error:
            text.notice(job.error, "warning")
        elif job.running:
            _advance(job, draw, job.latest, monotonic())
        elif not job.finished:
            draw()


@st.fragment(run_every=SLICE)
def _advance(job: Job[Any], draw: Callable[[], None], drawn: object, drawn_at: float) -> None:
    draw()
    age = monotonic() - drawn_at
    if age > SLICE / 2:  # The first run is part of the page's own, which must not be kept waiting.
        job.take_turn()
    if not job.running or (job.latest is not drawn and (drawn is None or age > REDRAW)):
        st.rerun()
