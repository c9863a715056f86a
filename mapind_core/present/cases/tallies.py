"""What a table of cases comes to, in sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mapind_core.base.errors import Mention, listed
from mapind_core.present.sentences import count

FRAGILE, STABLE, NOT_KNOWN, NOTHING_LEFT = "fragile", "stable", "not known", "nothing to observe"
STABLE_SO_FAR = {1: "stable for single nodes", 2: "stable for singles and pairs"}
YES, NO, UNLIKELY = "yes", "no", "unlikely"  # With NOT_KNOWN, whether the hidden tests could change an answer.
SHAKY = 0.9  # A fragile case with a strength below this is counted apart.


@dataclass
class Counts:
    """The figures that the sentences are made from."""

    discrete: bool
    max_size: int | None  # if only sets of up to that size were tried
    staked: bool
    groups: Counter[str] = field(default_factory=Counter)  # cases by verdict; those with no answer are under ""
    near: int = 0  # fragile cases that a single node or a pair can change
    shaky: int = 0
    estimated: int = 0
    bounded: int = 0  # stable cases whose larger sets are not all settled
    errors: int = 0
    first_error: str = ""

    @property
    def change(self) -> str:
        """What a set that counts does."""
        if self.staked:
            return "change the decision at your stakes"
        return "change the answer" if self.discrete else "move the answer by more than ε"


def headline(counts: Counts) -> str:
    answered = counts.groups.total() - counts.groups[""]
    if not answered:
        return "No row could be answered."
    if counts.groups[NOTHING_LEFT] == answered:
        return "Nothing is left to observe in any case."
    looks = {1: "one more observation", 2: "one or two more observations"}.get(
        counts.max_size or 0, "more observations"
    )
    unsure = counts.groups[NOT_KNOWN] or (counts.bounded and not counts.max_size)
    if unsure and not counts.groups[FRAGILE]:
        return f"It is not settled whether {looks} could {counts.change} in {any_of(answered)}."
    fragile = f"{'at least ' if unsure else ''}{counts.groups[FRAGILE]:,}"
    return f"In {fragile} of {count(answered, 'case')}, {looks} could {counts.change}."


def any_of(cases: int) -> str:
    return "the one case" if cases == 1 else f"any of the {cases:,} cases"


def details(counts: Counts, hiding: str) -> list[str]:
    """`hiding` says how the reader can treat a column as not yet measured."""
    lines, groups = [], counts.groups
    answered = groups.total() - groups[""]
    if groups[FRAGILE] and not counts.max_size:
        lines.append(f"In {counts.near:,} of those, one or two would be enough.")
    if groups[FRAGILE] and counts.discrete:
        lines.append(f"In {counts.shaky:,}, the weakest set leaves it a chance below {SHAKY:.0%} of holding.")
    can = "can" if counts.discrete else "is likely to"
    tried = "single node" if counts.max_size == 1 else "single node or pair"
    kinds = {
        f"no set of the candidates {can}": groups[STABLE] - counts.bounded,
        f"no {tried} {can}; larger sets are not all settled": counts.bounded,
        "it is not known": groups[NOT_KNOWN],
        "nothing is left to observe": groups[NOTHING_LEFT] if groups[NOTHING_LEFT] < answered else 0,
    }
    lines += [f"In {cases:,}, {kind}." for kind, cases in kinds.items() if cases]
    if counts.estimated:
        lines.append(f"The figures of {count(counts.estimated, 'case')} rest on estimates.")
    if groups[NOTHING_LEFT]:
        lines.append(f"To ask who needed a test, {hiding}.")
    return lines


def failures(counts: Counts) -> str:
    rows = f"{count(counts.errors, 'row')} with a reason in the error column"
    return f"{rows}. The first is {counts.first_error}" if counts.errors else ""


def known_columns(titles: Sequence[str], kept_as: Mapping[str, str]) -> Mention:
    """Which columns are the known answer: by their headings in the files, and on a page by their nodes' titles."""
    columns, are, they = ("column", "is", "It") if len(titles) == 1 else ("columns", "are", "They")
    kept = f"{they} {are} kept as {listed(kept_as.values())}, and {are} not evidence."
    return Mention.of(
        f"The {columns} {listed(kept_as)} {are} the known answer. {kept}",
        f"The {columns} for {listed(titles)} {are} the known answer, and not evidence.",
    )
