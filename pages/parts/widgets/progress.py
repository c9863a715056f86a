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

from mapind_core.present import markup
from mapind_core.session.jobs import SLICE, Job
from pages.parts.widgets import text

T = TypeVar("T")

REDRAW = 2.0  # seconds between redrawings of the page while the work goes on


def show(job: Job[T], label: str, status: Callable[[T], str] | None = None) -> None:
    """Keep the job going under a bar and a Stop button.

    `label` says what it is doing, so that it can follow "Go on". `status` says in words how far it has come.
    """

    def describe() -> tuple[float | None, str]:
        return job.progress, status(job.latest) if status and job.latest is not None else ""

    with st.container(key=f"job-{job.name}"):
        if job.error:
            text.notice(job.error, "warning")
        elif job.running:
            _advance(job, label, describe, job.latest, monotonic())
        elif not job.finished:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                text.caption(f"Stopped after {job.spent:.0f} s. {describe()[1]}")
                st.button(
                    f"Go on {label[0].lower()}{label[1:]}", key=f"resume-{job.name}", on_click=job.resume, size="small"
                )


@st.fragment(run_every=SLICE)
def _advance(
    job: Job[Any], label: str, describe: Callable[[], tuple[float | None, str]], drawn: object, drawn_at: float
) -> None:
    share, words = describe()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        bar = markup.tag("progress", value="" if share is None else f"{share:.3f}")
        text.show(f"{label}… {words}", bar, cls="mi-muted mi-progress")
        st.button("Stop", key=f"stop-{job.name}", on_click=job.stop, size="small")
    age = monotonic() - drawn_at
    if age > SLICE / 2:  # The first run is part of the page's own, which must not be kept waiting.
        job.take_turn()
    if not job.running or (job.latest is not drawn and (drawn is None or age > REDRAW)):
        st.rerun()
