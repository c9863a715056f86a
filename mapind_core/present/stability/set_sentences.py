"""Sets in words: a search's two lists, its classes of node, and the outcomes that change the answer."""

from collections import Counter
from collections.abc import Iterable, Sequence

from mapind_core.base.phrases import count, joined
from mapind_core.present.answer.voice import AnyVoice
from mapind_core.present.sentences import contrasted, more, named, names, percent, settings, together
from mapind_core.stability.result import Overturn
from mapind_core.stability.row import Row
from mapind_core.stability.sets.result import NodeClass
from mapind_core.stability.sets.weakest import WeakestSet
from mapind_core.stability.survey import Survey

MOST_OUTCOMES = 50  # that overturn the answer and get a sentence each
_IN_TABLE = "The table below has them all."


def smallest(voice: AnyVoice, survey: Survey, most: int = 5) -> list[str]:
    """Return a sentence for each of the first minimal relevant sets."""
    complete = bool(survey.sets and survey.sets.complete)
    if not survey.minimal:
        return ["There is none." if complete else "None has been found."]
    lines = []
    for row in survey.minimal[:most]:
        nodes = f"{names(voice.network, row.nodes, row.size)} {'alone' if row.size == 1 else 'together'}"
        lines.append(f"{nodes} can: the {voice.NOUN} {voice.holding(row)}.")
    if len(survey.minimal) > most:
        sizes = Counter(row.size for row in survey.minimal)
        by_size = joined(f"{sizes[size]:,} of {count(size, 'node')}" for size in sorted(sizes))
        lines.append(
            f"{count(sizes.total(), 'set')} {'in all' if complete else 'found so far'}: {by_size}. {_IN_TABLE}"
        )
    return lines


def largest(voice: AnyVoice, survey: Survey, most: int = 2) -> list[str]:
    """Return a sentence for each of the first maximal irrelevant sets, and for those that may not be maximal."""
    if (sets := survey.sets) is None:
        return ["None has been found."]
    found = [(nodes, "") for nodes in sets.maximal_irrelevant]
    found += [(nodes, " The same may hold for a larger set.") for nodes in sets.large_irrelevant]
    if not found:
        return ["There is none: each candidate can change it alone." if sets.complete else "None has been found."]

    def listed(nodes: frozenset[str]) -> list[str]:
        return [named(voice.network, name) for name in sets.candidates if name in nodes]

    lines, everything, shown = [], frozenset(sets.candidates), [nodes for nodes, _ in found[:most]]
    for nodes, doubt in found[:most]:
        others = everything - nodes
        if not others:
            subject = "all the candidates"
        elif len(nodes) <= 6 or len(others) >= len(nodes):
            subject = f"only {contrasted(listed(nodes), map(listed, shown))}"
        else:
            without = contrasted(listed(others), (listed(everything - each) for each in shown), 10)
            subject = f"only the {len(nodes):,} candidates other than {without}"
        lines.append(f"With {subject} observed, no outcome {voice.CAN} {voice.change}.{doubt}")
    if len(found) > most:
        lines.append(f"{count(len(found), 'set')} {'in all' if sets.complete else 'found so far'}. {_IN_TABLE}")
    return lines


def class_names(voice: AnyVoice, survey: Survey) -> dict[NodeClass, str]:
    """Return the legend. "Not tried" is there only while some node is."""
    legend = {kind: kind.value.capitalize() for kind in NodeClass}
    legend[NodeClass.CAN_CHANGE] = f"Can change the {voice.NOUN}"
    if not (survey.sets and survey.sets.complete):
        size = survey.verdict.reach.settled
        legend[NodeClass.NOT_NEEDED] += f", in sets of up to {size}" if size > 1 else " alone"
    if NodeClass.NOT_TRIED not in survey.classes.values():
        del legend[NodeClass.NOT_TRIED]
    return legend


def sought(voice: AnyVoice, found: WeakestSet, size: int) -> str:
    """Say what the heuristic found. Only the verdict calls a set the weakest, since it knows the larger sets too."""
    if found.best is None or not found.best.changes:
        return f"None of the {count(found.measured, 'set')} tried was seen to {voice.change}."
    among = f"the sets of up to {size}" if found.exhaustive else f"the sets of up to {size} tried so far"
    nodes = together(voice.network, found.best.nodes)
    return f"Of {among}, {nodes} is the likeliest to change it: the {voice.NOUN} {voice.holding(found.best)}."


def overturn(voice: AnyVoice, turn: Overturn, beside: Iterable[Overturn] = ()) -> str:
    """Describe one outcome that changes the explanation, told apart from those that it stands `beside`."""
    outcome = contrasted(_observed(voice, turn), (_observed(voice, other) for other in beside))
    then = f"{voice.becomes(turn.assignment)} ({voice.amount(turn.confidence)})"
    if not voice.network.are_discrete(turn.outcome):
        return f"If, for example, {outcome}, {then}."
    # An outcome that is too rare for a float is still possible.
    return f"If {outcome} (a chance of {percent(turn.probability) if turn.probability else '<0.1%'}), {then}."


def further(voice: AnyVoice, row: Row, turns: Sequence[Overturn], shown: int) -> str:
    """Return the end of a list of the first `shown` outcomes, which opens to the next of them."""
    rest = turns[shown:MOST_OUTCOMES]
    said = f"These are the {shown} likeliest{'' if row.exact else ' of those sampled'}."
    beyond = "" if len(turns) <= MOST_OUTCOMES else " Less likely ones are not listed."
    return f"{said} {more([overturn(voice, turn) for turn in rest])}{beyond}"


def _observed(voice: AnyVoice, turn: Overturn) -> list[str]:
    rounded = {name: v if isinstance(v, str) else float(f"{v:.4g}") for name, v in turn.outcome.items()}
    return settings(voice.network, rounded)
