"""Who needed the hidden tests, in sentences."""

from collections import Counter

from mapind_core.base.phrases import count
from mapind_core.data.cases.answers import NO, NOT_KNOWN, UNLIKELY, YES
from mapind_core.data.cases.tally import Needs, Tally
from mapind_core.present.answer.voices import voice_class
from mapind_core.present.cases import judgements
from mapind_core.present.cases.tallies import any_of
from mapind_core.present.sentences import names

CHANGED, HELD, UNRECORDED = "Changed it", "Could have, but did not", "Could have; no result in the table"
OPEN, NEEDLESS, IMPROBABLE = "Not known whether it could", "Could not change it", "Was unlikely to"
KINDS = (CHANGED, HELD, UNRECORDED, OPEN, IMPROBABLE, NEEDLESS)


def kinds(needs: Needs) -> dict[str, int]:
    """Count the cases of each kind that has any."""
    found = Counter[str]()
    for (could, did), cases in needs.cases.items():
        found[kind(could, did)] += cases
    return {each: found[each] for each in KINDS if found[each]}


def kind(could: str, did: bool | None) -> str:
    """Name what the hidden tests came to in one case."""
    if did:
        return CHANGED
    if could == YES:
        return UNRECORDED if did is None else HELD
    return {NOT_KNOWN: OPEN, UNLIKELY: IMPROBABLE, NO: NEEDLESS}[could]


def headline(tally: Tally) -> str:
    """Say in how many cases the hidden tests could change the answer, and in how many they did."""
    needs, effect = tally.needs, voice_class(tally.question).CHANGE_ANY
    tests, could = names(needs.network, needs.tests, 3), needs.could(YES)
    if needs.could(NOT_KNOWN) and not could:
        unsettled = f"It is not settled whether {tests} could {effect} in {any_of(needs.cases.total())}."
        return f"{unsettled} That did happen in {needs.did(True):,}." if needs.did(True) else unsettled
    least = "at least " if needs.could(NOT_KNOWN) else ""
    cases = f"{least}{could:,} of {count(needs.cases.total(), 'case')}"
    if needs.did(None) == needs.cases.total():
        return f"{tests} could {effect} in {cases}."
    return f"{tests} could {effect} in {cases}, and did in {needs.did(True):,}."


def details(tally: Tally) -> list[str]:
    """Say what became of the other cases, and whether the tests made the answers better."""
    needs, judgement = tally.needs, tally.judgement
    which, they = ("the test", "it") if len(needs.tests) == 1 else ("the tests", "they")
    others = {
        f"no result of {which} could": needs.could(NO),
        f"{they} {'was' if they == 'it' else 'were'} unlikely to": needs.could(UNLIKELY),
        f"it is not known whether {they} could": needs.could(NOT_KNOWN),
        "the table has no result to try": needs.did(None),
    }
    lines = [f"In {cases:,}, {said}." for said, cases in others.items() if cases]
    if surprises := needs.cases[UNLIKELY, True]:
        lines.append(f"It moved in {surprises:,} of the cases where that was unlikely.")
    if judgement and needs.scored:
        before, after = judgements.figures(judgement, needs.before / needs.scored, needs.after / needs.scored)
        measure = judgements.tagged(judgements.measure(judgement), judgement.basis)
        scored, risen, fallen = round(needs.scored), round(needs.risen), round(needs.fallen)
        lines.append(f"{measure} is {before} without {which} and {after} with, in {count(scored, 'case')}.")
        if judgement.discrete and needs.did(True):
            lines.append(f"{they.capitalize()} put {count(risen, 'answer')} right, and {fallen:,} wrong.")
    return lines
