"""What a table of cases comes to, in sentences."""

from mapind_core.base.phrases import count
from mapind_core.data.cases.answers import FRAGILE, NOT_KNOWN, NOTHING_LEFT, STABLE
from mapind_core.data.cases.tally import Tally
from mapind_core.present.answer.voices import voice_class
from mapind_core.present.cases.output import error_text
from mapind_core.present.sentences import assignment

SHAKY = 0.9  # A fragile case with a strength below this is counted apart.
MOST_OPTIONS = 4  # that are named with their counts
_OBSERVATIONS = {1: "one more observation", 2: "one or two more observations", None: "more observations"}


def best_options(tally: Tally) -> list[str]:
    """Say how often each option is the best, the commonest first. An explanation has no such lines."""
    network, total = tally.question.network, tally.options.total()
    commonest = tally.options.most_common(MOST_OPTIONS)
    lines: list[str] = []
    for option, cases in commonest:
        which = f"{cases:,}" if lines else f"{cases:,} of {count(total, 'case')}"
        lines.append(f"In {which}, {'it' if lines else 'the best option'} is {assignment(network, dict(option), 4)}.")
    if rest := total - sum(cases for _, cases in commonest):
        lines.append(f"In {rest:,}, it is another.")
    return lines


def headline(tally: Tally) -> str:
    """Say in how many cases more observations could change the answer."""
    answered = tally.groups.total() - tally.groups[""]
    if not answered:
        return "No row could be answered."
    if tally.groups[NOTHING_LEFT] == answered:
        return "Nothing is left to observe in any case."
    looks, change = _OBSERVATIONS[tally.max_size], voice_class(tally.question).CHANGE_ANY
    unsure = tally.groups[NOT_KNOWN] or (tally.bounded and not tally.max_size)
    if unsure and not tally.groups[FRAGILE]:
        return f"It is not settled whether {looks} could {change} in {any_of(answered)}."
    fragile = f"{'at least ' if unsure else ''}{tally.groups[FRAGILE]:,}"
    return f"In {fragile} of {count(answered, 'case')}, {looks} could {change}."


def any_of(cases: int) -> str:
    """Refer to any one of so many cases."""
    return "the one case" if cases == 1 else f"any of the {cases:,} cases"


def details(tally: Tally, hiding: str) -> list[str]:
    """Say how the cases divide. `hiding` says how the reader can treat a column as not yet measured."""
    lines, groups = [], tally.groups
    answered = groups.total() - groups[""]
    if groups[FRAGILE] and not tally.max_size:
        lines.append(f"In {tally.near:,} of those, one or two would be enough.")
    if groups[FRAGILE] and tally.question.discrete:
        lines.append(f"In {tally.shaky:,}, the weakest set leaves it a chance below {SHAKY:.0%} of holding.")
    can = voice_class(tally.question).CAN
    tried = "single node" if tally.max_size == 1 else "single node or pair"
    kinds = {
        f"no set of the candidates {can}": groups[STABLE] - tally.bounded,
        f"no {tried} {can}; larger sets are not all settled": tally.bounded,
        "it is not known": groups[NOT_KNOWN],
        "nothing is left to observe": groups[NOTHING_LEFT] if groups[NOTHING_LEFT] < answered else 0,
    }
    lines += [f"In {cases:,}, {kind}." for kind, cases in kinds.items() if cases]
    if tally.estimated:
        lines.append(f"The figures of {count(tally.estimated, 'case')} rest on estimates.")
    if groups[NOTHING_LEFT]:
        lines.append(f"To ask who needed a test, {hiding}.")
    return lines


def failures(tally: Tally) -> str:
    """Say how many rows have an error, and quote the first. Without errors it says nothing."""
    if (first := tally.first_failure) is None:
        return ""
    rows = f"{count(tally.errors, 'row')} with a reason in the error column"
    return f"{rows}. The first is row {first.row:,}: {error_text(first)}"
