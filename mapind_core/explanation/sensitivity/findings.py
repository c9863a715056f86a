"""Doubt about the findings: how surprising each is, and what its absence or another value would do to the answer."""

from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from mapind_core.errors import ImpossibleEvidence
from mapind_core.explanation.discrete import DiscreteExplanation
from mapind_core.explanation.explain import Explanation
from mapind_core.explanation.sensitivity.tried import Tried
from mapind_core.explanation.spread import marginal, tail_chance
from mapind_core.explanation.what_if import WhatIf, changed, given_joint, what_if
from mapind_core.inference.certainty import settled
from mapind_core.inference.retraction import Retractions
from mapind_core.limits import VALUE_HALVINGS, VALUE_REACH, VALUE_STEP, room
from mapind_core.network.choices import UnsetChoice, require_choices
from mapind_core.network.findings import Finding, states_left
from mapind_core.network.nodes import Array
from mapind_core.stability.measure import BUCKET_OVERHEAD
from mapind_core.stability.shift.result import Criterion
from mapind_core.work import Pause, Work


@dataclass(frozen=True)
class FindingDoubt:
    node: str
    # P(finding | the other findings). Likelihoods are scaled so that the largest is 1, and a measured value has the
    # chance of one at least as far out, on either side. This and the next are None where they hang on an unset choice.
    surprise: float | None
    absent: WhatIf | None
    others: tuple[WhatIf, ...]  # each other state that is possible; or for a measured value, a lower and a higher one

    @property
    def cases(self) -> tuple[WhatIf, ...]:
        return (*self.others, self.absent) if self.absent else self.others

    @property
    def crucial(self) -> bool:
        return any(case.overturns for case in self.cases)


@dataclass(frozen=True)
class FindingDoubts(Tried[FindingDoubt]):
    """A choice is not among the findings, since it is not seen."""

    @property
    def withdrawn(self) -> tuple[WhatIf, ...]:
        return tuple(doubt.absent for doubt in self.each if doubt.absent)

    @property
    def altered(self) -> tuple[WhatIf, ...]:
        return tuple(case for doubt in self.each for case in doubt.others)

    @property
    def cases(self) -> tuple[WhatIf, ...]:
        return self.altered + self.withdrawn

    @property
    def by_suspicion(self) -> list[FindingDoubt]:
        """Those that the answer hangs on come first, and among them the most surprising."""
        return sorted(self.each, key=lambda doubt: (not doubt.crucial, doubt.surprise is None, doubt.surprise))


def checking(
    explanation: Explanation, criterion: Criterion | None = None, other_values: bool = True
) -> Work[FindingDoubts]:
    """Each finding in turn."""
    found = FindingDoubts((), len(explanation.observations))
    if found.complete:
        yield found
    joints = _retracted(explanation)
    for name, finding in explanation.observations.items():
        if isinstance(explanation, DiscreteExplanation) and joints:
            doubt = _from_joint(explanation, name, finding, joints[name], other_values)
        else:
            doubt = yield from _asking_again(explanation, name, finding, criterion, other_values, found.progress)
        found = FindingDoubts((*found.each, doubt), found.total)
        yield found


def _retracted(explanation: Explanation) -> dict[str, Array]:
    """log P(x, h, the other findings) for each observed node X, if two passes give them sooner than a query each."""
    network, evidence, nodes = explanation.network, explanation.posterior.evidence, explanation.observations
    unset = any(name not in evidence.states for name in network.choices)
    if not nodes or unset or evidence.values or not isinstance(explanation, DiscreteExplanation):
        return {}
    if explanation.ranking.possible is None:
        return {}
    passes = Retractions(explanation.posterior, explanation.hypothesis, nodes)
    bookkeeping = BUCKET_OVERHEAD * len(passes.tables) * sum(network.sizes[name] for name in nodes)
    return passes.joints() if passes.floats <= room() and passes.work <= bookkeeping else {}


