"""What the taxonomy's methods say of the present case. Most give a headline and then its details."""

import math
from collections.abc import Mapping, Sequence

from mapind_core.base import marks
from mapind_core.base.phrases import count
from mapind_core.explanation.taxonomy.decision import DecisionCurve
from mapind_core.explanation.taxonomy.evidence import MostProbable, Reading
from mapind_core.explanation.taxonomy.reasoning import Rival
from mapind_core.inference.ranking import TIE, Assignment
from mapind_core.network.findings import Finding
from mapind_core.present.answer.continuous import ContinuousVoice
from mapind_core.present.answer.discrete import DiscreteVoice
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.sentences import (
    against,
    apart,
    assignment,
    chance,
    diagnosis,
    estimated,
    movement,
    named,
    names,
    percent,
    seen_and_chosen,
    strength,
    together,
)
from mapind_core.present.stability.verdicts import Told
from mapind_core.sensitivity_analysis.what_if import WhatIf
from mapind_core.stability.row import Row
from mapind_core.stability.verdict import FRAGILE, STABLE, Verdict

UNOBSERVED = "Nothing is observed, so the posterior is still the prior."
AT_STAKES = "Your stakes set the rule, so this is the strength. Clear them to try a threshold of your own."


def known(voice: AnyVoice) -> list[str]:
    """Say what was observed, what was chosen, and what was set by intervention."""
    question = voice.explanation.question
    seen, chosen = seen_and_chosen(question.network, question.evidence)
    kinds = {"observed": seen, "chosen": chosen, "set": question.interventions}
    return [f"We have {verb} {assignment(voice.network, some)}." for verb, some in kinds.items() if some]


def update(voice: DiscreteVoice, rows: Sequence[tuple[Assignment, float, float]]) -> list[str]:
    """Say how the findings moved the answer. `rows` are those of `before_and_after`."""
    network, (_, before, after) = voice.network, rows[0]
    if not voice.explanation.observations:
        return [UNOBSERVED, voice.answer(3)]
    favourite, best, _ = max(rows, key=lambda row: row[1])
    first = f"Before them, the likeliest was {diagnosis(network, favourite, 3)} ({chance(best)})."
    return [
        f"With the findings, the chance of {voice.subject} {movement(*apart(before, after))}.",
        "It was already the likeliest answer." if before >= best * (1 - TIE) else first,
    ]


def continuous_update(voice: ContinuousVoice, prior: ContinuousVoice) -> list[str]:
    if not voice.explanation.observations:
        return [UNOBSERVED, voice.answer(3)]
    return [
        f"After the findings, {voice.answer(3)}",
        voice.spread(),
        f"Before them, {prior.answer(3)} {prior.spread()}",
    ]


def competition(voice: AnyVoice, rival: Rival, pairs: Sequence[tuple[WhatIf, WhatIf]]) -> list[str]:
    network, hypothesis = voice.network, voice.explanation.hypothesis
    cause, effect = named(network, rival.cause), named(network, rival.effect)
    headline = f"{cause} could account for {effect}, as well as {names(network, hypothesis, 3)}."
    if len(pairs) < 2:
        return [headline, "Only one of its values has been found possible."]
    seen, unseen = voice.competing(pairs)
    findings = "finding" if len(rival.findings) == 1 else "findings"
    return [headline, *seen, f"Without the {findings} on {names(network, rival.findings, 3)}, {unseen}."]


def agreement(voice: DiscreteVoice, mpe: MostProbable | None, each: Reading) -> Told:
    """Say whether the MPE and each node's best state agree with the MAP. `mpe` is None if it was refused."""
    lines = []
    for who, found in (("In the MPE", mpe.reading if mpe else None), ("Node by node", each)):
        if found and found.differing:
            states = {name: found.assignment[name] for name in found.differing}
            lines.append(f"{who}, it is {assignment(voice.network, states, 4)}.")
    if not each.probability:
        lines.append("Together, the node-by-node states are impossible.")
    if mpe and mpe.reading.differing:
        lines.append("The MPE fixes every other node at its best state, where the MAP adds up all their states.")
    if lines:
        return Told(FRAGILE, "They do not all agree.", tuple(lines))
    if len(voice.explanation.hypothesis) == 1:
        lines.append("With one hypothesis node, node by node is the MAP itself.")
    return Told(STABLE, "All three agree." if mpe else "Node by node agrees with the MAP.", tuple(lines))


def reading(voice: DiscreteVoice, found: Reading) -> str:
    return marks.capitalised(f"{diagnosis(voice.network, found.assignment, 4)} ({chance(found.probability)}).")


def world(voice: DiscreteVoice, mpe: MostProbable) -> str:
    probability = math.exp(mpe.log_probability)
    size = f"about 1 in 10^{-mpe.log_probability / math.log(10):.0f}"
    if probability >= 0.001:
        size = percent(probability, mpe.certain)
    hybrid = len(voice.network.sizes) < len(voice.network.nodes)
    nodes = count(len(mpe.world), "unobserved discrete node" if hybrid else "unobserved node")
    return f"It is part of the likeliest assignment of {nodes}, which has a chance of {size}."


def same_decision(
    voice: DiscreteVoice, nodes: Sequence[str], chosen: Mapping[str, Finding], curve: DecisionCurve, at: int
) -> list[str]:
    """Say how likely the decision is to stay the same, with the threshold `at` a percentage."""
    network, today = voice.network, "act" if curve.acts_today(at) else "not act"
    return [
        f"After seeing {names(network, nodes, 3)}, we would still {today} in {_same(curve, at)} of cases.",
        f"The rule: act when at least {at}% sure of {assignment(network, chosen, 3)}.",
        f"We are {against(curve.now, at / 100)[0]} sure now, so we would {today} today.",
    ]


def same_decision_at_stakes(voice: AnyVoice, row: Row) -> list[str]:
    """With stakes the rule is theirs, and no fixed threshold. The same-decision probability is then the strength."""
    return [
        f"After seeing {names(voice.network, row.nodes, 3)}, today's decision {voice.holding(row)}.",
        "The rule: act on the answer whose mistakes cost least at your stakes.",
        f"By that rule, today: {voice.answer(3)}",
    ]


def differences(
    voice: DiscreteVoice, row: Row, chosen: Mapping[str, Finding], curve: DecisionCurve, at: int
) -> list[tuple[str, str, str]]:
    """Return the paper's two differences between same-decision probability and strength, as a table."""
    own, best = (assignment(voice.network, states, 2) for states in (chosen, voice.explanation.assignment))
    test = f"It stays {'at or above' if curve.acts_today(at) else 'below'} a threshold: {at}%"
    return [
        ("", "Same-decision probability", "MAP-independence strength"),
        ("1. Which answer?", f"Any that you choose: {own}", f"Always the {voice.BEST}: {best}"),
        ("2. Which test?", test, f"It stays the {voice.BEST}, however narrowly"),
        ("Outcomes that pass", _same(curve, at), strength(row)),
    ]


def most_useful(voice: AnyVoice, verdict: Verdict) -> str:
    """Name the best set that can be ordered all at once, without waiting for an outcome."""
    if (best := verdict.most_useful) is None or not voice.GAIN:
        return ""
    return f"To order one or two at once, take {together(voice.network, best.nodes)}: that {voice.benefit(best)}."


def _same(curve: DecisionCurve, at: int) -> str:
    return estimated(chance(float(curve.same[at])), curve.after.exact)
