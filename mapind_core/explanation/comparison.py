"""One question, put to several named cases."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from mapind_core.base.errors import MapindError
from mapind_core.base.work import Pause, Work
from mapind_core.explanation.explain import Explanation, answer
from mapind_core.network.findings import Evidence, Finding, Findings
from mapind_core.network.model import Network
from mapind_core.question import Question
from mapind_core.stability.survey import Depth, Survey, surveying


@dataclass(frozen=True, eq=False)
class Compared:
    name: str
    findings: Findings
    interventions: Findings
    explanation: Explanation | None = None  # This and the survey are None if the case cannot be answered.
    survey: Survey | None = None
    refusal: str = ""

    def told(self, name: str) -> tuple[Finding | None, Finding | None]:
        """Return what a node is seen as, and what it is set to."""
        return self.findings.get(name), self.interventions.get(name)


@dataclass(frozen=True, eq=False)
class Comparison:
    question: Question  # Each case has its own findings and interventions in the place of this one's.
    cases: tuple[Compared, ...]

    @property
    def network(self) -> Network:
        return self.question.network

    @property
    def answered(self) -> dict[str, Explanation]:
        """The answer of each case that has one, by the case's name."""
        return {case.name: case.explanation for case in self.cases if case.explanation}

    @property
    def progress(self) -> float:
        return sum(case.survey is None or case.survey.stage is None for case in self.cases) / len(self.cases)

    @property
    def differing(self) -> list[str]:
        """The nodes that the cases do not all treat alike. To see a state is not the same as to set it."""
        first, *others = self.cases
        return [name for name in self.network.nodes if any(each.told(name) != first.told(name) for each in others)]

    @property
    def shared(self) -> Findings:
        """The findings that all the cases have."""
        return self._alike(self.cases[0].findings)

    @property
    def shared_interventions(self) -> Findings:
        return self._alike(self.cases[0].interventions)

    def _alike(self, given: Findings) -> Findings:
        differing = set(self.differing)
        return {name: finding for name, finding in given.items() if name not in differing}


def comparing(
    question: Question, cases: Mapping[str, Findings], interventions: Mapping[str, Findings] | None = None
) -> Work[Comparison]:
    """Answer every case, then let their surveys take turns, so that a slow one does not keep the others waiting."""
    found: list[Compared] = []
    for name, given in cases.items():
        case = Compared(name, Evidence.of(question.network, given).findings, (interventions or {}).get(name, {}))
        try:
            explanation = answer(replace(question, evidence=case.findings, interventions=case.interventions))
            found.append(replace(case, explanation=explanation, survey=explanation.empty_survey()))
        except MapindError as error:
            found.append(replace(case, refusal=error.labelled))
        yield Pause(0)
    surveys: dict[int, Iterator[Survey]] = {
        place: surveying(case.survey, Depth(spans=False)) for place, case in enumerate(found) if case.survey
    }
    yield Comparison(question, tuple(found))
    while surveys:
        for place in list(surveys):
            if (fuller := next(surveys[place], None)) is None:
                del surveys[place]
            else:
                found[place] = replace(found[place], survey=fuller)
                yield Comparison(question, tuple(found))
