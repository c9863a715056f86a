"""A shift in plain words, and in the nodes' own units."""

import math

from mapind_core.base.criterion import JENSEN_SHANNON
from mapind_core.base.phrases import joined
from mapind_core.network.model import Network
from mapind_core.present import sentences
from mapind_core.present.answer import continuous
from mapind_core.present.sentences import estimated, number, numbers_apart, percent, with_units
from mapind_core.stability.shift.profile import Profile, Snapshot
from mapind_core.stability.shift.result import Shift
from mapind_core.stability.verdict import FRAGILE, OPEN, STABLE, Tone


def unit(network: Network, profile: Profile) -> str:
    return continuous.unit(network, profile.hypothesis, profile.shift.criterion)


def amount(network: Network, profile: Profile, distance: float) -> str:
    return continuous.amount(distance, unit(network, profile))


def conclusion(network: Network, profile: Profile) -> str:
    """Say, for example, "Measuring X moves the best estimate of Y by less than 0.5 in 91% of cases"."""
    shift, subject = profile.shift, sentences.names(network, profile.hypothesis, 3)
    verb = "Observing" if any(map(network.is_discrete, shift.nodes)) else "Measuring"
    nodes = sentences.names(network, shift.nodes, 3)
    what = f"the distribution of {subject}" if shift.distance == JENSEN_SHANNON else f"the best estimate of {subject}"
    if not shift.moves:
        return f"{verb} only {nodes} cannot move {what}."
    limit = amount(network, profile, shift.epsilon)
    return f"{verb} {nodes} moves {what} by less than {limit} in {_share(shift, shift.strength)} of cases."


def readings_within(network: Network, profile: Profile) -> str:
    """Give the readings that keep the shift within ε, if the set is one node and the posterior is Gaussian."""
    shift = profile.shift
    if len(shift.nodes) > 1 or shift.coverage is None or not shift.moves:
        return ""
    if shift.safe_interval is None:
        return "No reading keeps the move within ε."
    if math.isinf(shift.safe_interval[1]):
        return "Every reading keeps the move within ε."
    low, high = shift.safe_interval
    ends = " to ".join(number(end, min(high - low, profile.reading[1])) for end in (low, high))
    return f"The move is within ε for readings from {with_units(ends, network[shift.nodes[0]].units)}."


def floor(network: Network, profile: Profile) -> str:
    """Say that the Jensen-Shannon distance never reaches zero, if so."""
    if not profile.shift.floor:
        return ""
    return f"It is never below {amount(network, profile, profile.shift.floor)}, since any reading narrows the density."


def ties(profile: Profile) -> str:
    """Say that the best estimate is only one of several peaks, if so."""
    peaks = len(profile.response.belief.modes)
    return (
        f"The density has {peaks} peaks that are equally high, and the shift is from the leftmost." if peaks > 1 else ""
    )


def estimate(shift: Shift) -> str:
    """Say that the strength is an estimate, if so."""
    if shift.interval is None:
        return ""
    return f"An estimate from sampling: {sentences.bounds(shift.interval)}, with 95% confidence."


def verdict(shift: Shift) -> tuple[Tone, str]:
    """Does it stay within ε? The paper's two criteria can disagree, and both can pass a rare jump."""
    if shift.independent is None:
        return FRAGILE if shift.changes else OPEN, "On average, it is too close to call."
    if not shift.independent:
        at_worst = {None: "On average, no.", True: "Not on average, though it does within d."}
        return FRAGILE, at_worst.get(shift.independent_at_worst, "No: not on average, nor at worst.")
    if shift.changes:
        return FRAGILE, f"On average yes, but not in {_share(shift, 1 - shift.strength)} of cases."
    if shift.changes is None:
        return OPEN, "On average yes, but how often is too close to call."
    if shift.independent_at_worst is False:
        return OPEN, "On average yes, but not at worst."
    if shift.independent_at_worst:
        return STABLE, "Yes, on average and at worst."
    return STABLE, f"Yes, on average and nearly always{', as estimated by sampling' if shift.estimated else ''}."


def on_average(network: Network, profile: Profile) -> str:
    """Return the criterion of §3.4, to follow the words "On average"."""
    shift = profile.shift
    mean = amount(network, profile, shift.mean_distance)
    if shift.mean_interval is not None:
        mean = f"about {mean} (an estimate: {' to '.join(numbers_apart(*shift.mean_interval))})"
    return f"it moves by {mean}: {_against(shift.independent)}."


def at_worst(network: Network, profile: Profile) -> str:
    """Return the criterion of §3.5, to follow the words "At worst"."""
    shift = profile.shift
    if shift.worst_distance is None or shift.worst_bound is None or shift.coverage is None:
        return "is not defined here: a worst point is known only where all is Gaussian."
    worst = amount(network, profile, shift.worst_distance)
    if shift.worst_bound > shift.worst_distance:
        low, high = numbers_apart(shift.worst_distance, shift.worst_bound)
        worst = f"between {low} and {with_units(high, unit(network, profile))}"
    covered = percent(shift.coverage, certain=not profile.varying)
    return f"it moves by {worst} over the likeliest {covered} of outcomes: {_against(shift.independent_at_worst)}."


def outcome(network: Network, profile: Profile, seen: Snapshot, most: int = 3) -> str:
    """Say what was observed, each value to the figures that its spread calls for."""
    spreads = dict(zip(profile.response.update.continuous, abs(profile.line[1]).tolist(), strict=True))
    said = []
    for name, value in seen.outcome.items():
        if isinstance(value, str):
            said.append(sentences.assignment(network, {name: value}))
        else:
            said.append(sentences.setting(network, name, sentences.quantity(network, name, value, spreads[name])))
    return joined(said, most)


def what_if(network: Network, profile: Profile, seen: Snapshot) -> str:
    """Say what one outcome would do, to the two nodes that it moves most."""
    std, before, after = profile.response.belief.std.tolist(), profile.before.mode.tolist(), seen.mode.tolist()
    moves = []
    for i in sorted(range(len(std)), key=lambda i: -abs(after[i] - before[i]) / (std[i] or 1))[:2]:
        name, move = profile.hypothesis[i], sentences.movement(number(before[i], std[i]), number(after[i], std[i]))
        moves.append(f"{sentences.named(network, name)} {with_units(move, network[name].units)}")
    plain = len(moves) == 1 and profile.shift.distance != JENSEN_SHANNON  # the two values say how far it is
    about = "about " if profile.shift.distance == JENSEN_SHANNON and len(std) > 1 else ""
    size = "" if plain else f"a shift of {about}{amount(network, profile, seen.distance)}, "
    side = _against(seen.distance <= profile.shift.epsilon)
    return f"If {outcome(network, profile, seen)}, {joined(moves)}: {size}{side}."


def _share(shift: Shift, share: float) -> str:
    """Write a share of the shift's outcomes."""
    return estimated(percent(share, shift.exact and shift.sure), shift.exact)


def _against(within: bool | None) -> str:
    return {True: "within ε", False: "more than ε", None: "too near ε to tell"}[within]
