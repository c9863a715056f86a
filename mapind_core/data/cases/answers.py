"""One case: its explanation and its verdict, cut down to a few plain values."""

from collections.abc import Collection, Generator
from dataclasses import dataclass
from typing import NamedTuple

from mapind_core.base.criterion import Criterion
from mapind_core.base.errors import MapindError
from mapind_core.base.work import Pause, Work, inside
from mapind_core.data.judging.record import Band
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.explanation.explain import Explanation, explain
from mapind_core.inference.certainty import settled
from mapind_core.network.findings import Finding, Findings
from mapind_core.network.model import Network
from mapind_core.network.stakes import Weights
from mapind_core.present.cases.tallies import FRAGILE, NO, NOT_KNOWN, NOTHING_LEFT, STABLE, STABLE_SO_FAR, UNLIKELY, YES
from mapind_core.present.stability import surveys
from mapind_core.stability import verdict as verdicts
from mapind_core.stability.survey import Depth, Survey, surveying


@dataclass(frozen=True)
class Query:
    """What is asked of every case."""

    network: Network
    hypothesis: tuple[str, ...]
    observable: tuple[str, ...]  # A case's candidates are those of them that it leaves unknown.
    max_size: int | None
    criterion: Criterion
    stakes: Weights | None = None
    hidden: tuple[str, ...] = ()  # the tests whose columns count as not yet measured; they are observable

    @property
    def discrete(self) -> bool:
        return self.network.is_discrete(self.hypothesis[0])

    def explain(self, findings: Findings) -> Explanation:
        return explain(self.network, findings, self.hypothesis, self.stakes).reframed(criterion=self.criterion)

    def surveying(self, explanation: Explanation, nodes: Collection[str], max_size: int | None) -> Work[Survey]:
        """A row has no column for how few of many candidates would do, so it leaves out the search for that."""
        unknown = set(explanation.question.unknown)
        start = explanation.reframed([name for name in nodes if name in unknown]).empty_survey()
        return surveying(start, Depth(only=max_size, search=0, spans=False))


class Asked(NamedTuple):
    """All that a row's answer depends on."""

    fold: int  # which of the sheet's queries answers it
    findings: Findings
    results: Findings  # of the hidden tests, where the row has them


class Need(NamedTuple):
    """What the hidden tests come to in one case."""

    could: str = ""  # whether they could change the answer: YES, NO, NOT_KNOWN, or UNLIKELY for a continuous one
    did: bool | None = None  # None if the row has no result for any of them
    assignment: tuple[str | float, ...] = ()  # the answer with their results


class Answer(NamedTuple):
    """Plain values only, since they are kept by the thousand and sent between processes."""

    assignment: tuple[str | float, ...] = ()
    sureness: tuple[float, ...] = ()  # as the explanation's `figures`
    chances: tuple[tuple[float, ...], ...] = ()  # of each state of each discrete hypothesis node
    verdict: str = ""
    smallest: tuple[str, ...] = ()  # This and the next are empty if no set that was tried can change the answer.
    weakest: tuple[str, ...] = ()
    strength_so_far: float | None = None  # the lowest of the sets tried. It is 1 only if they surely keep the answer.
    interval: tuple[float, float] | None = None  # of an estimated strength
    next: tuple[str, ...] = ()
    worth: float | None = None  # of observing `next`: its gain, or its mean distance
    exact: bool = True  # False if the figures of any set were estimated
    need: Need = Need()
    error: str = ""
    labelled_error: str = ""  # the same for a screen

    @property
    def group(self) -> str:
        """The verdict, without how far it was searched."""
        return STABLE if self.verdict in STABLE_SO_FAR.values() else self.verdict

    @property
    def strength(self) -> float | None:
        """None where no set that was tried changes the answer, but a larger one might."""
        return None if self.verdict in STABLE_SO_FAR.values() else self.strength_so_far

    @property
    def band(self) -> Band:
        if self.verdict == FRAGILE:
            return Band.of_fragile(self.strength or 0)
        bands = {STABLE: Band.STABLE, NOT_KNOWN: Band.NOT_KNOWN, NOTHING_LEFT: Band.NOTHING_LEFT}
        return bands.get(self.verdict, Band.STABLE_SO_FAR)

    def failing(self, *reason: str) -> "Answer":
        """With one more reason in its error. The parts are those of a `MapindError`."""
        error = MapindError(*reason)
        plain, labelled = f"{self.error} {error}", f"{self.labelled_error} {error.labelled}"
        return self._replace(error=plain.strip(), labelled_error=labelled.strip())


