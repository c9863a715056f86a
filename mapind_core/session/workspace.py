"""All that a user has made, as one value. An action returns a new one, or raises and changes nothing."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cached_property
from secrets import token_hex
from typing import NamedTuple, Self, TypedDict

from mapind_core.base.criterion import EUCLIDEAN, JENSEN_SHANNON, Criterion
from mapind_core.base.limits import PERTURBATION_SHARE
from mapind_core.network.findings import Findings
from mapind_core.question import Question
from mapind_core.sensitivity_analysis.doubts import Doubts

TypedRows = Mapping[int, tuple[str, ...]]  # the text of each cell, by the row's number


class ReportText(NamedTuple):
    """What the user wrote for a report."""

    title: str = ""
    notes: str = ""


class PlanTerms(TypedDict):
    """The arguments of an explanation's `plan`, beside its candidates."""

    max_tests: int
    costs: Mapping[str, float] | None
    wrong: float


@dataclass(frozen=True)
class Settings:
    """What stands in the boxes that outlive a page. None is an empty box, which means the default."""

    distance: str = EUCLIDEAN
    epsilon: float | None = None  # for the Euclidean and Manhattan distances
    d: float = 2.0
    threshold: float = 0.8  # of the same-decision probability
    report_title: str = ""  # of the present evidence; change both through `named_cases.with_report_text`
    report_notes: str = ""
    standardise: bool = False  # `epsilon` is in posterior standard deviations, and not in the nodes' own units
    bits: float | None = None  # the ε of Jensen-Shannon
    max_tests: int = 3  # on any path of a plan
    wrong: float = 1.0  # the cost of a wrong answer, in the units of the tests' costs
    row_cases: float | None = None  # that each row of a table is worth; by default, its own count if it has one
    share: float = PERTURBATION_SHARE  # by which the numbers behind a continuous answer are moved

    @property
    def tolerance(self) -> float | None:
        """The ε in force for the chosen distance, or None for its default."""
        return self.bits if self.distance == JENSEN_SHANNON else self.epsilon

    @property
    def doubts(self) -> Doubts:
        return Doubts(self.row_cases, self.share)

    @property
    def report_text(self) -> ReportText:
        return ReportText(self.report_title, self.report_notes)


@dataclass(frozen=True)
class Workspace(Question):
    """A question, with all else that the user has chosen. It has the question's fields and actions as its own."""

    criterion: Criterion = field(init=False)  # It follows from the settings, which keep an ε for each distance.
    _: KW_ONLY
    settings: Settings = Settings()
    costs: Mapping[str, float] = field(default_factory=dict)  # of observing a node, for those that have one
    tests_done: tuple[str, ...] = ()  # the findings that count against the plan's tests
    measured: tuple[str, ...] | None = None  # the set whose shift is plotted, if the user has chosen one
    cases: Mapping[str, Findings] = field(default_factory=dict)
    reports: Mapping[str, ReportText] = field(default_factory=dict)  # by named case, for those that have any text
    case_tests: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the same, for their tests done
    case_interventions: Mapping[str, Findings] = field(default_factory=dict)  # the same, for the nodes that are set
    open_case: str | None = None  # the named case that the evidence came from, and may since have moved away from
    typed: Mapping[str, TypedRows] = field(default_factory=dict)  # by node: rows still being typed (see `tables`)
    # Each file, example or new network is another opening, and all its edits belong to it. It is never saved.
    opening: str = field(default_factory=lambda: token_hex(8), compare=False, repr=False)

    def __post_init__(self) -> None:
        settings = self.settings
        criterion = Criterion.of(settings.distance, settings.tolerance, settings.d, settings.standardise)
        object.__setattr__(self, "criterion", criterion)
        # A test counts only for as long as its finding stands, however that finding is taken away.
        object.__setattr__(self, "tests_done", tuple(name for name in self.tests_done if name in self.evidence))

    @cached_property
    def question(self) -> Question:
        """The question alone. Results are shared between users, so they must not hold on to anyone's cases or notes."""
        return Question(**{part.name: getattr(self, part.name) for part in fields(Question)})

    @property
    def plan_terms(self) -> PlanTerms:
        """The terms of what is left of the plan, once the tests done are taken off."""
        tests_left = max(0, self.settings.max_tests - len(self.tests_done))
        # A decision's utilities already say what a mistake costs.
        return PlanTerms(max_tests=tests_left, costs=self.costs, wrong=1.0 if self.deciding else self.settings.wrong)

    def case(self, name: str) -> tuple[Findings, Findings]:
        """Return a named case's findings and interventions."""
        return self.cases[name], self.case_interventions.get(name, {})

    def with_hypothesis(self, names: Iterable[str]) -> Self:
        """Ask about these nodes. What was chosen for other ones goes: an ε in their units, and the place in a plan."""
        asked = super().with_hypothesis(names)
        if set(asked.hypothesis) == set(self.hypothesis):
            return asked
        asked = replace(asked, settings=replace(self.settings, epsilon=None, standardise=False), measured=None)
        return asked if self.deciding else replace(asked, tests_done=(), case_tests={})

    def with_tolerance(self, value: float | None, standardised: bool = False) -> Self:
        """Set the ε of the chosen distance, or bring back its default with None. Bits are never standardised."""
        if value is not None:
            value = Criterion.of(epsilon=value).epsilon
        if self.settings.distance == JENSEN_SHANNON:
            return replace(self, settings=replace(self.settings, bits=value))
        settings = replace(self.settings, epsilon=value, standardise=standardised and value is not None)
        return replace(self, settings=settings)

    def with_doubts(self, cases: float | None, share: float) -> Self:
        """Say how rough the numbers are: how many cases a row is worth, and by what share a continuous one may err."""
        checked = Doubts(cases, share)
        return replace(self, settings=replace(self.settings, row_cases=checked.cases, share=checked.share))

    def with_measured(self, names: Iterable[str]) -> Self:
        """Choose the set whose shift is plotted."""
        return replace(self, measured=self.network.known(names))
