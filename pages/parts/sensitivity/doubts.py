"""The user's doubts, which the Sensitivity page and the taxonomy show, each as a job."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

from markupsafe import Markup

from mapind_core.base.limits import PAGE_SECONDS
from mapind_core.base.work import Work
from mapind_core.data.learning.resamples import Recurrence, asking_again
from mapind_core.present import markup
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.answer.voices import voice_of_modes
from mapind_core.present.stability.verdicts import Told
from mapind_core.sensitivity_analysis.doubts import AllNumbers, OneNumber
from mapind_core.sensitivity_analysis.findings import FindingDoubts
from mapind_core.session import results
from mapind_core.session.jobs import Job
from mapind_core.session.workspace import Workspace
from pages.parts.network import learn
from pages.parts.widgets import progress

T = TypeVar("T")


def voice(workspace: Workspace) -> AnyVoice:
    """Return the voice for other findings or other numbers, after which only modes can be compared."""
    return voice_of_modes(results.explanation(workspace))


def one_number(workspace: Workspace) -> Job[OneNumber]:
    start = partial(results.explanation(workspace).doubting_each_number, workspace.settings.doubts)
    return _job("one-number", workspace, start, workspace.settings.share)


def all_numbers(workspace: Workspace) -> Job[AllNumbers]:
    doubts = workspace.settings.doubts
    start = partial(results.explanation(workspace).doubting_all_numbers, doubts)
    return _job("all-numbers", workspace, start, (doubts, workspace.network))  # Counts are not in a checksum.


def findings(workspace: Workspace) -> Job[FindingDoubts]:
    return _job("findings", workspace, results.explanation(workspace).doubting_findings)


def other_cases(workspace: Workspace) -> Job[Recurrence] | None:
    """Ask the networks of the bootstrap, if the session has them. They are the user's own, so nothing is shared."""
    if not (networks := learn.resampled(workspace.network)):
        return None
    start = partial(asking_again, results.explanation(workspace), networks)
    return progress.job("other-cases", (workspace.key(), workspace.network.origin), start, budget=PAGE_SECONDS)


def told(job: Job[T], word: Callable[[T], Told]) -> Told:
    """Return what a job has found so far, or why it has found nothing."""
    if job.latest is not None:
        return word(job.latest)
    if job.error:
        return Told("open", "This could not be worked out.", (job.error,))
    return Told("open", "Working it out…" if job.running else "Stopped before anything was found.")


def card(question: str, said: Told) -> Markup:
    return markup.card(question, said.headline, *said.details, tone=said.tone)


def _job(name: str, workspace: Workspace, start: Callable[[], Work[T]], terms: Hashable = None) -> Job[T]:
    key = workspace.key(), terms
    return progress.job(name, key, start, budget=PAGE_SECONDS, shared=workspace.network)
