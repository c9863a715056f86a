"""What would become of the answer if one of the model's numbers were wrong, or if all of them were rough."""

import math
from collections.abc import Iterable, Mapping
from typing import cast

from mapind_core.base.limits import MOST_FACTOR, NEAR_FACTOR, STEADY_STRENGTH
from mapind_core.network.model import Network
from mapind_core.present.answer.continuous import ContinuousVoice
from mapind_core.present.answer.discrete import DiscreteVoice
from mapind_core.present.answer.voices import AnyVoice
from mapind_core.present.sentences import apart, assignment, chance, count, named, names, number, percent, set_percent
from mapind_core.present.stability.verdicts import MOST_NAMED, Told
from mapind_core.sensitivity_analysis.curve import Curve
from mapind_core.sensitivity_analysis.doubts import AllNumbers, OneNumber
from mapind_core.sensitivity_analysis.perturbation import JointPerturbation, Perturbation, Perturbations
from mapind_core.sensitivity_analysis.rough import Doubt, VerdictDoubt
from mapind_core.sensitivity_analysis.tipping import TippingPoint, TippingPoints
from mapind_core.stability.survey import Survey
from mapind_core.stability.verdict import FRAGILE, OPEN, STABLE, Tone

MOST_DECIMALS = 12


def one_number(voice: AnyVoice, found: OneNumber) -> Told:
    return _tipping(voice, found) if isinstance(found, TippingPoints) else _nudges(voice, found)


def all_numbers(voice: AnyVoice, found: AllNumbers, survey: Survey) -> Told:
    return _doubt(voice, found, survey) if isinstance(found, Doubt) else _shaken(voice, found)


def untried(network: Network, nodes: Iterable[str]) -> str:
    """Which numbers of a hybrid network were left as they are. The nodes are all of one kind."""
    if not (nodes := tuple(nodes)):
        return ""
    kind = "probabilities" if network.is_discrete(nodes[0]) else "intercepts, coefficients and spreads"
    return f"Not tried: the {kind} of {names(network, nodes, len(nodes))}."


def condition(network: Network, given: Mapping[str, str]) -> str:
    """The row of a table, by all of its parents' states; or nothing."""
    return f"given {assignment(network, given, len(given))}" if given else ""


def entry(network: Network, point: TippingPoint) -> str:
    return assignment(network, {point.node: point.state})


def side(point: TippingPoint) -> str:
    return "above" if point.rising else "below"


def kept(network: Network, node: str, given: Mapping[str, str], state: str, value: float) -> str:
    rest = "The rest of that row was scaled to match."
    return f"In the model, {_chance_of(network, node, given, state)} is now {shares(value, finer=1)[0]}. {rest}"


def answer_label(voice: AnyVoice, answer: Mapping[str, str]) -> str:
    """An answer in a key, which has no heading to name its node."""
    return assignment(voice.network, answer) if len(answer) == 1 else cast(DiscreteVoice, voice).label(dict(answer))


def _chance_of(network: Network, node: str, given: Mapping[str, str], state: str) -> str:
    row = f", {condition(network, given)}," if given else ""
    return f"the chance of {assignment(network, {node: state})}{row}"


def shares(*values: float, finer: int = 0) -> list[str]:
    """Entries of a table as percentages. Each has two figures of it or its complement, or more to tell them apart."""
    least = list(map(_decimals, values))
    distinct = len({f"{value:.12g}" for value in values})
    for more in range(finer, MOST_DECIMALS):
        written = [_share(value, decimals + more) for value, decimals in zip(values, least, strict=True)]
        if len(set(written)) >= distinct:
            break
    return written


def _decimals(value: float) -> int:
    """Those of two figures; or of three, if the value has no more, since it was then typed so."""
    if not 0 < value < 1:
        return 0
    decimals = 1 - math.floor(math.log10(100 * min(value, 1 - value)))
    return decimals + 1 if math.isclose(round(100 * value, decimals + 1), 100 * value, rel_tol=1e-12) else decimals


def _share(value: float, decimals: int) -> str:
    if decimals > MOST_DECIMALS and value < 0.001:
        return f"{100 * value:.3g}%"
    whole, _, fraction = f"{100 * value:.{decimals}f}".partition(".")
    return f"{whole}.{fraction.rstrip('0')}".removesuffix(".") + "%"


