"""The verdict in sentences. They claim only what was searched, and each can be read without the one before it."""

from dataclasses import dataclass

from mapind_core.base import marks
from mapind_core.base.phrases import count
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.sentences import missing, names, together
from mapind_core.stability.row import Row
from mapind_core.stability.survey import Survey
from mapind_core.stability.verdict import FRAGILE, STABLE, Tone, Verdict

CAUTION = "A stable answer need not be a correct one."
TURNED_BACK = "More tests can change it less often, since one result can undo what another would have done."
MOST = 3  # examples, and checks
MOST_NAMED = 8  # candidates; more are only counted


@dataclass(frozen=True)
class Told:
    """A conclusion for a card: its colour, its one sentence, and what supports that."""

    tone: Tone
    headline: str
    details: tuple[str, ...] = ()

    @classmethod
    def of(cls, tone: Tone, headline: str, *details: str) -> "Told":
        """Make a conclusion, leaving out the details that are empty."""
        return cls(tone, headline, tuple(filter(None, details)))


def told(voice: AnyVoice, verdict: Verdict, advising: bool = True) -> Told:
    """Would the answer change? Where the best check and the caution have their own place, leave `advising` off."""
    if not verdict.candidates:
        advice = f"Retract a finding, or mark more nodes as observable, to ask what could change the {voice.NOUN}."
        return Told(verdict.tone, "Nothing is left to observe.", (advice,))
    details = [*_smallest(voice, verdict), *_weakest(voice, verdict)]
    if verdict.tone == FRAGILE and advising and verdict.most_useful:
        details.append(advice_on(voice, verdict.most_useful))
    if verdict.tone == STABLE:
        details = [*voice.assurance(verdict), *details]
    elif verdict.tone != FRAGILE:
        details.insert(0, _still_open(verdict))
    details.append(voice.counting())
    if advising and verdict.tone != FRAGILE and verdict.cleared:
        details.append(CAUTION)
    return Told.of(verdict.tone, headline(voice, verdict), *details)


def at_a_glance(voice: AnyVoice, verdict: Verdict, advising: bool = True) -> tuple[Told, list[str]]:
    """Return what to say first, and the further figures that can be folded away.

    A fragile verdict leads with what to check and how often that would change the answer. Any other is told whole.
    """
    whole = told(voice, verdict, advising)
    if (row := verdict.to_check) is None:
        return whole, []
    how_often = f"Checking {together(voice.network, row.nodes)} would {voice.change} in {missing(row)} of cases."
    others = _how_many_alone(voice, verdict) or whole.headline
    if len(verdict.candidates) == 1:
        others = "It is the only test that is considered." if verdict.left_out else ""
    weakest, worse = verdict.weakest, ""
    if weakest and weakest.changes_far_more_than(row):  # Folding this away would make the answer look too steady.
        nodes = _all_together(verdict) if _is_everything(verdict, weakest) else together(voice.network, weakest.nodes)
        worse = f"Checking {nodes} would do so in {missing(weakest)}."
    return Told.of(whole.tone, how_often, others, worse), [line for line in whole.details if line != others]


def headline(voice: AnyVoice, verdict: Verdict) -> str:
    can, could, smallest = f"{voice.CAN} {voice.change}", f"could {voice.change}", verdict.smallest
    total, scoped = len(verdict.candidates), bool(verdict.left_out)
    these = f"these {total:,} tests"
    if scoped and total == 1 and verdict.tone == STABLE:
        return f"With only this one test, nothing {can}."
    if scoped and total == 1 and smallest:
        return f"This one test {could}."
    if verdict.tone == STABLE:
        return f"None of {these} {can}, alone or together." if scoped else f"Nothing left to observe {can}."
    none_alone = f"None of {these} alone {can}" if scoped else f"No observation alone {can}"
    among = f" among {these}" if scoped and total > 1 else ""
    if smallest is None:
        if verdict.cleared == 1:
            return f"{none_alone}."
        if verdict.cleared:
            return f"No set of up to {verdict.cleared} observations{among} {can}."
        return f"It is not known yet what{among} {could}."
    if smallest.size == 1:
        return f"One more observation{among} {could}."
    if total == 2 and verdict.cleared:
        return f"Neither of {these if scoped else 'the 2 observations'} {can} alone, but together they {voice.CAN_TOO}."
    if smallest.size == 2 and verdict.cleared:
        return f"{none_alone}, but {_at_least(verdict)}{count(verdict.as_small, 'pair')} {voice.CAN_TOO}."
    if verdict.cleared == smallest.size - 1:
        return f"It takes {smallest.size} observations{among} to {voice.change}."
    return f"{smallest.size:,} observations{among} together {could}."


