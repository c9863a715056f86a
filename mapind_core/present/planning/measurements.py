"""The best measurements of a continuous answer, in plain words and as bars."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from mapind_core.base.phrases import count
from mapind_core.planning.result import Measurements, MeasurementSet
from mapind_core.present.answer.presenters import PlanPresenter
from mapind_core.present.answer.voice import Bar
from mapind_core.present.planning.wording import USED_UP, approximate, plan_json, unfinished
from mapind_core.present.sentences import chance, estimated, names, number, quantity


class MeasurementsPresenter(PlanPresenter[Measurements]):
    def lead(self, scoped: bool = False) -> list[str]:
        plan = self.found
        if not plan.max_tests:
            return [USED_UP]
        now, terms = self._spread_left(plan.budgets[0]), [*_price_of_spread(plan), *_caveats(plan)]
        if not (useful := _useful_sets(plan)):
            stands = [] if self._in_shares else [f"It has {now}."]
            return [_no_measurement(plan, scoped), *stands, *terms]
        first, *more = useful[-1:] if plan.terms.priced else useful
        start = "That" if self._in_shares else f"The answer has {now} now, and that"
        said = [f"Measure {self._nodes(first)}.", f"{start} leaves {self._spread_left(first)}."]
        if plan.terms.priced:
            total = estimated(number(first.total), first.exact)
            said.append(f"It costs {number(first.cost)}, or {total} with the uncertainty that is left.")
        if more:
            said.append(f"With {count(len(more[-1].nodes), 'measurement')}, take {self._described(more[-1])}")
        return [*said, *terms]

    def outline(self) -> Iterator[str]:
        for chosen in _useful_sets(self.found):
            yield f"  {count(len(chosen.nodes), 'measurement')}: {self._described(chosen)}"

    def budgets(self) -> tuple[str, list[Bar]]:
        plan = self.found
        sets = [plan.budgets[0], *_useful_sets(plan)]
        if plan.terms.priced:
            measure = "Cost of measurements and uncertainty together"
            figures = [(each.total / (sets[0].total or 1), number(each.total)) for each in sets]
        elif self._in_shares:
            measure = "The share of the variance that is left"
            figures = [(each.share, chance(each.share)) for each in sets]
        else:
            measure = "The standard deviation that is left"
            figures = [(math.sqrt(each.share), self._spread(each)) for each in sets]
        return measure, [
            (self._nodes(each) or "Now", share, approximate(figure, each.exact))
            for each, (share, figure) in zip(sets, figures, strict=True)
        ]

    def as_json(self) -> dict[str, Any]:
        return plan_json(self.found)

    @property
    def _in_shares(self) -> bool:
        """Several nodes have no unit in common, so what is left is told as a share of what there is now."""
        return len(self.found.budgets[0].spread) > 1

    def _nodes(self, chosen: MeasurementSet) -> str:
        return names(self.network, chosen.nodes, len(chosen.nodes))

    def _described(self, chosen: MeasurementSet) -> str:
        cost = f", at a cost of {number(chosen.cost)}" if chosen.cost else ""
        return f"{self._nodes(chosen)}, which leaves {self._spread_left(chosen)}{cost}."

    def _spread(self, chosen: MeasurementSet) -> str:
        ((name, spread),) = chosen.spread.items()
        return quantity(self.network, name, spread)

    def _spread_left(self, chosen: MeasurementSet) -> str:
        if self._in_shares:
            return f"{estimated(chance(chosen.share), chosen.exact)} of the uncertainty"
        return f"a give-or-take of {estimated(self._spread(chosen), chosen.exact)}"


def _useful_sets(plan: Measurements) -> list[MeasurementSet]:
    """Return the sets that achieve more than the set before them."""
    return [after for before, after in pairwise(plan.budgets) if after.total < before.total - 1e-9 * plan.terms.wrong]


def _no_measurement(plan: Measurements, scoped: bool) -> str:
    noun = "observable measurement" if scoped else "measurement"
    if plan.searched < plan.max_tests:
        return "The search has not yet chosen a measurement."
    sets = f"single {noun}" if plan.max_tests == 1 else f"set of up to {plan.max_tests} {noun}s"
    if plan.terms.priced:
        return f"No {sets} {'is' if plan.optimal else 'was found to be'} worth what it costs."
    return f"No {sets} {'would' if plan.optimal else 'was found to'} narrow the answer."


def _price_of_spread(plan: Measurements) -> list[str]:
    wrong = number(plan.terms.wrong)
    price = f"The answer’s present uncertainty is taken to cost {wrong}, and that falls in step with its variance."
    return [price] if plan.terms.priced or plan.terms.wrong != 1 else []


def _caveats(plan: Measurements) -> list[str]:
    if plan.searched < plan.max_tests:
        return [f"It is not proved best, since {unfinished(plan, 'measurement')}."]
    return [] if plan.optimal else ["Some choices were estimated or not tried, so this is not proved best."]