def factor(value: float) -> str:
    """A factor of the odds, which is never rounded down to one."""
    if value >= 1.1:
        return f"{value:,.0f}" if value >= 10 else f"{value:.1f}"
    excess = float(f"{value - 1:.1g}")
    return f"{1 + excess:.12g}"


def tried_value(voice: AnyVoice, curve: Curve, stop: int) -> str:
    """What one stop of the slider does."""
    leader, own = curve.leaders[stop], chance(float(curve.probabilities[0, stop]))
    if leader is None:
        return f"The answer holds, with a chance of {own}."
    return f"It tips: {voice.becomes(leader)}. Today's answer is left with a chance of {own}."


def tipping_reach(network: Network, found: TippingPoints) -> str:
    """It goes with every picture of the points, which may be seen without the sentence that says what was left out."""
    moved = f"The search covered {count(found.numbers, 'number')} that can bear on the answer."
    how = f"Each was moved alone, until its odds were wrong by a factor of {MOST_FACTOR:,.0f}."
    return " ".join([moved, how, "Entries of 0% and 100% stay put.", *_left_out(network, found)])


def _left_out(network: Network, found: TippingPoints) -> list[str]:
    rivals = "" if found.complete else f"Only the {count(found.rivals, 'next best answer')} could be tried as rivals."
    return list(filter(None, [rivals, untried(network, found.untried)]))


def watched(network: Network, found: Doubt) -> str:
    """Which candidates were tried in the drawn networks."""
    tried = ""
    if found.verdict:
        tried = f"Estimated from {found.verdict.draws:,} trials, each judged against its own answer. "
    if found.unwatched:
        return tried + _unwatched(network, found, len(found.unwatched))
    return tried or "No observation that is left says anything about the answer by itself."


def _unwatched(network: Network, found: Doubt, most: int) -> str:
    """The candidates that were not tried in the drawn networks, with the reason for each."""
    slow = [name for name in found.unwatched if network.is_discrete(name)]
    continuous = [name for name in found.unwatched if not network.is_discrete(name)]
    reasons = {"continuous": continuous, "too slow": slow}
    return " ".join(
        f"Not tried as a further observation, being {reason}: {names(network, nodes, most)}."
        for reason, nodes in reasons.items()
        if nodes
    )


def _tipping(voice: AnyVoice, found: TippingPoints) -> Told:
    network, limits = voice.network, _left_out(voice.network, found)
    whole = not limits
    if not found:
        wrong = f"even if its odds are wrong by a factor of {MOST_FACTOR:,.0f}"
        headline = f"No one number {'can' if whole else 'that was tried was seen to'} {voice.change}, {wrong}."
        return Told.of(STABLE if whole else OPEN, headline, *limits)
    point = found[0]
    value, tips_at = shares(point.value, point.tips_at)
    subject = _chance_of(network, point.node, point.given, point.state)
    headline = f"The answer tips if {subject} is {side(point)} {tips_at}; the model says {value}."
    if tips_at == value:
        headline = f"The answer tips if {subject} is even slightly {side(point)} the model's {value}."
    other = "other number" if whole else "other number tried"
    nearest = f"That takes odds wrong by a factor of {factor(point.factor)}. No {other} tips it sooner."
    if point.assignment in voice.explanation.ties:
        nearest = "The answer is a tie, so a slight change is enough."
    tone: Tone = FRAGILE if point.factor < NEAR_FACTOR else OPEN
    return Told.of(tone, headline, f"Then {voice.becomes(point.assignment)}. {nearest}", *limits)


def _doubt(voice: AnyVoice, found: Doubt, survey: Survey) -> Told:
    network, (low, high) = voice.network, apart(*found.probability_range)
    lay = f"was {low}" if low == high else f"lay between {low} and {high}"
    source = f"if it came from {number(found.cases)} {'case' if found.cases == 1 else 'cases'}"
    rest = [name for name in found.drawn if name not in found.counted] if found.counted else []
    if found.counted:
        learned = "the cases that it was learned from"
        source = f"{learned}, or else as {source}" if rest else learned
    overturned = found.verdict.fragile if found.verdict and _none_can_now(survey) else 0.0
    every = "every probability" if found.untried else "every number"
    headline = f"With {every} as rough as {source}, the answer held in {_trials(found.holds, found.draws)}."
    return Told.of(
        _tone(found, overturned),
        headline,
        f"{_estimate(found)} Its probability {lay} in 9 trials of 10.",
        _verdict(voice, found.verdict, survey, bool(found.unwatched)) if found.verdict else "",
        _unwatched(network, found, MOST_NAMED),
        f"Without counts, and so taken as {number(found.cases)} cases a row: {names(network, rest)}." if rest else "",
        untried(network, found.untried),
    )


