"""Named cases side by side, in sentences."""

from mapind_core.base import marks
from mapind_core.explanation.comparison import Compared, Comparison
from mapind_core.present import sentences
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.answer.voices import voice
from mapind_core.present.sentences import count, joined, names
from mapind_core.present.stability import surveys, verdicts
from mapind_core.present.stability.verdicts import Told
from mapind_core.stability.verdict import FRAGILE, STABLE

NOT_OBSERVED = "not observed"


def shared_voice(comparison: Comparison) -> AnyVoice | None:
    """Return the voice of the first case that has an answer. They all answer one question, so all are of one kind."""
    return next(map(voice, comparison.answered.values()), None)


def headline(comparison: Comparison) -> str:
    total, answered, words = len(comparison.cases), comparison.answered, shared_voice(comparison)
    if words is None or len(answered) == 1:
        return f"{'Only one' if answered else 'None'} of these {total:,} cases can be answered."
    cases = f"these {total:,} cases" if len(answered) == total else f"the {len(answered):,} cases that can be answered"
    return words.across(answered, cases)


def details(comparison: Comparison) -> list[str]:
    network, differing = comparison.network, comparison.differing
    differ = f"Their {sentences.givens(network, differing)} differ on {names(network, differing, 8)}."
    lines = [differ if differing else f"Their {sentences.givens(network, comparison.shared)} are alike."]
    by_tone: dict[str, list[str]] = {FRAGILE: [], STABLE: []}
    for case in comparison.cases:
        if case.survey and case.survey.verdict.tone in by_tone:
            by_tone[case.survey.verdict.tone].append(marks.name(case.name))
    if (fragile := by_tone[FRAGILE]) and (words := shared_voice(comparison)):
        lines.append(f"More observations could {words.CHANGE_IT} in {_which(fragile, comparison)}.")
    if stable := by_tone[STABLE]:
        scoped = any(case.survey.left_out for case in comparison.cases if case.survey)
        start = "Among the nodes that can be observed, it" if scoped else "It"
        lines.append(f"{start} is stable in {_which(stable, comparison)}.")
    if comparison.question.stakes:
        lines.append(sentences.stakes(network, comparison.question.stakes))
    return lines


def verdict(words: AnyVoice, case: Compared) -> Told:
    """Return the verdict as Explain gives it, and how far the search went if it was cut short."""
    assert case.survey is not None
    told = verdicts.told(words, case.survey.verdict, advising=False)
    parts = [f"{heading}: {rest}" for heading, rest in verdicts.parts(words, case.survey.verdict)]
    unfinished = ["The search has not reached its end."] if case.survey.stage and case.survey.candidates else []
    return Told(told.tone, told.headline, (*(parts or told.details), *surveys.refusals(case.survey), *unfinished))


def finding(comparison: Comparison, case: Compared, name: str) -> str:
    if (found := case.findings.get(name)) is None:
        return "not chosen" if name in comparison.network.choices else NOT_OBSERVED
    return sentences.finding(comparison.network, name, found)


def shared(comparison: Comparison) -> str:
    network, alike = comparison.network, comparison.shared
    each = sentences.assignment(network, alike, len(alike))
    kinds = zip(sentences.seen_and_chosen(network, alike), ("finding", "choice"), strict=True)
    return f"They share {joined(count(len(some), noun) for some, noun in kinds if some)}. {each}." if alike else ""


def _which(cases: list[str], comparison: Comparison) -> str:
    if len(cases) == len(comparison.cases):
        return "both" if len(cases) == 2 else "all of them"
    return joined(cases)
