"""What would become of the answer if a finding were left out or recorded wrongly, or a choice made otherwise."""

from collections.abc import Sequence

from mapind_core.base import marks
from mapind_core.base.limits import VALUE_REACH, VALUE_STEP
from mapind_core.base.phrases import joined
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.sentences import assignment, chance, finding, more, named, names, quantity, setting
from mapind_core.present.stability.verdicts import Told
from mapind_core.sensitivity_analysis.findings import FindingDoubt, FindingDoubts
from mapind_core.sensitivity_analysis.what_if import WhatIf
from mapind_core.stability.verdict import FRAGILE, OPEN, STABLE

MOST = 4  # cases that get a sentence each


def change(voice: AnyVoice, case: WhatIf) -> str:
    """Label a case by its first change."""
    if not case.changes:
        return "As it is now"
    network, (name, found) = voice.network, next(iter(case.changes.items()))
    if found is None:
        return f"Without {named(network, name)}"
    return setting(network, name, _value(voice, case))


def _value(voice: AnyVoice, case: WhatIf) -> str:
    name, found = next(iter(case.changes.items()))
    if isinstance(found, float):
        return f"about {quantity(voice.network, name, found, abs(found - voice.explanation.evidence.get(name, found)))}"
    return finding(voice.network, name, found or ())


def supposing(voice: AnyVoice, case: WhatIf) -> str:
    withdrawn = next(iter(case.changes.values())) is None
    return f"{'' if withdrawn else 'If '}{change(voice, case)}, {voice.becomes(case.assignment)}."


def overturning(voice: AnyVoice, cases: Sequence[WhatIf]) -> list[str]:
    """Return a line for each of the first cases that overturn the answer."""
    found = [supposing(voice, case) for case in cases if case.overturns]
    return found if len(found) <= MOST else [*found[:MOST], more(found[MOST:])]


def options(voice: AnyVoice, doubts: FindingDoubts | None) -> list[str]:
    """Say whether another option of a choice would change the answer, if any choice was made."""
    if voice.explanation.evidence.keys().isdisjoint(voice.network.choices):
        return []
    if doubts is None or doubts.options is None:
        return ["The other options of a choice have not been tried."]
    if lines := overturning(voice, doubts.options):
        return [f"With the same findings, another choice would {voice.change}.", *lines]
    return [f"With the same findings, no other option of any one choice would {voice.change}."]


def _unobserved(voice: AnyVoice) -> str:
    choices = " and the choices" if voice.explanation.evidence else ""
    return f"Nothing has been observed, so the {voice.NOUN} rests on the model{choices} alone."


def reliance(voice: AnyVoice, withdrawn: Sequence[WhatIf]) -> str:
    """Say which findings the answer hangs on. `withdrawn` are those tried so far."""
    total = len(voice.explanation.observations)
    if not total:
        return _unobserved(voice)
    if not withdrawn:
        return f"It is not known yet which findings the {voice.NOUN} hangs on."
    whole = len(withdrawn) == total
    reach = "" if whole else f" Only {len(withdrawn):,} of the {total:,} findings were tried."
    if crucial := [name for case in withdrawn if case.overturns for name in case.changes]:
        without = "leaving it out" if len(crucial) == 1 else "leaving out any one of them"
        return f"The {voice.NOUN} hangs on {names(voice.network, crucial, 4)}: {without} would {voice.change}.{reach}"
    return f"Leaving out any one finding{'' if whole else ' tried'} would not {voice.change}.{reach}"


def told(voice: AnyVoice, doubts: FindingDoubts) -> Told:
    """Say which records to check again. The first detail is the worst that the first of them can do."""
    if not doubts.total:
        return Told.of(OPEN, _unobserved(voice), *options(voice, doubts))
    crucial = [doubt for doubt in doubts.by_suspicion if doubt.crucial]
    details = _most_surprising(voice, doubts), reach(voice, doubts), *options(voice, doubts)
    if crucial:
        which = joined((named(voice.network, doubt.node) for doubt in crucial), MOST, "or")
        headline = f"A wrong record of {which} could {voice.change}."
        return Told.of(FRAGILE, headline, _worst(voice, crucial[0]), *details)
    if doubts.complete and len(doubts.withdrawn) == doubts.total and not _measured(voice):
        return Told.of(STABLE, f"No one finding, whether wrong or left out, would {voice.change}.", *details)
    return Told.of(OPEN, f"No change of one finding that was tried would {voice.change}.", *details)


def reach(voice: AnyVoice, doubts: FindingDoubts) -> str:
    lines = [] if doubts.complete else [f"Only {len(doubts.each):,} of the {doubts.total:,} findings were tried."]
    if _measured(voice):
        steps = f"steps of {VALUE_STEP:g} standard deviations, up to {VALUE_REACH:g}"
        lines.append(f"A measured value was moved in {steps}.")
    return " ".join(lines)


def table(voice: AnyVoice, doubts: FindingDoubts) -> list[list[str]]:
    """Return a row for each finding, under a row of headings."""
    network, evidence = voice.network, voice.explanation.evidence
    rows = [["Finding", "Its chance, given the others", "If it were left out", "If it were something else"]]
    for doubt in doubts.by_suspicion:
        absent = "not tried" if doubt.absent is None else _outcome(voice, doubt.absent)
        others = [
            f"if {marks.name(_value(voice, case))}, {_outcome(voice, case)}" for case in doubt.others if case.overturns
        ]
        harmless = "no value tried changes it" if doubt.node not in network.sizes else f"the {voice.NOUN} holds"
        otherwise = "; ".join(others) or (harmless if doubt.others else "nothing else is possible")
        recorded = assignment(network, {doubt.node: evidence[doubt.node]})
        rows.append([recorded, _surprise(voice, doubt), absent, otherwise])
    return rows


def _measured(voice: AnyVoice) -> bool:
    return not voice.network.are_discrete(voice.explanation.observations)


def _outcome(voice: AnyVoice, case: WhatIf) -> str:
    return voice.becomes(case.assignment) if case.overturns else f"the {voice.NOUN} holds"


def _worst(voice: AnyVoice, doubt: FindingDoubt) -> str:
    case = min((case for case in doubt.cases if case.overturns), key=voice.harm)
    return " ".join(filter(None, [supposing(voice, case), voice.fall(case)]))


def _surprise(voice: AnyVoice, doubt: FindingDoubt) -> str:
    if doubt.surprise is None:
        return "not known"
    measured = doubt.node not in voice.network.sizes
    return f"{chance(doubt.surprise)} for a value this far out" if measured else chance(doubt.surprise)


def _most_surprising(voice: AnyVoice, doubts: FindingDoubts) -> str:
    known = [doubt for doubt in doubts.each if doubt.surprise is not None]
    if len(known) < 2:
        return ""
    doubt = min(known, key=lambda doubt: doubt.surprise or 0.0)
    name, tried = named(voice.network, doubt.node), "" if len(known) == doubts.total else " tried"
    return f"The most surprising finding{tried} is {name}: given the others, its chance is {_surprise(voice, doubt)}."
