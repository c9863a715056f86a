"""Who needed the hidden tests, in sentences."""

from collections import Counter
from dataclasses import dataclass, field

from mapind_core.data.judging.judgement import Judgement
from mapind_core.network.model import Network
from mapind_core.present.cases import judgements
from mapind_core.present.cases.tallies import NO, NOT_KNOWN, UNLIKELY, YES, Counts, any_of
from mapind_core.present.sentences import count, names

CHANGED, HELD, UNRECORDED = "Changed it", "Could have, but did not", "Could have; no result in the table"
OPEN, NEEDLESS, IMPROBABLE = "Not known whether it could", "Could not change it", "Was unlikely to"
KINDS = (CHANGED, HELD, UNRECORDED, OPEN, IMPROBABLE, NEEDLESS)


@dataclass
class Needs:
    """The figures that the sentences are made from."""

    network: Network
    tests: tuple[str, ...]
    cases: Counter[tuple[str, bool | None]] = field(default_factory=Counter)  # by whether they could, and did
    scored: int = 0  # cases with both a known answer and a result. The next four are sums over these.
    before: float = 0.0
    after: float = 0.0
    risen: int = 0
    fallen: int = 0

    def could(self, answer: str) -> int:
        return sum(cases for (could, _), cases in self.cases.items() if could == answer)

    def did(self, answer: bool | None) -> int:
        return sum(cases for (_, did), cases in self.cases.items() if did is answer)

    @property
    def kinds(self) -> dict[str, int]:
        """The cases of each kind that has any."""
        found = Counter[str]()
        for (could, did), cases in self.cases.items():
            found[kind(could, did)] += cases
        return {each: found[each] for each in KINDS if found[each]}


def kind(could: str, did: bool | None) -> str:
    if did:
        return CHANGED
    if could == YES:
        return UNRECORDED if did is None else HELD
    return {NOT_KNOWN: OPEN, UNLIKELY: IMPROBABLE, NO: NEEDLESS}[could]


def headline(needs: Needs, counts: Counts) -> str:
    tests, could = names(needs.network, needs.tests, 3), needs.could(YES)
    if needs.could(NOT_KNOWN) and not could:
        unsettled = f"It is not settled whether {tests} could {counts.change} in {any_of(needs.cases.total())}."
        return f"{unsettled} That did happen in {needs.did(True):,}." if needs.did(True) else unsettled
    least = "at least " if needs.could(NOT_KNOWN) else ""
    cases = f"{least}{could:,} of {count(needs.cases.total(), 'case')}"
    if needs.did(None) == needs.cases.total():
        return f"{tests} could {counts.change} in {cases}."
    return f"{tests} could {counts.change} in {cases}, and did in {needs.did(True):,}."


def details(needs: Needs, judgement: Judgement | None) -> list[str]:
    which, they = ("the test", "it") if len(needs.tests) == 1 else ("the tests", "they")
    kinds = {
        f"no result of {which} could": needs.could(NO),
        f"{they} {'was' if they == 'it' else 'were'} unlikely to": needs.could(UNLIKELY),
        f"it is not known whether {they} could": needs.could(NOT_KNOWN),
        "the table has no result to try": needs.did(None),
    }
    lines = [f"In {cases:,}, {said}." for said, cases in kinds.items() if cases]
    if surprises := needs.cases[UNLIKELY, True]:
        lines.append(f"It moved in {surprises:,} of the cases where that was unlikely.")
    if judgement and needs.scored:
        before, after = judgements.figures(judgement, needs.before / needs.scored, needs.after / needs.scored)
        measure = judgements.tagged(judgements.measure(judgement), judgement.basis)
        lines.append(f"{measure} is {before} without {which} and {after} with, in {count(needs.scored, 'case')}.")
        if judgement.discrete and needs.did(True):
            lines.append(f"{they.capitalize()} put {count(needs.risen, 'answer')} right, and {needs.fallen:,} wrong.")
    return lines