def _verdict(voice: AnyVoice, found: VerdictDoubt, survey: Survey, partial: bool) -> str:
    """How sure the verdict on single observations is, beside what the model's own numbers give."""
    which = "observation that was tried" if partial or survey.left_out else "observation"
    if not found.fragile:
        return f"In {_trials(0, found.draws)} could one {which} {voice.change} alone."
    often = f"In {_trials(found.fragile, found.draws)}, at least one {which} could {voice.change} alone"
    if _none_can_now(survey):
        return f"{often}, although with the model's own numbers none can."
    return f"{often}."


def _none_can_now(survey: Survey) -> bool:
    """Of all the candidates, and not only those that were tried in the drawn networks."""
    rows = (survey.rows.get((name,)) for name in survey.candidates)
    return all(row is not None and row.changes is False for row in rows)


def _trials(share: float, draws: int) -> str:
    return f"{'all' if share == 1 else 'none' if share == 0 else percent(share)} of {draws:,} trials"


def _estimate(found: AllNumbers) -> str:
    low, high = apart(*found.interval, percent)
    return f"That is an estimate: at least {low}." if found.holds == 1 else f"That is an estimate: {low} to {high}."


def _tone(found: AllNumbers, overturned: float = 0.0) -> Tone:
    """Fragile if the answer, or a verdict that nothing alone can change it, often fails. Trials never prove stable."""
    return FRAGILE if min(found.holds, 1 - overturned) < STEADY_STRENGTH else OPEN


def term(network: Network, nudge: Perturbation) -> str:
    """One number of a continuous node."""
    title = named(network, nudge.node)
    terms = {"intercept": f"the baseline (intercept) of {title}", "standard deviation": f"the spread of {title}"}
    own = f"the effect of {named(network, nudge.parent)} on {title}" if nudge.parent else terms[nudge.term]
    return ", ".join(filter(None, [own, condition(network, nudge.given)]))


def shaken_moves(voice: ContinuousVoice, found: JointPerturbation) -> str:
    by = set_percent(found.share)
    how = f"Each trial moves every intercept, coefficient and spread by its own random share of up to {by}."
    if found.move_range is None:
        return f"{how} The findings were then always impossible, since a node has no noise of its own."
    low, high, epsilon = map(voice.amount, (*found.move_range, voice.criterion.epsilon))
    return f"{how} In 9 trials of 10, the answer moved by {low} to {high}. The tolerance ε is {epsilon}."


def _nudges(voice: AnyVoice, found: Perturbations) -> Told:
    network, by, details = voice.network, set_percent(found.share), []
    if found.each and (worst := found.each[0].worst) and worst.measure:
        moved = f"{by} {'smaller' if worst is found.each[0].smaller else 'larger'}"
        becomes = voice.becomes(worst.assignment)
        details.append(f"It hangs most on {term(network, found.each[0])}. With that {moved}, {becomes}.")
    if not found.complete:
        details.append(f"Only {len(found.each):,} of the {found.total:,} numbers were tried.")
    if found.impossible:
        details.append(f"{count(found.impossible, 'number')} cannot be moved without ruling out the findings.")
    details.append(untried(network, found.untried))
    if tipping := sum(nudge.overturns for nudge in found.each):
        which = "one number" if tipping == 1 else f"any one of {tipping:,} numbers"
        return Told.of(FRAGILE, f"If wrong by {by}, {which} could {voice.change}.", *details)
    if found.complete and not found.untried and not found.impossible:
        return Told.of(STABLE, f"No one number, if wrong by {by}, would {voice.change}.", *details)
    return Told.of(OPEN, f"No one number that was tried, if wrong by {by}, would {voice.change}.", *details)


def _shaken(voice: AnyVoice, found: JointPerturbation) -> Told:
    every = "every number of the continuous nodes" if found.untried else "every number"
    held = f"the answer {voice.stays} in {_trials(found.holds, found.draws)}"
    headline = f"With {every} off by up to {set_percent(found.share)}, {held}."
    return Told.of(_tone(found), headline, _estimate(found), untried(voice.network, found.untried))
