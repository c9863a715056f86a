"""A set search in words: its two lists, and its classes of node."""

from collections import Counter

from mapind_core.present.answer.voices import AnyVoice
from mapind_core.present.sentences import contrasted, count, joined, named, names, together
from mapind_core.stability.sets.result import NodeClass
from mapind_core.stability.sets.weakest import WeakestSet
from mapind_core.stability.survey import Survey

_IN_TABLE = "The table below has them all."


def smallest(voice: AnyVoice, survey: Survey, most: int = 5) -> list[str]:
    """A sentence for each of the first minimal relevant sets."""
    complete = bool(survey.sets and survey.sets.complete)
    if not survey.minimal:
        return ["There is none." if complete else "None has been found."]
    lines = []
    for row in survey.minimal[:most]:
        nodes = f"{names(voice.network, row.nodes, row.size)} {'alone' if row.size == 1 else 'together'}"
        lines.append(f"{nodes} can: the answer {voice.holding(row)}.")
    if len(survey.minimal) > most:
        sizes = Counter(row.size for row in survey.minimal)
        by_size = joined(f"{sizes[size]:,} of {count(size, 'node')}" for size in sorted(sizes))
        lines.append(
            f"{count(sizes.total(), 'set')} {'in all' if complete else 'found so far'}: {by_size}. {_IN_TABLE}"
        )
    return lines


def largest(voice: AnyVoice, survey: Survey, most: int = 2) -> list[str]:
    """A sentence for each of the first maximal irrelevant sets, or for sets that may not be maximal, saying so."""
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


def class_names(survey: Survey) -> dict[NodeClass, str]:
    """The legend. "Not tried" is there only while some node is."""
    legend = {kind: kind.value.capitalize() for kind in NodeClass}
    if not (survey.sets and survey.sets.complete):
        size = survey.verdict.reach.settled
        legend[NodeClass.NOT_NEEDED] += f", in sets of up to {size}" if size > 1 else " alone"
    if NodeClass.NOT_TRIED not in survey.classes.values():
        del legend[NodeClass.NOT_TRIED]
    return legend


def sought(voice: AnyVoice, found: WeakestSet, size: int) -> str:
    """What the heuristic found. Only the verdict calls a set the weakest, since it knows the larger sets too."""
    if found.best is None or not found.best.changes:
        return f"None of the {count(found.measured, 'set')} tried was seen to {voice.change}."
    among = f"the sets of up to {size}" if found.exhaustive else f"the sets of up to {size} tried so far"
    nodes = together(voice.network, found.best.nodes)
    return f"Of {among}, {nodes} is the likeliest to change it: the answer {voice.holding(found.best)}."
