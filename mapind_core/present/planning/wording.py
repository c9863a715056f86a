"""The phrases that every kind of plan shares."""

from typing import Any

from mapind_core.base.phrases import count
from mapind_core.planning.result import AnyPlan
from mapind_core.present.sentences import estimated

USED_UP = "Stop here: the tests are used up."


def approximate(figure: str, exact: bool) -> str:
    """Mark a figure where room is short. A bound has a sign of its own, so it is marked in words."""
    return estimated(figure, exact) if exact or figure.startswith(("<", ">")) else f"≈{figure}"


def unfinished(plan: AnyPlan, noun: str) -> str:
    """Return a clause that says how far a search has come."""
    if not plan.searched:
        return f"the search has not ended, and has not yet tried every single {noun}"
    return (
        f"the search has not ended, and has got as far as {count(plan.searched, noun)} of the {plan.max_tests} allowed"
    )


def plan_json(plan: AnyPlan, **own: Any) -> dict[str, Any]:
    """Return the figures that every plan has, around those of its `own` kind."""
    figures = {field: getattr(plan, field) for field in ("total", "optimal", "exact", "searched", "max_tests")}
    return figures | own | {"budgets": [vars(budget) for budget in plan.budgets]}
