"""A plan that branches on each outcome, in plain words and as a tree. `assets/web/plan/` styles the tree."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from markupsafe import Markup

from mapind_core.base import marks
from mapind_core.base.phrases import count, joined
from mapind_core.network.findings import Finding, Findings
from mapind_core.network.model import Network
from mapind_core.planning.merging import Box, merged
from mapind_core.planning.result import Budget, Plan, PlanStep, Range
from mapind_core.planning.singles import SingleTest
from mapind_core.present import markup
from mapind_core.present.answer.presenters import PlanPresenter, Record
from mapind_core.present.answer.voice import Bar
from mapind_core.present.planning.wording import USED_UP, approximate, plan_json, unfinished
from mapind_core.present.sentences import (
    chance,
    diagnosis,
    estimated,
    named,
    number,
    percent,
    roughly,
    setting,
    with_units,
)

KEY = [("#1768B3", "as today"), ("#E06A10", "not as today")]  # the endings' colours in the style
CAVEATS = {
    "cut": "a measured value is cut into a few ranges",
    "lookahead": "not every order of tests was tried",
    "discrete only": "the tests with a measured value were left out",
}

_ENDING = Markup('<div class="mi-end mi-{}"><span>{}</span> <small>{}</small></div>')
_TEST = Markup('<div class="mi-test"><small>Observe</small> <b>{}</b></div><ul>{}</ul>')
_BRANCH = Markup('<li><div class="mi-edge"><span>{}<small>{}</small></span></div>{}</li>')


class TreePresenter(PlanPresenter[Plan]):
    RANKS_SINGLE_TESTS = True
    MEASURE = "Chance of being right"

    def lead(self, scoped: bool = False) -> list[str]:
        plan = self.found
        if plan.first.test is None:
            return _no_test(plan, scoped, self._terms(), self.voice.NOUN)
        return [
            f"Observe {named(self.network, plan.first.test)} first.",
            _then(self.network, self._root),
            f"{_effort(plan, self._root)} {self._benefit()}",
            " ".join([*self._terms(), _proof(plan, scoped)]),
        ]

    def outline(self) -> Iterator[str]:
        return self._lines_below(self._root, "  ")

    def budgets(self) -> tuple[str, list[Bar]]:
        plan, bars = self.found, []
        for each in plan.budgets:
            if plan.terms.priced:
                share, figure = each.total / (plan.budgets[0].total or 1), number(each.total)
            else:
                share, figure = self._achieved(each)
            bars.append((budget_label(each), share, approximate(figure, each.exact)))
        return "Mean cost of tests and mistakes together" if plan.terms.priced else self.MEASURE, bars

    def tree(self, clickable: bool = False) -> Markup:
        """A clickable outcome enters the findings of the whole path to it."""
        return Markup('<div class="mi-tree">{}</div>').format(self._subtree(self._root, {}, clickable))

    def count_endings(self) -> int:
        return len(_depths(self._root))

    def single_tests(self, tests: Iterable[SingleTest], costs: Mapping[str, float]) -> list[Record]:
        records, whole = [], self._whole_gain()
        for test in sorted(tests, key=lambda test: (-round(test.gain, 12), -(test.information or 0))):
            afterwards = f"{chance(test.low)} to {chance(test.high)}"
            gain = percent(min(test.gain / (whole or 1), 1.0), test.exact and test.gain >= whole)
            record = {
                "Test": self.network.title(test.node),
                f"The {self.voice.NOUN}'s probability afterwards": approximate(afterwards, test.exact),
                self.voice.WORTH: approximate(gain, test.exact),
                "Mutual information (bits)": test.information,
            }
            if costs:
                record["Cost"] = number(costs.get(test.node, 0.0))
            records.append(record)
        return records

    def as_json(self) -> dict[str, Any]:
        fields = "loss", "right", "mean_tests", "mean_cost", "exact_effort"
        figures = {field: getattr(self.found, field) for field in fields}
        return plan_json(self.found, **figures, first=step_json(self.found.first, "probability"))

    @cached_property
    def _root(self) -> Box:
        return merged(self.found)

    def _ending(self, box: Box) -> str:
        return diagnosis(self.network, box.assignment, len(box.assignment))

    def _standing(self, box: Box) -> str:
        """Say how good an ending's answer is."""
        return f"right in {_figure(box, box.probability)}"

    def _terms(self) -> list[str]:
        """Once tests have costs, the plan hangs on this figure, which the user may have left at its default."""
        terms = self.found.terms
        return [f"A wrong {self.voice.NOUN} is taken to cost {number(terms.wrong)}."] if terms.priced else []

    def _achieved(self, budget: Budget) -> tuple[float, str]:
        """Return a budget's `MEASURE`, as a share and in words."""
        return budget.right, chance(budget.right)

    def _whole_gain(self) -> float:
        """Return the gain that is shown as 100%."""
        return 1.0

    def _benefit(self) -> str:
        plan = self.found
        before, after = chance(plan.budgets[0].right), chance(plan.right)
        if before == after:
            fewer = f"{estimated(self._loss_saved(plan.budgets[-1]), plan.exact)} fewer mistakes"
            return f"The chance of being right rises from {before} by less than 0.1 points, which is {fewer}."
        return f"The chance of being right rises from {before} to {estimated(after, plan.exact)}."

    def _loss_saved(self, budget: Budget) -> str:
        now = self.found.budgets[0].loss
        return percent(max(0.0, 1 - budget.loss / now) if now else 0.0, certain=budget.right == 1)

    def _lines_below(self, box: Box, indent: str) -> Iterator[str]:
        if box.test is None:
            return
        for child in box.children:
            outcomes = " or ".join(_outcome(self.network, box.test, key) for key in child.outcomes)
            if child.test is None:
                step = f"stop. {self._ending(child)} ({self._standing(child)})"
            else:
                step = f"observe {named(self.network, child.test)}"
            yield f"{indent}If {setting(self.network, box.test, outcomes)} ({_figure(child, child.share)}): {step}."
            yield from self._lines_below(child, indent + "  ")

    def _subtree(self, box: Box, path: Findings, clickable: bool) -> Markup:
        if box.test is None:
            kind = "same" if box.assignment == self.voice.explanation.assignment else "other"
            return _ENDING.format(kind, marks.html(marks.capitalised(self._ending(box))), self._standing(box))
        branches = []
        for child in box.children:
            labels = Markup().join(self._label(box.test, key, path, clickable) for key in child.outcomes)
            below = self._subtree(child, {**path, box.test: _finding(child.outcomes)}, clickable)
            branches.append(_BRANCH.format(labels, _figure(child, child.share), below))
        return _TEST.format(self.network.title(box.test), Markup().join(branches))

    def _label(self, test: str, key: str | Range, path: Findings, clickable: bool) -> Markup:
        words = _outcome(self.network, test, key)
        if not clickable:
            return Markup("<i>{}</i>").format(words)
        hint = "Enter this outcome" if isinstance(key, str) else f"Enter {key.typical:g}, a typical value in this range"
        action = {"kind": "follow", "findings": {**path, test: _finding([key])}}
        return markup.tag("button", words, type="button", title=hint, action=action)


