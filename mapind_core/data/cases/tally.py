"""What a table of cases comes to, counted as the rows go by."""

from mapind_core.base import marks
from mapind_core.data.cases.answers import Case
from mapind_core.data.cases.sheet import Sheet
from mapind_core.data.judging.judgement import WEAK, Judgement
from mapind_core.data.judging.record import Record
from mapind_core.present.cases import judgements, needs, tallies
from mapind_core.present.cases.needs import Needs
from mapind_core.present.cases.tallies import FRAGILE, STABLE_SO_FAR, Counts


class Tally(Counts):
    def __init__(self, sheet: Sheet) -> None:
        query = sheet.query
        super().__init__(query.discrete, query.max_size, bool(query.stakes))
        self.needs, self._basis = Needs(query.network, query.hidden), sheet.validation.basis
        self._record = Record(query.network, query.hypothesis)
        self._stakes = query.stakes or {}
        self._judgement: Judgement | None = None

    @property
    def judgement(self) -> Judgement | None:
        """Of the rows so far. It has a copy of the record, so the rows that come later leave it as it is."""
        if self._judgement is None and len(self._record):
            self._judgement = Judgement(self._record.copy(), self._stakes, self._basis)
        return self._judgement

    def add(self, case: Case) -> None:
        answer = case.answer
        self.groups[answer.group] += 1
        if answer.verdict == FRAGILE:
            self.near += len(answer.smallest) <= 2
            self.shaky += answer.band in WEAK
        self.bounded += answer.verdict in STABLE_SO_FAR.values()
        self.estimated += not answer.exact
        if case.score is not None:
            sureness = answer.chances or [(spread,) for spread in answer.sureness[:-1]]
            self._record.add(answer.band, case.score, case.known, answer.assignment, sureness)
            self._judgement = None
        if answer.need.could:
            self._add_need(case)
        if answer.error:
            self.errors += 1
            self.first_error = self.first_error or f"row {case.row:,}: {answer.error}"

    def lines(self, hiding: str = "name its column in hidden=") -> list[str]:
        """`hiding` says how the reader can treat a column as not yet measured."""
        lines = judgements.lines(self.judgement) if self.judgement else []
        if self.needs.cases:
            lines += [needs.headline(self.needs, self), *needs.details(self.needs, self.judgement)]
        lines += [tallies.headline(self), *tallies.details(self, hiding), tallies.failures(self)]
        return [marks.quoted(line) for line in lines if line]

    def _add_need(self, case: Case) -> None:
        self.needs.cases[case.answer.need.could, case.answer.need.did] += 1
        if case.score is not None and case.score_after is not None:
            self.needs.scored += 1
            self.needs.before += case.score
            self.needs.after += case.score_after
            self.needs.risen += case.score_after > case.score
            self.needs.fallen += case.score_after < case.score
