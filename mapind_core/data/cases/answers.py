"""One case: its answer and its verdict, cut down to a few plain values."""

from dataclasses import replace
from typing import NamedTuple

from mapind_core.base.errors import MapindError
from mapind_core.base.work import Work, inside
from mapind_core.data.cases.table_run import TableRun
from mapind_core.data.judging.record import Band
from mapind_core.explanation import explain
from mapind_core.explanation.continuous import ContinuousExplanation
from mapind_core.explanation.decision import Decision
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.explanation.explain import Explanation
from mapind_core.inference.certainty import settled
from mapind_core.network.findings import Finding, Findings
from mapind_core.question import Question
from mapind_core.stability import verdict as verdicts
from mapind_core.stability.survey import Depth, Stage, Survey, surveying

# The verdicts, as the file of results spells them.
FRAGILE, STABLE, NOT_KNOWN, NOTHING_LEFT = "fragile", "stable", "not known", "nothing to observe"
STABLE_SO_FAR = {1: "stable for single nodes", 2: "stable for singles and pairs"}
YES, NO, UNLIKELY = "yes", "no", "unlikely"  # With NOT_KNOWN, whether the hidden tests could change an answer.


class Asked(NamedTuple):
    """All that a row's answer depends on."""

    fold: int  # which of the sheet's runs answers it
    findings: Findings
    interventions: Findings
    results: Findings  # of the hidden tests, where the row has them

    def question(self, run: TableRun) -> Question:
        """Return the run's question for this row."""
        return replace(run.question, evidence={**self.findings, **run.question.evidence}).intervene(self.interventions)


class Need(NamedTuple):
    """What the hidden tests come to in one case."""

    could: str = ""  # whether they could change the answer: YES, NO, NOT_KNOWN, or UNLIKELY for a continuous one
    did: bool | None = None  # None if the row has no result for any of them
    assignment: tuple[str | float, ...] = ()  # the answer with their results


class Answer(NamedTuple):
    """A row's result. It holds plain values only, since thousands are kept and sent between processes."""

    assignment: tuple[str | float, ...] = ()
    probability: float | None = None  # This and the next two are for a discrete answer.
    margin: float | None = None  # over the next answer
    chances: tuple[tuple[float, ...], ...] = ()  # of each state of each hypothesis node
    choices: tuple[str, ...] = ()  # those that are made now. This and the next three are for a decision.
    value: float | None = None
    lead: float | None = None  # over the runner-up
    values: tuple[tuple[float, ...], ...] = ()  # of the best option that has each state of each choice
    spreads: tuple[float, ...] = ()  # each continuous node's standard deviation about the answer's own peak
    peak_share: float | None = None  # the share of the density that lies in that peak
    verdict: str = ""
    smallest: tuple[str, ...] = ()  # This and the next are empty if no set that was tried can change the answer.
    weakest: tuple[str, ...] = ()
    strength_so_far: float | None = None  # the lowest of the sets tried. It is 1 only if they surely keep the answer.
    interval: tuple[float, float] | None = None  # of an estimated strength
    next: tuple[str, ...] = ()
    worth: float | None = None  # of observing `next`: its gain, or its mean distance
    exact: bool = True  # False if the figures of any set were estimated
    need: Need = Need()
    cut_short: tuple[tuple[Stage, str], ...] = ()  # the stages of the survey that were refused, and why
    error: str = ""
    labelled_error: str = ""  # the same for a screen

    @property
    def has_error(self) -> bool:
        """Whether anything went wrong, even if there is an answer."""
        return bool(self.error or self.cut_short)

    @property
    def group(self) -> str:
        """The verdict, without how far it was searched."""
        return STABLE if self.verdict in STABLE_SO_FAR.values() else self.verdict

    @property
    def strength(self) -> float | None:
        """The weakest set's strength, or None where no set that was tried changes the answer but a larger might."""
        return None if self.verdict in STABLE_SO_FAR.values() else self.strength_so_far

    @property
    def band(self) -> Band:
        """How stable the answer is, for judging."""
        if self.verdict == FRAGILE:
            return Band.of_fragile(self.strength or 0)
        bands = {STABLE: Band.STABLE, NOT_KNOWN: Band.NOT_KNOWN, NOTHING_LEFT: Band.NOTHING_LEFT}
        return bands.get(self.verdict, Band.STABLE_SO_FAR)

    def failing(self, *reason: str) -> "Answer":
        """Add a reason to the error. The parts are those of a `MapindError`."""
        error = MapindError(*reason)
        plain, labelled = f"{self.error} {error}", f"{self.labelled_error} {error.labelled}"
        return self._replace(error=plain.strip(), labelled_error=labelled.strip())


