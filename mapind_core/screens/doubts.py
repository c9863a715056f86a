"""Whether the answer would change if a number or a finding were wrong, in sentences."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from markupsafe import Markup

from mapind_core.present import markup
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.answer.voices import voice_of_modes
from mapind_core.present.sensitivity import findings
from mapind_core.present.sensitivity.three_doubts import A_FINDING, ALL_NUMBERS, ONE_NUMBER
from mapind_core.present.stability.verdicts import Told
from mapind_core.session import analyses, results, surveys
from mapind_core.session.jobs import SLICE, Job
from mapind_core.session.session import Session
from mapind_core.session.workspace import Workspace

T = TypeVar("T")
DOING = {ONE_NUMBER: "Moving each number", ALL_NUMBERS: "Drawing other numbers", A_FINDING: "Changing each finding"}


def voice(workspace: Workspace) -> AnyVoice:
    """Return the voice for other findings or other numbers, after which only modes can be compared."""
    return voice_of_modes(results.explanation(workspace))


def jobs(session: Session, wait: float = SLICE) -> dict[str, Job[Any]]:
    """Return the job of each doubt, by the doubt's name."""
    return {
        ONE_NUMBER: analyses.one_number(session, wait),
        ALL_NUMBERS: analyses.all_numbers(session, wait),
        A_FINDING: analyses.findings(session, wait),
    }


def said(session: Session, working: dict[str, Job[Any]]) -> dict[str, Told]:
    """Say what each of those jobs has found so far."""
    words, survey = voice(session.workspace), surveys.current(session)
    return {
        ONE_NUMBER: told(working[ONE_NUMBER], lambda found: words.one_number(found).told()),
        ALL_NUMBERS: told(working[ALL_NUMBERS], lambda found: words.all_numbers(found).told(survey)),
        A_FINDING: told(working[A_FINDING], partial(findings.told, words)),
    }


def told(job: Job[T], word: Callable[[T], Told]) -> Told:
    """Return what a job has found so far, or why it has found nothing."""
    if job.latest is not None:
        return word(job.latest)
    if job.error:
        return Told("open", "This could not be worked out.", (job.error,))
    return Told("open", "Working it out…" if job.running else "Stopped before anything was found.")


def card(question: str, found: Told) -> Markup:
    """Return a conclusion under the question that it answers."""
    return markup.card(question, found.headline, *found.details, tone=found.tone)
