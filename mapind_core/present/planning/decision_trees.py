"""The plan before a decision. It is judged by its expected value, less what its tests cost."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mapind_core.planning.merging import Box, merged
from mapind_core.present import bars
from mapind_core.present.answer.presenters import Record
from mapind_core.present.answer.voice import Bar
from mapind_core.present.planning.trees import TreePresenter, budget_label, step_json
from mapind_core.present.planning.wording import plan_json
from mapind_core.present.sentences import YES_OR_NO, assignment, names
from mapind_core.stability.row import by_worth

if TYPE_CHECKING:
    from mapind_core.present.answer.decision import DecisionVoice


class DecisionTreePresenter(TreePresenter):
    voice: "DecisionVoice"

    def budgets(self) -> tuple[str, list[Bar]]:
        plan, figure = self.found, self.voice.FIGURE
        lengths = bars.shares([each.value for each in plan.budgets])
        drawn = [
            (budget_label(each), length, self.voice.amount(each.value))
            for each, length in zip(plan.budgets, lengths, strict=True)
        ]
        return f"The expected {figure}{', less the cost of the tests' if plan.terms.priced else ''}", drawn

    def singles_hint(self) -> str:
        if awaited := self.voice.explanation.awaited:
            first = names(self.network, awaited)
            return f"Each figure is on today's findings alone, though you will see {first} before you choose."
        return "A test pays for itself if knowing its result is worth more than it costs."

    def single_tests(self, tests: Iterable[Any], costs: Mapping[str, float]) -> list[Record]:
        records = []
        for row in sorted(tests, key=by_worth):
            (name,) = row.nodes
            record = {"Test": self.network.title(name), self.voice.WORTH: self.voice.worth(row)}
            if costs and not self.voice.explanation.awaited:  # Beside what is shown anyway, a test is worth less.
                cost = costs.get(name, 0.0)
                record["Cost"] = self.voice.price(cost) if cost else "0"
                record["Pays for itself"] = YES_OR_NO[bool(row.worth > cost)]
            records.append(record)
        return records

    def as_json(self) -> dict[str, Any]:
        plan = self.found
        figures = {field: getattr(plan, field) for field in ("value", "mean_tests", "mean_cost")}
        kept = "tests", "value", "mean_tests", "mean_cost", "optimal"
        budgets = [{field: getattr(budget, field) for field in kept} for budget in plan.budgets]
        found = plan_json(plan, **figures, first=step_json(plan.first, "value")) | {"budgets": budgets}
        del found["total"]
        return found

    @cached_property
    def _root(self) -> Box:
        return merged(self.found, later_choices=not self.voice.explanation.objective.linear)

    def _ending(self, box: Box) -> str:
        return f"Choose {assignment(self.network, box.assignment, len(box.assignment))}"

    def _standing(self, box: Box) -> str:
        return f"{self.voice.FIGURE} {self.voice.amount(box.probability)}"

    def _benefit(self) -> str:
        plan = self.found
        before, after = self.voice.apart(plan.budgets[0].value, plan.value)
        paid = "After paying for them, the" if plan.mean_cost else "The"
        return f"{paid} expected {self.voice.FIGURE} rises from {before} to {after}."

    def _terms(self) -> list[str]:
        plan, decision, said = self.found, self.voice.explanation, []
        if free := [name for name in decision.awaited if name in plan.tests]:
            said.append(f"The model shows you {names(self.network, free)} anyway, so that is free.")
        elif plan.tests and not plan.terms.priced:
            said.append("No test has a cost yet, so all count as free.")
        if unused := [name for name in decision.awaited if name not in plan.tests and plan.mean_cost]:
            said.append(
                f"The plan does not use {names(self.network, unused)}, which the model shows you anyway. "
                "Once that is entered, a test may no longer pay."
            )
        if plan.tests and not decision.objective.linear:
            said.append("The later choices use the results too, so enter them to see their rules.")
        return said
