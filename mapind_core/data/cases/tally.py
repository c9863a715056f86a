"""What a table of cases comes to, counted as the rows go by."""

from collections import Counter
from dataclasses import dataclass, field

from mapind_core.data.cases.answers import FRAGILE, STABLE_SO_FAR, Case
from mapind_core.data.cases.table_run import TableRun
from mapind_core.data.judging.judgement import WEAK, Baseline, Basis, Judgement, checked_positive
from mapind_core.data.judging.record import Scored, ScoredCases
from mapind_core.network.model import Network


@dataclass
class Needs:
    """What the hidden tests could do, and did, over all the cases."""

    network: Network
    tests: tuple[str, ...]
    cases: Counter[tuple[str, bool | None]] = field(default_factory=Counter)  # by whether they could, and did
    scored: float = 0  # cases with both a known answer and a result, by weight. The next four are sums over these.
    before: float = 0.0
    after: float = 0.0
    risen: float = 0
    fallen: float = 0

    def could(self, answer: str) -> int:
        """Count the cases with this answer to whether the tests could change them."""
        return sum(cases for (could, _), cases in self.cases.items() if could == answer)

    def did(self, answer: bool | None) -> int:
        """Count the cases that the tests changed (True), left alone (False) or have no result in (None)."""
        return sum(cases for (_, did), cases in self.cases.items() if did is answer)

    def add(self, case: Case) -> None:
        """Count one more case."""
        self.cases[case.answer.need.could, case.answer.need.did] += 1
        if case.score is not None and case.score_after is not None:
            self.scored += case.weight
            self.before += case.weight * case.score
            self.after += case.weight * case.score_after
            self.risen += case.weight * (case.score_after > case.score)
            self.fallen += case.weight * (case.score_after < case.score)


class Tally:
    """The counts of a run. It keeps no row, so a long table takes little memory."""

    def __init__(self, run: TableRun, basis: Basis, positive: object = None) -> None:
        self.question, self.max_size = run.question, run.max_size
        self.groups = Counter[str]()  # cases by verdict; those with no answer are under ""
        self.options = Counter[tuple[tuple[str, str | float], ...]]()  # the cases of a decision, by their best option
        self.near = 0  # fragile cases that a single node or a pair can change
        self.shaky = 0  # fragile cases whose strength is in one of the WEAK bands
        self.bounded = 0  # stable cases whose larger sets are not all settled
        self.estimated = 0
        self.errors = 0
        self.first_failure: Case | None = None
        self.needs = Needs(run.question.network, run.hidden)
        self._basis, self._baseline = basis, Baseline()
        self._positive = checked_positive(run.question.network, run.question.hypothesis, positive)
        self._scored = ScoredCases(run.question.network, run.question.subject)
        self._judgement: Judgement | None = None

    @property
    def judgement(self) -> Judgement | None:
        """How well the rows so far agree with their known answers. Rows that come later leave it as it is."""
        if self._judgement is None and len(self._scored):
            record = self._scored.copy()
            self._judgement = Judgement(record, self.question.stakes, self._basis, self._positive, self._baseline)
        return self._judgement

    def set_baseline(self, baseline: Baseline) -> None:
        """Put logistic regression beside the network, once the last row has been counted."""
        self._baseline, self._judgement = baseline, None

    def add(self, case: Case) -> None:
        """Count one more case."""
        answer = case.answer
        self.groups[answer.group] += 1
        if answer.value is not None:
            self.options[tuple(zip(answer.choices, answer.assignment, strict=True))] += 1
        if answer.verdict == FRAGILE:
            self.near += len(answer.smallest) <= 2
            self.shaky += answer.band in WEAK
        self.bounded += answer.verdict in STABLE_SO_FAR.values()
        self.estimated += not answer.exact
        if case.score is not None and case.weight:
            scored = Scored(case.row, answer.band, case.score, answer.strength_so_far, answer.probability, case.weight)
            self._scored.add(scored, case.known, answer.assignment, answer.chances, answer.spreads)
            self._judgement = None
        if answer.need.could:
            self.needs.add(case)
        if answer.has_error:
            self.errors += 1
            self.first_failure = self.first_failure or case
