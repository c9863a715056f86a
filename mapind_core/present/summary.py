"""A dossier as lines for a terminal."""

from mapind_core.base.limits import MOST_EXAMPLES
from mapind_core.explanation.dossier import Dossier
from mapind_core.present import sentences
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.sensitivity import three_doubts
from mapind_core.present.stability import surveys, verdicts

MOST_RUNNERS_UP = 5


def lines(voice: AnyVoice, dossier: Dossier) -> list[str]:
    survey, plan = dossier.survey, voice.plan(dossier.plan)
    network, told = voice.network, verdicts.told(voice, survey.verdict)
    others = [f"{label} ({share})" for label, _, share in voice.bars()[1 : 1 + MOST_RUNNERS_UP]]
    seen, chosen = sentences.seen_and_chosen(network, voice.explanation.question.evidence)
    answer = [
        sentences.not_entered(network),
        f"Evidence: {sentences.assignment(network, seen, 20) or 'none'}.",
        f"Choices: {sentences.assignment(network, chosen, 20)}." if chosen else "",
        f"{voice.HEADING}: {voice.answer()}",
        *_runners_up(others, several=len(voice.explanation.hypothesis) > 1),
        *voice.each_alone(),
        voice.spread(),
        voice.ties(),
        *voice.causality(),
    ]
    said = [*filter(None, answer), "", told.headline, *told.details]
    if survey.minimal:
        said += ["", "The smallest sets that can change it:"]
    for row in survey.minimal[:MOST_EXAMPLES]:
        figures = f"{voice.STRENGTH} {sentences.strength(row)}, {voice.WORTH.lower()} {voice.worth(row)}"
        said.append(f"  {sentences.names(network, row.nodes)}: {figures}.")
        if example := voice.example(row):
            said.append(f"    {example}")
    if len(survey.minimal) > MOST_EXAMPLES:
        said.append(f"  And {len(survey.minimal) - MOST_EXAMPLES:,} more, which --json lists.")
    if survey.candidates:
        said += ["", "The plan:", *plan.lead(bool(survey.left_out)), *plan.outline()]
    for doubt, found in three_doubts.told(dossier).items():
        said += ["", f"If {doubt.lower()}:", *(f"  {line}" for line in (found.headline, *found.details))]
    return [*said, "", *surveys.reach(voice, survey)]


def _runners_up(others: list[str], several: bool) -> list[str]:
    if not others:
        return []
    return ["Next:", *(f"  {other}" for other in others)] if several else [f"Next: {'; '.join(others)}."]