class StakedTreePresenter(TreePresenter):
    """With stakes, a plan is judged by the loss that it saves."""

    MEASURE = "Share of the loss saved"

    def _ending(self, box: Box) -> str:
        return f"Act on {super()._ending(box)}"

    def _achieved(self, budget: Budget) -> tuple[float, str]:
        return 1 - budget.loss / (self.found.budgets[0].loss or 1), self._loss_saved(budget)

    def _whole_gain(self) -> float:
        return float(self.voice.explanation.loss)

    def _benefit(self) -> str:
        plan = self.found
        saved = estimated(self._loss_saved(plan.budgets[-1]), plan.exact)
        before, after = chance(plan.budgets[0].right), estimated(chance(plan.right), plan.exact)
        return f"Mistakes then cost {saved} less, and the chance of being right goes from {before} to {after}."


def budget_label(budget: Budget) -> str:
    label = f"Up to {count(budget.tests, 'test')}" if budget.tests else "No test"
    return label if budget.optimal else f"{label} (best found)"


def _outcome(network: Network, test: str, key: str | Range) -> str:
    if isinstance(key, str):
        return network.state_title(test, key)
    low, high = (with_units(f"{end:g}", network[test].units) for end in (key.low, key.high))
    if math.isinf(key.low):
        return f"below {high}"
    return f"{low} or more" if math.isinf(key.high) else f"{key.low:g} to {high}"


