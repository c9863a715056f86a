"""The best option of a decision, and the questions that can be asked of it."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mapind_core.base.errors import ImpossibleEvidence, MapindError, TooLarge
from mapind_core.base.numerals import rounded
from mapind_core.base.work import Work, inside
from mapind_core.explanation.solved import SolvedExplanation
from mapind_core.inference.policies import Policy, Strategy
from mapind_core.inference.posterior import Posterior
from mapind_core.inference.ranking import Assignment
from mapind_core.inference.utility import ExpectedUtility
from mapind_core.network.agenda import Agenda
from mapind_core.network.findings import Evidence
from mapind_core.network.goals import as_utilities
from mapind_core.planning.result import Plan
from mapind_core.planning.terms import Costs, checked_costs
from mapind_core.question import Names, Question
from mapind_core.sensitivity_analysis.tipping import TippingPoints
from mapind_core.sensitivity_analysis.utility_tipping import UtilityTip, utility_tips
from mapind_core.sensitivity_analysis.what_if import Changes, WhatIf
from mapind_core.stability.measure import DecisionGauge
from mapind_core.stability.scan import Scan, scan

MOST_OUTCOMES = 6  # nodes whose chances are worked out under each option


@dataclass(frozen=True, eq=False, repr=False)
class Decision(SolvedExplanation[ExpectedUtility]):
    """The option of highest expected value. Its `hypothesis` is the present choices, and a gain is a price."""

    GAUGE = DecisionGauge
    LACKS = dict.fromkeys(
        ("probability", "runners_up", "same_decision", "shift", "shift_scan"),
        "A decision has options with values. Read its value or options, or ask stability() or scan().",
    )

    @classmethod
    def of(cls, question: Question) -> "Decision":
        check_decidable(question)
        objective = objective_of(question, question.agenda)
        posterior = Posterior(objective.network, Evidence.of(question.causal_network, question.given))
        return cls(question, posterior, objective, objective.rank(posterior))

    @property
    def value(self) -> float:
        """The best option's expected utility, with each later choice made as well as it can be."""
        return self.ranking.figure

    @property
    def figure(self) -> float:
        return self.value

    @property
    def units(self) -> str:
        """The units of the values, if the utilities that name any agree on them."""
        named = {utility.units for utility in self.objective.utilities} - {""}
        return named.pop() if len(named) == 1 else ""

    @cached_property
    def options(self) -> list[tuple[Assignment, float]]:
        """Every option with its value, the best first."""
        tied = [(states, self.value) for states in (self.ranking.best, *self.ranking.ties)]
        return [(self.objective.named(states), value) for states, value in (*tied, *self.ranking.runners_up)]

    @property
    def ranked(self) -> list[tuple[Assignment, float]]:
        return self.options

    @property
    def lead(self) -> float | None:
        """How far the best option is ahead of the runner-up, if there is one."""
        return self.value - self.options[1][1] if len(self.options) > 1 else None

    @property
    def awaited(self) -> tuple[str, ...]:
        """What the diagram shows the present choices, and is not yet among the findings."""
        return self.objective.agenda.awaited

    @cached_property
    def policies(self) -> dict[str, Policy]:
        """For each later choice, what to do in each case that can follow the best option."""
        return self._strategy.policies

    @cached_property
    def outcomes(self) -> dict[str, list[dict[str, float]]]:
        """The nodes that the utilities depend on and the choices affect, each with its chances under each of `options`.

        Those of the utilities with the widest range come first. One whose table is too large is left out.
        """
        by_range = sorted(self.objective.utilities, key=lambda utility: -np.ptp(utility.table))
        affected = self.objective.agenda.effects
        nodes = dict.fromkeys(name for utility in by_range for name in utility.parents if name in affected)
        found = {}
        for name in list(nodes)[:MOST_OUTCOMES]:
            with suppress(TooLarge):
                chances = self._strategy.chances(name)[self.objective.number(self.ranking.answers)].tolist()
                found[name] = [dict(zip(self.network.discrete(name).states, row, strict=True)) for row in chances]
        return found

    @cached_property
    def values_if_seen(self) -> list[float | None] | None:
        """For each of `options`, the mean utility of the cases in which it is seen to hold, rather than made to.

        It is None if no present choice was cut from any causes, or if there is a later choice. An entry is None for an
        option that cannot be seen.
        """
        network, question = self.question.network, self.question
        if not self.objective.linear or not any(network[name].parents for name in self.hypothesis):
            return None
        uncut = replace(question, choices=()).causal_network
        objective = ExpectedUtility.of(uncut, self.objective.agenda, self.objective.utilities)
        try:
            posterior = Posterior(objective.network, self.posterior.evidence)
            chances, worths = objective.cells(posterior), objective.worths(objective.joint(posterior)).mean
        except (ImpossibleEvidence, TooLarge):
            return None
        places = objective.number(self.ranking.answers)
        return [float(worths[place] / chances[place]) if chances[place] else None for place in places]

    def details(self) -> dict[str, object]:
        options = [{"assignment": option, "value": value} for option, value in self.options]
        policies = {name: [rule._asdict() for rule in policy.rules] for name, policy in self.policies.items()}
        return {"value": self.value, "options": options, "policies": policies, "awaited": self.awaited}

    def candidates(self, names: Names | None = None) -> tuple[str, ...]:
        if names is not None:
            check_before_choices(self.question, self.network.known(names))
        return super().candidates(names)

    def planning(
        self, candidates: Names | None = None, max_tests: int = 3, costs: Costs | None = None, wrong: float = 1
    ) -> Iterator[Plan]:
        if wrong != 1:
            raise MapindError("A decision's utilities say what a mistake costs. Give the tests' costs in their units.")
        # What the diagram shows the present choices will be seen anyway, so it is free.
        paid = {name: cost for name, cost in checked_costs(self.network, costs).items() if name not in self.awaited}
        return super().planning(candidates, max_tests, paid)

    def single_tests(self, candidates: Names | None = None) -> Work[Scan]:
        """Find what each candidate is worth alone."""
        return scan(self.gauge(candidates), 1)

    def tipping(self) -> Work[TippingPoints]:
        found = yield from inside(super().tipping())
        tips: list[UtilityTip] = []
        for utility in self.objective.utilities:
            try:
                tips += yield from inside(utility_tips(self.objective, self.posterior, self.ranking.best, utility))
            except TooLarge:
                found.untried_utilities += (utility.name,)
        found.utilities = tuple(sorted(tips, key=lambda tip: tip.share))
        yield found

    def what_if(self, changes: Changes) -> WhatIf:
        """Decide among the same options again. The `measure` is the value that today's best option has then."""
        same_choices = replace(self.question, choices=self.network.known([*self.hypothesis, *self.question.choices]))
        question = same_choices.changed(changes)
        if question.subject != self.hypothesis:
            raise MapindError("With these changes, other choices are left to make. Decide again with them as findings.")
        then = self.of(question)
        own = next(value for option, value in then.options if option == self.assignment)
        overturns = self.assignment not in (then.assignment, *then.ties)
        return WhatIf(changes, then.assignment if overturns else self.assignment, own, overturns)

    def __repr__(self) -> str:
        return f"<Decision {self.assignment}, value {self.value:.6g}>"

    def _repr_html_(self) -> str:
        import pandas as pd

        rows = [[*option.values(), value] for option, value in self.options]
        frame = pd.DataFrame(rows, columns=[*self.hypothesis, "value"])
        return str(frame.to_html(index=False, max_rows=30, float_format=rounded))

    @cached_property
    def _strategy(self) -> Strategy:
        return Strategy(self.objective, self.posterior, self.ranking.best)


