"""The three doubts together, for the report and the command."""

from mapind_core.explanation.dossier import Dossier
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.answer.voices import voice_of_modes
from mapind_core.present.sensitivity import findings
from mapind_core.present.stability.verdicts import Told
from mapind_core.stability.verdict import OPEN

DOUBTS = ONE_NUMBER, ALL_NUMBERS, A_FINDING = (
    "One number is wrong",
    "All the numbers are rough",
    "A finding was recorded wrongly",
)


def told(dossier: Dossier, words: AnyVoice | None = None) -> dict[str, Told]:
    """Say what is known of each doubt, by its name."""
    words, found = words or voice_of_modes(dossier.explanation), dossier.sensitivity
    said = {}
    for doubt, part in zip(DOUBTS, found.parts, strict=True):
        cause = "The time limit was too short" if part in found.out_of_time else "The network is too large"
        said[doubt] = Told(OPEN, f"{cause} to try what happens if {doubt.lower()}.")
    if found.one_number is not None:
        said[ONE_NUMBER] = words.one_number(found.one_number).told()
    if found.all_numbers is not None:
        said[ALL_NUMBERS] = words.all_numbers(found.all_numbers).told(dossier.survey)
    if found.findings is not None:
        said[A_FINDING] = findings.told(words, found.findings)
    return said
