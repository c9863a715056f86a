"""Doubt about the findings: how surprising each is, and what its absence or another value would do to the answer."""

from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from mapind_core.base.errors import ImpossibleEvidence, TooLarge
from mapind_core.base.limits import VALUE_HALVINGS, VALUE_REACH, VALUE_STEP, room
from mapind_core.base.work import Pause, Work
from mapind_core.inference.certainty import settled
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.retraction import Retractions
from mapind_core.inference.utility import NeedsStates
from mapind_core.network.choices import UnsetChoice, require_choices
from mapind_core.network.findings import states_left
from mapind_core.network.nodes import Array
from mapind_core.sensitivity_analysis.tried import Tried
from mapind_core.sensitivity_analysis.what_if import AskAgain, WhatIf, changed, given_joint
from mapind_core.stability.measure import BUCKET_OVERHEAD
from mapind_core.stability.solution import Solution
from mapind_core.stability.spread import marginal, tail_chance


@dataclass(frozen=True)
class FindingDoubt:
    node: str
    # P(finding | the other findings). Likelihoods are scaled so that the largest is 1, and a measured value has the
    # chance of one at least as far out, on either side. This and the next are None where they hang on an unset choice,
    # or where a later choice would have to be shown a continuous node.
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

    # The answer under each other state of each node that was chosen or set. It is None until all have been tried.
    options: tuple[WhatIf, ...] | None = None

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


def retracting(
    posterior: Posterior,
    ask_again: AskAgain,
    seen: Collection[str],
    solution: Solution | None = None,
    other_values: bool = True,
) -> Work[FindingDoubts]:
    """Take back the finding of each node in `seen`, and try its other values. A `solution` allows a faster way."""
    found = FindingDoubts((), len(seen))
    if found.complete:
        yield found
    joints = _retracted(solution, seen) if solution else {}
    for name in seen:
        if solution and joints:
            doubt = _from_joint(solution, name, joints[name], other_values)
        else:
            doubt = yield from _asking_again(posterior, ask_again, name, other_values, found.progress)
        found = FindingDoubts((*found.each, doubt), found.total)
        yield found
    if other_values and (chosen := [name for name in posterior.evidence.findings if name in posterior.network.choices]):
        options = []
        with suppress(TooLarge):
            for name in chosen:
                for case in filter(None, _other_values(posterior, ask_again, name)):
                    options.append(case)
                    yield Pause(found.progress)
            yield FindingDoubts(found.each, found.total, tuple(options))


def _retracted(solution: Solution, nodes: Collection[str]) -> dict[str, Array]:
    """Return log P(x, h, the other findings) for each node X, if two passes give them sooner than a query each."""
    network, evidence = solution.network, solution.evidence
    unset = any(name not in evidence.states for name in network.choices)
    if not nodes or unset or evidence.values or solution.possible is None:
        return {}
    passes = Retractions(solution.posterior, solution.hypothesis, nodes)
    bookkeeping = BUCKET_OVERHEAD * len(passes.tables) * sum(network.sizes[name] for name in nodes)
    return passes.joints() if passes.floats <= room() and passes.work <= bookkeeping else {}


def _from_joint(solution: Solution, name: str, joint: Array, other_values: bool) -> FindingDoubt:
    """Doubt one finding, from log P(x, h, the other findings) as (state, assignment)."""
    finding, logs = solution.evidence.findings[name], np.logaddexp.reduce(joint, axis=1)
    others = [
        given_joint(solution, {name: state}, joint[number])
        for number, state in enumerate(solution.network.discrete(name).states)
        if other_values and logs[number] > -np.inf and states_left(finding) != [state]
    ]
    absent = given_joint(solution, {name: None}, np.logaddexp.reduce(joint, axis=0))
    surprise = _chance(solution.posterior, name, logs - np.logaddexp.reduce(logs))
    return FindingDoubt(name, surprise, absent, tuple(others))


def _asking_again(
    posterior: Posterior, ask_again: AskAgain, name: str, other_values: bool, progress: float
) -> Generator[Pause, None, FindingDoubt]:
    """Doubt one finding, by a whole inference for each change of it."""
    surprise, absent, others = None, None, []
    with suppress(UnsetChoice, NeedsStates):
        absent = ask_again({name: None})
        surprise = _surprise(posterior, name)
    if other_values:
        for case in _other_values(posterior, ask_again, name):
            if case is not None:
                others.append(case)
            yield Pause(progress)
    return FindingDoubt(name, surprise, absent, tuple(others))


def _surprise(posterior: Posterior, name: str) -> float:
    rest = changed(posterior, {name: None})
    require_choices(rest.network, rest.evidence, [name])
    if name in posterior.evidence.values:
        return tail_chance(rest, name, posterior.evidence.values[name])
    return _chance(posterior, name, rest.log_table([name]))


def _chance(posterior: Posterior, name: str, logs: Array) -> float:
    """Return the chance of a discrete node's finding, from log P(state | the other findings)."""
    likelihoods = posterior.likelihood(name)
    likelihoods = likelihoods / likelihoods.max()
    return float(settled(np.exp(logs) @ likelihoods, (likelihoods[logs > -np.inf] == 1).all()))


def _other_values(posterior: Posterior, ask_again: AskAgain, name: str) -> Iterator[WhatIf | None]:
    """Yield the cases that can happen, with None after each other inference so that every step is short."""
    if name in posterior.evidence.values:
        yield from _moving(posterior, ask_again, name)
        return
    for state in posterior.network.discrete(name).states:
        if states_left(posterior.evidence.findings[name]) != [state]:
            with suppress(ImpossibleEvidence):
                yield ask_again({name: state})


def _moving(posterior: Posterior, ask_again: AskAgain, name: str) -> Iterator[WhatIf | None]:
    """For each side of a measured value, yield the first that overturns the answer, or else the furthest tried.

    A stretch narrower than VALUE_STEP can be missed.
    """
    value, seen = posterior.evidence.values[name], marginal(changed(posterior, {name: None}), name)
    means = seen.means[:, 0]
    spread = float(np.sqrt(seen.weights @ (seen.roots[:, 0, 0] ** 2 + (means - seen.weights @ means) ** 2)))
    if not spread:
        return

    def at(other: float) -> WhatIf:
        return ask_again({name: other})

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