def objective_of(question: Question, agenda: Agenda) -> ExpectedUtility:
    """Return what the choices of this agenda are judged by, or refuse if they cannot be worked out."""
    network = question.causal_network
    utilities = as_utilities(network, question.goal) or list(network.utilities.values())
    return ExpectedUtility.of(network, agenda, utilities)


def check_decidable(question: Question) -> None:
    """Refuse a question that has nothing to decide, or findings that cannot have been seen yet."""
    network = question.network
    if not question.agenda.present:
        if network.choices or question.choices:
            raise MapindError("Every choice has been made, so nothing is left to decide. Take one back to weigh it.")
        raise MapindError("There is nothing to decide yet. Name a node that is yours to choose.")
    if not question.goal and not network.utilities:
        raise MapindError("This network has no utilities. Name a goal: a state to make likely or unlikely.")
    unmade = (*question.agenda.present, *(stage.choice for stage in question.agenda.later))
    if uncertain := [name for name in unmade if name in question.evidence]:
        raise MapindError(network.mention(*uncertain), " is a choice. Give it one state, or no finding.")
    check_before_choices(question, question.evidence)


def check_before_choices(question: Question, nodes: Iterable[str]) -> None:
    """Refuse to observe a node that hangs on a choice which is still to be made."""
    network, effects = question.network, question.agenda.effects
    for name in nodes:
        if name in effects:
            raise MapindError(
                network.mention(name),
                " cannot be seen before ",
                network.mention(effects[name]),
                " is chosen, since it depends on that. Make that choice first, or leave this out.",
            )