class Case(NamedTuple):
    row: int  # as a spreadsheet numbers it
    answer: Answer
    known: tuple[Finding | None, ...] = ()  # by hypothesis node; empty if the row has no known answer
    score: float | None = None  # against the known answer: 1 if right and 0 if wrong, or else the distance from it
    score_after: float | None = None  # the same, of the answer with the hidden results


def answering(query: Query, asked: Asked) -> Work[Answer]:
    try:
        explanation = query.explain(asked.findings)
        answer = Answer(tuple(explanation.assignment.values()), explanation.figures, _chances(explanation))
        work = query.surveying(explanation, query.observable, query.max_size)
    except MapindError as error:
        yield Answer().failing(*error.args)
        return
    survey = yield from inside(work)
    answer = _surveyed(answer, survey, query.max_size)
    if query.hidden:
        answer = yield from _with_need(answer, query, explanation, survey, asked.results)
    yield answer


def _chances(explanation: Explanation) -> tuple[tuple[float, ...], ...]:
    return tuple(explanation.marginals.values()) if isinstance(explanation, DiscreteExplanation) else ()


def _surveyed(answer: Answer, survey: Survey, max_size: int | None) -> Answer:
    verdict = survey.verdict
    answer = answer._replace(verdict=_label(verdict, max_size or 2), exact=not verdict.reach.estimated)
    if refusals := surveys.refusals(survey):
        answer = answer.failing(" ".join(refusals))
    if answer.group == STABLE:
        answer = answer._replace(strength_so_far=1.0)
    if (weakest := verdict.weakest) and answer.verdict != NOT_KNOWN:
        strength = float(settled(weakest.strength, weakest.sure))
        answer = answer._replace(strength_so_far=strength, interval=weakest.interval)
    if verdict.smallest and weakest:
        answer = answer._replace(smallest=verdict.smallest.nodes, weakest=weakest.nodes)
    if useful := verdict.most_useful:
        answer = answer._replace(next=useful.nodes, worth=useful.worth)
    return answer


def _with_need(
    answer: Answer, query: Query, explanation: Explanation, survey: Survey, results: Findings
) -> Generator[Pause, None, Answer]:
    """The hidden tests are surveyed apart from the other candidates, and together whatever `max_size` is."""
    if query.max_size or set(survey.candidates) != set(query.hidden):
        survey = yield from inside(query.surveying(explanation, query.hidden, None))
    could = {verdicts.FRAGILE: YES, verdicts.STABLE: NO if query.discrete else UNLIKELY, verdicts.OPEN: NOT_KNOWN}
    need = Need(could[survey.verdict.tone])
    if not results:
        return answer._replace(need=need)
    try:
        then = explanation.what_if(results)
    except MapindError as error:
        return answer._replace(need=need).failing("The hidden results cannot be used. ", *error.args)
    if then.overturns and query.discrete:
        need = Need(YES)  # A result that did change the answer proves what sampling may have missed.
    return answer._replace(need=Need(need.could, then.overturns, tuple(then.assignment.values())))


def _label(verdict: verdicts.Verdict, size: int) -> str:
    """`size` is that of the largest sets which all had to be tried."""
    if not verdict.candidates:
        return NOTHING_LEFT
    if verdict.tone == verdicts.OPEN:
        return STABLE_SO_FAR[size] if verdict.cleared >= size else NOT_KNOWN
    return FRAGILE if verdict.tone == verdicts.FRAGILE else STABLE
