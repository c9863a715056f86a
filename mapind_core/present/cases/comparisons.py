"""Named cases side by side, in sentences."""

from mapind_core.base import marks
from mapind_core.explanation.comparison import Compared, Comparison
from mapind_core.explanation.continuous import ContinuousExplanation
from mapind_core.present import sentences
from mapind_core.present.answer.voices import AnyVoice, voice
from mapind_core.present.sentences import count, joined, named, names, quantity
from mapind_core.present.stability import surveys, verdicts
from mapind_core.present.stability.verdicts import Told
from mapind_core.stability.verdict import FRAGILE, STABLE

NOT_OBSERVED = "not observed"


def voice_of(case: Compared) -> AnyVoice | None:
    return voice(case.explanation) if case.explanation else None


def headline(comparison: Comparison) -> str:
    network, total = comparison.network, len(comparison.cases)
    answered = {case.name: case.explanation for case in comparison.cases if case.explanation}
    if len(answered) < 2:
        return f"{'Only one' if answered else 'None'} of these {total:,} cases can be answered."
    cases = f"these {total:,} cases" if len(answered) == total else f"the {len(answered):,} cases that can be answered"
    continuous = {name: each for name, each in answered.items() if isinstance(each, ContinuousExplanation)}
    if continuous:
        return _range(comparison, continuous, cases)
    answers = {tuple(each.assignment.values()): each.assignment for each in answered.values()}
    kind = "decision" if comparison.question.stakes else "answer"
    if len(answers) == 1:
        (answer,) = answers.values()
        return f"The {kind} is the same in {cases}: {sentences.diagnosis(network, answer, 4)}."
    return f"There are {len(answers):,} different {kind}s among {cases}."


def details(comparison: Comparison) -> list[str]:
    network, differing = comparison.network, comparison.differing
    differ = f"Their {sentences.givens(network, differing)} differ on {names(network, differing, 8)}."
    lines = [differ if differing else f"Their {sentences.givens(network, comparison.shared)} are alike."]
    by_tone: dict[str, list[str]] = {FRAGILE: [], STABLE: []}
    for case in comparison.cases:
        if case.survey and case.survey.verdict.tone in by_tone:
            by_tone[case.survey.verdict.tone].append(marks.name(case.name))
    discrete = network.is_discrete(comparison.question.hypothesis[0])
    if fragile := by_tone[FRAGILE]:
        change = "change it" if discrete else "move it by more than ε"
        lines.append(f"More observations could {change} in {_which(fragile, comparison)}.")
    if stable := by_tone[STABLE]:
        scoped = any(case.survey.left_out for case in comparison.cases if case.survey)
        start = "Among the nodes that can be observed, it" if scoped else "It"
        lines.append(f"{start} is stable in {_which(stable, comparison)}.")
    if comparison.question.stakes:
        lines.append(sentences.stakes(network, comparison.question.stakes))
    return lines


def verdict(words: AnyVoice, case: Compared) -> Told:
    """The verdict as Explain gives it, and how far the search went if it was cut short."""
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


def _range(comparison: Comparison, answered: dict[str, ContinuousExplanation], cases: str) -> str:
    """Of the first hypothesis node."""
    network, node = comparison.network, comparison.question.hypothesis[0]
    lowest, *_, highest = sorted(answered, key=lambda name: answered[name].assignment[node])
    spread = min(each.std[node] for each in answered.values())
    low, high = (quantity(network, node, answered[name].assignment[node], spread) for name in (lowest, highest))
    if low == high:
        return f"{named(network, node)} is about {low} in each of {cases}."
    ends = f"about {low} in {marks.name(lowest)} to about {high} in {marks.name(highest)}"
    return f"{named(network, node)} goes from {ends}."