def advice_on(voice: AnyVoice, row: Row) -> str:
    return f"The most useful check is {together(voice.network, row.nodes)}: it {voice.benefit(row)}."


def examples(voice: AnyVoice, survey: Survey) -> list[str]:
    """Outcomes that change the answer, of the weakest of the smallest sets that can."""
    if (smallest := survey.verdict.smallest) is None:
        return []
    rows = [row for row in survey.minimal if row.size == smallest.size] or [smallest]
    return list(filter(None, map(voice.example, rows[:MOST])))


def scope(voice: AnyVoice, verdict: Verdict) -> str:
    """Say what "candidate" means, and what was not considered."""
    total, left_out = len(verdict.candidates), len(verdict.left_out)
    which = names(voice.network, verdict.candidates, total) or "nothing"
    if total > MOST_NAMED:
        which = marks.folded(count(total, "thing"), which)
    sentence = f"A candidate is anything that could still be checked: here, {which}."
    if left_out:
        sentence += f" Another {left_out:,} in the model {'was' if left_out == 1 else 'were'} not considered."
    return sentence


def _at_least(verdict: Verdict) -> str:
    return "" if verdict.smallest and verdict.reach.settled >= verdict.smallest.size else "at least "


def _how_many_alone(voice: AnyVoice, verdict: Verdict) -> str:
    total = len(verdict.candidates)
    if verdict.smallest is None or verdict.smallest.size > 1 or total == 1:
        return ""
    among = f"these {total:,} tests" if verdict.left_out else f"the {total:,} observations left"
    how_many = "each" if verdict.as_small == total else f"{_at_least(verdict)}{verdict.as_small:,}"
    alone = f"{how_many.capitalize()} of {among} {voice.CAN_TOO} do so alone."
    if not verdict.only_together:
        return alone
    pairs = f"{'' if verdict.reach.settled >= 2 else 'at least '}{count(verdict.only_together, 'pair')}"
    return f"{alone} So {voice.CAN_TOO} {pairs} of the others."


def _smallest(voice: AnyVoice, verdict: Verdict) -> list[str]:
    if (row := verdict.smallest) is None:
        return []
    nodes, whole = together(voice.network, row.nodes), not _at_least(verdict)
    lines = [alone] if (alone := _how_many_alone(voice, verdict)) else []
    if 0 < verdict.cleared < row.size - 1:
        lines.append(f"No set of up to {verdict.cleared} {voice.CAN} do so.")
    if row is verdict.weakest:
        return lines
    if verdict.as_small == 1 or not whole:
        return [*lines, f"With {names(voice.network, row.nodes)}, the {voice.NOUN} {voice.holding(row)}."]
    kind = {1: "single ones", 2: "pairs"}.get(row.size, f"sets of {row.size}")
    return [*lines, f"Of the {kind}, {nodes} is the likeliest to: the {voice.NOUN} {voice.holding(row)}."]


def _all_together(verdict: Verdict) -> str:
    total = len(verdict.candidates)
    return "both together" if total == 2 else f"all {total:,} together"


def _is_everything(verdict: Verdict, row: Row) -> bool:
    """Return whether to call the set all the candidates together: the others add nothing, and it is long."""
    if verdict.together is None or row.nodes != verdict.together.nodes:
        return False
    return row.size > MOST or (row.size == len(verdict.candidates) and row.size > 2)


def _weakest(voice: AnyVoice, verdict: Verdict) -> list[str]:
    """Return the weakest set, and all the candidates together."""
    weakest, everything, total = verdict.weakest, verdict.together, len(verdict.candidates)
    if weakest is None:
        return []
    subject = "The weakest set" if verdict.reach.exhaustive else "The weakest set tried"
    all_together = _all_together(verdict)
    if _is_everything(verdict, weakest):
        return [f"{subject} is {all_together}: the {voice.NOUN} {voice.holding(weakest)}."]
    lines = [f"{subject} is {together(voice.network, weakest.nodes)}: the {voice.NOUN} {voice.holding(weakest)}."]
    if everything is not None and weakest.size < total:
        lines.append(f"With {all_together}, the {voice.NOUN} {voice.holding(everything)}.")
        if round(everything.strength, 3) > round(weakest.strength, 3):
            lines.append(TURNED_BACK)
    return lines


def _still_open(verdict: Verdict) -> str:
    total = len(verdict.candidates)
    if not verdict.cleared and total == 1:
        return "The one candidate is not settled."
    if not verdict.cleared:
        return f"{verdict.reach.singles:,} of the {count(total, 'candidate')} have been tried alone."
    if verdict.together is not None and verdict.together.changes is None:
        return f"All {total:,} together could only be sampled, which did not settle it. A larger set might."
    return f"Larger sets of the {total:,} candidates are not all settled, and one of them might."
