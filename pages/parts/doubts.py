"""The user's three doubts, which the Sensitivity page and the taxonomy show, each as a job."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

from markupsafe import Markup

from mapind_core.base.limits import PAGE_SECONDS
from mapind_core.base.work import Work
from mapind_core.present.answer.voices import AnyVoice
from mapind_core.present.answer.voices import voice as voice_of
from mapind_core.present.stability.verdicts import Told
from mapind_core.sensitivity_analysis import study
from mapind_core.sensitivity_analysis.findings import FindingDoubts, checking
from mapind_core.sensitivity_analysis.what_if import of_modes
from mapind_core.session import results
from mapind_core.session.jobs import Job
from mapind_core.session.workspace import Workspace
from pages.parts import progress, text

T = TypeVar("T")


def voice(workspace: Workspace) -> AnyVoice:
    """The voice for other findings or other numbers, after which only modes can be compared."""
    return voice_of(results.explanation(workspace), of_modes(workspace.criterion))


def one_number(workspace: Workspace) -> Job[study.OneNumber]:
    start = partial(study.one_number, results.explanation(workspace), workspace.settings.doubts)
    return _job("one-number", workspace, start, workspace.settings.share)


def all_numbers(workspace: Workspace) -> Job[study.AllNumbers]:
    doubts = workspace.settings.doubts
    start = partial(study.all_numbers, results.explanation(workspace), doubts, workspace.candidates)
    return _job("all-numbers", workspace, start, (doubts, workspace.network))  # Counts are not in a checksum.


def findings(workspace: Workspace) -> Job[FindingDoubts]:
    return _job("findings", workspace, partial(checking, results.explanation(workspace), workspace.criterion))


def told(job: Job[T], word: Callable[[T], Told]) -> Told:
    """What a job has found so far, or why it has found nothing."""
    if job.latest is not None:
        return word(job.latest)
    if job.error:
        return Told("open", "This could not be worked out.", (job.error,))
    return Told("open", "Working it out…" if job.running else "Stopped before anything was found.")


def card(question: str, said: Told) -> Markup:
    return text.card(question, said.headline, *said.details, tone=said.tone)


def _job(name: str, workspace: Workspace, start: Callable[[], Work[T]], terms: Hashable = None) -> Job[T]:
    key = workspace.key(), terms
    return progress.job(name, key, start, budget=PAGE_SECONDS, shared=workspace.network)