def _figure(box: Box, probability: float) -> str:
    """Write one of a box's probabilities, marked if it comes from a sample."""
    exact, written = all(step.exact for step in box.members), chance(probability)
    # Rounding a bound would make a very rare outcome read as one in a thousand.
    return estimated(written, exact) if exact or written.startswith(("<", ">")) else roughly(probability)


def _no_test(plan: Plan, scoped: bool, terms: list[str], noun: str) -> list[str]:
    if not plan.max_tests:
        return [USED_UP]
    tests = _plans_tried(plan, scoped)
    helps = "is worth what it costs" if plan.terms.priced else f"would improve on the {noun}"
    if plan.optimal:
        return [f"Stop here: no {tests} {helps}.", *terms]
    found = (
        "The search has not yet chosen a test."
        if "unfinished" in plan.why_not
        else f"No {tests} was found that {helps}."
    )
    return [found, *terms, _proof(plan, scoped)]


def _then(network: Network, root: Box) -> str:
    """Say when to stop, and what comes next otherwise."""
    assert root.test is not None
    ends = [key for box in root.children if box.test is None for key in box.outcomes]
    stops = joined((marks.name(_outcome(network, root.test, key)) for key in ends), 6, last="or")
    following = joined(dict.fromkeys(named(network, box.test) for box in root.children if box.test), 6, last="or")
    if not following:
        return "Then stop, whatever it shows."
    if not stops:
        return f"Then go on with {following}, as the tree shows."
    return f"Stop if it shows {stops}. Otherwise go on with {following}."


def _effort(plan: Plan, root: Box) -> str:
    depths = set(_depths(root))
    tests = count(max(depths), "test")
    if len(depths) > 1:
        tests = f"{estimated(f'{plan.mean_tests:.1f}', plan.exact_effort)} tests on average, and at most {max(depths)}"
    cost = f", at a mean cost of {estimated(number(plan.mean_cost), plan.exact_effort)}" if plan.mean_cost else ""
    return f"It takes {tests}{cost}."


def _depths(box: Box) -> list[int]:
    """Return the number of tests on each path from this box."""
    return [1 + depth for child in box.children for depth in _depths(child)] or [0]


def _plans_tried(plan: Plan, scoped: bool) -> str:
    test = "observable test" if scoped else "test"
    return f"single {test}" if plan.max_tests == 1 else f"plan of up to {plan.max_tests} {test}s"


def _proof(plan: Plan, scoped: bool) -> str:
    if plan.optimal:
        return f"No {_plans_tried(plan, scoped)} does better."
    doubts = [doubt for why, doubt in CAVEATS.items() if why in plan.why_not]
    if "unfinished" in plan.why_not:
        doubts.append(unfinished(plan, "test"))
    return f"It is not proved best, since {joined(doubts)}."


def _finding(outcomes: Sequence[str | Range]) -> Finding:
    """Return what is known on a branch: its state, one of its states, or a typical value."""
    states = [key for key in outcomes if isinstance(key, str)]
    if not states:
        return [key.typical for key in outcomes if not isinstance(key, str)][len(outcomes) // 2]
    return states[0] if len(states) == 1 else states


def step_json(step: PlanStep, figure: str) -> dict[str, Any]:
    """`figure` names the step's figure. A range of a measured value has null for an infinite end."""
    branches = []
    for key, following in step.branches.items():
        outcome = key if isinstance(key, str) else [end if math.isfinite(end) else None for end in (key.low, key.high)]
        branches.append({"outcome": outcome, **step_json(following, figure)})
    figures = {"chance": step.chance, "assignment": step.assignment, figure: getattr(step, figure)}
    return {"test": step.test, **figures, "exact": step.exact, "branches": branches}