class Case(NamedTuple):
    """A row's result, and how it compares with the known answer."""

    row: int  # as a spreadsheet numbers it
    answer: Answer
    known: tuple[Finding | None, ...] = ()  # by hypothesis node; empty if the row has no known answer
    score: float | None = None  # against the known answer: 1 if right and 0 if wrong, or else the distance from it
    score_after: float | None = None  # the same, of the answer with the hidden results
    weight: float = 1.0  # how many cases the row stands for


def surveying_row(explanation: Explanation, max_size: int | None) -> Work[Survey]:
    """Survey a row, without the search for how few of many candidates would do, which has no column."""
    return surveying(explanation.empty_survey(), Depth(only=max_size, search=0, spans=False))


def answering(run: TableRun, asked: Asked) -> Work[Answer]:
    """Answer and survey one row. A refusal becomes the answer's error."""
    try:
        explanation = explain.answer(asked.question(run))
        answer = _with_figures(explanation)
        work = surveying_row(explanation, run.max_size)
    except MapindError as error:
        yield Answer().failing(*error.args)
        return
    survey = yield from inside(work)
    answer = _surveyed(answer, survey, run.max_size)
    if run.hidden:
        # The hidden tests are surveyed apart from the other candidates, and together whatever `max_size` is.
        if run.max_size or set(survey.candidates) != set(run.hidden):
            tests = [name for name in explanation.question.unknown if name in run.hidden]
            survey = yield from inside(surveying_row(explanation.reframed(tests), None))
        answer = _with_need(answer, explanation, survey, asked.results)
    yield answer


def _with_figures(explanation: Explanation) -> Answer:
    """Return the assignment, with the figures that say how sure its kind of answer is."""
    match explanation:
        case DiscreteExplanation():
            chances = tuple(explanation.marginals.values())
            return Answer(tuple(explanation.assignment.values()), explanation.probability, explanation.margin, chances)
        case ContinuousExplanation():
            peak = explanation.peaks[0]
            return Answer(
                tuple(explanation.assignment.values()), spreads=tuple(peak.std.values()), peak_share=peak.share
            )
        case Decision():
            best, choices = tuple(explanation.assignment.values()), explanation.hypothesis
            values = tuple(_values_by_state(explanation, name) for name in choices)
            return Answer(best, choices=choices, value=explanation.value, lead=explanation.lead, values=values)


def _values_by_state(decision: Decision, choice: str) -> tuple[float, ...]:
    highest = {option[choice]: value for option, value in reversed(decision.options)}
    return tuple(highest[state] for state in decision.network.discrete(choice).states)


def _surveyed(answer: Answer, survey: Survey, max_size: int | None) -> Answer:
    verdict = survey.verdict
    answer = answer._replace(verdict=_label(verdict, max_size or 2), exact=not verdict.reach.estimated)
    # Nobody asked for all the candidates together, so it is no error that this set was too large.
    refused = [(stage, error.labelled) for stage, error in survey.refusals.items() if stage is not Stage.TOGETHER]
    answer = answer._replace(cut_short=tuple(refused))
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


def _with_need(answer: Answer, explanation: Explanation, survey: Survey, results: Findings) -> Answer:
    """Add whether the hidden tests could change the answer, by their own survey, and whether their results did."""
    discrete = explanation.question.discrete
    could = {verdicts.FRAGILE: YES, verdicts.STABLE: NO if discrete else UNLIKELY, verdicts.OPEN: NOT_KNOWN}
    need = Need(could[survey.verdict.tone])
    if not results:
        return answer._replace(need=need)
    try:
        then = explanation.what_if(results)
    except MapindError as error:
        return answer._replace(need=need).failing("The hidden results cannot be used. ", *error.args)
    if then.overturns and discrete:
        need = Need(YES)  # A result that did change the answer proves what sampling may have missed.
    return answer._replace(need=Need(need.could, then.overturns, tuple(then.assignment.values())))


def _label(verdict: verdicts.Verdict, size: int) -> str:
    """Name the verdict. `size` is that of the largest sets which all had to be tried."""
    if not verdict.candidates:
        return NOTHING_LEFT
    if verdict.tone == verdicts.OPEN:
        return STABLE_SO_FAR[size] if verdict.cleared >= size else NOT_KNOWN
    return FRAGILE if verdict.tone == verdicts.FRAGILE else STABLE
