"""A plan as it is drawn: sibling branches that go on in the same way are one box."""

import math
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace

from mapind_core.planning.result import Outcome, Plan, PlanStep


@dataclass(frozen=True)
class Box:
    test: str | None
    outcomes: tuple[Outcome, ...]  # of the parent's test, which lead here; none for the first box
    chance: float  # of reaching it
    share: float  # of the parent's chance
    assignment: dict[str, str]
    probability: float
    children: tuple["Box", ...]
    members: tuple[PlanStep, ...]  # the steps that it pools


def merged(plan: Plan, later_choices: bool = False) -> Box:
    """Return the plan's first box, with sibling branches that go on in the same way merged.

    With `later_choices`, branches that take the same option now may part later, so their values must agree too.
    """
    return _box((), [plan.first], plan.first.chance, _course_and_values if later_choices else course)


def course(step: PlanStep) -> Hashable:
    """Return a key that two steps share exactly if they have the same tests and answers all the way down."""
    return step.test, tuple(step.assignment.values()), tuple((key, course(to)) for key, to in step.branches.items())


def pooled(steps: Sequence[PlanStep]) -> PlanStep:
    """Pool steps of one course into one, with their figures weighted by their chances."""
    chance = sum(step.chance for step in steps)
    return replace(
        steps[0],
        branches={key: pooled([step.branches[key] for step in steps]) for key in steps[0].branches},
        chance=chance,
        probability=mean_figure(steps),
        loss=sum(step.chance / chance * step.loss for step in steps),
    )


def mean_figure(steps: Sequence[PlanStep]) -> float:
    """Average the steps' figures by their chances. Round-off never lifts it to the highest, which may be certain."""
    chance, highest = sum(step.chance for step in steps), max(step.probability for step in steps)
    if all(step.probability == highest for step in steps):
        return highest
    return min(sum(step.chance / chance * step.probability for step in steps), math.nextafter(highest, -math.inf))


def _course_and_values(step: PlanStep) -> Hashable:
    return course(step), tuple(f"{each.value:.9g}" for each in step.walk() if each.test is None)


def _box(
    outcomes: Sequence[Outcome], members: Sequence[PlanStep], above: float, kind: Callable[[PlanStep], Hashable]
) -> Box:
    whole = pooled(members)
    alike: dict[Hashable, list[Outcome]] = {}
    for key, branch in whole.branches.items():
        alike.setdefault(kind(branch), []).append(key)
    children = (
        _box(keys, [member.branches[key] for member in members for key in keys], whole.chance, kind)
        for keys in alike.values()
    )
    figures = whole.chance, min(whole.chance / above, 1.0), whole.assignment, whole.probability
    return Box(whole.test, tuple(outcomes), *figures, tuple(children), tuple(members))
