"""What becomes of the answer in the networks that were learned from resamples of the table."""

from mapind_core.base.phrases import count
from mapind_core.data.learning.resamples import Recurrence
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.sensitivity.numbers import estimate, tone_of_trials
from mapind_core.present.stability.verdicts import Told

OTHER_CASES = "The table had held other cases"


def told(voice: AnyVoice, found: Recurrence) -> Told:
    """Say in how many of the resamples the answer held."""
    held = f"the {voice.NOUN} held in {found.held:,} of {count(found.tried, 'resample')}"
    return Told.of(
        tone_of_trials(found),
        f"With arcs and numbers learned again, {held}.",
        estimate(found),
        "It takes the states as given, with any cut points that were found in the whole table.",
        f"In {found.unanswered:,} of them the question could not be answered." if found.unanswered else "",
    )