def _from_joint(
    explanation: DiscreteExplanation, name: str, finding: Finding, joint: Array, other_values: bool
) -> FindingDoubt:
    """`joint` is log P(x, h, the other findings), as (state, assignment)."""
    states, logs = explanation.network.discrete(name).states, np.logaddexp.reduce(joint, axis=1)
    others = [
        given_joint(explanation, {name: state}, joint[number])
        for number, state in enumerate(states)
        if other_values and logs[number] > -np.inf and states_left(finding) != [state]
    ]
    absent = given_joint(explanation, {name: None}, np.logaddexp.reduce(joint, axis=0))
    return FindingDoubt(name, _chance(explanation, name, logs - np.logaddexp.reduce(logs)), absent, tuple(others))


def _asking_again(
    explanation: Explanation,
    name: str,
    finding: Finding,
    criterion: Criterion | None,
    other_values: bool,
    progress: float,
) -> Generator[Pause, None, FindingDoubt]:
    """A whole inference for each change of one finding."""
    surprise, absent, others = None, None, []
    with suppress(UnsetChoice):
        absent = what_if(explanation, {name: None}, criterion)
        surprise = _surprise(explanation, name, finding)
    if other_values:
        for case in _other_values(explanation, name, finding, criterion):
            if case is not None:
                others.append(case)
            yield Pause(progress)
    return FindingDoubt(name, surprise, absent, tuple(others))


def _surprise(explanation: Explanation, name: str, finding: Finding) -> float:
    rest = changed(explanation, {name: None})
    require_choices(explanation.network, rest.evidence, [name])
    if isinstance(finding, float):
        return tail_chance(rest, name, finding)
    return _chance(explanation, name, rest.log_table([name]))


def _chance(explanation: Explanation, name: str, logs: Array) -> float:
    """The chance of a discrete node's finding, from log P(state | the other findings)."""
    likelihoods = explanation.posterior.likelihood(name)
    likelihoods = likelihoods / likelihoods.max()
    return float(settled(np.exp(logs) @ likelihoods, (likelihoods[logs > -np.inf] == 1).all()))


def _other_values(
    explanation: Explanation, name: str, finding: Finding, criterion: Criterion | None
) -> Iterator[WhatIf | None]:
    """The cases that can happen, with None after each other inference so that every step is short."""
    if isinstance(finding, float):
        yield from _moving(explanation, name, finding, criterion)
        return
    for state in explanation.network.discrete(name).states:
        if states_left(finding) != [state]:
            with suppress(ImpossibleEvidence):
                yield what_if(explanation, {name: state}, criterion)


def _moving(explanation: Explanation, name: str, value: float, criterion: Criterion | None) -> Iterator[WhatIf | None]:
    """For each side, the first value that overturns the answer, or else the furthest tried.

    A stretch narrower than VALUE_STEP can be missed.
    """
    seen = marginal(changed(explanation, {name: None}), name)
    means = seen.means[:, 0]
    spread = float(np.sqrt(seen.weights @ (seen.roots[:, 0, 0] ** 2 + (means - seen.weights @ means) ** 2)))
    if not spread:
        return

    def at(other: float) -> WhatIf:
        return what_if(explanation, {name: other}, criterion)

    for step in (-VALUE_STEP * spread, VALUE_STEP * spread):
        with suppress(ImpossibleEvidence):
            for steps in range(1, round(VALUE_REACH / VALUE_STEP) + 1):
                case = at(value + steps * step)
                yield None
                if case.overturns:
                    case = yield from _bisecting(at, value + (steps - 1) * step, value + steps * step, case)
                    break
            yield case


def _bisecting(at: Callable[[float], WhatIf], kept: float, lost: float, case: WhatIf) -> Generator[None, None, WhatIf]:
    """The overturning case nearest to a value that keeps the answer. `case` is that of the value which loses it."""
    for _ in range(VALUE_HALVINGS):
        middle = (kept + lost) / 2
        if (nearer := at(middle)).overturns:
            case, lost = nearer, middle
        else:
            kept = middle
        yield None
    return case
