"""What a network file holds. A reader returns it, and a writer is given it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mapind_core.network.findings import Findings
from mapind_core.question import Question


@dataclass(frozen=True)
class Contents:
    """A network, with whatever is asked of it. Most formats hold the network alone."""

    question: Question
    notes: tuple[str, ...] = ()  # what reading the file left out or changed
    cases: Mapping[str, Findings] = field(default_factory=dict)
    costs: Mapping[str, float] = field(default_factory=dict)
    case_interventions: Mapping[str, Findings] = field(default_factory=dict)  # for the cases that have any
    left_behind: tuple[str, ...] = ()  # the names of the user's other work, for which no network file has a place
